//! The installed releases of LLVM, for a case that has an earlier one write its file.

use std::collections::BTreeMap;

use bitparity_cases::Releases;
use bitparity_protocol::Implementation;

use crate::oracles::{Installed, KINDS};
use crate::worker::{Limits, Worker};

/// Each is sought, and started, when a case first asks for it.
pub(crate) struct Earlier {
    pub(crate) limits: Limits,
    pub(crate) started: BTreeMap<u32, Option<Worker>>,
}

impl Releases for Earlier {
    fn release(&mut self, major: u32) -> Result<Option<&mut dyn Implementation>, String> {
        if !self.started.contains_key(&major) {
            let found = Installed::chosen(&[major.to_string()], Some(KINDS[0])).unwrap_or_default();
            let worker = found.first().map(|oracle| oracle.start(self.limits)).transpose();
            self.started.insert(major, worker.map_err(|error| error.0)?);
        }
        Ok(self.started.get_mut(&major).and_then(Option::as_mut).map(|worker| worker as _))
    }
}
