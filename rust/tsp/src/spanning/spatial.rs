//! The exact minimum spanning tree of the complete graph under penalties, through a k-d tree.
//!
//! Borůvka's algorithm: each component finds its lightest edge out, and all merge. A subtree is
//! skipped if it lies in the asking component, or if the distance to its box plus its least
//! penalty cannot beat the component's best edge. Points are numbered by their *slot* in the tree.

use crate::geometry::kdtree::{KdTree, LANES, Subtree};
use crate::geometry::metric::{Metric, Point};
use crate::support::par;
use crate::support::stop::Stop;
use crate::support::union_find::UnionFind;

/// A subtree with points of several components, or a point with no known edge.
const NONE: u32 = u32::MAX;
/// Components whose best edge so far one scan remembers.
const REMEMBERED: usize = 256;

/// A point's lightest edge out of its component; without `to`, only a floor under its weight.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Lightest {
    weight: f64,
    to: u32,
}

/// One phase of Borůvka's algorithm.
struct Phase<'a> {
    tree: &'a KdTree,
    metric: Metric,
    penalties: &'a [f32],
    /// For each subtree, its least penalty and its one component.
    least: &'a [f32],
    owners: &'a [u32],
    components: &'a [u32],
}

/// Reports each edge of the tree with its penalised weight.
pub fn span(
    tree: &KdTree,
    metric: Metric,
    penalties: &[f32],
    stop: &Stop,
    mut edge: impl FnMut([usize; 2], f64),
) {
    let slots = penalties.len();
    let least = tree.summarise(|slot| penalties[slot], f32::min);
    let mut groups = UnionFind::new(slots);
    let mut edges_out = vec![Lightest { weight: f64::NEG_INFINITY, to: NONE }; slots];
    let (mut picks, mut count) = (vec![NONE; slots], slots);
    while count > 1 && !stop.is_due() {
        let components = groups.labels();
        let owners = &tree.summarise(|slot| components[slot], |a, b| if a == b { a } else { NONE });
        let phase = Phase { tree, metric, penalties, least: &least, owners, components };
        par::fill(&mut edges_out, |first, edges_out| {
            if !stop.is_due() {
                phase.scan(first, edges_out);
            }
        });
        for (slot, out) in edges_out.iter().enumerate().filter(|(_, out)| out.to != NONE) {
            let pick = &mut picks[components[slot] as usize];
            if *pick == NONE || out.weight < edges_out[*pick as usize].weight {
                *pick = slot as u32;
            }
        }
        // A pick that would close a cycle ties with the others on it, so leaving it out loses
        // nothing.
        for from in
            picks.iter_mut().map(|pick| std::mem::replace(pick, NONE)).filter(|&pick| pick != NONE)
        {
            let Lightest { weight, to } = edges_out[from as usize];
            if groups.unite(from as usize, to as usize) {
                edge([from as usize, to as usize], weight);
                count -= 1;
            }
        }
    }
}

impl Phase<'_> {
    /// Brings up to date the edge out of every point here that may have its component's best.
    fn scan(&self, first: usize, edges_out: &mut [Lightest]) {
        let mut best = [(NONE, f64::INFINITY); REMEMBERED];
        // Edges that still lead out are free to check, and bound the searches that follow.
        for searching in [false, true] {
            for (slot, out) in (first..).zip(edges_out.iter_mut()) {
                let own = self.components[slot];
                let held = &mut best[own as usize % REMEMBERED];
                let limit = if held.0 == own { held.1 } else { f64::INFINITY };
                if out.to != NONE && self.components[out.to as usize] == own {
                    out.to = NONE;
                }
                if searching && out.to == NONE && out.weight < limit {
                    *out = self.lightest(slot, limit);
                }
                if out.to != NONE && out.weight < limit {
                    *held = (own, out.weight);
                }
            }
        }
    }

    /// The lightest edge from a slot to another component, if it is lighter than `limit`.
    fn lightest(&self, slot: usize, limit: f64) -> Lightest {
        let (at, own, penalty) =
            (self.tree.point(slot), self.components[slot], f64::from(self.penalties[slot]));
        let weigh = |gap: Point, other: f32| {
            self.metric.distance(gap, [0.0; 3]) + (penalty + f64::from(other))
        };
        let floor = |subtree: Subtree| match subtree.index as usize {
            index if self.owners[index] == own => f64::INFINITY,
            index => weigh(self.tree.boxes[index].gap(at), self.least[index]),
        };
        let mut best = Lightest { weight: limit, to: NONE };
        let Some(root) = self.tree.root() else { return best };
        let (mut pending, mut count) = ([(f64::NEG_INFINITY, root); 32], 1);
        while count > 0 {
            count -= 1;
            let (mut least, mut subtree) = pending[count];
            while least < best.weight {
                let Some(children) = subtree.children() else {
                    let (leaf, first) = (
                        &self.tree.leaves[subtree.first_leaf as usize],
                        subtree.first_leaf as usize * LANES,
                    );
                    for lane in
                        (0..leaf.len as usize).filter(|lane| self.components[first + lane] != own)
                    {
                        let other = leaf.point(lane);
                        let weight = weigh(
                            std::array::from_fn(|i| at[i] - other[i]),
                            self.penalties[first + lane],
                        );
                        if weight < best.weight {
                            best = Lightest { weight, to: (first + lane) as u32 };
                        }
                    }
                    break;
                };
                let both = children.map(|child| (floor(child), child));
                let nearer = usize::from(both[1].0 < both[0].0);
                (pending[count], (least, subtree)) = (both[1 - nearer], both[nearer]);
                count += 1;
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_weighs_what_prims_does() {
        let mut rng = fastrand::Rng::with_seed(0);
        for name in
            ["euclidean", "EUC_2D", "CEIL_2D", "manhattan", "chebyshev", "ATT", "haversine", "GEO"]
        {
            let (metric, count): (Metric, usize) = (name.parse().unwrap(), 500);
            let mut point = |id| {
                (metric.norm.embed(&[f64::from(rng.u8(..40)), f64::from(rng.u8(..9)).powi(2)]), id)
            };
            let tree = KdTree::new((0..count as u32).map(&mut point).collect());
            let scale = metric.distance(tree.point(0), tree.point(count - 1)) as f32 / 64.0;
            let penalties: Vec<f32> =
                (0..count).map(|_| f32::from(rng.i8(-4..4)) * scale).collect();
            let weight = |a: usize, b: usize| {
                metric.distance(tree.point(a), tree.point(b))
                    + f64::from(penalties[a])
                    + f64::from(penalties[b])
            };
            let (mut outside, mut expected): (Vec<_>, f64) =
                ((1..count).map(|slot| (weight(0, slot), slot)).collect(), 0.0);
            while !outside.is_empty() {
                outside.sort_by(|a, b| b.0.total_cmp(&a.0));
                let (cost, slot) = outside.pop().unwrap();
                expected += cost;
                outside.iter_mut().for_each(|other| other.0 = other.0.min(weight(slot, other.1)));
            }
            let mut total = 0.0;
            span(&tree, metric, &penalties, &Stop::default(), |_, weight| total += weight);
            assert!(
                (total - expected).abs() < 1e-9 * expected.abs(),
                "{name}: {total} against {expected}"
            );
        }
    }
}
