//! Variables and functions at the edge of the rules. Each breaks at most one, if it can be helped:
//! the validator names only the first.

use bitparity_model::types::{Type, TypeId};

use super::{BFLOAT16, Caller, Generator, Place};
use crate::draw::Draw;
use crate::spirv::{Constant, Function, Global, Linkage, Parameter, Step};

const UNIFORM_CONSTANT: u32 = 2;
const WORKGROUP: u32 = 3;
const INPUT: u32 = 7;
const OUTPUT: u32 = 8;
const PRIVATE: u32 = 10;
const PUSH_CONSTANT: u32 = 13;

impl Generator<'_, '_> {
    pub(super) fn any_global(&mut self) -> Global {
        if !self.is_kernel() && self.u.one_in(2) {
            return self.in_shader();
        }
        let space = self.u.range(1, 15).min(PUSH_CONSTANT);
        let field = self.scalar(Place::Buffer);
        let field = match self.u.range(0, 7) {
            6 if space <= PRIVATE => self.intern(Type::Integer(1)),
            7 if space <= PRIVATE => self.intern(Type::Array { count: 2, element: field }),
            _ => field,
        };
        let is_struct = space > PRIVATE || self.u.one_in(3);
        let ty = if is_struct { self.structure(vec![field]) } else { field };
        let initializer = self.u.one_in(2).then(|| self.constant(ty, true));
        let is_imported = space == PUSH_CONSTANT && initializer.is_none() && self.u.one_in(2);
        let linkage = if is_imported { Linkage::External } else { Linkage::Hidden };
        Global { linkage, ..Global::plain(ty, space, initializer) }
    }

    /// Something that Vulkan allows only in some storage classes, or only with some initializers.
    fn in_shader(&mut self) -> Global {
        let float = self.intern(Type::Float);
        let (content, spaces): (_, &[u32]) = match self.u.range(0, 5) {
            0 => {
                if !self.unit.allows(BFLOAT16) {
                    self.unit.extensions.push(BFLOAT16.into());
                }
                (self.intern(Type::Bfloat), &[INPUT, OUTPUT, PRIVATE])
            }
            1 => (self.intern(Type::Integer(1)), &[INPUT, OUTPUT, WORKGROUP]),
            2 => (self.target("Sampler", &[], &[]), &[PRIVATE, WORKGROUP]),
            3 => (self.intern(Type::Array { count: 0, element: float }), &[PRIVATE]),
            4 => (self.intern(Type::Pointer(PRIVATE)), &[PRIVATE]),
            _ => {
                let initializer = if self.u.one_in(2) { Constant::Null } else { Constant::Bits(1) };
                let space = self.u.pick(&[WORKGROUP, INPUT, OUTPUT, WORKGROUP, UNIFORM_CONSTANT]);
                return Global {
                    linkage: Linkage::Hidden,
                    ..Global::plain(float, space, Some(initializer))
                };
            }
        };
        let (ty, space) = (self.perhaps_within(content), self.u.pick(spaces));
        Global { linkage: Linkage::Hidden, ..Global::plain(ty, space, None) }
    }

    fn perhaps_within(&mut self, ty: TypeId) -> TypeId {
        match self.u.range(0, 2) {
            0 => ty,
            1 => self.intern(Type::Array { count: 2, element: ty }),
            _ => self.structure(vec![ty]),
        }
    }

    /// An entry point with a parameter, or with a result.
    pub(super) fn any_function(&mut self) -> Function {
        let entry = Function { entry: true, ..Function::default() };
        if self.u.one_in(2) {
            return Function { result: Some(self.value()), ..entry };
        }
        let parameter = Parameter { ty: self.intern(Type::Float), pointee: None, byval: false };
        Function { parameters: vec![parameter], ..entry }
    }

    pub(super) fn recursion(&mut self, caller: Caller) {
        let functions = &mut self.unit.functions;
        let steps = vec![Step::Call(functions.len(), Vec::new())];
        let linkage = Linkage::Internal;
        functions.push(Function { linkage, steps: steps.clone(), ..Function::default() });
        match caller {
            Caller::None => {}
            Caller::Before => functions[0].steps.extend(steps),
            Caller::After => functions.push(Function { entry: true, steps, ..Function::default() }),
        }
    }
}
