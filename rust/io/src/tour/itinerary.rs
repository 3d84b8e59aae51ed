//! What an export says of each stop, beside its own fields.

use claec_tsp_core::Problem;

/// A column for each fact, with a row for each stop in the order of the routes.
#[derive(Default)]
pub struct Itinerary {
    pub cities: Vec<u32>,
    /// From 1. Empty unless the problem has salesmen.
    pub salesmen: Vec<u32>,
    /// Its place along its route, from 1.
    pub stops: Vec<u32>,
    /// The cost of getting there from the stop before, or from home.
    pub legs: Vec<f64>,
    /// The cost of the route up to there.
    pub totals: Vec<f64>,
    /// Empty unless the cities are strokes.
    pub flipped: Vec<bool>,
}

impl Itinerary {
    pub fn new(problem: &Problem, tour: &[u32], flipped: &[bool]) -> Self {
        let mut all = Self { cities: tour.to_vec(), ..Self::default() };
        for (route, salesman) in problem.routes(tour).into_iter().zip(1..) {
            let legs =
                [problem.way_out(route, flipped)].into_iter().chain(problem.steps(route, flipped));
            let mut total = 0.0;
            for (leg, stop) in legs.zip(1..=route.len() as u32) {
                total += leg;
                all.salesmen.extend(problem.route.salesmen.map(|_| salesman));
                all.stops.push(stop);
                all.legs.push(leg);
                all.totals.push(total);
            }
        }
        if problem.has_strokes() {
            all.flipped
                .extend(tour.iter().map(|&stroke| flipped.get(stroke as usize) == Some(&true)));
        }
        all
    }

    /// The named facts of one row.
    pub fn facts(&self, row: usize) -> impl Iterator<Item = (&'static str, f64)> {
        let salesman = self.salesmen.get(row).map(|&salesman| ("salesman", salesman.into()));
        salesman.into_iter().chain([
            ("stop", self.stops[row].into()),
            ("leg", self.legs[row]),
            ("total", self.totals[row]),
        ])
    }
}
