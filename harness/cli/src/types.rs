//! Types on the command line.

use std::io::Read;

use bitparity_engine::{Error, Result};
use bitparity_protocol::text as decoded;

/// The most that is read from standard input.
const MAX_INPUT: u64 = 16 << 20;

/// The arguments, with the lines of standard input in the place of `-`.
pub(crate) fn texts(arguments: &[String]) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for text in arguments {
        if text != "-" {
            texts.push(decoded(text.as_bytes()).map_err(Error)?.into());
            continue;
        }
        let (mut input, failed) = (Vec::new(), |why| Error(format!("standard input: {why}")));
        let read = std::io::stdin().take(MAX_INPUT + 1).read_to_end(&mut input);
        if read.map_err(|error| failed(error.to_string()))? as u64 > MAX_INPUT {
            return Err(failed(format!("it is longer than the limit of {} MiB", MAX_INPUT >> 20)));
        }
        let input = decoded(&input).map_err(failed)?;
        let lines = input.lines().map(str::trim);
        let lines = lines
            .filter(|line| !line.is_empty() && !line.starts_with(';') && !line.starts_with("//"));
        texts.extend(lines.map(String::from));
    }
    Ok(texts)
}
