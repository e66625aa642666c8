//! Finds the oracles on this machine, and chooses among them.

mod libraries;
mod oracle;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{env, thread};

use bitparity_cases::layout::MLIR;
use bitparity_cases::{Target, layout};

pub use self::libraries::EARLY;
pub use self::oracle::Oracle;
use crate::worker::Program;
use crate::{Error, Result, files};

/// The executable that links LLVM. It is installed beside `bitparity`.
const LINKED: &str = "bitparity-linked";
/// The argument before the path of a libLLVM, with which this program becomes its worker.
pub const WORKER: &str = "worker";
/// What `--llvm` takes for the builds with assertions.
pub const ASSERTIONS: &str = "assertions";
/// The kinds of oracle.
pub(crate) const KINDS: [&str; 2] = ["llvm", MLIR];

/// What a search of this machine gave.
#[derive(Default)]
pub struct Installed {
    /// The oracles that work, one for each kind, version and build: the linked ones, then the
    /// others from the newest down, then the optional one.
    pub oracles: Vec<Oracle>,
    /// Why others do not.
    pub failures: Vec<Error>,
}

impl Installed {
    /// Searches this machine.
    pub fn find() -> Self {
        Self::search(|major| major >= libraries::OLDEST, true, true)
    }

    /// The oracles that `--llvm` and `--oracle` ask for. One that is missing is an error, with the
    /// command that installs it. Only those that may be meant are started.
    pub fn chosen(llvm: &[String], kind: Option<&str>) -> Result<Vec<Oracle>> {
        let names = |wanted: &String, major: u32| {
            (["all", ASSERTIONS].contains(&&**wanted) && major >= libraries::OLDEST)
                || wanted.split('.').next().is_some_and(|first| first.parse() == Ok(major))
        };
        let wanted = |major| llvm.iter().any(|wanted| names(wanted, major));
        let with_optional = llvm.iter().any(|wanted| wanted == ASSERTIONS);
        let likely = Self::search(wanted, kind != Some(KINDS[0]), with_optional);
        likely.choose(llvm, kind).or_else(|_| Self::find().choose(llvm, kind))
    }

    fn search(wanted: impl Fn(u32) -> bool, with_mlir: bool, with_optional: bool) -> Self {
        let own = match myself() {
            Ok(own) => own,
            Err(error) => return Self { oracles: Vec::new(), failures: vec![error] },
        };
        let linked =
            |name: &str| Program { path: own.with_file_name(name).into(), arguments: Vec::new() };
        let mlir = Some(linked(&format!("{LINKED}-{MLIR}")))
            .filter(|mlir| with_mlir && Path::new(&mlir.path).exists());
        let mut libraries = libraries::search();
        libraries.retain(|library| library.major.is_none_or(&wanted));
        libraries.retain(|library| with_optional || !libraries::is_optional(&library.path));
        libraries.sort_by_key(|one| (libraries::is_optional(&one.path), Reverse(one.major)));
        let opened = libraries.iter().map(|library| opener(&own, &library.path));
        let further = further_linked(&own).into_iter().filter(|&(major, _)| wanted(major));
        let further = further.map(|(_, path)| Program { path: path.into(), arguments: Vec::new() });
        let programs = [linked(LINKED)].into_iter().chain(mlir).chain(further).chain(opened);

        let mut installed = Self::default();
        thread::scope(|scope| {
            let probes: Vec<_> = programs.map(|p| scope.spawn(|| Oracle::probe(p))).collect();
            for probe in probes {
                match probe.join().expect("a probe does not panic") {
                    Ok(new)
                        if installed.oracles.iter().any(|o| o.to_string() == new.to_string()) => {}
                    Ok(new) => installed.oracles.push(new),
                    Err(error) => installed.failures.push(error),
                }
            }
        });
        installed
    }

    /// As [`chosen`](Self::chosen), among these.
    pub fn choose(&self, llvm: &[String], kind: Option<&str>) -> Result<Vec<Oracle>> {
        if let Some(kind) = kind.filter(|kind| !KINDS.contains(kind)) {
            return Err(Error(format!(
                "the kinds of oracle are {}, not {kind:?}",
                KINDS.join(" and ")
            )));
        }
        let mut chosen: Vec<Oracle> = Vec::new();
        let usual = || self.oracles.iter().filter(|oracle| !oracle.is_optional());
        let first = usual().next();
        let default = first.map_or("22".into(), |oracle| oracle.description.version.clone());
        for wanted in if llvm.is_empty() { std::slice::from_ref(&default) } else { llvm } {
            let is_version = wanted.split('.').all(|part| part.parse::<u32>().is_ok());
            let mut found: Vec<_> = match &**wanted {
                "all" => usual().filter(|o| o.major() != EARLY).cloned().collect(),
                ASSERTIONS => self.oracles.iter().filter(|o| o.has_assertions()).cloned().collect(),
                _ if is_version => usual().filter(|o| o.is_version(wanted)).cloned().collect(),
                path => at_path(path.as_ref())?,
            };
            // Of two builds of a release, the default is the first, and a version means the plain one.
            let build = llvm.is_empty() && first.is_some_and(Oracle::has_assertions);
            if is_version && found.iter().any(|oracle| oracle.has_assertions() == build) {
                found.retain(|oracle| oracle.has_assertions() == build);
            }
            found.retain(|oracle| kind.is_none_or(|kind| kind == oracle.kind()));
            if found.is_empty() {
                return Err(self.missing(wanted, kind));
            }
            found.retain(|oracle| chosen.iter().all(|other| other.program != oracle.program));
            chosen.extend(found);
        }
        let all = chosen.clone();
        let is_ambiguous = |one: &Oracle| {
            let is_twin = |other: &&Oracle| {
                (other.kind(), &other.description.version) == (one.kind(), &one.description.version)
            };
            all.iter().filter(is_twin).count() > 1
        };
        Ok(chosen
            .into_iter()
            .map(|one| if is_ambiguous(&one) { one.placed() } else { one })
            .collect())
    }

