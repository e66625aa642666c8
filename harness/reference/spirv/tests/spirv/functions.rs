use bitparity_spirv::{
    Constant, Environment, Extension, Function, Id, Passing, Registry, Role, Rule, Target,
};

use crate::{kernel, lower};

fn declare(registry: &mut Registry, name: &str, signature: &str) -> Id {
    let signature = registry.parse(signature).unwrap();
    registry.function(&Function::new(name, signature)).unwrap()
}

#[test]
fn a_call_is_forward_until_its_callee_is_finished() {
    let mut registry = kernel();
    let [caller, callee] =
        ["caller", "callee"].map(|name| declare(&mut registry, name, "i32 (i32)"));
    let [own, other] = [caller, callee].map(|function| registry.parameters(function)[0]);
    let early = registry.call(caller, callee, &[own]).unwrap();
    assert_eq!(registry.call(caller, callee, &[other]).unwrap_err().rule, Rule::Function);
    registry.finish(callee, Some(other)).unwrap();
    let late = registry.call(caller, callee, &[early]).unwrap();
    assert_eq!(registry.forward_calls(callee), [early]);
    assert_eq!(registry.finish(caller, None).unwrap_err().rule, Rule::Function);
    registry.finish(caller, Some(late)).unwrap();
    assert_eq!(registry.call(caller, callee, &[own]).unwrap_err().rule, Rule::Function);
    assert_eq!(registry.function_named("callee"), Some(callee));
}

#[test]
fn a_value_has_a_type_in_each_function() {
    let mut registry = kernel();
    let [first, second, third] =
        ["a", "b", "c"].map(|name| declare(&mut registry, name, "void ()"));
    let (value, [byte, float]) =
        (registry.new_value().unwrap(), ["i8", "float"].map(|ty| registry.parse(ty).unwrap()));
    let types = [(first, byte), (second, float)]
        .map(|(function, ty)| registry.assign_type(function, value, ty).ok());
    assert_eq!(types, ["i8", "float"].map(|ty| Some(lower(&mut registry, ty))));
    assert_eq!(
        [first, second, third].map(|function| registry.assigned_type(function, value)),
        [types[0], types[1], None]
    );
    let one = registry.constant(byte, &Constant::Bits(1)).unwrap();
    assert_eq!(registry.assigned_type(third, one), types[0]);
    assert!(registry.assign_type(third, one, float).is_err());
}

#[test]
fn the_side_tables_keep_what_a_signature_says() {
    let mut registry =
        Registry::new(Target::new(Environment::Spirv64).with([Extension::FunctionPointers]));
    let typed = r#"target("spirv.$TypedPointerType", i16, 1)"#;
    let [pointer, pair, half, code] =
        [typed, "{ i8, i8 }", "half", "ptr addrspace(9)"].map(|ty| registry.parse(ty).unwrap());
    let finder = declare(&mut registry, "find", &format!("{typed} ()"));
    let mut maker = Function::new("make", registry.parse("{ i8, i8 } (ptr)").unwrap());
    maker.passing.insert(0, Passing::ByValue(half));
    let maker = registry.function(&maker).unwrap();
    let address = registry.constant(code, &Constant::Address(maker)).unwrap();
    let tables = registry.tables();
    assert_eq!((tables.return_types[&finder], tables.replaced_returns[&maker]), (pointer, pair));
    assert_eq!(tables.element_types[&registry.parameters(maker)[0]], half);
    assert_eq!([address, maker].map(|id| registry.function_of_pointer(id)), [Some(maker), None]);
}

/// VUID-StandaloneSpirv-None-04634 speaks only of an entry point's call graph.
#[test]
fn only_vulkan_refuses_recursion_and_only_from_an_entry_point() {
    for (environment, is_allowed) in [(Environment::Spirv32, true), (Environment::Vulkan, false)] {
        // The entry point's call comes before the cycle, within it, or after it.
        for turn in 0..3 {
            let mut registry = Registry::new(Target::new(environment));
            let [ping, pong] = ["ping", "pong"].map(|name| declare(&mut registry, name, "void ()"));
            let mut main = Function::new("main", registry.parse("void ()").unwrap());
            main.role = Role::EntryPoint;
            let mut calls = vec![(ping, pong), (pong, ping)];
            calls.insert(turn, (registry.function(&main).unwrap(), ping));
            let made: Vec<_> =
                calls.iter().map(|&(from, to)| registry.call(from, to, &[]).is_ok()).collect();
            assert_eq!(made, [true, true, is_allowed]);
        }
    }
}
