//! Gives each edge in a round's scope to a cluster: by ART, or from the neighbour graph.

use fastrand::Rng;

use super::partition::partition;
use super::round::{Clustering, Round};
use super::scope::{Places, Scope};
use crate::geometry::art::Clusters;
use crate::geometry::is_somewhere;
use crate::geometry::metric::Point;
use crate::reduction::Instance;
use crate::source::neighbour_graph::NeighbourGraph;
use crate::source::{FREE_END, Site};
use crate::support::par;

/// Sampled points for each window that ART should find. More give more even sizes.
const SAMPLES_PER_WINDOW: usize = 128;

/// The stretches of the tour that each cluster owns.
pub struct Grouping {
    /// In tour order, each with its cluster, in batches.
    pub stretches: Vec<Vec<(u32, Places)>>,
    /// The number of clusters; `None` if the whole tour is one window.
    pub count: Option<usize>,
    /// ART's clusters, if there are any.
    pub clusters: Option<Clusters>,
}

/// Clusters a round's scope. `borders` are the clusters of the last round over every edge.
pub fn cluster(
    instance: &Instance,
    order: &[u32],
    round: Round,
    seed: u64,
    borders: Option<&Clusters>,
    rivals: &[Vec<u32>],
) -> Grouping {
    if round.scope.is_whole() && round.is_one_window(order.len()) {
        return Grouping { stretches: Vec::new(), count: None, clusters: None };
    }
    let anchors = Anchors { instance, order, round, seed };
    let batches = round.scope.select(instance, order, borders, rivals);
    let nodes: usize = batches.iter().flatten().map(|stretch| stretch.len() + 1).sum();
    let is_one_cluster = match (instance.is_spatial(), instance.is_sparse()) {
        (true, _) => round.scope == Scope::Disputed && round.is_one_window(nodes),
        (_, true) => round.is_one_window(nodes),
        // A matrix has nothing to cluster by.
        _ => true,
    };
    if is_one_cluster {
        let whole = |batch: &Vec<Places>| split(batch, std::iter::repeat(0));
        return Grouping {
            stretches: batches.iter().map(whole).collect(),
            count: Some(1),
            clusters: None,
        };
    }
    if let Some(graph) = instance.source.neighbour_graph() {
        return anchors.partition(graph, &batches, nodes);
    }
    let clusters = anchors.learn(&batches);
    let stretches = par::map(batches.len(), |batch| anchors.label(&batches[batch], &clusters));
    Grouping { stretches, count: Some(clusters.count()), clusters: Some(clusters) }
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

    fn label(&self, stretches: &[Places], clusters: &Clusters) -> Vec<(u32, Places)> {
        let (anchors, mut walker) = (self.at(places(stretches)), clusters.walker());
        split(stretches, anchors.into_iter().map(|anchor| walker.locate(anchor, 0.0).0))
    }

    fn partition(&self, graph: &NeighbourGraph, batches: &[Vec<Places>], nodes: usize) -> Grouping {
        let mut loads = vec![0_u8; graph.sites()];
        // Only the edge between two terminals has no site, and that is fixed.
        let site = |place: usize| (self.site(place) as usize).min(graph.sites() - 1);
        batches.iter().flat_map(|batch| places(batch)).for_each(|place| loads[site(place)] += 1);
        // Each cut edge adds a node to two windows, so clusters leave some room.
        let count = nodes.div_ceil(self.round.window * 5 / 6).next_multiple_of(2);
        let labels = partition(graph, &loads, count, &mut Rng::with_seed(self.seed));
        let of_batch = |batch: &Vec<Places>| split(batch, places(batch).map(|at| labels[site(at)]));
        Grouping {
            stretches: batches.iter().map(of_batch).collect(),
            count: Some(count),
            clusters: None,
        }
    }
}

fn places(stretches: &[Places]) -> impl Iterator<Item = usize> {
    stretches.iter().flat_map(Places::clone).map(|place| place as usize)
}

/// Splits stretches wherever the label of their places changes.
fn split(stretches: &[Places], labels: impl Iterator<Item = u32>) -> Vec<(u32, Places)> {
    let mut labelled = Vec::<(u32, Places)>::new();
    for (place, label) in stretches.iter().flat_map(Places::clone).zip(labels) {
        match labelled.last_mut() {
            Some((held, last)) if *held == label && last.end == place => last.end += 1,
            _ => labelled.push((label, place..place + 1)),
        }
    }
    labelled
}
