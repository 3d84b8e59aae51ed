//! Finds the cities of a matrix that are one address: their rows are equal, and their columns.

use std::collections::HashMap;

use claec_cla::mix;

use crate::source::Source;
use crate::source::matrix::Matrix;

/// Columns by which rows are told apart before any is read whole.
const SAMPLED: usize = 16;
/// Detours are looked for between this many near cities, and as many others.
const WITNESSES: usize = 16;

/// The classes of twins, each in rising order, and those in the order of their first cities.
/// A city that the route names stays alone.
pub fn twins(matrix: &Matrix, named: &[bool]) -> Vec<Vec<u32>> {
    let cities = 0..matrix.size() as u32;
    let entry = |cost: f64, column: u32| mix((cost + 0.0).to_bits(), column.into());
    // Twins agree in every column but their own two. A row's own column is given the row's least
    // cost, which is what its twin has there.
    let least = |row: u32| {
        cities
            .clone()
            .filter(|&to| to != row)
            .map(|to| matrix.cost(row, to))
            .fold(f64::INFINITY, f64::min)
    };
    let hash = |row: u32, step: usize| {
        let cost = |to: u32| if to == row { least(row) } else { matrix.cost(row, to) };
        cities.clone().step_by(step).fold(0_u64, |sum, to| sum.wrapping_add(entry(cost(to), to)))
    };
    let mut leaders: Vec<u32> = cities.clone().collect();
    let mut suspects: Vec<u32> = cities.clone().filter(|&city| !named[city as usize]).collect();
    for step in [matrix.size().div_ceil(SAMPLED), 1] {
        let (mut first, mut has_twin) = (HashMap::new(), vec![false; matrix.size()]);
        for &city in &suspects {
            let leader = *first.entry(hash(city, step)).or_insert(city);
            leaders[city as usize] = leader;
            has_twin[leader as usize] |= leader != city;
        }
        suspects.retain(|&city| has_twin[leaders[city as usize] as usize]);
    }
    // The rows agree. The columns must too.
    for row in cities.clone().take_while(|_| !suspects.is_empty()) {
        for &city in &suspects {
            let leader = leaders[city as usize];
            if row != city && row != leader && matrix.cost(row, city) != matrix.cost(row, leader) {
                leaders[city as usize] = city;
            }
        }
    }
    let mut classes = vec![Vec::new(); matrix.size()];
    cities.for_each(|city| classes[leaders[city as usize] as usize].push(city));
    classes.retain(|class| !class.is_empty());
    classes
}

/// Whether a twin of `place` would shorten some edge by more than the step `between` two twins.
pub fn detour_gains(matrix: &Matrix, place: u32, between: f64) -> bool {
    let mut others: Vec<u32> = (0..matrix.size() as u32).filter(|&city| city != place).collect();
    others.sort_by(|&a, &b| matrix.cost(place, a).total_cmp(&matrix.cost(place, b)));
    let spread = others.iter().step_by(others.len().div_ceil(WITNESSES).max(1));
    let witnesses: Vec<u32> = others.iter().take(WITNESSES).chain(spread).copied().collect();
    let gains = |from: u32, to: u32| {
        let detour = matrix.cost(from, place) + matrix.cost(place, to);
        from != to && detour + 1e-12 * detour.abs() < matrix.cost(from, to) + between
    };
    between == f64::INFINITY
        || witnesses.iter().any(|&from| witnesses.iter().any(|&to| gains(from, to)))
}
