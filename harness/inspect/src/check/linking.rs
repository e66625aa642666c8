//! Checks what linkers read of a file, and how they read it: modules by the lengths and offsets in
//! them, summaries, and the symbol table.

use bitparity_ir::Release;
use bitparity_ir::bitcode::Contents;
use bitparity_ir::lto::{Object, Role, Summary, SymbolTable, goes_astray, summary_versions};
use bitparity_model::Bytes;
use bitparity_protocol::Implementation;
use bitparity_protocol::file::{LINK, SUMMARIES, SYMBOLS};

use super::fault::{Fault, Faults};
use super::judges::release_of;
use super::rules::{NOT_EXAMINED, NOT_LINKABLE};
use super::survey::Survey;
use crate::locate::{self, answer, gist};

const SUMMARY: &str = "summary";
const SYMBOL_TABLE: &str = "symbol-table";

pub(super) struct Linking<'a> {
    survey: &'a Survey,
    object: Object<'a>,
    /// The file's symbol table, if a release could use it; or what is wrong with that.
    table: Result<Option<SymbolTable<'a>>, String>,
    /// Whether a release that was chosen would give that table to a linker.
    is_table_used: bool,
}

impl<'a> Linking<'a> {
    pub(super) fn new(survey: &'a Survey, object: Object<'a>) -> Self {
        let table = object.table.map_or(Ok(None), |stored| stored.read());
        let table = table.map_err(|error| error.message().into());
        Self { survey, object, table, is_table_used: false }
    }

    fn is_all(&self, role: Role) -> bool {
        !self.object.units.is_empty() && self.object.units.iter().all(|unit| unit.role == role)
    }

    /// Whether the file only stands for a program, in ThinLTO's first step.
    pub(super) fn is_thin_link(&self) -> bool {
        self.is_all(Role::ThinLink)
    }

    fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.object.units.iter().filter_map(|unit| unit.summary.as_ref())
    }

    fn in_table(&self, rule: &'static str, cause: String) -> Fault {
        Fault::at(rule, self.object.table.map(|stored| stored.bit), cause)
    }

    /// What `release` would refuse, as far as the reference can say.
    pub(super) fn without_llvm(&mut self, file: &[u8], release: Release, faults: &mut Faults<'_>) {
        self.is_table_used = true;
        let length = self.survey.length.clone().filter(|_| goes_astray(file));
        let is_imported = self.summaries().any(|summary| summary.is_thin);
        let index = self.survey.index.clone().filter(|_| is_imported);
        let fault = length.map(|(fault, _)| fault).or(self.survey.offset.clone()).or(index);
        fault
            .or_else(|| self.unknown_version(release))
            .into_iter()
            .for_each(|one| faults.error(one));
    }

    fn unknown_version(&self, release: Release) -> Option<Fault> {
        let known = summary_versions(release);
        let mut versions = self.summaries().filter_map(|summary| summary.version);
        let (version, bit) = versions.find(|(version, _)| !known.contains(version))?;
        let (first, last) = known.into_inner();
        let cause = format!(
            "the summary has version {version}, and LLVM {release} reads {first} to {last}"
        );
        Some(Fault { operand: Some(0), ..Fault::new(SUMMARY, bit, cause) })
    }

    /// What needs no LLVM, and holds whichever release is asked.
    pub(super) fn by_reference(&self, modules: &[Contents], faults: &mut Faults<'_>) {
        // Whatever has broken the file may have put these out of step too.
        if faults.has_error() {
            return;
        }
        let modules: Vec<_> = modules.iter().map(|contents| &contents.module).collect();
        match self.table.as_ref().map(|table| table.as_ref()?.contradiction(&modules)) {
            Err(why) => faults.error(self.in_table(SYMBOL_TABLE, format!("it is damaged: {why}"))),
            Ok(Some(how)) if self.is_table_used => faults.error(self.stale(&how)),
            Ok(Some(how)) => {
                faults.warning(self.stale(&format!("{how}; only its producer uses it")))
            }
            Ok(None) => {}
        }
        for hash in self.object.units.iter().filter_map(|unit| unit.hash) {
            let cause =
                "the module has changed since this hash was made, and ThinLTO's cache goes by it";
            if !hash.is_right {
                faults.warning(Fault::new("stale-hash", hash.bit, cause.into()));
            }
        }
    }

    fn stale(&self, how: &str) -> Fault {
        self.in_table(SYMBOL_TABLE, format!("a linker would be misled: {how}"))
    }

    /// Has a release read the file as its linkers do. Gives its words, if it refuses the file.
    pub(super) fn by_llvm(
        &mut self,
        oracle: &mut dyn Implementation,
        file: &Bytes,
        faults: &mut Faults<'_>,
    ) -> Result<Option<String>, String> {
        let version = oracle.description().label();
        let linked = if self.is_thin_link() { Ok(()) } else { answer(LINK, oracle, file)? };
        let refusal = match (&linked, answer(SUMMARIES, oracle, file)?, self.followed()) {
            (_, Err(words), _) => Some((self.in_summary(oracle, file, &version, &words)?, words)),
            (Err(words), _, Some(fault)) => Some((fault, words.clone())),
            (Err(words), ..) => {
                let mut fault = Fault::unplaced(
                    NOT_LINKABLE,
                    format!(
                        "the linkers of LLVM {version} refuse it, though its other tools read it: {}",
                        gist(words)
                    ),
                );
                if let Some(late) = &self.survey.late_info {
                    (fault.bit, fault.cause) =
                        (late.bit, format!("{}; {}", fault.cause, late.cause));
                }
                faults.error(fault);
                None
            }
            _ if self.table.is_err() || self.is_all(Role::CombinedIndex) => None,
            _ => match self.symbol_table(oracle, file, &version)? {
                Ok(fault) => {
                    fault.into_iter().for_each(|fault| faults.error(fault));
                    None
                }
                Err(words) => self.without_table(&version, words, faults),
            },
        };
        Ok(refusal.map(|(fault, words)| {
            faults.error(fault);
            words
        }))
    }

    /// For a file whose symbols LLVM cannot list, in these words.
    fn without_table(
        &self,
        version: &str,
        words: String,
        faults: &mut Faults<'_>,
    ) -> Option<(Fault, String)> {
        if let Some(why) = self.lacks_target(&words) {
            faults.warning(Fault::unplaced(NOT_LINKABLE, why.into()));
            return None;
        }
        let cause = format!("LLVM {version} cannot list its symbols: {}", gist(&words));
        Some((self.followed().unwrap_or(Fault::unplaced(SYMBOL_TABLE, cause)), words))
    }

    /// Why LLVM cannot list the symbols of a module that is sound, and was not made for a linker.
    /// Its own writer leaves such a module without a symbol table, and every other tool takes that.
    fn lacks_target(&self, words: &str) -> Option<&'static str> {
        if self.object.table.is_some() || self.summaries().next().is_some() {
            None
        } else if words.contains("no datalayout") {
            Some("LLVM's linkers refuse it, since it has no data layout")
        } else {
            let has_assembly = self.object.units.iter().any(|unit| unit.has_assembly);
            has_assembly
                .then_some("LLVM's linkers refuse it, since they cannot assemble its `module asm`")
        }
    }

    /// A wrong length or offset, or bits that do not read, which the plain reader has not needed.
    fn followed(&self) -> Option<Fault> {
        let Survey { fault, length, offset, index, .. } = self.survey;
        let of_stream = fault.as_ref().or(length.as_ref().map(|(fault, _)| fault));
        of_stream.or(offset.as_ref()).or(index.as_ref()).cloned()
    }

    fn in_summary(
        &self,
        oracle: &mut dyn Implementation,
        file: &Bytes,
        version: &str,
        words: &str,
    ) -> Result<Fault, String> {
        let release = release_of(oracle)?;
        if let Some(fault) = self.unknown_version(release).or_else(|| self.followed()) {
            return Ok(fault);
        }
        let ranges: Vec<_> = self.summaries().map(|summary| summary.bits.clone()).collect();
        let last = locate::last_record_within(file, &ranges, |poisoned| {
            Ok(answer(SUMMARIES, oracle, poisoned)?
                .err()
                .is_none_or(|new| gist(&new) != gist(words)))
        })?;
        let cause = format!("LLVM {version} does not read the summary: {}", gist(words));
        Ok(Fault::at(SUMMARY, last.or(ranges.first().map(|bits| bits.start)), cause))
    }

    /// The inner error is LLVM's, where it can give a linker no table.
    fn symbol_table(
        &mut self,
        oracle: &mut dyn Implementation,
        file: &Bytes,
        version: &str,
    ) -> Result<Result<Option<Fault>, String>, String> {
        let mut question = (file.clone(), false);
        match answer(SYMBOLS, oracle, &question)? {
            Ok(None) => self.is_table_used = true,
            made => return Ok(made.map(|_| None)),
        }
        if self.is_thin_link() {
            return Ok(Ok(None));
        }
        question.1 = true;
        Ok(answer(SYMBOLS, oracle, &question)?.map(|made| {
            let [table, strings] = &made.unwrap_or_default();
            match (&self.table, SymbolTable::read(table, strings)) {
                (Ok(Some(own)), Ok(Some(right))) => own
                    .difference(&right, release_of(oracle).unwrap_or_default())
                    .map(|how| self.stale(&how)),
                _ if self.object.table.is_none() => Some(self.in_table(
                    SYMBOL_TABLE,
                    format!("LLVM {version} uses a symbol table that the stream does not lead to"),
                )),
                _ => {
                    let cause =
                        format!("the symbol tables of LLVM {version} have an unknown format");
                    Some(self.in_table(NOT_EXAMINED, cause))
                }
            }
        }))
    }

    /// The first bit of a module's metadata.
    pub(super) fn metadata(&self, module: usize) -> Option<u64> {
        self.object.units.get(module)?.metadata
    }
}
