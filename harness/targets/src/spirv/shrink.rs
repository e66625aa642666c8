//! Smaller units.

use bitparity_model::types::{Type, TypeId};

use super::unit::element;
use super::{Constant, Function, Global, Linkage, Step, Unit};
use crate::shrink::{cuts, edited, shorter, smaller};

/// The unit without some of its functions, globals or resources. What is left may have a flaw.
pub(super) fn with_fewer_parts(unit: &Unit) -> Vec<Unit> {
    let mut all = Vec::new();
    let with = |edit: &dyn Fn(&mut Unit)| edited(unit, edit);
    all.extend(cuts(unit.functions.len()).map(|cut| with(&|u| remove(u, 0..0, cut.clone()))));
    all.extend(cuts(unit.globals.len()).map(|cut| with(&|u| remove(u, cut.clone(), 0..0))));
    all.extend(shorter(&unit.resources).map(|resources| Unit { resources, ..unit.clone() }));
    all
}

pub(super) fn smaller_units(unit: &Unit) -> impl Iterator<Item = Unit> {
    let mut all = with_fewer_parts(unit);
    let with = |edit: &dyn Fn(&mut Unit)| edited(unit, edit);
    all.extend(shorter(&unit.extensions).map(|extensions| Unit { extensions, ..unit.clone() }));
    for (at, function) in unit.functions.iter().enumerate() {
        all.extend(
            simpler_functions(function).into_iter().map(|f| with(&|u| u.functions[at] = f.clone())),
        );
        all.extend(cuts(function.parameters.len()).map(|cut| {
            with(&|u| {
                u.functions[at].parameters.drain(cut.clone());
                for step in u.functions.iter_mut().flat_map(|function| &mut function.steps) {
                    if let Step::Call(callee, arguments) = step
                        && *callee == at
                    {
                        arguments.drain(cut.clone());
                    }
                }
            })
        }));
    }
    for (at, global) in unit.globals.iter().enumerate() {
        let plain = Global { linkage: Linkage::External, ..global.clone() };
        let simpler = [
            Global { initializer: None, ..global.clone() },
            Global { constant: false, align: None, ..global.clone() },
            plain,
        ];
        all.extend(
            simpler
                .into_iter()
                .filter(|g| g != global)
                .map(|g| with(&|u| u.globals[at] = g.clone())),
        );
    }
    all.extend(with_smaller_values(unit));
    all.into_iter().filter(|unit| unit.flaw().is_none()).map(compacted)
}

fn simpler_functions(function: &Function) -> Vec<Function> {
    let mut all = vec![
        Function { result: None, ..function.clone() },
        Function { entry: false, ..function.clone() },
        Function { linkage: Linkage::External, ..function.clone() },
        edited(function, |f| {
            f.parameters.iter_mut().for_each(|p| (p.pointee, p.byval) = (None, false))
        }),
    ];
    all.extend(shorter(&function.steps).map(|steps| Function { steps, ..function.clone() }));
    all.retain(|other| other != function);
    all
}

/// Removes globals and functions. Their addresses become null, and their calls go.
fn remove(unit: &mut Unit, globals: std::ops::Range<usize>, functions: std::ops::Range<usize>) {
    let moved = |at: usize, cut: &std::ops::Range<usize>| {
        (!cut.contains(&at)).then(|| if at < cut.start { at } else { at - cut.len() })
    };
    unit.globals.drain(globals.clone());
    unit.functions.drain(functions.clone());
    let mut constants: Vec<&mut Constant> =
        unit.globals.iter_mut().flat_map(|g| &mut g.initializer).collect();
    for function in &mut unit.functions {
        function.steps.retain_mut(|step| match step {
            Step::Call(callee, _) => moved(*callee, &functions).map(|at| *callee = at).is_some(),
            Step::Sampler(_) => true,
        });
        constants.extend(function.result.iter_mut().map(|result| &mut result.value));
        for step in &mut function.steps {
            if let Step::Call(_, arguments) = step {
                constants.extend(arguments);
            }
        }
    }
    while let Some(constant) = constants.pop() {
        match constant {
            Constant::Global(at) => {
                *constant = moved(*at, &globals).map_or(Constant::Null, Constant::Global)
            }
            Constant::Function(at) => {
                *constant = moved(*at, &functions).map_or(Constant::Null, Constant::Function)
            }
            Constant::Aggregate(parts) => constants.extend(parts),
            _ => {}
        }
    }
}

/// A type, and the constant of it if there is one.
type Slot = (TypeId, Option<Constant>);

fn with_smaller_values(unit: &Unit) -> Vec<Unit> {
    let mut types = unit.types.to_vec();
    let mut edits: Vec<Unit> = Vec::new();
    let mut each = |ty, constant: Option<&Constant>, put: &dyn Fn(&mut Unit, Slot)| {
        let slots = smaller_slots(&mut types, ty, constant);
        edits.extend(slots.into_iter().map(|slot| edited(unit, |u| put(u, slot))));
    };
    for (at, global) in unit.globals.iter().enumerate() {
        each(global.ty, global.initializer.as_ref(), &|u, slot| {
            (u.globals[at].ty, u.globals[at].initializer) = slot
        });
    }
    for (at, &ty) in unit.resources.iter().enumerate() {
        each(ty, None, &|u, (ty, _)| u.resources[at] = ty);
    }
    for (at, function) in unit.functions.iter().enumerate() {
        if let Some(result) = &function.result {
            each(result.ty, Some(&result.value), &|u, (ty, value)| {
                u.functions[at].result = value.map(|value| super::Value { ty, value });
            });
        }
        for (place, parameter) in function.parameters.iter().enumerate() {
            each(parameter.ty, None, &|u, (ty, _)| u.functions[at].parameters[place].ty = ty);
            if let Some(pointee) = parameter.pointee {
                each(pointee, None, &|u, (ty, _)| {
                    u.functions[at].parameters[place].pointee = Some(ty)
                });
            }
        }
        for (step, call) in function.steps.iter().enumerate() {
            let Step::Call(callee, arguments) = call else { continue };
            for (place, argument) in arguments.iter().enumerate() {
                each(
                    unit.functions[*callee].parameters[place].ty,
                    Some(argument),
                    &|u, (ty, value)| {
                        u.functions[*callee].parameters[place].ty = ty;
                        if let (Step::Call(_, arguments), Some(value)) =
                            (&mut u.functions[at].steps[step], value)
                        {
                            arguments[place] = value;
                        }
                    },
                );
            }
        }
    }
    let table = types.try_into().ok();
    edits
        .into_iter()
        .filter_map(|unit| Some(Unit { types: Clone::clone(table.as_ref()?), ..unit }))
        .collect()
}

