//! How numbers are written in bits.

use crate::{Result, require};

/// The most bits in one variable: every code is then exact in an `f64`.
const MAX_BITS: u32 = 52;
/// A real variable with fewer bits is searched as bits alone.
const CONTINUOUS_BITS: u32 = 8;

/// One of `2^bits` codes, spread evenly over a range.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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

    /// Whether it has so many values that small steps along it make sense.
    pub(crate) fn is_continuous(self) -> bool {
        !self.whole && self.bits >= CONTINUOUS_BITS && self.low < self.high
    }

    /// The place of each variable's value among its codes, for variables that lie one after another.
    fn ranks<'a>(
        variables: &'a [Self],
        genome: &'a [u64],
    ) -> impl Iterator<Item = (Self, u64)> + 'a {
        let mut offset = 0;
        variables.iter().map(move |&variable| {
            let pair = u128::from(genome[offset / 64])
                | u128::from(*genome.get(offset / 64 + 1).unwrap_or(&0)) << 64;
            let code = (pair >> (offset % 64)) as u64 & variable.last_rank();
            offset += variable.bits();
            let shifts: &[u32] = if variable.gray { &[1, 2, 4, 8, 16, 32] } else { &[] };
            (variable, shifts.iter().fold(code, |bits, shift| bits ^ bits >> shift))
        })
    }

    fn last_rank(self) -> u64 {
        (1 << self.bits) - 1
    }

    /// The values of those variables.
    pub fn decode<'a>(variables: &'a [Self], genome: &'a [u64]) -> impl Iterator<Item = f64> + 'a {
        Self::ranks(variables, genome).map(|(variable, rank)| variable.value(rank))
    }

    /// How far along its range each one is, from 0 to 1.
    pub(crate) fn shares<'a>(
        variables: &'a [Self],
        genome: &'a [u64],
    ) -> impl Iterator<Item = f64> + 'a {
        Self::ranks(variables, genome)
            .map(|(variable, rank)| rank as f64 / variable.last_rank() as f64)
    }

    /// How far along the range a value is, if it lies in it. An integer is at its first code.
    pub fn share_of(self, value: f64) -> Option<f64> {
        ((self.low..=self.high).contains(&value) && (!self.whole || value.fract() == 0.0))
            .then_some(())?;
        let (above, span) = (value - self.low, self.high - self.low);
        let share = if self.whole {
            ((above as u128) << self.bits).div_ceil(span as u128 + 1) as f64
                / self.last_rank() as f64
        } else {
            above / span.max(f64::MIN_POSITIVE)
        };
        Some(share)
    }

    /// Sets each variable for which `share` gives one to the nearest code.
    pub fn encode(
        variables: &[Self],
        genome: &mut [u64],
        mut share: impl FnMut(Self) -> Option<f64>,
    ) {
        let mut offset = 0;
        for &variable in variables {
            if let Some(share) = share(variable) {
                let last = variable.last_rank();
                let rank = ((share * last as f64 + 0.5) as u64).min(last);
                let code = if variable.gray { rank ^ rank >> 1 } else { rank };
                let [mask, code] = [last, code].map(|bits| u128::from(bits) << (offset % 64));
                for (word, shift) in genome[offset / 64..].iter_mut().zip([0, 64]) {
                    *word = *word & !(mask >> shift) as u64 | (code >> shift) as u64;
                }
            }
            offset += variable.bits();
        }
    }

    fn value(self, rank: u64) -> f64 {
        let span = self.high - self.low;
        if self.whole {
            return self.low + ((u128::from(rank) * (span as u128 + 1)) >> self.bits) as f64;
        }
        (self.low + span * (rank as f64 / self.last_rank() as f64)).min(self.high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_integer_is_encoded_as_itself() {
        for high in -3..70 {
            let variables = [
                Variable::real(0.0, 1.0, 52, true),
                Variable::real(0.0, 1.0, 9, false),
                Variable::integer(-3, high),
            ]
            .map(Result::unwrap);
            for value in (-3..=high).map(|value| value as f64) {
                let (mut genome, mut values) = ([u64::MAX; 2], [0.0, 1.0, value].into_iter());
                Variable::encode(&variables, &mut genome, |variable| {
                    variable.share_of(values.next()?)
                });
                assert!(Variable::decode(&variables, &genome).eq([0.0, 1.0, value]));
            }
        }
    }
}
