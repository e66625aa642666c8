//! A module under construction: its declarations, each made once and after what it uses.

mod asking;
mod contents;
mod emit;
mod extent;
mod image;
mod instruction;
mod needs;
mod queries;
mod rules;
mod text;
mod variable;

use std::collections::HashMap;
use std::ops::Index;

use extent::Contents;
pub(crate) use instruction::Note;
pub use instruction::{Id, Instruction, Operand};
use needs::Needs;
pub use queries::{LowLevelType, RegisterClass};
use spirv::{Capability, Decoration, Op, StorageClass};

use crate::error::{Result, ensure};
use crate::{Environment, Target, limits};

/// A SPIR-V module. Whatever has been added to it without an error, it can be written.
///
/// Every method that takes an [`Id`] panics on one that this module did not give.
#[derive(Clone, Debug)]
pub struct Module {
    target: Target,
    /// By id, less one.
    entries: Vec<Entry>,
    /// Types, constants and variables in dependency order. A forward pointer is there twice.
    order: Vec<Id>,
    unique: HashMap<(Instruction, Vec<Note>), Id>,
    variables: Vec<Id>,
    functions: Vec<Body>,
    needs: Needs,
}

#[derive(Clone, Debug)]
struct Entry {
    instruction: Instruction,
    notes: Vec<Note>,
    name: Option<String>,
    contents: Contents,
    /// For a pointer type: that something uses it before its pointee is declared.
    is_forward: bool,
}

/// What follows an `OpFunction`.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub(crate) function: Id,
    pub(crate) parameters: Vec<Id>,
    /// None for an import.
    pub(crate) label: Option<Id>,
    pub(crate) calls: Vec<Id>,
    /// None until it is given: the block then ends in `OpUnreachable`.
    pub(crate) end: Option<Instruction>,
    pub(crate) is_entry_point: bool,
}

impl Module {
    pub(crate) fn new(target: Target) -> Self {
        Self {
            target,
            entries: Vec::new(),
            order: Vec::new(),
            unique: HashMap::new(),
            variables: Vec::new(),
            functions: Vec::new(),
            needs: Needs::default(),
        }
    }

    /// What it is written for.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// One more than its largest id.
    pub fn bound(&self) -> u32 {
        self.entries.len() as u32 + 1
    }

    pub(crate) fn is_kernel(&self) -> bool {
        self.target.environment().is_kernel()
    }

    pub(crate) fn is_vulkan(&self) -> bool {
        self.target.environment() == Environment::Vulkan
    }

    fn entry(&self, id: Id) -> &Entry {
        &self.entries[id.0 as usize - 1]
    }

    fn entry_mut(&mut self, id: Id) -> &mut Entry {
        &mut self.entries[id.0 as usize - 1]
    }

    /// Gives an instruction its id, but no place among the declarations.
    pub(crate) fn number(&mut self, mut instruction: Instruction, notes: Vec<Note>) -> Result<Id> {
        let id = Id(self.bound());
        ensure!(id.0 < limits::BOUND, Limit, "a module has at most {} ids", limits::BOUND - 1);
        instruction.result = Some(id);
        check_encoding(&instruction)?;
        notes.iter().try_for_each(|note| check_encoding(&note.instruction(id)))?;
        let contents = Contents::default();
        self.entries.push(Entry { instruction, notes, name: None, contents, is_forward: false });
        Ok(id)
    }

    /// A type or constant that is not shared with any other, however alike.
    pub(crate) fn declare_apart(
        &mut self,
        instruction: Instruction,
        notes: Vec<Note>,
    ) -> Result<Id> {
        let needs = self.check(&instruction, &notes)?;
        let contents = self.contents_of(&instruction, &notes)?;
        let id = self.number(instruction, notes)?;
        self.entry_mut(id).contents = contents;
        self.needs.extend(needs);
        self.order.push(id);
        Ok(id)
    }

    /// The type or constant with this opcode, these operands and these decorations.
    pub(crate) fn declare(&mut self, instruction: Instruction, notes: Vec<Note>) -> Result<Id> {
        let key = (instruction, notes);
        if let Some(&id) = self.unique.get(&key) {
            return Ok(id);
        }
        let id = self.declare_apart(key.0.clone(), key.1.clone())?;
        self.unique.insert(key, id);
        Ok(id)
    }

    pub(crate) fn plain(&mut self, op: Op, operands: impl Into<Vec<Operand>>) -> Result<Id> {
        self.declare(Instruction::new(op, operands), Vec::new())
    }

    pub(crate) fn integer(&mut self, bits: u32, signed: bool) -> Result<Id> {
        self.plain(Op::TypeInt, [bits, signed.into()].map(Operand::Literal))
    }

    pub(crate) fn pointer(&mut self, class: StorageClass, pointee: Id) -> Result<Id> {
        self.plain(Op::TypePointer, [Operand::Literal(class as u32), Operand::Id(pointee)])
    }

    pub(crate) fn constant(
        &mut self,
        op: Op,
        ty: Id,
        operands: impl Into<Vec<Operand>>,
    ) -> Result<Id> {
        self.declare(Instruction::typed(op, ty, operands), Vec::new())
    }

    /// An `OpConstant` of a scalar type, from the low bits of `value`.
    fn scalar(&mut self, ty: Id, value: u128) -> Result<Id> {
        let bits = self.bit_width(ty).unwrap_or(0);
        let unused = 128 - bits.clamp(1, 128);
        let value = match self.is_signed(ty) {
            true => ((value << unused) as i128 >> unused) as u128,
            false => value << unused >> unused,
        };
        ensure!(bits as usize / 32 < limits::WORDS, Limit, "a constant of {bits} bits is too long");
        let word = |at: u32| Operand::Literal(value.checked_shr(at * 32).unwrap_or(0) as u32);
        self.constant(Op::Constant, ty, (0..bits.div_ceil(32)).map(word).collect::<Vec<_>>())
    }

