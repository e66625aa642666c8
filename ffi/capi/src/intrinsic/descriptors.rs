//! What `getIntrinsicInfoTableEntries` gives, in the model's terms.

use std::ffi::c_uint;
use std::mem::MaybeUninit;

use bitparity_model::intrinsics::{AnyKind, Derivation, Descriptor};

use super::small_vector::filled;
use crate::abi::Ref;
use crate::api::Api;

/// `IITDescriptor`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Raw {
    kind: u32,
    field: u32,
    /// Initialized only for a vector.
    scalable: MaybeUninit<bool>,
}

/// The release that renumbered the kinds and repacked the fields.
const REPACKED: u32 = 23;

/// The enumerators of `IITDescriptorKind` after the first fourteen, which no release has changed.
fn later_kinds(major: u32) -> &'static str {
    match major {
        ..=16 => {
            "Argument Extend Trunc HalfVec SameVecWidth PtrTo PtrToElt VecOfAnyPtrsToElt VecElement \
             Subdivide2 Subdivide4 VecOfBitcastsToInt AMX PPCQuad AnyPtrToElt"
        }
        17..=20 => {
            "Argument Extend Trunc HalfVec SameVecWidth VecOfAnyPtrsToElt VecElement Subdivide2 \
             Subdivide4 VecOfBitcastsToInt AMX PPCQuad AArch64Svcount"
        }
        21..REPACKED => {
            "Argument Extend Trunc OneNthEltsVec SameVecWidth VecOfAnyPtrsToElt VecElement \
             Subdivide2 Subdivide4 VecOfBitcastsToInt AMX PPCQuad AArch64Svcount"
        }
        REPACKED.. => {
            "AMX PPCQuad AArch64Svcount WasmExternref WasmFuncref Overloaded Match Extend Trunc \
             OneNthEltsVec SameVecWidth VecElement Subdivide2 Subdivide4 VecOfBitcastsToInt \
             VecOfAnyPtrsToElt"
        }
    }
}

/// # Safety
///
/// `id` is that of an intrinsic, and `major` is the library's version.
pub(super) unsafe fn of(api: &Api, major: u32, id: c_uint) -> Option<Vec<Descriptor>> {
    type Plain = unsafe extern "C-unwind" fn(c_uint, Ref);
    /// The result is a tuple, which comes back through memory.
    type WithResult = unsafe extern "C-unwind" fn(c_uint, Ref) -> MaybeUninit<[usize; 4]>;
    // SAFETY: the caller's promise; each release is called with the type that it has.
    unsafe {
        let ((), raw) = filled::<Raw, _>(|vector| match major {
            ..REPACKED => (api.descriptors)(id, vector),
            _ => _ = std::mem::transmute::<Plain, WithResult>(api.descriptors)(id, vector),
        });
        raw.into_iter().map(|raw| convert(raw, major)).collect()
    }
}

/// # Safety
///
/// LLVM made `raw`.
unsafe fn convert(raw: Raw, major: u32) -> Option<Descriptor> {
    use Descriptor as D;
    let Raw { kind, field, scalable } = raw;
    let plain = [D::Void, D::VarArg, D::Mmx, D::Token, D::Metadata];
    let floats = [D::Half, D::Bfloat, D::Float, D::Double, D::Quad];
    Some(match kind as usize {
        at @ 0..5 => plain[at],
        at @ 5..10 => floats[at - 5],
        10 => D::Integer(field),
        // SAFETY: it is a vector.
        11 if unsafe { scalable.assume_init() } => D::ScalableVector(field),
        11 => D::Vector(field),
        12 if major <= 16 => D::TypedPointer(field),
        12 => D::Pointer(field),
        13 => D::Struct(field),
        at => later(later_kinds(major).split(' ').nth(at - 14)?, field, major)?,
    })
}

fn later(kind: &str, field: u32, major: u32) -> Option<Descriptor> {
    use AnyKind as K;
    use Descriptor as D;
    let index = if major < REPACKED { field >> 3 } else { field & 0xff };
    let (high, low) = (field >> 16, field & 0xffff);
    let derived = |how| D::Derived { of: index, how };
    Some(match kind {
        "AMX" => D::Amx,
        "PPCQuad" => D::PpcQuad,
        "AArch64Svcount" => D::Svcount,
        "WasmExternref" => D::Externref,
        "WasmFuncref" => D::Funcref,
        "Match" => derived(Derivation::Same),
        "Argument" if field & 7 == 7 => derived(Derivation::Same),
        "Argument" => {
            let kinds = [K::Type, K::Integer, K::Float, K::Vector, K::Pointer];
            D::Any { index, kind: *kinds.get(field as usize & 7)? }
        }
        // One nibble says whether it is a vector, and one what its scalars are.
        "Overloaded" => {
            let kind = match field >> 8 {
                0x00 => K::Type,
                0x01 => K::Integer,
                0x02 => K::Float,
                0x10 => K::Vector,
                0x11 => K::IntegerVector,
                0x12 => K::FloatVector,
                0x13 => K::PointerVector,
                0x21 => K::ScalarInteger,
                0x22 => K::ScalarFloat,
                0x23 => K::Pointer,
                _ => return None,
            };
            D::Any { index, kind }
        }
        "Extend" => derived(Derivation::Extended),
        "Trunc" => derived(Derivation::Truncated),
        "HalfVec" => derived(Derivation::Fraction(2)),
        "OneNthEltsVec" => D::Derived { of: low, how: Derivation::Fraction(high.try_into().ok()?) },
        "VecElement" => derived(Derivation::Element),
        "Subdivide2" => derived(Derivation::Subdivided2),
        "Subdivide4" => derived(Derivation::Subdivided4),
        "VecOfBitcastsToInt" => derived(Derivation::Bitcast),
        "PtrTo" => derived(Derivation::PointerTo),
        "PtrToElt" => derived(Derivation::PointerToElement),
        "SameVecWidth" => D::SameWidth(index),
        "VecOfAnyPtrsToElt" if major < REPACKED => D::PointerVector { index: high, of: low },
        "VecOfAnyPtrsToElt" => D::PointerVector { index: low, of: high },
        "AnyPtrToElt" => D::ElementPointer { index: high, of: low },
        _ => return None,
    })
}
