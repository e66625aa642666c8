//! The order of the checks, and which of their errors are independent.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use foldhash::HashSet;

use super::attachments::Attached;
use super::calls::Suited;
use super::constants::{Stand, Visited};
use super::context::{Checked, Context, DEBUG_INFO, Scope, UNITS};
use super::debug_uses::Roots;
use super::flow::Flow;
use super::links::Progress;
use super::symbols::Verifier;
use crate::limits::PROBLEMS;
use crate::module::{Global, Id, Metadata, MetadataId, Module, NodeKind, Origin, Value};
use crate::{DataLayout, Error, Type, cores};

/// So many nodes and instructions are worth a thread.
const SHARE: usize = 10_000;

/// Whose rules a module was written by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Era {
    Modelled,
    /// Before LLVM 16. A reader upgrades its attributes and metadata, so those are not checked.
    Earlier,
}

/// The first of a module's [`problems`].
pub fn verify(module: &Module) -> Result<(), Error> {
    problems(module).into_iter().next().map_or(Ok(()), Err)
}

/// The rules that a module breaks: at most one for each symbol, each module flag and each node, and
/// [`PROBLEMS`] in all. What LLVM would drop, such as wrong debug information, is among them.
///
/// The signatures of intrinsics are [checked apart](crate::intrinsics::verify).
pub fn problems(module: &Module) -> Vec<Error> {
    problems_in(module, Era::Modelled)
}

/// Only what a writer relies on: the symbols, and the types of operands.
pub(crate) fn basics(module: &Module) -> Checked {
    let data_layout = module.layout()?;
    let (context, mut symbols) =
        (Context::new(module, &data_layout), Verifier::new(module, &data_layout));
    module
        .symbols()
        .try_for_each(|global| symbols.check(global).map_err(|error| global.blame(error)))?;
    module.symbols().filter_map(|global| Scope::of(&context, global)).try_for_each(|scope| {
        scope.each(|site| scope.operand_types(site)).map_err(|error| scope.function.blame(error))
    })
}

pub(crate) fn problems_in(module: &Module, era: Era) -> Vec<Error> {
    let data_layout = match (module.layout(), era) {
        (Ok(data_layout), _) => data_layout,
        (Err(_), Era::Earlier) => DataLayout::new(module.release()),
        (Err(error), _) => return vec![error.at(module.layout_origin.place())],
    };
    let context = &Context::new(module, &data_layout);
    let instructions = module
        .symbols()
        .filter_map(|global| global.body.as_ref())
        .map(|body| body.instructions.len());
    let work =
        if era == Era::Modelled { module.metadata.len() + instructions.sum::<usize>() } else { 0 };
    let helpers = cores::threads(work / SHARE) - 1;
    let meeting = &Meeting::new(module, helpers > 0);
    thread::scope(|scope| {
        let help =
            || Walk::new(&Context::new(module, &data_layout), &data_layout, era).help(meeting);
        let helpers: Vec<_> = (0..helpers).map_while(|_| cores::start(scope, help)).collect();
        let are_nodes_right = || {
            let is_helped = !helpers.is_empty();
            is_helped.then(help);
            helpers.into_iter().for_each(cores::finish);
            is_helped && meeting.are_nodes_right()
        };
        gather(Walk::new(context, &data_layout, era), meeting, are_nodes_right)
    })
}

/// How far the threads have come. The first goes through the symbols from the front, and only it reports errors.
/// The others share out the nodes, in use or not, and then the symbols from the back.
struct Meeting<'m> {
    /// Each with whether it is known to be right. Empty if nobody helps.
    symbols: Vec<(&'m Global, AtomicBool)>,
    front: AtomicUsize,
    /// How many symbols have been taken from the back, and how many nodes from the front.
    back: AtomicUsize,
    nodes: AtomicUsize,
    /// How many nodes are not yet known to be right.
    doubtful: AtomicUsize,
}

impl<'m> Meeting<'m> {
    fn new(module: &'m Module, is_helped: bool) -> Self {
        let symbols = module
            .symbols()
            .take_while(|_| is_helped)
            .map(|global| (global, false.into()))
            .collect();
        Self {
            symbols,
            front: 0.into(),
            back: 0.into(),
            nodes: 0.into(),
            doubtful: module.metadata.len().into(),
        }
    }

    fn are_nodes_right(&self) -> bool {
        self.doubtful.load(Relaxed) == 0
    }

    /// A body that is passed over leads to no node, so all of those must be right.
    fn needs_body(&self, index: usize) -> bool {
        !(self.are_nodes_right()
            && self.symbols.get(index).is_some_and(|(_, is_right)| is_right.load(Relaxed)))
    }
}

