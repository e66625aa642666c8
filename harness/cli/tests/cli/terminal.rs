//! Colour, pipes and completions.

use std::io;
use std::process::{Command, Stdio};

use crate::sandbox::{BITPARITY, Sandbox, in_checkout};

#[test]
fn colour_is_only_for_a_terminal_that_wants_it() {
    let sandbox = Sandbox::linked_only();
    let on_terminal = "python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])'";
    for (arguments, words) in
        [("run decode --seed 77 --cases 20", "passed"), ("dump nothing", "error")]
    {
        let is_coloured = |how: &str| {
            let plain = "env -u NO_COLOR -u CLICOLOR -u CLICOLOR_FORCE TERM=xterm";
            let ran = sandbox.shell(&format!("{plain} {how} \"$B\" {arguments} 2>&1 </dev/null"));
            ran.says(words).stdout.contains(&format!("m{words}"))
        };
        assert!(is_coloured(on_terminal));
        assert!(!is_coloured(&format!("NO_COLOR=1 {on_terminal}")));
        assert!(!is_coloured(""));
    }
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let sandbox = Sandbox::linked_only();
    let [intact, damaged] = ["intact", "truncated"]
        .map(|name| in_checkout(&format!("harness/cli/tests/data/damaged/{name}.bc")));
    sandbox.write("intact.bc", std::fs::read(intact).unwrap());
    sandbox.write("damaged.bc", std::fs::read(damaged).unwrap());
    sandbox.write("module.ll", "@g = global i32 1\n");
    for (arguments, code) in [
        ("--help", 0),
        ("no-such-command", 2),
        ("completions zsh", 0),
        ("targets", 0),
        ("oracles --json", 0),
        ("run decode --seed 77 --cases 20 --out out", 0),
        ("report out -o out.md", 0),
        ("replay no-such-file", 2),
        ("export suite decode --cases 20", 0),
        ("check intact.bc", 0),
        ("check damaged.bc --no-llvm", 1),
        ("dump intact.bc", 0),
        ("asm module.ll -o -", 0),
        ("layout i32", 0),
    ] {
        let (_, pipe) = io::pipe().unwrap();
        let status = Command::new(BITPARITY)
            .args(arguments.split(' '))
            .current_dir(sandbox.path(""))
            .stdin(Stdio::null())
            .stdout(pipe.try_clone().unwrap())
            .stderr(pipe)
            .status();
        assert_eq!(status.unwrap().code(), Some(code), "{arguments}");
    }
}

#[test]
fn bash_completes_commands_options_and_targets() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("completions bash >script").expect(0);
    let complete = |before: &str, word: &str| {
        let previous = before.rsplit(' ').next().unwrap();
        let call = format!(
            "source ./script; COMP_WORDS=({before} {word}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _bitparity bitparity {word} {previous}; echo ${{COMPREPLY[@]}}"
        );
        sandbox.shell(&format!("bash -c '{call}'")).expect(0).stdout
    };
    assert_eq!(complete("bitparity", "exp"), "export\n");
    assert_eq!(complete("bitparity", "work"), "\n");
    assert_eq!(complete("bitparity run", "--im"), "--impl\n");
    assert_eq!(complete("bitparity run", "round"), "roundtrip\n");
}

#[test]
fn a_folder_gets_a_progress_bar_on_a_terminal_and_a_tally() {
    let on_terminal = "TERM=xterm python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])'";
    let (sandbox, check) = (Sandbox::linked_only(), "$B check --no-llvm $DATA/zig </dev/null");
    let tally = "3 valid, 0 invalid, 0 not examined";
    sandbox.shell(&format!("{on_terminal} {check}")).says("/3 files").says(tally);
    assert!(sandbox.shell(check).never_says("/3 files").stdout.trim_end().ends_with(tally));
}
