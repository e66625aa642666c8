//! Finds the oracles on this machine, and chooses among them.

use std::env;
use std::fmt;

use bitparity_cases::Target;
use bitparity_cases::protocol::{Description, Implementation};

use crate::worker::{Limits, Program, Worker};
use crate::{Error, Result};

/// The executable that links LLVM. It is installed beside `bitparity`.
const LINKED: &str = "bitparity-linked";

/// A worker that is backed by real LLVM.
#[derive(Clone, Debug)]
pub struct Oracle {
    /// How to start it.
    pub program: Program,
    /// What it said of itself.
    pub description: Description,
}

impl Oracle {
    /// Starts `program` once, to learn what it is.
    pub fn probe(program: Program) -> Result<Self> {
        let description = Worker::start(&program, Limits::default())?.description().clone();
        Ok(Self { program, description })
    }

    /// Its kind, as `--oracle` and stored cases name it.
    pub fn kind(&self) -> &str {
        &self.description.name
    }

    /// The major version of its LLVM.
    pub fn major(&self) -> u32 {
        self.description.version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0)
    }

    /// Whether it can judge `target`.
    pub fn judges(&self, target: &Target) -> bool {
        self.description.targets.contains_key(target.name)
    }
}

impl fmt::Display for Oracle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind(), self.description.version)
    }
}

/// What a search of this machine gave.
#[derive(Default)]
pub struct Installed {
    /// The oracles that work, the default first.
    pub oracles: Vec<Oracle>,
    /// Why others do not.
    pub failures: Vec<Error>,
}

impl Installed {
    /// Searches this machine.
    pub fn find() -> Self {
        let mut installed = Self::default();
        match linked() {
            Ok(oracle) => installed.oracles.push(oracle),
            Err(error) => installed.failures.push(error),
        }
        installed
    }

    /// The oracles that `--llvm` and `--oracle` ask for. One that is missing is an error, with
    /// the command that installs it.
    pub fn choose(&self, llvm: &[String], kind: Option<&str>) -> Result<Vec<Oracle>> {
        let mut chosen: Vec<Oracle> = Vec::new();
        let default = self.oracles.first().map_or("22".into(), |oracle| oracle.major().to_string());
        for wanted in if llvm.is_empty() { std::slice::from_ref(&default) } else { llvm } {
            let fits = |oracle: &&Oracle| {
                let version = format!("{}.", oracle.description.version);
                (wanted == "all" || version.starts_with(&format!("{wanted}.")))
                    && kind.is_none_or(|kind| kind == oracle.kind())
            };
            if !self.oracles.iter().any(|oracle| fits(&oracle)) {
                return Err(self.missing(wanted, kind));
            }
            for oracle in self.oracles.iter().filter(fits) {
                if !chosen.iter().any(|other| other.program == oracle.program) {
                    chosen.push(oracle.clone());
                }
            }
        }
        Ok(chosen)
    }

    fn missing(&self, wanted: &str, kind: Option<&str>) -> Error {
        let release = if wanted.parse::<u32>().is_ok() { wanted } else { "22" };
        let mut message = format!(
            "there is no {} oracle for LLVM {wanted}. To install one: \
             `BITPARITY_LLVM={release} scripts/setup`, then `BITPARITY_LLVM={release} cargo build --release`",
            kind.unwrap_or("llvm"),
        );
        self.oracles.iter().for_each(|oracle| message += &format!("\n  found: {oracle}"));
        self.failures.iter().for_each(|failure| message += &format!("\n  {failure}"));
        Error(message)
    }
}

fn linked() -> Result<Oracle> {
    let own = env::current_exe().map_err(|error| Error(format!("cannot find myself: {error}")))?;
    Oracle::probe(Program { path: own.with_file_name(LINKED).into(), arguments: Vec::new() })
}
