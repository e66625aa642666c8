//! From two modules and the validator's opinion of each, to who is wrong.
//!
//! Many of upstream's faults are common, and one case can show several. So a finding gets the name
//! of a [`Fault`] only if the case has what that fault takes, and every symptom is accounted for.
//! Anything left over is reported by itself, and no known fault hides it. Since a fault may leave
//! little or nothing to compare, the case is then checked again with the fault's trigger repaired.

use bitparity_model::Bytes;
use bitparity_protocol::{Finding, Kind, Outcome, Rejection, Role, Stop};

use super::binary::{Canonical, Difference};
use super::calls::{Answer, Death, VALIDATE, Validation};
use super::rules::Rules;
use crate::Sides;

/// A cause, in upstream, of wrong results for input that SPIR-V can express.
pub(super) struct Fault<C> {
    /// What upstream does.
    pub(super) name: &'static str,
    /// Whether a case has what it takes.
    pub(super) applies: fn(&C) -> bool,
    /// Takes that out of a case, and changes little else.
    pub(super) repair: fn(&mut C),
    /// Parts of what the validator says, of the stage in which the oracle dies, or of its refusal.
    pub(super) words: &'static [&'static str],
    /// The differences that it makes. All others are compared, in an invalid module too.
    pub(super) differences: &'static [&'static str],
}

/// Among a fault's differences, this stands for those that follow from one type in another's place.
/// No constant's value, no offset, no stride and no linkage is one of them.
pub(super) const RETYPED: &str = "another type";

fn follows_from_retyping(difference: &str) -> bool {
    const OF_NUMBERS: &str = "Int8 Int16 Int64 Float16 Float16Buffer Float64 Vector16 BFloat16TypeKHR \
        SPV_KHR_bfloat16 Int4TypeINTEL SPV_INTEL_int4 ArbitraryPrecisionIntegersALTERA \
        SPV_ALTERA_arbitrary_precision_integers";
    let needs =
        [" has the capability ", " has the extension "].map(|words| difference.split_once(words));
    let need = needs[0].or(needs[1]).map(|(_, name)| name.trim_matches('"'));
    OF_NUMBERS.split(' ').any(|name| need == Some(name))
        || difference.contains(" against Op")
        || difference.ends_with(" twice")
        || difference.ends_with(" has CPacked on OpTypeStruct")
        || difference.starts_with("a literal of OpTypeInt")
        || difference.starts_with("a literal of OpTypeFloat")
}

