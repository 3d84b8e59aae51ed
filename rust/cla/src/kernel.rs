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

/// What the threshold for rounding up moves by from step to step: 2¹⁶ over the golden ratio.
const STRIDE: u16 = 0x9E37;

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

/// Writes a block's steps out in full, from the top bit down. The loop over lanes round them is
/// then the innermost one, and too large to unroll, so the compiler vectorises it. With the lanes inside
/// the steps it makes scalars of them instead, which is twenty times slower.
macro_rules! each_step {
    ($step:ident, $body:block) => {
        each_step!($step, $body, 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0)
    };
    ($step:ident, $body:block, $($number:literal)+) => {{
        $({
            let $step: usize = $number;
            $body
        })+
    }};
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

    /// Sixteen random bits for each automaton of a block.
    #[inline(always)]
    fn fill(&mut self, draws: &mut [[u32; LANES / 2]; STEPS]) {
        for lane in 0..LANES / 2 {
            let [mut a, mut b, mut c, mut d] = [0, 1, 2, 3].map(|word| self.0[word][lane]);
            each_step!(step, {
                draws[step][lane] = a.wrapping_add(d).rotate_left(7).wrapping_add(a);
                (a, b, c, d) = (a ^ d ^ b, b ^ c ^ a, c ^ a ^ b << 9, (d ^ b).rotate_left(11));
            });
            [self.0[0][lane], self.0[1][lane], self.0[2][lane], self.0[3][lane]] = [a, b, c, d];
        }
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
    let (mut draws, margin) = ([[0; LANES / 2]; STEPS], turn.margin);
    let mut counter = [[0; BLOCK_WORDS]; 24];
    let digits = turn.voters.len().div_ceil(2).next_power_of_two().ilog2() as usize;
    let blocks = turn
        .probabilities
        .as_chunks_mut::<BLOCK_BITS>()
        .0
        .iter_mut()
        .zip(turn.sample.as_chunks_mut().0);
    for (block, (probabilities, sample)) in blocks.enumerate() {
        let aims: Lanes = bytemuck::cast(majority(turn.voters, block, &mut counter[..digits]));
        let kept: Lanes = bytemuck::cast::<Words, _>(turn.kept.as_chunks().0[block]);
        random.fill(&mut draws);
        let draws: &[Lanes; STEPS] = bytemuck::cast_ref(&draws);
        let (rows, mut sampled): (&mut [Lanes; STEPS], Lanes) =
            (bytemuck::cast_mut(probabilities), [0; LANES]);
        for lane in 0..LANES {
            let (differs, mut bits) = (aims[lane] ^ kept[lane], 0);
            each_step!(step, {
                let aim = top_mask(aims[lane] << (15 - step));
                let rate = reward ^ (top_mask(differs << (15 - step)) & (reward ^ penalty));
                // Equations 1 and 2 both shrink the distance to the majority's bit by the rate.
                let distance = rows[step][lane] ^ aim;
                let whole = ((u32::from(distance) * u32::from(rate)) >> 16) as u16;
                let threshold = dither.wrapping_add(STRIDE.wrapping_mul((STEPS - step) as u16));
                let shrunk = distance - whole - u16::from(distance.wrapping_mul(rate) > threshold);
                let chance = shrunk.max(margin) ^ aim;
                // One of the 65,536 draws is folded onto another, so that 0 and 1 are both certain.
                bits = bits << 1 | u16::from(draws[step][lane].max(1) <= chance);
                rows[step][lane] = chance;
            });
            sampled[lane] = bits;
        }
        *sample = bytemuck::cast::<_, Words>(sampled);
        dither = dither.wrapping_add(STRIDE.wrapping_mul(STEPS as u16));
    }
}
