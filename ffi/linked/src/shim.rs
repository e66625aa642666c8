//! The declarations of `shim/shim.h`.

use std::ffi::c_void;

use bitparity_model::stream::Op;

#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct RawOp {
    value: u64,
    encoding: u64,
}

impl From<Op> for RawOp {
    fn from(op: Op) -> Self {
        let (encoding, value) = match op {
            Op::Literal(value) => (0, value),
            Op::Fixed(width) => (1, width.into()),
            Op::Vbr(width) => (2, width.into()),
            Op::Array => (3, 0),
            Op::Char6 => (4, 0),
            Op::Blob => (5, 0),
            Op::ExtArray(last) => (6, last),
        };
        Self { value, encoding }
    }
}

impl From<RawOp> for Op {
    fn from(RawOp { value, encoding }: RawOp) -> Self {
        match encoding {
            0 => Op::Literal(value),
            1 => Op::Fixed(value as u32),
            2 => Op::Vbr(value as u32),
            3 => Op::Array,
            4 => Op::Char6,
            5 => Op::Blob,
            // Only an LLVM with D150371 applied gets here.
            _ => Op::ExtArray(value),
        }
    }
}

/// A pointer and a length, as the shim passes them.
///
/// # Safety
///
/// Unless `len` is zero, `first` points to `len` values that outlive `'a`.
pub(crate) unsafe fn slice<'a, T>(first: *const T, len: usize) -> &'a [T] {
    // SAFETY: the caller's promise; C++ may pass null for an empty range, which a slice may not be.
    if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, len) } }
}

/// `bp_visitor`, with `T` for its `void *self`.
#[repr(C)]
pub(crate) struct Visitor<'a, T> {
    pub(crate) this: &'a mut T,
    pub(crate) enter: extern "C" fn(&mut T, u64, u32, u32, u32),
    pub(crate) skipped: extern "C" fn(&mut T, u64, u32),
    pub(crate) end: extern "C" fn(&mut T, u64),
    pub(crate) record:
        unsafe extern "C" fn(&mut T, u64, u32, u32, *const u64, usize, *const u8, usize),
    pub(crate) definition: unsafe extern "C" fn(&mut T, *const RawOp, usize),
    pub(crate) info_begin: extern "C" fn(&mut T),
    pub(crate) info_block: unsafe extern "C" fn(&mut T, u32, *const u8, usize),
    pub(crate) info_record_name: unsafe extern "C" fn(&mut T, u32, *const u8, usize),
    pub(crate) info_definition: unsafe extern "C" fn(&mut T, *const RawOp, usize),
    pub(crate) error: unsafe extern "C" fn(&mut T, u64, *const u8, usize),
    pub(crate) hazard: unsafe extern "C" fn(&mut T, *const u8, usize) -> bool,
}

#[repr(C)]
pub(crate) struct Writer {
    _opaque: [u8; 0],
}

unsafe extern "C" {
    pub(crate) fn bp_read(
        file: *const u8,
        size: usize,
        skip: *const u32,
        skips: usize,
        visitor: *mut c_void,
    );
    pub(crate) fn bp_writer_new(magic: *const u8) -> *mut Writer;
    pub(crate) fn bp_writer_enter(writer: *mut Writer, block: u32, width: u32);
    pub(crate) fn bp_writer_end(writer: *mut Writer);
    pub(crate) fn bp_writer_define(writer: *mut Writer, ops: *const RawOp, count: usize);
    pub(crate) fn bp_writer_record(
        writer: *mut Writer,
        id: u32,
        code: u32,
        operands: *const u64,
        count: usize,
        blob: *const u8,
        size: usize,
        unrolled: *const RawOp,
        unrolled_count: usize,
    );
    pub(crate) fn bp_writer_bytes(writer: *mut Writer, size: *mut usize) -> *const u8;
    pub(crate) fn bp_writer_free(writer: *mut Writer);
    #[allow(improper_ctypes, reason = "the shim only hands the answer's address back")]
    pub(crate) fn bp_thin(
        file: *const u8,
        size: usize,
        is_imported: bool,
        answer: &mut (bool, Vec<u8>),
        give: unsafe extern "C" fn(&mut (bool, Vec<u8>), bool, *const u8, usize),
    );
}
