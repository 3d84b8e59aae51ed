//! A lattice whose cells keep nothing and learn slowly from the best of each generation, as in
//! population-based incremental learning (Baluja 1994). It averages over bumps that stop every climber.

use serde::{Deserialize, Serialize};

use crate::{ClaEc, Lattice, Rates, Settings, mix};

/// Cells see this far. A larger crowd is several that overlap.
const RADIUS: usize = 8;
/// A slower crowd is misled less by chance, and takes longer.
const FIRST_RATE: f64 = 0.03;
/// The generations of one start, times its rate.
const TIME_TO_DECIDE: f64 = 10.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Crowd {
    lattice: ClaEc,
    rate: f64,
    seed: u64,
}

impl Crowd {
    pub fn new(bits: usize, cells: usize, seed: u64) -> Self {
        Self::learning_at(FIRST_RATE, bits, cells, seed)
    }

    fn learning_at(rate: f64, bits: usize, cells: usize, seed: u64) -> Self {
        let settings = Settings {
            lattice: Lattice::ring(cells, RADIUS),
            rates: Rates { reward: rate, penalty: rate },
            margin: 0.5 / bits.max(2) as f64,
            patience: None,
            ..Settings::for_bits(bits)
        };
        Self {
            lattice: ClaEc::new(bits, settings, seed)
                .expect("the size was checked for the plain lattice"),
            rate,
            seed,
        }
    }

    pub fn propose<'a>(&mut self, genomes: impl Iterator<Item = &'a mut [u64]>) {
        genomes.zip(self.lattice.ask()).for_each(|(genome, own)| genome.copy_from_slice(own));
    }

    /// Takes the values. Once the automata have had time to decide, it returns their best string, and
    /// starts again more slowly.
    pub fn judge(&mut self, values: &[f64]) -> Option<Vec<u64>> {
        self.lattice.forget();
        self.lattice.tell(values).ok()?;
        (self.lattice.state().generation as f64 * self.rate > TIME_TO_DECIDE).then_some(())?;
        let next = Self::learning_at(
            self.rate / 2.0,
            self.lattice.bits(),
            self.lattice.cells(),
            mix(self.seed, 0),
        );
        Some(std::mem::replace(self, next).lattice.state().best.clone())
    }
}
