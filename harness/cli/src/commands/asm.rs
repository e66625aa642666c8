use std::io::BufRead;
use std::path::{Path, PathBuf};

use bitparity_engine::{Result, files};
use bitparity_inspect::listing::{self, Assembled};
use bitparity_inspect::text;
use bitparity_ir::bitcode::{self, Form, Producer};
use clap::Args;

use crate::output;

/// Turn a dump back into its file, or assemble LLVM's text as llvm-as does
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity dump in.bc > in.txt; bitparity asm in.txt -o out.bc\n  \
                        bitparity asm data.ll -o data.bc --release 19\n  \
                        bitparity asm images.ll -o images.bc --schema"
)]
pub(crate) struct Asm {
    /// The text; - is standard input
    file: PathBuf,
    /// Where to write the file; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write as this release does: 16 to 23, or a full version such as 22.1.2-rust-1.95.0-stable
    #[arg(long, default_value = "22.1.8")]
    release: Producer,
    /// The revision that some builds of LLVM put after their version in the symbol table
    #[arg(long, value_name = "TEXT")]
    revision: Option<String>,
    /// Store the fields of target extension types under their schema's abbreviation (D150371)
    #[arg(long)]
    schema: bool,
    /// Store those that do not have their defaults, with no abbreviation
    #[arg(long, conflicts_with = "schema")]
    schemaless: bool,
    /// Write a dump exactly as it is spelled, even with a hash, summary or symbol table that an edit
    /// has made stale
    #[arg(long, conflicts_with_all = ["schema", "schemaless"])]
    verbatim: bool,
}

impl Asm {
    pub(crate) fn run(self) -> Result<u8> {
        files::keep_apart(&self.file, &self.output)?;
        match self.assemble(files::open(&self.file)?) {
            Ok(Assembled { file, note }) => {
                output::file(&self.output, &file)?;
                note.inspect(|note| output::note(note));
                Ok(0)
            }
            Err(why) => Ok(output::invalid(&self.file, why)),
        }
    }

    fn assemble(
        &self,
        input: impl BufRead,
    ) -> std::result::Result<Assembled, Box<dyn std::error::Error>> {
        let (is_dump, lines) = text::lines(input)?;
        if is_dump {
            if self.schema || self.schemaless {
                return Err(
                    "a dump is written as it is; `bitparity convert` changes a file's form".into(),
                );
            }
            return Ok(listing::assemble(lines, self.verbatim)?);
        }
        let text = lines.collect::<std::result::Result<String, _>>()?;
        // It would make a valid module, and so hide that the command before this one has failed.
        if bitparity_ir::is_blank(&text) {
            return Err("the text is empty".into());
        }
        if self.verbatim {
            return Err("--verbatim is for a dump, and this text is none".into());
        }
        let name = if self.file == Path::new("-") {
            "<stdin>".into()
        } else {
            self.file.to_string_lossy()
        };
        let form = match (self.schema, self.schemaless) {
            (true, _) => Form::Schema,
            (_, true) => Form::Schemaless,
            _ => Form::Stock,
        };
        let mut producer = self.release.clone();
        producer.revision = self.revision.clone().unwrap_or_default();
        let module = bitparity_ir::text::parse(&text, &*name, producer.release)?;
        drop(text);
        bitparity_ir::verify(&module)?;
        let file = bitcode::write(&module, &producer, form)?;
        Ok(Assembled { file, note: None })
    }
}
