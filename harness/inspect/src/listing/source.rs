//! Turns a dump into its file, one line at a time: a dump is many times as long as that.

use super::derived::Assembled;
use super::parse::Dump;

/// The file that a dump stands for. Unless it is to be `verbatim`, an edited one loses what was worked out
/// from its module. The error has its line.
pub fn assemble(
    lines: impl Iterator<Item = Result<impl AsRef<str>, String>>,
    verbatim: bool,
) -> Result<Assembled, String> {
    let mut dump = Dump::default();
    for (number, line) in (1..).zip(lines) {
        if let Some(file) = dump.take(number, line?.as_ref().trim_end_matches(['\r', '\n']))? {
            return Ok(Assembled { file, note: None });
        }
    }
    if !dump.has_magic {
        return Err("the dump has no `magic` line".into());
    }
    let assembled = dump.frame.assemble(|| dump.lines.iter().map(|spelled| spelled.line));
    let (file, bits) = assembled.map_err(|misfit| {
        let number = dump.lines.iter().nth(misfit.entry).map_or(1, |spelled| spelled.number);
        format!("line {number}: {}", misfit.why)
    })?;
    if verbatim { Ok(Assembled { file, note: None }) } else { dump.refreshed(file, bits) }
}
