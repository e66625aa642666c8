//! The `bitparity` program. It links no LLVM: oracles run as workers.

#![forbid(unsafe_code)]

mod commands;
mod options;
mod output;
mod progress;

use std::process::ExitCode;

use clap::Parser;

/// Holds an implementation of LLVM's interchange formats against real LLVM.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 agreed or valid; 1 a new finding or an invalid input; \
                  2 wrong usage, or the job could not run."
)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    ExitCode::from(Arguments::parse().command.run().unwrap_or_else(|error| {
        output::error(&error);
        2
    }))
}
