//! A report for a person.

use bitparity_engine::Result;
use bitparity_inspect::check::{Opinion, Problem, Report, Severity};

use crate::output::{self, Tone};

pub(super) fn report(report: &Report, verbose: bool) -> Result<()> {
    let (tone, verdict) = match report.valid {
        true => (Tone::Good, "valid"),
        false if !report.is_invalid() => (Tone::Warning, "NOT EXAMINED"),
        false if report.is_past_limits() => (Tone::Bad, "REFUSED"),
        false => (Tone::Bad, "INVALID"),
    };
    let container = report.container.map(|kind| match report.parts.len() {
        1 => format!("{kind} with one bitstream, "),
        count => format!("{kind} with {count} bitstreams, "),
    });
    let rest = format!(", {}{} records", container.unwrap_or_default(), report.digest.records);
    output::toned(&[
        (Tone::Plain, &report.file),
        (Tone::Plain, &": "),
        (tone, &verdict),
        (Tone::Plain, &rest),
    ])?;
    report.problems.iter().filter(|one| verbose || !one.is_harmless).try_for_each(problem)?;
    report.llvm.iter().try_for_each(|one| opinion(one, verbose))?;
    report
        .not_checked
        .iter()
        .try_for_each(|what| output::line(format_args!("  not checked: {what}")))
}

fn problem(Problem { severity, rule, bit, message, related, context, .. }: &Problem) -> Result<()> {
    let (tone, word) = if *severity == Severity::Error {
        (Tone::Bad, "error")
    } else {
        (Tone::Warning, "warning")
    };
    output::toned(&[(tone, &format!("  {word}[{rule}]")), (Tone::Plain, &format!(": {message}"))])?;
    context.iter().try_for_each(|shown| {
        let mark = if Some(shown.bit) == *bit { '>' } else { ' ' };
        output::line(format_args!("    {mark} {:>9}  {}", shown.bit, shown.entry))
    })?;
    related
        .iter()
        .try_for_each(|one| output::line(format_args!("    see bit {}: {}", one.bit, one.message)))
}

fn opinion(
    Opinion { version, reads, verifies, message, changes }: &Opinion,
    verbose: bool,
) -> Result<()> {
    let opinion = match (reads, verifies) {
        (true, Some(true)) => "reads and verifies it",
        (true, Some(false)) => "reads it, but its verifier says:",
        (true, None) => "reads the stream",
        (false, _) => "says:",
    };
    let mut lines = message.lines();
    let first = lines.next().unwrap_or_default();
    output::line(format!("  LLVM {version} {opinion} {first}").trim_end())?;
    lines.try_for_each(|words| output::line(format_args!("    | {words}")))?;
    let mut shown = changes.iter().filter(|change| verbose || !change.is_minor);
    shown.try_for_each(|change| output::line(format_args!("    silently: {}", change.words)))
}
