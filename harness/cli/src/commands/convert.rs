use std::path::PathBuf;

use bitparity_engine::{Result, files};
use bitparity_ir::bitcode::{Form, Producer};
use bitparity_ir::convert;
use clap::{Args, ValueEnum};

use crate::output;

/// Write a module again: lifted to the form of D150371, lowered from it, or for another release
#[derive(Args)]
#[command(after_help = "Examples:\n  bitparity convert stock.bc --to schema -o lifted.bc\n  \
                        bitparity convert lifted.bc --to stock -o stock.bc")]
pub(crate) struct Convert {
    /// A file of LLVM 16 to 23; - is standard input
    file: PathBuf,
    /// Where to write the file; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The form to write
    #[arg(long, value_name = "FORM")]
    to: To,
    /// Write as this release does, and by its rules [default: the one that wrote the file]
    #[arg(long)]
    release: Option<Producer>,
}

#[derive(Clone, Copy, ValueEnum)]
enum To {
    /// All three fields, under the schema's abbreviation
    Schema,
    /// The fields that do not have their defaults, with no abbreviation
    Schemaless,
    /// No fields, as released LLVM writes and reads it
    Stock,
}

impl Convert {
    pub(crate) fn run(self) -> Result<u8> {
        let form = match self.to {
            To::Schema => Form::Schema,
            To::Schemaless => Form::Schemaless,
            To::Stock => Form::Stock,
        };
        match convert(&files::read(&self.file)?, self.release.as_ref(), form) {
            Ok(file) => output::file(&self.output, &file).map(|()| 0),
            Err(why) => Ok(output::invalid(&self.file, why)),
        }
    }
}
