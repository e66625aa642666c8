//! One oracle.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bitparity_cases::Target;
use bitparity_protocol::{Description, Implementation};

use super::libraries;
use crate::Result;
use crate::worker::{Limits, Program, Worker};

/// A worker that is backed by real LLVM.
#[derive(Clone)]
pub struct Oracle {
    /// How to start it.
    pub program: Program,
    /// What it said of itself.
    pub description: Description,
    /// The path by which the user has named it.
    pub given_as: Option<PathBuf>,
    /// The worker that said so, until it is needed. Loading LLVM is most of a short job.
    idle: Arc<Mutex<Option<Worker>>>,
}

impl Oracle {
    /// One whose description is known without starting it.
    pub fn new(program: Program, description: Description) -> Self {
        Self { program, description, given_as: None, idle: Arc::default() }
    }

    /// Starts `program` once, to learn what it is.
    pub fn probe(program: Program) -> Result<Self> {
        let worker = Worker::start(&program, Limits::default())?;
        let description = worker.description().clone();
        Ok(Self { program, description, given_as: None, idle: Arc::new(Mutex::new(Some(worker))) })
    }

    pub(super) fn given_as(self, path: &Path) -> Self {
        Self { given_as: Some(path.into()), ..self }
    }

    /// A worker that has had no question.
    pub fn start(&self, limits: Limits) -> Result<Worker> {
        let idle = self.idle.lock().ok().and_then(|mut idle| idle.take());
        let idle = idle.and_then(|worker| worker.taken_over(&self.program, limits));
        let worker = idle.map_or_else(|| Worker::start(&self.program, limits), Ok)?;
        Ok(worker.into_oracle(self.description.place.clone()))
    }

    /// The same, with a path in its name to tell it from another of its version.
    #[must_use]
    pub fn placed(mut self) -> Self {
        let given = self.given_as.as_ref().map(|path| path.display().to_string());
        self.description.place =
            given.or(self.description.library.clone()).or(Some(self.program.to_string()));
        self
    }

    /// Whether both have their LLVM from one file.
    pub fn is_build_of(&self, other: &Self) -> bool {
        let file =
            |oracle: &Self| Path::new(oracle.description.library.as_ref()?).canonicalize().ok();
        self.program == other.program || (file(self).is_some() && file(self) == file(other))
    }

    /// Its kind, as `--oracle` and stored cases name it.
    pub fn kind(&self) -> &str {
        &self.description.name
    }

    /// The major version of its LLVM.
    pub fn major(&self) -> u32 {
        self.description.version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0)
    }

    /// Whether its LLVM was built with assertions.
    pub fn has_assertions(&self) -> bool {
        self.description.assertions
    }

    /// Whether it is such a build as a stored case asks for.
    pub(crate) fn is_built(&self, assertions: Option<bool>) -> bool {
        assertions.is_none_or(|wanted| wanted == self.has_assertions())
    }

    /// Whether it is a second build of its release, which neither a version nor `all` stands for.
    pub(super) fn is_optional(&self) -> bool {
        self.program.arguments.last().is_some_and(|path| libraries::is_optional(path.as_ref()))
    }

    /// Whether `wanted`, such as `19` or `19.1.7`, names its version.
    pub(super) fn is_version(&self, wanted: &str) -> bool {
        format!("{}.", self.description.version).starts_with(&format!("{wanted}."))
    }

    /// Whether it can judge `target`.
    pub fn judges(&self, target: &Target) -> bool {
        self.description.targets.contains_key(target.name)
    }
}

impl fmt::Display for Oracle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let build = if self.has_assertions() { "+assertions" } else { "" };
        write!(f, "{} {}{build}", self.kind(), self.description.version)?;
        self.description.place.iter().try_for_each(|place| write!(f, " ({place})"))
    }
}
