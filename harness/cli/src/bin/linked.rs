//! The worker that links LLVM. `bitparity` starts it, and finds it beside itself.

use std::{env, io};

use bitparity_engine::{coverage, worker};

fn main() -> io::Result<()> {
    let board = coverage::board(env::args_os());
    worker::serve(bitparity_linked::worker(board.as_deref()).map_err(io::Error::other)?)
}
