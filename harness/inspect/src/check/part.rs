//! Checks one raw or wrapped bitstream.

use bitparity_cases::file::{DIGEST, Digest, Loaded};
use bitparity_cases::protocol::{Implementation, NoAnswer};
use bitparity_ir::Release;
use bitparity_ir::module::{self, Dialect};
use bitparity_model::Bytes;

use super::fault::{self, Fault, Modules};
use super::spot::Spot;
use super::survey::Survey;
use super::{Opinion, Problem, Severity, drift, intrinsics};
use crate::locate::{self, Answer};
use crate::names::shown;

const MEANING: &str =
    "what the records mean, beyond a module's type table, symbols and branches; that needs LLVM";
const CURSOR: &str =
    "whether LLVM's cursor reads the same records; only a linked LLVM can be asked that";

const SEVERAL: &str = "the modules of a file that has several, by an LLVM that is not linked";
const FOREIGN: &str = "what the records mean, since the magic number is not that of LLVM IR";

#[derive(Default)]
pub(super) struct Checked {
    pub(super) digest: Digest,
    pub(super) problems: Vec<Problem>,
    pub(super) unlisted: usize,
    pub(super) opinions: Vec<Opinion>,
    pub(super) not_checked: Vec<&'static str>,
}

struct Checker<'a> {
    file: &'a [u8],
    survey: Survey,
    /// By the rules of the release that was asked last.
    modules: Option<Modules>,
    faults: Vec<(Severity, Fault)>,
    checked: Checked,
}

/// `origin` is the bit of the whole file at which this one starts.
pub(super) fn check(
    file: &[u8],
    origin: u64,
    oracles: &mut [&mut dyn Implementation],
    release: Release,
) -> Result<Checked, String> {
    let mut checker = Checker {
        file,
        survey: Survey::of(file),
        modules: None,
        faults: Vec::new(),
        checked: Checked::default(),
    };
    let is_hopeless = checker
        .survey
        .fault
        .as_ref()
        .is_some_and(|fault| matches!(fault.rule, "limit" | "not-a-bitstream"));
    if oracles.is_empty() || is_hopeless {
        checker.read_modules(release);
        let fault = fault::own(&checker.survey, checker.modules.as_ref());
        checker.faults.extend(fault.map(|fault| (Severity::Error, fault)));
        checker.checked.not_checked.extend((!is_hopeless).then_some(MEANING));
    } else {
        let bytes = Bytes::from(file);
        for oracle in oracles {
            checker.cursor(*oracle, &bytes)?;
            if checker.survey.is_module {
                checker.module(*oracle, &bytes)?;
            }
        }
        checker.checked.not_checked.extend((!checker.survey.is_module).then_some(FOREIGN));
        if !checker.has_error() {
            checker
                .faults
                .extend(checker.survey.fault.clone().map(|fault| (Severity::Error, fault)));
        }
    }
    Ok(checker.finish(origin))
}

pub(super) fn opinion(
    oracle: &mut dyn Implementation,
    file: &Bytes,
) -> Result<(Opinion, Answer), String> {
    let (answer, version) = (locate::load(oracle, file)?, oracle.description().version.clone());
    let verifies = answer.reads().then_some(answer == Answer::Loaded(Loaded::Verified));
    Ok((
        Opinion {
            version,
            reads: answer.reads(),
            verifies,
            message: answer.message(),
            changes: Vec::new(),
        },
        answer,
    ))
}

