//! The tags of type-based alias analysis. If one is wrong, LLVM's reader takes all of them off.

use foldhash::HashSet;
use smallvec::SmallVec;

use super::context::{Checked, Context, ensure};
use crate::Error;
use crate::module::MetadataId;

pub(super) const RULE: &str = "tbaa";

type Operands = SmallVec<[Option<MetadataId>; 8]>;

/// The tags and the types that are known to be right.
#[derive(Default)]
pub(super) struct Tags {
    tags: HashSet<MetadataId>,
    scalars: HashSet<MetadataId>,
}

impl Tags {
    pub(super) fn check(&mut self, context: &Context<'_>, tag: MetadataId) -> Checked {
        if !self.tags.insert(tag) {
            return Ok(());
        }
        let operands: Operands = context.module.metadata.operands(tag).collect();
        self.tag(context, &operands).map_err(|error| {
            let error = context.at_node(error, tag, None);
            let error = operands
                .iter()
                .take(3)
                .fold(error, |error, &own| context.beside_metadata(error, own));
            error.about("LLVM drops all `!tbaa` of the module")
        })
    }

    fn tag(&mut self, context: &Context<'_>, operands: &Operands) -> Checked {
        let table = &context.module.metadata;
        let [base @ Some(start), access, offset, ref rest @ ..] = operands[..] else {
            return Ok(());
        };
        // LLVM upgrades a tag that is itself a type.
        if context.kind(base).is_none() {
            return Ok(());
        }
        let (Some(access), Some((_, mut offset))) =
            (access.filter(|_| context.kind(access).is_some()), context.number(offset))
        else {
            return Err(Error::new(RULE, "a tag must have two types and an offset"));
        };
        // The format with sizes starts each type with its parent.
        if table.operands(access).nth(2).is_some()
            && context.kind(table.operands(access).next().flatten()).is_some()
        {
            return Ok(());
        }
        let is_flag = rest.iter().all(|&flag| matches!(context.number(flag), Some((_, 0 | 1))));
        ensure!(
            rest.len() < 2 && is_flag,
            RULE,
            "after its offset, a tag may only have a 0 or a 1"
        );
        self.scalar(context, access)?;
        let (mut at, mut seen) = (start, HashSet::default());
        while at != access {
            let mut step = || {
                ensure!(seen.insert(at), RULE, "a type holds itself");
                field(context, &table.operands(at).collect(), offset)
            };
            (at, offset) = step().map_err(|error| context.beside_metadata(error, Some(at)))?;
        }
        ensure!(offset == 0, RULE, "a tag's offset is {offset} bytes into its field");
        Ok(())
    }

    /// It has a name and a parent, up to a root.
    fn scalar(&mut self, context: &Context<'_>, start: MetadataId) -> Checked {
        let (mut at, mut path) = (start, HashSet::default());
        while !self.scalars.contains(&at) {
            let operands: Operands = context.module.metadata.operands(at).take(4).collect();
            let parent = match operands[..] {
                [] | [_] if at != start => break,
                [_, parent] => parent,
                [_, parent, offset] if matches!(context.number(offset), Some((_, 0))) => parent,
                _ => None,
            };
            let is_named = context.string(operands.first().copied().flatten()).is_some();
            let Some(parent) =
                parent.filter(|_| is_named && context.kind(parent).is_some() && path.insert(at))
            else {
                let error = Error::new(
                    RULE,
                    "the type of an access must have a name and a parent, up to a root",
                );
                return Err(context.beside_metadata(error, Some(at)));
            };
            at = parent;
        }
        self.scalars.extend(path);
        Ok(())
    }
}

/// The field of a type that holds an offset, and the offset within that.
fn field(context: &Context<'_>, ty: &Operands, offset: u64) -> Result<(MetadataId, u64), Error> {
    let no_field = || Error::new(RULE, "the type of a tag's access is not at its offset");
    let (&name, rest) = ty.split_first().ok_or_else(no_field)?;
    if let &[parent] = rest {
        return Ok((
            parent.filter(|_| context.kind(parent).is_some()).ok_or_else(no_field)?,
            offset,
        ));
    }
    let ((fields, odd), mut found, mut last) = (rest.as_chunks(), None, 0);
    ensure!(
        context.string(name).is_some() && odd.is_empty(),
        RULE,
        "a type must have a name, and pairs of a type and an offset"
    );
    for &[own, start] in fields {
        let (Some(own), Some((_, start))) =
            (own.filter(|_| context.kind(own).is_some()), context.number(start))
        else {
            return Err(Error::new(RULE, "a field must have a type and an offset"));
        };
        ensure!(
            std::mem::replace(&mut last, start) <= start,
            RULE,
            "the offsets of a type's fields must not descend"
        );
        found = offset.checked_sub(start).map(|rest| (own, rest)).or(found);
    }
    found.ok_or_else(no_field)
}
