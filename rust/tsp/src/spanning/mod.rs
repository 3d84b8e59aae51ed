//! Minimum spanning trees: of a sparse graph, of all pairs, and of all pairs of points in space.

pub mod agglomeration;
pub mod boruvka;
pub mod prim;
pub mod spatial;
