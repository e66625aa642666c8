//! The text that `asm` takes.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use bitparity_ir::codes::MAGIC;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::ir::WRAPPER_MAGIC;
use crate::listing::is_listing;

fn refuse_bitcode(file: &[u8]) -> Result<(), String> {
    match file.starts_with(&MAGIC) || file.starts_with(&WRAPPER_MAGIC) {
        true => Err("the file is bitcode already, and not text".into()),
        false => Ok(()),
    }
}

/// The text in a file.
pub fn decode(file: &[u8]) -> Result<Cow<'_, str>, String> {
    refuse_bitcode(file).and_then(|()| bitparity_protocol::text(file))
}

/// Whether a file is a dump, and its lines with their ends. They are read as they are needed.
pub fn lines(
    mut file: impl BufRead,
) -> Result<(bool, impl Iterator<Item = Result<String, String>>), String> {
    refuse_bitcode(file.fill_buf().map_err(|error| error.to_string())?)?;
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let mut text = BufReader::new(decoded);
    let mut lines = (1_usize..).map_while(move |number| next_line(&mut text, number).transpose());
    let mut first = Vec::new();
    let is_dump = loop {
        let Some(line) = lines.next().transpose()? else { break false };
        let verdict = is_listing(&line);
        first.push(Ok(line));
        if let Some(is_dump) = verdict {
            break is_dump;
        }
    };
    Ok((is_dump, first.into_iter().chain(lines)))
}

fn next_line(text: &mut BufReader<impl Read>, number: usize) -> Result<Option<String>, String> {
    let mut line = String::new();
    let failed = |error: io::Error| match error.kind() {
        ErrorKind::InvalidData => format!("line {number}: the text is not UTF-8"),
        _ => format!("line {number}: {error}"),
    };
    Ok((text.read_line(&mut line).map_err(failed)? > 0).then_some(line))
}
