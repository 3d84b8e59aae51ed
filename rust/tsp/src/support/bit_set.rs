//! A set of small numbers, a bit for each.

#[derive(Default)]
pub struct BitSet(Vec<u64>);

impl BitSet {
    pub fn insert(&mut self, item: u32) {
        let word = item as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (item % 64);
    }

    #[inline]
    pub fn contains(&self, item: u32) -> bool {
        self.0.get(item as usize / 64).is_some_and(|word| word >> (item % 64) & 1 == 1)
    }
}
