//! Breakpoints in a small library, whose blocks and traps are known.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]
#![allow(unsafe_code)]

use std::ffi::{CString, c_int};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use bitparity_coverage::{Meter, arm};
use bitparity_image::Loaded;

fn build(folder: &Path, name: &str, flag: &str) -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/miniature.cpp");
    let mut compiler = Command::new("c++");
    compiler.args(["-shared", "-fPIC", flag, "-o"]).arg(folder.join(name)).arg(source);
    assert!(compiler.status().unwrap().success());
    folder.join(name)
}

const REFUSED: c_int = 99;

/// How an armed process ends that exits with what the library's reader gives for `argument`.
fn worker(library: &Path, meter: &Meter, argument: c_int) -> ExitStatus {
    let (path, board) = (CString::new(library.to_str().unwrap()).unwrap(), meter.board());
    // SAFETY: no other test runs in this process, the function has this type, and the copy never
    // returns from this block.
    unsafe {
        let pid = libc::fork();
        if pid == 0 {
            libc::prctl(libc::PR_SET_DUMPABLE, 0);
            let handle = libc::dlopen(path.as_ptr(), libc::RTLD_NOW);
            let address = libc::dlsym(handle, c"LLVMParseBitcode".as_ptr());
            let read: extern "C" fn(c_int) -> c_int = std::mem::transmute(address);
            let armed = Loaded::containing(address as usize).map(|loaded| arm(&loaded, &board));
            libc::_exit(if armed == Some(Ok(())) { read(argument) } else { REFUSED });
        }
        let mut status = 0;
        libc::waitpid(pid, &mut status, 0);
        ExitStatus::from_raw(status)
    }
}

fn news(meter: &mut Meter) -> usize {
    let mut count = 0;
    meter.news(|_| count += 1);
    count
}

#[test]
fn marks_outlive_their_workers_and_other_traps_still_kill() {
    let folder = tempfile::tempdir().unwrap();
    let library = build(folder.path(), "plain.so", "-O0");
    let meter = &mut Meter::new(&library).unwrap();
    assert_eq!(meter.reached()[0].unreached, [Some("LLVMParseBitcode")]);

    assert_eq!(worker(&library, meter, 1).code(), Some(10));
    // The entry, the first return, and the epilogue.
    assert_eq!(news(meter), 3);
    assert_eq!(worker(&library, meter, 1).code(), Some(10));
    assert_eq!(news(meter), 0);
    assert_eq!(worker(&library, meter, 2).signal(), Some(libc::SIGTRAP));
    assert!(news(meter) > 0);
    assert_eq!(worker(&library, meter, 3).signal(), Some(libc::SIGSEGV));
    assert!(news(meter) > 0);
    assert_eq!(worker(&library, meter, 4).code(), Some(20));

    let [reader, writer, ..] = meter.reached();
    assert_eq!((reader.reached, reader.unreached.len()), (reader.blocks, 0));
    assert_eq!((writer.blocks, writer.reached), (1, 0));
    assert_eq!(writer.unreached, [Some("LLVMWriteBitcodeToFile")]);

    let other = build(folder.path(), "other.so", "-O2");
    assert_eq!(worker(&other, meter, 1).code(), Some(REFUSED));
    let refusal = Meter::new(&build(folder.path(), "part.so", "-DNO_PARSER")).err().unwrap();
    assert!(refusal.contains("where LLVM's parser is"), "{refusal}");
}
