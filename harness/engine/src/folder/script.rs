//! The text of `reproduce.sh`.

use bitparity_protocol::{Description, Due, Finding, Kind, Role, Step};

use crate::lists::add_missing;

pub(super) const FILE: &str = "reproduce.sh";

/// How long one command may take.
pub(super) const SECONDS: u64 = 30;

/// The start of the script's last line if the fault shows. The number of the command follows.
pub(super) const SHOWS: &str = "The fault shows at command ";

/// Whether LLVM has died or hung.
pub(super) fn is_death(finding: &Finding) -> bool {
    matches!(finding.kind, Kind::Crash | Kind::Hang)
        && finding.culprit != Some(Role::Implementation)
}

/// A recipe with what is due of each step for this finding. None if it has no bearing on that.
pub(super) fn settled(recipe: &[Step], finding: &Finding) -> Option<Vec<Step>> {
    let settle = |&Step(due, command): &Step| {
        let due = match (due, finding.refuser) {
            _ if is_death(finding) => Due::Survival,
            (Due::Verdict, Some(Role::Oracle)) => Due::Success,
            (Due::Verdict, Some(Role::Implementation)) => Due::Refusal,
            (Due::Verdict, None) => return None,
            _ => due,
        };
        Some(Step(due, command))
    };
    recipe.iter().map(settle).collect()
}

/// The programs of LLVM and of SPIR-V that a command starts.
pub(super) fn tools_in(command: &str) -> impl Iterator<Item = &str> {
    command.split([' ', '(']).filter(|word| {
        ["opt", "llc"].contains(word)
            || ["llvm-", "mlir-", "spirv-"].iter().any(|start| word.starts_with(start))
    })
}

/// The script for [settled] steps, and the tools of this build.
pub(super) fn text(steps: &[Step], finding: &Finding, build: &Description) -> String {
    let mut tools = Vec::new();
    add_missing(&mut tools, steps.iter().flat_map(|step| tools_in(step.1)));
    let files: Vec<_> = finding.reproducer.files.iter().map(|(name, _)| *name).collect();
    let line = |&Step(due, command): &Step| {
        format!("step {} {}\n", format!("{due:?}").to_lowercase(), shell_words::quote(command))
    };
    let is_greedy = finding.crash.as_ref().is_some_and(|crash| crash.ending.contains("memory"));
    include_str!("script.sh")
        .replace("@RELEASE@", &build.major().to_string())
        .replace("@BUILD@", if build.assertions { "with assertions" } else { "" })
        .replace("@TOOLS@", &tools.join(" "))
        .replace("@FILES@", &files.join(" "))
        .replace("@SECONDS@", &SECONDS.to_string())
        .replace("@LIMIT@", if is_greedy { "ulimit -d 2000000; " } else { "" })
        .replace("@STEPS@", &steps.iter().map(line).collect::<String>())
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;

    use super::*;

    #[test]
    fn the_exit_code_is_that_which_git_bisect_wants() {
        let (folder, mut finding) =
            (tempfile::tempdir().unwrap(), Finding::divergence("planted", String::new()));
        finding.reproducer = finding.reproducer.with("input.ll", "");
        fs::write(folder.path().join("input.ll"), "").unwrap();
        let code = |step: Step, tools: &str| {
            fs::write(folder.path().join(FILE), text(&[step], &finding, &Description::default()))
                .unwrap();
            let output =
                Command::new("sh").arg(folder.path().join(FILE)).env("LLVM_BIN", tools).output();
            output.unwrap().status.code().unwrap()
        };
        let commands = ["test -e input.ll", "false", "kill -SEGV $$", "echo LLVM ERROR: no; false"];
        for (due, codes) in [
            (Due::Setup, [0, 125, 125, 125]),
            (Due::Success, [0, 1, 1, 1]),
            (Due::Refusal, [1, 0, 1, 1]),
            (Due::Survival, [0, 0, 1, 1]),
        ] {
            assert_eq!(commands.map(|command| code(Step(due, command), "/")), codes, "{due:?}");
        }
        for tools in ["", "/no/such/folder", "/"] {
            assert_eq!(code(Step(Due::Success, "llvm-dis input.bc"), tools), 125, "{tools}");
        }
    }

    #[test]
    fn tools_without_assertions_cannot_tell_that_an_assertion_holds() {
        let (folder, mut finding) =
            (tempfile::tempdir().unwrap(), Finding::divergence("planted", String::new()));
        finding.reproducer = finding.reproducer.with(FILE, "");
        let build = Description { assertions: true, ..Description::default() };
        let script = folder.path().join(FILE);
        fs::write(&script, text(&[Step(Due::Survival, "opt")], &finding, &build)).unwrap();
        let code = |words: &str| {
            let run = format!(
                "echo 'echo Optimized build{words}.' >opt && chmod +x opt && LLVM_BIN=. sh {FILE}"
            );
            Command::new("sh")
                .args(["-c", &run])
                .current_dir(&folder)
                .output()
                .unwrap()
                .status
                .code()
        };
        assert_eq!([code(""), code(" with assertions")], [Some(125), Some(0)]);
    }
}
