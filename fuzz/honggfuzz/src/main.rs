//! Every target under honggfuzz. The argument names the one to fuzz; `scripts/fuzz` runs this.

#![forbid(unsafe_code)]

use bitparity_fuzz::{Engine, Fuzzed};

fn main() {
    let name = std::env::args().nth(1).unwrap_or_default();
    let Some(&fuzzed) = Fuzzed::ALL.iter().find(|fuzzed| fuzzed.target.name == name) else {
        eprintln!("bitparity: there is no target {name:?}");
        std::process::exit(2)
    };
    bitparity_fuzz::start(Engine::Honggfuzz, fuzzed);
    loop {
        honggfuzz::fuzz(bitparity_fuzz::check);
    }
}
