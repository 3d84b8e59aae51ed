//! Distances between a graph's stops, through *hubs* (Thorup and Zwick 2005).
//!
//! Every stop is a hub for the few stops nearest to it. Every eighth is a hub for eight times as
//! many, and so on, until some are hubs for all. A stop's *label* lists its hubs with their
//! distances. The estimate for two stops is the shortest way through a hub of both. It is exact for
//! near stops, and for others a little too long, since some hub lies close to their shortest path.

use super::Graph;
use super::labels::{self, Block};
use crate::source::Site;
use crate::source::sparse::{Index, Query};
use crate::support::lists::Lists;
use crate::support::par;
use crate::support::stop::Stop;

/// The stops that the least hub serves. Each costs one search of the whole graph, all told.
const NEAREST: usize = 24;
/// The hubs that a stop has on each higher level, on average. More give closer estimates.
const PER_LEVEL: usize = 12;
/// How many times fewer hubs each level has than the one below.
const THINNING: usize = 8;
/// A stop on the rim of a town has much empty land to itself. It serves so many times that land, up
/// to so many stops. Otherwise the edges between towns would seem too long, and tours be 1% longer.
const RIM_REACH: usize = 32;
const RIM_STOPS: usize = 1_000;

pub struct Hubs {
    /// For each stop, its hubs with the distances to them; then, unless the graph is symmetric, with
    /// those from them.
    labels: Vec<Lists<Block>>,
    /// The cost that is 1 in a label. It keeps 32-bit floats in range.
    unit: f64,
}

impl Hubs {
    /// Gives nothing if it was stopped.
    pub fn new(graph: &Graph, stop: &Stop) -> Option<Self> {
        let (network, stops) = (&graph.network, graph.stops.len());
        let arcs = network.arcs(false).items();
        let costs = arcs.iter().step_by(arcs.len() / 256 + 1).map(|arc| arc.1);
        let mut costs: Vec<f64> = costs.filter(|cost| cost.is_normal()).collect();
        costs.sort_unstable_by(f64::total_cmp);
        let unit = costs.get(costs.len() / 2).map_or(1.0, |cost| cost.log2().floor().exp2());

        // In the order of their nodes, every eighth stop is an even sample.
        let hubs = graph.stops_at.items();
        let territories = network.territories(&graph.stops);
        let served = |place: usize, inward: bool| {
            let (hub, level) = (hubs[place], place.trailing_zeros() / THINNING.ilog2());
            let least =
                if place == 0 { stops } else { (PER_LEVEL * THINNING.pow(level)).max(NEAREST + 1) };
            let (most, start) = (least.max(RIM_STOPS).min(stops), graph.stops[hub as usize]);
            let (mut found, mut nodes_left) =
                (vec![(hub, 0.0)], RIM_REACH * territories[start as usize] as usize);
            (!stop.is_due()).then_some(())?;
            network.explore(start, inward, |node, distance| {
                let others = graph.stops_at[node as usize].iter().filter(|&&site| site != hub);
                let length = (distance / unit).min(1e37) as f32;
                found.extend(others.take(most - found.len()).map(|&site| (site, length)));
                nodes_left = nodes_left.saturating_sub(1);
                found.len() < if nodes_left > 0 { most } else { least.min(most) }
            });
            found.shrink_to_fit();
            Some(found)
        };
        let entries = |inward: bool| {
            let found = par::map_queued(stops, |place| served(place, inward));
            let found: Vec<_> = found.into_iter().collect::<Option<_>>()?;
            let entries = found.iter().zip(0..).flat_map(|(served, hub)| {
                served.iter().map(move |&(site, distance)| (site, (hub, distance)))
            });
            Some(Lists::grouped(stops, entries))
        };
        let labels = |inward: bool| Some(labels::pack(&entries(inward)?));
        let ways = [true, false].into_iter().take(2 - usize::from(network.is_symmetric()));
        Some(Self { labels: ways.map(labels).collect::<Option<_>>()?, unit })
    }

    /// A stop's hubs, with the distances to them, or if `inward` from them.
    fn label(&self, site: Site, inward: bool) -> &[Block] {
        &self.labels[usize::from(inward).min(self.labels.len() - 1)][site as usize]
    }
}

impl Index for Hubs {
    fn estimate(&self, from: Site, to: Site) -> f64 {
        let length = labels::shortest_way(self.label(from, false), self.label(to, true));
        f64::from(length) * self.unit
    }

    fn nearest(&self, sites: &[Site], others: &[Site], query: Query, stop: &Stop) -> Lists<u32> {
        let Query { count, inward } = query;
        // For each hub, the others that it serves, nearest first.
        let served = others.iter().zip(0..).flat_map(|(&site, at)| {
            labels::entries(self.label(site, !inward))
                .map(move |(hub, distance)| (hub, (distance.to_bits(), at)))
        });
        let mut served: Lists<(u32, u32)> = Lists::grouped(self.labels[0].len(), served);
        served.sort_each();
        let nearest = |&site: &Site| {
            let mut best: Vec<(f32, u32)> = Vec::with_capacity(count + 1);
            let label = if stop.is_due() { &[] } else { self.label(site, inward) };
            let mut hubs: Vec<_> = labels::entries(label).collect();
            hubs.sort_unstable_by_key(|hub| hub.1.to_bits());
            for (hub, first) in hubs {
                for &(second, at) in &served[hub as usize] {
                    let length = first + f32::from_bits(second);
                    if best.get(count - 1).is_some_and(|last| last.0 <= length) {
                        break;
                    }
                    let held = best.iter().position(|held| held.1 == at);
                    if others[at as usize] != site && held.is_none_or(|held| length < best[held].0)
                    {
                        held.into_iter().for_each(|held| _ = best.remove(held));
                        best.insert(best.partition_point(|held| held.0 <= length), (length, at));
                        best.truncate(count);
                    }
                }
            }
            best.into_iter().map(|held| held.1)
        };
        Lists::joined(par::map_ranges(sites.len(), |range| {
            sites[range].iter().map(nearest).collect()
        }))
    }
}
