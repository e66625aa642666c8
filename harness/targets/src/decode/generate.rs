//! Generates files that are wrong, or right in ways that no writer would choose.

use arbitrary::Unstructured;
use bitparity_model::Bytes;

use super::case::{Decode, Wrapper};
use crate::Facts;
use crate::draw::Draw;
use crate::stream::fields::{Field, Form, Spelled, Spelling};
use crate::stream::{Change, Damage, WRAPPER_MAGIC, generate};

pub(super) fn case(u: &mut Unstructured<'_>, facts: &Facts) -> Decode {
    let mut case = match u.range(0, 31) {
        // Here a fuzzer's own mutations reach the reader as they are.
        29 | 30 => return Decode::of_bytes(u.bytes(u.len()).unwrap_or_default()),
        28 => return wrapper_header(u),
        31 if !facts.modules.is_empty() => real_module(u, &facts.modules),
        style => damaged_stream(u, style % 2 == 1),
    };
    if u.one_in(8) {
        case.skip_blocks = (0..u.range(1, 2)).map(|_| u.pick(&[8, 9, 10, 12, 17, 0])).collect();
    }
    if u.one_in(12) {
        let len = u.range(1, 12);
        let bits = u.pick(&[0, 8]);
        case.append.0.extend((0..len).map(|_| u.bits(bits) as u8));
    }
    if u.one_in(10) {
        let size_error = u.pick(&[0, 0, 0, 0, -1, -4, -7, 1, 4, 16, i32::MIN]);
        let (gap, trailer) = (u.pick(&[0, 0, 1, 4, 12]), u.pick(&[0, 4, 12]));
        case.wrapper = Some(Wrapper { gap, trailer, size_error });
    }
    if u.one_in(8) {
        case.cut = if u.one_in(2) { u.range(1, 8) } else { u.range(1, 200) };
    }
    case
}

fn damaged_stream(u: &mut Unstructured<'_>, unruly: bool) -> Decode {
    // A stream takes all the bytes that it is given, so keep the last ones for the damage.
    let for_stream = u.len() - (u.len() / 3).min(48);
    let mut entropy = Unstructured::new(u.bytes(for_stream).unwrap_or_default());
    let stream = generate::for_reading(&mut entropy, unruly);
    let fields = Spelling::of(&stream).fields;
    let count = if fields.is_empty() { 0 } else { u.range(u32::from(!unruly), 2) };
    let damage = (0..count).map(|_| damage(u, &fields)).collect();
    Decode { damage, ..Decode::of(stream) }
}

fn damage(u: &mut Unstructured<'_>, fields: &[Spelled<'_>]) -> Damage {
    // Operands outnumber all other fields, so of several draws take the first that is none.
    let mut chosen = fields[u.index(fields.len())];
    for _ in 0..u.range(0, 3) {
        if matches!(chosen.field, Field::Operand(_)) {
            chosen = fields[u.index(fields.len())];
        }
    }
    let change = match (chosen.form, u.range(0, 3)) {
        (Form::Vbr { width, .. }, 0 | 1) => {
            // Up to, and just past, the chunks that 32 or 64 bits take.
            let limit = u.pick(&[64_u32, 32, 8]).div_ceil((width - 1).max(1));
            let chunks = (limit + 1).saturating_sub(u.range(0, 3)).max(1) as u8;
            Change::Lengthen { chunks, last: u.pick(&[0, 0, 1, u32::MAX]) }
        }
        (Form::Vbr { value, .. } | Form::Fixed { value, .. }, 2) => {
            Change::Set(value.wrapping_add_signed(u.pick(&[1, -1, 2, 32, 1 << 32])))
        }
        (_, 0) => Change::Set(u.boundary(64, 1)),
        (Form::Vbr { .. } | Form::Length, _) if u.one_in(2) => Change::Set(u.boundary(34, 1)),
        _ => Change::Flip(u.range(0, 31)),
    };
    Damage { item: chosen.item, field: chosen.field, change }
}

/// A module that LLVM wrote, with a few bits flipped.
fn real_module(u: &mut Unstructured<'_>, modules: &[Bytes]) -> Decode {
    let mut file = modules[u.index(modules.len())].0.clone();
    for _ in 0..u.range(0, 3).min(file.len() as u32) {
        let bit = u.index(file.len() * 8);
        file[bit / 8] ^= 1 << (bit % 8);
    }
    Decode::of_bytes(&file)
}

/// A header whose stream may overlap it, or start past the end.
fn wrapper_header(u: &mut Unstructured<'_>) -> Decode {
    let mut file = WRAPPER_MAGIC.to_vec();
    for _ in 0..4 {
        file.extend((u.boundary(32, 4) as u32).to_le_bytes());
    }
    file.resize(u.range(4, 48) as usize, 0);
    Decode::of_bytes(&file)
}
