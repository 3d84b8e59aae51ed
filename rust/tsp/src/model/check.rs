//! Whether a route makes sense, and whether a sequence of cities follows it.

use std::collections::HashMap;

use super::problem::{Cities, Problem};
use crate::support::bit_set::BitSet;
use crate::support::error::{Result, require};

impl Problem<'_> {
    /// Refuses ends and fixed edges that name no city, and stops that no route can join.
    pub(crate) fn check_route(&self) -> Result<()> {
        let (route, cities) = (&self.route, self.len());
        let range = match cities {
            0 => "there are no cities".to_owned(),
            _ => format!("cities are 0 to {}", cities - 1),
        };
        for (name, city) in [("start", route.start), ("end", route.end)] {
            if let Some(city) = city {
                require!(city < cities, "{name} is {city}, but {range}");
            }
        }
        require!(
            route.start.is_none() || route.start != route.end || cities == 1,
            "start and end are the same city; for a round trip, leave out end"
        );
        for (row, &[a, b]) in route.fixed_edges.iter().enumerate() {
            require!(a.max(b) < cities, "fixed_edges: row {row} is ({a}, {b}), but {range}");
            require!(a != b, "fixed_edges: row {row} joins city {a} to itself");
        }
        require!(
            !self.has_strokes()
                || (route.fixed_edges.is_empty() && route.start.or(route.end).is_none()),
            "strokes take no start, end or fixed_edges; give home to fix where the pen starts"
        );
        require!(
            route.home.is_none() || route.start.is_none(),
            "a route starts at home or at start, not at both"
        );
        match &self.cities {
            Cities::Graph(graph) => graph.check_reachable(route.is_path()),
            _ => Ok(()),
        }
    }

    /// Refuses a problem that has several salesmen.
    pub fn require_one_route(&self) -> Result<()> {
        let salesmen = self.route.salesmen.unwrap_or(1);
        require!(
            salesmen == 1,
            "the problem has {salesmen} SALESMEN or VEHICLES, but this is for one route; use solve_routes, or for one route \
             remove that line"
        );
        Ok(())
    }

    /// Refuses a sequence that is no permutation of the cities, or misses an end or a fixed edge.
    /// Messages call it `name`, and count cities and rows from `base`.
    pub fn check_tour(&self, tour: &[u32], name: &str, base: usize) -> Result<()> {
        self.check_route()?;
        let (route, cities) = (&self.route, self.len());
        let (salesmen, depot) = (route.salesmen.unwrap_or(1), route.start.unwrap_or(0));
        let expected = cities + salesmen - 1;
        require!(tour.len() == expected, "{name} has {} cities, not {expected}", tour.len());
        require!(
            salesmen == 1 || (tour[0] as usize == depot && self.routes(tour).len() == salesmen),
            "{name} must hold {salesmen} routes, each from city {}",
            depot + base
        );
        let (mut seen, mut fixed) = (BitSet::default(), BitSet::default());
        fixed.extend(route.fixed_edges.iter().flatten().map(|&city| city as u32));
        // The row of each city at a fixed edge.
        let mut rows = HashMap::new();
        for (row, &city) in tour.iter().enumerate() {
            let (shown_row, shown) = (row + base, city as usize + base);
            let last = cities - 1 + base;
            require!(
                shown <= last,
                "{name}: entry {shown_row} is city {shown}, but cities are {base} to {last}"
            );
            require!(
                seen.insert(city) || (salesmen > 1 && city as usize == depot),
                "{name}: city {shown} stands twice, as entries {} and {shown_row}",
                tour.iter().take_while(|&&other| other != city).count() + base
            );
            if fixed.contains(city) {
                rows.insert(city as usize, row);
            }
        }
        let start = route.start.filter(|_| route.is_path());
        for (verb, city, row) in [("start", start, 0), ("end", route.end, cities.max(1) - 1)] {
            if let Some(city) = city {
                require!(
                    tour[row] as usize == city,
                    "{name} must {verb} at city {}, counting from {base}",
                    city + base
                );
            }
        }
        let leads = |a: usize, b: usize| {
            rows[&a] + 1 == rows[&b]
                || (!route.is_path() && rows[&b] == 0 && rows[&a] == cities - 1)
        };
        for &[a, b] in &route.fixed_edges {
            require!(
                leads(a, b) || (!self.is_directed() && leads(b, a)),
                "{name} lacks the fixed edge ({}, {})",
                a + base,
                b + base
            );
        }
        Ok(())
    }
}
