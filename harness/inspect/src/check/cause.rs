//! Finds the fault behind a refusal, be it our own or that of LLVM.

use bitparity_ir::Error;
use bitparity_ir::bitcode::Contents;
use bitparity_protocol::Implementation;

use super::fault::Fault;
use super::spot::Spot;
use super::survey::Survey;
use crate::locate::{self, Answer};

pub(super) type Modules = Result<Vec<Contents>, Error>;

/// The earliest fault that needs no LLVM.
pub(super) fn own(survey: &Survey, modules: Option<&Modules>) -> Option<Fault> {
    let refusal = modules.and_then(|modules| modules.as_ref().err()).map(Fault::from);
    let length = survey.length.as_ref().map(|(fault, end)| match survey.fault {
        // The stream goes wrong further on, so it is the end that is out of place.
        Some(_) => Fault { bit: Some(*end), ..fault.clone() },
        None => fault.clone(),
    });
    // The module's reader passes over blocks by their lengths, as LLVM does, and so may go astray.
    let is_astray = refusal.is_some() && length.is_some();
    let length = length.filter(|_| is_astray || survey.fault.is_some());
    let faults = [survey.fault.clone(), refusal, length];
    faults.into_iter().flatten().min_by_key(|fault| fault.bit.unwrap_or(u64::MAX))
}

/// What the reference has against a file of `count` modules that LLVM takes.
pub(super) fn against_llvm(
    version: &str,
    count: usize,
    survey: &Survey,
    modules: &Modules,
) -> Option<Fault> {
    let Some(own) = own(survey, Some(modules)) else {
        let found = modules.as_ref().ok().map(Vec::len).filter(|&found| found != count)?;
        let how = format!("bitparity finds {found} modules, and LLVM {version} {count}");
        return Some(Fault::disagreement(None, &how));
    };
    // These stand whatever LLVM does: it has no limits, and need not read every bit.
    if ["limit", "block-length"].contains(&own.rule) || survey.fault.is_some() {
        return Some(own);
    }
    let how =
        format!("LLVM {version} takes it, and bitparity does not ({}: {})", own.rule, own.cause);
    Some(Fault { operand: own.operand, ..Fault::disagreement(own.bit, &how) })
}

/// Where an LLVM that does not read a module gives up.
pub(super) fn of_llvm(
    oracle: &mut dyn Implementation,
    file: &[u8],
    answer: &Answer,
    survey: &Survey,
    modules: &Modules,
) -> Result<Fault, String> {
    let (version, own) = (oracle.description().label(), own(survey, Some(modules)));
    // Bisection can only follow a message.
    if !matches!(answer, Answer::Loaded(_))
        && own.is_none()
        && survey.length.is_none()
        && survey.offset.is_none()
    {
        let cause = format!(
            "LLVM {version} does not read it, no rule is known to be broken, and the place is unknown: {}",
            answer.gist()
        );
        return Ok(Fault::unplaced("llvm-reader", cause));
    }
    let Some((last, next)) = locate::last_read(oracle, file, answer)? else {
        let cause =
            format!("LLVM {version} does not read it, and stops at no record: {}", answer.gist());
        let length = survey.length.clone().map(|(fault, _)| fault);
        return Ok(own.or(length).unwrap_or_else(|| Fault::unplaced("llvm-reader", cause)));
    };
    if let Some(own) =
        own.filter(|own| own.bit.is_some_and(|bit| bit <= last.bit) || next.is_none())
    {
        return Ok(own);
    }
    // LLVM follows an offset or a length once it has come to the first body.
    let has_jumped = survey.first_body.is_some_and(|body| next.is_none_or(|next| next.bit > body));
    let length = survey
        .length
        .clone()
        .map(|(fault, _)| fault)
        .filter(|fault| fault.bit <= Some(last.bit) && survey.fault.is_none());
    let spot = Spot::at(file, last.bit);
    if let Some(fault) = survey
        .offset
        .clone()
        .or(length)
        .filter(|_| has_jumped && spot.record.is_none() || spot.is_before_body)
    {
        return Ok(fault);
    }
    let mut cause = format!("LLVM {version} gives up here: {}", answer.gist());
    let mending =
        next.map(|next| locate::mending(oracle, file, &spot.fields, next)).transpose()?.flatten();
    if let (Some((operand, value)), Some((_, operands))) = (mending, &spot.record) {
        cause += &format!(
            "; it reads on if operand {operand} is {value} in place of {}",
            operands[operand]
        );
    }
    Ok(Fault {
        operand: mending.map(|(operand, _)| operand),
        ..Fault::new("llvm-reader", last.bit, cause)
    })
}
