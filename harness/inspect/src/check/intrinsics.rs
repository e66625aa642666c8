//! The functions of a module that are wrongly declared or wrongly mangled intrinsics.

use std::collections::{BTreeMap, BTreeSet};

use bitparity_cases::intrinsic::CANDIDATES;
use bitparity_cases::protocol::Implementation;
use bitparity_ir::intrinsics::{Catalog, Intrinsic, Signature, Usage, Violation, verify};
use bitparity_ir::module::{Contents, Function};
use bitparity_ir::{Release, TypeId, Types};

use super::Severity;
use super::fault::Fault;

/// How many bytes of a name are shown. Real mangled names pass the limit for other names.
const MAX_NAME: usize = 300;
const SIGNATURE: &str = "intrinsic-signature";

/// The intrinsics of `oracle` that these modules' functions could be.
pub(super) fn catalog(
    oracle: &mut dyn Implementation,
    modules: &[Contents],
) -> Result<Catalog, String> {
    let mut intrinsics = BTreeMap::new();
    for (_, function) in modules.iter().flat_map(reserved) {
        let found = CANDIDATES.ask(oracle, &function.symbol.name).map_err(|why| why.to_string())?;
        intrinsics.extend(found.into_iter().map(|known| (known.name.clone(), known)));
    }
    Ok(intrinsics.into_values().collect())
}

/// The functions whose names LLVM keeps for intrinsics, each with its index among all symbols.
fn reserved(contents: &Contents) -> impl Iterator<Item = (usize, &Function)> {
    let functions = (contents.module.variables.len()..).zip(&contents.module.functions);
    functions.filter(|(_, function)| function.symbol.name.starts_with("llvm."))
}

/// What is wrong with the modules' intrinsics in a release that has those of `catalog`.
///
/// LLVM upgrades many old declarations as it reads them, and before 23 ignores one that is not
/// called. So a wrong type is an error only if `objection`, LLVM's own words, names the function.
pub(super) fn faults(
    modules: &[Contents],
    catalog: &Catalog,
    release: Release,
    objection: &str,
) -> Vec<(Severity, Fault)> {
    let blamed: BTreeSet<_> = (objection.split('@').skip(1))
        .filter_map(|rest| rest.split(|c: char| c.is_whitespace() || "(,".contains(c)).next())
        .collect();
    let harmless = if objection.is_empty() { "; LLVM upgrades or tolerates it" } else { "" };
    let mut faults = Vec::new();
    for contents in modules.iter().filter(|contents| reserved(contents).next().is_some()) {
        let (mut types, ids) = Types::of_module(&contents.module, release);
        let is_older = is_older(&contents.producer, release);
        faults.extend(reserved(contents).filter_map(|(index, function)| {
            let name = &*function.symbol.name;
            let (rule, wrong) = match catalog.lookup(name) {
                None => ("unknown-intrinsic", format!("is no intrinsic of LLVM {release}")),
                Some(intrinsic) => {
                    // A type that the release lacks is for its reader to refuse or to upgrade.
                    let ty = (*ids.get(function.symbol.ty.index())?)?;
                    broken_rule(intrinsic, function, &mut types, ty, is_older)?
                }
            };
            let is_error = rule == SIGNATURE && blamed.contains(name);
            let cause = format!("`{}` {wrong}{harmless}", shown(name));
            let fault = Fault::new(rule, contents.places.get(index)?.bit, cause);
            Some((if is_error { Severity::Error } else { Severity::Warning }, fault))
        }));
    }
    faults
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
    function: &Function,
    types: &mut Types,
    ty: TypeId,
    is_older: bool,
) -> Option<(&'static str, String)> {
    let usage = if function.defined { Usage::Defined } else { Usage::Called };
    let violation = verify(intrinsic, &function.symbol.name, types, ty, usage).err()?;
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
