//! Which edges a subproblem still has, and which of them are in its linear program.

use super::{Context, Subproblem};
use crate::proof::graph::{Edge, Exact, Graph};
use crate::proof::pricing::Prices;
use crate::simplex::Status;

/// The edges outside the linear program are listed once no node has more than this many left.
const LISTED_PER_NODE: usize = 300;

/// An edge leaves a crowded linear program if its reduced cost is above this many usual edges.
const DEAR: f64 = 1.0;

/// With a gap of more usual edges than this, too many edges would be left for a list to be worth trying.
const NARROW_GAP: f64 = 4.0;

impl Subproblem {
    /// Raises the exact bound. Settles each edge whose reduced cost exceeds the gap, and swaps the
    /// linear program's dearest edges for those that it lacks. Returns whether it lacked any.
    pub(super) fn price(
        &mut self,
        duals: &[f64],
        is_optimal: bool,
        Context { graph, cutoff, stop, .. }: Context,
    ) -> bool {
        let relaxation = &mut self.relaxation;
        let prices = Prices::new(graph, relaxation, duals);
        let reduced: Vec<Exact> =
            relaxation.edges.iter().map(|&edge| prices.reduced_cost(edge, Exact::MAX)).collect();
        let columns = relaxation.program.columns.iter().zip(&reduced);
        let used = columns
            .filter(|&(column, &cost)| 0.0 < if cost < 0 { column.upper } else { column.lower });
        let inside = prices.constant + used.map(|column| column.1).sum::<Exact>();

        let scan = |limit: Exact| match &self.outside {
            Some(edges) => Some(prices.scan_list(edges, limit)),
            None => prices.scan(&relaxation.edges, limit, LISTED_PER_NODE, stop),
        };
        // The gap is only known after the scan. A scan to twice what is known of it mostly reaches it.
        let is_narrow = graph.relaxed_of_exact(cutoff - inside) < NARROW_GAP;
        let limit =
            if is_narrow || self.outside.is_some() { (2 * (cutoff - inside)).max(0) } else { 0 };
        let Some(mut found) = scan(limit) else { return false };
        let gap = cutoff - inside - found.negative;
        self.bound = self.bound.max(inside + found.negative);
        if gap <= 0 {
            return false;
        }
        if gap > limit && self.outside.is_some() {
            found = scan(gap).unwrap_or_default();
        }
        let is_listed = found.is_whole && (gap <= limit || self.outside.is_some());

        found.edges.retain(|item| item.0 < gap);
        let (entering, mut outside) = choose_entering(graph, found.edges);
        let dear = graph.exact_of_relaxed(DEAR);
        let crowded = is_optimal && relaxation.edges.len() > 2 * graph.len();
        let mut keep = Vec::with_capacity(reduced.len());
        for ((column, &cost), &edge) in
            relaxation.program.columns.iter_mut().zip(&reduced).zip(&relaxation.edges)
        {
            if cost.abs() >= gap && column.lower < column.upper {
                (column.lower, column.upper) = if cost < 0 { (1.0, 1.0) } else { (0.0, 0.0) };
            }
            let is_unused = column.lower == 0.0 && column.status == Status::AtLower;
            // Without a list, an edge that a decision has ruled out would come back.
            let is_gone = column.upper == 0.0 && (is_listed || self.depth == 0);
            // The first tour's edges stay. Without them the program would often have no solution.
            let is_toured = [1, graph.len() as u32 - 1].contains(&(edge.ends[1] - edge.ends[0]));
            let is_parked = crowded && column.upper > 0.0 && cost > dear && !is_toured;
            outside.extend((is_unused && is_parked).then_some(edge));
            keep.push(!(is_unused && (is_gone || is_parked)));
        }
        relaxation.keep_edges(&keep);
        self.outside = is_listed.then_some(outside);
        let has_grown = !entering.is_empty();
        if has_grown {
            relaxation.add_edges(graph, entering);
        }
        has_grown
    }
}

/// Splits off the edges of most negative reduced cost, a few at each node.
fn choose_entering(graph: &Graph, mut edges: Vec<(Exact, Edge)>) -> (Vec<Edge>, Vec<Edge>) {
    const AT_A_NODE: u8 = 2;
    let noise = graph.exact_of_relaxed(1e-9);
    edges.sort_by_key(|item| item.0.min(0));
    let (mut taken, mut entering, mut rest) = (vec![0; graph.len()], Vec::new(), Vec::new());
    for (cost, edge) in edges {
        if cost < -noise && edge.ends.iter().any(|&end| taken[end as usize] < AT_A_NODE) {
            edge.ends
                .iter()
                .for_each(|&end| taken[end as usize] = taken[end as usize].saturating_add(1));
            entering.push(edge);
        } else {
            rest.push(edge);
        }
    }
    (entering, rest)
}
