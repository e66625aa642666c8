//! A difference, in the words of the text.

use crate::Text;
use crate::module::{Id, Module, Origin};
use crate::text::print::entity::{Entity, Step};

/// How many characters of a line are shown on each side of the first that differs.
const CONTEXT: usize = 120;

/// A line that differs, or that only one program has.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// What it belongs to, such as `@main`, `!12 in @main` or `the module`.
    pub subject: String,
    /// In the first program, and in the second.
    pub lines: [Option<Line>; 2],
}

/// One side of a [`Change`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// With the numbers of its module's whole text. A long one is cut around the difference.
    pub text: String,
    /// Where it was read.
    pub origin: Origin,
    /// The symbol that it is in, or that has led to it.
    symbol: Option<Text>,
    /// For an instruction: its index in its function, and how many that has.
    instruction: Option<(usize, usize)>,
}

impl Line {
    /// `root` is what has led to it.
    pub(super) fn new(module: &Module, entity: Entity, root: Entity, text: String) -> Self {
        let global = match root {
            Entity::Symbol(id) | Entity::Step(id, _) => Some(&module.globals[id]),
            _ => None,
        };
        let instruction = match (root, global.and_then(|global| global.body.as_ref())) {
            (Entity::Step(_, Step::Instruction(id) | Step::Record(id, _)), Some(body)) => {
                Some((id.index(), body.instructions.len()))
            }
            _ => None,
        };
        let symbol = global.map(|global| global.name.clone()).filter(|name| !name.is_empty());
        Self { text, origin: entity.origin(module), symbol, instruction }
    }

    /// Gives a function that finds the nearest place to a line in another reading of its program.
    pub fn finder(module: &Module) -> impl Fn(&Self) -> Origin + use<> {
        let symbols = module.symbols().map(|global| {
            let steps =
                global.body.iter().flat_map(|body| body.walk().map(|(id, _)| body.origin(id)));
            (global.name.clone(), (global.origin, steps.collect::<Vec<_>>()))
        });
        let symbols: foldhash::HashMap<_, _> = symbols.collect();
        move |line| match (
            line.symbol.as_ref().and_then(|name| symbols.get(name)),
            line.instruction,
        ) {
            (Some((_, steps)), Some((index, count))) if steps.len() == count => steps[index],
            (symbol, _) => symbol.map(|&(own, _)| own).unwrap_or_default(),
        }
    }
}

/// Each as one line, cut around the first character at which they differ.
pub(super) fn excerpts(lines: [Option<&str>; 2]) -> [Option<String>; 2] {
    fn joined(line: &str) -> impl Iterator<Item = char> {
        let pieces = line.split('\n').enumerate();
        pieces
            .flat_map(|(at, piece)| (at > 0).then_some(' ').into_iter().chain(piece.trim().chars()))
    }
    let [old, new] = lines.map(|line| joined(line.unwrap_or_default()));
    let start = old.zip(new).take_while(|(old, new)| old == new).count().saturating_sub(CONTEXT);
    lines.map(|line| {
        let mut rest = joined(line?).skip(start);
        let shown: String = rest.by_ref().take(2 * CONTEXT).collect();
        let [before, after] =
            [start > 0, rest.next().is_some()].map(|cut| if cut { "..." } else { "" });
        Some(format!("{before}{shown}{after}"))
    })
}
