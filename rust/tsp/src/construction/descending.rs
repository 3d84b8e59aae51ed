//! A first path where many edges are missing because there is no way back.
//!
//! If costs are those of shortest paths, whatever a city reaches is reached by the cities before it.
//! So falling order of their finite costs is a finite path, if there is any.

use crate::reduction::Instance;
use crate::support::par;
use crate::support::stop::Stop;

/// That order, if the route is a directed path and allows it.
pub fn tour(instance: &Instance, stop: &Stop) -> Option<Vec<u32>> {
    let (problem, route) = (instance.problem, &instance.problem.route);
    (instance.directed && route.is_path() && !instance.is_sparse()).then_some(())?;
    let mut cities = Vec::from_iter(0..problem.len() as u32);
    let reached = par::map(cities.len(), |from| {
        let costs =
            instance.source.cost_table(&[from as u32], if stop.is_due() { &[] } else { &cities });
        costs.iter().zip(0..).filter(|&(cost, to)| cost.is_finite() && to != from).count()
    });
    let key = |city: usize| (route.start != Some(city), route.end == Some(city), !reached[city]);
    cities.sort_by_key(|&city| key(city as usize));
    problem.check_tour(&cities, "", 0).ok().map(|()| instance.reduce(&cities))
}
