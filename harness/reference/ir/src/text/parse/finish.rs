//! What waits for the end of a text.

use super::intrinsics::reset_intrinsics;
use super::state::{Grouped, Listed, Parser};
use super::unique::unique_nodes;
use crate::module::{
    Align, Attribute, AttributesId, DEBUG_VERSION, Flags, GlobalKind, Instruction, Module, Opcode,
    Payload, Slot,
};
use crate::release::Rule;
use crate::spelling::Sigil;
use crate::text::error::{ParseErrorKind, Parsed, at, placed};
use crate::verify::DEBUG_INFO;
use crate::{Error, Layouts, Name, Text, TypeId};

impl Parser<'_> {
    pub(super) fn finish(&mut self) -> Parsed<()> {
        let end = self.start();
        self.syntax.finish(&mut self.module.types)?;
        self.all_are_defined()?;
        self.apply_groups().map_err(placed(end))?;
        self.default_alignments().map_err(placed(end))?;
        unique_nodes(self.module, &self.names.definitions).map_err(placed(end))?;
        self.module
            .globals
            .values_mut()
            .for_each(|global| global.attachments.sort_by_key(|one| one.kind));
        reset_intrinsics(self.module);
        if self.release().has(Rule::DebugRecords) {
            self.module.order.retain(|&id| !self.module.globals[id].is_debug_intrinsic());
        }
        if !self.module.keeps_debug_info() {
            self.without_debug_information().map_err(placed(end))?;
        }
        if self.release().has(Rule::VerifierKinds) {
            self.kinds_of_the_verifier();
        }
        Ok(())
    }

    /// To ask whether something has a kind of metadata is to give that kind an id.
    fn kinds_of_the_verifier(&mut self) {
        let mut asked = Vec::new();
        for function in self.module.globals_of(GlobalKind::Function) {
            let kinds = function
                .attachments
                .iter()
                .map(|one| &self.module.metadata_kinds[one.kind as usize]);
            let is_other = |kind: &&Text| **kind != "prof" && **kind != "kcfi_type";
            asked.extend(kinds.into_iter().find(is_other).map(|_| "reqd_work_group_size"));
            let has_any = function.body.as_ref().is_some_and(|body| {
                !body.attachments.is_empty()
                    || body.walk().any(|(_, instruction)| instruction.location.is_some())
            });
            asked.extend(has_any.then_some("amdgpu.expected.active.lanes"));
        }
        for kind in asked {
            self.listed(Listed::MetadataKind, kind.into());
        }
    }

    fn all_are_defined(&self) -> Parsed<()> {
        let names = &self.names;
        let globals = names
            .globals
            .iter()
            .filter_map(|(name, &(_, start))| Some((start?, Sigil('@', name).to_string())));
        let comdats = names.comdats.iter().filter_map(|(name, &(_, start))| {
            Some((start?, Sigil('$', &Name::Text(name.clone())).to_string()))
        });
        let nodes = names
            .nodes
            .iter()
            .filter_map(|(number, &(_, start))| Some((start?, format!("!{number}"))));
        let blocks = names
            .promised
            .values()
            .flatten()
            .map(|(name, &start)| (start, Sigil('%', name).to_string()));
        let first = globals.chain(comdats).chain(nodes).chain(blocks).min();
        first.map_or(Ok(()), |(start, name)| Err(at(start, ParseErrorKind::Undefined(name))))
    }

    /// LLVM takes a group that is not defined for an empty one. A function's `align` is no attribute.
    fn resolved(
        &mut self,
        grouped: Grouped,
        of_function: bool,
    ) -> Result<(Option<AttributesId>, Option<Align>), Error> {
        let of_groups =
            grouped.groups.iter().filter_map(|number| self.names.groups.get(number)).flatten();
        let mut own =
            Attribute::sorted(grouped.own.into_iter().chain(of_groups.cloned()).collect());
        let is_align = |one: &Attribute| {
            of_function && matches!(one, Attribute::Known(kind, _) if kind.word() == "align")
        };
        let align = match own.iter().position(is_align).map(|index| own.remove(index)) {
            Some(Attribute::Known(_, Payload::Number(bytes))) => Some(Align::new(bytes)?),
            _ => None,
        };
        let table = &mut self.module.attributes;
        let own = table.add_set(own).map(|set| (Slot::Function, set));
        Ok((table.add_list(table.list(grouped.others).iter().copied().chain(own).collect()), align))
    }

    fn apply_groups(&mut self) -> Result<(), Error> {
        let mut known = vec![[None; 2]; self.names.grouped.len()];
        for (id, call, index) in std::mem::take(&mut self.names.group_users) {
            let of_function = call.is_none() && self.own(id).kind == GlobalKind::Function;
            let slot = &mut known[index][usize::from(of_function)];
            let (attributes, align) = slot.map_or_else(
                || self.resolved(self.names.grouped[index].clone(), of_function),
                Ok,
            )?;
            *slot = Some((attributes, align));
            let global = self.own(id);
            match call.zip(global.body.as_mut()) {
                Some((call, body)) => body.instructions[call].attributes = attributes,
                None => {
                    (global.attributes, global.alignment) = (attributes, align.or(global.alignment))
                }
            }
        }
        Ok(())
    }

    /// Only now has every struct its body.
    fn default_alignments(&mut self) -> Result<(), Error> {
        let module: &Module = self.module;
        let (mut layouts, mut found) =
            (Layouts::new(&module.types, &self.syntax.layout), Vec::new());
        for (function, global) in module.globals.iter() {
            let Some(body) = &global.body else { continue };
            for (id, instruction) in
                body.walk().filter(|(_, instruction)| instruction.alignment.is_none())
            {
                let operand = |at: usize| module.type_of(global, body.operands(instruction)[at]);
                let ty = match instruction.opcode {
                    Opcode::Alloca => instruction.subject,
                    Opcode::Load => instruction.ty,
                    Opcode::Store => operand(0),
                    Opcode::CmpXchg | Opcode::AtomicRmw => operand(1),
                    _ => continue,
                };
                let align = usual_alignment(instruction, ty, &mut layouts)
                    .map_err(|error| error.at(body.origin(id).place()));
                found.push((function, id, align?));
            }
        }
        for (function, id, align) in found {
            self.own(function)
                .body
                .iter_mut()
                .for_each(|body| body.instructions[id].alignment = Some(align));
        }
        Ok(())
    }

    /// LLVM drops debug information that has no version, and so asks for the id of one more kind.
    fn without_debug_information(&mut self) -> Result<(), Error> {
        let module: &Module = self.module;
        let dropped = |place| {
            let message = format!(
                "LLVM drops debug information unless the flag \"Debug Info Version\" is {DEBUG_VERSION}"
            );
            Err(Error::new(DEBUG_INFO, message).at(place))
        };
        let named =
            module.named_metadata.iter().filter(|named| named.name.starts_with(b"llvm.dbg."));
        if let Some(&node) = named.flat_map(|named| &named.operands).next() {
            return dropped(module.metadata.origin(node).place());
        }
        let mut has_attachments = false;
        for global in module.symbols() {
            if global.attachments.first().is_some_and(|first| first.kind == 0) {
                return dropped(global.origin.place());
            }
            let Some(body) = &global.body else { continue };
            for (id, instruction) in body.walk() {
                if instruction.location.is_some() || !body.extras(instruction).records.is_empty() {
                    return dropped(body.origin(id).place());
                }
            }
            has_attachments |= !body.attachments.is_empty();
        }
        if has_attachments {
            self.listed(Listed::MetadataKind, "heapallocsite".into());
        }
        Ok(())
    }
}

fn usual_alignment(
    instruction: &Instruction,
    ty: TypeId,
    layouts: &mut Layouts<'_>,
) -> Result<Align, Error> {
    let layout = layouts.of(ty).map_err(|why| Error::new("no-size", why))?;
    match instruction.opcode {
        _ if instruction.flags.contains(Flags::ATOMIC) => {
            Err(Error::new("alignment", "an atomic access must give its `align`"))
        }
        Opcode::Alloca => Align::new(layout.preferred.bytes),
        Opcode::Load | Opcode::Store => Align::new(layout.abi.bytes),
        _ => Align::new(layout.store_bytes),
    }
}
