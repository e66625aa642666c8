//! What LLVM and MLIR do not expose, held to the specification and to its own properties. The
//! target `spirv` compares the rest with them.

mod dialect;
mod functions;
mod limits;
mod queries;
mod registry;

use bitparity_spirv::{Environment, Id, Registry, Target};

fn kernel() -> Registry {
    Registry::new(Target::new(Environment::Spirv64))
}

#[track_caller]
fn lower(registry: &mut Registry, text: &str) -> Id {
    let ty = registry.parse(text).unwrap();
    registry.lower(ty).unwrap()
}
