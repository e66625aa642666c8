//! Finds the fault behind a refusal, be it our own or that of LLVM.

use bitparity_ir::bitcode::Contents;
use bitparity_ir::codes::block::CONSTANTS;
use bitparity_ir::codes::constant::NULL;
use bitparity_ir::target_types::Property;
use bitparity_ir::{Error, Release, Type, target_types};
use bitparity_protocol::Implementation;

use super::fault::Fault;
use super::spot::Spot;
use super::survey::Survey;
use crate::locate::{self, Answer};

pub(super) type Modules = Result<Vec<Contents>, Error>;

/// The earliest fault that needs no LLVM.
pub(super) fn own(survey: &Survey, modules: Option<&Modules>) -> Option<Fault> {
    let refusal = modules.and_then(|modules| modules.as_ref().err()).map(|error| Fault {
        operand: error.operand(),
        ..Fault::at(error.rule(), error.bit(), error.message().into())
    });
    let length = survey.length.as_ref().map(|(fault, end)| match survey.fault {
        // The stream goes wrong further on, so it is the end that is out of place.
        Some(_) => Fault { bit: Some(*end), ..fault.clone() },
        None => fault.clone(),
    });
    // The module's reader passes over blocks by their lengths, as LLVM does, and so may go astray.
    let is_astray = refusal.is_some() && length.is_some();
    let length = length.filter(|_| is_astray || survey.fault.is_some());
    let faults = [survey.fault.clone(), refusal, survey.branch.clone(), length];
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
    let (version, own) = (oracle.description().version.clone(), own(survey, Some(modules)));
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
    let release = Release::of_version(&version).unwrap_or_default();
    if let Some(why) = modules
        .as_ref()
        .ok()
        .and_then(|modules| missing_zero(modules.get(spot.module)?, &spot, release))
    {
        cause += &why;
    }
    Ok(Fault {
        operand: mending.map(|(operand, _)| operand),
        ..Fault::new("llvm-reader", last.bit, cause)
    })
}

/// For a NULL record among the constants: that the release gives a target type no zero.
fn missing_zero(contents: &Contents, spot: &Spot, release: Release) -> Option<String> {
    spot.record
        .as_ref()
        .filter(|(code, _)| *code == NULL && spot.place.blocks.last() == Some(&CONSTANTS))?;
    let module = &contents.module;
    let zeros = module
        .constants
        .iter()
        .map(|(_, constant)| constant)
        .filter(|constant| constant.kind.is_zero());
    let in_function =
        spot.function.map(|_| module.types.iter().map(|(_, ty)| ty)).into_iter().flatten();
    let mut types = zeros.map(|constant| &module.types[constant.ty]).chain(in_function);
    let has_zero =
        |name: &[u8], release| target_types::properties(name, release).has(Property::ZeroInit);
    let name = types.find_map(|ty| match ty {
        Type::Target { name, .. } if !has_zero(name, release) => Some(name),
        _ => None,
    })?;
    let earlier = Release::all().filter(|&other| other < release && has_zero(name, other)).last();
    let earlier = earlier.map(|last| format!(", as it had up to LLVM {last}")).unwrap_or_default();
    Some(format!(
        "; the target type \"{}\" has no zeroinitializer{earlier}",
        crate::names::shown(name)
    ))
}
