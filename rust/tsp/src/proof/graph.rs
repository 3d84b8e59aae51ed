//! The complete graph of an instance, with its costs in three forms.
//!
//! | Form | Type | For |
//! |---|---|---|
//! | The caller's | `f64` | Input and output |
//! | Exact | `i128`, in tiny units, rounded down | Every bound that proves anything |
//! | The linear program's | `f64`, near 1 for a usual edge | Finding good dual values |

use crate::model::solution::TOLERANCE;
use crate::reduction::{Instance, NONE};
use crate::source::{FREE_END, Site};
use crate::support::par;
use crate::support::stop::Stop;

/// A tour is about this many exact units long.
const TOUR_UNITS: f64 = (1_u128 << 64) as f64;
/// No exact cost or dual value is larger. So sums of up to 2^30 of them cannot overflow.
const LARGEST: f64 = (1_u128 << 96) as f64;
/// Floats hold every integer up to this.
const WHOLE: f64 = (1_u64 << 53) as f64;
/// The first linear program has the edges to so many nearest neighbours of each node.
const NEAREST: usize = 4;

pub type Exact = i128;

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub ends: [u32; 2],
    /// In the caller's units.
    pub cost: f64,
}

/// Its nodes are numbered along the tour that it was made from.
pub struct Graph<'a> {
    instance: &'a Instance<'a>,
    pub nodes: Vec<u32>,
    sites: Vec<Site>,
    /// The tour's edges and some short ones.
    pub first_edges: Vec<Edge>,
    /// The sum of the sizes of the tour's costs. No tour that matters has a larger one.
    size: f64,
    /// A power of two near `size`, which is [`TOUR_UNITS`] exact units.
    base: f64,
    /// A share of the cost of every free edge at each node. All tours pay these alike, so the linear
    /// program leaves them out, and keeps its digits for the rest.
    tolls: Vec<f64>,
    /// What a tour pays in tolls.
    all_tolls: Exact,
    /// The caller's cost that is 1 in the linear program.
    usual: f64,
    /// If the proof is to be exact, a common divisor of all costs.
    step: Option<u64>,
    is_whole: bool,
    /// No edge costs less, and this is not above 0.
    least: f64,
}

/// What the edges at one node are like.
struct Survey {
    nearest: Vec<Edge>,
    range: [f64; 2],
    step: Option<u64>,
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Rounds down, and limits the size.
#[inline]
fn floor(units: f64) -> Exact {
    if units.abs() < 9e18 {
        let whole = units as i64;
        Exact::from(whole - i64::from(whole as f64 > units))
    } else {
        units.clamp(-LARGEST, LARGEST) as Exact
    }
}

impl<'a> Graph<'a> {
    /// Looks at every edge once. `order` may use missing edges. Gives nothing if it was stopped, or if
    /// exact units cannot hold the costs.
    pub fn new(instance: &'a Instance, order: &[u32], stop: &Stop) -> Option<Self> {
        let (nodes, count) = (order.to_vec(), order.len());
        let mut graph = Self {
            instance,
            sites: instance.sites(order, 0..count),
            nodes,
            first_edges: Vec::new(),
            size: 0.0,
            base: 1.0,
            tolls: Vec::new(),
            all_tolls: 0,
            usual: 1.0,
            step: Some(0),
            is_whole: true,
            least: 0.0,
        };
        let surveys = par::map(count, |node| (!stop.is_due()).then(|| graph.survey(node as u32)));
        let mut most = 0.0_f64;
        for survey in surveys {
            let Survey { nearest, range, step } = survey?;
            graph.first_edges.extend(nearest);
            (graph.least, most) = (graph.least.min(range[0]), most.max(range[1]));
            graph.step = graph.step.zip(step).map(|(a, b)| gcd(a, b));
        }
        let tour: Vec<Edge> = graph.edges_of(&Vec::from_iter(0..count as u32)).collect();

        let size: f64 = tour.iter().map(|edge| edge.cost.abs()).sum();
        let size = if size.is_finite() { size } else { count as f64 * most };
        let size = size - count as f64 * graph.least;
        graph.size = size.clamp(1e-300, 1e300);
        graph.base = f64::from_bits(graph.size.to_bits() >> 52 << 52);
        graph.is_whole = graph.step.is_some();
        // The survey left the largest costs out of the divisor.
        let step = graph.step.map(|step| if size < WHOLE { step.max(1) } else { 1 });
        graph.step =
            step.filter(|_| size < WHOLE || graph.needs_steps(&Vec::from_iter(0..count as u32)));
        if (size > 0.0 && size != graph.size) || (graph.step.is_some() && size >= TOUR_UNITS) {
            return None;
        }
        graph.set_tolls();
        let free = tour.iter().filter(|edge| !graph.is_fixed(edge.ends) && edge.cost.is_finite());
        let mut sizes: Vec<f64> =
            free.map(|&edge| graph.less_tolls(edge).abs()).filter(|&size| size > 0.0).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let median = sizes.get(sizes.len() / 2).copied().unwrap_or(graph.size / count as f64);
        graph.usual = (2.0 * median).max(1e-7 * sizes.iter().sum::<f64>()).max(1e-15 * graph.size);

        graph.first_edges.extend(tour.into_iter().filter(|edge| edge.cost.is_finite()));
        graph.first_edges.sort_unstable_by_key(|edge| edge.ends);
        graph.first_edges.dedup_by_key(|edge| edge.ends);
        Some(graph)
    }

