//! Builds constants through LLVM's API, which checks nothing: a constant that does not fit its type
//! is declined.

use bitparity_model::module::{ConstantId, Module, Value};
use bitparity_model::types::{Type, TypeId};
use bitparity_protocol::Rejection;

use super::common::Failure;
use crate::abi::Ref;
use crate::context::{Context, TypeRef};

const MISFIT: Failure = Failure::Declined("a constant does not fit its type");
/// `TargetExtType::HasZeroInit`.
const HAS_ZERO_INIT: u32 = 1;

pub(super) struct Constants<'a, 'c> {
    context: &'c Context,
    plain: &'a Module,
    types: &'a [TypeRef<'c>],
    /// The variables, and the functions.
    symbols: [&'a [Ref]; 2],
    built: Vec<Option<Ref>>,
}

impl<'a, 'c> Constants<'a, 'c> {
    pub(super) fn new(
        context: &'c Context,
        plain: &'a Module,
        types: &'a [TypeRef<'c>],
        symbols: [&'a [Ref]; 2],
    ) -> Self {
        Self { context, plain, types, symbols, built: vec![None; plain.constants.len()] }
    }

    /// A constant of the type `expected`. Each step goes to a part of that, so the recursion ends.
    pub(super) fn build(&mut self, id: ConstantId, expected: TypeRef<'c>) -> Result<Ref, Failure> {
        let constant = self.plain.constants.get(id.index()).ok_or(MISFIT)?;
        self.types.get(constant.ty.index()).filter(|own| own.0 == expected.0).ok_or(MISFIT)?;
        if let Some(built) = self.built[id.index()] {
            return Ok(built);
        }
        let (api, ty) = (self.context.api, &self.plain.types[constant.ty.index()]);
        let symbol =
            |kind: usize, index: u32| self.symbols[kind].get(index as usize).copied().ok_or(MISFIT);
        // SAFETY: the type is alive and of the kind that each call needs.
        let built = unsafe {
            match (&constant.value, ty) {
                (Value::Zero, Type::X86Mmx | Type::X86Amx) => return Err(MISFIT),
                (Value::Zero, Type::Target { .. })
                    if !(api.has_property)(expected.0, HAS_ZERO_INIT) =>
                {
                    return Err(
                        Rejection::new(Some("constant-type"), "it lacks HasZeroInit").into()
                    );
                }
                (Value::Zero, _) => (api.const_null)(expected.0),
                (Value::Undef, _) => (api.const_undef)(expected.0),
                (Value::Poison, _) => (api.const_poison)(expected.0),
                (Value::Bits(words), &Type::Vector { count: count @ ..=0xffff, element, .. }) => {
                    self.aggregate(
                        &vec![self.number(words, element)?; count as usize],
                        constant.ty,
                    )?
                }
                (Value::Bits(words), _) => self.number(words, constant.ty)?,
                (Value::String(bytes), _) => match api.long_string {
                    Some(string) => string(self.context.raw, bytes.as_ptr().cast(), bytes.len(), 1),
                    None => (api.const_string)(
                        self.context.raw,
                        bytes.as_ptr().cast(),
                        bytes.len() as u32,
                        1,
                    ),
                },
                (
                    Value::Data(elements),
                    Type::Array { element, .. } | Type::Vector { element, .. },
                ) => {
                    let parts = elements.iter().map(|&bits| self.number(&[bits], *element));
                    self.aggregate(&parts.collect::<Result<Vec<_>, _>>()?, constant.ty)?
                }
                (
                    Value::Aggregate(parts),
                    Type::Array { .. } | Type::Vector { .. } | Type::Struct { .. },
                ) => {
                    let types: Vec<TypeId> = ty.parts().collect();
                    let parts = parts.iter().zip(types.iter().cycle());
                    let parts = parts.map(|(&part, ty)| self.build(part, self.types[ty.index()]));
                    let parts = parts.collect::<Result<Vec<_>, _>>()?;
                    self.aggregate(&parts, constant.ty)?
                }
                (&Value::Variable(index), _) => symbol(0, index)?,
                (&Value::Function(index), _) => symbol(1, index)?,
                _ => return Err(MISFIT),
            }
        };
        // SAFETY: it is a live constant.
        (unsafe { (api.type_of)(built) } == expected.0).then_some(()).ok_or(MISFIT)?;
        self.built[id.index()] = Some(built);
        Ok(built)
    }

    /// `parts` have the types of the parts of `id`.
    fn aggregate(&self, parts: &[Ref], id: TypeId) -> Result<Ref, Failure> {
        let (api, start, count) = (self.context.api, parts.as_ptr(), parts.len() as u32);
        // SAFETY: the parts are live constants, as many as the type has.
        unsafe {
            match &self.plain.types[id.index()] {
                Type::Struct { fields, .. } if fields.len() == parts.len() => {
                    Ok((api.const_struct)(self.types[id.index()].0, start, count))
                }
                Type::Array { element, .. } => {
                    let element = self.types[element.index()].0;
                    Ok(match api.long_array {
                        Some(array) => array(element, start, count.into()),
                        None => (api.const_array)(element, start, count),
                    })
                }
                Type::Vector { .. } if count > 0 => Ok((api.const_vector)(start, count)),
                _ => Err(MISFIT),
            }
        }
    }

    fn number(&self, words: &[u64], id: TypeId) -> Result<Ref, Failure> {
        let (api, ty) = (self.context.api, self.types[id.index()]);
        let plain = &self.plain.types[id.index()];
        let is_float = matches!(plain, Type::Half | Type::Bfloat | Type::Float | Type::Double)
            || matches!(plain, Type::X86Fp80 | Type::Fp128 | Type::PpcFp128);
        if !is_float && !matches!(plain, Type::Integer(_)) {
            return Err(MISFIT);
        }
        let words = [words, &[0, 0]].concat();
        // SAFETY: the types and the parsed module are alive, and the words come with their count.
        unsafe {
            // No cast from an integer folds to this type.
            if *plain == Type::PpcFp128 {
                let text = format!("@0 = global ppc_fp128 0xM{:016X}{:016X}", words[0], words[1]);
                let module = self.context.parse(&text).map_err(|_| MISFIT)?;
                return Ok((api.initializer)((api.first_variable)(module.0)));
            }
            let integer =
                (api.integer_type)(self.context.raw, (api.primitive_bits)(ty.0).least as u32);
            let bits = (api.const_integer)(integer, words.len() as u32, words.as_ptr());
            Ok(if is_float { (api.const_bit_cast)(bits, ty.0) } else { bits })
        }
    }
}
