//! The small mistakes that a producer makes in a declaration.

use arbitrary::Unstructured;
use bitparity_model::types::{Name, Type, TypeId};

use super::overloads::Maker;
use crate::draw::Draw;
use crate::intrinsic::Known;
use crate::intrinsic::naive::Naive;

/// The function type `right`, after one mistake.
pub(super) fn in_function(maker: &mut Maker, right: TypeId, overloads: &[TypeId]) -> TypeId {
    let Type::Function { mut result, mut parameters, mut variadic } = maker.naive.get(right) else {
        return right;
    };
    let (at, has_any) = (maker.u.index(parameters.len().max(1)), !parameters.is_empty());
    match maker.u.range(0, 15) {
        0..4 if has_any => parameters[at] = maker.near(parameters[at]),
        4 if has_any => parameters.truncate(at),
        5 if has_any => parameters.swap(0, at),
        6 if has_any => parameters[at] = maker.naive.add(Type::Token),
        7 => parameters.push(maker.scalar()),
        8 => variadic = !variadic,
        9 => result = maker.naive.add(Type::Void),
        // An overload type is changed wherever it stands, but what follows from it is not.
        10..13 if !overloads.is_empty() => {
            let old = maker.u.pick(overloads);
            let new = if maker.u.one_in(4) { maker.any(1) } else { maker.near(old) };
            let places = parameters.iter_mut().chain([&mut result]);
            places.filter(|place| **place == old).for_each(|place| *place = new);
        }
        _ => result = maker.near(result),
    }
    maker.naive.add(Type::Function { result, parameters, variadic })
}

/// The name `right` of the intrinsic `base`, after one mistake.
pub(super) fn in_name(
    u: &mut Unstructured<'_>,
    right: String,
    base: &str,
    known: &Known,
) -> String {
    match u.range(0, 5) {
        0 => base.into(),
        1 => right + u.pick(&[".i32", ".", ".0", "x"]),
        2 => {
            let stem = right.rsplit_once('.').map(|(stem, _)| stem);
            stem.filter(|stem| stem.contains('.')).unwrap_or(base).into()
        }
        3 => right.replacen(".p", ".p0i", 1).replacen(".v", ".nxv", 1).replacen("32", "64", 1),
        // Part of the way to a longer intrinsic, where LLVM's search may lose the shorter one.
        _ => {
            let at = known.intrinsics.iter().position(|known| known.name == base).unwrap_or(0);
            let next = &known.intrinsics[(at + 1).min(known.intrinsics.len() - 1)].name;
            let end = next.len().saturating_sub(u.index(6)).max("llvm.".len());
            next.get(..end).unwrap_or(base).to_string() + u.pick(&["", ".i32"])
        }
    }
}

/// A guess at the mangled name. Where it is wrong, the case is one of a wrong name.
pub(super) fn name(naive: &Naive, base: &str, overloads: &[TypeId]) -> String {
    overloads.iter().fold(base.into(), |name, &id| format!("{name}.{}", suffix(naive, id)))
}

fn suffix(naive: &Naive, id: TypeId) -> String {
    let ty = naive.get(id);
    let parts: String = ty.parts().map(|part| suffix(naive, part)).collect();
    match ty {
        Type::Integer(bits) => format!("i{bits}"),
        Type::Pointer(space) => format!("p{space}"),
        Type::Half => "f16".into(),
        Type::Bfloat => "bf16".into(),
        Type::Float => "f32".into(),
        Type::Double => "f64".into(),
        Type::Vector { count, scalable: false, .. } => format!("v{count}{parts}"),
        Type::Vector { count, .. } => format!("nxv{count}{parts}"),
        Type::Array { count, .. } => format!("a{count}{parts}"),
        Type::Struct { name: Some(Name::Text(name)), .. } => format!("s_{}s", name.lossy()),
        Type::Struct { .. } => format!("sl_{parts}s"),
        Type::Target { name, .. } => format!("t{}t", name.lossy()),
        _ => "f128".into(),
    }
}
