//! Cases that are a type table, record by record.

use bitparity_model::Bytes;
use bitparity_model::stream::{Abbreviation, Item, Op, Record, Stream};
use bitparity_protocol::{Finding, Outcome, Role, Stop, Strength};
use serde::{Deserialize, Serialize};

use super::calls::READ;
use super::compare;
use super::reached::{FEATURES, Feature};
use crate::shrink::{edited, shorter, smaller};
use crate::stream::fields::Spelling;
use crate::stream::naive::Written;
use crate::{Features, Sides};

const NUMENTRY: u32 = 1;
const INTEGER: u32 = 7;
const FUNCTION_OLD: u32 = 9;
const VECTOR: u32 = 12;
const FUNCTION: u32 = 21;
const TARGET_TYPE: u32 = 26;

const LAST_SPACE: &str = "oracle gives no answer to one of the last two address spaces of 32 bits";

/// A module of nothing but a type table, and of symbols that show its types.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TypeTable {
    /// Each record's code, and its operands.
    pub(super) records: Vec<(u32, Vec<u64>)>,
    /// Before which of them lies a block that a reader must pass over, with its records.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) inner_block: Option<usize>,
    pub(super) symbols: Vec<Probe>,
    /// The module's version, if it is not 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) version: Option<u64>,
    /// The string table, which has the names from version 2 on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) strings: Option<String>,
    /// The value symbol table, which has them before: each value's id and name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) names: Vec<(u64, String)>,
}

/// An external symbol, and the type id in its record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Probe {
    Variable(u64),
    /// The id is that of a typed pointer to its value, as it was before LLVM 3.7.
    OldVariable(u64),
    Function(u64),
    /// Any record of the module: its code and operands.
    Record(u32, Vec<u64>),
}

impl TypeTable {
    pub(super) fn file(&self) -> Bytes {
        let record = |code, operands| Item::Record(Record { code, operands, ..Record::default() });
        let version = record(1, vec![self.version.unwrap_or(1)]);
        let mut items = vec![Item::Enter { block: 8, width: 3 }, version];
        items.push(Item::Enter { block: 17, width: 4 });
        for (index, (code, operands)) in self.records.iter().enumerate() {
            if self.inner_block == Some(index) {
                items.extend([Item::Enter { block: 17, width: 4 }, record(7, vec![5]), Item::End]);
            }
            items.push(record(*code, operands.clone()));
        }
        items.push(Item::End);
        items.extend(self.symbols.iter().map(|probe| match *probe {
            Probe::Variable(id) => record(7, vec![id, 2, 0, 0, 0, 0]),
            Probe::OldVariable(id) => record(7, vec![id, 0, 0, 0, 0, 0]),
            Probe::Function(id) => record(8, vec![id, 0, 1, 0, 0, 0, 0, 0]),
            Probe::Record(code, ref operands) => record(code, operands.clone()),
        }));
        if !self.names.is_empty() {
            items.push(Item::Enter { block: 14, width: 4 });
            items.extend(self.names.iter().map(|(id, name)| {
                record(1, [*id].into_iter().chain(name.bytes().map(u64::from)).collect())
            }));
            items.push(Item::End);
        }
        items.push(Item::End);
        if let Some(strings) = &self.strings {
            let blob = Some(strings.as_bytes().into());
            items.extend([
                Item::Enter { block: 23, width: 3 },
                Item::Define(Abbreviation(vec![Op::Literal(1), Op::Blob])),
                Item::Record(Record { abbreviation: Some(4), code: 1, blob, ..Record::default() }),
                Item::End,
            ]);
        }
        let stream = Stream { magic: *b"BC\xc0\xde", items };
        Bytes(Written::new(stream.magic, &Spelling::of(&stream).fields, &[]).bytes)
    }

