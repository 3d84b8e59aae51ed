//! A vector that knows where it may differ from zero. In a large program, a pivot touches few places.

/// Smaller values are rounding errors, and are not passed on.
pub const TINY: f64 = 1e-13;

/// Every value, and a bit for each that has been written to.
#[derive(Clone, Default)]
pub struct Vector {
    values: Vec<f64>,
    marks: Vec<u64>,
}

impl Vector {
    pub fn zeros(size: usize) -> Self {
        Self { values: vec![0.0; size], marks: vec![0; size.div_ceil(64)] }
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Makes room for one more value.
    pub fn lengthen(&mut self) {
        self.values.push(0.0);
        self.marks.resize(self.values.len().div_ceil(64), 0);
    }

    #[inline(always)]
    pub fn add(&mut self, at: usize, value: f64) {
        self.values[at] += value;
        self.marks[at / 64] |= 1 << (at % 64);
    }

    pub fn set(&mut self, at: usize, value: f64) {
        self.values[at] = 0.0;
        self.add(at, value);
    }

    #[inline(always)]
    pub fn add_multiple<T: Copy + Into<f64>>(&mut self, multiple: f64, entries: &[(u32, T)]) {
        entries.iter().for_each(|&(at, entry)| self.add(at as usize, multiple * entry.into()));
    }

    #[inline(always)]
    pub fn dot(&self, entries: &[(u32, f64)]) -> f64 {
        entries.iter().map(|&(at, entry)| entry * self.values[at as usize]).sum()
    }

    /// Visits the marked places and their values, in rising order.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize, f64)) {
        for (word, mut marks) in self.marks.iter().copied().enumerate() {
            while marks != 0 {
                let at = 64 * word + marks.trailing_zeros() as usize;
                visit(at, self.values[at]);
                marks &= marks - 1;
            }
        }
    }

    /// Takes the values out, in rising or falling order. `visit` may add to the places still to come.
    #[inline(always)]
    pub fn drain<const RISING: bool>(&mut self, mut visit: impl FnMut(&mut Self, usize, f64)) {
        for step in 0..self.marks.len() {
            let word = if RISING { step } else { self.marks.len() - 1 - step };
            while let marks @ 1.. = self.marks[word] {
                let bit = if RISING { marks.trailing_zeros() } else { marks.ilog2() };
                self.marks[word] = marks ^ 1 << bit;
                let at = 64 * word + bit as usize;
                let value = std::mem::take(&mut self.values[at]);
                if value.abs() > TINY {
                    visit(self, at, value);
                }
            }
        }
    }

    pub fn clear(&mut self) {
        for (marks, values) in self.marks.iter_mut().zip(self.values.chunks_mut(64)) {
            if std::mem::take(marks) != 0 {
                values.fill(0.0);
            }
        }
    }
}
