//! The edges that every tour must have, and backtracking over the others.

use super::{Links, join};
use crate::reduction::NONE;

/// What is known of the edges of a tour.
#[derive(Clone)]
pub struct Choices {
    /// The edges that it may have, and need not.
    pub optional: Vec<Vec<u32>>,
    pub forced: Links,
    /// For the end of a path of forced edges, its other end.
    pub far_ends: Vec<u32>,
    pub paths: usize,
}

impl Choices {
    fn drop_edge(&mut self, a: u32, b: u32, pending: &mut Vec<u32>) {
        for (from, to) in [(a, b), (b, a)] {
            self.optional[from as usize].retain(|&other| other != to);
            pending.push(from);
        }
    }

    /// Forces an edge, and drops the one that would close its path too early.
    fn force_edge(&mut self, a: u32, b: u32, pending: &mut Vec<u32>) -> Option<()> {
        self.drop_edge(a, b, pending);
        join(&mut self.forced, a, b)?;
        let [one, other] = [a, b].map(|end| self.far_ends[end as usize]);
        (self.far_ends[one as usize], self.far_ends[other as usize], self.paths) =
            (other, one, self.paths - 1);
        if self.paths > 1 {
            self.drop_edge(one, other, pending);
        }
        Some(())
    }

    /// Forces the edges at nodes with none to spare, and drops the others at nodes that are full.
    /// Fails if a node is left with too few.
    pub fn propagate(&mut self, mut pending: Vec<u32>) -> Option<()> {
        while let Some(node) = pending.pop() {
            let needed = self.forced[node as usize].iter().filter(|&&link| link == NONE).count();
            match self.optional[node as usize][..] {
                ref left if left.len() < needed => return None,
                [.., other] if needed == 0 => self.drop_edge(node, other, &mut pending),
                ref left @ [.., other] if left.len() == needed => {
                    self.force_edge(node, other, &mut pending)?
                }
                _ => {}
            }
        }
        Some(())
    }

    /// Depth first: an edge at the end of a path is taken, and if that fails, dropped.
    pub fn backtrack(self, nodes: &[u32], steps: impl Iterator) -> Option<Links> {
        /// Each level holds a copy of the graph, and a search this deep never comes back anyway.
        const DEEPEST: usize = 200;
        let mut stack = vec![self];
        for _ in steps {
            let mut without = stack.pop().filter(|_| stack.len() < DEEPEST)?;
            let open = nodes.iter().filter(|&&node| !without.optional[node as usize].is_empty());
            let tightness = |&&node: &&u32| {
                (without.forced[node as usize] == [NONE; 2], without.optional[node as usize].len())
            };
            let Some(&node) = open.min_by_key(tightness) else { return Some(without.forced) };
            let (other, mut with, mut pending) =
                (without.optional[node as usize][0], without.clone(), Vec::new());
            without.drop_edge(node, other, &mut pending);
            stack.extend(without.propagate(std::mem::take(&mut pending)).map(|()| without));
            let taken =
                with.force_edge(node, other, &mut pending).and_then(|()| with.propagate(pending));
            stack.extend(taken.map(|()| with));
        }
        None
    }
}
