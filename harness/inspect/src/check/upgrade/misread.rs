//! Finds the record of each thing that a release has read as something else.

use std::collections::HashMap;

use bitparity_bitstream::Dialect;
use bitparity_ir::bitcode::Contents;
use bitparity_ir::codes::{Block, block};
use bitparity_protocol::file::Misreading;

use crate::check::fault::{Fault, Faults};
use crate::check::rules::MISREAD;
use crate::check::spot;
use crate::listing::Entry;
use crate::listing::walk::Walker;
use crate::names::shown;

/// How many are named.
const LISTED: usize = 20;

/// `found` has a list for each module, and `version` is the release that misreads.
pub(super) fn report(
    file: &[u8],
    modules: &[Contents],
    found: &[Vec<Misreading>],
    version: &str,
    faults: &mut Faults<'_>,
) {
    let all = found
        .iter()
        .zip(modules)
        .flat_map(|(found, contents)| found.iter().map(move |misreading| (misreading, contents)));
    let mut all: Vec<_> = all.collect();
    // A flag that is only lost must not crowd out what is read as something else.
    all.sort_by_cached_key(|(Misreading { meant, read, .. }, _)| {
        read.split(' ').all(|word| meant.split(' ').any(|own| own == word))
    });
    let (listed, rest) = all.split_at(all.len().min(LISTED));
    let bodies = if listed.is_empty() { HashMap::new() } else { bodies(file, modules) };
    for (Misreading { symbol, instruction, meant, read }, contents) in listed {
        let record = spot::symbol(contents, symbol);
        // An upgrade may turn one record into several instructions, or into none.
        let own = instruction.zip(record).and_then(|((index, count), record)| {
            bodies.get(&record).filter(|bits| bits.len() == count)?.get(index).copied()
        });
        let within = format!("in @{}, ", shown(symbol.as_bytes()));
        let within = if instruction.is_some() && own.is_none() { &within } else { "" };
        let cause = format!("{within}LLVM {version} reads `{meant}` as `{read}`");
        faults.error(Fault::at(MISREAD, own.or(record), cause));
    }
    if let more @ 1.. = rest.len() {
        let cause = format!("LLVM {version} reads {more} more symbols or instructions otherwise");
        faults.error(Fault::unplaced(MISREAD, cause));
    }
}

/// The bits of each function's instructions, by the bit of the function's own record.
fn bodies(file: &[u8], modules: &[Contents]) -> HashMap<u64, Vec<u64>> {
    let symbols = modules.iter().flat_map(|contents| contents.module.symbols());
    let defined = symbols
        .filter(|symbol| symbol.has_unread_body)
        .filter_map(|function| function.origin.bit());
    let is_instruction = |code| {
        let record = Block::of(block::FUNCTION).and_then(|block| block.record(code));
        record.is_some_and(|record| record.name.starts_with("INST_"))
    };
    let Ok(mut walker) = Walker::new(file, Dialect::Standard) else { return HashMap::new() };
    let mut bodies: Vec<Vec<u64>> = Vec::new();
    while let Some(step) = walker.next() {
        match (&step.line.entry, step.block, bodies.last_mut()) {
            (Entry::Enter { block: block::FUNCTION, .. }, Some(block::MODULE), _) => {
                bodies.push(Vec::new())
            }
            (Entry::Record(record), Some(block::FUNCTION), Some(body))
                if is_instruction(record.code) =>
            {
                body.push(step.bit)
            }
            _ => {}
        }
    }
    defined.zip(bodies).collect()
}
