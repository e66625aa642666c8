//! Generates programs in LLVM's assembly language that a given release, from 16 to 23, accepts and
//! verifies. It needs no LLVM.
//!
//! ```
//! use bitparity_smith::Config;
//!
//! let program = bitparity_smith::from_seed(7, &Config::new(22));
//! assert!(program.contains("define "));
//! assert!(bitparity_smith::smaller(&program, 0).take(9).all(|(_, smaller)| smaller != program));
//! ```
//!
//! The files in `grammar/` say what a program may hold, with the odd and extreme values of every field.
//! Code does only what a grammar cannot: it tracks types, dominance and names. Each program leaves
//! out a random part of the grammar, so that the rest meets more often.

#![forbid(unsafe_code)]

mod config;
mod dice;
mod expand;
mod grammar;
mod holes;
mod shrink;
mod state;
mod types;

use arbitrary::Unstructured;
pub use config::{Config, RELEASES};
pub use shrink::{smaller, without_lines};

/// The program that a fuzzer's bytes stand for. Once they run out, further choices follow from the
/// first of them.
pub fn generate(bytes: &mut Unstructured<'_>, config: &Config) -> String {
    let mut smith = state::Smith::new(dice::Dice::new(bytes), config);
    smith.module()
}

/// The program with this number.
pub fn from_seed(seed: u64, config: &Config) -> String {
    generate(&mut Unstructured::new(&seed.to_le_bytes()), config)
}

/// A module of a few lines that may or may not break a rule of the parser or the verifier, by its number.
/// Only LLVM can say which.
pub fn near_miss(seed: u64, release: u32) -> String {
    let seed = seed.to_le_bytes();
    let dice = dice::Dice::new(&mut Unstructured::new(&seed));
    state::Smith::new(dice, &Config::new(release)).near_miss()
}
