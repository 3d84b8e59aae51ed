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

use super::cluster::Grouping;
use super::round::Round;
use super::scope::{Places, Scope};
use super::weave::{Strand, Subtours};
use crate::construction::assignment::Assignment;
use crate::geometry::art::Clusters;
use crate::reduction::{Instance, NONE};
use crate::search::parameters::SearchParameters;
use crate::search::task::Task;
use crate::support::node::{MAX_NODES, Node};
use crate::support::par;
use crate::support::stop::Stop;

#[derive(Default)]
struct Window {
    /// Indices into [`Windows::stretches`], in tour order.
    stretches: Vec<u32>,
    nodes: usize,
}

pub struct Windows<'a> {
    pub(super) instance: &'a Instance<'a>,
    order: &'a [u32],
    pub round: Round,
    pub(super) seed: u64,
    /// The whole tour in order: the windows' runs, and the gaps that none of them owns.
    stretches: Vec<Places>,
    gaps: Vec<u32>,
    /// Largest first, so that the threads finish together.
    windows: Vec<Window>,
    /// Whether windows hold whole cities and no excursions.
    closed: bool,
    pub clusters: Option<Clusters>,
}

impl<'a> Windows<'a> {
    /// Gives each cluster a window.
    pub fn cut(
        instance: &'a Instance,
        order: &'a [u32],
        round: Round,
        seed: u64,
        Grouping { stretches, count, clusters }: Grouping,
    ) -> Self {
        let mut all = Self {
            instance,
            order,
            round,
            seed,
            stretches: Vec::new(),
            gaps: Vec::new(),
            windows: Vec::new(),
            closed: round.scope == Scope::Build || count.is_none(),
            clusters,
        };
        match count {
            Some(count) => all.group(stretches.into_iter().flatten(), count),
            None => {
                all.stretches.push(0..order.len() as u32);
                all.windows.push(Window { stretches: vec![0], nodes: order.len() });
            }
        }
        all
    }

