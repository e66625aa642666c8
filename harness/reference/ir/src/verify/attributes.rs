//! Where each attribute may stand, on what type, and beside which others.

use super::context::{Checked, Context, ensure};
use crate::module::{Attribute, AttributesId, Payload, Slot};
use crate::release::Rule;
use crate::spelling::{Quoted, clipped};
use crate::types::is_float;
use crate::{Error, Release, Type, TypeId, scalar_bits};

const RULE: &str = "attribute";

/// The rule for what LLVM's reader takes off without a word.
const MISFIT: &str = "attribute-type";

/// All others are a function's alone.
#[rustfmt::skip]
const OF_VALUES: &[&str] = &[
    "align", "alignstack", "dereferenceable", "dereferenceable_or_null", "inreg", "noalias", "noext",
    "nofpclass", "nonnull", "noundef", "range", "signext", "zeroext",
];
#[rustfmt::skip]
const OF_PARAMETERS: &[&str] = &[
    "allocalign", "allocptr", "byref", "byval", "captures", "dead_on_return", "dead_on_unwind",
    "elementtype", "immarg", "inalloca", "initializes", "nest", "nocapture", "nofree", "preallocated",
    "readnone", "readonly", "returned", "sret", "swiftasync", "swifterror", "swiftself", "writable", "writeonly",
];
/// Of those two lists, what a function may have too. The last three are upgraded there.
const OF_BOTH: &[&str] =
    &["alignstack", "nofree", "preallocated", "readnone", "readonly", "writeonly"];

#[rustfmt::skip]
const OF_POINTERS: &[&str] = &[
    "align", "allocptr", "byref", "byval", "captures", "dead_on_return", "dead_on_unwind",
    "dereferenceable", "dereferenceable_or_null", "elementtype", "inalloca", "initializes", "nest",
    "noalias", "nocapture", "nonnull", "preallocated", "readnone", "readonly", "sret", "swifterror",
    "writable",
];
const OF_INTEGERS: &[&str] = &["allocalign", "range", "signext", "zeroext"];

/// A set has at most one of each of these groups.
const RIVALS: &[&[&str]] = &[
    &["byval", "inalloca", "preallocated", "sret", "nest", "byref"],
    &["byval", "inalloca", "preallocated", "inreg", "nest", "byref"],
    &["inalloca", "readonly"],
    &["sret", "returned"],
    &["zeroext", "signext"],
    &["readnone", "readonly", "writeonly"],
    &["writable", "readnone", "readonly"],
    &["noinline", "alwaysinline"],
    &["optnone", "optsize"],
    &["optnone", "minsize"],
    &["optdebug", "optnone"],
    &["optdebug", "optsize"],
    &["optdebug", "minsize"],
    &["sanitize_realtime", "sanitize_realtime_blocking"],
];

/// At most one parameter has each of these. For the first two, the further arguments of `...` count too.
const SINGLE: [&str; 6] = ["nest", "returned", "sret", "swiftself", "swiftasync", "swifterror"];

/// The keys that are true or false.
#[rustfmt::skip]
const SWITCHES: &[&str] = &[
    "less-precise-fpmad", "no-inline-line-tables", "no-jump-tables", "no-signed-zeros-fp-math",
    "profile-sample-accurate", "use-sample-profile",
];
const MATH_SWITCHES: &[&str] = &["no-infs-fp-math", "no-nans-fp-math"];

/// The values of "frame-pointer", each with its first release.
const FRAME_POINTERS: [(&str, u32); 5] =
    [("all", 16), ("non-leaf", 16), ("none", 16), ("reserved", 19), ("non-leaf-no-reserve", 22)];

fn slot_name(slot: Slot) -> String {
    match slot {
        Slot::Function => "the function".into(),
        Slot::Result => "the result".into(),
        Slot::Parameter(index) => format!("parameter {}", u64::from(index) + 1),
    }
}

