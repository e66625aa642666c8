//! The intrinsics that two releases do not share.

use std::collections::BTreeMap;

use bitparity_engine::{Error, Result};
use bitparity_ir::intrinsics::Signature;
use serde_json::json;

use super::names;
use super::source::Source;
use crate::output;

/// Compares those whose names start with `start`, by the signatures that each libLLVM gives.
pub(super) fn compare(sources: [Source; 2], start: &str, json: bool) -> Result<u8> {
    let mut patterns = BTreeMap::<&str, [Option<String>; 2]>::new();
    for (side, source) in sources.iter().enumerate() {
        for known in source.catalog.intrinsics().iter().filter(|k| k.name.starts_with(start)) {
            let signature = Signature::new(&known.descriptors).map_err(|error| {
                Error(format!("LLVM {}, {}: {error}", source.version, known.name))
            })?;
            patterns.entry(&known.name).or_default()[side] =
                Some(signature.display(source.release).to_string());
        }
    }
    let [old, new] = sources.each_ref().map(|source| &source.version);
    if patterns.is_empty() {
        let near = names::near(&sources[1].catalog, start).join(", ");
        let near = if near.is_empty() { near } else { format!("; near names: {near}") };
        return Err(Error(format!(
            "no intrinsic of LLVM {old} or {new} starts with `{start}`{near}"
        )));
    }

    let mut counts = BTreeMap::new();
    for (name, [before, after]) in patterns.iter().filter(|(_, [before, after])| before != after) {
        let (change, lines) = match (before, after) {
            (Some(before), Some(after)) => (
                "changed",
                vec![
                    format!("changed {name}"),
                    format!("  {old}: {before}"),
                    format!("  {new}: {after}"),
                ],
            ),
            (Some(before), None) => ("removed", vec![format!("removed {name}: {before}")]),
            (None, after) => {
                ("added", vec![format!("added {name}: {}", after.as_deref().unwrap_or_default())])
            }
        };
        *counts.entry(change).or_insert(0) += 1;
        match json {
            true => output::json(
                &json!({"name": name, "change": change, "before": before, "after": after}),
            ),
            false => lines.iter().try_for_each(output::line),
        }?;
    }
    if !json {
        let count = |change| counts.get(change).copied().unwrap_or(0);
        output::line(format_args!(
            "from LLVM {old} to {new}, by each libLLVM's own signatures: {} changed, {} removed, \
             {} added, {} the same",
            count("changed"),
            count("removed"),
            count("added"),
            patterns.len() - counts.values().sum::<usize>(),
        ))?;
    }
    Ok(u8::from(!counts.is_empty()))
}
