//! A fuzzer's allocator.

use bitparity_heap::Heap;

/// This keeps safe Rust's blocks from AddressSanitizer's allocator, which is slow. It must do so from the start:
/// LeakSanitizer does not look into mimalloc's blocks, and would miss a pointer there to one of its own.
#[global_allocator]
pub(crate) static HEAP: Heap = Heap::new(true);
