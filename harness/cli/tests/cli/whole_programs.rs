//! Whole modules, as text and as bitcode, held against each release.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use bitparity_bitstream::{Dialect, Entry, Reader};
use bitparity_cases::facts::REVISION;
use bitparity_cases::module::{SOURCE_FILENAME, Source, ToWrite, WRITE};
use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_ir::bitcode::{self, Form, Producer, ReadOptions};
use bitparity_ir::codes::BLOCKS;
use bitparity_ir::module::AttributeKind;
use bitparity_ir::{Error, Release, convert, text};
use bitparity_model::Bytes;
use bitparity_protocol::file::{LOAD, Loaded, PRINT};
use bitparity_protocol::{Implementation, Outcome};

use crate::oracles::is_installed;
use crate::real_streams::STREAMS;
use crate::sandbox::{BITPARITY, Sandbox, count, in_checkout};

const SOURCES: &str = "harness/cli/tests/data/programs";

/// The files to compare. `BITPARITY_PROGRAMS` names further folders of them, with colons between. It
/// also brings in the tests' own programs for every target, and Rust's standard library.
static FILES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut folders = vec![in_checkout("harness/cli/tests/data/zig")];
    let mut files = vec![STREAMS.join("wrapped.bc"), STREAMS.join("medium.bc")];
    if let Some(more) = env::var_os("BITPARITY_PROGRAMS") {
        let (own, script) = (
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("programs"),
            in_checkout("scripts/real-programs"),
        );
        Sandbox::new().shell(&format!("'{}' '{}'", script.display(), own.display())).expect(0);
        folders.extend(env::split_paths(&more).chain([own]));
        files.extend(Some(STREAMS.join("libstd.bc")).filter(|path| path.exists()));
    }
    for folder in folders {
        let found = Sandbox::new()
            .shell(&format!("find '{}' -name '*.bc' | sort", folder.display()))
            .expect(0)
            .stdout;
        assert!(!found.is_empty(), "{}", folder.display());
        files.extend(found.lines().map(PathBuf::from));
    }
    files
});

struct Llvm {
    program: Program,
    worker: Worker,
    /// The line of the last text that gave its triple.
    triple: Option<String>,
    producer: Producer,
}

impl Llvm {
    fn start(major: u32) -> Option<Self> {
        is_installed(major).then_some(())?;
        let listed = Sandbox::new()
            .run(&format!("oracles --json --llvm {major} --oracle llvm"))
            .expect(0)
            .lines();
        let command = crate::sandbox::text(&listed[0]["worker"]);
        let program = Program {
            path: "sh".into(),
            arguments: vec!["-c".into(), format!("exec {command}").into()],
        };
        let worker = Worker::start(&program, Limits::default()).unwrap();
        let mut producer: Producer = worker.description().version.parse().unwrap();
        producer.revision = worker.description().facts.get(REVISION).unwrap();
        Some(Self { program, worker, triple: None, producer })
    }

    fn assemble(&mut self, text: &str) -> Result<Bytes, String> {
        // LLVM 19 to 21 keep the runtime calls of the first triple for which a process writes.
        let triple = text.lines().find(|line| line.starts_with("target triple")).map(String::from);
        if std::mem::replace(&mut self.triple, triple) != self.triple
            && matches!(self.producer.release.major(), Some(19..=21))
        {
            self.worker = Worker::start(&self.program, Limits::default()).unwrap();
        }
        let input = ToWrite { source: Source::Text(text.into()), revision: String::new() };
        match WRITE.ask(&mut self.worker, &input).map_err(|why| why.to_string())? {
            Outcome::Accepted(file) => Ok(file),
            Outcome::Rejected(rejection) => Err(rejection.message),
        }
    }

    /// The text of each module, unless it does not read and verify the file.
    fn print(&mut self, file: &Bytes) -> Option<Vec<String>> {
        (LOAD.ask(&mut self.worker, file).ok()? == Loaded::Verified).then_some(())?;
        Some(PRINT.ask(&mut self.worker, file).unwrap().unwrap())
    }