    fn missing(&self, wanted: &str, kind: Option<&str>) -> Error {
        let kind = kind.unwrap_or(KINDS[0]);
        let which = if wanted == ASSERTIONS { "with" } else { "for LLVM" };
        let mut message =
            format!("there is no {kind} oracle {which} {wanted}. {}", how_to_install(wanted, kind));
        self.oracles.iter().for_each(|oracle| message += &format!("\n  found: {oracle}"));
        // A failure of MLIR's worker has nothing to do with a missing LLVM.
        let bears_on_it = |failure: &&Error| kind == MLIR || !failure.0.contains(MLIR);
        for failure in self.failures.iter().filter(bears_on_it) {
            message += &format!("\n  {failure}");
        }
        Error(message)
    }
}

/// What to say if a kind of oracle that could judge one of `targets` is not installed.
pub fn absent<'o>(
    mut installed: impl Iterator<Item = &'o Oracle>,
    targets: &[&Target],
) -> Option<String> {
    let is_wanted = targets.iter().any(|target| target.name == layout::MEASURE.key.target);
    (is_wanted && installed.all(|oracle| oracle.kind() != MLIR))
        .then(|| format!("there is no {MLIR} oracle. {}", how_to_install("22", MLIR)))
}

fn how_to_install(wanted: &str, kind: &str) -> String {
    match wanted.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(22) {
        _ if kind == MLIR => "To install MLIR 22: `scripts/install-llvm mlir`, then \
                              `cargo build --release --features mlir`"
            .into(),
        _ if wanted == ASSERTIONS => "To install one: `scripts/install-llvm assertions` in a \
                                      checkout. Give a build of your own by its path"
            .into(),
        major @ (EARLY | 16..=23) => format!(
            "To install one: `scripts/install-llvm {major}` in a checkout, or a package with \
             libLLVM {major}, whose prefix --llvm takes"
        ),
        major @ 24.. => format!(
            "To install a package of it: `scripts/install-llvm {major}`. Give a build of your own by its path"
        ),
        _ => "`scripts/install-llvm` installs 14, and releases from 16 on".into(),
    }
}

/// The oracles of the libLLVM, the folder or the install prefix that a user named, or that of a linked worker.
fn at_path(path: &Path) -> Result<Vec<Oracle>> {
    let probe =
        |program, given_as: &Path| Oracle::probe(program).map(|oracle| oracle.given_as(given_as));
    if path.is_file()
        && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(LINKED))
    {
        let whole = path.canonicalize().map_err(Error::at(path))?;
        return probe(Program { path: whole.into(), arguments: Vec::new() }, path)
            .map(|oracle| vec![oracle]);
    }
    let (own, libraries) = (myself()?, libraries::at(path));
    if libraries.is_empty() {
        return Err(Error::at(path)(match path.exists() {
            true if path.join("lib/libLLVMCore.a").exists() => {
                "this LLVM is static, so it has no libLLVM to open. Link it: `BITPARITY_LLVM=PATH scripts/run`, or \
                 `scripts/link-llvm PATH` for a worker that --llvm takes. Or configure it with -DLLVM_BUILD_LLVM_DYLIB=ON"
            }
            true => "there is no shared libLLVM in this folder or in its lib",
            false => {
                "--llvm takes a version, `all`, `assertions`, or the path of a libLLVM or install prefix"
            }
        }));
    }
    let one = |library: &libraries::Library| {
        probe(opener(&own, &library.path), if libraries.len() > 1 { &library.path } else { path })
    };
    libraries.iter().map(one).collect()
}

/// The workers `bitparity-linked-NN` beside this program, newest first, each with its NN.
fn further_linked(own: &Path) -> Vec<(u32, PathBuf)> {
    let beside = own.parent().and_then(|folder| files::list(folder).ok()).unwrap_or_default();
    let major = |path: &Path| {
        path.file_name()?.to_str()?.strip_prefix(LINKED)?.strip_prefix('-')?.parse().ok()
    };
    let mut found: Vec<_> =
        beside.into_iter().filter_map(|path| Some((major(&path)?, path))).collect();
    found.sort_by_key(|&(major, _)| Reverse(major));
    found
}

/// What to say when a job needs a linked LLVM, and the chosen one is only opened.
pub fn how_to_link(major: u32) -> String {
    format!("that needs a linked LLVM: `scripts/link-llvm {major}` builds one")
}

fn myself() -> Result<PathBuf> {
    env::current_exe().map_err(|error| Error(format!("cannot find myself: {error}")))
}

fn opener(own: &Path, library: &Path) -> Program {
    Program { path: own.into(), arguments: vec![WORKER.into(), library.into()] }
}
