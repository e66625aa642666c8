//! The file that a meter shares with its workers.
//!
//! It holds the number of marks in eight bytes, then a byte for each block's mark, then each block's
//! address and first byte.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::{process, slice};

use memmap2::MmapRaw;

const HEADER: usize = 8;
const ENTRY: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    /// In the library's file.
    pub(crate) address: u64,
    /// The byte that a breakpoint replaces.
    pub(crate) byte: u8,
}

pub(crate) struct Board {
    file: File,
    map: MmapRaw,
}

impl Board {
    /// The file has no name, so nothing is left behind by a kill.
    pub(crate) fn create(blocks: &[Block]) -> io::Result<Self> {
        let mut bytes = vec![0; HEADER + blocks.len()];
        for block in blocks {
            bytes.extend(block.address.to_le_bytes().into_iter().chain([block.byte]));
        }
        let mut file = tempfile::tempfile()?;
        file.write_all(&bytes)?;
        Self::map(file)
    }

    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        Self::map(File::options().read(true).write(true).open(path)?)
    }

    fn map(file: File) -> io::Result<Self> {
        let map = MmapRaw::map_raw(&file)?;
        if map.len() <= HEADER || !(map.len() - HEADER).is_multiple_of(1 + ENTRY) {
            return Err(io::Error::other("it is no list of blocks"));
        }
        Ok(Self { file, map })
    }

    /// Where another process can open it, for as long as this lives.
    pub(crate) fn path(&self) -> PathBuf {
        format!("/proc/{}/fd/{}", process::id(), self.file.as_raw_fd()).into()
    }

    pub(crate) fn blocks(&self) -> Vec<Block> {
        let count = self.marks().len();
        // SAFETY: the entries end where the map does, and nobody writes to them.
        let entries =
            unsafe { slice::from_raw_parts(self.map.as_ptr().add(HEADER + count), ENTRY * count) };
        let block = |&[address @ .., byte]: &[u8; ENTRY]| Block {
            address: u64::from_le_bytes(address),
            byte,
        };
        entries.as_chunks().0.iter().map(block).collect()
    }

    /// A signal handler may call this.
    pub(crate) fn mark(&self, index: usize) {
        if self.marks()[index].swap(1, Relaxed) == 0 {
            self.counter().fetch_add(1, Release);
        }
    }

    pub(crate) fn is_marked(&self, index: usize) -> bool {
        self.marks()[index].load(Relaxed) != 0
    }

    /// It grows with each new mark.
    pub(crate) fn progress(&self) -> u64 {
        self.counter().load(Acquire)
    }

    fn counter(&self) -> &AtomicU64 {
        // SAFETY: a map starts at a page, this one is longer than its header, and every process
        // reaches the counter as an atomic.
        unsafe { AtomicU64::from_ptr(self.map.as_mut_ptr().cast()) }
    }

    fn marks(&self) -> &[AtomicU8] {
        let count = (self.map.len() - HEADER) / (1 + ENTRY);
        // SAFETY: the marks lie within the map, and every process reaches them as atomics.
        unsafe { slice::from_raw_parts(self.map.as_ptr().add(HEADER).cast(), count) }
    }
}
