//! How a node is held, as it follows from its fields.
//!
//! A node is a run of 32-bit cells: its operands in LLVM's order, its header, and its other numbers.

use std::sync::LazyLock;

use super::fields::{Field, OLD, Style};
use super::nodes::{NodeKind, ROWS, Row};
use crate::Release;
use crate::release::{OLDEST, Rule};

/// What one operand of a record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Operand,
    /// See [`Style::Scope`].
    Scope,
    /// See [`Style::LastString`].
    LastOperand,
    /// An operand or a wide number, as the header says.
    Size,
    Narrow,
    /// A number in two cells.
    Wide,
    /// The width of the integer in this column.
    Width(u8),
    /// For these two, the cell has one more than the integer's index in its table.
    Words,
    Integer,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    pub(crate) form: Form,
    /// Its place among the operands.
    pub(crate) slot: Option<u8>,
    /// Its place among the cells after those.
    pub(crate) cell: u8,
    pub(crate) first: u32,
}

impl Column {
    /// Its number, from the cells after a node's operands.
    #[inline]
    pub(crate) fn word(&self, numbers: &[u32]) -> u64 {
        let low = u64::from(numbers[usize::from(self.cell)]);
        match self.form {
            Form::Wide | Form::Size => low | u64::from(numbers[usize::from(self.cell) + 1]) << 32,
            _ => low,
        }
    }
}

/// What follows a node's fields in its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rest {
    None,
    Operands,
    /// Each takes two cells.
    Numbers,
}

pub(crate) struct Shape {
    /// Those of today's record, in order.
    pub(crate) columns: Vec<Column>,
    old_columns: Vec<Column>,
    pub(crate) rest: Rest,
    /// How many cells its numbers take.
    pub(crate) numbers: usize,
    /// The cells of a node whose fields all have their defaults.
    pub(crate) blank: Vec<u32>,
}

static SHAPES: LazyLock<Vec<Shape>> =
    LazyLock::new(|| NodeKind::ALL.iter().map(|&kind| Shape::of(kind)).collect());

fn column_of(field: &Field) -> (Form, Option<u8>) {
    let is_wide =
        field.shift + field.width > 32 || field.only.is_some_and(|(_, bits, _)| bits >> 32 != 0);
    match field.style {
        Style::Operand(slot)
        | Style::String(slot)
        | Style::Bound(slot)
        | Style::Limit(slot)
        | Style::ExpressionBound(slot) => (Form::Operand, Some(slot)),
        Style::Scope(slot) => (Form::Scope, Some(slot)),
        Style::LastString(slot) => (Form::LastOperand, Some(slot)),
        Style::Size(slot) => (Form::Size, Some(slot)),
        Style::Width(of) => (Form::Width(of), None),
        Style::Words => (Form::Words, None),
        Style::Integer => (Form::Integer, None),
        _ => (if is_wide { Form::Wide } else { Form::Narrow }, None),
    }
}

