//! `check` on folders.

use std::fs::File;

use crate::sandbox::{Sandbox, text};

#[test]
fn links_are_followed_and_each_folder_is_taken_once() {
    let sandbox = Sandbox::linked_only();
    let script = "mkdir in away; cp $DATA/damaged/intact.bc in; cp $DATA/damaged/truncated.bc away
        ln -s ../away in/first; ln -s ../away in/second; ln -s .. away/up; ln -s . in/self
        $B check --json in";
    let ran = sandbox.shell(script).expect(1).says("1 valid, 1 invalid, 0 not examined");
    let reports = ran.lines();
    let files: Vec<_> = reports.iter().map(|report| text(&report["file"])).collect();
    assert_eq!(files, ["in/first/truncated.bc", "in/intact.bc"]);
}

#[test]
fn what_is_named_as_bitcode_and_cannot_be_read_is_exit_2() {
    for (make, code, words) in [
        ("ln -s gone in/a.bc", 2, "in/a.bc: not examined: it is a link to nothing"),
        ("ln -s gone.o in/link", 2, "in/link: not examined"),
        ("ln -s a.BC in/a.BC", 2, "in/a.BC: not examined"),
        ("mkfifo in/pipe.bc", 2, "in/pipe.bc: not examined: it is no regular file"),
        ("touch in/EMPTY.BC", 1, "in/EMPTY.BC: INVALID"),
        ("ln -s gone in/notes.txt", 0, "passed over in/notes.txt: it is a link to nothing"),
        ("(head -c 8 /dev/zero; tail -c +9 in/intact.bc) > in/z.o", 1, "in/z.o: INVALID"),
        ("ar rcS a in/intact.bc; sed 1s/arch/arxh/ a > in/lib.a", 2, "in/lib.a: NOT EXAMINED"),
        ("touch e.bc; ar rcS in/lib.a in/intact.bc e.bc", 1, "member e.bc: "),
        ("touch e.bc; ar rcST in/lib.a e.bc", 1, "e.bc: "),
        ("tar cf in/all.tar in/intact.bc", 0, "passed over in/all.tar: it is compressed or packed"),
        ("echo | gzip > in/log.gz", 0, "passed over in/log.gz: it is compressed"),
    ] {
        let script = format!("mkdir in; cp $DATA/damaged/intact.bc in; {make}; $B check in");
        Sandbox::linked_only()
            .shell(&script)
            .expect(code)
            .says(words)
            .never_says("hold no bitstream");
    }
}

#[test]
fn unrelated_files_are_not_read_whole() {
    let sandbox = Sandbox::linked_only();
    sandbox.shell("mkdir in; cp $DATA/damaged/intact.bc in").expect(0);
    sandbox.compile("int a;", "", "in/elf.o");
    sandbox.compile("int a;", "-target wasm32", "in/a.wasm");
    // A custom section of 2^30 bytes, and a member of as many.
    sandbox
        .write("in/a.wasm", [&sandbox.bytes("in/a.wasm")[..], b"\0\x80\x80\x80\x80\x04"].concat());
    sandbox.write("in/lib.a", format!("!<arch>\n{:48}{:<10}`\n", "data/", 1 << 30));
    sandbox.write("in/film", "moving pictures");
    sandbox.write("in/mesh.obj", "v 1 2 3\n".repeat(1000));
    sandbox.write("in/other.o", "no known format");
    for name in ["elf.o", "a.wasm", "lib.a", "film", "mesh.obj", "other.o"] {
        let file = File::options().write(true).open(sandbox.path("in").join(name)).unwrap();
        file.set_len(file.metadata().unwrap().len() + (1 << 30)).unwrap();
    }
    let ran = sandbox.shell("ulimit -d 200000; $B check --no-llvm --jobs 1 in");
    ran.expect(0).says("6 files in the folders hold no bitstream");
}
