//! Reads the assertion and the stack out of what a dying program has printed.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use bitparity_protocol::{Crash, FRAME};
use cpp_demangle::{DemangleOptions, Symbol};
use regex_lite::Regex;
use signal_hook::low_level::signal_name;

use crate::text::without_numbers;

/// How many frames count as the top of a stack.
const TOP: usize = 10;

/// Where the telling part of a dying program's line starts.
const MARKS: &[&str] = &[
    "Assertion",
    "LLVM ERROR:",
    "UNREACHABLE",
    "what():",
    "AddressSanitizer:",
    "memory allocation of",
    "fatal runtime error:",
    "panic: ",
    "Exception in thread",
];

/// A frame as each runtime prints it. The groups, joined, are its name.
const FORMATS: [&str; 7] = [
    // Rust gives the place of a panic always, and its stack only on request.
    r"panicked at (?:.*/)?([^/]+:\d+):\d+:$",
    // Python, with the innermost last.
    r#"^\s*File "(?:.*/)?([^/]+)", line \d+, in (.+)$"#,
    // Zig.
    r"^\S.*:\d+:\d+: 0x[0-9a-f]+ in (\S+)",
    // The sanitizers, and LLVM's tools.
    r"^\s*#\d+ +0x[0-9a-f]+ +(?:in )?([^\s(]+)",
    // Go.
    r"^([\w./-]+\.(?:\(\*?\w+\)\.)?[\w.]+)\(.*\)$",
    // Java.
    r"^\s+at ([\w$./<>]+)\(",
    // JavaScript.
    r"^\s+at (?:async |new )?([\w$.<>]+) \(",
];

/// Functions that only report a failure, or that every stack starts with.
const BYSTANDERS: &str = r"^(__|_start|runtime\.|(std\.)?(debug|builtin|start)\.|(abort|raise|gsignal|pthread_kill|callMain|posixCallMainAndExit)$|llvm::(report_|llvm_unreachable|sys::))";

/// The line with a failed assertion, or with the message of a panic.
pub(crate) fn assertion(words: &str) -> Option<&str> {
    let marked = words
        .lines()
        .find_map(|line| MARKS.iter().find_map(|mark| line.find(mark)).map(|start| &line[start..]));
    // Rust puts a panic's message on the line after its place.
    marked.or_else(|| words.lines().skip_while(|line| !line.contains("panicked at")).nth(1))
}

/// The assertion or, for want of one, the last line that is no part of a stack.
pub(crate) fn telling_line(words: &str) -> Option<&str> {
    let is_own = |line: &&str| !line.starts_with(char::is_whitespace) && frame(line).is_none();
    let thrown = || {
        words
            .lines()
            .zip(words.lines().skip(1))
            .find(|(_, next)| next.trim_start().starts_with("at "))
    };
    let last = || words.lines().rev().filter(|line| !line.is_empty()).find(is_own);
    assertion(words).or_else(|| thrown().map(|(line, _)| line)).or_else(last)
}

fn frame(line: &str) -> Option<String> {
    static PATTERNS: LazyLock<[Regex; 7]> =
        LazyLock::new(|| FORMATS.map(|format| Regex::new(format).expect("the formats are valid")));
    if let Some(name) = line.strip_prefix(FRAME) {
        return Some(demangled(name).unwrap_or_else(|| name.into()));
    }
    let groups = PATTERNS.iter().find_map(|pattern| pattern.captures(line))?;
    Some(groups.iter().skip(1).flatten().map(|group| group.as_str()).collect::<Vec<_>>().join(":"))
}

/// Without its parameters and the arguments of its templates, which change from release to release.
fn demangled(name: &str) -> Option<String> {
    let options = DemangleOptions::new().no_params().no_return_type();
    let whole =
        Symbol::new(name).ok().filter(|_| name.starts_with("_Z"))?.demangle(&options).ok()?;
    let mut depth = 0_usize;
    let is_outside = |&c: &char| {
        let before = depth;
        depth = (depth + usize::from(c == '<')).saturating_sub(usize::from(c == '>'));
        before + depth == 0
    };
    Some(whole.chars().filter(is_outside).collect::<String>().replace("[abi:cxx11]", ""))
}

