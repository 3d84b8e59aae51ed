//! A solution is optimal if it is feasible and some dual values give a bound of its cost. Both are
//! checked here by plain sums.

use fastrand::Rng;

use super::*;
use crate::support::stop::Stop;

fn column(cost: f64) -> Variable {
    Variable { cost, lower: 0.0, upper: 1.0, status: Status::AtLower }
}

/// The least of the Lagrangian over the bounds.
fn bound(program: &Program, duals: &[f64]) -> f64 {
    let mut reduced: Vec<f64> = program.columns.iter().map(|column| column.cost).collect();
    for (entries, dual) in program.entries.iter().zip(duals) {
        entries.iter().for_each(|&(at, entry)| reduced[at as usize] -= dual * f64::from(entry));
    }
    let variables = program.columns.iter().chain(&program.rows);
    let costs = reduced.iter().chain(duals);
    variables.zip(costs).map(|(one, cost)| (cost * one.lower).min(cost * one.upper)).sum()
}

#[test]
fn a_triangle_is_covered_by_halves() {
    let mut program = Program { columns: vec![column(1.0); 3], ..Program::default() };
    (0..3).for_each(|at| program.add_row([1.0, 2.0], [(at, 1.0), ((at + 1) % 3, 1.0)]));
    let mut simplex = Simplex::new(&program);
    assert_eq!(simplex.run(9.0, 9, &Stop::default()), Outcome::Optimal);
    assert_eq!((&simplex.solution()[..3], simplex.duals()), (&[0.5; 3][..], &[0.5; 3][..]));
}

#[test]
fn random_programs_end_with_a_certificate_as_rows_come_and_go() {
    let mut outcomes = [0, 0];
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let count = rng.u32(3..200);
        let columns = (0..count).map(|_| column(rng.i32(-3..9).into())).collect();
        let mut program = Program { columns, ..Program::default() };
        for _ in 0..4 {
            for _ in 0..count / 3 {
                let mut at: Vec<u32> = (0..9).map(|_| rng.u32(..count)).collect();
                at.sort_unstable();
                at.dedup();
                let lower = f64::from(rng.u8(..3));
                let upper = lower + f64::from(rng.u8(..9));
                let entries = at.into_iter().map(|at| (at, [-1.0, 1.0, 1.0, 2.0][rng.usize(..4)]));
                program.add_row([lower, upper], entries);
            }
            let mut simplex = Simplex::new(&program);
            let outcome = simplex.run(1e4, 100_000, &Stop::default());
            let (proven, values) = (bound(&program, simplex.duals()), simplex.solution());
            outcomes[usize::from(outcome == Outcome::Optimal)] += 1;
            if outcome != Outcome::Optimal {
                assert!(proven > 1e4, "seed {seed}");
                break;
            }
            let sum = |entries: &[(u32, f32)]| -> f64 {
                entries.iter().map(|&(at, entry)| values[at as usize] * f64::from(entry)).sum()
            };
            let all =
                values[..count as usize].iter().copied().chain(program.entries.iter().map(sum));
            for (variable, value) in program.columns.iter().chain(&program.rows).zip(all) {
                assert!((variable.lower - 1e-6..variable.upper + 1e-6).contains(&value));
            }
            let cost: f64 = program.columns.iter().zip(&values).map(|(one, x)| one.cost * x).sum();
            assert!((cost - proven).abs() < 1e-6 && (cost - simplex.objective).abs() < 1e-6);
            program.set_basis(simplex.statuses());
            let keep: Vec<bool> =
                program.rows.iter().map(|row| !row.is_basic() || rng.bool()).collect();
            program.keep_rows(&keep);
        }
    }
    assert!(outcomes.iter().all(|&count| count > 10), "{outcomes:?}");
}
