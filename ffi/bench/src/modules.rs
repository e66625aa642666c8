//! Reads and writes whole modules, beside LLVM.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::time::{Duration, Instant};

use bitparity_ir::bitcode::{self, Form, Producer, ReadOptions};
use bitparity_ir::module::{GlobalKind, Module};

use crate::outcome::Outcome;
use crate::race::race;

unsafe extern "C" {
    safe fn bench_without_verifier();
    safe fn bench_heap() -> usize;
    fn bench_read(file: *const u8, size: usize) -> Option<NonNull<c_void>>;
    fn bench_write(module: NonNull<c_void>, expected: *const u8, size: usize) -> bool;
    fn bench_free(module: NonNull<c_void>);
}

struct Theirs(NonNull<c_void>);

impl Theirs {
    fn read(file: &[u8]) -> Outcome<Self> {
        // SAFETY: the pointer and size are those of a slice, which is not needed afterwards.
        unsafe { bench_read(file.as_ptr(), file.len()) }.map(Self).ok_or("LLVM rejects it".into())
    }

    fn writes(&self, expected: &[u8]) -> bool {
        // SAFETY: the module is alive, and the rest is a slice.
        unsafe { bench_write(self.0, expected.as_ptr(), expected.len()) }
    }
}

impl Drop for Theirs {
    fn drop(&mut self) {
        // SAFETY: the module is ours.
        unsafe { bench_free(self.0) }
    }
}

struct Ours(Module, Producer);

impl Ours {
    fn read(file: &[u8]) -> Outcome<Self> {
        let contents = bitcode::read(file, ReadOptions::default())?.remove(0);
        let mut producer: Producer = contents.producer.trim_start_matches("LLVM").parse()?;
        producer.revision = contents.revision;
        Ok(Self(contents.module, producer))
    }

    fn write(&self) -> Outcome<Vec<u8>> {
        Ok(bitcode::write(&self.0, &self.1, Form::Stock)?)
    }
}

/// What is made is freed after the clock has stopped.
fn timed<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<Duration> {
    let started = Instant::now();
    work().map(|_made| started.elapsed())
}

fn writing(is_right: impl FnOnce() -> bool) -> Outcome<Duration> {
    timed(|| is_right().then_some(()).ok_or("its bytes differ".into()))
}

/// With the bytes of the heap that it holds.
fn weighed<T>(read: impl FnOnce() -> Outcome<T>) -> Outcome<(T, f64)> {
    let before = bench_heap();
    read().map(|module| (module, (bench_heap() - before) as f64))
}

/// A file without debug information, with each function's body there `times` times.
fn repeated(file: &[u8], times: usize) -> Outcome<Vec<u8>> {
    let mut ours = Ours::read(file)?;
    let module = &mut ours.0;
    let bodies: Vec<_> = module.symbols().filter(|global| global.body.is_some()).cloned().collect();
    for (copy, function) in
        (1..times).flat_map(|copy| bodies.iter().map(move |function| (copy, function)))
    {
        let (name, pointer) =
            (format!("{}.{copy}", function.name.lossy()), module.constants[function.address].ty);
        let id = module.add_global(GlobalKind::Function, name, function.ty, pointer);
        let global = &mut module.globals[id];
        (global.body, global.attributes, global.personality) =
            (function.body.clone(), function.attributes, function.personality);
    }
    ours.write()
}

fn compare(name: &str, file: &[u8]) -> Outcome<()> {
    let ((theirs, their_heap), (ours, heap)) =
        (weighed(|| Theirs::read(file))?, weighed(|| Ours::read(file))?);
    let [their_read, read, their_write, write] = race([
        &|| timed(|| Theirs::read(file)),
        &|| timed(|| Ours::read(file)),
        &|| writing(|| theirs.writes(file)),
        &|| writing(|| ours.write().is_ok_and(|written| written == file)),
    ]);
    let (their_read, their_write) = (their_read?, their_write?);
    println!(
        "| {name} | {:.1} | {} | **{:.2}** | {} | **{:.2}** | {:.0} | **{:.2}** |",
        file.len() as f64 / 1e6,
        their_read.as_millis(),
        their_read.div_duration_f64(read?),
        their_write.as_millis(),
        their_write.div_duration_f64(write?),
        their_heap / 1e6,
        heap / their_heap,
    );
    Ok(())
}

/// Takes one program with its debug information and without, each as LLVM's C API writes it.
pub(crate) fn table(with_debug: &[u8], without: &[u8]) -> Outcome<()> {
    bench_without_verifier();
    println!(
        "| module | MB | LLVM reads, ms | bitparity | LLVM writes, ms | bitparity | LLVM's heap, MB | bitparity's share |\n|{}",
        "---|".repeat(8)
    );
    let times = (1..)
        .find(|&times| repeated(without, times).map_or(true, |file| file.len() >= 5_000_000))
        .unwrap_or(1);
    compare("with debug information", with_debug)?;
    compare(&format!("without, and each function {times} times"), &repeated(without, times)?)?;

    let large = repeated(without, 10)?;
    let (ours, larger) = (Ours::read(without)?, Ours::read(&large)?);
    let [read, large_read, write, large_write] = race([
        &|| timed(|| Ours::read(without)),
        &|| timed(|| Ours::read(&large)),
        &|| timed(|| ours.write()),
        &|| timed(|| larger.write()),
    ]);
    println!(
        "\nWith each function ten times ({:.1} times the bytes), reading takes {:.1} times as long, and writing {:.1} times.",
        large.len() as f64 / without.len() as f64,
        large_read?.div_duration_f64(read?),
        large_write?.div_duration_f64(write?),
    );
    Ok(())
}
