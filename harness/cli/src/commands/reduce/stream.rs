//! `reduce` on a bitstream.

use std::path::Path;
use std::time::Instant;

use bitparity_engine::worker::Program;
use bitparity_engine::{Error, Result, Subject, files};
use bitparity_inspect::check;
use bitparity_inspect::container::{self, Input, Part};
use bitparity_inspect::reduce::{Cause, Plan, SameError, Test, reduce};
use bitparity_ir::Release;

use super::command::Succeeds;
use super::{Reduce, Reduced};

/// A reduction of one file.
struct Job<'a> {
    command: &'a Reduce,
    size: usize,
    deadline: Option<Instant>,
}

impl Reduce {
    /// Of a container, the first bitstream for which the test holds is shrunk on its own.
    pub(super) fn bitstream(&self, file: Vec<u8>) -> Result<Reduced> {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let (job, input) =
            (Job { command: self, size: file.len(), deadline }, Input::from(file).at(&self.file));
        let opened = container::open_known(&input).map_err(|why| job.failed(why))?;
        match (&opened.parts[..], &opened.unopened[..], &self.test) {
            ([], [what, ..], _) => Err(job.failed(format!("not examined: {what}"))),
            (parts, _, Some(program)) => job.by_command(parts, program),
            (parts, ..) if self.no_llvm => job.by_rule(parts),
            (parts, ..) => job.by_llvm(parts),
        }
    }
}

impl Job<'_> {
    fn failed(&self, why: impl std::fmt::Display) -> Error {
        Error::at(&self.command.file)(why)
    }

    fn by_command(&self, parts: &[Part<'_>], program: &Program) -> Result<Reduced> {
        let mut test = Succeeds::new(program, &self.command.file, self.command.setup.deadline)?;
        if test.holds(&[], None).map_err(Error)? {
            return Err(Error(format!(
                "`{program}` succeeds for an empty file, so it tests nothing"
            )));
        }
        for Part { bytes, .. } in parts {
            if test.holds(bytes, None).map_err(|why| self.failed(why))? {
                return self.shrink(
                    bytes,
                    Some(&mut test),
                    None,
                    Some(format!("`{program}` succeeds")),
                );
            }
        }
        Err(self.failed(format!("`{program}` does not succeed for it")))
    }

    fn by_rule(&self, parts: &[Part<'_>]) -> Result<Reduced> {
        let release = self.command.setup.release.as_deref().map(str::parse).transpose();
        let release: Release =
            release.map_err(|error| Error(format!("{error}")))?.unwrap_or_default();
        let found =
            parts.iter().find_map(|part| Some((&part.bytes, Cause::of(&part.bytes, release)?)));
        let (file, cause) = found.ok_or_else(|| {
            self.failed("it breaks no rule for programs; leave out --no-llvm, or give --test")
        })?;
        self.shrink(file, None, Some(&cause), None)
    }

    fn by_llvm(&self, parts: &[Part<'_>]) -> Result<Reduced> {
        let setup = self.command.setup.setup()?;
        if let Subject::Program(_) | Subject::Base(..) = setup.subject {
            return Err(self.failed(
                "--impl and --base are for a stored case; a bitstream is shrunk for a program with --test",
            ));
        }
        let mut refusal = String::from("none of these oracles can be asked about files");
        for oracle in setup.oracles.iter().filter(|oracle| check::can_consult(&oracle.description))
        {
            let release =
                Release::of_version(&oracle.description.version).unwrap_or(Release::OLDEST);
            let mut worker = oracle.start(crate::commands::check::limits(parts))?;
            for Part { bytes, .. } in parts {
                let cause = Cause::of(bytes, release);
                match SameError::new(&mut worker, bytes, cause.as_ref(), release, self.deadline) {
                    Ok(mut test) => {
                        let words = test.message().map(|words| {
                            format!("LLVM {} says: {words}", oracle.description.label())
                        });
                        return self.shrink(bytes, Some(&mut test), cause.as_ref(), words);
                    }
                    Err(why) => refusal = why,
                }
            }
        }
        Err(self.failed(refusal))
    }

    /// The best so far is saved as it goes, so that an interruption loses little.
    fn shrink(
        &self,
        file: &[u8],
        test: Option<&mut dyn Test>,
        cause: Option<&Cause>,
        words: Option<String>,
    ) -> Result<Reduced> {
        let output = &self.command.output;
        let is_plain = output != Path::new("-") && (!output.exists() || output.is_file());
        let mut save = |best: &[u8]| {
            if is_plain { files::write(output, best).map_err(|Error(why)| why) } else { Ok(()) }
        };
        let plan = Plan {
            test: test.map(|test| test as _),
            cause,
            deadline: self.deadline,
            save: &mut save,
        };
        let reduced = reduce(file, plan).map_err(|why| self.failed(why))?;
        let clauses = [
            words,
            cause.map(|cause| format!("it breaks the rule {} at the same records", cause.rule())),
            reduced.is_repairable.then(|| "one change there makes it valid".into()),
            Some(
                if reduced.is_finished {
                    "finished"
                } else {
                    "not finished, since the time ran out"
                }
                .into(),
            ),
        ];
        Ok((self.size, reduced.file, clauses.into_iter().flatten().collect::<Vec<_>>().join("; ")))
    }
}