impl Checker<'_> {
    fn has_error(&self) -> bool {
        self.faults.iter().any(|(severity, _)| *severity == Severity::Error)
    }

    /// Several releases often give up at one place.
    fn error(&mut self, fault: Fault) {
        if fault.bit.is_none()
            || self
                .faults
                .iter()
                .all(|(severity, known)| *severity != Severity::Error || known.bit != fault.bit)
        {
            self.faults.push((Severity::Error, fault));
        }
    }

    fn read_modules(&mut self, release: Release) {
        self.modules =
            self.survey.is_module.then(|| module::read(self.file, release, Dialect::Standard));
    }

    /// LLVM's cursor must read what ours does. For a stream that is no module, it has the last word.
    fn cursor(&mut self, oracle: &mut dyn Implementation, file: &Bytes) -> Result<(), String> {
        let version = oracle.description().version.clone();
        let objection = match DIGEST.ask(oracle, file) {
            Ok(theirs) => {
                if self.survey.reads.is_some_and(|reads| {
                    theirs.digest != self.survey.digest || theirs.error.is_none() != reads
                }) {
                    let cause = format!(
                        "bitparity read {:?}, and LLVM {version} {theirs:?}: please report this file",
                        self.survey.digest
                    );
                    self.error(Fault::unplaced("readers-disagree", cause));
                }
                theirs.error.map(|rejection| rejection.message)
            }
            Err(NoAnswer::Crashed { cause, words } | NoAnswer::Hung { cause, words }) => {
                Some(Answer::Died(cause, words).message())
            }
            Err(NoAnswer::Unsupported(_)) => {
                self.checked.not_checked.extend((!self.survey.is_module).then_some(CURSOR));
                return Ok(());
            }
            Err(NoAnswer::Broken(why)) => return Err(why),
        };
        if !self.survey.is_module {
            if let (Some(words), None) = (&objection, &self.survey.fault) {
                let cause = format!(
                    "the stream is sound, but LLVM {version} does not read it: {}",
                    words.lines().next().unwrap_or_default()
                );
                self.error(Fault::unplaced("llvm-reader", cause));
            }
            let (reads, message) = (objection.is_none(), objection.unwrap_or_default());
            self.checked.opinions.push(Opinion {
                version,
                reads,
                verifies: None,
                message,
                changes: Vec::new(),
            });
        }
        Ok(())
    }

    fn module(&mut self, oracle: &mut dyn Implementation, file: &Bytes) -> Result<(), String> {
        let (mut opinion, answer) = opinion(oracle, file)?;
        let release = Release::of_version(&opinion.version).map_err(|error| error.to_string())?;
        self.read_modules(release);
        let modules = self.modules.as_ref().expect("it is a module");
        if matches!(modules.as_deref(), Ok([_, _, ..]))
            && answer.gist() == "Expected a single module"
        {
            self.checked.not_checked.push(SEVERAL);
            fault::own(&self.survey, Some(modules)).into_iter().for_each(|fault| self.error(fault));
            return Ok(());
        }
        if let Ok([contents]) = modules.as_deref()
            && answer.reads()
        {
            opinion.changes = drift::changes(oracle, file, contents, release)?;
        }
        let readable = modules.as_deref().unwrap_or_default();
        let catalog = intrinsics::catalog(oracle, readable)?;
        let of_intrinsics = intrinsics::faults(readable, &catalog, release, &opinion.message);
        if !answer.reads() {
            let fault = fault::of_llvm(oracle, file, &answer, &self.survey, modules)?;
            self.error(fault);
        } else if opinion.verifies == Some(false) {
            let cause = format!(
                "LLVM {} reads it, but does not verify it: {}",
                opinion.version,
                answer.gist()
            );
            self.error(Fault::unplaced("llvm-verifier", cause));
        }
        self.faults.extend(of_intrinsics);
        self.checked.opinions.push(opinion);
        Ok(())
    }

    /// Puts each fault's place into words.
    fn finish(mut self, origin: u64) -> Checked {
        let warnings = std::mem::take(&mut self.survey.warnings);
        for warning in warnings {
            let is_told = self.faults.iter().any(|(_, told)| {
                (told.rule, &told.cause) == (warning.rule, &warning.cause)
                    && told.bit == warning.bit
            });
            self.faults.extend((!is_told).then_some((Severity::Warning, warning)));
        }
        self.faults.sort_by_key(|(_, fault)| fault.bit);
        let bits: Vec<u64> = self.faults.iter().filter_map(|(_, fault)| fault.bit).collect();
        let mut spots = Spot::all(self.file, &bits).into_iter();
        for (severity, Fault { rule, bit, cause, operand }) in self.faults {
            let mut problem = Problem {
                operand,
                ..Problem::new(severity, rule, bit.map(|bit| origin + bit), cause)
            };
            if let Some(mut spot) = bit.and_then(|_| spots.next()) {
                let modules = self.modules.as_ref().and_then(|modules| modules.as_ref().ok());
                problem.function = spot.function.zip(modules).and_then(|(body, modules)| {
                    let mut defined =
                        modules.get(spot.module)?.module.functions.iter().filter(|one| one.defined);
                    Some(defined.nth(body)?.symbol.name.clone())
                });
                spot.place.bit += origin;
                let words = [
                    Some(spot.place.to_string()),
                    spot.block_name.map(|name| format!(" of {name}")),
                    spot.name.map(|name| format!(" ({name})")),
                    operand.map(|operand| format!(", operand {operand}")),
                    problem
                        .function
                        .as_ref()
                        .map(|name| format!(", in @{}", shown(name.as_bytes()))),
                ];
                problem.message = format!(
                    "{}: {}",
                    words.into_iter().flatten().collect::<String>(),
                    problem.message
                );
                spot.context.iter_mut().for_each(|shown| shown.bit += origin);
                problem.context =
                    if severity == Severity::Error { spot.context } else { Vec::new() };
            }
            self.checked.problems.push(problem);
        }
        Checked { digest: self.survey.digest, unlisted: self.survey.unlisted, ..self.checked }
    }
}
