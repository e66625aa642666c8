//! A `SmallVector` for LLVM to fill.

use std::mem::MaybeUninit;

use crate::abi::Ref;

const INLINE: usize = 128;

#[repr(C)]
struct SmallVector<T> {
    data: *mut T,
    len: u32,
    capacity: u32,
    inline: [MaybeUninit<T>; INLINE],
}

/// What `fill` returns, and what it leaves in an empty vector.
///
/// # Safety
///
/// `fill` treats its argument as a `SmallVectorImpl` of elements that are valid as `T`, and `T`
/// has at least 4 bytes, so that LLVM counts in 32 bits.
pub(super) unsafe fn filled<T: Copy, R>(fill: impl FnOnce(Ref) -> R) -> (R, Vec<T>) {
    let mut vector = MaybeUninit::<SmallVector<T>>::uninit();
    let vector = vector.as_mut_ptr();
    // SAFETY: the caller's promise. The vector does not move while it points into itself, and
    // LLVM takes any larger storage from `malloc`.
    unsafe {
        let inline = (&raw mut (*vector).inline).cast::<T>();
        ((*vector).data, (*vector).len, (*vector).capacity) = (inline, 0, INLINE as u32);
        let result = fill(vector.cast());
        let elements = std::slice::from_raw_parts((*vector).data, (*vector).len as usize).to_vec();
        if (*vector).data != inline {
            libc::free((*vector).data.cast());
        }
        (result, elements)
    }
}
