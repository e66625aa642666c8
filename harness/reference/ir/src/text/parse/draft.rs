//! An instruction as it is being read.

use super::state::Grouped;
use crate::TypeId;
use crate::module::{Bundle, Instruction, Value};

pub(super) struct Draft {
    pub(super) instruction: Instruction,
    pub(super) operands: Vec<Value>,
    pub(super) types: Vec<TypeId>,
    pub(super) indices: Vec<u32>,
    pub(super) bundles: Vec<Bundle>,
    pub(super) attributes: Grouped,
}

impl Draft {
    pub(super) fn new(instruction: Instruction) -> Self {
        let (operands, types, indices, bundles, attributes) = Default::default();
        Self { instruction, operands, types, indices, bundles, attributes }
    }
}
