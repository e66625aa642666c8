//! Enums, traits, closures, futures, panics and 128-bit numbers.

use std::collections::BTreeMap;
use std::fmt::Display;

pub enum Word {
    Number(i128),
    Text(String),
    End,
}

pub fn count(words: &[Word], show: &dyn Fn(&dyn Display) -> String) -> BTreeMap<String, f64> {
    let mut counts = BTreeMap::new();
    for word in words {
        let key = match word {
            Word::Number(number) => show(&(number * 3)),
            Word::Text(text) => show(text),
            Word::End => break,
        };
        *counts.entry(key).or_default() += 0.5;
    }
    counts
}

pub fn later(cell: &std::sync::atomic::AtomicU8) -> Box<dyn Future<Output = u8> + '_> {
    Box::new(async { std::future::ready(cell.swap(1, std::sync::atomic::Ordering::AcqRel)).await })
}