    /// Each node's toll is half its cheapest edge. A path's free end makes up for a usual one.
    fn set_tolls(&mut self) {
        let is_free_end = |node: u32| self.sites[node as usize] == FREE_END;
        let mut tolls = vec![f64::INFINITY; self.len()];
        for &Edge { ends, cost } in &self.first_edges {
            if !self.is_fixed(ends) && !ends.into_iter().any(is_free_end) {
                ends.iter().for_each(|&end| {
                    tolls[end as usize] = tolls[end as usize].min(cost.min(self.size) / 2.0)
                });
            }
        }
        let mut known: Vec<f64> = tolls.iter().copied().filter(|toll| toll.is_finite()).collect();
        known.sort_unstable_by(f64::total_cmp);
        let usual = known.get(known.len() / 2).copied().unwrap_or(0.0);
        tolls.iter_mut().filter(|toll| toll.is_infinite()).for_each(|toll| *toll = -usual);
        let free_edges = |node: &u32| if self.instance.mate(*node) == NONE { 2 } else { 1 };
        self.all_tolls = self
            .nodes
            .iter()
            .zip(&tolls)
            .map(|(node, &toll)| free_edges(node) * self.exact(toll))
            .sum();
        self.tolls = tolls;
    }

    fn less_tolls(&self, Edge { ends: [a, b], cost }: Edge) -> f64 {
        cost - self.tolls[a as usize] - self.tolls[b as usize]
    }

