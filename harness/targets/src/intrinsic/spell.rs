//! Cases as input for LLVM's own tools: for the oracles, and for reproducers.

use bitparity_model::intrinsics::{AnyKind, Declared, Definition, Derivation, Place, Usage};
use bitparity_model::types::{Type, TypeId};
use bitparity_protocol::{Due, Reproducer, Step};

use super::case::{Declaration, Placement};
use crate::layout::spell::{definitions, quoted, tidy, used};
use crate::recipes;

/// The first release in which `LLVMOneNthElementsVectorType` replaces the class for a half.
const ONE_NTH: u32 = 21;

/// TableGen's records for these definitions, named so that they sort in this order.
pub fn records(definitions: &[Definition], major: u32) -> String {
    let list = |types: &[Declared]| {
        types.iter().map(|ty| declared(ty, major)).collect::<Vec<_>>().join(", ")
    };
    let record = |(index, Definition { results, parameters }): (usize, &Definition)| {
        format!("def int_d{index:06} : Intrinsic<[{}], [{}]>;\n", list(results), list(parameters))
    };
    definitions.iter().enumerate().map(record).collect()
}

/// One derivation, at least, for each [`class`].
pub const DERIVATIONS: [Derivation; 11] = {
    use Derivation::*;
    [
        Same,
        Extended,
        Truncated,
        Element,
        Fraction(2),
        Fraction(7),
        Subdivided2,
        Subdivided4,
        Bitcast,
        PointerTo,
        PointerToElement,
    ]
};

/// The class of a derived type.
pub fn class(how: Derivation, major: u32) -> &'static str {
    match how {
        Derivation::Same => "LLVMMatchType",
        Derivation::Extended => "LLVMExtendedType",
        Derivation::Truncated => "LLVMTruncatedType",
        Derivation::Element => "LLVMVectorElementType",
        Derivation::Fraction(2) if major < ONE_NTH => "LLVMHalfElementsVectorType",
        Derivation::Fraction(_) => "LLVMOneNthElementsVectorType",
        Derivation::Subdivided2 => "LLVMSubdivide2VectorType",
        Derivation::Subdivided4 => "LLVMSubdivide4VectorType",
        Derivation::Bitcast => "LLVMVectorOfBitcastsToInt",
        Derivation::PointerTo => "LLVMPointerTo",
        Derivation::PointerToElement => "LLVMPointerToElt",
    }
}

