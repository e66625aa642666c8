//! The body that every fuzz target runs, under libFuzzer and under honggfuzz.
//!
//! | Variable | Effect |
//! |---|---|
//! | `BITPARITY_FUZZ_OUT` | The folder for counts and findings. Without it, findings go to `findings` |
//! | `BITPARITY_FUZZ_COUNTED` | A folder of inputs that are run, but not counted again |
//! | `BITPARITY_FUZZ_MEASURE` | Only run inputs, so that their coverage does not depend on their order |
//! | `BITPARITY_FUZZ_NO_BLOCKS` | Set no breakpoints in libLLVM, so that its blocks do not guide the fuzzer |

#![forbid(unsafe_code)]

mod blocks;
mod engine;
mod feedback;
mod heap;
mod oracle;
mod seeds;
mod session;
mod targets;

use std::cell::RefCell;

use bitparity_engine::Build;
pub use engine::Engine;
#[cfg(feature = "libfuzzer")]
#[doc(hidden)]
pub use libfuzzer_sys;
use session::Session;
pub use targets::Fuzzed;

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

/// Prepares to fuzz a target; or, if this process was started as a worker, serves and exits.
pub fn start(engine: Engine, fuzzed: Fuzzed) {
    // Its only worker is this very program.
    Build { commit: "", sources: "this-fuzzer" }.declare();
    oracle::serve_if_worker(fuzzed);
    SESSION.set(Some(Session::start(engine, fuzzed).unwrap_or_else(|error| {
        eprintln!("bitparity: {error}");
        std::process::exit(2)
    })));
}

/// Checks the case that `input` stands for. A new finding ends the process, which is what makes
/// the fuzzer keep the input.
pub fn check(input: &[u8]) {
    SESSION.with_borrow_mut(|session| {
        if let Err(why) = session.as_mut().expect("`start` comes first").check(input) {
            eprintln!("bitparity: {}", bitparity_engine::text::printable(&why.0));
            std::process::abort();
        }
    });
}

/// The libFuzzer entry points for one target.
#[macro_export]
macro_rules! libfuzzer {
    ($target:ident) => {
        $crate::libfuzzer_sys::fuzz_target!(
            init: $crate::start($crate::Engine::LibFuzzer, $crate::Fuzzed::$target),
            |input: &[u8]| $crate::check(input)
        );
    };
}
