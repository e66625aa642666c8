//! Holds our reading of a real module against LLVM's.

use std::collections::BTreeMap;

use bitparity_answers::module::export;
use bitparity_cases::module::{Difference, Matcher, READ};
use bitparity_ir::bitcode::{self, ReadOptions};
use bitparity_linked::{Host, oracle};
use bitparity_model::Bytes;
use bitparity_model::module::Symbol;
use bitparity_protocol::Outcome;

/// How often each thing was met: an equal symbol, a kind of automatic upgrade, a kind of file.
pub(crate) type Tally = BTreeMap<&'static str, usize>;

/// Reads a module, and asserts that each symbol is as LLVM reads it unless LLVM upgrades it.
pub(crate) fn compare_globals(name: &str, file: &Bytes, llvm_reads: bool, tally: &mut Tally) {
    let mut llvm = oracle(Host::Worker);
    let release = llvm.description.version.parse().unwrap();
    let read = bitcode::read(file, ReadOptions::symbols(release));
    let ours = &export(&read.unwrap_or_else(|error| panic!("{name}: {error}"))[0].module);
    let mut count = |what| *tally.entry(what).or_default() += 1;
    // It ends its process on some of those that it refuses.
    if !llvm_reads {
        assert!(
            ours.functions.iter().any(|one| one.defined && !one.symbol.name.is_empty()),
            "{name}"
        );
        return count("modules that only we read");
    }
    let Outcome::Accepted(theirs) = READ.ask(&mut llvm, file).unwrap() else { panic!("{name}") };
    count("modules compared");
    assert_eq!(ours.triple, theirs.triple, "{name}");
    if ours.datalayout != theirs.datalayout {
        count("upgraded: data layout");
    }
    let mut matcher = Matcher::new(ours, &theirs);
    let mut compared = pairs(
        &ours.variables,
        &theirs.variables,
        |one| &one.symbol,
        |a, b| matcher.variables(a, b),
    );
    compared.extend(pairs(
        &ours.functions,
        &theirs.functions,
        |one| &one.symbol,
        |a, b| matcher.functions(a, b),
    ));
    for (symbol, fate) in compared {
        let is_intrinsic = symbol.starts_with("llvm.");
        count(match fate {
            Fate::Kept(Ok(())) => "symbols equal",
            Fate::Kept(Err(Difference { what: "type", .. }))
                if symbol.starts_with("llvm.global_") =>
            {
                "upgraded: a constructor list gains its third field"
            }
            Fate::Kept(Err(Difference { what: "type", .. })) if is_intrinsic => {
                "upgraded: an intrinsic's signature"
            }
            Fate::Kept(Err(_)) if is_intrinsic => "upgraded: an intrinsic is declared afresh",
            Fate::Gone if symbol.starts_with("llvm.dbg.") => {
                "upgraded: a debug intrinsic becomes records"
            }
            Fate::Gone if is_intrinsic => "upgraded: an intrinsic is renamed or replaced",
            Fate::New if is_intrinsic => "upgraded: an intrinsic stands in for another",
            fate => panic!("{name}: @{symbol}: {fate:?}"),
        });
    }
}

#[derive(Debug)]
enum Fate {
    Kept(Result<(), Difference>),
    Gone,
    New,
}

/// Pairs symbols by name, and those with no name in order.
fn pairs<T>(
    ours: &[T],
    theirs: &[T],
    symbol: fn(&T) -> &Symbol,
    mut compare: impl FnMut(&T, &T) -> Result<(), Difference>,
) -> Vec<(String, Fate)> {
    let mut left = BTreeMap::<&[u8], Vec<&T>>::new();
    theirs.iter().rev().for_each(|one| left.entry(&symbol(one).name).or_default().push(one));
    let mut fates = Vec::new();
    for one in ours {
        let twin = left.get_mut(&*symbol(one).name).and_then(Vec::pop);
        fates.push((
            symbol(one).name.lossy().into(),
            twin.map_or(Fate::Gone, |twin| Fate::Kept(compare(one, twin))),
        ));
    }
    fates.extend(
        left.into_values().flatten().map(|one| (symbol(one).name.lossy().into(), Fate::New)),
    );
    fates
}
