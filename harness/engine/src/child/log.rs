//! A child's standard error, in a temporary file that has no name.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use rustix::fs::OFlags;

/// It is emptied when it grows past this.
const MAX_LENGTH: u64 = 16 << 20;
const LAST_WORDS: u64 = 8 << 10;

pub(crate) struct Log(pub(super) File);

impl Log {
    pub(super) fn new() -> io::Result<Self> {
        let file = tempfile::tempfile()?;
        rustix::fs::fcntl_setfl(&file, OFlags::APPEND)?;
        Ok(Self(file))
    }

    pub(crate) fn length(&self) -> u64 {
        self.0.metadata().map_or(0, |metadata| metadata.len())
    }

    pub(crate) fn trim(&self) {
        if self.length() > MAX_LENGTH {
            let _ = self.0.set_len(0);
        }
    }

    /// The end of what has been written since its length was `from`.
    pub(crate) fn last_words(&self, from: u64) -> String {
        let end = self.length();
        let start = if from <= end { from } else { 0 }.max(end.saturating_sub(LAST_WORDS));
        let mut words = vec![0; (end - start) as usize];
        let read = self.0.read_at(&mut words, start).unwrap_or(0);
        String::from_utf8_lossy(&words[..read]).trim().into()
    }
}
