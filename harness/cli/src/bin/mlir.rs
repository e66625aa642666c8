//! The worker that links MLIR too. It is a program of its own, since loading MLIR would make every start
//! of the other a third slower.

#[path = "../program.rs"]
mod program;

fn main() -> std::io::Result<()> {
    program::BUILD.declare();
    bitparity_capi::trace_crashes();
    bitparity_engine::worker::serve(bitparity_linked::mlir::oracle())
}
