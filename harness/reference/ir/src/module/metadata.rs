//! Strings, values and nodes of metadata.

use std::ops::Index;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::arena::{Arena, ConstantId, Id, List, MetadataId, Value};
use super::integer::Integer;
use super::origin::Origin;
use crate::Text;
use crate::records::fields::Field;
use crate::records::nodes::NodeKind;
use crate::records::shapes::{Column, Form, Rest};

/// One piece of metadata.
#[derive(Clone, Copy, Debug)]
pub enum Metadata {
    /// `!"..."`: see [`MetadataTable::string`].
    String(List<u8>),
    /// A constant, or an argument or instruction of whichever function uses this.
    Value(Value),
    /// `!DIArgList(...)`: see [`MetadataTable::operands`].
    Arguments(List<u32>),
    /// `!{...}`, or a node of debug information: see [`MetadataTable::node`].
    Node(Node),
}

/// A node.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Which it is.
    pub kind: NodeKind,
    /// Whether it differs from every other node, even from one with the same contents.
    pub distinct: bool,
    /// Its operands, and then its numbers, as its kind's shape lays them out.
    pub(crate) cells: List<u32>,
}

/// Metadata on a global or on an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// Its index among the module's kinds of metadata.
    pub kind: u32,
    /// Its node.
    pub node: MetadataId,
}

/// `!name = !{...}`.
#[derive(Clone, Debug)]
pub struct NamedMetadata {
    /// Its name.
    pub name: Text,
    /// Its nodes.
    pub operands: Vec<MetadataId>,
    /// Where it was read.
    pub origin: Origin,
}

/// The metadata of a module. Equal nodes may have different ids, unless a text or a file gave them.
#[derive(Clone, Debug, Default)]
pub struct MetadataTable {
    pub(crate) all: Arena<MetadataId, Metadata>,
    pub(crate) origins: Arena<MetadataId, Origin>,
    /// An operand is one more than its index, or 0 for none.
    pub(crate) cells: Vec<u32>,
    pub(crate) bytes: Vec<u8>,
    /// The numbers that have their own width.
    pub(crate) integers: IndexSet<Integer, RandomState>,
    of_constants: Vec<Option<MetadataId>>,
}

impl MetadataTable {
    #[inline]
    pub(crate) fn push(&mut self, metadata: Metadata, origin: Origin) -> MetadataId {
        self.origins.push(origin);
        self.all.push(metadata)
    }

    /// A table with the same ids, in which no earlier node or string may be looked into.
    pub(super) fn without_contents(&self) -> Self {
        let (all, origins, of_constants) =
            (self.all.clone(), self.origins.clone(), self.of_constants.clone());
        Self { all, origins, of_constants, ..Self::default() }
    }

    /// Adds a string.
    pub fn add_string(&mut self, text: &[u8]) -> MetadataId {
        let string = Metadata::String(List::new(&mut self.bytes, text));
        self.push(string, Origin::default())
    }

    /// A value as metadata.
    pub fn add_value(&mut self, value: Value) -> MetadataId {
        let known = match value {
            Value::Constant(constant) => self.of_constants.get(constant.index()).copied().flatten(),
            _ => None,
        };
        known.unwrap_or_else(|| {
            let id = self.push(Metadata::Value(value), Origin::default());
            self.set_value(id, value);
            id
        })
    }

    pub(crate) fn set_value(&mut self, id: MetadataId, value: Value) {
        self.all[id] = Metadata::Value(value);
        if let Value::Constant(constant) = value {
            if self.of_constants.len() <= constant.index() {
                self.of_constants.resize(constant.index() + 1, None);
            }
            self.of_constants[constant.index()].get_or_insert(id);
        }
    }

    /// Adds `!{operands}`.
    pub fn add_tuple(&mut self, operands: &[Option<MetadataId>], distinct: bool) -> MetadataId {
        let start = self.cells.len();
        self.cells.extend(operands.iter().copied().map(Self::cell));
        let cells = List::since(&self.cells, start);
        self.push(
            Metadata::Node(Node { kind: NodeKind::Tuple, distinct, cells }),
            Origin::default(),
        )
    }

    #[inline]
    pub(crate) fn cell(operand: Option<MetadataId>) -> u32 {
        operand.map_or(0, |id| id.index() as u32 + 1)
    }

    #[inline]
    pub(crate) fn operand(cell: u32) -> Option<MetadataId> {
        (cell as usize).checked_sub(1).map(Id::new)
    }

    /// How many strings, values and nodes there are.
    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    /// Where it was read.
    pub fn origin(&self, id: MetadataId) -> Origin {
        self.origins[id]
    }

