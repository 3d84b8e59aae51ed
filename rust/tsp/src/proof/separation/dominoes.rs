//! Light dominoes of a support graph.
//!
//! A domino's *weight* is `x(δ(A ∪ B)) + x(A:B) - 3`, half of the slack that the subtour inequalities
//! of `A`, `B` and `A ∪ B` have together. So light dominoes are made of nearly tight sets. These are
//! grown from single nodes: the union of two that touch is nearly tight if they make a light domino.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use fastrand::Rng;

use super::support::Support;
use crate::support::lists::Lists;

/// A cut's dominoes must weigh less than 1 together, so heavier ones are seldom of use.
const HEAVIEST: f64 = 0.8;
/// The most slack that a set may have, and how much its size counts against it in the queue.
const LOOSEST: f64 = 1.1;
const BY_SIZE: f32 = 0.15;

pub struct Domino {
    pub halves: [u32; 2],
    pub weight: f64,
}

/// A family of nearly tight sets, and the dominoes among them.
pub struct Family<'a> {
    graph: &'a Support,
    /// For each set: a bit for each node, the arcs that leave it, and its other figures.
    bits: Lists<u64>,
    borders: Lists<u32>,
    sets: Vec<Set>,
    /// For each arc, the sets that it leaves.
    leaving: Vec<Vec<u32>>,
    pub dominoes: Vec<Domino>,
}

#[derive(Clone, Copy)]
struct Set {
    /// The weight on its border.
    border: f64,
    size: u32,
    /// The exclusive or of a random number for each node.
    key: u64,
}

impl<'a> Family<'a> {
    pub fn grow(graph: &'a Support, sets_per_node: usize, rng: &mut Rng) -> Self {
        let (nodes, leaving) = (graph.len(), vec![Vec::new(); 2 * graph.edges.len()]);
        let (bits, borders) = (Lists::default(), Lists::default());
        let mut family =
            Self { graph, bits, borders, sets: Vec::new(), leaving, dominoes: Vec::new() };
        let most = sets_per_node * nodes;
        let (mut queue, mut known) = (BinaryHeap::new(), HashSet::new());
        let (mut between, mut touching) = (vec![0.0; most], Vec::new());
        for new in 0..most {
            if new < nodes {
                family.add_node(new, rng.u64(..));
            } else {
                let Some(Reverse((_, halves))) = queue.pop() else { break };
                family.add_union(halves);
            }
            for &arc in &family.borders[new] {
                for &other in &family.leaving[arc as usize ^ 1] {
                    touching.extend((between[other as usize] == 0.0).then_some(other));
                    between[other as usize] += graph.edges[arc as usize / 2].1;
                }
                family.leaving[arc as usize].push(new as u32);
            }
            for other in touching.drain(..) {
                let (a, b) = (family.sets[new], family.sets[other as usize]);
                let (between, halves) =
                    (std::mem::take(&mut between[other as usize]), [new as u32, other]);
                let (weight, size) = (a.border + b.border - between - 3.0, a.size + b.size);
                if weight < HEAVIEST
                    && (3 * size as usize) <= 2 * nodes
                    && family.are_disjoint(halves)
                {
                    family.dominoes.push(Domino { halves, weight: weight.max(0.0) });
                    let slack = a.border + b.border - 2.0 * between - 2.0;
                    if slack < LOOSEST && 2 * size as usize <= nodes && known.insert(a.key ^ b.key)
                    {
                        let rank = slack.max(0.0) as f32
                            + BY_SIZE * (size as f32).ln() * (0.5 + rng.f32());
                        queue.push(Reverse((rank.to_bits(), halves)));
                    }
                }
            }
        }
        family
    }

    fn add_node(&mut self, node: usize, key: u64) {
        let words = 0..self.graph.len().div_ceil(64);
        self.bits.push(words.map(|word| u64::from(word == node / 64) << (node % 64)));
        self.borders.push(self.graph.links[node].iter().map(|link| link.arc));
        self.sets.push(Set { border: self.graph.degree(node), size: 1, key });
    }

    fn add_union(&mut self, halves: [u32; 2]) {
        let [a, b] = halves.map(|half| half as usize);
        let bits: Vec<u64> = self.bits[a].iter().zip(&self.bits[b]).map(|(a, b)| a | b).collect();
        self.bits.push(bits);
        let arcs = self.borders[a].iter().chain(&self.borders[b]).copied();
        let arcs: Vec<u32> = arcs.filter(|&arc| !self.enters(arc, self.sets.len())).collect();
        let border = arcs.iter().map(|&arc| self.graph.edges[arc as usize / 2].1).sum();
        let (a, b) = (self.sets[a], self.sets[b]);
        self.sets.push(Set { border, size: a.size + b.size, key: a.key ^ b.key });
        self.borders.push(arcs);
    }

    fn enters(&self, arc: u32, set: usize) -> bool {
        let head = self.graph.edges[arc as usize / 2].0[1 - arc as usize % 2] as usize;
        self.bits[set][head / 64] >> (head % 64) & 1 == 1
    }

    fn are_disjoint(&self, [a, b]: [u32; 2]) -> bool {
        self.bits[a as usize].iter().zip(&self.bits[b as usize]).all(|(a, b)| a & b == 0)
    }

    pub fn size(&self, domino: &Domino) -> u32 {
        domino.halves.iter().map(|&half| self.sets[half as usize].size).sum()
    }

    /// The edges between a domino's halves.
    pub fn semicut(&self, &Domino { halves: [a, b], .. }: &Domino) -> impl Iterator<Item = usize> {
        let arcs =
            self.borders[a as usize].iter().filter(move |&&arc| self.enters(arc, b as usize));
        arcs.map(|&arc| arc as usize / 2)
    }

    pub fn nodes(&self, set: u32) -> impl Iterator<Item = usize> {
        ones(&self.bits[set as usize])
    }
}

/// The places of the bits that are set.
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    let of_word = |(at, &word): (usize, &u64)| ones_in(word).map(move |bit| 64 * at + bit);
    words.iter().enumerate().flat_map(of_word)
}

/// The same in one word.
pub fn ones_in(word: impl Into<u64>) -> impl Iterator<Item = usize> {
    let rest = |&word: &u64| Some(word & (word - 1)).filter(|&rest| rest != 0);
    let bits = std::iter::successors(Some(word.into()).filter(|&word| word != 0), rest);
    bits.map(|word| word.trailing_zeros() as usize)
}
