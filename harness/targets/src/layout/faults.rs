//! Answers of LLVM's that are wrong whatever the other side says.
//!
//! Each is recognised from the case and from LLVM's own answers. The implementation's word is
//! never enough: it must give the error or the right answer besides, or the difference is its own.

use bitparity_model::types::{Type, TypeId};
use bitparity_protocol::{Finding, Kind, Outcome, Role};

use super::answer::{Measured, Size, Sizes, Traits};
use super::case::{Layout, describe};
use super::doubtful::may_lack_size;

fn fault(culprit: Role, signature: &str, summary: String) -> Finding {
    Finding::new(Kind::Invalid, format!("{culprit}: {signature}"), summary).blame(culprit)
}

fn sizes(measured: &Measured) -> Option<&Sizes> {
    match &measured.size {
        Size::Sized(sizes) => Some(sizes),
        _ => None,
    }
}

fn is_undefined(measured: &Measured, kind: &str) -> bool {
    matches!(&measured.size, Size::Undefined(why) if why.kind() == kind)
}

fn layout_type(measured: &Measured) -> Option<&str> {
    measured.target.as_ref()?.layout.as_deref()
}

/// LLVM keeps each native width in a byte.
pub(super) fn in_traits(case: &Layout, ours: &Traits, theirs: &Traits) -> Option<Finding> {
    let widths = || {
        let lists = case.datalayout.split('-').filter(|specifier| !specifier.starts_with("ni"));
        let lists = lists.filter_map(|specifier| specifier.strip_prefix('n'));
        lists.flat_map(|list| list.split(':')).filter_map(|width| width.parse::<u32>().ok())
    };
    let (right, wrong) = (ours.widest_native, theirs.widest_native);
    let truncated = right != wrong
        && widths().max() == Some(right)
        && widths().map(|width| width % 256).max() == Some(wrong);
    truncated.then(|| {
        let layout = &case.datalayout;
        let summary = format!("the widest native integer of {layout:?} is {wrong}, not {right}");
        fault(Role::Oracle, "a native width is cut to 8 bits", summary).sides(right, wrong)
    })
}

/// LLVM once printed a struct's whole definition where it is a target type's parameter, which its
/// own parser refuses.
pub(super) fn in_text(ours: &str, theirs: &str) -> Option<Finding> {
    (ours != theirs && ours == without_inner_definitions(theirs)).then(|| {
        let summary = format!("`{ours}` is printed as `{theirs}`");
        fault(Role::Oracle, "a parameter is printed as a definition", summary).sides(ours, theirs)
    })
}

