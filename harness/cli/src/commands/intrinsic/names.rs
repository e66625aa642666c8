//! Makes the most of a name that a person typed.

use bitparity_ir::intrinsics::Catalog;

const MAX_SUGGESTIONS: usize = 5;
/// No intrinsic's name is longer, and the cost of a distance grows with the length.
const MAX_COMPARED: usize = 120;

/// The names nearest to one that is no intrinsic, best first.
pub(super) fn near<'c>(catalog: &'c Catalog, typed: &str) -> Vec<&'c str> {
    // Intrinsics leave `experimental` as they mature.
    let plain = |name: &str| name.trim_start_matches("llvm.").replacen("experimental.", "", 1);
    let typed: String = plain(&typed.to_lowercase()).chars().take(MAX_COMPARED).collect();
    // The last parts may be overload types.
    let ends = typed.match_indices('.').map(|(at, _)| at).chain([typed.len()]);
    let stems: Vec<_> = ends.rev().take(5).map(|end| &typed[..end]).collect();
    let distance = |name: &str| {
        let name = plain(name);
        let of_stem = |(parts_cut, stem): (usize, &&str)| {
            let most = 1 + stem.len() / 6;
            let edits = (stem.len().abs_diff(name.len()) <= most)
                .then(|| strsim::osa_distance(stem, &name))
                .filter(|&edits| edits <= most)?;
            Some(2 * edits + parts_cut)
        };
        let is_part = typed.len() >= 3 && name.contains(&typed);
        stems.iter().enumerate().filter_map(of_stem).min().or(is_part.then_some(name.len() + 20))
    };
    let names = catalog.intrinsics().iter().map(|known| &*known.name);
    let mut ranked: Vec<_> = names.filter_map(|name| Some((distance(name)?, name))).collect();
    ranked.sort();
    ranked.into_iter().take(MAX_SUGGESTIONS).map(|(_, name)| name).collect()
}

/// The types that the end of a mangled name spells, such as `.p0.v4f32`, if they are all scalars
/// and vectors. Other manglings cannot be read back.
pub(super) fn demangled(suffix: &str) -> Option<Vec<String>> {
    suffix.split('.').skip(1).map(|part| scalar(part).or_else(|| vector(part))).collect()
}

fn vector(part: &str) -> Option<String> {
    let (vscale, rest) = part.strip_prefix("nx").map_or(("", part), |rest| ("vscale x ", rest));
    let rest = rest.strip_prefix('v')?;
    let (count, element) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    Some(format!("<{vscale}{count} x {}>", scalar(element)?))
}

fn scalar(part: &str) -> Option<String> {
    let number_after = |letter| part.strip_prefix(letter)?.parse::<u32>().ok();
    Some(match part {
        "f16" => "half".into(),
        "bf16" => "bfloat".into(),
        "f32" => "float".into(),
        "f64" => "double".into(),
        "f80" => "x86_fp80".into(),
        "f128" => "fp128".into(),
        "ppcf128" => "ppc_fp128".into(),
        _ if part.starts_with('p') => format!("ptr addrspace({})", number_after('p')?),
        _ => format!("i{}", number_after('i')?),
    })
}
