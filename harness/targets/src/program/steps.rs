//! What LLVM must do with a program, whatever the implementation does.

use bitparity_model::Bytes;
use bitparity_protocol::Due::{Setup, Success, Survival};
use bitparity_protocol::{Finding, Kind, Outcome, Rejection, Reproducer, Role, Step, Stop};

use super::calls::{READ, RESPELL, THIN, ToThin, ToWrite, WRITE, Written};
use super::text::difference;
use crate::Sides;
use crate::recipes::{PRINT, SAME_TEXT, of_printing};

/// The start of the signature of a finding of each step.
pub(super) const WRITES: &str = "oracle produce";
pub(super) const REFUSES: &str = "LLVM refuses a generated program";
pub(super) const READS: &str = "LLVM reads its own file";
pub(super) const PARSES: &str = "LLVM parses its own text";
pub(super) const THINS: &str = "LLVM takes its own file through ThinLTO";
pub(super) const UPGRADES: &str = "LLVM reads the file of an earlier release";

/// A refusal's first words, with no name or number.
pub(super) fn gist(why: &Rejection) -> String {
    let first = why.message.split(['\n', '(']).next().unwrap_or_default();
    let is_plain =
        |word: &&str| !word.contains(|c: char| c.is_ascii_digit() || "%@\"\\".contains(c));
    first.split_whitespace().filter(is_plain).take(10).collect::<Vec<_>>().join(" ")
}

/// `answer` must be the program `own`. The finding blames nobody.
pub(super) fn expect(
    step: &str,
    own: &str,
    answer: Result<Outcome<String>, Stop>,
) -> Result<(), Stop> {
    let finding = match answer {
        Ok(Outcome::Accepted(text)) => {
            let Some(found) = difference(own, &text) else { return Ok(()) };
            let [was, is] = &found.lines;
            let summary =
                format!("{step} as another program: `{}` becomes `{}`", clipped(was), clipped(is));
            Finding::divergence(format!("{step} as another program: {}", found.gist), summary)
                .message(format!("- {was}\n+ {is}"))
        }
        Ok(Outcome::Rejected(why)) => {
            let first = clipped(why.message.lines().next().unwrap_or_default());
            let signature = format!("{step}, and refuses it: {}", gist(&why));
            Finding::divergence(signature, format!("{step}, and refuses it: {first}"))
                .message(why.message)
        }
        Err(Stop::Finding(mut death)) => {
            death.signature.insert_str(0, &format!("{step}; "));
            *death
        }
        Err(stop) => return Err(stop),
    };
    Err(finding.into())
}

fn clipped(line: &str) -> String {
    line.char_indices()
        .nth(160)
        .map_or_else(|| line.into(), |(end, _)| format!("{}...", &line[..end]))
}

fn of_llvm(stop: Stop) -> Stop {
    match stop {
        Stop::Finding(mut finding) => {
            if finding.kind == Kind::Divergence {
                finding.kind = Kind::Invalid;
            }
            finding.blame(Role::Oracle).into()
        }
        stop => stop,
    }
}

/// With debug information, LLVM's parser and reader end the process on a module that does not verify.
pub(super) fn or_refused<T>(answer: Result<Outcome<T>, Stop>) -> Result<Outcome<T>, Stop> {
    match answer {
        Err(Stop::Finding(death)) if death.message.contains("Broken module found") => {
            let reasons =
                death.message.lines().filter(|line| !line.starts_with(bitparity_protocol::CONTEXT));
            Ok(Outcome::Rejected(Rejection::new(
                Some("verifier"),
                reasons.collect::<Vec<_>>().join("\n"),
            )))
        }
        answer => answer,
    }
}

/// Why a program with debug information does not verify, if LLVM can say so without ending its process.
/// It can once the version is hidden, since it then drops that information. What is left of that may be broken.
pub(super) fn broken(sides: &mut Sides<'_>, text: &str) -> Option<Rejection> {
    const VERSION: &str = "Debug Info Version";
    match text.contains(VERSION).then(|| respell(sides, &text.replace(VERSION, "hidden")))? {
        Ok(Outcome::Rejected(why)) if why.kind() != "warning" && !why.message.contains("!DI") => {
            Some(why)
        }
        _ => None,
    }
}

pub(super) fn read(sides: &mut Sides<'_>, file: &Bytes) -> Result<Outcome<String>, Stop> {
    or_refused(sides.ask(Role::Oracle, READ, file))
}

pub(super) fn respell(sides: &mut Sides<'_>, text: &String) -> Result<Outcome<String>, Stop> {
    or_refused(sides.ask(Role::Oracle, RESPELL, text))
}

