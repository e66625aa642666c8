//! Ways to spoil an answer.

use bitparity_model::Bytes;
use bitparity_spirv::{Decoration, Op};
use serde_json::{Value, json};

/// Edits every value that has this key, at any depth.
pub(super) fn each(answer: &mut Value, key: &str, edit: &dyn Fn(&mut Value)) {
    match answer {
        Value::Array(items) => items.iter_mut().for_each(|item| each(item, key, edit)),
        Value::Object(map) => {
            for (own, value) in map {
                if own == key { edit(value) } else { each(value, key, edit) }
            }
        }
        _ => {}
    }
}

pub(super) fn double(number: &mut Value) {
    if let Some(own) = number.as_u64() {
        *number = own.wrapping_mul(2).into();
    }
}

pub(super) fn lengthen(text: &mut Value) {
    if let Value::String(text) = text {
        text.push('x');
    }
}

/// Makes an outcome that was accepted a rejection.
pub(super) fn refuse(outcome: &mut Value, kind: &str) {
    if outcome.get("accepted").is_some() {
        *outcome = json!({"rejected": {"kind": kind, "message": "planted"}});
    }
}

/// Makes an outcome that was a rejection this value.
pub(super) fn accept(outcome: &mut Value, value: Value) {
    if outcome.get("rejected").is_some() {
        *outcome = json!({"accepted": value});
    }
}

fn bytes(hex: &mut Value, edit: impl Fn(&mut Vec<u8>)) {
    if let Ok(Bytes(mut bytes)) = serde_json::from_value(hex.clone()) {
        edit(&mut bytes);
        *hex = json!(Bytes(bytes));
    }
}

/// Flips one bit in the middle of a file.
pub(super) fn flip(hex: &mut Value) {
    bytes(hex, |bytes| {
        let middle = bytes.len() / 2;
        bytes.iter_mut().skip(middle).take(1).for_each(|byte| *byte ^= 1);
    });
}

/// Edits the words of each instruction with this opcode, in the SPIR-V module of an answer.
pub(super) fn instructions(answer: &mut Value, op: Op, edit: fn(&mut [u32])) {
    let Some(module) = answer.pointer_mut("/module/accepted") else { return };
    bytes(module, |bytes| {
        let mut words: Vec<_> =
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let mut at = 5;
        while let Some(&first) = words.get(at) {
            let end = (at + (first >> 16).max(1) as usize).min(words.len());
            if first & 0xffff == op as u32 {
                edit(&mut words[at..end]);
            }
            at = end;
        }
        *bytes = words.into_iter().flat_map(u32::to_le_bytes).collect();
    });
}

/// Changes large constants, which are no array's length.
pub(super) fn constants(answer: &mut Value) {
    instructions(answer, Op::Constant, |words| words[3] ^= u32::from(words[3] > 2000));
}

/// A stride that is too large is still valid.
pub(super) fn strides(answer: &mut Value) {
    instructions(answer, Op::Decorate, |words| {
        if words[2] == Decoration::ArrayStride as u32 {
            words[3] *= 2;
        }
    });
}

/// Changes the values in an answer, and keeps its shape and its verdicts.
pub(super) fn spoil_all(answer: &mut Value) {
    for key in ["abi_align", "widest_native", "code", "enter"] {
        each(answer, key, &|number| {
            if let Some(own) = number.as_u64() {
                *number = (own + 1).into();
            }
        });
    }
    each(answer, "text", &lengthen);
    each(answer, "long", &|long| bytes(long, |long| long.push(1)));
    each(answer, "bytes", &flip);
    each(answer, "error", &|error| *error = Value::Null);
    if let Some(file) = answer.pointer_mut("/accepted/file") {
        return bytes(file, |file| file[4] = 0xff);
    }
    if let Some(module) = answer.pointer_mut("/module/accepted") {
        return bytes(module, |module| module[4] = 0xff);
    }
    each(answer, "accepted", &|value| match value {
        Value::String(text) if text.starts_with("llvm.") => lengthen(value),
        Value::String(text) if text.is_empty() || text.ends_with('\n') => {
            *text += "@planted = global i8 0\n";
        }
        Value::Object(module) if module.is_empty() || module.contains_key("types") => {
            *value = json!({"types": ["float"], "variables": [{"symbol": {"name": "planted"}}]});
        }
        _ => flip(value),
    });
}