    /// Asserts that both sides assemble a text to the same bytes, and gives those.
    fn same_bytes(&mut self, name: &str, text: &str) -> Bytes {
        let theirs = self.assemble(text).unwrap_or_else(|words| panic!("{name}: {words}"));
        let ours = text::parse(text, SOURCE_FILENAME, self.producer.release)
            .and_then(|module| bitcode::write(&module, &self.producer, Form::Stock));
        assert!(
            ours.unwrap_or_else(|error| panic!("{name}: {error}")) == *theirs,
            "{name}: the bytes differ"
        );
        theirs
    }

    /// The same against the tool itself, where this release has one.
    fn same_as_llvm_as(&self, text: &str) {
        let (sandbox, Producer { release, revision, .. }) = (Sandbox::new(), &self.producer);
        let tool = format!("llvm-as-{}", release.major().unwrap());
        if sandbox.shell(&format!("command -v {tool}")).code == 0 {
            sandbox.write("in.ll", text);
            sandbox.shell(&format!("{tool} -preserve-bc-uselistorder=false in.ll")).expect(0);
            sandbox
                .shell(&format!(
                    "$B asm in.ll --release {release} --revision '{revision}' -o - | cmp - in.bc"
                ))
                .expect(0);
        }
    }

    /// Asserts that both sides print a file alike, and that lifting and lowering returns it.
    fn same_text(&mut self, name: &str, file: &Bytes) {
        let theirs = self
            .print(file)
            .unwrap_or_else(|| panic!("{name}: LLVM does not read its own file"))
            .concat();
        let ours = disassemble(file).unwrap_or_else(|error| panic!("{name}: {error}"));
        let [ours, theirs] = [&ours, &theirs].map(|text| lines(text).chain(["the end"]));
        ours.zip(theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{name}"));
        let again = convert(file, None, Form::Schema)
            .and_then(|lifted| convert(&lifted, None, Form::Stock));
        assert!(
            again.unwrap_or_else(|error| panic!("{name}: {error}")) == **file,
            "{name}: it is not returned"
        );
    }
}

fn disassemble(file: &[u8]) -> Result<String, Error> {
    let mut module = bitcode::read(file, ReadOptions::default())?.remove(0).module;
    text::reset_intrinsics(&mut module);
    text::print(&module)
}

/// Without comments and blank lines.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter_map(|line| {
        let mut is_quoted = false;
        line.split(|c| {
            is_quoted ^= c == '"';
            c == ';' && !is_quoted
        })
        .next()
    });
    lines.map(str::trim_end).filter(|line| !line.is_empty())
}

/// From LLVM 23 on, the assembly has indented lines of its own.
fn without_assembly(text: &str) -> String {
    text.split_inclusive('\n')
        .filter(|line| !line.starts_with("module asm") && !line.starts_with("    \""))
        .collect()
}

