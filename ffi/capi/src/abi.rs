//! The layouts of the values that pass between us and LLVM's C++ functions.

use std::ffi::c_void;
use std::mem::MaybeUninit;

/// Any of LLVM's objects.
pub(crate) type Ref = *mut c_void;

/// `StringRef` and `ArrayRef`.
#[repr(C)]
pub(crate) struct Span<T>(pub(crate) *const T, pub(crate) usize);

#[repr(C)]
pub(crate) struct Error {
    /// Null for success. A build with assertions uses its lowest bit as a flag.
    pub(crate) payload: Ref,
    pub(crate) padding: MaybeUninit<[usize; 2]>,
}

/// `T` takes whole words.
#[repr(C)]
pub(crate) struct Expected<T> {
    /// The value, or an `LLVMErrorRef` in its first word.
    pub(crate) value: MaybeUninit<T>,
    /// Bit 0 says that it is an error. The other bits are not initialized.
    pub(crate) flags: MaybeUninit<u8>,
    pub(crate) padding: MaybeUninit<[usize; 2]>,
}

/// `MemoryBufferRef`: the bytes, and a name.
#[repr(C)]
pub(crate) struct Buffer(pub(crate) Span<u8>, pub(crate) Span<u8>);

/// `BitcodeModule`: three spans and two bits' numbers.
#[repr(C)]
pub(crate) struct RawModule([u64; 8]);

/// `BitcodeFileContents`: a `std::vector` of modules, the symbol table and its strings.
#[repr(C)]
pub(crate) struct RawContents {
    pub(crate) modules: [*mut RawModule; 3],
    pub(crate) table: Span<u8>,
    pub(crate) strings: Span<u8>,
}

/// `BitcodeLTOInfo`, as wide as the error that may stand in its place.
#[repr(C, align(8))]
pub(crate) struct LtoInfo {
    pub(crate) is_thin: bool,
    pub(crate) has_summary: bool,
}

/// `irsymtab::FileContents`: the table and the strings that were made afresh, and a reader.
#[repr(C)]
pub(crate) struct RawTable {
    pub(crate) made: [RawBytes; 2],
    pub(crate) reader: [usize; 14],
}

/// `SmallVector<char, 0>`.
#[repr(C)]
pub(crate) struct RawBytes {
    pub(crate) first: *mut u8,
    pub(crate) length: usize,
    pub(crate) capacity: usize,
}
