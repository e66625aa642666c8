//! Which of the installed oracles show a finding.

use bitparity_protocol::Finding;

use crate::known::Known;
use crate::oracles::Oracle;
use crate::stored::Stored;
use crate::{Result, Setup, Verdict};

pub(crate) struct Extent {
    /// The one that found it comes first.
    pub(crate) affected: Vec<Oracle>,
    /// Those that agree with the implementation on every question that showed the finding.
    pub(crate) unaffected: Vec<Oracle>,
    /// All others, each with the reason.
    pub(crate) not_compared: Vec<(Oracle, String)>,
    /// The fault that would excuse it on all that it affects.
    pub(crate) fault: Known,
}

impl Extent {
    pub(crate) fn of(finder: &Oracle, finding: &Finding) -> Self {
        Self {
            affected: vec![finder.clone()],
            unaffected: Vec::new(),
            not_compared: Vec::new(),
            fault: Known::of(finding),
        }
    }

    /// Whether it shows only with assertions, or only without. None if the build does not matter.
    pub(crate) fn assertions(&self) -> Option<bool> {
        if self.affected.iter().all(|oracle| oracle.has_assertions()) {
            return Some(true);
        }
        let is_twin = |other: &Oracle| {
            other.has_assertions() && self.affected.iter().any(|one| one.major() == other.major())
        };
        let mut others = self.unaffected.iter().chain(self.not_compared.iter().map(|(one, _)| one));
        others.any(is_twin).then_some(false)
    }

    pub(crate) fn measure(
        setup: &Setup,
        finder: &Oracle,
        stored: &Stored,
        finding: &Finding,
    ) -> Result<Self> {
        let mut extent = Self::of(finder, finding);
        let asked = setup.judge(finder)?.try_once(&*stored.case)?.answered;
        for other in setup
            .installed
            .iter()
            .filter(|other| stored.suits(other) && setup.can_judge(other, stored.target))
        {
            let other = match other.description.version == finder.description.version {
                true if other.is_build_of(finder) => continue,
                true if other.has_assertions() == finder.has_assertions() => other.clone().placed(),
                _ => other.clone(),
            };
            let outcome = setup.judge(&other)?.try_once(&*stored.case)?;
            let unasked = asked.iter().find(|key| !outcome.answered.contains(key));
            let why = match (outcome.verdict, unasked) {
                // Between two builds, one signature covers every change to a kind of record.
                (Verdict::Finding(shown), _)
                    if stored.base.is_some() && shown.summary != finding.summary =>
                {
                    "another difference from the base".into()
                }
                // How a crash ends varies with the build.
                (Verdict::Finding(shown), _) if extent.fault.has_signature_of(&shown) => {
                    extent.fault.widen(&shown);
                    extent.affected.push(other);
                    continue;
                }
                (Verdict::Agreed(_), None) => {
                    extent.unaffected.push(other);
                    continue;
                }
                (Verdict::Agreed(_), Some(key)) => format!("no {} for {}", key.verb, key.target),
                (Verdict::BothRejected, _) => "both sides reject the case".into(),
                (Verdict::Skipped(why), _) => why,
                (Verdict::Finding(shown), _) => format!("another finding, {}", shown.signature),
            };
            extent.not_compared.push((other, why));
        }
        Ok(extent)
    }
}
