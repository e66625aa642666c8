//! Which abbreviation each id stands for, as a list of entries goes by.

use std::collections::BTreeMap;
use std::rc::Rc;

use bitparity_bitstream::{Abbreviation, BLOCKINFO};

use super::line::Entry;

pub(crate) const FIRST_DEFINED: u32 = 4;
pub(crate) const SETBID: u32 = 1;

#[derive(Default)]
struct Scope {
    /// The block's id and the width of its abbreviation ids; none for the top level.
    block: Option<(u32, u32)>,
    inherited: Rc<Vec<Abbreviation>>,
    own: Vec<Abbreviation>,
}

#[derive(Default)]
pub(crate) struct Scopes {
    current: Scope,
    outer: Vec<Scope>,
    shared: BTreeMap<u32, Rc<Vec<Abbreviation>>>,
    /// The open BLOCKINFO, which replaces `shared` when it ends, and the block that it speaks of.
    draft: BTreeMap<u32, Vec<Abbreviation>>,
    subject: u32,
}

impl Scopes {
    pub(crate) fn block(&self) -> Option<u32> {
        self.current.block.map(|(id, _)| id)
    }

    pub(crate) fn id_width(&self) -> u32 {
        self.current.block.map_or(2, |(_, width)| width)
    }

    #[inline]
    pub(crate) fn abbreviation(&self, id: u32) -> Option<&Abbreviation> {
        let (index, Scope { inherited, own, .. }) =
            (id.checked_sub(FIRST_DEFINED)? as usize, &self.current);
        inherited.get(index).or_else(|| own.get(index - inherited.len()))
    }

    #[inline]
    pub(crate) fn pass(&mut self, entry: &Entry<'_>) {
        let in_block_info = self.block() == Some(BLOCKINFO);
        match entry {
            Entry::Record(record) if in_block_info && record.code == SETBID => {
                let in_blob =
                    record.blob.as_ref().and_then(|blob| blob.first()).map(|&byte| byte.into());
                self.subject = record.operands.first().copied().or(in_blob).unwrap_or(0) as u32;
            }
            Entry::Record(_) | Entry::Skipped { .. } => {}
            &Entry::Enter { block, width } => {
                let inherited = self.shared.get(&block).cloned().unwrap_or_default();
                let scope = Scope { block: Some((block, width)), inherited, own: Vec::new() };
                self.outer.push(std::mem::replace(&mut self.current, scope));
            }
            Entry::Define(abbreviation) => {
                let list = if in_block_info {
                    self.draft.entry(self.subject).or_default()
                } else {
                    &mut self.current.own
                };
                list.push(abbreviation.clone().into_owned());
            }
            Entry::End { .. } | Entry::Unreadable { .. } => {
                if in_block_info {
                    let draft = std::mem::take(&mut self.draft).into_iter();
                    self.shared = draft.map(|(block, list)| (block, Rc::new(list))).collect();
                }
                self.current = self.outer.pop().unwrap_or_default();
            }
        }
    }
}
