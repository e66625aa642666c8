//! The names and numbers of one function's arguments, blocks and instructions.

use foldhash::HashMap;

use super::name_table::in_bucket_order;
use super::numbers::number_after;
use crate::module::{
    Block, BlockId, Body, GlobalId, Instruction, InstructionId, Module, Opcode, Origin, Value,
};
use crate::spelling::Sigil;
use crate::text::error::{Located, ParseErrorKind, Parsed, at, broken};
use crate::{Name, Release, Text, TypeId};

struct Local {
    value: Value,
    ty: TypeId,
    /// The byte of its first use, until it is defined.
    awaited: Option<usize>,
}

pub(super) struct Locals {
    pub(super) function: GlobalId,
    pub(super) body: Body,
    known: HashMap<Name, Local>,
    /// In the order in which LLVM's parser puts them into the function's table.
    named: Vec<(Value, Text)>,
    pub(super) next_number: u64,
}

impl Locals {
    pub(super) fn new(function: GlobalId) -> Self {
        Self {
            function,
            body: Body::default(),
            known: HashMap::default(),
            named: Vec::new(),
            next_number: 0,
        }
    }

    pub(super) fn add_argument(&mut self, index: u32, name: Name, ty: TypeId) {
        self.note_name(Value::Argument(index), &name);
        self.known.insert(name, Local { value: Value::Argument(index), ty, awaited: None });
    }

    fn note_name(&mut self, value: Value, name: &Name) {
        if let Name::Text(text) = name {
            self.named.push((value, text.clone()));
        }
    }

    /// Makes the blocks that a `blockaddress` has named, with their ids in this order.
    pub(super) fn add_promised(
        &mut self,
        module: &Module,
        blocks: impl IntoIterator<Item = (Name, usize)>,
    ) -> Parsed<()> {
        let first = self.named.len();
        for (name, start) in blocks {
            self.value(module, name, module.common.label, start)?;
        }
        self.named[first..].sort_by(|a, b| a.1.cmp(&b.1));
        Ok(())
    }

    /// The value with this name, which may be defined later.
    pub(super) fn value(
        &mut self,
        module: &Module,
        name: Name,
        ty: TypeId,
        start: usize,
    ) -> Parsed<Value> {
        match self.known.get(&name) {
            Some(known) if known.ty == ty => return Ok(known.value),
            Some(known) => return Err(wrong_type(module, &name, [known.ty, ty], start)),
            None => {}
        }
        let value = match ty == module.common.label {
            true => Value::Block(self.body.blocks.push(Block::default())),
            false => Value::Instruction(
                self.body.reserve(Instruction::new(Opcode::Unreachable, ty), Origin::default()),
            ),
        };
        if matches!(value, Value::Block(_)) {
            self.note_name(value, &name);
        }
        self.known.insert(name, Local { value, ty, awaited: Some(start) });
        Ok(value)
    }

    /// Gives the next number to what has no name.
    fn define(
        &mut self,
        module: &Module,
        name: Option<Name>,
        ty: TypeId,
        start: usize,
    ) -> Parsed<Value> {
        let next = u32::try_from(self.next_number)
            .map_err(|_| broken(start, "numbering", "no number is left"));
        let name = name.map_or_else(|| next.map(Name::Number), Ok)?;
        if let Name::Number(number) = name {
            self.next_number =
                number_after(start, '%', number, self.next_number, module.release())?;
        }
        let value = self.value(module, name.clone(), ty, start)?;
        if self.known.get_mut(&name).and_then(|known| known.awaited.take()).is_none() {
            return Err(at(start, ParseErrorKind::Redefined(Sigil('%', &name).to_string())));
        }
        if matches!(value, Value::Instruction(_)) {
            self.note_name(value, &name);
        }
        Ok(value)
    }

    pub(super) fn define_block(
        &mut self,
        module: &Module,
        name: Option<Name>,
        start: usize,
    ) -> Parsed<BlockId> {
        let Value::Block(block) = self.define(module, name, module.common.label, start)? else {
            return Err(broken(start, "redefined", "an argument has this name"));
        };
        self.body.layout.push(block);
        Ok(block)
    }

    pub(super) fn define_instruction(
        &mut self,
        module: &Module,
        name: Option<Name>,
        instruction: Instruction,
        (start, origin): (usize, Origin),
    ) -> Parsed<InstructionId> {
        if instruction.ty == module.common.void && name.is_none() {
            return Ok(self.body.reserve(instruction, origin));
        }
        let has_value = ![module.common.void, module.common.label].contains(&instruction.ty);
        let Some(Value::Instruction(id)) =
            has_value.then(|| self.define(module, name, instruction.ty, start)).transpose()?
        else {
            return Err(broken(
                start,
                "void-name",
                "an instruction that has no value cannot have a name",
            ));
        };
        self.body.instructions[id] = instruction;
        self.body.set_origin(id, origin);
        Ok(id)
    }

    /// The body, and its blocks by name.
    pub(super) fn finish(mut self, release: Release) -> Parsed<(Body, HashMap<Name, BlockId>)> {
        let awaited = self.known.iter().filter_map(|(name, known)| Some((known.awaited?, name)));
        if let Some((start, name)) = awaited.min() {
            return Err(at(start, ParseErrorKind::Undefined(Sigil('%', name).to_string())));
        }
        for index in in_bucket_order(self.named.iter().map(|(_, name)| &name[..]), release) {
            self.body.add_name(self.named[index].0, &self.named[index].1);
        }
        let blocks = self.known.into_iter().filter_map(|(name, known)| match known.value {
            Value::Block(block) => Some((name, block)),
            _ => None,
        });
        Ok((self.body, blocks.collect()))
    }
}

fn wrong_type(module: &Module, name: &Name, types: [TypeId; 2], start: usize) -> Located {
    let ([own, here], name) = (types.map(|ty| module.types.brief(ty)), Sigil('%', name));
    broken(start, "operand-type", format!("`{name}` is a `{own}`, and not a `{here}`"))
}
