//! Violated domino-parity inequalities, by Gaussian elimination modulo 2.
//!
//! Such an inequality is an odd number of dominoes and some single edges, whose edges add up, modulo
//! 2, to the border of a set. It is violated if their weights add up to less than 1. A set of edges
//! is a border just if it meets each fundamental cycle of a spanning tree evenly. So each domino and
//! each edge is a vector with a bit for each such cycle, and we want light sets that add up to zero.
//!
//! Letchford (2000) finds the lightest by shortest paths in the dual of a planar graph. Here the
//! graph need not be planar: the items are eliminated from the lightest up, and each that depends on
//! those before it closes one set. Caprara, Fischetti and Letchford (2000) do so for tight items.

use fastrand::Rng;

use super::dominoes::{Family, ones};
use super::support::Support;
use crate::proof::cut::{Cut, MOST_DOMINOES, Role};
use crate::support::lists::Lists;

/// What the logarithm of a domino's size adds to its weight in the order. Small ones give sparse rows.
const BY_SIZE: f32 = 0.02;
/// A new cut that is violated by less is not worth a row.
pub const LEAST_VIOLATION: f64 = 0.02;

#[derive(Clone, Copy)]
struct Item {
    /// A domino's number, or an edge's.
    number: usize,
    is_domino: bool,
    weight: f64,
    size: u32,
}

pub struct Parity<'a> {
    graph: &'a Support,
    family: &'a Family<'a>,
    /// A spanning tree from the root down: each node, its parent and the edge between them.
    tree: Vec<(usize, usize, usize)>,
    /// For each edge, the fundamental cycles that it lies on, in `words` words.
    cycles: Vec<u64>,
    words: usize,
    items: Vec<Item>,
}

fn add(sum: &mut [u64], term: &[u64]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum ^= term);
}

impl<'a> Parity<'a> {
    /// The graph must be connected.
    pub fn new(graph: &'a Support, family: &'a Family, rng: &mut Rng) -> Self {
        let (mut tree, mut seen) = (vec![(0, 0, usize::MAX)], vec![false; graph.len()]);
        let mut in_tree = vec![false; graph.edges.len()];
        seen[0] = true;
        for at in 0..graph.len() {
            let node = tree[at].0;
            for link in &graph.links[node] {
                if !std::mem::replace(&mut seen[link.to as usize], true) {
                    tree.push((link.to as usize, node, link.arc as usize / 2));
                    in_tree[link.arc as usize / 2] = true;
                }
            }
        }
        tree.remove(0);
        // The last word is a random sum of the others' bits, which tells vectors apart.
        let words = (graph.edges.len() - tree.len()).div_ceil(64) + 1;
        let (mut cycles, mut below) =
            (vec![0; words * in_tree.len()], vec![0; words * graph.len()]);
        let range = |at: usize| at * words..(at + 1) * words;
        for (cycle, edge) in (0..in_tree.len()).filter(|&edge| !in_tree[edge]).enumerate() {
            let vector = &mut cycles[range(edge)];
            (vector[cycle / 64], vector[words - 1]) = (1 << (cycle % 64), rng.u64(..));
            graph.edges[edge]
                .0
                .iter()
                .for_each(|&end| add(&mut below[range(end as usize)], vector));
        }
        for &(node, parent, edge) in tree.iter().rev() {
            cycles[range(edge)].copy_from_slice(&below[range(node)]);
            add(&mut below[range(parent)], &cycles[range(edge)]);
        }
        let mut parity = Self { graph, family, tree, cycles, words, items: Vec::new() };
        parity.list_items();
        parity
    }

