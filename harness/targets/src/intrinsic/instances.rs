//! Checks the name and the type of an intrinsic with overload types.

use arbitrary::Unstructured;
use bitparity_model::intrinsics::Intrinsic;
use bitparity_protocol::{Outcome, Role, Stop};

use super::calls::{CANDIDATES, Given, INSTANTIATE};
use super::case::Instance;
use super::compare::{equal, invalid, outcomes};
use super::naive::Naive;
use super::{generate, reached, spell};
use crate::{Features, Sides};

const PRECONDITION: &str = "the overload types break a precondition of LLVM's API";

pub(super) fn check(
    case: &Instance,
    sides: &mut Sides<'_>,
    reached: &mut Features,
) -> Result<(), Stop> {
    let candidates = sides.ask(Role::Oracle, CANDIDATES, &case.intrinsic)?;
    let found = candidates.into_iter().find(|known| known.name == case.intrinsic);
    let intrinsic = found.ok_or(Stop::Skipped("oracle: it has no such intrinsic".into()))?;
    compare(intrinsic, case.clone(), sides, reached)
}

/// Every intrinsic of the oracle, each with overload types that suit it. One that cannot be
/// compared fails the whole.
pub(super) fn installed(sides: &mut Sides<'_>, reached: &mut Features) -> Result<(), Stop> {
    let intrinsics = sides.ask(Role::Oracle, CANDIDATES, &String::new())?;
    if intrinsics.is_empty() {
        return Err(Stop::Skipped("oracle: it lists no intrinsics".into()));
    }
    let (mut rng, mut entropy) = (fastrand::Rng::with_seed(0), [0; 64]);
    for intrinsic in intrinsics {
        let case = loop {
            rng.fill(&mut entropy);
            let case = generate::suitable(&mut Unstructured::new(&entropy), &intrinsic);
            if !would_assert(&intrinsic, &case, sides) {
                break case;
            }
        };
        compare(intrinsic, case, sides, reached)?;
    }
    reached::hit(reached, "all", "signatures");
    Ok(())
}

/// A build without assertions has a defined answer for these cases, and is compared on them.
fn would_assert(intrinsic: &Intrinsic, case: &Instance, sides: &Sides<'_>) -> bool {
    sides.oracle.description().assertions
        && Naive::over(&case.types).has_remainder(&intrinsic.descriptors, &case.overloads)
}

fn compare(
    intrinsic: Intrinsic,
    case: Instance,
    sides: &mut Sides<'_>,
    reached: &mut Features,
) -> Result<(), Stop> {
    let hazard = Naive::over(&case.types).instance(&intrinsic.descriptors, &case.overloads).err();
    let given = Given { intrinsics: vec![intrinsic], case };
    let Instance { intrinsic: name, types, overloads } = &given.case;
    let described = || {
        let overloads: Vec<_> = overloads.iter().map(|&id| spell::shown(types, id)).collect();
        format!("`{name}` with [{}]", overloads.join(", "))
    };
    let ours = sides.ask(Role::Implementation, INSTANTIATE, &given)?;
    if let Some(hazard) = hazard {
        return Err(match &ours {
            Outcome::Accepted(ours) => {
                let summary = format!("there is no {}, yet it gives {ours:?}", described());
                invalid(Role::Implementation, hazard.fault(), summary).into()
            }
            _ => Stop::Skipped(PRECONDITION.into()),
        });
    }
    if would_assert(&given.intrinsics[0], &given.case, sides) {
        return Err(Stop::Skipped(PRECONDITION.into()));
    }
    let theirs = sides.ask(Role::Oracle, INSTANTIATE, &given);
    if let Ok([ours, theirs]) = outcomes("instance", &described, &ours, &theirs?)? {
        equal("function type", &described, &ours.signature, &theirs.signature)?;
        equal("mangled name", &described, &ours.name, &theirs.name)?;
        reached::descriptors(reached, "built", &given.intrinsics[0]);
        reached::mangled(reached, &given.case);
    }
    Ok(())
}
