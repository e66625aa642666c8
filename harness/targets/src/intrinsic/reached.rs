//! The features that an agreed case counts for.

use bitparity_model::intrinsics::{
    Declared, Definition, Derivation, Descriptor, Intrinsic, Tables,
};
use serde::Serialize;

use super::case::{Declaration, Instance, types_of};
use crate::Features;

/// A kind of descriptor is `decoded` from a table, `built` into a function type, or `matched`.
#[rustfmt::skip]
pub(super) const FEATURES: &[&str] = &[
    "all.tables", "all.signatures", "value-type.size",
    "decoded.void", "decoded.vararg", "decoded.mmx", "decoded.amx", "decoded.token",
    "decoded.metadata", "decoded.half", "decoded.bfloat", "decoded.float", "decoded.double",
    "decoded.quad", "decoded.ppc-quad", "decoded.svcount", "decoded.externref", "decoded.funcref",
    "decoded.integer", "decoded.vector", "decoded.scalable-vector", "decoded.pointer",
    "decoded.typed-pointer", "decoded.struct", "decoded.any", "decoded.same", "decoded.extended",
    "decoded.truncated", "decoded.element", "decoded.fraction", "decoded.subdivided2",
    "decoded.subdivided4", "decoded.bitcast", "decoded.pointer-to", "decoded.pointer-to-element",
    "decoded.same-width", "decoded.pointer-vector", "decoded.element-pointer",
    "built.void", "built.vararg", "built.mmx", "built.amx", "built.token", "built.metadata",
    "built.half", "built.bfloat", "built.float", "built.double", "built.quad", "built.ppc-quad",
    "built.svcount", "built.externref", "built.funcref", "built.integer", "built.vector",
    "built.scalable-vector", "built.pointer", "built.typed-pointer", "built.struct", "built.any",
    "built.same", "built.extended", "built.truncated", "built.element", "built.fraction",
    "built.subdivided2", "built.subdivided4", "built.bitcast", "built.pointer-to",
    "built.pointer-to-element", "built.same-width", "built.pointer-vector", "built.element-pointer",
    "matched.void", "matched.vararg", "matched.mmx", "matched.amx", "matched.token",
    "matched.metadata", "matched.half", "matched.bfloat", "matched.float", "matched.double",
    "matched.quad", "matched.ppc-quad", "matched.svcount", "matched.externref", "matched.funcref",
    "matched.integer", "matched.vector", "matched.scalable-vector", "matched.pointer",
    "matched.typed-pointer", "matched.struct", "matched.any", "matched.same", "matched.extended",
    "matched.truncated", "matched.element", "matched.fraction", "matched.subdivided2",
    "matched.subdivided4", "matched.bitcast", "matched.pointer-to", "matched.pointer-to-element",
    "matched.same-width", "matched.pointer-vector", "matched.element-pointer",
    "declared.value", "declared.token", "declared.vararg", "declared.scalable-vector",
    "declared.any", "declared.pointer", "declared.typed-pointer", "declared.same",
    "declared.extended", "declared.truncated", "declared.element", "declared.fraction",
    "declared.subdivided2", "declared.subdivided4", "declared.bitcast", "declared.pointer-to",
    "declared.pointer-to-element", "declared.same-width", "declared.pointer-vector",
    "declared.element-pointer", "declared.results",
    "table.inline", "table.long", "table.shared-suffix",
    "refused.no-code", "refused.void", "refused.no-such-overload", "refused.too-many-results",
    "refused.address-space", "refused.not-in-release",
    "mangled.void", "mangled.metadata", "mangled.half", "mangled.bfloat", "mangled.float",
    "mangled.double", "mangled.x86_fp80", "mangled.fp128", "mangled.ppc_fp128", "mangled.x86_amx",
    "mangled.x86_mmx", "mangled.integer", "mangled.byte", "mangled.pointer", "mangled.vector",
    "mangled.scalable-vector", "mangled.array", "mangled.struct", "mangled.packed-struct",
    "mangled.named-struct", "mangled.opaque-struct", "mangled.function", "mangled.target",
    "usage.declared", "usage.called", "usage.miscalled", "usage.address-taken", "usage.defined",
    "route.api", "route.parser",
    "verdict.valid", "verdict.renamed", "verdict.unchecked", "verdict.no-intrinsic",
    "verdict.result", "verdict.parameter", "verdict.too-many", "verdict.too-few",
    "verdict.variadic", "verdict.name", "verdict.use", "verdict.defined",
    "token.parameter", "token.result", "token.intrinsic-parameter", "token.intrinsic-result",
    "token.indirect-argument", "token.indirect-result", "token.asm-argument",
    "token.variadic-argument", "token.bundle-operand", "token.phi", "token.select", "token.freeze",
    "token.undef", "token.zero", "token.none", "token.alloca", "token.load", "token.store",
    "token.global", "token.field", "token.array-element", "token.vector-element",
    "token-like.parameter", "token-like.result", "token-like.intrinsic-parameter",
    "token-like.intrinsic-result", "token-like.indirect-argument", "token-like.indirect-result",
    "token-like.asm-argument", "token-like.variadic-argument", "token-like.bundle-operand",
    "token-like.phi", "token-like.select", "token-like.freeze", "token-like.undef",
    "token-like.zero", "token-like.none", "token-like.alloca", "token-like.load",
    "token-like.store", "token-like.global", "token-like.field", "token-like.array-element",
    "token-like.vector-element",
];
const _: () = assert!(FEATURES.len() <= Features::CAPACITY);