    fn survey(&self, node: u32) -> Survey {
        let mut survey = Survey { nearest: Vec::new(), range: [0.0; 2], step: Some(0) };
        // Starting after the node spreads ties over all the others.
        let costs = self.costs_from(node, 0);
        for other in (node + 1..self.len() as u32).chain(0..node) {
            let cost = costs[other as usize];
            if cost == f64::INFINITY {
                continue;
            }
            survey.range = [survey.range[0].min(cost), survey.range[1].max(cost)];
            // A cost beyond the whole floats is in no tour that is measured in steps.
            let whole = if cost < WHOLE { cost.abs() as u64 } else { 0 };
            survey.step = survey.step.filter(|_| cost >= WHOLE || whole as f64 == cost.abs());
            survey.step = survey.step.map(|step| if step == 1 { 1 } else { gcd(whole, step) });
            if survey.nearest.get(NEAREST - 1).is_none_or(|last| cost < last.cost) {
                let place = survey.nearest.partition_point(|near| near.cost <= cost);
                survey
                    .nearest
                    .insert(place, Edge { ends: [node.min(other), node.max(other)], cost });
                survey.nearest.truncate(NEAREST);
            }
        }
        survey
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_fixed(&self, [a, b]: [u32; 2]) -> bool {
        let mate = self.instance.mate(self.nodes[a as usize]);
        mate != NONE && mate == self.nodes[b as usize]
    }

    /// An edge that no tour may use costs infinity. A fixed edge costs nothing.
    #[inline]
    pub fn edge(&self, a: u32, b: u32) -> Edge {
        let (from, to) = (self.nodes[a as usize], self.nodes[b as usize]);
        let cost = match () {
            () if self.is_fixed([a, b]) => 0.0,
            () if self.instance.may_join(from, to) => self.instance.distance(from, to),
            () => f64::INFINITY,
        };
        Edge { ends: [a.min(b), a.max(b)], cost }
    }

    /// The costs of a node's edges to all nodes from `first` on, as [`Self::edge`] gives them.
    pub fn costs_from(&self, node: u32, first: usize) -> Vec<f64> {
        let (instance, own) = (self.instance, self.nodes[node as usize]);
        let (site, others) = (&self.sites[node as usize..][..1], &self.sites[first..]);
        let [from, to] = if instance.directed && !instance.is_exit(own) {
            [others, site]
        } else {
            [site, others]
        };
        let mut costs = instance.source.cost_table(from, to);
        if instance.has_mates() {
            for (cost, &other) in costs.iter_mut().zip(&self.nodes[first..]) {
                if instance.mate(own) == other {
                    *cost = 0.0;
                } else if !instance.may_join(own, other) {
                    *cost = f64::INFINITY;
                }
            }
        }
        costs
    }

    pub fn edges_of(&self, tour: &[u32]) -> impl Iterator<Item = Edge> {
        tour.iter().zip(tour.iter().cycle().skip(1)).map(|(&a, &b)| self.edge(a, b))
    }

    /// A cost in exact units.
    #[inline]
    pub fn exact(&self, cost: f64) -> Exact {
        floor(cost * self.base.recip() * TOUR_UNITS)
    }

    /// A cost in the linear program's units. One that rules out any tour is limited.
    pub fn relaxed(&self, edge: Edge) -> f64 {
        if self.is_fixed(edge.ends) {
            0.0
        } else {
            self.less_tolls(edge).min(8.0 * self.size) / self.usual
        }
    }

    /// A tour's length, or a bound on it, as a value of the linear program.
    pub fn objective(&self, length: Exact) -> f64 {
        self.relaxed_of_exact(length - self.all_tolls)
    }

    pub fn toll(&self, node: usize) -> Exact {
        self.exact(self.tolls[node])
    }

    /// A value of the linear program in exact units.
    pub fn exact_of_relaxed(&self, value: f64) -> Exact {
        self.exact(value * self.usual)
    }

    pub fn relaxed_of_exact(&self, value: Exact) -> f64 {
        value as f64 / TOUR_UNITS * (self.base / self.usual)
    }

    /// The least difference between two tours that counts, in the linear program's units.
    pub fn relaxed_step(&self) -> Option<f64> {
        self.step.map(|step| step as f64 / self.usual)
    }

    /// The bound that every tour has, without a look at its edges.
    pub fn trivial_bound(&self) -> Exact {
        self.len() as Exact * self.exact(self.least)
    }

    /// The least bound that shows that no tour beats this one; if it is not finite, that none is.
    pub fn cutoff(&self, tour: &[u32]) -> Exact {
        let costs = || self.edges_of(tour).map(|edge| edge.cost);
        if costs().any(|cost| cost == f64::INFINITY) {
            return self.exact(2.0 * self.size);
        }
        let length: Exact = costs().map(|cost| -self.exact(-cost)).sum();
        let free = length as f64 / TOUR_UNITS * self.base;
        // Fixed edges of negative cost can leave a route far shorter than its free edges.
        let lesser = free.abs().min((free + self.instance.constant_length()).abs());
        match self.step {
            Some(step) => length - self.exact(step as f64) + 1,
            None => length - self.exact(0.99 * TOLERANCE * lesser),
        }
    }

    /// Whether a tour's length is a whole number that a float holds, so that its proof must be exact.
    fn needs_steps(&self, tour: &[u32]) -> bool {
        let free: f64 = self.edges_of(tour).map(|edge| edge.cost).sum();
        self.is_whole && free.abs().min((free + self.instance.constant_length()).abs()) < WHOLE
    }

    /// Whether a tour is so much shorter than the first that the units no longer suit it.
    pub fn is_too_coarse_for(&self, tour: &[u32]) -> bool {
        let size: f64 = self.edges_of(tour).map(|edge| edge.cost.abs()).sum();
        (size - self.len() as f64 * self.least).max(1e-300) < self.size / 4.0
            || (self.step.is_none() && self.needs_steps(tour))
    }

    /// An exact bound in the caller's units, with the fixed edges.
    pub fn length_at_least(&self, bound: Exact) -> f64 {
        let constant = self.instance.constant_length();
        let free = match self.step {
            Some(step) => {
                let steps = -(-bound).div_euclid(self.exact(step as f64));
                steps as f64 * step as f64
            }
            None => bound as f64 / TOUR_UNITS * self.base,
        };
        let is_exact = self.step.is_some() && constant.fract() == 0.0 && constant.abs() < WHOLE;
        free + constant - if is_exact { 0.0 } else { 1e-12 * (free.abs() + constant.abs()) }
    }
}