/// Drops each ` = type ...` that stands within brackets.
fn without_inner_definitions(text: &str) -> String {
    let (mut kept, mut depth, mut quoted) = (String::new(), 0_usize, false);
    // The depth of the definition that is being dropped.
    let mut dropping = None;
    for (at, c) in text.char_indices() {
        match c {
            '"' => quoted = !quoted,
            _ if quoted => {}
            ' ' if depth > 0 && text[at..].starts_with(" = type ") => {
                dropping = dropping.or(Some(depth));
            }
            ',' | ')' if dropping == Some(depth) => dropping = None,
            _ => {}
        }
        match c {
            '(' | '{' | '[' | '<' if !quoted => depth += 1,
            ')' | '}' | ']' | '>' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        kept.extend(dropping.is_none().then_some(c));
    }
    kept
}

/// Whether the implementation sees an overflow in a scalable type that this oracle cannot size.
pub(super) fn beyond_the_oracle(
    case: &Layout,
    id: TypeId,
    ours: &Measured,
    theirs: &Measured,
) -> bool {
    is_undefined(ours, "overflow")
        && may_lack_size(&case.types, id)
        && sizes(theirs).is_some_and(|sizes| sizes.bits.is_none())
}

pub(super) fn in_type(
    case: &Layout,
    id: TypeId,
    ours: &Measured,
    oracle: &[Outcome<Measured>],
) -> Option<Finding> {
    let theirs = oracle[id.index()].accepted()?;
    let upstream = |signature: &str, what: String| {
        fault(Role::Oracle, signature, format!("{} {what}", describe(case, id)))
    };
    let ty = &case.types[id.index()];
    if let Some((bits, least)) = smaller_than_its_parts(ty, theirs, oracle) {
        let what = format!("has {bits} bits, but its parts take {least}");
        if is_undefined(ours, "overflow") {
            return Some(upstream("a size overflows silently", what).sides("an error", bits));
        }
        let summary =
            format!("there is no error, though for the oracle {} {what}", describe(case, id));
        return Some(fault(Role::Implementation, "an overflow is not reported", summary));
    }
    if let Type::Target { name, types, integers } = ty
        && let Some(wrong) = layout_type(theirs).filter(|&ty| ty != "ptr" && ty != "void")
        && let Some(cause) = bad_parameters(case, &name.lossy(), types, integers, ours, wrong)
    {
        let finding =
            upstream(&format!("{} {cause}", name.lossy()), format!("{cause}, and gets `{wrong}`"));
        return Some(finding.sides(layout_type(ours).unwrap_or("an error"), wrong));
    }
    let is_scalable_array = |part: TypeId| {
        let measured = oracle[part.index()].accepted().and_then(sizes);
        matches!(case.types[part.index()], Type::Array { .. })
            && measured.is_some_and(|s| s.scalable)
    };
    if matches!(ty, Type::Struct { .. })
        && (ours.size == Size::Unsized && sizes(theirs).is_some())
        && ty.parts().any(is_scalable_array)
    {
        let what = "is given a size, though no other struct that mixes in a scalable type is";
        return Some(upstream("a struct hides a scalable type in an array", what.into()));
    }
    let (ours, theirs) = (sizes(ours)?, sizes(theirs)?);
    let is_vector = matches!(ty, Type::Vector { .. } | Type::Target { .. });
    (is_vector && takes_a_smaller_vectors_specifier(case, ours, theirs)).then(|| {
        let what = format!("is aligned to {} bytes, as a far smaller vector is", theirs.abi_align);
        upstream("a vector's size is cut to 32 bits to find its alignment", what)
            .sides(ours.abi_align, theirs.abi_align)
    })
}

/// The oracle's size of an aggregate and the sum of its sizes of the parts, if that is more.
fn smaller_than_its_parts(
    ty: &Type,
    whole: &Measured,
    oracle: &[Outcome<Measured>],
) -> Option<(u64, u128)> {
    let copies = match ty {
        Type::Array { count, .. } => *count,
        Type::Struct { .. } => 1,
        _ => return None,
    };
    let bytes = |part: TypeId| sizes(oracle[part.index()].accepted()?)?.alloc_bytes.map(u128::from);
    let bits = sizes(whole)?.bits?;
    let least = ty.parts().map(bytes).sum::<Option<u128>>()?.saturating_mul(8 * u128::from(copies));
    (u128::from(bits) < least).then_some((bits, least))
}

/// What LLVM did to get the layout type `wrong`.
fn bad_parameters(
    case: &Layout,
    name: &str,
    types: &[TypeId],
    integers: &[u32],
    ours: &Measured,
    wrong: &str,
) -> Option<&'static str> {
    let (missing, invalid) =
        (is_undefined(ours, "missing-parameter"), is_undefined(ours, "invalid-parameter"));
    match (name, integers) {
        ("spirv.Padding" | "dx.Padding", []) | ("spirv.Type", [] | [_] | [_, _]) => {
            missing.then_some("reads a missing parameter out of bounds")
        }
        ("spirv.Type", &[_, (1..), (0x80_0001..), ..]) => {
            invalid.then_some("makes an integer type that is too wide")
        }
        ("spirv.Type", &[_, size @ (0x2000_0000..), width @ (1..), ..]) => {
            let array = |bits: u64| format!("[{} x i{width}]", bits / u64::from(width));
            let bits = u64::from(size) * 8;
            let right = layout_type(ours) == Some(&array(bits));
            (right && wrong == array(bits % (1 << 32))).then_some("cuts its size to 32 bits")
        }
        ("riscv.vector.tuple", &[fields]) if invalid => match case.types[types.first()?.index()] {
            Type::Vector { count, scalable: true, .. } => match count.max(8).checked_mul(fields) {
                None => Some("cuts its element count to 32 bits"),
                Some(0) => Some("makes a vector of no elements"),
                Some(_) => None,
            },
            _ => Some("takes any type for a scalable vector"),
        },
        _ => None,
    }
}

fn takes_a_smaller_vectors_specifier(case: &Layout, ours: &Sizes, theirs: &Sizes) -> bool {
    let Some(bits) = ours.bits.filter(|&bits| bits >> 32 != 0) else { return false };
    let specifiers = || case.datalayout.split('-');
    let mut listed = specifiers().filter_map(|specifier| {
        let (size, _) = specifier.strip_prefix('v')?.split_once(':')?;
        if size.is_empty() { Some(0) } else { size.parse().ok() }
    });
    let natural = [bits.div_ceil(8).next_power_of_two(); 2];
    let [our_alignments, their_alignments] = [ours, theirs].map(|s| [s.abi_align, s.pref_align]);
    theirs.bits.is_none_or(|their_bits| their_bits == bits)
        && our_alignments != their_alignments
        && (our_alignments == natural || specifiers().any(|specifier| specifier == "ve"))
        && (matches!(bits as u32, 64 | 128) || listed.any(|size: u32| size == bits as u32))
}