pub(super) fn hit(reached: &mut Features, group: &str, name: &str) {
    reached.hit_named(FEATURES, group, name);
}

/// The name that a plain variant has in a stored case, with dashes.
pub(super) fn name_of(variant: &impl Serialize) -> String {
    let name = serde_json::to_value(variant).unwrap_or_default();
    name.as_str().unwrap_or_default().replace('_', "-")
}

fn derivation_kind(how: Derivation) -> &'static str {
    match how {
        Derivation::Same => "same",
        Derivation::Extended => "extended",
        Derivation::Truncated => "truncated",
        Derivation::Element => "element",
        Derivation::Fraction(_) => "fraction",
        Derivation::Subdivided2 => "subdivided2",
        Derivation::Subdivided4 => "subdivided4",
        Derivation::Bitcast => "bitcast",
        Derivation::PointerTo => "pointer-to",
        Derivation::PointerToElement => "pointer-to-element",
    }
}

pub(super) fn descriptor_kind(descriptor: Descriptor) -> &'static str {
    use Descriptor as D;
    match descriptor {
        D::Void => "void",
        D::VarArg => "vararg",
        D::Mmx => "mmx",
        D::Amx => "amx",
        D::Token => "token",
        D::Metadata => "metadata",
        D::Half => "half",
        D::Bfloat => "bfloat",
        D::Float => "float",
        D::Double => "double",
        D::Quad => "quad",
        D::PpcQuad => "ppc-quad",
        D::Svcount => "svcount",
        D::Externref => "externref",
        D::Funcref => "funcref",
        D::Integer(_) => "integer",
        D::Vector(_) => "vector",
        D::ScalableVector(_) => "scalable-vector",
        D::Pointer(_) => "pointer",
        D::TypedPointer(_) => "typed-pointer",
        D::Struct(_) => "struct",
        D::Any { .. } => "any",
        D::Derived { how, .. } => derivation_kind(how),
        D::SameWidth(_) => "same-width",
        D::PointerVector { .. } => "pointer-vector",
        D::ElementPointer { .. } => "element-pointer",
    }
}

fn declared_kind(ty: &Declared) -> &'static str {
    match ty {
        Declared::Value(name) if name == "token" => "token",
        Declared::Value(name) if name == "isVoid" => "vararg",
        Declared::Value(name) if name.starts_with("nxv") => "scalable-vector",
        Declared::Value(_) => "value",
        Declared::Any(_) => "any",
        Declared::Pointer { pointee: None, .. } => "pointer",
        Declared::Pointer { .. } => "typed-pointer",
        Declared::Derived { how, .. } => derivation_kind(*how),
        Declared::SameWidth { .. } => "same-width",
        Declared::PointerVector { .. } => "pointer-vector",
        Declared::ElementPointer { .. } => "element-pointer",
    }
}

fn hit_each(reached: &mut Features, group: &str, names: impl Iterator<Item = &'static str>) {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names.dedup();
    names.into_iter().for_each(|name| hit(reached, group, name));
}

pub(super) fn descriptors(reached: &mut Features, group: &str, intrinsic: &Intrinsic) {
    hit_each(reached, group, intrinsic.descriptors.iter().copied().map(descriptor_kind));
}

/// The fields of a named struct are no part of its mangled form.
pub(super) fn mangled(reached: &mut Features, case: &Instance) {
    let (mut open, mut kinds) = (case.overloads.clone(), Vec::new());
    while let Some(id) = open.pop() {
        let ty = &case.types[id.index()];
        let is_named = ty.name().is_some() && ty.parts().next().is_some();
        kinds.push(if is_named { "named-struct" } else { ty.kind() });
        open.extend(ty.parts().filter(|_| !is_named));
    }
    hit_each(reached, "mangled", kinds.into_iter());
}

pub(super) fn declaration(reached: &mut Features, case: &Declaration, matched: Option<&Intrinsic>) {
    hit(reached, "usage", &name_of(&case.usage));
    hit(reached, "route", if case.parsed { "parser" } else { "api" });
    matched.inspect(|intrinsic| descriptors(reached, "matched", intrinsic));
}

pub(super) fn tables(reached: &mut Features, definitions: &[Definition], tables: &Tables) {
    let results = definitions.iter().any(|one| one.results.len() > 1).then_some("results");
    let kinds = definitions.iter().flat_map(types_of).map(declared_kind);
    hit_each(reached, "declared", kinds.chain(results));
    // If the long table is in use, the highest bit of any word is its mark.
    let highest = tables.words.iter().max().and_then(|word| word.checked_ilog2());
    let mark = highest.filter(|_| tables.long.len() > 1).map(|bit| 1 << bit);
    let entry = |&word: &u32| match mark.and_then(|mark| word.checked_sub(mark)) {
        None => "inline",
        // A sequence of its own starts the table, or follows the 0 that ends another.
        Some(at) if at == 0 || tables.long.get(at as usize - 1) == Some(&0) => "long",
        Some(_) => "shared-suffix",
    };
    hit_each(reached, "table", tables.words.iter().take(definitions.len()).map(entry));
}
