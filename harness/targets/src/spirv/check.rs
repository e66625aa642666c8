//! Holds an implementation against LLVM's back end.

use bitparity_protocol::{Finding, Kind, Outcome, Role, Stop};

use super::calls::{Answer, LOWER, Spirv};
use super::faults::{LLVM, MISREADINGS};
use super::rules::Rules;
use super::verdict::Symptom;
use super::{Unit, reached, shrink, verdict};
use crate::{Features, Sides};

pub(super) fn unit(
    unit: &Unit,
    [ours, theirs]: [&Answer; 2],
    sides: &mut Sides<'_>,
    features: &mut Features,
) -> Result<(), Stop> {
    let ours = verdict::vetted(sides, ours, unit.rules())?;
    let (module, symptom) = verdict::observed(sides, theirs, unit.rules())?;
    let result = match &ours {
        Ok(ours) => LLVM.produced(unit, ours, module, symptom),
        Err(rejection) => LLVM.refused(unit, rejection, symptom),
    };
    let finding = match result {
        Err(Stop::Finding(finding)) if !finding.is_confirmed => finding,
        other => return other.map(|()| reached::count_unit(unit, &ours, features)),
    };
    // Where LLVM silently takes the unit for another, it must have compiled exactly that one.
    for (name, misread) in MISREADINGS {
        let Some(other) = misread(unit) else { continue };
        let again = sides.ask(Role::Implementation, LOWER, &Spirv::Unit(other.clone()))?;
        let is_same = match self::unit(&other, [&again, theirs], sides, &mut Features::default()) {
            Err(Stop::Finding(finding)) => finding.is_confirmed,
            result => result.is_ok(),
        };
        if is_same {
            let summary = format!("LLVM {name}");
            return Err(LLVM.named(name, Finding { kind: Kind::Invalid, summary, ..*finding }));
        }
    }
    if ours.is_err() {
        second_rule(unit, theirs, sides)?;
    }
    Err(Stop::Finding(finding))
}

/// A unit may break two rules, and each side may come upon another one first. The implementation
/// names the second once the part that breaks the first is gone.
fn second_rule(unit: &Unit, theirs: &Answer, sides: &mut Sides<'_>) -> Result<(), Stop> {
    let (_, Some(symptom @ (Symptom::Invalid(_) | Symptom::Died(_)))) =
        verdict::observed(sides, theirs, unit.rules())?
    else {
        return Ok(());
    };
    // What is left must not come under the rules of another environment.
    let is_shader = |unit: &Unit| unit.rules() != Rules::Universal;
    let is_alike = |rest: &Unit| rest.flaw().is_none() && is_shader(rest) == is_shader(unit);
    for rest in shrink::with_fewer_parts(unit).into_iter().filter(is_alike) {
        let again = sides.ask(Role::Implementation, LOWER, &Spirv::Unit(rest))?;
        if let Some(Outcome::Rejected(rejection)) = &again.module {
            LLVM.diagnosed(rejection, &symptom)?;
        }
    }
    Ok(())
}
