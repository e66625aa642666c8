//! Which blocks are open, and which abbreviations are in force: the state that reading and
//! writing have in common.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::format::{BLOCKINFO, TOP_LEVEL_ID_WIDTH, id, info};
use crate::limits::{self, Cost, Limit, Tables};
use crate::plan::Plan;
use crate::{Abbreviation, BlockInfo, Place};

/// An entry that does not fit the state. Nothing has changed when one is returned.
pub(crate) enum Misfit {
    /// A definition or name in BLOCKINFO before any SETBID.
    NoSubject,
    /// A SETBID without an operand.
    EmptySetBid,
    Limit(Limit),
}

#[derive(Clone)]
pub(crate) struct Scope {
    /// None at the top level.
    pub(crate) block: Option<u32>,
    pub(crate) id_width: u32,
    /// The first bit of the block's contents, counted from the magic number.
    pub(crate) start: u64,
    pub(crate) records: u64,
    /// Shared with BLOCKINFO, so that entering a block costs the same however many there are.
    inherited: Arc<Vec<Plan>>,
    /// Where this block's own definitions start in `Scopes::defined`.
    first_defined: usize,
}

#[derive(Clone)]
pub(crate) struct Scopes {
    pub(crate) current: Scope,
    outer: Vec<Scope>,
    defined: Vec<Plan>,
    table: BTreeMap<u32, BlockInfo>,
    /// How often that has been replaced.
    pub(crate) tables: u64,
    /// The BLOCKINFO that is open. It replaces `table` when it ends.
    draft: BTreeMap<u32, BlockInfo>,
    subject: Option<u32>,
    no_plans: Arc<Vec<Plan>>,
    memory: Tables,
}

impl Scopes {
    pub(crate) fn new() -> Self {
        let no_plans = Arc::new(Vec::new());
        Self {
            current: Scope {
                block: None,
                id_width: TOP_LEVEL_ID_WIDTH,
                start: 0,
                records: 0,
                inherited: Arc::clone(&no_plans),
                first_defined: 0,
            },
            outer: Vec::new(),
            defined: Vec::new(),
            table: BTreeMap::new(),
            tables: 0,
            draft: BTreeMap::new(),
            subject: None,
            no_plans,
            memory: Tables::default(),
        }
    }

    pub(crate) fn depth(&self) -> usize {
        self.outer.len()
    }

    #[inline]
    pub(crate) fn in_block_info(&self) -> bool {
        self.current.block == Some(BLOCKINFO)
    }

    pub(crate) fn block_info(&self) -> &BTreeMap<u32, BlockInfo> {
        &self.table
    }

    pub(crate) fn place(&self, bit: u64) -> Place {
        let blocks = self.outer.iter().chain([&self.current]).filter_map(|s| s.block).collect();
        Place { bit, blocks, record: self.current.records }
    }

    /// The abbreviation with this id, which is at least 4.
    #[inline(always)]
    pub(crate) fn plan(&self, id: u32) -> Option<&Plan> {
        let index = id.wrapping_sub(id::FIRST_DEFINED) as usize;
        let inherited = self.current.inherited.as_slice();
        match inherited.get(index) {
            Some(plan) => Some(plan),
            None => self
                .defined
                .get((index - inherited.len()).saturating_add(self.current.first_defined)),
        }
    }

    /// How many abbreviations the current block has.
    pub(crate) fn plan_count(&self) -> u32 {
        (self.current.inherited.len() + self.defined.len() - self.current.first_defined) as u32
    }

    pub(crate) fn enter(&mut self, block: u32, id_width: u32, start: u64) -> Result<(), Limit> {
        if self.depth() == limits::DEPTH {
            return Err(Limit::Depth);
        }
        let inherited = self.table.get(&block).map_or(&self.no_plans, |info| &info.plans);
        let scope = Scope {
            block: Some(block),
            id_width,
            start,
            records: 0,
            inherited: Arc::clone(inherited),
            first_defined: self.defined.len(),
        };
        self.outer.push(std::mem::replace(&mut self.current, scope));
        Ok(())
    }

    /// Closes the current block and returns it; none at the top level.
    pub(crate) fn leave(&mut self) -> Option<Scope> {
        let closed = std::mem::replace(&mut self.current, self.outer.pop()?);
        for plan in self.defined.drain(closed.first_defined..) {
            self.memory.refund(Cost::of_abbreviation(plan.definition.0.len()));
        }
        if closed.block == Some(BLOCKINFO) {
            let replaced = std::mem::replace(&mut self.table, std::mem::take(&mut self.draft));
            self.memory.replace(replaced.values().map(|info| &info.plans), &closed.inherited);
            self.subject = None;
            self.tables += 1;
        }
        if self.outer.is_empty() {
            self.memory.settle();
        }
        Some(closed)
    }

    /// Whether a definition may stand here.
    pub(crate) fn can_define(&self) -> bool {
        !self.in_block_info() || self.subject.is_some()
    }

    /// Adds an abbreviation to the current block, or to BLOCKINFO's subject. Returns its id there.
    pub(crate) fn define(&mut self, abbreviation: Abbreviation) -> Result<u32, Misfit> {
        let cost = Cost::of_abbreviation(abbreviation.0.len());
        let (index, plans) = if self.in_block_info() {
            let plans = Arc::make_mut(&mut self.amend(self.subject, cost)?.plans);
            (plans.len() as u32, plans)
        } else {
            self.memory.charge(cost).map_err(Misfit::Limit)?;
            (self.plan_count(), &mut self.defined)
        };
        plans.push(Plan::new(abbreviation));
        Ok(id::FIRST_DEFINED + index)
    }

    /// The abbreviation that `define` has just added.
    pub(crate) fn last_defined(&self) -> &Abbreviation {
        let plans = match self.subject {
            Some(block) => &self.draft[&block].plans,
            None => &self.defined,
        };
        &plans[plans.len() - 1].definition
    }

    /// Applies a record of BLOCKINFO. As in LLVM, a blob counts as further operands, ids are cut
    /// to 32 bits and characters to 8, and unknown codes are ignored.
    pub(crate) fn inform(
        &mut self,
        code: u32,
        operands: &[u64],
        blob: &[u8],
    ) -> Result<(), Misfit> {
        let cost = Cost::of_name(operands, blob);
        let mut values = operands.iter().copied().chain(blob.iter().map(|&byte| byte.into()));
        match code {
            info::SETBID => {
                let block = values.next().ok_or(Misfit::EmptySetBid)? as u32;
                if !self.draft.contains_key(&block) {
                    self.amend(Some(block), Cost::of_abbreviation(0))?;
                }
                self.subject = Some(block);
            }
            info::BLOCKNAME => {
                self.amend(self.subject, cost)?.name = values.map(|c| c as u8).collect();
            }
            info::SETRECORDNAME => {
                let names = &mut self.amend(self.subject, cost)?.record_names;
                // Without a code there is nothing to name. LLVM's IR reader passes over such a
                // record too; asked for the names, LLVM reads out of bounds.
                if let Some(code) = values.next() {
                    names.entry(code as u32).or_insert_with(|| values.map(|c| c as u8).collect());
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The open BLOCKINFO's entry for `block`, about to grow by `cost`.
    fn amend(&mut self, block: Option<u32>, cost: Cost) -> Result<&mut BlockInfo, Misfit> {
        let block = block.ok_or(Misfit::NoSubject)?;
        self.memory.charge_draft(cost).map_err(Misfit::Limit)?;
        Ok(self.draft.entry(block).or_default())
    }
}
