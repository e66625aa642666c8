//! The part of LLVM's verifier that is modelled.

mod instructions;
mod symbols;

pub(crate) use instructions::operand_types;

use crate::Error;
use crate::module::Module;

/// Checks the symbols of a module, and the types of each instruction's operands. LLVM checks much more:
/// dominance, attributes, intrinsics and metadata among it.
pub fn verify(module: &Module) -> Result<(), Error> {
    symbols::symbols(module)?;
    module.symbols().try_for_each(|global| {
        instructions::body(module, global).map_err(|error| global.blame(error))
    })
}
