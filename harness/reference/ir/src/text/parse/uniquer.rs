//! Finds the nodes of a text that are one.
//!
//! In a cycle that depends on the order of the text. A number that is not yet defined stands for a placeholder,
//! and its definition takes that one's place in one operand after another. Each time, the node that has
//! changed joins any other that it now equals; and if it has become its own operand, it becomes distinct.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::quality::RandomState;

use crate::Error;
use crate::limits::REPLACEMENTS;
use crate::module::{Id, Metadata, MetadataId, MetadataTable, NodeKind};
use crate::records::nodes::DEFINITION;

/// `DW_TAG_member`.
const MEMBER: u64 = 0x0d;

/// A numbered node, and how much metadata there was at the end of its definition.
pub(super) type Definition = (MetadataId, usize);

/// A node, and the cell in which it has an operand.
type Use = (u32, u32);

/// Metadata goes by its index here. The placeholder of a numbered node is `count` after that.
struct Uniquer<'t> {
    table: &'t mut MetadataTable,
    count: usize,
    /// For each, what has replaced it, or itself.
    same: Vec<MetadataId>,
    /// For each that may yet be replaced, its uses by nodes that are not distinct.
    uses: Vec<Option<Vec<Use>>>,
    /// A sum over a node's cells, so that a change to one costs the same in a node of any size.
    hashes: Vec<u64>,
    hasher: RandomState,
    /// The nodes that others may join, by their hashes.
    known: BTreeSet<(u64, usize)>,
    replacements_left: usize,
}

/// For each piece of metadata, and then for the placeholder of each, what stands in its place in the end.
pub(super) fn twins(
    table: &mut MetadataTable,
    definitions: &[Definition],
) -> Result<Vec<MetadataId>, Error> {
    let count = table.len();
    let mut uniquer = Uniquer {
        replacements_left: REPLACEMENTS * table.cells.len(),
        table,
        count,
        same: (0..2 * count).map(Id::new).collect(),
        uses: vec![None; 2 * count],
        hashes: vec![0; count],
        hasher: RandomState::default(),
        known: BTreeSet::new(),
    };
    let mut is_numbered = vec![false; count];
    for (id, _) in definitions {
        (is_numbered[id.index()], uniquer.uses[count + id.index()]) = (true, Some(Vec::new()));
    }
    let mut definitions = definitions.iter().peekable();
    for next in 0..=count {
        while let Some((id, _)) = definitions.next_if(|&&(_, end)| end <= next) {
            uniquer.create(id.index());
            uniquer.replace(count + id.index(), id.index())?;
        }
        if is_numbered.get(next) == Some(&false) {
            uniquer.create(next);
        }
    }
    Ok((0..2 * count).map(|at| Id::new(uniquer.current(at))).collect())
}

