//! Adds to a module what a copy of it has been given, so that threads can read its bodies apart.

use super::arena::{ConstantId, Id, List, MetadataId, Value};
use super::body::Body;
use super::metadata::{Attachment, Metadata, MetadataTable};
use super::origin::Origin;
use super::whole::Module;
use crate::records::shapes::Form;

/// How much a module had when it was copied.
#[derive(Clone, Copy)]
pub(crate) struct Stock {
    types: usize,
    constants: usize,
    metadata: usize,
}

/// For each constant and each piece of metadata that a copy has added, its id in the module.
pub(crate) struct Ids {
    stock: Stock,
    constants: Vec<ConstantId>,
    metadata: Vec<MetadataId>,
}

impl Module {
    pub(crate) fn stock(&self) -> Stock {
        Stock {
            types: self.types.iter().len(),
            constants: self.constants.iter().len(),
            metadata: self.metadata.len(),
        }
    }

    /// As much of it as the reading of a body looks at, which is not what its metadata holds.
    pub(crate) fn copy_for_bodies(&self) -> Self {
        let mut globals = self.globals.clone();
        globals
            .values_mut()
            .for_each(|global| (global.body, global.attachments) = Default::default());
        Self {
            types: self.types.clone(),
            globals,
            constants: self.constants.without_origins(),
            metadata: self.metadata.without_contents(),
            data_layout: self.data_layout.clone(),
            bundle_tags: self.bundle_tags.clone(),
            sync_scopes: self.sync_scopes.clone(),
            metadata_kinds: self.metadata_kinds.clone(),
            common: self.common,
            ..Self::new(self.release())
        }
    }

    /// Whether it has been given only what [`graft`](Self::graft) takes.
    pub(crate) fn can_be_grafted(&self, stock: Stock) -> bool {
        self.stock().types == stock.types && self.named_metadata.is_empty()
    }

    /// Takes the bodies, attachments, constants and metadata of a copy.
    pub(crate) fn graft(&mut self, mut copy: Self, stock: Stock) -> Ids {
        let mut ids = Ids { stock, constants: Vec::new(), metadata: Vec::new() };
        for (_, constant) in copy.constants.iter().skip(stock.constants) {
            let mut kind = constant.kind.clone();
            kind.parts_mut().iter_mut().for_each(|part| *part = ids.constant(*part));
            ids.constants
                .push(self.constants.add(constant.ty, kind).expect("it is as deep as in the copy"));
        }
        let origins =
            copy.constants.origins.iter().map(|&(id, origins)| (ids.constant(id), origins));
        self.constants.origins.extend(origins);
        ids.add_metadata(&mut self.metadata, &copy.metadata);
        for (own, copied) in self.globals.values_mut().zip(copy.globals.values_mut()) {
            let attached = copied.attachments.iter();
            own.attachments
                .extend(attached.map(|&one| Attachment { node: ids.metadata(one.node), ..one }));
            if let Some(mut body) = copied.body.take() {
                ids.change(&mut body);
                (own.body, own.has_unread_body) = (Some(body), false);
            }
        }
        ids
    }
}

impl Ids {
    #[inline]
    pub(crate) fn constant(&self, id: ConstantId) -> ConstantId {
        id.index().checked_sub(self.stock.constants).map_or(id, |new| self.constants[new])
    }

    #[inline]
    fn metadata(&self, id: MetadataId) -> MetadataId {
        id.index().checked_sub(self.stock.metadata).map_or(id, |new| self.metadata[new])
    }

    #[inline]
    fn value(&self, value: Value) -> Value {
        match value {
            Value::Constant(id) => Value::Constant(self.constant(id)),
            Value::Metadata(id) => Value::Metadata(self.metadata(id)),
            _ => value,
        }
    }

    fn add_metadata(&mut self, table: &mut MetadataTable, copy: &MetadataTable) {
        let (first, cells, bytes) = (table.len(), table.cells.len(), table.bytes.len());
        table.cells.extend_from_slice(&copy.cells);
        table.bytes.extend_from_slice(&copy.bytes);
        for id in (self.stock.metadata..copy.len()).map(MetadataId::new) {
            let (mut metadata, origin) = (copy[id], copy.origin(id));
            match &mut metadata {
                Metadata::String(text) => *text = List::moved(*text, bytes),
                Metadata::Arguments(values) => *values = List::moved(*values, cells),
                Metadata::Node(node) => node.cells = List::moved(node.cells, cells),
                Metadata::Value(value) => *value = self.value(*value),
            }
            self.metadata.push(match metadata {
                // It has no record of its own, and so is shared with any earlier one.
                Metadata::Value(value) if origin == Origin::default() => table.add_value(value),
                Metadata::Value(value) => {
                    let id = table.push(metadata, origin);
                    table.set_value(id, value);
                    id
                }
                _ => table.push(metadata, origin),
            });
        }
        let integers =
            copy.integers.iter().map(|own| table.integers.insert_full(own.clone()).0 as u32 + 1);
        let integers: Vec<_> = [0].into_iter().chain(integers).collect();
        for id in (first..table.len()).map(MetadataId::new) {
            let operands = table.operand_cells(id);
            for cell in &mut table.cells[operands.clone()] {
                *cell =
                    MetadataTable::cell(MetadataTable::operand(*cell).map(|id| self.metadata(id)));
            }
            if let (Metadata::Node(node), 2..) = (table[id], integers.len()) {
                let columns = node.kind.shape().columns.iter();
                for column in
                    columns.filter(|column| matches!(column.form, Form::Words | Form::Integer))
                {
                    let cell = &mut table.cells[operands.end + usize::from(column.cell)];
                    *cell = integers[*cell as usize];
                }
            }
        }
    }

    fn change(&self, body: &mut Body) {
        body.values.iter_mut().for_each(|value| *value = self.value(*value));
        body.block_users.iter_mut().for_each(|id| *id = self.constant(*id));
        let locations = body.instructions.values_mut().filter_map(|one| one.location.as_mut());
        let attached = body.attachments.iter_mut().map(|one| &mut one.node);
        let recorded = body
            .records
            .iter_mut()
            .flat_map(|one| &mut one.operands[..one.kind.record_order().len()]);
        locations.chain(attached).chain(recorded).for_each(|id| *id = self.metadata(*id));
    }
}
