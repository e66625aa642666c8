//! The signatures of intrinsics, from TableGen's definitions to the verifier's verdict.
//!
//! ```
//! use bitparity_ir::intrinsics::{AnyKind, Declared, Definition, Numbering, Signature, mangle};
//! use bitparity_ir::{Release, Type, Types};
//!
//! let release: Release = "22".parse()?;
//! let numbering = Numbering::of(release).expect("22 has one");
//! let codes = numbering.encode(&Definition {
//!     results: vec![Declared::Any(AnyKind::Integer)],
//!     parameters: vec![Declared::Value("token".into())],
//! })?;
//! assert_eq!(codes, [15, 1, 18]);
//!
//! let signature = Signature::new(&numbering.decode(&codes)?)?;
//! let mut types = Types::new(release);
//! let overloads = [types.intern(Type::Integer(64))?];
//! let function = signature.function_type(&mut types, &overloads)?;
//! assert_eq!(types.display(function).to_string(), "i64 (token)");
//! assert_eq!(mangle("llvm.coro.size", &types, &overloads)?, "llvm.coro.size.i64");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | In LLVM | Here |
//! |---|---|
//! | `ValueTypes.td`, `MVT` | [`ValueType`] |
//! | `IIT_Info` | [`Numbering`] |
//! | `TypeInfoGen`, `IntrinsicEmitter` | [`Numbering::encode`], [`Numbering::tables`] |
//! | `getIntrinsicInfoTableEntries` | [`Numbering::decode`], [`Numbering::decode_entry`] |
//! | `Intrinsic::getType`, `Intrinsic::getName` | [`Signature::function_type`], [`mangle`] |
//! | `matchIntrinsicSignature` | [`Signature::overloads_of`] |
//! | `lookupIntrinsicID` | [`Catalog::lookup`] |
//! | The verifier | [`verify`], [`check_place`] |
//!
//! No intrinsic's definition is built in: those belong to an installed LLVM.

mod catalog;
mod decode;
mod encode;
mod instantiate;
mod mangle;
mod matching;
mod numbering;
mod signature;
mod tables;
mod tokens;
mod value_type;
mod verify;

pub use bitparity_model::intrinsics::{
    AnyKind, Declared, Definition, Derivation, Descriptor, Intrinsic, Place, Tables, Usage,
};
pub use catalog::Catalog;
pub use decode::DecodeError;
pub use encode::EncodeError;
pub use instantiate::OverloadError;
pub use mangle::mangle;
pub use matching::Mismatch;
pub use numbering::Numbering;
pub use signature::Signature;
pub use tokens::{Misplaced, check_place};
pub use value_type::{NoSize, UnknownValueType, ValueType};
pub use verify::{Violation, verify};