/// LLVM's reader upgrades an old data layout on purpose, and its parser does not. This gives the text with the
/// reader's, if that is another.
pub(super) fn with_upgraded_layout(sides: &mut Sides<'_>, text: &str) -> Option<String> {
    let is_layout = |line: &&str| line.trim_start().starts_with("target datalayout");
    let input = ToWrite { text: text.into(), revision: String::new() };
    let own = WRITE.ask(sides.oracle, &input).ok()?;
    let again = READ.ask(sides.oracle, &own.accepted()?.file).ok()?;
    let upgraded = again.accepted()?.lines().find(is_layout)?;
    let lines = [upgraded].into_iter().chain(text.lines().filter(|line| !is_layout(line)));
    let is_other = own.accepted()?.printed.lines().find(is_layout) != Some(upgraded);
    is_other.then(|| lines.map(|line| format!("{line}\n")).collect())
}

/// LLVM reads its file, and parses its text, as the program that it has written and printed.
pub(super) fn round_trips(sides: &mut Sides<'_>, own: &Written) -> Result<(), Stop> {
    let [write, reread] =
        [Step(Setup, "opt input.ll -o llvm.bc"), Step(Success, "opt -S llvm.bc -o again.ll")];
    let of_reading = || Reproducer::by([&[PRINT, write, reread, SAME_TEXT]]);
    expect(READS, &own.printed, read(sides, &own.file))
        .map_err(|stop| of_llvm(stop).reproduced_by(of_reading))?;
    expect(PARSES, &own.printed, respell(sides, &own.printed))
        .map_err(|stop| of_llvm(stop).reproduced_by(of_printing))
}

/// The file with its use-list order and its summary, which LLVM reads as the same program.
pub(super) fn thinned(sides: &mut Sides<'_>, own: &Written) -> Result<Option<Written>, Stop> {
    if !sides.oracle.description().answers(THIN.key) {
        return Ok(None);
    }
    // An import reads a type that has an identifier as a declaration.
    let input =
        ToThin { file: own.file.clone(), is_imported: !own.printed.contains("identifier:") };
    let mut file = Bytes::default();
    let answer = sides.ask(Role::Oracle, THIN, &input).and_then(|answer| match answer {
        Outcome::Accepted(written) => {
            file = written;
            read(sides, &file)
        }
        Outcome::Rejected(why) => Ok(Outcome::Rejected(why)),
    });
    let summarize = Step(Success, "opt -module-summary -module-hash input.ll -o thin.bc");
    let write = Step(Setup, "llvm-as input.ll -o llvm.bc");
    let reproducer = || {
        Reproducer::by([
            &[PRINT, summarize, Step(Success, "llvm-dis thin.bc -o again.ll"), SAME_TEXT],
            &[write, Step(Success, "llvm-extract -rfunc=. llvm.bc -o extracted.bc")],
        ])
    };
    expect(THINS, &own.printed, answer).map_err(|stop| of_llvm(stop).reproduced_by(reproducer))?;
    Ok(Some(Written { file, printed: own.printed.clone() }))
}

/// The file of an earlier release, if that is installed. Within that, none if the release refuses the
/// text or does not read its file back: a run on that release finds why.
pub(super) fn earlier_file(
    sides: &mut Sides<'_>,
    release: u32,
    input: &ToWrite,
) -> Result<Option<Option<Written>>, Stop> {
    let Some(earlier) = sides.earlier(release)? else { return Ok(None) };
    let Ok(Outcome::Accepted(written)) = WRITE.ask(earlier, input) else { return Ok(Some(None)) };
    let is_kept = expect(
        READS,
        &written.printed,
        READ.ask(earlier, &written.file).map_err(|_| Stop::BothRejected),
    );
    Ok(Some(is_kept.ok().map(|()| written)))
}

/// LLVM reads that file as it parses the same text. If it refuses the text, it must still read the file.
///
/// A user's text may have a constant that the earlier parser folds and this one keeps. The file then holds what
/// that release has printed.
pub(super) fn upgrade(
    sides: &mut Sides<'_>,
    release: u32,
    Written { file, printed }: &Written,
    own: Option<&str>,
    is_given: bool,
) -> Result<(), Stop> {
    let answer = read(sides, file);
    let own = match (own, &answer) {
        (None, Ok(Outcome::Accepted(_))) => return Ok(()),
        (Some(own), Ok(Outcome::Accepted(text))) if is_given && difference(own, text).is_some() => {
            let parsed = respell(sides, printed)?;
            if parsed.accepted().is_some_and(|parsed| difference(parsed, text).is_none()) {
                return Ok(());
            }
            own
        }
        (own, _) => own.unwrap_or_default(),
    };
    expect(UPGRADES, own, answer).map_err(|stop| match of_llvm(stop) {
        Stop::Finding(mut finding) => {
            finding.summary =
                finding.summary.replacen("an earlier release", &format!("LLVM {release}"), 1);
            let [read, parse] = [
                Step(Success, "opt -S earlier.bc -o again.ll"),
                Step(Survival, "opt -S input.ll -o printed.ll"),
            ];
            finding.reproducer =
                Reproducer::by([&[read, parse, SAME_TEXT]]).with("earlier.bc", &file[..]);
            Stop::Finding(finding)
        }
        stop => stop,
    })
}
