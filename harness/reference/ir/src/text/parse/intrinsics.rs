//! The attributes that LLVM gives the declaration of an intrinsic, whatever a text or a file says.

use super::state::Parser;
use crate::module::{Attribute, AttributeSetId, GlobalKind, Integer, Module, Payload, Slot};
use crate::release::Rule;
use crate::{Type, TypeId, facts, scalar_bits};

/// Gives each intrinsic that a module declares the attributes that its release has for it, as LLVM's
/// parser and reader do. clang's own differ a little.
///
/// Later releases leave a wrong declaration as it is. The facts have no signatures, so the only mistake
/// that is seen here is a number in place of a pointer.
pub fn reset_intrinsics(module: &mut Module) {
    for index in 0..module.order.len() {
        let global = &module.globals[module.order[index]];
        let texts = facts::intrinsic(&global.name, module.release())
            .filter(|_| global.kind == GlobalKind::Function);
        let (Some(texts), Type::Function { result, parameters, .. }) =
            (texts, module.types[global.ty].clone())
        else {
            continue;
        };
        let texts: Vec<_> = texts.collect();
        let is_pointer =
            |ty: TypeId| matches!(module.types[module.types.scalar(ty)], Type::Pointer(_));
        let is_misdeclared = texts
            .iter()
            .skip(2)
            .zip(&parameters)
            .any(|(text, &ty)| text.contains("captures(") && !is_pointer(ty));
        if is_misdeclared && module.release().has(Rule::MisdeclaredIntrinsicsKept) {
            continue;
        }
        let slots = [(Slot::Function, result), (Slot::Result, result)].into_iter();
        let slots = slots.chain((0..).map(Slot::Parameter).zip(parameters));
        let sets = slots
            .zip(texts)
            .filter_map(|((slot, ty), text)| Some((slot, set(module, text, ty)?)))
            .collect();
        module.globals[module.order[index]].attributes = module.attributes.add_list(sets);
    }
}

fn set(module: &mut Module, text: &str, ty: TypeId) -> Option<AttributeSetId> {
    let bits = scalar_bits(&module.types[module.types.scalar(ty)]);
    let mut parser = Parser::new(text, module).ok()?;
    let mut attributes: Vec<_> = std::iter::from_fn(|| parser.attribute(false).ok()?).collect();
    for attribute in &mut attributes {
        if let (Attribute::Known(_, Payload::Ranges(ranges)), Some(bits)) = (attribute, bits) {
            ranges
                .as_flattened_mut()
                .iter_mut()
                .for_each(|end| *end = Integer::wrapping(bits, &end.signed()));
        }
    }
    module.attributes.add_set(attributes)
}
