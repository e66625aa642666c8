//! Keeps an edited dump from carrying over what LLVM worked out from the module before the edit: its
//! hash, its summary and its symbol table. A linker believes these over the module.
//!
//! They are dropped, since the summary takes an analysis of the whole program. A linker makes the
//! symbol table again, and links a module with no summary by full LTO, which has no cache.

use bitparity_ir::bitcode::{self, ReadOptions};
use bitparity_ir::codes::{block, module};
use bitparity_ir::lto::{Object, Role};
use bitparity_ir::{Release, codes};

use super::Listing;
use super::line::Entry;

/// What a dump shows of the file that it was made from.
#[derive(Default)]
pub(super) struct Origin {
    /// That file's [`fingerprint`].
    pub(super) fingerprint: Option<[u8; 20]>,
    /// For each entry, the bit at the start of its line, if there is one.
    pub(super) bits: Vec<Option<u64>>,
}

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
            codes::SYMBOL_IDS => Some("symbols' ids"),
            _ => None,
        },
        _ => None,
    }
}

impl Listing {
    /// The first and last line of each thing that is worked out from the module, and its name.
    fn derived(&self) -> Vec<(usize, usize, &'static str)> {
        let (ends, mut blocks, mut found) = (self.ends(), Vec::new(), Vec::new());
        for (index, line) in self.lines.iter().enumerate() {
            let what = name(blocks.last().copied(), &line.entry);
            found.extend(what.map(|what| (index, ends[index], what)));
            match line.entry {
                Entry::Enter { block, .. } => blocks.push(block),
                _ if line.entry.closes_block() => drop(blocks.pop()),
                _ => {}
            }
        }
        found.retain(|_| self.frame.magic == codes::MAGIC);
        found
    }

    /// `file` and `bits` are what the listing assembles to as it is.
    pub(super) fn refreshed(
        mut self,
        file: Vec<u8>,
        bits: &[u64],
        origin: &Origin,
    ) -> Result<Assembled, String> {
        let (derived, object) = (self.derived(), Object::read(&file));
        let has = |role| object.units.iter().any(|unit| unit.role == role);
        let is_edited = match origin.fingerprint {
            // A combined index is worked out from other files, and so cannot be out of step with its own.
            _ if derived.is_empty() || has(Role::CombinedIndex) => Some(false),
            Some(original) => Some(original != fingerprint(&file)),
            None => shows_an_edit(&file, &object, bits, origin),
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
        let (mut is_kept, mut names) = (vec![true; self.lines.len()], Vec::new());
        for (first, last, name) in derived {
            is_kept[first..=last].fill(false);
            names.extend((!names.contains(&name)).then_some(name));
        }
        let mut fates = is_kept.into_iter();
        self.lines.retain(|_| fates.next() == Some(true));
        let mut note = format!(
            "the dump has been edited, so what was worked out from the module before is left out: \
             the {}. --verbatim keeps it",
            names.join(", the ")
        );
        if object.units.iter().filter_map(|unit| unit.summary.as_ref()).any(|it| it.is_promised) {
            note += ". A link with -fwhole-program-vtables, -fsanitize=cfi or -funified-lto needs \
                     a summary, which `opt -module-summary` makes";
        }
        Ok(Assembled { file: self.assemble().map_err(|misfit| misfit.why)?.0, note: Some(note) })
    }
}

/// For a dump with no fingerprint. None if it has a summary that an unseen edit would leave stale.
fn shows_an_edit(file: &[u8], object: &Object<'_>, bits: &[u64], origin: &Origin) -> Option<bool> {
    let has_bits = origin.bits.iter().any(Option::is_some);
    let has_moved = has_bits && origin.bits.iter().zip(bits).any(|(&was, &is)| was != Some(is));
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
