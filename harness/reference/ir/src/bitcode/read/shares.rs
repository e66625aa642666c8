//! Has further threads read the later bodies of a module, each into a copy of it.
//!
//! The blocks' lengths say where each thread starts. What it has read counts only if the first reader comes to
//! that very place, and if nothing in its share is wrong or unusual. Otherwise the first reader just goes on. So
//! the module and its errors are the same for any number of threads.

use std::num::NonZero;
use std::sync::mpsc;
use std::sync::{PoisonError, RwLock};
use std::thread;

use bitparity_bitstream::{Entry, Reader};

use super::contents::Depth;
use super::state::{Notes, State, Strict, Tables};
use crate::codes::block::FUNCTION;
use crate::module::graft::Stock;
use crate::module::{ConstantId, GlobalId, Module};
use crate::{Error, cores};

/// The fewest bits that are worth a thread.
const SHARE: u64 = 8 * (256 << 10);
/// Nor is a share worth the copy if the module before its bodies is more than so many times as long.
const COPY: u64 = 6;

/// What an entry of a module was.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Met {
    Body,
    Other,
    End,
}

/// Bodies that follow one another.
struct Share<'f> {
    reader: Reader<'f>,
    /// Their places among those that are still to come.
    bodies: std::ops::Range<usize>,
}

/// What a thread has made of its share.
struct Read<'f> {
    reader: Reader<'f>,
    functions: Vec<GlobalId>,
    module: Module,
    notes: Notes,
    block_addresses: Vec<(ConstantId, u64)>,
}

type Step<'s, 'a, 'f> = dyn FnMut(&mut State<'a>, &mut Reader<'f>) -> Result<Met, Error> + 's;

impl<'a> State<'a> {
    /// Reads as many of the next bodies as can be shared, and says what it has met last. `step` reads one entry.
    pub(super) fn further_bodies<'f>(
        &mut self,
        reader: &mut Reader<'f>,
        threads: Option<NonZero<usize>>,
        step: &mut Step<'_, 'a, 'f>,
    ) -> Result<Met, Error> {
        let is_plain = self.depth == Depth::Whole && self.tables.version == 2;
        let shares =
            if is_plain { divide(reader, self.tables.bodies.len(), threads) } else { Vec::new() };
        if shares.is_empty() {
            return Ok(Met::Body);
        }
        let (stock, original) = (self.module.stock(), &RwLock::new(self));
        thread::scope(|scope| {
            // Each thread drops its sender once it has its copy.
            let (copying, all_copied) = mpsc::channel::<()>();
            let start = |share: Share<'f>| {
                let (bit, copying) = (share.reader.bit(), copying.clone());
                let thread = cores::start(scope, move || {
                    let mut budget = 0;
                    let copy =
                        original.read().unwrap_or_else(PoisonError::into_inner).copy(&mut budget);
                    drop(copying);
                    copy.read(share, stock)
                });
                Some((bit, thread?))
            };
            let threads: Vec<_> = shares.into_iter().map_while(start).collect();
            drop(copying);
            let _ = all_copied.recv();
            let state = &mut **original.write().unwrap_or_else(PoisonError::into_inner);
            for (bit, thread) in threads {
                while reader.bit() < bit {
                    match step(state, reader)? {
                        Met::Body => {}
                        other => return Ok(other),
                    }
                }
                cores::finish(thread).into_iter().for_each(|read| state.take(read, stock, reader));
            }
            Ok(Met::Body)
        })
    }

    fn copy<'c>(&self, budget: &'c mut usize) -> State<'c> {
        let strict = self
            .strict
            .as_ref()
            .map(|strict| Strict { is_early: strict.is_early, ..Strict::default() });
        State {
            module: self.module.copy_for_bodies(),
            dialect: self.dialect,
            depth: self.depth,
            is_ancient: self.is_ancient,
            strings: &[],
            budget,
            notes: Notes::default(),
            tables: Tables { block_addresses: Vec::new(), ..self.tables.clone() },
            function: Default::default(),
            strict,
        }
    }

    fn read(mut self, Share { mut reader, bodies }: Share<'_>, stock: Stock) -> Option<Read<'_>> {
        let functions: Vec<_> = self.tables.bodies.range(bodies.clone()).copied().collect();
        self.tables.bodies.drain(..bodies.start);
        let kinds = self.tables.kinds.len();
        reader.skip_blocks(|id| Depth::Whole.skips(id));
        for _ in bodies {
            let is_body =
                matches!(reader.read().ok()?, Some(Entry::Enter(header)) if header.id == FUNCTION);
            let is_right = is_body && self.body(&mut reader).is_ok();
            if !is_right || self.strict.as_ref().is_some_and(|strict| !strict.errors.is_empty()) {
                return None;
            }
        }
        let Self { module, notes, tables: Tables { block_addresses, kinds: now, .. }, .. } = self;
        (module.can_be_grafted(stock) && now.len() == kinds).then_some(Read {
            reader,
            functions,
            module,
            notes,
            block_addresses,
        })
    }

    fn take<'f>(&mut self, read: Read<'f>, stock: Stock, reader: &mut Reader<'f>) {
        let Read { functions, module, notes, block_addresses, .. } = read;
        if self.tables.bodies.front() != functions.first() || !reader.join(&read.reader) {
            return;
        }
        self.tables.bodies.drain(..functions.len());
        let ids = self.module.graft(module, stock);
        let addresses = block_addresses.into_iter().map(|(id, bit)| (ids.constant(id), bit));
        self.tables.block_addresses.extend(addresses);
        self.notes.signed_char = self.notes.signed_char.or(notes.signed_char);
        self.notes.passed_over = self.notes.passed_over.take().or(notes.passed_over);
    }
}

