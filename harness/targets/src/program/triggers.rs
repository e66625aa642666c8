//! Finds the triggers of known faults in a program, and takes them out.

use std::borrow::Cow;
use std::sync::OnceLock;

use bitparity_protocol::Finding;
use memchr::memmem::Finder;
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Hir, HirKind};

use super::faults::{ERRORS_OF_MEMORY, FAULTS, Fault, Repair};

/// A pattern, compiled only once a text has the words that each match must have. Few texts do.
struct Trigger {
    source: &'static str,
    words: Finder<'static>,
    pattern: OnceLock<Regex>,
}

impl Trigger {
    fn new(source: &'static str) -> Self {
        let parsed = ParserBuilder::new().unicode(false).utf8(false).build().parse(source);
        let words = Finder::new(longest_literal(&parsed.expect("it is valid"))).into_owned();
        Self { source, words, pattern: OnceLock::new() }
    }

    fn pattern(&self) -> &Regex {
        let build = || RegexBuilder::new(self.source).multi_line(true).unicode(false).build();
        self.pattern.get_or_init(|| build().expect("it is valid"))
    }

    /// Where a search by literals gives up, `is_match` takes a much slower way than `find`.
    fn is_in(&self, text: &str) -> bool {
        self.words.find(text.as_bytes()).is_some() && self.pattern().find(text.as_bytes()).is_some()
    }
}

fn longest_literal(pattern: &Hir) -> &[u8] {
    match pattern.kind() {
        HirKind::Literal(literal) => &literal.0,
        HirKind::Capture(group) => longest_literal(&group.sub),
        HirKind::Concat(parts) => {
            parts.iter().map(longest_literal).max_by_key(|words| words.len()).unwrap_or_default()
        }
        _ => &[],
    }
}

/// Each is sought alone. One automaton for all of them has too many states to keep.
fn triggers() -> impl Iterator<Item = (&'static Fault, &'static Trigger)> {
    static EACH: OnceLock<Vec<Trigger>> = OnceLock::new();
    let all = || FAULTS.iter().map(|fault| Trigger::new(fault.trigger)).collect();
    FAULTS.iter().zip(EACH.get_or_init(all))
}

fn repaired(repair: Repair, trigger: &Trigger, text: String) -> String {
    match repair {
        Repair::Lines => bitparity_smith::without_lines(&text, |line| trigger.is_in(line)),
        Repair::Names => bitparity_smith::without_lines(&text, |_| false),
        Repair::Variables => {
            let structs = text
                .lines()
                .filter(|line| line.starts_with('%'))
                .filter_map(|line| line.split_once(" = type "));
            let variable =
                |(at, (name, _))| format!("@holds.{}.{at} = external global {name}\n", text.len());
            text.clone() + &structs.enumerate().map(variable).collect::<String>()
        }
        Repair::By(replacement) => {
            let mut text = text.into_bytes();
            // One trigger may overlap the next, or reach to the end of the text.
            for _ in 0..1024 {
                let Cow::Owned(next) = trigger.pattern().replace_all(&text, replacement.as_bytes())
                else {
                    break;
                };
                text = next;
            }
            String::from_utf8(text).expect("a trigger ends at ASCII")
        }
    }
}

/// The program without any trigger, but for those of the steps that the case leaves out.
pub(super) fn avoided(text: String, left_out: &[&str]) -> String {
    let matter = triggers().filter(|(fault, _)| !left_out.contains(&fault.steps[0]));
    matter.fold(text, |text, (fault, trigger)| match trigger.is_in(&text) {
        true => repaired(fault.repair, trigger, text),
        false => text,
    })
}

pub(super) fn damages_memory(text: &str) -> bool {
    triggers().take(ERRORS_OF_MEMORY).any(|(_, trigger)| trigger.is_in(text))
}

/// Each fault that has this symptom and whose trigger is in the program, and the program without that
/// trigger and those before it.
pub(super) fn causes(
    finding: &Finding,
    text: &str,
) -> impl Iterator<Item = (&'static str, String)> + use<> {
    let frames = finding.crash.iter().flat_map(|crash| &crash.frames);
    let signature = frames.fold(finding.signature.clone(), |all, frame| all + " " + frame);
    let mut text = text.to_owned();
    triggers().filter_map(move |(fault, trigger)| {
        let rest = fault.steps.iter().find_map(|step| signature.strip_prefix(step))?;
        fault.symptoms.iter().any(|words| rest.contains(words)).then_some(())?;
        trigger.is_in(&text).then_some(())?;
        text = repaired(fault.repair, trigger, std::mem::take(&mut text));
        Some((fault.name, text.clone()))
    })
}
