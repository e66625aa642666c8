//! The MLIR oracle: LLVM's answers, and beside them those of MLIR's `DataLayout`.

use std::ffi::c_void;

use bitparity_capi::Built;
use bitparity_cases::layout::{Answer, Layout, MEASURE, MLIR, MlirSizes, Size};
use bitparity_model::types::Type;
use bitparity_protocol::{Service, announce};

type Ref = *mut c_void;

#[repr(C)]
#[derive(Default)]
struct RawSizes {
    bits: u64,
    abi_align: u64,
    pref_align: u64,
    index_bits: u32,
    scalable: bool,
}

unsafe extern "C" {
    safe fn bp_mlir_context_new() -> Ref;
    fn bp_mlir_context_free(context: Ref);
    fn bp_mlir_open(context: Ref, data_layout: Ref) -> Ref;
    fn bp_mlir_measure(module: Ref, ty: Ref, sizes: *mut RawSizes);
    fn bp_mlir_close(module: Ref);
}

/// The oracle of kind `mlir`.
pub fn oracle() -> Service {
    let llvm = crate::table::llvm();
    crate::spirv::with_dialect(llvm.oracle(MLIR)).on(MEASURE, move |case| {
        let mut imported = true;
        let answer = llvm.measure(case, |built, answer| imported = measure(case, &built, answer));
        imported.then_some(answer).ok_or_else(|| "MLIR cannot import the data layout".into())
    })
}

/// Returns whether MLIR could import the data layout.
fn measure(case: &Layout, built: &Built<'_>, answer: &mut Answer) -> bool {
    let has_odd_float = case.datalayout.split('-').any(|specifier| {
        let size = specifier.strip_prefix('f').and_then(|rest| rest.split(':').next());
        size.is_some_and(|size| !["16", "32", "64", "80", "128"].contains(&size))
    });
    if has_odd_float {
        announce("MLIR imports a specifier for a float that does not exist");
    }
    // Named structs belong to the context, so each case needs its own.
    let context = bp_mlir_context_new();
    // SAFETY: the layout and the types are alive during this call, each type that is measured has
    // a size in LLVM, and the module is closed before its context is freed.
    unsafe {
        let module = bp_mlir_open(context, built.data_layout);
        if !module.is_null() {
            for ((ty, &raw), outcome) in case.types.iter().zip(built.types).zip(&answer.types) {
                answer.mlir.push(match outcome.accepted().map(|llvm| &llvm.size) {
                    Some(Size::Sized(llvm)) => Some(one(module, ty, raw, llvm.scalable)),
                    _ => None,
                });
            }
            bp_mlir_close(module);
        }
        bp_mlir_context_free(context);
        !module.is_null()
    }
}

/// # Safety
///
/// `module` is open, and `raw` is the live, sized type that was built from `ty`.
unsafe fn one(module: Ref, ty: &Type, raw: Ref, scalable: bool) -> MlirSizes {
    // Parts are measured first, so a death is this type's own.
    let of_scalable = scalable && matches!(ty, Type::Array { .. } | Type::Struct { .. });
    let detail = if of_scalable { ", scalable" } else { "" };
    announce(&format!("MLIR measures a type of kind {}{detail}", ty.kind()));
    let mut sizes = RawSizes::default();
    // SAFETY: the caller's promise.
    unsafe { bp_mlir_measure(module, raw, &mut sizes) };
    let RawSizes { bits, abi_align, pref_align, index_bits, scalable } = sizes;
    let index_bits = matches!(ty, Type::Pointer(_)).then_some(index_bits);
    MlirSizes { scalable, bits, abi_align, pref_align, index_bits }
}
