//! The records of symbols, as any release may have written them and as none has.

use arbitrary::Unstructured;

use crate::draw::Draw;
use crate::module::table::{Probe, TypeTable};

const SECTION_NAME: u32 = 5;
const VARIABLE: u32 = 7;
const FUNCTION: u32 = 8;
const STRINGS: &str = "abcdefgh";

/// Types 0 to 4 are `i8`, `i8 ()`, a typed pointer to each, and `ptr`.
fn types() -> Vec<(u32, Vec<u64>)> {
    vec![
        (1, vec![5]),
        (7, vec![8]),
        (21, vec![0, 0]),
        (8, vec![0, 3]),
        (8, vec![1, 0]),
        (25, vec![0]),
    ]
}

pub(super) fn symbols(u: &mut Unstructured<'_>) -> TypeTable {
    let version = u.pick(&[2, 1, 2, 1, 0, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 3]);
    let mut table = TypeTable { records: types(), ..TypeTable::default() };
    table.version = Some(version);
    table.strings = (version == 2).then(|| STRINGS.into());
    table.symbols.push(Probe::Record(SECTION_NAME, vec![b's'.into()]));
    if u.one_in(4) {
        table.symbols.push(Probe::Record(3, "e-P2".bytes().map(u64::from).collect()));
    }
    for id in 0..u64::from(u.range(1, 2)) {
        let (code, mut operands) = if u.one_in(2) { function(u) } else { variable(u) };
        // Each release has added operands at the end.
        let least = if code == FUNCTION { 8 } else { 6 };
        if u.one_in(2) {
            operands.truncate(u.range(least - 1, operands.len() as u32) as usize);
        }
        if version == 2 {
            let length = u.pick(&[2, 1, 0, 3, STRINGS.len() as u64 - 3 * id, 2, 1, 9]);
            operands.splice(..0, [3 * id, length]);
        } else if !u.one_in(4) {
            table.names.push((id, format!("n{id}")));
        }
        table.symbols.push(Probe::Record(code, operands));
    }
    table
}

/// Mostly 0; else any value of an enumeration that ends at `last`, or the one after.
fn seldom(u: &mut Unstructured<'_>, last: u32) -> u64 {
    if u.one_in(3) { u.range(0, last + 1).into() } else { 0 }
}

fn linkage(u: &mut Unstructured<'_>) -> u64 {
    u.range(0, 20).into()
}

fn alignment(u: &mut Unstructured<'_>) -> u64 {
    u.pick(&[0, 1, 3, 0, 32, 33, 0, 4, 5, 2, 7, 34])
}

fn section(u: &mut Unstructured<'_>) -> u64 {
    u.pick(&[0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2])
}

fn variable(u: &mut Unstructured<'_>) -> (u32, Vec<u64>) {
    // Without the flag 2, the type is that of the address.
    let (ty, flags) = match u.range(0, 15) {
        ..10 => (0, 2 | u.pick(&[0, 0, 1, 0xff_ffff]) << 2),
        10..14 => (2, 0),
        _ => (u.range(0, 5).into(), 0),
    };
    // No value has the id 98.
    let initializer = if u.one_in(32) { 99 } else { 0 };
    let head = [ty, flags | u.bits(1), initializer, linkage(u), alignment(u), section(u)];
    let (visibility, thread_local, unnamed_addr) = (seldom(u, 2), seldom(u, 4), seldom(u, 2));
    let tail =
        [visibility, thread_local, unnamed_addr, seldom(u, 1), seldom(u, 2), 0, 0, u.bits(1)];
    (VARIABLE, [&head[..], &tail].concat())
}

fn function(u: &mut Unstructured<'_>) -> (u32, Vec<u64>) {
    let ty = if u.one_in(8) { u.range(0, 5).into() } else { u.pick(&[1, 1, 3]) };
    let convention = u.pick(&[0, 8, 0, 64, 1023, 0, 9, 0, 0, 1024]);
    let head = [ty, convention, 1, linkage(u), 0, alignment(u), section(u), seldom(u, 2)];
    let tail = [0, seldom(u, 2), 0, seldom(u, 2), 0, 0, 0, u.bits(1), u.pick(&[0, 1, 0xff_ffff])];
    (FUNCTION, [&head[..], &tail].concat())
}
