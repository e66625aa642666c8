//! The worker that links LLVM. `bitparity` starts it, and finds it beside itself. With the
//! argument `mlir` it is the MLIR oracle.

use std::io;

use bitparity_linked::{Host, oracle};

fn main() -> io::Result<()> {
    bitparity_capi::trace_crashes();
    bitparity_engine::worker::serve(match std::env::args_os().nth(1) {
        None => oracle(Host::Worker),
        #[cfg(feature = "mlir")]
        Some(kind) if kind == "mlir" => bitparity_linked::mlir::oracle(),
        Some(kind) => {
            eprintln!("this worker was built without the oracle {}", kind.display());
            std::process::exit(2)
        }
    })
}
