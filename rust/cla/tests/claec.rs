//! CLA-EC against a plain version in `f64`, and against itself on other instructions and threads.

use claec_cla::functions::Function;
use claec_cla::{ClaEc, Kernel, Lattice, Rates, Settings, Variable, bit, genetic};
use fastrand::Rng;

/// The paper's algorithm on OneMax, one automaton at a time. Returns the mean chance of a 1.
fn plain(bits: usize, settings: Settings, generations: usize, seed: u64) -> f64 {
    let (cells, mut rng) = (settings.lattice.cells(), Rng::with_seed(seed));
    let zeros = |string: &[bool]| string.iter().filter(|&&bit| !bit).count();
    let (mut chances, mut kept) =
        (vec![vec![0.5_f64; bits]; cells], vec![vec![false; bits]; cells]);
    for _ in 1..generations {
        for cell in 0..cells {
            let new: Vec<bool> = chances[cell].iter().map(|&chance| rng.f64() < chance).collect();
            if zeros(&new) < zeros(&kept[cell]) {
                kept[cell] = new;
            }
        }
        for cell in 0..cells {
            let mut near = [cell, (cell + cells - 1) % cells, (cell + 1) % cells];
            near.sort_by_key(|&other| zeros(&kept[other]));
            for (index, chance) in chances[cell].iter_mut().enumerate() {
                let own = kept[cell][index];
                let agree = near[..settings.select]
                    .iter()
                    .filter(|&&other| kept[other][index] == own)
                    .count();
                let of_own = if own { *chance } else { 1.0 - *chance };
                let Rates { reward, penalty } = settings.rates;
                let of_own = if 2 * agree >= settings.select {
                    of_own + reward * (1.0 - of_own)
                } else {
                    (1.0 - penalty) * of_own
                };
                *chance = if own { of_own } else { 1.0 - of_own };
            }
        }
    }
    chances.concat().iter().sum::<f64>() / (cells * bits) as f64
}

fn onemax(bits: usize, settings: Settings, generations: usize, seed: u64, kernel: Kernel) -> ClaEc {
    let (function, mut search) = (
        Function::named("onemax", Some(bits), false).unwrap(),
        ClaEc::new(bits, settings, seed).unwrap(),
    );
    search.kernel = kernel;
    (0..generations).for_each(|_| search.step(&function));
    search
}

/// The mean, and the variance of the mean.
fn estimate(samples: impl Iterator<Item = f64>) -> (f64, f64) {
    let samples: Vec<f64> = samples.collect();
    let (count, mean) = (samples.len() as f64, samples.iter().sum::<f64>() / samples.len() as f64);
    (
        mean,
        samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count * (count - 1.0)),
    )
}

#[test]
fn agrees_with_the_plain_version() {
    for (reward, penalty, select, generations) in
        [(0.05, 0.05, 2, 60), (0.01, 0.0, 3, 200), (0.02, 0.002, 1, 100), (1e-5, 1e-5, 3, 6_000)]
    {
        let settings = Settings { rates: Rates { reward, penalty }, select, ..Settings::paper(5) };
        let packed = |seed| {
            onemax(40, settings, generations, seed, Kernel::Widest).probabilities().sum::<f64>()
                / 200.0
        };
        let (ours, truth) = (
            estimate((0..60).map(packed)),
            estimate((0..60).map(|seed| plain(40, settings, generations, seed))),
        );
        assert!(
            (ours.0 - truth.0).abs() < 4.0 * (ours.1 + truth.1).sqrt(),
            "rate {reward}: {ours:?} against {truth:?}"
        );
        assert!(ours.0 - 0.5 > 20.0 * ours.1.sqrt(), "rate {reward}: nothing was learnt");
    }
}

#[test]
fn one_seed_gives_one_result_on_any_instructions_and_threads() {
    let settings = Settings {
        lattice: Lattice { rows: 5, columns: 6, radius: 2 },
        select: 10,
        ..Settings::for_bits(5_000)
    };
    let run = |kernel| onemax(5_000, settings, 30, 7, kernel).state().clone();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let first = run(Kernel::Baseline);
    assert!(
        first == run(Kernel::Avx2)
            && first == run(Kernel::Widest)
            && first == pool.install(|| run(Kernel::Widest))
    );
}

#[test]
fn at_rate_one_a_cell_copies_the_majority() {
    for select in 1..=9 {
        let settings = Settings {
            lattice: Lattice::ring(9, 4),
            select,
            rates: Rates { reward: 1.0, penalty: 1.0 },
            ..Settings::paper(9)
        };
        let mut search = ClaEc::new(700, settings, 0).unwrap();
        let strings: Vec<Vec<u64>> = search.ask().map(<[u64]>::to_vec).collect();
        search.tell(&std::array::from_fn::<_, 9, _>(|cell| cell as f64)).unwrap();
        assert_eq!(search.ask().len(), 9);
        for (at, chance) in search.probabilities().enumerate() {
            let ones = strings[..select].iter().filter(|string| bit(string, at % 700)).count();
            let expected = if 2 * ones == select {
                bit(&strings[at / 700], at % 700)
            } else {
                2 * ones > select
            };
            assert!((chance - f64::from(expected)).abs() < 1e-4);
        }
    }
}

#[test]
fn neighbourhoods_wrap_round() {
    assert_eq!(Lattice::ring(5, 1).neighbourhood(0).collect::<Vec<_>>(), [0, 4, 1]);
    assert_eq!(Lattice::ring(2, 9).neighbourhood(1).collect::<Vec<_>>(), [1, 0]);
    let torus = Lattice { rows: 3, columns: 4, radius: 1 };
    assert_eq!(torus.neighbourhood(0).collect::<Vec<_>>(), [0, 3, 1, 8, 11, 9, 4, 7, 5]);
}

#[test]
fn variables_cross_word_borders() {
    let variables = [
        Variable::real(0.0, 1.0, 50, false).unwrap(),
        Variable::real(-1.0, 1.0, 12, false).unwrap(),
        Variable::integer(0, 15).unwrap(),
    ];
    // The Gray code 0110 is 4.
    let genome = [0xFFF << 50 | 0b10 << 62, 0b01];
    assert_eq!(Variable::decode(&variables, &genome).collect::<Vec<_>>(), [0.0, 1.0, 4.0]);
}

#[test]
fn de_jong_functions_at_their_lowest_corner() {
    let corner = |name| Function::named(name, None, false).unwrap().exact(&[0; 4]);
    // De Jong's published maxima, but for F3, whose minimum lies here.
    for (name, value) in
        [("f1", 78.64), ("f2", 3905.93), ("f3", -30.0), ("f4", 1248.22), ("f5", 500.0)]
    {
        assert!((corner(name) - value).abs() < 0.01, "{name}: {}", corner(name));
    }
}

#[test]
fn the_simple_genetic_algorithm_converges_on_onemax() {
    let function = Function::named("onemax", Some(20), false).unwrap();
    let outcome = genetic::minimize(&function, 20, 101, 1_000, 0);
    assert!(outcome.converged);
    assert_eq!(function.exact(&outcome.genome), 0.0);
}
