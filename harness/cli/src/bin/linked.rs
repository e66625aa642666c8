//! The worker that links LLVM. `bitparity` starts it, and finds it beside itself.

use bitparity_linked::{Host, oracle};

fn main() -> std::io::Result<()> {
    bitparity_capi::trace_crashes();
    bitparity_engine::worker::serve(oracle(Host::Worker))
}
