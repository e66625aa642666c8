//! Holds two builds against each other.

use bitparity_model::Bytes;
use bitparity_protocol::{Call, Finding, Outcome, Stop};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::calls::{READ, RESPELL, THIN, ToThin, ToWrite, WRITE};
use super::case::Case;
use super::steps::or_refused;
use super::text::difference;
use super::triggers;
use crate::contrast::{ROLES, paired, same_files, verdicts};
use crate::{Sides, recipes};

pub(super) fn programs(case: &Case, sides: &mut Sides<'_>) -> Result<(), Stop> {
    let verdict = match &case.file {
        Some(file) => read(file, sides),
        None => written(case, sides),
    };
    if triggers::damages_memory(&case.text) {
        sides.implementation.refresh();
        sides.oracle.refresh();
    }
    verdict
}

fn taken<I: Serialize + 'static, T: DeserializeOwned + 'static>(
    what: &str,
    call: Call<I, Outcome<T>>,
    input: &I,
    sides: &mut Sides<'_>,
) -> Result<Option<[T; 2]>, Stop> {
    verdicts(what, paired(ROLES.map(|role| or_refused(sides.ask(role, call, input))))?)
}

fn written(case: &Case, sides: &mut Sides<'_>) -> Result<(), Stop> {
    let input = ToWrite { text: case.text.clone(), revision: String::new() };
    let Some([base, other]) = taken("a program", WRITE, &input, sides)? else { return Ok(()) };
    same_text("a program is printed", [&base.printed, &other.printed]).map_err(|stop| {
        stop.reproduced_by(|| {
            recipes::of_missing_line(&other.printed, &base.printed).unwrap_or_default()
        })
    })?;
    let older = if sides.is_base_newer() { &other.file } else { &base.file }.clone();
    read(&older, sides)?;
    for text in case.mistake.iter().flat_map(|mistake| mistake.texts(&case.text)) {
        match taken("a mistake", RESPELL, &text, sides) {
            Ok(_) | Err(Stop::BothRejected) => {}
            Err(stop) => return Err(stop.reproduced_by(|| recipes::of_text(text))),
        }
    }
    same_files(sides, [base.file, other.file])?;
    if case.thin
        && sides.implementation.description().answers(THIN.key)
        && sides.oracle.description().answers(THIN.key)
    {
        let input = ToThin { file: older, is_imported: !base.printed.contains("identifier:") };
        taken("ThinLTO's input", THIN, &input, sides)?
            .map_or(Ok(()), |files| same_files(sides, files))?;
    }
    Ok(())
}

fn read(file: &Bytes, sides: &mut Sides<'_>) -> Result<(), Stop> {
    let texts = taken("a file", READ, file, sides);
    let verdict = texts.and_then(|texts| {
        texts.map_or(Ok(()), |texts| same_text("a file is read", texts.each_ref()))
    });
    verdict.map_err(|stop| stop.reproduced_by(|| recipes::of_bitcode(file)))
}

fn same_text(what: &str, [base, other]: [&String; 2]) -> Result<(), Stop> {
    let Some(found) = difference(base, other) else { return Ok(()) };
    let [base, other] = found.lines;
    let summary = format!(
        "{what} with `{base:.160}` in the base, and with `{other:.160}` in the other build"
    );
    Err(Finding::divergence(format!("{what} otherwise: {}", found.gist), summary)
        .sides(base, other)
        .into())
}
