//! Tiny windows for unit tests.

use super::candidates::Candidates;
use super::costs::Costs;
use super::graph::Graph;
use super::relaxation::alphas;
use super::task::Task;
use super::tour::Tour;
use crate::source::{Piece, PointPiece};
use crate::support::node::{Cost, Node};
use crate::support::stop::Stop;

/// The task over these points, in Manhattan distances, so that a reader can add them up.
pub fn task(points: &[[i32; 2]]) -> Task<'static> {
    let points: Vec<_> = points.iter().map(|&[x, y]| [x.into(), y.into(), 0.0]).collect();
    let fixed = vec![false; points.len()];
    Task::new(Piece::Points(PointPiece::new("MAN_2D".parse().unwrap(), points)), fixed)
}

/// Two rows of `columns` points, 1 apart in a row and `gap` between the rows, numbered clockwise:
///
/// ```text
/// 0 1 2 3
/// 7 6 5 4
/// ```
pub fn ladder(columns: i32, gap: i32) -> Task<'static> {
    let (top, bottom) = ((0..columns).map(|x| [x, gap]), (0..columns).rev().map(|x| [x, 0]));
    task(&top.chain(bottom).collect::<Vec<_>>())
}

/// Candidates without penalties.
pub fn candidates(costs: &Costs) -> Candidates {
    let graph = Graph::new(costs, true, &Stop::default());
    Candidates::new(&graph, &alphas(&graph, costs), costs)
}

/// A cost in the points' own units.
pub fn length(cost: impl Into<i128>, costs: &Costs) -> Cost {
    (cost.into() / costs.source.scale() as i128) as Cost
}

/// The tour from node 0 towards its lower neighbour.
pub fn canonical(tour: &Tour) -> Vec<Node> {
    let way = if tour.beside(0, 1) < tour.beside(0, -1) { 1 } else { -1 };
    std::iter::successors(Some(0), |&node| Some(tour.beside(node, way))).take(tour.len()).collect()
}
