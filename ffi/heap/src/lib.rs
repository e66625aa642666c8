//! An allocator that can change between the system's and mimalloc while a program runs.
//!
//! A case is many small allocations, which mimalloc makes in far less time. But `bitparity` and each fuzzer are
//! also the worker that loads an LLVM, and whether a wild read of LLVM's crashes depends on what shares its heap.
//! So only the process that makes cases uses mimalloc.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use libmimalloc_sys::mi_any_heap_contains;
use mimalloc::MiMalloc;

/// The allocator.
pub struct Heap {
    is_quick: AtomicBool,
    /// A thread that has been handed a block of mimalloc's has also seen this set.
    has_been_quick: AtomicBool,
}

impl Heap {
    /// One that starts with mimalloc, or else with the system's.
    pub const fn new(is_quick: bool) -> Self {
        Self { is_quick: AtomicBool::new(is_quick), has_been_quick: AtomicBool::new(is_quick) }
    }

    /// Says where new blocks come from. Earlier ones stay where they are.
    pub fn set_quick(&self, is_quick: bool) {
        self.has_been_quick.fetch_or(is_quick, Relaxed);
        self.is_quick.store(is_quick, Release);
    }

    #[inline]
    fn is_of_mimalloc(&self, block: *mut u8) -> bool {
        // SAFETY: the function takes any address.
        self.has_been_quick.load(Relaxed) && unsafe { mi_any_heap_contains(block.cast()) }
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
        either!(self.is_quick.load(Acquire), alloc(layout))
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        either!(self.is_quick.load(Acquire), alloc_zeroed(layout))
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
    static HEAP: Heap = Heap::new(false);

    #[test]
    fn a_block_of_any_size_stays_with_the_allocator_that_made_it() {
        let blocks = || [1, 100, 10_000, 1 << 20, 100 << 20].map(|size| vec![7_u8; size]);
        let made = [false, true, false].map(|is_quick| {
            HEAP.set_quick(is_quick);
            (blocks(), is_quick)
        });
        for (blocks, is_quick) in made {
            for mut block in blocks {
                assert_eq!(HEAP.is_of_mimalloc(block.as_mut_ptr()), is_quick);
                block.reserve(block.len());
                assert_eq!(HEAP.is_of_mimalloc(block.as_mut_ptr()), is_quick);
                assert_eq!(block.last(), Some(&7));
            }
        }
    }
}
