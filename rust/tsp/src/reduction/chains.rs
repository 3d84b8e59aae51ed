//! Gathers every fixed edge of a problem, and shrinks each chain of them to its two ends.

use super::{Instance, NONE};
use crate::support::error::{Result, require};

impl Instance<'_> {
    /// The node by which a route enters (`side = 0`) or leaves (`1`) a city.
    pub(super) fn node(&self, city: usize, side: u32) -> u32 {
        if self.paired { 2 * city as u32 + side } else { city as u32 }
    }

    fn fixed_edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let route = &self.problem.route;
        let (entry, exit) = (self.real, self.real + 1);
        let through_cities =
            (0..if self.paired { self.real } else { 0 }).step_by(2).map(|n| [n, n + 1]);
        let start = route.start.filter(|_| route.is_path()).map(|city| [exit, self.node(city, 0)]);
        through_cities
            .chain(self.terminals.map(|_| [entry, exit]))
            .chain(start)
            .chain(route.end.map(|city| [self.node(city, 1), entry]))
            .chain(route.fixed_edges.iter().map(|&[a, b]| [self.node(a, 1), self.node(b, 0)]))
    }

    pub(super) fn contract_chains(&mut self) -> Result<()> {
        if self.fixed_edges().next().is_none() {
            return Ok(());
        }
        let nodes = self.node_count() as u32;
        let mut links = vec![[NONE; 2]; nodes as usize];
        for [a, b] in self.fixed_edges() {
            if links[a as usize].contains(&b) {
                continue;
            }
            for (node, other) in [(a, b), (b, a)] {
                let [first, second] = links[node as usize];
                require!(
                    second == NONE,
                    "fixed_edges: city {} has more fixed edges than a route can use",
                    self.city(node).unwrap_or(node)
                );
                links[node as usize] = [other, first];
            }
        }
        self.mates = vec![NONE; nodes as usize];
        for node in 0..nodes {
            let [first, second] = links[node as usize];
            if first != NONE && second == NONE && self.mate(node) == NONE {
                self.contract(node, &links);
            }
        }
        let in_cycle =
            |&node: &u32| links[node as usize][1] != NONE && !self.set_aside.contains(node);
        if let Some(node) = (0..nodes).find(in_cycle) {
            // A cycle through everything is the tour. Opened at any free-able edge, it is a chain.
            let through = |other: u32| self.paired && other == node ^ 1;
            let other =
                links[node as usize].into_iter().find(|&other| !through(other)).unwrap_or(NONE);
            for (a, b) in [(node, other), (other, node)] {
                links[a as usize] = [links[a as usize][0] ^ links[a as usize][1] ^ b, NONE];
            }
            require!(
                self.contract(node, &links) == nodes,
                "fixed_edges close the route too early: they form a cycle through city {} that \
                 leaves other cities out, or they join start to end",
                self.city(node).unwrap_or(node)
            );
        }
        Ok(())
    }

    /// Walks the chain from one end, sets its inside aside, and returns its number of nodes.
    fn contract(&mut self, end: u32, links: &[[u32; 2]]) -> u32 {
        let (mut before, mut node, mut count) = (NONE, end, 1);
        loop {
            let next = links[node as usize][0] ^ links[node as usize][1] ^ before;
            if next == NONE {
                (self.mates[end as usize], self.mates[node as usize]) = (node, end);
                return count;
            }
            if node != end {
                self.follow(end, node);
            }
            if self.city(node) != self.city(next) {
                self.constant = self.constant.plus(self.distance(node, next));
            }
            (before, node, count) = (node, next, count + 1);
        }
    }
}
