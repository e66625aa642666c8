//! The functions of a module that are wrongly declared or wrongly mangled intrinsics.

use std::collections::{BTreeMap, BTreeSet};

use bitparity_cases::intrinsic::CANDIDATES;
use bitparity_ir::bitcode::Contents;
use bitparity_ir::intrinsics::{Catalog, Intrinsic, Signature, Usage, Violation, verify};
use bitparity_ir::module::{Global, GlobalKind};
use bitparity_ir::{Release, TypeId, Types};
use bitparity_protocol::Implementation;
use bitparity_protocol::file::Reading;

use super::fault::{Fault, Faults};
use super::rules::UNKNOWN;
use super::spot;

/// How many bytes of a name are shown. Real mangled names pass the limit for other names.
const MAX_NAME: usize = 300;
const SIGNATURE: &str = "intrinsic-signature";
/// The intrinsics of `oracle` that these modules' functions could be.
pub(super) fn catalog(
    oracle: &mut dyn Implementation,
    modules: &[Contents],
) -> Result<Catalog, String> {
    let mut intrinsics = BTreeMap::new();
    for (name, _) in modules.iter().flat_map(reserved) {
        let found = CANDIDATES.ask(oracle, &name).map_err(|why| why.to_string())?;
        intrinsics.extend(found.into_iter().map(|known| (known.name.clone(), known)));
    }
    Ok(intrinsics.into_values().collect())
}

/// The functions whose names LLVM keeps for intrinsics.
fn reserved(contents: &Contents) -> impl Iterator<Item = (String, &Global)> {
    let functions = contents.module.globals_of(GlobalKind::Function);
    functions
        .filter(|function| function.is_reserved())
        .map(|function| (function.name.lossy().into(), function))
}

/// What is wrong with a module's intrinsics in a release that has those of `catalog`.
///
/// LLVM upgrades many old declarations as it reads them, and before 23 ignores one that is not
/// called. So a wrong type is an error only if `objection`, LLVM's own words, names the function.
pub(super) fn check(
    contents: &Contents,
    reading: Option<&Reading>,
    catalog: &Catalog,
    release: Release,
    objection: &str,
    faults: &mut Faults<'_>,
) {
    if reserved(contents).next().is_none() {
        return;
    }
    let blamed: BTreeSet<_> = spot::names_in(objection).collect();
    let called: BTreeSet<_> = reading.iter().flat_map(|read| &read.unknown_intrinsics).collect();
    let tolerated = if objection.is_empty() { "; LLVM upgrades or tolerates it" } else { "" };
    let (mut types, ids) = contents.module.types.in_release(release);
    let is_older = is_older(&contents.producer, release);
    let others = reserved(contents).filter(|(name, _)| !called.contains(name));
    for (name, function) in others {
        let name = &*name;
        let broken = match catalog.lookup(name) {
            None => Some((UNKNOWN, format!("is no intrinsic of LLVM {release}"))),
            // A type that the release lacks is for its reader to refuse or to upgrade.
            Some(intrinsic) => (ids.get(function.ty.index()).copied().flatten())
                .and_then(|ty| broken_rule(intrinsic, function, &mut types, ty, is_older)),
        };
        let Some((rule, wrong)) = broken else { continue };
        let cause = format!("`{}` {wrong}{tolerated}", shown(name));
        let fault = Fault::at(rule, function.origin.bit(), cause);
        match rule == SIGNATURE && blamed.contains(name) {
            true => faults.error(fault),
            false => faults.warning(Fault { is_harmless: is_older && reading.is_some(), ..fault }),
        }
    }
}

/// The intrinsics that a module calls, and that a release neither has nor upgrades. With one release
/// that is only a warning, since a module for another back end may have intrinsics of its own.
pub(super) fn unknown(
    contents: &Contents,
    reading: &Reading,
    release: Release,
    is_upgrade: bool,
    faults: &mut Faults<'_>,
) {
    let places: BTreeMap<_, _> =
        reserved(contents).filter_map(|(name, one)| Some((name, one.origin.bit()?))).collect();
    for name in &reading.unknown_intrinsics {
        let cause = format!(
            "`{}` is no intrinsic of LLVM {release}, which does not upgrade it: its calls go to an \
             undefined symbol",
            shown(name)
        );
        let fault = Fault::at(UNKNOWN, places.get(name).copied(), cause);
        if is_upgrade { faults.error(fault) } else { faults.warning(fault) }
    }
}

/// Whether a file's producer, such as `LLVM19.1.7`, is an earlier release.
fn is_older(producer: &str, release: Release) -> bool {
    let major =
        producer.strip_prefix("LLVM").and_then(|v| v.split('.').next()?.parse::<u32>().ok());
    major.is_some_and(|old| release.major().is_none_or(|major| old < major))
}

/// The rule that a function of type `ty` breaks, and words that read on from its name.
fn broken_rule(
    intrinsic: &Intrinsic,
    function: &Global,
    types: &mut Types,
    ty: TypeId,
    is_older: bool,
) -> Option<(&'static str, String)> {
    let usage = if function.has_unread_body { Usage::Defined } else { Usage::Called };
    let violation = verify(intrinsic, &function.name.lossy(), types, ty, usage).err()?;
    let (declared, release) = (format!("is declared as `{}`", types.brief(ty)), types.release());
    if let Violation::Name(right) = &violation {
        let words = format!("{declared}, which LLVM {release} names `{}`", shown(right));
        return Some(("intrinsic-name", words));
    }
    let now = if is_older && matches!(violation, Violation::Signature(_)) { "now " } else { "" };
    let signature = Signature::new(&intrinsic.descriptors).ok()?;
    let expected = format!("LLVM {release} expects `{}`", signature.display(release));
    Some((SIGNATURE, format!("{now}{violation}: it {declared}, and {expected}")))
}

fn shown(name: &str) -> String {
    let (start, rest) = name.as_bytes().split_at(name.len().min(MAX_NAME));
    format!("{}{}", start.escape_ascii(), if rest.is_empty() { "" } else { "..." })
}
