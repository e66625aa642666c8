//! The blocks and instructions of a function.

use std::num::NonZeroU8;

use super::arena::{
    Arena, AttributesId, BlockId, ConstantId, ExtrasId, InstructionId, List, MetadataId, Value,
    take_exact,
};
use super::metadata::Attachment;
use super::origin::Origin;
use crate::records::instructions::{DebugRecordKind, Flags, Opcode};
use crate::{Error, TypeId};

/// A power of two, up to 2^32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Align(NonZeroU8);

impl Align {
    /// The alignment of so many bytes.
    pub fn new(bytes: u64) -> Result<Self, Error> {
        let exponent = (bytes.is_power_of_two() && bytes <= 1 << 32).then(|| bytes.ilog2() as u8);
        let why =
            || Error::new("alignment", "an alignment must be a power of two, and at most 2^32");
        exponent.map(|exponent| Self(NonZeroU8::MIN.saturating_add(exponent))).ok_or_else(why)
    }

    /// Records have 0 for none, and else one more than the logarithm.
    #[inline]
    pub(crate) fn of_operand(operand: u64) -> Result<Option<Self>, Error> {
        match operand {
            ..=33 => Ok(NonZeroU8::new(operand as u8).map(Self)),
            _ => Err(Error::new(
                "alignment",
                format!(
                    "its alignment is {operand}, and must be one more than the logarithm of the bytes, at most 33"
                ),
            )),
        }
    }

    pub(crate) fn operand(align: Option<Self>) -> u64 {
        align.map_or(0, |align| align.0.get().into())
    }

    /// In bytes.
    pub fn bytes(self) -> u64 {
        1 << (self.0.get() - 1)
    }
}

/// One instruction. Its operands are in its [`Body`], in the order of its text. A call's callee comes
/// before its arguments, a `phi` has each value before its block, and a `switch` each case's value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instruction {
    /// What it does.
    pub opcode: Opcode,
    /// The type of its result, which may be `void`.
    pub ty: TypeId,
    /// The type that an `alloca` allocates, that a `getelementptr` indexes, or that a call calls.
    pub subject: TypeId,
    /// Its keywords.
    pub flags: Flags,
    /// LLVM's number for a comparison's predicate, the operation of an `atomicrmw`, or a call's
    /// convention.
    pub variant: u16,
    /// `align`.
    pub alignment: Option<Align>,
    /// The atomic ordering, and that of a `cmpxchg` that fails. From 1: `unordered`, `monotonic`,
    /// `acquire`, `release`, `acq_rel` and `seq_cst`.
    pub orderings: [u8; 2],
    /// Its index among the module's synchronization scopes.
    pub scope: u8,
    /// A call's attributes.
    pub attributes: Option<AttributesId>,
    /// `!dbg`.
    pub location: Option<MetadataId>,
    pub(crate) operands: List<Value>,
    extras: Option<ExtrasId>,
}

impl Instruction {
    /// The scope of the whole system, which has no word in the text.
    pub const SYSTEM_SCOPE: u8 = 1;

    /// An instruction with no flags, whose result has type `ty`.
    #[inline]
    pub fn new(opcode: Opcode, ty: TypeId) -> Self {
        Self {
            opcode,
            ty,
            subject: ty,
            flags: Flags::empty(),
            variant: 0,
            alignment: None,
            orderings: [0; 2],
            scope: Self::SYSTEM_SCOPE,
            attributes: None,
            location: None,
            operands: List::default(),
            extras: None,
        }
    }
}

/// An operand bundle.
#[derive(Clone, Copy, Debug)]
pub struct Bundle {
    /// Its index among the module's tags.
    pub tag: u32,
    /// See [`Body::values`].
    pub operands: List<Value>,
}

/// A `#dbg_value` or one of its kin, which stands before an instruction.
#[derive(Clone, Copy, Debug)]
pub struct DebugRecord {
    /// Which it is.
    pub kind: DebugRecordKind,
    /// As many as its kind has, in the order of its text. The last of those is its location.
    pub operands: [MetadataId; 7],
    /// Where it was read.
    pub origin: Origin,
}

