use std::sync::LazyLock;

use bitparity_cases::Target;
use bitparity_protocol::{COMPLETE, Finding, Implementation, Service};

use crate::baseline::Baseline;
use crate::corpus::KnownFault;
use crate::earlier::Earlier;
use crate::known::Known;
use crate::lanes::Lanes;
use crate::oracles::Oracle;
use crate::stored::Stored;
use crate::worker::{self, Limits, Program, Worker};
use crate::{Guarded, Judge, Result};

/// What is under test.
#[derive(Clone)]
pub enum Subject {
    /// The reference, modelling this release or else that of each oracle.
    Reference(Option<String>),
    /// Someone's program.
    Program(Program),
    /// Another build of LLVM: its oracles, and the words that have chosen them.
    Base(Vec<Oracle>, String),
}

/// Who is compared with whom.
pub struct Setup {
    /// What is under test.
    pub subject: Subject,
    /// Gives the reference for a release.
    pub reference: fn(&str) -> std::result::Result<Service, String>,
    /// The oracles that were asked for.
    pub oracles: Vec<Oracle>,
    /// All that there are. A finding is tried on these to learn which releases it affects. Each
    /// must be started to be known, so they are sought only once they are needed.
    pub installed: LazyLock<Vec<Oracle>>,
    /// The faults that do not count as new.
    pub known: Vec<KnownFault>,
    /// The findings that the subject is expected to have.
    pub baseline: Baseline,
    /// What a question to a worker may cost.
    pub limits: Limits,
}

impl Setup {
    /// The subject, ready to be compared with `oracle`.
    pub fn implementation(&self, oracle: &Oracle) -> Result<Box<dyn Implementation>> {
        Ok(match &self.subject {
            Subject::Program(program) => Box::new(Worker::start(program, self.limits)?),
            Subject::Base(..) => {
                let none = || crate::Error(format!("the base has no {} oracle", oracle.kind()));
                Box::new(self.base_of(oracle).ok_or_else(none)?.start(self.limits)?)
            }
            Subject::Reference(release) => {
                let version = release.as_ref().unwrap_or(&oracle.description.version);
                let mut service = (self.reference)(version).map_err(crate::Error)?;
                // What is plain for the oracle's release may be beyond another.
                service.description.extensions.retain(|name| release.is_none() || name != COMPLETE);
                Box::new(Guarded::new(
                    service,
                    self.limits.deadline.max(Limits::default().deadline),
                ))
            }
        })
    }

    /// The base that is held against `oracle`.
    pub fn base_of(&self, oracle: &Oracle) -> Option<&Oracle> {
        let Subject::Base(bases, _) = &self.subject else { return None };
        bases.iter().find(|base| base.kind() == oracle.kind())
    }

    /// Whether an oracle judges a target and, if there is a base, that does too.
    pub fn can_judge(&self, oracle: &Oracle, target: &Target) -> bool {
        let has_twin = self.base_of(oracle).is_some_and(|base| base.judges(target));
        oracle.judges(target) && (has_twin || !matches!(self.subject, Subject::Base(..)))
    }

    /// Why a stored case means nothing here, if it is a difference between two builds and there is one.
    pub(crate) fn lacks_base(&self, stored: &Stored) -> Option<String> {
        let base = stored.base.as_ref().filter(|_| !matches!(self.subject, Subject::Base(..)))?;
        Some(format!("it is a difference between two builds, so give --base; that was {base}"))
    }

    /// The options with which `replay` shows a finding of `oracle` again.
    pub(crate) fn options_for(&self, oracle: &Oracle) -> Vec<String> {
        let subject = match &self.subject {
            Subject::Reference(release) => release.clone().map(|release| ("--release", release)),
            Subject::Program(program) => Some(("--impl", program.to_string())),
            Subject::Base(_, chosen_as) => Some(("--base", chosen_as.clone())),
        };
        let llvm = oracle.given_as.as_ref().map(|path| ("--llvm", path.display().to_string()));
        let is_strict = self.known.is_empty() && !matches!(self.subject, Subject::Base(..));
        let pairs =
            subject.into_iter().chain(llvm).flat_map(|(option, value)| [option.into(), value]);
        pairs.chain(is_strict.then(|| "--no-known".into())).collect()
    }

    /// Starts both sides.
    pub fn judge(&self, oracle: &Oracle) -> Result<Judge> {
        let worker = oracle.start(self.limits)?;
        let judge = Judge::new(self.implementation(oracle)?, Box::new(worker));
        if let Subject::Base(..) = self.subject {
            let reader = (self.reference)(bitparity_answers::DEFAULT_RELEASE);
            return Ok(judge.between_builds(Box::new(reader.map_err(crate::Error)?)));
        }
        Ok(judge
            .knowing(self.faults_of(oracle))
            .beside(Earlier { limits: self.limits, started: Default::default() }))
    }

    /// Starts both sides once more, for many cases at a time, where that can be done and pays.
    pub(crate) fn lanes(&self, target: &Target, oracle: &Oracle) -> Result<Option<Lanes>> {
        if !target.is_quick
            || !matches!(self.subject, Subject::Reference(_))
            || !worker::takes_frames(&oracle.description)
        {
            return Ok(None);
        }
        Lanes::new(self.implementation(oracle)?, oracle.start(self.limits)?).map(Some)
    }

    /// The known faults of an oracle, in any target.
    pub fn faults_of(&self, oracle: &Oracle) -> Vec<Known> {
        let own = self.known.iter().filter(|known| known.is_of(oracle));
        own.map(|known| known.entry.clone()).collect()
    }

    /// The known fault that a finding is.
    pub fn known_as(
        &self,
        target: &Target,
        oracle: &Oracle,
        finding: &Finding,
    ) -> Option<&KnownFault> {
        self.known.iter().find(|known| known.covers(target, oracle, finding))
    }

    /// The subject, for a report.
    pub fn subject_name(&self) -> String {
        match &self.subject {
            Subject::Reference(None) => "reference".into(),
            Subject::Reference(Some(release)) => format!("reference, modelling {release}"),
            Subject::Program(program) => program.to_string(),
            Subject::Base(bases, _) => format!("the base, {}", bases[0]),
        }
    }
}
