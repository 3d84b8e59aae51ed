//! Which edges of the tour a round may change.

use std::ops::Range;

use crate::geometry::art::Clusters;
use crate::geometry::square_distance;
use crate::reduction::Instance;
use crate::source::FREE_END;
use crate::support::par;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// None of the tour counts: each cluster builds a closed subtour of its own.
    Build,
    /// Every edge.
    All,
    /// The edges within this many local edge lengths of the last full round's borders.
    Seams(f32),
    /// About this many of the longest edges: a coarse view of the whole instance.
    Longest(usize),
    /// The edges that some rival tour lacks, and those next to them. Where independent good tours
    /// agree they are nearly always right, so a search of the rest is both quick and thorough.
    Disputed,
}

/// Consecutive places of the tour. Place `p` holds a node and the edge from it to the next.
pub type Places = Range<u32>;

/// Collects rising places into runs.
fn runs_of(places: impl Iterator<Item = usize>) -> Vec<Places> {
    let mut runs: Vec<Places> = Vec::new();
    for place in places.map(|place| place as u32) {
        match runs.last_mut() {
            Some(run) if run.end == place => run.end += 1,
            _ => runs.push(place..place + 1),
        }
    }
    runs
}

impl Scope {
    /// Whether every edge may change.
    pub fn is_whole(self) -> bool {
        matches!(self, Self::Build | Self::All)
    }

    /// The chosen places, in batches of rising runs. Each of the `rivals` gives the successor of
    /// every node in some tour.
    pub fn select(
        self,
        instance: &Instance,
        order: &[u32],
        last: Option<&Clusters>,
        rivals: &[Vec<u32>],
    ) -> Vec<Vec<Places>> {
        let free = |place: &usize| !instance.is_fixed(order, *place);
        match (self, last) {
            (Self::Build, _) => {
                // A batch must not end between two mates.
                let align = |place: usize| {
                    (place + usize::from(place > 0 && !free(&(place - 1)))).min(order.len())
                };
                par::map_ranges(order.len(), |places| {
                    runs_of(align(places.start)..align(places.end))
                })
            }
            (Self::All, _) => par::map_ranges(order.len(), |places| runs_of(places.filter(free))),
            (Self::Disputed, _) => par::map_ranges(order.len(), |places| {
                let is_disputed = |place: usize| {
                    let [a, b] = [place, place + 1].map(|at| order[at % order.len()]);
                    rivals.iter().any(|next| next[a as usize] != b && next[b as usize] != a)
                };
                // Where every other edge is fixed, the next free one is two places on.
                let reach = 1 + usize::from(instance.problem.nodes() > instance.problem.len());
                let around = places.start + order.len() - reach..places.end + order.len() + reach;
                let marks: Vec<bool> = around.map(is_disputed).collect();
                let near =
                    places.zip(marks.windows(2 * reach + 1)).filter(|at| at.1.contains(&true));
                runs_of(near.map(|at| at.0).filter(free))
            }),
            (Self::Seams(_), None) => Vec::new(),
            (Self::Seams(width), Some(clusters)) => par::map_ranges(order.len(), |places| {
                let points = instance.points(order, places.start..places.end + 1);
                let (mut walker, mut local) = (clusters.walker(), 0.0);
                let near = places.zip(points.windows(2)).filter(|(place, _)| free(place)).filter(
                    |(_, ends)| {
                        let length =
                            crate::geometry::greater(square_distance(ends[0], ends[1]).sqrt(), 0.0);
                        // The local edge length is a moving average over about eight edges.
                        local += (length - local) / 8.0;
                        walker.locate(ends[0], f64::from(width) * local).1
                    },
                );
                runs_of(near.map(|(place, _)| place))
            }),
            (Self::Longest(count), _) => {
                let threshold = length_of_rank(instance, order, count);
                par::map_ranges(order.len(), |places| {
                    let lengths = instance.edge_lengths(order, places.clone());
                    // The edges to a path's free ends cost nothing, but must be able to move far.
                    let loose = |place: usize| {
                        instance.has_mates()
                            && instance.sites(order, place..place + 2).contains(&FREE_END)
                    };
                    let long = places
                        .zip(lengths)
                        .filter(|&(place, length)| length > threshold || loose(place));
                    runs_of(long.map(|(place, _)| place).filter(free))
                })
            }
        }
    }
}

/// About the length of the `rank`-th longest edge, from a sample.
fn length_of_rank(instance: &Instance, order: &[u32], rank: usize) -> f64 {
    /// Sampled edges above the threshold: enough for an error of a few percent.
    const ABOVE: usize = 500;
    // An odd stride sees free and fixed edges alike where they alternate.
    let stride = (rank / ABOVE) | 1;
    let places = (0..order.len() - 1).step_by(stride);
    let length = |at: usize| {
        if instance.is_fixed(order, at) { 0.0 } else { instance.distance(order[at], order[at + 1]) }
    };
    let mut sample: Vec<f64> = places.map(length).collect();
    let rank = (rank / stride).min(sample.len() - 1);
    *sample.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1
}
