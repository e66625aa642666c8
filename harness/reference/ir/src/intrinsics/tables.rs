//! Where a signature's codes are kept: in its own word, or in the long table.

use std::collections::{BTreeMap, BTreeSet};

use bitparity_model::Bytes;

use super::{DecodeError, Descriptor, EncodeError, Numbering, Tables};

/// Whatever the width of a word, no more codes are tried.
const MAX_NIBBLES: usize = 8;

impl Numbering {
    /// The bit of a word that makes the rest an offset into the long table.
    fn long_bit(self) -> u32 {
        1 << (self.word_bits - 1)
    }

    /// The word that holds these codes, first code lowest; or none, if they go to the long table.
    pub fn inline(self, codes: &[u8]) -> Option<u32> {
        let fits = codes.len() <= MAX_NIBBLES && codes.iter().all(|&code| code < 16);
        let word = fits.then(|| codes.iter().rfold(0, |word, &code| word << 4 | u32::from(code)));
        word.filter(|&word| word < self.long_bit())
    }

    /// The tables for these encoded signatures, in this order.
    pub fn tables(self, signatures: &[Vec<u8>]) -> Result<Tables, EncodeError> {
        // Read backwards and sorted, each sequence comes just before those that end with it.
        let backwards = |codes: &Vec<u8>| codes.iter().rev().copied().collect::<Vec<u8>>();
        let long_ones = signatures.iter().filter(|codes| self.inline(codes).is_none());
        let sorted: BTreeSet<_> = long_ones.map(backwards).collect();

        let (mut long, mut offsets, mut waiting) = (Vec::new(), BTreeMap::new(), Vec::new());
        let mut sequences = sorted.iter().peekable();
        while let Some(sequence) = sequences.next() {
            waiting.push(sequence);
            if sequences.peek().is_none_or(|next| !next.starts_with(sequence)) {
                long.extend(sequence.iter().rev());
                offsets.extend(waiting.drain(..).map(|end| (end, long.len() - end.len())));
                long.push(0);
            }
        }
        long.push(u8::MAX);

        let word = |codes: &Vec<u8>| match self.inline(codes) {
            Some(word) => Ok(word),
            None => match u32::try_from(offsets[&backwards(codes)]) {
                Ok(offset) if offset < self.long_bit() => Ok(self.long_bit() | offset),
                _ => Err(EncodeError::TableFull(self.long_bit())),
            },
        };
        let words = signatures.iter().map(word).chain([Ok(0)]);
        Ok(Tables { words: words.collect::<Result<_, _>>()?, long: Bytes(long) })
    }

    /// The signature of the intrinsic at `index`, which is one less than its id.
    pub fn decode_entry(
        self,
        tables: &Tables,
        index: usize,
    ) -> Result<Vec<Descriptor>, DecodeError> {
        let entries = tables.words.split_last().map_or(&[][..], |(_, entries)| entries);
        let &word = entries.get(index).ok_or(DecodeError::OutsideTable)?;
        if let Some(offset) = word.checked_sub(self.long_bit()) {
            let codes = tables.long.get(offset as usize..).filter(|codes| !codes.is_empty());
            return self.decode(codes.ok_or(DecodeError::OutsideTable)?);
        }
        let nibbles = std::iter::successors(Some(word), |&rest| (rest > 15).then_some(rest >> 4));
        self.decode(&nibbles.map(|rest| rest as u8 & 15).collect::<Vec<_>>())
    }
}
