//! One file a command. Each returns its exit code; an error is exit code 2.

mod asm;
mod campaign;
mod check;
mod completions;
mod convert;
mod diff;
mod dis;
mod dump;
mod export;
mod generate;
mod intrinsic;
mod layout;
mod oracles;
mod promote;
mod reduce;
mod replay;
mod report;
mod run;
mod seeds;
mod serve;
mod shard;
mod spirv;
mod targets;
mod triage;
mod worker;

use bitparity_engine::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub(crate) enum Command {
    Run(run::Run),
    Campaign(campaign::Campaign),
    Replay(replay::Replay),
    Triage(triage::Triage),
    Seeds(seeds::Seeds),
    Reduce(reduce::Reduce),
    Promote(promote::Promote),
    Report(report::Report),
    Export(export::Export),
    Serve(serve::Serve),
    Targets(targets::Targets),
    Oracles(oracles::Oracles),
    Check(check::Check),
    Dump(dump::Dump),
    Asm(asm::Asm),
    Diff(diff::Diff),
    Dis(dis::Dis),
    Convert(convert::Convert),
    Generate(generate::Generate),
    Layout(layout::Layout),
    Completions(completions::Completions),
    Intrinsic(intrinsic::Intrinsic),
    Spirv(spirv::Spirv),
    #[command(hide = true)]
    Worker(worker::Worker),
    #[command(hide = true)]
    Shard(shard::Shard),
}

impl Command {
    pub(crate) fn run(self) -> Result<u8> {
        match self {
            Self::Run(command) => command.run(),
            Self::Campaign(command) => command.run(),
            Self::Shard(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Triage(command) => command.run(),
            Self::Seeds(command) => command.run(),
            Self::Reduce(command) => command.run(),
            Self::Promote(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Targets(command) => command.run(),
            Self::Oracles(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Dump(command) => command.run(),
            Self::Asm(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Dis(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Layout(command) => command.run(),
            Self::Completions(command) => {
                command.run(Self::augment_subcommands(Default::default()))
            }
            Self::Intrinsic(command) => command.run(),
            Self::Spirv(command) => command.run(),
            Self::Worker(command) => command.run(),
        }
    }
}
