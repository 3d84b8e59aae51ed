//! Test functions: OneMax, and F1 to F5 with De Jong's (1975) ranges, bit widths and constants.

use fastrand::Rng;
use multiversion::multiversion;

use crate::{Error, Objective, Result, Variable};

pub const NAMES: [&str; 6] = ["onemax", "f1", "f2", "f3", "f4", "f5"];

/// Variables, their bound and their bits, for F1 to F5.
const DE_JONG: [(usize, f64, u32); 5] =
    [(3, 5.12, 10), (2, 2.048, 12), (5, 5.12, 10), (30, 1.28, 8), (2, 65.536, 17)];

/// A function to minimise. OneMax counts the zeros.
pub struct Function {
    /// The index in [`NAMES`].
    number: usize,
    pub bits: usize,
    pub variables: Vec<Variable>,
}

impl Function {
    /// `bits` is OneMax's length (100 by default), or those of each variable of F1 to F5.
    pub fn named(name: &str, bits: Option<usize>, gray: bool) -> Result<Self> {
        let number = NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
        let number = number.ok_or_else(|| {
            Error(format!("function must be one of {}; got {name:?}", NAMES.join(", ")))
        })?;
        if number == 0 {
            return Ok(Self { number, bits: bits.unwrap_or(100), variables: Vec::new() });
        }
        let (count, bound, usual) = DE_JONG[number - 1];
        let variable = Variable::real(
            -bound,
            bound,
            bits.map_or(usual, |bits| bits.try_into().unwrap_or(u32::MAX)),
            gray,
        )?;
        Ok(Self { number, bits: count * variable.bits(), variables: vec![variable; count] })
    }

    /// The paper's `Se` for this function.
    pub fn select(&self) -> usize {
        if self.number == 3 { 3 } else { 2 }
    }

    /// The value without F4's noise.
    pub fn exact(&self, genome: &[u64]) -> f64 {
        let mut x = Variable::decode(&self.variables, genome);
        let mut next = || x.next().unwrap_or_default();
        match self.number {
            0 => (self.bits as u64 - count_ones(genome)) as f64,
            1 => x.map(|x| x * x).sum(),
            2 => {
                let (a, b) = (next(), next());
                100.0 * (a * a - b).powi(2) + (1.0 - a).powi(2)
            }
            3 => x.map(f64::floor).sum(),
            4 => x.zip(1..).map(|(x, weight)| f64::from(weight) * x.powi(4)).sum(),
            _ => {
                let (a, b) = (next(), next());
                let centre = |index: i32| f64::from(16 * (index - 2));
                let hole = |j: i32| {
                    1.0 / (f64::from(j + 1)
                        + (a - centre(j % 5)).powi(6)
                        + (b - centre(j / 5)).powi(6))
                };
                1.0 / (0.002 + (0..25).map(hole).sum::<f64>())
            }
        }
    }
}

impl Objective for Function {
    fn value(&self, genome: &[u64], noise: u64) -> f64 {
        if self.number != 4 {
            return self.exact(genome);
        }
        // Box and Muller's transform.
        let mut rng = Rng::with_seed(noise);
        self.exact(genome)
            + (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vpopcntdq", "x86_64+avx2+popcnt"))]
fn count_ones(words: &[u64]) -> u64 {
    let mut ones = 0;
    for word in words {
        ones += u64::from(word.count_ones());
    }
    ones
}
