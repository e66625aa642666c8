//! Finds the triggers of known faults in a program, and takes them out.

use std::sync::LazyLock;

use regex::{Regex, RegexSet};

use super::faults::{FAULTS, Repair};
use super::steps::UPGRADES;

static TRIGGERS: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(FAULTS.iter().map(|fault| format!("(?m){}", fault.trigger)))
        .expect("they are valid")
});
static EACH: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    TRIGGERS.patterns().iter().map(|trigger| Regex::new(trigger).expect("it is valid")).collect()
});

fn repaired(index: usize, mut text: String) -> String {
    let trigger = &EACH[index];
    match FAULTS[index].repair {
        Repair::Lines => bitparity_smith::without_lines(&text, |line| trigger.is_match(line)),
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
            // One trigger may overlap the next.
            for _ in 0..32 {
                let std::borrow::Cow::Owned(next) = trigger.replace_all(&text, replacement) else {
                    break;
                };
                text = next;
            }
            text
        }
    }
}

/// The program without any trigger. Those of upgrades matter only if an earlier release writes it.
pub(super) fn avoided(text: String, is_upgraded: bool) -> String {
    let matters = |&index: &usize| is_upgraded || FAULTS[index].steps != [UPGRADES];
    TRIGGERS
        .matches(&text)
        .into_iter()
        .filter(matters)
        .fold(text, |text, index| repaired(index, text))
}

/// Each fault that has this symptom and whose trigger is in the program, and the program without that
/// trigger and those before it.
pub(super) fn causes(signature: &str, text: &str) -> impl Iterator<Item = (&'static str, String)> {
    let mut text = text.to_owned();
    TRIGGERS.matches(&text).into_iter().filter_map(move |index| {
        let fault = &FAULTS[index];
        let rest = fault.steps.iter().find_map(|step| signature.strip_prefix(step))?;
        fault.symptoms.iter().any(|words| rest.contains(words)).then_some(())?;
        text = repaired(index, std::mem::take(&mut text));
        Some((fault.name, text.clone()))
    })
}
