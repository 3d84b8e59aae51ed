//! Gives each edge in a round's scope to an ART cluster.

use fastrand::Rng;

use super::round::{Clustering, Round};
use super::scope::{Places, Scope};
use crate::geometry::art::Clusters;
use crate::geometry::is_somewhere;
use crate::geometry::metric::Point;
use crate::reduction::Instance;
use crate::source::{FREE_END, Site};
use crate::support::par;

/// Sampled points for each window that ART should find. More give more even sizes.
const SAMPLES_PER_WINDOW: usize = 128;

/// The stretches of the tour that each cluster owns.
pub struct Grouping {
    /// In tour order, each with its cluster, in batches.
    pub stretches: Vec<Vec<(u32, Places)>>,
    /// `None` if the whole tour is one window.
    pub clusters: Option<Clusters>,
}

/// Clusters a round's scope. `borders` are the clusters of the last round over every edge.
pub fn cluster(
    instance: &Instance,
    order: &[u32],
    round: Round,
    seed: u64,
    borders: Option<&Clusters>,
) -> Grouping {
    if round.scope.is_whole() && round.is_one_window(order.len()) {
        return Grouping { stretches: Vec::new(), clusters: None };
    }
    let anchors = Anchors { instance, order, round, seed };
    let batches = round.scope.select(instance, order, borders);
    let clusters = anchors.learn(&batches);
    let stretches = par::map(batches.len(), |batch| anchors.label(&batches[batch], &clusters));
    Grouping { stretches, clusters: Some(clusters) }
}

/// For each place of the tour, the point that decides its cluster.
struct Anchors<'a> {
    instance: &'a Instance<'a>,
    order: &'a [u32],
    round: Round,
    seed: u64,
}

impl Anchors<'_> {
    #[inline]
    fn site(&self, place: usize) -> Site {
        let (instance, node) = (self.instance, self.order[place]);
        if self.round.scope == Scope::Build {
            return instance.site(node.min(instance.mate(node)));
        }
        // Which end of an edge owns it changes from round to round.
        let next = *self.order.get(place + 1).unwrap_or(&self.order[0]);
        let [owner, other] = if self.seed.is_multiple_of(2) { [node, next] } else { [next, node] };
        Some(instance.site(owner)).filter(|&site| site != FREE_END).unwrap_or(instance.site(other))
    }

    fn at(&self, places: impl Iterator<Item = usize>) -> Vec<Point> {
        self.instance.source.positions(&places.map(|place| self.site(place)).collect::<Vec<_>>())
    }

    fn learn(&self, batches: &[Vec<Places>]) -> Clusters {
        let stretches = || batches.iter().flatten();
        let places: usize = stretches().map(Places::len).sum();
        // A stretch of edges has one node more than it has places.
        let nodes = places + if self.round.scope == Scope::Build { 0 } else { stretches().count() };
        let (stride, vigilance) = match self.round.clustering {
            // The paper's bound on a cluster's size is strict, so its clustering sees every city.
            Clustering::ByVigilance(vigilance) => (1, Some(vigilance)),
            Clustering::BySize => {
                ((self.round.window * places / nodes.max(1) / SAMPLES_PER_WINDOW).max(1), None)
            }
        };
        let mut rng = Rng::with_seed(self.seed);
        let (mut sampled, mut skip) = (Vec::with_capacity(places / stride), 0);
        for stretch in stretches() {
            while skip < stretch.len() {
                sampled.push(stretch.start + skip as u32);
                skip += rng.usize(1..2 * stride);
            }
            skip -= stretch.len();
        }
        let mut sample = self.at(sampled.into_iter().map(|place| place as usize));
        sample.retain(|&point| is_somewhere(point));
        rng.shuffle(&mut sample);
        let wanted = sample.len() as f64 * self.round.window as f64 / nodes.max(1) as f64;
        Clusters::learn(sample, wanted, vigilance)
    }

    /// Splits stretches wherever the cluster changes.
    fn label(&self, stretches: &[Places], clusters: &Clusters) -> Vec<(u32, Places)> {
        let places = || stretches.iter().flat_map(Places::clone);
        let (mut walker, mut labelled) = (clusters.walker(), Vec::<(u32, Places)>::new());
        for (place, anchor) in places().zip(self.at(places().map(|place| place as usize))) {
            let label = walker.locate(anchor, 0.0).0;
            match labelled.last_mut() {
                Some((held, last)) if *held == label && last.end == place => last.end += 1,
                _ => labelled.push((label, place..place + 1)),
            }
        }
        labelled
    }
}
