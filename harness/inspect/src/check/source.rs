//! Checks a module's text.

use bitparity_cases::program::{RESPELL, ToWrite, WRITE};
use bitparity_ir::{Error, Place, problems, text};
use bitparity_protocol::{Implementation, NoAnswer, Outcome};

use super::judges::{Judges, are_several_releases, release_of};
use super::part::{self, MEANING};
use super::rules::{LAYOUT_CHANGE, MISREAD, NOT_EXAMINED, UNKNOWN};
use super::{Opinion, Problem, Report, Severity};
use crate::locate::{Answer, gist};

const UNPARSED: &str = "the reference's own rules, since it does not parse the text, which may be outdated or past a limit";
const UNWRITTEN: &str =
    "what an upgrade changes in the program; that needs an LLVM that assembles the text";

/// Whether a file's name says that it holds LLVM's text.
pub fn is_source(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("ll"))
}

/// Checks a module's text. The error is for an oracle that cannot be asked.
pub fn check_source(name: String, bytes: &[u8], judges: &mut Judges<'_>) -> Result<Report, String> {
    let mut report = Report { file: name, valid: true, ..Report::default() };
    let text = match crate::text::decode(bytes) {
        Ok(text) if bitparity_ir::is_blank(&text) => Err("the text is empty".into()),
        decoded => decoded.map_err(|why| why.to_string()),
    };
    let Ok(text) =
        text.map_err(|why| report.add(Problem::new(Severity::Error, "syntax", None, why)))
    else {
        return Ok(report);
    };
    let own = |release| match text::parse(&text, "", release) {
        Ok(module) => (problems(&module), true),
        Err(error) => (vec![error], false),
    };
    if judges.oracles.is_empty() {
        own(judges.release)
            .0
            .iter()
            .for_each(|error| report.add_once(error, Severity::Error, judges.allowed));
        report.not_checked.push(MEANING);
    }
    for oracle in &mut judges.oracles {
        let (opinion, version) = (opinion(*oracle, &text)?, oracle.description().label());
        let (mut errors, is_parsed) = own(release_of(*oracle)?);
        let is_taken = opinion.verifies == Some(true);
        if (is_taken && !is_parsed) || errors.iter().any(Error::is_beyond_scope) {
            report.not_checked.push(UNPARSED);
            errors.clear();
        }
        if errors.is_empty() && !is_taken {
            let rule = if opinion.reads { "llvm-verifier" } else { "llvm-parser" };
            let message = format!("LLVM {version} refuses it: {}", gist(&opinion.message));
            report.add(Problem::new(Severity::Error, rule, None, message));
        } else {
            let severity = if is_taken { Severity::Warning } else { Severity::Error };
            errors.iter().for_each(|error| report.add_once(error, severity, judges.allowed));
        }
        report.llvm.push(opinion);
    }
    if judges.is_destination || are_several_releases(&judges.oracles) {
        upgrade(&text, judges, &mut report)?;
    }
    report.not_checked.dedup();
    Ok(report)
}

/// A release upgrades a data layout only when it reads a file. So the oldest that takes the text writes one,
/// and the others are compared on that.
fn upgrade(text: &str, judges: &mut Judges<'_>, report: &mut Report) -> Result<(), String> {
    let input = ToWrite { text: text.into(), revision: String::new() };
    let written = judges.oracles.iter_mut().find_map(|oracle| match WRITE.ask(*oracle, &input) {
        Ok(Outcome::Accepted(written)) => Some((written.file, oracle.description().label())),
        _ => None,
    });
    let Some((file, version)) = written else {
        report.not_checked.push(UNWRITTEN);
        return Ok(());
    };
    let (of_file, _) = part::check(&file, 0, judges)?;
    let is_change = |problem: &Problem| [LAYOUT_CHANGE, UNKNOWN, MISREAD].contains(&problem.rule);
    for Problem { severity, rule, bit, message, .. } in
        of_file.problems.into_iter().filter(is_change)
    {
        // The place is one in a file that the user does not have.
        let cause = message
            .split_once(": ")
            .filter(|_| bit.is_some())
            .map_or(&*message, |(_, cause)| cause);
        report.add(Problem::new(
            severity,
            rule,
            None,
            format!("once LLVM {version} has assembled it: {cause}"),
        ));
    }
    report.not_checked.extend(of_file.not_checked);
    Ok(())
}

fn opinion(oracle: &mut dyn Implementation, text: &str) -> Result<Opinion, String> {
    let (reads, message) = match RESPELL.ask(oracle, &text.into()) {
        Ok(Outcome::Accepted(_)) => (true, String::new()),
        Ok(Outcome::Rejected(why)) => (matches!(why.kind(), "verifier" | "warning"), why.message),
        Err(NoAnswer::Crashed { cause, words, .. } | NoAnswer::Hung { cause, words }) => {
            (false, Answer::Died(cause, words).message())
        }
        Err(NoAnswer::Unsupported(why) | NoAnswer::Broken(why)) => return Err(why),
    };
    let (version, verifies) = (oracle.description().label(), reads.then_some(message.is_empty()));
    Ok(Opinion { version, reads, verifies, message, changes: Vec::new() })
}

impl Report {
    /// Several releases often have the same objection.
    fn add_once(&mut self, error: &Error, severity: Severity, allowed: &[String]) {
        let lines = error.related().iter().filter_map(|(place, words)| match place {
            Place::Text { line, .. } => Some(format!("; line {line}: {words}")),
            _ => None,
        });
        let message = error.to_string() + &lines.collect::<String>();
        let severity = if allowed.iter().any(|rule| rule == error.rule()) {
            Severity::Warning
        } else {
            severity
        };
        if self.problems.iter().all(|old| (&old.message, old.severity) != (&message, severity)) {
            let rule = if error.is_beyond_scope() { NOT_EXAMINED } else { error.rule() };
            self.add(Problem::new(severity, rule, None, message));
        }
    }
}
