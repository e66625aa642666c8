//! Makes cases.

use arbitrary::Unstructured;
use bitparity_model::module::{Function, Module, TargetInfo};
use bitparity_model::structured::{Form, Kind, SchemaField, Value};
use bitparity_model::types::{Type, TypeId};

use super::case::Case;
use super::{Data, Lifted};
use crate::Facts;
use crate::draw::Draw;
use crate::module::generate::{Palette, any_target, buildable, module};

const KEYS: &[&str] = &["layout", "canBeGlobal", "a", "", "ab", "b", "größe", "a key with spaces"];

pub(super) fn case(u: &mut Unstructured<'_>, facts: &Facts) -> Case {
    if u.one_in(2) && !facts.lacks_streams {
        return Case::Data(data(u));
    }
    let form = u.pick(&[Form::Schema, Form::Schema, Form::Schemaless]);
    let (targets, declares) = (!u.one_in(16), u.one_in(4));
    let mut module = module(u, facts, Palette { targets, wild: false, bodies: false });
    let mut parameters = Vec::new();
    for _ in 0..if targets { u.pick(&[1, 0, 2, 3, 9]) } else { 0 } {
        parameters.push(if declares && u.one_in(2) {
            declared(u, &mut module)
        } else {
            any_target(u, &mut module)
        });
    }
    let mut function = Function::default();
    let result = add(&mut module, Type::Void);
    function.symbol.ty = add(&mut module, Type::Function { result, parameters, variadic: false });
    module.functions.push(function);
    Case::Lifted(Lifted { module: buildable(module), form })
}

fn add(module: &mut Module, ty: Type) -> TypeId {
    module.types.push(ty);
    TypeId(module.types.len() as u32 - 1)
}

/// A target type with fields of the module's own, which LLVM may know better.
fn declared(u: &mut Unstructured<'_>, module: &mut Module) -> TypeId {
    let layout = match u.range(0, 3) {
        0 => Type::Pointer(0),
        1 => Type::Void,
        2 => Type::Integer(u.range(1, 130)),
        _ => Type::Array { count: u.range(0, 9).into(), element: add(module, Type::Float) },
    };
    let layout = add(module, layout);
    // Its integer sets it apart from every other type of the module.
    let (name, integers) =
        (u.pick(&["own", "own", "spirv.Own"]).into(), vec![module.types.len() as u32]);
    let of = add(module, Type::Target { name, types: Vec::new(), integers });
    module.target_infos.push(TargetInfo {
        of,
        layout,
        can_be_global: !u.one_in(3),
        has_zero_init: !u.one_in(3),
    });
    of
}

fn data(u: &mut Unstructured<'_>) -> Data {
    let (type_bits, abbreviated) = (u.range(1, 32), !u.one_in(4));
    let earlier_strings = (0..u.range(0, 3)).map(|_| match u.one_in(4) {
        // Offsets past 127 need a second chunk in a literal.
        true => "x".repeat(u.range(20, 300) as usize),
        false => u.pick(KEYS).into(),
    });
    let earlier_strings = earlier_strings.collect();
    let schema: Vec<SchemaField> = (0..u.pick(&[3, 1, 2, 0, 5, 12]))
        .map(|_| SchemaField {
            key: u.pick(KEYS).into(),
            kind: match u.range(0, 5) {
                0 => Kind::Type,
                1 => Kind::Integer(1),
                2 | 3 => Kind::Integer(u.pick(&[32, 33, 31, 63, 64, 65, 96, 97, 128, 129, 16, 17])),
                _ => Kind::Integer(u.range(1, 700)),
            },
        })
        .collect();
    let count = u.pick(&[1, 2, 2, 4, 0]);
    let mut value = |kind| match kind {
        Kind::Type => Value::Type(TypeId(u.boundary(type_bits, 1) as u32)),
        Kind::Integer(bits) => {
            let words = (0..bits).step_by(64).map(|start| u.boundary((bits - start).min(64), 1));
            Value::Integer { bits, words: words.collect() }
        }
    };

    let mut rows: Vec<Vec<_>> =
        (0..count).map(|_| schema.iter().map(|field| value(field.kind)).collect()).collect();
    if let Some(Value::Integer { bits, words }) = rows.iter_mut().flatten().next_back()
        && u.one_in(48)
    {
        // A word too many, or the first bit past the width.
        match words.last_mut() {
            Some(top) if *bits % 64 != 0 && !u.one_in(4) => *top |= 1 << (*bits % 64),
            _ => words.push(0),
        }
    }
    Data { schema, rows, abbreviated, type_bits, earlier_strings }
}
