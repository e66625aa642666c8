//! What each field of a debug node may name.

use std::sync::OnceLock;

use NodeKind::*;

use super::context::{Checked, Context, DEBUG_INFO};
use crate::module::{Metadata, MetadataId, NodeKind, NodeView, Value};
use crate::records::fields::Style;
use crate::records::shapes::Column;
use crate::release::{RELEASES, Rule};
use crate::{Error, Release};

/// What a field may name, unless it is null.
#[derive(Clone, Copy)]
enum Sort {
    String,
    Type,
    Scope,
    LocalScope,
    Number,
    /// A number, a variable or an expression.
    Bound,
    /// That, or a member.
    Limit,
    /// What a subprogram may retain.
    Local,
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
const COMPUTED: Sort = Sort::One(&[LocalVariable, GlobalVariable, Expression]);

/// The sort of a field, and whether it must be there.
fn rule(kind: NodeKind, field: &str, release: Release) -> Option<(Sort, bool)> {
    let sort = match (kind, field) {
        (Location | LexicalBlock | LexicalBlockFile | LocalVariable | Label, "scope") => {
            return Some((Sort::LocalScope, true));
        }
        (CompileUnit, "file") => return Some((FILE, true)),
        (GlobalVariableExpression, "var") => return Some((Sort::One(&[GlobalVariable]), true)),
        (GenericSubrange, _) => return Some((COMPUTED, matches!(field, "lowerBound" | "stride"))),
        (Module, _) | (GlobalVariable, "templateParams") => return None,
        (SubrangeType, "scope" | "file") if !release.has(Rule::PlacedTypes) => return None,
        (Location, "inlinedAt") => Sort::One(&[Location]),
        (_, "scope") => Sort::Scope,
        (Namespace | CommonBlock | ImportedEntity | LexicalBlock | LexicalBlockFile, "file") => {
            return None;
        }
        (_, "file") => FILE,
        (Subprogram, "type") => Sort::One(&[SubroutineType]),
        (_, "type" | "baseType" | "containingType" | "vtableHolder") => Sort::Type,
        (Subrange, _) | (DerivedType | CompositeType, "size") => Sort::Bound,
        (BasicType | FixedPointType | SubrangeType, "size") => Sort::Number,
        (SubrangeType, "lowerBound" | "upperBound") if release.has(Rule::MemberBounds) => {
            Sort::Limit
        }
        (SubrangeType, "lowerBound" | "upperBound" | "stride" | "bias") => Sort::Bound,
        (CompositeType, "elements") => Sort::List(&Sort::Any, !release.has(Rule::PresentElements)),
        (SubroutineType, "types") => Sort::List(&Sort::Type, true),
        (_, "templateParams") => PARAMETERS,
        (CompileUnit, "enums") => Sort::List(&Sort::One(&[CompositeType]), false),
        (CompileUnit, "retainedTypes") => Sort::List(&Sort::Retained, false),
        (CompileUnit, "globals") => Sort::List(&Sort::One(&[GlobalVariableExpression]), false),
        (CompileUnit, "imports") => Sort::List(&Sort::One(&[ImportedEntity]), false),
        (CompileUnit, "macros") | (MacroFile, "nodes") => MACROS,
        (Subprogram, "unit") => Sort::One(&[CompileUnit]),
        (Subprogram, "declaration") => Sort::One(&[Subprogram]),
        (Subprogram, "retainedNodes") => Sort::List(&Sort::Local, false),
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

fn rules(kind: NodeKind, release: Release) -> &'static [FieldRule] {
    /// By release, and then by kind.
    static ALL: [OnceLock<Vec<Vec<FieldRule>>>; RELEASES] = [const { OnceLock::new() }; RELEASES];
    let of_kind = |&kind: &NodeKind| {
        let rules = kind.fields().iter().filter_map(|field| {
            let column = kind.shape().column(field.column);
            let (sort, is_needed) = match field.style {
                Style::String(_) | Style::LastString(_) => (Sort::String, false),
                _ => column.slot.and(rule(kind, field.name, release))?,
            };
            Some((field.name, column, sort, is_needed))
        });
        rules.collect()
    };
    &ALL[release.index()].get_or_init(|| NodeKind::ALL.iter().map(of_kind).collect())[kind as usize]
}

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
            // LLVM's verifier takes any constant, and its printer then takes that for an integer.
            Metadata::Value(Value::Constant(own)) => {
                return matches!(self, Self::Number | Self::Bound | Self::Limit)
                    && context.integer(own).is_some();
            }
            _ => return false,
        };
        let is_local = matches!(kind, Subprogram | LexicalBlock | LexicalBlockFile);
        match self {
            Self::String | Self::Number | Self::Any => false,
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
            Self::Bound => COMPUTED.admits(context, id),
            Self::Limit => kind == DerivedType || COMPUTED.admits(context, id),
            Self::Local => match kind {
                LocalVariable | Label => true,
                ImportedEntity => context.module.release().has(Rule::RetainedImports),
                _ => {
                    (is_type(kind) || kind == GlobalVariableExpression)
                        && context.module.release().has(Rule::RetainedTypes)
                }
            },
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
            Self::Number => "a number".into(),
            Self::Bound => "a number, a variable or an expression".into(),
            Self::Limit => "a number, a variable, an expression or a member".into(),
            Self::Local => "a node that this release lets it retain, such as a variable".into(),
            Self::Tagged | Self::Any => "a node with a tag".into(),
            Self::One(kinds) => {
                let words: Vec<_> = kinds.iter().map(|kind| kind.word()).collect();
                format!("a !{}", words.join(" or a !"))
            }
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
        let word = node.kind.word();
        for &(name, column, sort, is_needed) in rules(node.kind, self.module.release()) {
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
                && let Some(wrong) = self
                    .module
                    .metadata
                    .operands(list)
                    .find(|own| own.map_or(!may_be_null, |own| !each.admits(self, own)))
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
}
