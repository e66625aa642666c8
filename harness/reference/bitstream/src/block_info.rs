use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Abbreviation;
use crate::plan::Plan;

/// What BLOCKINFO says about the blocks of one id.
#[derive(Clone, Debug, Default)]
pub struct BlockInfo {
    pub(crate) plans: Arc<Vec<Plan>>,
    pub(crate) name: Vec<u8>,
    pub(crate) record_names: BTreeMap<u32, Vec<u8>>,
}

impl BlockInfo {
    /// The abbreviations that such a block starts with, from id 4.
    pub fn abbreviations(&self) -> impl ExactSizeIterator<Item = &Abbreviation> {
        self.plans.iter().map(|plan| &plan.definition)
    }

    /// The block's name; empty if it has none.
    pub fn name(&self) -> &[u8] {
        &self.name
    }

    /// The name of a record code. Of two names for one code the first holds, as it does in
    /// `llvm-bcanalyzer`.
    pub fn record_name(&self, code: u32) -> Option<&[u8]> {
        self.record_names.get(&code).map(Vec::as_slice)
    }

    /// Every named record code, in ascending order.
    pub fn record_names(&self) -> impl Iterator<Item = (u32, &[u8])> {
        self.record_names.iter().map(|(&code, name)| (code, name.as_slice()))
    }
}
