//! Checks one raw or wrapped bitstream.

use std::collections::BTreeSet;
use std::thread;

use bitparity_ir::Release;
use bitparity_ir::bitcode::{self, Contents, ReadOptions};
use bitparity_ir::lto::Object;
use bitparity_ir::module::{ConstantKind, GlobalKind};
use bitparity_model::Bytes;
use bitparity_protocol::file::{DIGEST, Loaded, READINGS, Reading};
use bitparity_protocol::{Implementation, NoAnswer};

use super::cause::{Modules, against_llvm, of_llvm, own};
use super::fault::{Fault, Faults};
use super::judges::{Judges, are_several_releases, is_early, is_for_drivers, release_of};
use super::linking::Linking;
use super::meaning::{Examiner, Meaning};
use super::rules::{LAYOUT_CHANGE, NOT_LINKABLE};
use super::survey::Survey;
use super::upgrade::Seen;
use super::{Opinion, Report, changes, debug_info, destination, intrinsics, spot, upgrade};
use crate::container::Input;
use crate::locate::Answer;
use crate::names::shown;
use crate::{container, locate};

pub(super) const MEANING: &str =
    "the signatures of intrinsics, summaries, and the rules of targets; that needs LLVM";
const PARTIAL: &str =
    "the reference's own rules, since the module is from before LLVM 3.7, or past a limit";
const CURSOR: &str =
    "whether LLVM's cursor reads the same records; only a linked LLVM can be asked that";
const FOREIGN: &str = "what the records mean, since the magic number is not that of LLVM IR";

const ERA: &str = "whether an LLVM of its era reads it; `scripts/install-llvm 14` installs one";
const ONLY_READ: &str = "what LLVM 14 makes of the program; it is only asked to read and verify";
const REFUSED: &str =
    "what else a release that refuses the file would read otherwise; check again once it takes it";
const UPGRADED: &str =
    "what the release makes of the data layout, intrinsics and outdated forms; that needs LLVM";

struct Checker<'a, 'e> {
    examiner: Examiner<'e>,
    file: &'a [u8],
    survey: &'a Survey,
    linking: Linking<'a>,
    /// By the rules of the last release that the reference reads them for.
    modules: Vec<Contents>,
    faults: Faults<'a>,
    report: Report,
    is_destination: bool,
}

/// `origin` is the bit of the whole file at which this one starts. With the report come the files
/// that its variables hold, each with a name.
pub(super) fn check(
    file: &[u8],
    origin: u64,
    judges: &mut Judges<'_>,
) -> Result<(Report, Vec<(String, Input)>), String> {
    let first = judges.oracles.first().and_then(|oracle| release_of(&**oracle).ok());
    let likely = first.unwrap_or(judges.release);
    thread::scope(|scope| check_with(Examiner::start(scope, file, likely), file, origin, judges))
}

fn check_with(
    examiner: Examiner<'_>,
    file: &[u8],
    origin: u64,
    judges: &mut Judges<'_>,
) -> Result<(Report, Vec<(String, Input)>), String> {
    let survey = &Survey::of(file);
    let is_hopeless = survey
        .fault
        .as_ref()
        .is_some_and(|fault| matches!(fault.rule, "limit" | "not-a-bitstream"));
    let object =
        if survey.is_module && !is_hopeless { Object::read(file) } else { Object::default() };
    let mut checker = Checker {
        examiner,
        file,
        survey,
        linking: Linking::new(survey, object),
        modules: Vec::new(),
        faults: Faults::new(judges.allowed),
        report: Report { digest: survey.digest, unlisted: survey.unlisted, ..Report::default() },
        is_destination: judges.is_destination,
    };
    match &mut judges.era_oracle {
        _ if is_hopeless => checker.alone(judges.release),
        Some(start) if survey.is_module && is_for_drivers(file) => match start() {
            Some(mut oracle) => checker.with_llvm(&mut [&mut *oracle])?,
            None => {
                checker.alone(Release::OLDEST);
                checker.report.not_checked.push(ERA);
            }
        },
        _ if judges.is_destination && survey.is_module => checker.for_destination(judges)?,
        _ => checker.by(judges)?,
    }
    let Checker { modules, mut faults, mut report, .. } = checker;
    let late_info = survey.late_info.iter().filter(|_| !faults.has(NOT_LINKABLE));
    for warning in late_info.chain(&survey.warnings).cloned().collect::<Vec<_>>() {
        faults.warning(warning);
    }
    report.problems = spot::problems(file, origin, &modules, faults.into_list());
    Ok((report, modules.iter().flat_map(embedded).collect()))
}

