//! Small changes to a unit that take the trigger of a fault out of it.

use bitparity_model::types::{Type, TypeId};

use super::triggers::{is_odd, is_undefined, shares_push_constant};
use super::unit::{Constant, Global, Linkage, Step, Unit, element};

const PUSH_CONSTANT: u32 = 13;
const PRIVATE: u32 = 10;

pub(super) fn types(unit: &mut Unit, edit: impl Fn(&mut Type)) {
    let mut types = unit.types.to_vec();
    types.iter_mut().for_each(edit);
    unit.types = types.try_into().unwrap_or_else(|_| unit.types.clone());
}

/// Edits every constant and every part of one, the whole before its parts.
fn constants(unit: &mut Unit, edit: impl Fn(&Type, &mut Constant)) {
    let Unit { types, globals, functions, .. } = unit;
    let parameters: Vec<_> = functions.iter().map(|function| function.parameters.clone()).collect();
    let mut next: Vec<(TypeId, &mut Constant)> = Vec::new();
    next.extend(
        globals.iter_mut().filter_map(|global| Some((global.ty, global.initializer.as_mut()?))),
    );
    for function in functions {
        next.extend(function.result.iter_mut().map(|result| (result.ty, &mut result.value)));
        for step in &mut function.steps {
            if let Step::Call(callee, arguments) = step {
                next.extend(
                    parameters[*callee].iter().map(|parameter| parameter.ty).zip(arguments),
                );
            }
        }
    }
    while let Some((ty, constant)) = next.pop() {
        let ty = &types[ty.index()];
        edit(ty, constant);
        if let Constant::Aggregate(parts) = constant {
            next.extend(
                parts
                    .iter_mut()
                    .enumerate()
                    .filter_map(|(at, part)| Some((element(ty, at)?, part))),
            );
        }
    }
}

/// Makes a sampler of each target type whose name ends so.
pub(super) fn handle(unit: &mut Unit, ending: &str) {
    types(unit, |ty| {
        if matches!(ty, Type::Target { name, .. } if name.ends_with(ending.as_bytes()) && !name.contains(&b'$'))
        {
            *ty = Type::Target {
                name: "spirv.Sampler".into(),
                types: Vec::new(),
                integers: Vec::new(),
            };
        }
    });
}

/// Puts the byte that padding is lowered to in its place.
pub(super) fn padding(unit: &mut Unit) {
    types(unit, |ty| {
        if matches!(ty, Type::Target { name, .. } if name[..] == *b"spirv.Padding") {
            *ty = Type::Integer(8);
        }
    });
}

/// Edits the six numbers of each image in a shader.
pub(super) fn image(unit: &mut Unit, edit: fn(&mut [u32])) {
    types(unit, |ty| match ty {
        Type::Target { name, integers, .. } if name.ends_with(b"Image") && integers.len() == 6 => {
            edit(integers)
        }
        _ => {}
    });
}

/// Gives each vector of one element a second.
pub(super) fn lone_elements(unit: &mut Unit) {
    constants(unit, |ty, constant| {
        if let (Type::Vector { count: 1, .. }, Constant::Aggregate(parts)) = (ty, constant) {
            parts.extend_from_within(..);
        }
    });
    types(unit, |ty| {
        if let Type::Vector { count: count @ 1, .. } = ty {
            *count = 2;
        }
    });
}

/// Gives each array of no elements one.
pub(super) fn empty_arrays(unit: &mut Unit) {
    constants(unit, |ty, constant| {
        if let (Type::Array { count: 0, .. }, Constant::Aggregate(parts)) = (ty, constant) {
            parts.push(Constant::Null);
        }
    });
    types(unit, |ty| {
        if let Type::Array { count: count @ 0, .. } = ty {
            *count = 1;
        }
    });
}

pub(super) fn linkage(unit: &mut Unit, is_it: fn(&Global) -> bool) {
    unit.globals
        .iter_mut()
        .filter(|global| is_it(global))
        .for_each(|global| global.linkage = Linkage::Hidden);
}

/// Makes each undefined constant a zero, but for a whole initializer, which stands for none.
pub(super) fn undefined(unit: &mut Unit) {
    let before = unit.globals.clone();
    constants(unit, |ty, constant| {
        if is_undefined(constant) && !matches!(ty, Type::Target { .. }) {
            *constant = Constant::Null;
        }
    });
    for (global, before) in unit.globals.iter_mut().zip(before) {
        if before.initializer.as_ref().is_some_and(is_undefined) {
            *global = before;
        }
    }
}

/// Makes each address a null pointer.
pub(super) fn addresses(unit: &mut Unit) {
    constants(unit, |_, constant| {
        if matches!(constant, Constant::Global(_) | Constant::Function(_)) {
            *constant = Constant::Null;
        }
    });
}

/// Widens each integer to a standard width.
pub(super) fn odd_widths(unit: &mut Unit) {
    types(unit, |ty| match *ty {
        Type::Integer(bits) if is_odd(ty) => {
            *ty = Type::Integer(bits.clamp(8, 64).next_power_of_two())
        }
        _ => {}
    });
}

/// A `double` has the size of an `i64`, and the same alignment in every data layout.
pub(super) fn wide_integers(unit: &mut Unit) {
    types(unit, |ty| {
        if matches!(ty, Type::Integer(33..=64)) {
            *ty = Type::Double;
        }
    });
}

pub(super) fn packing(unit: &mut Unit) {
    types(unit, |ty| {
        if let Type::Struct { packed, .. } = ty {
            *packed = false;
        }
    });
}

/// Makes the variables private or, if that is not enough, the handles samplers.
pub(super) fn push_constants(unit: &mut Unit) {
    let pushed = unit.globals.iter_mut().filter(|global| global.space == PUSH_CONSTANT);
    pushed.for_each(|global| global.space = PRIVATE);
    if shares_push_constant(unit) {
        handle(unit, "PushConstant");
    }
}

pub(super) fn pushed_initializers(unit: &mut Unit) {
    for global in unit.globals.iter_mut().filter(|global| global.space == PUSH_CONSTANT) {
        (global.initializer, global.linkage) = (None, Linkage::Hidden);
    }
}
