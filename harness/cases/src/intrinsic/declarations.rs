//! Checks a declaration in two steps: what LLVM's lookup and matcher make of it, and then what its
//! parser and verifier do. A fault in the second can so hide no difference in the first.

use super::compare::{equal, outcomes};
use super::naive::{Hazard, Naive};
use super::{CANDIDATES, Declaration, Given, IDENTIFY, Identified, VERIFY, reached, spell};
use crate::layout::Outcome;
use crate::{Features, Role, Sides, Stop};

pub(super) fn check(
    case: &Declaration,
    sides: &mut Sides<'_>,
    reached: &mut Features,
) -> Result<(), Stop> {
    let intrinsics = sides.ask(Role::Oracle, CANDIDATES, &case.name)?;
    compare(&Given { intrinsics, case: case.clone() }, sides, reached).map_err(|stop| {
        stop.reproduced_by(|| spell::module_reproducer(&spell::declaration(case, &case.name)))
    })
}

fn compare(
    given: &Given<Declaration>,
    sides: &mut Sides<'_>,
    reached: &mut Features,
) -> Result<(), Stop> {
    let case = &given.case;
    let described = || format!("`{}` as `{}`", case.name, spell::last(&case.types));
    let named = |name: &str| given.intrinsics.iter().find(|known| known.name == name);
    let ours = sides.ask(Role::Implementation, IDENTIFY, given)?;
    let theirs = sides.ask(Role::Oracle, IDENTIFY, given);

    if let Some(Identified { intrinsic, name: Outcome::Rejected(why) }) = &ours
        && let Some(hazard) = named(intrinsic)
            .and_then(|known| Naive::over(&case.types).hazard_in_matching(&known.descriptors))
        // Only a type that matches is mangled.
        && (hazard == Hazard::Unmangled) == (why.kind() == "unmangled")
    {
        let answer = match &theirs {
            Ok(Some(Identified { intrinsic: same, name: Outcome::Accepted(name) })) => {
                (same == intrinsic).then(|| name.clone())
            }
            _ => None,
        };
        if answer.is_some() || theirs.is_err() {
            sides.oracle.refresh();
            return Err(hazard.finding(&described(), theirs.map(|_| answer.unwrap_or_default())));
        }
    }
    let theirs = theirs?;
    let [our_name, their_name] = [&ours, &theirs].map(|side| side.as_ref().map(|s| &s.intrinsic));
    equal("intrinsic", &described, our_name, their_name)?;
    let (Some(ours), Some(theirs)) = (ours, theirs) else {
        reached::hit(reached, "verdict", "no-intrinsic");
        return Ok(());
    };
    let matched = outcomes("matching", &described, &ours.name, &theirs.name)?;
    if let Ok([ours, theirs]) = matched {
        equal("mangled name", &described, ours, theirs)?;
    }

    let ours = sides.ask(Role::Implementation, VERIFY, given)?;
    let verdict = sides.ask(Role::Oracle, VERIFY, given)?;
    if matches!((&ours, &verdict), (Outcome::Accepted(_), Outcome::Rejected(why)) if why.kind.is_none())
    {
        return Err(Stop::Skipped(
            "oracle: a rule for one intrinsic's arguments refuses it".into(),
        ));
    }
    let kind = match outcomes("verifier", &described, &ours, &verdict)? {
        Ok([ours, theirs]) => {
            equal("final name", &described, ours, theirs)?;
            match (matched, *theirs == case.name) {
                (Err(_), _) => "unchecked",
                (Ok(_), true) => "valid",
                (Ok(_), false) => "renamed",
            }
        }
        Err(_) => match &ours {
            Outcome::Rejected(why) => why.kind(),
            Outcome::Accepted(_) => unreachable!("both reject"),
        },
    };
    reached::hit(reached, "verdict", kind);
    reached::declaration(reached, case, named(&theirs.intrinsic).filter(|_| matched.is_ok()));
    Ok(())
}
