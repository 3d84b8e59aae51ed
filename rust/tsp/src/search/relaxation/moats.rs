//! The part of an ascent step that moves whole clusters.
//!
//! A cluster that hangs on the tree by one edge needs a lower penalty on *all* its nodes, by about
//! the width of the empty *moat* round it (Jünger and Pulleyblank 1993).
//! Steps of one local edge length would never get there.
//! Joining the tree's edges from light to heavy lists every cluster and its moat.

use crate::support::node::{Node, ordered};
use crate::support::union_find::UnionFind;

/// The weight of a fixed edge, which puts it in every tree.
pub const FORCED: f32 = -1e30;

/// Each node's pull: the sum, over every cluster round it, of the cluster's moat times the number
/// of edges by which it misses having two. Only clusters within the first `movable` nodes count,
/// and no moat as more than `widest`.
pub fn pulls(
    tree: &mut [([Node; 2], f32)],
    degrees: &[f32],
    movable: usize,
    widest: f32,
) -> Vec<f32> {
    tree.sort_unstable_by_key(|edge| ordered(edge.1));
    // Clusters are the nodes, then one for each edge. Each has its parent.
    let nodes = degrees.len();
    let mut parents: Vec<usize> = (0..nodes + tree.len()).collect();
    let mut tops = UnionFind::new(parents.len());
    let mut excess: Vec<f32> = degrees.iter().map(|degree| degree - 2.0).collect();
    excess[movable.min(nodes)..].fill(f32::NAN);
    let mut pulls = vec![0.0; parents.len()];
    for (cluster, &(ends, weight)) in (nodes..).zip(tree.iter()) {
        let parts = ends.map(|end| tops.find(end.into()));
        excess.push(excess[parts[0]] + excess[parts[1]]);
        for part in parts {
            parents[part] = cluster;
            tops.unite(part, cluster);
            let inner = part.checked_sub(nodes).map(|edge| tree[edge].1);
            if let Some(inner) =
                inner.filter(|&inner| inner > FORCED / 2.0 && !excess[part].is_nan())
            {
                pulls[part] = (weight - inner).min(widest) * excess[part].clamp(-1.0, 2.0);
            }
        }
    }
    for cluster in (0..parents.len()).rev().filter(|&cluster| parents[cluster] != cluster) {
        pulls[cluster] += pulls[parents[cluster]];
    }
    pulls.truncate(nodes);
    pulls
}