impl Uniquer<'_> {
    fn current(&mut self, mut at: usize) -> usize {
        while self.same[at].index() != at {
            self.same[at] = self.same[self.same[at].index()];
            at = self.same[at].index();
        }
        at
    }

    /// None for a distinct node, and for what is no node.
    fn key(&self, node: usize) -> Option<(NodeKind, &[u32])> {
        match self.table.all[Id::new(node)] {
            Metadata::Node(own) if !own.distinct => {
                Some((own.kind, &self.table.cells[own.cells.range()]))
            }
            _ => None,
        }
    }

    /// A type with an identifier has one definition, as in C++. So two of its members, or two declarations of its
    /// methods, are one if these operands are, whatever else they hold.
    fn membership(&self, node: usize) -> Option<(NodeKind, [Option<MetadataId>; 3])> {
        let own = self.table.node(Id::new(node))?;
        let name = match own.kind {
            NodeKind::DerivedType if own.number("tag")? == MEMBER => own.operand("name"),
            NodeKind::Subprogram if own.number("spFlags")? & DEFINITION == 0 => {
                own.operand("linkageName")
            }
            _ => None,
        }?;
        let scope = own.operand("scope").filter(|scope| scope.index() < self.count)?;
        self.table
            .node(scope)
            .filter(|scope| scope.kind == NodeKind::CompositeType)?
            .operand("identifier")?;
        Some((own.kind, [Some(scope), Some(name), own.operand("templateParams")]))
    }

    fn hash(&self, node: usize) -> u64 {
        self.membership(node).map_or(self.hashes[node], |own| self.hasher.hash_one(own))
    }

    fn create(&mut self, node: usize) {
        if self.key(node).is_none() {
            return;
        }
        for cell in self.table.operand_cells(Id::new(node)) {
            let Some(operand) = MetadataTable::operand(self.table.cells[cell]).map(Id::index)
            else {
                continue;
            };
            let is_awaited = self.uses[self.count + operand].is_some();
            let operand = if is_awaited { self.count + operand } else { self.current(operand) };
            if self.set(node, cell, operand) {
                self.uses[node].get_or_insert_default();
            }
        }
        let cells = self.key(node).into_iter().flat_map(|(_, cells)| cells).enumerate();
        self.hashes[node] =
            cells.fold(0, |sum, (at, &cell)| sum.wrapping_add(self.hasher.hash_one((at, cell))));
        self.enter(node);
    }

    /// Whether the operand may yet be replaced.
    fn set(&mut self, node: usize, cell: usize, operand: usize) -> bool {
        self.table.cells[cell] = MetadataTable::cell(Some(Id::new(operand)));
        self.uses[operand].as_mut().map(|uses| uses.push((node as u32, cell as u32))).is_some()
    }

    /// Makes a node known, unless it joins one that is. Says whether it has joined.
    fn enter(&mut self, node: usize) -> bool {
        let (hash, membership) = (self.hash(node), self.membership(node));
        let mut alike = self.known.range((hash, 0)..=(hash, usize::MAX));
        let twin = alike
            .find(|&&(_, other)| match membership {
                Some(_) => self.membership(other) == membership,
                None => self.key(other) == self.key(node),
            })
            .copied();
        match twin {
            Some((_, twin)) => self.same[node] = Id::new(twin),
            None => drop(self.known.insert((hash, node))),
        }
        twin.is_some()
    }

    /// A node that joins another on the way is replaced everywhere before the next use has its turn.
    fn replace(&mut self, old: usize, new: usize) -> Result<(), Error> {
        self.same[old] = Id::new(new);
        let mut stack = vec![(old, self.uses[old].take().unwrap_or_default().into_iter())];
        while let Some((old, uses)) = stack.last_mut() {
            let (old, Some((node, cell))) = (*old, uses.next()) else {
                stack.pop();
                continue;
            };
            self.replacements_left = self.replacements_left.checked_sub(1).ok_or_else(|| {
                Error::new("limit", format!("an operand is replaced by an equal node more than {REPLACEMENTS} times on average"))
            })?;
            let (node, new) = (node as usize, self.current(old));
            if self.change(node, cell as usize, new) {
                stack.push((node, self.uses[node].take().unwrap_or_default().into_iter()));
            }
        }
        Ok(())
    }

    /// Gives a node another operand. Says whether it has then joined another node.
    fn change(&mut self, node: usize, cell: usize, operand: usize) -> bool {
        let Metadata::Node(mut own) = self.table.all[Id::new(node)] else { return false };
        if !self.known.remove(&(self.hash(node), node)) {
            return false;
        }
        let old = self.table.cells[cell];
        self.set(node, cell, operand);
        if operand == node {
            own.distinct = true;
            self.table.all[Id::new(node)] = Metadata::Node(own);
            return false;
        }
        let [old, new] = [old, self.table.cells[cell]]
            .map(|value| self.hasher.hash_one((cell - own.cells.range().start, value)));
        self.hashes[node] = self.hashes[node].wrapping_sub(old).wrapping_add(new);
        self.enter(node)
    }
}
