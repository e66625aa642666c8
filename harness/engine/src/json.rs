//! JSON for people to read and edit.

use serde::{Deserialize, Serialize};
use serde_json::Value;

const COLUMNS: usize = 100;

/// One line for whatever fits in one, so that a record is a line and not a page.
pub(crate) fn readable(value: &impl Serialize) -> String {
    let mut out = String::new();
    write(&serde_json::to_value(value).expect("stored formats are plain data"), 0, &mut out);
    out + "\n"
}

fn write(value: &Value, depth: usize, out: &mut String) {
    let line = value.to_string();
    let (brackets, members): (_, Vec<_>) = match value {
        _ if depth > 0 && 2 * depth + line.len() <= COLUMNS => return out.push_str(&line),
        Value::Array(items) if !items.iter().all(Value::is_number) => {
            (['[', ']'], items.iter().map(|item| (None, item)).collect())
        }
        Value::Object(map) => {
            (['{', '}'], map.iter().map(|(key, item)| (Some(key), item)).collect())
        }
        _ => return out.push_str(&line),
    };
    out.push(brackets[0]);
    for (index, (key, item)) in members.into_iter().enumerate() {
        out.push_str(if index == 0 { "\n" } else { ",\n" });
        out.push_str(&"  ".repeat(depth + 1));
        if let Some(key) = key {
            out.push_str(&format!("{}: ", Value::from(key.as_str())));
        }
        write(item, depth + 1, out);
    }
    out.push_str(&format!("\n{}{}", "  ".repeat(depth), brackets[1]));
}

/// Parses a stored file whose `format` key is at most `newest`.
pub(crate) fn versioned<'a, T: Deserialize<'a>>(text: &'a str, newest: u32) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let Versioned { format } = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if !(1..=newest).contains(&format) {
        return Err(format!("it has format {format}, and this bitparity reads 1 to {newest}"));
    }
    serde_json::from_str(text).map_err(|error| error.to_string())
}
