//! What the implementation must do with a program that LLVM has taken.

use bitparity_protocol::{Due, Finding, Outcome, Rejection, Reproducer, Role, Step, Stop};

use super::calls::{EXACT, READ, ToWrite, WRITE, Written};
use super::reached::Feature;
use super::steps::{REFUSES, expect, gist, or_refused, read, respell};
use super::text::{bare, difference};
use crate::module::compare;
use crate::{Features, Sides, recipes};

const UNKNOWN: &str = "only the implementation refuses";

fn refusal(what: &str, why: Rejection) -> Stop {
    let summary = format!("{UNKNOWN} {what}: {}", why.message);
    Finding::divergence(format!("{UNKNOWN} {what} ({})", why.class()), summary)
        .refused_by(Role::Implementation)
        .into()
}

/// Whether the implementation has said that it does not know something in the program.
pub(super) fn is_unknown(stop: &Stop) -> bool {
    match stop {
        Stop::Skipped(why) => why.starts_with("implementation"),
        Stop::Finding(finding) => finding.signature.starts_with(UNKNOWN),
        _ => false,
    }
}

/// The verdict when LLVM refuses a program that was made to be valid. A reduction can make it invalid, so
/// the implementation is asked too.
pub(super) fn refused(sides: &mut Sides<'_>, input: &ToWrite, why: Rejection) -> Stop {
    match sides.ask(Role::Implementation, WRITE, input) {
        Ok(Outcome::Rejected(_)) => Stop::BothRejected,
        Ok(Outcome::Accepted(_)) | Err(Stop::Skipped(_)) => {
            let first = why.message.lines().next().unwrap_or_default();
            let signature = format!("{REFUSES}: {}", gist(&why));
            Finding::divergence(signature, format!("{REFUSES}: {first}"))
                .refused_by(Role::Oracle)
                .message(why.message)
                .into()
        }
        Err(stop) => stop,
    }
}

/// `own` is LLVM's answer to `input`, and `thin` the same program as ThinLTO writes it.
pub(super) fn implementation(
    sides: &mut Sides<'_>,
    input: &ToWrite,
    own: &Written,
    thin: Option<&Written>,
    reached: &mut Features,
) -> Result<(), Stop> {
    let side = sides.implementation.description();
    let (writes, reads, is_exact) =
        (side.answers(WRITE.key), side.answers(READ.key), side.has(EXACT));
    if writes || !reads {
        // The oracle has an assembler for the symbols of `module asm`, and `llvm-as` has none.
        let has_symbols = ["module asm", "target triple"]
            .iter()
            .all(|start| own.printed.lines().any(|line| line.starts_with(start)));
        reached.hit(writer(sides, input, own, is_exact && !has_symbols)?);
    }
    if reads {
        reader(sides, own, is_exact)?;
        reached.hit(Feature::Read);
        if let Some(thin) = thin {
            reader(sides, thin, is_exact)?;
            reached.hit(Feature::ReadThin);
        }
    }
    Ok(())
}

fn writer(
    sides: &mut Sides<'_>,
    input: &ToWrite,
    own: &Written,
    is_exact: bool,
) -> Result<Feature, Stop> {
    let ours = match sides.ask(Role::Implementation, WRITE, input)? {
        Outcome::Accepted(written) => written.file,
        Outcome::Rejected(why) => return Err(refusal("the text", why)),
    };
    if ours == own.file {
        return Ok(Feature::SameBytes);
    } else if !is_exact {
        let verdict =
            expect("LLVM reads the implementation's file", &own.printed, read(sides, &ours));
        return verdict.map(|()| Feature::SameMeaning).map_err(|stop| {
            let read = Step(Due::Success, "opt -S implementation.bc -o again.ll");
            let recipe = [recipes::PRINT, read, recipes::SAME_TEXT];
            with_file(stop.reproduced_by(|| Reproducer::by([&recipe])), "implementation.bc", ours.0)
        });
    }
    let afresh = sides
        .forget_triples()
        .then(|| or_refused(sides.ask(Role::Oracle, WRITE, input)))
        .transpose()?;
    match afresh.as_ref().and_then(Outcome::accepted).unwrap_or(own) {
        theirs if theirs.file == ours => Ok(Feature::SameBytes),
        theirs => {
            let meant = sides.ask(Role::Implementation, READ, &ours).ok();
            let stop = compare::files(sides, ours, theirs.file.clone());
            Err(missing(stop, own, meant.as_ref().and_then(Outcome::accepted)))
        }
    }
}

/// Where the implementation is right, LLVM's tools show that by a line that they do not print.
fn missing(mut stop: Stop, own: &Written, meant: Option<&String>) -> Stop {
    let shown =
        meant.and_then(|meant| recipes::of_missing_line(&own.printed, &bare(meant.as_bytes())));
    if let (Stop::Finding(finding), Some(Reproducer { files, recipes })) = (&mut stop, shown) {
        finding.reproducer.files.extend(files);
        finding.reproducer.recipes = recipes;
    }
    stop
}

pub(super) fn reader(sides: &mut Sides<'_>, own: &Written, is_exact: bool) -> Result<(), Stop> {
    let text = match sides.ask(Role::Implementation, READ, &own.file) {
        Ok(Outcome::Accepted(text)) if text == own.printed => return Ok(()),
        Ok(Outcome::Accepted(text)) => Ok(bare(text.as_bytes())),
        Ok(Outcome::Rejected(why)) => Err(refusal("LLVM's file", why)),
        Err(stop) => Err(stop),
    };
    let verdict =
        text.and_then(|text| match is_exact || difference(&own.printed, &text).is_none() {
            true => expect(
                "the implementation reads LLVM's file",
                &own.printed,
                Ok(Outcome::Accepted(text.clone())),
            )
            .map_err(|stop| missing(stop, own, Some(&text))),
            false => {
                expect("LLVM parses the implementation's text", &own.printed, respell(sides, &text))
            }
        });
    verdict.map_err(|stop| with_file(stop, "llvm.bc", own.file.to_vec()))
}

/// The file is evidence. If it kills LLVM, the fault may still be the implementation's.
fn with_file(mut stop: Stop, name: &'static str, file: Vec<u8>) -> Stop {
    if let Stop::Finding(finding) = &mut stop {
        finding.culprit.take_if(|culprit| *culprit == Role::Oracle);
        finding.reproducer.files.push((name, file));
    }
    stop
}
