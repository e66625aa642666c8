//! LLVM's SPIR-V back end, as `llc -O0 -filetype=obj` runs it.

use std::ffi::CString;
use std::ptr;

use bitparity_cases::spirv::{Answer, Death, Spirv, Unit};
use bitparity_protocol::{Outcome, Rejection};
use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use llvm_sys::target_machine::*;

use super::isolate::Remains;
use super::words::classified;
use crate::shim::slice;

/// The kind of a rejection by the parser or the verifier, which says nothing about the back end.
const NOT_IR: &str = "not-ir";

const REASONS: &[(&str, &str)] = &[
    ("Unsupported Integer width", "integer-width"),
    ("OpTypeInt type with a width other than", "integer-width"),
    ("Runtime arrays are not allowed", "runtime-array"),
    ("Unknown address space", "address-space"),
    ("requires the following SPIR-V extension", "extension"),
    ("does not support variadic functions", "variadic"),
    ("Missing TableGen record for builtin type", "no-such-type"),
    ("Unable to meet SPIR-V requirements", "environment"),
];

unsafe extern "C" {
    safe fn bp_spirv_register() -> bool;
    safe fn bp_spirv_prepare();
    fn bp_spirv_allow(list: *const u8, size: usize) -> bool;
    fn bp_spirv_emit(
        machine: LLVMTargetMachineRef,
        module: LLVMModuleRef,
        size: *mut usize,
    ) -> *const u8;
}

pub(super) fn is_there() -> bool {
    bp_spirv_register()
}

pub(super) fn prepare() {
    bp_spirv_prepare();
}

pub(super) fn work(case: &Spirv, save: &mut dyn FnMut(&Answer)) {
    if let Spirv::Unit(unit) = case {
        // SAFETY: the context outlives all that is made in it.
        unsafe {
            let context = LLVMContextCreate();
            save(&Answer::of_module(emit(context, unit)));
            LLVMContextDispose(context);
        }
    }
}

pub(super) fn answer(case: &Spirv, remains: Remains) -> Result<Answer, String> {
    let Spirv::Unit(_) = case else { return Err("a dialect is for MLIR".into()) };
    let Some(words) = remains.words else {
        return match &remains.answer.module {
            Some(Outcome::Rejected(why)) if why.kind.as_deref() == Some(NOT_IR) => {
                Err("the unit is not valid IR, or names no extension".into())
            }
            _ => Ok(remains.answer),
        };
    };
    let refusal = words
        .lines()
        .find_map(|line| line.strip_prefix("LLVM ERROR: ").or(line.strip_prefix("error: ")));
    let pass = words.split_once("Running pass '").and_then(|(_, rest)| rest.split_once('\''));
    Ok(match refusal {
        Some(message) => Answer::of_module(Err(classified(REASONS, message))),
        None => {
            let stage = pass.map_or("no pass", |(pass, _)| pass).into();
            Answer { died: Some(Death { stage, words }), ..Answer::default() }
        }
    })
}

/// # Safety
///
/// The context is alive.
// The later form of the parser is not in every release that may be linked.
#[allow(deprecated)]
unsafe fn emit(context: LLVMContextRef, unit: &Unit) -> Result<Vec<u8>, Rejection> {
    let (text, extensions) = (unit.text(), unit.extension_list());
    let triple = CString::new(unit.triple.text()).expect("it has no zero byte");
    let (mut module, mut target, mut message) = (ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
    let (none, mut size) = (c"".as_ptr(), 0);
    // SAFETY: each call gets live objects, and the object file is copied before the next is made.
    unsafe {
        let source =
            LLVMCreateMemoryBufferWithMemoryRangeCopy(text.as_ptr().cast(), text.len(), none);
        if llvm_sys::ir_reader::LLVMParseIRInContext(context, source, &mut module, &mut message)
            != 0
            || LLVMVerifyModule(
                module,
                LLVMVerifierFailureAction::LLVMReturnStatusAction,
                ptr::null_mut(),
            ) != 0
            || LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, ptr::null_mut()) != 0
            || !bp_spirv_allow(extensions.as_ptr(), extensions.len())
        {
            LLVMDisposeMessage(message);
            return Err(Rejection::new(Some(NOT_IR), ""));
        }
        let machine = LLVMCreateTargetMachine(
            target,
            triple.as_ptr(),
            none,
            none,
            LLVMCodeGenOptLevel::LLVMCodeGenLevelNone,
            LLVMRelocMode::LLVMRelocDefault,
            LLVMCodeModel::LLVMCodeModelDefault,
        );
        let object = slice(bp_spirv_emit(machine, module, &mut size), size).to_vec();
        LLVMDisposeTargetMachine(machine);
        Ok(object)
    }
}
