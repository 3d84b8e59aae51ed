//! Held-Karp penalties by subgradient ascent (Held and Karp 1971).
//!
//! A penalty on a node adds the same amount to every tour, but bends the minimum spanning tree
//! towards being one. Each node steps in units of its own edge length, so dense and sparse regions
//! converge together.

use super::moats::{self, FORCED};
use crate::search::costs::Costs;
use crate::search::graph::Graph;
use crate::search::parameters::SearchParameters;
use crate::spanning::boruvka::Boruvka;
use crate::support::node::{Cost, Node, NodeMap, ordered};
use crate::support::stop::Stop;

/// The share of a node's last step that carries over. It damps zigzags, and delays turns.
const MOMENTUM: f32 = 0.6;
/// Steps between two choices of the edges that take part. Fewer cost time, more miss edges.
const THINNING_PERIOD: u32 = 8;
/// An edge takes part if its α is below this, plus so many step sizes, in units of both its ends.
const THINNING: [f32; 2] = [0.05, 1.6];
/// Whole clusters move every other step, by this share of a step: finding them costs a sort.
const MOAT_SHARE: f32 = 0.5;

/// In usual units. A wider moat would leave a penalty too few bits for the edges within a cluster.
const WIDEST_MOAT: f32 = 1e4;

/// How an ascent moves. Step sizes are in local edge lengths, and fall geometrically.
#[derive(Clone, Copy)]
pub struct StepSchedule {
    pub steps: u32,
    pub first: f32,
    pub last: f32,
    /// Whole clusters move too, if they lie within this many first nodes.
    pub movable: usize,
}

impl StepSchedule {
    /// For choosing candidates: bold at first, and as fine at the end as the steps allow.
    pub fn of_search(parameters: &SearchParameters) -> Self {
        /// A larger first step overshoots, and a smaller one leaves a short ascent unfinished.
        const FIRST: f32 = 0.42;
        let (steps, movable) = (parameters.ascent, if parameters.moats { usize::MAX } else { 0 });
        Self { steps, first: FIRST, last: FIRST / steps.max(1) as f32, movable }
    }

    /// For penalties that are good already.
    pub fn gentler(self) -> Self {
        Self { first: (self.first * self.last).sqrt(), ..self }
    }
}

type Weighted = ([Node; 2], f32);

#[inline(always)]
fn penalised(([a, b], cost): Weighted, penalties: &NodeMap<f32>) -> Weighted {
    ([a, b], cost + penalties[a] + penalties[b])
}

fn under<'a>(
    edges: &'a [Weighted],
    penalties: &'a NodeMap<f32>,
) -> impl ExactSizeIterator<Item = Weighted> + Clone {
    edges.iter().map(|&edge| penalised(edge, penalties))
}

/// The graph's edges, then the fixed ones.
fn weighted(graph: &Graph, costs: &Costs) -> Vec<Weighted> {
    let free = graph.edges.iter().map(|edge| (edge.ends, edge.cost));
    free.chain(costs.fixed_edges().map(|ends| (ends, FORCED))).collect()
}

fn penalties(graph: &Graph, costs: &Costs) -> NodeMap<f32> {
    costs.nodes().map(|node| graph.penalty(node, costs)).collect()
}

/// The α-nearness of each edge of the graph, under the present penalties.
pub fn alphas(graph: &Graph, costs: &Costs) -> Vec<f32> {
    let (all, penalties) = (weighted(graph, costs), penalties(graph, costs));
    let mut alphas = Boruvka::default().alphas(costs.len(), under(&all, &penalties));
    alphas.truncate(graph.edges.len());
    alphas
}

/// The Held-Karp bound of a 1-tree, its fixed edges aside.
fn bound(tree: impl Iterator<Item = Weighted>, degrees: &[f32], penalties: &[f32]) -> f64 {
    let costs = tree.map(|edge| edge.1).filter(|&cost| cost != FORCED);
    let surplus = degrees.iter().zip(penalties).map(|(degree, penalty)| (degree - 2.0) * penalty);
    costs.chain(surplus).map(f64::from).sum()
}

/// Improves the penalties in `costs`. They stay as they were unless the bound rises: on a lattice
/// any penalty is noise, which would send every search wandering among the ties.
pub fn ascend(graph: &Graph, costs: &mut Costs, schedule: StepSchedule, stop: &Stop) {
    let all = weighted(graph, costs);
    let mut at_first: Vec<Weighted> =
        all.iter().copied().filter(|edge| edge.0.contains(&0)).collect();

    let (nodes, mut forest, mut thin) = (costs.len(), Boruvka::default(), Vec::new());
    let (mut penalties, mut bounds) = (penalties(graph, costs), Vec::new());
    let (mut degrees, mut momenta) = (NodeMap::filled(0.0, nodes), vec![0.0_f32; nodes]);
    let (mut size, decay) =
        (schedule.first, (schedule.last / schedule.first).powf(1.0 / schedule.steps.max(2) as f32));
    for step in (0..schedule.steps).take_while(|_| !stop.is_due()) {
        let spanned = if step % THINNING_PERIOD == 0 {
            let alphas = forest.alphas(nodes, under(&all, &penalties));
            keep_near(&all, &alphas, THINNING[0] + THINNING[1] * size, graph, &mut thin);
            &all
        } else {
            forest.span(nodes, under(&thin, &penalties));
            &thin
        };
        // The second-lightest edge at node 0 closes the tree's one cycle.
        at_first.sort_by_key(|&edge| ordered(penalised(edge, &penalties).1));
        let tree = forest.edges.iter().map(|&index| spanned[index as usize]);
        let one_tree = tree.clone().chain(at_first.get(1).copied());
        degrees.fill(0.0);
        for (ends, _) in one_tree.clone() {
            ends.into_iter().for_each(|end| degrees[end] += 1.0);
        }
        if step == 0 || step + 1 == schedule.steps {
            bounds.push(bound(one_tree, &degrees, &penalties));
        }
        if schedule.movable > 0 && step % 2 == 0 {
            let mut tree: Vec<_> = tree.map(|edge| penalised(edge, &penalties)).collect();
            let pulls =
                moats::pulls(&mut tree, &degrees, schedule.movable, WIDEST_MOAT * graph.usual_unit);
            penalties
                .iter_mut()
                .zip(pulls)
                .for_each(|(penalty, pull)| *penalty += MOAT_SHARE * size * pull);
        }
        let pulls = degrees.iter().zip(graph.units.iter());
        for ((penalty, held), (degree, unit)) in penalties.iter_mut().zip(&mut momenta).zip(pulls) {
            // The cap keeps the centre of a star from leaping past all its neighbours.
            *held = MOMENTUM * *held + (1.0 - MOMENTUM) * (degree - 2.0).min(3.0);
            *penalty += size * unit * *held;
        }
        size *= decay;
    }
    if bounds.is_sorted() {
        costs
            .nodes()
            .for_each(|node| costs.penalties[node] = graph.base[node] + penalties[node] as Cost);
    }
}

/// Copies the edges whose α is within `reach` local edge lengths, without a branch.
fn keep_near(
    all: &[Weighted],
    alphas: &[f32],
    reach: f32,
    graph: &Graph,
    near: &mut Vec<Weighted>,
) {
    near.resize(all.len(), ([0, 0], 0.0));
    let mut kept = 0;
    for (&([a, b], cost), &alpha) in all.iter().zip(alphas) {
        near[kept] = ([a, b], cost);
        kept += usize::from(alpha <= reach * (graph.units[a] + graph.units[b]));
    }
    near.truncate(kept);
}
