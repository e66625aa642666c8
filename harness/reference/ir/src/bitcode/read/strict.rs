//! What a file that is examined must keep to, beyond what it takes to hold its module.

use bitparity_bitstream::{Entry, Reader};

use super::state::{Known, State, missing};
use crate::codes::{block, function as code};
use crate::limits::PROBLEMS;
use crate::module::{
    AttributeKind, Flags, GlobalId, Instruction, Module, NodeKind, Opcode, Origin, Payload, Value,
};
use crate::records::attributes::{Class, tag};
use crate::records::shapes::Rest;
use crate::spelling::{Quoted, clipped};
use crate::target_types::{self, Property};
use crate::verify::typed;
use crate::{Error, Place, Release, Type, TypeId};

/// The rules that an instruction may break because an operand has the wrong type.
const OF_OPERANDS: [&str; 4] = ["operand-type", "index", "function-record", "record-length"];

impl State<'_> {
    /// For what LLVM passes over without a word. The reader goes on.
    #[cold]
    pub(super) fn object(&mut self, error: Error) {
        if let Some(strict) = self.strict.as_mut().filter(|strict| strict.errors.len() < PROBLEMS) {
            strict.errors.push(error.at(Place::Bit(strict.bit)));
        }
    }

    #[inline]
    pub(super) fn is_at(&mut self, bit: u64) {
        self.strict.iter_mut().for_each(|strict| strict.bit = bit);
    }

    fn is_early(&self) -> bool {
        self.strict.as_ref().is_none_or(|strict| strict.is_early)
    }

    /// `index` is that of the operand in its record.
    #[inline]
    pub(super) fn flags(&mut self, opcode: Opcode, operand: u64, index: usize) -> Flags {
        if operand != 0 && self.strict.is_some() {
            let all = opcode.flags_to_operand(Flags::all(), Release::MAIN);
            // The lowest bit once stood for all fast-math flags.
            let ignored = operand & !(all | u64::from(opcode.flags_of_operand(1) == Flags::FAST));
            if ignored != 0 {
                let (word, bit) = (opcode.word(), ignored.trailing_zeros());
                let message = format!(
                    "`{word}`: its flags have bit {bit}, which LLVM ignores; {}",
                    flag_bits(opcode)
                );
                self.object(Error::new("ignored-bits", message).in_operand(index));
            }
        }
        opcode.flags_of_operand(operand)
    }

    /// For the record of the last instruction, of which `used` operands were needed.
    pub(super) fn whole_record(&self, code: u32, count: usize, used: usize) -> Result<(), Error> {
        let (Some(id), body) = (self.function.last, &self.function.body) else { return Ok(()) };
        let (instruction, release) = (&body.instructions[id], self.module.release());
        let word = instruction.opcode.word();
        if !instruction.opcode.is_in(release) {
            return Err(Error::new("not-in-release", format!("LLVM {release} has no `{word}`")));
        }
        let is_counted = matches!(
            code,
            code::INST_LOAD
                | code::INST_STORE
                | code::INST_CMP2
                | code::INST_RET
                | code::INST_BR
                | code::INST_ALLOCA
                | code::INST_LOADATOMIC
                | code::INST_STOREATOMIC
                | code::INST_FENCE
                | code::INST_FREEZE
        );
        if used < count && is_counted {
            return Err(Error::new(
                "record-length",
                format!("`{word}`: its record ends after {used} operands, and has {count}"),
            ));
        }
        if let (Some((said, index)), Some(&first)) =
            (self.function.said, body.operands(instruction).first())
            && self
                .function
                .forward
                .last()
                .is_none_or(|forward| forward.bit != body.origin(id).bit().unwrap_or(0))
            && let Some(own) = self.known_type(first).filter(|&own| own != said)
        {
            let [said, own] = [said, own].map(|ty| typed(&self.module, ty));
            let message =
                format!("`{word}`: its record says that its operand is {said}, and that is {own}");
            return Err(
                self.beside_value(Error::new("operand-type", message).in_operand(index), first)
            );
        }
        math_of_call(&self.module, instruction)
    }

    fn known_type(&self, value: Value) -> Option<TypeId> {
        match value {
            Value::Constant(id) => Some(self.module.constants[id].ty),
            Value::Instruction(id) => Some(self.function.body.instructions[id].ty),
            Value::Argument(index) => {
                self.module.parameters(self.function.ty?).get(index as usize).copied()
            }
            _ => None,
        }
    }

    fn beside_value(&self, error: Error, value: Value) -> Error {
        let bit = self.strict.as_ref().map_or(0, |strict| strict.bit);
        match value {
            Value::Constant(id) => {
                let [record, set_type] = self.module.constants.origin(id, Origin::of_bit(bit));
                let record = self.module.global_at(id).map_or(record, |global| global.origin);
                error
                    .beside(set_type.place(), "this SETTYPE gives an operand its type")
                    .beside(record.place(), "this defines an operand")
            }
            Value::Instruction(id) => {
                error.beside(self.function.body.origin(id).place(), "this defines an operand")
            }
            _ => error,
        }
    }

    /// For the record of a value as metadata.
    pub(super) fn value_type(&mut self, ty: u64, number: u64) -> Result<(), Error> {
        let said = self.type_of(ty).map_err(|error| error.in_operand(0))?;
        match self.tables.values.get(number as usize) {
            Some(&Known { value, ty }) if ty != said => {
                let [said, own] = [said, ty].map(|ty| typed(&self.module, ty));
                let error = Error::new(
                    "operand-type",
                    format!("it says that value {number} is {said}, and that is {own}"),
                );
                Err(value.into_iter().fold(error, |error, value| self.beside_value(error, value)))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn node_record(&self, kind: NodeKind, operands: &[u64]) -> Result<(), Error> {
        let (count, version) = (operands.len(), operands.first().map_or(0, |header| header >> 1));
        let newest = match kind {
            NodeKind::Expression => 3,
            NodeKind::GlobalVariable | NodeKind::Subrange => 2,
            _ => version,
        };
        if version > newest {
            let message = format!(
                "a !{} has a version of at most {newest}, and this has {version}",
                kind.word()
            );
            return Err(Error::new("metadata-record", message).in_operand(0));
        }
        let (shape, release, word) = (kind.shape(), self.module.release(), kind.word());
        if !kind.is_in(release) {
            return Err(Error::new("not-in-release", format!("LLVM {release} has no !{word}")));
        }
        let least =
            shape.columns.iter().filter(|column| column.first <= crate::release::OLDEST).count();
        // A file's last field may be absent.
        let least = if kind == NodeKind::File { 3 } else { least };
        let most = if shape.rest == Rest::None && !shape.has_integers() {
            shape.columns.len()
        } else {
            usize::MAX
        };
        if (least..=most).contains(&count) || self.is_early() {
            return Ok(());
        }
        let needs =
            if count < least { format!("at least {least}") } else { format!("at most {most}") };
        Err(Error::new(
            "record-length",
            format!("a !{word} has {needs} operands, and this has {count}"),
        ))
    }

    /// For an attribute that its record has after `tag`.
    pub(super) fn attribute_form(
        &self,
        kind: AttributeKind,
        tag: u64,
        payload: &Payload,
    ) -> Result<(), Error> {
        let (word, first) = (kind.word(), *kind.majors().start());
        if !self.module.release().reaches(first) {
            return Err(Error::new(
                "not-in-release",
                format!("`{word}`, which LLVM reads from {first} on"),
            ));
        }
        let (tags, form): (&[u64], _) = match kind.class() {
            Class::Flag => (&[tag::FLAG], "nothing"),
            // Earlier releases wrote these as flags.
            Class::Type if self.is_early() => (&[tag::TYPE, tag::NO_TYPE, tag::FLAG], "a type"),
            Class::UnwindTable | Class::OptionalBytes => (&[tag::NUMBER, tag::FLAG], "a number"),
            Class::Type => (&[tag::TYPE], "a type"),
            Class::Range => (&[tag::RANGE], "a range"),
            Class::Ranges => (&[tag::RANGES], "ranges"),
            _ => (&[tag::NUMBER], "a number"),
        };
        let message = match (kind.class(), payload) {
            _ if !tags.contains(&tag) => format!(
                "`{word}` takes {form}, so {} comes before its code, and not {tag}",
                tags[0]
            ),
            (Class::Align | Class::StackAlign, &Payload::Number(bytes))
                if bytes.count_ones() > 1 || bytes > 1 << 32 =>
            {
                format!("`{word}` is {bytes}, and must be a power of two, at most 2^32")
            }
            _ => return Ok(()),
        };
        Err(Error::new("attribute", message))
    }

    /// For the number of a list of attributes, from 1.
    #[inline]
    pub(super) fn list_exists(&mut self, number: u64) {
        let count = self.tables.attributes.len();
        if number > count as u64 && self.strict.is_some() {
            let error = missing("attribute-group", "the list of attributes", number, count);
            self.object(error.about("LLVM leaves its attributes out"));
        }
    }

    /// After an error in a body, goes on at its end. `failed` is the code of the record at fault.
    pub(super) fn recover(
        &mut self,
        reader: &mut Reader<'_>,
        id: GlobalId,
        mut error: Error,
        failed: Option<u32>,
    ) -> Result<(), Error> {
        let declaration = match &self.strict {
            // Metadata that is half read may name what does not exist.
            Some(strict)
                if strict.errors.len() < PROBLEMS
                    && reader.block() != Some(block::METADATA)
                    && error.rule() != "metadata-id"
                    && !error.is_beyond_scope() =>
            {
                strict.declaration
            }
            _ => return Err(self.module.globals[id].blame(error)),
        };
        let ends_block = |code| {
            usize::from(
                Opcode::records().any(|(form, opcode)| form.code == code && opcode.is_terminator()),
            )
        };
        let (mut ends, declared) =
            (self.function.block + failed.map_or(0, ends_block), self.function.body.layout.len());
        while reader.depth() > 1 {
            let is_own = reader.depth() == 2;
            match reader.skim() {
                Ok(Some(Entry::Record(record))) if is_own => ends += ends_block(record.code),
                Ok(Some(_)) => {}
                _ => return Err(self.module.globals[id].blame(error)),
            }
        }
        if matches!(error.rule(), "branch-target" | "block-count") {
            let counts =
                format!("it declares {declared} blocks, and the function has {ends} terminators");
            error = match ends > declared {
                true => Error::new("block-count", counts)
                    .at(Place::Bit(declaration))
                    .beside(error.place().clone(), error.message()),
                false => error.beside(
                    Place::Bit(declaration),
                    format_args!("this declares {declared} blocks"),
                ),
            };
        }
        self.function = Default::default();
        self.tables.pending.clear();
        self.tables.late_values.clear();
        if let Some(strict) = &mut self.strict {
            strict.first_failed.get_or_insert(id);
            strict.errors.push(self.module.globals[id].blame(error));
        }
        Ok(())
    }

    /// Names the instruction at hand, and where the operands that it has so far come from.
    #[cold]
    pub(super) fn blame_instruction(&self, opcode: Opcode, error: Error) -> Error {
        // Several opcodes share a record, which may not yet have said which it is.
        let is_open = opcode.is_binary() || opcode.is_cast() || opcode == Opcode::ICmp;
        let error = if error.message().starts_with('`') || is_open {
            error
        } else {
            error.about(format_args!("`{}`", opcode.word()))
        };
        let known = self
            .function
            .operands
            .iter()
            .filter(|_| self.strict.is_some() && OF_OPERANDS.contains(&error.rule()));
        known
            .take(2)
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .fold(error, |error, value| self.beside_value(error, value))
    }

    /// A constant's type must be able to have a value.
    pub(super) fn constant_type(&self, ty: TypeId, is_zero: bool) -> Result<(), Error> {
        let lacks = match self.module.types[ty] {
            Type::Void => "value",
            Type::Function { .. } | Type::Label if is_zero => "zero",
            Type::Target { ref name, .. } if is_zero => {
                return target_zero(name, self.module.release());
            }
            _ => return Ok(()),
        };
        Err(Error::new(
            "constant-type",
            format!("`{}` has no {lacks}", self.module.types.brief(ty)),
        ))
    }
}

fn target_zero(name: &[u8], release: Release) -> Result<(), Error> {
    let has_zero = |release| target_types::properties(name, release).has(Property::ZeroInit);
    if has_zero(release) {
        return Ok(());
    }
    let earlier = Release::all().filter(|&other| other < release && has_zero(other)).last();
    let earlier = earlier.map(|last| format!(", as it had up to LLVM {last}")).unwrap_or_default();
    let message =
        format!("the target type {} has no zeroinitializer{earlier}", clipped(Quoted(name)));
    Err(Error::new("constant-type", message))
}

/// Says which bits an instruction's flags have.
fn flag_bits(opcode: Opcode) -> String {
    let words = crate::records::instructions::FLAG_WORDS.iter().filter_map(|&(word, flags)| {
        let bits = opcode.flags_to_operand(flags, Release::MAIN);
        (bits != 0 && word != "fast").then(|| format!("`{word}` is bit {}", bits.trailing_zeros()))
    });
    let words: Vec<_> = words.collect();
    if words.is_empty() { "it has no flags".into() } else { words.join(", ") }
}

fn math_of_call(module: &Module, call: &Instruction) -> Result<(), Error> {
    let is_other = matches!(
        module.types[module.types.scalar(call.ty)],
        Type::Integer(_) | Type::Pointer(_) | Type::Void
    );
    match call.opcode == Opcode::Call && call.flags.intersects(Flags::FAST) && is_other {
        true => Err(Error::new(
            "call",
            format!("`call`: it has fast-math flags, and gives {}", typed(module, call.ty)),
        )),
        false => Ok(()),
    }
}