impl DebugRecord {
    /// The operands that its kind has.
    pub fn operands(&self) -> &[MetadataId] {
        &self.operands[..self.kind.record_order().len()]
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Lists {
    indices: List<u32>,
    bundles: List<Bundle>,
    attachments: List<Attachment>,
    records: List<DebugRecord>,
}

/// What only some instructions have.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras<'a> {
    /// Those of `extractvalue` and `insertvalue`. For a `landingpad`, 1 for each filter and 0 for each
    /// catch.
    pub indices: &'a [u32],
    /// A call's operand bundles.
    pub bundles: &'a [Bundle],
    /// Its metadata other than `!dbg`, by ascending kind.
    pub attachments: &'a [Attachment],
    /// The debug records before it.
    pub records: &'a [DebugRecord],
}

/// A basic block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Block {
    instructions: List<InstructionId>,
}

/// The body of a function.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Its blocks in order, the entry first.
    pub layout: Vec<BlockId>,
    /// Its instructions, in no order. See [`instructions_of`](Self::instructions_of).
    pub instructions: Arena<InstructionId, Instruction>,
    pub(crate) blocks: Arena<BlockId, Block>,
    origins: Arena<InstructionId, Origin>,
    members: Vec<InstructionId>,
    pub(crate) values: Vec<Value>,
    lists: Arena<ExtrasId, Lists>,
    indices: Vec<u32>,
    bundles: Vec<Bundle>,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) records: Vec<DebugRecord>,
    /// In the order of the function's symbol table.
    pub(crate) names: Vec<(Value, List<u8>)>,
    name_bytes: Vec<u8>,
    /// The functions that take the address of one of its blocks, in the order in which a file had them.
    pub(crate) block_users: Vec<ConstantId>,
    /// Of a text: how many constants there were before this body began.
    pub(crate) earlier_constants: usize,
    /// Of a file that is examined: the record of each instruction's attachments.
    pub(crate) attachment_origins: Vec<(InstructionId, Origin)>,
    /// The record of the function's own attachments.
    pub(crate) attachments_origin: Origin,
}

impl Body {
    /// Adds an empty block at the end.
    pub fn add_block(&mut self) -> BlockId {
        let block = self.blocks.push(Block::default());
        self.layout.push(block);
        block
    }

    /// Adds an instruction at the end of a block.
    pub fn push(
        &mut self,
        block: BlockId,
        instruction: Instruction,
        operands: &[Value],
    ) -> InstructionId {
        let id = self.reserve(instruction, Origin::default());
        self.place(block, id, operands);
        id
    }

    /// Gives an instruction its id, and as yet no block.
    #[inline]
    pub(crate) fn reserve(&mut self, instruction: Instruction, origin: Origin) -> InstructionId {
        self.origins.push(origin);
        self.instructions.push(instruction)
    }

    #[inline]
    pub(crate) fn place(&mut self, block: BlockId, id: InstructionId, operands: &[Value]) {
        self.instructions[id].operands = List::new(&mut self.values, operands);
        self.blocks[block].instructions.push(&mut self.members, id);
    }

    /// The instructions of a block, in order.
    #[inline]
    pub fn instructions_of(&self, block: BlockId) -> &[InstructionId] {
        &self.members[self.blocks[block].instructions.range()]
    }

    /// Every instruction, in order.
    pub fn walk(&self) -> impl Iterator<Item = (InstructionId, &Instruction)> {
        let ids = self.layout.iter().flat_map(|&block| self.instructions_of(block));
        ids.map(|&id| (id, &self.instructions[id]))
    }

    /// The operands of an instruction.
    #[inline]
    pub fn operands(&self, instruction: &Instruction) -> &[Value] {
        self.values(instruction.operands)
    }

    /// Hands over the operands of an instruction, with its bundles', in the order in which LLVM holds them.
    #[inline]
    pub(crate) fn in_memory_order(&self, instruction: &Instruction, mut each: impl FnMut(Value)) {
        use Opcode::{Call, CallBr, CatchPad, CleanupPad, Invoke, Phi};
        match (instruction.opcode, self.operands(instruction)) {
            (opcode @ (Call | Invoke | CallBr | CatchPad | CleanupPad), [first, rest @ ..]) => {
                let blocks = rest
                    .iter()
                    .rev()
                    .take_while(|value| opcode != Call && matches!(value, Value::Block(_)));
                let (arguments, blocks) = rest.split_at(rest.len() - blocks.count());
                arguments.iter().for_each(|&value| each(value));
                for bundle in self.extras(instruction).bundles {
                    self.values(bundle.operands).iter().for_each(|&value| each(value));
                }
                blocks.iter().chain([first]).for_each(|&value| each(value));
            }
            (Phi, operands) => operands.iter().step_by(2).for_each(|&value| each(value)),
            (_, operands) => operands.iter().for_each(|&value| each(value)),
        }
    }

