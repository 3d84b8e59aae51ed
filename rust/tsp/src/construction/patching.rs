//! Patching (Karp 1979): joins the cycles of a matching into one tour, cheapest exchange first.
//!
//! Every node has a mate across its fixed edge, and a partner across its free one. Adding the edge
//! `a-c` between two cycles takes the old partners off both, and pairs those up:
//!
//! ```text
//! a - b        a   b
//!        ->    |   |
//! c - d        c   d
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::reduction::{Instance, NONE};
use crate::support::union_find::UnionFind;

/// The tour over the nodes of `order`. `joins` are the edges that are worth adding; any cycles
/// that they leave apart are joined where they meet in `order`. Terminals without partners are put
/// in where they cost the least.
pub fn patch(
    instance: &Instance,
    order: &[u32],
    mut partners: Vec<u32>,
    joins: impl Iterator<Item = [u32; 2]>,
) -> Vec<u32> {
    let terminals = order.iter().copied().find(|&node| partners[node as usize] == NONE);
    let terminals = terminals.map(|node| [node, instance.mate(node)]);
    let mut insertion = None;
    if let Some([a, b]) = terminals {
        (partners[a as usize], partners[b as usize]) = (b, a);
        let places =
            order.iter().filter(|&&node| node != a && node != b && instance.may_join(a, node));
        insertion =
            places.map(|&node| [a, node]).min_by_key(|&join| cost(instance, &partners, join));
    }
    let mut cycles = UnionFind::new(partners.len());
    for &node in order {
        cycles.unite(node as usize, partners[node as usize] as usize);
        cycles.unite(node as usize, instance.mate(node) as usize);
    }
    merge(instance, &mut partners, &mut cycles, joins.chain(insertion));
    merge(instance, &mut partners, &mut cycles, order.windows(2).map(|pair| [pair[0], pair[1]]));
    let mut tour = Vec::with_capacity(order.len());
    let mut node = order[0];
    while tour.len() < order.len() {
        tour.extend([node, instance.mate(node)]);
        node = partners[instance.mate(node) as usize];
    }
    tour
}

/// What an exchange costs, as an integer of the same order.
fn cost(instance: &Instance, partners: &[u32], [a, c]: [u32; 2]) -> i64 {
    let (b, d) = (partners[a as usize], partners[c as usize]);
    // A missing edge must outweigh all others, and still cancel against another.
    let [ac, bd, ab, cd] =
        [[a, c], [b, d], [a, b], [c, d]].map(|[a, b]| instance.distance(a, b).min(1e305));
    let bits = ((ac - ab) + (bd - cd)).to_bits() as i64;
    bits ^ ((bits >> 63) & i64::MAX)
}

fn merge(
    instance: &Instance,
    partners: &mut [u32],
    cycles: &mut UnionFind,
    joins: impl Iterator<Item = [u32; 2]>,
) {
    let key = |partners: &[u32], join| cost(instance, partners, join);
    let apart = joins.filter(|&[a, c]| cycles.find(a as usize) != cycles.find(c as usize));
    let mut queue: BinaryHeap<_> = apart.map(|join| Reverse((key(partners, join), join))).collect();
    while let Some(Reverse((then, [a, c]))) = queue.pop() {
        if cycles.find(a as usize) == cycles.find(c as usize) {
            continue;
        }
        // An earlier exchange may have changed this one.
        let now = key(partners, [a, c]);
        if now > then {
            queue.push(Reverse((now, [a, c])));
            continue;
        }
        cycles.unite(a as usize, c as usize);
        let (b, d) = (partners[a as usize], partners[c as usize]);
        [[a, c], [c, a], [b, d], [d, b]]
            .into_iter()
            .for_each(|[from, to]| partners[from as usize] = to);
    }
}
