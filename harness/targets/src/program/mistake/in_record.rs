//! An operand of an instruction's record that is a little off.

use bitparity_model::Bytes;
use bitparity_model::stream::{Abbreviation, Item, Op, Record, Stream};
use bitparity_protocol::{Role, Stop};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::Sides;
use crate::decode::{Decode, READ};
use crate::stream::{Entry, FIRST_DEFINED_ID, ToRead};

const MODULE: u32 = 8;
const FUNCTION: u32 = 12;
const VALUE_SYMTAB: u32 = 14;
const METADATA: u32 = 15;
const SYMTAB: u32 = 25;

/// The records that hold offsets into the file, by block. LLVM reads a module without them.
const OFFSETS: [(u32, u32); 4] = [(MODULE, 13), (VALUE_SYMTAB, 3), (METADATA, 38), (METADATA, 39)];

/// The count of blocks, arithmetic, `ret`, `br`, `load`, comparisons, `select` and `store`. LLVM's reader
/// mends some wrong casts and phis.
const EDITED: [u32; 8] = [1, 2, 10, 11, 20, 28, 29, 44];

/// Both positions count round again past the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct InRecord {
    /// Among the records that may be edited.
    record: u32,
    operand: u32,
    /// What is added to it.
    by: i8,
}

impl InRecord {
    pub(super) fn draw(random: &mut Rng) -> Self {
        Self {
            record: random.u32(..1000),
            operand: random.u32(..60),
            by: [-2, -1, 1, 2][random.usize(..4)],
        }
    }

    pub(super) fn smaller(self) -> impl Iterator<Item = Self> {
        (0..self.record.min(200)).map(move |record| Self { record, ..self })
    }

    /// The records of LLVM's file as its cursor reads them, with the mistake, and with no abbreviations.
    pub(super) fn apply(self, sides: &mut Sides<'_>, file: &Bytes) -> Result<Option<Bytes>, Stop> {
        if !sides.has_streams() {
            return Ok(None);
        }
        let reading =
            sides.ask(Role::Oracle, READ, &ToRead { bytes: file.clone(), ..ToRead::default() })?;
        // For each open block: its id, and how many abbreviations it has.
        let (mut items, mut open, mut places) = (Vec::new(), Vec::<(u32, u32)>::new(), Vec::new());
        for entry in reading.entries {
            match (entry, open.last_mut()) {
                (Entry::Enter(block), _) => {
                    open.push((block, 0));
                    items.push(Item::Enter { block, width: 4 });
                }
                (Entry::End, _) => items.extend(open.pop().map(|_| Item::End)),
                (Entry::Record(record), Some((block, defined)))
                    if *block != SYMTAB && !OFFSETS.contains(&(*block, record.code)) =>
                {
                    let abbreviation = record.blob.as_ref().map(|_| {
                        let fields = record.operands.iter().map(|_| Op::Vbr(6));
                        let all = [Op::Literal(record.code.into())]
                            .into_iter()
                            .chain(fields)
                            .chain([Op::Blob]);
                        items.push(Item::Define(Abbreviation(all.collect())));
                        *defined += 1;
                        FIRST_DEFINED_ID + *defined - 1
                    });
                    let is_edited = *block == FUNCTION
                        && EDITED.contains(&record.code)
                        && !record.operands.is_empty();
                    places.extend(is_edited.then_some(items.len()));
                    items.push(Item::Record(Record { abbreviation, ..record }));
                }
                _ => {}
            }
        }
        let place =
            (self.record as usize).checked_rem(places.len()).map(|index| &mut items[places[index]]);
        let Some(Item::Record(Record { operands, .. })) = place else { return Ok(None) };
        let at = self.operand as usize % operands.len();
        operands[at] = operands[at].saturating_add_signed(self.by.into());
        Ok(Some(Bytes(Decode::of(Stream { magic: *b"BC\xc0\xde", items }).bytes())))
    }
}
