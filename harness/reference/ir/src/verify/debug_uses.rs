//! How symbols and instructions use debug information: each location and variable must belong to
//! its function's subprogram.

use foldhash::HashMap;

use super::context::{Checked, Context, DEBUG_INFO, Scope, Site, ensure};
use super::debug_nodes::is_type;
use super::expressions::fragment;
use crate::Error;
use crate::module::{
    DebugRecordKind, Global, GlobalKind, Id, Metadata, MetadataId, NodeKind, NodeView, Value,
};
use crate::release::Rule;
use crate::spelling::{Named, Quoted, clipped};

/// Where chains of scopes end. Each link is followed once.
pub(super) struct Roots {
    /// By node. While a chain is followed, each of its nodes has itself.
    ends: Vec<Option<MetadataId>>,
    path: Vec<MetadataId>,
    /// The function that has each subprogram.
    owners: HashMap<MetadataId, String>,
    /// For a list of retained nodes that has been found right, and whether its subprogram was
    /// distinct: one that has to be that subprogram's.
    retained: HashMap<(MetadataId, bool), Option<MetadataId>>,
    /// Of the function at hand: the variable for each argument.
    arguments: HashMap<u64, MetadataId>,
}

impl Roots {
    pub(super) fn new(context: &Context<'_>) -> Self {
        let (path, owners, retained, arguments) = Default::default();
        Self { ends: vec![None; context.module.metadata.len()], path, owners, retained, arguments }
    }

    /// The subprogram around a scope; for a location, that of the function which all is inlined into.
    fn subprogram(&mut self, context: &Context<'_>, start: MetadataId) -> Option<MetadataId> {
        let mut at = start;
        while self.ends[at.index()].is_none() {
            self.ends[at.index()] = Some(at);
            self.path.push(at);
            let next = context.module.metadata.node(at).and_then(|node| match node.kind {
                NodeKind::Location => node.inlined_at().or(node.scope()),
                NodeKind::LexicalBlock | NodeKind::LexicalBlockFile => node.operand("scope"),
                _ => None,
            });
            at = next.unwrap_or(at);
        }
        let end = self.ends[at.index()];
        self.path.drain(..).for_each(|id| self.ends[id.index()] = end);
        end.filter(|_| context.kind(end) == Some(NodeKind::Subprogram))
    }
}

impl<'m> Context<'m> {
    fn debug_attachments(&self, global: &'m Global) -> impl Iterator<Item = MetadataId> + use<'m> {
        let kinds = &self.module.metadata_kinds;
        let own = global
            .attachments
            .iter()
            .filter(|own| kinds.get(own.kind as usize).is_some_and(|name| *name == "dbg"));
        own.map(|own| own.node)
    }

    pub(super) fn subprogram_of(&self, function: &'m Global) -> Option<MetadataId> {
        self.debug_attachments(function).next()
    }

    fn subprogram_name(&self, id: Option<MetadataId>) -> String {
        let name = id.and_then(|id| self.string(self.module.metadata.node(id)?.operand("name")));
        name.map_or("a subprogram with no name".into(), |name| {
            format!("the subprogram {}", clipped(Quoted(name)))
        })
    }

    fn expect(&self, what: &str, id: MetadataId, kind: NodeKind) -> Result<NodeView<'m>, Error> {
        self.module.metadata.node(id).filter(|node| node.kind == kind).ok_or_else(|| {
            let message = format!(
                "its {what} is {}, and must be a !{}",
                self.metadata(Some(id)),
                kind.word()
            );
            self.beside_metadata(Error::new(DEBUG_INFO, message), Some(id))
        })
    }

