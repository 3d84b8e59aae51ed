//! A truncated branch and bound on the assignment (after Zhang 2000), for costs without geometry.
//!
//! There the assignment has a few long cycles and is nearly as long as the best tour, but any
//! exchange of two edges adds one at a random cost. So instead an edge of the smallest cycle is
//! forbidden, and the assignment mended along the shortest augmenting path, until one cycle is left.
//! The search is best-first, on the cost so far plus a charge for each cycle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use super::assignment::Assignment;
use super::patching;
use crate::reduction::{Instance, NONE};
use crate::support::stop::Stop;

/// An assignment with more cycles than this has geometry, and is left to patching.
const MOST_CYCLES: usize = 50;
/// Edges of the smallest cycle that are tried. Of a long cycle, a sample does nearly as well.
const BREADTH: usize = 24;
/// The most assignments that are branched on: so many, and one for each so many cities.
const BRANCHINGS: [usize; 2] = [10, 30];
const MOST_BRANCHINGS: usize = 80;

/// An optimal assignment without some edges.
#[derive(Clone)]
struct Branch {
    partners: Vec<u32>,
    penalties: Vec<f64>,
    forbidden: Vec<[u32; 2]>,
    /// Its cost above the root's.
    excess: f64,
}

/// Dijkstra's algorithm from an exit to its old entry, and its buffers.
struct Augmenter<'a> {
    assignment: &'a Assignment,
    /// For each entry: its distance, and the exit before it.
    reached: Vec<(f64, u32)>,
    touched: Vec<u32>,
}

impl Augmenter<'_> {
    /// The cost of doing without an exit's edge, if that is below `limit`.
    fn search(&mut self, branch: &Branch, start: u32, limit: f64) -> Option<f64> {
        self.touched
            .drain(..)
            .for_each(|entry| self.reached[entry as usize] = (f64::INFINITY, NONE));
        let (goal, mut queue) = (branch.partners[start as usize], BinaryHeap::new());
        let (mut exit, mut distance) = (start, 0.0);
        loop {
            let limit = limit.min(self.reached[goal as usize].0);
            for &(cost, entry) in &self.assignment.shortlists[exit as usize] {
                let reduced =
                    cost + branch.penalties[exit as usize] + branch.penalties[entry as usize];
                let (through, held) =
                    (distance + reduced.max(0.0), &mut self.reached[entry as usize]);
                if through < held.0.min(limit)
                    && [exit, entry] != [start, goal]
                    && !branch.forbidden.contains(&[exit, entry])
                {
                    self.touched.extend((held.1 == NONE).then_some(entry));
                    *held = (through, exit);
                    // The bits of a float that is not negative sort as it does.
                    queue.push(Reverse((through.to_bits(), entry != goal, entry)));
                }
            }
            let is_current =
                |item: &(u64, bool, u32)| item.0 == self.reached[item.2 as usize].0.to_bits();
            let (bits, _, entry) = std::iter::from_fn(|| Some(queue.pop()?.0)).find(is_current)?;
            (exit, distance) = (branch.partners[entry as usize], f64::from_bits(bits));
            if entry == goal {
                return Some(distance);
            }
        }
    }

    /// Swaps the edges along the path that was just found.
    fn augment(&self, partners: &mut [u32], start: u32) {
        let mut entry = partners[start as usize];
        loop {
            let exit = self.reached[entry as usize].1;
            partners[entry as usize] = exit;
            entry = std::mem::replace(&mut partners[exit as usize], entry);
            if exit == start {
                return;
            }
        }
    }

    /// The branch without an exit's edge, with penalties under which no edge is negative again.
    fn branch(&mut self, parent: &Branch, start: u32) -> Option<Branch> {
        let (cost, mut child) = (self.search(parent, start, f64::INFINITY)?, parent.clone());
        for &entry in &self.touched {
            let lead = (cost - self.reached[entry as usize].0).max(0.0);
            child.penalties[entry as usize] += lead;
            child.penalties[parent.partners[entry as usize] as usize] -= lead;
        }
        child.penalties[start as usize] -= cost;
        child.forbidden.push([start, parent.partners[start as usize]]);
        child.excess += cost;
        self.augment(&mut child.partners, start);
        Some(child)
    }
}

/// The exits of each cycle.
fn cycles(instance: &Instance, exits: &[u32], partners: &[u32]) -> Vec<Vec<u32>> {
    let mut unseen = vec![true; partners.len()];
    let cycle = |&first: &u32| {
        let along = std::iter::successors(Some(first), |&exit| {
            Some(instance.mate(partners[exit as usize]))
        });
        Vec::from_iter(along.take_while(|&exit| std::mem::take(&mut unseen[exit as usize])))
    };
    exits.iter().map(cycle).filter(|cycle| !cycle.is_empty()).collect()
}

/// A tour shorter than `length`, if the search finds one.
pub fn tour(
    instance: &Instance,
    order: &[u32],
    assignment: &Assignment,
    length: f64,
    seed: u64,
    stop: &Stop,
) -> Option<Vec<u32>> {
    let exits: Vec<u32> = order.iter().copied().filter(|&node| instance.is_exit(node)).collect();
    let (partners, penalties) = (assignment.partners.clone(), assignment.penalties.clone());
    let reached = vec![(f64::INFINITY, NONE); partners.len()];
    let mut augmenter = Augmenter { assignment, reached, touched: Vec::new() };
    let mut branches = vec![Branch { partners, penalties, forbidden: Vec::new(), excess: 0.0 }];
    // Children not yet branched on: their excess and number of cycles, their parent, and the exit.
    let mut open: Vec<(f64, usize, usize, u32)> = Vec::new();
    let (mut best, mut limit, mut rng) = (None, length - assignment.bound, Rng::with_seed(seed));
    while branches.len() <= (BRANCHINGS[0] + exits.len() / BRANCHINGS[1]).min(MOST_BRANCHINGS) {
        let branch = &branches[branches.len() - 1];
        let all = Some(cycles(instance, &exits, &branch.partners))
            .filter(|all| (2..=MOST_CYCLES).contains(&all.len()));
        let mut smallest = all.into_iter().flatten().min_by_key(Vec::len).unwrap_or_default();
        rng.shuffle(&mut smallest);
        // Edges that are forced fail at once, and do not count.
        let mut tried = 0;
        for exit in smallest {
            if tried == BREADTH || stop.is_due() {
                break;
            }
            let Some(cost) = augmenter.search(branch, exit, limit - branch.excess) else {
                continue;
            };
            let mut partners = branch.partners.clone();
            augmenter.augment(&mut partners, exit);
            match cycles(instance, &exits, &partners).len() {
                1 => (best, limit) = (Some(partners), branch.excess + cost),
                count => open.push((branch.excess + cost, count, branches.len() - 1, exit)),
            }
            tried += 1;
        }
        open.retain(|child| child.0 < limit);
        // Until there is a tour, fewer cycles come first. Then each cycle costs its share of that tour.
        let charge = limit.min(1e300) / exits.len().ilog2() as f64;
        let rank = |child: &(f64, usize, usize, u32)| child.0 + charge * child.1 as f64;
        let Some(next) = (0..open.len()).min_by(|&a, &b| rank(&open[a]).total_cmp(&rank(&open[b])))
        else {
            break;
        };
        let (_, _, parent, exit) = open.swap_remove(next);
        branches.extend(augmenter.branch(&branches[parent], exit));
    }
    best.map(|partners| patching::patch(instance, order, partners, std::iter::empty()))
}
