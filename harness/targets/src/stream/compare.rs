//! Finds the first difference between two readings.

use bitparity_model::stream::{Record, Stream};
use bitparity_protocol::{Finding, Rejection, Role, Stop};
use serde::Serialize;

use super::fields::{Field, Spelling};
use super::naive::{Damage, Written};
use super::{Details, Entry, Reading};

/// The case that a file was spelled from, for naming the bit of a field.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) stream: &'a Stream,
    pub(crate) damage: &'a [Damage],
    /// The bit of the file at which the stream starts.
    pub(crate) origin: u64,
}

impl Source<'_> {
    /// The first bit of `field` in the entry that starts at `entry`.
    fn bit_of(self, entry: u64, field: Field) -> Option<u64> {
        let fields = Spelling::of(self.stream).fields;
        let written = Written::new(self.stream.magic, &fields, self.damage);
        let entry = entry.checked_sub(self.origin)?;
        let first = written.field_at(entry).filter(|&index| written.starts[index] == entry)?;
        let offset = fields[first..]
            .iter()
            .take_while(|spelled| spelled.item == fields[first].item)
            .position(|spelled| spelled.field == field)?;
        Some(self.origin + written.starts[first + offset])
    }
}

/// The index of the first place where two lists differ, if only by their length.
pub(crate) fn first_difference<T>(
    a: &[T],
    b: &[T],
    same: impl Fn(&T, &T) -> bool,
) -> Option<usize> {
    let common = a.iter().zip(b).take_while(|(a, b)| same(a, b)).count();
    (common < a.len().max(b.len())).then_some(common)
}

/// Compares what the implementation read (`ours`) with what it should have (`theirs`).
pub(crate) fn readings(ours: &Reading, theirs: &Reading, source: Source<'_>) -> Result<(), Stop> {
    let words = || theirs.error.as_ref().map(|error| error.message.clone()).unwrap_or_default();
    let details = ours.details.as_ref().zip(theirs.details.as_ref());
    let same = |a: &Entry, b: &Entry| match (a, b) {
        (Entry::Record(a), Entry::Record(b)) => differing_field(a, b, details.is_some()).is_none(),
        _ => a == b,
    };
    let differing = first_difference(&ours.entries, &theirs.entries, same);
    if differing.is_some() || ours.error.is_some() != theirs.error.is_some() {
        let index = differing.unwrap_or(ours.entries.len());
        return Err(entries_differ(ours, theirs, index, source).message(words()).into());
    }
    if let Some((ours, theirs)) = details {
        details_differ(ours, theirs).map_err(|finding| Stop::from(finding.message(words())))?;
    }
    match (&ours.error, &theirs.error) {
        (Some(ours), Some(theirs)) => rejections(ours, theirs),
        _ => Ok(()),
    }
}

fn differing_field(a: &Record, b: &Record, with_ids: bool) -> Option<Field> {
    if with_ids && a.abbreviation != b.abbreviation {
        return Some(Field::AbbreviationId);
    }
    if a.code != b.code {
        return Some(Field::Code);
    }
    match first_difference(&a.operands, &b.operands, u64::eq) {
        Some(at) if at < a.operands.len().min(b.operands.len()) => Some(Field::Operand(at)),
        Some(_) => Some(Field::Count),
        None => (a.blob != b.blob).then_some(Field::Blob),
    }
}

/// What a reader met in place of entry `index`: its class, its description and its bit.
fn met(reading: &Reading, index: usize) -> (String, String, Option<u64>) {
    match (reading.entries.get(index), &reading.error) {
        (Some(entry), _) => {
            let bit = reading.details.as_ref().and_then(|details| details.bits.get(index));
            ("reads on".into(), entry.to_string(), bit.copied())
        }
        (None, Some(error)) => (
            format!("rejects ({})", error.class()),
            format!("an error: {}", error.message),
            error.bit,
        ),
        (None, None) => ("reads on".into(), "the end of the stream".into(), None),
    }
}

fn entries_differ(ours: &Reading, theirs: &Reading, index: usize, source: Source<'_>) -> Finding {
    let ((our_class, our_text, our_bit), (their_class, their_text, their_bit)) =
        (met(ours, index), met(theirs, index));
    let entry_bit = their_bit.or(our_bit);
    let at = |bit: Option<u64>| bit.map(|bit| format!(" at bit {bit}")).unwrap_or_default();
    let (signature, place) = match (ours.entries.get(index), theirs.entries.get(index)) {
        (Some(Entry::Record(a)), Some(Entry::Record(b))) => {
            let field = differing_field(a, b, false).unwrap_or(Field::AbbreviationId);
            let place = match entry_bit.and_then(|entry| source.bit_of(entry, field)) {
                Some(bit) => format!("bit {bit}, {field} of the record{}", at(entry_bit)),
                None => format!("{field} of record entry {index}{}", at(entry_bit)),
            };
            (format!("reading differs: {}", field.name()), place)
        }
        _ if our_class == their_class => {
            ("reading differs: entries".into(), format!("entry {index}{}", at(entry_bit)))
        }
        _ => {
            let signature = format!("implementation {our_class}, oracle {their_class}");
            (signature, format!("entry {index}{}", at(entry_bit)))
        }
    };
    let (our_start, their_start) = (shortened(&our_text), shortened(&their_text));
    let summary = format!("{place}: the implementation reads {our_start}, not {their_start}");
    let refuses = |reading: &Reading| reading.entries.len() == index && reading.error.is_some();
    let refuser =
        match (refuses(ours), theirs.error.is_some(), refuses(theirs), ours.error.is_some()) {
            (true, false, ..) => Some(Role::Implementation),
            (.., true, false) => Some(Role::Oracle),
            _ => None,
        };
    Finding { refuser, ..Finding::divergence(signature, summary).sides(our_text, their_text) }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(200) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

fn details_differ(ours: &Details, theirs: &Details) -> Result<(), Box<Finding>> {
    fn list<T: PartialEq + Serialize>(what: &str, a: &[T], b: &[T]) -> Result<(), Box<Finding>> {
        let Some(index) = first_difference(a, b, T::eq) else { return Ok(()) };
        let [a, b] = [a, b].map(|list| serde_json::json!(list.get(index)).to_string());
        let (our_start, their_start) = (shortened(&a), shortened(&b));
        let summary =
            format!("{what} {index}: the implementation has {our_start}, not {their_start}");
        Err(Finding::divergence(format!("reading differs: {what}"), summary).sides(a, b).into())
    }
    list("first bit of entry", &ours.bits, &theirs.bits)?;
    list("block header", &ours.headers, &theirs.headers)?;
    list("definition", &ours.definitions, &theirs.definitions)?;
    list("BLOCKINFO", &ours.block_infos, &theirs.block_infos)
}

fn rejections(ours: &Rejection, theirs: &Rejection) -> Result<(), Stop> {
    match ours.bit.zip(theirs.bit) {
        Some((a, b)) if a != b => {
            let summary =
                format!("the implementation rejects the entry at bit {a}, not at bit {b}");
            Err(Finding::divergence("rejected at different entries", summary)
                .message(&theirs.message)
                .sides(&ours.message, &theirs.message)
                .into())
        }
        _ if ours.same_kind(theirs) => Ok(()),
        _ => Err(Stop::BothRejected),
    }
}
