use std::io::{self, BufWriter};
use std::path::PathBuf;

use bitparity_engine::{Error, Result};
use bitparity_inspect::container::{self, Input};
use bitparity_inspect::dump::{Size, Style, dump, sizes};
use clap::Args;

use crate::output;

/// List the blocks, abbreviations and records of a bitstream, as text that `asm` turns back
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity dump out.bc | less\n  bitparity dump --summary libstd.rlib"
)]
pub(crate) struct Dump {
    /// A bitstream with any magic number, or a container of them; - is standard input
    file: PathBuf,
    /// Print only where the bits go: by block, record and abbreviation
    #[arg(long)]
    summary: bool,
    /// Print one line of JSON for each entry
    #[arg(long)]
    json: bool,
}

impl Dump {
    pub(crate) fn run(self) -> Result<u8> {
        let file = Input::open(&self.file).map_err(Error::at(&self.file))?;
        let opened = match container::open_known(&file) {
            Ok(opened) => opened,
            Err(why) => return Ok(output::invalid(&self.file, why)),
        };
        let fault = if self.summary {
            let (sizes, fault) = sizes(&opened);
            if self.json { sizes.iter().try_for_each(output::json) } else { show(&sizes) }?;
            fault
        } else {
            let out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
            output::written(dump(&opened, if self.json { Style::Json } else { Style::Text }, out))?
                .flatten()
        };
        let code = fault.map_or(0, |fault| output::invalid(&self.file, fault));
        Ok(code.max(output::unopened(&self.file, &opened)))
    }
}

fn show(sizes: &[Size]) -> Result<()> {
    let total: u64 = sizes.iter().filter(|size| size.kind == "block").map(|size| size.bits).sum();
    let rows = sizes.iter().map(|Size { kind, block, id, name, count, bits }| {
        let what = match (block, id) {
            (None, None) => "top level".into(),
            (Some(block), None) => format!("block {block}"),
            (_, Some(3)) if *kind == "abbreviation" => "  no abbreviation".into(),
            (_, Some(id)) => format!("  {kind} {id}"),
        };
        let share = format!("{:.1}%", *bits as f64 * 100.0 / total as f64);
        vec![what, name.clone().unwrap_or_default(), count.to_string(), bits.to_string(), share]
    });
    output::table(
        [["", "name", "count", "bits", "share"].map(String::from).to_vec()].into_iter().chain(rows),
    )
}
