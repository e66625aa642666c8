//! The oracle of a fuzz target: the linked LLVM, in this process or in a copy of it.

use std::{env, io, process};

use bitparity_cases::Target;
use bitparity_engine::oracles::Oracle;
use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_engine::{Error, Result, coverage, worker};
use bitparity_linked::Host;
use bitparity_protocol::Implementation;

/// Targets that call the shim in this process, so that coverage reaches LLVM's header code. For
/// any other, LLVM ends its process too readily.
const IN_PROCESS: &[&str] = &["roundtrip", "decode"];

const WORKER_FLAG: &str = "--bitparity-worker";

pub(crate) fn serve_if_worker() {
    if env::args_os().nth(1).is_some_and(|argument| argument == WORKER_FLAG) {
        let service = bitparity_linked::worker(coverage::board(env::args_os()).as_deref());
        let served = service.map_err(io::Error::other).and_then(worker::serve);
        process::exit(if served.inspect_err(|why| eprintln!("{why}")).is_ok() { 0 } else { 2 });
    }
}

pub(crate) fn asks_worker(target: &Target) -> bool {
    !IN_PROCESS.contains(&target.name)
}

/// This program as a worker. Findings are confirmed and reduced on it.
pub(crate) fn worker() -> Result<Oracle> {
    let own = env::current_exe().map_err(|error| Error(format!("cannot find myself: {error}")))?;
    let program = Program { path: own.into(), arguments: vec![WORKER_FLAG.into()] };
    Ok(Oracle::new(program, bitparity_linked::oracle(Host::Worker).description))
}

/// The side that every input is put to.
pub(crate) fn side(
    target: &Target,
    worker: &Oracle,
    limits: Limits,
) -> Result<Box<dyn Implementation>> {
    if !asks_worker(target) {
        return Ok(Box::new(bitparity_linked::oracle(Host::Fuzzer)));
    }
    Ok(Box::new(Worker::start(&worker.program, limits)?))
}
