//! The verifier's rules for a function that is an intrinsic by its name.

use super::mangle::Mangled;
use super::{DecodeError, Intrinsic, Mismatch, OverloadError, Signature, Usage, mangle};
use crate::release::Rule;
use crate::{TypeId, Types};

/// What the verifier refuses. Each message reads on from the intrinsic's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The function's type is not the intrinsic's.
    #[error(transparent)]
    Signature(#[from] Mismatch),
    /// The name does not spell the function's overload types; this one does. LLVM's parser and
    /// bitcode reader rename such a function, so only one made through the API is refused.
    #[error("is named `{0}` with these types")]
    Name(String),
    /// No name spells them.
    #[error("has no name with these types: {0}")]
    Unnamable(#[from] OverloadError),
    /// It has a body.
    #[error("cannot be defined")]
    Defined,
    /// It is used otherwise than in a call of its own type.
    #[error("can only be called, and only with its own type")]
    Use,
    /// The intrinsic's own descriptors are no signature.
    #[error("has no valid signature: {0}")]
    Descriptors(#[from] DecodeError),
}

/// Judges a function with this name and type, which [`Catalog::lookup`](super::Catalog::lookup)
/// says is `intrinsic`. Before LLVM 23 its name and type matter only if it is called.
///
/// What single intrinsics ask of their arguments is not modelled.
pub fn verify(
    intrinsic: &Intrinsic,
    name: &str,
    types: &mut Types,
    function: TypeId,
    usage: Usage,
) -> Result<(), Violation> {
    match usage {
        Usage::Defined => return Err(Violation::Defined),
        Usage::Miscalled | Usage::AddressTaken => return Err(Violation::Use),
        Usage::Declared if !types.release().has(Rule::VerifiedDeclarations) => return Ok(()),
        Usage::Declared | Usage::Called => {}
    }
    let overloads = Signature::new(&intrinsic.descriptors)?.overloads_of(types, function)?;
    match Mangled::new(&intrinsic.name, types, &overloads)?.is(name) {
        true => Ok(()),
        false => Err(Violation::Name(mangle(&intrinsic.name, types, &overloads)?)),
    }
}
