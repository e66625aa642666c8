//! The value types in which definitions are written.

use std::str::FromStr;

use super::Descriptor;

/// A value type of `ValueTypes.td`, read from its name there.
///
/// Any well-formed name of an integer or a vector is one, whether or not a release defines it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueType {
    /// For a vector, [`Descriptor::Vector`] or [`Descriptor::ScalableVector`].
    pub(super) vector: Option<Descriptor>,
    /// What it or its element is to a signature, if signatures can say it at all.
    pub(super) scalar: Option<Descriptor>,
    bits: Result<u64, NoSize>,
}

/// Why a value type has no size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoSize {
    /// `token`.
    #[error("a token never reaches code generation, and has no size")]
    Token,
    /// `iAny` and its like.
    #[error("an overloaded type has no size")]
    Overloaded,
    /// `iPTR`.
    #[error("the size of a pointer depends on the target")]
    TargetDependent,
    /// Metadata, `isVoid`, references and the like.
    #[error("it is no value with bits")]
    Abstract,
}

/// A text that names no [`ValueType`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no value type")]
pub struct UnknownValueType(String);

impl ValueType {
    /// Its size in bits; if it is scalable, for each unit of `vscale`.
    pub fn bits(self) -> Result<u64, NoSize> {
        self.bits
    }
}

impl FromStr for ValueType {
    type Err = UnknownValueType;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = scalar(name).or_else(|| vector(name)).or_else(|| tuple(name));
        found.ok_or_else(|| UnknownValueType(name.into()))
    }
}

/// A positive number as a name spells it.
fn number(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))
}

fn scalar(name: &str) -> Option<ValueType> {
    use Descriptor as D;
    let (scalar, bits) = match name {
        "f16" => (Some(D::Half), Ok(16)),
        "bf16" => (Some(D::Bfloat), Ok(16)),
        "f32" => (Some(D::Float), Ok(32)),
        "f64" => (Some(D::Double), Ok(64)),
        "f128" => (Some(D::Quad), Ok(128)),
        "ppcf128" => (Some(D::PpcQuad), Ok(128)),
        "x86mmx" => (Some(D::Mmx), Ok(64)),
        "x86amx" => (Some(D::Amx), Ok(8192)),
        "aarch64svcount" => (Some(D::Svcount), Ok(16)),
        "token" => (Some(D::Token), Err(NoSize::Token)),
        "MetadataVT" => (Some(D::Metadata), Err(NoSize::Abstract)),
        "externref" => (Some(D::Externref), Err(NoSize::Abstract)),
        "funcref" => (Some(D::Funcref), Err(NoSize::Abstract)),
        // In a signature these two stand for `{}` and `...`.
        "OtherVT" => (Some(D::Struct(0)), Err(NoSize::Abstract)),
        "isVoid" => (Some(D::VarArg), Err(NoSize::Abstract)),
        "untyped" | "aarch64mfp8" => (None, Ok(8)),
        "c64" => (None, Ok(64)),
        "f80" => (None, Ok(80)),
        "c128" => (None, Ok(128)),
        "amdgpuBufferFatPointer" => (None, Ok(160)),
        "amdgpuBufferStridedPointer" => (None, Ok(192)),
        "i64x8" => (None, Ok(512)),
        "Glue" | "FlagVT" | "exnref" | "spirvbuiltin" => (None, Err(NoSize::Abstract)),
        "iPTR" | "cPTR" => (None, Err(NoSize::TargetDependent)),
        "Any" | "iAny" | "fAny" | "vAny" | "pAny" | "iPTRAny" => (None, Err(NoSize::Overloaded)),
        _ => {
            let width = number(name.strip_prefix('i')?)?;
            (Some(D::Integer(width)), Ok(width.into()))
        }
    };
    Some(ValueType { vector: None, scalar, bits })
}

/// `v4i32` or `nxv4i32`.
fn vector(name: &str) -> Option<ValueType> {
    let fixed = name.strip_prefix("nx").unwrap_or(name);
    let rest = fixed.strip_prefix('v')?;
    let (count, element) = rest.split_at(rest.find(['i', 'f', 'b'])?);
    let (count, element) = (number(count)?, scalar(element)?);
    let shape = if fixed == name { Descriptor::Vector } else { Descriptor::ScalableVector };
    let bits = Ok(element.bits.ok()? * u64::from(count));
    Some(ValueType { vector: Some(shape(count)), scalar: element.scalar, bits })
}

/// `riscv_nxv4i8x3`.
fn tuple(name: &str) -> Option<ValueType> {
    let (field, count) = name.strip_prefix("riscv_")?.rsplit_once('x')?;
    let bits = vector(field)?.bits.ok()?.checked_mul(number(count)?.into())?;
    Some(ValueType { vector: None, scalar: None, bits: Ok(bits) })
}
