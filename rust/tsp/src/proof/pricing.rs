//! Bounds in exact arithmetic.
//!
//! Give each equation any value, and each inequality any value from 0 up. An edge's *reduced cost* is
//! its cost, less each value times its coefficient there. A tour then costs at least the values times
//! their right sides, plus the reduced costs of its edges. That holds whatever the values are, so they
//! can be the linear program's rounded dual values. Only the cuts themselves are read here, and
//! nothing of the program's matrix.

use super::cut::Role;
use super::graph::{Edge, Exact, Graph};
use super::relaxation::{Relaxation, incidence};
use crate::support::lists::Lists;
use crate::support::par;
use crate::support::stop::Stop;

pub struct Prices<'a> {
    graph: &'a Graph<'a>,
    /// The values times their right sides.
    pub constant: Exact,
    /// What each node takes off an edge whose other end shares no cut with it.
    of_nodes: Vec<Exact>,
    of_cuts: Vec<Exact>,
    /// The most that cuts with negative values can take off an edge beyond that.
    overestimate: Exact,
    /// For each node: the cuts with a value that it is a member of, in rising order.
    memberships: Lists<(u32, Role)>,
    /// For each cut, its members as runs of consecutive nodes with one role. They are few, since
    /// nodes are numbered along a good tour.
    runs: Lists<([u32; 2], Role)>,
}

/// By how much the `reach`es of two nodes exceed the coefficient of their edge.
#[inline]
fn excess(a: Role, b: Role) -> Exact {
    Exact::from(a.reach() + b.reach() - a.with(b))
}

impl<'a> Prices<'a> {
    pub fn new(graph: &'a Graph, relaxation: &Relaxation, duals: &[f64]) -> Self {
        // A limit on the values keeps all sums far from overflow.
        let exact = |&dual: &f64| graph.exact_of_relaxed(dual).clamp(-1 << 78, 1 << 78);
        let mut of_nodes: Vec<Exact> =
            (0..graph.len()).map(|node| exact(&duals[node]) + graph.toll(node)).collect();
        let of_cuts = duals[graph.len()..].iter().zip(&relaxation.rows);
        let of_cuts: Vec<Exact> = of_cuts
            .map(
                |(dual, row)| {
                    if row.is_tight == Some(true) { exact(dual) } else { exact(dual).max(0) }
                },
            )
            .collect();
        let valued = || relaxation.rows.iter().zip(&of_cuts).zip(0..).filter(|row| *row.0.1 != 0);
        let mut constant = 2 * of_nodes.iter().sum::<Exact>();
        for ((row, &value), _) in valued() {
            let mut right_side = row.cut.least() + if row.is_tight == Some(false) { 2 } else { 0 };
            for (&(node, role), &multiple) in row.cut.members().iter().zip(&row.multiples) {
                of_nodes[node as usize] += value * Exact::from(role.reach() - i32::from(multiple));
                right_side -= 2 * i32::from(multiple);
            }
            constant += value * Exact::from(right_side);
        }
        let members = valued().flat_map(|((row, _), cut)| {
            row.cut.members().iter().map(move |&(node, role)| (node, (cut, role)))
        });
        let memberships = Lists::grouped(graph.len(), members);
        let overestimate = -2 * of_cuts.iter().map(|&value| value.min(0)).sum::<Exact>();
        let mut runs = Lists::default();
        for row in &relaxation.rows {
            let alike = row.cut.members().chunk_by(|a, b| (a.0 + 1, a.1) == *b);
            runs.push(alike.map(|run| ([run[0].0, run[0].0 + run.len() as u32], run[0].1)));
        }
        Self { graph, constant, of_nodes, of_cuts, overestimate, memberships, runs }
    }

