//! How an exported suite compares answers.
//!
//! A suite is run without the targets' checks, so it has one rule for every question. It holds only
//! questions for which that rule is enough; each target names its own.

use bitparity_model::Bytes;
use serde::Deserialize;
use serde_json::Value;

/// Keys that are never compared: a side's own words.
pub const IGNORED: &[&str] = &["message"];
/// Keys that are compared only if both answers have them.
pub const OPTIONAL: &[&str] = &["kind", "bit", "details", "abbreviation", "printed"];

/// Whether two answers are the same. A key whose value is null or an empty list counts as absent.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.keys().chain(b.keys().filter(|key| !a.contains_key(*key))).all(|key| {
                let is_given =
                    |value: &&Value| !value.is_null() && **value != Value::Array(Vec::new());
                match (a.get(key).filter(is_given), b.get(key).filter(is_given)) {
                    _ if IGNORED.contains(&key.as_str()) => true,
                    (Some(a), Some(b)) => same(a, b),
                    (None, None) => true,
                    _ => OPTIONAL.contains(&key.as_str()),
                }
            })
        }
        _ => a == b,
    }
}

/// The file that a question asks to have read, if there is one.
pub fn file_in(input: &Value) -> Option<Bytes> {
    Bytes::deserialize(input.get("bytes")?).ok()
}
