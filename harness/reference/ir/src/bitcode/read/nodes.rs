//! The record of a debug node, by its kind's table.

use super::cursor::{Cursor, integer};
use crate::Error;
use crate::module::{Id, List, MetadataId, MetadataTable, Node, NodeKind};
use crate::records::shapes::{Form, Rest};

/// Turns the numbers in a block of metadata into ids. Whether those exist is known at its end.
pub(super) struct Ids<'t> {
    /// What earlier blocks have defined.
    pub(super) earlier: &'t [MetadataId],
    /// The index of the first thing that this block defines.
    pub(super) base: usize,
    /// One more than the highest number so far.
    pub(super) named: u64,
}

impl Ids<'_> {
    #[inline]
    pub(super) fn id(&mut self, number: u64) -> MetadataId {
        self.named = self.named.max(number.saturating_add(1));
        let later = || Id::new(self.base.wrapping_add(number as usize - self.earlier.len()));
        self.earlier.get(number as usize).copied().unwrap_or_else(later)
    }

    /// For an operand that is one more than the number, or 0 for none.
    #[inline]
    pub(super) fn cell(&mut self, operand: u64) -> u32 {
        MetadataTable::cell(operand.checked_sub(1).map(|number| self.id(number)))
    }
}

/// A field that the record is too short for has its default.
#[inline]
pub(super) fn read_node(
    table: &mut MetadataTable,
    kind: NodeKind,
    record: &[u64],
    ids: &mut Ids<'_>,
) -> Result<Node, Error> {
    let (shape, start, mut operands) = (kind.shape(), table.cells.len(), Cursor::new(record));
    let header = operands.next()?;
    let rest = record.get(shape.columns.len()..).unwrap_or_default();
    if shape.rest == Rest::Operands {
        table.cells.extend(rest.iter().map(|&operand| ids.cell(operand)));
    }
    table.cells.extend_from_slice(&shape.blank);
    if shape.rest == Rest::Numbers {
        table.cells.extend(rest.iter().flat_map(|&number| [number as u32, (number >> 32) as u32]));
    }

    let cells = &mut table.cells[start..];
    let (slots, numbers) = cells.split_at_mut(shape.operands_in(cells.len()));
    numbers[0] = header as u32 & !1;
    let mut width = 0;
    for column in kind.columns_of(record) {
        let Some(operand) = operands.optional() else { break };
        let (slot, cell) = (usize::from(column.slot.unwrap_or(0)), usize::from(column.cell));
        match column.form {
            Form::Operand | Form::LastOperand => slots[slot] = ids.cell(operand),
            Form::Size if kind.has_size_operands(header) => slots[slot] = ids.cell(operand),
            Form::Scope => slots[slot] = ids.cell(operand.saturating_add(1)),
            Form::Narrow => numbers[cell] = operand as u32,
            Form::Size | Form::Wide => {
                (numbers[cell], numbers[cell + 1]) = (operand as u32, (operand >> 32) as u32)
            }
            Form::Width(_) => width = operand,
            Form::Words | Form::Integer => {
                let integer = match column.form {
                    Form::Words => integer(width, &record[operands.at - 1..]),
                    _ => integer(operand & 0xffff_ffff, operands.take(operand >> 32)?),
                };
                numbers[cell] = table.integers.insert_full(integer?).0 as u32 + 1;
            }
        }
    }
    Ok(Node { kind, distinct: header & 1 != 0, cells: List::since(&table.cells, start) })
}
