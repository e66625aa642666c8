//! Shares the work on a large module among threads.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::thread::{self, Builder, Scope, ScopedJoinHandle};

/// The limits of nesting are made for the stack of a main thread.
const STACK: usize = 8 << 20;

/// How many threads to use for work that is worth `most` of them.
pub(crate) fn threads(most: usize) -> usize {
    match most {
        ..2 => 1,
        _ => thread::available_parallelism().map_or(1, NonZero::get).min(most),
    }
}

/// None if the system gives no more threads.
pub fn start<'s, R: Send + 's>(
    scope: &'s Scope<'s, '_>,
    work: impl FnOnce() -> R + Send + 's,
) -> Option<ScopedJoinHandle<'s, R>> {
    Builder::new().stack_size(STACK).spawn_scoped(scope, work).ok()
}

/// Its result. Its panic goes on here.
pub fn finish<R>(thread: ScopedJoinHandle<'_, R>) -> R {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}
