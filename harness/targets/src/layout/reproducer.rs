//! The files and commands with which LLVM's own tools show a case.

use bitparity_model::types::TypeId;
use bitparity_protocol::Reproducer;

use super::case::Layout;
use super::spell::{definitions, tidy, used};

/// A module with the case's types. For `measured`, it also has functions in which `opt` shows
/// the alloc size and both alignments.
pub(super) fn reproducer(case: &Layout, measured: Option<TypeId>) -> Reproducer {
    let mut lines: Vec<String> = definitions(&case.types).collect();
    for index in 0..case.types.len() as u32 {
        let ty = used(&case.types, TypeId(index));
        lines.push(format!("%\"type {index}\" = type target(\"holder\", {ty})"));
    }
    lines.extend(measured.map(|id| {
        let ty = used(&case.types, id);
        format!(
            "define ptr @alloc_size() {{\n  %end = getelementptr {ty}, ptr null, i64 1\n  \
             ret ptr %end\n}}\n\
             define void @abi_alignment(ptr %p) {{\n  load volatile {ty}, ptr %p\n  ret void\n}}\n\
             declare void @keep(ptr)\n\
             define void @preferred_alignment() {{\n  %p = alloca {ty}, addrspace(0)\n  \
             call void @keep(ptr %p)\n  ret void\n}}"
        )
    }));
    let text = case.text.as_deref().unwrap_or_default();
    let module = format!("{}{}\n{text}\n", case.header(), tidy(&lines.join("\n")));
    Reproducer {
        files: vec![("input.ll", module.into_bytes())],
        commands: vec!["opt -disable-verify -passes=instsimplify -S input.ll"],
    }
}
