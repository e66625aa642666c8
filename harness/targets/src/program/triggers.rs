//! Finds the triggers of known faults in a program, and takes them out.

use std::borrow::Cow;
use std::sync::LazyLock;

use bitparity_protocol::Finding;
use regex::bytes::{Regex, RegexBuilder};

use super::faults::{ERRORS_OF_MEMORY, FAULTS, Fault, Repair};

/// Each is sought alone, by its literals. One automaton for all of them has too many states to keep.
fn triggers() -> impl Iterator<Item = (&'static Fault, &'static Regex)> {
    static EACH: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let build = |text| RegexBuilder::new(text).multi_line(true).unicode(false).build();
        FAULTS.iter().map(|fault| build(fault.trigger).expect("it is valid")).collect()
    });
    FAULTS.iter().zip(&*EACH)
}

/// Where a search by literals gives up, `is_match` takes a much slower way than this.
fn has(text: &str, trigger: &Regex) -> bool {
    trigger.find(text.as_bytes()).is_some()
}

fn repaired(repair: Repair, trigger: &Regex, text: String) -> String {
    match repair {
        Repair::Lines => bitparity_smith::without_lines(&text, |line| has(line, trigger)),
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
                let Cow::Owned(next) = trigger.replace_all(&text, replacement.as_bytes()) else {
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
    matter.fold(text, |text, (fault, trigger)| match has(&text, trigger) {
        true => repaired(fault.repair, trigger, text),
        false => text,
    })
}

pub(super) fn damages_memory(text: &str) -> bool {
    triggers().take(ERRORS_OF_MEMORY).any(|(_, trigger)| has(text, trigger))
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
        has(&text, trigger).then_some(())?;
        text = repaired(fault.repair, trigger, std::mem::take(&mut text));
        Some((fault.name, text.clone()))
    })
}
