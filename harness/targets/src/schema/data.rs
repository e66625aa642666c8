//! Cases that are records of any schema.
//!
//! The entries that they must become are spelled out here from the format's description, apart from
//! the reference. They use no ExtArray, so released LLVM writes and reads them as they are.

use bitparity_model::stream::{Abbreviation, Item, Op, Record, Stream};
use bitparity_model::structured::{Kind, SchemaField, Value};
use bitparity_protocol::{Outcome, Role, Stop};

use super::calls::{CONSUME, Consumed, PRODUCE, ToConsume, ToProduce};
use super::compare::{same_bits, wrong};
use super::reached::Feature;
use super::records::{Data, file};
use crate::roundtrip::READ;
use crate::shrink::{cuts, edited, shorter, smaller};
use crate::stream::{CHECKED_WRITES, Reading, ToRead};
use crate::{Features, Sides};

/// Whether it is an integer whose words do not spell a number of its width.
fn overflows(value: &Value) -> bool {
    let Value::Integer { bits, words } = value else { return false };
    words.len() != bits.div_ceil(64) as usize
        || (bits % 64 != 0 && words.last().is_some_and(|top| top >> (bits % 64) != 0))
}

impl Data {
    pub(super) fn follows_schema(&self) -> bool {
        let fits = |value: &Value| match value {
            Value::Type(id) => u64::from(id.0) >> self.type_bits == 0,
            Value::Integer { .. } => !overflows(value),
        };
        let kinds = || self.schema.iter().map(|field| field.kind);
        (1..=32).contains(&self.type_bits)
            && kinds().all(|kind| matches!(kind, Kind::Type | Kind::Integer(1..=0x80_0000)))
            && self
                .rows
                .iter()
                .all(|row| row.iter().map(Value::kind).eq(kinds()) && row.iter().all(fits))
    }

    pub(super) fn expected(&self) -> Stream {
        let has_keys = self.abbreviated || !self.rows.is_empty();
        let keys = self.schema.iter().map(|field| &field.key).filter(|_| has_keys);
        let mut strings: Vec<&str> = Vec::new();
        for string in self.earlier_strings.iter().chain(keys) {
            strings.extend((!strings.contains(&&**string)).then_some(&**string));
        }
        let head = |field: &SchemaField| {
            let before = strings.iter().take_while(|string| **string != field.key);
            let tag = if let Kind::Integer(bits) = field.kind { 15 + bits as usize } else { 1 };
            [before.map(|string| string.len()).sum(), field.key.len(), tag]
                .map(|number| number as u64)
        };
        let (code, count) = (file::CODE, self.schema.len() as u64);
        let mut ops = vec![Op::Literal(code.into()), Op::Literal(count)];
        for field in &self.schema {
            ops.extend(head(field).map(Op::Literal));
            match field.kind {
                Kind::Type => ops.push(Op::Fixed(self.type_bits)),
                Kind::Integer(bits) => {
                    let last = (bits - 1) % 64 + 1;
                    ops.extend((0..(bits - 1) / 64).map(|_| Op::Vbr(6)));
                    ops.push(if last <= 32 { Op::Fixed(last) } else { Op::Vbr(6) });
                }
            }
        }
        let mut items = vec![Item::Enter { block: file::DATA_BLOCK, width: file::ID_WIDTH }];
        items.extend(self.abbreviated.then_some(Item::Define(Abbreviation(ops))));
        for row in &self.rows {
            let mut operands = vec![count];
            for (field, value) in self.schema.iter().zip(row) {
                operands.extend(head(field));
                match value {
                    Value::Type(id) => operands.push(id.0.into()),
                    Value::Integer { words, .. } => operands.extend(words),
                }
            }
            items.push(Item::Record(Record {
                abbreviation: self.abbreviated.then_some(4),
                code,
                operands,
                blob: None,
            }));
        }
        let blob = Some(strings.concat().as_bytes().into());
        items.extend([
            Item::End,
            Item::Enter { block: file::STRTAB_BLOCK, width: file::ID_WIDTH },
            Item::Define(Abbreviation(vec![Op::Literal(code.into()), Op::Blob])),
            Item::Record(Record { abbreviation: Some(4), code, operands: Vec::new(), blob }),
            Item::End,
        ]);
        Stream { magic: file::MAGIC, items }
    }

