//! What several salesmen's routes are made of: the costs, and each city's near neighbours.

use crate::geometry::neighbours::{self, ABSENT, NEAREST};
use crate::model::problem::Problem;
use crate::source::{FREE_END, Site, Source};
use crate::support::lists::Lists;
use crate::support::par;
use crate::support::stop::Stop;

/// Nearest neighbours of a point. Its quadrant neighbours come on top.
const NEAR: usize = 5;

#[derive(Clone, Copy, Default)]
pub struct Near {
    pub to: Site,
    pub cost: f32,
}

pub struct Terrain<'a> {
    source: Box<dyn Source + 'a>,
    pub depot: Site,
    /// Where every route ends: at the depot, or at [`FREE_END`].
    pub end: Site,
    pub directed: bool,
    /// What stands for a missing edge: more than any route without one.
    missing: f64,
    /// Cheapest first, and in usual units. The depot is in no list.
    near: Lists<Near>,
    /// About the length of an edge at each city, in usual units.
    units: Vec<f32>,
    /// Their median, in the caller's units.
    pub usual_unit: f64,
}

impl<'a> Terrain<'a> {
    /// Also takes each city's edges in a good closed `tour` as neighbours.
    pub fn new(problem: &'a Problem, tour: &[u32], stop: &Stop) -> Self {
        let (source, cities) = (problem.source(true), problem.len());
        let (depot, directed) = (problem.route.start.unwrap_or(0) as Site, problem.is_directed());
        let mut beside = vec![[ABSENT; 2]; cities];
        for (&a, &b) in tour.iter().zip(tour.iter().cycle().skip(1)) {
            beside[a as usize][0] = b;
            beside[b as usize][1] = if directed { ABSENT } else { a };
        }
        let site = |city: usize| (source.position(city as Site), false);
        let spatial =
            source.metric().map(|by| neighbours::among(cities, site, false, by.norm, stop));
        let all: Vec<Site> = (0..cities as Site).collect();
        let choose = |city: usize| {
            let mut others = match &spatial {
                _ if stop.is_due() => Vec::new(),
                Some(lists) => [&lists[city].nearest[..NEAR], &lists[city].quadrants].concat(),
                None => cheapest_of_row(&source.cost_table(&[city as Site], &all)),
            };
            others.extend(beside[city]);
            others.retain(|&other| ![ABSENT, depot, city as Site].contains(&other));
            let costs = source.cost_table(&[city as Site], &others);
            let mut near: Vec<(f64, Site)> = costs.into_iter().zip(others).collect();
            near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            near.dedup();
            near.retain(|near| near.0.is_finite());
            near
        };
        // Costs may carry any offset, so only their differences tell the scale.
        let spread = |near: &[(f64, Site)]| {
            near.first().map_or(0.0, |first| near[near.len().min(NEAR) - 1].0 - first.0)
        };
        let steps = source.costs_along(tour).into_iter().filter(|step| step.is_finite());
        let length: f64 = steps.map(f64::abs).sum();
        let sample = (0..cities).step_by(cities / 1_000 + 1).map(|city| spread(&choose(city)));
        let mut sample: Vec<f64> = sample.filter(|&unit| unit > 0.0).collect();
        sample.sort_unstable_by(f64::total_cmp);
        let mean_edge = if length > 0.0 { length / cities as f64 } else { 1.0 };
        let usual_unit =
            sample.get(sample.len() / 2).map_or(mean_edge, |unit| unit.max(0.05 * mean_edge));
        let scaled = |city: usize| {
            let near = choose(city);
            let list = near.iter().map(|&(cost, to)| Near { to, cost: (cost / usual_unit) as f32 });
            (list.collect::<Vec<_>>(), ((spread(&near) / usual_unit) as f32).clamp(0.5, 4.0))
        };
        let (lists, units): (Vec<_>, _) = par::map(cities, scaled).into_iter().unzip();
        let pairs =
            (0..).zip(&lists).flat_map(|(city, list)| list.iter().map(move |&near| (city, near)));
        Self {
            near: Lists::grouped(cities, pairs),
            end: if problem.route.is_path() { FREE_END } else { depot },
            missing: 1e3 * (length / usual_unit + 1.0),
            source,
            depot,
            directed,
            units,
            usual_unit,
        }
    }

    pub fn cities(&self) -> usize {
        self.units.len()
    }

    /// In usual units. A salesman who stays at the depot costs nothing.
    #[inline]
    pub fn cost(&self, from: Site, to: Site) -> f64 {
        match self.source.cost(from, to) {
            _ if from == to => 0.0,
            f64::INFINITY => self.missing,
            cost => cost / self.usual_unit,
        }
    }

    #[inline]
    pub fn near(&self, site: Site) -> &[Near] {
        if site == FREE_END { &[] } else { &self.near[site as usize] }
    }

    pub fn unit(&self, city: Site) -> f64 {
        self.units[city as usize].into()
    }
}

/// The columns of a row's least entries; two more, since the depot and the diagonal may be among them.
fn cheapest_of_row(row: &[f64]) -> Vec<Site> {
    let mut columns: Vec<Site> = (0..row.len() as Site).collect();
    if let Some(rank) = Some(NEAREST + 2).filter(|&rank| rank < row.len()) {
        columns.select_nth_unstable_by(rank, |&a, &b| row[a as usize].total_cmp(&row[b as usize]));
        columns.truncate(rank);
    }
    columns
}
