//! Holds what one release makes of a file against what its producer has meant.

use std::collections::{BTreeMap, HashSet};

use bitparity_cases::program::{ToWrite, WRITE};
use bitparity_ir::bitcode::{self, ReadOptions};
use bitparity_ir::compare::{self, Change, Line};
use bitparity_ir::losses::{self, Fate, Loss};
use bitparity_ir::module::Module;
use bitparity_ir::{Release, text};
use bitparity_model::Bytes;
use bitparity_protocol::file::REWRITE;
use bitparity_protocol::{Implementation, Outcome};

use super::fault::{Fault, Faults};
use super::rules::MISREAD;
use crate::locate::answer;

/// How many kinds of difference are named.
const LISTED: usize = 50;

const UNCOMPARED: &str = "whether the release reads what the producer has meant, since it does not parse the program's text";
const UNREAD: &str = "whether the release reads what the producer has meant, since the reference does not read the program";

/// What the tables say that a release lacks in a file.
pub(super) struct Losses {
    release: Release,
    /// The release by whose rules the file was written.
    producer: Release,
    list: Vec<Loss>,
}

impl Losses {
    pub(super) fn of(file: &[u8], release: Release) -> Self {
        let options = ReadOptions { depth: bitcode::Depth::Symbols, ..ReadOptions::default() };
        let modules = bitcode::read(file, options).unwrap_or_default();
        let producer = modules.iter().map(|one| one.module.release()).max().unwrap_or(release);
        // A file that does not read has an error of its own.
        Self { release, producer, list: losses::of(file, release).unwrap_or_default() }
    }

    /// If the release cannot be relied on to read the file: one that can.
    pub(super) fn stops_reading(&self) -> Option<Release> {
        let since = self
            .list
            .iter()
            .filter(|loss| loss.fate != Fate::Dropped)
            .map(|loss| loss.since)
            .max()?;
        let enough =
            Release::all().find(|release| release.major().is_none_or(|major| major >= since))?;
        Some(enough.max(self.producer))
    }

    /// A reader is lazy, so LLVM may take a file with something in it that it would refuse.
    pub(super) fn report(&self, is_taken: bool, faults: &mut Faults<'_>) {
        for Loss { fate, what, since, bits, .. } in &self.list {
            let (rule, verb) = match fate {
                Fate::Refused => ("not-in-release", "refuses"),
                Fate::Misread => (MISREAD, "misreads"),
                Fate::Dropped => (MISREAD, "drops"),
            };
            let cause = format!(
                "LLVM {} {verb} {what}{}; it came with {since}",
                self.release,
                places(bits.len())
            );
            let fault = Fault::at(rule, bits.first().copied(), cause);
            if is_taken && *fate == Fate::Refused {
                faults.warning(fault)
            } else {
                faults.further_error(fault)
            }
        }
    }

    /// Reports what else `oracle`, which takes the file, reads otherwise. Gives words if that cannot be told.
    pub(super) fn compare(
        &self,
        oracle: &mut dyn Implementation,
        file: &Bytes,
        faults: &mut Faults<'_>,
    ) -> Result<Option<&'static str>, String> {
        let (Ok(modules), Ok(rewritten)) =
            (bitcode::read(file, ReadOptions::default()), answer(REWRITE, oracle, file)?)
        else {
            return Ok(Some(UNREAD));
        };
        let (mut kinds, mut unchecked) = (BTreeMap::<_, Vec<_>>::new(), None);
        let told: HashSet<u64> =
            self.list.iter().flat_map(|loss| loss.bits.iter().copied()).collect();
        for (own, rewritten) in modules.into_iter().zip(rewritten) {
            let Some(read) = first_module(&rewritten) else { return Ok(Some(UNREAD)) };
            let Some(found) = self.changes(oracle, own.module, read)? else {
                unchecked = Some(UNCOMPARED);
                continue;
            };
            for (bit, change) in
                found.into_iter().filter(|(bit, _)| bit.is_none_or(|bit| !told.contains(&bit)))
            {
                kinds.entry(kind(&change)).or_default().push((bit, change));
            }
        }
        let version = &oracle.description().label();
        for all in kinds.values().take(LISTED) {
            let (bit, Change { subject, lines, .. }) = &all[0];
            let how = match lines.each_ref().map(|line| line.as_ref().map(|line| &line.text)) {
                [Some(meant), Some(read)] => format!("reads `{meant}` as `{read}`"),
                [Some(meant), None] => format!("drops `{meant}`"),
                [_, read] => format!("adds `{}`", read.map_or("", |read| read)),
            };
            let cause = format!("{subject}: LLVM {version} {how}{}", places(all.len()));
            faults.further_error(Fault::at(MISREAD, *bit, cause));
        }
        if let more @ 1.. = kinds.len().saturating_sub(LISTED) {
            faults.error(Fault::unplaced(
                MISREAD,
                format!("LLVM {version} reads {more} more things otherwise"),
            ));
        }
        Ok(unchecked)
    }

    /// A release upgrades what it reads. Its parser does the same, so where it takes the program's text,
    /// what it makes of that stands for what was meant.
    fn changes(
        &self,
        oracle: &mut dyn Implementation,
        own: Module,
        read: Module,
    ) -> Result<Option<Placed>, String> {
        let (finder, source) = (Line::finder(&own), text::print(&own));
        let direct = differences(own, read.clone(), &|line| line.origin.bit())?;
        if direct.is_empty() {
            return Ok(Some(direct));
        }
        let written = source
            .ok()
            .and_then(|text| WRITE.ask(oracle, &ToWrite { text, revision: String::new() }).ok());
        match written
            .as_ref()
            .and_then(Outcome::accepted)
            .and_then(|written| first_module(&written.file))
        {
            Some(meant) => differences(meant, read, &|line| finder(line).bit()).map(Some),
            None => Ok((self.producer > self.release).then_some(direct)),
        }
    }
}

type Placed = Vec<(Option<u64>, Change)>;

fn first_module(file: &[u8]) -> Option<Module> {
    Some(bitcode::read(file, ReadOptions::default()).ok()?.swap_remove(0).module)
}

/// A rewriting has no assembly, and what a new data layout moves has a rule of its own.
fn differences(
    meant: Module,
    mut read: Module,
    bit: &dyn Fn(&Line) -> Option<u64>,
) -> Result<Placed, String> {
    (read.assembly, read.data_layout) = (meant.assembly.clone(), meant.data_layout.clone());
    let mut all = Vec::new();
    compare::programs([meant, read], &mut |change| {
        all.push((change.lines[0].as_ref().and_then(bit), change))
    })
    .map_err(|error| error.to_string())?;
    Ok(all)
}

/// The keywords that only one of its lines has.
fn kind(change: &Change) -> [Vec<String>; 2] {
    let words = change.lines.each_ref().map(|line| -> Vec<&str> {
        let all = line.iter().flat_map(|line| line.text.split([' ', ',', '(', ')']));
        all.filter(|word| {
            word.trim_start_matches(['!', '#'])
                .chars()
                .all(|c| c.is_ascii_alphabetic() || "_:".contains(c))
        })
        .collect()
    });
    [0, 1].map(|side| {
        words[side]
            .iter()
            .filter(|word| !words[1 - side].contains(word))
            .map(|&word| word.into())
            .collect()
    })
}

fn places(count: usize) -> String {
    if count > 1 { format!(", in {count} places") } else { String::new() }
}