    /// The operands of an instruction, to be changed.
    pub fn operands_mut(&mut self, id: InstructionId) -> &mut [Value] {
        &mut self.values[self.instructions[id].operands.range()]
    }

    /// The operands of a bundle.
    #[inline]
    pub fn values(&self, list: List<Value>) -> &[Value] {
        &self.values[list.range()]
    }

    /// The rest of an instruction.
    #[inline]
    pub fn extras(&self, instruction: &Instruction) -> Extras<'_> {
        let Some(lists) = instruction.extras.map(|id| &self.lists[id]) else {
            return Extras::default();
        };
        Extras {
            indices: &self.indices[lists.indices.range()],
            bundles: &self.bundles[lists.bundles.range()],
            attachments: &self.attachments[lists.attachments.range()],
            records: &self.records[lists.records.range()],
        }
    }

    fn lists_of(&mut self, id: InstructionId) -> ExtrasId {
        *self.instructions[id].extras.get_or_insert_with(|| self.lists.push(Lists::default()))
    }

    /// See [`Extras::indices`].
    pub fn set_indices(&mut self, id: InstructionId, indices: &[u32]) {
        let lists = self.lists_of(id);
        self.lists[lists].indices = List::new(&mut self.indices, indices);
    }

    /// Keeps the operands of a bundle.
    pub fn bundle(&mut self, tag: u32, operands: &[Value]) -> Bundle {
        Bundle { tag, operands: List::new(&mut self.values, operands) }
    }

    /// See [`Extras::bundles`].
    pub fn set_bundles(&mut self, id: InstructionId, bundles: &[Bundle]) {
        let lists = self.lists_of(id);
        self.lists[lists].bundles = List::new(&mut self.bundles, bundles);
    }

    /// See [`Extras::attachments`].
    pub fn set_attachments(&mut self, id: InstructionId, attachments: &[Attachment]) {
        let lists = self.lists_of(id);
        self.lists[lists].attachments = List::new(&mut self.attachments, attachments);
    }

    /// Puts a debug record just before an instruction.
    pub fn add_record(&mut self, id: InstructionId, record: DebugRecord) {
        let lists = self.lists_of(id);
        self.lists[lists].records.push(&mut self.records, record);
    }

    /// Names an argument, an instruction or a block that has no name yet.
    pub fn add_name(&mut self, value: Value, name: &[u8]) {
        self.names.push((value, List::new(&mut self.name_bytes, name)));
    }

    /// The named arguments, instructions and blocks, in the order of the function's symbol table.
    pub fn names(&self) -> impl ExactSizeIterator<Item = (Value, &[u8])> {
        self.names.iter().map(|&(value, name)| (value, &self.name_bytes[name.range()]))
    }

    /// Where an instruction was read.
    pub fn origin(&self, id: InstructionId) -> Origin {
        self.origins[id]
    }

    pub(crate) fn attachment_origin(&self, id: InstructionId) -> Origin {
        self.attachment_origins
            .iter()
            .find(|own| own.0 == id)
            .map_or_else(Origin::default, |own| own.1)
    }

    pub(crate) fn set_origin(&mut self, id: InstructionId, origin: Origin) {
        self.origins[id] = origin;
    }

    /// Moves everything into a body that has no room to spare, and keeps its own room.
    pub(crate) fn take_exact(&mut self) -> Self {
        Self {
            layout: take_exact(&mut self.layout),
            instructions: self.instructions.take_exact(),
            blocks: self.blocks.take_exact(),
            origins: self.origins.take_exact(),
            members: take_exact(&mut self.members),
            values: take_exact(&mut self.values),
            lists: self.lists.take_exact(),
            indices: take_exact(&mut self.indices),
            bundles: take_exact(&mut self.bundles),
            attachments: take_exact(&mut self.attachments),
            records: take_exact(&mut self.records),
            names: take_exact(&mut self.names),
            name_bytes: take_exact(&mut self.name_bytes),
            block_users: take_exact(&mut self.block_users),
            earlier_constants: std::mem::take(&mut self.earlier_constants),
            attachment_origins: take_exact(&mut self.attachment_origins),
            attachments_origin: std::mem::take(&mut self.attachments_origin),
        }
    }
}
