//! Strong branching (Applegate, Bixby, Chvátal and Cook 2006): try some splits both ways for a few
//! pivots, and take the one that raises both bounds most.
//!
//! A split is on an edge, which a tour has or lacks; or on a set of nodes, whose border a tour crosses
//! twice or at least four times (Clochard and Naddef 1993). On a lattice, only sets make progress.

use std::sync::Arc;

use super::cut::{Cut, Role};
use super::relaxation::Relaxation;
use super::separation::Support;
use crate::simplex::Simplex;
use crate::support::par;
use crate::support::stop::Stop;

/// Edges to try, and as many sets.
const CANDIDATES: usize = 20;
/// For each stage of trials: its pivots on each side, and the candidates that go on from it.
const STAGES: [(usize, usize); 2] = [(5, 8), (40, 1)];
/// How far from 3 a set's border may be, and how much further for each factor of e in its size.
const ODD: f64 = 0.6;
const BY_SIZE: f64 = 0.05;

/// The variable to branch on, if any is fractional. Rows for the sets that were tried are left in
/// the relaxation. Counts its work in `pivots`.
pub fn choose(
    relaxation: &mut Relaxation,
    support: &Support,
    cutoff: f64,
    stop: &Stop,
    pivots: &mut usize,
) -> Option<usize> {
    let first_set = relaxation.edges.len() + relaxation.program.rows.len();
    relaxation.add_cuts(odd_sets(relaxation, support));
    let simplex = Simplex::new(&relaxation.program);
    let solution = simplex.solution();
    let columns = relaxation.program.columns.iter().zip(&solution).enumerate();
    let mut candidates: Vec<(f64, usize)> = columns
        .filter(|(_, (column, x))| column.lower < column.upper && (1e-6..1.0 - 1e-6).contains(*x))
        .map(|(at, (column, x))| (x * (1.0 - x) * (1.0 + column.cost.abs()).sqrt(), at))
        .collect();
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    candidates.truncate(CANDIDATES);
    candidates.extend((first_set..solution.len()).map(|row| (0.0, row)));
    for (limit, kept) in STAGES {
        let trials = par::map(2 * candidates.len(), |trial| {
            let (mut side, variable) = (simplex.clone(), candidates[trial / 2].1);
            side.restrict(variable, relaxation.side(variable, trial % 2 == 1));
            side.run(cutoff, if stop.is_due() { 0 } else { limit }, stop);
            ((side.objective.min(cutoff) - simplex.objective).max(1e-9), side.pivots)
        });
        for (candidate, [down, up]) in candidates.iter_mut().zip(trials.as_chunks().0) {
            candidate.0 = down.0 * up.0;
            *pivots += down.1 + up.1;
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        candidates.truncate(kept);
    }
    candidates.first().map(|best| best.1)
}

/// The subtour inequalities of the cuts' handles that have about 3 on their border.
fn odd_sets(relaxation: &Relaxation, support: &Support) -> Vec<Arc<Cut>> {
    let roles = &mut vec![Role::default(); support.len()];
    let handles = relaxation.rows.iter().filter_map(|row| {
        let handle = row.cut.members().iter().filter(|member| member.1.in_handle);
        let cut = Cut::subtour(support.len(), handle.map(|member| member.0))?;
        let from_three = (support.violation(&cut, roles) + 1.0).abs();
        (from_three < ODD)
            .then(|| (from_three - BY_SIZE * (cut.members().len() as f64).ln(), Arc::new(cut)))
    });
    let mut handles: Vec<_> = handles.collect();
    handles.sort_by(|a, b| a.0.total_cmp(&b.0));
    handles.dedup();
    handles.into_iter().take(CANDIDATES).map(|handle| handle.1).collect()
}
