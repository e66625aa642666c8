//! The declarations of `llvm.cpp`.

use std::ffi::c_void;

use bitparity_protocol::file::Digest;

use crate::outcome::Outcome;
use crate::script::{Script, Step};

type Done<'a> = &'a mut dyn FnMut(&[u8]);

unsafe extern "C" {
    fn bench_decode(file: *const u8, size: usize, digest: &mut [u64; 2]) -> bool;
    fn bench_encode(
        magic: u32,
        steps: *const Step<'_>,
        count: usize,
        values: *const u64,
        done: unsafe extern "C" fn(*mut c_void, *const u8, usize),
        context: *mut c_void,
    );
}

pub(crate) fn decode(file: &[u8]) -> Outcome<Digest> {
    let mut sums = [0; 2];
    // SAFETY: the pointer and size are those of a slice, and `bench_digest` is two `u64`.
    let read = unsafe { bench_decode(file.as_ptr(), file.len(), &mut sums) };
    read.then_some(Digest { records: sums[0], checksum: sums[1] }).ok_or("LLVM rejects it".into())
}

pub(crate) fn encode(script: &Script<'_>, mut done: Done<'_>) -> Outcome<()> {
    unsafe extern "C" fn forward(done: *mut c_void, file: *const u8, size: usize) {
        // SAFETY: `done` is the reference passed below, and the rest is the writer's buffer.
        unsafe { (*done.cast::<Done<'_>>())(std::slice::from_raw_parts(file, size)) }
    }
    let Script { magic, steps, values, .. } = script;
    let (magic, done) = (u32::from_le_bytes(*magic), (&raw mut done).cast());
    // SAFETY: each step's range lies within `values`, and its blob within the file.
    unsafe { bench_encode(magic, steps.as_ptr(), steps.len(), values.as_ptr(), forward, done) };
    Ok(())
}
