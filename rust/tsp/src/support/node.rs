//! The number types of a window, and the table that its nodes index.

use std::ops::{Deref, DerefMut, Index, IndexMut};

/// An index local to one window. Cities of the instance are `u32`, so the two cannot mix.
/// Sixteen bits keep a window's tour in the first-level cache.
pub type Node = u16;
/// The place of a node that does not exist.
pub const NO_NODE: Node = Node::MAX;
/// The most nodes in a window.
pub const MAX_NODES: usize = NO_NODE as usize;

/// A scaled, penalised edge cost. It means nothing outside its window.
pub type Cost = i64;

/// One value for each node of a window.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct NodeMap<T>(Vec<T>);

impl<T: Clone> NodeMap<T> {
    pub fn filled(value: T, nodes: usize) -> Self {
        Self(vec![value; nodes])
    }
}

impl<T> FromIterator<T> for NodeMap<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(Vec::from_iter(values))
    }
}

impl<T> Index<Node> for NodeMap<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, node: Node) -> &T {
        &self.0[usize::from(node)]
    }
}

impl<T> IndexMut<Node> for NodeMap<T> {
    #[inline(always)]
    fn index_mut(&mut self, node: Node) -> &mut T {
        &mut self.0[usize::from(node)]
    }
}

impl<T> Deref for NodeMap<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for NodeMap<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// Maps a float to an integer of the same order.
#[inline(always)]
pub fn ordered(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

/// The inverse of [`ordered`].
#[inline(always)]
pub fn unordered(key: u32) -> f32 {
    f32::from_bits(key ^ ((!key as i32 >> 31) as u32 | 1 << 31))
}
