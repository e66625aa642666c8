//! A block of metadata, or of its kinds; and attachments.

use bitparity_bitstream::{Reader, RecordRef};
use smallvec::SmallVec;

use super::cursor::Cursor;
use super::nodes::{Ids, read_node};
use super::state::{State, missing};
use crate::bitcode::outline::{records, text};
use crate::bitcode::strings;
use crate::codes::metadata as code;
use crate::module::{
    Attachment, ConstantKind, Id, List, Metadata, MetadataId, NamedMetadata, Node, NodeKind,
    Origin, Value,
};
use crate::{Error, Place, Text};

fn broken(message: impl ToString) -> Error {
    Error::new("metadata-record", message)
}

/// One block, as it is being read. What it defines gets consecutive ids.
struct Block {
    base: usize,
    /// One more than the highest number that is named, and the record that names it.
    named: (u64, u64),
    name: Option<Text>,
}

impl State<'_> {
    pub(super) fn metadata(&mut self, reader: &mut Reader<'_>) -> Result<(), Error> {
        let mut block = Block { base: self.module.metadata.len(), named: (0, 0), name: None };
        let end = records(reader, |record, bit| self.metadata_record(&mut block, record, bit))?;
        self.tables.metadata.extend((block.base..self.module.metadata.len()).map(MetadataId::new));
        let ((named, bit), count) = (block.named, self.tables.metadata.len());
        match named > count as u64 {
            true => Err(missing("metadata-id", "metadata", named - 1, count)
                .at(Place::Bit(bit))
                .beside(end, "the block ends here")),
            false => Ok(()),
        }
    }

    #[inline]
    fn metadata_record(
        &mut self,
        block: &mut Block,
        record: RecordRef<'_, '_>,
        bit: u64,
    ) -> Result<(), Error> {
        let (operands, origin) = (record.operands, Origin::of_bit(bit));
        if self.strict.is_some() {
            self.is_at(bit);
            if block.name.is_some() && record.code != code::NAMED_NODE {
                return Err(broken("a NAMED_NODE must follow the name before it"));
            }
            match (record.code, operands, NodeKind::coded(record.code)) {
                (code::VALUE, &[ty, number], _) => self.value_type(ty, number)?,
                (.., None | Some(NodeKind::Tuple)) => {}
                (.., Some(kind)) => self.node_record(kind, operands)?,
            }
        }
        let mut ids = Ids { earlier: &self.tables.metadata, base: block.base, named: 0 };
        let table = &mut self.module.metadata;
        let start = table.cells.len();
        match record.code {
            code::NODE | code::DISTINCT_NODE => {
                table.cells.extend(operands.iter().map(|&operand| ids.cell(operand)));
                let (distinct, cells) =
                    (record.code == code::DISTINCT_NODE, List::since(&table.cells, start));
                table.push(Metadata::Node(Node { kind: NodeKind::Tuple, distinct, cells }), origin);
            }
            code::ARG_LIST => {
                table
                    .cells
                    .extend(operands.iter().map(|&operand| ids.cell(operand.saturating_add(1))));
                table.push(Metadata::Arguments(List::since(&table.cells, start)), origin);
            }
            code::STRINGS => {
                return self.strings_record(operands, record.blob.unwrap_or_default(), origin);
            }
            code::STRING_OLD => {
                let string = Metadata::String(List::new(&mut table.bytes, &text(operands)));
                table.push(string, origin);
            }
            code::VALUE => {
                let &[ty, number] = operands else {
                    return Err(broken("a value has its type and its number"));
                };
                let id = table.push(Metadata::Value(Value::Argument(0)), origin);
                match self.tables.values.get(number as usize).and_then(|known| known.value) {
                    Some(value) => table.set_value(id, value),
                    None => self.tables.late_values.push((id, number as u32, ty)),
                }
            }
            code::NAME => block.name = Some(text(operands)),
            code::NAMED_NODE => {
                let name = block
                    .name
                    .take()
                    .ok_or_else(|| broken("named metadata comes without its name"))?;
                let operands = operands.iter().map(|&number| ids.id(number)).collect();
                self.module.named_metadata.push(NamedMetadata { name, operands, origin });
            }
            code::KIND => return self.kind(operands),
            code::GLOBAL_DECL_ATTACHMENT => {
                let (&number, pairs) =
                    operands.split_first().ok_or_else(|| broken("it names no global"))?;
                let attachments = self.pairs(pairs, |number| Ok(ids.id(number)))?;
                if let ConstantKind::Address(id) =
                    self.module.constants[self.constant(number as u32)?].kind
                {
                    self.module.globals[id].attachments.extend(attachments);
                }
            }
            code::INDEX | code::INDEX_OFFSET => {}
            code::OLD_NODE | code::OLD_FN_NODE => {
                return Err(Error::not_modelled("metadata from before LLVM 3.6"));
            }
            other => {
                let kind = NodeKind::coded(other)
                    .ok_or_else(|| broken(format!("no metadata has the code {other}")))?;
                let node = read_node(table, kind, operands, &mut ids)?;
                table.push(Metadata::Node(node), origin);
            }
        }
        if ids.named > block.named.0 {
            block.named = (ids.named, bit);
        }
        Ok(())
    }

    fn strings_record(
        &mut self,
        operands: &[u64],
        blob: &[u8],
        origin: Origin,
    ) -> Result<(), Error> {
        let misfit = || broken("the lengths of the strings do not fit the blob");
        let (bytes, ranges) = strings::split(operands, blob).ok_or_else(misfit)?;
        let table = &mut self.module.metadata;
        let all = List::new(&mut table.bytes, bytes);
        for range in ranges {
            table.push(Metadata::String(all.part(range.start, range.len())), origin);
        }
        Ok(())
    }

    fn kind(&mut self, operands: &[u64]) -> Result<(), Error> {
        let mut operands = Cursor::new(operands);
        let (number, name) = (operands.next()?, self.text(operands.rest()));
        let (kinds, names) = (&mut self.tables.kinds, &mut self.module.metadata_kinds);
        names.truncate(kinds.len());
        names.push(name);
        let first = self.strict.as_mut().and_then(|strict| strict.kinds.insert(number, strict.bit));
        match kinds.insert(number, names.len() as u32 - 1) {
            Some(_) => Err(broken(format!("kind {number} has a second name"))
                .beside(first.map_or(Place::Module, Place::Bit), "this is its first")),
            None => Ok(()),
        }
    }

    /// Attachments, each as its kind and its node.
    pub(super) fn pairs(
        &self,
        operands: &[u64],
        mut node: impl FnMut(u64) -> Result<MetadataId, Error>,
    ) -> Result<SmallVec<[Attachment; 4]>, Error> {
        let pair = |&[kind, number]: &[u64; 2]| {
            let unknown =
                || Error::new("metadata-kind", format!("it names kind {kind}, which has no name"));
            Ok(Attachment {
                kind: *self.tables.kinds.get(&kind).ok_or_else(unknown)?,
                node: node(number)?,
            })
        };
        operands.as_chunks().0.iter().map(pair).collect()
    }

    /// The metadata with this number, outside a block of metadata.
    #[inline]
    pub(super) fn metadata_at(&self, number: u64) -> Result<MetadataId, Error> {
        let all = &self.tables.metadata;
        all.get(number as usize)
            .copied()
            .ok_or_else(|| missing("metadata-id", "metadata", number, all.len()))
    }

    /// Gives its value to the metadata that has named one before its record.
    pub(super) fn settle_metadata(&mut self) -> Result<(), Error> {
        for (id, number, ty) in std::mem::take(&mut self.tables.late_values) {
            if self.strict.is_some() {
                let place = self.module.metadata.origin(id).place();
                self.value_type(ty, number.into()).map_err(|error| error.at(place))?;
            }
            let values = &self.tables.values;
            let table = &mut self.module.metadata;
            let value = values.get(number as usize).and_then(|known| known.value);
            let error = || {
                missing("value-id", "value", number.into(), values.len())
                    .at(table.origin(id).place())
            };
            let value = value.ok_or_else(error)?;
            table.set_value(id, value);
        }
        Ok(())
    }
}
