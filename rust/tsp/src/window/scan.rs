//! Neighbours and bridges of a matrix, by scanning it under the present penalties.
//!
//! These are the only steps that take quadratic time. So they read rows in order, and compare the
//! caller's own numbers rather than a window's costs.

use super::costs::Costs;
use super::node::{NO_NODE, Node};
use crate::geometry::neighbours::{ABSENT, NEAREST, Neighbours};
use crate::problem::Matrix;
use crate::stop::Stop;

/// A node that stands for a city.
#[derive(Clone, Copy)]
struct Line {
    node: Node,
    exit: bool,
    city: u32,
    /// Its place among the nodes that were asked about.
    index: u32,
    penalty: f64,
}

/// Entries, then exits, each in the matrix's order. A symmetric matrix has only entries.
fn lines(costs: &Costs, nodes: impl Iterator<Item = Node>) -> Vec<Line> {
    let line = |(node, index)| {
        let penalty = costs.penalty(node) as f64 / costs.scale;
        Some(Line { node, exit: costs.is_exit(node), city: costs.row(node)?, index, penalty })
    };
    let mut lines: Vec<Line> = nodes.zip(0..).filter_map(line).collect();
    lines.sort_unstable_by_key(|line| (line.exit, line.city));
    lines
}

/// The nearest nodes so far: each one's weight, what breaks its ties, and its index.
type Nearest = [(f64, u32, u32); NEAREST];

/// Offers `other` to the list of `own`, and returns the weight that the next must not exceed.
fn offer(list: &mut Nearest, weight: f64, own: u32, other: u32) -> f64 {
    // Ties are broken by a scrambled index, or equal costs would send every node to the same few.
    let item = (weight, (own ^ other).wrapping_mul(0x9E37_79B1), other);
    if item < list[NEAREST - 1] {
        let place = list.iter().filter(|&&held| held < item).count();
        list.copy_within(place..NEAREST - 1, place + 1);
        list[place] = item;
    }
    list[NEAREST - 1].0
}

/// The neighbours of each of `nodes` among the same nodes, as far as direction allows.
pub fn nearest(matrix: &Matrix, costs: &Costs, nodes: &[Node], stop: &Stop) -> Vec<Neighbours> {
    let lines = lines(costs, nodes.iter().copied());
    let entries = lines.partition_point(|line| !line.exit);
    let mut lists = vec![[(f64::MAX, u32::MAX, ABSENT); NEAREST]; nodes.len()];
    let mut limits = vec![f64::MAX; lines.len()];
    let first = if costs.is_directed() { entries } else { 0 };
    for (at, from) in lines.iter().enumerate().skip(first).take_while(|_| !stop.is_due()) {
        let (row, mut own_limit) = (matrix.row(from.city as usize), f64::MAX);
        for (to, limit) in lines[..at.min(entries)].iter().zip(&mut limits) {
            let weight = row[to.city as usize] + (from.penalty + to.penalty);
            if ((weight <= own_limit) | (weight <= *limit)) && to.node != costs.mates[from.node] {
                own_limit = offer(&mut lists[from.index as usize], weight, from.index, to.index);
                *limit = offer(&mut lists[to.index as usize], weight, to.index, from.index);
            }
        }
        limits[at] = own_limit;
    }
    let found =
        |list: &Nearest| Neighbours { nearest: list.map(|item| item.2), ..Neighbours::NONE };
    lists.iter().map(found).collect()
}

/// The edges of a minimum spanning forest that holds every fixed edge, by Prim's algorithm.
pub fn spanning_forest(matrix: &Matrix, costs: &Costs, stop: &Stop) -> Vec<[Node; 2]> {
    // Each node outside the forest, with its lightest edge into it.
    let mut outside = lines(costs, costs.nodes());
    let mut reaches = vec![(f64::INFINITY, NO_NODE); outside.len()];
    let (mut edges, mut next) = (Vec::new(), 0);
    while !outside.is_empty() && !stop.is_due() {
        let (joined, (_, parent)) = (outside.remove(next), reaches.remove(next));
        edges.extend((parent != NO_NODE).then_some([joined.node, parent]));
        let (city, mate) = (joined.city as usize, costs.mates[joined.node]);
        let (row, directed, mut least) = (matrix.row(city), costs.is_directed(), f64::INFINITY);
        next = 0;
        for (at, (other, reach)) in outside.iter().zip(&mut reaches).enumerate() {
            let entry = match (directed && !joined.exit, other.exit) {
                _ if other.node == mate => f64::NEG_INFINITY,
                (false, false) => row[other.city as usize],
                (true, true) => matrix.get(other.city as usize, city),
                _ => f64::INFINITY,
            };
            let weight = entry + (joined.penalty + other.penalty);
            if weight < reach.0 {
                *reach = (weight, joined.node);
            }
            if reach.0 < least {
                (least, next) = (reach.0, at);
            }
        }
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::groups::Groups;
    use crate::problem::{Cities, Problem};
    use crate::store::Store;
    use crate::window::Task;

    #[test]
    fn scans_agree_with_sorting_every_pair() {
        const SIZE: usize = 40;
        let mut rng = fastrand::Rng::with_seed(0);
        let drawn: Vec<f64> = (0..SIZE * SIZE).map(|_| rng.u8(..30).into()).collect();
        let mirrored = (0..SIZE * SIZE).map(|at| drawn[at] + drawn[at % SIZE * SIZE + at / SIZE]);
        for entries in [mirrored.collect(), drawn.clone()] {
            let problem = Problem::from(Cities::Matrix(Matrix::new(entries, SIZE).unwrap()));
            let (store, order) = Store::new(&problem, 0).unwrap();
            let fixed = (0..order.len()).map(|at| store.is_fixed(&order, at)).collect();
            let (task, stop) = (Task::of(&store, &order, fixed), Stop::default());
            let (mut costs, matrix) = (Costs::new(&task), store.matrix().unwrap());
            let nodes: Vec<Node> = costs.nodes().collect();
            for &node in &nodes {
                costs.set_penalty(node, i64::from(rng.i8(-5..5)) * costs.scale as i64);
            }
            let pairs = nodes.iter().flat_map(|&a| nodes.iter().map(move |&b| (a, b)));
            let mut pairs: Vec<_> =
                pairs.filter(|&(a, b)| a != b && costs.may_join(a, b)).collect();
            pairs.sort_by_key(|&(a, b)| costs.in_tour(a, b));

            for (&a, found) in nodes.iter().zip(nearest(matrix, &costs, &nodes, &stop)) {
                let free = pairs.iter().filter(|pair| pair.0 == a && pair.1 != costs.mates[a]);
                let least: Vec<_> = free.map(|&(a, b)| costs.get(a, b)).take(NEAREST).collect();
                assert_eq!(found.nearest.map(|b| costs.get(a, b as Node)), least[..]);
            }
            let mut groups = Groups::new(nodes.len());
            pairs.retain(|&(a, b)| groups.unite(a.into(), b.into()));
            let forest = spanning_forest(matrix, &costs, &stop);
            let mut found: Vec<_> = forest.iter().map(|&[a, b]| costs.in_tour(a, b)).collect();
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(pairs.iter().map(|&(a, b)| costs.in_tour(a, b))));
        }
    }
}
