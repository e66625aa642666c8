use bitparity_spirv::{
    Environment, LowLevelType, Op, RegisterClass, Registry, StorageClass, Target,
};

use crate::{kernel, lower};

#[test]
fn the_queries_describe_each_kind_of_type() {
    use LowLevelType::{Pointer, Scalar, Vector};
    use RegisterClass::*;
    let mut registry = Registry::new(Target::new(Environment::Spirv32));
    let local = Pointer { class: StorageClass::Workgroup, bits: 32 };
    for (text, count, bits, total, is_aggregate, class, low_level) in [
        ("i1", 1, Some(1), None, false, Integer, Scalar(1)),
        ("i24", 1, Some(32), Some(32), false, Integer, Scalar(32)),
        ("half", 1, Some(16), Some(16), false, Float, Scalar(16)),
        ("<3 x i1>", 3, Some(1), None, false, IntegerVector, Vector { count: 3, bits: 1 }),
        ("<8 x double>", 8, Some(64), Some(512), false, FloatVector, Vector { count: 8, bits: 64 }),
        ("ptr addrspace(3)", 1, None, None, false, RegisterClass::Pointer, local),
        ("[2 x float]", 1, None, None, true, Integer, Scalar(64)),
        ("{ i8 }", 1, None, None, true, Integer, Scalar(64)),
    ] {
        let (id, module) = (lower(&mut registry, text), registry.module());
        assert_eq!(
            (module.component_count(id), module.bit_width(id), module.total_bit_width(id)),
            (count, bits, total),
            "{text}"
        );
        assert_eq!(
            (module.is_aggregate(id), module.register_class(id), module.low_level_type(id)),
            (is_aggregate, class, low_level),
            "{text}"
        );
        assert_eq!(module.pointee(id).is_some(), low_level == local, "{text}");
    }
}

#[test]
fn only_an_inline_type_is_signed() {
    let mut registry = Registry::new(Target::new(Environment::Vulkan));
    let signed = r#"target("spirv.Type", target("spirv.Literal", 32), target("spirv.Literal", 1), 21, 4, 32)"#;
    let vector =
        format!(r#"target("spirv.Type", {signed}, target("spirv.Literal", 2), 23, 8, 32)"#);
    let ids = [signed, &vector, "i32"].map(|text| lower(&mut registry, text));
    let module = registry.module();
    assert_eq!(ids.map(|id| module.is_signed(id)), [true, true, false]);
    assert!(ids.iter().all(|&id| module.is_scalar_or_vector_of(id, Op::TypeInt)));
}

/// The pairs follow the specification's text for `OpBitcast`.
#[test]
fn a_bitcast_keeps_the_width_or_the_storage_class() {
    let mut registry = kernel();
    for (first, second, is_compatible) in [
        ("i64", "<2 x float>", true),
        ("<4 x i16>", "double", true),
        ("i32", "i64", false),
        ("i1", "i1", false),
        ("<8 x i1>", "i8", false),
        ("ptr addrspace(1)", r#"target("spirv.$TypedPointerType", float, 1)"#, true),
        ("ptr addrspace(1)", "ptr addrspace(3)", false),
        ("ptr", "i64", true),
        ("ptr", "double", false),
        ("{ i32 }", "i32", false),
    ] {
        let [a, b] = [first, second].map(|text| lower(&mut registry, text));
        let both_ways =
            [(a, b), (b, a)].map(|(a, b)| registry.module().is_bitcast_compatible(a, b));
        assert_eq!(both_ways, [is_compatible; 2], "{first} and {second}");
    }
}
