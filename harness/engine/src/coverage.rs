//! How much of an oracle's LLVM the cases reach.

use std::ffi::OsString;
use std::path::PathBuf;

use bitparity_coverage::{Meter, Reached};
use cpp_demangle::{DemangleOptions, Symbol};
use serde::{Deserialize, Serialize};

use crate::oracles::Oracle;
use crate::{Error, Result};

/// The argument before the path of a board, with which a worker marks the blocks that it reaches.
const FLAG: &str = "--coverage";

/// The board that a worker's arguments name.
pub fn board(arguments: impl Iterator<Item = OsString>) -> Option<PathBuf> {
    arguments.skip_while(|argument| argument != FLAG).nth(1).map(Into::into)
}

/// An oracle whose workers are measured, all together.
pub struct Covered {
    /// The oracle to ask. It is of use for as long as the meter lives.
    pub oracle: Oracle,
    /// What its workers have reached.
    pub meter: Meter,
}

/// What the cases of one job reached in one oracle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Coverage {
    /// The oracle's kind and version.
    pub oracle: String,
    /// The targets whose cases are counted.
    pub targets: Vec<String>,
    /// The bitcode reader, the writer, the verifier and the parser.
    pub components: Vec<Component>,
}

/// What was reached of one part of LLVM.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Component {
    /// `reader`, `writer`, `verifier` or `parser`.
    pub name: String,
    /// How many basic blocks it has.
    pub blocks: usize,
    /// How many of them ran.
    pub reached: usize,
    /// The functions that never ran, of those that the library names.
    pub unreached_functions: Vec<String>,
    /// How many more never ran.
    pub unreached_without_name: usize,
}

impl Covered {
    /// The error says why `oracle` cannot be measured.
    pub fn new(oracle: &Oracle) -> Result<Self> {
        let failed = |why| Error(format!("cannot measure the coverage of {oracle}: {why}"));
        let library = oracle.description.library.as_ref().ok_or_else(|| {
            failed(format!("`{}` does not name its library: build it again", oracle.program))
        })?;
        let meter = Meter::new(library.as_ref()).map_err(failed)?;
        let mut program = oracle.program.clone();
        program.arguments.extend([FLAG.into(), meter.board().into()]);
        Ok(Self { oracle: Oracle::new(program, oracle.description.clone()), meter })
    }
}

impl Component {
    pub(crate) fn of(Reached { component, blocks, reached, unreached }: Reached<'_>) -> Self {
        let mut names: Vec<_> = unreached.iter().flatten().map(|name| readable(name)).collect();
        let unreached_without_name = unreached.len() - names.len();
        names.sort();
        names.dedup();
        let name = component.into();
        Self { name, blocks, reached, unreached_functions: names, unreached_without_name }
    }

    /// The share of its blocks that ran, for a table.
    pub fn share(&self) -> String {
        let percent = 100.0 * self.reached as f64 / self.blocks.max(1) as f64;
        format!("{percent:.1}% of {}", self.blocks)
    }
}

/// With its parameters, since another function of the same name may have run.
fn readable(name: &str) -> String {
    let options = DemangleOptions::new().no_return_type();
    let symbol = Symbol::new(name).ok().filter(|_| name.starts_with("_Z"));
    symbol.and_then(|symbol| symbol.demangle(&options).ok()).unwrap_or_else(|| name.into())
}
