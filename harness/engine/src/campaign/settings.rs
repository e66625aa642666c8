//! What a campaign runs, and the shards that follow from that.

use std::fmt;
use std::path::Path;

use crate::{Error, Result, files};

const FILE: &str = "settings";

/// A timed shard starts so many cases after the one before it, and a pair so many after the pair before it.
/// No shard comes near either, so no case is run twice.
const SHARD_STRIDE: u64 = 1_000_000_000_000;
const PAIR_STRIDE: u64 = 1_000_000_000;

/// What makes the cases of a shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// A seed.
    Run,
    /// libFuzzer.
    LibFuzzer,
    /// honggfuzz.
    Honggfuzz,
}

impl Engine {
    /// The one with this name.
    pub fn named(name: &str) -> std::result::Result<Self, String> {
        let found = [Self::Run, Self::LibFuzzer, Self::Honggfuzz]
            .into_iter()
            .find(|engine| engine.to_string() == name);
        found.ok_or_else(|| "the engines are run, libfuzzer and honggfuzz".into())
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The size of the whole, and of one shard.
#[derive(Clone, Copy, Debug)]
pub enum Budget {
    /// In cases, for each target and oracle.
    Cases(u64, u64),
    /// In seconds. The whole may change on resuming.
    Seconds(u64, u64),
}

/// All that decides which shards a campaign has.
#[derive(Debug)]
pub struct Settings {
    /// The seed.
    pub seed: u64,
    /// When to stop.
    pub budget: Budget,
    /// How many shards of each target, oracle and engine a round has.
    pub width: u64,
    /// No two are the same.
    pub engines: Vec<Engine>,
    /// The options that have chosen the oracles, and then the names of the targets.
    pub choice: Vec<String>,
    /// They go to each `run`.
    pub arguments: Vec<String>,
}

pub(super) fn exist(folder: &Path) -> bool {
    folder.join(FILE).exists()
}

/// The build that a folder's campaign belongs to, and its other settings.
pub(super) fn stored(folder: &Path) -> Result<(String, Vec<String>)> {
    let path = &folder.join(FILE);
    let mut words = shell_words::split(&String::from_utf8_lossy(&files::read(path)?))
        .map_err(Error::at(path))?
        .into_iter();
    Ok((words.next().unwrap_or_default(), words.collect()))
}

impl Settings {
    fn words(&self) -> Vec<String> {
        let (cases, shard) = match self.budget {
            Budget::Cases(all, shard) => (all.to_string(), shard.to_string()),
            Budget::Seconds(_, shard) => (String::new(), format!("{shard}s")),
        };
        let head = [self.seed.to_string(), cases, shard, self.width.to_string()].into_iter();
        let choice =
            head.chain(self.engines.iter().map(Engine::to_string)).chain(self.choice.clone());
        choice.chain(["--".into()]).chain(self.arguments.clone()).collect()
    }

    pub(super) fn save(&self, folder: &Path, build: &str) -> Result<()> {
        files::write(
            &folder.join(FILE),
            format!("{build} {}\n", shell_words::join(self.words())).as_bytes(),
        )
    }

    pub(super) fn require_same(&self, folder: &Path) -> Result<()> {
        let (then, now) = (stored(folder)?.1, self.words());
        if then == now {
            return Ok(());
        }
        let [then, now] = [then, now].map(shell_words::join);
        Err(Error::at(folder)(format!(
            "it holds a campaign with other options; give the same, or another --out\n      seed, cases, shard, width, engines, oracles and targets -- options of each run\nthen: {then}\nnow:  {now}"
        )))
    }

    /// The fuzzer whose edges decide which inputs are kept.
    pub(super) fn fuzzer(&self) -> Option<Engine> {
        self.engines.iter().copied().find(|&engine| engine != Engine::Run)
    }

    /// Whether this round is to be started, after so many seconds.
    pub(super) fn goes_on(&self, round: u64, spent: u64) -> bool {
        match self.budget {
            Budget::Cases(all, shard) => {
                round.saturating_mul(self.width).saturating_mul(shard) < all
            }
            Budget::Seconds(all, _) => spent < all,
        }
    }

    /// A line for each shard of a round: a name, by which shards sort as a serial run has them, and the
    /// arguments of `bitparity shard`. `pairs` has a line for each target and oracle.
    pub(super) fn shards(&self, round: u64, pairs: &str) -> Vec<String> {
        let (mut lines, pairs) =
            (Vec::new(), pairs.lines().filter_map(|line| line.split_once(' ')).collect::<Vec<_>>());
        let all =
            self.engines.iter().flat_map(|&engine| (0..pairs.len()).map(move |at| (engine, at)));
        for (number, (engine, at)) in (1..).zip(all) {
            let (target, oracle) = pairs[at];
            // A fuzzer has one oracle: the linked LLVM, which comes first.
            if engine != Engine::Run && at > 0 && pairs[at - 1].0 == target {
                continue;
            }
            for nth in round * self.width..(round + 1) * self.width {
                let rest = match self.budget {
                    Budget::Seconds(_, shard) if engine != Engine::Run => {
                        format!(
                            "{} inputs/{target}.tar {shard}s",
                            self.seed.wrapping_add(nth) % u64::from(u32::MAX)
                        )
                    }
                    Budget::Seconds(_, shard) => format!(
                        "{} {} {shard}s",
                        self.seed,
                        nth * SHARD_STRIDE + at as u64 * PAIR_STRIDE
                    ),
                    Budget::Cases(all, shard) => {
                        match all.saturating_sub(nth.saturating_mul(shard)) {
                            0 => break,
                            left => format!("{} {} {}", self.seed, nth * shard, left.min(shard)),
                        }
                    }
                };
                lines.push(format!(
                    "{number:03}-{target}-{engine}-{nth:06} {engine} {target} {oracle} {rest}"
                ));
            }
        }
        lines
    }
}
