//! The inputs that a campaign's fuzzers start from, and add to.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use super::hosts::Hosts;
use super::job;
use super::settings::Engine;
use crate::{Error, Result, files};

/// Writes a target's inputs into the archive that its shards of one round take along.
pub(super) fn pack(out: &Path, target: &str, round: &Path) -> Result<()> {
    let (inputs, mut archive) = (out.join("corpus").join(target), tar::Builder::new(Vec::new()));
    let packed = fs::create_dir_all(&inputs).and_then(|()| archive.append_dir_all(".", &inputs));
    files::write(
        &round.join(format!("inputs/{target}.tar")),
        &packed.and_then(|()| archive.into_inner()).map_err(Error::at(&inputs))?,
    )
}

/// Merges what the fuzzers of finished shards have added. Their inputs go only once they are merged.
pub(super) fn merge(out: &Path, engine: Engine, hosts: &Hosts) -> Result<()> {
    let (grown, within) =
        (out.join("grown"), |folder: &Path| files::list(folder).unwrap_or_default());
    for added in within(&out.join("shards")).iter().map(|shard| shard.join("corpus")) {
        for input in within(&added).iter().flat_map(|target| within(target)) {
            files::write(
                &grown.join(input.strip_prefix(&added).expect("it is in there")),
                &files::read(&input)?,
            )?;
        }
        files::remove(&added)?;
    }
    for target in within(&grown) {
        let checkout =
            hosts.own_checkout.as_ref().ok_or_else(|| Error("fuzzers need a checkout".into()))?;
        let mut merge = Command::new(checkout.join("scripts/corpus"));
        merge
            .arg("merge")
            .args(target.file_name())
            .args(["--engine", &engine.to_string()])
            .stdout(io::stderr());
        if !job::wait_for(merge.arg("--corpus").arg(out.join("corpus")).arg("--from").arg(&grown))?
            .success()
        {
            return Err(Error::at(&target)("these inputs were not merged into the corpus"));
        }
        files::remove(&target)?;
    }
    Ok(())
}
