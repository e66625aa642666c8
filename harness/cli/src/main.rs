//! The `bitparity` program. It links no LLVM: oracles run as workers.

#![forbid(unsafe_code)]
// These macros panic on a closed pipe; `output` does not.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod commands;
mod given;
mod heap;
mod options;
mod output;
mod program;
mod progress;
mod results;
mod types;

use std::process::ExitCode;

use clap::Parser;

/// Holds an implementation of LLVM's interchange formats against real LLVM.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  bitparity check broken.bc\n  bitparity run --time 1m\n  \
                  bitparity run --impl 'python3 reader.py'\n\n\
                  Exit codes: 0 agreed or valid; 1 a new finding or an invalid input; \
                  2 wrong usage, or the job could not run."
)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    bitparity_engine::child::keeper::install();
    program::BUILD.declare();
    ExitCode::from(Arguments::parse().command.run().unwrap_or_else(|error| {
        output::error(&error);
        2
    }))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let program = Arguments::command();
        let commands = program.get_subcommands().filter(|command| !command.is_hide_set());
        for command in commands.chain([&program]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples =
                help.lines().filter_map(|line| line.find("bitparity ").map(|at| &line[at..]));
            assert!(examples.clone().count() > 0, "{} has no example", command.get_name());
            for example in examples {
                let words = shell_words::split(example).unwrap();
                let own = words.iter().take_while(|word| !matches!(word.as_str(), "|" | ">"));
                if let Err(error) = Arguments::try_parse_from(own) {
                    panic!("{example}: {error}");
                }
            }
        }
    }
}
