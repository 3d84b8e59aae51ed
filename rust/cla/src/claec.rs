//! CLA-EC: section 3 of the paper, as a search that is asked for strings and told their values.
//!
//! The paper is read as follows. It minimises (equation 3). A neighbourhood includes its own cell.
//! The signal of equation 6 reinforces the bit of the cell's *kept* string, and ties reward.

use rayon::prelude::*;

use crate::kernel::{self, BLOCK_BITS, BLOCK_WORDS, Kernel, ONE, Turn};
use crate::settings::Settings;
use crate::{Result, bit, mix, require};

/// The paper's run has converged when every probability is this near to 0 or 1.
const CONVERGED: f64 = 0.01;
/// Below this many automata, handing cells to threads costs more than it saves.
const PARALLEL_AUTOMATA: usize = 1 << 17;

/// A function of bits to minimise. NaN is worse than any number.
pub trait Objective: Sync {
    /// The value of a genome, packed from the low bit of word 0 and padded with zeros.
    /// `noise` is a seed of this evaluation's own, for functions that are random.
    fn value(&self, genome: &[u64], noise: u64) -> f64;
}

/// Everything that changes during a search.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct State {
    pub generation: u64,
    /// Generations since the last start, and since a cell last improved.
    pub age: u64,
    pub stale: u64,
    /// Each cell's probabilities of a 1, in the kernel's order.
    pub probabilities: Vec<u16>,
    pub kept: Vec<u64>,
    pub values: Vec<f64>,
    /// The strings that await their values, if `asked`.
    pub samples: Vec<u64>,
    pub asked: bool,
    pub best: Vec<u64>,
    pub best_value: f64,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct ClaEc {
    bits: usize,
    /// Words in a genome, padded to whole blocks.
    words: usize,
    settings: Settings,
    seed: u64,
    state: State,
    #[serde(skip)]
    pub kernel: Kernel,
}

/// Whether `new` should replace `held`.
pub(crate) fn beats(new: f64, held: f64) -> bool {
    new < held || (held.is_nan() && !new.is_nan())
}

/// The same, where a search may drift among equal values.
pub(crate) fn is_no_worse(new: f64, held: f64) -> bool {
    beats(new, held) || new == held
}

impl ClaEc {
    pub fn new(bits: usize, settings: Settings, seed: u64) -> Result<Self> {
        settings.check(bits)?;
        let (cells, words) = (settings.lattice.cells(), bits.div_ceil(BLOCK_BITS) * BLOCK_WORDS);
        let state = State {
            generation: 0,
            age: 0,
            stale: 0,
            probabilities: vec![1 << 15; cells * words * 64],
            kept: vec![0; cells * words],
            values: vec![f64::NAN; cells],
            samples: vec![0; cells * words],
            asked: false,
            best: vec![0; words],
            best_value: f64::NAN,
        };
        Ok(Self { bits, words, settings, seed, state, kernel: Kernel::default() })
    }

    /// Sets every automaton's chance of a 1, for problems whose good strings are mostly one bit.
    pub fn lean(&mut self, probability: f64) {
        self.state.probabilities.fill((probability * ONE) as u16);
    }

    /// The same for one cell.
    pub(crate) fn lean_cell(&mut self, cell: usize, probability: f64) {
        self.state.probabilities[64 * self.words * cell..][..64 * self.words]
            .fill((probability * ONE) as u16);
    }

    /// Makes a string the first cell's first. If it is good, the others then learn from it.
    pub fn start_from(&mut self, genome: &[u64]) {
        for index in 0..self.bits {
            self.state.probabilities[kernel::place_of(index)] =
                if bit(genome, index) { u16::MAX } else { 0 };
        }
        self.breed(|_, _| 0.0);
        self.state.samples[..self.words].copy_from_slice(genome);
    }

    /// Lets each cell's next string replace its own, whatever their values.
    pub(crate) fn forget(&mut self) {
        self.state.values.fill(f64::NAN);
    }

    /// Takes note of a string that was evaluated elsewhere, in case it is the best.
    pub(crate) fn note(&mut self, genome: &[u64], value: f64) {
        if beats(value, self.state.best_value) {
            self.state.best.copy_from_slice(genome);
            self.state.best_value = value;
        }
    }

    /// The words in a genome.
    pub fn words(&self) -> usize {
        self.words
    }

    pub fn bits(&self) -> usize {
        self.bits
    }

