//! The steps of a round that see the whole tour: choosing edges, cutting windows, and merging.

pub mod cut;
pub mod first;
pub mod join;
pub mod paper;
pub mod scope;
pub mod uncross;
pub mod weave;

/// Disjoint sets of `0..count`.
pub struct Groups(Vec<usize>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// Joins the sets of two items. Returns whether they were apart.
    pub fn unite(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
        a != b
    }
}
