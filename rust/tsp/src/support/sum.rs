//! A sum that makes up for its own rounding (Kahan 1965).

#[derive(Clone, Copy, Default)]
pub struct KahanSum {
    pub value: f64,
    lost: f64,
    /// The sum of the terms' sizes: terms may cancel.
    size: f64,
}

impl KahanSum {
    pub fn of(terms: impl IntoIterator<Item = f64>) -> Self {
        let mut total = Self::default();
        terms.into_iter().for_each(|term| total.add(term));
        total
    }

    #[inline]
    pub fn add(&mut self, term: f64) {
        let sum = self.value + (term - self.lost);
        self.lost = if sum.is_finite() { (sum - self.value) - (term - self.lost) } else { 0.0 };
        (self.value, self.size) = (sum, self.size + term.abs());
    }

    /// The sum, less far more than rounding can have added to it.
    pub fn at_least(self) -> f64 {
        if self.value.is_finite() { self.value - 1e-12 * self.size } else { self.value }
    }
}
