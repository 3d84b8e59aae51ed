//! Cuts the tour into windows, and puts their improved tours back together.
//!
//! A window owns *edges*: those in the round's scope that start in its cluster. Each excursion of
//! the tour between two of its runs becomes one fixed edge. So an edge across a border is free in
//! one of the two windows, and a city on the border can stand in both.
//!
//! ```text
//! tour      a - b - c - d - e - f - g - h        owner of each edge:  1 1 2 2 2 1 1 ...
//! window 1  a - b - c = = = = = f - g - h
//! window 2          c - d - e - f = = = ...
//! ```

use std::collections::HashMap;

use fastrand::Rng;

use super::scope::{Run, Scope};
use super::weave::{Strand, Subtours};
use crate::geometry::art::Clusters;
use crate::geometry::is_somewhere;
use crate::metric::Point;
use crate::par;
use crate::plan::Round;
use crate::store::{NONE, Store};
use crate::window::{MAX_NODES, Node, Outcome, Task};

/// Sampled points for each window that ART should find. More give more even sizes.
const SAMPLES_PER_WINDOW: usize = 128;

#[derive(Default)]
struct Window {
    /// Indices into [`Cut::stretches`], in tour order.
    stretches: Vec<u32>,
    nodes: usize,
}

pub struct Cut<'a> {
    store: &'a Store<'a>,
    order: &'a [u32],
    round: Round,
    seed: u64,
    /// The whole tour in order: the windows' runs, and the gaps that none of them owns.
    stretches: Vec<Run>,
    gaps: Vec<u32>,
    /// Largest first, so that the threads finish together.
    windows: Vec<Window>,
    /// Whether windows hold whole cities and no excursions.
    closed: bool,
    pub clusters: Option<Clusters>,
}

impl<'a> Cut<'a> {
    /// Clusters the round's scope, and gives each cluster a window.
    pub fn new(
        store: &'a Store,
        order: &'a [u32],
        round: Round,
        seed: u64,
        last: Option<&Clusters>,
    ) -> Self {
        let mut cut = Self {
            store,
            order,
            round,
            seed,
            stretches: Vec::new(),
            gaps: Vec::new(),
            windows: Vec::new(),
            closed: round.scope == Scope::Build,
            clusters: None,
        };
        if matches!(round.scope, Scope::Build | Scope::All) && round.is_one_window(order.len()) {
            cut.closed = true;
            cut.stretches.push(0..order.len() as u32);
            cut.windows.push(Window { stretches: vec![0], nodes: order.len() });
            return cut;
        }
        let batches = round.scope.select(store, order, last);
        let clusters = cut.learn(&batches);
        let labelled = par::map(batches.len(), |batch| cut.label(&batches[batch], &clusters));
        cut.group(labelled.into_iter().flatten(), clusters.count());
        cut.clusters = Some(clusters);
        cut
    }

    /// The point that decides which cluster a place belongs to.
    #[inline]
    fn anchor(&self, place: usize) -> Point {
        let (store, node) = (self.store, self.order[place]);
        if self.closed {
            return store.point(node.min(store.mate(node)));
        }
        // Which end of an edge owns it changes from round to round.
        let mut ends = [node, *self.order.get(place + 1).unwrap_or(&self.order[0])];
        ends.rotate_left(self.seed as usize % 2);
        Some(store.point(ends[0]))
            .filter(|&at| is_somewhere(at))
            .unwrap_or_else(|| store.point(ends[1]))
    }

