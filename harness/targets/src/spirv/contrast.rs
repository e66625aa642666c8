//! Holds two builds against each other.

use bitparity_protocol::{Finding, Kind, Stop};

use super::binary::{Canonical, Difference};
use super::calls::Answer;
use super::verdict::gist;
use crate::contrast::{ROLES, paired, same, verdicts};

/// The words of a module's header name its producer.
const HEADER: usize = 20;

pub(super) fn answers(answers: &[Answer; 2]) -> Result<(), Stop> {
    paired([0, 1].map(|side| match &answers[side].died {
        None => Ok(()),
        Some(death) => {
            let what = format!("only the {} dies: {}", ROLES[side], gist(&death.stage));
            Err(Finding::new(Kind::Crash, what.clone(), what)
                .blame(ROLES[side])
                .message(&death.words)
                .into())
        }
    }))?;
    same("a type", &answers.each_ref().map(|one| (&one.types, &one.laid_out)), &[])?;
    let [Some(base), Some(other)] = answers.each_ref().map(|one| one.module.clone()) else {
        return same("a module", &answers.each_ref().map(|one| one.module.is_some()), &[]);
    };
    let Some([base, other]) = verdicts("a module", [base, other])? else { return Ok(()) };
    let named = match (base != other).then(|| [&base, &other].map(|module| Canonical::of(module))) {
        Some([Ok(base), Ok(other)]) => base.differences(&other, true).into_iter().next(),
        _ => None,
    };
    let finding = match named {
        Some(Difference { what, sides: [base, other] }) => {
            Finding::divergence(&what, format!("the modules differ: {what}")).sides(base, other)
        }
        None if base.get(HEADER..) == other.get(HEADER..) => return Ok(()),
        None => Finding::divergence(
            "the words differ",
            "the modules differ in their ids, names or order".into(),
        ),
    };
    Err(finding.into())
}
