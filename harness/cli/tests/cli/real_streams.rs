//! What real compilers write.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bitparity_ir::Release;
use bitparity_ir::bitcode::{self, ReadOptions};
use bitparity_model::Bytes;

use crate::common::upgrades::{Tally, compare_globals};
use crate::common::{checked, read_and_rewrite};
use crate::sandbox::{Sandbox, count, in_checkout, list};

/// The folder of what clang and rustc write. The script keeps it from run to run.
pub(crate) static STREAMS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../real-streams");
    let script = in_checkout("scripts/real-streams");
    Sandbox::new().shell(&format!("'{}' '{}'", script.display(), folder.display())).expect(0);
    folder
});

/// Rust's standard library. It lies among the others only if LLVM 22 can read it.
pub(crate) static LIBSTD: LazyLock<PathBuf> = LazyLock::new(|| {
    Some(STREAMS.join("libstd.bc"))
        .filter(|path| path.exists())
        .unwrap_or_else(|| STREAMS.join("later/libstd.bc"))
});

/// How many streams there are, with Zig's.
fn how_many() -> usize {
    12 + usize::from(LIBSTD.parent() == Some(&STREAMS))
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some()).collect()
}

#[test]
fn clang_rustc_and_zig_are_read_as_llvm_reads_them_and_rewritten_exactly() {
    let streams = [files(&STREAMS), files(&in_checkout("harness/cli/tests/data/zig"))].concat();
    assert_eq!(streams.len(), how_many());
    for path in streams {
        assert!(read_and_rewrite(&path).records > 0);
        assert!(checked(&fs::read(&path).unwrap(), None).valid, "{}", path.display());
    }
}

#[test]
fn their_symbols_are_those_that_llvm_reads() {
    let mut tally = Tally::new();
    let modules = [files(&STREAMS), files(&in_checkout("harness/cli/tests/data/zig"))].concat();
    for path in modules.iter().filter(|path| path.extension().is_some_and(|end| end == "bc")) {
        let file = Bytes(fs::read(path).unwrap());
        // LLVM's C API reads a file of one module only.
        if bitcode::read(&file, ReadOptions::symbols(Release::default())).unwrap().len() == 1 {
            compare_globals(&path.display().to_string(), &file, true, &mut tally);
        }
    }
    assert!(
        tally["modules compared"] >= how_many() - 6 && tally["symbols equal"] > 2000,
        "{tally:?}"
    );
}

#[test]
fn check_accepts_them_with_llvm() {
    let reports = Sandbox::new()
        .run(&format!("check --json --allow not-linkable '{}'/*.* $DATA/zig/*", STREAMS.display()))
        .expect(0)
        .lines();
    assert_eq!(reports.len(), how_many());
    for report in reports {
        let name = report["file"].as_str().unwrap();
        assert_eq!(report["llvm"][0]["reads"], true, "{report}");
        assert_eq!(
            report["llvm"][0]["verifies"].as_bool(),
            name.ends_with(".bc").then_some(true),
            "{report}"
        );
        let warned = list(&report["problems"])
            .iter()
            .any(|problem| problem["rule"] == "illegal-abbreviation");
        assert_eq!(warned, name.contains("/zig_") || name.contains(".pc"), "{report}");
    }
}

#[test]
fn libstd_is_valid_for_the_llvm_of_its_own_toolchain() {
    let sandbox = Sandbox::new();
    if sandbox.shell("ls \"$(rustc --print sysroot)\"/lib/libLLVM*").code != 0 {
        return eprintln!("skipped: this Rust has no libLLVM of its own");
    }
    let version = sandbox.shell("rustc -vV | sed -n 's/^LLVM version: //p'").stdout;
    let check =
        sandbox.run(&format!("check --llvm \"$(rustc --print sysroot)\" '{}'", LIBSTD.display()));
    check.expect(0).says(&format!("LLVM {} reads and verifies it", version.trim()));
}

#[test]
fn ten_modules_are_checked_in_the_size_of_their_file_and_of_one_module() {
    let (sandbox, module) = (Sandbox::new(), STREAMS.join("clang-O2-g.bc"));
    let once =
        sandbox.run(&format!("check --no-llvm --json '{}'", module.display())).expect(0).json();
    let module = fs::read(module).unwrap();
    let large = [&module[..4], &module[4..].repeat(10)].concat();
    let cap = (large.len() + 24_000_000 + 8 * module.len()) / 1024;
    sandbox.write("large.bc", large);
    // A second thread has its own stack, and a copy of the module's tables.
    for (cores, cap) in [("0", cap), ("0,1", cap + 32_000)] {
        let check =
            format!("ulimit -d {cap}; taskset -c {cores} $B check --no-llvm --json large.bc");
        assert_eq!(
            count(&sandbox.shell(&check).expect(0).json(), "records"),
            10 * count(&once, "records")
        );
    }
}

/// A second thread takes the nodes and the last bodies of such a module.
#[test]
fn a_mistake_at_either_end_of_a_large_module_is_found() {
    let sandbox = Sandbox::new();
    let text =
        sandbox.run(&format!("dis '{}'", STREAMS.join("medium.bc").display())).expect(0).stdout;
    let function = "define i8 @wrong() {\n  %a = add i8 %a, 1\n  ret i8 %a\n}\n";
    let first = text.find("\ndefine ").unwrap() + 1;
    let node = "!used = !{!9999999}\n!9999999 = !DILocation(scope: !{})\n";
    for (wrong, rule) in [
        ([&text[..first], function, &text[first..]].concat(), "error[dominance]"),
        (text.clone() + function, "error[dominance]"),
        (text.clone() + node, "error[dropped-debug-info]"),
    ] {
        sandbox.write("in.ll", wrong);
        sandbox.run("check --no-llvm in.ll").expect(1).says(rule);
    }
}
