//! The assignment problem of a directed matrix, by shortest augmenting paths (Tomizawa 1971).
//!
//! Each exit gets an entry, at the least total cost. Where costs tie in masses, or carry a large
//! share that belongs to a row or a column, nearest neighbours say nothing, and an ascent among
//! them runs away. The dual prices take that share out, and the assignment itself is a good start.

use crate::search::costs::Costs;
use crate::source::MISSING;
use crate::support::node::{Cost, Node};
use crate::support::stop::Stop;

/// The most cities for which the cubic worst case is worth risking.
const MAX_CITIES: usize = 1_500;

/// Sets the penalties to the dual prices and returns the edges, if this is such a matrix and has
/// an assignment without a missing edge.
pub fn solve(costs: &mut Costs, stop: &Stop) -> Option<Vec<[Node; 2]>> {
    (costs.is_directed() && !costs.source.is_metric() && costs.len() <= 2 * MAX_CITIES)
        .then_some(())?;
    let (exits, entries): (Vec<Node>, Vec<Node>) =
        costs.nodes().partition(|&node| costs.is_exit(node));
    let size = exits.len();
    let cost = |exit: Node, entry: Node| {
        if costs.mates[exit] == entry { MISSING } else { costs.plain(exit, entry) }
    };
    let table: Vec<Cost> = exits
        .iter()
        .flat_map(|&exit| entries.iter().map(move |&entry| cost(exit, entry)))
        .collect();
    let (mut row_prices, mut prices) = (vec![0; size], vec![0; size]);
    let mut owners: Vec<Option<usize>> = vec![None; size];
    for first in 0..size {
        // Dijkstra's algorithm from a free row to a free column, along reduced costs.
        let mut reach: Vec<(Cost, Option<usize>)> = vec![(Cost::MAX, None); size];
        let (mut open, mut closed): (Vec<usize>, _) = ((0..size).collect(), Vec::new());
        let (mut row, mut via, mut distance) = (first, None, 0);
        let last = loop {
            for &column in &open {
                let through =
                    distance + table[row * size + column] - row_prices[row] - prices[column];
                if through < reach[column].0 {
                    reach[column] = (through, via);
                }
            }
            let nearest = (0..open.len())
                .min_by_key(|&at| (reach[open[at]].0, owners[open[at]].is_some()))?;
            let column = open.swap_remove(nearest);
            distance = reach[column].0;
            let Some(owner) = owners[column] else { break column };
            closed.push((owner, column));
            (row, via) = (owner, Some(column));
        };
        (distance < MISSING / 2 && !stop.is_due()).then_some(())?;
        row_prices[first] += distance;
        for (row, column) in closed {
            row_prices[row] += distance - reach[column].0;
            prices[column] -= distance - reach[column].0;
        }
        let mut column = last;
        while let Some(before) = reach[column].1 {
            (owners[column], column) = (owners[before], before);
        }
        owners[column] = Some(first);
    }
    let priced = exits.iter().zip(row_prices).chain(entries.iter().zip(prices));
    priced.for_each(|(&node, price)| costs.penalties[node] = -price);
    entries.iter().zip(owners).map(|(&entry, owner)| Some([exits[owner?], entry])).collect()
}
