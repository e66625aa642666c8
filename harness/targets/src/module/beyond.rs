//! Whether a module has something for which the protocol's form of a module has no place.

use bitparity_model::module::{DllStorage, Linkage, TlsModel, UnnamedAddr, Visibility};

use super::spell::CONVENTIONS;

const WORDS: &str = "source_filename target datalayout triple type opaque declare global constant \
    dso_local thread_local addrspace externally_initialized section align zeroinitializer undef poison \
    null true false splat c x vscale void ptr half bfloat float double x86_fp80 fp128 ppc_fp128 x86_mmx \
    x86_amx token label metadata cc";

/// `printed` is LLVM's own text of the module.
pub(super) fn holds_more(printed: &str) -> bool {
    let keywords = (Linkage::ALL.iter().map(|one| one.keyword()))
        .chain(Visibility::ALL.iter().map(|one| one.keyword()))
        .chain(DllStorage::ALL.iter().map(|one| one.keyword()))
        .chain(UnnamedAddr::ALL.iter().map(|one| one.keyword()))
        .chain(TlsModel::ALL.iter().map(|one| one.keyword()));
    let known: Vec<_> = keywords.chain(WORDS.split(' ')).chain(CONVENTIONS.split(' ')).collect();
    let is_held = |word: &str| {
        word.is_empty()
            || word.starts_with(|c: char| c.is_ascii_digit() || "@%+-.".contains(c))
            || word.starts_with("f0x")
            || ["i", "b", "cc"].iter().any(|start| {
                word.strip_prefix(start).is_some_and(|rest| rest.parse::<u32>().is_ok())
            })
            || known.contains(&word)
    };
    printed.lines().filter(|line| !line.starts_with(';')).any(|line| {
        // A string that stands alone among parameters is an attribute.
        let (mut outside, mut before_strings) =
            (line.split('"').step_by(2), line.rsplit('"').skip(2).step_by(2));
        before_strings.any(|before| {
            before.ends_with(' ') && !before.ends_with("= ") && !before.ends_with("section ")
        }) || outside.any(|part| !part.split(|c| " =,(){}[]<>".contains(c)).all(is_held))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attributes_bodies_and_expressions_are_more() {
        let held = "; ModuleID = 'a'\ntarget triple = \"a b\"\n@\"gc\" = weak global [1 x i8] c\"#\", section \"s\"\n\
                    declare cc99 target(\"t\", 1) @f(%s, ...)";
        assert!(!holds_more(held));
        for more in [
            "declare void @f() #0",
            "declare void @f(i8 \"a\")",
            "define void @f() {",
            "!0 = !{}",
            "@g = global ptr no_cfi @f",
        ] {
            assert!(holds_more(more), "{more}");
        }
    }
}