    /// Deals the runs out to windows. A cluster of coincident points overflows into several.
    fn group(&mut self, labelled: impl Iterator<Item = (u32, Places)>, clusters: usize) {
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
            // A stretch runs on over a fixed edge. Among strokes, that saves most of the stretches.
            let bridged =
                covered + 1 == run.start && self.instance.is_fixed(self.order, covered as usize);
            match self.stretches.last_mut() {
                Some(before) if last == *owner && (covered == run.start || bridged) => {
                    window.nodes += usize::from(bridged);
                    before.end = run.end;
                }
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

    /// The number of nodes in all windows together.
    pub fn nodes(&self) -> usize {
        self.windows.iter().map(|window| window.nodes).sum()
    }

    /// When windows start in order on some workers, the share of the time left that is for this one.
    pub fn share_of_time(&self, window: usize, workers: usize) -> f64 {
        let waiting: usize = self.windows[window..].iter().map(|window| window.nodes).sum();
        // On average, the other workers are half-way through windows of this size.
        let own = self.windows[window].nodes as f64;
        let under_way = own * window.min(workers - 1) as f64 / 2.0;
        (own * workers as f64 / (waiting as f64 + under_way)).min(1.0)
    }

    /// A window's nodes in tour order. With each comes its port, if the tour leaves the window
    /// there: `2k` at the end of the stretch before stretch `k`, and `2k + 1` at the start of `k`.
    fn nodes_of(&self, window: usize) -> (Vec<u32>, Vec<u32>) {
        let window = &self.windows[window];
        let (mut nodes, mut ports) = (Vec::with_capacity(window.nodes), vec![NONE; window.nodes]);
        for &index in &window.stretches {
            let (first, Places { start, end }) =
                (nodes.len(), self.stretches[index as usize].clone());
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

    /// One window as a task. Each of the `seed_tours` gives the successor of every node in some
    /// tour. Only an instance of one window has an `assignment`.
    pub fn task(
        &self,
        window: usize,
        seed_tours: &[Vec<u32>],
        assignment: Option<&Assignment>,
        stop: &Stop,
    ) -> Task<'a> {
        let (instance, (nodes, ports)) = (self.instance, self.nodes_of(window));
        let each = || nodes.iter().copied();
        let fixed = (0..nodes.len()).map(|at| ports[at] % 2 == 0 || instance.is_fixed(&nodes, at));
        let SearchParameters { generations, independent, .. } = self.round.parameters;
        let seed_tours = if generations > 0 && !independent { seed_tours } else { &[] };
        let local: HashMap<u32, Node> =
            each().zip(0..).take(seed_tours.len() * nodes.len()).collect();
        let inside = |next: &Vec<u32>| {
            each()
                .zip(0..)
                .filter_map(|(node, at)| Some([at, *local.get(&next[node as usize])?]))
                .collect()
        };
        Task {
            seed_tours: seed_tours.iter().map(inside).collect(),
            parameters: self.round.parameters,
            seed: claec_cla::mix(self.seed, window as u64),
            ..Task::of(instance, &nodes, fixed.collect(), stop).with_assignment(&nodes, assignment)
        }
    }

    /// Puts the windows' new tours in place of the old. A window without one stays as it was.
    /// Windows that changed side by side may leave the tour in several pieces.
    pub(super) fn assemble(&self, tours: &[Option<&[Node]>]) -> Subtours {
        let improved = par::map(self.len(), |window| self.read_back(window, tours[window]));
        // The strands are the gaps, and then each window's runs.
        let (mut firsts, mut count) = (Vec::new(), self.gaps.len());
        for (_, runs) in &improved {
            firsts.push(count);
            count += runs.len();
        }
        let gap = |stretch: u32| {
            (self.order, (self.ports(stretch), self.stretches[stretch as usize].clone()))
        };
        let run = |window: usize, at: usize| {
            let (nodes, runs) = &improved[window];
            (&nodes[..], runs[at - firsts[window]].clone())
        };
        Subtours::weave(count, |at| {
            let window = firsts.partition_point(|&first| first <= at).checked_sub(1);
            let (nodes, (ports, places)) =
                window.map_or_else(|| gap(self.gaps[at]), |window| run(window, at));
            Strand { ports, nodes: &nodes[places.start as usize..places.end as usize] }
        })
    }

    /// A window's nodes in their new order, and the runs between its ports.
    fn read_back(
        &self,
        window: usize,
        tour: Option<&[Node]>,
    ) -> (Vec<u32>, Vec<([u32; 2], Places)>) {
        let (nodes, ports) = self.nodes_of(window);
        let mut local = tour.map_or_else(|| (0..nodes.len() as Node).collect(), <[Node]>::to_vec);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::metric::Metric;
    use crate::model::problem::{Cities, Problem};
    use crate::source::points::Points;

    #[test]
    fn windows_share_their_border_cities_and_give_them_back_once() {
        let line: Vec<f64> = (0..8).flat_map(|x| [f64::from(x), 0.0]).collect();
        let problem =
            Problem::from(Cities::Points(Points::new(line, 2, Metric::EUCLIDEAN).unwrap()));
        let (instance, order) = Instance::new(&problem, usize::MAX).unwrap();
        // The picture at the top of this file: the second cluster owns the edges from 2 to 5.
        let grouping = Grouping {
            stretches: vec![vec![(0, 0..2), (1, 2..5), (0, 5..8)]],
            count: Some(2),
            clusters: None,
        };
        let round = Round::new(Scope::All, 100, SearchParameters::default());
        let windows = Windows::cut(&instance, &order, round, 0, grouping);
        assert_eq!(windows.nodes_of(0).0, [5, 6, 7, 0, 1, 2]);
        assert_eq!(windows.nodes_of(1).0, [2, 3, 4, 5]);
        assert_eq!(windows.task(1, &[], None, &Stop::default()).fixed, [false, false, false, true]);

        // The first window swaps 6 and 7, and the second 3 and 4.
        let merged = windows.assemble(&[Some(&[0, 2, 1, 3, 4, 5]), Some(&[0, 2, 1, 3])]);
        assert_eq!((merged.count(), merged.order), (1, vec![2, 4, 3, 5, 7, 6, 0, 1]));
    }

    #[test]
    fn a_stretch_runs_on_over_a_fixed_edge() {
        let line: Vec<f64> = (0..8).flat_map(|x| [f64::from(x), 0.0]).collect();
        let mut problem =
            Problem::from(Cities::Points(Points::new(line, 2, Metric::EUCLIDEAN).unwrap()));
        problem.route.fixed_edges = vec![[2, 3]];
        let (instance, order) = Instance::new(&problem, usize::MAX).unwrap();
        let stretches = vec![vec![(0, 1..2), (0, 3..5)]];
        let grouping = Grouping { stretches, count: Some(1), clusters: None };
        let round = Round::new(Scope::All, 100, SearchParameters::default());
        let windows = Windows::cut(&instance, &order, round, 0, grouping);
        assert_eq!(windows.stretches, [0..1, 1..5, 5..8]);
        let fixed = windows.task(0, &[], None, &Stop::default()).fixed;
        assert_eq!(fixed, [false, true, false, false, true]);
    }
}
