//! `check` and `dump` on files that hold bitstreams.

use serde_json::Value;

use crate::sandbox::{Sandbox, count, list, text};

/// Each part's name, and whether its first bit is where a module's magic number, or a wrapper's, is.
fn parts(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let report = sandbox.run(&format!("check --json {file}")).expect(0).json();
    assert_eq!(report["llvm"][0]["verifies"], true, "{report}");
    let bytes = std::fs::read(sandbox.path(file)).unwrap();
    let name = |part: &Value| {
        let start = &bytes[count(part, "bit") as usize / 8..];
        assert!(
            start.starts_with(b"BC\xc0\xde") || start.starts_with(b"\xde\xc0\x17\x0b"),
            "{part}"
        );
        text(&part["name"]).to_owned()
    };
    list(&report["parts"]).iter().map(name).collect()
}

#[test]
fn objects_archives_and_linked_sections_open() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "int a(int x) { return x + 1; }");
    for (target, flags, file) in [
        ("x86_64-linux-gnu", "-fembed-bitcode", "elf.o"),
        ("x86_64-linux-gnu", "-flto -ffat-lto-objects -Da=b", "fat.o"),
        ("x86_64-linux-gnu", "-fembed-bitcode -Da=c", "other.o"),
        ("x86_64-linux-gnu", "", "plain.o"),
        ("x86_64-linux-gnu", "-flto", "lto.o"),
        ("arm64-apple-macos14", "-fembed-bitcode", "arm.o"),
        ("x86_64-apple-macos14", "-fembed-bitcode", "intel.o"),
        ("x86_64-pc-windows-msvc", "-fembed-bitcode", "coff.obj"),
    ] {
        sandbox
            .llvm_tool("clang", &format!("-O1 -target {target} {flags} -c a.c -o {file}"))
            .expect(0);
    }
    sandbox.llvm_tool("llvm-ar", "rc lib.a elf.o plain.o lto.o").expect(0);
    sandbox.llvm_tool("llvm-lipo", "-create arm.o intel.o -output both.o").expect(0);
    sandbox.shell("ld -r elf.o other.o -o linked.o").expect(0);

    assert_eq!(parts(&sandbox, "elf.o"), ["section .llvmbc"]);
    assert_eq!(parts(&sandbox, "fat.o"), ["section .llvm.lto"]);
    assert_eq!(parts(&sandbox, "coff.obj"), ["section .llvmbc"]);
    assert_eq!(parts(&sandbox, "both.o"), ["slice X86_64", "slice Aarch64"]);
    assert_eq!(parts(&sandbox, "arm.o"), ["section __bitcode"]);
    assert_eq!(parts(&sandbox, "lib.a"), ["member elf.o, section .llvmbc", "member lto.o"]);
    assert_eq!(parts(&sandbox, "linked.o"), ["section .llvmbc, file 1", "section .llvmbc, file 2"]);
    sandbox.run("check plain.o").expect(1).says("the file is an ELF file with no bitcode in it");
    sandbox.run("dump lib.a").expect(0).says("part ; member lto.o").says("FUNCTION @a");

    // A folder gives a report for each file that holds a bitstream, in order.
    let reports = sandbox
        .run("check --no-llvm --json --jobs 3 .")
        .expect(0)
        .says("2 files in the folders hold no")
        .lines();
    let files: Vec<_> = reports.iter().map(|report| text(&report["file"])).collect();
    assert!(files.len() == 10 && files.is_sorted(), "{files:?}");
    sandbox.shell("mkdir empty; $B check empty").expect(2).says("no bitstream");
}

#[test]
fn an_rlib_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rs", "pub fn a(x: u8) -> String { x.to_string() }");
    sandbox.shell("rustc --crate-type rlib -O -C embed-bitcode=yes a.rs").expect(0);
    let report = sandbox.run("check --no-llvm --json liba.rlib").expect(0).json();
    assert!(text(&report["parts"][0]["name"]).ends_with(".rcgu.o, section .llvmbc"), "{report}");
}

#[test]
fn a_fault_in_a_container_has_its_bit_in_the_whole_file() {
    let sandbox = Sandbox::new();
    let module = std::fs::read(crate::sandbox::in_checkout(
        "harness/cli/tests/data/damaged/branch-target.bc",
    ))
    .unwrap();
    let words = |numbers: &[usize]| {
        numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect::<Vec<_>>()
    };
    let size = module.len();
    let part = [
        b"DXIL".to_vec(),
        words(&[size + 24, 0x60, size / 4 + 6]),
        b"DXIL".to_vec(),
        words(&[0x100, 16, size]),
    ]
    .concat();
    let dxbc = [b"DXBC".to_vec(), vec![0; 16], words(&[1, size + 68, 1, 36]), part, module.clone()]
        .concat();
    let metallib = [b"MTLB".to_vec(), vec![0; 68], words(&[88, 0, size, 0]), module].concat();
    for (file, start, name) in [(&dxbc, 68, "part DXIL: "), (&metallib, 88, "bitcode: ")] {
        sandbox.write("shader", file);
        let problem = sandbox.run("check --json shader").expect(1).json()["problems"][0].take();
        assert_eq!(count(&problem, "bit"), start * 8 + 13708);
        assert!(text(&problem["message"]).starts_with(name), "{problem}");
        for length in [30, 60, 200] {
            sandbox.write("shader", &file[..length]);
            sandbox.run("check shader").expect(1).says("error[container]");
        }
    }
}

#[test]
fn any_other_file_is_named_for_what_it_seems_to_be() {
    let sandbox = Sandbox::new();
    for (contents, words) in [
        (&b"define void @f() {\r\n  ret void\r\n}\r\n"[..], "text: LLVM IR"),
        (b"abc\n", "text"),
        (b"\x03\x02\x23\x07\0\0\x01\0\0\0\0\0", "a SPIR-V module"),
        (b"BC\xef\xbf\xbd\xef\xbf\xbd5\x14\0\0", "bitcode that was saved as UTF-8 text"),
    ] {
        sandbox.write("file", contents);
        sandbox.run("check file").expect(1).says(&format!("the file seems to be {words}"));
    }
    sandbox.run("dump file").expect(1).says("saved as UTF-8");
}
