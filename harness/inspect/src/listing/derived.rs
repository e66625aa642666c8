//! Keeps an edited dump from carrying over what LLVM worked out from the module before the edit: its
//! hash, its summary and its symbol table. A linker believes these over the module.
//!
//! They are dropped, since the summary takes an analysis of the whole program. A linker makes the
//! symbol table again, and links a module with no summary by full LTO, which has no cache.

use bitparity_ir::bitcode::{self, ReadOptions};
use bitparity_ir::codes::{block, module};
use bitparity_ir::lto::{Object, Role};
use bitparity_ir::{Release, codes};

use super::line::{Entry, Line};
use super::parse::{Dump, Spelled};

/// The file that a dump stands for.
#[derive(Debug)]
pub struct Assembled {
    /// Its bytes.
    pub file: Vec<u8>,
    /// What a user should know of how it differs from the dump, or may be wrong.
    pub note: Option<String>,
}

/// The SHA-1 of a file.
pub(crate) fn fingerprint(file: &[u8]) -> [u8; 20] {
    sha1_smol::Sha1::from(file).digest().bytes()
}

/// What an entry that stands in `outer` is, if it is worked out from the module.
pub(crate) fn name(outer: Option<u32>, entry: &Entry<'_>) -> Option<&'static str> {
    match (outer, entry) {
        (None, Entry::Enter { block: block::SYMTAB, .. }) => Some("symbol table"),
        (
            Some(block::MODULE),
            Entry::Enter { block: block::SUMMARY | block::FULL_LTO_SUMMARY, .. },
        ) => Some("summary"),
        (Some(block::MODULE), Entry::Record(record)) => match record.code {
            module::HASH => Some("hash"),
            codes::module::GUIDLIST => Some("symbols' ids"),
            _ => None,
        },
        _ => None,
    }
}

impl Dump {
    /// Each entry, with the name of what it is a part of if that is worked out from the module.
    fn named(&self) -> impl Iterator<Item = (Line<'static>, Option<&'static str>)> {
        let mut blocks: Vec<(u32, Option<&str>)> = Vec::new();
        self.lines.iter().map(move |Spelled { line, .. }| {
            let (outer, within) = blocks.last().copied().unzip();
            let what = within.flatten().or(name(outer, &line.entry));
            match line.entry {
                Entry::Enter { block, .. } => blocks.push((block, what)),
                _ if line.entry.closes_block() => drop(blocks.pop()),
                _ => {}
            }
            (line, what.filter(|_| self.frame.magic == codes::MAGIC))
        })
    }

    /// `file` and `bits` are what the dump assembles to as it is.
    pub(super) fn refreshed(self, file: Vec<u8>, bits: Vec<u64>) -> Result<Assembled, String> {
        let (mut names, object) = (Vec::new(), Object::read(&file));
        for name in self.named().filter_map(|(_, name)| name) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        let has = |role| object.units.iter().any(|unit| unit.role == role);
        let is_edited = match self.fingerprint {
            // A combined index is worked out from other files, and so cannot be out of step with its own.
            _ if names.is_empty() || has(Role::CombinedIndex) => Some(false),
            Some(original) => Some(original != fingerprint(&file)),
            None => shows_an_edit(&file, &object, bits, &self),
        };
        match is_edited {
            Some(true) if has(Role::ThinLink) => {
                return Err(
                    "the dump has been edited, and its file holds only what was worked out \
                            from another module. Make it again from that one, or give --verbatim"
                        .into(),
                );
            }
            Some(true) => {}
            _ => {
                let note = "the dump has no `original` line, so not every edit can be seen. If it has \
                            been edited, its summary may be stale: make the dump again, and edit that";
                return Ok(Assembled { file, note: is_edited.is_none().then(|| note.into()) });
            }
        }
        let mut note = format!(
            "the dump has been edited, so these are out of date and left out: the {}. --verbatim keeps them",
            names.join(", the ")
        );
        if object.units.iter().filter_map(|unit| unit.summary.as_ref()).any(|it| it.is_promised) {
            note += ". A link with -fwhole-program-vtables, -fsanitize=cfi or -funified-lto needs \
                     a summary, which `opt -module-summary` makes";
        }
        let kept = || self.named().filter(|(_, name)| name.is_none()).map(|(line, _)| line);
        Ok(Assembled {
            file: self.frame.assemble(kept).map_err(|misfit| misfit.why)?.0,
            note: Some(note),
        })
    }
}

/// For a dump with no fingerprint. None if it has a summary that an unseen edit would leave stale.
fn shows_an_edit(file: &[u8], object: &Object<'_>, bits: Vec<u64>, dump: &Dump) -> Option<bool> {
    let has_bits = dump.lines.iter().any(|spelled| spelled.bit.is_some());
    let has_moved = has_bits && dump.lines.iter().zip(bits).any(|(was, is)| was.bit != Some(is));
    let has_stale_hash =
        object.units.iter().any(|unit| unit.hash.is_some_and(|hash| !hash.is_right));
    let has_stale_table = || {
        let table = object.table?.read().ok()??;
        let modules = bitcode::read(file, ReadOptions::symbols(Release::default())).ok()?;
        table.contradiction(&modules.iter().map(|contents| &contents.module).collect::<Vec<_>>())
    };
    if has_moved || has_stale_hash || has_stale_table().is_some() {
        return Some(true);
    }
    object.units.iter().all(|unit| unit.summary.is_none() || unit.hash.is_some()).then_some(false)
}
