//! Tightening (Applegate, Bixby, Chvátal and Cook 2006, chapter 10): a cut that is nearly violated
//! may become so if some nodes on the borders of its sets change sides.

use std::collections::VecDeque;

use fastrand::Rng;

use super::dominoes::ones_in;
use super::parity::LEAST_VIOLATION;
use super::support::{EPSILON, Support};
use crate::proof::cut::{Cut, Role};

/// Moves that save nothing, for each node on a border. They carry a border along a path of whole edges.
const IDLE_MOVES: usize = 2;

/// The buffers for one cut after another.
pub struct Tightener<'a> {
    graph: &'a Support,
    roles: Vec<Role>,
    /// The nodes that have had a role.
    members: Vec<u32>,
    /// The number of nodes in each half of each domino. None may become empty.
    sizes: [[u32; 32]; 2],
}

impl<'a> Tightener<'a> {
    /// The graph may be shrunk.
    pub fn new(graph: &'a Support) -> Self {
        let roles = vec![Role::default(); graph.len()];
        Self { graph, roles, members: Vec::new(), sizes: [[0; 32]; 2] }
    }

    fn set(&mut self, node: u32, role: Role) {
        let old = std::mem::replace(&mut self.roles[node as usize], role);
        for (side, sizes) in self.sizes.iter_mut().enumerate() {
            ones_in(old.halves[side]).for_each(|domino| sizes[domino] -= 1);
            ones_in(role.halves[side]).for_each(|domino| sizes[domino] += 1);
        }
    }

    /// What a node's edges would add to the left side if it had this role.
    fn weight(&self, node: u32, role: Role) -> f64 {
        let links = self.graph.links[node as usize].iter();
        links.map(|link| link.weight * f64::from(role.with(self.roles[link.to as usize]))).sum()
    }

    /// The best role that takes on all of a neighbour's, or its part in one set; and what it saves.
    fn best_change(&self, node: u32, rng: &mut Rng) -> Option<(f64, Role)> {
        let own = self.roles[node as usize];
        let theirs =
            self.graph.links[node as usize].iter().map(|link| self.roles[link.to as usize]);
        let choices = theirs.filter(|&other| other != own).flat_map(|other| {
            let apart = (own.halves[0] ^ other.halves[0]) | (own.halves[1] ^ other.halves[1]);
            let in_one = ones_in(apart).map(move |domino| {
                let half = |side: usize| {
                    own.halves[side] ^ (own.halves[side] ^ other.halves[side]) & 1 << domino
                };
                Role { halves: [half(0), half(1)], ..own }
            });
            in_one.chain([other, Role { in_handle: other.in_handle, ..own }])
        });
        let empties = |role: &Role| {
            (0..2).any(|side| {
                ones_in(own.halves[side] & !role.halves[side]).any(|at| self.sizes[side][at] == 1)
            })
        };
        let weighed = choices.filter(|role| *role != own && !empties(role));
        let weighed = weighed.map(|role| (self.weight(node, role) + 1e-9 * rng.f64(), role));
        let (weight, role) = weighed.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((self.weight(node, own) - weight, role))
    }

    /// A violated cut near this one, if local search finds any, and its violation.
    pub fn tighten(&mut self, cut: &Cut, rng: &mut Rng) -> Option<(f64, Cut)> {
        for node in std::mem::take(&mut self.members) {
            self.set(node, Role::default());
        }
        for &(node, role) in cut.members() {
            let node = self.graph.node_of[node as usize];
            if self.roles[node as usize] == Role::default() {
                self.members.push(node);
                self.set(node, role);
            }
        }
        let (mut violation, mut border) = (f64::from(cut.least()), Vec::new());
        self.graph.terms(self.members.iter().copied(), &self.roles).for_each(|(ends, term)| {
            violation -= term;
            border.extend(ends);
        });
        border.sort_unstable();
        border.dedup();
        rng.shuffle(&mut border);
        let mut idle_moves = IDLE_MOVES * border.len();
        let mut queue = VecDeque::from(border);
        while let Some(node) = queue.pop_front() {
            let Some((saving, role)) = self.best_change(node, rng) else { continue };
            if saving > EPSILON || (saving > -EPSILON && idle_moves > 0) {
                idle_moves -= usize::from(saving <= EPSILON);
                self.members.push(node);
                self.set(node, role);
                violation += saving;
                queue.extend(self.graph.links[node as usize].iter().map(|link| link.to));
            }
        }
        (violation > LEAST_VIOLATION).then_some(())?;
        let tighter = self.graph.cut(|node| self.roles[node as usize])?;
        (tighter.least() == cut.least()).then_some((violation, tighter))
    }
}
