//! Holds an implementation against LLVM's back end.

use super::faults::{LLVM, MISREADINGS};
use super::verdict::{self, Symptom};
use super::{Answer, LOWER, Spirv, Unit, reached};
use crate::{Features, Finding, Kind, Role, Sides, Stop};

pub(super) fn unit(unit: &Unit, [ours, theirs]: [&Answer; 2], sides: &mut Sides<'_>, features: &mut Features) -> Result<(), Stop> {
    let ours = verdict::vetted(sides, ours, unit.rules())?;
    let (module, symptom) = verdict::observed(sides, theirs, unit.rules())?;
    let is_sound = matches!(symptom, None | Some(Symptom::Invalid(_)));
    let result = match &ours {
        Ok(ours) => LLVM.produced(unit, ours, module, symptom),
        Err(rejection) => LLVM.refused(unit, rejection, symptom),
    };
    match (result, module) {
        (Ok(()), _) => reached::count_unit(unit, &ours, features),
        (Err(Stop::Finding(finding)), Some(module)) if is_sound => {
            // Where LLVM silently compiles another unit, it must have compiled that one exactly.
            for (name, misread) in MISREADINGS {
                let Some(other) = misread(unit) else { continue };
                let answer = sides.ask(Role::Implementation, LOWER, &Spirv::Unit(other))?;
                let Some(again) = answer.module.as_ref().and_then(|module| module.accepted()) else { continue };
                let theirs = verdict::canonical(module, Role::Oracle)?;
                if verdict::canonical(again, Role::Implementation)?.differences(&theirs, true).is_empty() {
                    let summary = format!("LLVM {name}, with no diagnostic");
                    return Err(LLVM.named(name, Finding { kind: Kind::Invalid, summary, ..*finding }));
                }
            }
            return Err(Stop::Finding(finding));
        }
        (Err(stop), _) => return Err(stop),
    }
    Ok(())
}