impl Shape {
    fn of(kind: NodeKind) -> Self {
        let mut fields: Vec<_> = kind.fields().iter().filter(|field| field.column > 0).collect();
        fields.sort_by_key(|field| field.column);
        fields.dedup_by_key(|field| field.column);
        let (mut columns, mut old_columns, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        if kind != NodeKind::Tuple {
            columns.push(Column { form: Form::Narrow, slot: None, cell: 0, first: OLDEST });
            numbers.push(0);
        }
        for field in fields {
            let (form, slot) = column_of(field);
            let list = if field.column < OLD { &mut columns } else { &mut old_columns };
            list.push(Column { form, slot, cell: numbers.len() as u8, first: field.first });
            let default = [field.default as u32, (field.default >> 32) as u32];
            numbers.extend(match form {
                Form::Size | Form::Wide => &default[..],
                Form::Narrow | Form::Words | Form::Integer => &default[..1],
                _ => &[],
            });
        }
        let operands = columns.iter().chain(&old_columns).filter_map(|column| column.slot).max();
        let blank =
            [&vec![0; operands.map_or(0, |last| usize::from(last) + 1)][..], &numbers].concat();
        let rest = match kind {
            NodeKind::Tuple | NodeKind::Generic => Rest::Operands,
            NodeKind::Expression => Rest::Numbers,
            _ => Rest::None,
        };
        Self { columns, old_columns, rest, numbers: numbers.len(), blank }
    }

    #[inline]
    pub(crate) fn column(&self, number: u8) -> &Column {
        match number.checked_sub(OLD) {
            Some(index) => &self.old_columns[usize::from(index)],
            None => &self.columns[usize::from(number)],
        }
    }

    /// How many of a node's cells are operands.
    #[inline]
    pub(crate) fn operands_in(&self, cells: usize) -> usize {
        if self.rest == Rest::Numbers { 0 } else { cells - self.numbers }
    }

    /// The number in a column of a node that is being made.
    pub(crate) fn get(&self, cells: &[u32], column: &Column) -> u64 {
        column.word(&cells[self.operands_in(cells.len())..])
    }

    /// Puts a number into the cells of a node that is being made.
    #[inline]
    pub(crate) fn set(&self, cells: &mut [u32], column: &Column, word: u64) {
        let at = self.operands_in(cells.len()) + usize::from(column.cell);
        cells[at] = word as u32;
        if matches!(column.form, Form::Wide | Form::Size) {
            cells[at + 1] = (word >> 32) as u32;
        }
    }
}

impl Shape {
    /// Whether its record has numbers of any width, and so any length.
    pub(crate) fn has_integers(&self) -> bool {
        self.columns.iter().any(|column| matches!(column.form, Form::Words | Form::Integer))
    }
}

impl NodeKind {
    #[inline]
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    #[inline]
    pub(crate) fn shape(self) -> &'static Shape {
        &SHAPES[self as usize]
    }

    pub(crate) fn fields(self) -> &'static [Field] {
        self.row().fields
    }

    /// The names of its fields in a release's text.
    pub fn field_names(self, release: Release) -> impl Iterator<Item = &'static str> {
        let own = self
            .fields()
            .iter()
            .filter(move |field| field.first > 0 && release.reaches(field.first));
        own.map(|field| field.name).filter(|name| !name.is_empty())
    }

    #[inline]
    pub(crate) fn coded(code: u32) -> Option<Self> {
        static KINDS: LazyLock<[Option<NodeKind>; 64]> = LazyLock::new(|| {
            std::array::from_fn(|code| {
                NodeKind::ALL.iter().copied().find(|kind| kind.code() as usize == code)
            })
        });
        *KINDS.get(code as usize)?
    }

    pub(crate) fn code(self) -> u32 {
        self.row().code
    }

    /// Whether a release has it.
    pub fn is_in(self, release: Release) -> bool {
        release.reaches(self.row().first)
    }

    /// The header of a record that this release writes, before any field has set a bit of it.
    pub(crate) fn header(self, release: Release) -> u64 {
        self.row().version
            | if release.has(Rule::SizesAsMetadata) { self.row().sizes_bit } else { 0 }
    }

    /// Whether a record with this header has its sizes as operands.
    #[inline]
    pub(crate) fn has_size_operands(self, header: u64) -> bool {
        header & self.row().sizes_bit != 0
    }

    /// What each operand after the header is, in a record that has one.
    #[inline]
    pub(crate) fn columns_of(
        self,
        record: &[u64],
    ) -> impl Iterator<Item = &'static Column> + use<> {
        let older =
            self.row().older.iter().find(|(has_it, _)| has_it(record)).map(|&(_, columns)| columns);
        let shape = self.shape();
        (0..older.map_or(shape.columns.len() - 1, <[u8]>::len)).map(move |index| {
            older.map_or_else(|| &shape.columns[index + 1], |columns| shape.column(columns[index]))
        })
    }
}
