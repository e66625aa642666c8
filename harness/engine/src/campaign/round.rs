//! One round: its lists of shards, the run of GNU parallel over them, and their results.

use std::collections::BTreeSet;
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::builds::Builds;
use super::hosts::Hosts;
use super::{corpus, job};
use crate::summary::Summary;
use crate::{Error, Result, files, interrupt};

/// Those of `run` and those of fuzzers are apart, since only the second have files to take along.
const LISTS: [&str; 2] = ["run", "fuzz"];

/// A host that falls silent must fail its shards, not hold them.
const SSH: &str = "ssh -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=20";

pub(super) struct Round<'a> {
    out: &'a Path,
    pub(super) number: u64,
    pub(super) folder: PathBuf,
}

fn name_of(line: &str) -> &str {
    line.split(' ').next().unwrap_or_default()
}

fn text_of(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into()
}

/// The place in its list of the shard that a line of the job log is about, and whether that succeeded.
fn logged(line: &str) -> Option<(usize, bool)> {
    let fields: Vec<_> = line.split('\t').collect();
    Some((fields[0].parse::<usize>().ok()?.checked_sub(1)?, fields.get(6..8)? == ["0", "0"]))
}

impl<'a> Round<'a> {
    pub(super) fn new(out: &'a Path, number: u64) -> Self {
        Self { out, number, folder: out.join(format!("rounds/{number}")) }
    }

    pub(super) fn exists(&self) -> bool {
        self.folder.join(LISTS[0]).exists()
    }

    /// The list that says that the round exists comes last.
    pub(super) fn write(&self, shards: &[String]) -> Result<()> {
        let (seeded, fuzzed): (Vec<_>, Vec<_>) =
            shards.iter().partition(|line| line.split(' ').nth(1) == Some("run"));
        for target in
            fuzzed.iter().filter_map(|line| line.split(' ').nth(2)).collect::<BTreeSet<_>>()
        {
            corpus::pack(self.out, target, &self.folder)?;
        }
        [(LISTS[1], fuzzed), (LISTS[0], seeded)].into_iter().try_for_each(|(list, lines)| {
            files::write(
                &self.folder.join(list),
                lines.into_iter().map(|line| format!("{line}\n")).collect::<String>().as_bytes(),
            )
        })
    }

    fn names(&self, list: &str) -> Result<Vec<String>> {
        let lines = files::read(&self.folder.join(list))?;
        Ok(String::from_utf8_lossy(&lines).lines().map(|line| name_of(line).into()).collect())
    }

    pub(super) fn shards(&self) -> Result<Vec<String>> {
        Ok([self.names(LISTS[0])?, self.names(LISTS[1])?].concat())
    }

    fn result(&self, name: &str) -> PathBuf {
        self.out.join("shards").join(name)
    }

    pub(super) fn unfinished(&self) -> Result<Vec<String>> {
        Ok(self.shards()?.into_iter().filter(|name| !self.result(name).exists()).collect())
    }

