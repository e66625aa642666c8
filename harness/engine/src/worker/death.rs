//! Names why a worker died, in words that are the same for every case with that cause.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use bitparity_protocol::{CONTEXT, NoAnswer};

use crate::interrupt::INTERRUPTED;
use crate::text::without_numbers;
use crate::trace::{self, telling_line};

/// Why the watchdog killed a worker.
#[derive(Clone, Copy)]
pub(super) enum Breach {
    Deadline,
    Memory,
    /// The user wants to wait no longer.
    Interrupt,
}

pub(super) fn explain(breach: Option<Breach>, status: ExitStatus, words: &str) -> NoAnswer {
    let context = words.lines().rev().find_map(|line| line.strip_prefix(CONTEXT));
    let in_context = |how: &str| context.map_or(how.into(), |context| format!("{how}: {context}"));
    let mut crash = trace::crash(&ending(status), words);
    let words = &trace::for_people(words);
    let cause = match (breach, context) {
        (Some(Breach::Deadline), _) => {
            return NoAnswer::Hung {
                cause: in_context("passed its deadline"),
                words: words.into(),
            };
        }
        (Some(Breach::Interrupt), _) => return NoAnswer::Broken(INTERRUPTED.into()),
        (Some(Breach::Memory), _) => {
            crash.ending = "passed its memory limit".into();
            in_context(&crash.ending)
        }
        (None, Some(_)) => in_context("died"),
        (None, None) => match telling_line(words) {
            Some(line) => format!("{}: {}", ending(status), without_numbers(line)),
            None => ending(status),
        },
    };
    NoAnswer::Crashed { cause, words: words.into(), crash: crash.into() }
}

/// A crash for a person to read: the numbers that its cause leaves out are put back.
pub(super) fn verbatim(cause: &str, words: &str) -> String {
    let line = telling_line(words).unwrap_or_default();
    match cause.strip_suffix(&format!(": {}", without_numbers(line))) {
        Some(ending) if line == words => format!("{ending}: {line}"),
        Some(ending) => format!("{ending}: {line}\n{words}"),
        None => format!("{cause}\n{words}"),
    }
}

fn ending(status: ExitStatus) -> String {
    match (status.signal(), status.code()) {
        (Some(signal), _) => signal_hook::low_level::signal_name(signal)
            .map_or_else(|| format!("signal {signal}"), Into::into),
        (_, Some(code)) => format!("exit code {code}"),
        _ => "died".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause(signal: i32, words: &str) -> String {
        match explain(None, ExitStatus::from_raw(signal), words) {
            NoAnswer::Crashed { cause, .. } => cause,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn causes_hold_no_paths_or_numbers() {
        let assertion =
            "w: /usr/include/W.h:173: void Emit(): Assertion `N <= 32' failed.\n#0 0x7f";
        assert_eq!(cause(6, assertion), "SIGABRT: Assertion `N <= N' failed.");
        let rust = "memory allocation of 68719476752 bytes failed\nnote: run with a backtrace";
        assert_eq!(cause(6, rust), "SIGABRT: memory allocation of N bytes failed");
        let unreachable = "UNREACHABLE executed at /src/llvm/lib/IR/Value.cpp:12!";
        assert_eq!(cause(6, unreachable), "SIGABRT: UNREACHABLE executed at Value.cpp:N!");
        assert_eq!(cause(11, ""), "SIGSEGV");
        assert_eq!(cause(11, "context: sizing a type\nnoise"), "died: sizing a type");
    }
}
