//! What lies at and around a bit of a file, and at which bit a symbol lies.

use std::collections::VecDeque;

use bitparity_bitstream::{BLOCKINFO, Dialect, Place};
use bitparity_ir::bitcode::Contents;
use bitparity_ir::codes::block::{FUNCTION, MODULE};
use bitparity_ir::module::GlobalKind;

use super::fault::Fault;
use super::{Problem, Related, Severity};
use crate::diff::Shown;
use crate::listing::Entry;
use crate::listing::inspect::OperandField;
use crate::listing::walk::Walker;
use crate::names::{Names, shown};

/// How many entries are shown on each side.
const NEIGHBOURS: usize = 2;
/// How many entries before one that is wanted may have to be put into words: each takes a bit.
const NEAR: u64 = 1 << 14;

#[derive(Default)]
pub(super) struct Spot {
    pub(super) place: Place,
    /// The name of the innermost block, and of the entry.
    pub(super) block_name: Option<String>,
    pub(super) name: Option<String>,
    /// The code and operands, if it is a record, and where the first of those are.
    pub(super) record: Option<(u32, Vec<u64>)>,
    pub(super) fields: Vec<OperandField>,
    /// How many modules come before it, and, inside a function's body, how many bodies.
    pub(super) module: usize,
    pub(super) function: Option<usize>,
    /// Whether the next entry starts a function's body.
    pub(super) is_before_body: bool,
    pub(super) context: Vec<Shown>,
}

impl Spot {
    pub(super) fn at(file: &[u8], bit: u64) -> Self {
        Self::all(file, &[bit]).remove(0)
    }

    /// One for each of `bits`, which ascend, in one pass.
    pub(super) fn all(file: &[u8], bits: &[u64]) -> Vec<Self> {
        let mut spots: Vec<Self> = bits.iter().map(|_| Self::default()).collect();
        spots.iter_mut().zip(bits).for_each(|(spot, &bit)| spot.place.bit = bit);
        let Ok(mut walker) = Walker::new(file, Dialect::Standard) else { return spots };
        let (mut names, mut before) = (Names::new(walker.frame().magic), VecDeque::new());
        // The spots that still want their later neighbours, and the next to be found.
        let (mut waiting, mut next) = (0, 0);
        let (mut modules, mut bodies, mut after) = (0, 0_usize, vec![0; bits.len()]);
        let mut open = Vec::new();
        while waiting < bits.len() {
            let (at, found) = (walker.bit(), next);
            next += bits[next..].iter().take_while(|&&bit| bit <= at).count();
            let is_in_module = open == [MODULE];
            let place = (found < next).then(|| walker.place());
            walker.watched = place.as_ref().map(|_| (at, Vec::new()));
            let Some(step) = walker.next() else { break };
            let is_near = waiting < next
                || bits.get(next).is_some_and(|&bit| bit.saturating_sub(step.end) < NEAR);
            let shown = is_near
                .then(|| Shown { bit: step.bit, entry: step.line.brief(step.block, &names) });
            // A damaged file may have any block within any other.
            let opens_body =
                is_in_module && matches!(step.line.entry, Entry::Enter { block: FUNCTION, .. });
            for index in waiting..found {
                spots[index].is_before_body |= after[index] == 0 && opens_body;
                spots[index].context.extend(shown.clone());
                after[index] += 1;
            }
            waiting +=
                after[waiting..found].iter().take_while(|&&count| count == NEIGHBOURS).count();
            for spot in spots[found..next].iter_mut().filter(|spot| spot.place.bit == at) {
                spot.place = place.clone().unwrap_or_default();
                spot.block_name = step.block.and_then(|block| names.block(block)).map(Into::into);
                spot.name = step.line.name(step.block, &names).map(Into::into);
                spot.record =
                    step.line.record().map(|record| (record.code, record.operands.to_vec()));
                spot.module = modules;
                spot.function = bodies
                    .checked_sub(1)
                    .filter(|_| spot.place.blocks.starts_with(&[MODULE, FUNCTION]));
                spot.context = before.iter().cloned().chain(shown.clone()).collect();
            }
            before.extend(shown);
            before.drain(..before.len().saturating_sub(NEIGHBOURS));
            bodies += usize::from(opens_body);
            if let Entry::Enter { block, .. } = step.line.entry {
                open.push(block);
            }
            match open.pop_if(|_| step.line.entry.closes_block()) {
                Some(MODULE) if is_in_module => (modules, bodies) = (modules + 1, 0),
                Some(BLOCKINFO) => names.learn(walker.block_info()),
                _ => {}
            }
            if let Some((_, fields)) = walker.watched.take() {
                spots[found].fields = fields;
            }
        }
        spots
    }
}

/// Puts each fault's place into words. `origin` is the bit of the whole file at which this one starts.
pub(super) fn problems(
    file: &[u8],
    origin: u64,
    modules: &[Contents],
    mut faults: Vec<(Severity, Fault)>,
) -> Vec<Problem> {
    faults.sort_by_key(|(_, fault)| fault.bit);
    let bits: Vec<u64> = faults.iter().filter_map(|(_, fault)| fault.bit).collect();
    let mut spots = Spot::all(file, &bits).into_iter();
    let problem = |(severity, Fault { rule, bit, cause, operand, related: own, is_harmless })| {
        let mut problem = Problem::new(severity, rule, bit.map(|bit| origin + bit), cause);
        (problem.operand, problem.is_harmless) = (operand, is_harmless);
        let related = |(bit, message)| Related { bit: origin + bit, message };
        problem.related = own.into_iter().map(related).collect();
        let Some(mut spot) = bit.and_then(|_| spots.next()) else { return problem };
        let function = spot.function.and_then(|body| {
            let functions = modules.get(spot.module)?.module.globals_of(GlobalKind::Function);
            Some(&functions.filter(|one| one.has_unread_body).nth(body)?.name)
        });
        problem.function = function.map(|name| name.lossy().into());
        spot.place.bit += origin;
        let words = [
            Some(spot.place.to_string()),
            spot.block_name.map(|name| format!(" of {name}")),
            spot.name.map(|name| format!(" ({name})")),
            operand.map(|operand| format!(", operand {operand}")),
            function.map(|name| format!(", in @{}", shown(name))),
        ];
        let place: String = words.into_iter().flatten().collect();
        // The place names the function, so the cause need not.
        let named =
            function.and_then(|name| problem.message.strip_prefix(&format!("@{}: ", shown(name))));
        problem.message = format!("{place}: {}", named.unwrap_or(&problem.message));
        if severity == Severity::Error {
            spot.context.iter_mut().for_each(|shown| shown.bit += origin);
            problem.context = spot.context;
        }
        problem
    };
    faults.into_iter().map(problem).collect()
}

/// The symbols that a message of LLVM's names.
pub(super) fn names_in(words: &str) -> impl Iterator<Item = &str> {
    let names = words.split('@').skip(1);
    names.filter_map(|rest| rest.split(|c: char| c.is_whitespace() || "(,".contains(c)).next())
}

/// The first bit of the record of a global. One with no name goes by its number.
pub(super) fn symbol(Contents { module, .. }: &Contents, name: &str) -> Option<u64> {
    let named = |name| module.symbols().filter(move |symbol| symbol.name.lossy() == name);
    named(name).next().or_else(|| named("").nth(name.parse().ok()?))?.origin.bit()
}
