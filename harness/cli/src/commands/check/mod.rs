mod show;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use bitparity_cases::protocol::Implementation;
use bitparity_engine::oracles::{Installed, Oracle};
use bitparity_engine::worker::{Limits, Worker};
use bitparity_engine::{Error, Result, files};
use bitparity_inspect::check::{self, Report};
use bitparity_ir::Release;
use clap::Args;
use walkdir::WalkDir;

use crate::options::OracleOptions;
use crate::output;

/// Say whether files are valid and, if not, at which bit and by which rule
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity check out.bc\n  bitparity check --llvm 19 --llvm 22 libfoo.a\n  \
                        bitparity check --no-llvm --json build/"
)]
pub(crate) struct Check {
    /// Bitstreams, containers of them, or folders; - is standard input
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
    /// How many files to check at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
}

/// A file, and whether it was only met in a folder.
type Found = Result<(PathBuf, bool)>;

/// What LLVM may spend on a file of this size. A damaged one can make it take all that it is given.
pub(super) fn limits(bytes: usize) -> Limits {
    let scale = 1 + bytes.next_power_of_two() as u64 / (4 << 20);
    Limits { deadline: Duration::from_secs(20 * scale), memory: (1 + scale) << 30 }
}

impl Check {
    pub(crate) fn run(self) -> Result<u8> {
        let oracles = if self.no_llvm { Vec::new() } else { self.choose()? };
        let (found, next) = (self.find(), AtomicUsize::new(0));
        let jobs = self.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let (mut code, mut checked) = (0, 0);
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
                early.insert(index, result);
                while let Some(result) = early.remove(&printed) {
                    printed += 1;
                    checked += usize::from(!matches!(result, Ok(None)));
                    code = code.max(self.print(result)?);
                }
            }
            Ok(())
        })?;
        if checked == 0 {
            return Err(Error("there is no bitstream in these folders".into()));
        } else if checked < found.len() {
            output::note(&format!(
                "{} files in the folders hold no bitstream",
                found.len() - checked
            ));
        }
        Ok(code)
    }

    fn choose(&self) -> Result<Vec<Oracle>> {
        let or_without =
            |Error(why)| Error(format!("{why}\nOr check the file alone, with --no-llvm."));
        let mut oracles =
            self.oracles.choose(&Installed::find_for(&self.oracles.llvm)).map_err(or_without)?;
        oracles.retain(|oracle| oracle.kind() == "llvm" && check::can_consult(&oracle.description));
        oracles.sort_by_key(Oracle::major);
        match oracles.is_empty() {
            true => {
                Err(or_without(Error("none of these oracles can be asked about files.".into())))
            }
            false => Ok(oracles),
        }
    }

    fn find(&self) -> Vec<Found> {
        let mut found = Vec::new();
        for path in &self.files {
            if !path.is_dir() {
                found.push(Ok((path.clone(), false)));
                continue;
            }
            found.extend(WalkDir::new(path).sort_by_file_name().into_iter().filter_map(|entry| {
                match entry {
                    Ok(entry) => entry.path().is_file().then(|| Ok((entry.into_path(), true))),
                    Err(error) => Some(Err(Error(error.to_string()))),
                }
            }));
        }
        found
    }

    /// `workers` are those that this thread has started, by their deadline.
    fn one(
        &self,
        found: &Found,
        oracles: &[Oracle],
        workers: &mut BTreeMap<Duration, Vec<Worker>>,
    ) -> Result<Option<Report>> {
        let (path, in_folder) = found.as_ref().map_err(Clone::clone)?;
        let file = files::read(path)?;
        if *in_folder
            && path.extension().is_none_or(|end| end != "bc")
            && !check::is_of_interest(&file)
        {
            return Ok(None);
        }
        let limits = limits(file.len());
        let workers = match workers.entry(limits.deadline) {
            Entry::Occupied(started) => started.into_mut(),
            Entry::Vacant(new) => new.insert(
                oracles
                    .iter()
                    .map(|oracle| Worker::start(&oracle.program, limits))
                    .collect::<Result<_>>()?,
            ),
        };
        let mut sides: Vec<_> =
            workers.iter_mut().map(|worker| worker as &mut dyn Implementation).collect();
        let report = check::check(
            path.display().to_string(),
            &file,
            &mut sides,
            self.release.unwrap_or_default(),
        );
        report.map(Some).map_err(Error::at(path))
    }

    fn print(&self, result: Result<Option<Report>>) -> Result<u8> {
        match result {
            Ok(Some(report)) => {
                if self.json { output::json(&report) } else { show::report(&report) }?;
                Ok((!report.valid).into())
            }
            Ok(None) => Ok(0),
            Err(error) => {
                output::error(&error);
                Ok(2)
            }
        }
    }
}