    /// Of the items with one vector and parity, only the lightest is of use.
    fn list_items(&mut self) {
        let edges = self.graph.edges.iter().enumerate().filter(|edge| edge.1.1 < 0.99);
        let edges =
            edges.map(|(number, edge)| Item { number, is_domino: false, weight: edge.1, size: 1 });
        let dominoes = self.family.dominoes.iter().enumerate().map(|(number, domino)| Item {
            number,
            is_domino: true,
            weight: domino.weight,
            size: self.family.size(domino),
        });
        let items: Vec<Item> = edges.chain(dominoes).collect();
        let key = |(item, at): (&Item, u32)| {
            let mut key = u64::from(item.is_domino);
            self.each_edge(item, |edge| key ^= self.cycles[(edge + 1) * self.words - 1]);
            (key, ((1e4 * item.weight + 0.5) as u32) << 16 | item.size.min(0xffff), at)
        };
        let mut keys: Vec<_> = items.iter().zip(0..).map(key).collect();
        keys.sort_unstable();
        keys.dedup_by_key(|key| key.0);
        self.items = keys.iter().map(|key| items[key.2 as usize]).collect();
    }

    fn each_edge(&self, item: &Item, mut visit: impl FnMut(usize)) {
        match item.is_domino {
            true => self.family.semicut(&self.family.dominoes[item.number]).for_each(visit),
            false => visit(item.number),
        }
    }

    /// Sets of items that give violated inequalities, each with its merit. Noise on the weights
    /// gives other sets each time.
    pub fn circuits(&self, noise: f64, rng: &mut Rng) -> Vec<(f64, Vec<u32>)> {
        let words = self.words - 1;
        let rank = |item: &Item| {
            item.weight as f32 + noise as f32 * rng.f32() + BY_SIZE * (item.size as f32).ln()
        };
        let mut order: Vec<(u32, u32)> =
            self.items.iter().map(rank).map(f32::to_bits).zip(0..).collect();
        order.sort_unstable();
        // A row is a vector, then the independent items that add up to it. It is kept by its first bit.
        let (mut rows, mut row_of) = (Lists::<u64>::default(), vec![usize::MAX; 64 * words]);
        let (mut independent, mut found, mut row) = (Vec::new(), Vec::new(), vec![0; 2 * words]);
        let mut odd = vec![0_u64; words];
        for (_, at) in order {
            let item = &self.items[at as usize];
            row.fill(0);
            self.each_edge(item, |edge| add(&mut row[..words], &self.cycles[edge * self.words..]));
            let mut word = 0;
            while word < words {
                if row[word] == 0 {
                    word += 1;
                    continue;
                }
                let pivot = &mut row_of[64 * word + row[word].trailing_zeros() as usize];
                if *pivot == usize::MAX {
                    *pivot = rows.len();
                    row[words + *pivot / 64] ^= 1 << (*pivot % 64);
                    odd[*pivot / 64] |= u64::from(item.is_domino) << (*pivot % 64);
                    rows.push(row.iter().copied());
                    independent.push(at);
                    break;
                }
                add(&mut row[word..], &rows[*pivot][word..]);
            }
            let others = row[words..].iter().zip(&odd).map(|(row, odd)| (row & odd).count_ones());
            let dominoes = others.sum::<u32>() as usize + usize::from(item.is_domino);
            if word == words && dominoes % 2 == 1 && (3..=MOST_DOMINOES).contains(&dominoes) {
                let members = || ones(&row[words..]).map(|row| independent[row]).chain([at]);
                let violation =
                    1.0 - members().map(|at| self.items[at as usize].weight).sum::<f64>();
                if violation > LEAST_VIOLATION {
                    found.push((violation / dominoes as f64, members().collect()));
                }
            }
        }
        found
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    /// The inequality of a set of items.
    pub fn cut(&self, circuit: &[u32]) -> Option<Cut> {
        let mut roles = vec![Role::default(); self.graph.len()];
        let (mut on_border, mut bit) = (vec![false; self.graph.edges.len()], 1);
        for item in circuit.iter().map(|&at| &self.items[at as usize]) {
            self.each_edge(item, |edge| on_border[edge] ^= true);
            if item.is_domino {
                for (side, half) in self.family.dominoes[item.number].halves.into_iter().enumerate()
                {
                    self.family.nodes(half).for_each(|node| roles[node].halves[side] |= bit);
                }
                bit <<= 1;
            }
        }
        for &(node, parent, edge) in &self.tree {
            roles[node].in_handle = roles[parent].in_handle != on_border[edge];
        }
        self.graph.cut(|node| roles[node as usize])
    }
}
