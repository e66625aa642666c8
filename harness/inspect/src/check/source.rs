//! Checks a module's text.

use bitparity_cases::program::RESPELL;
use bitparity_ir::{Error, Place, problems, text};
use bitparity_protocol::{Implementation, NoAnswer, Outcome};

use super::judges::Judges;
use super::judges::release_of;
use super::part::MEANING;
use super::rules::NOT_EXAMINED;
use super::{Opinion, Problem, Report, Severity};
use crate::locate::{Answer, gist};

const UNPARSED: &str = "the reference's own rules, since it does not parse the text, which may be outdated or past a limit";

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
    report.not_checked.dedup();
    Ok(report)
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
