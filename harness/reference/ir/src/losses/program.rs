//! What an earlier release lacks in what a module says.

use super::list::{Fate, List, first};
use crate::Release;
use crate::module::{
    Attribute, AttributesId, ConstantKind, Flags, Id, Instruction, MetadataId, Module, Opcode,
    Payload,
};
use crate::records::attributes::Class;
use crate::records::instructions::{FLAG_WORDS, OPERATIONS};
use crate::records::shapes::Form;
use crate::release::Rule;
use crate::text::payloads::memory_read_by;

pub(super) fn survey(module: &Module, list: &mut List) {
    for global in module.symbols() {
        attributes(module, global.attributes, global.origin.bit(), list);
        if global.preferred_alignment.is_some() {
            list.add(23, Fate::Dropped, global.origin.bit(), || "`prefalign`".into());
        }
        if global.code_model != 0 {
            list.add(18, Fate::Dropped, global.origin.bit(), || "`code_model`".into());
        }
        let Some(body) = &global.body else { continue };
        for (id, own) in body.walk() {
            let bit = body.origin(id).bit();
            attributes(module, own.attributes, bit, list);
            instruction(
                module,
                own,
                body.operands(own).last().map(|&last| module.type_of(global, last)),
                bit,
                list,
            );
        }
    }
    for (id, constant) in module.constants.iter() {
        if let ConstantKind::Expression(expression) = &constant.kind {
            let bit = module.constants.origin(id, Default::default())[0].bit();
            opcode(expression.opcode, bit, list);
        }
    }
    (0..module.metadata.len()).for_each(|index| fields(module, MetadataId::new(index), list));
}

fn attributes(module: &Module, id: Option<AttributesId>, bit: Option<u64>, list: &mut List) {
    let table = &module.attributes;
    for attribute in table.list(id).iter().flat_map(|&(_, set)| table.set(set)) {
        let Attribute::Known(kind, payload) = attribute else { continue };
        let word = kind.word();
        list.add(*kind.majors().start(), Fate::Refused, bit, || format!("the attribute `{word}`"));
        if let (Class::Memory, &Payload::Number(number)) = (kind.class(), payload) {
            let is_kept = |release| memory_read_by(number, module.release(), release);
            if !is_kept(list.release) {
                let since = first(|release| release > list.release && is_kept(release));
                list.add(since, Fate::Misread, bit, || {
                    "a `memory` that tells more kinds apart".into()
                });
            }
        }
    }
}

fn opcode(opcode: Opcode, bit: Option<u64>, list: &mut List) {
    if !opcode.is_in(list.release) {
        let since = first(|release| opcode.is_in(release));
        list.add(since, Fate::Refused, bit, || format!("`{}`", opcode.word()));
    }
}

/// `last` is the type of its last operand.
fn instruction(
    module: &Module,
    own: &Instruction,
    last: Option<crate::TypeId>,
    bit: Option<u64>,
    list: &mut List,
) {
    let word = own.opcode.word();
    opcode(own.opcode, bit, list);
    if let Some(&(operation, since)) =
        OPERATIONS.get(usize::from(own.variant)).filter(|_| own.opcode == Opcode::AtomicRmw)
    {
        list.add(since, Fate::Refused, bit, || format!("`atomicrmw {operation}`"));
    }
    let types = &module.types;
    let is_vector = |ty| types.scalar(ty) != ty;
    if own.flags.contains(Flags::ATOMIC) && (is_vector(own.ty) || last.is_some_and(is_vector)) {
        let since = first(|release| release.has(Rule::AtomicVectors));
        list.add(since, Fate::Refused, bit, || format!("an atomic `{word}` of a vector"));
    }
    let mut lost =
        own.flags & own.opcode.allowed(Release::MAIN) & !own.opcode.allowed(list.release);
    // Before these flags, any that is set was `inbounds`.
    let is_bounded = own.flags.contains(Flags::INBOUNDS);
    lost.set(Flags::NUSW, lost.contains(Flags::NUSW) && !is_bounded);
    for (flag, bits) in FLAG_WORDS {
        if !lost.contains(bits) {
            continue;
        }
        lost.remove(bits);
        let since = first(|release| own.opcode.allowed(release).contains(bits));
        let (fate, how) = match own.opcode {
            Opcode::GetElementPtr if !is_bounded => (Fate::Misread, " as `inbounds`"),
            Opcode::AtomicRmw => (Fate::Refused, ""),
            _ => (Fate::Dropped, ""),
        };
        list.add(since, fate, bit, || format!("`{flag}` on `{word}`{how}"));
    }
}

fn fields(module: &Module, id: MetadataId, list: &mut List) {
    let Some(node) = module.metadata.node(id).filter(|node| node.kind.is_in(list.release)) else {
        return;
    };
    let (shape, release) = (node.kind.shape(), list.release);
    for field in node.kind.fields().iter().filter(|field| !release.reaches(field.first)) {
        let column = shape.column(field.column);
        let exists = field.only.is_none_or(|(other, bits, are_set)| {
            (node.word(shape.column(other)) & bits != 0) == are_set
        });
        let is_set = match column.form {
            Form::Narrow | Form::Wide => field.part_of(node.word(column)) != field.default,
            _ => node.reference(column).is_some(),
        };
        if exists && is_set {
            let (name, word, bit) =
                (field.name, node.kind.word(), module.metadata.origin(id).bit());
            list.add(field.first, Fate::Dropped, bit, || format!("the `{name}` of a !{word}"));
        }
    }
}
