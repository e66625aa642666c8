//! What a file that is examined must keep to, beyond what it takes to hold its module.

mod instructions;
mod recovery;
mod tables;

use super::state::State;
use crate::limits::PROBLEMS;
use crate::{Error, Place};

impl State<'_> {
    /// For what LLVM passes over without a word. The reader goes on.
    #[cold]
    pub(super) fn object(&mut self, error: Error) {
        if let Some(strict) = self.strict.as_mut().filter(|strict| strict.errors.len() < PROBLEMS) {
            strict.errors.push(error.at(Place::Bit(strict.bit)));
        }
    }

    #[inline]
    pub(super) fn is_at(&mut self, bit: u64) {
        self.strict.iter_mut().for_each(|strict| strict.bit = bit);
    }
}
