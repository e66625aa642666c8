//! The files and commands with which LLVM's own tools show a case.

use bitparity_model::types::{Type, TypeId};
use bitparity_protocol::Due::{Refusal, Setup, Success, Survival, Verdict};
use bitparity_protocol::{Outcome, Reproducer, Step};

use super::answer::{Answer, Measured, Size, Sizes};
use super::case::Layout;
use super::spell::{definitions, quoted, tidy, used};
use crate::recipes::{self, NOT_WRONG};

/// The case's data layout and structs, and then these lines.
fn module(case: &Layout, lines: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<_> = definitions(&case.types).chain(lines).collect();
    format!("{}{}\n", case.header(), tidy(&lines.join("\n")))
}

/// For a case that only one side takes, or that LLVM dies of.
pub(super) fn of_case(case: &Layout) -> Reproducer {
    let holders = (0..case.types.len() as u32).map(|index| {
        format!("%holder.{index} = type target(\"holder\", {})", used(&case.types, TypeId(index)))
    });
    let text = module(case, holders) + case.text.as_deref().unwrap_or_default();
    Reproducer::by([&[Step(Verdict, "llvm-as -disable-verify input.ll -o llvm.bc")]])
        .with("input.ll", text)
}

/// For a case with a type that is printed as a text which does not parse.
pub(super) fn of_printing(case: &Layout) -> Reproducer {
    let types = (0..case.types.len() as u32).map(|index| used(&case.types, TypeId(index)));
    let types = types.chain(case.text.as_ref().map(|_| "%t".into()));
    let users = types
        .enumerate()
        .map(|(index, ty)| format!("declare void @f{index}(target(\"holder\", {ty}))"));
    let text = module(case, users) + case.text.as_deref().unwrap_or_default();
    recipes::of_printing().with("input.ll", text)
}

/// For a native width that LLVM does not know. Its cost model calls a `trunc` to a native width free.
pub(super) fn of_native_width(case: &Layout, width: u32) -> Reproducer {
    let wider = u64::from(width) * 2;
    let function = format!(
        "define void @f(i{wider} %a) {{\n  trunc i{wider} %a to i{width}\n  ret void\n}}\n"
    );
    let cost = Step(
        Setup,
        "opt -passes='print<cost-model>' -disable-output input.ll 2>&1 | grep trunc >output.txt",
    );
    let is_free = Step(Success, "cat output.txt && grep -q -E 'costs? of 0 ' output.txt");
    Reproducer::by([&[cost, is_free]]).with("input.ll", case.header() + &function)
}

/// For a type that LLVM measures as `theirs`, and the other side as `ours`.
pub(super) fn of_type(case: &Layout, id: TypeId, ours: &Measured, theirs: &Measured) -> Reproducer {
    let ty = used(&case.types, id);
    let load = |rest| {
        format!("define void @f(ptr %p) {{\n  load volatile {ty}, ptr %p{rest}\n  ret void\n}}")
    };
    let input = |function: String| module(case, [function]);
    match (&ours.size, &theirs.size) {
        (Size::Sized(ours), Size::Sized(theirs)) => match probe(&ty, load(""), ours, theirs) {
            Some((function, wrong)) => {
                let fold = Step(
                    Survival,
                    "opt -disable-verify -passes=instsimplify -S input.ll -o output.txt",
                );
                Reproducer::by([&[fold, NOT_WRONG]])
                    .with("input.ll", input(function))
                    .with("wrong.txt", wrong + "\n")
            }
            None => of_case(case),
        },
        (Size::Sized(_), _) => Reproducer::by([&[Step(Success, "opt -S input.ll")]])
            .with("input.ll", input(load(", align 1"))),
        (_, Size::Sized(_)) => Reproducer::by([&[Step(Refusal, "opt -S input.ll")]])
            .with("input.ll", input(load(", align 1"))),
        _ => of_case(case),
    }
}

