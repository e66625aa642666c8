mod find;
mod outside;
mod show;
mod tally;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::Duration;

use bitparity_engine::oracles::{EARLY, Installed, Oracle};
use bitparity_engine::worker::{Limits, Worker};
use bitparity_engine::{Error, Judge, Result, Setup};
use bitparity_inspect::check::{ALLOWABLE, Judges};
use bitparity_inspect::container::{Input, Part};
use bitparity_inspect::{check, container};
use bitparity_ir::Release;
use bitparity_protocol::Implementation;
use clap::Args;
use find::Found;
use tally::{Outcome, Tally};

use crate::options::{OracleOptions, SubjectOptions};
use crate::{output, progress};

/// Say whether files are valid and, if not, at which bit and by which rule
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity check out.bc\n  bitparity check --llvm 19 --llvm 22 libfoo.a\n  \
                        bitparity check --to 18 lib/\n  bitparity check --no-llvm --json build/"
)]
pub(crate) struct Check {
    /// Bitstreams, containers of them, folders, or .ll files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Ask no LLVM
    #[arg(long, conflicts_with_all = ["llvm", "oracle", "implementation"])]
    no_llvm: bool,
    /// With --no-llvm, the release by whose rules a module is read [default: 22]
    #[arg(long, requires = "no_llvm")]
    release: Option<Release>,
    #[command(flatten)]
    oracles: OracleOptions,
    /// List all that this release refuses, misreads or drops in the files
    #[arg(long, value_name = "LLVM", conflicts_with_all = ["llvm", "oracle", "release"])]
    to: Option<String>,
    #[command(flatten)]
    subject: SubjectOptions,
    /// Make the errors of this rule warnings; repeatable
    #[arg(long, value_name = "RULE", value_parser = ALLOWABLE, ignore_case = true, value_delimiter = ',')]
    allow: Vec<String>,
    /// List the upgrades that change nothing, too
    #[arg(short, long)]
    verbose: bool,
    /// How many files to check at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
}

/// The workers that one thread has started.
#[derive(Default)]
struct Started {
    /// By their deadline.
    oracles: BTreeMap<Duration, Vec<Worker>>,
    outside: Option<Judge>,
}

/// The LLVM for DXIL and Metal.
static OF_THE_ERA: LazyLock<Option<Oracle>> =
    LazyLock::new(|| Installed::chosen(&[EARLY.to_string()], Some("llvm")).ok()?.pop());

/// What LLVM may spend on one of these bitstreams. A damaged one can make it take all that it is given.
pub(super) fn limits<'p>(parts: impl IntoIterator<Item = &'p Part<'p>>) -> Limits {
    let bytes = parts.into_iter().map(|part| part.bytes.len()).max().unwrap_or(0);
    let scale = 1 + bytes.next_power_of_two() as u64 / (4 << 20);
    Limits { deadline: Duration::from_secs(20 * scale), memory: (1 + scale) << 30 }
}

