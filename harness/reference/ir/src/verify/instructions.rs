//! The types that each instruction asks of its operands. A record leaves most of them out, so that a
//! wrong one would read as another instruction, or not at all.

use crate::module::{Global, Instruction, Module, Opcode, Value};
use crate::types::is_float;
use crate::{Error, Type, TypeId, scalar_bits};

pub(super) fn body(module: &Module, function: &Global) -> Result<(), Error> {
    let (Some(body), &Type::Function { result, .. }) = (&function.body, &module.types[function.ty])
    else {
        return Ok(());
    };
    let mut types = Vec::new();
    body.walk().try_for_each(|(id, instruction)| {
        let operands = body.operands(instruction);
        types.clear();
        types.extend(operands.iter().map(|&value| module.type_of(function, value)));
        let returned = types.first().copied().unwrap_or(module.common.void);
        match instruction.opcode {
            Opcode::Ret if returned != result => Err(module.wrong_type(
                Opcode::Ret,
                returned,
                &format!("`{}`", module.types.brief(result)),
            )),
            _ => operand_types(
                module,
                instruction,
                operands,
                &types,
                body.extras(instruction).indices,
            ),
        }
        .map_err(|error| error.near(|| body.origin(id).place()))
    })
}

/// What an operand must be.
#[derive(Clone, Copy)]
enum Need {
    Any,
    Exactly(TypeId),
    /// These three may be vectors too.
    Integers,
    Floats,
    Pointers,
    Comparable,
    Pointer,
}

pub(crate) fn operand_types(
    module: &Module,
    instruction: &Instruction,
    operands: &[Value],
    types: &[TypeId],
    indices: &[u32],
) -> Result<(), Error> {
    use Need::{Any, Comparable, Exactly, Floats, Integers, Pointer, Pointers};
    use Opcode::*;
    let (opcode, common) = (instruction.opcode, module.common);
    let (first, label) = (types.first().copied().unwrap_or(common.void), Exactly(common.label));
    let second = types.get(1).copied().unwrap_or(common.void);
    // The first operands, and what repeats after those.
    let (head, rest): (&[Need], &[Need]) = match opcode {
        Br if types.len() == 1 => (&[label], &[]),
        Br => (&[Exactly(common.bit), label, label], &[]),
        Switch => (&[Integers, label], &[Exactly(first), label]),
        IndirectBr => (&[Pointer], &[label]),
        CleanupRet | CatchRet | CatchSwitch => (&[Exactly(common.token)], &[label]),
        FNeg => (&[Floats], &[]),
        FAdd | FSub | FMul | FDiv | FRem | FCmp => (&[Floats, Exactly(first)], &[]),
        _ if opcode.is_binary() => (&[Integers, Exactly(first)], &[]),
        _ if opcode.is_cast() => return cast(module, opcode, first, instruction.ty),
        ICmp => (&[Comparable, Exactly(first)], &[]),
        Select if module.types.scalar(first) != common.bit => {
            (&[Exactly(common.bit), Any, Any], &[])
        }
        Select => (&[Any, Any, Exactly(second)], &[]),
        Phi => (&[], &[Exactly(instruction.ty), label]),
        ExtractElement => (&[Any, Integers], &[]),
        InsertElement => (&[Any, Exactly(module.types.scalar(first)), Integers], &[]),
        ShuffleVector => (&[Any, Exactly(first), Integers], &[]),
        InsertValue => {
            let member = indices
                .iter()
                .try_fold(first, |ty, &index| module.member(ty, Some(index.into()), true))?;
            (&[Any, Exactly(member)], &[])
        }
        GetElementPtr => module
            .indexed(instruction.subject, operands)
            .map(|_| (&[Pointers][..], &[Integers][..]))?,
        Alloca => (&[Integers], &[]),
        Load | VaArg => (&[Pointer], &[]),
        Store => (&[Any, Pointer], &[]),
        CmpXchg => (&[Pointer, Any, Exactly(second)], &[]),
        AtomicRmw => (&[Pointer, Any], &[]),
        Call | Invoke | CallBr => return call(module, instruction, operands, types),
        _ => (&[], &[Any]),
    };
    let surplus = types.len().checked_sub(head.len());
    if surplus.is_none_or(|surplus| surplus.checked_rem(rest.len()).unwrap_or(surplus) != 0) {
        return Err(Error::new(
            "operand-count",
            format!("`{}` cannot have {} operands", opcode.word(), types.len()),
        ));
    }
    head.iter()
        .chain(rest.iter().cycle())
        .zip(types)
        .try_for_each(|(&need, &ty)| need.check(module, opcode, ty))
}