impl Context<'_> {
    /// For a function or a call with these types. The parameters after the first `fixed` stand for `...`.
    pub(super) fn attributes(
        &self,
        list: Option<AttributesId>,
        result: TypeId,
        parameters: &[TypeId],
        fixed: usize,
    ) -> Checked {
        let (table, mut single) = (&self.module.attributes, Vec::new());
        for &(slot, set) in table.list(list) {
            let mut check = || {
                let ty = match slot {
                    Slot::Function => None,
                    Slot::Result => Some(result),
                    Slot::Parameter(index) => {
                        let (ty, count) = (parameters.get(index as usize), parameters.len());
                        ensure!(
                            ty.is_some(),
                            RULE,
                            "it has attributes, but there are {count} parameters"
                        );
                        ty.copied()
                    }
                };
                let mut words = Vec::new();
                for attribute in table.set(set) {
                    match attribute {
                        Attribute::Custom(key, value) if ty.is_none() => {
                            custom(key, value, self.module.release())?
                        }
                        Attribute::Custom(..) => {}
                        Attribute::Known(kind, payload) => {
                            self.attribute(kind.word(), payload, slot, ty)?;
                            words.push(kind.word());
                        }
                    }
                }
                let is_further = slot >= Slot::Parameter(fixed as u32);
                let counted = if is_further { &SINGLE[..2] } else { &SINGLE };
                for &word in counted.iter().filter(|word| words.contains(word)) {
                    ensure!(!single.contains(&word), RULE, "an earlier parameter is `{word}` too");
                    single.push(word);
                }
                ensure!(
                    !is_further || !words.contains(&"sret"),
                    RULE,
                    "it stands for `...`, and cannot be `sret`"
                );
                let parameters = if is_further { parameters } else { &parameters[..fixed] };
                self.together(&words, list, slot, [result, ty.unwrap_or(result)], parameters)
            };
            check().map_err(|error| {
                self.beside_attributes(error.about(slot_name(slot)), list, slot)
            })?;
        }
        Ok(())
    }

    fn beside_attributes(&self, error: Error, list: Option<AttributesId>, slot: Slot) -> Error {
        let [list, group] = self.module.attributes.origin(list, slot);
        (error.beside(group.place(), "this is the group of attributes"))
            .beside(list.place(), "this list names the group")
    }

    fn attribute(&self, word: &str, payload: &Payload, slot: Slot, ty: Option<TypeId>) -> Checked {
        let [of_values, of_parameters] =
            [OF_VALUES, OF_PARAMETERS].map(|list| list.contains(&word));
        let is_placed = match slot {
            Slot::Function => !(of_values || of_parameters) || OF_BOTH.contains(&word),
            Slot::Result => of_values,
            Slot::Parameter(_) => of_values || of_parameters,
        };
        let Some(ty) = ty else {
            ensure!(is_placed, RULE, "it cannot be `{word}`");
            return Ok(());
        };
        let scalar = &self.module.types[self.module.types.scalar(ty)];
        let is_for_any = !OF_INTEGERS.contains(&word) && !OF_POINTERS.contains(&word);
        let fits = match (scalar, payload) {
            (Type::Integer(_), Payload::Ranges(ranges)) if word == "range" => {
                ranges.iter().all(|[start, _]| Some(start.bits) == scalar_bits(scalar))
            }
            _ if word == "nofpclass" => self.has_float_classes(ty),
            (Type::Void, _) if word == "noundef" => false,
            (Type::Pointer(_), _) if word == "align" => true,
            _ if self.module.types.scalar(ty) != ty => is_for_any,
            (Type::Pointer(_), _) => !OF_INTEGERS.contains(&word),
            (Type::Integer(_) | Type::Byte(_), _) => !OF_POINTERS.contains(&word),
            _ => is_for_any,
        };
        ensure!(fits, MISFIT, "`{word}` does not suit {}, and LLVM drops it", self.a(ty));
        ensure!(is_placed, RULE, "it cannot be `{word}`");
        if let &Payload::Type(held) = payload {
            let is_sized = word == "elementtype" || word == "sret" || self.is_sized(held);
            ensure!(is_sized, RULE, "`{word}` needs a type with a size, and has {}", self.a(held));
            let pointee = self.module.types.pointee(ty).unwrap_or(held);
            ensure!(
                pointee == held,
                "pointee",
                "`{word}` names {}, and it is {}",
                self.a(held),
                self.a(ty)
            );
        }
        Ok(())
    }

    fn has_float_classes(&self, mut ty: TypeId) -> bool {
        let types = &self.module.types;
        if let Some(field) = types.only_field_type(ty)
            && self.module.release().has(Rule::FloatClassStructs)
        {
            ty = field;
        } else {
            while let Type::Array { element, .. } = types[ty] {
                ty = element;
            }
        }
        is_float(&types[types.scalar(ty)])
    }

    fn together(
        &self,
        words: &[&str],
        list: Option<AttributesId>,
        slot: Slot,
        [result, own]: [TypeId; 2],
        parameters: &[TypeId],
    ) -> Checked {
        let has = |word| words.contains(&word);
        for rivals in
            RIVALS.iter().filter(|rivals| slot != Slot::Function || !rivals.contains(&"readonly"))
        {
            let mut both = rivals.iter().filter(|word| words.contains(word));
            if let (Some(first), Some(second)) = (both.next(), both.next()) {
                return Err(Error::new(
                    RULE,
                    format!("it cannot be both `{first}` and `{second}`"),
                ));
            }
        }
        ensure!(!has("optnone") || has("noinline"), RULE, "`optnone` needs `noinline`");
        ensure!(
            !has("sret") || slot <= Slot::Parameter(1),
            RULE,
            "only the first two may be `sret`"
        );
        let is_last = slot == Slot::Parameter((parameters.len() as u32).wrapping_sub(1));
        ensure!(!has("inalloca") || is_last, RULE, "only the last may be `inalloca`");
        let types = &self.module.types;
        // LLVM takes a vector of pointers to have no bits.
        let vector_bits = |ty: TypeId| match types[ty] {
            Type::Vector { count, element, scalable } => {
                let bits = u64::from(count) * u64::from(scalar_bits(&types[element]).unwrap_or(0));
                Some((bits, scalable))
            }
            Type::X86Mmx => Some((64, false)),
            Type::X86Amx => Some((8192, false)),
            _ => None,
        };
        let is_alike = types[own] == types[result]
            || vector_bits(own).is_some_and(|bits| Some(bits) == vector_bits(result));
        ensure!(
            !has("returned") || is_alike,
            RULE,
            "it is `returned`, and the result is {}",
            self.a(result)
        );
        if has("byval") && self.module.release().has(Rule::NarrowByValue) {
            let is_wide = matches!(self.module.attributes.find(list, slot, "align"), Some(&Payload::Number(bytes)) if bytes > 1 << 14);
            ensure!(!is_wide, RULE, "with `byval`, its alignment is at most 2^14");
        }
        if let Some(&Payload::Number(both)) = self.module.attributes.find(list, slot, "allocsize") {
            for index in
                [(both >> 32) as u32, both as u32].into_iter().filter(|&index| index != u32::MAX)
            {
                let is_integer = parameters
                    .get(index as usize)
                    .is_some_and(|&ty| matches!(types[ty], Type::Integer(_)));
                ensure!(
                    is_integer,
                    RULE,
                    "`allocsize` names {index}, which is no parameter that is an integer"
                );
            }
        }
        if let Some(&Payload::Number(bits)) = self.module.attributes.find(list, slot, "allockind") {
            ensure!(
                (bits & 7).is_power_of_two(),
                RULE,
                "`allockind` needs one of alloc, realloc and free"
            );
            ensure!(
                bits & 4 == 0 || bits & 0o70 == 0,
                RULE,
                "`allockind` has more words for a free"
            );
            ensure!(bits & 0o30 != 0o30, RULE, "`allockind` is both uninitialized and zeroed");
        }
        if let Some(&Payload::Number(both)) =
            self.module.attributes.find(list, slot, "vscale_range")
        {
            let (least, most) = ((both >> 32) as u32, both as u32);
            ensure!(
                most == 0 || (1..=most).contains(&least),
                RULE,
                "`vscale_range` cannot be from {least} to {most}"
            );
        }
        Ok(())
    }
}

fn custom(key: &[u8], value: &[u8], release: Release) -> Checked {
    let key = str::from_utf8(key).unwrap_or_default();
    let is_switch = SWITCHES.contains(&key)
        || (MATH_SWITCHES.contains(&key) && release.has(Rule::BooleanMathAttributes));
    let fits = match key {
        "target-features" if release.has(Rule::SignedFeatures) && !value.is_empty() => {
            return value.split(|&byte| byte == b',').try_for_each(|feature| {
                let (is_signed, name) = (matches!(feature, [b'+' | b'-', ..]), Quoted(feature));
                ensure!(
                    is_signed,
                    RULE,
                    "its target feature {} must start with + or -",
                    clipped(name)
                );
                Ok(())
            });
        }
        "frame-pointer" => FRAME_POINTERS
            .iter()
            .any(|&(own, first)| own.as_bytes() == value && release.reaches(first)),
        _ => !is_switch || matches!(value, b"" | b"true" | b"false"),
    };
    ensure!(fits, RULE, "\"{key}\" cannot be {}", clipped(Quoted(value)));
    Ok(())
}
