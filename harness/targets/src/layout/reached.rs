//! What the oracle accepted in a case, or for which reason it rejected it.

use bitparity_model::types::Type;
use bitparity_protocol::Outcome;

use super::answer::{Answer, Measured, Size};
use super::case::Layout;
use crate::Features;
use crate::features::features;

features! {
    EmptyLayout = "specifier.none",
    Endianness = "specifier.e",
    BigEndian = "specifier.E",
    NonIntegral = "specifier.ni",
    ElementAligned = "specifier.ve",
    SpaceName = "specifier.p-name",
    NamedStruct = "type.named-struct",
    EmptyStruct = "type.empty-struct",
    Variadic = "type.variadic-function",
    Unsized = "size.unsized-aggregate",
    ScalableStruct = "size.scalable-struct",
    ScalableArray = "size.scalable-array",
    Huge = "size.above-32-bits",
    OverAligned = "size.preferred-above-abi",
    NarrowIndex = "size.index-narrower-than-pointer",
    Text = "text.any",
    TypedPointer = "text.typed-pointer",
    Comment = "text.comment";
    "specifier.i", "specifier.f", "specifier.v", "specifier.a", "specifier.p", "specifier.n",
    "specifier.m", "specifier.s", "specifier.S", "specifier.F", "specifier.A", "specifier.G",
    "specifier.P",
    "pointer-flag.u", "pointer-flag.e", "pointer-flag.z", "pointer-flag.o",
    "type.void", "type.label", "type.metadata", "type.token", "type.half", "type.bfloat",
    "type.float", "type.double", "type.x86_fp80", "type.fp128", "type.ppc_fp128", "type.x86_amx",
    "type.x86_mmx", "type.integer", "type.byte", "type.pointer", "type.vector",
    "type.scalable-vector", "type.array", "type.struct", "type.packed-struct",
    "type.opaque-struct", "type.function",
    "target.spirv.Image", "target.spirv.SignedImage", "target.spirv.Type",
    "target.spirv.IntegralConstant", "target.spirv.Literal", "target.spirv.Padding",
    "target.spirv.*", "target.dx.Padding", "target.dx.*", "target.wasm.funcref",
    "target.wasm.externref", "target.aarch64.svcount", "target.riscv.vector.tuple",
    "target.amdgcn.named.barrier", "target.amdgpu.stridemark", "target.llvm.test.vectorelement",
    "target.*",
    "reject-layout.malformed", "reject-layout.unknown-specifier", "reject-layout.alignment",
    "reject-layout.preferred-below-abi", "reject-layout.i8-alignment",
    "reject-layout.index-too-wide", "reject-layout.address-space-zero", "reject-layout.mangling",
    "reject-layout.name",
    "reject-type.not-in-release", "reject-type.vector-element", "reject-type.array-element",
    "reject-type.field", "reject-type.parameter", "reject-type.result",
    "reject-type.target-parameters",
    "reject-text.syntax", "reject-text.width", "reject-text.address-space",
    "reject-text.vector-count", "reject-text.pointee", "reject-text.undefined",
    "reject-text.redefined", "reject-text.recursive",
}

/// The names and patterns of target extension types that some release knows, narrowest first.
pub(super) fn target_patterns() -> impl Iterator<Item = &'static str> {
    FEATURES.iter().filter_map(|name| name.strip_prefix("target."))
}

/// What a signature calls a type: its kind, or the pattern that its name matches.
pub(super) fn subject(ty: &Type) -> &'static str {
    let Type::Target { name, .. } = ty else { return ty.kind() };
    let matches = |pattern: &&str| match pattern.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix.as_bytes()),
        None => name == *pattern,
    };
    target_patterns().find(matches).expect("the last pattern matches every name")
}

pub(super) fn count(case: &Layout, oracle: &Answer, reached: &mut Features) {
    if accepted(&oracle.datalayout, "reject-layout", reached).is_none() {
        return;
    }
    case.datalayout.split('-').for_each(|text| specifier(text, reached));
    for (ty, outcome) in case.types.iter().zip(&oracle.types) {
        if let Some(measured) = accepted(outcome, "reject-type", reached) {
            one_type(ty, measured, reached);
        }
    }
    if let Some((text, outcome)) = case.text.as_ref().zip(oracle.text.as_ref())
        && accepted(outcome, "reject-text", reached).is_some()
    {
        reached.hit(Feature::Text);
        reached.hit_if(Feature::TypedPointer, text.contains(" * "));
        reached.hit_if(Feature::Comment, text.contains(" ;"));
    }
}

fn accepted<'a, T>(outcome: &'a Outcome<T>, group: &str, reached: &mut Features) -> Option<&'a T> {
    if let Outcome::Rejected(rejection) = outcome {
        reached.hit_named(FEATURES, group, rejection.kind());
    }
    outcome.accepted()
}

fn specifier(text: &str, reached: &mut Features) {
    match text.split(':').next().unwrap_or_default() {
        "" => reached.hit(Feature::EmptyLayout),
        "e" => reached.hit(Feature::Endianness),
        "E" => reached.hit(Feature::BigEndian),
        "ni" => reached.hit(Feature::NonIntegral),
        "ve" => reached.hit(Feature::ElementAligned),
        head => {
            reached.hit_named(FEATURES, "specifier", head.get(..1).unwrap_or_default());
            if let Some(rest) = head.strip_prefix('p') {
                reached.hit_if(Feature::SpaceName, rest.contains('('));
                for flag in rest.split('(').next().unwrap_or_default().matches(char::is_alphabetic)
                {
                    reached.hit_named(FEATURES, "pointer-flag", flag);
                }
            }
        }
    }
}

fn one_type(ty: &Type, measured: &Measured, reached: &mut Features) {
    let group = if matches!(ty, Type::Target { .. }) { "target" } else { "type" };
    reached.hit_named(FEATURES, group, subject(ty));
    let (is_struct, is_array) =
        (matches!(ty, Type::Struct { .. }), matches!(ty, Type::Array { .. }));
    reached.hit_if(Feature::NamedStruct, is_struct && ty.name().is_some());
    reached.hit_if(Feature::EmptyStruct, is_struct && ty.parts().next().is_none());
    reached.hit_if(Feature::Variadic, matches!(ty, Type::Function { variadic: true, .. }));
    let Size::Sized(sizes) = &measured.size else {
        return reached.hit_if(Feature::Unsized, is_struct || is_array);
    };
    reached.hit_if(Feature::ScalableStruct, sizes.scalable && is_struct);
    reached.hit_if(Feature::ScalableArray, sizes.scalable && is_array);
    reached.hit_if(Feature::Huge, sizes.bits > Some(u32::MAX.into()));
    reached.hit_if(Feature::OverAligned, sizes.pref_align > sizes.abi_align);
    let narrow = sizes.index_bits.is_some_and(|index| Some(index.into()) < sizes.bits);
    reached.hit_if(Feature::NarrowIndex, narrow);
}
