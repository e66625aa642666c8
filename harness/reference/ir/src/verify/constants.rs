//! The constants that are made of others. LLVM looks only at those that something uses.

use super::context::{Checked, Context, ensure};
use super::operands::operand_types;
use crate::Error;
use crate::module::{ConstantId, ConstantKind, GlobalKind, Id, Instruction, Opcode, Origin, Value};

const RULE: &str = "constant-type";

/// Where a constant stands. In a body, LLVM turns an expression that it no longer has into instructions.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Stand {
    InBody,
    Elsewhere,
}

/// For what each constant has been checked.
pub(super) struct Visited(Vec<Option<Stand>>, Vec<ConstantId>);

impl Visited {
    pub(super) fn new(context: &Context<'_>) -> Self {
        Self(vec![None; context.module.constants.iter().len()], Vec::new())
    }

    /// Checks a constant and its parts.
    #[inline]
    pub(super) fn visit(
        &mut self,
        context: &Context<'_>,
        id: ConstantId,
        user: Origin,
        stand: Stand,
    ) -> Checked {
        let (Self(seen, stack), constants) = (self, &context.module.constants);
        if seen[id.index()] >= Some(stand) {
            return Ok(());
        }
        stack.clear();
        stack.push(id);
        while let Some(id) = stack.pop() {
            if seen[id.index()] < Some(stand) {
                seen[id.index()] = Some(stand);
                context.made_of(id, stand).map_err(|error| {
                    let [record, set_type] = constants.origin(id, user);
                    let error = error
                        .at(record.place())
                        .beside(set_type.place(), "this SETTYPE gives it its type");
                    constants[id]
                        .kind
                        .parts()
                        .iter()
                        .fold(error, |error, &part| context.beside_constant(error, part, record))
                })?;
                stack.extend(constants[id].kind.parts());
            }
        }
        Ok(())
    }
}

impl Context<'_> {
    /// For a constant that another holds, or a variable.
    pub(super) fn no_intrinsic(&self, id: ConstantId) -> Checked {
        let is_intrinsic = self
            .module
            .global_at(id)
            .is_some_and(|global| global.kind == GlobalKind::Function && global.is_reserved());
        ensure!(!is_intrinsic, "call", "the intrinsic {} can only be called", self.constant(id));
        Ok(())
    }

    fn made_of(&self, id: ConstantId, stand: Stand) -> Checked {
        let (module, constant) = (self.module, &self.module.constants[id]);
        let (ty, parts) = (constant.ty, constant.kind.parts());
        parts.iter().try_for_each(|&part| self.no_intrinsic(part))?;
        match &constant.kind {
            &ConstantKind::BlockAddress(function, block) => {
                let first =
                    module.global_at(function).and_then(|own| own.body.as_ref()?.layout.first());
                ensure!(
                    first != Some(&block),
                    "entry-block",
                    "it holds the address of the first block of {}",
                    self.constant(function)
                );
            }
            ConstantKind::Equivalent(part) | ConstantKind::NoCfi(part) => {
                ensure!(
                    module.global_at(*part).is_some(),
                    RULE,
                    "it needs a symbol, and has {}",
                    self.constant(*part)
                );
            }
            ConstantKind::Expression(expression) => {
                let mut shape = Instruction::new(expression.opcode, ty);
                shape.subject = expression.subject.unwrap_or(ty);
                let (values, types): (Vec<_>, Vec<_>) = parts
                    .iter()
                    .map(|&part| (Value::Constant(part), module.constants[part].ty))
                    .unzip();
                let word = expression.opcode.word();
                let last = crate::Release::all()
                    .filter(|&own| expression.opcode.is_constant_in(own))
                    .last();
                let is_kept =
                    stand == Stand::InBody || expression.opcode.is_constant_in(module.release());
                ensure!(
                    is_kept,
                    "not-in-release",
                    "it holds a constant `{word}`, which {}",
                    match last {
                        Some(last) if last < module.release() =>
                            format!("LLVM reads only up to {last}"),
                        _ => format!("LLVM {} does not read", module.release()),
                    }
                );
                operand_types(module, &shape, &values, &types)
                    .map_err(|error| error.about("a constant"))?;
                let result = match expression.opcode {
                    Opcode::GetElementPtr => {
                        module.types[module.types.scalar(types[0])]
                            == module.types[module.types.scalar(ty)]
                    }
                    opcode => !opcode.is_binary() || types[0] == ty,
                };
                if !result {
                    return Err(Error::new(
                        RULE,
                        format!(
                            "a constant `{word}` of {} cannot be {}",
                            self.a(types[0]),
                            self.a(ty)
                        ),
                    ));
                }
                ensure!(
                    expression.subject.is_none_or(|ty| self.is_sized(ty)),
                    "unsized",
                    "a constant indexes a type with no size"
                );
            }
            _ => {}
        }
        Ok(())
    }
}
