//! The inner loop: vote, learn and sample, for 512 automata at a time.
//!
//! A block is 32 lanes of 16 bits. Step `j` handles bit `j` of every lane, so genomes stay packed
//! and no bit ever crosses lanes: plain loops over the lanes become SIMD on any target, and give
//! the same result at any vector width.
//!
//! Probabilities are 16-bit fixed point. Each update is rounded up or down at random, in
//! proportion, so that steps smaller than the last bit still add up and learning never stalls.

use multiversion::multiversion;

use crate::mix;

const LANES: usize = 32;
const STEPS: usize = 16;
pub const BLOCK_BITS: usize = LANES * STEPS;
pub const BLOCK_WORDS: usize = BLOCK_BITS / 64;
/// The fixed-point value of probability 1.
pub const ONE: f64 = u16::MAX as f64;

type Lanes = [u16; LANES];
type Words = [u64; BLOCK_WORDS];

/// Where the probability of a genome's bit is kept.
pub fn place_of(bit: usize) -> usize {
    bit / BLOCK_BITS * BLOCK_BITS + bit % STEPS * LANES + bit % BLOCK_BITS / STEPS
}

/// Which instructions to run. All give the same result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kernel {
    /// The widest that the processor has.
    #[default]
    Widest,
    /// At most AVX2.
    Avx2,
    /// What every processor of the target has: SSE2 on x86-64, NEON on 64-bit Arm.
    Baseline,
}

/// One cell's share of a generation.
pub struct Turn<'a> {
    pub probabilities: &'a mut [u16],
    /// Receives the new string.
    pub sample: &'a mut [u64],
    pub kept: &'a [u64],
    /// An odd number of strings, whose majority each automaton moves towards.
    pub voters: &'a [&'a [u64]],
    /// The rate where the kept bit agrees with the majority, and where it does not.
    pub rates: [f64; 2],
    pub margin: u16,
    pub seed: u64,
}

impl Kernel {
    pub(crate) fn run(self, turn: Turn) {
        #[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512dq", "x86_64+avx2"))]
        fn widest(turn: Turn) {
            learn_and_sample(turn);
        }
        #[multiversion(targets("x86_64+avx2"))]
        fn avx2(turn: Turn) {
            learn_and_sample(turn);
        }
        match self {
            Self::Widest => widest(turn),
            Self::Avx2 => avx2(turn),
            Self::Baseline => learn_and_sample(turn),
        }
    }
}

/// Sixteen streams of xoshiro128++ (Blackman and Vigna 2021), side by side.
struct Random([[u32; LANES / 2]; 4]);

impl Random {
    #[inline(always)]
    fn new(seed: u64) -> Self {
        let mut words = [0_u64; LANES];
        for (stream, word) in words.iter_mut().enumerate() {
            *word = mix(seed, stream as u64);
        }
        Self(bytemuck::cast(words))
    }

    #[inline(always)]
    fn draw(&mut self) -> Lanes {
        let ([a, b, c, d], mut drawn) = (&mut self.0, [0_u32; LANES / 2]);
        for lane in 0..LANES / 2 {
            drawn[lane] = a[lane].wrapping_add(d[lane]).rotate_left(7).wrapping_add(a[lane]);
            let shifted = b[lane] << 9;
            c[lane] ^= a[lane];
            d[lane] ^= b[lane];
            b[lane] ^= c[lane];
            a[lane] ^= d[lane];
            c[lane] ^= shifted;
            d[lane] = d[lane].rotate_left(11);
        }
        bytemuck::cast(drawn)
    }
}

/// The majority of each bit, counted in bit slices. The counter starts so high that it overflows
/// exactly when more than half have voted 1.
#[inline(always)]
fn majority(voters: &[&[u64]], block: usize, counter: &mut [Words]) -> Words {
    let start = (1_usize << counter.len()) - voters.len().div_ceil(2);
    for (digit, slice) in counter.iter_mut().enumerate() {
        *slice = [((start >> digit & 1) as u64).wrapping_neg(); BLOCK_WORDS];
    }
    let mut overflow = [0; BLOCK_WORDS];
    for voter in voters {
        let mut carry: Words = voter.as_chunks().0[block];
        for slice in counter.iter_mut() {
            for word in 0..BLOCK_WORDS {
                (slice[word], carry[word]) = (slice[word] ^ carry[word], slice[word] & carry[word]);
            }
        }
        for word in 0..BLOCK_WORDS {
            overflow[word] |= carry[word];
        }
    }
    overflow
}

/// All ones where the top bit is set.
#[inline(always)]
fn top_mask(lane: u16) -> u16 {
    (lane as i16 >> 15) as u16
}

#[inline(always)]
fn learn_and_sample(turn: Turn) {
    let mut random = Random::new(turn.seed);
    let coins = mix(turn.seed, LANES as u64);
    let [reward, penalty] =
        turn.rates.map(|rate| (rate * 65536.0 + f64::from(coins as u16) / 65536.0) as u16);
    let mut dither = (coins >> 16) as u16;
    let mut counter = [[0; BLOCK_WORDS]; 24];
    let digits = turn.voters.len().div_ceil(2).next_power_of_two().ilog2() as usize;
    let blocks = turn
        .probabilities
        .as_chunks_mut::<BLOCK_BITS>()
        .0
        .iter_mut()
        .zip(turn.sample.as_chunks_mut().0);
    for (block, (probabilities, sample)) in blocks.enumerate() {
        let mut aims: Lanes = bytemuck::cast(majority(turn.voters, block, &mut counter[..digits]));
        let mut differs: Lanes = bytemuck::cast::<Words, _>(turn.kept.as_chunks().0[block]);
        let mut bits = [0; LANES];
        for lane in 0..LANES {
            differs[lane] ^= aims[lane];
        }
        for row in probabilities.as_chunks_mut::<LANES>().0.iter_mut().rev() {
            let draws = random.draw();
            dither = dither.wrapping_add(0x9E37);
            for lane in 0..LANES {
                let aim = top_mask(aims[lane]);
                let rate = reward ^ (top_mask(differs[lane]) & (reward ^ penalty));
                // Equations 1 and 2 both shrink the distance to the majority's bit by the rate.
                let distance = row[lane] ^ aim;
                let whole = ((u32::from(distance) * u32::from(rate)) >> 16) as u16;
                let step = whole + u16::from(distance.wrapping_mul(rate) > dither);
                row[lane] = (distance - step).max(turn.margin) ^ aim;
                // Of the 65,536 draws, one is folded onto another, so that 0 and 1 are both certain.
                bits[lane] = bits[lane] << 1 | u16::from(draws[lane].max(1) <= row[lane]);
                (aims[lane], differs[lane]) = (aims[lane] << 1, differs[lane] << 1);
            }
        }
        *sample = bytemuck::cast::<_, Words>(bits);
    }
}
