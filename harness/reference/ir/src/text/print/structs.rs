//! The structs that a module uses, in the order in which LLVM's `TypeFinder` meets them.

use crate::TypeId;
use crate::module::{
    AttributesId, ConstantId, ConstantKind, GlobalKind, Id, Metadata, MetadataId, Module, Opcode,
    Value,
};

struct Finder<'m> {
    module: &'m Module,
    /// Those that have a name or a number, and the target types that have fields.
    found: Vec<TypeId>,
    /// By id: types, constants and metadata.
    met: [Vec<bool>; 3],
}

pub(crate) fn find(module: &Module) -> Vec<TypeId> {
    let met = [module.types.iter().len(), module.constants.iter().len(), module.metadata.len()];
    let mut finder = Finder { module, found: Vec::new(), met: met.map(|count| vec![false; count]) };
    for global in module.symbols().filter(|global| global.kind != GlobalKind::Function) {
        finder.ty(global.ty);
        global
            .value
            .into_iter()
            .filter(|_| global.kind != GlobalKind::IFunc)
            .for_each(|id| finder.constant(id));
    }
    for function in module.globals_of(GlobalKind::Function) {
        finder.ty(function.ty);
        finder.attributes(function.attributes);
        [function.personality, function.prefix, function.prologue]
            .into_iter()
            .flatten()
            .for_each(|id| finder.constant(id));
        let Some(body) = &function.body else { continue };
        for (_, instruction) in body.walk() {
            finder.ty(instruction.ty);
            body.in_memory_order(instruction, |value| finder.value(value));
            if matches!(instruction.opcode, Opcode::GetElementPtr | Opcode::Alloca) {
                finder.ty(instruction.subject);
            }
            finder.attributes(instruction.attributes);
            let extras = body.extras(instruction);
            extras.attachments.iter().for_each(|attachment| finder.metadata(attachment.node));
            extras
                .records
                .iter()
                .flat_map(|record| record.operands().iter().step_by(4))
                .for_each(|&id| finder.values_in(id));
        }
    }
    module
        .named_metadata
        .iter()
        .flat_map(|named| &named.operands)
        .for_each(|&id| finder.metadata(id));
    // LLVM looks no further, and so prints some structs without their definitions.
    for global in module.symbols() {
        global.attachments.iter().for_each(|attachment| finder.metadata(attachment.node));
        let Some(body) = &global.body else { continue };
        let of_records = body.records.iter().flat_map(|record| record.operands()).copied();
        let locations = body.walk().filter_map(|(_, instruction)| instruction.location);
        of_records.chain(locations).for_each(|id| finder.metadata(id));
    }
    finder.found
}

impl Finder<'_> {
    fn is_new(&mut self, table: usize, index: usize) -> bool {
        !std::mem::replace(&mut self.met[table][index], true)
    }

    fn ty(&mut self, id: TypeId) {
        if !self.is_new(0, id.index()) {
            return;
        }
        let (types, mut stack) = (&self.module.types, vec![id]);
        while let Some(id) = stack.pop() {
            self.found.extend((types[id].name().is_some() || types.is_declared(id)).then_some(id));
            let layout = types.layout_type(id).ok().filter(|_| types.is_declared(id));
            let parts = types[id].parts().chain(types.pointee(id)).chain(layout).rev();
            stack.extend(parts.filter(|part| self.is_new(0, part.index())));
        }
    }

    fn attributes(&mut self, list: Option<AttributesId>) {
        let table = &self.module.attributes;
        table
            .list(list)
            .iter()
            .flat_map(|&(_, set)| table.types_in(set))
            .for_each(|ty| self.ty(ty));
    }

    fn constant(&mut self, id: ConstantId) {
        let constant = &self.module.constants[id];
        if !matches!(constant.kind, ConstantKind::Address(_) | ConstantKind::Assembly(_))
            && self.is_new(1, id.index())
        {
            [constant.ty].into_iter().chain(constant.kind.subject()).for_each(|ty| self.ty(ty));
            constant.kind.parts().iter().for_each(|&part| self.constant(part));
        }
    }

    fn value(&mut self, value: Value) {
        match value {
            Value::Constant(id) => self.constant(id),
            Value::Metadata(id) => self.metadata(id),
            _ => {}
        }
    }

    fn values_in(&mut self, id: MetadataId) {
        if !matches!(self.module.metadata[id], Metadata::Node(_)) {
            self.metadata(id);
        }
    }

    fn metadata(&mut self, id: MetadataId) {
        let (table, mut stack) = (&self.module.metadata, vec![id]);
        while let Some(id) = stack.pop() {
            if self.is_new(2, id.index()) {
                table.constant(id).into_iter().for_each(|constant| self.constant(constant));
                stack.extend(table.operands(id).flatten().rev());
            }
        }
    }
}
