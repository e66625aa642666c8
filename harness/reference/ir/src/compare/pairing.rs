//! A comparison under way: which things of the two modules stand for each other.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use super::align::Aligner;
use super::change::{Change, Line, excerpts};
use super::met::{Nodes, Pair};
use super::structs::Classes;
use crate::module::{GlobalId, Module, Value};
use crate::spelling::{Named, clipped};
use crate::text::print::entity::{Entity, HEADERS, Lines};
use crate::text::print::printer::Reference;
use crate::{Error, TypeId};

pub(super) type Done = Result<(), Error>;

pub(super) struct Pairing<'m> {
    pub(super) modules: &'m [Module; 2],
    pub(super) aligner: Aligner,
    shapes: [Lines<'m>; 2],
    /// Numbering the whole text is put off until there is something to show.
    shown: Option<[Lines<'m>; 2]>,
    /// For each symbol, the other side's.
    pub(super) twins: [HashMap<GlobalId, GlobalId>; 2],
    /// Those that are still to be compared.
    pub(super) waiting: VecDeque<[GlobalId; 2]>,
    /// For each block and instruction of the first side's function at hand, the other side's.
    pub(super) locals: HashMap<Value, Value>,
    pub(super) nodes: Nodes,
    told: HashSet<[Entity; 2]>,
    report: &'m mut dyn FnMut(Change),
}

impl<'m> Pairing<'m> {
    pub(super) fn new(
        modules: &'m [Module; 2],
        [old, new]: [Classes; 2],
        report: &'m mut dyn FnMut(Change),
    ) -> Self {
        Self {
            modules,
            aligner: Aligner::default(),
            shapes: [Lines::shapes(&modules[0], old), Lines::shapes(&modules[1], new)],
            shown: None,
            twins: Default::default(),
            waiting: VecDeque::new(),
            locals: HashMap::default(),
            nodes: Nodes::new(modules),
            told: HashSet::default(),
            report,
        }
    }

    /// The module's own lines, and the structs that have one name and other fields.
    pub(super) fn tables(&mut self, namesakes: &[[TypeId; 2]]) -> Done {
        let headers = (0..HEADERS.len()).map(|index| [Entity::Header(index); 2]);
        let structs = namesakes.iter().map(|pair| pair.map(Entity::Struct));
        headers.chain(structs).try_for_each(|own| self.lines(own.into()))
    }

    /// A hash of a line without its references.
    pub(super) fn key(&mut self, side: usize, entity: Entity) -> Result<u64, Error> {
        Ok(FixedState::default().hash_one(self.shapes[side].of(entity)?.0))
    }

    /// Whether two lines are the same but for their references, and those.
    pub(super) fn shapes(
        &mut self,
        own: [Entity; 2],
    ) -> Result<(bool, [Vec<Reference>; 2]), Error> {
        let [old, new] = &mut self.shapes;
        let (old, new) = (old.of(own[0])?, new.of(own[1])?);
        Ok((old.0 == new.0, [old.1.to_vec(), new.1.to_vec()]))
    }

    /// Compares two lines, and pairs what they refer to.
    pub(super) fn lines(&mut self, pair: Pair) -> Done {
        let (is_alike, references) = self.shapes(pair.own)?;
        if is_alike {
            return self.follow(pair, references);
        }
        self.differ(pair)?;
        // Where the rest of two lines differs, only references that look alike stand for each other.
        let mut keys = [Vec::new(), Vec::new()];
        let nodes = references.map(|mut all| {
            all.retain(|one| matches!(one, Reference::Node(_)));
            all
        });
        for (side, all) in nodes.iter().enumerate() {
            for &one in all {
                let Reference::Node(id) = one else { continue };
                keys[side].push(self.key(side, Entity::Node(id))?);
            }
        }
        let kind = |side: usize, at: usize| match nodes[side][at] {
            Reference::Node(id) => self.modules[side].metadata.node(id).map(|node| node.kind as u8),
            _ => None,
        };
        let pairs = self.aligner.pairs([&keys[0], &keys[1]], kind);
        let pairs = pairs.iter().filter_map(|&[old, new]| Some((nodes[0][old?], nodes[1][new?])));
        let (old, new) = pairs.unzip();
        self.follow(pair, [old, new])
    }

    /// Pairs what two lines refer to, in turn.
    pub(super) fn follow(&mut self, pair: Pair, [old, new]: [Vec<Reference>; 2]) -> Done {
        for both in old.into_iter().zip(new) {
            let fits = match both {
                (Reference::Local(old @ Value::Argument(_)), Reference::Local(new)) => old == new,
                (Reference::Local(old), Reference::Local(new)) => {
                    self.locals.get(&old) == Some(&new)
                }
                (Reference::Symbol(old), Reference::Symbol(new)) => {
                    self.meet_symbols([old, new])?
                }
                (Reference::Node(old), Reference::Node(new)) => {
                    self.meet_nodes([old, new], pair)?
                }
                _ => false,
            };
            if !fits {
                self.differ(pair)?;
            }
        }
        Ok(())
    }

    pub(super) fn differ(&mut self, pair: Pair) -> Done {
        if !self.told.insert(pair.own) {
            return Ok(());
        }
        self.tell([0, 1].map(|side| Some((pair.own[side], pair.root[side]))))
    }

    /// For a line that only one side has.
    pub(super) fn lacks_twin(&mut self, side: usize, entity: Entity) -> Done {
        self.tell([0, 1].map(|own| (own == side).then_some((entity, entity))))
    }

    fn tell(&mut self, sides: [Option<(Entity, Entity)>; 2]) -> Done {
        let modules = self.modules;
        let shown = self.shown.get_or_insert_with(|| modules.each_ref().map(Lines::shown));
        let mut texts = [None; 2];
        for ((text, lines), side) in texts.iter_mut().zip(shown).zip(sides) {
            *text = side.map(|(entity, _)| lines.of(entity)).transpose()?.map(|(text, _)| text);
        }
        let first = usize::from(sides[0].is_none());
        let (entity, root) = sides[first].expect("one side has it");
        let name =
            || clipped(texts[first].unwrap_or_default().split(" = ").next().unwrap_or_default());
        let symbol = |id: GlobalId| match &modules[first].globals[id].name {
            name if name.is_empty() => "a symbol with no name".into(),
            name => format!("@{}", clipped(Named(name))),
        };
        let subject = match (entity, root) {
            (Entity::Header(_), _) => "the module".into(),
            (Entity::Symbol(id) | Entity::Step(id, _), _) => symbol(id),
            (_, Entity::Symbol(id) | Entity::Step(id, _)) => {
                format!("{} in {}", name(), symbol(id))
            }
            _ => name(),
        };
        let mut texts = excerpts(texts);
        let lines = [0, 1].map(|side| {
            let (entity, root) = sides[side]?;
            Some(Line::new(&modules[side], entity, root, texts[side].take()?))
        });
        (self.report)(Change { subject, lines });
        Ok(())
    }
}
