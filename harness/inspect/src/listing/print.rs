//! Entries as the text that `dump` prints and `asm` reads.

use std::fmt::{self, Display, Formatter};

use bitparity_model::Bytes;

use super::line::{Entry, Frame, Line, Record};
use crate::ir::{self, WRAPPER_MAGIC};
use crate::names::Names;

/// How many operands or bytes an entry shows in a message.
const BRIEF: usize = 24;

/// A line without its bit and its comment. `{:#}` cuts long lists short.
impl Display for Line<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let most = if f.alternate() { BRIEF } else { usize::MAX };
        let more = |length: usize| if length > most { "..." } else { "" };
        let hex = |bytes: &[u8]| {
            format!("{}{}", Bytes::from(&bytes[..bytes.len().min(most)]), more(bytes.len()))
        };
        match &self.entry {
            Entry::Enter { block, width } => write!(f, "block {block} width={width}")?,
            Entry::End { .. } => f.write_str("end")?,
            Entry::Define(abbreviation) => write!(f, "define {abbreviation}")?,
            Entry::Skipped { block, width, body } => {
                write!(f, "skipped {block} width={width} bytes={}", hex(body))?
            }
            Entry::Unreadable { bits, bytes, .. } => {
                write!(f, "unreadable bits={bits} bytes={}", hex(bytes))?
            }
            Entry::Record(Record { abbreviation, code, operands, blob }) => {
                write!(f, "record {code}")?;
                abbreviation.iter().try_for_each(|id| write!(f, " abbreviation={id}"))?;
                write!(f, " {:?}{}", &operands[..operands.len().min(most)], more(operands.len()))?;
                if let Some(blob) = blob {
                    write!(
                        f,
                        " blob=\"{}\"{}",
                        blob[..blob.len().min(most)].escape_ascii(),
                        more(blob.len())
                    )?;
                }
            }
        }
        if let Entry::End { excess } | Entry::Unreadable { excess, .. } = self.entry
            && excess != 0
        {
            write!(f, " excess={excess}")?;
        }
        for oddity in self.oddities.iter().take(most) {
            let chunks: Vec<String> =
                oddity.chunks.iter().map(|chunk| format!("{chunk:x}")).collect();
            write!(f, " odd={}:{}", oddity.field, chunks.join("."))?;
        }
        f.write_str(if self.auto { " auto" } else { "" })
    }
}

impl Line<'_> {
    /// The name of the block that it opens, or of its record, where it stands in `block`.
    pub(crate) fn name<'n>(&self, block: Option<u32>, names: &'n Names) -> Option<&'n str> {
        match &self.entry {
            Entry::Enter { block, .. } | Entry::Skipped { block, .. } => names.block(*block),
            Entry::Record(record) => match names.record(block?, record.code) {
                Some("BYTE") if ir::has_fields(record.code, &record.operands) => {
                    Some("TARGET_TYPE_WITH_FIELDS")
                }
                name => name,
            },
            _ => None,
        }
    }

    /// The line for a message: cut short, and with its name.
    pub(crate) fn brief(&self, block: Option<u32>, names: &Names) -> String {
        match self.name(block, names) {
            Some(name) => format!("{self:#}  ; {name}"),
            None => format!("{self:#}"),
        }
    }
}

impl Frame {
    /// The line before the magic number, if there is a wrapper.
    pub(crate) fn head(&self) -> Option<String> {
        match self.wrapper.as_chunks() {
            ([], []) => None,
            ([WRAPPER_MAGIC, version, [20, 0, 0, 0], _, cpu], []) => {
                let [version, cpu] = [version, cpu].map(|word| u32::from_le_bytes(*word));
                Some(format!("wrapper version={version} cpu={cpu:#x}"))
            }
            _ => Some(format!("wrapper bytes={}", Bytes::from(&self.wrapper[..]))),
        }
    }

    /// The lines after the last entry.
    pub(crate) fn tail(&self) -> impl Iterator<Item = String> {
        let bytes = [("trailing", &self.trailing), ("after-wrapper", &self.after)].into_iter();
        let bytes = bytes.filter(|(_, bytes)| !bytes.is_empty());
        let cut = (self.cut > 0).then(|| format!("cut {}", self.cut));
        cut.into_iter()
            .chain(bytes.map(|(word, bytes)| format!("{word} bytes={}", Bytes::from(&bytes[..]))))
    }
}
