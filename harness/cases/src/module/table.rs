//! Cases that are a type table, record by record.

use bitparity_model::Bytes;
use bitparity_model::stream::{Item, Record, Stream};
use serde::{Deserialize, Serialize};

use super::READ;
use super::compare;
use super::reached::{FEATURES, Feature};
use crate::layout::Outcome;
use crate::shrink::{edited, shorter, smaller};
use crate::stream::fields::Spelling;
use crate::stream::naive::Written;
use crate::{Features, Reproducer, Role, Sides, Stop, Strength};

const NUMENTRY: u32 = 1;

/// A module of nothing but a type table, and of symbols that show its types.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TypeTable {
    /// Each record's code, and its operands.
    pub(super) records: Vec<(u32, Vec<u64>)>,
    pub(super) symbols: Vec<Probe>,
}

/// An external symbol, and the type id in its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Probe {
    Variable(u64),
    /// The id is that of a typed pointer to its value, as it was before LLVM 3.7.
    OldVariable(u64),
    Function(u64),
}

impl TypeTable {
    fn file(&self) -> Bytes {
        let record = |code, operands| Item::Record(Record { code, operands, ..Record::default() });
        let mut items = vec![Item::Enter { block: 8, width: 3 }, record(1, vec![1])];
        items.push(Item::Enter { block: 17, width: 4 });
        items.extend(self.records.iter().map(|(code, operands)| record(*code, operands.clone())));
        items.push(Item::End);
        items.extend(self.symbols.iter().map(|probe| match *probe {
            Probe::Variable(id) => record(7, vec![id, 2, 0, 0, 0, 0]),
            Probe::OldVariable(id) => record(7, vec![id, 0, 0, 0, 0, 0]),
            Probe::Function(id) => record(8, vec![id, 0, 1, 0, 0, 0, 0, 0]),
        }));
        items.push(Item::End);
        let stream = Stream { magic: *b"BC\xc0\xde", items };
        Bytes(Written::new(stream.magic, &Spelling::of(&stream).fields, &[]).bytes)
    }

    pub(super) fn check(
        &self,
        sides: &mut Sides<'_>,
        reached: &mut Features,
    ) -> Result<Strength, Stop> {
        let file = self.file();
        self.compare(&file, sides, reached).map_err(|stop| {
            stop.reproduced_by(|| Reproducer {
                files: vec![("input.bc", file.to_vec())],
                commands: vec!["llvm-dis input.bc -o -"],
            })
        })?;
        Ok(Strength::Upstream)
    }

    fn compare(
        &self,
        file: &Bytes,
        sides: &mut Sides<'_>,
        reached: &mut Features,
    ) -> Result<(), Stop> {
        let ours = sides.ask(Role::Implementation, READ, file)?;
        let is_huge = |(code, operands): &(u32, Vec<u64>)| {
            *code == NUMENTRY && operands.first() >= Some(&(1 << 26))
        };
        let theirs = sides.ask(Role::Oracle, READ, file).map_err(|stop| match stop {
            Stop::Finding(mut finding)
                if self.records.iter().any(is_huge) && matches!(ours, Outcome::Rejected(_)) =>
            {
                finding.signature = "oracle gives no answer to a NUMENTRY of 2^26 or more".into();
                Stop::Finding(finding)
            }
            stop => stop,
        })?;
        match compare::outcomes("read", ours, theirs)? {
            Err(kind) => reached.hit_named(FEATURES, "reject-table", &kind),
            Ok((ours, theirs)) => {
                compare::readings(&ours, &theirs)?;
                reached.hit(Feature::ReadTable);
                for (code, _) in &self.records {
                    reached.hit_named(FEATURES, "record", &code.to_string());
                }
                let is_old = |probe: &Probe| matches!(probe, Probe::OldVariable(_));
                reached.hit_if(Feature::OldVariable, self.symbols.iter().any(is_old));
            }
        }
        Ok(())
    }

    pub(super) fn smaller(&self) -> impl Iterator<Item = Self> {
        let fewer_symbols = shorter(&self.symbols).map(|symbols| Self { symbols, ..self.clone() });
        // A table with fewer types must say so, and one with fewer names must not.
        let fewer_records = shorter(&self.records).flat_map(|records| {
            let plain = Self { records, ..self.clone() };
            let types =
                plain.records.iter().filter(|(code, _)| ![NUMENTRY, 19].contains(code)).count();
            let recounted = edited(&plain, |table| {
                let counts = table.records.iter_mut().filter(|(code, _)| *code == NUMENTRY);
                counts.for_each(|(_, operands)| *operands = vec![types as u64]);
            });
            [recounted, plain]
        });
        let simpler = self.records.iter().enumerate().flat_map(move |(index, (_, operands))| {
            let numbers = operands.iter().enumerate().flat_map(move |(at, &operand)| {
                smaller(operand).map(move |new| edited(operands, |list| list[at] = new))
            });
            shorter(operands)
                .chain(numbers)
                .map(move |new| edited(self, |table| table.records[index].1 = new))
        });
        fewer_symbols.chain(fewer_records).chain(simpler)
    }
}