/// The top of the stack, the innermost first.
pub(crate) fn frames(words: &str) -> Vec<String> {
    static BYSTANDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(BYSTANDERS).expect("the pattern is valid"));
    let mut frames: Vec<_> = words.lines().filter_map(frame).collect();
    if words.contains("Traceback (most recent call last):") {
        frames.reverse();
    }
    frames.retain(|name| !BYSTANDER.is_match(name));
    // Which function of a recursion meets the end of the stack is chance, so they are put in order.
    if assertion(words).is_some_and(|line| line.contains("stack overflow")) {
        let recurring: BTreeSet<_> = frames
            .iter()
            .filter(|&one| frames.iter().filter(|&other| one == other).count() > 1)
            .cloned()
            .collect();
        frames = if recurring.is_empty() { frames } else { recurring.into_iter().collect() };
    }
    frames.dedup();
    frames.truncate(TOP);
    frames
}

/// The symptom of a death that ended so.
pub(crate) fn crash(ending: &str, words: &str) -> Crash {
    // What LLVM quotes in a fatal error is of the case.
    let is_value = |line: &str, c| c == '"' && line.starts_with("LLVM ERROR");
    let assertion = assertion(words).and_then(|line| line.split(|c| is_value(line, c)).next());
    let assertion = assertion.map(without_numbers);
    Crash { ending: ending.into(), assertion, frames: frames(words) }
}

/// The same for a death that a worker has told of: that of its own child.
pub(crate) fn reported(words: &str) -> Crash {
    static ENDING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(?:signal:? (\d+)|exit \w+:? \d+)").expect("the pattern is valid")
    });
    let ending = ENDING.captures_iter(words).last().map(|ending| {
        let signal = ending.get(1).and_then(|number| signal_name(number.as_str().parse().ok()?));
        signal.unwrap_or(&ending[0]).to_string()
    });
    crash(ending.as_deref().unwrap_or("died"), words)
}

/// Without the lines that were printed only for [`frames`].
pub(crate) fn for_people(words: &str) -> String {
    let lines: Vec<_> = words.lines().filter(|line| !line.starts_with(FRAME)).collect();
    lines.join("\n").trim().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runtime_gives_its_message_and_its_stack() {
        for (words, message, top) in [
            (
                "thread 'main' (7) panicked at src/read.rs:41:9:\nno block\nnote: run with",
                "no block",
                &["read.rs:41"][..],
            ),
            (
                "Traceback (most recent call last):\n  File \"/a/r.py\", line 9, in <module>\n    \
                 main()\n  File \"/a/r.py\", line 4, in blob\n    x[0]\nIndexError: range",
                "IndexError: range",
                &["r.py:blob", "r.py:<module>"],
            ),
            (
                "thread 12 panic: integer overflow\n/a/r.zig:8:5: 0x10a in vbr (r)\n    n += 1;\n    ^\n\
                 /lib/std/start.zig:6:2: 0x10b in posixCallMainAndExit (r)\n???:?:?: 0x0 in ??? (???)",
                "panic: integer overflow",
                &["vbr"],
            ),
            (
                "panic: no block\n\ngoroutine 1 [running]:\nmain.(*Reader).enter(0xc0, {0x1})\n\t/a/r.go:8 +0x1d\n\
                 main.main()\n\t/a/r.go:20 +0x1\nexit status 2",
                "panic: no block",
                &["main.(*Reader).enter", "main.main"],
            ),
            (
                "==1==ERROR: AddressSanitizer: SEGV\n    #0 0x55 in __asan_memcpy\n    #1 0x56 in blob r.c:3",
                "AddressSanitizer: SEGV",
                &["blob"],
            ),
            (
                "Exception in thread \"main\" java.lang.Error\n\tat a.Reader.blob(Reader.java:3)",
                "Exception in thread \"main\" java.lang.Error",
                &["a.Reader.blob"],
            ),
            (
                "RangeError: end\n    at blob (/a/r.js:1:2)\n\nNode.js v20",
                "RangeError: end",
                &["blob"],
            ),
            (
                "oh\nframe: _ZN4llvm18report_fatal_errorEPKcb\nframe: _ZN4llvm15SmallVectorBaseIjE8grow_podEPvmm",
                "oh",
                &["llvm::SmallVectorBase::grow_pod"],
            ),
            (
                "frame: leaf\nframe: b\nframe: a\nframe: b\nframe: a\nfatal runtime error: stack overflow",
                "fatal runtime error: stack overflow",
                &["a", "b"],
            ),
        ] {
            assert_eq!(telling_line(words), Some(message));
            assert_eq!(frames(words), top);
        }
    }
}
