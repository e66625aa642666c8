//! Names every way in which two canonical modules differ.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use spirv::{Decoration, Op};

use super::{Canonical, Content, Instruction, Node, Word};

/// One difference.
pub(in crate::spirv) struct Difference {
    /// Its kind, with no positions or values.
    pub(in crate::spirv) what: String,
    /// What the implementation and the oracle have there.
    pub(in crate::spirv) sides: [String; 2],
}

#[derive(Default)]
struct Found(BTreeMap<String, [String; 2]>);

impl Found {
    fn add(&mut self, what: String, sides: [Option<&Instruction>; 2]) {
        self.0.entry(what).or_insert_with(|| sides.map(|side| side.map_or("nothing".into(), show)));
    }

    fn only<T: Ord + std::fmt::Debug>(&mut self, what: &str, [ours, theirs]: [&BTreeSet<T>; 2]) {
        for one in ours.symmetric_difference(theirs) {
            let side = if ours.contains(one) { "implementation" } else { "oracle" };
            let sides = [ours, theirs].map(|all| format!("{all:?}"));
            self.0.insert(format!("only the {side} has {what} {one:?}"), sides);
        }
    }
}

impl Canonical {
    /// The differences between the implementation's module, `self`, and the oracle's; none if they
    /// are the same. Unless `with_needs`, the oracle was told its capabilities and extensions.
    pub(in crate::spirv) fn differences(&self, theirs: &Self, with_needs: bool) -> Vec<Difference> {
        let mut found = Found::default();
        if self.content != theirs.content {
            walk(&self.content, &theirs.content, &mut found);
            if found.0.is_empty() {
                found.add("the canonical words differ".into(), [None, None]);
            }
        }
        if with_needs {
            let used = &theirs.capabilities - &(&theirs.spare - &self.capabilities);
            found.only("the capability", [&self.capabilities, &used]);
            found.only("the extension", [&self.extensions, &theirs.extensions]);
        }
        found.0.into_iter().map(|(what, sides)| Difference { what, sides }).collect()
    }
}

fn walk(ours: &Content, theirs: &Content, found: &mut Found) {
    if ours.version != theirs.version {
        found.0.insert(
            "the version differs".into(),
            [ours, theirs].map(|side| format!("{:#x}", side.version)),
        );
    }
    let kinds = |side: &Content, other: &Content| -> BTreeSet<Op> {
        let alone = side.roots.iter().filter(|(name, _)| !other.roots.contains_key(*name));
        alone.filter_map(|(_, &id)| Some(side.nodes[id as usize].definition.as_ref()?.op)).collect()
    };
    found.only("a", [&kinds(ours, theirs), &kinds(theirs, ours)]);
    let mut next: Vec<_> =
        ours.roots.iter().filter_map(|(name, &id)| Some((id, *theirs.roots.get(name)?))).collect();
    for at in 0..ours.preamble.len().max(theirs.preamble.len()) {
        let sides = [ours, theirs].map(|side| side.preamble.get(at));
        if let Some(one) = sides[0].or(sides[1]).filter(|_| sides[0] != sides[1]) {
            found.add(format!("Op{:?} differs", one.op), sides);
        }
    }
    let (mut seen, mut partners) = (HashSet::new(), [HashMap::new(), HashMap::new()]);
    while let Some((our_id, their_id)) = next.pop() {
        if !seen.insert((our_id, their_id)) {
            continue;
        }
        let (our, their) = (&ours.nodes[our_id as usize], &theirs.nodes[their_id as usize]);
        let sides = [our.definition.as_ref(), their.definition.as_ref()];
        if !compare(sides, &mut next, found) {
            continue;
        }
        let name = name_of(sides[0]);
        notes([our, their], &name, found);
        let pairs = [("oracle", our_id, their_id), ("implementation", their_id, our_id)];
        for (partners, (side, id, other)) in partners.iter_mut().zip(pairs) {
            if *partners.entry(id).or_insert(other) != other {
                found.add(format!("the {side} has {name} twice"), sides);
            }
        }
        if our.body.len() != their.body.len() {
            let lengths = [our, their].map(|node| format!("{} instructions", node.body.len()));
            found.0.insert("a function's length differs".into(), lengths);
            continue;
        }
        for (our, their) in our.body.iter().zip(&their.body) {
            compare([Some(our), Some(their)], &mut next, found);
        }
    }
}

fn name_of(instruction: Option<&Instruction>) -> String {
    instruction.map_or("an undefined id".into(), |instruction| format!("Op{:?}", instruction.op))
}

/// Compares two instructions and queues the ids that they use. Returns whether they are of one kind.
fn compare(
    sides: [Option<&Instruction>; 2],
    next: &mut Vec<(u32, u32)>,
    found: &mut Found,
) -> bool {
    let [Some(ours), Some(theirs)] = sides else {
        found.add(format!("{} against {}", name_of(sides[0]), name_of(sides[1])), sides);
        return false;
    };
    if ours.op != theirs.op {
        found.add(format!("Op{:?} against Op{:?}", ours.op, theirs.op), sides);
    } else if ours.words.len() != theirs.words.len() {
        found.add(format!("the length of Op{:?} differs", ours.op), sides);
    }
    let is_alike = ours.op == theirs.op;
    // The parts of a composite are compared whether or not it is a specialization constant.
    let is_composite =
        |one: &Instruction| matches!(one.op, Op::ConstantComposite | Op::SpecConstantComposite);
    if is_alike || is_composite(ours) && is_composite(theirs) {
        for pair in ours.words.iter().zip(&theirs.words) {
            match pair {
                (Word::Id(our), Word::Id(their)) => next.push((*our, *their)),
                (our, their) if our == their => {}
                _ => found.add(format!("a literal of Op{:?} differs", ours.op), sides),
            }
        }
    }
    is_alike
}

fn notes([ours, theirs]: [&Node; 2], name: &str, found: &mut Found) {
    // The words that say which decoration of which member it is.
    let key = |note: &Instruction| {
        let at = usize::from(note.op == Op::MemberDecorate);
        (note.op, note.literal(0).filter(|_| at == 1), note.literal(at))
    };
    let label = |note: &Instruction| match (note.op, key(note).2.and_then(Decoration::from_u32)) {
        (Op::Decorate | Op::MemberDecorate, Some(decoration)) => format!("{decoration:?}"),
        (op, _) => format!("Op{op:?}"),
    };
    if ours.notes == theirs.notes {
        return;
    }
    let mut by_key = BTreeMap::<_, [Vec<&Instruction>; 2]>::new();
    for (side, node) in [ours, theirs].into_iter().enumerate() {
        node.notes.iter().for_each(|note| by_key.entry(key(note)).or_default()[side].push(note));
    }
    for [our, their] in by_key.into_values().filter(|[our, their]| our != their) {
        let what = match (&our[..], &their[..]) {
            ([], [note, ..]) => format!("only the oracle has {} on {name}", label(note)),
            ([note, ..], []) => format!("only the implementation has {} on {name}", label(note)),
            ([note], [_]) => format!("{} on {name} differs", label(note)),
            _ => format!("{} on {name} repeats", label(our[0])),
        };
        found.add(what, [our.first().copied(), their.first().copied()]);
    }
}

fn show(instruction: &Instruction) -> String {
    let mut text = format!("Op{:?}", instruction.op);
    for word in instruction.words.iter().take(32) {
        let _ = match word {
            Word::Id(id) => write!(text, " %{id}"),
            Word::Literal(value) => write!(text, " {value}"),
        };
    }
    text
}
