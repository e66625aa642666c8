//! Finding and choosing LLVMs.

use std::io::Write;
use std::sync::OnceLock;

use serde_json::Value;

use crate::sandbox::{Sandbox, text};

/// Whether this machine has the oracle. Its absence fails the test in CI, and is said elsewhere.
pub(crate) fn is_installed(major: u32) -> bool {
    static KNOWN: [OnceLock<bool>; 24] = [const { OnceLock::new() }; 24];
    *KNOWN[major as usize]
        .get_or_init(|| is_there(&format!("oracles --llvm {major} --oracle llvm")))
}

/// The same for the oracle that these arguments need.
pub(crate) fn is_there(arguments: &str) -> bool {
    let ran = Sandbox::new().run(arguments);
    if ran.code == 2 {
        let why = ran.stderr.lines().next().unwrap_or_default();
        let is_absent = ["scripts/install-llvm", "scripts/link-llvm", "does not judge"];
        assert!(is_absent.iter().any(|words| ran.stderr.contains(words)), "{}", ran.stderr);
        assert!(std::env::var_os("CI").is_none(), "{why}");
        // The test harness would swallow `eprintln!`.
        let _ = writeln!(std::io::stderr(), "SKIPPED part of a test: {why}");
    }
    ran.code != 2
}

/// The path of the library that the linked worker loads.
pub(crate) fn linked_library() -> String {
    let command = format!("ldd '{}' | awk '/libLLVM/ {{ print $3 }}'", crate::sandbox::LINKED);
    Sandbox::new().shell(&command).expect(0).stdout.trim().into()
}

fn names(lines: &[Value]) -> Vec<&str> {
    lines.iter().map(|line| text(&line["oracle"])).collect()
}

#[test]
fn a_library_is_found_where_the_script_installs_it_and_gives_its_own_version() {
    let linked = Sandbox::new().run("oracles --json").expect(0).lines().remove(0);
    let sandbox = Sandbox::without_worker();
    // The name claims another release than the library is.
    let link =
        format!("mkdir -p llvm-17/lib && ln -s '{}' llvm-17/lib/libLLVM-17.so", linked_library());
    sandbox.shell(&link).expect(0);
    for command in [
        "BITPARITY_LLVM_PATH=$PWD/llvm-17 $B oracles --json",
        "BITPARITY_LLVM_PATH= $B oracles --json --llvm llvm-17",
        "BITPARITY_LLVM_PATH= $B oracles --json --llvm llvm-17/lib/libLLVM-17.so",
    ] {
        let found = sandbox.shell(command).expect(0).lines();
        assert_eq!(names(&found), [format!("llvm {}", text(&linked["version"]))], "{command}");
        assert_eq!(
            found[0]["targets"],
            serde_json::json!(["layout", "module", "program", "schema", "intrinsic"])
        );
    }
    sandbox.write("llvm-18/lib/libLLVM-18.so", "not a library");
    sandbox
        .shell("BITPARITY_TOOLS=$PWD $B oracles --llvm 18.0.99")
        .expect(2)
        .says("llvm-18/lib/libLLVM-18.so");
}

#[test]
fn what_is_missing_or_no_llvm_is_exit_2_and_says_why() {
    let sandbox = Sandbox::new();
    let alone =
        |arguments| sandbox.shell(&format!("BITPARITY_LLVM_PATH= $B {arguments}")).expect(2);
    alone("run layout --llvm 17").says("`scripts/install-llvm 17`");
    alone("layout i8 --triple x86_64 --release 17").says("`scripts/install-llvm 17`");
    alone("run layout --llvm 17 --oracle mlir").says("`scripts/install-llvm mlir`");
    alone("run layout --oracle gcc").says("llvm and mlir");
    alone("run layout --llvm nowhere").says("nowhere: --llvm takes a version");
    alone("run layout --llvm .").says("no shared libLLVM");
    alone("run layout --llvm $(ldd $B | awk '/libc.so/ { print $3 }')")
        .says("lacks LLVMGetVersion");
}

/// The linked oracle has these answers from the shim, and this one from mangled names.
#[test]
fn the_linked_library_agrees_when_it_is_opened_instead() {
    let arguments =
        format!("run layout --llvm '{}' --cases 3000 --seed 1 --json", linked_library());
    let summary = Sandbox::new().run(&arguments).expect(0).json();
    assert!(crate::sandbox::count(&summary["targets"][0], "agreed") > 2800);
}
