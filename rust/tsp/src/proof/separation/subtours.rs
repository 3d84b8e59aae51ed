//! Violated subtour inequalities. If there is any, at least one is found.
//!
//! The graph is shrunk, again and again, only along edges that some cut below 2 would not cross. Each
//! node that arises with a degree below 2 is such a cut.

use std::collections::BinaryHeap;

use super::support::{EPSILON, Support};
use crate::proof::cut::{Cut, Role};
use crate::support::union_find::UnionFind;

/// A set with less weight than this on its border is violated.
const VIOLATED: f64 = 2.0 - 100.0 * EPSILON;

pub fn find(support: &Support) -> Vec<Cut> {
    let mut cuts = Vec::new();
    let mut graph = support.shrunk(support.components());
    if graph.len() == 1 {
        graph = support.clone();
    }
    // A node is known by its first member. It is new if its size has changed since the last look.
    let mut sizes = vec![0; graph.node_of.len()];
    while graph.len() > 1 {
        let mut counts = vec![0; graph.len()];
        graph.node_of.iter().for_each(|&node| counts[node as usize] += 1);
        for (&node, size) in graph.node_of.iter().zip(&mut sizes) {
            let count = std::mem::take(&mut counts[node as usize]);
            if count > 0
                && std::mem::replace(size, count) != count
                && graph.degree(node as usize) < VIOLATED
            {
                cuts.extend(
                    graph.cut(|other| Role { in_handle: other == node, ..Role::default() }),
                );
            }
        }
        if graph.edges.is_empty() {
            break;
        }
        graph = graph.shrunk(heavy_edges(&graph).unwrap_or_else(|| inseparable_edges(&graph)));
    }
    cuts
}

/// Padberg and Rinaldi (1990): an edge that has half of a node's degree need not be cut, since
/// moving that node across would not make the cut heavier.
fn heavy_edges(graph: &Support) -> Option<UnionFind> {
    let (mut sets, mut taken) = (UnionFind::new(graph.len()), vec![false; graph.len()]);
    for &(ends, weight) in &graph.edges {
        let [a, b] = ends.map(|end| end as usize);
        if !taken[a] && !taken[b] && 2.0 * weight + EPSILON >= graph.degree(a).max(graph.degree(b))
        {
            (taken[a], taken[b]) = (sets.unite(a, b), true);
        }
    }
    taken.contains(&true).then_some(sets)
}

/// Nagamochi and Ibaraki (1992): visit next the node that is most strongly tied to those visited.
/// No cut lighter than that tie parts the ends of the latest edge in it.
fn inseparable_edges(graph: &Support) -> UnionFind {
    let (mut sets, mut ties) = (UnionFind::new(graph.len()), vec![0.0_f64; graph.len()]);
    let (mut queue, mut last) = (BinaryHeap::from([(0, 0)]), [0, 0]);
    while let Some((_, node)) = queue.pop() {
        if std::mem::replace(&mut ties[node], -1.0) >= 0.0 {
            last = [last[1], node];
            for link in &graph.links[node] {
                let tie = &mut ties[link.to as usize];
                if *tie >= 0.0 {
                    *tie += link.weight;
                    queue.push((tie.to_bits(), link.to as usize));
                    if *tie >= VIOLATED {
                        sets.unite(node, link.to as usize);
                    }
                }
            }
        }
    }
    // The lightest cut between the last two is the last node alone, which has been looked at.
    sets.unite(last[0], last[1]);
    sets
}

/// Violated sets of consecutive nodes. Nodes are numbered along a good tour, and the sets that the
/// bound needs in the end are mostly stretches of it. Components alone reach them only slowly.
pub fn stretches(support: &Support) -> Vec<Cut> {
    let mut sets = UnionFind::new(support.len());
    let whole =
        support.edges.iter().filter(|(ends, x)| ends[0] + 1 == ends[1] && *x > 1.0 - EPSILON);
    whole.for_each(|&([a, b], _)| _ = sets.unite(a as usize, b as usize));
    let graph = support.shrunk(sets);
    let mut ends_taken = vec![false; graph.len()];
    let lightest_from = |first: u32| {
        let (mut border, mut best) = (0.0, (VIOLATED, None));
        for last in first..graph.len() as u32 - 1 {
            for link in &graph.links[last as usize] {
                border += if (first..last).contains(&link.to) { -link.weight } else { link.weight };
            }
            if border < best.0 - EPSILON {
                best = (border, Some(last));
            }
        }
        let last =
            best.1.filter(|&last| !std::mem::replace(&mut ends_taken[last as usize], true))?;
        graph.cut(|node| Role { in_handle: (first..=last).contains(&node), ..Role::default() })
    };
    (0..graph.len() as u32).rev().filter_map(lightest_from).collect()
}
