//! What MLIR's `DataLayout` gives for a type, with its faults. A difference from LLVM is excused only
//! if it is exactly this.

use bitparity_model::types::{Type, TypeId};

use crate::layout::answer::MlirSizes;

/// MLIR reads these after the given specifiers. Of two for one thing it keeps the first.
const DEFAULTS: &str = "p:64:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128";

/// Of each specifier with this letter, the number after the letter and those after the colons.
fn specifiers(layout: &str, letter: char) -> impl Iterator<Item = (u64, Vec<u64>)> {
    layout.split('-').chain(DEFAULTS.split('-')).filter_map(move |specifier| {
        let mut numbers = specifier.strip_prefix(letter)?.split(':');
        let head = numbers.next().filter(|head| !head.is_empty()).unwrap_or("0");
        Some((head.parse().ok()?, numbers.map(|n| n.parse().ok()).collect::<Option<_>>()?))
    })
}

fn listed(layout: &str, letter: char, head: u64) -> Option<Vec<u64>> {
    specifiers(layout, letter).find(|(own, _)| *own == head).map(|(_, numbers)| numbers)
}

/// `alignments` are in bits: that of the ABI, and perhaps the preferred one.
fn scalar(bits: u64, alignments: &[u64]) -> Option<MlirSizes> {
    let abi_align = alignments.first()? / 8;
    let pref_align = alignments.get(1).map_or(abi_align, |bits| bits / 8);
    Some(MlirSizes { scalable: false, bits, abi_align, pref_align, index_bits: None })
}

fn natural(bits: u64) -> Option<MlirSizes> {
    let abi_align = bits.div_ceil(8).checked_next_power_of_two()?;
    Some(MlirSizes { scalable: false, bits, abi_align, pref_align: abi_align, index_bits: None })
}

/// `part` gives MLIR's own answer for a part of `ty`. None if a size passes 64 bits.
pub(super) fn predict(
    layout: &str,
    ty: &Type,
    part: impl Fn(TypeId) -> Option<MlirSizes>,
) -> Option<MlirSizes> {
    let float = |bits| listed(layout, 'f', bits).map_or(natural(bits), |own| scalar(bits, &own));
    let bytes = |sizes: MlirSizes| sizes.bits.div_ceil(8);
    match *ty {
        Type::Integer(bits) => {
            let widths = || specifiers(layout, 'i').map(|(width, _)| width);
            let wider = widths().filter(|&width| width >= bits.into()).min();
            scalar(bits.into(), &listed(layout, 'i', wider.or(widths().max())?)?)
        }
        Type::Half => float(16),
        Type::Float => float(32),
        Type::Double => float(64),
        Type::X86Fp80 => float(80),
        Type::Fp128 => float(128),
        Type::Bfloat => natural(16),
        Type::PpcFp128 => natural(128),
        Type::Pointer(space) => {
            let own = listed(layout, 'p', space.into()).or_else(|| listed(layout, 'p', 0))?;
            let (&bits, rest) = own.split_first()?;
            let index_bits = Some(*rest.get(2).unwrap_or(&bits) as u32);
            Some(MlirSizes { index_bits, ..scalar(bits, rest)? })
        }
        // MLIR documents this rounding.
        Type::Vector { count, element, scalable } => {
            let bits =
                u64::from(count).next_power_of_two().checked_mul(bytes(part(element)?) * 8)?;
            Some(MlirSizes { scalable, ..natural(bits)? })
        }
        Type::Array { count, element } => {
            let element = part(element)?;
            let stride = bytes(element).checked_next_multiple_of(element.abi_align)?;
            let bits = stride.checked_mul(count)?.checked_mul(8)?;
            Some(MlirSizes { bits, index_bits: None, ..element })
        }
        Type::Struct { ref fields, packed, .. } => {
            let (mut size, mut pref_align, mut scalable) = (0_u64, 1, false);
            for &field in fields {
                let field = part(field)?;
                let start =
                    size.checked_next_multiple_of(if packed { 1 } else { field.abi_align })?;
                size = start.checked_add(bytes(field))?;
                pref_align = field.abi_align.max(pref_align);
                scalable |= field.scalable;
            }
            let abi_align = if packed { 1 } else { pref_align };
            let bits = size.checked_next_multiple_of(abi_align)?.checked_mul(8)?;
            Some(MlirSizes { scalable, bits, abi_align, pref_align, index_bits: None })
        }
        _ => None,
    }
}
