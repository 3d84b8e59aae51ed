//! A table's column that says which roads are one-way, as OpenStreetMap's `oneway` does.

use std::collections::HashSet;

use crate::error::{Result, invalid};
use crate::text::shown;

pub fn is_one_way(cell: &[u8]) -> Result<bool> {
    match &cell.trim_ascii().to_ascii_lowercase()[..] {
        b"true" | b"yes" | b"y" | b"1" | b"1.0" => Ok(true),
        b"false" | b"no" | b"n" | b"0" | b"0.0" | b"" => Ok(false),
        _ => Err(invalid!(
            "the column of one-way roads holds {}, not yes or no; to leave it aside, give \
             directed=True (--directed) or directed=False (--no-directed)",
            shown(cell)
        )),
    }
}

/// Adds the way back along each edge that is not one-way, unless that has a row of its own.
pub fn add_ways_back(edges: &mut Vec<(u32, u32, f64)>, one_way: &[bool]) {
    let two_way = edges.iter().zip(one_way).filter(|edge| !edge.1).map(|edge| *edge.0);
    let listed: HashSet<_> = two_way.clone().map(|(from, to, _)| (from, to)).collect();
    let back = two_way.map(|(from, to, cost)| (to, from, cost));
    let back: Vec<_> = back.filter(|&(from, to, _)| !listed.contains(&(from, to))).collect();
    edges.extend(back);
}
