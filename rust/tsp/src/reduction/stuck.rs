//! Says which cities keep a route from being finite.

use crate::model::problem::Problem;

/// Cities named in one message.
const NAMED: usize = 8;
const MOST_LOOKS: usize = 100_000_000;

/// For a tour of infinite length: the cities that have too few edges for any tour, or failing
/// those, the ends of its missing edges.
pub fn describe(problem: &Problem, tour: &[u32]) -> String {
    let source = problem.source(false);
    let steps = problem.steps(tour, &[]).zip(0..);
    let missing = steps.filter(|step| step.0 == f64::INFINITY);
    let edges: Vec<[u32; 2]> =
        missing.map(|(_, at)| [tour[at], tour[(at + 1) % tour.len()]]).collect();

    let mut stuck = edges.concat();
    stuck.sort_unstable();
    stuck.dedup();
    // Each takes a look at every city.
    stuck.truncate(MOST_LOOKS / tour.len().max(1));
    let is_edge = |from: u32, to: u32| from != to && source.cost(from, to).is_finite();
    let has = |count: usize, is_edge: &dyn Fn(u32) -> bool| {
        (0..tour.len() as u32).filter(|&other| is_edge(other)).nth(count - 1).is_some()
    };
    stuck.retain(|&city| {
        let (leaving, entering) = (|to| is_edge(city, to), |from| is_edge(from, city));
        match (problem.route.is_path(), problem.is_directed()) {
            (true, _) => !has(1, &leaving) && !has(1, &entering),
            (false, true) => !has(1, &leaving) || !has(1, &entering),
            (false, false) => !has(2, &leaving),
        }
    });
    let list = |names: Vec<String>| {
        let more = if names.len() > NAMED {
            format!(" and {} more", names.len() - NAMED)
        } else {
            String::new()
        };
        names[..names.len().min(NAMED)].join(", ") + &more
    };
    let name = |city: u32| match &problem.names {
        Some(names) => format!("stop {}", names[city as usize]),
        None => format!("city {city}"),
    };
    let counting = if problem.names.is_some() { "" } else { ", counting from 0" };
    if edges.is_empty() {
        "the length of the best one overflows".into()
    } else if stuck.is_empty() {
        let edges = edges.iter().map(|&[a, b]| format!("from {} to {}", name(a), name(b)));
        format!("the best one still needs the missing edge(s) {}{counting}", list(edges.collect()))
    } else {
        format!(
            "there are too few edges at {}{counting}",
            list(stuck.into_iter().map(name).collect())
        )
    }
}
