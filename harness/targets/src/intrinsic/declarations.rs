//! Checks a declaration in two steps: what LLVM's lookup and matcher make of it, and then what its
//! parser and verifier do. A fault in the second can so hide no difference in the first.

use bitparity_model::intrinsics::{Intrinsic, Usage};
use bitparity_protocol::Outcome::{Accepted, Rejected};
use bitparity_protocol::{Due, Finding, Reproducer, Role, Step, Stop};

use super::calls::{CANDIDATES, DANGLING, Given, IDENTIFY, Identified, VERIFY};
use super::case::Declaration;
use super::compare::{equal, invalid, outcomes};
use super::naive::{Hazard, Naive};
use super::{generate, reached, spell};
use crate::layout::spell::quoted;
use crate::{Features, Sides};

pub(super) fn check(
    case: &Declaration,
    sides: &mut Sides<'_>,
    reached: &mut Features,
) -> Result<(), Stop> {
    check_once(case, sides, reached, true)
}

fn check_once(
    case: &Declaration,
    sides: &mut Sides<'_>,
    reached: &mut Features,
    may_repair: bool,
) -> Result<(), Stop> {
    let intrinsics = sides.ask(Role::Oracle, CANDIDATES, &case.name)?;
    let mut check = Check { given: Given { intrinsics, case: case.clone() }, sides };
    let mut both_steps = || {
        let Some(Identified { intrinsic, name }) = check.identify(may_repair)? else {
            reached::hit(reached, "verdict", "no-intrinsic");
            return Ok(());
        };
        let verdict = check.verify(name.accepted()).map_err(|stop| {
            match may_repair && stop.blames_oracle() {
                true => stop.before(check.repaired(&intrinsic, name.accepted().is_some())),
                false => stop,
            }
        });
        reached::hit(reached, "verdict", &verdict?);
        reached::declaration(reached, case, name.accepted().and(check.named(&intrinsic)));
        Ok(())
    };
    both_steps().map_err(|stop: Stop| {
        stop.reproduced_by(|| spell::module_reproducer(&spell::declaration(case, &case.name)))
    })
}

struct Check<'c, 's> {
    given: Given<Declaration>,
    sides: &'c mut Sides<'s>,
}

impl Check<'_, '_> {
    fn described(&self) -> String {
        format!("`{}` as `{}`", self.given.case.name, spell::last(&self.given.case.types))
    }

    fn named(&self, name: &str) -> Option<&Intrinsic> {
        self.given.intrinsics.iter().find(|known| known.name == name)
    }

    fn fault(&self, what: &str) -> Finding {
        invalid(Role::Oracle, what, format!("LLVM {what}: {}", self.described()))
    }

    /// For a module that LLVM should have refused.
    fn unrefused(&self, what: &str) -> Stop {
        self.fault(what).refused_by(Role::Implementation).into()
    }

    /// LLVM's death at a wrong type says nothing of the implementation, and excuses nothing else. So
    /// the case is checked again with the right type.
    fn repaired(&mut self, intrinsic: &str, is_right_type: bool) -> Result<(), Stop> {
        let case = &self.given.case;
        let usage = if case.usage == Usage::Miscalled { Usage::Called } else { case.usage };
        let right = match is_right_type {
            true => (usage != case.usage).then(|| Declaration { usage, ..case.clone() }),
            false => self.named(intrinsic).and_then(|own| generate::right(own, usage, case.parsed)),
        };
        right
            .map_or(Ok(()), |right| check_once(&right, self.sides, &mut Features::default(), false))
    }

    /// The finding for an answer of LLVM's that rests on undefined behaviour.
    fn undefined(
        &mut self,
        hazard: Hazard,
        intrinsic: &str,
        answer: Result<String, Stop>,
        may_repair: bool,
    ) -> Stop {
        let stop = hazard.finding(&self.described(), answer);
        if may_repair { stop.before(self.repaired(intrinsic, false)) } else { stop }
    }

