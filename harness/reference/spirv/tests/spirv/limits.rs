use bitparity_spirv::types::{Rules, Types};
use bitparity_spirv::{Constant, Environment, Global, Rule, Target, limits};

use crate::kernel;

#[test]
fn the_deepest_type_fits_the_stack_and_a_deeper_one_is_refused() {
    let nested = |depth: usize| {
        format!("{}f32{}", "!spirv.array<1 x ".repeat(depth - 1), ">".repeat(depth - 1))
    };
    let mut types = Types::new();
    let deepest = types.parse(&nested(limits::DEPTH)).unwrap();
    assert_eq!(types.display(deepest).to_string(), nested(limits::DEPTH));
    let placed = types.lay_out(deepest, Rules::Base).unwrap();
    types.serialize(&[placed], Target::new(Environment::Shader)).unwrap();
    assert_eq!(types.parse(&nested(1_000_000)).unwrap_err().rule, Rule::Limit);

    let mut registry = kernel();
    let depth = limits::DEPTH - 1;
    let array =
        registry.parse(&format!("{}i8{}", "[1 x ".repeat(depth), "]".repeat(depth))).unwrap();
    let value = (0..depth).fold(Constant::Bits(1), |part, _| Constant::Aggregate(vec![part]));
    registry.constant(array, &value).unwrap();
}

#[test]
fn spirvs_own_limits_hold_to_the_last_one() {
    let structs = |depth: usize| format!("{}i8{}", "{".repeat(depth), "}".repeat(depth));
    let members = |count: usize| format!("{{ {} }}", vec!["i8"; count].join(","));
    let parameters = |count: usize| format!("void ({})", vec!["i8"; count].join(","));
    let shapes: [(&dyn Fn(usize) -> String, usize); 3] =
        [(&structs, 255), (&members, 16_383), (&parameters, 255)];
    for (shape, limit) in shapes {
        let mut registry = kernel();
        let [most, more] = [limit, limit + 1].map(|size| registry.parse(&shape(size)).unwrap());
        assert!(registry.lower(most).is_ok());
        assert_eq!(registry.lower(more).unwrap_err().rule, Rule::Limit);
    }
}

#[test]
fn what_no_instruction_can_hold_is_refused() {
    let mut registry = kernel();
    let (huge, byte) =
        (registry.parse("[4294967297 x i8]").unwrap(), registry.parse("i8").unwrap());
    let ones = Constant::Splat(Box::new(Constant::Bits(1)));
    assert_eq!(registry.constant(huge, &ones).unwrap_err().rule, Rule::Limit);
    for name in ["a\0b".into(), "n".repeat(4 * limits::WORDS)] {
        assert_eq!(registry.global(&Global::new(&name, byte, 1)).unwrap_err().rule, Rule::Limit);
    }
}

#[test]
fn shared_parts_are_lowered_once() {
    let mut registry = kernel();
    let doubling: String =
        (1..200).map(|at| format!("%s{at} = type {{ %s{0}, %s{0} }}\n", at - 1)).collect();
    let ty = registry.parse(&format!("%s0 = type {{ i8 }}\n{doubling}")).unwrap();
    registry.constant(ty, &Constant::Null).unwrap();
    assert_eq!(registry.module().bound(), 203);
}