    pub(super) fn check(
        &self,
        sides: &mut Sides<'_>,
        reached: &mut Features,
    ) -> Result<Strength, Stop> {
        let file = self.file();
        self.compare(&file, sides, reached).map_err(|mut stop| {
            if let Some(repaired) = stop.blames_oracle().then(|| self.repaired()).flatten() {
                stop = stop.before(repaired.check(sides, &mut Features::default()));
            }
            stop.reproduced_by(|| crate::recipes::of_bitcode(&file))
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
        // A huge count is wrong, unless a later one takes its place.
        let is_right = matches!(ours, Outcome::Rejected(_))
            || !self.records.iter().rfind(|(code, _)| *code == NUMENTRY).is_some_and(is_huge);
        let theirs = sides.ask(Role::Oracle, READ, file).map_err(|stop| match stop {
            Stop::Finding(mut finding) if self.records.iter().any(is_huge) && is_right => {
                finding.signature = "oracle gives no answer to a NUMENTRY of 2^26 or more".into();
                Stop::Finding(finding)
            }
            Stop::Finding(mut finding) if self.records.iter().any(has_last_space) => {
                finding.signature = LAST_SPACE.into();
                Stop::Finding(finding)
            }
            stop => stop,
        })?;
        let is_stale = ours.accepted().is_some()
            && self.records.iter().any(|record| space(record) == Some(u32::MAX));
        let compared = compare::outcomes("read", ours, theirs).and_then(|both| match both {
            Ok((ours, theirs)) => compare::readings(&ours, &theirs).map(Ok),
            Err(kind) => Ok(Err(kind)),
        });
        match compared.map_err(|stop| if is_stale { of_stale_type(stop) } else { stop })? {
            Err(kind) => reached.hit_named(FEATURES, "reject-table", &kind),
            Ok(()) => {
                reached.hit(Feature::ReadTable);
                for (code, _) in &self.records {
                    reached.hit_named(FEATURES, "record", &code.to_string());
                }
                let is_old = |probe: &Probe| matches!(probe, Probe::OldVariable(_));
                let has_inner_block = self.inner_block.is_some_and(|at| at < self.records.len());
                reached.hit_if(Feature::InnerBlock, has_inner_block);
                reached.hit_if(Feature::StringTable, self.strings.is_some());
                reached.hit_if(Feature::ValueSymtab, !self.names.is_empty());
                reached.hit_if(Feature::OldVariable, self.symbols.iter().any(is_old));
            }
        }
        Ok(())
    }

    /// How many types its records define.
    fn count(&self) -> u64 {
        self.records.iter().filter(|(code, _)| ![NUMENTRY, 19].contains(code)).count() as u64
    }

    /// The table without the triggers of LLVM's known deaths, if it has one.
    fn repaired(&self) -> Option<Self> {
        let mut repaired = self.clone();
        for record in &mut repaired.records {
            if is_huge(record) {
                record.1[0] = self.count();
            } else if has_last_space(record) {
                *record.1.last_mut()? = 1;
            } else if record.0 == TARGET_TYPE {
                // Its parameter may lead back to it.
                record.1 = vec![0];
            }
        }
        (repaired != *self).then_some(repaired).or_else(|| self.without_asserted())
    }

    /// The table without what LLVM's reader leaves to assertions, if it has any of that.
    fn without_asserted(&self) -> Option<Self> {
        let mut repaired = self.clone();
        for (code, operands) in &mut repaired.records {
            let is_cut = *code == VECTOR && operands.first() > Some(&u32::MAX.into());
            if is_cut || [FUNCTION_OLD, FUNCTION].contains(code) {
                (*code, *operands) = (INTEGER, vec![8]);
            }
        }
        if repaired == *self {
            repaired.symbols.retain(|probe| matches!(probe, Probe::Function(_)));
        }
        (repaired != *self).then_some(repaired)
    }

    pub(super) fn smaller(&self) -> impl Iterator<Item = Self> {
        let fewer_symbols = shorter(&self.symbols).map(|symbols| Self { symbols, ..self.clone() });
        // A table with fewer types must say so, and one with fewer names must not.
        let fewer_records = shorter(&self.records).flat_map(|records| {
            let plain = Self { records, ..self.clone() };
            let recounted = edited(&plain, |table| {
                let counts = table.records.iter_mut().filter(|(code, _)| *code == NUMENTRY);
                counts.for_each(|(_, operands)| *operands = vec![plain.count()]);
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
        let fewer_names = shorter(&self.names).map(|names| Self { names, ..self.clone() });
        let plainer_symbols = self.symbols.iter().enumerate().flat_map(move |(index, probe)| {
            let plainer: Vec<_> = match probe {
                Probe::Record(code, operands) => {
                    plainer(operands).map(|new| Probe::Record(*code, new)).collect()
                }
                _ => Vec::new(),
            };
            plainer.into_iter().map(move |new| edited(self, |table| table.symbols[index] = new))
        });
        let flat = self.inner_block.map(|_| Self { inner_block: None, ..self.clone() });
        flat.into_iter()
            .chain(fewer_symbols)
            .chain(fewer_names)
            .chain(fewer_records)
            .chain(simpler)
            .chain(plainer_symbols)
    }
}

fn is_huge((code, operands): &(u32, Vec<u64>)) -> bool {
    *code == NUMENTRY && operands.first() >= Some(&(1 << 26))
}

/// The address space of a pointer, as LLVM cuts it.
fn space((code, operands): &(u32, Vec<u64>)) -> Option<u32> {
    match (code, &operands[..]) {
        (25, &[space]) | (8, &[_, space]) => Some(space as u32),
        _ => None,
    }
}

/// Whether it is a pointer into an address space that LLVM's tables keep for their own use.
fn has_last_space(record: &(u32, Vec<u64>)) -> bool {
    space(record) >= Some(u32::MAX - 1)
}

/// For a pointer into the very last address space, LLVM takes whatever lies in an empty entry of its
/// table. That may be a null or any type, so any difference may follow.
fn of_stale_type(stop: Stop) -> Stop {
    let Stop::Finding(finding) = stop else { return stop };
    Finding { signature: LAST_SPACE.into(), ..finding.blame(Role::Oracle) }.into()
}

/// A symbol's operands with one more of them 0. Each keeps its place, which is its meaning.
fn plainer(operands: &Vec<u64>) -> impl Iterator<Item = Vec<u64>> {
    let set = (0..operands.len()).filter(|&at| operands[at] != 0);
    set.map(|at| edited(operands, |list| list[at] = 0))
}
