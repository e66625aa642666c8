//! The sections of a module, in the order that the specification gives them.

use spirv::{
    AddressingModel, Capability, ExecutionMode, ExecutionModel, MemoryModel, Op, SourceLanguage,
};

use super::Operand::{Literal, Text};
use super::{Body, Id, Instruction, Module, Operand, text_of};
use crate::Environment;

/// The version of the source language that LLVM declares for a kernel without metadata.
const OPENCL_CPP_1_0: u32 = 100_000;

impl Module {
    /// The binary, in words.
    pub fn words(&self) -> Vec<u32> {
        let minor = if self.is_kernel() { 4 } else { 6 };
        let mut words = vec![spirv::MAGIC_NUMBER, 1 << 16 | minor << 8, 0, self.bound(), 0];
        self.instructions().iter().for_each(|instruction| instruction.encode(&mut words));
        words
    }

    /// The binary, as a little-endian file.
    pub fn bytes(&self) -> Vec<u8> {
        self.words().into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// The capabilities that its contents need.
    pub fn capabilities(&self) -> Vec<Capability> {
        let mut capabilities = self.needs.capabilities.clone();
        match self.is_kernel() {
            true => capabilities.extend([Capability::Kernel, Capability::Addresses]),
            false => capabilities.extend([Capability::Shader]),
        }
        // A module with no entry point is a library, whether or not it exports anything.
        if !self.functions.iter().any(|body| body.is_entry_point) {
            capabilities.insert(Capability::Linkage);
        }
        capabilities.into_iter().collect()
    }

    /// The extensions that its contents need.
    pub fn extensions(&self) -> impl Iterator<Item = &str> {
        self.needs.extensions.iter().map(String::as_str)
    }

    /// Every instruction, in order.
    pub fn instructions(&self) -> Vec<Instruction> {
        let mut out = self.preamble();
        let entries = || self.entries.iter().zip((1..).map(Id));
        out.extend(
            entries().filter_map(|(entry, id)| Some(text_of(Op::Name, id, entry.name.as_ref()?))),
        );
        out.extend(
            entries()
                .flat_map(|(entry, id)| entry.notes.iter().map(move |note| note.instruction(id))),
        );
        let mut announced = vec![false; self.entries.len() + 1];
        for &id in &self.order {
            let is_first = !std::mem::replace(&mut announced[id.0 as usize], true);
            out.push(if is_first && self.entry(id).is_forward {
                self.announcement(id)
            } else {
                self[id].clone()
            });
        }
        let (definitions, imports): (Vec<_>, Vec<_>) =
            self.functions.iter().partition(|body| body.label.is_some());
        for body in imports.into_iter().chain(definitions) {
            let ids = [&body.function]
                .into_iter()
                .chain(&body.parameters)
                .chain(&body.label)
                .chain(&body.calls);
            out.extend(ids.map(|&id| self[id].clone()));
            let unreachable = || Instruction::new(Op::Unreachable, []);
            out.extend(body.label.map(|_| body.end.clone().unwrap_or_else(unreachable)));
            out.push(Instruction::new(Op::FunctionEnd, []));
        }
        out
    }

    /// The declarations that `id` stands on and its own, each after its decorations.
    pub fn declarations_of(&self, id: Id) -> Vec<Instruction> {
        let (mut reached, mut next) = (std::collections::BTreeSet::from([id]), vec![id]);
        while let Some(id) = next.pop() {
            next.extend(self[id].uses().filter(|&used| reached.insert(used)));
        }
        let with_notes = |id: Id| {
            let notes = self.entry(id).notes.iter().map(move |note| note.instruction(id));
            notes.chain([self[id].clone()])
        };
        reached.into_iter().flat_map(with_notes).collect()
    }

    fn announcement(&self, pointer: Id) -> Instruction {
        Instruction::new(
            Op::TypeForwardPointer,
            [Operand::Id(pointer), self[pointer].operands[0].clone()],
        )
    }

    fn preamble(&self) -> Vec<Instruction> {
        let literals = |op, words: &[u32]| {
            Instruction::new(op, words.iter().copied().map(Literal).collect::<Vec<_>>())
        };
        let capabilities = self.capabilities();
        let has = |capability| capabilities.contains(&capability);
        let addressing = match self.target.environment() {
            Environment::Spirv32 => AddressingModel::Physical32,
            Environment::Spirv64 => AddressingModel::Physical64,
            _ if has(Capability::PhysicalStorageBufferAddresses) => {
                AddressingModel::PhysicalStorageBuffer64
            }
            _ => AddressingModel::Logical,
        };
        let (memory, source) = match self.is_kernel() {
            true => (MemoryModel::OpenCL, [SourceLanguage::OpenCL_CPP as u32, OPENCL_CPP_1_0]),
            false if has(Capability::VulkanMemoryModel) => (MemoryModel::Vulkan, [0, 0]),
            false => (MemoryModel::GLSL450, [0, 0]),
        };
        let mut out: Vec<_> =
            capabilities.iter().map(|&c| literals(Op::Capability, &[c as u32])).collect();
        out.extend(
            self.extensions().map(|name| Instruction::new(Op::Extension, [Text(name.into())])),
        );
        out.push(literals(Op::MemoryModel, &[addressing as u32, memory as u32]));
        let entry_points = || self.functions.iter().filter(|body| body.is_entry_point);
        out.extend(entry_points().map(|body| self.entry_point(body)));
        out.extend(entry_points().map(|body| {
            let mut mode = match self.is_kernel() {
                true => literals(Op::ExecutionMode, &[ExecutionMode::ContractionOff as u32]),
                false => literals(Op::ExecutionMode, &[ExecutionMode::LocalSize as u32, 1, 1, 1]),
            };
            mode.operands.insert(0, Operand::Id(body.function));
            mode
        }));
        out.push(literals(Op::Source, &source));
        out
    }

    /// From SPIR-V 1.4 on, an interface lists every global variable that may be used.
    fn entry_point(&self, body: &Body) -> Instruction {
        let model =
            if self.is_kernel() { ExecutionModel::Kernel } else { ExecutionModel::GLCompute };
        let name = self.entry(body.function).name.clone().unwrap_or_default();
        let mut entry_point = Instruction::new(
            Op::EntryPoint,
            [Literal(model as u32), Operand::Id(body.function), Text(name)],
        );
        // Bodies use no variable that need be there, so a list that does not fit may be cut.
        let room = crate::limits::WORDS.saturating_sub(entry_point.word_count());
        entry_point.operands.extend(self.variables.iter().take(room).copied().map(Operand::Id));
        entry_point
    }
}
