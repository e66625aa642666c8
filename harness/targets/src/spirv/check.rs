//! Holds an implementation against LLVM's back end.

use bitparity_protocol::{Finding, Kind, Role, Stop};

use super::calls::{Answer, LOWER, Spirv};
use super::faults::{LLVM, MISREADINGS};
use super::{Unit, reached, verdict};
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
    Err(Stop::Finding(finding))
}
