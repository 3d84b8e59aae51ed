//! A random walk among 2-factors, towards fewer cycles.

use std::collections::VecDeque;

use fastrand::Rng;

use super::{Links, cycles, join, part};
use crate::reduction::NONE;

/// The chance that a step which adds one cycle is kept. It lets the search leave dead ends.
const UPHILL: f64 = 0.05;

/// The search among 2-factors.
pub struct Walk<'a> {
    pub nodes: &'a [u32],
    pub optional: &'a [Vec<u32>],
    pub forced: &'a Links,
    pub rng: Rng,
    /// In the search for an alternating path: the two nodes before each node that was reached.
    pub before: Vec<[u32; 2]>,
}

impl Walk<'_> {
    pub fn run(&mut self, mut steps: impl Iterator) -> Option<Links> {
        let mut links = self.forced.clone();
        for (&a, &b) in self.nodes.iter().zip(self.nodes.iter().cycle().skip(1)) {
            if self.optional[a as usize].contains(&b) {
                join(&mut links, a, b);
            }
        }
        loop {
            let mut short: Vec<u32> = self.nodes.to_vec();
            short.retain(|&node| links[node as usize].contains(&NONE));
            if short.is_empty() {
                break;
            }
            for node in short {
                if links[node as usize].contains(&NONE)
                    && self.mend(&mut links, node, NONE).is_none()
                {
                    steps.next()?;
                    self.shake(&mut links);
                }
            }
        }
        let mut present = cycles(self.nodes, &links);
        while present.len() > 1 {
            steps.next()?;
            let mut trial = links.clone();
            if self.lead_out(&mut trial, &present).is_some() {
                let found = cycles(self.nodes, &trial);
                if self.rng.f64() < UPHILL.powi(found.len() as i32 - present.len() as i32) {
                    (links, present) = (trial, found);
                }
            }
        }
        Some(links)
    }

    /// Gives `start` one more edge, along a shortest alternating path to any node that lacks one.
    /// The path does not drop an edge at `kept`. It fails, changing nothing, if it meets itself.
    fn mend(&mut self, links: &mut Links, start: u32, kept: u32) -> Option<()> {
        let (mut queue, mut reached) = (VecDeque::from([start]), vec![start]);
        self.before[start as usize] = [start; 2];
        let mut end = None;
        while let Some(node) = queue.pop_front().filter(|_| end.is_none()) {
            let choices = &self.optional[node as usize];
            let (back, front) = choices.split_at(self.rng.usize(..=choices.len()));
            for &other in
                front.iter().chain(back).filter(|other| !links[node as usize].contains(other))
            {
                let holes = links[other as usize].iter().filter(|&&link| link == NONE).count();
                if holes > usize::from(other == start) {
                    end = Some([node, other]);
                }
                for next in links[other as usize] {
                    let is_free = next != NONE && !self.forced[other as usize].contains(&next);
                    if is_free
                        && ![other, next].contains(&kept)
                        && self.before[next as usize][0] == NONE
                    {
                        self.before[next as usize] = [node, other];
                        reached.push(next);
                        queue.push_back(next);
                    }
                }
            }
        }
        let back = |&[node, _]: &[u32; 2]| (node != start).then(|| self.before[node as usize]);
        let added: Vec<[u32; 2]> = std::iter::successors(end, back).collect();
        reached.iter().for_each(|&node| self.before[node as usize] = [NONE; 2]);
        let saved: Vec<_> =
            added.iter().flatten().map(|&node| (node, links[node as usize])).collect();
        let swapped = end
            .and_then(|_| added.windows(2).try_for_each(|pair| part(links, pair[0][0], pair[1][1])))
            .and_then(|()| added.iter().try_for_each(|&[a, b]| join(links, a, b)));
        saved
            .into_iter()
            .filter(|_| swapped.is_none())
            .for_each(|(node, old)| links[node as usize] = old);
        swapped
    }

    /// Replaces an edge at `node` with the one to `other`, and mends the two ends that lose theirs.
    fn swap_in(&mut self, links: &mut Links, node: u32, other: u32) -> Option<()> {
        let mut loosen = |end: u32| {
            let free = links[end as usize]
                .into_iter()
                .filter(|link| !self.forced[end as usize].contains(link));
            let lost = self.rng.choice(Vec::from_iter(free)).filter(|&lost| lost != NONE)?;
            part(links, end, lost).map(|()| lost)
        };
        let (_, loose) = (loosen(node)?, loosen(other)?);
        join(links, node, other)?;
        self.mend(links, loose, node)
    }

    /// A random change that keeps the number of edges, so that other paths come into view.
    fn shake(&mut self, links: &mut Links) {
        let (node, mut trial) = (self.nodes[self.rng.usize(..self.nodes.len())], links.clone());
        let other = self.rng.choice(&self.optional[node as usize]).copied();
        if other.and_then(|other| self.swap_in(&mut trial, node, other)).is_some() {
            *links = trial;
        }
    }

    /// Swaps in an edge from a cycle to another; mostly from the smallest.
    fn lead_out(&mut self, links: &mut Links, cycles: &[Vec<u32>]) -> Option<()> {
        let smallest = cycles.iter().min_by_key(|cycle| cycle.len())?;
        let cycle = if self.rng.bool() { smallest } else { self.rng.choice(cycles)? };
        let mut inside = vec![false; links.len()];
        cycle.iter().for_each(|&node| inside[node as usize] = true);
        let edges = cycle
            .iter()
            .flat_map(|&node| self.optional[node as usize].iter().map(move |&to| [node, to]));
        let [node, other] =
            self.rng.choice(Vec::from_iter(edges.filter(|edge| !inside[edge[1] as usize])))?;
        self.swap_in(links, node, other)
    }
}
