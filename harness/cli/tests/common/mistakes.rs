//! One random mistake in a real module: does `check` name a rule and the place, with no LLVM?

use bitparity_inspect::check::{Problem, Report, Severity};
use bitparity_inspect::listing::assemble;
use bitparity_ir::bitcode::{DROPPED_DEBUG_INFO, SILENT};
use bitparity_model::Bytes;
use bitparity_protocol::Implementation;
use bitparity_protocol::file::{LOAD, Loaded};

#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "the tests make only edits")]
pub(crate) enum Sort {
    /// One operand of one record in the module's block has another value.
    Edit,
    /// One bit of the file is flipped.
    Flip,
}

#[derive(Debug, Default)]
pub(crate) struct Tally {
    /// LLVM's reader or verifier has refused so many, with words. A crash is no refusal.
    pub(crate) refused: usize,
    /// Of those: `check` has an error by a rule for refusals, and one of its errors is at the edited record or names that as related.
    pub(crate) ruled: usize,
    pub(crate) named: usize,
    /// The first error is at that record itself.
    pub(crate) exact: usize,
}

/// A module with its dump, and the lines of that which hold a record that has operands.
pub(crate) struct Subject {
    file: Vec<u8>,
    lines: Vec<String>,
    records: Vec<usize>,
}

impl Subject {
    pub(crate) fn new(file: Vec<u8>) -> Self {
        let lines: Vec<String> = super::dump_then_asm(&file).0.lines().map(Into::into).collect();
        let start = lines.iter().position(|line| line.contains("MODULE_BLOCK")).unwrap();
        let end =
            lines.iter().rposition(|line| line.contains("STRTAB_BLOCK")).unwrap_or(lines.len());
        // Another SETBID would change the meaning of other records.
        let has_operands =
            |&index: &usize| operands(&lines[index]).is_some() && !lines[index].ends_with("SETBID");
        Self { records: (start..end).filter(has_operands).collect(), file, lines }
    }

    /// The file, the bit of the mistake, and words for it.
    fn with_mistake(&self, sort: Sort, random: &mut fastrand::Rng) -> (Vec<u8>, u64, String) {
        if sort == Sort::Flip {
            let (bit, mut flipped) = (random.usize(..self.file.len() * 8), self.file.clone());
            flipped[bit / 8] ^= 1 << (bit % 8);
            let mut starts = self.lines.iter().filter_map(|line| Some((first_bit(line)?, line)));
            let line = starts.rfind(|&(start, _)| start <= bit as u64).map_or("", |(_, line)| line);
            return (flipped, bit as u64, format!("bit {bit} of {line}"));
        }
        let at = self.records[random.usize(..self.records.len())];
        let (head, mut numbers, tail) = operands(&self.lines[at]).unwrap();
        let index = random.usize(..numbers.len());
        let old = numbers[index];
        let others = [
            old.wrapping_add(1),
            old.wrapping_sub(1),
            0,
            old ^ 1 << random.u32(..8),
            random.u64(..=old.saturating_mul(2).max(8)),
        ];
        numbers[index] = others[random.usize(..others.len())];
        let unabbreviated: Vec<_> =
            head.split(' ').filter(|word| !word.starts_with("abbreviation=")).collect();
        let line = format!("{}{numbers:?}{tail}", unabbreviated.join(" "));
        let text = [&self.lines[..at], &[line], &self.lines[at + 1..]].concat().join("\n");
        let file = assemble(text.lines().map(Ok), false).unwrap().file;
        (
            file,
            first_bit(&self.lines[at]).unwrap(),
            format!("operand {index} is {} in {}", numbers[index], self.lines[at]),
        )
    }
}

fn first_bit(line: &str) -> Option<u64> {
    line.split_whitespace().next()?.parse().ok()
}

/// What stands before a record's operands, those, and the rest. Blobs and offsets are left alone.
fn operands(line: &str) -> Option<(&str, Vec<u64>, &str)> {
    let (head, rest) = line.split_once('[').filter(|(head, _)| head.contains(" record "))?;
    let (numbers, tail) = rest.split_once(']')?;
    let is_plain = tail.trim().is_empty() || tail.trim().starts_with(';');
    Some((
        head,
        numbers
            .split(", ")
            .map(|number| number.parse().ok())
            .collect::<Option<_>>()
            .filter(|_| is_plain)?,
        tail,
    ))
}

/// Other errors are for what LLVM's reader and verifier pass over, so they explain no refusal.
pub(crate) fn is_refusal(problem: &Problem) -> bool {
    let others = ["symbol-table", "not-linkable", DROPPED_DEBUG_INFO];
    problem.severity == Severity::Error
        && !SILENT.contains(&problem.rule)
        && !others.contains(&problem.rule)
}

/// Makes mistakes until LLVM has refused `count`. `each` gets every mistake, LLVM's words if it has
/// refused that, and the report with whether that names the place.
pub(crate) fn make_mistakes(
    subjects: &[Subject],
    (sort, count, seed): (Sort, usize, u64),
    llvm: &mut dyn Implementation,
    mut each: impl FnMut(&str, Option<&str>, &Report, bool),
) -> Tally {
    let (mut random, mut tally) = (fastrand::Rng::with_seed(seed), Tally::default());
    while tally.refused < count {
        let subject = &subjects[random.usize(..subjects.len())];
        let (file, bit, mistake) = subject.with_mistake(sort, &mut random);
        let report = super::checked(&file, None);
        let words = match LOAD.ask(llvm, &Bytes(file)) {
            Ok(Loaded::Verified) => None,
            Ok(Loaded::Unverified(words) | Loaded::Unreadable(words)) => Some(words),
            Err(death) => match Some(format!("{death:?}"))
                .filter(|words| words.contains("Broken module found"))
            {
                None => continue,
                words => words,
            },
        };
        let mut errors = report.problems.iter().filter(|one| is_refusal(one));
        let first = errors.clone().next();
        let is_named = errors
            .any(|one| one.bit == Some(bit) || one.related.iter().any(|other| other.bit == bit));
        if words.is_some() {
            tally.refused += 1;
            tally.ruled += usize::from(first.is_some());
            tally.named += usize::from(is_named);
            tally.exact += usize::from(first.is_some_and(|first| first.bit == Some(bit)));
        }
        each(&mistake, words.as_deref(), &report, is_named);
    }
    tally
}