/// Under LTO, what is bound for an object's section of bitcode is still a variable's value.
fn embedded(Contents { module, .. }: &Contents) -> Vec<(String, Input)> {
    let mut taken = BTreeSet::new();
    let variables = module.globals_of(GlobalKind::Variable).filter_map(|variable| {
        let id = variable.value.filter(|_| container::is_for_bitcode(&variable.section.lossy()))?;
        let ConstantKind::Data(bytes) = &module.constants[id].kind else { return None };
        let name = format!("variable @{}", shown(&variable.name));
        let input = taken.insert(id).then(|| Input::from(bytes.to_vec()))?;
        let is_related = container::open_if_related(&input).map_or(true, |found| !found.is_empty());
        is_related.then_some((name, input))
    });
    variables.collect()
}

pub(super) fn opinion(
    oracle: &mut dyn Implementation,
    file: &Bytes,
) -> Result<(Opinion, Answer), String> {
    let (answer, version) = (locate::load(oracle, file)?, oracle.description().label());
    let opinion = Opinion {
        reads: answer.reads(),
        verifies: answer.reads().then_some(answer == Answer::Loaded(Loaded::Verified)),
        ..Opinion::of_reader(version, Some(answer.message()))
    };
    Ok((opinion, answer))
}

impl Checker<'_, '_> {
    /// None for a file with no program in it.
    fn read(&self, release: Release) -> Option<Modules> {
        let has_programs = self.survey.is_module && !self.linking.is_thin_link();
        has_programs.then(|| bitcode::read(self.file, ReadOptions::symbols(release)))
    }

    fn by(&mut self, judges: &mut Judges<'_>) -> Result<(), String> {
        if !judges.oracles.is_empty() {
            return self.with_llvm(&mut judges.oracles);
        }
        self.alone(judges.release);
        self.report.not_checked.push(if self.survey.is_module { MEANING } else { FOREIGN });
        Ok(())
    }

    /// A release stops at the first thing that it lacks, so the tables say what else there is.
    fn for_destination(&mut self, judges: &mut Judges<'_>) -> Result<(), String> {
        let (file, mut oracle) = (&Bytes::from(self.file), judges.oracles.first_mut());
        let release = oracle.as_ref().map_or(Ok(judges.release), |oracle| release_of(**oracle))?;
        let losses = destination::Losses::of(file, release);
        let opinion = oracle.as_mut().map(|oracle| opinion(**oracle, file)).transpose()?;
        let is_taken = opinion.as_ref().is_some_and(|(opinion, _)| opinion.verifies == Some(true));
        losses.report(is_taken, &mut self.faults);
        if let Some(oracle) = oracle.filter(|oracle| !is_taken && !is_early(**oracle)) {
            changes::of_refused(*oracle, file, release, &mut self.faults)?;
            self.report.not_checked.push(REFUSED);
        }
        if let Some(producer) = losses.stops_reading().filter(|_| !is_taken) {
            self.report.llvm.extend(opinion.map(|(opinion, _)| opinion));
            self.alone(producer);
            return Ok(());
        }
        self.by(judges)?;
        let unchecked = match judges.oracles.first_mut() {
            None => Some(UPGRADED),
            Some(oracle) if is_taken && !is_early(*oracle) => {
                losses.compare(*oracle, file, &mut self.faults)?
            }
            Some(_) => None,
        };
        self.report.not_checked.extend(unchecked);
        Ok(())
    }

