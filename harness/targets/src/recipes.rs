//! Commands of LLVM's tools that several targets have use for.

use bitparity_protocol::Due::{Refusal, Setup, Success, Survival, Verdict};
use bitparity_protocol::{Reproducer, Step};

/// The fault shows while `output.txt` has the words of `wrong.txt`.
pub(crate) const NOT_WRONG: Step = Step(Refusal, "grep -w -F -f wrong.txt output.txt");

/// Comments give the name of the file, and the order of a block's predecessors.
pub(crate) const SAME_TEXT: Step =
    Step(Success, "diff -B -I '^[;^]' -I '; preds = ' printed.ll again.ll");

pub(crate) const PRINT: Step = Step(Setup, "opt -S input.ll -o printed.ll");

/// LLVM parses what it has printed as the same program. `opt` refuses a triple that it does not know.
pub(crate) fn of_printing() -> Reproducer {
    let [write, read] = ["llvm-as input.ll -o llvm.bc", "llvm-dis llvm.bc -o printed.ll"]
        .map(|one| Step(Setup, one));
    Reproducer::by([
        &[PRINT, Step(Success, "opt -S printed.ll -o again.ll"), SAME_TEXT],
        &[write, read, Step(Success, "llvm-as printed.ll -o again.bc")],
    ])
}

/// For a text that only one side takes, or that LLVM dies of. `opt` knows targets, and `llvm-as` does not.
pub(crate) fn of_text(text: impl Into<Vec<u8>>) -> Reproducer {
    let read = Step(Survival, "llvm-dis llvm.bc -o -");
    Reproducer::by([
        &[Step(Verdict, "opt -S input.ll")],
        &[Step(Verdict, "llvm-as input.ll -o llvm.bc"), read],
        &[Step(Verdict, "opt input.ll -o llvm.bc"), read],
    ])
    .with("input.ll", text)
}

/// The same for a module's file.
pub(crate) fn of_bitcode(file: &[u8]) -> Reproducer {
    Reproducer::by([
        &[Step(Verdict, "llvm-dis input.bc -o -")],
        &[Step(Verdict, "opt -S input.bc")],
    ])
    .with("input.bc", file)
}

/// For a text that LLVM prints without a line that it should have. The numbers of nodes and groups are masked.
pub(crate) fn of_missing_line(printed: &str, right: &str) -> Option<Reproducer> {
    let numbers = regex::Regex::new("([!#])[0-9]+").expect("it is valid");
    let [printed, right] = [printed, right].map(|text| numbers.replace_all(text, "${1}N"));
    let lines: std::collections::HashSet<_> = printed.lines().collect();
    let missing = right.lines().find(|line| !lines.contains(line))?;
    let mask = Step(Setup, "sed -E 's/([!#])[0-9]+/\\1N/g' printed.ll | tee masked.ll");
    let search = Step(Success, "grep -F -f expected.txt masked.ll");
    Some(Reproducer::by([&[PRINT, mask, search]]).with("expected.txt", format!("{missing}\n")))
}
