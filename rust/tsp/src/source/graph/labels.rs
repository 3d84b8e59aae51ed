//! A stop's *label*: its hubs in rising order, each with a distance.
//!
//! The search on a graph spends much of its time looking for the hubs that two labels share. So a label
//! is kept in blocks, and all pairs of two blocks are compared at once (Schlegel, Willhalm and Lehner 2011).

use multiversion::multiversion;

use crate::source::Site;
use crate::support::lists::Lists;

/// Hubs in a block, which then fills one cache line.
const LANES: usize = 8;
/// Fills a label's last block, at an infinite distance.
const NO_HUB: Site = Site::MAX;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block {
    hubs: [Site; LANES],
    distances: [f32; LANES],
}

/// Labels from lists of hubs and distances.
pub fn pack(lists: &Lists<(Site, f32)>) -> Lists<Block> {
    let block = |entries: &[(Site, f32)]| Block {
        hubs: std::array::from_fn(|at| entries.get(at).map_or(NO_HUB, |entry| entry.0)),
        distances: std::array::from_fn(|at| entries.get(at).map_or(f32::INFINITY, |entry| entry.1)),
    };
    lists.iter().map(|list| list.chunks(LANES).map(block)).collect()
}

/// A label's hubs and distances.
pub fn entries(label: &[Block]) -> impl Iterator<Item = (Site, f32)> + Clone {
    let all = label.iter().flat_map(|block| block.hubs.into_iter().zip(block.distances));
    all.filter(|entry| entry.0 != NO_HUB)
}

/// The least sum of the two distances of a shared hub; infinity if there is none.
#[multiversion(targets("x86_64+avx2"))]
pub fn shortest_way(out: &[Block], back: &[Block]) -> f32 {
    // The bits of a distance sort as it does, and the minimum of integers needs no care for NaN.
    let (mut i, mut j, mut best) = (0, 0, [f32::INFINITY.to_bits(); LANES]);
    while let (Some(a), Some(b)) = (out.get(i), back.get(j)) {
        for (&hub, &distance) in b.hubs.iter().zip(&b.distances) {
            for (lane, best) in best.iter_mut().enumerate() {
                let unshared = u32::from(a.hubs[lane] != hub).wrapping_neg();
                *best = (*best).min((a.distances[lane] + distance).to_bits() | unshared);
            }
        }
        let (a, b) = (a.hubs[LANES - 1], b.hubs[LANES - 1]);
        (i, j) = (i + usize::from(a <= b), j + usize::from(b <= a));
    }
    f32::from_bits(best.into_iter().fold(u32::MAX, u32::min))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_agree_with_trying_every_pair() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut list = |share: f32| -> Vec<(Site, f32)> {
            (0..100)
                .map(|hub| (hub, rng.f32(), rng.f32()))
                .filter(|at| at.2 < share)
                .map(|at| (at.0, at.1))
                .collect()
        };
        let lists: Lists<_> = (0..40_u8).map(|size| list(f32::from(size) / 60.0)).collect();
        let labels = pack(&lists);
        for (out, packed) in lists.iter().zip(labels.iter()) {
            assert_eq!(Vec::from_iter(entries(packed)), out);
            for (back, other) in lists.iter().zip(labels.iter()) {
                let pairs = out.iter().flat_map(|a| back.iter().map(move |b| (a, b)));
                let ways = pairs.filter(|(a, b)| a.0 == b.0).map(|(a, b)| a.1 + b.1);
                assert_eq!(shortest_way(packed, other), ways.fold(f32::INFINITY, f32::min));
            }
        }
    }
}
