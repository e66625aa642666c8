//! The graph of a function's blocks, and which of them lie on every path to which.

use crate::module::{BlockId, Body, Id, Instruction, Module, Opcode, Value};

const NONE: u32 = u32::MAX;

pub(super) fn successors<'b>(
    module: &Module,
    body: &'b Body,
    terminator: &Instruction,
) -> impl Iterator<Item = BlockId> + use<'b> {
    let operands = body.operands(terminator);
    let targets = match terminator.opcode {
        Opcode::Invoke | Opcode::CallBr => module.split_call(terminator, operands).1,
        Opcode::Ret | Opcode::Resume => &[],
        _ => operands,
    };
    targets
        .iter()
        .filter_map(|&value| if let Value::Block(block) = value { Some(block) } else { None })
}

/// Lists of blocks, one for each block.
struct Edges {
    starts: Vec<u32>,
    ends: Vec<BlockId>,
}

impl Edges {
    fn new(count: usize, edges: impl Iterator<Item = (BlockId, BlockId)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        edges.clone().for_each(|(from, _)| starts[from.index() + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut ends = vec![Id::new(0); starts[count + 1] as usize];
        for (from, to) in edges {
            ends[starts[from.index() + 1] as usize] = to;
            starts[from.index() + 1] += 1;
        }
        Self { starts, ends }
    }

    fn of(&self, block: BlockId) -> &[BlockId] {
        &self.ends[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}

pub(super) struct Graph {
    predecessors: Edges,
    /// For each block that is reached: the numbers of those that it dominates, its own the first.
    spans: Vec<Option<std::ops::Range<u32>>>,
}

impl Graph {
    /// Each block must end in a terminator.
    pub(super) fn new(module: &Module, body: &Body) -> Self {
        let mut edges = Vec::new();
        for &block in &body.layout {
            let last = body.instructions_of(block).last().map(|&id| &body.instructions[id]);
            edges.extend(
                last.into_iter()
                    .flat_map(|last| successors(module, body, last))
                    .map(|to| (block, to)),
            );
        }
        let count = body.blocks.len();
        let predecessors = Edges::new(count, edges.iter().map(|&(from, to)| (to, from)));
        let search = Search::new(&Edges::new(count, edges.iter().copied()), body.layout[0]);
        let dominators = search.dominators(&predecessors);

        // A dominator is found before all that it dominates.
        let mut sizes = vec![1; dominators.len()];
        (1..sizes.len()).rev().for_each(|own| sizes[dominators[own] as usize] += sizes[own]);
        let (mut spans, mut free) = (vec![None; count], vec![0; sizes.len()]);
        for (own, block) in search.order.iter().enumerate() {
            let start = free[dominators[own] as usize];
            free[dominators[own] as usize] += sizes[own];
            (spans[block.index()], free[own]) = (Some(start..start + sizes[own]), start + 1);
        }
        Self { predecessors, spans }
    }

    /// One for each edge, in the order of the layout.
    pub(super) fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.of(block)
    }

    pub(super) fn is_reached(&self, block: BlockId) -> bool {
        self.spans[block.index()].is_some()
    }

    /// Any block dominates one that is never reached.
    #[inline]
    pub(super) fn dominates(&self, first: BlockId, second: BlockId) -> bool {
        let Some(second) = &self.spans[second.index()] else { return true };
        self.spans[first.index()].as_ref().is_some_and(|span| span.contains(&second.start))
    }
}

/// A depth-first search. Blocks are numbered as it meets them.
struct Search {
    order: Vec<BlockId>,
    /// By block.
    numbers: Vec<u32>,
    /// By number.
    parents: Vec<u32>,
}

impl Search {
    fn new(successors: &Edges, entry: BlockId) -> Self {
        let numbers = vec![NONE; successors.starts.len()];
        let mut search = Self { order: Vec::new(), numbers, parents: Vec::new() };
        let mut stack = vec![(entry, 0)];
        while let Some((block, parent)) = stack.pop() {
            if search.numbers[block.index()] == NONE {
                let number = search.order.len() as u32;
                search.numbers[block.index()] = number;
                search.order.push(block);
                search.parents.push(parent);
                stack.extend(successors.of(block).iter().map(|&next| (next, number)));
            }
        }
        search
    }

    /// The immediate dominator of each, by Lengauer and Tarjan's method with path compression.
    fn dominators(&self, predecessors: &Edges) -> Vec<u32> {
        let count = self.order.len();
        let mut forest = Forest {
            ancestors: vec![NONE; count],
            least: (0..count as u32).collect(),
            semi: (0..count as u32).collect(),
            path: Vec::new(),
        };
        // Those that have one semidominator are linked in a list.
        let (mut heads, mut next, mut dominators) =
            (vec![NONE; count], vec![NONE; count], vec![0; count]);
        for own in (1..count).rev() {
            let numbers =
                predecessors.of(self.order[own]).iter().map(|from| self.numbers[from.index()]);
            for from in numbers.filter(|&from| from != NONE) {
                let least = forest.least_above(from as usize);
                forest.semi[own] = forest.semi[own].min(forest.semi[least]);
            }
            next[own] = std::mem::replace(&mut heads[forest.semi[own] as usize], own as u32);
            let parent = self.parents[own];
            forest.ancestors[own] = parent;
            let mut waiting = std::mem::replace(&mut heads[parent as usize], NONE);
            while waiting != NONE {
                let (at, least) = (waiting as usize, forest.least_above(waiting as usize));
                dominators[at] =
                    if forest.semi[least] < forest.semi[at] { least as u32 } else { parent };
                waiting = next[at];
            }
        }
        for own in 1..count {
            if dominators[own] != forest.semi[own] {
                dominators[own] = dominators[dominators[own] as usize];
            }
        }
        dominators
    }
}

struct Forest {
    ancestors: Vec<u32>,
    least: Vec<u32>,
    semi: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    /// On the way up from `start`, short of its root: the one with the least semidominator.
    fn least_above(&mut self, start: usize) -> usize {
        let mut at = start;
        while self.ancestors.get(self.ancestors[at] as usize).is_some_and(|&above| above != NONE) {
            self.path.push(at);
            at = self.ancestors[at] as usize;
        }
        while let Some(own) = self.path.pop() {
            let above = self.ancestors[own] as usize;
            if self.semi[self.least[above] as usize] < self.semi[self.least[own] as usize] {
                self.least[own] = self.least[above];
            }
            self.ancestors[own] = self.ancestors[above];
        }
        self.least[start] as usize
    }
}