    /// What a subprogram retains lies within it.
    pub(super) fn retained(
        &self,
        id: MetadataId,
        node: NodeView<'_>,
        roots: &mut Roots,
    ) -> Checked {
        let table = &self.module.metadata;
        let applies =
            node.kind == NodeKind::Subprogram && self.module.release().has(Rule::OwnRetainedNodes);
        let Some(list) = applies.then(|| node.operand("retainedNodes")).flatten() else {
            return Ok(());
        };
        // LLVM takes the types of others out of a distinct one's list, before it verifies that.
        let is_bound = |&own: &_| !(node.distinct && self.kind(Some(own)).is_some_and(is_type));
        let all: Vec<_> = match roots.retained.get(&(list, node.distinct)) {
            Some(one) => one.iter().copied().collect(),
            None => table.operands(list).flatten().filter(is_bound).collect(),
        };
        for &own in &all {
            let inner = table.node(own).and_then(|own| own.operand("var")).unwrap_or(own);
            let scope = table.node(inner).and_then(|inner| inner.operand("scope"));
            let found = scope.and_then(|scope| roots.subprogram(self, scope));
            if found != Some(id) {
                let owner = found.map_or("no subprogram".into(), |_| self.subprogram_name(found));
                let message = format!(
                    "{} retains {}, which lies in {owner}",
                    self.subprogram_name(Some(id)),
                    self.metadata(Some(own))
                );
                let error = self.at_node(Error::new(DEBUG_INFO, message), list, Some(own));
                return Err(self.beside_metadata(error, Some(id)));
            }
        }
        roots.retained.insert((list, node.distinct), all.first().copied());
        Ok(())
    }

    pub(super) fn debug_symbol(&self, global: &'m Global, roots: &mut Roots) -> Checked {
        roots.arguments.clear();
        for (index, id) in self.debug_attachments(global).enumerate() {
            if global.kind != GlobalKind::Function {
                self.expect("`!dbg`", id, NodeKind::GlobalVariableExpression)?;
                continue;
            }
            // LLVM does not ask what a declaration's node is.
            let node = match self.module.metadata.node(id) {
                Some(node) if global.is_declaration() => node,
                _ => self.expect("`!dbg`", id, NodeKind::Subprogram)?,
            };
            let message = match global.is_declaration() {
                _ if index > 0 => "it has a second `!dbg`".into(),
                true if node.distinct => "a declaration cannot have a distinct subprogram".into(),
                true => continue,
                false if !node.distinct => "a definition needs a distinct subprogram".into(),
                false => match roots.owners.insert(id, clipped(Named(&global.name))) {
                    Some(other) => {
                        format!("{} belongs to @{other}", self.subprogram_name(Some(id)))
                    }
                    None => continue,
                },
            };
            return Err(self.beside_metadata(Error::new(DEBUG_INFO, message), Some(id)));
        }
        Ok(())
    }
}

impl Scope<'_, '_> {
    /// `own` is the function's subprogram.
    pub(super) fn debug_uses(
        &self,
        site: Site<'_>,
        own: Option<MetadataId>,
        roots: &mut Roots,
    ) -> Checked {
        let (context, location) = (self.context, site.instruction.location);
        location.map_or(Ok(()), |location| self.location(location, own, roots))?;
        for record in self.body.extras(site.instruction).records {
            let (&location, operands) =
                record.operands().split_last().expect("each has a location");
            self.location(location, own, roots)
                .and_then(|()| self.variable(record.kind, operands, location, roots))
                .map_err(|error| {
                    let error = error.about(format_args!("its #{}", record.kind.word()));
                    match record.origin.bit() {
                        Some(_) => error.before(record.origin.place()),
                        None => error,
                    }
                })?;
        }
        let Some(callee) =
            site.instruction.opcode.is_call().then(|| self.function_at(site.operands[0])).flatten()
        else {
            return Ok(());
        };
        if callee.is_debug_intrinsic() {
            let kind = if callee.name.ends_with(b"label") {
                DebugRecordKind::Label
            } else {
                DebugRecordKind::Value
            };
            let operands: Vec<_> = site
                .operands
                .iter()
                .filter_map(|&value| if let Value::Metadata(id) = value { Some(id) } else { None })
                .collect();
            let location = location.ok_or_else(|| Error::new(DEBUG_INFO, "it has no location"))?;
            return self.variable(kind, &operands, location, roots);
        }
        let is_inlinable = callee.body.is_some()
            && !callee.may_be_replaced()
            && context.subprogram_of(callee).is_some();
        ensure!(
            location.is_some() || own.is_none() || !is_inlinable,
            DEBUG_INFO,
            "it could be inlined, and has no location"
        );
        Ok(())
    }

