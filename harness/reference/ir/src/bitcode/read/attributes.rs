//! The groups of attributes, and the lists of groups.

use super::cursor::Cursor;
use super::state::State;
use crate::codes::{attribute, attribute_group};
use crate::limits::GROUP_ATTRIBUTES;
use crate::module::{Attribute, AttributeKind, AttributesId, Origin, Payload, Slot};
use crate::records::attributes::tag;
use crate::{Error, Text};

impl State<'_> {
    /// The list with this number, from 1. LLVM takes one that does not exist for none.
    #[inline]
    pub(super) fn attributes(&mut self, number: u64) -> Option<AttributesId> {
        self.list_exists(number);
        *self.tables.attributes.get((number as usize).wrapping_sub(1))?
    }

    pub(super) fn list(&mut self, code: u32, operands: &[u64], bit: u64) -> Result<(), Error> {
        if code == attribute::ENTRY_OLD {
            return Err(Error::not_modelled("a list of attributes from before LLVM 3.3"));
        }
        let sets = operands.iter().filter_map(|group| self.tables.groups.get(group).copied());
        let list = self.module.attributes.add_list(sets.collect());
        self.tables.attributes.extend((code == attribute::ENTRY).then_some(list));
        self.is_at(bit);
        for (index, number) in operands.iter().enumerate() {
            let Some(strict) = &self.strict else { break };
            match (strict.groups.get(number), self.tables.groups.get(number).zip(list)) {
                (Some(&group), Some((&(slot, _), list))) => self.module.attributes.origins.push((
                    list,
                    slot,
                    [bit, group].map(Origin::of_bit),
                )),
                (Some(_), None) => {}
                (None, _) => {
                    let message = format!(
                        "it names the group of attributes {number}, which has no record; LLVM leaves that out"
                    );
                    self.object(Error::new("attribute-group", message).in_operand(index));
                }
            }
        }
        Ok(())
    }

    pub(super) fn group(&mut self, code: u32, operands: &[u64], bit: u64) -> Result<(), Error> {
        if code != attribute_group::ENTRY {
            return Ok(());
        }
        let (mut operands, mut attributes) = (Cursor::new(operands), Vec::new());
        let number = operands.next()?;
        self.strict.iter_mut().for_each(|strict| _ = strict.groups.insert(number, bit));
        let slot = match operands.next()? as u32 {
            u32::MAX => Slot::Function,
            0 => Slot::Result,
            index => Slot::Parameter(index - 1),
        };
        while operands.left() > 0 {
            attributes.push(self.attribute(&mut operands).map_err(|error| operands.blame(error))?);
        }
        if self.strict.is_some() && attributes.len() > GROUP_ATTRIBUTES {
            return Err(Error::new(
                "limit",
                format!("a group has more than {GROUP_ATTRIBUTES} attributes"),
            ));
        }
        if let Some(set) = self.module.attributes.add_set(attributes) {
            self.tables.groups.insert(number, (slot, set));
        }
        Ok(())
    }

    fn attribute(&mut self, operands: &mut Cursor<'_>) -> Result<Attribute, Error> {
        let tag = operands.next()?;
        if tag == tag::KEY || tag == tag::KEY_AND_VALUE {
            let key = self.terminated(operands);
            let value = if tag == tag::KEY { Text::default() } else { self.terminated(operands) };
            if self.strict.is_some() && operands.all.get(operands.at - 1) != Some(&0) {
                return Err(Error::new("attribute", "its last string does not end in a 0"));
            }
            return Ok(Attribute::Custom(key, value));
        }
        let code = operands.next()?;
        let kind = AttributeKind::coded(code, self.module.release())
            .ok_or_else(|| Error::new("attribute", format!("no attribute has the code {code}")))?;
        let at = operands.at;
        let payload = match tag {
            tag::FLAG | tag::NO_TYPE => Payload::None,
            tag::NUMBER => Payload::Number(operands.next()?),
            tag::TYPE => Payload::Type(self.type_of(operands.next()?)?),
            tag::RANGE | tag::RANGES => {
                let count = if tag == tag::RANGE { 1 } else { operands.next()? };
                let bits = operands.next()?;
                Payload::Ranges((0..count).map(|_| operands.range(bits)).collect::<Result<_, _>>()?)
            }
            _ => return Err(Error::new("attribute", format!("no attribute starts with {tag}"))),
        };
        if self.strict.is_some() {
            self.attribute_form(kind, tag, &payload).inspect_err(|_| operands.at = at)?;
        }
        Ok(Attribute::Known(kind, payload))
    }

    fn terminated(&mut self, operands: &mut Cursor<'_>) -> Text {
        let bytes: Vec<_> =
            std::iter::from_fn(|| operands.optional().filter(|&byte| byte != 0)).collect();
        self.text(&bytes)
    }
}
