//! What is wrong in MLIR's SPIR-V dialect, by cause.

use super::Dialect;
use crate::spirv::verdict::Upstream;

pub(super) static MLIR: Upstream<Dialect> = Upstream { name: "MLIR", faults: &[], unchecked: &[], deduces_needs: false };
