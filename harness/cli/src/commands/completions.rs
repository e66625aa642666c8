use std::path::Path;

use bitparity_cases::TARGETS;
use bitparity_engine::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command};
use clap_complete::Shell;

use crate::output;

/// Print a shell's completion script
#[derive(Args)]
#[command(after_help = "Examples:\n  \
    bitparity completions bash > ~/.local/share/bash-completion/completions/bitparity\n  \
    bitparity completions fish > ~/.config/fish/completions/bitparity.fish")]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, mut program: Command) -> Result<u8> {
        // The generators would offer hidden commands too.
        let shown = program.get_subcommands().filter(|command| !command.is_hide_set());
        let shown = shown.map(|command| command.clone().mut_args(with_targets));
        program = Command::new("bitparity").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
        // They also panic if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "bitparity", &mut script);
        output::file(Path::new("-"), &script).map(|()| 0)
    }
}

fn with_targets(argument: Arg) -> Arg {
    if argument.get_value_names().is_some_and(|names| names == ["TARGET"]) {
        argument.value_parser(PossibleValuesParser::new(TARGETS.iter().map(|target| target.name)))
    } else {
        argument
    }
}
