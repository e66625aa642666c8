//! The type of an instruction's result, which neither a record nor a text always gives.

use super::arena::Value;
use super::body::Instruction;
use super::constants::ConstantKind;
use super::whole::Module;
use crate::records::instructions::Opcode;
use crate::{Error, Type, TypeId};

impl Module {
    /// Sets the type of an instruction from its operands, their types and its indices. An instruction
    /// that names its own type keeps it.
    #[inline]
    pub(crate) fn infer(
        &mut self,
        instruction: &mut Instruction,
        operands: &[Value],
        types: &[TypeId],
        indices: &[u32],
    ) -> Result<(), Error> {
        use Opcode::*;
        let opcode = instruction.opcode;
        let operand = |index: usize| {
            let missing =
                || Error::new("operand-count", format!("`{}` lacks an operand", opcode.word()));
            types.get(index).copied().ok_or_else(missing)
        };
        instruction.ty = match opcode {
            Ret | Br | Switch | IndirectBr | Resume | Unreachable | CleanupRet | CatchRet
            | Store | Fence => self.common.void,
            CatchSwitch | CatchPad | CleanupPad => self.common.token,
            Phi | VaArg | Load | LandingPad | Alloca => return Ok(()),
            _ if opcode.is_cast() => return Ok(()),
            Select | AtomicRmw => operand(1)?,
            ICmp | FCmp => self.shaped_as(operand(0)?, self.common.bit),
            ExtractElement => self.element_of(opcode, operand(0)?)?,
            ShuffleVector => {
                let element = self.element_of(opcode, operand(0)?)?;
                self.element_of(opcode, operand(2)?)?;
                self.shaped_as(operand(2)?, element)
            }
            ExtractValue => {
                let step = |ty, &index: &u32| self.member(ty, Some(index.into()), true);
                indices.iter().try_fold(operand(0)?, step)?
            }
            CmpXchg => {
                let fields = vec![operand(1)?, self.common.bit];
                self.types.admit(Type::Struct { name: None, fields, packed: false })?
            }
            GetElementPtr => operand(0).and(self.address(instruction.subject, operands, types))?,
            Call | Invoke | CallBr => match self.types[instruction.subject] {
                Type::Function { result, .. } => result,
                _ => return Err(self.wrong_type(opcode, instruction.subject, "a function type")),
            },
            _ => operand(0)?,
        };
        Ok(())
    }

    pub(crate) fn wrong_type(&self, opcode: Opcode, ty: TypeId, expected: &str) -> Error {
        let (word, found) = (opcode.word(), self.types.brief(ty));
        Error::new("operand-type", format!("`{word}` needs {expected}, and has `{found}`"))
    }

    fn element_of(&self, opcode: Opcode, ty: TypeId) -> Result<TypeId, Error> {
        Some(self.types.scalar(ty))
            .filter(|&element| element != ty)
            .ok_or_else(|| self.wrong_type(opcode, ty, "a vector"))
    }

    /// `element`, in a vector of as many as `shape` has if that is a vector.
    #[inline]
    pub(crate) fn shaped_as(&mut self, shape: TypeId, element: TypeId) -> TypeId {
        match self.types[shape] {
            Type::Vector { count, scalable, .. } => {
                self.types.simple(Type::Vector { count, element, scalable })
            }
            _ => element,
        }
    }

    /// The type of one part of an aggregate. The index of a value must be in range.
    pub(crate) fn member(
        &self,
        ty: TypeId,
        index: Option<u64>,
        of_value: bool,
    ) -> Result<TypeId, Error> {
        let found = match self.types[ty] {
            Type::Struct { ref fields, .. } => {
                index.and_then(|index| fields.get(index as usize).copied())
            }
            Type::Array { count, element } => (!of_value || index < Some(count)).then_some(element),
            Type::Vector { element, .. } => (!of_value).then_some(element),
            _ => None,
        };
        found.ok_or_else(|| {
            let index = index.map_or("that is no constant".into(), |index| index.to_string());
            Error::new(
                "index",
                format!("`{}` has no part with an index {index}", self.types.brief(ty)),
            )
        })
    }

    /// The type that the indices of a `getelementptr` lead to.
    pub(crate) fn indexed(&self, subject: TypeId, operands: &[Value]) -> Result<TypeId, Error> {
        let number = |value: Value| {
            let Value::Constant(id) = value else { return None };
            let constant = &self.constants[id];
            match &constant.kind {
                ConstantKind::Data(data) => self.elements(constant.ty, data).next(),
                kind => kind.low(),
            }
        };
        operands
            .iter()
            .skip(2)
            .try_fold(subject, |ty, &index| self.member(ty, number(index), false))
    }

    #[inline]
    fn address(
        &mut self,
        subject: TypeId,
        operands: &[Value],
        types: &[TypeId],
    ) -> Result<TypeId, Error> {
        let Some(&base) = types.first() else { return Ok(subject) };
        let mut pointer = self.types.scalar(base);
        let Type::Pointer(space) = self.types[pointer] else {
            return Err(self.wrong_type(Opcode::GetElementPtr, base, "a pointer"));
        };
        if self.types.pointee(pointer).is_some() {
            pointer = self.types.typed_pointer(self.indexed(subject, operands)?, space)?;
        }
        let vector = types.iter().find(|&&ty| self.types.scalar(ty) != ty);
        Ok(vector.map_or(pointer, |&shape| self.shaped_as(shape, pointer)))
    }
}
