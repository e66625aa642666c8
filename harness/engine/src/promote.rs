//! Moves a finding into a corpus, as a regression or as a known fault.

use std::path::{Path, PathBuf};

use bitparity_protocol::{Finding, Role};

use crate::extent::Extent;
use crate::known::Known;
use crate::oracles::Oracle;
use crate::stored::Stored;
use crate::{Error, Releases, Result, Setup, files};

/// The first oracle, chosen or else installed, on which a stored case is a finding. The release that
/// showed it comes first.
pub fn reproduce<'s>(setup: &'s Setup, stored: &Stored) -> Result<(&'s Oracle, Finding)> {
    setup.lacks_base(stored).map_or(Ok(()), |why| Err(Error(why)))?;
    let mut tried = Vec::new();
    let mut oracles: Vec<_> = setup.oracles.iter().chain(&*setup.installed).collect();
    oracles.sort_by_key(|oracle| !stored.was_found_on(oracle));
    for oracle in oracles
        .into_iter()
        .filter(|oracle| stored.suits(oracle) && setup.can_judge(oracle, stored.target))
    {
        if let Some(finding) = setup.judge(oracle)?.try_once(&*stored.case)?.into_finding() {
            return Ok((oracle, finding));
        }
        crate::lists::add_missing(&mut tried, [oracle.to_string()]);
    }
    Err(Error(match tried[..] {
        [] => format!("no installed {} oracle judges this case", stored.oracle),
        _ => format!("the case shows no fault against {}", tried.join(", ")),
    }))
}

/// Makes `stored` the witness of a known fault. Unless `releases` are given, they are those of
/// the installed oracles that show it, and any later. Unless the finding itself blames the
/// oracle, the caller must say that it does.
pub fn mark_known(
    setup: &Setup,
    stored: &mut Stored,
    reason: String,
    upstream: Option<String>,
    releases: Option<Releases>,
    blame_oracle: bool,
) -> Result<()> {
    stored.releases = None;
    let (oracle, finding) = reproduce(setup, stored)?;
    stored.assertions = None;
    if finding.culprit == Some(Role::Implementation) {
        return Err(Error(format!(
            "{}: that is to be fixed, not listed as known",
            finding.summary
        )));
    }
    if finding.culprit.is_none() && !blame_oracle {
        return Err(Error(format!(
            "the finding does not show which side is wrong, and this would excuse every case with \
             the signature {:?}; if they are all upstream's fault, add --blame-oracle",
            finding.signature
        )));
    }
    let mut extent = Extent::measure(setup, oracle, stored, &finding)?;
    stored.assertions = extent.assertions();
    // A fault of a patched build is recorded for its release.
    extent
        .unaffected
        .retain(|oracle| oracle.is_built(stored.assertions) && oracle.description.place.is_none());
    let [affected, spared] = [&extent.affected, &extent.unaffected]
        .map(|oracles| oracles.iter().map(|oracle| oracle.major()).collect());
    let releases = releases.unwrap_or_else(|| Releases::measured(&affected, &spared));
    if let Some(spared) = extent.unaffected.iter().find(|oracle| releases.contains(oracle.major()))
    {
        return Err(Error(format!(
            "{spared} is within {releases} but has no such fault; give --releases"
        )));
    }
    stored.releases = Some(releases);
    // A witness that is promoted again keeps what was said of it.
    let (Known { signature, crashes, .. }, old) =
        (extent.fault, stored.known.take().unwrap_or_default());
    let upstream = upstream.or(old.upstream.clone());
    stored.known = Some(Known { signature, crashes, reason, upstream, ..old });
    Ok(())
}

/// Adds `stored` to a corpus, and returns its file. A different case with that name stays.
pub fn add(corpus: &Path, name: &str, stored: &Stored) -> Result<PathBuf> {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    if name.is_empty() || !name.bytes().all(plain) {
        return Err(Error(format!("{name:?} is no name for a case: use letters, digits, - and _")));
    }
    let shelf = if stored.known.is_some() { "known" } else { "regressions" };
    let path = corpus.join(format!("cases/{shelf}/{}/{name}.json", stored.target.name));
    let text = stored.to_text();
    if path.exists() && files::read(&path)? != text.as_bytes() {
        return Err(Error::at(&path)("a different case has this name; give another with --name"));
    }
    files::write(&path, text.as_bytes())?;
    Ok(path)
}
