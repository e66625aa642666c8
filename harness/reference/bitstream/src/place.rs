use std::fmt;

/// Where an entry lies in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The entry's first bit, counted from the start of the file.
    pub bit: u64,
    /// The ids of the enclosing blocks, outermost first.
    pub blocks: Vec<u32>,
    /// How many records of the innermost block come before the entry.
    pub record: u64,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = |ids: &[u32]| ids.iter().map(u32::to_string).collect::<Vec<_>>().join(" > ");
        write!(f, "bit {}, ", self.bit)?;
        match self.blocks.len() {
            0 => return f.write_str("top level"),
            1..=8 => write!(f, "block {}", path(&self.blocks))?,
            depth => {
                let (outer, inner) = (path(&self.blocks[..3]), path(&self.blocks[depth - 3..]));
                write!(f, "block {outer} > ({} more) > {inner}", depth - 6)?;
            }
        }
        write!(f, ", record {}", self.record)
    }
}
