//! A module in canonical form, so that two can be compared word for word.
//!
//! Ids are given in the order in which a walk from the variables and functions, taken by name,
//! meets them. What that walk does not reach has no effect and is left out, as are the
//! generator's number and debug instructions, but for the names that it starts from.

mod difference;
mod read;

use std::collections::{BTreeMap, BTreeSet, HashMap};

pub(super) use difference::Difference;
use read::{Instruction, Word};
use spirv::{Capability, Op, StorageClass};

use super::spell::SCAFFOLD;

/// Each capability that declares another, and that other.
const IMPLIED: [(Capability, Capability); 9] = {
    use Capability::*;
    [
        (BFloat16CooperativeMatrixKHR, BFloat16TypeKHR),
        (Shader, Matrix),
        (ImageReadWrite, ImageBasic),
        (Image1D, Sampled1D),
        (ImageBuffer, SampledBuffer),
        (ImageCubeArray, SampledCubeArray),
        (ImageRect, SampledRect),
        (PipeStorage, Pipes),
        (Int4CooperativeMatrixINTEL, Int4TypeINTEL),
    ]
};

#[derive(Debug, Default)]
pub(super) struct Canonical {
    /// With those that they imply.
    pub(super) capabilities: BTreeSet<Capability>,
    /// Those that a declaration needs which nothing uses.
    spare: BTreeSet<Capability>,
    pub(super) extensions: BTreeSet<String>,
    content: Content,
}

#[derive(Debug, Default, PartialEq, Eq)]
struct Content {
    version: u32,
    /// The memory model, entry points and their modes, sorted.
    preamble: Vec<Instruction>,
    /// The variables and functions, by name.
    roots: BTreeMap<String, u32>,
    /// By id.
    nodes: Vec<Node>,
}

/// What a module says about one id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Node {
    /// None if it is used and never defined.
    pub(super) definition: Option<Instruction>,
    /// Its decorations and its `OpTypeForwardPointer`, sorted, each without the id itself.
    pub(super) notes: Vec<Instruction>,
    /// For a function, what follows it, with an `OpNop` for each instruction that has a result.
    body: Vec<Instruction>,
}

impl Canonical {
    pub(super) fn of(bytes: &[u8]) -> Result<Self, String> {
        let (version, instructions) = read::read(bytes)?;
        let mut module = Self::default();
        let (mut nodes, mut names) = (HashMap::<u32, Node>::new(), HashMap::new());
        let (mut symbols, mut function) = (Vec::new(), None);
        for mut instruction in instructions {
            let target = instruction.id(0).unwrap_or(0);
            match instruction.op {
                Op::Capability => {
                    let capability = instruction.literal(0).and_then(Capability::from_u32);
                    module.capabilities.insert(capability.ok_or("an unknown capability")?);
                }
                Op::Extension => drop(module.extensions.insert(instruction.text(0))),
                Op::Name => drop(names.insert(target, instruction.text(1))),
                Op::MemberName | Op::Source => {}
                Op::MemoryModel | Op::EntryPoint | Op::ExecutionMode => {
                    module.content.preamble.push(instruction)
                }
                Op::Decorate | Op::MemberDecorate | Op::TypeForwardPointer => {
                    instruction.words.drain(..instruction.words.len().min(1));
                    nodes.entry(target).or_default().notes.push(instruction);
                }
                Op::FunctionEnd => function = None,
                op => {
                    let is_scaffold = op == Op::Variable
                        && instruction.literal(1) == Some(StorageClass::Function as u32)
                        && instruction
                            .result
                            .and_then(|id| names.get(&id))
                            .is_some_and(|name| name.starts_with(SCAFFOLD));
                    match function {
                        Some(_) if is_scaffold => {}
                        Some(id) => nodes.entry(id).or_default().body.push(place_of(&instruction)),
                        None if matches!(op, Op::Variable | Op::Function) => {
                            symbols.extend(instruction.result)
                        }
                        None => {}
                    }
                    function = function.or(instruction.result.filter(|_| op == Op::Function));
                    if let Some(id) = instruction.result.take()
                        && nodes.entry(id).or_default().definition.replace(instruction).is_some()
                    {
                        return Err("an id that is defined twice".into());
                    }
                }
            }
        }
        for (at, id) in symbols.into_iter().enumerate() {
            // A pass that replaces a global numbers the new one's name.
            let name = names.remove(&id).map(|name| without_number(&name).to_owned());
            let name = name.filter(|name| !module.content.roots.contains_key(name));
            let name = name.unwrap_or_else(|| format!("unnamed {at}"));
            if !name.starts_with(SCAFFOLD) {
                module.content.roots.insert(name, id);
            }
        }
        module.content.version = version;
        module.content.renumber(&mut nodes);
        module.spare =
            nodes.values().filter_map(|node| needed_by(node.definition.as_ref()?)).collect();
        let implied = IMPLIED.iter().filter(|(by, _)| module.capabilities.contains(by));
        module.capabilities.extend(implied.map(|&(_, implied)| implied).collect::<Vec<_>>());
        Ok(module)
    }

