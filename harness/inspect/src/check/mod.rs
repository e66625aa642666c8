//! Says whether a file is valid, and if not, at which bit and by which rule.

mod cause;
mod changes;
mod debug_info;
mod destination;
mod fault;
mod intrinsics;
mod judges;
mod layouts;
mod linking;
mod meaning;
mod part;
mod report;
mod rules;
mod source;
mod spot;
mod survey;
mod upgrade;

use bitparity_ir::codes::MAGIC;
use bitparity_protocol::Description;
use bitparity_protocol::file::LOAD;
pub use judges::{EraOracle, Judges};
pub use report::{Change, Opinion, PartReport, Problem, Related, Report, Severity};
pub use rules::ALLOWABLE;
pub use rules::NOT_EXAMINED;
pub use source::{check_source, is_source};

use crate::container::{self, CONCATENATED, Input, MAX_DEPTH, Opened};

/// Whether `oracle` can give an opinion on modules.
pub fn can_consult(oracle: &Description) -> bool {
    oracle.answers(LOAD.key)
}

/// Checks what [`container::open`] has made of a file. The error is for an oracle that cannot be
/// asked.
pub fn check(
    name: String,
    input: &Input,
    opened: Result<Opened<'_>, String>,
    judges: &mut Judges<'_>,
) -> Result<Report, String> {
    let mut report = Report { file: name, valid: true, ..Report::default() };
    report.examine(input, opened, judges, 0)?;
    if report.unlisted > 0 {
        let message = format!("{} more warnings are not listed", report.unlisted);
        report.problems.push(Problem::new(Severity::Warning, "more-warnings", None, message));
    }
    report.problems.sort_by_key(|problem| problem.severity != Severity::Error);
    report.not_checked.sort_unstable();
    report.not_checked.dedup();
    Ok(report)
}

impl Report {
    /// `depth` counts the modules whose variables it lies in.
    fn examine(
        &mut self,
        input: &Input,
        opened: Result<Opened<'_>, String>,
        judges: &mut Judges<'_>,
        depth: usize,
    ) -> Result<(), String> {
        let too_deep = || Err("its modules lie too deep in each other's variables".into());
        let opened = match if depth < MAX_DEPTH { opened } else { too_deep() } {
            Ok(opened) => opened,
            Err(why) => {
                self.add(Problem::new(Severity::Error, "container", None, why));
                return Ok(());
            }
        };
        self.container = opened.container;
        for what in opened.unopened {
            self.add(Problem::new(Severity::Error, NOT_EXAMINED, None, what));
        }
        let is_joined =
            opened.container == Some(CONCATENATED) && opened.parts[0].bytes.starts_with(&MAGIC);
        if opened.container == Some(CONCATENATED) {
            let bit = opened.parts[1].start * 8;
            let message = format!(
                "bit {bit}: a second file starts here, and LLVM reads only one (`llvm-cat -b` joins modules)"
            );
            // It does not look past the end of a wrapper's stream.
            let severity = if is_joined { Severity::Error } else { Severity::Warning };
            self.add(Problem::new(severity, "concatenated", Some(bit), message));
        }
        for one in &opened.parts {
            let (mut checked, embedded) = part::check(&one.bytes, one.start * 8, judges)?;
            for (name, input) in embedded {
                let mut inner = Self::default();
                inner.examine(&input, container::open(&input), judges, depth + 1)?;
                checked.take_in(&name, inner);
            }
            let (name, digest) = (one.name.clone(), checked.digest);
            self.take_in(&name, checked);
            self.digest.records += digest.records;
            self.digest.checksum = self.digest.checksum.wrapping_add(digest.checksum);
            let part = PartReport { name, bit: one.start * 8, bytes: one.bytes.len(), digest };
            self.parts.extend(opened.container.map(|_| part));
        }
        if is_joined {
            // LLVM is given the file as it is.
            let file = input.bytes()?.into();
            let opinions = judges.oracles.iter_mut().map(|oracle| part::opinion(*oracle, &file));
            self.llvm = opinions.map(|both| Ok(both?.0)).collect::<Result<_, String>>()?;
        }
        Ok(())
    }

    /// Adds what was found out about the part with this name.
    fn take_in(&mut self, name: &str, part: Self) {
        let within = |text: String| {
            if name.is_empty() || text.is_empty() { text } else { format!("{name}: {text}") }
        };
        for problem in part.problems {
            self.add(Problem { message: within(problem.message), ..problem });
        }
        for opinion in part.llvm {
            let changes = opinion.changes.into_iter();
            let changes = changes.map(|one| Change { words: within(one.words), ..one }).collect();
            self.merge(Opinion { message: within(opinion.message), changes, ..opinion });
        }
        self.unlisted += part.unlisted;
        self.not_checked.extend(part.not_checked);
    }
}