    pub fn cells(&self) -> usize {
        self.state.values.len()
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Goes on from a state that a search of the same size was in.
    pub fn restore(&mut self, state: State) -> Result<()> {
        let sizes = |s: &State| {
            [s.probabilities.len(), s.kept.len(), s.values.len(), s.samples.len(), s.best.len()]
        };
        require(sizes(&state) == sizes(&self.state), || {
            "the saved state is of another size".into()
        })?;
        self.state = state;
        Ok(())
    }

    /// The best genome of all generations and its value, unless every value was NaN.
    pub fn best(&self) -> Option<(&[u64], f64)> {
        (!self.state.best_value.is_nan()).then_some((&self.state.best, self.state.best_value))
    }

    /// Each cell's probabilities of a 1, bit by bit.
    pub fn probabilities(&self) -> impl Iterator<Item = f64> {
        let cells = self.state.probabilities.chunks(64 * self.words);
        cells
            .flat_map(|cell| (0..self.bits).map(|bit| f64::from(cell[kernel::place_of(bit)]) / ONE))
    }

    /// The paper's end of a run: every automaton has all but decided.
    pub fn has_converged(&self) -> bool {
        self.probabilities().all(|probability| probability.min(1.0 - probability) <= CONVERGED)
    }

    /// A new string from each cell. Asking again before telling gives the same ones.
    pub fn ask(&mut self) -> impl ExactSizeIterator<Item = &[u64]> {
        self.breed(|_, _| 0.0);
        self.state.samples.chunks(self.words)
    }

    /// Takes the values of the strings that were asked for. Cells beyond the last value sit out.
    pub fn tell(&mut self, values: &[f64]) -> Result<()> {
        require(self.state.asked, || "ask for strings before telling their values".into())?;
        require(values.len() <= self.cells(), || {
            format!("{} values for {} strings", values.len(), self.cells())
        })?;
        self.keep_better(values);
        Ok(())
    }

    /// One whole generation. Inside a Rayon pool, large ones share their cells out.
    pub fn step(&mut self, objective: &(impl Objective + ?Sized)) {
        self.state.asked = false;
        let values = self.breed(|genome, noise| objective.value(genome, noise));
        self.keep_better(&values);
    }

    /// Steps 4, 5, 1 and 2 of the paper: select, reinforce, choose actions, and join them.
    fn breed(&mut self, evaluate: impl Fn(&[u64], u64) -> f64 + Sync) -> Vec<f64> {
        let Self { bits, words, settings, kernel, .. } = *self;
        if std::mem::replace(&mut self.state.asked, true) {
            return Vec::new();
        }
        let State { probabilities, kept, values, samples, age, generation, .. } = &mut self.state;
        let parallel =
            probabilities.len() >= PARALLEL_AUTOMATA && rayon::current_thread_index().is_some();
        let (kept, seed) =
            (|cell: usize| &kept[cell * words..][..words], mix(self.seed, *generation));
        let turn =
            |(near, voters): &mut (Vec<usize>, Vec<_>),
             (cell, (probabilities, sample)): (usize, (&mut [u16], &mut [u64]))| {
                near.clear();
                near.extend(settings.lattice.neighbourhood(cell));
                near.sort_by(|&a, &b| {
                    beats(values[b], values[a]).cmp(&beats(values[a], values[b]))
                });
                // A tie rewards the kept bit, which is to give the cell a casting vote.
                let casting = settings.select.is_multiple_of(2).then_some(&cell);
                voters.clear();
                voters
                    .extend(near[..settings.select].iter().chain(casting).map(|&cell| kept(cell)));
                let rates = if *age == 0 {
                    [0.0; 2]
                } else {
                    [settings.rates.reward, settings.rates.penalty]
                };
                let (margin, seed) =
                    ((settings.margin * ONE).ceil() as u16, mix(seed, cell as u64));
                kernel.run(Turn {
                    probabilities,
                    sample,
                    kept: kept(cell),
                    voters,
                    rates,
                    margin,
                    seed,
                });
                sample[bits.div_ceil(64)..].fill(0);
                sample[(bits - 1) / 64] &= u64::MAX >> (63 - (bits - 1) % 64);
                evaluate(sample, !seed)
            };
        if parallel {
            let cells = probabilities.par_chunks_mut(64 * words).zip(samples.par_chunks_mut(words));
            cells.enumerate().map_init(Default::default, turn).collect()
        } else {
            let mut buffers = Default::default();
            let cells = probabilities.chunks_mut(64 * words).zip(samples.chunks_mut(words));
            cells.enumerate().map(|cell| turn(&mut buffers, cell)).collect()
        }
    }

    /// Step 3 of the paper, and the restart that it lacks.
    fn keep_better(&mut self, values: &[f64]) {
        let (state, words) = (&mut self.state, self.words);
        (state.generation, state.age, state.stale, state.asked) =
            (state.generation + 1, state.age + 1, state.stale + 1, false);
        for (cell, (&value, sample)) in values.iter().zip(state.samples.chunks(words)).enumerate() {
            let held = state.values[cell];
            if beats(value, held) {
                state.stale = 0;
            }
            if beats(value, held) || held.is_nan() || (self.settings.accept_ties && value == held) {
                state.kept[cell * words..][..words].copy_from_slice(sample);
                state.values[cell] = value;
            }
            if beats(value, state.best_value) {
                state.best.copy_from_slice(sample);
                state.best_value = value;
            }
        }
        if self.settings.patience.is_some_and(|patience| state.stale >= patience) {
            (state.age, state.stale) = (0, 0);
            state.values.fill(f64::NAN);
            self.lean(0.5);
        }
    }
}