    fn alone(&mut self, release: Release) {
        let modules = self.read(release);
        let mut meaning =
            modules.as_ref().map(|_| self.examiner.meaning(release)).unwrap_or_default();
        match own(self.survey, modules.as_ref()) {
            Some(fault) => self.faults.error(meaning.or_earlier(fault)),
            None => {
                meaning.unexamined.take().into_iter().for_each(|fault| self.faults.error(fault));
                meaning.report(&mut self.faults);
                self.linking.without_llvm(self.file, release, &mut self.faults);
            }
        }
        self.modules = modules.and_then(Result::ok).unwrap_or_default();
        self.linking.by_reference(&self.modules, &mut self.faults);
    }

    fn with_llvm(&mut self, oracles: &mut [&mut dyn Implementation]) -> Result<(), String> {
        let (file, mut seen) = (&Bytes::from(self.file), Vec::new());
        let is_upgrade = are_several_releases(oracles);
        for oracle in oracles {
            self.cursor(*oracle, file)?;
            if self.survey.is_module {
                seen.extend(self.modules(*oracle, file, is_upgrade)?);
            }
        }
        let is_refused = self.report.llvm.iter().any(|opinion| opinion.verifies != Some(true));
        self.report
            .not_checked
            .extend((is_upgrade && is_refused && self.survey.is_module).then_some(REFUSED));
        upgrade::compare(&mut seen, file, &mut self.faults)?;
        if self.faults.has(LAYOUT_CHANGE) {
            let changes = self.report.llvm.iter_mut().flat_map(|opinion| &mut opinion.changes);
            changes.for_each(|change| change.is_minor = true);
        }
        self.report.not_checked.extend((!self.survey.is_module).then_some(FOREIGN));
        if let Some(fault) = self.survey.fault.clone().filter(|_| !self.faults.has_error()) {
            self.faults.error(fault);
        }
        self.linking.by_reference(&self.modules, &mut self.faults);
        Ok(())
    }

    /// LLVM's cursor must read what ours does. For a stream that is no module, it has the last word.
    fn cursor(&mut self, oracle: &mut dyn Implementation, file: &Bytes) -> Result<(), String> {
        let version = oracle.description().label();
        let objection = match DIGEST.ask(oracle, file) {
            Ok(theirs) => {
                if self.survey.reads.is_some_and(|reads| {
                    theirs.digest != self.survey.digest || theirs.error.is_none() != reads
                }) {
                    let own = self.survey.digest;
                    let cause = format!("bitparity read {own:?}, and LLVM {version} {theirs:?}");
                    self.faults.error(Fault::disagreement(None, &cause));
                }
                theirs.error.map(|rejection| rejection.message)
            }
            Err(NoAnswer::Crashed { cause, words, .. } | NoAnswer::Hung { cause, words }) => {
                Some(Answer::Died(cause, words).message())
            }
            Err(NoAnswer::Unsupported(_)) => {
                self.report.not_checked.extend((!self.survey.is_module).then_some(CURSOR));
                return Ok(());
            }
            Err(NoAnswer::Broken(why)) => return Err(why),
        };
        if !self.survey.is_module {
            if let (Some(words), None) = (&objection, &self.survey.fault) {
                let cause = format!(
                    "the stream is sound, but LLVM {version} does not read it: {}",
                    locate::gist(words)
                );
                self.faults.error(Fault::unplaced("llvm-reader", cause));
            }
            self.report.llvm.push(Opinion::of_reader(version, objection));
        }
        Ok(())
    }

