//! Which bits belong together: the linkage tree of Thierens (2010), as Goldman and Punch (2014) trim it.
//!
//! Bits that tell much about each other in some good strings are near. Average-linkage clustering
//! joins them into ever larger groups.

use fastrand::Rng;

use crate::{bit, flip};

/// Below this distance, two groups only ever change as one.
const INSEPARABLE: f32 = 1e-6;

/// The groups as masks, smallest first, and in random order within a size.
pub fn groups(strings: &[Vec<u64>], bits: usize, rng: &mut Rng) -> Vec<Vec<u64>> {
    // The clustering breaks ties by position, which must mean nothing.
    let mut order: Vec<usize> = (0..bits).collect();
    rng.shuffle(&mut order);
    let column = |&index: &usize| {
        let word = |some: &[Vec<u64>]| {
            some.iter().fold(0, |word, string| word << 1 | u64::from(bit(string, index)))
        };
        strings.chunks(64).map(word).collect::<Vec<u64>>()
    };
    let (columns, count) = (order.iter().map(column).collect::<Vec<_>>(), strings.len());
    let term = |part: usize| (part as f64 * libm::log(count as f64 / part.max(1) as f64)) as f32;
    let terms: Vec<f32> = (0..=count).map(term).collect();
    let shared = |a: usize, b: usize| {
        columns[a]
            .iter()
            .zip(&columns[b])
            .map(|(a, b)| (a & b).count_ones() as usize)
            .sum::<usize>()
    };
    let ones: Vec<usize> = (0..bits).map(|at| shared(at, at)).collect();
    let entropy = |at: usize| terms[ones[at]] + terms[count - ones[at]];
    let distance = |(a, b): (usize, usize)| {
        let both = shared(a, b);
        let joint = terms[both]
            + terms[ones[a] - both]
            + terms[ones[b] - both]
            + terms[count + both - ones[a] - ones[b]];
        if joint > 0.0 { (2.0 - (entropy(a) + entropy(b)) / joint).max(0.0) } else { 0.0 }
    };
    let mut distances: Vec<f32> =
        (0..bits).flat_map(|a| (a + 1..bits).map(move |b| (a, b))).map(distance).collect();

    let mut masks: Vec<(Vec<u64>, usize)> =
        order.iter().map(|&index| (mask(index, bits), 1)).collect();
    for step in kodama::linkage(&mut distances, bits, kodama::Method::Average).steps() {
        let parts = [step.cluster1, step.cluster2];
        masks.push((
            masks[parts[0]].0.iter().zip(&masks[parts[1]].0).map(|(a, b)| a | b).collect(),
            step.size,
        ));
        parts
            .into_iter()
            .filter(|_| step.dissimilarity < INSEPARABLE)
            .for_each(|part| masks[part].1 = 0);
    }
    masks.retain(|mask| (1..bits).contains(&mask.1));
    rng.shuffle(&mut masks);
    masks.sort_by_key(|mask| mask.1);
    masks.into_iter().map(|mask| mask.0).collect()
}

/// The mask of one bit.
fn mask(index: usize, bits: usize) -> Vec<u64> {
    let mut mask = vec![0; bits.div_ceil(64)];
    flip(&mut mask, index);
    mask
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_that_change_together_are_one_group() {
        // Bits 0 and 2 always agree, and bits 1 and 3 always differ.
        let strings = [0b0010, 0b0111, 0b1000, 0b1101].map(|string| vec![string]);
        let mut found = groups(&strings, 4, &mut Rng::with_seed(0)).concat();
        found.sort_unstable();
        assert_eq!(found, [0b0101, 0b1010]);
    }
}