/// Smaller types and constants for one place. The new types are added to `types`.
fn smaller_slots(types: &mut Vec<Type>, id: TypeId, constant: Option<&Constant>) -> Vec<Slot> {
    let mut ty = types[id.index()].clone();
    let parts: &[Constant] =
        if let Some(Constant::Aggregate(parts)) = constant { parts } else { &[] };
    let of_part = |at: usize| parts.get(at).or(constant).cloned();
    let rebuilt = |parts: Vec<Constant>| match constant {
        Some(Constant::Aggregate(_)) => Some(Constant::Aggregate(parts)),
        other => other.cloned(),
    };
    let add = |types: &mut Vec<Type>, ty| {
        types.push(ty);
        TypeId(types.len() as u32 - 1)
    };
    let inner = ty.parts().enumerate().map(|(at, part)| (part, of_part(at)));
    let mut slots: Vec<Slot> = inner.collect();
    slots.extend(
        parts
            .iter()
            .enumerate()
            .skip(1)
            .filter_map(|(at, part)| Some((element(&ty, at)?, Some(part.clone())))),
    );
    match constant {
        Some(Constant::Bits(bits)) => {
            slots.extend(smaller(*bits).map(|bits| (id, Some(Constant::Bits(bits)))))
        }
        Some(Constant::Null) | None => {}
        Some(_) => slots.push((id, Some(Constant::Null))),
    }
    if let Type::Struct { name: name @ Some(_), .. } = &mut ty {
        *name = None;
        slots.push((add(types, ty.clone()), constant.cloned()));
    }
    let is_number =
        matches!(ty, Type::Integer(_) | Type::Half | Type::Bfloat | Type::Float | Type::Double);
    let mut reshaped: Vec<(Type, Option<Constant>)> = Vec::new();
    let shortened = |count: u64| rebuilt(parts.iter().take(count as usize).cloned().collect());
    match &ty {
        _ if is_number && ty != Type::Integer(32) => {
            reshaped.push((Type::Integer(32), constant.cloned()))
        }
        &Type::Array { count, element } => {
            reshaped.extend(
                smaller(count)
                    .filter(|&n| n > 0)
                    .map(|count| (Type::Array { count, element }, shortened(count))),
            );
        }
        &Type::Vector { count: 3.., element, scalable } => {
            reshaped.push((Type::Vector { count: 2, element, scalable }, shortened(2)))
        }
        Type::Struct { fields, packed, .. } => {
            let structure = |fields, packed| Type::Struct { name: None, fields, packed };
            let mut rests = shorter(parts);
            reshaped.extend(shorter(fields).map(|fields| {
                (structure(fields, *packed), rebuilt(rests.next().unwrap_or_default()))
            }));
            reshaped.extend(packed.then(|| (structure(fields.clone(), false), constant.cloned())));
        }
        _ => {}
    }
    let is_uniform = !matches!(ty, Type::Struct { .. });
    for (at, part) in ty.parts().enumerate() {
        for (smaller, value) in smaller_slots(types, part, of_part(at).as_ref()) {
            let mut whole = ty.clone();
            whole.parts_mut().nth(at).into_iter().for_each(|part| *part = smaller);
            let replaced = parts.iter().enumerate().map(|(place, old)| {
                value.as_ref().filter(|_| is_uniform || place == at).unwrap_or(old)
            });
            let value = rebuilt(replaced.cloned().collect());
            // A step that changes nothing, or only copies one element over the others, leads nowhere.
            if smaller != part || !is_uniform && value.as_ref() != constant {
                reshaped.push((whole, value));
            }
        }
    }
    slots.extend(reshaped.into_iter().map(|(ty, constant)| (add(types, ty), constant)));
    slots
}

/// The same unit, with only the types that it uses in its table, each once.
pub(super) fn compacted(mut unit: Unit) -> Unit {
    let old = std::mem::take(&mut unit.types);
    let mut is_used = vec![false; old.len()];
    unit.type_slots().for_each(|id| is_used[id.index()] = true);
    for at in (0..old.len()).rev() {
        if is_used[at] {
            old[at].parts().for_each(|part| is_used[part.index()] = true);
        }
    }
    let (mut types, mut places) = (Vec::new(), vec![TypeId(0); old.len()]);
    for at in (0..old.len()).filter(|&at| is_used[at]) {
        let ty = old[at].map_parts(|part| places[part.index()]);
        let place = types.iter().position(|other| *other == ty).unwrap_or_else(|| {
            types.push(ty);
            types.len() - 1
        });
        places[at] = TypeId(place as u32);
    }
    unit.type_slots().for_each(|id| *id = places[id.index()]);
    Unit { types: types.try_into().expect("a part of a valid table is valid"), ..unit }
}
