//! The oracle of a fuzz target: the linked LLVM, in this process or in a copy of it.

use std::{env, io, process};

use bitparity_engine::oracles::Oracle;
use bitparity_engine::worker::{Limits, Program};
use bitparity_engine::{Error, Result, coverage, worker};
use bitparity_linked::Host;
use bitparity_protocol::Implementation;

use crate::Fuzzed;
use crate::heap::HEAP;

const WORKER_FLAG: &str = "--bitparity-worker";

pub(crate) fn serve_if_worker(fuzzed: Fuzzed) {
    if env::args_os().any(|argument| argument == WORKER_FLAG) {
        HEAP.set_quick(false);
        let service =
            bitparity_linked::worker(fuzzed.oracle, coverage::board(env::args_os()).as_deref());
        let served = service.map_err(io::Error::other).and_then(worker::serve);
        process::exit(if served.inspect_err(|why| eprintln!("{why}")).is_ok() { 0 } else { 2 });
    }
}

/// This program as a worker. Findings are confirmed and reduced on it.
pub(crate) fn worker(fuzzed: Fuzzed) -> Result<Oracle> {
    let own = env::current_exe().map_err(|error| Error(format!("cannot find myself: {error}")))?;
    // honggfuzz has one program for all targets.
    let program = Program {
        path: own.into(),
        arguments: vec![fuzzed.target.name.into(), WORKER_FLAG.into()],
    };
    Ok(Oracle::new(program, (fuzzed.oracle)(Host::Worker).description))
}

/// The side that every input is put to.
pub(crate) fn side(
    fuzzed: Fuzzed,
    worker: &Oracle,
    limits: Limits,
) -> Result<Box<dyn Implementation>> {
    if fuzzed.is_in_process {
        return Ok(Box::new((fuzzed.oracle)(Host::Fuzzer)));
    }
    Ok(Box::new(worker.start(limits)?))
}
