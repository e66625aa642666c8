//! The worker that links LLVM. `bitparity` starts it, and finds it beside itself.

use std::{env, io, process};

use bitparity_engine::{coverage, worker};
use bitparity_linked::{Host, cover, oracle};

fn main() -> io::Result<()> {
    bitparity_capi::trace_crashes();
    // What it runs to describe itself is no case's doing, so the breakpoints come after that.
    let service = oracle(Host::Worker);
    if let Some(Err(why)) = coverage::board(env::args_os()).map(|board| cover(&board)) {
        eprintln!("{why}");
        process::exit(2);
    }
    worker::serve(service)
}