    pub(super) fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<(), Stop> {
        if !self.follows_schema() {
            self.check_refusal(sides)?;
            return Err(Stop::Skipped("the records do not follow their schema".into()));
        }
        let bytes =
            match sides.ask(Role::Implementation, PRODUCE, &ToProduce::Data(self.clone()))? {
                Outcome::Accepted(produced) => produced.bytes,
                Outcome::Rejected(why) => {
                    return Err(wrong("valid records are refused", why.message));
                }
            };
        let stream = self.expected();
        let entries = Reading::expected(&stream).entries;
        same_bits(sides, stream, &bytes)?;
        let theirs =
            sides.ask(Role::Oracle, READ, &ToRead { bytes: bytes.clone(), ..ToRead::default() })?;
        if theirs.error.is_some() || theirs.entries != entries {
            return Err(wrong(
                "LLVM does not read the records back",
                format_args!("{:?}", theirs.error),
            ));
        }
        match sides.ask(Role::Implementation, CONSUME, &ToConsume::Data(bytes))? {
            Outcome::Accepted(Consumed::Records(read))
                if read.iter().cloned().eq(self.records()) => {}
            other => return Err(wrong("the fields are not read back", format_args!("{other:?}"))),
        }
        self.count(reached);
        Ok(())
    }

    /// A writer that checks its input must refuse an integer that overflows.
    fn check_refusal(&self, sides: &mut Sides<'_>) -> Result<(), Stop> {
        let Some(field) = self.records().flatten().find(|field| overflows(&field.value)) else {
            return Ok(());
        };
        if sides.implementation.description().has(CHECKED_WRITES)
            && let Outcome::Accepted(_) =
                sides.ask(Role::Implementation, PRODUCE, &ToProduce::Data(self.clone()))?
        {
            return Err(wrong("an integer that overflows is written", format_args!("{field:?}")));
        }
        Ok(())
    }

    fn count(&self, reached: &mut Features) {
        if self.rows.is_empty() {
            return;
        }
        reached.hit(if self.abbreviated { Feature::Abbreviated } else { Feature::Bare });
        reached.hit_if(Feature::NoFields, self.schema.is_empty());
        for field in &self.schema {
            reached.hit_if(Feature::SharedKey, self.earlier_strings.contains(&field.key));
            reached.hit(match field.kind {
                Kind::Type => Feature::Type,
                Kind::Integer(1) => Feature::Boolean,
                Kind::Integer(..=32) => Feature::Narrow,
                Kind::Integer(33..=64) => Feature::Over32,
                Kind::Integer(_) => Feature::Over64,
            });
        }
    }

    pub(super) fn smaller(&self) -> impl Iterator<Item = Self> {
        let rows = shorter(&self.rows).map(|rows| Self { rows, ..self.clone() });
        let strings = shorter(&self.earlier_strings)
            .map(|earlier_strings| Self { earlier_strings, ..self.clone() });
        let fields = cuts(self.schema.len()).map(|cut| {
            edited(self, |data| {
                data.schema.drain(cut.clone());
                data.rows
                    .iter_mut()
                    .filter(|row| row.len() >= cut.end)
                    .for_each(|row| drop(row.drain(cut.clone())));
            })
        });
        let values =
            (0..self.rows.len()).flat_map(|row| (0..self.rows[row].len()).map(move |at| (row, at)));
        let values = values.flat_map(move |(row, at)| {
            let mut simpler = Vec::new();
            if let Value::Integer { bits, words } = &self.rows[row][at] {
                for (index, &word) in words.iter().enumerate() {
                    let words = smaller(word).map(|new| edited(words, |words| words[index] = new));
                    simpler.extend(words.map(|words| Value::Integer { bits: *bits, words }));
                }
            }
            simpler.into_iter().map(move |value| edited(self, |data| data.rows[row][at] = value))
        });
        rows.chain(fields).chain(strings).chain(values)
    }
}
