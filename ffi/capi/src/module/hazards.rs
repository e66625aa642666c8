//! What LLVM's parser is known to stumble over, and its writer when it makes the symbol table.

use std::ptr;

use bitparity_protocol::announce;

use super::common::Failure;
use super::describe::{functions, name, variables};
use crate::context::{Context, ModuleRef};

/// `x86_stdcallcc`, `x86_fastcallcc` and `x86_vectorcallcc`, whose mangling may hold a size.
const SIZED_CONVENTIONS: [u32; 3] = [64, 65, 80];
const COMMON: u32 = 14;

/// Says what is risked, or why the text is not risked at all.
pub(super) fn before_parsing(text: &str) -> Result<(), &'static str> {
    let words = text.split_whitespace();
    let has = |test: fn(&str, &str) -> bool| {
        words.clone().zip(words.clone().skip(1)).any(|(a, b)| test(a, b))
    };
    // The parser runs into unreachable code there, and what follows depends on the build.
    if has(|ty, value| {
        ["metadata", "x86_amx", "x86_mmx"].iter().any(|odd| ty.ends_with(odd))
            && value.starts_with("zeroinitializer")
    }) {
        return Err("the zero of a type that has none is undefined behaviour");
    }
    let is_misplaced = |ty: &str, value: &str| {
        value.starts_with("0x")
            && !["half", "float", "double", "fp80", "fp128"].iter().any(|float| ty.ends_with(float))
    };
    announce(match () {
        () if has(is_misplaced) => "parses a hexadecimal float for another type",
        () if has(|ty, value| value.starts_with("c\"") && !ty.ends_with(']')) => {
            "parses a string for another type than an array"
        }
        () if text.contains("@4294967295") => "parses the number 4294967295 of a symbol",
        () => "parses a text",
    });
    Ok(())
}

/// Says what is risked, so that each death has its own signature. The size of an unsized type is
/// not risked: that is undefined behaviour, and often a hang.
pub(super) fn before_writing(context: &Context, module: ModuleRef<'_>) -> Result<(), Failure> {
    let (api, mut measured) = (context.api, Vec::new());
    // SAFETY: the module is alive, each call is for its kind of global, and the list of parts has
    // room for all.
    unsafe {
        for variable in variables(context, module) {
            measured
                .extend(((api.linkage)(variable) == COMMON).then(|| (api.value_type)(variable)));
        }
        let mut symbols = variables(context, module).chain(functions(context, module));
        if symbols.any(|symbol| name(context, symbol) == "\u{1}") {
            announce("mangles a name to nothing");
        }
        for function in functions(context, module) {
            if SIZED_CONVENTIONS.contains(&(api.convention)(function)) {
                let ty = (api.value_type)(function);
                let mut parts = vec![ptr::null_mut(); (api.part_count)(ty) as usize];
                (api.parts)(ty, parts.as_mut_ptr());
                measured.extend(&parts[1..]);
            }
        }
        for ty in measured {
            if (api.is_sized)(ty) == 0 {
                return Err(Failure::Declined("it may take the size of an unsized type"));
            }
            let is_scalable = api.is_scalable.map_or_else(
                || context.print(context.own(ty)).starts_with("<vscale"),
                |is_scalable| is_scalable(ty),
            );
            if is_scalable {
                announce("mangles a name with the size of a scalable parameter");
            }
        }
    }
    Ok(())
}
