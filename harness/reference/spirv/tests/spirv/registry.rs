use std::collections::BTreeSet;

use bitparity_spirv::{
    AccessQualifier, Capability, Constant, Environment, Global, Module, Op, Registry, Rule,
    StorageClass, Target,
};
use fastrand::Rng;

use crate::{kernel, lower};

/// The text of a type, which now and then is one that SPIR-V lacks.
fn any_type(rng: &mut Rng, depth: u32) -> String {
    let leaves = [
        "i1",
        "i8",
        "i24",
        "i32",
        "i64",
        "half",
        "double",
        "ptr addrspace(3)",
        "<3 x float>",
        "<8 x i16>",
        "fp128",
    ];
    match rng.u8(..if depth == 0 { 1 } else { 3 }) {
        0 => rng.choice(leaves).unwrap().into(),
        1 => format!("[{} x {}]", rng.u8(..6), any_type(rng, depth - 1)),
        _ => format!("{{ {}, {} }}", any_type(rng, depth - 1), any_type(rng, depth - 1)),
    }
}

#[track_caller]
fn assert_dependency_order(module: &Module) {
    let mut declared = BTreeSet::new();
    for one in module.instructions() {
        if one.op == Op::TypeForwardPointer {
            declared.extend(one.uses());
        }
        if let Some(id) = one.result {
            assert!(one.uses().all(|used| declared.contains(&used)), "{one:?} in\n{module}");
            assert!(id.get() < module.bound());
            declared.insert(id);
        }
    }
}

#[test]
fn a_type_is_declared_once_leads_back_and_leaves_nothing_if_refused() {
    let (mut rng, mut lowered, mut refused) = (Rng::with_seed(1), 0, 0);
    for _ in 0..100 {
        let mut registry = kernel();
        for _ in 0..10 {
            let (ty, before) =
                (registry.parse(&any_type(&mut rng, 3)).unwrap(), registry.module().words());
            let Ok(id) = registry.lower(ty) else {
                assert_eq!(registry.module().words(), before);
                refused += 1;
                continue;
            };
            let (bound, origin) = (registry.module().bound(), registry.llvm_type(id).unwrap());
            assert_eq!((registry.lower(ty), registry.lower(origin)), (Ok(id), Ok(id)));
            assert_eq!(registry.module().bound(), bound);
            lowered += 1;
        }
        assert_dependency_order(registry.module());
    }
    assert!(lowered > 400 && refused > 100, "{lowered} and {refused}");
}

#[test]
fn structs_that_point_to_each_other_go_through_forward_pointers() {
    let mut registry = kernel();
    let node = registry.parse("%node = type { i32, ptr addrspace(1), ptr addrspace(1) }").unwrap();
    let list = registry.parse("%list = type { %node, i64 }").unwrap();
    registry.link(node, 1, node).unwrap();
    registry.link(node, 2, list).unwrap();
    assert_eq!(registry.link(node, 0, node).unwrap_err().rule, Rule::Element);
    let (node_id, list_id) = (registry.lower(node).unwrap(), registry.lower(list).unwrap());
    let members: Vec<_> = registry.module()[node_id].uses().collect();
    assert_eq!(registry.pointer(node, StorageClass::CrossWorkgroup), Ok(members[1]));
    let module = registry.module();
    assert_eq!(
        [members[1], members[2]].map(|id| module.pointee(id)),
        [Some(node_id), Some(list_id)]
    );
    assert_eq!(
        module.instructions().iter().filter(|one| one.op == Op::TypeForwardPointer).count(),
        2
    );
    assert_dependency_order(module);
    assert!(registry.link(node, 1, list).unwrap_err().message.contains("already lowered"));
}

