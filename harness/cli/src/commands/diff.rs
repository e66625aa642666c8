use std::path::PathBuf;

use bitparity_engine::{Error, Result};
use bitparity_inspect::container::{self, Input};
use bitparity_inspect::diff::{Change, Kind, diff};
use clap::Args;

use crate::output;

/// Align two bitstreams by structure, and tell a change of meaning from a change of encoding
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity diff ours.bc llvm.bc\n  bitparity diff --meaning --json old.o new.o"
)]
pub(crate) struct Diff {
    /// A bitstream, or a container of them; - is standard input
    old: PathBuf,
    /// The one to hold against it
    new: PathBuf,
    /// Pass over changes of encoding
    #[arg(long)]
    meaning: bool,
    /// Print one line of JSON for each change
    #[arg(long)]
    json: bool,
}

impl Diff {
    pub(crate) fn run(self) -> Result<u8> {
        let open = |path| Input::open(path).map_err(Error::at(path));
        let (old, new) = (open(&self.old)?, open(&self.new)?);
        let old_parts = container::open_known(&old).map_err(Error::at(&self.old))?;
        let new_parts = container::open_known(&new).map_err(Error::at(&self.new))?;
        let (mut meaning, mut encoding, mut printed) = (0, 0, Ok(()));
        let mut report = |change: Change| {
            *(if change.kind == Kind::Meaning { &mut meaning } else { &mut encoding }) += 1;
            if printed.is_ok() && (change.kind == Kind::Meaning || !self.meaning) {
                printed = if self.json { output::json(&change) } else { show(&change) };
            }
        };
        diff([&old_parts, &new_parts], &mut report).map_err(Error)?;
        printed?;
        let unopened =
            output::unopened(&self.old, &old_parts).max(output::unopened(&self.new, &new_parts));
        if unopened > 0 {
            return Ok(unopened);
        }
        // A thin archive's bytes leave out its members.
        let is_same = old.bytes().map_err(Error::at(&self.old))?
            == new.bytes().map_err(Error::at(&self.new))?
            && old_parts == new_parts;
        if !self.json {
            output::line(match (meaning, encoding) {
                (0, 0) if is_same => "the files are the same".into(),
                (0, 0) => "the bitstreams are the same, and the containers are not".into(),
                _ => format!("changes of meaning: {meaning}; of encoding: {encoding}"),
            })?;
        }
        Ok(u8::from(meaning > 0 || (!self.meaning && !is_same)))
    }
}

fn show(Change { kind, part, blocks, old, new, operand }: &Change) -> Result<()> {
    let kind = if *kind == Kind::Meaning { "meaning" } else { "encoding" };
    let place = if blocks.is_empty() { "top level".into() } else { blocks.join(" > ") };
    let operand = operand.map(|index| format!(", from operand {index}")).unwrap_or_default();
    let part = if part.is_empty() { String::new() } else { format!("{part}: ") };
    output::line(format_args!("{kind}: {part}{place}{operand}"))?;
    let mut sides = [('-', old), ('+', new)]
        .into_iter()
        .filter_map(|(sign, side)| Some((sign, side.as_ref()?)));
    sides.try_for_each(|(sign, shown)| {
        output::line(format_args!("{sign} {:>9}  {}", shown.bit, shown.entry))
    })
}
