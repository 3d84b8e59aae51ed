//! Union-find: disjoint sets of `0..count`, each known by its highest item.

pub struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    #[inline]
    pub fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] as usize != item {
            self.0[item] = self.0[self.0[item] as usize];
            item = self.0[item] as usize;
        }
        item
    }

    /// Joins the sets of two items. Returns whether they were apart.
    #[inline]
    pub fn unite(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.min(b)] = a.max(b) as u32;
        a != b
    }

    /// The set of every item.
    pub fn labels(&mut self) -> &[u32] {
        (0..self.0.len()).rev().for_each(|item| self.0[item] = self.0[self.0[item] as usize]);
        &self.0
    }
}
