//! Centroid-based merging: joins subtours into one tour.
//!
//! Each subtour is chopped into short sections. Their centroids say which subtours are neighbours,
//! and where their shared border runs. The cheapest two-edge exchanges along those borders are
//! taken in rising order of cost, as in Kruskal's algorithm.

use std::collections::HashSet;
use std::ops::Range;

use super::contacts::exchanges_by_neighbours;
use super::weave::{Exchange, Subtours};
use crate::geometry::kdtree::KdTree;
use crate::geometry::metric::Norm;
use crate::geometry::neighbours::{self, ABSENT};
use crate::geometry::{centroid, square_distance};
use crate::reduction::Instance;
use crate::source::Site;
use crate::support::par;
use crate::support::union_find::UnionFind;

/// Edges in a section. Shorter sections trace a border better, and need more memory.
const SECTION: usize = 24;
/// Pairs of sections searched between two subtours, nearest first. More find a cheaper join.
const CONTACTS: usize = 24;

/// Consecutive edges of one subtour, with what pricing an exchange needs.
pub struct EdgeRun {
    first: usize,
    nodes: Vec<u32>,
    sites: Vec<Site>,
    /// Minus infinity for an edge that must stay.
    lengths: Vec<f64>,
}

impl EdgeRun {
    pub fn new(instance: &Instance, subtours: &Subtours, places: Range<usize>) -> Self {
        let whole = subtours.places(subtours.holding(places.start));
        let mut nodes = subtours.order[places.clone()].to_vec();
        nodes.push(subtours.order[if places.end == whole.end { whole.start } else { places.end }]);
        let sites = instance.sites(&nodes, 0..nodes.len());
        let costs = instance.source.costs_along(&sites);
        let length = |at: usize| {
            // Two mates alone have one fixed edge and one free one.
            let fixed = instance.is_fixed(&nodes, at)
                && (whole.len(), places.start + at) != (2, whole.start + 1);
            if fixed { f64::NEG_INFINITY } else { costs[at] }
        };
        Self { first: places.start, lengths: (0..places.len()).map(length).collect(), nodes, sites }
    }

    /// Rules out the edges at the places that `gone` accepts.
    pub fn without(mut self, gone: impl Fn(usize) -> bool) -> Self {
        let marked = self.lengths.iter_mut().zip(self.first..).filter(|(_, place)| gone(*place));
        marked.for_each(|(length, _)| *length = f64::NEG_INFINITY);
        self
    }

    /// The cheapest exchange of one of these edges with one of the others, and its cost.
    pub fn cheapest_exchange(&self, other: &Self, instance: &Instance) -> Option<(f64, Exchange)> {
        let table = instance.source.cost_table(&self.sites, &other.sites);
        let row = |from: usize| &table[from * other.sites.len()..][..other.sites.len()];
        let mut best = (f64::INFINITY, None);
        for (own, own_length) in self.lengths.iter().enumerate() {
            let (tails, heads) = (row(own), row(own + 1));
            for (at, length) in other.lengths.iter().enumerate() {
                for (reversing, to_tail, to_head) in [(true, at, at + 1), (false, at + 1, at)] {
                    let cost = tails[to_tail] + heads[to_head] - own_length - length;
                    if cost < best.0 && instance.may_join(self.nodes[own], other.nodes[to_tail]) {
                        best = (
                            cost,
                            Some(Exchange {
                                places: [self.first + own, other.first + at],
                                reversing,
                            }),
                        );
                    }
                }
            }
        }
        best.1.map(|exchange| (best.0, exchange))
    }
}

struct Section {
    subtour: u32,
    places: Range<u32>,
}

impl Section {
    fn places(&self) -> Range<usize> {
        self.places.start as usize..self.places.end as usize
    }
}

/// One tour through all the subtours' nodes.
pub fn join(instance: &Instance, mut subtours: Subtours) -> Vec<u32> {
    while subtours.count() > 1 {
        let mut priced = match instance.source.neighbour_graph() {
            Some(graph) => exchanges_by_neighbours(instance, graph, &subtours),
            None => exchanges_by_centroids(instance, &subtours),
        };
        priced.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut groups, mut gone) = (UnionFind::new(subtours.count()), HashSet::new());
        let take = |exchange: &Exchange| {
            let [a, b] = exchange.places;
            let fits = !gone.contains(&a)
                && !gone.contains(&b)
                && groups.unite(subtours.holding(a), subtours.holding(b));
            if fits {
                gone.extend([a, b]);
            }
            fits
        };
        let taken: Vec<_> = priced.into_iter().map(|item| item.1).filter(take).collect();
        subtours = subtours.exchange(&taken);
    }
    subtours.order
}

fn exchanges_by_centroids(instance: &Instance, subtours: &Subtours) -> Vec<(f64, Exchange)> {
    let sections = chop(subtours);
    let contacts = contacts(instance, subtours, &sections);
    let priced = par::map(contacts.len(), |contact| {
        let [a, b] = contacts[contact]
            .map(|section| EdgeRun::new(instance, subtours, sections[section as usize].places()));
        a.cheapest_exchange(&b, instance)
    });
    priced.into_iter().flatten().collect()
}

/// Sections of nearly equal size, so that each has a free edge.
fn chop(subtours: &Subtours) -> Vec<Section> {
    let sections_of = |subtour: usize| {
        let places = subtours.places(subtour);
        let count = places.len().div_ceil(SECTION);
        let border = move |section: usize| {
            (places.start + (places.end - places.start) * section / count) as u32
        };
        (0..count).map(move |section| Section {
            subtour: subtour as u32,
            places: border(section)..border(section + 1),
        })
    };
    (0..subtours.count()).flat_map(sections_of).collect()
}

/// Pairs of near sections from different subtours; at least one for every subtour.
fn contacts(instance: &Instance, subtours: &Subtours, sections: &[Section]) -> Vec<[u32; 2]> {
    let centroids = par::map(sections.len(), |section| {
        centroid(instance.points(&subtours.order, sections[section].places()))
    });
    let tree = KdTree::new(centroids.iter().copied().zip(0..).collect());
    let subtour = |section: u32| sections[section as usize].subtour;
    let contact = |a: u32, b: u32| {
        let (a, b) = (a.min(b), a.max(b));
        let distance = square_distance(centroids[a as usize], centroids[b as usize]);
        ([subtour(a), subtour(b)], distance.to_bits(), [a, b])
    };
    let groups: Vec<_> = tree.leaves.chunks(256).collect();
    let found = par::map(groups.len(), |group| {
        let mut found = Vec::new();
        neighbours::find(groups[group], &tree, Norm::Euclidean).for_each(|(a, near)| {
            let near = near.nearest.into_iter().chain(near.quadrants);
            found.extend(
                near.filter(|&b| b != ABSENT && subtour(b) != subtour(a)).map(|b| contact(a, b)),
            );
        });
        found
    });
    let mut found = found.concat();
    let mut lonely = vec![true; subtours.count()];
    found.iter().flat_map(|contact| contact.0).for_each(|subtour| lonely[subtour as usize] = false);
    for (section, a) in sections.iter().zip(0..) {
        if std::mem::take(&mut lonely[section.subtour as usize]) {
            let near = tree.nearest(centroids[a as usize], 1, |b| subtour(b) != section.subtour);
            found.extend(near.into_iter().map(|b| contact(a, b)));
        }
    }
    par::sort(&mut found);
    found.dedup();
    let borders = found.chunk_by(|a, b| a.0 == b.0);
    borders.flat_map(|border| border.iter().take(CONTACTS).map(|contact| contact.2)).collect()
}
