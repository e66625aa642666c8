//! A module's hash, by which ThinLTO's cache knows it: the SHA-1 of the names of its comdats and
//! symbols, and then of its block up to the hash's own record.

use sha1_smol::Sha1;

use crate::codes::module;
use crate::limits::NAME_SHARING;
use crate::records::symbols::{Field, Layout};
use crate::structured::string_at;

pub(super) struct Hasher<'a> {
    file: &'a [u8],
    /// The byte after the block's header.
    start: usize,
    strings: &'a [u8],
    /// Few modules have a hash, so the names are only collected at first.
    names: Vec<&'a [u8]>,
    has_strings: bool,
    is_done: bool,
}

impl<'a> Hasher<'a> {
    pub(super) fn new(file: &'a [u8], bit: u64, strings: &'a [u8]) -> Self {
        let start = (bit / 8) as usize;
        Self { file, start, strings, names: Vec::new(), has_strings: false, is_done: false }
    }

    /// Takes each record of the module's own.
    pub(super) fn see(&mut self, code: u32, operands: &[u64]) {
        // Where a symbol has its name, and that of its partition.
        let partition = match (code, Layout::of(code)) {
            (module::VERSION, _) => return self.has_strings = operands == [2],
            (module::COMDAT, _) => None,
            (_, Some(layout)) => layout.position(Field::PartitionOffset).map(|at| 2 + at),
            _ => return,
        };
        for at in [0].into_iter().chain(partition) {
            if let Some(&[offset, length]) = operands.get(at..at + 2) {
                self.names.extend(string_at(self.strings, offset, length));
            }
        }
    }

    /// For the record at `bit`. None where that cannot be told: the hash is zero, which stands for
    /// none, or is from before LLVM 5.
    pub(super) fn is_right(&mut self, words: &[u64], bit: u64) -> Option<bool> {
        if !self.has_strings || words.iter().all(|&word| word == 0) {
            return None;
        }
        let block = &self.file[self.start..];
        let block = &block[..((bit / 8) as usize - self.start) / 4 * 4];
        let of_names: usize = self.names.iter().map(|name| name.len()).sum();
        // No writer makes either, and hashing them would take long.
        if std::mem::replace(&mut self.is_done, true)
            || of_names / NAME_SHARING > block.len() + self.strings.len()
        {
            return Some(false);
        }
        let mut sha1 = Sha1::new();
        self.names.iter().chain([&block]).for_each(|bytes| sha1.update(bytes));
        let digest = sha1.digest().bytes();
        let own = digest.as_chunks().0.iter().map(|&word| u64::from(u32::from_be_bytes(word)));
        Some(own.eq(words.iter().copied()))
    }
}
