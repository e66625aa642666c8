//! Which tags a debug node may have, and which of its fields go together.

use NodeKind::*;

use super::context::{Checked, Context, DEBUG_INFO, UNITS, ensure};
use super::debug_nodes::{is_definition, is_type};
use super::expressions;
use crate::Error;
use crate::module::{NodeKind, NodeView, sign_extended};
use crate::release::Rule;

/// DWARF's tags, for the kinds that may have only some.
#[rustfmt::skip]
fn tags(kind: NodeKind) -> Option<&'static [u64]> {
    Some(match kind {
        BasicType => &[0x12, 0x24, 0x3b],
        FixedPointType => &[0x24],
        StringType => &[0x12],
        DerivedType => &[
            MEMBER, 0x0f, 0x10, 0x16, INHERITANCE, POINTER_TO_MEMBER, SET, 0x26, 0x2a, VARIABLE, 0x35,
            0x37, 0x42, 0x43, 0x47, 0x4b, 0x4300,
        ],
        CompositeType => &[ARRAY, 0x02, ENUMERATION, 0x13, 0x17, 0x19, 0x2b, VARIANT_PART],
        TemplateValue => &[0x30, 0x4106, 0x4107],
        ImportedEntity => &[0x08, 0x3a],
        _ => return None,
    })
}

/// The tags that came after LLVM 16, with their releases: `variable`, `template_alias`, `LLVM_ptrauth_type`
/// and `variant`.
const LATER_TAGS: [(u64, u32); 4] = [(VARIABLE, 18), (0x43, 19), (0x4300, 19), (0x19, 21)];

/// The languages from Fortran 77 to Fortran 2018.
const FORTRAN: [u64; 6] = [0x07, 0x08, 0x0e, 0x22, 0x23, 0x2d];

const MEMBER: u64 = 0x0d;
const INHERITANCE: u64 = 0x1c;
const POINTER_TO_MEMBER: u64 = 0x1f;
const SET: u64 = 0x20;
const VARIABLE: u64 = 0x34;
const ARRAY: u64 = 0x01;
const ENUMERATION: u64 = 0x04;
const VARIANT_PART: u64 = 0x33;