impl Need {
    fn check(self, module: &Module, opcode: Opcode, ty: TypeId) -> Result<(), Error> {
        let scalar = &module.types[module.types.scalar(ty)];
        let (holds, words) = match self {
            Self::Any => return Ok(()),
            Self::Exactly(own) if own == ty => return Ok(()),
            Self::Exactly(own) => {
                return Err(module.wrong_type(
                    opcode,
                    ty,
                    &format!("`{}`", module.types.brief(own)),
                ));
            }
            Self::Integers => (matches!(scalar, Type::Integer(_)), "an integer"),
            Self::Floats => (is_float(scalar), "a float"),
            Self::Pointers => (matches!(scalar, Type::Pointer(_)), "a pointer"),
            Self::Comparable => {
                (matches!(scalar, Type::Integer(_) | Type::Pointer(_)), "an integer or a pointer")
            }
            Self::Pointer => (matches!(module.types[ty], Type::Pointer(_)), "a pointer"),
        };
        if holds { Ok(()) } else { Err(module.wrong_type(opcode, ty, words)) }
    }
}

fn cast(module: &Module, opcode: Opcode, from: TypeId, to: TypeId) -> Result<(), Error> {
    use Need::{Any, Floats, Integers, Pointers};
    use Opcode::*;
    let needs = match opcode {
        Trunc | ZExt | SExt => [Integers, Integers],
        FPTrunc | FPExt => [Floats, Floats],
        FPToUI | FPToSI => [Floats, Integers],
        UIToFP | SIToFP => [Integers, Floats],
        PtrToInt | PtrToAddr => [Pointers, Integers],
        IntToPtr => [Integers, Pointers],
        AddrSpaceCast => [Pointers, Pointers],
        _ => [Any, Any],
    };
    needs.into_iter().zip([from, to]).try_for_each(|(need, ty)| need.check(module, opcode, ty))?;
    let [narrow, wide] = [from, to].map(|ty| scalar_bits(&module.types[module.types.scalar(ty)]));
    match opcode {
        Trunc | FPTrunc if narrow <= wide => {
            Err(module.wrong_type(opcode, to, "a narrower result"))
        }
        ZExt | SExt | FPExt if narrow >= wide => {
            Err(module.wrong_type(opcode, to, "a wider result"))
        }
        _ => Ok(()),
    }
}

fn call(
    module: &Module,
    instruction: &Instruction,
    operands: &[Value],
    types: &[TypeId],
) -> Result<(), Error> {
    let (opcode, (own, _)) = (instruction.opcode, module.split_call(instruction, operands));
    let Type::Function { parameters, variadic, .. } = &module.types[instruction.subject] else {
        return Err(module.wrong_type(opcode, instruction.subject, "a function type"));
    };
    let (arguments, blocks) =
        (types[..own.len()].get(1..).unwrap_or_default(), &types[own.len()..]);
    if own.is_empty()
        || arguments.len() < parameters.len()
        || (arguments.len() > parameters.len() && !variadic)
    {
        let message = format!(
            "the function type has {} parameters, and the call {}",
            parameters.len(),
            arguments.len()
        );
        return Err(Error::new("operand-count", message));
    }
    let pairs =
        parameters.iter().zip(arguments).chain(blocks.iter().map(|ty| (&module.common.label, ty)));
    pairs
        .into_iter()
        .try_for_each(|(&expected, &ty)| Need::Exactly(expected).check(module, opcode, ty))
}
