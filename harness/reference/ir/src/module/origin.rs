use crate::Place;

/// Where something was read: the first bit of its record, or its line and column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin(u64);

const IN_TEXT: u64 = 1 << 63;

impl Origin {
    pub(crate) fn of_bit(bit: u64) -> Self {
        Self(bit)
    }

    pub(crate) fn of_text(line: usize, column: usize) -> Self {
        Self(IN_TEXT | (line as u64) << 32 | u64::from(column as u32))
    }

    /// None for what was built, or parsed.
    pub fn bit(self) -> Option<u64> {
        (1..IN_TEXT).contains(&self.0).then_some(self.0)
    }

    /// For an error.
    pub fn place(self) -> Place {
        match self.0 {
            0 => Place::Module,
            IN_TEXT.. => Place::Text {
                line: ((self.0 - IN_TEXT) >> 32) as usize,
                column: self.0 as u32 as usize,
            },
            bit => Place::Bit(bit),
        }
    }
}
