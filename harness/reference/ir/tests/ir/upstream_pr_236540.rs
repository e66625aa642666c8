//! The expectations of the four unit tests of llvm-project's PR 236540, for `main`.
//!
//! Its first test compares with LLVM instead of giving numbers. Those here are LLVM 23's, which
//! the stored cases `pr-236540-*` check again; the barrier's follow from the PR's `i8`.

use bitparity_ir::{DataLayout, LayoutError, Release, Type, Types};

use crate::layout;

const SAMPLER: &str = r#"target("spirv.Sampler")"#;

#[test]
fn target_extension_layout_matches_llvm() {
    let pointer = (64, false, 8, 8);
    for (parameters, expected) in [
        (r#""spirv.Image", float, 1, 0, 0, 0, 0, 0, 0"#, pointer),
        (r#""spirv.SignedImage""#, pointer),
        (r#""spirv.Sampler""#, pointer),
        (r#""spirv.Pipe", 0"#, pointer),
        (r#""spirv.Event""#, pointer),
        (r#""dx.RawBuffer", i32, 0, 0"#, pointer),
        (r#""wasm.funcref""#, pointer),
        (r#""wasm.externref""#, pointer),
        (r#""spirv.Type", 0, 8, 32"#, (64, false, 4, 4)),
        (r#""spirv.Type", 0, 0, 0"#, (32, false, 4, 4)),
        (r#""spirv.Padding", 3"#, (24, false, 1, 1)),
        (r#""dx.Padding", 3"#, (24, false, 1, 1)),
        (r#""amdgcn.named.barrier", 0"#, (8, false, 1, 1)),
        (r#""llvm.test.vectorelement""#, (32, false, 4, 4)),
        (r#""aarch64.svcount""#, (16, true, 2, 2)),
        (r#""riscv.vector.tuple", <vscale x 4 x i64>, 3"#, (192, true, 32, 32)),
    ] {
        let found = layout(Release::MAIN, "", &format!("target({parameters})")).unwrap();
        let found = (found.bits, found.scalable, found.abi.bytes, found.preferred.bytes);
        assert_eq!(found, expected, "{parameters}");
    }
}

#[test]
fn unsized_target_extension_layout() {
    for name in ["spirv.IntegralConstant", "spirv.Literal", "amdgpu.stridemark", "unknown"] {
        let (text, mut types) = (format!("target(\"{name}\")"), Types::new(Release::MAIN));
        let id = types.parse(&text, &DataLayout::new(Release::MAIN)).unwrap();
        assert_eq!(types[types.layout_type(id).unwrap()], Type::Void, "{name}");
        assert!(matches!(layout(Release::MAIN, "", &text), Err(LayoutError::Unsized { .. })));
    }
}

#[test]
fn target_extension_layout_in_aggregates() {
    let array = layout(Release::MAIN, "", &format!("[3 x {SAMPLER}]")).unwrap();
    assert_eq!((array.store_bytes, array.abi.bytes), (24, 8));
    let record = layout(Release::MAIN, "", &format!("{{ i8, {SAMPLER} }}")).unwrap();
    assert_eq!((record.offsets[1], record.store_bytes), (8, 16));
}

#[test]
fn target_extension_custom_pointer_layout() {
    let sampler = layout(Release::MAIN, "p:32:32:64", SAMPLER).unwrap();
    assert_eq!((sampler.bits, sampler.abi.bytes, sampler.preferred.bytes), (32, 4, 8));
}
