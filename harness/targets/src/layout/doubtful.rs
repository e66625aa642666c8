//! Which types may have no size, told from the case alone. An implementation that says so of any other
//! is wrong, and its case is not skipped.

use bitparity_model::types::{Type, TypeId};

/// No scalar takes more bits than this, with any alignment.
const SCALAR: u128 = 1 << 24;

/// Whether the parameters of a target type may be too few for its layout, or too large.
pub(crate) fn may_lack_layout(types: &[Type], ty: &Type) -> bool {
    let Type::Target { name, types: parts, integers } = ty else { return false };
    match (name.as_str(), &integers[..]) {
        ("spirv.Padding" | "dx.Padding", integers) => integers.is_empty(),
        ("spirv.Type", &[_, _, width, ..]) => width > 1 << 23,
        ("riscv.vector.tuple", &[fields, ..]) => {
            match parts.first().and_then(|id| types.get(id.index())) {
                Some(&Type::Vector { count, scalable: true, .. }) => {
                    count.max(8).checked_mul(fields).is_none_or(|count| count == 0)
                }
                _ => true,
            }
        }
        (name, _) => ["spirv.Type", "riscv.vector.tuple"].contains(&name),
    }
}

/// Whether a type holds such a target type, or so many scalars that its size may pass 64 bits. A
/// type's parts come before it.
pub(crate) fn may_lack_size(types: &[Type], id: TypeId) -> bool {
    let mut most: Vec<u128> = Vec::new();
    for ty in types.iter().take(id.index() + 1) {
        let parts = ty.parts().map(|part| most.get(part.index()).copied().unwrap_or(u128::MAX));
        // A part may be padded, and so may the whole.
        let sum = parts.fold(SCALAR, |sum, part| sum.saturating_add(part.saturating_mul(2)));
        most.push(match *ty {
            _ if may_lack_layout(types, ty) => u128::MAX,
            Type::Array { count, .. } => sum.saturating_mul(count.max(1).into()),
            Type::Vector { count, .. } => sum.saturating_mul(count.into()),
            Type::Target { ref integers, .. } => integers
                .iter()
                .fold(sum, |sum, &number| sum.saturating_add(u128::from(number) << 8)),
            _ => sum,
        });
    }
    most.last().is_some_and(|&bits| bits >> 64 != 0)
}

/// The same for any type of a text.
pub(crate) fn text_may_lack_size(text: &str) -> bool {
    let counts = text.split(['[', '<']).skip(1).filter_map(|rest| {
        let rest = rest.trim_start().trim_start_matches("vscale x ");
        rest[..rest.find(|c: char| !c.is_ascii_digit())?].parse::<u128>().ok()
    });
    counts.fold(SCALAR * text.len() as u128, |bits, count| bits.saturating_mul(count.max(1))) >> 64
        != 0
        || ["Padding\"", "\"spirv.Type\"", "vector.tuple\""].iter().any(|name| text.contains(name))
}
