//! The order of the numbers that stand for names.

use crate::Release;
use crate::release::Rule;
use crate::text::error::{Parsed, broken};

/// The number that is due after `number`, which stands where `next` was due.
pub(super) fn number_after(
    start: usize,
    sigil: char,
    number: u32,
    next: u64,
    release: Release,
) -> Parsed<u64> {
    let number = u64::from(number);
    let gaps = if sigil == '@' { Rule::SkippedNumbers } else { Rule::SkippedLocalNumbers };
    if number < next || (number > next && !release.has(gaps)) {
        return Err(broken(start, "numbering", format!("the next number is {sigil}{next}")));
    }
    Ok(number + 1)
}

/// The same after a parameter with no name, whose number may be left out.
pub(super) fn number_after_parameter(
    start: usize,
    number: Option<u32>,
    is_first: bool,
    next: u64,
    release: Release,
) -> Parsed<u64> {
    match number {
        // LLVM counts it all the same once a body follows.
        None if is_first && release.has(Rule::FirstParameterUncounted) => Ok(next),
        _ => number_after(start, '%', number.unwrap_or(next as u32), next, release),
    }
}
