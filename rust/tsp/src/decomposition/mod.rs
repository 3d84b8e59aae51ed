//! The steps of a round that see the whole tour: clustering it, cutting windows, and merging them.

pub mod cluster;
mod contacts;
pub mod cut;
pub mod join;
mod paper;
mod partition;
pub mod round;
pub mod scope;
pub mod uncross;
pub mod weave;

use self::cut::Windows;
use self::round::Merge;
use crate::support::node::Node;

/// One tour of the whole instance, from the new tours of its windows. A window without one stays as
/// it was.
pub fn merge(windows: &Windows, tours: &[Option<&[Node]>]) -> Vec<u32> {
    let subtours = windows.assemble(tours);
    match windows.round.merge {
        Merge::Cheapest => join::join(windows.instance, subtours),
        Merge::Paper(order) => paper::merge(windows.instance, subtours, order, windows.seed),
    }
}
