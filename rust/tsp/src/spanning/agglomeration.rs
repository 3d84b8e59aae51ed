//! An order of a graph's nodes in which each stretch is a compact group: what a space-filling
//! curve is to points.
//!
//! Each node starts as a ring of its own. Rings are spliced along edges, at first only into pairs,
//! then into rings of up to four, and so on.

use crate::support::union_find::UnionFind;

/// Earlier edges are preferred. Parts of the graph that no edge joins follow one another.
pub fn order(nodes: usize, mut edges: Vec<[u32; 2]>) -> Vec<u32> {
    let (mut rings, mut sizes) = (UnionFind::new(nodes), vec![1_u32; nodes]);
    let (mut next, mut limit) = (Vec::from_iter(0..nodes as u32), 2_u64);
    while !edges.is_empty() {
        edges.retain(|ends| {
            let [a, b] = ends.map(|end| rings.find(end as usize));
            let size = sizes[a].saturating_add(sizes[b]);
            if u64::from(size) <= limit && rings.unite(a, b) {
                sizes[a.max(b)] = size;
                next.swap(ends[0] as usize, ends[1] as usize);
                return false;
            }
            a != b
        });
        limit *= 2;
    }
    let mut order = Vec::with_capacity(nodes);
    for mut node in 0..nodes as u32 {
        while next[node as usize] != u32::MAX {
            order.push(node);
            node = std::mem::replace(&mut next[node as usize], u32::MAX);
        }
    }
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_part_of_a_graph_is_one_stretch() {
        let order = super::order(7, vec![[0, 4], [1, 3], [4, 6], [5, 3], [6, 0]]);
        assert_eq!(order.iter().map(|node| node % 2).collect::<Vec<_>>(), [0, 0, 0, 1, 1, 1, 0]);
    }
}
