//! The target `spirv` agrees where it should, and fails where it should.

use bitparity_cases::spirv::{self, Rules, VALIDATE, Validation};
use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_model::Bytes;
use bitparity_protocol::Implementation;
use bitparity_spirv::types::Types;
use bitparity_spirv::{Environment, Global, Registry, StorageClass, Target, types};

use crate::oracles::is_there;
use crate::sandbox::{LINKED, Sandbox};

/// The kinds of oracle that can judge the target here.
pub(crate) fn kinds() -> Vec<&'static str> {
    let judges =
        |kind: &&str| is_there(&format!("run spirv --llvm 22 --oracle {kind} --cases 20 --seed 1"));
    ["llvm", "mlir"].into_iter().filter(judges).collect()
}

fn program(kind: &str) -> Program {
    let suffix = if kind == "mlir" { "-mlir" } else { "" };
    Program { path: format!("{LINKED}{suffix}").into(), arguments: Vec::new() }
}

fn worker(kind: &str) -> Box<dyn Implementation> {
    Box::new(Worker::start(&program(kind), Limits::default()).unwrap())
}

/// Neither LLVM nor MLIR can be asked for these, so the validator alone judges them.
#[test]
fn the_validator_accepts_scalar_layouts_and_linked_structs() {
    if kinds().is_empty() {
        return;
    }
    let mut oracle = worker("llvm");
    let mut complaint = |module: Vec<u8>, rules| {
        VALIDATE.ask(&mut *oracle, &Validation { module: Bytes(module), rules }).unwrap()
    };
    let (mut rng, mut tighter) = (fastrand::Rng::with_seed(1), 0);
    let leaves =
        ["i8", "f16", "f64", "vector<3xf32>", "vector<4xi16>", "!spirv.matrix<3 x vector<3xf32>>"];
    for _ in 0..300 {
        let mut member =
            |_| match (rng.u8(..3), rng.choice(leaves).unwrap(), rng.choice(leaves).unwrap()) {
                (0, leaf, _) => leaf.to_owned(),
                (1, leaf, _) => format!("!spirv.array<3 x {leaf}>"),
                (_, leaf, other) => format!("!spirv.array<2 x !spirv.struct<({leaf}, {other})>>"),
            };
        let mut table = Types::new();
        let block = table
            .parse(&format!("!spirv.struct<({})>", [0; 4].map(&mut member).join(", ")))
            .unwrap();
        let block = table.lay_out(block, types::Rules::Scalar).unwrap();
        let buffer =
            table.intern(types::Type::Pointer(block, StorageClass::StorageBuffer)).unwrap();
        let module =
            table.serialize(&[buffer], Target::new(Environment::Vulkan)).unwrap().0.bytes();
        assert_eq!(
            complaint(module.clone(), Rules::VulkanScalar),
            None,
            "{}",
            table.display(block)
        );
        tighter += u32::from(complaint(module, Rules::Vulkan).is_some());
    }
    assert!(tighter > 150, "{tighter}");

    let mut registry = Registry::new(Target::new(Environment::Spirv32));
    let node = registry.parse("%node = type { i32, ptr addrspace(1) }").unwrap();
    registry.link(node, 1, node).unwrap();
    registry.global(&Global::new("head", node, 1)).unwrap();
    assert_eq!(complaint(registry.module().bytes(), Rules::Universal), None);
}

#[test]
fn a_missing_validator_is_no_pass() {
    let ran = Sandbox::new().shell("BITPARITY_SPIRV_TOOLS=/nowhere \"$B\" run spirv --llvm 22");
    ran.expect(2).says("`scripts/install-llvm spirv-tools`");
}

#[test]
fn a_case_that_names_what_it_lacks_does_not_load() {
    for (unit, why) in [
        (r#""globals":[{"ty":0,"space":1}]"#, "a type is not in the table"),
        (r#""functions":[{"steps":[{"call":[1,[]]}]}]"#, "no such callee"),
        (
            r#""types":["float"],"globals":[{"ty":0,"space":1,"initializer":{"global":7}}]"#,
            "does not fit its type",
        ),
        (r#""extensions":["SPV_a -o x"]"#, "an extension's name"),
    ] {
        let error = (spirv::TARGET.parse)(&format!(r#"{{"unit":{{"triple":"spirv64",{unit}}}}}"#))
            .err()
            .unwrap();
        assert!(error.to_string().contains(why), "{error}");
    }
}