fn gather(
    mut walk: Walk<'_, '_>,
    meeting: &Meeting<'_>,
    are_nodes_right: impl FnOnce() -> bool,
) -> Vec<Error> {
    let (context, module) = (walk.context, walk.context.module);
    let mut found = Vec::new();
    if walk.is_modelled {
        found.extend(
            module.named_metadata.iter().flat_map(|named| context.named(named)).take(PROBLEMS),
        );
        module
            .named_metadata
            .iter()
            .flat_map(|named| &named.operands)
            .for_each(|&id| walk.nodes.reach(id));
    }
    let of_symbols = module.symbols().enumerate().filter_map(|(index, global)| {
        meeting.front.store(index, Relaxed);
        Some(global.blame(walk.symbol(global, meeting.needs_body(index)).err()?))
    });
    let of_symbols: Vec<_> = of_symbols.take(PROBLEMS).collect();
    meeting.front.store(usize::MAX, Relaxed);
    if walk.is_modelled && !are_nodes_right() {
        let is_flagged = found.is_empty();
        found.extend(std::iter::from_fn(|| walk.next_wrong_node(is_flagged)).take(PROBLEMS));
    }
    // A wrong node is the cause of what its users have against it.
    let has_wrong_node = !found.is_empty();
    found.extend(
        of_symbols.into_iter().filter(|error| !has_wrong_node || error.rule() != DEBUG_INFO),
    );
    found.truncate(PROBLEMS);
    found
}

/// The metadata that is in use.
struct Nodes {
    seen: Vec<bool>,
    stack: Vec<MetadataId>,
    /// Each list with the field that it has been checked for.
    lists: HashSet<(MetadataId, &'static str)>,
}

impl Nodes {
    #[inline]
    fn reach(&mut self, id: MetadataId) {
        if !std::mem::replace(&mut self.seen[id.index()], true) {
            self.stack.push(id);
        }
    }
}

struct Walk<'c, 'm> {
    context: &'c Context<'m>,
    is_modelled: bool,
    has_debug_info: bool,
    symbols: Verifier<'m>,
    aliases: Vec<Progress>,
    constants: Visited,
    suited: Suited,
    attached: Attached,
    roots: Roots,
    nodes: Nodes,
}

impl<'c, 'm> Walk<'c, 'm> {
    fn new(context: &'c Context<'m>, data_layout: &'m DataLayout, era: Era) -> Self {
        let module = context.module;
        Self {
            context,
            is_modelled: era == Era::Modelled,
            has_debug_info: era == Era::Modelled && module.keeps_debug_info(),
            symbols: Verifier::new(module, data_layout),
            aliases: vec![Progress::New; module.globals.len()],
            constants: Visited::new(context),
            suited: Suited::default(),
            attached: Attached::default(),
            roots: Roots::new(context),
            nodes: Nodes {
                seen: vec![false; module.metadata.len()],
                stack: Vec::new(),
                lists: HashSet::default(),
            },
        }
    }

    /// Stops at the first error.
    fn help(mut self, meeting: &Meeting<'m>) {
        self.nodes.seen.fill(true);
        let count = self.nodes.seen.len();
        while let Some(left) = count.checked_sub(meeting.nodes.fetch_add(SHARE, Relaxed)) {
            let taken = count - left..count.min(count - left + SHARE);
            self.nodes.stack.extend(taken.clone().rev().map(MetadataId::new));
            if self.next_wrong_node(true).is_some() {
                return;
            }
            meeting.doubtful.fetch_sub(taken.len(), Relaxed);
        }
        while let Some(index) =
            meeting.symbols.len().checked_sub(1 + meeting.back.fetch_add(1, Relaxed))
        {
            let (global, is_right) = &meeting.symbols[index];
            if index <= meeting.front.load(Relaxed) || self.symbol(global, true).is_err() {
                return;
            }
            is_right.store(true, Relaxed);
        }
    }

