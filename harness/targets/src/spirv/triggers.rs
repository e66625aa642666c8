//! What a unit must have to show a fault of LLVM's.

use bitparity_model::types::{Type, TypeId};

use super::unit::element;
use super::{Constant, Function, Triple, Unit};

pub(super) fn is_odd(ty: &Type) -> bool {
    matches!(ty, Type::Integer(bits) if ![1, 8, 16, 32, 64].contains(bits))
}

pub(super) fn is_pointer(ty: &Type) -> bool {
    matches!(ty, Type::Pointer(_))
}

pub(super) fn is_aggregate(ty: &Type) -> bool {
    matches!(ty, Type::Struct { .. } | Type::Array { .. })
}

/// Whether LLVM may hold it as `undef` or `poison`.
pub(super) fn is_undefined(constant: &Constant) -> bool {
    match constant {
        Constant::Aggregate(parts) => !parts.is_empty() && parts.iter().all(is_undefined),
        _ => matches!(constant, Constant::Undef | Constant::Poison),
    }
}

/// Whether `test` holds for a constant, or for a part of one, with its type.
pub(super) fn has_part(unit: &Unit, test: impl Fn(&Type, &Constant) -> bool) -> bool {
    let mut next: Vec<_> = unit.constants().collect();
    while let Some((ty, constant)) = next.pop() {
        let ty = unit.ty(ty);
        if test(ty, constant) {
            return true;
        }
        if let Constant::Aggregate(parts) = constant {
            next.extend(
                parts.iter().enumerate().filter_map(|(at, part)| Some((element(ty, at)?, part))),
            );
        }
    }
    false
}

pub(super) fn has_nested_undefined(unit: &Unit) -> bool {
    has_part(unit, |ty, constant| {
        let is_it = |(at, part)| {
            is_undefined(part) && element(ty, at).is_some_and(|ty| is_aggregate(unit.ty(ty)))
        };
        matches!(constant, Constant::Aggregate(parts) if parts.iter().enumerate().any(is_it))
    })
}

/// Whether a kernel's variable has an array of no elements within another array.
pub(super) fn has_nested_empty_array(unit: &Unit) -> bool {
    let is_empty = |ty: &Type| matches!(ty, Type::Array { count: 0, .. });
    let is_it = |ty: &Type| matches!(*ty, Type::Array { count: 1.., element } if unit.holds(element, &is_empty));
    unit.triple != Triple::Vulkan && unit.globals.iter().any(|global| unit.holds(global.ty, &is_it))
}

/// The parameters of each `spirv.` type whose name ends so.
pub(super) fn handles<'u>(
    unit: &'u Unit,
    ending: &'u str,
) -> impl Iterator<Item = (&'u [TypeId], &'u [u32])> {
    unit.types.iter().filter_map(move |ty| match ty {
        Type::Target { name, types, integers }
            if name.ends_with(ending.as_bytes()) && !name.contains(&b'$') =>
        {
            Some((&types[..], &integers[..]))
        }
        _ => None,
    })
}

/// Padding is lowered to `i8`, and so is every narrower integer but `i1`.
pub(super) fn has_byte_constant_and_padding(unit: &Unit) -> bool {
    let mut constants = handles(unit, "IntegralConstant").flat_map(|(types, _)| types);
    handles(unit, "Padding").next().is_some()
        && constants.any(|&ty| matches!(unit.ty(ty), Type::Integer(2..=8)))
}

/// Of each image in a shader: its dimension, depth, arrayed, multisampled, sampled and format.
pub(super) fn images(unit: &Unit) -> impl Iterator<Item = [u32; 6]> {
    let all = handles(unit, "Image").filter(|_| unit.triple == Triple::Vulkan);
    all.filter_map(|(_, integers)| integers.try_into().ok())
}

pub(super) fn in_buffer(unit: &Unit, test: &dyn Fn(&Type) -> bool) -> bool {
    let handles = handles(unit, "VulkanBuffer").chain(handles(unit, "PushConstant"));
    let globals = unit.globals.iter().filter(|global| global.space > 10).map(|global| global.ty);
    handles
        .flat_map(|(types, _)| types.iter().copied())
        .chain(globals)
        .any(|ty| unit.holds(ty, test))
}

/// Whether the struct of a push constant is also part of a buffer, or of another push constant.
pub(super) fn shares_push_constant(unit: &Unit) -> bool {
    let contents = |ending| handles(unit, ending).flat_map(|(types, _)| types.iter().copied());
    let globals = unit.globals.iter().filter(|global| global.space == 13).map(|global| global.ty);
    let pushed: Vec<_> = contents("PushConstant").chain(globals).map(|ty| unit.ty(ty)).collect();
    let inner = pushed.iter().flat_map(|block| block.parts());
    contents("VulkanBuffer").chain(inner).any(|ty| unit.holds(ty, &|ty| pushed.contains(&ty)))
}

pub(super) fn signature(function: &Function) -> impl Iterator<Item = TypeId> {
    function
        .parameters
        .iter()
        .map(|parameter| parameter.ty)
        .chain(function.result.iter().map(|result| result.ty))
}

pub(super) fn pointed_to(unit: &Unit) -> impl Iterator<Item = &Function> {
    unit.constants().flat_map(|(_, constant)| constant.nested()).filter_map(|part| match part {
        Constant::Function(at) => Some(&unit.functions[*at]),
        _ => None,
    })
}
