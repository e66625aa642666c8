//! Shrinks a case while its finding keeps its signature.

use bitparity_cases::{Case, Target};
use bitparity_protocol::{Finding, Kind};

use crate::{Judge, Outcome, Result};

/// Effort is counted, not timed, so that a seed gives the same reduced case on any machine.
const EFFORT: u64 = 60_000;

/// A try that kills a worker costs a restart, and one that hangs costs a deadline.
fn cost(finding: Option<&Finding>) -> u64 {
    match finding.map(|finding| finding.kind) {
        Some(Kind::Hang) => EFFORT / 12,
        Some(Kind::Crash) => EFFORT / 600,
        _ => 1,
    }
}

/// The smallest case found, and its finding as fresh workers give it.
pub fn reduce(
    judge: &mut Judge,
    case: Box<dyn Case>,
    finding: Finding,
) -> Result<(Box<dyn Case>, Finding)> {
    let repeated = judge.try_afresh(&*case)?.into_finding();
    if repeated.is_none_or(|repeated| repeated.signature != finding.signature) {
        return Ok((case, finding));
    }
    let mut best: Option<Box<dyn Case>> = None;
    // After a success, the next pass resumes where that one stopped: the candidates before it
    // have mostly just failed. Only a whole pass without success ends the search.
    let (mut resume, mut spent) = (0, 0);
    while spent < EFFORT {
        let mut found = None;
        for (index, candidate) in best.as_ref().unwrap_or(&case).shrink_from(resume) {
            let shown = judge.try_once(&*candidate)?.into_finding();
            spent += cost(shown.as_ref()).max(candidate.weight());
            if shown.is_some_and(|shown| shown.signature == finding.signature) {
                found = Some((index, candidate));
            }
            if found.is_some() || spent >= EFFORT {
                break;
            }
        }
        match found {
            Some((index, smaller)) => (resume, best) = (index, Some(smaller)),
            None if resume > 0 => resume = 0,
            None => break,
        }
    }
    if let Some(best) = best
        && let Some(confirmed) = judge.try_afresh(&*best)?.into_finding()
        && confirmed.signature == finding.signature
    {
        return Ok((best, confirmed));
    }
    Ok((case, finding))
}

/// Shrinks a fuzzer's input, which both engines read alike, while its finding keeps its
/// signature. None if it shows no finding.
pub fn reduce_entropy(
    judge: &mut Judge,
    target: &Target,
    mut input: Vec<u8>,
) -> Result<Option<(Vec<u8>, Finding)>> {
    let facts = judge.facts(target)?;
    let mut show =
        |input: &[u8]| judge.try_once(&*target.case_from(input, &facts)).map(Outcome::into_finding);
    let Some(mut finding) = show(&input)? else { return Ok(None) };
    let (mut size, mut spent) = (input.len(), 0);
    while size > 0 && spent < EFFORT {
        // Every later choice shifts when bytes go, so cuts are tried at every offset.
        let mut start = input.len().saturating_sub(size);
        let before = input.len();
        while spent < EFFORT && start + size <= input.len() {
            let candidate = [&input[..start], &input[start + size..]].concat();
            let shown = show(&candidate)?;
            spent += cost(shown.as_ref());
            if let Some(shown) = shown.filter(|shown| shown.signature == finding.signature) {
                (input, finding) = (candidate, shown);
                start = start.min(input.len().saturating_sub(size));
            } else if let Some(earlier) = start.checked_sub(1) {
                start = earlier;
            } else {
                break;
            }
        }
        if input.len() == before {
            size /= 2;
        }
    }
    Ok(Some((input, finding)))
}