/// All shares but the first, of at most `most` bodies that start where `reader` stands.
fn divide<'f>(reader: &Reader<'f>, most: usize, threads: Option<NonZero<usize>>) -> Vec<Share<'f>> {
    let least = SHARE.max(reader.bit() / COPY);
    if threads.map_or(reader.bits_left() < 2 * least, |threads| threads.get() == 1) {
        return Vec::new();
    }
    let scout = || {
        let mut scout = reader.fork();
        scout.skip_blocks(|_| true);
        scout
    };
    let pass = |scout: &mut Reader<'_>| {
        matches!(scout.read(), Ok(Some(Entry::Skipped(header))) if header.id == FUNCTION)
            .then(|| scout.bit())
    };
    let mut first = scout();
    let ends: Vec<_> = (0..most).map_while(|_| pass(&mut first)).collect();
    let bits = ends.last().map_or(0, |end| end - reader.bit());
    let threads = threads
        .map_or_else(|| cores::threads((bits / least) as usize), NonZero::get)
        .min(ends.len()) as u64;
    let start = |share| ends.partition_point(|&end| end <= reader.bit() + bits * share / threads);
    let (mut second, mut passed) = (scout(), 0);
    let bounds = (1..threads)
        .map(|share| start(share)..start(share + 1))
        .filter(|bodies| !bodies.is_empty());
    let share = |bodies: std::ops::Range<usize>| {
        (std::mem::replace(&mut passed, bodies.start)..bodies.start)
            .for_each(|_| _ = pass(&mut second));
        Share { reader: second.fork(), bodies }
    };
    bounds.map(share).collect()
}

#[cfg(test)]
mod tests {
    use bitparity_bitstream::{Dialect, Writer};

    use super::*;

    /// One thread gives the same module, so no other test would notice that nothing is shared out.
    #[test]
    fn equal_bodies_are_shared_out_evenly_up_to_the_first_other_block() {
        let mut writer = Writer::new(*b"TEST", Dialect::Standard).unwrap();
        for block in [FUNCTION; 6].into_iter().chain([FUNCTION + 1, FUNCTION]) {
            writer.enter_block(block, 3).and_then(|()| writer.end_block()).unwrap();
        }
        let file = writer.finish().unwrap();
        let shares = divide(&Reader::new(&file, Dialect::Standard).unwrap(), 8, NonZero::new(3));
        assert_eq!(shares.into_iter().map(|share| share.bodies).collect::<Vec<_>>(), [2..4, 4..6]);
    }
}
