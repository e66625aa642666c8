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

const SOURCE: &str = "int a(int x) { return x + 1; }";

/// The last module in the file with its first block's length made too long.
fn damaged(mut file: Vec<u8>) -> Vec<u8> {
    let start = file.windows(6).rposition(|bytes| bytes == b"BC\xc0\xde\x35\x14").unwrap();
    file[start + 10] = 1;
    file
}

#[test]
fn webassembly_headers_and_code_for_devices_open_and_a_fault_in_them_is_seen() {
    let sandbox = Sandbox::new();
    sandbox.compile(SOURCE, "-emit-llvm", "a.bc");
    sandbox.compile(SOURCE, "-target wasm32 -fembed-bitcode", "wasm.o");
    sandbox.compile(SOURCE, "-flto", "lto.o");
    sandbox.llvm_tool("llvm-ar", "--format=bigarchive rc aix.a lto.o").expect(0);
    let image = "--image=file=a.bc,triple=amdgcn-amd-amdhsa,kind=hip";
    sandbox.llvm_tool("llvm-offload-binary", &format!("-o images {image} {image}")).expect(0);
    let embed = "-Xclang -fembed-offload-object=images";
    sandbox.compile(SOURCE, embed, "offload.o");
    sandbox.compile(SOURCE, "", "plain.o");
    sandbox.llvm_tool("llvm-objcopy", "--add-section .mine=a.bc plain.o data.o").expect(0);
    let module = sandbox.bytes("a.bc");
    let header = [1, 60, module.len() as u64, 4].map(u64::to_le_bytes).concat();
    let core = sandbox.bytes("wasm.o");
    let length = [core.len() as u8 | 0x80, (core.len() >> 7) as u8];
    sandbox.write("component", [&b"\0asm\x0d\0\x01\0\x01"[..], &length, &core].concat());
    sandbox.write("bundle", [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &header, b"gfx9", &module].concat());
    for (file, names) in [
        ("wasm.o", &["section .llvmbc"][..]),
        ("component", &["the module at byte 11, section .llvmbc"]),
        ("aix.a", &["member lto.o"]),
        ("offload.o", &["section .llvm.offloading, image 1", "section .llvm.offloading, image 2"]),
        ("bundle", &["image gfx9"]),
    ] {
        assert_eq!(parts(&sandbox, file), names);
        sandbox.write("in/damaged", damaged(sandbox.bytes(file)));
        sandbox.run("check in").expect(1).says(names[names.len() - 1]);
    }
    sandbox.llvm_tool("llvm-objcopy", "--compress-sections .mine=zlib data.o small.o").expect(0);
    assert_eq!(parts(&sandbox, "data.o"), ["section .mine"]);
    sandbox.run("check --json small.o").expect(0).says("section .mine");

    // Under LTO the images are still the value of a variable.
    sandbox.compile(SOURCE, &format!("-flto {embed}"), "host.o");
    sandbox.run("check host.o").expect(0);
    sandbox.write("images", damaged(sandbox.bytes("images")));
    sandbox.compile(SOURCE, &format!("-flto {embed}"), "host.o");
    sandbox.run("check host.o").expect(1).says("variable @llvm.embedded.object: image 2: ");

    for target in ["x86_64-linux-gnu", "arm64-apple-macos14", "x86_64-pc-windows-msvc"] {
        sandbox.compile(SOURCE, &format!("-target {target} -gmodules -xc-header"), "a.pch");
        let report = sandbox.run("check --json a.pch").expect(0).json();
        assert!(text(&report["parts"][0]["name"]).ends_with("clangast"), "{report}");
        assert!(count(&report, "records") > 100);
    }
}

#[test]
fn the_section_of_a_fat_object_must_be_what_llvm_reads() {
    let sandbox = Sandbox::new();
    sandbox.compile(SOURCE, "-flto", "a.bc");
    sandbox.compile(SOURCE, "", "plain.o");
    let (module, zeros) = (&sandbox.bytes("a.bc")[..], &[0; 64][..]);
    for pieces in [&[module][..], &[module, module], &[zeros, module], &[module, zeros], &[zeros]] {
        let code = (pieces != [module]).into();
        sandbox.write("section", pieces.concat());
        sandbox.llvm_tool("llvm-lto2", "dump-symtab section").expect(code);
        sandbox.llvm_tool("llvm-objcopy", "--add-section .llvm.lto=section plain.o a.o").expect(0);
        sandbox.run("check a.o").expect(code);
    }
}