impl Context<'_> {
    pub(super) fn own_rules(&self, node: NodeView<'_>) -> Checked {
        let (number, has) =
            (|name| node.number(name).unwrap_or(0), |name| node.operand(name).is_some());
        let child = |name| self.module.metadata.node(node.operand(name)?);
        if let Some(tags) = tags(node.kind) {
            let tag = number("tag");
            let is_later = |&(own, first): &_| own == tag && !self.module.release().reaches(first);
            ensure!(
                tags.contains(&tag) && !LATER_TAGS.iter().any(is_later),
                DEBUG_INFO,
                "it cannot have the tag {tag:#x}"
            );
        }
        let release = self.module.release();
        let broken = match node.kind {
            kind if release.has(Rule::PlacedTypes)
                && is_type(kind)
                && number("line") != 0
                && !has("file") =>
            {
                Some("it has a line and no file")
            }
            LexicalBlock if number("line") == 0 && number("column") != 0 => {
                Some("it has a column and no line")
            }
            Expression => return expressions::check(node, self.module.release()),
            File => return self.checksum(node),
            Subprogram => self.subprogram(node),
            CompositeType => self.composite(node),
            Location | LexicalBlock | LexicalBlockFile => (child("scope")
                .is_some_and(|scope| scope.kind == Subprogram && !is_definition(scope)))
            .then_some("its scope is only a declaration"),
            Subrange | GenericSubrange => self.subrange(node),
            FixedPointType => fixed_point(node),
            DerivedType => self.derived(node),
            SubroutineType => flags(number("flags")),
            CompileUnit if number("emissionKind") > 3 => Some("there is no such `emissionKind`"),
            CompileUnit
                if child("file").is_some_and(|file| {
                    self.string(file.operand("filename")).unwrap_or_default().is_empty()
                }) =>
            {
                Some("its file has no name")
            }
            GlobalVariable if number("isDefinition") == 1 && !has("type") => Some("it has no type"),
            LocalVariable if self.kind(node.operand("type")) == Some(SubroutineType) => {
                Some("its type is a function's")
            }
            Macro if ![1, 2].contains(&number("type")) => Some("it neither defines nor undefines"),
            MacroFile if number("type") != 3 => Some("it does not start a file"),
            Macro | Module if !has("name") => Some("it has no name"),
            Generic if number("tag") == 0 => Some("it has no tag"),
            _ => None,
        };
        broken.map_or(Ok(()), |words| Err(Error::new(DEBUG_INFO, words)))
    }

    fn checksum(&self, file: NodeView<'_>) -> Checked {
        let (kind @ 1.., Some(digits)) =
            (file.number("checksumkind").unwrap_or(0), self.string(file.operand("checksum")))
        else {
            return Ok(());
        };
        let length = [32, 40, 64].get(kind as usize - 1);
        let fits = length == Some(&digits.len()) && digits.iter().all(u8::is_ascii_hexdigit);
        ensure!(fits, DEBUG_INFO, "its checksum is not one of kind {kind}");
        Ok(())
    }

    fn subrange(&self, node: NodeView<'_>) -> Option<&'static str> {
        let count = node.operand("count");
        // LLVM goes by the last unit that its verifier has met, so it may refuse more.
        let is_fortran = |&unit: &_| {
            let language = self.module.metadata.node(unit).and_then(|unit| unit.number("language"));
            language.is_some_and(|language| FORTRAN.contains(&language))
        };
        let has_fortran =
            || *self.has_fortran.get_or_init(|| self.module.named(UNITS).iter().any(is_fortran));
        Some(match (count, node.operand("upperBound")) {
            (Some(_), Some(_)) => "it has both a count and an upper bound",
            (None, None)
                if self.module.release().has(Rule::BoundedSubranges)
                    && !(node.kind == Subrange && has_fortran()) =>
            {
                "it has neither a count nor an upper bound"
            }
            _ if matches!(self.number(count), Some((bits @ ..=64, low)) if sign_extended(low, bits) < -1) => {
                "its count is less than -1"
            }
            _ => return None,
        })
    }

    fn subprogram(&self, node: NodeView<'_>) -> Option<&'static str> {
        let (has, own_flags) =
            (|name| node.operand(name).is_some(), node.number("flags").unwrap_or(0));
        let declaration = node.operand("declaration").and_then(|id| self.module.metadata.node(id));
        Some(match is_definition(node) {
            _ if !has("file") && node.number("line") != Some(0) => "it has a line and no file",
            _ if declaration.is_some_and(is_definition) => "its `declaration` is a definition",
            true if !has("unit") => "a definition needs a `unit`",
            false if has("unit") => "a declaration cannot have a `unit`",
            false
                if declaration.is_some() && self.module.release().has(Rule::SingleDeclarations) =>
            {
                "a declaration cannot have a `declaration`"
            }
            false if own_flags >> 29 & 1 == 1 => "only a definition can describe all its calls",
            _ => return flags(own_flags),
        })
    }

    fn derived(&self, node: NodeView<'_>) -> Option<&'static str> {
        let (table, number) = (&self.module.metadata, |name| node.number(name).unwrap_or(0));
        let is_constant = |id: Option<_>| id.and_then(|id| table.constant(id)).is_some();
        let is_data = |id| match self.kind(Some(id)) {
            Some(Tuple) => {
                matches!(table.operands(id).take(2).collect::<Vec<_>>()[..], [only] if is_constant(only))
            }
            Some(kind) => kind == ObjCProperty,
            None => true,
        };
        // The encodings are `boolean`, and those of signed and unsigned numbers and characters.
        let is_discrete = |base: NodeView<'_>| match base.kind {
            BasicType => matches!(base.number("encoding"), Some(2 | 5..=8)),
            CompositeType => base.number("tag") == Some(ENUMERATION),
            kind => kind == SubrangeType && self.module.release().has(Rule::SetsOfSubranges),
        };
        let (extra, base) = (node.operand("extraData"), node.operand("baseType"));
        Some(match number("tag") {
            tag if number("dwarfAddressSpace") != 0 && ![0x0f, 0x10, 0x42].contains(&tag) => {
                "only a pointer or a reference has an address space"
            }
            VARIABLE if number("flags") >> 12 & 1 == 0 => {
                "only a static member has the tag of a variable"
            }
            POINTER_TO_MEMBER if extra.is_some() && !self.kind(extra).is_some_and(is_type) => {
                "a pointer to a member needs a type as its `extraData`"
            }
            MEMBER | INHERITANCE | VARIABLE
                if self.module.release().has(Rule::CheckedExtraData)
                    && !extra.is_none_or(is_data) =>
            {
                "its `extraData` must be a constant, a string, a property or a list of one constant"
            }
            SET if !base.and_then(|id| table.node(id)).is_none_or(is_discrete) => {
                "a set must be of integers, of an enumeration or of a subrange"
            }
            _ => return None,
        })
    }

    fn composite(&self, node: NodeView<'_>) -> Option<&'static str> {
        let (has, tag) = (|name| node.operand(name).is_some(), node.number("tag"));
        let own_flags = node.number("flags").unwrap_or(0);
        let mut elements =
            node.operand("elements").into_iter().flat_map(|id| self.module.metadata.operands(id));
        Some(match () {
            () if own_flags >> 4 & 1 == 1 => "its flag 16 is no longer supported",
            () if own_flags >> 11 & 1 == 1
                && (self.kind(elements.next().flatten()) != Some(Subrange)
                    || elements.next().is_some()) =>
            {
                "a vector must have one subrange as its elements"
            }
            () if has("discriminator")
                && (tag != Some(VARIANT_PART)
                    || self.kind(node.operand("discriminator")) != Some(DerivedType)) =>
            {
                "only a variant part has a discriminator, which is a member"
            }
            () if tag != Some(ARRAY)
                && ["dataLocation", "associated", "allocated", "rank"].into_iter().any(has) =>
            {
                "it has a field that only an array may have"
            }
            () if tag == Some(ARRAY)
                && !has("baseType")
                && self.module.release().has(Rule::TypedArrays) =>
            {
                "an array needs a `baseType`"
            }
            () => return flags(own_flags),
        })
    }
}

fn fixed_point(node: NodeView<'_>) -> Option<&'static str> {
    let is_set =
        |name| node.wide_number(name).is_some_and(|own| own.words.iter().any(|&word| word != 0));
    Some(match node.number("kind")? {
        _ if !matches!(node.number("encoding"), Some(0x0d | 0x0e)) => {
            "its encoding is not one of fixed-point numbers"
        }
        3.. => "there is no such `kind`",
        2 if node.number("factor")? as u32 != 0 => "a rational one has no `factor`",
        0 | 1 if is_set("numerator") || is_set("denominator") => {
            "only a rational one has a numerator and a denominator"
        }
        _ => return None,
    })
}

fn flags(bits: u64) -> Option<&'static str> {
    (bits >> 13 & 3 == 3).then_some("its flags make it both kinds of reference")
}
