//! The shape of the route, and the options by which callers ask for one.

use serde::{Deserialize, Deserializer};

use super::problem::{Cities, Problem};
use crate::geometry::metric::Metric;
use crate::source::points::Points;
use crate::support::error::{Error, Result, require};

const MOST_SALESMEN: usize = 1_000_000;

/// Whether the route returns, and what it must contain.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// A path that does not return to its first city. `end` implies it.
    pub open: bool,
    pub start: Option<usize>,
    pub end: Option<usize>,
    /// Pairs that must be adjacent; from first to second where direction matters.
    pub fixed_edges: Vec<[usize; 2]>,
    /// A point that is no city, where the route starts, and ends unless it is a path.
    pub home: Option<Points>,
    /// How many routes share the cities. Each leaves from `start`.
    pub salesmen: Option<usize>,
}

impl Route {
    pub fn is_path(&self) -> bool {
        self.open || self.end.is_some()
    }
}

/// What a caller adds to some cities. The command and Python both fill it in.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct RouteOptions {
    /// Replaces the metric that the points came with.
    #[serde(deserialize_with = "metric_by_name")]
    pub metric: Option<Metric>,
    /// A path. By default a route through cities returns, and one through strokes does not.
    pub open: Option<bool>,
    pub start: Option<usize>,
    pub end: Option<usize>,
    /// These come on top of any that the problem has.
    pub fixed_edges: Vec<[usize; 2]>,
    /// Whether strokes may be drawn backwards, as they may by default.
    pub reversible: Option<bool>,
    pub home: Option<Vec<f64>>,
    /// Replaces the number that the problem came with.
    pub salesmen: Option<usize>,
}

fn metric_by_name<'de, D: Deserializer<'de>>(
    value: D,
) -> std::result::Result<Option<Metric>, D::Error> {
    let name = Option::<String>::deserialize(value)?;
    name.map(|name| name.parse().map_err(serde::de::Error::custom)).transpose()
}

impl RouteOptions {
    /// The given problem with this route. Its numbers are not copied.
    pub fn apply<'a>(&self, given: &'a Problem) -> Result<Problem<'a>> {
        require!(
            self.open != Some(false) || self.end.is_none(),
            "end asks for a path, but closed=True for a round trip"
        );
        require!(
            given.has_strokes() || self.reversible != Some(false),
            "reversible (--no-flip) applies to strokes (--strokes)"
        );
        let salesmen = self.salesmen.or(given.route.salesmen);
        require!(
            salesmen.is_none_or(|count| (1..=MOST_SALESMEN).contains(&count)),
            "salesmen must be from 1 to {MOST_SALESMEN}"
        );
        let mut cities = given.cities.borrowed();
        match (&mut cities, given.points()) {
            (Cities::Points(points) | Cities::Strokes { ends: points, .. }, Some(original)) => {
                *points = original.under(self.metric.unwrap_or(original.metric()))?;
            }
            (Cities::Vectors(vectors), _) => {
                *vectors = vectors.under(self.metric.unwrap_or(vectors.metric()))?
            }
            (Cities::Graph(_), _) => require!(self.metric.is_none(), "a graph takes no metric"),
            _ => require!(self.metric.is_none(), "a matrix takes no metric"),
        }
        if let Cities::Strokes { reversible, .. } = &mut cities {
            *reversible = self.reversible.unwrap_or(true);
        }
        let home = match (&self.home, &cities) {
            (None, _) => None,
            (Some(home), Cities::Points(points) | Cities::Strokes { ends: points, .. }) => {
                Some(Points::home(home.clone(), points)?)
            }
            _ => {
                return Err(Error::Invalid(
                    "home applies to points and strokes; give start instead".into(),
                ));
            }
        };
        let route = Route {
            open: self.open.unwrap_or(given.has_strokes()),
            start: self.start,
            end: self.end,
            fixed_edges: [&given.route.fixed_edges[..], &self.fixed_edges].concat(),
            home,
            salesmen,
        };
        Ok(Problem { cities, route, ..given.borrowed() })
    }
}
