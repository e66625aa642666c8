//! An allocator that is the system's until [`Heap::quicken`] is called, and mimalloc from then on.
//!
//! A case is many small allocations, which mimalloc makes in far less time. But `bitparity` is also the worker
//! that loads an LLVM, and whether a wild read of LLVM's crashes depends on what shares its heap. So only the
//! process that makes cases changes over.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use libmimalloc_sys::mi_any_heap_contains;
use mimalloc::MiMalloc;

/// The allocator.
#[derive(Default)]
pub struct Heap {
    /// A thread that has been handed a block of mimalloc's has also seen this set, so no ordering is needed.
    is_quick: AtomicBool,
}

impl Heap {
    /// One that is the system's.
    pub const fn new() -> Self {
        Self { is_quick: AtomicBool::new(false) }
    }

    /// Takes new blocks from mimalloc. Earlier ones stay the system's.
    pub fn quicken(&self) {
        self.is_quick.store(true, Relaxed);
    }

    #[inline]
    fn is_of_mimalloc(&self, block: *mut u8) -> bool {
        // SAFETY: the function takes any address.
        self.is_quick.load(Relaxed) && unsafe { mi_any_heap_contains(block.cast()) }
    }
}

/// Passes a call on to one of the two.
macro_rules! either {
    ($is_quick:expr, $($call:tt)*) => {
        if $is_quick { MiMalloc.$($call)* } else { System.$($call)* }
    };
}

// SAFETY: each call is passed on as it came, and a block goes back to the allocator that made it.
#[allow(unsafe_op_in_unsafe_fn, reason = "each body is one call with its own contract")]
unsafe impl GlobalAlloc for Heap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        either!(self.is_quick.load(Relaxed), alloc(layout))
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        either!(self.is_quick.load(Relaxed), alloc_zeroed(layout))
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        either!(self.is_of_mimalloc(block), dealloc(block, layout))
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        either!(self.is_of_mimalloc(block), realloc(block, layout, size))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[global_allocator]
    static HEAP: Heap = Heap::new();

    #[test]
    fn a_block_of_any_size_stays_with_the_allocator_that_made_it() {
        let blocks = || [1, 100, 10_000, 1 << 20, 100 << 20].map(|size| vec![7_u8; size]);
        let earlier = blocks();
        HEAP.quicken();
        for (blocks, is_later) in [(earlier, false), (blocks(), true)] {
            for mut block in blocks {
                assert_eq!(HEAP.is_of_mimalloc(block.as_mut_ptr()), is_later);
                block.reserve(block.len());
                assert_eq!(HEAP.is_of_mimalloc(block.as_mut_ptr()), is_later);
                assert_eq!(block.last(), Some(&7));
            }
        }
    }
}
