//! One intrinsic, with its overload types.

use bitparity_engine::Result;
use bitparity_ir::intrinsics::{Signature, mangle};
use bitparity_ir::{DataLayout, Release};
use serde::Serialize;
use serde_json::json;

use super::names;
use super::source::{Encoding, Source};
use crate::commands::layout::side;
use crate::output;

#[derive(Serialize)]
struct Shown {
    name: String,
    signature: String,
    intrinsic: String,
    pattern: String,
    llvm: String,
    /// `reference` if the signature was encoded and decoded here; `oracle` if it is libLLVM's.
    source: &'static str,
    encoding: Option<Encoding>,
}

pub(super) fn show(source: &mut Source, typed: &str, types: &[String], json: bool) -> Result<u8> {
    let typed = typed.trim().trim_start_matches('@');
    let Some(intrinsic) = source.catalog.lookup(typed).cloned() else {
        let near = names::near(&source.catalog, typed);
        return refuse(&format!("LLVM {} has no intrinsic `{typed}`", source.version), &near, json);
    };
    let encoding = source.encoding(&intrinsic.name);
    let descriptors = encoding.as_ref().map_or(&intrinsic.descriptors, |ours| &ours.descriptors);
    let instance = Signature::new(descriptors).map_err(|e| e.to_string()).and_then(|signature| {
        let pattern = signature.display(source.release).to_string();
        let instance = instance(&intrinsic.name, &signature, typed, types, source.release);
        Ok((instance.map_err(|why| format!("{why}; its signature is `{pattern}`"))?, pattern))
    });
    let ((name, signature), pattern) = match instance {
        Ok(instance) => instance,
        Err(why) => {
            // The end of a misspelt name can look like overload types of a shorter one.
            let near = (typed != intrinsic.name).then(|| names::near(&source.catalog, typed));
            let near: Vec<_> =
                near.into_iter().flatten().filter(|n| *n != intrinsic.name).collect();
            return refuse(&format!("`{}`: {why}", intrinsic.name), &near, json);
        }
    };
    let why_not = encoding.as_ref().err().cloned().unwrap_or_default();
    let shown = Shown {
        name,
        signature,
        intrinsic: intrinsic.name,
        pattern,
        llvm: source.version.clone(),
        source: if encoding.is_ok() { "reference" } else { "oracle" },
        encoding: encoding.ok(),
    };
    if json { output::json(&shown) } else { print(&shown, &why_not) }.map(|()| 0)
}

fn refuse(error: &str, near: &[&str], json: bool) -> Result<u8> {
    if json {
        output::json(&json!({ "error": error, "suggestions": near }))?;
    } else {
        output::error(&error);
        if !near.is_empty() {
            output::note(&format!("near names: {}", near.join(", ")));
        }
    }
    Ok(1)
}

/// The mangled name and the function type.
fn instance(
    base: &str,
    signature: &Signature,
    typed: &str,
    texts: &[String],
    release: Release,
) -> std::result::Result<(String, String), String> {
    let suffix = &typed[base.len()..];
    let unreadable = || format!("`{suffix}` cannot be read as types, so give them after the name");
    let texts = match texts {
        [] => &names::demangled(suffix).ok_or_else(unreadable)?,
        given => given,
    };
    let (needed, given) = (signature.overload_count(), texts.len());
    if needed != given {
        let plural = if needed == 1 { "" } else { "s" };
        return Err(format!("it takes {needed} overload type{plural}, not {given}"));
    }
    let no_layout = DataLayout::parse("", release).expect("the empty layout is valid");
    let (mut types, read) = side::read(texts, release, &no_layout);
    let numbered = |(at, read): (usize, side::Read)| read.map_err(|why| format!("T{at}: {why}"));
    let overloads: Vec<_> =
        read.into_iter().enumerate().map(numbered).collect::<std::result::Result<_, _>>()?;
    let function = signature.function_type(&mut types, &overloads).map_err(|e| e.to_string())?;
    signature.overloads_of(&mut types, function).map_err(|mismatch| format!("it {mismatch}"))?;
    // The limit on a name bounds the text of the type too.
    let name = mangle(base, &types, &overloads).map_err(|error| error.to_string())?;
    if !suffix.is_empty() && name != typed {
        return Err(format!("with these types it is named `{name}`, not `{typed}`"));
    }
    Ok((name, types.display(function).to_string()))
}

fn print(shown: &Shown, why_no_encoding: &str) -> Result<()> {
    let Shown { name, signature, pattern, llvm, encoding, .. } = shown;
    let mut rows = vec![("name", name.clone()), ("signature", signature.clone())];
    rows.extend((pattern != signature).then(|| ("pattern", pattern.clone())));
    match encoding {
        Some(Encoding { codes, word, inline, dropped, .. }) => {
            let place = match inline {
                true => format!("inline as {word:#x}"),
                false => format!("at byte {} of the long table", word ^ (1 << word.ilog2())),
            };
            rows.push(("encoding", format!("{codes:?}, {place}")));
            rows.push(("source", format!("encoded and decoded from LLVM {llvm}'s definition")));
            let warning = |name| format!("its definition has `{name}`, which TableGen drops");
            rows.extend(dropped.iter().map(|name| ("warning", warning(name))));
        }
        None => rows.push(("source", format!("the oracle, libLLVM {llvm}: {why_no_encoding}"))),
    }
    output::table(rows.into_iter().map(|(label, text)| vec![label.into(), text]))
}
