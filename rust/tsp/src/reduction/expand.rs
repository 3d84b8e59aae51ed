//! Converts between a tour of nodes and the caller's route through cities.

use super::{Instance, NONE};
use crate::model::problem::Problem;

impl Instance<'_> {
    fn followers_of(&self, node: u32) -> impl DoubleEndedIterator<Item = u32> {
        let range = if self.leaders.contains(node) {
            self.followers.partition_point(|pair| pair.0 < node)
                ..self.followers.partition_point(|pair| pair.0 <= node)
        } else {
            0..0
        };
        self.followers[range].iter().map(|pair| pair.1)
    }

    /// Puts back the nodes that were set aside.
    fn restore(&self, order: &[u32]) -> Vec<u32> {
        let mut all = Vec::with_capacity(order.len() + self.followers.len());
        // Start between two chains, never inside one.
        let skip = usize::from(order.len() > 2 && self.is_fixed(order, order.len() - 1));
        let mut nodes = order[skip..].iter().chain(&order[..skip]);
        while let Some(&node) = nodes.next() {
            all.push(node);
            all.extend(self.followers_of(node));
            if self.mate(node) != NONE {
                all.extend(self.followers_of(self.mate(node)).rev());
                all.extend(nodes.next());
            }
        }
        all
    }

    /// The caller's route, in its documented direction, and which strokes it draws backwards.
    pub fn expand(&self, order: &[u32]) -> (Vec<u32>, Vec<bool>) {
        self.orient(self.restore(order))
    }

    /// The same for a tour in which no node is set aside.
    pub fn orient(&self, mut nodes: Vec<u32>) -> (Vec<u32>, Vec<bool>) {
        let route = &self.problem.route;
        let first = match self.terminals {
            Some(_) => self.real,
            None => self.node(route.start.unwrap_or(0), 0),
        };
        let place = nodes.iter().position(|&node| node == first).unwrap_or(0);
        nodes.rotate_left(place);
        let backwards = match nodes[..] {
            [_, second, ..] if self.paired || self.terminals.is_some() => second != first + 1,
            [_, second, .., last] => second > last,
            _ => false,
        };
        if backwards {
            nodes[1..].reverse();
        }
        if self.terminals.is_some() {
            nodes.drain(..2);
            let pinned = route.start.or(route.end).is_some() || self.problem.home().is_some();
            if !self.directed && !pinned && nodes.first() > nodes.last() {
                nodes.reverse();
            }
        }
        if !self.paired {
            return (nodes, Vec::new());
        }
        let strokes = self.problem.has_strokes();
        let mut flipped = vec![false; if strokes { nodes.len() / 2 } else { 0 }];
        nodes
            .iter()
            .step_by(2)
            .filter(|&entry| entry % 2 == 1)
            .for_each(|&entry| flipped[entry as usize / 2] = true);
        (nodes.iter().step_by(2).map(|entry| entry / 2).collect(), flipped)
    }

    /// Every node along a valid route, with its strokes flipped in the best way.
    fn nodes(&self, tour: &[u32]) -> impl Iterator<Item = u32> {
        let flips = self.problem.best_flips(tour);
        let sides = move |&city: &u32| {
            let flip = u32::from(flips.get(city as usize) == Some(&true));
            (0..=u32::from(self.paired)).map(move |side| self.node(city as usize, side ^ flip))
        };
        let terminals = self.terminals.iter().flat_map(|_| [self.real, self.real + 1]);
        terminals.chain(tour.iter().flat_map(sides))
    }

    /// The instance's tour for a valid route. It starts between two chains, as the first tour does.
    pub fn reduce(&self, tour: &[u32]) -> Vec<u32> {
        let order = self.nodes(tour).filter(|&node| !self.set_aside.contains(node));
        self.started_between_chains(order.collect())
    }

    pub fn started_between_chains(&self, mut order: Vec<u32>) -> Vec<u32> {
        if order.len() > 2 && self.is_fixed(&order, order.len() - 1) {
            order.rotate_right(1);
        }
        order
    }
}

/// A valid route, turned to the documented start and direction, with its strokes' best flips.
pub fn present(problem: &Problem, tour: &[u32]) -> (Vec<u32>, Vec<bool>) {
    let instance = Instance::unreduced(problem, false);
    instance.orient(instance.nodes(tour).collect())
}
