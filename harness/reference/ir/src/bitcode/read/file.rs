//! The modules of a file, and the records and blocks of each.

use std::num::NonZero;

use bitparity_bitstream::{Entry, Reader};

use super::contents::{Contents, Depth, ReadOptions};
use super::shares::Met;
use super::state::{Notes, State, Strict};
use crate::bitcode::outline::{open, outline, pass, records, text, top_level_block};
use crate::codes::{block, module as code};
use crate::limits::NAME_SHARING;
use crate::module::{Module, Origin};
use crate::records::symbols::Layout;
use crate::verify::Era;
use crate::{Error, Place, Release, Text};

/// Reads each module of a raw or wrapped file. It refuses a type table exactly when the release does.
/// Elsewhere it refuses what it cannot hold, such as an operand that names nothing.
pub fn read(file: &[u8], options: ReadOptions) -> Result<Vec<Contents>, Error> {
    let mut modules = Vec::new();
    each_module(file, options, None, |contents, _| modules.push(contents)).map(|()| modules)
}

/// `errors` gets those that the reader goes on after. With it, the reader is strict.
pub(crate) fn each_module(
    file: &[u8],
    options: ReadOptions,
    mut errors: Option<&mut Vec<Error>>,
    mut each: impl FnMut(Contents, Era),
) -> Result<(), Error> {
    let ReadOptions { release, dialect, depth, threads } = options;
    let mut has_module = false;
    let mut budget = file.len().saturating_mul(NAME_SHARING).saturating_add(1 << 20);
    let (mut reader, mut outlines) = (open(file, dialect)?, outline(file, dialect)?.into_iter());
    reader.skip_blocks(move |id| depth.skips(id));
    while let Some(id) = top_level_block(&mut reader)? {
        let Some(outline) = (id == block::MODULE).then(|| outlines.next()).flatten() else {
            pass(&mut reader)?;
            continue;
        };
        if let Some((bit, epoch)) =
            outline.epoch.filter(|&(_, epoch)| epoch != 0 && errors.is_some())
        {
            return Err(Error::new(
                "epoch",
                format!("its epoch is {epoch}, and LLVM reads only 0"),
            )
            .at(Place::Bit(bit)));
        }
        let is_early = is_early(&outline.producer);
        let mut state = State {
            module: Module::new(release.unwrap_or_else(|| nearest_release(&outline.producer))),
            dialect,
            depth,
            is_ancient: outline.producer.is_empty(),
            strings: outline.strings,
            budget: &mut budget,
            notes: Notes::default(),
            tables: Default::default(),
            function: Default::default(),
            strict: errors.is_some().then(|| Strict { is_early, ..Strict::default() }),
        };
        let outcome = state.module_block(&mut reader, threads);
        errors
            .iter_mut()
            .zip(state.strict)
            .for_each(|(errors, strict)| errors.extend(strict.errors));
        outcome?;
        let (module, Notes { form, signed_char, type_bits, passed_over }) =
            (state.module, state.notes);
        let (revision, producer) = (outline.revision().unwrap_or_default(), outline.producer);
        let contents =
            Contents { module, producer, revision, signed_char, form, type_bits, passed_over };
        each(contents, if is_early { Era::Earlier } else { Era::Modelled });
        has_module = true;
    }
    if has_module { Ok(()) } else { Err(Error::new("no-module", "the file holds no module")) }
}

/// Whether it is LLVM before 16, or a fork of that.
fn is_early(producer: &str) -> bool {
    nearest_release(producer) == Release::OLDEST && Release::of_producer(producer).is_none()
}

/// A writer that is not LLVM follows a recent release, unless it is so old that it gives no name.
fn nearest_release(producer: &str) -> Release {
    let major = producer
        .strip_prefix("LLVM")
        .and_then(|version| version.split('.').next()?.parse::<u32>().ok());
    match (Release::of_producer(producer), major) {
        (Some((release, _)), _) => release,
        (_, Some(major)) if Some(major) > Release::OLDEST.major() => Release::MAIN,
        (_, None) if !producer.is_empty() && !producer.starts_with("APPLE") => Release::default(),
        _ => Release::OLDEST,
    }
}

