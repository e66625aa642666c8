//! The groups of attributes, and the lists of groups.

use super::file::{File, Written};
use crate::codes::{attribute, attribute_group, block};
use crate::module::{Attribute, Payload, Slot};
use crate::records::attributes::{Class, tag};

impl File<'_> {
    pub(super) fn attributes(&mut self) -> Written {
        let table = &self.module.attributes;
        if self.numbering.lists.is_empty() {
            return Ok(());
        }
        self.out.enter_block(block::ATTRIBUTE_GROUPS, 3)?;
        for index in 0..self.numbering.groups.len() {
            let (slot, set) = self.numbering.groups[index];
            let slot = match slot {
                Slot::Function => u32::MAX.into(),
                Slot::Result => 0,
                Slot::Parameter(index) => u64::from(index) + 1,
            };
            self.operands.extend([index as u64 + 1, slot]);
            table.set(set).iter().for_each(|attribute| self.attribute(attribute));
            self.emit(None, attribute_group::ENTRY)?;
        }
        self.out.end_block()?;

        self.out.enter_block(block::ATTRIBUTES, 3)?;
        for index in 0..self.numbering.lists.len() {
            let groups = table.list(Some(self.numbering.lists[index])).iter();
            let numbers = groups.filter_map(|group| self.numbering.groups.get_index_of(group));
            self.operands.extend(numbers.map(|number| number as u64 + 1));
            self.emit(None, attribute::ENTRY)?;
        }
        Ok(self.out.end_block()?)
    }

    fn attribute(&mut self, attribute: &Attribute) {
        let (kind, payload) = match attribute {
            Attribute::Known(kind, payload) => (kind, payload),
            Attribute::Custom(key, value) => {
                self.operands.push(if value.is_empty() { tag::KEY } else { tag::KEY_AND_VALUE });
                for text in [key].into_iter().chain((!value.is_empty()).then_some(value)) {
                    self.push_chars(text, 64);
                    self.operands.push(0);
                }
                return;
            }
        };
        let code = kind.code().into();
        match payload {
            Payload::None => self.operands.extend([tag::FLAG, code]),
            Payload::Number(number) => self.operands.extend([tag::NUMBER, code, *number]),
            Payload::Type(ty) => self.operands.extend([tag::TYPE, code, self.numbering.ty(*ty)]),
            Payload::Ranges(ranges) => {
                match kind.class() {
                    Class::Range => self.operands.extend([tag::RANGE, code]),
                    _ => self.operands.extend([tag::RANGES, code, ranges.len() as u64]),
                }
                self.operands.push(ranges.first().map_or(64, |[start, _]| start.bits.into()));
                ranges.iter().for_each(|range| self.push_range(range));
            }
        }
    }
}