    /// The same as LLVM writes it: a boolean by its name, and zero in a kernel as `OpConstantNull`.
    pub(crate) fn value(&mut self, ty: Id, bits: u128) -> Result<Id> {
        match (self[ty].op, bits) {
            (Op::TypeBool, 0) => self.constant(Op::ConstantFalse, ty, []),
            (Op::TypeBool, _) => self.constant(Op::ConstantTrue, ty, []),
            (_, 0) if self.is_kernel() => self.constant(Op::ConstantNull, ty, []),
            _ => self.scalar(ty, bits),
        }
    }

    /// The constant for a length or an enumerant: of 32 bits, unless it needs 64.
    pub(crate) fn count(&mut self, value: u64) -> Result<Id> {
        let ty = self.integer(if value > u32::MAX.into() { 64 } else { 32 }, false)?;
        self.scalar(ty, value.into())
    }

    /// A pointer type that may be used before [`complete`](Self::complete) gives its pointee.
    pub(crate) fn forward_pointer(&mut self, class: StorageClass) -> Result<Id> {
        let needs = self.check_forward_pointer(class)?;
        let pointer = Instruction::new(Op::TypePointer, [Operand::Literal(class as u32)]);
        let contents = self.contents_of(&pointer, &[])?;
        let id = self.number(pointer, Vec::new())?;
        let entry = self.entry_mut(id);
        (entry.contents, entry.is_forward) = (contents, true);
        self.needs.extend(needs);
        self.order.push(id);
        Ok(id)
    }

    pub(crate) fn complete(&mut self, pointer: Id, pointee: Id) {
        let instruction = &mut self.entry_mut(pointer).instruction;
        instruction.operands.push(Operand::Id(pointee));
        let key = (Instruction { result: None, ..instruction.clone() }, Vec::new());
        self.unique.entry(key).or_insert(pointer);
        self.order.push(pointer);
    }

    /// Where the declarations end now.
    pub(crate) fn mark(&self) -> Mark {
        Mark { entries: self.entries.len(), order: self.order.len(), needs: self.needs.clone() }
    }

    /// Takes back the types and constants since `mark`, so that a refusal leaves nothing behind.
    pub(crate) fn rewind(&mut self, mark: Mark) {
        for (entry, id) in self.entries.drain(mark.entries..).zip(mark.entries as u32 + 1..) {
            let key = (Instruction { result: None, ..entry.instruction }, entry.notes);
            if self.unique.get(&key) == Some(&Id(id)) {
                self.unique.remove(&key);
            }
        }
        self.order.truncate(mark.order);
        self.needs = mark.needs;
    }

    /// Gives an id its debug name, unless it has one or the name cannot be written.
    pub(crate) fn name(&mut self, id: Id, name: &str) {
        if check_encoding(&text_of(Op::Name, id, name)).is_ok() {
            self.entry_mut(id).name.get_or_insert_with(|| name.into());
        }
    }

    /// Declares a capability, and perhaps an extension, that nothing in the module shows a need for.
    pub(crate) fn require(
        &mut self,
        capability: Capability,
        extension: Option<&str>,
    ) -> Result<()> {
        if let Some(name) = extension {
            check_encoding(&Instruction::new(Op::Extension, [Operand::Text(name.into())]))?;
            self.needs.extensions.insert(name.into());
        }
        self.needs.capabilities.insert(capability);
        Ok(())
    }

    /// Adds a function, and gives its place among the functions.
    pub(crate) fn add_function(&mut self, body: Body) -> Result<usize> {
        let needs = self.check_symbol(&self.entry(body.function).notes, body.is_entry_point)?;
        self.needs.extend(needs);
        self.functions.push(body);
        Ok(self.functions.len() - 1)
    }

    pub(crate) fn body(&self, place: usize) -> &Body {
        &self.functions[place]
    }

    pub(crate) fn body_mut(&mut self, place: usize) -> &mut Body {
        &mut self.functions[place]
    }

    fn has_note(&self, id: Id, decoration: Decoration) -> bool {
        has_note(&self.entry(id).notes, decoration)
    }
}

/// See [`Module::mark`].
pub(crate) struct Mark {
    entries: usize,
    order: usize,
    needs: Needs,
}

impl Index<Id> for Module {
    type Output = Instruction;

    /// The instruction whose result is `id`.
    fn index(&self, id: Id) -> &Instruction {
        &self.entry(id).instruction
    }
}

fn has_note(notes: &[Note], decoration: Decoration) -> bool {
    notes.iter().any(|note| note.decoration == decoration)
}

fn text_of(op: Op, id: Id, text: &str) -> Instruction {
    Instruction::new(op, [Operand::Id(id), Operand::Text(text.into())])
}

fn check_encoding(instruction: &Instruction) -> Result<()> {
    let (words, limit) = (instruction.word_count(), limits::WORDS);
    ensure!(
        words <= limit,
        Limit,
        "Op{:?} needs {words} words, of {limit} at most",
        instruction.op
    );
    let has_zero = |operand: &Operand| matches!(operand, Operand::Text(t) if t.contains('\0'));
    ensure!(!instruction.operands.iter().any(has_zero), Limit, "a string cannot have a zero byte");
    Ok(())
}