impl State<'_> {
    fn module_block(
        &mut self,
        reader: &mut Reader<'_>,
        threads: Option<NonZero<usize>>,
    ) -> Result<(), Error> {
        let (mut place, mut has_bodies) = (reader.place(), false);
        loop {
            let mut met = self.entry(reader, &mut place)?;
            // The first body settles all that comes before it.
            if met == Met::Body && !std::mem::replace(&mut has_bodies, true) {
                met = self.further_bodies(reader, threads, &mut |state, reader| {
                    state.entry(reader, &mut place)
                })?;
            }
            if met == Met::End {
                return self.finish(Place::Record(place));
            }
        }
    }

    fn entry(
        &mut self,
        reader: &mut Reader<'_>,
        place: &mut bitparity_bitstream::Place,
    ) -> Result<Met, Error> {
        place.bit = reader.bit();
        let mut met = Met::Other;
        let done = match reader.read()? {
            Some(Entry::Record(record)) => {
                self.is_at(place.bit);
                self.record(record.code, record.operands, place.bit).map(|()| place.record += 1)
            }
            Some(Entry::Enter(header)) => {
                met = if header.id == block::FUNCTION { Met::Body } else { met };
                self.block(header.id, reader)
            }
            Some(Entry::Skipped(header)) if header.id != block::USE_LIST => {
                let what = match header.id {
                    block::SUMMARY | block::FULL_LTO_SUMMARY => "a summary for LTO".into(),
                    id => format!("block {id}"),
                };
                self.pass_over(|| what, place.bit);
                Ok(())
            }
            Some(Entry::Skipped(_) | Entry::Define { .. }) => Ok(()),
            Some(Entry::End { .. }) | None => return Ok(Met::End),
        };
        done.map(|()| met).map_err(|error| error.near(|| Place::Record(place.clone())))
    }

    fn block(&mut self, id: u32, reader: &mut Reader<'_>) -> Result<(), Error> {
        match id {
            block::TYPES => self.types(reader),
            block::CONSTANTS => self.constants(reader),
            block::VALUE_SYMTAB if self.tables.version < 2 => records(reader, |record, _| {
                self.name(record.code, record.operands);
                Ok(())
            })
            .map(drop),
            _ if self.depth == Depth::Symbols => pass(reader),
            block::ATTRIBUTE_GROUPS => {
                records(reader, |record, bit| self.group(record.code, record.operands, bit))
                    .map(drop)
            }
            block::ATTRIBUTES => {
                records(reader, |record, bit| self.list(record.code, record.operands, bit))
                    .map(drop)
            }
            block::METADATA | block::METADATA_KINDS => self.metadata(reader),
            block::BUNDLE_TAGS => self.names(reader).map(|tags| self.module.bundle_tags = tags),
            block::SYNC_SCOPES => self.names(reader).map(|scopes| self.module.sync_scopes = scopes),
            block::FUNCTION => self.body(reader),
            _ => pass(reader),
        }
    }

    fn names(&mut self, reader: &mut Reader<'_>) -> Result<Vec<Text>, Error> {
        let mut names = Vec::new();
        let is_strict = self.strict.is_some();
        records(reader, |record, _| {
            if is_strict && record.code != 1 {
                return Err(Error::new(
                    "name-record",
                    format!("a tag or a scope has the code 1, and this has {}", record.code),
                ));
            }
            names.push(self.text(record.operands));
            Ok(())
        })?;
        Ok(names)
    }

    fn record(&mut self, code: u32, operands: &[u64], bit: u64) -> Result<(), Error> {
        match code {
            code::VERSION => match operands.first() {
                Some(&version) if version as u32 <= 2 => {
                    self.tables.version = u64::from(version as u32)
                }
                _ => return Err(Error::new("version", "a module's version must be 0, 1 or 2")),
            },
            code::TRIPLE => self.module.triple = self.text(operands),
            code::DATALAYOUT => {
                (self.module.data_layout, self.module.layout_origin) =
                    (self.text(operands), Origin::of_bit(bit))
            }
            code::ASM => self.module.assembly = self.text(operands),
            code::SOURCE_FILENAME => self.module.source_filename = text(operands),
            code::SECTIONNAME => {
                let name = self.text(operands);
                self.tables.sections.push(name);
            }
            code::GCNAME => {
                let name = self.text(operands);
                self.tables.collectors.push(name);
            }
            code::COMDAT if self.depth == Depth::Whole => self.comdat(operands)?,
            code::VSTOFFSET | code::METADATA_VALUES_UNUSED | code::GUIDLIST => {}
            code::HASH => self.pass_over(|| "a hash for ThinLTO".into(), bit),
            _ => match Layout::of(code) {
                Some(layout) => self.global(layout, operands, bit)?,
                None => self.pass_over(|| format!("record {code} of a module"), bit),
            },
        }
        Ok(())
    }

    fn finish(&mut self, end: Place) -> Result<(), Error> {
        self.settle()?;
        self.settle_metadata()?;
        self.link()?;
        self.module.shrink_to_fit();
        self.notes.type_bits.shrink_to_fit();
        if let Some(&id) = self.tables.bodies.front().filter(|_| self.depth == Depth::Whole) {
            let error =
                Error::new("missing-body", "it is defined, and the module ends before its body");
            // A declaration that is marked as defined takes the body of the next function.
            let misfit = self.strict.as_ref().and_then(|strict| strict.first_failed);
            let error = misfit.into_iter().chain([id]).fold(error.at(end), |error, own| {
                let words = if own == id {
                    "this marks it as defined"
                } else {
                    "this marks a function as defined whose body does not fit"
                };
                error.beside(self.module.globals[own].origin.place(), words)
            });
            return Err(self.module.globals[id].blame(error));
        }
        self.check_block_addresses()
    }
}
