//! Constants, each declared once.

use bitparity_ir::{Type, TypeId};
use spirv::{Op, SamplerAddressingMode, SamplerFilterMode, StorageClass};

use super::lower::storage_class;
use super::{Registry, TYPED_POINTER};
use crate::error::{Result, ensure};
use crate::{Id, Operand, Rule};

/// A constant of LLVM's, less its type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constant {
    /// An integer, or the bits of a float.
    Bits(u128),
    /// `zeroinitializer`, or `null`.
    Null,
    /// `undef`.
    Undef,
    /// `poison`, which is lowered as `undef` is.
    Poison,
    /// The elements of a vector, an array or a struct.
    Aggregate(Vec<Constant>),
    /// A vector or an array with this in every place.
    Splat(Box<Constant>),
    /// The address of a variable or a function.
    Address(Id),
}

impl Constant {
    /// Whether `test` holds for everything in it that has no parts.
    fn is_all(&self, test: fn(&Self) -> bool) -> bool {
        let mut stack = vec![std::slice::from_ref(self).iter()];
        while let Some(level) = stack.last_mut() {
            match level.next() {
                None => drop(stack.pop()),
                Some(Self::Aggregate(parts)) if !parts.is_empty() => stack.push(parts.iter()),
                Some(Self::Splat(part)) => stack.push(std::slice::from_ref(&**part).iter()),
                Some(leaf) if test(leaf) => {}
                Some(_) => return false,
            }
        }
        true
    }

    /// LLVM holds an aggregate of zeros as one zero, and likewise one of `undef` or of `poison`.
    fn is_null(&self) -> bool {
        self.is_all(|leaf| matches!(leaf, Self::Null | Self::Bits(0) | Self::Aggregate(_)))
    }

    pub(super) fn is_undef(&self) -> bool {
        self.is_all(|leaf| *leaf == Self::Undef) || self.is_all(|leaf| *leaf == Self::Poison)
    }
}

impl Registry {
    /// Declares a constant of [the type that it shows](Self::deduce).
    pub fn constant(&mut self, ty: TypeId, constant: &Constant) -> Result<Id> {
        let deduced = self.deduce(ty, constant)?;
        let id = self.attempt(|registry| registry.build(deduced, constant, false))?;
        if deduced != ty && !matches!(constant, Constant::Address(_)) {
            self.tables.composite_types.insert(id, deduced);
        }
        Ok(id)
    }

    /// Declares a constant sampler.
    pub fn sampler(
        &mut self,
        addressing: SamplerAddressingMode,
        normalized: bool,
        filter: SamplerFilterMode,
    ) -> Result<Id> {
        self.attempt(|registry| {
            let ty = registry.module.plain(Op::TypeSampler, [])?;
            let operands = [addressing as u32, normalized.into(), filter as u32];
            registry.module.constant(Op::ConstantSampler, ty, operands.map(Operand::Literal))
        })
    }

    /// `ty`, with a typed pointer for each `ptr` at which the constant has an address. An array
    /// takes the type of its first element that has one.
    pub fn deduce(&mut self, ty: TypeId, constant: &Constant) -> Result<TypeId> {
        match (self.types[ty].clone(), constant) {
            (Type::Pointer(space), Constant::Address(id)) => {
                let pointee = self.tables.element_types.get(id).copied();
                let unknown = || Rule::Constant.error(format!("{id} is no variable or function"));
                self.typed_pointer(pointee.ok_or_else(unknown)?, space)
            }
            (Type::Struct { fields, packed, .. }, Constant::Aggregate(parts))
                if fields.len() == parts.len() =>
            {
                let deduced =
                    fields.iter().zip(parts).map(|(&field, part)| self.deduce(field, part));
                let deduced = deduced.collect::<Result<Vec<_>>>()?;
                match deduced == fields {
                    true => Ok(ty),
                    false => self.intern(Type::Struct { name: None, fields: deduced, packed }),
                }
            }
            (Type::Array { count, element }, Constant::Aggregate(_) | Constant::Splat(_)) => {
                for part in distinct_parts(constant) {
                    let deduced = self.deduce(element, part)?;
                    if deduced != element {
                        return self.intern(Type::Array { count, element: deduced });
                    }
                }
                Ok(ty)
            }
            _ => Ok(ty),
        }
    }

    pub(super) fn build(&mut self, ty: TypeId, constant: &Constant, is_part: bool) -> Result<Id> {
        self.build_here(ty, constant, is_part)
            .map_err(|error| error.at(|| format!("a constant of `{}`", self.types.brief(ty))))
    }

