//! The types that each instruction asks of its operands. A record leaves most of them out, so that a
//! wrong one would read as another instruction, or not at all.

use super::context::{Checked, Scope, Site, ensure, typed};
use crate::module::{ConstantKind, Instruction, Module, Opcode, Value};
use crate::types::is_float;
use crate::{Error, Type, TypeId, scalar_bits};

/// Why the operands do not suit an instruction.
enum Misfit {
    /// The operand with this index is not what these words say.
    Operand(usize, String),
    /// These two must have one type.
    Pair(usize, usize),
    Other(Error),
}

impl From<Error> for Misfit {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// What an operand must be.
#[derive(Clone, Copy)]
enum Need {
    Any,
    Exactly(TypeId),
    /// Of the type of the operand with this index.
    Like(usize),
    /// These four may be vectors too.
    Integers,
    Floats,
    Pointers,
    Comparable,
    Integer,
    Pointer,
    Vector,
}

impl Need {
    /// Words for it, if `ty` does not meet it.
    #[inline]
    fn unmet(self, module: &Module, ty: TypeId) -> Option<String> {
        let (own, scalar) = (|| &module.types[ty], || &module.types[module.types.scalar(ty)]);
        let (holds, words) = match self {
            Self::Any | Self::Like(_) => return None,
            Self::Exactly(expected) => return (expected != ty).then(|| typed(module, expected)),
            Self::Integers => (matches!(scalar(), Type::Integer(_)), "an integer"),
            Self::Floats => (is_float(scalar()), "a float"),
            Self::Pointers => (matches!(scalar(), Type::Pointer(_)), "a pointer"),
            Self::Comparable => {
                (matches!(scalar(), Type::Integer(_) | Type::Pointer(_)), "an integer or a pointer")
            }
            Self::Integer => (matches!(own(), Type::Integer(_)), "an integer"),
            Self::Pointer => (matches!(own(), Type::Pointer(_)), "a pointer"),
            Self::Vector => (matches!(own(), Type::Vector { .. }), "a vector"),
        };
        (!holds).then(|| words.into())
    }
}

fn role(opcode: Opcode, index: usize) -> String {
    use Opcode::*;
    let roles: &[&str] = match opcode {
        _ if opcode.is_binary() => &["the left operand", "the right"],
        _ if opcode.is_cast() => &["the operand"],
        ICmp | FCmp => &["the left operand", "the right"],
        Call | Invoke | CallBr if index > 0 => return format!("argument {index}"),
        Call | Invoke | CallBr => &["the callee"],
        Ret => &["the result"],
        Br | Switch | Select => &["the condition"],
        Store => &["the value", "the address"],
        Load | CmpXchg | AtomicRmw | GetElementPtr | IndirectBr => &["the address"],
        Alloca => &["the count"],
        _ => &[],
    };
    roles.get(index).map_or_else(|| format!("operand {}", index + 1), |&role| role.into())
}

/// For a constant expression, whose operands have no names.
pub(crate) fn operand_types(
    module: &Module,
    instruction: &Instruction,
    operands: &[Value],
    types: &[TypeId],
) -> Checked {
    let opcode = instruction.opcode;
    misfit(module, instruction, operands, types, &[]).map_err(|misfit| match misfit {
        Misfit::Operand(index, needs) => module.wrong_type(opcode, types[index], &needs),
        Misfit::Pair(a, b) => module.wrong_type(opcode, types[b], &typed(module, types[a])),
        Misfit::Other(error) => error,
    })
}

impl Scope<'_, '_> {
    pub(super) fn operand_types(&self, site: Site<'_>) -> Checked {
        let Site { id, instruction, operands, types } = site;
        let outcome = match (instruction.opcode, &self.module.types[self.function.ty]) {
            (Opcode::Ret, &Type::Function { result, .. }) => self.returned(types, result),
            _ => misfit(
                self.module,
                instruction,
                operands,
                types,
                self.body.extras(instruction).indices,
            ),
        };
        let is = |index| {
            format!("{} is {}", role(instruction.opcode, index), self.described(operands[index]))
        };
        let (message, blamed) = match outcome {
            Ok(()) => return Ok(()),
            Err(Misfit::Other(error)) => {
                return Err(operands
                    .iter()
                    .take(3)
                    .fold(error, |error, &value| self.beside(error, value, id)));
            }
            Err(Misfit::Pair(a, b)) => (format!("{}, and {}", is(a), is(b)), [b, a]),
            Err(Misfit::Operand(index, needs)) => {
                (format!("{}, and must be {needs}", is(index)), [index; 2])
            }
        };
        let beside = |error, index: usize| self.beside(error, operands[index], id);
        let error = blamed.into_iter().fold(Error::new("operand-type", message), beside);
        Err(match instruction.opcode {
            Opcode::Ret => self.beside_signature(error),
            opcode if opcode.is_call() => self.module.beside_type(error, instruction.subject),
            _ => self.module.beside_type(error, types[blamed[0]]),
        })
    }

