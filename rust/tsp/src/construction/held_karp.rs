//! The shortest tour of a handful of nodes, by dynamic programming over subsets (Held and Karp
//! 1962).

use crate::reduction::{Instance, NONE};

/// The most *units* solved exactly: lone nodes and pairs of mates. Ten cities and a path's
/// terminals make eleven, and take some tens of microseconds.
pub const MAX_UNITS: usize = 11;

/// The shortest tour through the nodes of `order`, unless there are too many.
pub fn solve(instance: &Instance, order: &[u32]) -> Option<Vec<u32>> {
    let leaders = || order.iter().copied().filter(|&node| node < instance.mate(node));
    if order.len() > 2 * MAX_UNITS || leaders().count() > MAX_UNITS {
        return None;
    }
    // A pass goes through a unit from one end to the other: (unit, entry, exit).
    let mut passes: Vec<(usize, u32, u32)> = Vec::new();
    for (unit, node) in leaders().enumerate() {
        match instance.mate(node) {
            NONE => passes.push((unit, node, node)),
            mate => passes.extend(
                [(unit, node, mate), (unit, mate, node)].iter().filter(|p| !instance.is_exit(p.1)),
            ),
        }
    }
    let first = *passes.first()?;
    passes.retain(|pass| pass.0 != 0);
    let (count, all) = (passes.len(), (1_usize << passes.last().map_or(0, |pass| pass.0)) - 1);
    let bit = |pass: usize| 1 << (passes[pass].0 - 1);
    let steps: Vec<f64> = passes
        .iter()
        .flat_map(|to| passes.iter().map(|from| instance.distance(from.2, to.1)))
        .collect();

    // best[set][pass]: the shortest way from the first unit through `set`, ending with `pass`.
    let mut best = vec![f64::INFINITY; (all + 1) * count];
    let arrivals = |best: &[f64], set: usize, pass: usize| {
        let ways = best[(set ^ bit(pass)) * count..][..count].iter().zip(&steps[pass * count..]);
        ways.map(|(so_far, step)| so_far + step).enumerate().fold((0, f64::INFINITY), cheaper)
    };
    for set in 1..=all {
        for pass in (0..count).filter(|&pass| set & bit(pass) != 0) {
            let alone = set == bit(pass);
            best[set * count + pass] = if alone {
                instance.distance(first.2, passes[pass].1)
            } else {
                arrivals(&best, set, pass).1
            };
        }
    }
    let closed = (0..count)
        .map(|pass| best[all * count + pass] + instance.distance(passes[pass].2, first.1));
    let (mut pass, length) = closed.enumerate().fold((0, f64::INFINITY), cheaper);
    if length == f64::INFINITY {
        return Some(order.to_vec());
    }
    let (mut set, mut tour) = (all, vec![first.2, first.1]);
    while set != 0 {
        tour.extend([passes[pass].2, passes[pass].1]);
        (set, pass) = (set ^ bit(pass), arrivals(&best, set, pass).0);
    }
    tour.dedup();
    Some(tour)
}

#[inline(always)]
fn cheaper(held: (usize, f64), new: (usize, f64)) -> (usize, f64) {
    std::hint::select_unpredictable(new.1 < held.1, new, held)
}
