//! The things of a file, and the ways to change them.

use std::collections::HashMap;
use std::ops::Range;

use bitparity_ir::bitcode::references::{Need, Space, Spelling};

/// The index of an [`Item`].
pub(super) type Id = usize;

/// What it means for an item to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    /// It stays as long as its owner does.
    Frame,
    /// An offset, a summary or the like, which any other change makes stale.
    Derived,
    /// A function's body, or a whole module.
    Body,
    Symbol,
    Instruction,
    /// Named metadata, or a record of the module's own such as its triple.
    Setting,
    /// A name, a location or an attachment.
    Extra,
    /// A type, a constant, a node, or a block that holds such things.
    Definition,
}

/// A record, a block, an argument, or one of the strings of a record.
pub(crate) struct Item {
    pub(super) line: usize,
    pub(crate) sort: Sort,
    /// It can only be there if that is.
    pub(crate) owner: Option<Id>,
    /// The table in which it has a number, apart from those of instructions and blocks.
    pub(super) space: Option<Space>,
    pub(super) ends_block: bool,
    /// Whether a simpler record can stand for it: `unreachable`, or an `undef` of the type `result`.
    pub(crate) has_stub: bool,
    pub(super) result: Option<Id>,
    pub(crate) links: Range<usize>,
}

/// What an item names, or else needs before it.
pub(crate) struct Link {
    pub(crate) target: Option<Id>,
    pub(crate) need: Need,
    pub(super) operand: Option<(u32, Space, Spelling)>,
}

#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) items: Vec<Item>,
    pub(crate) links: Vec<Link>,
    /// For each line, the item that it goes with. A record of strings has one after that for each string.
    pub(super) of_line: Vec<Id>,
    /// The items that must stay.
    pub(crate) pins: Vec<Id>,
    /// For each function that has a body, that.
    pub(super) bodies: HashMap<Id, Id>,
    /// For each symbol and comdat, the operands that are offsets into the string table.
    pub(super) names: HashMap<Id, Vec<usize>>,
}

/// One way to make a file smaller. Each list has a flag for each item, or for each link.
#[derive(Clone)]
pub(crate) struct Edit {
    /// It goes, unless something that stays names it.
    pub(crate) released: Vec<bool>,
    pub(crate) stubbed: Vec<bool>,
    pub(crate) cut: Vec<bool>,
    /// Whether symbols lose their long names.
    pub(crate) drops_names: bool,
    /// Whether records lose their abbreviations.
    pub(crate) is_plain: bool,
}

impl Graph {
    /// The edit that changes nothing.
    pub(crate) fn edit(&self) -> Edit {
        let (none, cut) = (vec![false; self.items.len()], vec![false; self.links.len()]);
        Edit { released: none.clone(), stubbed: none, cut, drops_names: false, is_plain: false }
    }

    pub(super) fn links_of(&self, id: Id) -> impl Iterator<Item = (usize, &Link)> {
        self.items[id].links.clone().zip(&self.links[self.items[id].links.clone()])
    }
}

impl Link {
    pub(crate) fn can_be_cut(&self) -> bool {
        self.target.is_some()
            && matches!(self.need, Need::Optional | Need::Initializer | Need::Element)
    }
}
