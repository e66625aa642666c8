//! MLIR's SPIR-V dialect, through `shim/dialect.cpp`.

use std::ffi::c_void;

use bitparity_cases::spirv::{Answer, Ask, Death, Dialect, Printed, Spirv};
use bitparity_model::Bytes;
use bitparity_protocol::{Outcome, Rejection};

use super::isolate::Remains;
use super::words::classified;
use crate::shim::slice;

const REASONS: &[(&str, &str)] = &[
    ("array length greater than 0", "number"),
    ("ArrayStride must be greater than zero", "number"),
    ("integer value too large", "number"),
    ("-bit integer type allowed", "integer-width"),
    ("vector length has to be", "vector-length"),
    ("matrix", "matrix"),
    ("sampled image", "sampled-image"),
    ("recursive struct reference", "struct-name"),
    ("identifier already used", "struct-name"),
    ("offset specification must be given", "layout"),
    ("expected", "syntax"),
    ("unknown", "syntax"),
    ("unbalanced", "syntax"),
    ("unexpected", "syntax"),
    ("invalid", "syntax"),
];

type Ref = *const c_void;

unsafe extern "C" {
    safe fn bp_dialect_new() -> Ref;
    fn bp_dialect_free(context: Ref);
    fn bp_dialect_output(context: Ref, size: *mut usize) -> *const u8;
    fn bp_dialect_parse(context: Ref, text: *const u8, size: usize) -> Ref;
    fn bp_dialect_lay_out(context: Ref, ty: Ref) -> Ref;
    fn bp_dialect_serialize(context: Ref, text: *const u8, size: usize) -> bool;
}

/// Loads the dialect once, and parses nothing.
pub(super) fn prepare() {
    drop(Context(bp_dialect_new()));
}

pub(super) fn work(case: &Spirv, save: &mut dyn FnMut(&Answer)) {
    if let Spirv::Dialect(dialect) = case {
        // Named structs belong to the context, so each case needs its own.
        Context(bp_dialect_new()).work(dialect, save);
    }
}

pub(super) fn answer(case: &Spirv, Remains { answer, words }: Remains) -> Result<Answer, String> {
    let Spirv::Dialect(case) = case else { return Err("a unit is for LLVM".into()) };
    let stage = match case.ask {
        _ if answer.types.len() < case.types.len() => "the parser",
        Ask::LayOut if answer.laid_out.is_none() => "VulkanLayoutUtils",
        _ => "the serializer",
    };
    Ok(Answer { died: words.map(|words| Death { stage: stage.into(), words }), ..answer })
}

struct Context(Ref);

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: its types are not used again.
        unsafe { bp_dialect_free(self.0) };
    }
}

impl Context {
    fn output(&self) -> Vec<u8> {
        let mut size = 0;
        // SAFETY: the context is alive, and its output is copied before the next call.
        unsafe { slice(bp_dialect_output(self.0, &mut size), size) }.to_vec()
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.output()).into()
    }

    fn work(&self, case: &Dialect, save: &mut dyn FnMut(&Answer)) {
        let (mut answer, mut types, mut printed) = (Answer::default(), Vec::new(), Vec::new());
        for text in &case.types {
            // SAFETY: the context is alive, and the text is given with its length.
            let ty = unsafe { bp_dialect_parse(self.0, text.as_ptr(), text.len()) };
            if ty.is_null() {
                answer.types.push(Outcome::Rejected(classified(REASONS, &self.text())));
                return save(&answer);
            }
            let same_as = types.iter().position(|&other| other == ty).unwrap_or(types.len());
            answer.types.push(Outcome::Accepted(Printed { text: self.text(), same_as }));
            types.push(ty);
            printed.push(self.text());
            save(&answer);
        }
        match case.ask {
            Ask::Print => return,
            Ask::Serialize | Ask::SerializeKernel => {}
            // SAFETY: the type is of this context.
            Ask::LayOut if unsafe { bp_dialect_lay_out(self.0, types[0]) }.is_null() => {
                let why =
                    Rejection::new(Some("struct-name"), "an identified struct is not decorated");
                return save(&Answer { module: Some(Outcome::Rejected(why)), ..answer });
            }
            Ask::LayOut => {
                printed = vec![Dialect::buffer(&self.text())];
                answer.laid_out = Some(self.text());
                save(&answer);
            }
        }
        let module = case.module(&printed);
        // SAFETY: as for a type.
        answer.module =
            Some(match unsafe { bp_dialect_serialize(self.0, module.as_ptr(), module.len()) } {
                true => Outcome::Accepted(Bytes(self.output())),
                false => Outcome::Rejected(classified(REASONS, &self.text())),
            });
        save(&answer);
    }
}
