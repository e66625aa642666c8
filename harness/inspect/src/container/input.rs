//! A file that is read only where it is looked at, so that one with no bitcode costs little.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use object::{ReadCache, ReadRef};

/// A file, or bytes that stand for one.
pub struct Input {
    data: Data,
    length: u64,
    pub(super) path: Option<PathBuf>,
}

enum Data {
    Bytes(Vec<u8>),
    /// The file itself is for reads that are not to be kept.
    File(ReadCache<File>, File),
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        let whole = |source: &mut dyn Read| {
            let mut bytes = Vec::new();
            source.read_to_end(&mut bytes).map(|_| bytes.into())
        };
        if path == Path::new("-") {
            return whole(&mut io::stdin());
        }
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return whole(&mut file);
        }
        let data = Data::File(ReadCache::new(file.try_clone()?), file);
        Ok(Self { data, length: metadata.len(), path: Some(path.into()) })
    }

    /// For bytes that were read from `path`: a thin archive's members lie beside it.
    pub fn at(self, path: &Path) -> Self {
        Self { path: path.is_file().then(|| path.into()), ..self }
    }

    /// All of it.
    pub fn bytes(&self) -> Result<&[u8], String> {
        self.window().bytes()
    }

    pub(super) fn window(&self) -> Window<'_> {
        Window { data: &self.data, start: 0, length: self.length }
    }
}

impl From<Vec<u8>> for Input {
    fn from(bytes: Vec<u8>) -> Self {
        Self { length: bytes.len() as u64, data: Data::Bytes(bytes), path: None }
    }
}

/// A range of an [`Input`].
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    data: &'a Data,
    pub(super) start: u64,
    pub(super) length: u64,
}

impl<'a> Window<'a> {
    /// None if the range passes its end.
    pub(super) fn within(self, range: Range<u64>) -> Option<Self> {
        let length = range.end.checked_sub(range.start).filter(|_| range.end <= self.length)?;
        Some(Self { start: self.start + range.start, length, ..self })
    }

    pub(super) fn bytes(self) -> Result<&'a [u8], String> {
        self.read_bytes_at(0, self.length).map_err(|()| "its bytes cannot be read".into())
    }

    /// Enough of its start to tell its kind.
    pub(super) fn head(self) -> &'a [u8] {
        self.first(32)
    }

    /// As many of its first bytes as it has.
    pub(super) fn first(self, count: u64) -> &'a [u8] {
        self.read_bytes_at(0, self.length.min(count)).unwrap_or_default()
    }

    /// Whether `test` holds for any piece of it. The pieces overlap by a [`head`](Self::head), and
    /// only one is in memory at a time.
    pub(super) fn any_piece(self, test: impl Fn(&[u8]) -> bool) -> io::Result<bool> {
        const PIECE: u64 = 1 << 20;
        let Data::File(_, file) = self.data else { return Ok(test(self.first(self.length))) };
        let mut piece = Vec::new();
        for at in (0..self.length).step_by(PIECE as usize) {
            piece.resize((self.length - at).min(PIECE + 32) as usize, 0);
            file.read_exact_at(&mut piece, self.start + at)?;
            if test(&piece) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<'a> ReadRef<'a> for Window<'a> {
    fn len(self) -> Result<u64, ()> {
        Ok(self.length)
    }

    fn read_bytes_at(self, offset: u64, size: u64) -> Result<&'a [u8], ()> {
        if size == 0 {
            return Ok(&[]);
        }
        let Self { start, .. } = self.within(offset..offset.saturating_add(size)).ok_or(())?;
        match self.data {
            Data::Bytes(bytes) => bytes.as_slice().read_bytes_at(start, size),
            Data::File(file, _) => file.read_bytes_at(start, size),
        }
    }

    fn read_bytes_at_until(self, range: Range<u64>, delimiter: u8) -> Result<&'a [u8], ()> {
        let Self { start, length, .. } = self.within(range).ok_or(())?;
        match self.data {
            Data::Bytes(bytes) => {
                bytes.as_slice().read_bytes_at_until(start..start + length, delimiter)
            }
            Data::File(file, _) => file.read_bytes_at_until(start..start + length, delimiter),
        }
    }
}
