//! The broken rules of one bitstream, each place once.

use std::collections::HashSet;

use bitparity_ir::Error;

use super::Severity;
use super::rules::{ALLOWABLE, NOT_EXAMINED};

/// A broken rule, before its place is put into words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub(super) rule: &'static str,
    /// From the start of the part.
    pub(super) bit: Option<u64>,
    pub(super) cause: String,
    pub(super) operand: Option<usize>,
    /// Other places at which the cause may lie, each with words for it.
    pub(super) related: Vec<(u64, String)>,
    /// Whether it only tells of an upgrade that changes nothing.
    pub(super) is_harmless: bool,
}

impl Fault {
    pub(super) fn at(rule: &'static str, bit: Option<u64>, cause: String) -> Self {
        Self { rule, bit, cause, operand: None, related: Vec::new(), is_harmless: false }
    }

    pub(super) fn new(rule: &'static str, bit: u64, cause: String) -> Self {
        Self::at(rule, Some(bit), cause)
    }

    pub(super) fn unplaced(rule: &'static str, cause: String) -> Self {
        Self::at(rule, None, cause)
    }

    /// One of the two readers has a bug.
    pub(super) fn disagreement(bit: Option<u64>, how: &str) -> Self {
        Self::at("readers-disagree", bit, format!("{how}: please report this file"))
    }
}

impl From<&Error> for Fault {
    fn from(error: &Error) -> Self {
        let related =
            error.related().iter().filter_map(|(place, words)| Some((place.bit()?, words.clone())));
        Self {
            operand: error.operand(),
            related: related.collect(),
            ..Self::at(error.rule(), error.bit(), error.message().into())
        }
    }
}

/// The faults of one bitstream, each once.
pub(super) struct Faults<'a> {
    list: Vec<(Severity, Fault)>,
    told: HashSet<(&'static str, Option<u64>, String)>,
    /// The places of the errors, and the rule of each that a user could allow.
    places: HashSet<(u64, Option<&'static str>)>,
    allowed: &'a [String],
}

impl<'a> Faults<'a> {
    pub(super) fn new(allowed: &'a [String]) -> Self {
        Self { list: Vec::new(), told: HashSet::new(), places: HashSet::new(), allowed }
    }

    fn add(&mut self, severity: Severity, fault: Fault) {
        if self.told.insert((fault.rule, fault.bit, fault.cause.clone())) {
            self.list.push((severity, fault));
        }
    }

    /// Several releases often object to one place, and the first is enough. No error may stand for
    /// one of another kind that a user can allow.
    pub(super) fn error(&mut self, fault: Fault) {
        let kind = ALLOWABLE.into_iter().chain([NOT_EXAMINED]).find(|&rule| rule == fault.rule);
        if fault.bit.is_none_or(|bit| self.places.insert((bit, kind))) {
            self.further_error(fault);
        }
    }

    /// One that stands beside any other at its place.
    pub(super) fn further_error(&mut self, fault: Fault) {
        let is_allowed = self.allowed.iter().any(|rule| rule == fault.rule);
        self.add(if is_allowed { Severity::Warning } else { Severity::Error }, fault);
    }

    pub(super) fn warning(&mut self, fault: Fault) {
        self.add(Severity::Warning, fault);
    }

    pub(super) fn has_error(&self) -> bool {
        self.list.iter().any(|(severity, _)| *severity == Severity::Error)
    }

    pub(super) fn has(&self, rule: &str) -> bool {
        self.list.iter().any(|(_, fault)| fault.rule == rule)
    }

    pub(super) fn into_list(self) -> Vec<(Severity, Fault)> {
        self.list
    }
}