    fn learn(&self, batches: &[Vec<Run>]) -> Clusters {
        let runs = || batches.iter().flatten();
        let places: usize = runs().map(Run::len).sum();
        let nodes = places + if self.closed { 0 } else { runs().count() };
        // The paper's bound on a cluster's size is strict, so its clustering sees every city.
        let stride = match self.round.vigilance {
            Some(_) => 1,
            None => (self.round.window * places / nodes.max(1) / SAMPLES_PER_WINDOW).max(1),
        };
        let mut rng = Rng::with_seed(self.seed);
        let (mut sample, mut skip) = (Vec::with_capacity(places / stride), 0);
        for run in runs() {
            while skip < run.len() {
                sample.push(self.anchor(run.start as usize + skip));
                skip += rng.usize(1..2 * stride);
            }
            skip -= run.len();
        }
        sample.retain(|&point| is_somewhere(point));
        rng.shuffle(&mut sample);
        let wanted = sample.len() as f64 * self.round.window as f64 / nodes.max(1) as f64;
        Clusters::learn(sample, wanted, self.round.vigilance)
    }

    /// Splits runs wherever the cluster changes.
    fn label(&self, runs: &[Run], clusters: &Clusters) -> Vec<(u32, Run)> {
        let places = || runs.iter().flat_map(Run::clone);
        let anchors: Vec<Point> = places().map(|place| self.anchor(place as usize)).collect();
        let (mut walker, mut labelled) = (clusters.walker(), Vec::<(u32, Run)>::new());
        for (place, anchor) in places().zip(anchors) {
            let label = walker.locate(anchor, 0.0).0;
            match labelled.last_mut() {
                Some((held, run)) if *held == label && run.end == place => run.end += 1,
                _ => labelled.push((label, place..place + 1)),
            }
        }
        labelled
    }

    /// Deals the runs out to windows. A cluster of coincident points overflows into several.
    fn group(&mut self, labelled: impl Iterator<Item = (u32, Run)>, clusters: usize) {
        let (nodes, ends) = (self.order.len() as u32, usize::from(!self.closed));
        let most = (3 * self.round.window).min(MAX_NODES);
        let mut open: Vec<usize> = (0..clusters).collect();
        self.windows.resize_with(clusters, Window::default);
        let (mut covered, mut last) = (0, usize::MAX);
        for (label, run) in labelled {
            let owner = &mut open[label as usize];
            if self.windows[*owner].nodes + run.len() + ends > most {
                *owner = self.windows.len();
                self.windows.push(Window::default());
            }
            let window = &mut self.windows[*owner];
            window.nodes += run.len();
            match self.stretches.last_mut() {
                Some(before) if last == *owner && covered == run.start => before.end = run.end,
                _ => {
                    if covered < run.start {
                        self.gaps.push(self.stretches.len() as u32);
                        self.stretches.push(covered..run.start);
                    }
                    window.nodes += ends;
                    window.stretches.push(self.stretches.len() as u32);
                    self.stretches.push(run.clone());
                }
            }
            (covered, last) = (run.end, *owner);
        }
        if covered < nodes {
            self.gaps.push(self.stretches.len() as u32);
            self.stretches.push(covered..nodes);
        } else if !self.closed && self.windows[last].stretches[0] == 0 {
            // The array's end is no border: the run that reaches it goes on from the start.
            let (window, end) = (&mut self.windows[last], self.stretches.len() - 1);
            window.nodes -= 1;
            self.closed = end == 0;
            if end > 0 {
                self.stretches[end].end += std::mem::take(&mut self.stretches[0].end);
                window.stretches.remove(0);
                self.gaps.push(0);
            }
        }
        self.windows.retain(|window| window.nodes > 0);
        self.windows.sort_by_key(|window| std::cmp::Reverse(window.nodes));
    }

    pub fn len(&self) -> usize {
        self.windows.len()
    }

    /// The number of nodes in each window.
    pub fn sizes(&self) -> impl Iterator<Item = usize> {
        self.windows.iter().map(|window| window.nodes)
    }

    /// A window's nodes in tour order. With each comes its port, if the tour leaves the window
    /// there: `2k` at the end of the stretch before stretch `k`, and `2k + 1` at the start of `k`.
    fn nodes(&self, window: usize) -> (Vec<u32>, Vec<u32>) {
        let window = &self.windows[window];
        let (mut nodes, mut ports) = (Vec::with_capacity(window.nodes), vec![NONE; window.nodes]);
        for &index in &window.stretches {
            let (first, Run { start, end }) = (nodes.len(), self.stretches[index as usize].clone());
            let end = end as usize + usize::from(!self.closed);
            nodes.extend(&self.order[start as usize..end.min(self.order.len())]);
            nodes.extend(&self.order[..end.saturating_sub(self.order.len())]);
            if !self.closed {
                [ports[first], ports[nodes.len() - 1]] = self.ports(index);
            }
        }
        (nodes, ports)
    }

