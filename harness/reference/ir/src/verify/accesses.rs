//! What allocates, addresses, loads or stores memory, atomically or not.

use super::context::{Checked, Scope, Site, ensure};
use crate::module::{Flags, Opcode, Value};
use crate::records::instructions::{OPERATIONS, ORDERINGS};
use crate::release::Rule;
use crate::types::is_float;
use crate::{Error, Type, TypeId};

const ATOMIC: &str = "atomic";

impl Scope<'_, '_> {
    pub(super) fn access(&self, site: Site<'_>) -> Checked {
        let Site { instruction, types, .. } = site;
        let (ty, address) = match instruction.opcode {
            Opcode::Load => (instruction.ty, Some(0)),
            Opcode::Store => (types[0], Some(1)),
            Opcode::CmpXchg | Opcode::AtomicRmw => (types[1], Some(0)),
            Opcode::GetElementPtr => (instruction.subject, Some(0)),
            Opcode::Alloca => (instruction.subject, None),
            Opcode::Fence => return orderings(site),
            Opcode::PtrToAddr => return self.address_width(types[0], instruction.ty),
            _ => return Ok(()),
        };
        if !self.context.is_sized(ty) {
            let message = format!("`{}` has no size", self.module.types.brief(ty));
            return Err(self.module.beside_type(Error::new("unsized", message), ty));
        }
        let is_error = instruction.flags.contains(Flags::SWIFTERROR);
        let is_pointer = matches!(self.module.types[ty], Type::Pointer(_));
        ensure!(
            !is_error || is_pointer,
            "operand-type",
            "`swifterror` needs a pointer, and has {}",
            self.context.a(ty)
        );
        let is_one = |count| matches!(count, Value::Constant(id) if matches!(self.context.integer(id), Some((_, 1))));
        ensure!(
            !is_error || is_one(site.operands[0]),
            "operand-type",
            "`swifterror` needs a count of 1"
        );
        address.map_or(Ok(()), |index| self.pointee(site, index, ty))?;
        if instruction.orderings[0] == 0 {
            return Ok(());
        }
        orderings(site)?;
        self.atomic_type(site, ty)
    }

    fn address_width(&self, from: TypeId, to: TypeId) -> Checked {
        let types = &self.module.types;
        if let [&Type::Pointer(space), &Type::Integer(bits)] =
            [from, to].map(|ty| &types[types.scalar(ty)])
        {
            let needs = self.context.data_layout.pointer(space).index_bits;
            ensure!(
                bits == needs,
                "operand-type",
                "it gives {bits} bits, and such an address has {needs}"
            );
        }
        Ok(())
    }

    /// A typed pointer must point to what it is used for.
    pub(super) fn pointee(&self, site: Site<'_>, index: usize, ty: TypeId) -> Checked {
        let (types, pointer) = (&self.module.types, site.operands[index]);
        if types.pointee(types.scalar(site.types[index])).is_none_or(|pointee| pointee == ty) {
            return Ok(());
        }
        let message = format!(
            "it needs a pointer to `{}`, and has {}",
            types.brief(ty),
            self.described(pointer)
        );
        Err(self.beside(Error::new("pointee", message), pointer, site.id))
    }

    fn atomic_type(&self, site: Site<'_>, ty: TypeId) -> Checked {
        let (instruction, types) = (site.instruction, &self.module.types);
        let scalar = &types[types.scalar(ty)];
        let (is_integer, is_pointer) = (
            matches!(scalar, Type::Integer(_) | Type::Byte(_)),
            matches!(scalar, Type::Pointer(_)),
        );
        let (operation, first) = OPERATIONS[usize::from(instruction.variant) % OPERATIONS.len()];
        let is_one = types.scalar(ty) == ty || instruction.flags.contains(Flags::ELEMENTWISE);
        let is_any = is_integer || is_pointer || is_float(scalar);
        let (fits, needs, vectors) = match instruction.opcode {
            Opcode::AtomicRmw if operation == "xchg" => (is_any, "a number or a pointer", None),
            Opcode::AtomicRmw if operation.starts_with('f') => {
                (is_float(scalar), "a float", Some(Rule::AtomicFloatVectors))
            }
            Opcode::AtomicRmw => (is_integer, "an integer", Some(Rule::AtomicIntegerVectors)),
            Opcode::CmpXchg => (is_integer || is_pointer, "an integer or a pointer", None),
            _ => (is_any, "a number or a pointer", Some(Rule::AtomicVectors)),
        };
        let is_scalable = matches!(types[ty], Type::Vector { scalable: true, .. });
        let fits = fits
            && (is_one || vectors.is_some_and(|rule| self.module.release().has(rule)))
            && !(is_scalable && instruction.opcode == Opcode::AtomicRmw);
        ensure!(
            self.module.release().reaches(first),
            "not-in-release",
            "LLVM reads `{operation}` from {first} on"
        );
        ensure!(fits, ATOMIC, "it needs {needs}, and has {}", self.context.a(ty));
        let is_whole =
            self.context.bits(ty).is_some_and(|bits| bits >= 8 && bits.is_power_of_two());
        ensure!(is_whole, ATOMIC, "the bytes of {} are no power of two", self.context.a(ty));
        Ok(())
    }
}

fn orderings(site: Site<'_>) -> Checked {
    let refused: [&[&str]; 2] = match site.instruction.opcode {
        Opcode::Load => [&["release", "acq_rel"], &[]],
        Opcode::Store => [&["acquire", "acq_rel"], &[]],
        Opcode::Fence => [&["unordered", "monotonic"], &[]],
        _ => [&["unordered"], &["unordered", "release", "acq_rel"]],
    };
    for ((number, refused), when) in
        site.instruction.orderings.into_iter().zip(refused).zip(["", " on failure"])
    {
        let word = ORDERINGS.get(usize::from(number).wrapping_sub(1)).unwrap_or(&"");
        ensure!(!refused.contains(word), ATOMIC, "it cannot be `{word}`{when}");
    }
    let is_aligned =
        site.instruction.alignment.is_some() || !site.instruction.flags.contains(Flags::ATOMIC);
    ensure!(is_aligned, ATOMIC, "it needs an alignment");
    Ok(())
}
