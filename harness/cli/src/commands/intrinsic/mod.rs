mod compare;
mod names;
mod show;
mod source;

use bitparity_engine::{Error, Result};
use bitparity_ir::Release;
use clap::Args;
use source::Source;

/// Show an intrinsic's mangled name, signature and encoding, or what changed between two releases
#[derive(Args)]
#[command(after_help = "Examples:\n  \
    bitparity intrinsic llvm.masked.load '<4 x float>' ptr\n  \
    bitparity intrinsic llvm.memcpy.p0.p0.i64 --release 19\n  \
    bitparity intrinsic llvm.coro --release 19 --release 22")]
pub(crate) struct Intrinsic {
    /// The intrinsic. In a comparison, the start of the names to compare [default there: all]
    name: Option<String>,
    /// Its overload types, in LLVM's syntax
    #[arg(value_name = "TYPE")]
    types: Vec<String>,
    /// The release, which must be installed; give two to compare them [default: the linked one,
    /// else the newest]
    #[arg(long)]
    release: Vec<Release>,
    /// The same as a version, a libLLVM or an install prefix
    #[arg(long, value_name = "LLVM")]
    llvm: Vec<String>,
    /// Print one line of JSON; in a comparison, one for each difference
    #[arg(long)]
    json: bool,
}

impl Intrinsic {
    pub(crate) fn run(self) -> Result<u8> {
        // What is given once holds for both sides.
        let source = |at: usize| {
            let release = self.release.get(at).or(self.release.first());
            Source::new(release.copied(), self.llvm.get(at).or(self.llvm.first()).map(|l| &**l))
        };
        let usage = |why: &str| Err(Error(why.into()));
        match (self.release.len().max(self.llvm.len()), &self.name) {
            _ if self.llvm.iter().any(|llvm| llvm == "all") => usage("name one LLVM, or two"),
            (0 | 1, Some(name)) => show::show(&mut source(0)?, name, &self.types, self.json),
            (0 | 1, None) => usage("give an intrinsic's name, or two releases to compare"),
            (2, _) if !self.types.is_empty() => usage("a comparison takes no types"),
            (2, name) => {
                compare::compare([source(0)?, source(1)?], name.as_deref().unwrap_or(""), self.json)
            }
            _ => usage("at most two releases compare"),
        }
    }
}
