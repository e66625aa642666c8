//! The worker that links LLVM. `bitparity` starts it, and finds it beside itself.

#[path = "../program.rs"]
mod program;

use std::{env, io};

use bitparity_engine::{coverage, worker};

fn main() -> io::Result<()> {
    program::BUILD.declare();
    let board = coverage::board(env::args_os());
    worker::serve(
        bitparity_linked::worker(bitparity_linked::oracle, board.as_deref())
            .map_err(io::Error::other)?,
    )
}