/// A rule of SPIR-V that upstream does not check, and parts of what the validator then says or of
/// the stage in which the oracle dies.
pub(super) type Unchecked = (&'static str, &'static [&'static str]);

/// What is known of one oracle.
pub(super) struct Upstream<C: 'static> {
    pub(super) name: &'static str,
    pub(super) faults: &'static [Fault<C>],
    pub(super) unchecked: &'static [Unchecked],
    /// Whether it works out capabilities and extensions, or is told them.
    pub(super) deduces_needs: bool,
}

/// What went wrong on the oracle's side, whatever the implementation says.
pub(super) enum Symptom<'a> {
    Died(&'a Death),
    Refused(&'a Rejection),
    Invalid(String),
}

impl Symptom<'_> {
    fn words(&self) -> &str {
        match self {
            Self::Died(death) => &death.stage,
            Self::Refused(rejection) => &rejection.message,
            Self::Invalid(complaint) => complaint,
        }
    }

    fn has_any(&self, words: &[&str]) -> bool {
        words.iter().any(|words| self.words().contains(words))
    }

    fn finding(&self, signature: String) -> Finding {
        let first = self.words().lines().next().unwrap_or_default();
        match self {
            Self::Died(death) => {
                Finding::new(Kind::Crash, signature, format!("the oracle dies in {first}"))
                    .message(&death.words)
            }
            Self::Refused(_) => {
                Finding::divergence(signature, format!("only the oracle rejects it: {first}"))
                    .refused_by(Role::Oracle)
                    .message(self.words())
            }
            Self::Invalid(words) => Finding::new(
                Kind::Invalid,
                signature,
                format!("the oracle's module is invalid: {first}"),
            )
            .message(words),
        }
    }

    pub(super) fn unexplained(&self) -> Finding {
        let gist = gist(self.words());
        match self {
            Self::Died(_) => self.finding(format!("oracle dies: {gist}")).blame(Role::Oracle),
            Self::Refused(_) => self.finding(format!("only the oracle rejects: {gist}")),
            Self::Invalid(_) => self.finding(format!("oracle invalid: {gist}")).blame(Role::Oracle),
        }
    }
}

/// The start of a message, without its numbers, ids and quotations.
pub(super) fn gist(words: &str) -> String {
    let is_plain =
        |word: &&str| !word.contains(|c: char| c.is_ascii_digit() || "%'@\"".contains(c));
    let line = words.lines().next().unwrap_or_default();
    line.split_whitespace().filter(is_plain).take(14).collect::<Vec<_>>().join(" ")
}

pub(super) fn incomplete(role: Role) -> Stop {
    let summary = format!("the {role}'s answer lacks a part that the case asks for");
    Finding::new(Kind::Invalid, format!("{role}: incomplete answer"), summary).blame(role).into()
}

fn validate(sides: &mut Sides<'_>, module: &Bytes, rules: Rules) -> Result<Option<String>, Stop> {
    sides.ask(Role::Oracle, VALIDATE, &Validation { module: module.clone(), rules })
}

pub(super) fn canonical(module: &Bytes, role: Role) -> Result<Canonical, Stop> {
    Canonical::of(module).map_err(|why| {
        Finding::divergence(
            format!("{role}'s module has {why}"),
            format!("the {role}'s module has {why}"),
        )
        .into()
    })
}

/// The implementation's module, once the validator has accepted it.
pub(super) fn vetted<'a>(
    sides: &mut Sides<'_>,
    ours: &'a Answer,
    rules: Rules,
) -> Result<Result<Canonical, &'a Rejection>, Stop> {
    let module = match ours.module.as_ref().ok_or_else(|| incomplete(Role::Implementation))? {
        Outcome::Accepted(module) => module,
        Outcome::Rejected(rejection) => return Ok(Err(rejection)),
    };
    if let Some(complaint) = validate(sides, module, rules)? {
        let summary = format!(
            "the implementation's module is invalid: {}",
            complaint.lines().next().unwrap_or_default()
        );
        let finding = Finding::new(
            Kind::Invalid,
            format!("implementation invalid: {}", gist(&complaint)),
            summary,
        );
        return Err(finding.blame(Role::Implementation).message(complaint).into());
    }
    canonical(module, Role::Implementation).map(Ok)
}

/// The oracle's module if it has one, and what is wrong on its side.
pub(super) fn observed<'a>(
    sides: &mut Sides<'_>,
    theirs: &'a Answer,
    rules: Rules,
) -> Result<(Option<&'a Bytes>, Option<Symptom<'a>>), Stop> {
    Ok(match (&theirs.module, &theirs.died) {
        (_, Some(death)) => (None, Some(Symptom::Died(death))),
        (Some(Outcome::Rejected(rejection)), _) => (None, Some(Symptom::Refused(rejection))),
        (Some(Outcome::Accepted(module)), _) => {
            (Some(module), validate(sides, module, rules)?.map(Symptom::Invalid))
        }
        (None, None) => return Err(incomplete(Role::Oracle)),
    })
}

impl<C: Clone> Upstream<C> {
    /// The case without the trigger of the fault that a finding is named for.
    pub(super) fn repaired(&self, case: &C, finding: &Finding) -> Option<C> {
        let name = finding.signature.strip_prefix(self.name)?.trim_start();
        let mut repaired = case.clone();
        (self.faults.iter().find(|fault| fault.name == name)?.repair)(&mut repaired);
        Some(repaired)
    }

    /// A finding under the name of one of upstream's faults. It stands only if a fresh process gave it.
    pub(super) fn named(&self, name: &str, mut finding: Finding) -> Stop {
        finding.signature = format!("{} {name}", self.name);
        Finding { is_confirmed: true, ..finding.blame(Role::Oracle) }.into()
    }

    fn cause(&self, case: &C, symptom: &Symptom<'_>) -> Option<&Fault<C>> {
        self.faults.iter().find(|fault| symptom.has_any(fault.words) && (fault.applies)(case))
    }

    fn maker(&self, case: &C, difference: &str) -> Option<&Fault<C>> {
        self.faults
            .iter()
            .find(|fault| fault.differences.contains(&difference) && (fault.applies)(case))
    }

