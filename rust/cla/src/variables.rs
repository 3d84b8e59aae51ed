//! How numbers are written in bits.

use crate::{Result, require};

/// The most bits in one variable: every code is then exact in an `f64`.
const MAX_BITS: u32 = 52;

/// One of `2^bits` codes, spread evenly over a range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variable {
    low: f64,
    high: f64,
    bits: u32,
    /// In a Gray code, neighbouring values differ in one bit.
    gray: bool,
    whole: bool,
}

impl Variable {
    /// A real number from `low` to `high`, both included.
    pub fn real(low: f64, high: f64, bits: u32, gray: bool) -> Result<Self> {
        require(low <= high && (high - low).is_finite(), || {
            format!("({low:?}, {high:?}) must be a finite span, the lower first")
        })?;
        require((1..=MAX_BITS).contains(&bits), || {
            format!("bits must be from 1 to {MAX_BITS}; got {bits}")
        })?;
        Ok(Self { low, high, bits, gray, whole: false })
    }

    /// An integer from `low` to `high`, both included. A bit and a category are integers too.
    pub fn integer(low: i64, high: i64) -> Result<Self> {
        let exact = low.unsigned_abs().max(high.unsigned_abs()) < 1 << (MAX_BITS - 1);
        require(low <= high && exact, || {
            format!("({low}, {high}) must be within ±2^{}, the lower first", MAX_BITS - 1)
        })?;
        let bits = (high.abs_diff(low) | 1).ilog2() + 1;
        Ok(Self { low: low as f64, high: high as f64, bits, gray: true, whole: true })
    }

    pub fn bits(self) -> usize {
        self.bits as usize
    }

    /// The values of variables that lie one after another in a genome.
    pub fn decode<'a>(variables: &'a [Self], genome: &'a [u64]) -> impl Iterator<Item = f64> + 'a {
        let mut offset = 0;
        variables.iter().map(move |variable| {
            let pair = u128::from(genome[offset / 64])
                | u128::from(*genome.get(offset / 64 + 1).unwrap_or(&0)) << 64;
            let code = (pair >> (offset % 64)) as u64 & ((1 << variable.bits) - 1);
            offset += variable.bits();
            variable.value(code)
        })
    }

    fn value(self, code: u64) -> f64 {
        let rank = if self.gray {
            [1, 2, 4, 8, 16, 32].iter().fold(code, |bits, shift| bits ^ bits >> shift)
        } else {
            code
        };
        let span = self.high - self.low;
        if self.whole {
            return self.low + ((u128::from(rank) * (span as u128 + 1)) >> self.bits) as f64;
        }
        (self.low + span * (rank as f64 / ((1_u64 << self.bits) - 1) as f64)).min(self.high)
    }
}