    /// The answer of both sides.
    fn identify(&mut self, may_repair: bool) -> Result<Option<Identified>, Stop> {
        let ours = self.sides.ask(Role::Implementation, IDENTIFY, &self.given)?;
        let theirs = self.sides.ask(Role::Oracle, IDENTIFY, &self.given);
        let hazard = ours.as_ref().and_then(|ours| self.hazard(ours));
        let theirs = match (&ours, theirs, hazard) {
            (Some(ours), Err(death), Some(hazard)) => {
                return Err(self.undefined(hazard, &ours.intrinsic, Err(death), may_repair));
            }
            (
                Some(ours),
                Ok(Some(Identified { intrinsic, name: Accepted(name) })),
                Some(hazard),
            ) if ours.intrinsic == intrinsic => {
                self.sides.oracle.refresh();
                return Err(self.undefined(hazard, &intrinsic, Ok(name), may_repair));
            }
            (Some(ours), Ok(None), _) if self.is_lost(&ours.intrinsic)? => {
                let fault = self.fault("does not find one of its intrinsics by name");
                // The verifier refuses a call of the wrong type, but only to an intrinsic that LLVM knows.
                let name = quoted(&ours.intrinsic);
                let module = format!(
                    "declare {{}} @{name}()\ndefine void @f() {{\n  call {{}} @{name}()\n  ret void\n}}\n"
                );
                let reproducer = Reproducer::by([&[Step(Due::Refusal, "opt -S input.ll")]])
                    .with("input.ll", module);
                let fault = Stop::from(Finding { reproducer, ..fault });
                let other =
                    Declaration { name: "llvm.donothing".into(), ..self.given.case.clone() };
                let repaired = may_repair
                    .then(|| check_once(&other, self.sides, &mut Features::default(), false));
                return Err(fault.before(repaired.transpose()));
            }
            (Some(ours), Err(death), None) if may_repair && death.blames_oracle() => {
                return Err(death.before(self.repaired(&ours.intrinsic, false)));
            }
            (_, theirs, _) => theirs?,
        };
        let described = || self.described();
        let [our_name, their_name] =
            [&ours, &theirs].map(|side| side.as_ref().map(|s| &s.intrinsic));
        equal("intrinsic", &described, our_name, their_name)?;
        if let (Some(ours), Some(theirs)) = (&ours, &theirs)
            && let Ok([ours, theirs]) = outcomes("matching", &described, &ours.name, &theirs.name)?
        {
            equal("mangled name", &described, ours, theirs)?;
        }
        Ok(theirs)
    }

    /// Why LLVM's answer may be undefined where the implementation refuses.
    fn hazard(&self, ours: &Identified) -> Option<Hazard> {
        let Rejected(why) = &ours.name else { return None };
        let descriptors = &self.named(&ours.intrinsic)?.descriptors;
        let hazard = Naive::over(&self.given.case.types).hazard_in_matching(descriptors)?;
        // Only a type that matches is mangled.
        ((hazard == Hazard::Unmangled) == (why.kind() == "unmangled")).then_some(hazard)
    }

    /// Whether the oracle lists an intrinsic, and yet does not know it by its exact name.
    fn is_lost(&mut self, name: &str) -> Result<bool, Stop> {
        let case = Declaration { name: name.into(), ..self.given.case.clone() };
        let given = Given { intrinsics: Vec::new(), case };
        Ok(self.named(name).is_some() && self.sides.ask(Role::Oracle, IDENTIFY, &given)?.is_none())
    }

    /// The verdict of both sides. `right_name` is given if the type matches.
    fn verify(&mut self, right_name: Option<&String>) -> Result<String, Stop> {
        let ours = self.sides.ask(Role::Implementation, VERIFY, &self.given)?;
        let theirs = self.sides.ask(Role::Oracle, VERIFY, &self.given).map_err(|mut stop| {
            if let Stop::Finding(death) = &mut stop {
                death.summary += &format!(": {}", self.described());
            }
            stop
        })?;
        let (case, described) = (&self.given.case, || self.described());
        let is_misnamed = right_name.is_some_and(|right| *right != case.name);
        match (&ours, &theirs) {
            (Rejected(_), Rejected(why)) if why.kind() == DANGLING => {
                return Err(self.unrefused("frees an intrinsic whose address is taken"));
            }
            (Rejected(_), Accepted(_))
                if is_misnamed && case.parsed && case.usage == Usage::Defined =>
            {
                return Err(self.unrefused("drops the body of a misnamed intrinsic"));
            }
            (Accepted(_), Rejected(why)) if why.kind.is_none() => {
                return Err(Stop::Skipped(
                    "oracle: a rule for attributes or arguments refuses it".into(),
                ));
            }
            _ => {}
        }
        if let Ok([ours, theirs]) = outcomes("verifier", &described, &ours, &theirs)? {
            equal("final name", &described, ours, theirs)?;
        }
        let verdict = match (&ours, right_name) {
            (Rejected(why), _) => why.kind(),
            (Accepted(name), Some(right)) if name != right => "unchecked",
            (Accepted(_), None) => "unchecked",
            (Accepted(_), _) if is_misnamed => "renamed",
            (Accepted(_), _) => "valid",
        };
        Ok(verdict.into())
    }
}