    fn build_here(&mut self, ty: TypeId, constant: &Constant, is_part: bool) -> Result<Id> {
        let lowered = self.lower(ty)?;
        let op = self.module[lowered].op;
        let is_scalar = matches!(op, Op::TypeBool | Op::TypeInt | Op::TypeFloat)
            && !matches!(self.types[ty], Type::Vector { .. });
        match constant {
            Constant::Undef | Constant::Poison => self.module.constant(Op::Undef, lowered, []),
            Constant::Null if is_scalar => self.module.value(lowered, 0),
            Constant::Null => self.module.constant(Op::ConstantNull, lowered, []),
            Constant::Bits(bits) => {
                let width = match self.types[ty] {
                    Type::Integer(width) => width,
                    Type::Half | Type::Bfloat | Type::Float | Type::Double => {
                        self.module.bit_width(lowered).unwrap_or(0)
                    }
                    _ => return Err(Rule::Constant.error("it is no integer or float")),
                };
                ensure!(
                    bits.checked_shr(width).unwrap_or(0) == 0,
                    Constant,
                    "{bits} does not fit it"
                );
                self.module.value(lowered, *bits)
            }
            Constant::Address(id) => self.address(ty, lowered, *id, is_part),
            Constant::Aggregate(_) | Constant::Splat(_) => self.aggregate(ty, lowered, constant),
        }
    }

    fn aggregate(&mut self, ty: TypeId, lowered: Id, constant: &Constant) -> Result<Id> {
        let (count, fields) = match &self.types[ty] {
            Type::Vector { count, element, .. } => (u64::from(*count), vec![*element]),
            Type::Array { count, element } => (*count, vec![*element]),
            Type::Struct { fields, .. } if matches!(constant, Constant::Aggregate(_)) => {
                (fields.len() as u64, fields.clone())
            }
            _ => return Err(Rule::Constant.error("it has no elements of this kind")),
        };
        if let Constant::Aggregate(parts) = constant {
            ensure!(
                parts.len() as u64 == count,
                Constant,
                "it has {count} elements, not {}",
                parts.len()
            );
        }
        if constant.is_null() || constant.is_undef() {
            let whole = if constant.is_null() { Constant::Null } else { Constant::Undef };
            return self.build(ty, &whole, false);
        }
        let limit = crate::limits::WORDS - 3;
        ensure!(count <= limit as u64, Limit, "{count} elements are more than {limit}");
        let parts = fields.iter().cycle().zip(distinct_parts(constant));
        let parts = parts
            .map(|(&field, part)| self.build(field, part, true))
            .collect::<Result<Vec<_>>>()?;
        if let (Type::Vector { .. }, [only], 1) = (&self.types[ty], &parts[..], count) {
            return Ok(*only);
        }
        let fits = self.module[lowered].op != Op::TypeStruct
            || self.module[lowered]
                .uses()
                .zip(&parts)
                .all(|(member, &part)| self.module[part].ty == Some(member));
        ensure!(fits, Constant, "an element has another type than its member");
        // What holds an address is known only when the module is specialized.
        let is_special = |&part: &Id| {
            matches!(self.module[part].op, Op::SpecConstantOp | Op::SpecConstantComposite)
        };
        let op = if parts.iter().any(is_special) {
            Op::SpecConstantComposite
        } else {
            Op::ConstantComposite
        };
        let operands: Vec<_> =
            parts.into_iter().map(Operand::Id).cycle().take(count as usize).collect();
        self.module.constant(op, lowered, operands)
    }

    /// A variable is no constant, so in an aggregate it is cast, even to its own type.
    fn address(&mut self, ty: TypeId, lowered: Id, symbol: Id, is_part: bool) -> Result<Id> {
        let space = match &self.types[ty] {
            Type::Pointer(space) => *space,
            Type::Target { name, integers, .. } if name == TYPED_POINTER => integers[0],
            _ => return Err(Rule::Constant.error("it is no pointer")),
        };
        let class = storage_class(&self.module, space)?;
        let value = match self.module[symbol].op {
            Op::Variable => symbol,
            Op::Function => {
                let signature = self.module[symbol].id(1).expect("a function has a type");
                let pointer = self.module.pointer(StorageClass::CodeSectionINTEL, signature)?;
                self.module.constant(
                    Op::ConstantFunctionPointerINTEL,
                    pointer,
                    [Operand::Id(symbol)],
                )?
            }
            _ => return Err(Rule::Constant.error(format!("{symbol} is no variable or function"))),
        };
        let own = self.module[value].ty.expect("both have a type");
        ensure!(
            self.module.storage_class(own) == Some(class),
            Constant,
            "{symbol} is not in {class:?}"
        );
        if own == lowered && !(is_part && value == symbol) {
            return Ok(value);
        }
        let operands = [Operand::Literal(Op::Bitcast as u32), Operand::Id(value)];
        self.module.constant(Op::SpecConstantOp, lowered, operands)
    }
}

fn distinct_parts(constant: &Constant) -> &[Constant] {
    match constant {
        Constant::Aggregate(parts) => parts,
        Constant::Splat(part) => std::slice::from_ref(part),
        _ => &[],
    }
}
