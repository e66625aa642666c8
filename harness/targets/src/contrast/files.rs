//! Finds where two builds write a module differently.

use std::collections::BTreeMap;

use bitparity_model::Bytes;
use bitparity_model::stream::Record;
use bitparity_protocol::{Finding, Reproducer, Stop};

use crate::Sides;
use crate::facts::REVISION;
use crate::module::compare::differing_definition;
use crate::roundtrip::{READ, first_differing_bit};
use crate::stream::compare::first_difference;
use crate::stream::{Entry, Reading, ToRead};

/// A block's id and a record's code.
type Sort = (u32, u32);

/// The producer's name, the hash, the offsets, and the two tables that hold the producer's name too. Their
/// differences follow from others.
const DERIVED: [Sort; 8] =
    [(13, 1), (8, 13), (8, 17), (14, 3), (15, 38), (15, 39), (23, 1), (25, 1)];

/// The blocks that every file has alike: the names of bundles, of kinds of metadata and of scopes.
const CONSTANT: [u32; 3] = [21, 22, 26];

/// The blocks of instructions, metadata, constants, types and attributes. A difference in one of them says
/// most, since few programs have it.
const TELLING: [u32; 5] = [12, 15, 11, 17, 10];

/// Builds of one version must write the same bytes. Others write their own version into each file, so those
/// are compared by their records and abbreviations.
pub(crate) fn same_files(sides: &mut Sides<'_>, files: [Bytes; 2]) -> Result<(), Stop> {
    if files[0] == files[1] {
        return Ok(());
    }
    let [base, other] = [sides.implementation.description(), sides.oracle.description()]
        .map(|build| (build.version.clone(), build.facts.get(REVISION)));
    let readings = files.each_ref().map(|bytes| {
        let reading = READ.ask(
            sides.reader.as_deref_mut()?,
            &ToRead { bytes: bytes.clone(), ..ToRead::default() },
        );
        reading.ok().filter(|reading| reading.error.is_none())
    });
    let found = match &readings {
        [Some(base), Some(other)] => {
            records([base, other]).or_else(|| differing_definition(base, other))
        }
        _ => None,
    };
    let finding = match found {
        Some(finding) => finding,
        None if base != other && readings.iter().all(Option::is_some) => return Ok(()),
        None => {
            let bit = first_differing_bit(&files[0], &files[1], 0).unwrap_or_default();
            Finding::divergence(
                "bytes differ: outside the program's records",
                format!("the files differ from bit {bit}"),
            )
        }
    };
    let [base, other] = files;
    let reproducer = Reproducer::default().with("base.bc", base.0).with("other.bc", other.0);
    Err(Finding { reproducer, ..finding }.into())
}

fn records(readings: [&Reading; 2]) -> Option<Finding> {
    let mut sorted = BTreeMap::<Sort, [Vec<&Record>; 2]>::new();
    for (side, reading) in readings.into_iter().enumerate() {
        let mut blocks = Vec::new();
        for entry in &reading.entries {
            match entry {
                Entry::Enter(block) => blocks.push(*block),
                Entry::End => drop(blocks.pop()),
                Entry::Record(record) => sorted
                    .entry((blocks.last().copied().unwrap_or(0), record.code))
                    .or_default()[side]
                    .push(record),
                _ => {}
            }
        }
    }
    let content =
        |record: Option<&&Record>| record.map(|one| (one.operands.clone(), one.blob.clone()));
    let differing = sorted.iter().filter(|(sort, _)| !DERIVED.contains(sort)).filter_map(
        |(&sort, [base, other])| {
            let at = (0..base.len().max(other.len()))
                .find(|&at| content(base.get(at)) != content(other.get(at)))?;
            Some((sort, [base.get(at), other.get(at)]))
        },
    );
    let rank = |block| {
        (
            CONSTANT.contains(&block),
            TELLING.iter().position(|&own| own == block).unwrap_or(TELLING.len()),
        )
    };
    let ((block, code), pair) = differing.min_by_key(|&((block, _), _)| rank(block))?;
    let operand = pair[0]
        .zip(pair[1])
        .and_then(|(base, other)| first_difference(&base.operands, &other.operands, u64::eq));
    let operand = operand.map(|at| format!(", from operand {at}")).unwrap_or_default();
    let [base, other] = pair.map(|record| record.map_or("nothing".into(), |&one| spelled(one)));
    let place = format!("block {block}, record code {code}");
    let summary = format!(
        "the files differ in {place}{operand}: {base:.120} in the base, {other:.120} in the other build"
    );
    Some(Finding::divergence(format!("bytes differ: {place}"), summary).sides(base, other))
}

/// A record that ends in a name, as that of a kind of metadata does, has the name before it.
fn spelled(record: &Record) -> String {
    let letters = record
        .operands
        .iter()
        .rev()
        .map_while(|&one| u8::try_from(one).ok().filter(u8::is_ascii_graphic));
    let mut name: Vec<_> = letters.collect();
    name.reverse();
    let entry = Entry::Record(record.clone());
    match name.len() > 2 && record.operands.len() - name.len() < 2 {
        true => format!("\"{}\", {entry}", name.escape_ascii()),
        false => entry.to_string(),
    }
}