    fn beside_signature(&self, error: Error) -> Error {
        self.module.beside_type(
            error.beside(self.function.origin.place(), "this gives the function its type"),
            self.function.ty,
        )
    }

    fn returned(&self, types: &[TypeId], result: TypeId) -> Result<(), Misfit> {
        let is_void = result == self.module.common.void;
        match *types {
            [] if is_void => Ok(()),
            [ty] if ty == result => Ok(()),
            [_] if is_void => Err(Misfit::Operand(0, "absent".into())),
            [_] => Err(Misfit::Operand(0, self.context.a(result))),
            _ => {
                let message = format!(
                    "it has {} values, and the function returns {}",
                    types.len(),
                    self.module.types.brief(result)
                );
                Err(self.beside_signature(Error::new("operand-type", message)).into())
            }
        }
    }
}

fn misfit(
    module: &Module,
    instruction: &Instruction,
    operands: &[Value],
    types: &[TypeId],
    indices: &[u32],
) -> Result<(), Misfit> {
    use Need::*;
    use Opcode::*;
    let (opcode, common) = (instruction.opcode, module.common);
    let (first, label) = (types.first().copied().unwrap_or(common.void), Exactly(common.label));
    // The first operands, and what repeats after those.
    let (head, rest): (&[Need], &[Need]) = match opcode {
        Br if types.len() == 1 => (&[label], &[]),
        Br => (&[Exactly(common.bit), label, label], &[]),
        Switch => (&[Integers, label], &[Like(0), label]),
        IndirectBr => (&[Pointer], &[label]),
        CleanupRet | CatchRet | CatchSwitch => (&[Exactly(common.token)], &[label]),
        CatchPad | CleanupPad => (&[Exactly(common.token)], &[Any]),
        FNeg => (&[Floats], &[]),
        FAdd | FSub | FMul | FDiv | FRem | FCmp => (&[Floats, Like(0)], &[]),
        _ if opcode.is_binary() => (&[Integers, Like(0)], &[]),
        _ if opcode.is_cast() => return cast(module, opcode, first, instruction.ty),
        ICmp => (&[Comparable, Like(0)], &[]),
        Select if module.types.scalar(first) != common.bit => {
            (&[Exactly(common.bit), Any, Any], &[])
        }
        Select => (&[Any, Any, Like(1)], &[]),
        Phi => (&[], &[Exactly(instruction.ty), label]),
        ExtractElement => (&[Vector, Integer], &[]),
        InsertElement => (&[Vector, Exactly(module.types.scalar(first)), Integer], &[]),
        ShuffleVector => (&[Vector, Like(0), Vector], &[]),
        ExtractValue | InsertValue if indices.is_empty() => {
            return Err(Error::new("index", "it has no index").into());
        }
        InsertValue => {
            let member = indices
                .iter()
                .try_fold(first, |ty, &index| module.member(ty, Some(index.into()), true))?;
            (&[Any, Exactly(member)], &[])
        }
        GetElementPtr => (&[Pointers], &[Integers]),
        Alloca => (&[Integer], &[]),
        Load => (&[Pointer], &[]),
        VaArg => (&[Any], &[]),
        Store => (&[Any, Pointer], &[]),
        CmpXchg => (&[Pointer, Any, Like(1)], &[]),
        AtomicRmw => (&[Pointer, Any], &[]),
        Call | Invoke | CallBr => return call(module, instruction, operands, types),
        _ => (&[], &[Any]),
    };
    let surplus = types.len().checked_sub(head.len());
    if surplus.is_none_or(|surplus| surplus.checked_rem(rest.len()).unwrap_or(surplus) != 0) {
        let message = format!("it cannot have {} operands", types.len());
        return Err(Error::new("operand-count", message).into());
    }
    meet(module, head.iter().chain(rest.iter().cycle()).copied(), types)?;
    match opcode {
        Select if first != common.bit && lanes(module, first) != lanes(module, types[1]) => {
            Err(Misfit::Operand(0, "an i1, or have one for each element".into()))
        }
        ShuffleVector => mask(module, operands[2], types),
        GetElementPtr => address(module, instruction.subject, operands, types),
        _ => Ok(()),
    }
}

#[inline]
fn meet(
    module: &Module,
    needs: impl Iterator<Item = Need>,
    types: &[TypeId],
) -> Result<(), Misfit> {
    needs.zip(types).enumerate().try_for_each(|(index, (need, &ty))| match need {
        Need::Like(other) if types[other] != ty => Err(Misfit::Pair(other, index)),
        _ => need.unmet(module, ty).map_or(Ok(()), |words| Err(Misfit::Operand(index, words))),
    })
}

/// A vector's count, and whether it is scalable.
fn lanes(module: &Module, ty: TypeId) -> Option<(u32, bool)> {
    let Type::Vector { count, scalable, .. } = module.types[ty] else { return None };
    Some((count, scalable))
}

fn mask(module: &Module, mask: Value, types: &[TypeId]) -> Result<(), Misfit> {
    let [(count, is_scalable), (_, scales)] =
        [types[0], types[2]].map(|ty| lanes(module, ty).unwrap_or_default());
    let selects = |kind: &ConstantKind| match kind {
        ConstantKind::Undef | ConstantKind::Poison => true,
        kind => kind.low().is_some_and(|index| index < 2 * u64::from(count)),
    };
    let is_valid = match mask {
        Value::Constant(id) => match &module.constants[id].kind {
            ConstantKind::Data(data) => {
                module.elements(types[2], data).all(|index| index < 2 * u64::from(count))
            }
            ConstantKind::Aggregate(parts) => {
                parts.iter().all(|&part| selects(&module.constants[part].kind))
            }
            kind => selects(kind),
        },
        _ => false,
    };
    match is_valid && module.types.scalar(types[2]) == module.common.word && is_scalable == scales {
        true => Ok(()),
        false => Err(Misfit::Operand(
            2,
            format!("a constant vector of i32 below {}", 2 * u64::from(count)),
        )),
    }
}

fn address(
    module: &Module,
    subject: TypeId,
    operands: &[Value],
    types: &[TypeId],
) -> Result<(), Misfit> {
    let mut vectors =
        (0..types.len()).filter_map(|index| Some((index, lanes(module, types[index])?)));
    if let Some((_, first)) = vectors.next()
        && let Some((index, _)) = vectors.find(|&(_, other)| other != first)
    {
        return Err(Misfit::Operand(index, format!("one integer, or {} of them", first.0)));
    }
    let mut ty = subject;
    for index in 2..operands.len() {
        let is_word = module.types.scalar(types[index]) == module.common.word;
        if matches!(module.types[ty], Type::Struct { .. }) && !is_word {
            return Err(Misfit::Operand(index, "a constant i32, since it selects a field".into()));
        }
        ty = module.indexed(ty, &operands[index - 2..=index]).map_err(|_| {
            Misfit::Operand(index, format!("the index of a part of `{}`", module.types.brief(ty)))
        })?;
    }
    Ok(())
}

fn cast(module: &Module, opcode: Opcode, from: TypeId, to: TypeId) -> Result<(), Misfit> {
    use Need::{Any, Floats, Integers, Pointers};
    use Opcode::*;
    let [source, result] = match opcode {
        Trunc | ZExt | SExt => [Integers, Integers],
        FPTrunc | FPExt => [Floats, Floats],
        FPToUI | FPToSI => [Floats, Integers],
        UIToFP | SIToFP => [Integers, Floats],
        PtrToInt | PtrToAddr => [Pointers, Integers],
        IntToPtr => [Integers, Pointers],
        AddrSpaceCast => [Pointers, Pointers],
        _ => [Any, Any],
    };
    meet(module, [source].into_iter(), &[from])?;
    let [old, new] = [from, to].map(|ty| &module.types[module.types.scalar(ty)]);
    let [narrow, wide] = [old, new].map(scalar_bits);
    let needs = result.unmet(module, to).or_else(|| {
        let needs = match opcode {
            BitCast => bitcast(module, from, to)?,
            _ if lanes(module, from) != lanes(module, to) => "as many elements",
            Trunc | FPTrunc if narrow <= wide => "a narrower type",
            ZExt | SExt | FPExt if narrow >= wide => "a wider type",
            AddrSpaceCast if old == new => "another address space",
            _ => return None,
        };
        Some(needs.into())
    });
    let Some(needs) = needs else { return Ok(()) };
    let [from, to] = [from, to].map(|ty| typed(module, ty));
    // The reader puts `ptrtoint` and `inttoptr` in the place of such a `bitcast`.
    let is_replaced = opcode == BitCast
        && old != new
        && matches!([old, new], [Type::Pointer(_), Type::Pointer(_)]);
    let rule = if is_replaced { "address-space" } else { "operand-type" };
    Err(Error::new(rule, format!("it makes {to} of {from}, and needs {needs}")).into())
}

/// What the result lacks, if anything.
fn bitcast(module: &Module, from: TypeId, to: TypeId) -> Option<&'static str> {
    let [old, new] = [from, to].map(|ty| &module.types[module.types.scalar(ty)]);
    let [(count, scales), (other, other_scales)] =
        [from, to].map(|ty| lanes(module, ty).unwrap_or((1, false)));
    let bits = |ty: &Type, count: u32| match ty {
        Type::X86Mmx => 64,
        Type::X86Amx => 8192,
        _ => u64::from(scalar_bits(ty).unwrap_or(0)) * u64::from(count),
    };
    let is_aggregate = |ty| matches!(ty, &Type::Array { .. } | &Type::Struct { .. });
    match (old, new) {
        _ if is_aggregate(old) || is_aggregate(new) => Some("types that are no aggregates"),
        (Type::Pointer(_), Type::Byte(_)) | (Type::Byte(_), Type::Pointer(_)) => None,
        (Type::Pointer(_), _) | (_, Type::Pointer(_)) => ((old, count, scales)
            != (new, other, other_scales))
            .then_some("as many pointers, in one address space"),
        _ => ((bits(old, count), scales) != (bits(new, other), other_scales))
            .then_some("the same size"),
    }
}

fn call(
    module: &Module,
    instruction: &Instruction,
    operands: &[Value],
    types: &[TypeId],
) -> Result<(), Misfit> {
    let (opcode, (own, _)) = (instruction.opcode, module.split_call(instruction, operands));
    let Type::Function { parameters, variadic, .. } = &module.types[instruction.subject] else {
        return Err(module.wrong_type(opcode, instruction.subject, "a function type").into());
    };
    counted(own.len(), parameters.len(), *variadic)?;
    let needs = [Need::Pointer].into_iter().chain(parameters.iter().map(|&ty| Need::Exactly(ty)));
    let needs = needs.chain(std::iter::repeat(Need::Any)).take(own.len());
    meet(module, needs.chain(std::iter::repeat(Need::Exactly(module.common.label))), types)
}

/// The callee is among the `operands`.
fn counted(operands: usize, parameters: usize, is_variadic: bool) -> Checked {
    ensure!(
        operands == parameters + 1 || (operands > parameters && is_variadic),
        "operand-count",
        "the function type has {parameters} parameters, and the call {}",
        operands.saturating_sub(1)
    );
    Ok(())
}
