//! The validator's sets of rules.

use serde::{Deserialize, Serialize};

/// What the validator holds a module to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rules {
    /// The specification alone.
    Universal,
    /// Vulkan 1.3.
    Vulkan,
    /// The same, with the scalar block layout.
    VulkanScalar,
    /// The same, and a function may return a pointer: see [`Unit::resources`].
    VulkanScalarRelaxed,
}
