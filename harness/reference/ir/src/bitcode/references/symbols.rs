//! The records of the module's own block.

use super::links::{Need, Scan, Space, Spelling};
use super::numbering::Numbering;
use crate::codes::module as code;
use crate::records::symbols::{Field, Layout};

impl Numbering {
    pub(super) fn in_module(&mut self, code: u32, scan: &mut Scan<'_>) -> Option<Space> {
        let layout = Layout::of(code);
        if (layout.is_some() || code == code::COMDAT) && self.version >= 2 {
            scan.links.strings.push(0);
            scan.skip_many(2);
        }
        match code {
            code::VERSION => self.version = scan.skip()?,
            code::COMDAT => return Some(Space::Comdat),
            code::SECTIONNAME => return Some(Space::Section),
            code::GCNAME => return Some(Space::Collector),
            _ => {}
        }
        let mut ty = None;
        for (field, _) in layout?.fields().take(scan.left()) {
            match field {
                Field::Type => ty = scan.plain(Space::Type),
                Field::Target => _ = scan.plain(Space::Value),
                Field::Initializer => {
                    _ = scan.name(Space::Value, Spelling::PlusOne, Need::Initializer)
                }
                Field::Prologue | Field::Prefix | Field::Personality => scan.optional(Space::Value),
                Field::Section => scan.optional(Space::Section),
                Field::Collector => scan.optional(Space::Collector),
                Field::Comdat => scan.optional(Space::Comdat),
                Field::Attributes => scan.optional(Space::AttributeList),
                _ => {
                    scan.links.strings.extend((field == Field::PartitionOffset).then_some(scan.at));
                    let is_defined = scan.skip() == Some(0) && field == Field::IsDeclaration;
                    self.bodies.extend(is_defined.then_some((scan.next.into(), ty)));
                }
            }
        }
        Some(Space::Value)
    }
}

/// Makes the record of a function or a variable that of an external declaration. `has_name` says whether
/// it starts with its name's place in the string table.
pub fn declare(code: u32, operands: &mut [u64], has_name: bool) {
    use Field::{Comdat, Initializer, IsDeclaration, Linkage, Personality, Prefix, Prologue};
    let fields = Layout::of(code).into_iter().flat_map(Layout::fields);
    for ((field, _), operand) in fields.zip(operands.iter_mut().skip(if has_name { 2 } else { 0 }))
    {
        match field {
            IsDeclaration => *operand = 1,
            Initializer | Linkage | Comdat | Personality | Prefix | Prologue => *operand = 0,
            _ => {}
        }
    }
}
