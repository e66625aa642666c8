//! Takes whole things out of a module, and numbers the rest anew. None of these moves makes a valid
//! record wrong.

use bitparity_ir::bitcode::references::Need;

use super::graph::{Edit, Graph, Sort};
use super::reducer::{Candidate, Reducer};

type Done<T = bool> = Result<T, String>;

/// What is done to some items of one sort, or to some links.
#[derive(Clone, Copy)]
enum Move {
    Release(Sort),
    /// They are released too.
    Stub,
    Cut,
}

const MOVES: [Move; 8] = [
    Move::Release(Sort::Body),
    Move::Release(Sort::Symbol),
    Move::Release(Sort::Extra),
    Move::Stub,
    Move::Release(Sort::Instruction),
    Move::Release(Sort::Setting),
    Move::Cut,
    Move::Release(Sort::Definition),
];

impl Move {
    /// The indexes of the items or the links that it can be done to.
    fn things(self, graph: &Graph) -> Vec<usize> {
        let items = 0..graph.items.len();
        match self {
            Self::Release(sort) => items.filter(|&id| graph.items[id].sort == sort).collect(),
            Self::Stub => items.filter(|&id| graph.items[id].has_stub).collect(),
            Self::Cut => {
                (0..graph.links.len()).filter(|&at| graph.links[at].can_be_cut()).collect()
            }
        }
    }

    fn mark(self, things: &[usize], edit: &mut Edit) {
        for &at in things {
            match self {
                Self::Release(_) => edit.released[at] = true,
                Self::Stub => (edit.released[at], edit.stubbed[at]) = (true, true),
                Self::Cut => edit.cut[at] = true,
            }
        }
    }
}

struct Pruner<'r, 'a> {
    reducer: &'r mut Reducer<'a>,
    graph: Graph,
    /// Whether the test has held without the definitions that nothing uses. Every edit then drops those.
    collects: bool,
}

pub(super) fn prune(reducer: &mut Reducer<'_>) -> Done<()> {
    let graph = Graph::new(&reducer.best.listing, &reducer.best.marked);
    let mut pruner = Pruner { reducer, graph, collects: false };
    pruner.boldly()?;
    // How many pieces a list is cut into at most: the bold moves come first, while files are large.
    let mut fineness = 4;
    while !pruner.reducer.is_late() {
        let gains = pruner.reducer.gains;
        MOVES.into_iter().try_for_each(|own| pruner.in_pieces(own, fineness))?;
        match pruner.reducer.gains == gains {
            true if fineness >= pruner.graph.items.len().max(pruner.graph.links.len()) => break,
            true => fineness *= 4,
            false => {}
        }
    }
    pruner.attempt(|_, edit| edit.drops_names = true)?;
    pruner.attempt(|_, edit| edit.is_plain = true).map(drop)
}

/// Does these moves to all that they can be done to, but for what keeps the pins in use.
fn everywhere(graph: &Graph, edit: &mut Edit, moves: &[Move]) {
    moves.iter().for_each(|own| own.mark(&own.things(graph), edit));
    let (items, links) = graph.ways_to_pins();
    items.into_iter().for_each(|id| (edit.released[id], edit.stubbed[id]) = (false, false));
    links.into_iter().for_each(|at| edit.cut[at] = false);
}

/// Outside the bodies, cuts the initializers, and the nodes out of each list that has no name. It is through
/// those that one symbol or node leads to all others.
fn cut_lists(graph: &Graph, edit: &mut Edit) {
    for item in
        graph.items.iter().filter(|item| matches!(item.sort, Sort::Symbol | Sort::Definition))
    {
        for at in item.links.clone() {
            let link = &graph.links[at];
            let is_composite = |target: usize| graph.items[target].links.len() > 3;
            edit.cut[at] = link.can_be_cut()
                && (link.need == Need::Initializer
                    || (link.need == Need::Element && link.target.is_some_and(is_composite)));
        }
    }
}

impl Pruner<'_, '_> {
    fn attempt(&mut self, change: impl FnOnce(&Graph, &mut Edit)) -> Done {
        if self.reducer.is_late() {
            return Ok(false);
        }
        let (mut edit, best) = (self.graph.edit(), &self.reducer.best);
        if self.collects {
            let unused = Move::Release(Sort::Definition);
            unused.mark(&unused.things(&self.graph), &mut edit);
        }
        change(&self.graph, &mut edit);
        let Some((listing, marked)) = self.graph.apply(&best.listing, &best.marked, &edit) else {
            return Ok(false);
        };
        let holds = self.reducer.offer(Candidate { listing, marked }, usize::MAX)?;
        if holds {
            self.graph = Graph::new(&self.reducer.best.listing, &self.reducer.best.marked);
        }
        Ok(holds)
    }

    /// The few steps that take most files from megabytes to a few hundred bytes. The first leaves the
    /// function at fault whole, so that a repair can be found in it.
    fn boldly(&mut self) -> Done<()> {
        let [derived, bodies, symbols, unused] =
            [Sort::Derived, Sort::Body, Sort::Symbol, Sort::Definition].map(Move::Release);
        self.collects = self.attempt(|graph, edit| {
            cut_lists(graph, edit);
            everywhere(graph, edit, &[derived, bodies, symbols, unused]);
        })? || self
            .attempt(|graph, edit| everywhere(graph, edit, &[derived, bodies, unused]))?;
        if !self.collects {
            self.attempt(|graph, edit| everywhere(graph, edit, &[derived]))?;
            self.collects = self.attempt(|graph, edit| everywhere(graph, edit, &[unused]))?;
        }
        let all_of = |moves: &'static [Move]| {
            move |graph: &Graph, edit: &mut Edit| everywhere(graph, edit, moves)
        };
        _ = self.attempt(all_of(&MOVES))? || self.attempt(all_of(&MOVES[..5]))?;
        Ok(())
    }

    /// Tries a move on all its things, then on halves, and so on down to pieces of a `fineness`th.
    fn in_pieces(&mut self, own: Move, fineness: usize) -> Done<()> {
        let mut things = own.things(&self.graph);
        let (least, mut size) = (things.len().div_ceil(fineness).max(1), things.len());
        while !things.is_empty() && !self.reducer.is_late() {
            let mut end = things.len();
            while end > 0 && !self.reducer.is_late() {
                let start = end.saturating_sub(size);
                if self.attempt(|_, edit| own.mark(&things[start..end], edit))? {
                    things = own.things(&self.graph);
                }
                end = start.min(things.len());
            }
            if size <= least {
                break;
            }
            size = size.div_ceil(2);
        }
        Ok(())
    }
}
