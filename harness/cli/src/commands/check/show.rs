//! A report for a person.

use bitparity_engine::Result;
use bitparity_inspect::check::{Opinion, Problem, Report, Severity};

use crate::output;

pub(super) fn report(report: &Report) -> Result<()> {
    let verdict = match report.valid {
        true => "valid",
        false if report.is_past_limits() => "REFUSED",
        false => "INVALID",
    };
    let container = report.container.map(|kind| match report.parts.len() {
        1 => format!("{kind} with one bitstream, "),
        count => format!("{kind} with {count} bitstreams, "),
    });
    let (file, records) = (&report.file, report.digest.records);
    output::line(format_args!(
        "{file}: {verdict}, {}{records} records",
        container.unwrap_or_default()
    ))?;
    report.problems.iter().try_for_each(problem)?;
    report.llvm.iter().try_for_each(opinion)?;
    report
        .not_checked
        .iter()
        .try_for_each(|what| output::line(format_args!("  not checked: {what}")))
}

fn problem(Problem { severity, rule, bit, message, context, .. }: &Problem) -> Result<()> {
    let severity = if *severity == Severity::Error { "error" } else { "warning" };
    output::line(format_args!("  {severity}[{rule}]: {message}"))?;
    context.iter().try_for_each(|shown| {
        let mark = if Some(shown.bit) == *bit { '>' } else { ' ' };
        output::line(format_args!("    {mark} {:>9}  {}", shown.bit, shown.entry))
    })
}

fn opinion(Opinion { version, reads, verifies, message, changes }: &Opinion) -> Result<()> {
    let opinion = match (reads, verifies) {
        (true, Some(true)) => "reads and verifies it",
        (true, Some(false)) => "reads it, but its verifier says:",
        (true, None) => "reads the stream",
        (false, _) => "says:",
    };
    let words = message.replace('\n', "\n    ");
    output::line(format!("  LLVM {version} {opinion} {words}").trim_end())?;
    changes.iter().try_for_each(|change| output::line(format_args!("    silently: {change}")))
}
