//! Runs the program in a folder of its own.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const BITPARITY: &str = env!("CARGO_BIN_EXE_bitparity");
pub(crate) const LINKED: &str = env!("CARGO_BIN_EXE_bitparity-linked");

/// Passes a worker's replies on, and hides that it takes frames.
pub(crate) const WITHOUT_FRAMES: &str = "{ sed -u 's/frames-of/lines-of/; q'; exec cat; }";

/// A path in the checkout.
pub(crate) fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The path of one of the linked LLVM's own tools.
pub(crate) fn tool_path(tool: &str) -> String {
    let mut find = Command::new("bash");
    find.args(["-c", "source \"$0\"; llvm_tool \"$1\""]).arg(in_checkout("scripts/common.sh"));
    String::from_utf8(find.arg(tool).output().unwrap().stdout).unwrap().trim().into()
}

/// The command for the reference, as it is held against the linked LLVM.
pub(crate) fn reference() -> String {
    let version = bitparity_linked::oracle(bitparity_linked::Host::Worker).description.version;
    format!("$B serve --release {version}")
}

/// `--impl` for LLVM itself with one fault: where a record ends in 2^64 - 1, it reads one less.
pub(crate) fn misreader() -> String {
    format!("--impl \"sh -c '{LINKED} | sed -u s/9551615]/9551614]/g'\"")
}

pub(crate) struct Sandbox {
    folder: TempDir,
    program: PathBuf,
    finds_libraries: bool,
}

pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self {
            folder: TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
            program: BITPARITY.into(),
            finds_libraries: true,
        }
    }

    /// The program, with no other oracles than the linked ones to try each finding on.
    pub(crate) fn linked_only() -> Self {
        Self { finds_libraries: false, ..Self::new() }
    }

    /// The program, with no linked worker beside it.
    pub(crate) fn without_worker() -> Self {
        let mut sandbox = Self::new();
        sandbox.program = sandbox.path("bitparity");
        fs::hard_link(BITPARITY, &sandbox.program).unwrap();
        sandbox
    }

    /// The program, with an oracle that runs `shell` on each request, `$line`, before LLVM does.
    pub(crate) fn with_oracle(shell: &str) -> Self {
        let filter = format!("while read -r line; do\n{shell}\nprintf '%s\\n' \"$line\"\ndone");
        Self::with_worker(&format!("#!/bin/sh\n{filter} | {LINKED} | {WITHOUT_FRAMES}\n"))
    }

    /// The program, with this script for its linked worker.
    pub(crate) fn with_worker(script: &str) -> Self {
        let sandbox = Self { finds_libraries: false, ..Self::without_worker() };
        sandbox.write("worker", script);
        fs::set_permissions(sandbox.path("worker"), fs::Permissions::from_mode(0o755)).unwrap();
        // A file that this process wrote may still be open in a child that another test forked,
        // and then cannot be executed.
        sandbox.shell("cp worker bitparity-linked").expect(0);
        sandbox
    }

    /// `--impl` for a script that declares `decode`, and then runs `shell`.
    pub(crate) fn reader(&self, shell: &str) -> &'static str {
        let description =
            r#"{"ok":{"protocol":1,"name":"mock","version":"1","targets":{"decode":["consume"]}}}"#;
        self.write("reader.sh", format!("read -r line\necho '{description}'\n{shell}\n"));
        "--impl 'sh reader.sh'"
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Runs a shell command, in which `$B` is the program and `$DATA` the test files.
    pub(crate) fn shell(&self, command: &str) -> Ran {
        let Output { status, stdout, stderr } = Command::new("sh")
            .args(["-c", command])
            .env("B", &self.program)
            .env("DATA", in_checkout("harness/cli/tests/data"))
            .envs((!self.finds_libraries).then_some(("BITPARITY_LLVM_PATH", "")))
            .env_remove("CI")
            // Cargo puts rustc's own LLVM on the library path.
            .env_remove("LD_LIBRARY_PATH")
            .current_dir(&self.folder)
            .output()
            .unwrap();
        let [stdout, stderr] =
            [stdout, stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
        Ran { code: status.code().unwrap_or(-1), stdout, stderr }
    }

    /// Runs one of the linked LLVM's own tools.
    pub(crate) fn llvm_tool(&self, tool: &str, arguments: &str) -> Ran {
        self.shell(&format!("'{}' {arguments}", tool_path(tool)))
    }

    /// Compiles C, or with `-xc++` C++.
    #[track_caller]
    pub(crate) fn compile(&self, source: &str, flags: &str, object: &str) {
        self.write("source.c", source);
        self.llvm_tool("clang", &format!("{flags} -c source.c -o {object}")).expect(0);
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.shell(&format!("\"$B\" {arguments}"))
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        let found = self.stdout.contains(words) || self.stderr.contains(words);
        assert!(found, "{words:?} is not in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn never_says(self, words: &str) -> Self {
        let found = self.stdout.contains(words) || self.stderr.contains(words);
        assert!(!found, "{words:?} is in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// The number at `key`.
#[track_caller]
pub(crate) fn count(value: &Value, key: &str) -> u64 {
    value[key].as_u64().unwrap_or_else(|| panic!("no {key} in {value}"))
}

/// The elements of an array.
#[track_caller]
pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// A string.
#[track_caller]
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The features of a run's row that no agreed case reached, in order.
pub(crate) fn unreached(row: &Value) -> Vec<&str> {
    let features = row["features"].as_object().unwrap().iter();
    let mut unreached: Vec<_> =
        features.filter(|(_, n)| *n == 0).map(|(name, _)| &**name).collect();
    unreached.sort();
    unreached
}