    /// None if it is no string.
    pub fn string(&self, id: MetadataId) -> Option<&[u8]> {
        if let Metadata::String(text) = self[id] { Some(&self.bytes[text.range()]) } else { None }
    }

    /// None if it is no constant.
    pub fn constant(&self, id: MetadataId) -> Option<ConstantId> {
        if let Metadata::Value(Value::Constant(constant)) = self[id] {
            Some(constant)
        } else {
            None
        }
    }

    /// None if it is no node.
    #[inline]
    pub fn node(&self, id: MetadataId) -> Option<NodeView<'_>> {
        let Metadata::Node(Node { kind, distinct, cells }) = self[id] else { return None };
        let (operands, numbers) =
            self.cells[cells.range()].split_at(kind.shape().operands_in(cells.range().len()));
        Some(NodeView { kind, distinct, operands, numbers, table: self })
    }

    /// The operands of a node in LLVM's order, or the values of an argument list.
    pub fn operands(&self, id: MetadataId) -> impl DoubleEndedIterator<Item = Option<MetadataId>> {
        self.cells[self.operand_cells(id)].iter().copied().map(Self::operand)
    }

    #[inline]
    pub(crate) fn operand_cells(&self, id: MetadataId) -> std::ops::Range<usize> {
        match self[id] {
            Metadata::Node(Node { kind, cells, .. }) => {
                let all = cells.range();
                all.start..all.start + kind.shape().operands_in(all.len())
            }
            Metadata::Arguments(values) => values.range(),
            _ => 0..0,
        }
    }
}

impl Index<MetadataId> for MetadataTable {
    type Output = Metadata;

    #[inline]
    fn index(&self, id: MetadataId) -> &Metadata {
        &self.all[id]
    }
}

/// A node with its contents.
#[derive(Clone, Copy)]
pub struct NodeView<'a> {
    /// Which it is.
    pub kind: NodeKind,
    /// Whether it is distinct.
    pub distinct: bool,
    pub(crate) operands: &'a [u32],
    pub(crate) numbers: &'a [u32],
    table: &'a MetadataTable,
}

impl<'a> NodeView<'a> {
    fn field(&self, name: &str) -> Option<(&'static Field, &'static Column)> {
        let field = self.kind.fields().iter().find(|field| field.name == name)?;
        Some((field, self.kind.shape().column(field.column)))
    }

    /// The operand in the field that the text names so, such as `scope`.
    pub fn operand(&self, name: &str) -> Option<MetadataId> {
        self.reference(self.field(name)?.1)
    }

    /// Those two of a `DILocation`, with no search for their names.
    #[inline]
    pub(crate) fn scope(&self) -> Option<MetadataId> {
        MetadataTable::operand(self.operands[0])
    }

    #[inline]
    pub(crate) fn inlined_at(&self) -> Option<MetadataId> {
        MetadataTable::operand(self.operands[1])
    }

    /// A type's size, where the node holds that as a number.
    pub(crate) fn plain_size(&self) -> Option<u64> {
        Some(self.word(self.field("size")?.1))
    }

    /// The number in the field that the text names so, such as `line`.
    pub fn number(&self, name: &str) -> Option<u64> {
        let (field, column) = self.field(name)?;
        matches!(column.form, Form::Narrow | Form::Wide).then(|| field.part_of(self.word(column)))
    }

    /// The same for a field whose number has any width.
    pub(crate) fn wide_number(&self, name: &str) -> Option<&'a Integer> {
        self.integer(self.field(name)?.1)
    }

    #[inline]
    pub(crate) fn reference(&self, column: &Column) -> Option<MetadataId> {
        MetadataTable::operand(self.operands[usize::from(column.slot?)])
    }

    #[inline]
    pub(crate) fn word(&self, column: &Column) -> u64 {
        column.word(self.numbers)
    }

    pub(crate) fn integer(&self, column: &Column) -> Option<&'a Integer> {
        self.table.integers.get_index((self.word(column) as usize).checked_sub(1)?)
    }

    /// The first operand of its record, without the bit that says whether it is distinct.
    #[inline]
    pub(crate) fn header(&self) -> u64 {
        self.numbers.first().map_or(0, |&header| header.into())
    }

    /// The elements of a `DIExpression`.
    pub fn elements(&self) -> impl Iterator<Item = u64> + use<'a> {
        let shape = self.kind.shape();
        let rest = if shape.rest == Rest::Numbers { &self.numbers[shape.numbers..] } else { &[] };
        rest.as_chunks().0.iter().map(|&[low, high]| u64::from(low) | u64::from(high) << 32)
    }
}
