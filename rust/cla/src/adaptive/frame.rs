//! A lattice whose strings are steps in a moving frame: adaptive encoding (Hansen 2008).
//!
//! A few bits for each real variable code a step `z`, spread like a normal deviate, and the string stands
//! for `centre + size · shape · z`. After each generation the frame moves to its better half, narrows
//! or widens, and turns with it, by the rules of Beyer and Sendhoff's (2017) matrix adaptation. The
//! automata go on learning meanwhile, within wide margins: which way along each axis pays, and how far.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::claec::beats;
use crate::{ClaEc, Lattice, Rates, Settings, Variable, mix};

/// The sizes of a step along one axis: the means of the normal distribution's positive sixteenths,
/// stretched to a variance of 1.
const STEPS: [f64; 8] = [0.0794, 0.2401, 0.4073, 0.5865, 0.7867, 1.0243, 1.3409, 1.99];
const STEP_BITS: usize = 4;
/// How the automata learn. Any more boldly, and they would mislead the frame.
const RATE: f64 = 0.05;
const MARGIN: f64 = 0.45;
/// The first size of a frame, as a share of the variables' ranges; and round a string that is good already.
const WIDE: f64 = 0.2;
const NARROW: f64 = 0.02;
/// A frame starts afresh once it is this narrow, or its values agree to this share.
const FINEST: f64 = 1e-12;
const FLAT: f64 = 1e-13;
/// How fast the size follows the length of the path.
const DAMPING: f64 = 0.35;
/// The most cells in a frame, over the fewest.
const MOST_GROWTH: usize = 32;

#[derive(Clone, Serialize, Deserialize)]
pub struct Frame {
    variables: Vec<Variable>,
    /// The string that gives all other variables their values. Empty until the first is asked for.
    base: Vec<u64>,
    lattice: ClaEc,
    /// In shares of each continuous variable's range. Beyond a bound, the range is mirrored.
    centre: Vec<f64>,
    size: f64,
    /// Row by row.
    shape: Vec<f64>,
    /// The sum of recent moves, in steps. It is long if they agree.
    path: Vec<f64>,
    /// The values of this generation so far.
    values: Vec<f64>,
    /// The least value of this start, and the generations since it last fell.
    record: (f64, usize),
    fewest_cells: usize,
    starts: u64,
    seed: u64,
}