    /// Gives a finding if the symptom is that of the refusal's rule, which upstream does not check.
    pub(super) fn diagnosed(&self, ours: &Rejection, symptom: &Symptom<'_>) -> Result<(), Stop> {
        let rule = ours.kind();
        if !self.unchecked.iter().any(|(own, words)| *own == rule && symptom.has_any(words)) {
            return Ok(());
        }
        let finding = symptom.unexplained().sides(&ours.message, symptom.words());
        Err(self.named(&format!("has no diagnostic for the rule {rule}"), finding))
    }

    /// The verdict when the implementation refuses.
    pub(super) fn refused(
        &self,
        case: &C,
        ours: &Rejection,
        symptom: Option<Symptom<'_>>,
    ) -> Result<(), Stop> {
        let rule = ours.kind();
        let symptom = match symptom {
            Some(Symptom::Refused(theirs)) if ours.same_kind(theirs) => return Ok(()),
            Some(Symptom::Refused(_)) => return Err(Stop::BothRejected),
            // The oracle is told its capabilities, and the environment has not this one.
            Some(Symptom::Invalid(complaint))
                if !self.deduces_needs
                    && rule == "vector-length"
                    && complaint.contains("requires the Vector16") =>
            {
                return Ok(());
            }
            Some(symptom) => symptom,
            None => {
                let summary = format!("only the implementation rejects it: {}", ours.message);
                let signature = format!("only the implementation rejects: {rule}");
                let finding = Finding::divergence(&signature, summary)
                    .refused_by(Role::Implementation)
                    .sides(&ours.message, "valid");
                let fault = self.maker(case, &signature);
                return Err(fault.map_or_else(
                    || finding.clone().into(),
                    |fault| self.named(fault.name, finding.clone()),
                ));
            }
        };
        self.diagnosed(ours, &symptom)?;
        let finding = symptom.unexplained().sides(&ours.message, symptom.words());
        Err(match self.cause(case, &symptom) {
            Some(fault) => self.named(fault.name, finding),
            None => Finding {
                signature: format!("rejected as {rule}; {}", finding.signature),
                ..finding
            }
            .into(),
        })
    }

    /// The verdict when the implementation has a valid module.
    pub(super) fn produced(
        &self,
        case: &C,
        ours: &Canonical,
        theirs: Option<&Bytes>,
        symptom: Option<Symptom<'_>>,
    ) -> Result<(), Stop> {
        let differences = match theirs.map(|module| canonical(module, Role::Oracle)) {
            Some(Ok(theirs)) => ours.differences(&theirs, self.deduces_needs),
            Some(Err(stop)) if symptom.is_none() => return Err(stop),
            _ => Vec::new(),
        };
        self.explain(case, &differences, symptom)
    }

    /// Agreement if there is no difference and no symptom.
    fn explain(
        &self,
        case: &C,
        differences: &[Difference],
        symptom: Option<Symptom<'_>>,
    ) -> Result<(), Stop> {
        let of_symptom = symptom.as_ref().map(|symptom| {
            self.cause(case, symptom).ok_or_else(|| Stop::from(symptom.unexplained()))
        });
        let of_symptom = of_symptom.transpose()?;
        let is_shown = |fault: &Fault<C>| {
            symptom.is_some()
                || differences.iter().any(|one| fault.differences.contains(&&*one.what))
        };
        let retyping = self.faults.iter().find(|fault| {
            fault.differences.contains(&RETYPED) && is_shown(fault) && (fault.applies)(case)
        });
        let mut first = None;
        for Difference { what, sides: [ours, theirs] } in differences {
            let validity =
                if symptom.is_some() { "the oracle's is invalid" } else { "both are valid" };
            let finding =
                Finding::divergence(what, format!("the modules differ, and {validity}: {what}"))
                    .sides(ours, theirs);
            let fault = self
                .maker(case, what)
                .or(retyping.filter(|_| follows_from_retyping(what)))
                .ok_or_else(|| finding.clone())?;
            first = first.or(Some((fault, finding)));
        }
        let of_symptom = of_symptom.zip(symptom.map(|symptom| symptom.unexplained()));
        of_symptom.or(first).map_or(Ok(()), |(fault, finding)| Err(self.named(fault.name, finding)))
    }
}
