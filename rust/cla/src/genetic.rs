//! The paper's baseline, the simple genetic algorithm (Goldberg 1989): two-way tournaments without
//! replacement, uniform crossover, no mutation, until all strings are the same.

use fastrand::Rng;

use crate::Objective;

pub struct Outcome {
    /// The best string of the last generation.
    pub genome: Vec<u64>,
    pub evaluations: u64,
    pub converged: bool,
}

/// Runs a population of `size` (at least 2) for at most `generations`.
pub fn minimize(
    objective: &impl Objective,
    bits: usize,
    size: usize,
    generations: u64,
    seed: u64,
) -> Outcome {
    let (mut rng, size) = (Rng::with_seed(seed), size.max(2));
    let word = |rng: &mut Rng, at: usize| rng.u64(..) >> (64 * (at + 1)).saturating_sub(bits);
    let mut genomes: Vec<Vec<u64>> =
        (0..size).map(|_| (0..bits.div_ceil(64)).map(|at| word(&mut rng, at)).collect()).collect();
    let mut evaluations = 0;
    loop {
        let values: Vec<f64> =
            genomes.iter().map(|genome| objective.value(genome, rng.u64(..))).collect();
        let fitter =
            |a: usize, b: usize| if values[b] < values[a] || values[a].is_nan() { b } else { a };
        evaluations += size as u64;
        let converged = genomes.iter().all(|genome| *genome == genomes[0]);
        if converged || evaluations / size as u64 >= generations {
            return Outcome {
                genome: genomes.swap_remove((0..size).fold(0, fitter)),
                evaluations,
                converged,
            };
        }
        // Two shuffles put every string into exactly two tournaments.
        let mut entrants: Vec<usize> = (0..size).chain(0..size).collect();
        entrants.chunks_mut(size).for_each(|round| rng.shuffle(round));
        genomes =
            entrants.chunks(2).map(|pair| genomes[fitter(pair[0], pair[1])].clone()).collect();
        for [mother, father] in genomes.as_chunks_mut().0 {
            for (a, b) in mother.iter_mut().zip(father) {
                let swapped = (*a ^ *b) & rng.u64(..);
                (*a, *b) = (*a ^ swapped, *b ^ swapped);
            }
        }
    }
}
