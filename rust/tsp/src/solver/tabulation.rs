//! A matrix in place of a graph or of vectors: where they are few, or a proof needs every cost.

use crate::model::options::{Effort, Options};
use crate::model::problem::{Cities, Problem};
use crate::runtime::control::Run;
use crate::source::matrix::{MAX_MATRIX_CITIES, Matrix};
use crate::support::error::{Result, require};
use crate::support::memory;

/// Refuses a problem whose every cost is needed for `purpose`, if there are too many.
pub fn check(problem: &Problem, purpose: &str) -> Result<()> {
    let cities = problem.len();
    if problem.implicit().is_none() {
        return Ok(());
    }
    require!(
        cities <= MAX_MATRIX_CITIES,
        "{purpose} needs the cost of every pair, so it takes at most {MAX_MATRIX_CITIES} vectors \
         or stops on a graph; got {cities}"
    );
    memory::require_room(
        8 * (cities * cities) as u64,
        format_args!("{purpose} for {cities} cities"),
    )
}

/// The same problem on a matrix, if its costs are implicit, and it is small or a matrix `is_needed`.
/// Gives nothing if the run was stopped.
pub fn tabulate<'a>(
    problem: &Problem<'a>,
    is_needed: bool,
    options: &Options,
    run: &mut Run,
) -> Result<Option<Problem<'a>>> {
    let hurried = options.effort == Some(Effort::Fast);
    let Some(costs) = problem.implicit().filter(|costs| is_needed || costs.is_small(hurried))
    else {
        return Ok(None);
    };
    check(problem, "a path between stops that are not all joined both ways")?;
    let matrix = run.work(|stop| Matrix::tabulate(costs, stop));
    let route = problem.route.clone();
    let names = problem.names.clone();
    Ok(matrix.map(|matrix| Problem { route, names, ..Cities::Matrix(matrix).into() }))
}
