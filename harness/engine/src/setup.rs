use std::sync::LazyLock;

use bitparity_cases::Target;
use bitparity_protocol::{COMPLETE, Finding, Implementation};

use crate::baseline::Baseline;
use crate::corpus::KnownFault;
use crate::earlier::Earlier;
use crate::known::Known;
use crate::oracles::Oracle;
use crate::worker::{Limits, Program, Worker};
use crate::{Guarded, Judge, Result};

/// What is under test.
#[derive(Clone, Debug)]
pub enum Subject {
    /// The reference, modelling this release or else that of each oracle.
    Reference(Option<String>),
    /// Someone's program.
    Program(Program),
}

/// Who is compared with whom.
pub struct Setup {
    /// What is under test.
    pub subject: Subject,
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
            Subject::Reference(release) => {
                let version = release.as_ref().unwrap_or(&oracle.description.version);
                let mut service = bitparity_answers::service(version).map_err(crate::Error)?;
                // What is plain for the oracle's release may be beyond another.
                service.description.extensions.retain(|name| release.is_none() || name != COMPLETE);
                Box::new(Guarded::new(
                    service,
                    self.limits.deadline.max(Limits::default().deadline),
                ))
            }
        })
    }

    /// Starts both sides.
    pub fn judge(&self, oracle: &Oracle) -> Result<Judge> {
        let worker = oracle.start(self.limits)?;
        Ok(Judge::new(self.implementation(oracle)?, Box::new(worker))
            .knowing(self.faults_of(oracle))
            .beside(Earlier { limits: self.limits, started: Default::default() }))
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
        }
    }
}
