//! Times our reader and writer beside LLVM's and two crates', in one process on the same files,
//! and prints the ratios as Markdown. A result counts only if its checksum, or its bytes, are right.

#![allow(unsafe_code)]

mod contenders;
mod llvm;
mod modules;
mod outcome;
mod race;
mod script;

use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use bitparity_protocol::file::Digest;
pub(crate) use outcome::Outcome;
use race::race;
use script::Script;

fn decoding(
    decode: fn(&[u8]) -> Outcome<Digest>,
    file: &[u8],
    expected: Digest,
) -> Outcome<Duration> {
    let started = Instant::now();
    let digest = std::panic::catch_unwind(|| decode(file)).map_err(|_| "it panics")??;
    let time = started.elapsed();
    if digest == expected { Ok(time) } else { Err("its checksum differs".into()) }
}

type Encode = fn(&Script<'_>, &mut dyn FnMut(&[u8])) -> Outcome<()>;

fn encoding(encode: Encode, script: &Script<'_>, expected: &[u8]) -> Outcome<Duration> {
    let (started, mut time) = (Instant::now(), None);
    encode(script, &mut |file| time = Some(started.elapsed()).filter(|_| file == expected))?;
    time.ok_or("its bytes differ".into())
}

fn rate(file: &[u8], time: Duration) -> f64 {
    file.len() as f64 / 1e6 / time.as_secs_f64()
}

/// Prints one file's line, and returns our decode and encode ratios.
fn compare(name: &str, file: &[u8], failures: &mut Vec<String>) -> Outcome<[f64; 2]> {
    let (script, digest) = (Script::of(file)?, llvm::decode(file)?);
    let inline_blobs = contenders::with_blobs_as_operands(digest, &script);
    let [llvm_read, read, bitcode, bitstream] = race([
        &|| decoding(llvm::decode, file, digest),
        &|| decoding(contenders::decode, file, digest),
        &|| decoding(contenders::decode_with_llvm_bitcode, file, digest),
        &|| decoding(contenders::decode_with_llvm_bitstream, file, inline_blobs),
    ]);
    let [llvm_write, write] = race([&|| encoding(llvm::encode, &script, file), &|| {
        encoding(contenders::encode, &script, file)
    }]);
    let (llvm_read, llvm_write) = (llvm_read?, llvm_write?);
    let ours = [llvm_read.div_duration_f64(read?), llvm_write.div_duration_f64(write?)];
    let [bitcode, bitstream] =
        [("llvm-bitcode", bitcode), ("llvm-bitstream", bitstream)].map(|(who, time)| {
            time.map(|time| format!("{:.2}", llvm_read.div_duration_f64(time))).unwrap_or_else(
                |why| {
                    failures.push(format!("- `{who}` fails on {name}: {why}"));
                    "fails".into()
                },
            )
        });
    println!(
        "| {name} | {:.1} | {} | {:016x} | {:.0} | **{:.2}** | {bitcode} | {bitstream} | {:.0} | **{:.2}** |",
        file.len() as f64 / 1e6,
        digest.records,
        digest.checksum,
        rate(file, llvm_read),
        ours[0],
        rate(file, llvm_write),
        ours[1],
    );
    Ok(ours)
}

/// Prints how the time for each byte changes when the file's blocks are there ten times.
fn scale(name: &str, file: &[u8]) -> Outcome<()> {
    let large = [&file[..4], &file[4..].repeat(10)].concat();
    let (script, large_script) = (Script::of(file)?, Script::of(&large)?);
    let (digest, large_digest) = (llvm::decode(file)?, llvm::decode(&large)?);
    let [read, large_read, write, large_write, llvm_write, large_llvm_write] = race([
        &|| decoding(contenders::decode, file, digest),
        &|| decoding(contenders::decode, &large, large_digest),
        &|| encoding(contenders::encode, &script, file),
        &|| encoding(contenders::encode, &large_script, &large),
        &|| encoding(llvm::encode, &script, file),
        &|| encoding(llvm::encode, &large_script, &large),
    ]);
    println!(
        "\nWith {name} ten times over ({:.0} MB), decoding takes {:.1} times as long, \
         and encoding {:.1} times (LLVM's: {:.1}).",
        large.len() as f64 / 1e6,
        large_read?.div_duration_f64(read?),
        large_write?.div_duration_f64(write?),
        large_llvm_write?.div_duration_f64(llvm_write?),
    );
    Ok(())
}

fn main() -> Outcome<()> {
    let mut files = Vec::new();
    let is_of_modules = env::args().any(|argument| argument == "--modules");
    for path in env::args().skip(1 + usize::from(is_of_modules)) {
        let file = fs::read(&path).map_err(|error| format!("{path}: {error}"))?;
        files.push((Path::new(&path).file_name().unwrap_or_default().display().to_string(), file));
    }
    let (first_name, first) = match &files[..] {
        [(_, with_debug), (_, without)] if is_of_modules => {
            return modules::table(with_debug, without);
        }
        [first, ..] if !is_of_modules => first,
        _ => return Err("usage: bitparity-bench FILE... | --modules WITH_DEBUG WITHOUT".into()),
    };
    println!(
        "| file | MB | records | checksum | LLVM decodes, MB/s | bitparity | llvm-bitcode 0.4.1 | \
         llvm-bitstream 0.0.3 | LLVM encodes, MB/s | bitparity |\n|{}",
        "---|".repeat(10)
    );
    let (mut products, mut failures) = ([1.0; 2], Vec::new());
    for (name, file) in &files {
        let ratios =
            compare(name, file, &mut failures).map_err(|error| format!("{name}: {error}"))?;
        products = [0, 1].map(|index| products[index] * ratios[index]);
    }
    let [decode, encode] = products.map(|product: f64| product.powf(1.0 / files.len() as f64));
    println!("| geometric mean | | | | | **{decode:.2}** | | | | **{encode:.2}** |\n");
    failures.iter().for_each(|failure| println!("{failure}"));
    scale(first_name, first)
}
