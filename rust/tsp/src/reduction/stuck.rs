//! Says which cities keep a route from being finite.

use super::Instance;

/// Cities named in one message.
const NAMED: usize = 8;

impl Instance<'_> {
    /// For a tour that uses missing edges: the cities that have too few edges for any tour, or
    /// failing those, the ends of the missing edges.
    pub fn describe_missing_edges(&self, order: &[u32]) -> String {
        let tour = self.expand(order).0;
        let steps = self.problem.steps(&tour, &[]).zip(0..);
        let missing = steps.filter(|step| step.0 == f64::INFINITY);
        let edges: Vec<[u32; 2]> =
            missing.map(|(_, at)| [tour[at], tour[(at + 1) % tour.len()]]).collect();

        let mut stuck = edges.concat();
        stuck.sort_unstable();
        stuck.dedup();
        let is_edge = |from: u32, to: u32| from != to && self.source.cost(from, to).is_finite();
        let has = |count: usize, is_edge: &dyn Fn(u32) -> bool| {
            (0..tour.len() as u32).filter(|&other| is_edge(other)).nth(count - 1).is_some()
        };
        stuck.retain(|&city| {
            let (leaving, entering) = (|to| is_edge(city, to), |from| is_edge(from, city));
            match (self.problem.route.is_path(), self.directed) {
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
        if stuck.is_empty() {
            let edges = edges.iter().map(|[a, b]| format!("from city {a} to city {b}"));
            format!(
                "the best one still needs the missing edge(s) {}, counting from 0",
                list(edges.collect())
            )
        } else {
            let cities = stuck.iter().map(|city| format!("city {city}"));
            format!("there are too few edges at {}, counting from 0", list(cities.collect()))
        }
    }
}
