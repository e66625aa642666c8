//! Where one TableGen and its definitions are.

use std::cell::OnceCell;
use std::path::PathBuf;

use bitparity_cases::intrinsic::Language;
use bitparity_model::intrinsics::Tables;

/// The file of definitions, below the include folder.
pub(crate) const DEFINITIONS: &str = "llvm/IR/Intrinsics.td";

/// One `llvm-tblgen`, with the definitions that were installed with it.
pub struct TableGen {
    pub(crate) program: PathBuf,
    pub(crate) include: PathBuf,
    pub(crate) major: u32,
    /// The text of [`DEFINITIONS`].
    pub(crate) source: String,
    pub(crate) language: OnceCell<Result<Language, String>>,
    pub(crate) own: OnceCell<Result<Tables, String>>,
}