fn lattice(axes: usize, cells: usize, seed: u64) -> ClaEc {
    let settings = Settings {
        lattice: Lattice::ring(cells, 2),
        select: 1,
        rates: Rates { reward: RATE, penalty: RATE },
        margin: MARGIN,
        accept_ties: true,
        patience: None,
    };
    ClaEc::new(STEP_BITS * axes, settings, seed)
        .expect("the size was checked for the plain lattice")
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Frame {
    /// Strings are asked for `batch` at a time.
    pub fn new(variables: &[Variable], batch: usize, seed: u64) -> Self {
        let axes = variables.iter().filter(|variable| variable.is_continuous()).count();
        let fewest_cells = (4 + 2 * axes.ilog2() as usize).next_multiple_of(batch);
        let mut frame = Self {
            variables: variables.to_vec(),
            base: Vec::new(),
            lattice: lattice(axes, fewest_cells, seed),
            centre: vec![0.5; axes],
            size: WIDE,
            shape: Vec::new(),
            path: Vec::new(),
            values: Vec::new(),
            record: (f64::NAN, 0),
            fewest_cells,
            starts: 0,
            seed,
        };
        frame.straighten();
        frame
    }

    fn straighten(&mut self) {
        let axes = self.centre.len();
        self.shape = (0..axes * axes).map(|at| f64::from(at % (axes + 1) == 0)).collect();
        (self.path, self.record) = (vec![0.0; axes], (f64::NAN, 0));
    }

    pub fn start_from(&mut self, genome: &[u64]) {
        let shares = Variable::shares(&self.variables, genome).zip(&self.variables);
        self.centre = shares.filter(|share| share.1.is_continuous()).map(|share| share.0).collect();
        (self.base, self.size) = (genome.to_vec(), WIDE / 2.0);
    }

    /// Starts again: in turns with more cells than ever before, at the best string, and with few cells anywhere.
    fn restart(&mut self, best: &[u64]) {
        self.starts += 1;
        let (rng, mut cells) =
            (&mut Rng::with_seed(mix(self.seed, self.starts)), self.fewest_cells);
        self.start_from(best);

        self.size = if self.starts % 3 == 1 {
            WIDE
        } else {
            NARROW + (WIDE - NARROW) * rng.f64() * rng.f64()
        };
        if self.starts % 3 == 1 {
            cells *= (4 << (self.starts / 3).min(8)).min(MOST_GROWTH);
        }
        if self.starts % 3 != 2 {
            self.centre.fill_with(|| 0.1 + 0.8 * rng.f64());
        }
        self.lattice = lattice(self.centre.len(), cells, rng.u64(..));
        self.straighten();
    }

    fn is_spent(&self) -> bool {
        let (axes, cells) = (self.centre.len(), self.lattice.cells());
        let width =
            self.size * self.shape.iter().fold(0.0, |most: f64, entry| most.max(entry.abs()));
        !(FINEST..1e3).contains(&width) || self.record.1 > 10 + 30 * axes / cells
    }

    /// Each cell's step.
    fn steps(&mut self) -> impl Iterator<Item = Vec<f64>> {
        let axes = self.centre.len();
        self.lattice.ask().map(move |genome| {
            let step = |axis: usize| {
                let code = (genome[STEP_BITS * axis / 64] >> (STEP_BITS * axis % 64)) as usize;
                if code & 8 == 0 { -STEPS[code & 7] } else { STEPS[code & 7] }
            };
            (0..axes).map(step).collect()
        })
    }

    /// Writes the strings of the next few cells. `best` is the best string of the whole search.
    pub fn propose<'a>(&mut self, genomes: impl Iterator<Item = &'a mut [u64]>, best: &[u64]) {
        if self.values.is_empty() && self.is_spent() {
            self.restart(best);
        } else if self.base.is_empty() {
            self.base = best.to_vec();
        }
        let (told, genomes) = (self.values.len(), Vec::from_iter(genomes));
        let steps: Vec<_> = self.steps().skip(told).take(genomes.len()).collect();
        for (genome, step) in genomes.into_iter().zip(steps) {
            let mut shares =
                self.shape.chunks(step.len()).zip(&self.centre).map(|(row, centre)| {
                    1.0 - ((centre + self.size * dot(row, &step)).rem_euclid(2.0) - 1.0).abs()
                });
            genome.copy_from_slice(&self.base);
            Variable::encode(&self.variables, genome, |variable| {
                variable.is_continuous().then(|| shares.next()).flatten()
            });
        }
    }

    /// Takes their values.
    pub fn judge(&mut self, values: &[f64]) {
        self.values.extend(values);
        if self.values.len() < self.lattice.cells() {
            return;
        }
        let values = std::mem::take(&mut self.values);
        let mut ranked: Vec<(Vec<f64>, f64)> = self.steps().zip(values.iter().copied()).collect();
        ranked.sort_by(|a, b| beats(b.1, a.1).cmp(&beats(a.1, b.1)));
        // A step means another point in each generation, so no cell keeps its old one.
        self.lattice.forget();
        self.lattice.tell(&values[..ranked.len()]).ok();
        let (middle, record) = (ranked[ranked.len() / 4].1, self.record.0);
        let gains = beats(middle + FLAT * middle.abs(), record);
        self.record = if gains { (middle, 0) } else { (record, self.record.1 + 1) };
        ranked.truncate(ranked.len() / 2);
        self.adapt(&Vec::from_iter(ranked.into_iter().map(|step| step.0)));
    }

    /// Follows the better half of the steps, best first.
    fn adapt(&mut self, steps: &[Vec<f64>]) {
        let (axes, n) = (self.centre.len(), self.centre.len() as f64);
        let weight = |rank: usize| libm::log((steps.len() as f64 + 0.5) / (rank as f64 + 1.0));
        let total: f64 = (0..steps.len()).map(weight).sum();
        let weights: Vec<f64> = (0..steps.len()).map(|rank| weight(rank) / total).collect();
        // The number of equal weights that would average as much, and the rates that follow from it.
        let mass = 1.0 / dot(&weights, &weights);
        let path_rate = (mass + 2.0) / (mass + n + 5.0);
        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + mass);
        let rank_many =
            (2.0 * (mass + 1.0 / mass - 2.0) / ((n + 2.0) * (n + 2.0) + mass)).min(1.0 - rank_one);

        let mean: Vec<f64> = (0..axes)
            .map(|axis| steps.iter().zip(&weights).map(|(step, weight)| weight * step[axis]).sum())
            .collect();
        let push = (mass * path_rate * (2.0 - path_rate)).sqrt();
        self.path
            .iter_mut()
            .zip(&mean)
            .for_each(|(path, mean)| *path = (1.0 - path_rate) * *path + push * mean);
        let pulls = || {
            steps
                .iter()
                .zip(weights.iter().map(|weight| rank_many * weight))
                .chain([(&self.path, rank_one)])
        };
        for (row, centre) in self.shape.chunks_mut(axes).zip(&mut self.centre) {
            *centre += self.size * dot(row, &mean);
            let along: Vec<f64> = pulls().map(|(step, rate)| rate / 2.0 * dot(row, step)).collect();
            row.iter_mut().for_each(|entry| *entry *= 1.0 - (rank_one + rank_many) / 2.0);
            for ((step, _), along) in pulls().zip(along) {
                row.iter_mut().zip(step).for_each(|(entry, step)| *entry += along * step);
            }
        }
        let excess = dot(&self.path, &self.path) / n - 1.0;
        self.size *= libm::exp((path_rate * DAMPING * excess).min(1.0));
    }
}
