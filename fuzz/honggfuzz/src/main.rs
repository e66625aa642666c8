//! Every target under honggfuzz. The argument names the one to fuzz; `scripts/fuzz` runs this.

#![forbid(unsafe_code)]

use bitparity_fuzz::Engine;

fn main() {
    bitparity_fuzz::start(Engine::Honggfuzz, &std::env::args().nth(1).unwrap_or_default());
    loop {
        honggfuzz::fuzz(bitparity_fuzz::check);
    }
}