    /// What the walk reached.
    pub(super) fn nodes(&self) -> &[Node] {
        &self.content.nodes
    }

    /// The opcode of a constant's type.
    pub(super) fn type_of(&self, constant: &Instruction) -> Option<Op> {
        Some(self.nodes().get(constant.id(0)? as usize)?.definition.as_ref()?.op)
    }
}

fn without_number(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|(_, end)| end.parse::<u32>().is_ok())
        .map_or(name, |(start, _)| start)
}

fn place_of(instruction: &Instruction) -> Instruction {
    match instruction.result {
        Some(id) => Instruction { op: Op::Nop, result: None, words: vec![Word::Id(id)] },
        None => instruction.clone(),
    }
}

fn needed_by(declaration: &Instruction) -> Option<Capability> {
    // An untyped pointer is one to `i8` until its pointee is known, and a name is a string.
    (declaration.op == Op::TypeInt && declaration.literal(0) == Some(8)).then_some(Capability::Int8)
}

impl Content {
    /// Moves the nodes that it reaches out of `nodes`. A sampler's use is not in the module, so
    /// constant samplers are roots too.
    fn renumber(&mut self, nodes: &mut HashMap<u32, Node>) {
        for (&id, node) in &*nodes {
            if let Some(sampler) =
                node.definition.as_ref().filter(|one| one.op == Op::ConstantSampler)
            {
                let name = format!("sampler {:?}", &sampler.words[sampler.words.len().min(1)..]);
                let free = (0..)
                    .map(|copy| format!("{name} {copy}"))
                    .find(|name| !self.roots.contains_key(name));
                self.roots.extend(free.map(|name| (name, id)));
            }
        }
        let mut numbers = Numbers::default();
        self.roots.values_mut().for_each(|id| numbers.give(id));
        for instruction in &mut self.preamble {
            numbers.give_all(instruction);
            if instruction.op == Op::EntryPoint {
                let interface =
                    instruction.words.iter().rposition(|word| matches!(word, Word::Literal(_)));
                instruction.words[interface.map_or(0, |at| at + 1)..].sort();
            }
        }
        self.preamble.sort();
        while let Some(old) = numbers.old.get(self.nodes.len()) {
            let mut node = nodes.remove(old).unwrap_or_default();
            node.notes.sort();
            node.definition.iter_mut().chain(&mut node.body).for_each(|one| numbers.give_all(one));
            self.nodes.push(node);
        }
    }
}

#[derive(Default)]
struct Numbers {
    old: Vec<u32>,
    new: HashMap<u32, u32>,
}

impl Numbers {
    fn give(&mut self, id: &mut u32) {
        *id = *self.new.entry(*id).or_insert_with(|| {
            self.old.push(*id);
            self.old.len() as u32 - 1
        });
    }

    fn give_all(&mut self, instruction: &mut Instruction) {
        for word in &mut instruction.words {
            if let Word::Id(id) = word {
                self.give(id);
            }
        }
    }
}