    /// Has parallel run the shards that its job logs do not show as done.
    pub(super) fn hand_out(
        &self,
        hosts: &Hosts,
        builds: &Builds,
        arguments: &[String],
    ) -> Result<()> {
        let here = std::path::absolute(&self.folder).map_err(Error::at(&self.folder))?;
        let current =
            env::current_dir().map_err(|error| Error(format!("the current folder: {error}")))?;
        let is_remote = hosts.logins.iter().any(|login| login.rsplit('/').next() != Some(":"));
        for list in LISTS {
            if self.names(list)?.is_empty() || interrupt::is_requested() {
                continue;
            }
            let errors = self.folder.join(format!("{list}.err"));
            let mut parallel = Command::new("parallel");
            parallel
                .current_dir(&self.folder)
                .stdout(Stdio::null())
                .stderr(File::create(&errors).map_err(Error::at(&errors))?);
            parallel.env("PARALLEL_SSH", env::var_os("PARALLEL_SSH").unwrap_or(SSH.into()));
            parallel.args([
                "--colsep",
                " ",
                "--arg-file",
                list,
                "--joblog",
                &format!("{list}.log"),
                "--resume-failed",
            ]);
            parallel.args([
                "--retries",
                &hosts.retries.to_string(),
                "--results",
                "{1}.tar",
                "--termseq",
                "TERM,5000,KILL,25",
            ]);
            parallel.arg("--jobs").arg(hosts.jobs.map_or("100%".into(), |jobs| jobs.to_string()));
            parallel.args(hosts.logins.iter().flat_map(|login| ["--sshlogin", login]));
            if list == LISTS[1] && is_remote {
                parallel.args(["--workdir", "...", "--transferfile", "{6}", "--cleanup"]);
            }
            let mut shard = vec![
                hosts.program.clone(),
                "shard".into(),
                "--builds".into(),
                builds.to_word().into(),
            ];
            shard.extend(["--round".into(), here.clone(), "--folder".into(), current.clone()]);
            shard.extend(
                hosts.checkout.iter().flat_map(|checkout| ["--checkout".into(), checkout.clone()]),
            );
            let words = shard
                .iter()
                .map(|word| word.to_string_lossy())
                .chain(arguments.iter().map(Into::into));
            if let Some(word) = words.into_iter().find(|word| word.contains('{')) {
                return Err(Error(format!("GNU parallel would replace the braces in {word}")));
            }
            parallel
                .arg("--quote")
                .args(shard)
                .args(["{2}", "{3}", "{4}", "{5}", "{6}", "{7}", "--"])
                .args(arguments);
            job::wait_for(&mut parallel)?;
        }
        Ok(())
    }

    /// Unpacks the results that the job logs vouch for, and gives their folders.
    pub(super) fn take_in(&self) -> Result<Vec<PathBuf>> {
        let mut taken = Vec::new();
        for list in LISTS {
            let log = self.folder.join(format!("{list}.log"));
            let done: BTreeSet<_> =
                text_of(&log).lines().filter_map(logged).filter(|&(_, is_done)| is_done).collect();
            for (_, name) in
                self.names(list)?.iter().enumerate().filter(|&(at, _)| done.contains(&(at, true)))
            {
                let (archive, unpacked, result) = (
                    self.folder.join(format!("{name}.tar")),
                    self.folder.join("unpacked"),
                    self.result(name),
                );
                if result.exists() {
                    continue;
                }
                files::remove(&unpacked)?;
                let damaged = |error| {
                    Error::at(&archive)(format!(
                        "{error}; remove {} to run its round again",
                        log.display()
                    ))
                };
                File::open(&archive)
                    .and_then(|file| tar::Archive::new(file).unpack(&unpacked))
                    .map_err(damaged)?;
                fs::create_dir_all(self.out.join("shards"))
                    .and_then(|()| fs::rename(&unpacked, &result))
                    .map_err(Error::at(&result))?;
                ["", ".err", ".seq"].iter().for_each(|end| {
                    drop(fs::remove_file(self.folder.join(format!("{name}.tar{end}"))))
                });
                taken.push(result);
            }
        }
        if self.unfinished()?.is_empty() {
            files::remove(&self.folder.join("inputs"))?;
        }
        Ok(taken)
    }

    /// Takes the shards with new findings out of the job log, and then out of the result. A fuzzer would not
    /// come upon its finding again, so its shards stay.
    pub(super) fn forget_findings(&self) -> Result<()> {
        let log = self.folder.join(format!("{}.log", LISTS[0]));
        for (at, name) in self.names(LISTS[0])?.iter().enumerate() {
            if Summary::load(&self.result(name))
                .is_ok_and(|summary| summary.findings.iter().any(|found| !found.known))
            {
                let text = text_of(&log);
                let others = text
                    .split_inclusive('\n')
                    .filter(|line| logged(line).is_none_or(|(own, _)| own != at));
                files::write(&log, others.collect::<String>().as_bytes())?;
                files::remove(&self.result(name))?;
            }
        }
        Ok(())
    }

    /// The first error of a shard's last try, or else whatever ssh or parallel said last.
    pub(super) fn why_failed(&self, name: &str) -> String {
        let own = text_of(&self.folder.join(format!("{name}.tar.err")));
        let all =
            LISTS.map(|list| text_of(&self.folder.join(format!("{list}.err")))).concat() + &own;
        own.lines()
            .find(|line| line.starts_with("error: "))
            .or(all.lines().last())
            .unwrap_or("its host was lost")
            .into()
    }
}