    #[inline]
    fn location(&self, id: MetadataId, own: Option<MetadataId>, roots: &mut Roots) -> Checked {
        let context = self.context;
        let node = context.expect("location", id, NodeKind::Location)?;
        let found = roots.subprogram(context, id);
        if own.is_none() || found == own {
            return Ok(());
        }
        let [theirs, ours] = [found, own].map(|id| context.subprogram_name(id));
        let message = format!("its location lies in {theirs}, and the function has {ours}");
        let error = context.at_node(
            Error::new(DEBUG_INFO, message),
            id,
            node.inlined_at().or(node.scope()),
        );
        Err(error
            .beside(self.body.attachments_origin.place(), "this gives the function its subprogram"))
    }

    /// The operands of a record or of an intrinsic, without the location.
    fn variable(
        &self,
        kind: DebugRecordKind,
        operands: &[MetadataId],
        location: MetadataId,
        roots: &mut Roots,
    ) -> Checked {
        let (context, table) = (self.context, &self.module.metadata);
        let place = context.expect("location", location, NodeKind::Location)?;
        let (id, node) = match (kind, operands) {
            (DebugRecordKind::Label, &[label]) => {
                (label, context.expect("label", label, NodeKind::Label)?)
            }
            (_, &[value, variable, expression, ..]) => {
                let is_value = match table[value] {
                    Metadata::Node(_) => table.operands(value).next().is_none(),
                    other => !matches!(other, Metadata::String(_)),
                };
                ensure!(is_value, DEBUG_INFO, "its value is {}", context.metadata(Some(value)));
                let node = context.expect("variable", variable, NodeKind::LocalVariable)?;
                self.fits(node, context.expect("expression", expression, NodeKind::Expression)?)
                    .map_err(|error| {
                        context.beside_metadata(
                            context.beside_metadata(error, Some(expression)),
                            Some(variable),
                        )
                    })?;
                (variable, node)
            }
            _ => return Ok(()),
        };
        let [own, other] =
            [node.operand("scope"), place.scope()].map(|scope| roots.subprogram(context, scope?));
        if own.is_some() && other.is_some() && own != other {
            let [own, other] = [own, other].map(|id| context.subprogram_name(id));
            let error = Error::new(
                DEBUG_INFO,
                format!("it names something of {own}, at a location in {other}"),
            );
            return Err([Some(id), Some(location), node.operand("scope")]
                .into_iter()
                .fold(error, |error, id| context.beside_metadata(error, id)));
        }
        if let (Some(number @ 1..), None) = (node.number("arg"), place.inlined_at())
            && let Some(first) = roots.arguments.insert(number, id).filter(|&first| first != id)
        {
            let error = Error::new(DEBUG_INFO, format!("two variables are argument {number}"));
            return Err(
                context.beside_metadata(context.beside_metadata(error, Some(id)), Some(first))
            );
        }
        Ok(())
    }

    /// A fragment is a part of its variable, and not all of it.
    fn fits(&self, variable: NodeView<'_>, expression: NodeView<'_>) -> Checked {
        const ARTIFICIAL: u64 = 64;
        let Some((offset, size)) = fragment(expression) else { return Ok(()) };
        let (context, table) = (self.context, &self.module.metadata);
        let types =
            std::iter::successors(variable.operand("type").and_then(|id| table.node(id)), |ty| {
                table.node(ty.operand("baseType").filter(|_| ty.kind == NodeKind::DerivedType)?)
            });
        let bits = |ty: NodeView<'_>| {
            context.number(ty.operand("size")).map(|(_, bits)| bits).or(ty.plain_size())
        };
        let whole =
            types.take(crate::limits::DEPTH).find_map(|ty| bits(ty).filter(|&bits| bits > 0));
        if let Some(whole) =
            whole.filter(|_| variable.number("flags").unwrap_or(0) & ARTIFICIAL == 0)
        {
            let is_part = offset.saturating_add(size) <= whole && size != whole;
            ensure!(
                is_part,
                DEBUG_INFO,
                "{size} bits at {offset} are no fragment of a variable of {whole}"
            );
        }
        Ok(())
    }
}