    /// The reduced cost; or, once it is sure to be at least `enough`, any value that is.
    #[inline]
    pub fn reduced_cost(&self, Edge { ends, cost }: Edge, enough: Exact) -> Exact {
        let [a, b] = ends.map(|end| end as usize);
        let mut reduced = self.graph.exact(cost) - self.of_nodes[a] - self.of_nodes[b];
        let (mut ours, mut theirs) = (&self.memberships[a], &self.memberships[b]);
        while let ([(cut, role), ..], [(other, their_role), ..]) = (ours, theirs)
            && reduced - self.overestimate < enough
        {
            if cut == other {
                reduced += self.of_cuts[*cut as usize] * excess(*role, *their_role);
            }
            (ours, theirs) =
                (&ours[usize::from(cut <= other)..], &theirs[usize::from(other <= cut)..]);
        }
        reduced
    }

    /// Visits the edges from a node to all higher ones, with their reduced costs.
    fn each_above(&self, a: u32, mut visit: impl FnMut(Exact, Edge)) {
        let end = self.graph.len() as u32;
        // The nodes at which the share of the cuts that hold both ends changes, and by how much.
        let mut steps = vec![(end, 0)];
        for &(cut, role) in &self.memberships[a as usize] {
            for &([from, to], theirs) in self.runs[cut as usize].iter().filter(|run| run.0[1] > a) {
                let share = self.of_cuts[cut as usize] * excess(role, theirs);
                steps.extend([(from, share), (to, -share)]);
            }
        }
        steps.sort_unstable_by_key(|step| step.0);
        let costs = self.graph.costs_from(a, a as usize + 1);
        let (mut shared, mut next) = (-self.of_nodes[a as usize], a + 1);
        for (until, change) in steps {
            for b in next..until {
                let edge = Edge { ends: [a, b], cost: costs[(b - a - 1) as usize] };
                if edge.cost < f64::INFINITY {
                    let reduced = self.graph.exact(edge.cost) + shared - self.of_nodes[b as usize];
                    debug_assert_eq!(reduced, self.reduced_cost(self.graph.edge(a, b), Exact::MAX));
                    visit(reduced, edge);
                }
            }
            (shared, next) = (shared + change, next.max(until));
        }
    }

    /// The edges of the complete graph that are not `inside` and whose reduced cost is below `limit`.
    /// Lists at most `most` for each node. Gives nothing if the work was stopped.
    pub fn scan(&self, inside: &[Edge], limit: Exact, most: usize, stop: &Stop) -> Option<Scan> {
        let (nodes, inside) = (self.graph.len(), incidence(self.graph.len(), inside));
        let rows = par::map(nodes, |a| {
            let mut scan = Scan { is_whole: true, ..Scan::default() };
            (!stop.is_due()).then_some(())?;
            let mut least = [0; 2];
            self.each_above(a as u32, |reduced, edge| {
                if reduced < limit && inside[a].iter().all(|known| known.0 != edge.ends[1]) {
                    least = [least[0].min(reduced), least[1].min(reduced.max(least[0]))];
                    scan.edges.push((reduced, edge));
                }
            });
            // A tour has only two edges at this node.
            scan.negative = least[0] + least[1];
            if scan.edges.len() > most {
                scan.edges.select_nth_unstable_by_key(most, |item| item.0);
                (scan.edges, scan.is_whole) = (scan.edges[..most].to_vec(), false);
            }
            Some(scan)
        });
        rows.into_iter().try_fold(Scan { is_whole: true, ..Scan::default() }, |mut all, row| {
            let row = row?;
            (all.negative, all.is_whole) =
                (all.negative + row.negative, all.is_whole & row.is_whole);
            all.edges.extend(row.edges);
            Some(all)
        })
    }

    /// The same for a list of edges.
    pub fn scan_list(&self, edges: &[Edge], limit: Exact) -> Scan {
        let priced = edges.iter().map(|&edge| (self.reduced_cost(edge, limit), edge));
        let edges: Vec<_> = priced.filter(|item| item.0 < limit).collect();
        Scan { negative: edges.iter().map(|item| item.0.min(0)).sum(), edges, is_whole: true }
    }
}

/// Edges with their reduced costs.
#[derive(Default)]
pub struct Scan {
    pub edges: Vec<(Exact, Edge)>,
    /// Whether these are all that were asked for. If not, they are the cheapest at each node.
    pub is_whole: bool,
    /// The least that any tour's negative reduced costs add up to, listed or not.
    pub negative: Exact,
}