#[test]
fn a_compressed_section_and_a_thin_archive_give_the_records_of_their_module() {
    let sandbox = Sandbox::new();
    sandbox.compile(SOURCE, "-emit-llvm", "a.bc");
    sandbox.compile(SOURCE, "", "plain.o");
    sandbox.llvm_tool("llvm-objcopy", "--add-section .llvmbc=a.bc plain.o whole.o").expect(0);
    for format in ["zlib", "zstd"] {
        let compress = format!("--compress-sections .llvmbc={format} whole.o {format}.o");
        sandbox.llvm_tool("llvm-objcopy", &compress).expect(0);
        assert!(sandbox.bytes(&format!("{format}.o")).len() < sandbox.bytes("whole.o").len());
    }
    sandbox.shell("mkdir lib").expect(0);
    sandbox.llvm_tool("llvm-ar", "rc --thin lib/thin.a plain.o a.bc").expect(0);
    let reports = sandbox.run("check --json a.bc zlib.o zstd.o lib/thin.a").expect(0).lines();
    assert!(reports.iter().all(|report| report["checksum"] == reports[0]["checksum"]));
    assert_eq!(reports[3]["parts"][0]["name"], "member ../a.bc");

    sandbox.write("a.bc", damaged(sandbox.bytes("a.bc")));
    sandbox.run("check lib/thin.a").expect(1).says("member ../a.bc: bit ");
    sandbox
        .shell("$B check - < lib/thin.a")
        .expect(2)
        .says("folder of its thin archive is not known");
    sandbox.shell("rm a.bc; $B check lib").expect(2).says("member ../a.bc is another file, which");
    sandbox.shell("mkfifo a.bc; $B check lib").expect(2).says("member ../a.bc is no regular file");

    // The size that the section claims to unpack to.
    let mut bomb = sandbox.bytes("zlib.o");
    let size = count(&reports[1]["parts"][0], "bytes");
    let at = bomb.windows(8).position(|bytes| bytes == size.to_le_bytes()).unwrap();
    bomb[at + 5] = 1;
    sandbox.write("bomb.o", bomb);
    sandbox.run("check bomb.o").expect(2).says("past the limit of 1024 MiB");
}

#[test]
fn what_holds_bitcode_and_is_not_opened_is_exit_2_with_its_name() {
    let sandbox = Sandbox::new();
    let bundle =
        |contents| format!("__attribute__((section(\"__LLVM,__bundle\"))) char b[] = {contents};");
    sandbox.compile(&bundle("\"xar!...\""), "-target arm64-apple-macos14", "bundle.o");
    sandbox.compile(SOURCE, "-fembed-bitcode", "headless.o");
    sandbox.write("headless.o", [&[0; 4], &sandbox.bytes("headless.o")[4..]].concat());
    sandbox.write("packed", b"CCOB\x02\0\x01\0 and so on");
    sandbox.shell("gzip < $DATA/damaged/intact.bc > a.bc.gz").expect(0);
    for (file, words) in [
        ("bundle.o", "section __bundle is a xar archive"),
        ("headless.o", "has bitcode in it"),
        ("packed", "a compressed offload bundle"),
        ("a.bc.gz", "compressed with gzip"),
    ] {
        let script =
            format!("rm -rf in; mkdir in; cp {file} $DATA/damaged/intact.bc in; $B check in");
        let ran = sandbox.shell(&script).expect(2).says(words).never_says("hold no bitstream");
        ran.says(&format!("in/{file}: NOT EXAMINED")).says("1 valid, 0 invalid, 1 not examined");
    }
    for command in ["dump bundle.o", "diff bundle.o bundle.o", "reduce bundle.o -o small"] {
        sandbox.run(command).expect(2).says("not examined: section __bundle");
    }
    // `-fembed-bitcode=marker` leaves a zero there.
    sandbox.compile(&bundle("{0}"), "-target arm64-apple-macos14", "marker.o");
    sandbox.run("check marker.o").expect(1).says("with no bitcode in it");
}

#[test]
fn diff_pairs_members_by_name() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c"] {
        sandbox.compile(
            &format!("int {name}(void) {{ return 1; }}"),
            "-emit-llvm",
            &format!("{name}.o"),
        );
    }
    for members in ["abc.a a.o b.o c.o", "cab.a c.o a.o b.o", "bc.a b.o c.o"] {
        sandbox.llvm_tool("llvm-ar", &format!("rc {members}")).expect(0);
    }
    sandbox.run("diff --meaning abc.a cab.a").expect(0);
    sandbox
        .run("diff abc.a bc.a")
        .expect(1)
        .says("part ; member a.o")
        .says("meaning: 1; of encoding: 0");
    sandbox.compile("int b(void) { return 2; }", "-emit-llvm", "b.o");
    sandbox.llvm_tool("llvm-ar", "r cab.a b.o").expect(0);
    let changes = sandbox.run("diff --json abc.a cab.a").expect(1).lines();
    assert!(changes.len() == 1 && changes[0]["part"] == "member b.o", "{changes:?}");
    sandbox.run("diff abc.a cab.a").expect(1).says("meaning: member b.o: MODULE_BLOCK");
}
