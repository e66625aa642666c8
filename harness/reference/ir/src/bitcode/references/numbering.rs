//! What must be known of a module's earlier records to tell the operands of the next one apart.

use std::collections::VecDeque;

use super::links::{Links, Need, Scan, Space, Spelling};
use super::types::Table;
use super::{constants, metadata};
use crate::codes::{attribute, attribute_group, block, constant, value_symtab};
use crate::records::attributes::tag;

/// Takes the records of one module in order.
#[derive(Default)]
pub struct Numbering {
    pub(super) version: u64,
    pub(super) types: Table,
    /// The type of each value, if that is known.
    pub(super) values: Vec<Option<u64>>,
    /// The number and the type of each function whose body is still to come.
    pub(super) bodies: VecDeque<(u64, Option<u64>)>,
    /// How many values there are outside the body at hand.
    outer: usize,
    set_type: Option<u64>,
}

impl Numbering {
    /// Gives the number of the function whose body this is, and how many arguments that has.
    pub fn enter_body(&mut self) -> (Option<u64>, usize) {
        let (function, ty) = self.bodies.pop_front().unzip();
        let parameters = self.types.function(ty.flatten()).map_or(&[][..], |own| own.parameters);
        self.outer = self.values.len();
        self.values.extend(parameters.iter().copied().map(Some));
        (function, parameters.len())
    }

    /// Ends that body.
    pub fn leave_body(&mut self) {
        self.values.truncate(self.outer);
    }

    /// The links of a record in the block with this id. Those of a metadata's strings are not among them.
    pub fn record(&mut self, block: u32, code: u32, operands: &[u64]) -> Links {
        let next = self.values.len() as u32;
        let mut scan = Scan { operands, at: 0, next, links: Links::default() };
        let mut ty = None;
        let defines = match (block, code) {
            (block::MODULE, _) => self.in_module(code, &mut scan),
            (block::TYPES, _) => self.types.record(code, &mut scan),
            (block::CONSTANTS, constant::SETTYPE) => {
                self.set_type = scan.plain(Space::Type);
                None
            }
            (block::CONSTANTS, _) => {
                constants::record(code, &mut scan);
                ty = self.set_type;
                Some(Space::Value)
            }
            (block::FUNCTION, _) => {
                let defines = self.in_body(code, &mut scan);
                ty = scan.links.result;
                defines
            }
            (block::METADATA | block::METADATA_KINDS | block::ATTACHMENTS, _) => {
                metadata::record(code, &mut scan)
            }
            (block::ATTRIBUTES, attribute::ENTRY | attribute::ENTRY_OLD) => {
                if code == attribute::ENTRY {
                    scan.list(Space::AttributeGroup, Spelling::Plain);
                }
                Some(Space::AttributeList)
            }
            (block::ATTRIBUTE_GROUPS, attribute_group::ENTRY) => {
                scan.skip_many(2);
                while attribute(&mut scan).is_some() {}
                Some(Space::AttributeGroup)
            }
            (block::BUNDLE_TAGS, _) => Some(Space::BundleTag),
            (block::VALUE_SYMTAB, _) => {
                let space = if code == value_symtab::BBENTRY { Space::Block } else { Space::Value };
                scan.name(space, Spelling::Plain, Need::Owner);
                None
            }
            _ => None,
        };
        if defines == Some(Space::Value) {
            self.values.push(if block == block::MODULE { self.types.pointer } else { ty });
        }
        scan.links.defines.extend(defines);
        scan.links
    }
}

fn attribute(scan: &mut Scan<'_>) -> Option<()> {
    let own = scan.skip()?;
    if own == tag::KEY || own == tag::KEY_AND_VALUE {
        let strings = if own == tag::KEY { 1 } else { 2 };
        return (0..strings).try_for_each(|_| {
            std::iter::from_fn(|| scan.skip()).find(|&byte| byte == 0).map(drop)
        });
    }
    scan.skip()?;
    match own {
        tag::NUMBER => scan.skip().map(drop),
        tag::TYPE => scan.plain(Space::Type).map(drop),
        tag::RANGE => scan.skip_ranges(1),
        tag::RANGES => scan.skip().and_then(|count| scan.skip_ranges(count)),
        _ => Some(()),
    }
}
