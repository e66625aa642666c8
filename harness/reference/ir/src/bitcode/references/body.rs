//! The records of a function's block.

use super::links::{Need, Scan, Space, Spelling};
use super::numbering::Numbering;
use crate::codes::{function as code, ty};
use crate::module::{DebugRecordKind, Opcode};
use crate::records::forms::{Field, bits};

/// The types that an instruction's record has given so far.
#[derive(Default)]
struct Said {
    /// That of its first value.
    first: Option<Option<u64>>,
    result: Option<u64>,
    /// Whether a call names its function type.
    has_type: bool,
}

impl Numbering {
    pub(super) fn in_body(&mut self, code: u32, scan: &mut Scan<'_>) -> Option<Space> {
        match (code, DebugRecordKind::coded(code)) {
            (code::DEBUG_LOC, _) => {
                scan.skip_many(2);
                scan.name(Space::Metadata, Spelling::PlusOne, Need::Needed);
                scan.optional(Space::Metadata);
            }
            (code::OPERAND_BUNDLE, _) => {
                scan.plain(Space::BundleTag);
                while let Some(&operand) = scan.operands.get(scan.at) {
                    match operand == bits::METADATA_OPERAND {
                        true => {
                            _ = scan.skip().and_then(|_| {
                                scan.name(Space::Metadata, Spelling::Back, Need::Needed)
                            })
                        }
                        false => _ = self.typed(scan),
                    }
                }
            }
            (code::BLOCKADDR_USERS, _) => scan.list(Space::Value, Spelling::Plain),
            (code::DEBUG_RECORD_VALUE_SIMPLE, _) => {
                (0..3).for_each(|_| _ = scan.plain(Space::Metadata));
                self.untyped(scan);
            }
            (_, Some(_)) => scan.rest(&[Space::Metadata]),
            _ => return self.instruction(code, scan),
        }
        None
    }

    fn instruction(&self, code: u32, scan: &mut Scan<'_>) -> Option<Space> {
        use Opcode::*;
        let ((form, opcode), mut said) = (Opcode::of_record(code)?, Said::default());
        form.fields.iter().for_each(|&field| _ = self.field(field, scan, &mut said));
        scan.links.defines.push(Space::Instruction);
        scan.links.defines.extend(opcode.is_terminator().then_some(Space::Block));
        let (types, first) = (&self.types, said.first.flatten());
        let has_value = match opcode {
            _ if opcode.is_call() => types.code(said.result) != Some(ty::VOID),
            CatchSwitch => true,
            _ => !opcode.is_terminator() && !matches!(opcode, Store | Fence),
        };
        scan.links.result = match opcode {
            _ if !has_value || said.result.is_some() => said.result.filter(|_| has_value),
            ICmp | FCmp => {
                types.bit.filter(|_| types.code(first).is_some_and(|code| code != ty::VECTOR))
            }
            Alloca => types.pointer,
            GetElementPtr => first.filter(|_| types.code(first) == Some(ty::OPAQUE_POINTER)),
            ExtractElement => types.member(first, 0),
            ExtractValue => {
                scan.operands[scan.at..].iter().fold(first, |ty, &index| types.member(ty, index))
            }
            FNeg | Freeze | InsertElement | InsertValue | Select => first,
            _ => first.filter(|_| opcode.is_binary()),
        };
        has_value.then_some(Space::Value)
    }

    /// Gives the value's type.
    fn untyped(&self, scan: &mut Scan<'_>) -> Option<u64> {
        *self.values.get(scan.name(Space::Value, Spelling::Back, Need::Needed)? as usize)?
    }

    fn typed(&self, scan: &mut Scan<'_>) -> Option<u64> {
        if scan.next.wrapping_sub(*scan.operands.get(scan.at)? as u32) < scan.next {
            return self.untyped(scan);
        }
        let is_metadata =
            self.types.code(scan.operands.get(scan.at + 1).copied()) == Some(ty::METADATA);
        scan.name(
            if is_metadata { Space::Metadata } else { Space::Value },
            Spelling::Ahead,
            Need::Needed,
        );
        scan.plain(Space::Type)
    }

    fn field(&self, field: Field, scan: &mut Scan<'_>, said: &mut Said) -> Option<()> {
        let blocks = |scan: &mut Scan<'_>, count| {
            (0..count).try_for_each(|_| scan.plain(Space::Block).map(drop))
        };
        match field {
            Field::Typed(_) => _ = said.first.get_or_insert(self.typed(scan)),
            Field::Untyped(_) => _ = self.untyped(scan),
            Field::Absolute(_) => _ = scan.plain(Space::Value),
            Field::TypeOf(_) | Field::Subject => _ = scan.plain(Space::Type),
            Field::Result => said.result = scan.plain(Space::Type),
            Field::Block(_) => blocks(scan, 1)?,
            Field::Successors => blocks(scan, 2)?,
            Field::BlockRest => scan.rest(&[Space::Block]),
            Field::CountedSuccessors => {
                blocks(scan, 1).and_then(|()| scan.skip()).and_then(|count| blocks(scan, count))?
            }
            Field::Handlers => scan.skip().map(|_| scan.rest(&[Space::Block]))?,
            Field::Branch => blocks(scan, 2).map(|()| _ = self.untyped(scan))?,
            Field::Cases => scan.rest(&[Space::Value, Space::Block]),
            Field::Attributes => scan.optional(Space::AttributeList),
            Field::CallBits => {
                let packed = scan.skip()?;
                said.has_type = packed & bits::CALL_HAS_TYPE != 0;
                scan.skip_many((packed & bits::CALL_HAS_FLAGS != 0).into());
            }
            Field::InvokeBits => said.has_type = scan.skip()? & bits::INVOKE_HAS_TYPE != 0,
            Field::Call => self.call(scan, said)?,
            Field::TypedRest | Field::CountedRest | Field::Clauses => {
                scan.skip_many((field != Field::TypedRest).into());
                while scan.left() > 0 {
                    scan.skip_many((field == Field::Clauses).into());
                    said.first.get_or_insert(self.typed(scan));
                }
            }
            Field::Incoming => {
                while scan.left() > 1 {
                    scan.name(Space::Value, Spelling::Signed, Need::Needed);
                    blocks(scan, 1);
                }
            }
            Field::Indices => {}
            _ => _ = scan.skip(),
        }
        Some(())
    }

    fn call(&self, scan: &mut Scan<'_>, said: &mut Said) -> Option<()> {
        let given = said.has_type.then(|| scan.plain(Space::Type)).flatten();
        let callee = self.typed(scan);
        let function = self.types.function(given.or(callee))?;
        said.result = Some(function.result);
        for &parameter in function.parameters.iter().take(scan.left()) {
            match self.types.code(Some(parameter)) {
                Some(ty::LABEL) => scan.plain(Space::Block),
                Some(ty::METADATA) => scan.name(Space::Metadata, Spelling::Back, Need::Needed),
                _ => self.untyped(scan),
            };
        }
        self.field(Field::TypedRest, scan, said)
    }
}
