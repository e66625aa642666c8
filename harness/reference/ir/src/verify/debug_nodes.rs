//! What each field of a debug node may name, and which tags a node may have.

use std::sync::LazyLock;

use NodeKind::*;

use super::context::{Checked, Context, DEBUG_INFO, ensure};
use super::expressions;
use crate::Error;
use crate::module::{Metadata, MetadataId, NodeKind, NodeView, Value};
use crate::records::fields::Style;
use crate::records::shapes::Column;
use crate::release::Rule;

/// What a field may name, unless it is null.
#[derive(Clone, Copy)]
enum Sort {
    String,
    Type,
    Scope,
    LocalScope,
    /// A constant, a variable or an expression.
    Bound,
    /// A type, or the declaration of a subprogram.
    Retained,
    /// Any node of debug information that has a tag.
    Tagged,
    One(&'static [NodeKind]),
    /// A list of these, and whether it may have nulls.
    List(&'static Sort, bool),
    Any,
}

const FILE: Sort = Sort::One(&[File]);
const PARAMETERS: Sort = Sort::List(&Sort::One(&[TemplateType, TemplateValue]), false);
const MACROS: Sort = Sort::List(&Sort::One(&[Macro, MacroFile]), false);

/// The sort of a field, and whether it must be there.
fn rule(kind: NodeKind, field: &str) -> Option<(Sort, bool)> {
    let sort = match (kind, field) {
        (Location | LexicalBlock | LexicalBlockFile | LocalVariable | Label, "scope") => {
            return Some((Sort::LocalScope, true));
        }
        (CompileUnit, "file") => return Some((FILE, true)),
        (GlobalVariableExpression, "var") => return Some((Sort::One(&[GlobalVariable]), true)),
        (Module, _) => return None,
        (Location, "inlinedAt") => Sort::One(&[Location]),
        (_, "scope") => Sort::Scope,
        (Namespace | CommonBlock | ImportedEntity, "file") => return None,
        (_, "file") => FILE,
        (Subprogram, "type") => Sort::One(&[SubroutineType]),
        (_, "type" | "baseType" | "containingType" | "vtableHolder") => Sort::Type,
        (Subrange, _) | (DerivedType | CompositeType, "size") => Sort::Bound,
        (CompositeType, "elements") => Sort::List(&Sort::Any, true),
        (SubroutineType, "types") => Sort::List(&Sort::Type, true),
        (_, "templateParams") => PARAMETERS,
        (CompileUnit, "enums") => Sort::List(&Sort::One(&[CompositeType]), false),
        (CompileUnit, "retainedTypes") => Sort::List(&Sort::Retained, false),
        (CompileUnit, "globals") => Sort::List(&Sort::One(&[GlobalVariableExpression]), false),
        (CompileUnit, "imports") => Sort::List(&Sort::One(&[ImportedEntity]), false),
        (CompileUnit, "macros") | (MacroFile, "nodes") => MACROS,
        (Subprogram, "unit") => Sort::One(&[CompileUnit]),
        (Subprogram, "declaration") => Sort::One(&[Subprogram]),
        (Subprogram, "retainedNodes") => Sort::List(&Sort::Tagged, false),
        (Subprogram, "thrownTypes") => Sort::List(&Sort::Type, false),
        (GlobalVariable, "declaration") => Sort::One(&[DerivedType]),
        (GlobalVariableExpression, "expr") => Sort::One(&[Expression]),
        (CommonBlock, "declaration") => Sort::One(&[GlobalVariable]),
        (ImportedEntity, "entity") => Sort::Tagged,
        _ => return None,
    };
    Some((sort, false))
}

type FieldRule = (&'static str, &'static Column, Sort, bool);

/// By kind.
static RULES: LazyLock<Vec<Vec<FieldRule>>> = LazyLock::new(|| {
    let of_kind = |&kind: &NodeKind| {
        let rules = kind.fields().iter().filter_map(|field| {
            let column = kind.shape().column(field.column);
            let (sort, is_needed) = match field.style {
                Style::String(_) | Style::LastString(_) => (Sort::String, false),
                _ => column.slot.and(rule(kind, field.name))?,
            };
            Some((field.name, column, sort, is_needed))
        });
        rules.collect()
    };
    NodeKind::ALL.iter().map(of_kind).collect()
});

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

const MEMBER: u64 = 0x0d;
const INHERITANCE: u64 = 0x1c;
const POINTER_TO_MEMBER: u64 = 0x1f;
const SET: u64 = 0x20;
const VARIABLE: u64 = 0x34;
const ARRAY: u64 = 0x01;
const ENUMERATION: u64 = 0x04;
const VARIANT_PART: u64 = 0x33;

pub(super) fn is_type(kind: NodeKind) -> bool {
    matches!(
        kind,
        BasicType
            | FixedPointType
            | StringType
            | DerivedType
            | SubrangeType
            | CompositeType
            | SubroutineType
    )
}

pub(super) fn is_definition(node: NodeView<'_>) -> bool {
    node.number("spFlags").is_some_and(|flags| flags & 8 != 0)
}

impl Sort {
    fn admits(self, context: &Context<'_>, id: MetadataId) -> bool {
        let kind = match context.module.metadata[id] {
            _ if matches!(self, Self::Any) => return true,
            Metadata::Node(node) => node.kind,
            Metadata::String(_) => return matches!(self, Self::String),
            Metadata::Value(Value::Constant(_)) => return matches!(self, Self::Bound),
            _ => return false,
        };
        let is_local = matches!(kind, Subprogram | LexicalBlock | LexicalBlockFile);
        match self {
            Self::String | Self::Any => false,
            Self::Type => is_type(kind),
            Self::Retained => {
                let is_declared = || !context.module.metadata.node(id).is_some_and(is_definition);
                is_type(kind) || (kind == Subprogram && is_declared())
            }
            Self::Scope => {
                is_local
                    || is_type(kind)
                    || matches!(kind, File | CompileUnit | Namespace | CommonBlock | Module)
            }
            Self::LocalScope => is_local,
            Self::Bound => matches!(kind, LocalVariable | GlobalVariable | Expression),
            Self::Tagged => !matches!(
                kind,
                Tuple
                    | Expression
                    | AssignId
                    | Location
                    | GlobalVariableExpression
                    | Macro
                    | MacroFile
            ),
            Self::One(kinds) => kinds.contains(&kind),
            Self::List(..) => kind == Tuple,
        }
    }

    fn words(self) -> String {
        match self {
            Self::String => "a string".into(),
            Self::Type => "a type".into(),
            Self::Retained => "a type or a declaration".into(),
            Self::Scope => "a scope".into(),
            Self::LocalScope => "a subprogram or a lexical block".into(),
            Self::Bound => "a constant, a variable or an expression".into(),
            Self::Tagged | Self::Any => "a node with a tag".into(),
            Self::One(kinds) => format!("a !{}", kinds[0].word()),
            Self::List(..) => "a list".into(),
        }
    }
}

impl Context<'_> {
    /// `is_new` says whether a list has yet to be checked as that of a field with this name.
    pub(super) fn debug_node(
        &self,
        id: MetadataId,
        node: NodeView<'_>,
        mut is_new: impl FnMut(MetadataId, &'static str) -> bool,
    ) -> Checked {
        let (word, is_whole) = (node.kind.word(), self.module.release().has(Rule::PresentElements));
        for &(name, column, sort, is_needed) in &RULES[node.kind as usize] {
            let own = node.reference(column);
            if own.map_or(is_needed, |own| !sort.admits(self, own)) {
                // LLVM takes any metadata for a string, and may then crash.
                let rule =
                    if matches!(sort, Sort::String) { "metadata-operand" } else { DEBUG_INFO };
                let message = format!(
                    "!{word}: its `{name}` is {}, and must be {}",
                    self.metadata(own),
                    sort.words()
                );
                return Err(self.at_node(Error::new(rule, message), id, own));
            }
            if let (Sort::List(each, may_be_null), Some(list)) = (sort, own)
                && is_new(list, name)
                && let Some(wrong) = self.module.metadata.operands(list).find(|own| {
                    own.map_or(!may_be_null || (name == "elements" && is_whole), |own| {
                        !each.admits(self, own)
                    })
                })
            {
                let message = format!(
                    "!{word}: its `{name}` lists {}, where it needs {}",
                    self.metadata(wrong),
                    each.words()
                );
                let error = self.beside_metadata(
                    self.at_node(Error::new(DEBUG_INFO, message), list, None),
                    Some(id),
                );
                return Err(self.beside_metadata(error, wrong));
            }
        }
        self.own_rules(node)
            .map_err(|error| self.at_node(error.about(format_args!("!{word}")), id, None))
    }

    fn own_rules(&self, node: NodeView<'_>) -> Checked {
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
        let broken = match node.kind {
            Expression => return expressions::check(node, self.module.release()),
            File => return self.checksum(node),
            Subprogram => self.subprogram(node),
            CompositeType => self.composite(node),
            Location | LexicalBlock | LexicalBlockFile => (child("scope")
                .is_some_and(|scope| scope.kind == Subprogram && !is_definition(scope)))
            .then_some("its scope is only a declaration"),
            Subrange if has("count") && has("upperBound") => {
                Some("it has both a count and an upper bound")
            }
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
            () => return flags(own_flags),
        })
    }
}

fn flags(bits: u64) -> Option<&'static str> {
    (bits >> 13 & 3 == 3).then_some("its flags make it both kinds of reference")
}
