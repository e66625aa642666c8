//! Which types may have no size, told from the case alone. An implementation that says so of any other
//! is wrong, and its case is not skipped.

use bitparity_model::types::{Type, TypeId};

/// No scalar takes more bits than this, with any alignment.
const SCALAR: u128 = 1 << 24;

/// Whether the parameters of a target type may be too few for its layout, or too large.
pub(crate) fn may_lack_layout(types: &[Type], ty: &Type) -> bool {
    let Type::Target { name, types: parts, integers } = ty else { return false };
    match (&*name.lossy(), &integers[..]) {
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

/// The same for any type of a text. Any named type may hold any other.
pub(crate) fn text_may_lack_size(text: &str) -> bool {
    let (mut in_named, mut in_others) = (1_u128, 1);
    for line in text.lines() {
        let mut pieces = line.split("= type").map(most_nested);
        in_others = pieces.next().unwrap_or(1).max(in_others);
        in_named = pieces.fold(in_named, u128::saturating_mul);
    }
    // The factor is for padding, and for the fields of structs.
    (SCALAR << 6).saturating_mul(in_named).saturating_mul(in_others) >> 64 != 0
        || ["Padding\"", "\"spirv.Type\"", "vector.tuple\""].iter().any(|name| text.contains(name))
}

/// The largest product of the counts of arrays and vectors that lie within each other.
fn most_nested(text: &str) -> u128 {
    let (mut open, mut most) = (Vec::<u128>::new(), 1);
    for (at, bracket) in text.match_indices(['[', '<', ']', '>']) {
        if matches!(bracket, "]" | ">") {
            open.pop();
            continue;
        }
        let rest = text[at + 1..].trim_start().trim_start_matches("vscale x ");
        let count = rest.split(|c: char| !c.is_ascii_digit()).next().and_then(|n| n.parse().ok());
        let product = open.last().unwrap_or(&1).saturating_mul(count.unwrap_or(1_u128).max(1));
        open.push(product);
        most = most.max(product);
    }
    most
}

#[cfg(test)]
mod tests {
    use super::text_may_lack_size;

    #[test]
    fn only_counts_that_multiply_make_a_text_doubtful() {
        assert!(!text_may_lack_size(&"@g = external global [256 x i8]\n".repeat(9)));
        assert!(text_may_lack_size("@g = external global [4294967296 x [4294967296 x i8]]"));
        assert!(text_may_lack_size(
            "%a = type [4294967296 x i8]\n@g = global [4294967296 x %a] undef"
        ));
    }
}