/// A source, without the lines whose ranges leave this release out.
fn source(name: &str, major: u32) -> String {
    let text = fs::read_to_string(in_checkout(&format!("{SOURCES}/{name}.ll"))).unwrap();
    let is_for_release =
        |line: &str| match line.rsplit_once("; ").and_then(|(_, range)| range.split_once("..")) {
            Some((first, last)) => {
                (first.parse().unwrap_or(0)..=last.parse().unwrap_or(u32::MAX)).contains(&major)
            }
            None => true,
        };
    text.lines()
        .map(|line| if is_for_release(line) { line } else { "" })
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn every_construct_is_written_and_printed_as_each_release_does() {
    let (mut records, mut texts) = (BTreeSet::new(), String::new());
    for major in 16..=23 {
        let Some(mut llvm) = Llvm::start(major) else { continue };
        for name in ["attributes", "globals", "instructions", "metadata"] {
            let (text, name) = (source(name, major), format!("{name} on {major}"));
            let file = llvm.same_bytes(&name, &text);
            llvm.same_text(&name, &file);
            records.extend(kinds_of_record(&file));
            texts += &text;
        }
        llvm.same_as_llvm_as(&source("attributes", major));
        let text = source("unreadable", major);
        llvm.same_bytes(&format!("unreadable on {major}"), &text);
        texts += &text;
    }
    if !(16..=23).all(is_installed) {
        return;
    }
    let words: BTreeSet<_> = texts.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let kinds =
        AttributeKind::all().filter(|kind| Release::all().any(|release| kind.is_in(release)));
    let unused: Vec<_> =
        kinds.map(AttributeKind::word).filter(|word| !words.contains(word)).collect();
    assert_eq!(unused, [""; 0]);
    let blocks = BLOCKS.iter().filter(|block| records.iter().any(|&(id, _)| id == block.id));
    let unwritten = blocks.flat_map(|block| {
        block.records.iter().filter(|record| !records.contains(&(block.id, record.code)))
    });
    let unwritten: Vec<_> =
        unwritten.map(|record| record.name).filter(|name| !name.contains("OLD")).collect();
    assert_eq!(unwritten, NEVER_WRITTEN.split_whitespace().collect::<Vec<_>>());
}

/// The records of summaries, of typed pointers and of releases before 16, other than those with `OLD` in
/// their names. `KIND` and `ATTACHMENT` are here as records of the block of nodes.
const NEVER_WRITTEN: &str = "DEPLIB METADATA_VALUES_UNUSED HASH ENTRY CE_UNOP INST_SELECT INST_CMP \
                             COMBINED_ENTRY KIND ATTACHMENT POINTER";

/// The block and the code of each.
fn kinds_of_record(file: &[u8]) -> Vec<(u32, u32)> {
    let (mut reader, mut kinds) = (Reader::new(file, Dialect::Standard).unwrap(), Vec::new());
    loop {
        let block = reader.block();
        match reader.read().unwrap() {
            Some(Entry::Record(record)) => kinds.extend(block.map(|block| (block, record.code))),
            Some(_) => {}
            None => return kinds,
        }
    }
}

#[test]
fn the_example_adds_a_function_that_llvm_verifies() {
    let (sandbox, example) =
        (Sandbox::new(), Path::new(BITPARITY).with_file_name("examples/add_function"));
    sandbox.compile("int g(void); int f(void) { return g() + g(); }", "-g -emit-llvm", "in.bc");
    sandbox
        .shell(&format!("'{}' in.bc out.bc", example.display()))
        .expect(0)
        .says("\"f\" makes 2 calls");
    sandbox
        .llvm_tool("opt", "-passes=verify -S out.bc")
        .expect(0)
        .says("%product = mul nsw i32 %0, 2");
}

#[test]
fn real_programs_are_written_and_printed_as_each_release_does() {
    let (mut tally, mut with_assembly) = (BTreeMap::<u32, usize>::new(), 0);
    for major in 16..=23 {
        let Some(mut llvm) = Llvm::start(major) else { continue };
        for path in &*FILES {
            let name = format!("{} on {major}", path.display());
            for text in llvm.print(&Bytes(fs::read(path).unwrap())).unwrap_or_default() {
                // The oracle has assemblers and `llvm-as` has none, so only that writes no symbol table.
                let rest = without_assembly(&text);
                if rest != text {
                    // Some releases end their process on assembly that is not valid.
                    llvm.assemble(&text).into_iter().for_each(|file| llvm.same_text(&name, &file));
                    llvm.same_as_llvm_as(&text);
                    with_assembly += 1;
                }
                let file = llvm.same_bytes(&name, &rest);
                llvm.same_text(&name, &file);
                *tally.entry(major).or_default() += 1;
            }
        }
        assert!(tally[&major] >= if major < 22 { 1 } else { 3 }, "{tally:?}");
    }
    // The test harness would swallow `eprintln!`.
    writeln!(
        std::io::stderr(),
        "of {} files, each release reads, and we match: {tally:?}; {with_assembly} times without `module asm`",
        FILES.len()
    )
    .unwrap();
}

#[test]
fn the_commands_take_what_clang_writes() {
    let (sandbox, source) = (Sandbox::new(), in_checkout(&format!("{SOURCES}/classes.cpp")));
    let llvm = Llvm::start(22).expect("it is linked");
    let clang = format!("-std=c++20 -O1 -g -emit-llvm '{}'", source.display());
    sandbox.llvm_tool("clang", &format!("{clang} -S -o in.ll")).expect(0);
    sandbox.llvm_tool("llvm-as", "-preserve-bc-uselistorder=false in.ll -o llvm.bc").expect(0);
    let options =
        format!("--release {} --revision '{}'", llvm.producer.release, llvm.producer.revision);
    sandbox.shell(&format!("$B asm in.ll {options} -o - | cmp - llvm.bc")).expect(0);

    sandbox.llvm_tool("clang", &format!("{clang} -c -o in.bc")).expect(0);
    let theirs = sandbox.llvm_tool("llvm-dis", "in.bc -o -").expect(0).stdout;
    for command in ["$B dis - < in.bc", "$B convert in.bc --to stock -o - | $B dis -"] {
        assert!(lines(&sandbox.shell(command).expect(0).stdout).eq(lines(&theirs)), "{command}");
    }

    sandbox.llvm_tool("clang", &format!("{clang} -flto=thin -c -o thin.bc")).expect(0);
    sandbox
        .run("convert thin.bc --to stock -o lost.bc")
        .expect(1)
        .says("a summary for LTO would be lost");
    sandbox.run("dis thin.bc -o thin.ll").expect(0).says("a summary for LTO");
    sandbox.run("dis in.ll").expect(1).says("in.ll: ");
}

#[test]
fn a_build_with_a_suffix_in_its_version_is_matched() {
    let sandbox = Sandbox::new();
    let library =
        sandbox.shell("ls \"$(rustc --print sysroot)\"/lib/libLLVM.so.*-rust-*").expect(0).stdout;
    let run = format!("run module --llvm '{}' --seed 77 --cases 300 --json", library.trim());
    let features = &sandbox.run(&run).expect(0).json()["targets"][0]["features"];
    assert!(count(features, "bytes.from-text") > 10, "{features}");
}

#[test]
fn a_name_is_widened_as_the_char_of_its_writer_is() {
    // C converts a signed -1 to the largest unsigned number, and an unsigned 255 to 255.
    for (signed_char, operand) in [(true, "4294967295"), (false, "255")] {
        let (sandbox, mut producer) = (Sandbox::new(), "22".parse::<Producer>().unwrap());
        producer.signed_char = signed_char;
        let module =
            text::parse("@g = global i8 0, section \"\\FF\"", "in.ll", producer.release).unwrap();
        let file = bitcode::write(&module, &producer, Form::Stock).unwrap();
        sandbox.write("in.bc", &file);
        sandbox
            .llvm_tool("llvm-bcanalyzer", "--dump in.bc")
            .expect(0)
            .says(&format!("<SECTIONNAME op0={operand}/>"));
        sandbox.llvm_tool("llvm-dis", "in.bc -o -").expect(0).says("section \"\\FF\"");
        assert_eq!(convert(&file, None, Form::Stock).unwrap(), file);
    }
}

#[test]
fn a_folder_of_modules_for_several_targets_is_valid_whichever_comes_first() {
    let Some(llvm) = Llvm::start(19) else { return };
    let (sandbox, Producer { release, revision, .. }) = (Sandbox::new(), llvm.producer);
    for triple in ["x86_64-pc-linux-gnu", "nvptx64-nvidia-cuda"] {
        sandbox.write(
            "in.ll",
            format!(
                "target datalayout = \"e\" target triple = \"{triple}\" declare void @__divti3()"
            ),
        );
        sandbox.shell(&format!("mkdir -p all; $B asm in.ll --release {release} --revision '{revision}' -o all/{triple}.bc")).expect(0);
    }
    sandbox.run("check all --llvm 19").expect(0);
}
