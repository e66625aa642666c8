//! SPIR-V's types as MLIR has them, and the registry with which LLVM 22 lowers to SPIR-V.
//!
//! Both fill a [`Module`], which refuses what SPIR-V cannot express and works out the capabilities
//! and extensions that the rest needs.
//!
//! ```
//! use bitparity_spirv::{Constant, Environment, Global, Op, Registry, Target};
//!
//! let mut registry = Registry::new(Target::new(Environment::Spirv64));
//! let pair = registry.parse("{ i24, <2 x float> }")?;
//! let lowered = registry.lower(pair)?;
//! assert_eq!(registry.module()[lowered].op, Op::TypeStruct);
//!
//! let mut global = Global::new("origin", pair, 1);
//! global.initializer = Some(Constant::Null);
//! registry.global(&global)?;
//! assert_eq!(registry.module().words()[0], 0x0723_0203);
//! # Ok::<(), bitparity_spirv::Error>(())
//! ```
//!
//! | Upstream | Here |
//! |---|---|
//! | MLIR's `SPIRVTypes.cpp`, and the dialect's parser and printer | [`types`] |
//! | `VulkanLayoutUtils` | [`types::Types::lay_out`] |
//! | The types and variables of MLIR's `Serializer` | [`types::Types::serialize`] |
//! | LLVM's `SPIRVGlobalRegistry`, with an [`Id`] for each virtual register | [`Registry`] |
//! | Its queries | [`Module`]'s, in terms of ids |
//! | `SPIRVModuleAnalysis`, `SPIRVAsmPrinter` | [`Module::instructions`], [`Module::words`] |

#![forbid(unsafe_code)]

mod error;
pub mod limits;
mod module;
mod registry;
mod target;
pub mod types;

pub use error::{Error, Rule};
pub use module::{Id, Instruction, LowLevelType, Module, Operand, RegisterClass};
pub use registry::{Constant, Function, Global, Linkage, Passing, Registry, Role, SideTables};
pub use spirv::{
    AccessQualifier, Capability, CooperativeMatrixUse, Decoration, Dim, ImageFormat, Op,
    SamplerAddressingMode, SamplerFilterMode, Scope, StorageClass,
};
pub use target::{Environment, Extension, Target};