/// A function in which `opt` shows the first number that differs, and the words that it has for LLVM's.
fn probe(ty: &str, load: String, ours: &Sizes, theirs: &Sizes) -> Option<(String, String)> {
    let address = |name: &str, indexes: String, bytes: u64| {
        let function = format!(
            "define i64 @{name}() {{\n  %p = getelementptr {ty}, ptr null, {indexes}\n  \
             %n = ptrtoint ptr %p to i64\n  ret i64 %n\n}}"
        );
        Some((function, format!("ret i64 {}", bytes as i64)))
    };
    let mut offsets =
        ours.offsets.iter().flatten().zip(theirs.offsets.iter().flatten()).enumerate();
    if ours.abi_align != theirs.abi_align {
        Some((load, format!("align {}", theirs.abi_align)))
    } else if ours.pref_align != theirs.pref_align {
        let function = format!(
            "declare void @keep(ptr)\ndefine void @preferred_alignment() {{\n  %p = alloca {ty}, addrspace(0)\n  \
             call void @keep(ptr %p)\n  ret void\n}}"
        );
        Some((function, format!("align {}", theirs.pref_align)))
    } else if let Some((field, (_, &offset))) = offsets.find(|(_, (our, their))| our != their) {
        address("offset", format!("i64 0, i32 {field}"), offset)
    } else {
        address(
            "alloc_size",
            "i64 1".into(),
            theirs.alloc_bytes.filter(|_| ours.alloc_bytes != theirs.alloc_bytes)?,
        )
    }
}

/// For the default data layout of a triple, which `opt` gives to a module that has none.
pub(super) fn of_triple(triple: &str, layout: &str) -> Reproducer {
    Reproducer::by([&[Step(Setup, "opt -S input.ll -o output.txt"), NOT_WRONG]])
        .with("input.ll", format!("target triple = {}\n", quoted(triple)))
        .with("wrong.txt", format!("target datalayout = {}\n", quoted(layout)))
}

/// MLIR imports the types, and its test pass puts their sizes into attributes.
const IN_MLIR: [Step; 3] = [
    Step(Setup, "mlir-translate --import-llvm input.ll -o imported.mlir"),
    Step(
        Setup,
        "sed -E 's/llvm.func (@f[0-9]+)\\(\\) -> (.*)/func.func \\1() { \"test.data_layout_query\"() : () -> \\2 return }/' \
         imported.mlir | tee query.mlir",
    ),
    Step(Survival, "mlir-opt --test-data-layout-query query.mlir -o output.txt"),
];

fn for_mlir(case: &Layout, ids: impl Iterator<Item = TypeId>) -> String {
    // Only an intrinsic may return `x86_amx` itself.
    let result = |id: TypeId| match case.types[id.index()] {
        Type::X86Amx => "{ x86_amx }".into(),
        _ => used(&case.types, id),
    };
    module(case, ids.map(|id| format!("declare {} @f{}()", result(id), id.0)))
}

/// For a type to which MLIR's test pass gives the attribute `name` with this wrong value.
pub(super) fn of_mlir(case: &Layout, id: TypeId, name: &str, value: u64) -> Reproducer {
    Reproducer::by([&[&IN_MLIR[..], &[NOT_WRONG]].concat()])
        .with("input.ll", for_mlir(case, [id].into_iter()))
        .with("wrong.txt", format!("{name} = {value}\n"))
}

/// For a case that MLIR dies of. `ours` says which of its types have a size.
pub(super) fn of_death_in_mlir(case: &Layout, ours: &Answer) -> Reproducer {
    let is_sized =
        |ty: &Outcome<Measured>| ty.accepted().is_some_and(|ty| matches!(ty.size, Size::Sized(_)));
    let ids = (0..).map(TypeId).zip(&ours.types).filter(|(_, ty)| is_sized(ty)).map(|(id, _)| id);
    Reproducer::by([&IN_MLIR]).with("input.ll", for_mlir(case, ids))
}
