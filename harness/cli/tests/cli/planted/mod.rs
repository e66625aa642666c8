//! Faults that are planted in one side must come out as new, however near a known one they lie.

mod beside_known;
mod edits;
mod on_witnesses;

use std::sync::LazyLock;

use bitparity_engine::oracles::Oracle;
use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_engine::{Setup, Subject, corpus};
use bitparity_protocol::{Description, Implementation, Input, Key, NoAnswer, Reply, parse_reply};
use serde_json::{Value, json};

use crate::sandbox::{BITPARITY, LINKED};

/// Gets a question's key and input, and changes its answer.
type Plant = Box<dyn FnMut(Key, &str, &mut Result<Value, NoAnswer>)>;

/// A worker with a fault.
struct Planted {
    side: Worker,
    plant: Plant,
    line: Vec<u8>,
}

impl Implementation for Planted {
    fn description(&self) -> &Description {
        self.side.description()
    }

    fn exchange(&mut self, key: Key, input: &dyn Input) -> Result<Reply<'_>, NoAnswer> {
        let mut answer = self.side.exchange(key, input).and_then(|reply| match reply {
            Reply::Line(line) => parse_reply(line),
            Reply::Value(_) => unreachable!("a worker answers in lines"),
        });
        self.line.clear();
        input.write_json(&mut self.line);
        (self.plant)(key, str::from_utf8(&self.line).unwrap(), &mut answer);
        self.line = json!({"ok": answer?}).to_string().into_bytes();
        Ok(Reply::Line(&self.line))
    }

    fn refresh(&mut self) {
        self.side.refresh();
    }
}

fn side(program: &Program, plant: Option<Plant>) -> Box<dyn Implementation> {
    let side = Worker::start(program, Limits::default()).unwrap();
    match plant {
        Some(plant) => Box::new(Planted { side, plant, line: Vec::new() }),
        None => Box::new(side),
    }
}

/// `bitparity serve`, for the release of an oracle.
fn serve(oracle: &Oracle) -> Program {
    let arguments = ["serve", "--release", &oracle.description.version];
    Program { path: BITPARITY.into(), arguments: arguments.map(Into::into).into() }
}

/// The linked oracles, and the known faults of a default run.
static SETUP: LazyLock<Setup> = LazyLock::new(|| {
    let linked = |suffix| {
        Oracle::probe(Program { path: format!("{LINKED}{suffix}").into(), arguments: Vec::new() })
    };
    Setup {
        reference: bitparity_answers::service,
        subject: Subject::Reference(None),
        oracles: [linked("").unwrap()].into_iter().chain(linked("-mlir").ok()).collect(),
        installed: LazyLock::new(Vec::new),
        known: corpus::known_faults(&corpus::built_in(bitparity_corpus::cases())),
        baseline: Default::default(),
        limits: Limits::default(),
    }
});
