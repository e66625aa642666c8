//! The program's allocator.

use bitparity_heap::Heap;

#[global_allocator]
pub(crate) static HEAP: Heap = Heap::new(false);