    fn symbol(&mut self, global: &'m Global, with_body: bool) -> Checked {
        let (context, module) = (self.context, self.context.module);
        global.attachments.iter().for_each(|own| self.nodes.reach(own.node));
        self.symbols.check(global)?;
        for id in
            [global.value, global.personality, global.prefix, global.prologue].into_iter().flatten()
        {
            self.constants.visit(context, id, global.origin, Stand::Elsewhere)?;
        }
        context.links(global, &mut self.aliases)?;
        let scope = Scope::of(context, global);
        let beside_attachment = |error: Error| {
            let origin = scope.map_or(Origin::default(), |scope| scope.body.attachments_origin);
            error.beside(origin.place(), "this attaches it")
        };
        if let Some(own) =
            global.attachments.iter().find(|own| context.kind(Some(own.node)).is_none())
        {
            let message =
                format!("it has {} attached, which is no node", context.metadata(Some(own.node)));
            return Err(beside_attachment(Error::new("attachment", message)));
        }
        // LLVM's reader gives an intrinsic its own attributes.
        if let Type::Function { result, parameters, .. } = &module.types[global.ty]
            && let Some(list) =
                global.attributes.filter(|_| self.is_modelled && !global.is_reserved())
            && !self.suited.types.contains(&(list, global.ty))
        {
            context.attributes(Some(list), *result, parameters, parameters.len())?;
            self.suited.types.insert((list, global.ty));
        }
        if self.has_debug_info {
            context.debug_symbol(global, &mut self.roots).map_err(beside_attachment)?;
        }
        scope.filter(|_| with_body).map_or(Ok(()), |scope| self.body(scope))
    }

    /// A wrong type often breaks other rules too, so all types are checked first.
    fn body(&mut self, scope: Scope<'_, 'm>) -> Checked {
        let (context, body) = (self.context, scope.body);
        scope.each(|site| scope.operand_types(site))?;
        let (flow, mut thrown) = (Flow::new(scope)?, None);
        let subprogram = context.subprogram_of(scope.function);
        scope.each(|site| {
            let (instruction, extras) = (site.instruction, body.extras(site.instruction));
            for &value in site.operands {
                match value {
                    Value::Constant(id) => {
                        self.constants.visit(context, id, body.origin(site.id), Stand::InBody)?
                    }
                    Value::Metadata(id) => self.nodes.reach(id),
                    _ => {}
                }
            }
            scope.addresses(site)?;
            scope.access(site)?;
            flow.exceptions(site, &mut thrown)?;
            flow.check(site)?;
            if instruction.opcode.is_call() {
                scope.callee(site)?;
            }
            if !self.is_modelled {
                return Ok(());
            } else if instruction.opcode.is_call() {
                scope.call(site, &mut self.suited)?;
            }
            let recorded = extras.records.iter().flat_map(|record| record.operands()).copied();
            let attached = extras.attachments.iter().map(|own| own.node);
            recorded
                .chain(attached)
                .chain(instruction.location)
                .for_each(|id| self.nodes.reach(id));
            scope.attachments(site, &mut self.attached)?;
            if self.has_debug_info {
                scope.debug_uses(site, subprogram, &mut self.roots)
            } else {
                Ok(())
            }
        })?;
        flow.funclets()?;
        scope.swift_errors()
    }

    /// With wrong flags, nothing is said of a missing version.
    fn next_wrong_node(&mut self, is_flagged: bool) -> Option<Error> {
        let (context, table) = (self.context, &self.context.module.metadata);
        while let Some(id) = self.nodes.stack.pop() {
            table.operands(id).flatten().for_each(|own| self.nodes.reach(own));
            let checked = match (table[id], table.node(id)) {
                (Metadata::Value(Value::Constant(own)), _) => {
                    self.constants.visit(context, own, table.origin(id), Stand::Elsewhere)
                }
                (_, Some(node)) if node.kind == NodeKind::CompileUnit => self.unit(id, is_flagged),
                _ => Ok(()),
            };
            let checked = checked.and_then(|()| {
                let Some(node) = table.node(id) else { return Ok(()) };
                if let Some(local) =
                    table.operands(id).flatten().find(|&own| context.module.is_local_metadata(own))
                {
                    let error =
                        Error::new("metadata-operand", "a node cannot hold a function's own value");
                    return Err(context.at_node(error, id, Some(local)));
                }
                let is_new = |list, name| self.nodes.lists.insert((list, name));
                if self.has_debug_info {
                    context.debug_node(id, node, is_new)?;
                    context.retained(id, node, &mut self.roots)?;
                }
                Ok(())
            });
            if checked.is_err() {
                return checked.err();
            }
        }
        None
    }

    fn unit(&mut self, id: MetadataId, is_flagged: bool) -> Checked {
        let (context, lists) = (self.context, &mut self.nodes.lists);
        if lists.insert((Id::new(usize::MAX), UNITS)) {
            lists.extend(context.module.named(UNITS).iter().map(|&unit| (unit, UNITS)));
        }
        let message = match self.has_debug_info {
            true if !lists.contains(&(id, UNITS)) => {
                "!llvm.dbg.cu does not list this !DICompileUnit"
            }
            false if is_flagged => "the module flag \"Debug Info Version\" must be 3",
            _ => return Ok(()),
        };
        Err(context.at_node(Error::new(DEBUG_INFO, message), id, None))
    }
}