/// The right-hand sides are what clang 22 gives these types of OpenCL C.
#[test]
fn a_builtin_name_gives_the_type_that_clang_uses() {
    let image = |integers| format!("target(\"spirv.Image\", void, {integers})");
    let mut registry = kernel();
    for (name, ty) in [
        ("unsigned long", "i64".into()),
        ("uchar16", "<16 x i8>".into()),
        ("float*", "target(\"spirv.$TypedPointerType\", float, 1)".into()),
        ("void *", "ptr addrspace(1)".into()),
        ("image2d_t", image("1, 0, 0, 0, 0, 0, 1")),
        ("opencl.image2d_array_msaa_depth_ro_t", image("1, 1, 1, 1, 0, 0, 0")),
        ("image1d_buffer_rw_t", image("5, 0, 0, 0, 0, 0, 2")),
        ("image1d_array_ro_t", image("0, 0, 1, 0, 0, 0, 0")),
        ("spirv.Image._void_2_0_0_0_0_0_0", image("2, 0, 0, 0, 0, 0, 0")),
        ("opencl.pipe_ro_t", "target(\"spirv.Pipe\", 0)".into()),
        ("clk_event_t", "target(\"spirv.DeviceEvent\")".into()),
        ("spirv.Queue", "target(\"spirv.Queue\")".into()),
    ] {
        let id = registry.by_name(name, StorageClass::CrossWorkgroup, AccessQualifier::WriteOnly);
        assert_eq!(id, Ok(lower(&mut registry, &ty)), "{name}");
    }
    for name in ["", "int5", "image2d_depth_array_t", "spirv.Pipe._7", "spirv.Image._what_1"] {
        assert!(
            registry.by_name(name, StorageClass::Function, AccessQualifier::ReadOnly).is_err(),
            "{name}"
        );
    }
}

#[test]
fn equal_constants_are_one_however_they_are_written() {
    let mut registry = kernel();
    let (vector, narrow) = (registry.parse("<2 x i24>").unwrap(), registry.parse("i3").unwrap());
    let mut of = |constant| registry.constant(vector, &constant).unwrap();
    let pair =
        |first, second| Constant::Aggregate(vec![Constant::Bits(first), Constant::Bits(second)]);
    assert_eq!(of(pair(7, 7)), of(Constant::Splat(Box::new(Constant::Bits(7)))));
    assert_eq!(of(pair(0, 0)), of(Constant::Null));
    assert_ne!(of(pair(1, 2)), of(pair(2, 1)));
    assert_eq!(registry.constant(narrow, &Constant::Bits(8)).unwrap_err().rule, Rule::Constant);
    assert_eq!(
        registry.constant(vector, &Constant::Aggregate(Vec::new())).unwrap_err().rule,
        Rule::Constant
    );
}

#[test]
fn an_address_gives_its_aggregate_a_typed_pointer() {
    let mut registry = kernel();
    let (float, pair) =
        (registry.parse("float").unwrap(), registry.parse("{ i8, ptr addrspace(1) }").unwrap());
    let target = registry.global(&Global::new("target", float, 1)).unwrap();
    let value = Constant::Aggregate(vec![Constant::Bits(1), Constant::Address(target)]);
    let id = registry.constant(pair, &value).unwrap();
    let typed = registry.parse("{ i8, target(\"spirv.$TypedPointerType\", float, 1) }").unwrap();
    assert_eq!(registry.tables().composite_types[&id], typed);
    assert_eq!(registry.tables().element_types[&target], float);
    assert_eq!(registry.tables().attributes[&target], (float, "target".into()));
    assert_eq!(registry.module()[id].op, Op::SpecConstantComposite);
    assert_eq!(registry.global(&Global::new("target", float, 1)).unwrap_err().rule, Rule::Variable);
}

#[test]
fn an_inline_type_of_a_later_extension_gets_what_its_user_requires() {
    let mut registry = Registry::new(Target::new(Environment::Vulkan));
    let query = lower(&mut registry, "target(\"spirv.Type\", 4472, 0, 0)");
    registry.require(Capability::RayQueryKHR, Some("SPV_KHR_ray_query")).unwrap();
    let module = registry.module();
    assert_eq!(module[query].op, Op::TypeRayQueryKHR);
    assert!(module.capabilities().contains(&Capability::RayQueryKHR));
    assert!(module.extensions().eq(["SPV_KHR_ray_query"]));
}
