//! The metadata on an instruction that LLVM gives a meaning, debug information aside.

use foldhash::HashSet;

use super::context::{Checked, Scope, Site, ensure, require};
use super::dominance::successors;
use super::tbaa::{self, Tags};
use crate::module::{Attachment, MetadataId, Opcode};
use crate::release::Rule;
use crate::spelling::{Named, clipped};
use crate::types::is_float;
use crate::{Error, Type, TypeId};

const RULE: &str = "attachment";

/// What need not be checked again.
#[derive(Default)]
pub(super) struct Attached {
    tags: Tags,
    scopes: HashSet<MetadataId>,
    ranges: HashSet<(MetadataId, TypeId)>,
}

impl Scope<'_, '_> {
    pub(super) fn attachments(&self, site: Site<'_>, attached: &mut Attached) -> Checked {
        for &Attachment { kind, node } in self.body.extras(site.instruction).attachments {
            let Some(name) = self.module.metadata_kinds.get(kind as usize) else { continue };
            self.attachment(site, name, node, attached).map_err(|error| {
                let error =
                    error.beside(self.body.attachment_origin(site.id).place(), "this attaches it");
                self.context
                    .beside_metadata(error, Some(node))
                    .about(format_args!("!{}", clipped(Named(name))))
            })?;
        }
        Ok(())
    }

    fn attachment(
        &self,
        site: Site<'_>,
        name: &[u8],
        node: MetadataId,
        attached: &mut Attached,
    ) -> Checked {
        let (context, types, own) = (self.context, &self.module.types, site.instruction);
        let (opcode, operands) = (own.opcode, || self.module.metadata.operands(node));
        ensure!(
            context.kind(Some(node)).is_some(),
            RULE,
            "it is {}, and must be a node",
            context.metadata(Some(node))
        );
        match name {
            b"tbaa" => {
                use Opcode::{AtomicRmw, Call, CmpXchg, Load, Store, VaArg};
                let accesses = matches!(opcode, Load | Store | Call | VaArg | AtomicRmw | CmpXchg);
                require(
                    accesses,
                    tbaa::RULE,
                    "only an access may have it, so LLVM drops it from all",
                )?;
                attached.tags.check(context, node)
            }
            b"range" => {
                require(
                    opcode == Opcode::Load || opcode.is_call(),
                    RULE,
                    "only a load or a call may have it",
                )?;
                let has_vectors = self.module.release().has(Rule::VectorRanges);
                let ty = if has_vectors { types.scalar(own.ty) } else { own.ty };
                if attached.ranges.insert((node, ty)) {
                    self.ranges(node, &types[ty])
                } else {
                    Ok(())
                }
            }
            b"nonnull" | b"align" | b"dereferenceable" | b"dereferenceable_or_null" => {
                let gives = opcode == Opcode::Load
                    || (opcode == Opcode::IntToPtr && name.starts_with(b"deref"));
                require(
                    gives && matches!(types[own.ty], Type::Pointer(_)),
                    RULE,
                    "only a load of a pointer may have it",
                )?;
                match (
                    name,
                    &operands().take(2).map(|own| context.number(own)).collect::<Vec<_>>()[..],
                ) {
                    (b"nonnull", rest) => require(rest.is_empty(), RULE, "it must be empty"),
                    (b"align", [Some((64, bytes))]) => require(
                        bytes.is_power_of_two() && *bytes <= 1 << 32,
                        RULE,
                        "it must be a power of two, and at most 2^32",
                    ),
                    (_, rest) => {
                        require(matches!(rest, [Some((64, _))]), RULE, "it must hold one i64")
                    }
                }
            }
            b"fpmath" => {
                let is_other = matches!(
                    types[types.scalar(own.ty)],
                    Type::Integer(_) | Type::Pointer(_) | Type::Void
                );
                let accuracy =
                    operands().next().flatten().and_then(|id| self.module.metadata.constant(id));
                let is_number =
                    accuracy.is_some_and(|id| is_float(&types[self.module.constants[id].ty]));
                require(!is_other && is_number, RULE, "it must hold a float, and be on one")
            }
            b"prof" => self.weights(site, node),
            b"alias.scope" | b"noalias" if attached.scopes.insert(node) => {
                operands().try_for_each(|scope| {
                    self.alias_scope(scope).map_err(|error| context.beside_metadata(error, scope))
                })
            }
            _ => Ok(()),
        }
    }

    fn ranges(&self, node: MetadataId, ty: &Type) -> Checked {
        let ends: Vec<_> =
            self.module.metadata.operands(node).map(|own| self.context.number(own)).collect();
        require(
            !ends.is_empty() && ends.len() % 2 == 0,
            RULE,
            "it must hold pairs of a start and an end",
        )?;
        let fits =
            |end: &Option<(u32, u64)>| end.is_some_and(|(bits, _)| *ty == Type::Integer(bits));
        require(ends.iter().all(fits), RULE, "its numbers must have the instruction's type")?;
        let is_narrow = matches!(ty, Type::Integer(..=64));
        require(
            !is_narrow || ends.chunks(2).all(|pair| pair[0] != pair[1]),
            RULE,
            "a range must not be empty",
        )
    }

    fn weights(&self, site: Site<'_>, node: MetadataId) -> Checked {
        let (context, mut operands) =
            (self.context, self.module.metadata.operands(node).peekable());
        match context.string(operands.next().flatten()) {
            None => return Err(Error::new(RULE, "it must start with a string")),
            Some(b"branch_weights") => {}
            Some(b"VP" | b"unknown") => return Ok(()),
            Some(_) => {
                let is_free = !self.module.release().has(Rule::NamedProfiles);
                return require(is_free, RULE, "it must start with \"branch_weights\" or \"VP\"");
            }
        }
        operands.next_if(|&origin| context.string(origin).is_some());
        let weights: Vec<_> = operands.collect();
        require(
            weights.iter().all(|&own| context.number(own).is_some()),
            RULE,
            "its weights must be integers",
        )?;
        let expected = match site.instruction.opcode {
            Opcode::Invoke => weights.len().clamp(1, 2),
            Opcode::Call => 1,
            Opcode::Select => 2,
            _ => successors(self.module, self.body, site.instruction).count(),
        };
        ensure!(
            weights.len() == expected,
            RULE,
            "it has {} weights for {expected} ways",
            weights.len()
        );
        Ok(())
    }

    /// A scope has itself or a name, a domain, and perhaps words. A domain is the same without a domain.
    fn alias_scope(&self, scope: Option<MetadataId>) -> Checked {
        let context = self.context;
        let parts = |id: Option<MetadataId>, count: usize| {
            let operands: Vec<_> = self.module.metadata.operands(id?).take(4).collect();
            let (own, words) = operands.split_at_checked(count)?;
            let is_known = own[0] == id || context.string(own[0]).is_some();
            let are_words =
                words.len() < 2 && words.iter().all(|&words| context.string(words).is_some());
            (is_known && are_words).then(|| own[count - 1])
        };
        let domain = parts(scope, 2).ok_or_else(|| {
            Error::new(RULE, "it must list scopes, each with an identity and a domain")
        })?;
        let error = || {
            context.beside_metadata(
                Error::new(RULE, "a domain must start with itself or a name"),
                domain,
            )
        };
        parts(domain, 1).map(drop).ok_or_else(error)
    }
}
