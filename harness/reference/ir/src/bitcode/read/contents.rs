//! What a reader is asked, and what it gives.

use std::num::NonZero;

use bitparity_bitstream::{BLOCKINFO, Dialect};
use bitparity_model::structured::Form;

use crate::codes::{Block, block};
use crate::module::Module;
use crate::{Release, TypeId};

/// How to read a file.
#[derive(Clone, Copy, Debug)]
pub struct ReadOptions {
    /// The release by whose rules a type table is taken or refused. By default it is the one that
    /// wrote the file, or the nearest to that.
    pub release: Option<Release>,
    /// [`Dialect::ExtArray`], the default, takes the files of D150371 too.
    pub dialect: Dialect,
    /// How much to read.
    pub depth: Depth,
    /// How many threads read the bodies of functions. By default a large module gets one for each core. The
    /// result is the same for any number.
    pub threads: Option<NonZero<usize>>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { release: None, dialect: Dialect::ExtArray, depth: Depth::Whole, threads: None }
    }
}

impl ReadOptions {
    /// What the linkers of a release read first.
    pub fn symbols(release: Release) -> Self {
        Self {
            release: Some(release),
            dialect: Dialect::Standard,
            depth: Depth::Symbols,
            threads: None,
        }
    }
}

/// How much of a module is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// All of it, from LLVM 3.7 on.
    Whole,
    /// Its types and symbols, from LLVM 3.2 on. Bodies, attributes, comdats and metadata are left
    /// out. A constant is `undef`, unless it is zero, an address, or the plain data of a variable with a
    /// section.
    Symbols,
}

/// One module of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contents {
    /// It need not be valid: LLVM's reader checks less than its parser and verifier do, and so does
    /// this one.
    pub module: Module,
    /// The identification string, such as `LLVM22.1.8`. It is empty before LLVM 3.8.
    pub producer: String,
    /// The revision that the symbol table gives after the version, in some builds of LLVM.
    pub revision: String,
    /// Whether `char` was signed where it was written, if any of its names shows that.
    pub signed_char: Option<bool>,
    /// How its target extension types are written.
    pub form: Form,
    /// Each type of the file's table, and the first bit of its record.
    pub type_bits: Vec<(TypeId, u64)>,
    /// The first thing that has a meaning and is not in `module`, such as a summary, and its first
    /// bit. The order of use lists has none.
    pub passed_over: Option<(String, u64)>,
}

/// The blocks that are passed over by their lengths, as LLVM's linkers do, or that no module has. LLVM
/// reads any other that it knows, and so takes a wrong length there.
const NEVER_READ: [u32; 4] =
    [block::USE_LIST, block::MODULE_STRTAB, block::SUMMARY, block::FULL_LTO_SUMMARY];
const READ_LATE: [u32; 3] = [block::FUNCTION, block::METADATA, block::ATTACHMENTS];

impl Depth {
    pub(super) fn skips(self, id: u32) -> bool {
        let is_known = id == BLOCKINFO || Block::of(id).is_some();
        !is_known || NEVER_READ.contains(&id) || (self == Self::Symbols && READ_LATE.contains(&id))
    }
}