impl Check {
    pub(crate) fn run(mut self) -> Result<u8> {
        self.allow.iter_mut().for_each(|rule| rule.make_ascii_lowercase());
        match &self.to {
            Some(to) if self.no_llvm => {
                self.release = Some(to.parse().map_err(|why| Error(format!("--to: {why}")))?)
            }
            to => self.oracles.llvm.extend(to.clone()),
        }
        let mut oracles = if self.no_llvm { Vec::new() } else { self.choose()? };
        if self.to.is_some() {
            oracles.truncate(1);
        }
        let has_subject = self.subject.implementation.is_some();
        let newest = || oracles.last().cloned().into_iter().collect();
        let outside = has_subject.then(|| self.subject.setup(newest())).transpose()?;
        let (found, next) = (find::files(&self.files), AtomicUsize::new(0));
        let jobs = self.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let has_folders = self.files.iter().any(|path| path.is_dir());
        let (mut tally, bar) = (Tally::default(), progress::of_files(found.len(), has_folders));
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for _ in 0..jobs.min(found.len()) {
                let (sender, this, found, next, oracles, outside) =
                    (sender.clone(), &self, &found, &next, &oracles, outside.as_ref());
                scope.spawn(move || {
                    let mut started = Started::default();
                    let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                    let mut ours = indexes.map_while(|index| Some((index, found.get(index)?)));
                    ours.try_for_each(|(index, one)| {
                        sender.send((index, this.one(one, oracles, outside, &mut started))).ok()
                    })
                });
            }
            drop(sender);
            // Reports are printed in the order of the files.
            let (mut early, mut printed) = (BTreeMap::new(), 0);
            for (index, result) in results {
                bar.inc(1);
                early.insert(index, result);
                while let Some(result) = early.remove(&printed) {
                    printed += 1;
                    if matches!(result, Ok(Outcome::Checked(_)) | Err(_)) {
                        bar.suspend(|| self.print(&result))?;
                    }
                    tally.add(result);
                }
            }
            Ok(())
        })?;
        drop(bar);
        if has_folders { tally.close(self.json) } else { Ok(tally.exit_code()) }
    }

    fn choose(&self) -> Result<Vec<Oracle>> {
        let or_without =
            |Error(why)| Error(format!("{why}\nOr check the file alone, with --no-llvm."));
        let mut oracles =
            Installed::chosen(&self.oracles.llvm, self.oracles.oracle.as_deref().or(Some("llvm")))
                .map_err(or_without)?;
        oracles.retain(|oracle| oracle.kind() == "llvm" && check::can_consult(&oracle.description));
        oracles.sort_by_key(Oracle::major);
        match oracles.is_empty() {
            true => {
                Err(or_without(Error("none of these oracles can be asked about files.".into())))
            }
            false => Ok(oracles),
        }
    }

    fn one(
        &self,
        found: &Found,
        oracles: &[Oracle],
        outside: Option<&Setup>,
        started: &mut Started,
    ) -> Result<Outcome> {
        let path = match found {
            Found::Named(path) | Found::InFolder(path) => path,
            Found::Hidden(why) => return Ok(Outcome::Hidden(why.clone())),
            Found::Lost(why) => return Err(why.clone()),
        };
        let input = Input::open(path).map_err(Error::at(path))?;
        let name = path.display().to_string();
        // A bitstream is one whatever its name.
        let is_source = matches!(found, Found::Named(_))
            && check::is_source(&name)
            && container::open_if_related(&input).is_ok_and(|opened| opened.is_empty());
        let opened = match found {
            Found::Named(_) => container::open(&input),
            _ => container::open_if_related(&input),
        };
        let parts = opened.as_ref().map_or(&[][..], |opened| &opened.parts);
        let (limits, is_chosen) = (limits(parts), self.no_llvm || !self.oracles.llvm.is_empty());
        let parts = if outside.is_some() { parts.to_vec() } else { Vec::new() };
        let mut era_oracle = || Some(Box::new(OF_THE_ERA.as_ref()?.start(limits).ok()?) as _);
        let mut judges = Judges {
            oracles: Vec::new(),
            is_destination: self.to.is_some(),
            era_oracle: if is_chosen { None } else { Some(&mut era_oracle) },
            release: self.release.unwrap_or_default(),
            allowed: &self.allow,
        };
        match &opened {
            Ok(opened) if opened.is_empty() && container::is_packed(&input) => {
                return Ok(Outcome::Hidden(Error::at(path)("it is compressed or packed")));
            }
            Ok(opened) if opened.is_empty() => return Ok(Outcome::Unrelated),
            Ok(_) => {
                let workers = match started.oracles.entry(limits.deadline) {
                    Entry::Occupied(started) => started.into_mut(),
                    Entry::Vacant(new) => {
                        let start = |oracle: &Oracle| oracle.start(limits).map(Worker::recycled);
                        new.insert(oracles.iter().map(start).collect::<Result<_>>()?)
                    }
                };
                judges.oracles =
                    workers.iter_mut().map(|worker| worker as &mut dyn Implementation).collect();
            }
            Err(_) => {}
        }
        let report = match is_source {
            true => input.bytes().and_then(|bytes| check::check_source(name, bytes, &mut judges)),
            false => check::check(name, &input, opened, &mut judges),
        };
        let mut report = report.map_err(Error::at(path))?;
        if let Some(setup) = outside {
            if is_source {
                return Err(Error::at(path)(
                    "--impl is for bitstreams; `replay --impl` takes a text",
                ));
            }
            let judge = match &mut started.outside {
                Some(judge) => judge,
                none => none.insert(setup.judge(&setup.oracles[0])?),
            };
            outside::check(setup, judge, &parts, &mut report)?;
        }
        Ok(Outcome::Checked(report.into()))
    }

    fn print(&self, result: &Result<Outcome>) -> Result<()> {
        match result {
            Ok(Outcome::Checked(report)) if self.json => output::json(report)?,
            Ok(Outcome::Checked(report)) => show::report(report, self.verbose)?,
            Ok(_) => {}
            Err(error) => output::error(error),
        }
        Ok(())
    }
}
