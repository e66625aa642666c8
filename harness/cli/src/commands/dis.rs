use std::path::PathBuf;

use bitparity_engine::{Result, files};
use bitparity_ir::bitcode::{self, ReadOptions};
use bitparity_ir::{Error, Release, text};
use clap::Args;

use crate::output;

/// Print a file of bitcode as text, as the llvm-dis of the release that wrote it does
#[derive(Args)]
#[command(after_help = "Examples:\n  bitparity dis in.bc\n  \
                        clang -c -emit-llvm a.c -o - | bitparity dis - -o a.ll")]
pub(crate) struct Dis {
    /// A raw or wrapped file of LLVM 3.7 or later; - is standard input
    file: PathBuf,
    /// Where to write the text; - is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

impl Dis {
    pub(crate) fn run(self) -> Result<u8> {
        files::keep_apart(&self.file, &self.output)?;
        match disassemble(&files::read(&self.file)?) {
            Ok(text) => output::file(&self.output, text.as_bytes()).map(|()| 0),
            Err(why) => Ok(output::invalid(&self.file, why)),
        }
    }
}

fn disassemble(file: &[u8]) -> std::result::Result<String, Error> {
    let modules = bitcode::read(file, ReadOptions::default())?;
    let (mut all, count) = (String::new(), modules.len());
    for (index, mut contents) in modules.into_iter().enumerate() {
        if count > 1 {
            all += &format!("; Module {} of {count}\n", index + 1);
        }
        if Release::of_producer(&contents.producer).is_some() {
            text::reset_intrinsics(&mut contents.module);
        }
        all += &text::print(&contents.module)?;
        if let Some((what, bit)) = contents.passed_over {
            output::note(&format!("{what}, at bit {bit}, is not shown; `bitparity dump` shows it"));
        }
    }
    Ok(all)
}
