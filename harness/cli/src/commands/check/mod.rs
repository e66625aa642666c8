mod find;
mod show;
mod tally;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use bitparity_engine::oracles::{Installed, Oracle};
use bitparity_engine::worker::{Limits, Worker};
use bitparity_engine::{Error, Result};
use bitparity_inspect::check::{ALLOWABLE, Judges};
use bitparity_inspect::container::{Input, Opened};
use bitparity_inspect::{check, container};
use bitparity_ir::Release;
use bitparity_protocol::Implementation;
use clap::Args;
use find::Found;
use tally::{Outcome, Tally};

use crate::options::OracleOptions;
use crate::{output, progress};

/// Say whether files are valid and, if not, at which bit and by which rule
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity check out.bc\n  bitparity check --llvm 19 --llvm 22 libfoo.a\n  \
                        bitparity check --no-llvm --json build/"
)]
pub(crate) struct Check {
    /// Bitstreams, containers of them, folders, or .ll files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Ask no LLVM
    #[arg(long, conflicts_with_all = ["llvm", "oracle"])]
    no_llvm: bool,
    /// With --no-llvm, the release by whose rules a module is read [default: 22]
    #[arg(long, requires = "no_llvm")]
    release: Option<Release>,
    #[command(flatten)]
    oracles: OracleOptions,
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

/// What LLVM may spend on a bitstream of this file. A damaged one can make it take all that it is
/// given.
pub(super) fn limits(opened: &Opened<'_>) -> Limits {
    let bytes = opened.parts.iter().map(|part| part.bytes.len()).max().unwrap_or(0);
    let scale = 1 + bytes.next_power_of_two() as u64 / (4 << 20);
    Limits { deadline: Duration::from_secs(20 * scale), memory: (1 + scale) << 30 }
}

impl Check {
    pub(crate) fn run(mut self) -> Result<u8> {
        self.allow.iter_mut().for_each(|rule| rule.make_ascii_lowercase());
        let oracles = if self.no_llvm { Vec::new() } else { self.choose()? };
        let (found, next) = (find::files(&self.files), AtomicUsize::new(0));
        let jobs = self.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let has_folders = self.files.iter().any(|path| path.is_dir());
        let (mut tally, bar) = (Tally::default(), progress::of_files(found.len(), has_folders));
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for _ in 0..jobs.min(found.len()) {
                let (sender, this, found, next, oracles) =
                    (sender.clone(), &self, &found, &next, &oracles);
                scope.spawn(move || {
                    let mut workers = BTreeMap::new();
                    let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                    let mut ours = indexes.map_while(|index| Some((index, found.get(index)?)));
                    ours.try_for_each(|(index, one)| {
                        sender.send((index, this.one(one, oracles, &mut workers))).ok()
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

    /// `workers` are those that this thread has started, by their deadline.
    fn one(
        &self,
        found: &Found,
        oracles: &[Oracle],
        workers: &mut BTreeMap<Duration, Vec<Worker>>,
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
        let mut judges = Judges {
            oracles: Vec::new(),
            release: self.release.unwrap_or_default(),
            allowed: &self.allow,
        };
        match &opened {
            Ok(opened) if opened.is_empty() && container::is_packed(&input) => {
                return Ok(Outcome::Hidden(Error::at(path)("it is compressed or packed")));
            }
            Ok(opened) if opened.is_empty() => return Ok(Outcome::Unrelated),
            Ok(opened) => {
                let limits = limits(opened);
                let workers = match workers.entry(limits.deadline) {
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
        report.map(|report| Outcome::Checked(report.into())).map_err(Error::at(path))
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
