//! Gives a fuzzer further edges, through the calls that a compiler's instrumentation would make.
//!
//! Only a build for a fuzzer has those functions to link with.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

/// Edges that the fuzzer counts like those of its own process. They last until the process ends.
pub struct Edges(Interface);

enum Interface {
    Counters(&'static [AtomicU8]),
    Guards(&'static [AtomicU32]),
}

unsafe extern "C" {
    fn __sanitizer_cov_8bit_counters_init(start: *const AtomicU8, end: *const AtomicU8);
    fn __sanitizer_cov_pcs_init(start: *const [usize; 2], end: *const [usize; 2]);
    fn __sanitizer_cov_trace_pc_guard_init(start: *const AtomicU32, end: *const AtomicU32);
    fn __sanitizer_cov_trace_pc_guard(guard: *const AtomicU32);
}

impl Edges {
    /// For libFuzzer, which reads and clears a counter for each edge after every input.
    pub fn counters(count: usize) -> Self {
        let counters = zeros::<AtomicU8>(count);
        if cfg!(fuzzing) {
            // It wants an address for each edge, and a flag on the first of each function.
            let place = |index| [Self::counters as *const () as usize, usize::from(index == 0)];
            let places = (0..count).map(place).collect::<Vec<_>>().leak().as_ptr_range();
            let counters = counters.as_ptr_range();
            // SAFETY: both lists have the same length, and are never freed.
            unsafe {
                __sanitizer_cov_8bit_counters_init(counters.start, counters.end);
                __sanitizer_cov_pcs_init(places.start, places.end);
            }
        }
        Self(Interface::Counters(counters))
    }

    /// For honggfuzz, which reads no counters when its target fetches the inputs itself.
    pub fn guards(count: usize) -> Self {
        let guards = zeros::<AtomicU32>(count);
        if cfg!(fuzzing) {
            let guards = guards.as_ptr_range();
            // SAFETY: the list is never freed.
            unsafe { __sanitizer_cov_trace_pc_guard_init(guards.start, guards.end) };
        }
        Self(Interface::Guards(guards))
    }

    /// Says that the current input has taken an edge.
    pub fn take(&self, index: usize) {
        match self.0 {
            Interface::Counters(counters) => counters[index].store(1, Relaxed),
            Interface::Guards(guards) => {
                if cfg!(fuzzing) {
                    // SAFETY: the fuzzer has numbered this guard.
                    unsafe { __sanitizer_cov_trace_pc_guard(&guards[index]) };
                }
            }
        }
    }
}

fn zeros<T: Default>(count: usize) -> &'static [T] {
    std::iter::repeat_with(T::default).take(count).collect::<Vec<_>>().leak()
}
