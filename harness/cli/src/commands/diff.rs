use std::path::PathBuf;

use bitparity_engine::oracles::{Installed, Oracle};
use bitparity_engine::{Error, Result};
use bitparity_inspect::container::{self, Input};
use bitparity_inspect::diff::{Change, Kind, Programs, diff};
use bitparity_ir::Release;
use clap::Args;

use crate::output;

/// Compare two bitstreams entry by entry, or the programs in them
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity diff ours.bc llvm.bc\n  bitparity diff --meaning --json old.o new.o"
)]
pub(crate) struct Diff {
    /// A bitstream, or a container of them; - is standard input
    old: PathBuf,
    /// The one to hold against it
    new: PathBuf,
    /// Compare the programs, whatever their numbering, order of tables or producer. In other streams,
    /// pass over changes of encoding
    #[arg(long)]
    meaning: bool,
    /// Ask no LLVM to upgrade the programs of two producers
    #[arg(long, requires = "meaning")]
    no_llvm: bool,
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
        let limits = super::check::limits(old_parts.parts.iter().chain(&new_parts.parts));
        let mut start = |release| Some(Box::new(upgrader(release)?.start(limits).ok()?) as _);
        let mut programs =
            Programs { upgrader: (!self.no_llvm).then_some(&mut start), notes: Vec::new() };
        diff([&old_parts, &new_parts], self.meaning.then_some(&mut programs), &mut report)
            .map_err(Error)?;
        printed?;
        programs.notes.iter().for_each(|note| output::note(note));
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
                (0, _) if self.meaning => "no change of meaning".into(),
                _ if self.meaning => format!("changes of meaning: {meaning}"),
                (0, 0) => "the bitstreams are the same, and the containers are not".into(),
                _ => format!("changes of meaning: {meaning}; of encoding: {encoding}"),
            })?;
        }
        Ok(u8::from(meaning > 0 || (!self.meaning && !is_same)))
    }
}

/// The default LLVM if it is new enough, or else this very release.
fn upgrader(release: Release) -> Option<Oracle> {
    let major = release.major()?;
    let mut choices = [vec![], vec![major.to_string()]].into_iter();
    choices.find_map(|llvm| {
        Installed::chosen(&llvm, Some("llvm"))
            .ok()?
            .into_iter()
            .find(|oracle| oracle.major() >= major)
    })
}

fn show(Change { kind, part, blocks, subject, old, new, operand }: &Change) -> Result<()> {
    let kind = if *kind == Kind::Meaning { "meaning" } else { "encoding" };
    let place = match (subject.is_empty(), blocks.is_empty()) {
        (false, _) => subject.clone(),
        (_, true) => "top level".into(),
        _ => blocks.join(" > "),
    };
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
