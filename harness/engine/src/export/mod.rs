//! Writes a conformance suite: questions of the protocol, each with real LLVM's answer.

mod record;
mod select;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use bitparity_cases::{TARGETS, Target, suite};
use bitparity_protocol::{self as protocol, Key};
use record::{Recorder, Recording};
use select::Selection;
use serde::Serialize;
use serde_json::{Value, json};

use crate::corpus::{Content, Entry};
use crate::oracles::{Oracle, how_to_link};
use crate::{Error, Result, corpus, files, json, run};

const FORMAT: u32 = 1;

/// What to export.
pub struct Plan<'a> {
    /// The targets that were named; all that can be exported, if none were.
    pub targets: &'a [&'static Target],
    /// Whose answers are stored.
    pub oracle: &'a Oracle,
    /// Regressions, which become tests, and known faults.
    pub corpus: &'a [Entry],
    /// The seed.
    pub seed: u64,
    /// How many cases of each target to choose from.
    pub cases: u64,
}

/// The contents of `suite.json`.
#[derive(Serialize)]
pub struct Manifest {
    format: u32,
    protocol: u32,
    bitparity: &'static str,
    oracle: String,
    seed: u64,
    cases: u64,
    ignored_keys: &'static [&'static str],
    optional_keys: &'static [&'static str],
    /// The targets that have tests.
    pub targets: Vec<Part>,
    /// Why each of the others has none.
    pub not_exported: BTreeMap<&'static str, String>,
}

/// The tests of one target.
#[derive(Serialize)]
pub struct Part {
    /// Its name.
    pub target: &'static str,
    /// How many there are.
    pub tests: usize,
    /// For each of its features, how many of them come from a case that has it.
    pub features: BTreeMap<&'static str, usize>,
    /// How many cases could not become tests, by reason.
    pub left_out: BTreeMap<String, u64>,
}

/// Writes the suite into `folder`, which stays empty if that fails.
pub fn export(plan: &Plan<'_>, folder: &Path) -> Result<Manifest> {
    if folder.exists() && fs::read_dir(folder).map_err(Error::at(folder))?.next().is_some() {
        return Err(Error::at(folder)("it is not empty"));
    }

    fs::create_dir_all(folder).map_err(Error::at(folder))?;
    let draft = tempfile::Builder::new()
        .prefix(files::UNFINISHED)
        .tempdir_in(folder)
        .map_err(Error::at(folder))?;
    let manifest = fill(plan, draft.path())?;
    for path in files::list(draft.path())? {
        let name = path.file_name().expect("it was listed");
        fs::rename(&path, folder.join(name)).map_err(Error::at(folder))?;
    }
    // The manifest comes last, and a folder without one is not a suite.
    files::write(&folder.join("suite.json"), json::readable(&manifest).as_bytes())?;
    Ok(manifest)
}

fn fill(plan: &Plan<'_>, folder: &Path) -> Result<Manifest> {
    let (mut targets, mut not_exported) = (Vec::new(), BTreeMap::new());
    for &target in TARGETS {
        let is_named = plan.targets.iter().any(|named| named.name == target.name);
        if !is_named && !plan.targets.is_empty() {
            continue;
        }
        match exported(target, plan.oracle) {
            Ok(keys) => targets.push(write_target(plan, target, keys, folder)?),
            Err(why) if is_named => {
                return Err(Error(format!("{} cannot be exported: {why}", target.name)));
            }
            Err(why) => drop(not_exported.insert(target.name, why)),
        }
    }
    if targets.is_empty() {
        return Err(Error(format!("{} judges no target that can be exported", plan.oracle)));
    }
    files::write(&folder.join("README.md"), include_bytes!("suite/README.md"))?;
    files::write_program(&folder.join("run.py"), include_bytes!("suite/run.py"))?;
    Ok(Manifest {
        format: FORMAT,
        protocol: protocol::VERSION,
        bitparity: env!("CARGO_PKG_VERSION"),
        oracle: plan.oracle.to_string(),
        seed: plan.seed,
        cases: plan.cases,
        ignored_keys: suite::IGNORED,
        optional_keys: suite::OPTIONAL,
        targets,
        not_exported,
    })
}

/// The questions of `target` that a suite may hold, or why there are none.
fn exported(target: &Target, oracle: &Oracle) -> std::result::Result<&'static [Key], String> {
    match target.case_from(&[], &bitparity_cases::Facts::default()).exported() {
        [] => Err("its answers are judged by a check, not by one stored answer".into()),
        _ if !oracle.judges(target) => Err(how_to_link(oracle.major())),
        keys => Ok(keys),
    }
}

fn write_target(
    plan: &Plan<'_>,
    target: &'static Target,
    keys: &'static [Key],
    folder: &Path,
) -> Result<Part> {
    let known = corpus::known_faults(plan.corpus);
    let mut recorder = Recorder::start(target, keys, plan.oracle, &known)?;
    let facts = recorder.judge.facts(target)?;
    let mut left_out = BTreeMap::new();
    let mut record = |case: &_| {
        let recorded = recorder.record(case)?;
        Ok(recorded.map_err(|why| *left_out.entry(why).or_default() += 1).ok())
    };
    let mut selection = Selection::new(target.features);
    for index in 0..plan.cases {
        let case = target.case_from(&run::entropy(plan.seed, target, index), &facts);
        if let Some(recording) = record(&*case)? {
            selection.offer(index, recording);
        }
    }
    let mut cases = selection.named();
    for Entry { path, content } in plan.corpus {
        if let Content::Case(stored) = content
            && stored.target.name == target.name
            && stored.known.is_none()
            && stored.suits(plan.oracle)
            && let Some(recording) = record(&*stored.case)?
        {
            let name = path.file_stem().unwrap_or_default().display();
            cases.push((format!("regression.{name}"), Rc::new(recording)));
        }
    }
    if cases.is_empty() {
        return Err(Error(format!("{}: no case gave a test: {left_out:?}", target.name)));
    }
    let features = target.features.iter().map(|&name| (name, 0)).collect();
    let mut part = Part { target: target.name, tests: 0, features, left_out };
    let mut lines = String::new();
    for (name, recording) in cases {
        for test in tests(target, &name, &recording, folder)? {
            lines += &format!("{test}\n");
            part.tests += 1;
            for feature in recording.reached.indexes() {
                *part.features.entry(target.features[feature]).or_default() += 1;
            }
        }
    }
    files::write(&folder.join(format!("{}.jsonl", target.name)), lines.as_bytes())?;
    Ok(part)
}

/// The tests of one case. The files that they read are written too.
fn tests(target: &Target, name: &str, recording: &Recording, folder: &Path) -> Result<Vec<Value>> {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c), "-");
    let features: Vec<_> = recording.reached.indexes().map(|at| target.features[at]).collect();
    let mut tests = Vec::new();
    for (step, exchange) in recording.exchanges.iter().enumerate() {
        let id = match recording.exchanges.len() {
            1 => format!("{}/{name}", target.name),
            _ => format!("{}/{name}.{}", target.name, step + 1),
        };
        let input: Value = serde_json::from_slice(&exchange.input)
            .map_err(|error| Error(format!("{id}: {error}")))?;
        let mut test = json!({"id": id, "features": features});
        if let Some(bytes) = suite::file_in(&input) {
            let file = format!("{id}.bin");
            files::write(&folder.join(&file), &bytes)?;
            test["file"] = file.into();
        }
        let Key { verb, target } = exchange.key;
        test["request"] = json!({"verb": verb, "target": target, "input": input});
        test["answer"] = exchange.answer.clone();
        tests.push(test);
    }
    Ok(tests)
}
