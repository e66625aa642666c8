//! The rules that the reference finds broken in a file's programs, weighed against LLVM's verdict.

use std::thread::{Scope, ScopedJoinHandle};

use bitparity_ir::bitcode::{DROPPED_DEBUG_INFO, SILENT, examine};
use bitparity_ir::{Release, cores};

use super::fault::{Fault, Faults};
use super::rules::NOT_EXAMINED;

/// From this size on, a thread is worth its start.
const LARGE: usize = 256 << 10;

/// Examines a file's programs. For a large file it starts at once, while the stream is still being surveyed.
pub(super) struct Examiner<'a> {
    file: &'a [u8],
    ahead: Option<(Release, ScopedJoinHandle<'a, Meaning>)>,
}

impl<'a> Examiner<'a> {
    /// `likely` is the release that will be asked for first.
    pub(super) fn start(scope: &'a Scope<'a, '_>, file: &'a [u8], likely: Release) -> Self {
        let start = || cores::start(scope, move || Meaning::of(file, likely));
        Self { file, ahead: (file.len() >= LARGE).then(start).flatten().map(|own| (likely, own)) }
    }

    pub(super) fn meaning(&mut self, release: Release) -> Meaning {
        match self.ahead.take_if(|(likely, _)| *likely == release) {
            Some((_, thread)) => cores::finish(thread),
            None => Meaning::of(self.file, release),
        }
    }
}

/// By what LLVM is expected to do about each.
#[derive(Default)]
pub(super) struct Meaning {
    /// It refuses the module.
    pub(super) refused: Vec<Fault>,
    /// It drops all debug information, with a warning.
    pub(super) dropped: Vec<Fault>,
    /// It drops or ignores something without a word.
    pub(super) silent: Vec<Fault>,
    /// It may well take what the reference has given up on.
    pub(super) unexamined: Option<Fault>,
}

impl Meaning {
    fn of(file: &[u8], release: Release) -> Self {
        let mut meaning = Self::default();
        for error in examine(file, release) {
            match error.rule() {
                _ if error.is_beyond_scope() => {
                    let cause = format!("{}, so only LLVM can check the program", error.message());
                    meaning.unexamined.get_or_insert(Fault::at(NOT_EXAMINED, error.bit(), cause));
                }
                DROPPED_DEBUG_INFO => meaning.dropped.push((&error).into()),
                rule if SILENT.contains(&rule) => meaning.silent.push((&error).into()),
                _ => meaning.refused.push((&error).into()),
            }
        }
        meaning
    }

    /// Once the stream has gone astray, one wrong bit breaks many rules, and the earliest is nearest to it.
    pub(super) fn or_earlier(&self, fault: Fault) -> Fault {
        let is_better = |own: &&Fault| {
            own.bit.is_some()
                && (own.bit < fault.bit || (own.bit == fault.bit && !own.related.is_empty()))
        };
        self.refused.iter().filter(is_better).min_by_key(|own| own.bit).cloned().unwrap_or(fault)
    }

    pub(super) fn report(self, faults: &mut Faults<'_>) {
        [self.refused, self.dropped, self.silent]
            .into_iter()
            .flatten()
            .for_each(|fault| faults.error(fault));
    }

    /// For a module that this version of LLVM reads and verifies. It reads lazily, and checks less
    /// than it could, so a broken rule that it has not met is a warning.
    pub(super) fn report_taken(
        mut self,
        version: &str,
        has_dropped: bool,
        faults: &mut Faults<'_>,
    ) {
        let mut unmet = std::mem::take(&mut self.refused);
        unmet.extend(self.dropped.extract_if(.., |_| !has_dropped));
        for fault in unmet {
            let cause = format!("{}; LLVM {version} takes the module all the same", fault.cause);
            faults.warning(Fault { cause, ..fault });
        }
        self.report(faults);
    }
}
