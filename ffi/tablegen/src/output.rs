//! Reads what `llvm-tblgen -gen-intrinsic-impl` prints.

use std::process::Output;

use bitparity_cases::intrinsic::Encoded;
use bitparity_model::Bytes;
use bitparity_model::intrinsics::Tables;
use bitparity_protocol::Rejection;

/// The kind of each of TableGen's errors.
const REASONS: &[(&str, &str)] = &[
    ("void in result type list", "void"),
    ("unhandled MVT", "no-code"),
    ("unhandled vector type width", "no-code"),
    ("unhandled integer type width", "no-code"),
    ("Invalid IIT encoding", "no-code"),
    ("Initializer of 'Types'", "no-such-overload"),
    ("Expected record in list", "no-such-overload"),
    ("can only return upto", "too-many-results"),
    ("Address space exceeds", "address-space"),
    ("long encoding table exceeds", "table-full"),
    ("Expected a class name", "not-in-release"),
    ("template argument", "not-in-release"),
];

/// The first of its errors, or else the first line that it printed.
pub(crate) fn words(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stderr);
    let error = text.lines().find_map(|line| Some(line.split_once("error: ")?.1));
    error.or(text.lines().next()).unwrap_or_default().into()
}

pub(crate) fn read(output: &Output, uncoded: Vec<String>) -> Result<Encoded, String> {
    if output.status.success() {
        let tables = tables(&String::from_utf8_lossy(&output.stdout));
        let tables = tables.ok_or("llvm-tblgen prints its tables in an unknown form")?;
        return Ok(Encoded::Accepted { tables, uncoded });
    }
    let words = words(output);
    let kind = REASONS.iter().find(|(mark, _)| words.contains(mark)).map(|&(_, kind)| kind);
    // TableGen 19 goes on after an error, and in some runs dies of it. If it has given its reason
    // by then, that is its answer in every run.
    Ok(match (output.status.code(), kind) {
        (None, None) => Encoded::Died(format!("{}: {words}", output.status)),
        _ => Encoded::Rejected(Rejection::new(kind, words)),
    })
}

fn tables(code: &str) -> Option<Tables> {
    let array = |name: &str| -> Option<Vec<u32>> {
        let (_, rest) = code.split_once(&format!(" {name}[] = {{"))?;
        rest.split_once("};")?.0.split(',').map(element).collect()
    };
    let long = array("IIT_LongEncodingTable")?.into_iter().map(|byte| u8::try_from(byte).ok());
    Some(Tables { words: array("IIT_Table")?, long: Bytes(long.collect::<Option<_>>()?) })
}

/// `0x7f2f`, `(1U<<15) | 1022`, `35` or `/* 0 */ 35`.
fn element(text: &str) -> Option<u32> {
    let text = text.rsplit("*/").next()?.trim();
    if let Some((bit, offset)) = text.strip_prefix("(1U<<").and_then(|t| t.split_once(") | ")) {
        return Some(1_u32.checked_shl(bit.parse().ok()?)? | offset.parse::<u32>().ok()?);
    }
    text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u32::from_str_radix(hex, 16)).ok()
}