fn declared(ty: &Declared, major: u32) -> String {
    match ty {
        // A name from a stored case must not become other TableGen input, such as an `include`.
        Declared::Value(name) => {
            format!("LLVMType<{}>", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
        }
        Declared::Any(AnyKind::Type) => "llvm_any_ty".into(),
        Declared::Any(AnyKind::Integer) => "llvm_anyint_ty".into(),
        Declared::Any(AnyKind::Float) => "llvm_anyfloat_ty".into(),
        Declared::Any(AnyKind::Vector) => "llvm_anyvector_ty".into(),
        Declared::Any(AnyKind::Pointer) => "llvm_anyptr_ty".into(),
        Declared::Any(later) => format!("LLVMAny{later:?}<>"),
        Declared::Pointer { space, pointee: None } => format!("LLVMQualPointerType<{space}>"),
        Declared::Pointer { space, pointee: Some(pointee) } => {
            format!("LLVMQualPointerType<{}, {space}>", declared(pointee, major))
        }
        Declared::Derived { of, how: how @ Derivation::Fraction(divisor) }
            if *divisor != 2 || major >= ONE_NTH =>
        {
            format!("{}<{of}, {divisor}>", class(*how, major))
        }
        Declared::Derived { of, how } => format!("{}<{of}>", class(*how, major)),
        Declared::SameWidth { of, element } => {
            format!("LLVMScalarOrSameVectorWidth<{of}, {}>", declared(element, major))
        }
        Declared::PointerVector { of } => format!("LLVMVectorOfAnyPointersToElt<{of}>"),
        Declared::ElementPointer { of } => format!("LLVMAnyPointerToElt<{of}>"),
    }
}

pub(super) fn records_reproducer(definitions: &[Definition], major: u32) -> Reproducer {
    let classes = "sed '/^#ifndef TEST_INTRINSICS\\|^def int_/,$d' \
                   \"$(llvm-config --includedir)/llvm/IR/Intrinsics.td\" >input.td && cat definitions.td >>input.td";
    let encode =
        "llvm-tblgen -gen-intrinsic-impl -I \"$(llvm-config --includedir)\" input.td -o tables.inc";
    Reproducer::by([&[Step(Due::Setup, classes), Step(Due::Verdict, encode)]])
        .with("definitions.td", records(definitions, major))
}

pub(super) fn module_reproducer(module: &str) -> Reproducer {
    recipes::of_text(tidy(module))
}

fn prelude(types: &[Type]) -> String {
    definitions(types).map(|line| line + "\n").collect()
}

/// The module of a [whole](Declaration::is_whole) case. Its first function is the case's, under
/// the name `name`.
pub fn declaration(case: &Declaration, name: &str) -> String {
    let types = &*case.types;
    let Some(Type::Function { result, parameters, variadic }) = types.last() else {
        return String::new();
    };
    let name = quoted(name);
    let mut list: Vec<_> = parameters.iter().map(|&id| used(types, id)).collect();
    list.extend(variadic.then(|| "...".into()));
    let (result, list) = (used(types, *result), list.join(", "));
    let header = format!("{result} @{name}({list})");
    let caller = |call: String| {
        format!("declare {header}\ndefine void @caller() {{\n  call {call}\n  ret void\n}}\n")
    };
    prelude(types)
        + &match case.usage {
            Usage::Declared => format!("declare {header}\n"),
            Usage::Defined => format!("define {header} {{\n  unreachable\n}}\n"),
            Usage::AddressTaken => format!("declare {header}\n@address = global ptr @{name}\n"),
            Usage::Miscalled => caller(format!("[7 x i7] @{name}()")),
            Usage::Called => {
                let arguments: Vec<_> = parameters.iter().map(|&id| argument(types, id)).collect();
                caller(format!("{result} ({list}) @{name}({})", arguments.join(", ")))
            }
        }
}

/// Integers are constants, since many intrinsics insist on that.
fn argument(types: &[Type], id: TypeId) -> String {
    let value = match types[id.index()] {
        Type::Integer(_) => "0",
        Type::Token => "none",
        Type::Metadata => "!{}",
        _ => "poison",
    };
    format!("{} {value}", used(types, id))
}

/// The module of a case that has a type.
pub fn placement(Placement { types, place }: &Placement) -> String {
    let ty = used(types, TypeId(types.len() as u32 - 1));
    let body = |code: String| {
        format!(
            "declare void @any(...)\ndefine void @f(ptr %p, i1 %c) {{\nentry:\n  {code}\n  ret void\n}}"
        )
    };
    let text = match place {
        Place::Parameter => format!("declare void @f({ty})"),
        Place::Result => format!("declare {ty} @f()"),
        Place::IntrinsicParameter => format!("declare void @llvm.f({ty})"),
        Place::IntrinsicResult => format!("declare {ty} @llvm.f()"),
        Place::IndirectArgument => body(format!("call void %p({ty} poison)")),
        Place::IndirectResult => body(format!("call {ty} %p()")),
        Place::AsmArgument => body(format!("call void asm \"\", \"r\"({ty} poison)")),
        Place::VariadicArgument => body(format!("call void (...) @any({ty} poison)")),
        Place::BundleOperand => body(format!("call void (...) @any() [\"b\"({ty} poison)]")),
        Place::Phi => body(format!("br label %next\nnext:\n  phi {ty} [poison, %entry]")),
        Place::Select => body(format!("select i1 %c, {ty} poison, {ty} poison")),
        Place::Freeze => body(format!("freeze {ty} poison")),
        Place::Undef => body(format!("call void (...) @any({ty} undef)")),
        Place::Zero => body(format!("call void (...) @any({ty} zeroinitializer)")),
        Place::None => body(format!("call void (...) @any({ty} none)")),
        Place::Alloca => body(format!("alloca {ty}")),
        Place::Load => body(format!("load {ty}, ptr %p, align 1")),
        Place::Store => body(format!("store {ty} poison, ptr %p, align 1")),
        Place::Global => format!("@g = external global {ty}"),
        Place::Field => format!("%holder = type {{ {ty} }}"),
        Place::ArrayElement => format!("%holder = type {{ [2 x {ty}] }}"),
        Place::VectorElement => format!("%holder = type {{ <2 x {ty}> }}"),
    };
    format!("{}{text}\n", prelude(types))
}

/// A type, for a summary.
pub(super) fn shown(types: &[Type], id: TypeId) -> String {
    tidy(&used(types, id))
}

/// The last of these types, for a summary.
pub(super) fn last(types: &[Type]) -> String {
    shown(types, TypeId(types.len() as u32 - 1))
}