    /// In an upgrade it gives what the release has read, if that and the reference take every module.
    fn modules<'o>(
        &mut self,
        oracle: &'o mut dyn Implementation,
        file: &Bytes,
        is_upgrade: bool,
    ) -> Result<Option<Seen<'o>>, String> {
        let version = oracle.description().label();
        let release = release_of(oracle)?;
        let Some(modules) = self.read(release) else {
            if is_early(oracle) {
                return Err(format!(
                    "LLVM {version} is asked only about programs, and this holds none"
                ));
            }
            let objection = self.linking.by_llvm(oracle, file, &mut self.faults)?;
            self.report.llvm.push(Opinion::of_reader(version, objection));
            return Ok(None);
        };
        let meaning = self.examiner.meaning(release);
        let (mut opinion, readings) = self.verdict(oracle, file, &modules, meaning)?;
        let (modules, objection) = (modules.unwrap_or_default(), opinion.message.clone());
        if is_early(oracle) {
            self.report
                .not_checked
                .extend((is_upgrade || self.is_destination).then_some(ONLY_READ));
            self.report.llvm.push(opinion);
            self.modules = modules;
            return Ok(None);
        }
        let (catalog, faults) = (intrinsics::catalog(oracle, &modules)?, &mut self.faults);
        for (index, contents) in modules.iter().enumerate() {
            let reading = readings.get(index);
            intrinsics::check(contents, reading, &catalog, release, &objection, faults);
            if let Some(reading) = reading {
                intrinsics::unknown(
                    contents,
                    reading,
                    release,
                    is_upgrade || self.is_destination,
                    faults,
                );
                debug_info::check(
                    reading,
                    contents,
                    self.linking.metadata(index),
                    &mut opinion,
                    faults,
                );
                let faults = self.is_destination.then_some(&mut *faults);
                opinion.changes.extend(changes::of(contents, reading, release, faults));
            }
        }
        self.report.llvm.push(opinion);
        if modules.is_empty() {
            return Ok(None);
        }
        let seen = (is_upgrade && !readings.is_empty()).then(|| Seen {
            oracle,
            release,
            modules: modules.clone(),
            readings,
        });
        self.modules = modules;
        Ok(seen)
    }

    /// What a release says of the file's modules. Unless it refuses them, or the reference does, it
    /// comes with a reading of each.
    fn verdict(
        &mut self,
        oracle: &mut dyn Implementation,
        file: &Bytes,
        modules: &Modules,
        meaning: Meaning,
    ) -> Result<(Opinion, Vec<Reading>), String> {
        let (opinion, answer) = opinion(oracle, file)?;
        let version = opinion.version.clone();
        self.report.not_checked.extend(meaning.unexamined.as_ref().map(|_| PARTIAL));
        let is_refused = opinion.verifies != Some(true);
        // The reader may die of wrong debug information before it has dropped that.
        let is_explained = !meaning.refused.is_empty()
            || (!meaning.dropped.is_empty() && matches!(answer, Answer::Died(..)));
        if is_refused && is_explained && own(self.survey, Some(modules)).is_none() {
            meaning.report(&mut self.faults);
            return Ok((opinion, Vec::new()));
        }
        let (fault, opinion) = if !answer.reads() {
            (meaning.or_earlier(of_llvm(oracle, file, &answer, self.survey, modules)?), opinion)
        } else if is_refused {
            let cause =
                format!("LLVM {version} reads it, but does not verify it: {}", answer.gist());
            (Fault::unplaced("llvm-verifier", cause), opinion)
        } else if is_early(oracle) {
            let count = modules.as_ref().map_or(0, Vec::len);
            let Some(fault) = against_llvm(&version, count, self.survey, modules) else {
                meaning.report_taken(&version, false, &mut self.faults);
                return Ok((opinion, Vec::new()));
            };
            (fault, opinion)
        } else if let Some(words) = self.linking.by_llvm(oracle, file, &mut self.faults)? {
            return Ok((Opinion::of_reader(version, Some(words)), Vec::new()));
        } else {
            match locate::answer(READINGS, oracle, file)? {
                Ok(readings) => {
                    match against_llvm(&version, readings.len(), self.survey, modules) {
                        Some(fault) => (fault, opinion),
                        None => {
                            let has_dropped = readings.iter().any(debug_info::is_dropped);
                            meaning.report_taken(&version, has_dropped, &mut self.faults);
                            return Ok((opinion, readings));
                        }
                    }
                }
                Err(words) if !meaning.refused.is_empty() => {
                    meaning.report(&mut self.faults);
                    return Ok((Opinion::of_reader(version, Some(words)), Vec::new()));
                }
                Err(words) => {
                    let cause = format!("LLVM {version} cannot print it: {}", locate::gist(&words));
                    (
                        Fault::unplaced("llvm-reader", cause),
                        Opinion::of_reader(version, Some(words)),
                    )
                }
            }
        };
        self.faults.error(fault);
        Ok((opinion, Vec::new()))
    }
}
