//! A set of small numbers, a bit for each.

#[derive(Default)]
pub struct BitSet(Vec<u64>);

impl BitSet {
    /// Returns whether the item is new.
    #[inline]
    pub fn insert(&mut self, item: u32) -> bool {
        let word = item as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        let before = self.0[word];
        self.0[word] |= 1 << (item % 64);
        before != self.0[word]
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn contains(&self, item: u32) -> bool {
        self.0.get(item as usize / 64).is_some_and(|word| word >> (item % 64) & 1 == 1)
    }
}

impl Extend<u32> for BitSet {
    fn extend<I: IntoIterator<Item = u32>>(&mut self, items: I) {
        for item in items {
            self.insert(item);
        }
    }
}