    fn ports(&self, stretch: u32) -> [u32; 2] {
        [2 * stretch + 1, 2 * ((stretch + 1) % self.stretches.len() as u32)]
    }

    /// One window as a task. Each of the `guides` gives the successor of every node in some tour.
    pub fn task(&self, window: usize, guides: &[Vec<u32>]) -> Task<'a> {
        let (store, (nodes, ports)) = (self.store, self.nodes(window));
        let each = || nodes.iter().copied();
        let fixed = (0..nodes.len())
            .map(|at| if self.closed { store.is_fixed(&nodes, at) } else { ports[at] % 2 == 0 });
        let guides = if self.round.recipe.generations > 0 { guides } else { &[] };
        let local: HashMap<u32, Node> = each().zip(0..).take(guides.len() * nodes.len()).collect();
        let inside = |next: &Vec<u32>| {
            each()
                .zip(0..)
                .filter_map(|(node, at)| Some([at, *local.get(&next[node as usize])?]))
                .collect()
        };
        Task {
            guides: guides.iter().map(inside).collect(),
            recipe: self.round.recipe,
            seed: claec_cla::mix(self.seed, window as u64),
            ..Task::of(store, &nodes, fixed.collect())
        }
    }

    /// Puts the windows' new tours in place of the old. A window without one stays as it was.
    /// Windows that changed side by side may leave the tour in several pieces.
    pub fn assemble(&self, outcomes: &[Option<&Outcome>]) -> Subtours {
        let improved = par::map(self.len(), |window| self.read_back(window, outcomes[window]));
        let gaps = self.gaps.iter().map(|&index| {
            let Run { start, end } = self.stretches[index as usize];
            Strand { ports: self.ports(index), nodes: &self.order[start as usize..end as usize] }
        });
        let runs = improved.iter().flat_map(|(nodes, runs)| {
            runs.iter().map(|(ports, run)| Strand {
                ports: *ports,
                nodes: &nodes[run.start as usize..run.end as usize],
            })
        });
        Subtours::weave(&gaps.chain(runs).collect::<Vec<_>>())
    }

    /// A window's nodes in their new order, and the runs between its ports.
    fn read_back(
        &self,
        window: usize,
        outcome: Option<&Outcome>,
    ) -> (Vec<u32>, Vec<([u32; 2], Run)>) {
        let (nodes, ports) = self.nodes(window);
        let mut local =
            outcome.map_or_else(|| (0..nodes.len() as Node).collect(), |new| new.order.clone());
        let mut runs = Vec::new();
        if self.closed {
            runs.push(([2 * window as u32, 2 * window as u32 + 1], 0..nodes.len() as u32));
        } else {
            // Start at node 0, and end at the last node, its mate across an excursion.
            let first = local.iter().position(|&node| node == 0).unwrap_or(0);
            local.rotate_left(first);
            if usize::from(local[nodes.len() - 1]) != nodes.len() - 1 {
                local[1..].reverse();
            }
            let ends = local.iter().zip(0..).map(|(&node, at)| (ports[usize::from(node)], at));
            let ends: Vec<(u32, u32)> = ends.filter(|end| end.0 != NONE).collect();
            // A city on a border belongs to the run that started there, whose port is odd.
            let run =
                |&[(a, from), (b, to)]: &[(u32, u32); 2]| ([a, b], from + 1 - a % 2..to + b % 2);
            runs.extend(ends.as_chunks().0.iter().map(run));
        }
        (local.iter().map(|&node| nodes[usize::from(node)]).collect(), runs)
    }
}
