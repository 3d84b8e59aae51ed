//! Stops on a graph, as a source. Travel follows shortest paths, or else single edges.

mod hubs;
mod labels;
mod network;

use std::sync::Arc as Shared;

use self::hubs::Hubs;
pub use self::network::Arc;
use self::network::Network;
use super::Site;
use super::sparse::{Care, Implicit, Index, Query};
use crate::support::error::{Error, Result, require};
use crate::support::lists::Lists;
use crate::support::stop::Stop;
use crate::support::{memory, par};

/// The most nodes, and the most edges. Lists of arcs have 32-bit offsets.
const MOST: usize = 1_000_000_000;
/// Up to this many stops, all costs are found: hubs would search the graph about as often.
const FEW_STOPS: usize = 150;
/// The same up to this many, if their searches together visit at most [`QUICK`] nodes: the
/// first number in a usual search, and the second in a hurried one.
const SOME_STOPS: usize = 1_500;
const QUICK: [usize; 2] = [20_000_000, 1_500_000];

/// A graph as a caller lists it. Its nodes are numbered from 0.
pub struct EdgeList<'a> {
    pub nodes: usize,
    /// An infinite cost is no edge.
    pub edges: Vec<Arc>,
    /// Whether an edge leads only from its first node to its second. By default it does, unless no
    /// two nodes are listed both ways and some stop could then not be reached.
    pub directed: Option<bool>,
    /// What the caller calls a node.
    pub name: &'a dyn Fn(u32) -> String,
}

/// Stop `i` is site `i`. Copies share their numbers.
#[derive(Clone)]
pub struct Graph {
    network: Shared<Network>,
    /// The network's node of each stop, and the stops at each node.
    stops: Shared<[u32]>,
    stops_at: Shared<Lists<Site>>,
    names: Shared<[String]>,
    revisit: bool,
    is_whole: bool,
    /// A stop and another that cannot be reached from it, if there are such.
    gap: Option<[Site; 2]>,
}

impl std::fmt::Debug for Graph {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Graph({} stops on {} nodes)", self.stops.len(), self.network.len())
    }
}

impl Graph {
    /// Without `stops`, every node is one. Without `revisit`, a route uses only edges between stops.
    pub fn new(list: &EdgeList, stops: Option<Vec<u32>>, revisit: bool) -> Result<Self> {
        let EdgeList { nodes, ref edges, directed, name } = *list;
        require!(nodes.max(edges.len()) <= MOST, "a graph may have at most {MOST} nodes and edges");
        let bytes =
            100 * edges.len() as u64 + if stops.is_some() { 50 } else { 110 } * nodes as u64;
        memory::require_room(bytes, format_args!("a graph of {nodes} nodes"))?;
        let stops = stops.unwrap_or_else(|| (0..nodes as u32).collect());
        let named = edges.iter().flat_map(|edge| [edge.0, edge.1]).chain(stops.iter().copied());
        require!(named.max().is_none_or(|last| (last as usize) < nodes), "a node is out of range");
        for &(from, to, cost) in edges {
            let edge = || format!("the edge from {} to {} costs {cost}", name(from), name(to));
            require!(
                cost > -1e290 && (cost < 1e290 || cost == f64::INFINITY),
                "{}, which is no usable cost",
                edge()
            );
            require!(
                cost >= 0.0 || !revisit,
                "{}, but shortest paths need costs from 0 up; with revisit=False (--no-revisit), \
                 any cost is allowed",
                edge()
            );
        }
        let names: Shared<[String]> = stops.iter().map(|&node| name(node)).collect();
        let build = |both_ways: bool| {
            let arcs = edges.iter().copied().filter(|edge| edge.0 != edge.1 && edge.2.is_finite());
            let back = arcs.clone().filter(move |_| both_ways).map(|(a, b, cost)| (b, a, cost));
            Self::on(Network::new(nodes, arcs.chain(back)), &stops, names.clone(), revisit)
        };
        let mut graph = build(directed == Some(false));
        if directed.is_none() && graph.gap.is_some() && !graph.has_a_two_way_pair() {
            graph = build(true);
        }
        let repeated = graph.stops_at.iter().find(|stops| stops.len() > 1).filter(|_| !revisit);
        if let Some(&[site, ..]) = repeated {
            return Err(Error::Invalid(format!(
                "stop {} stands twice, but each node is to be passed once",
                graph.name(site)
            )));
        }
        Ok(graph)
    }

    fn on(network: Network, stops: &[u32], names: Shared<[String]>, revisit: bool) -> Self {
        let stops: Shared<[u32]> = stops.iter().map(|&node| network.own[node as usize]).collect();
        let stops_at = Shared::new(Lists::grouped(network.len(), stops.iter().copied().zip(0..)));
        let is_whole = network.arcs(false).items().iter().all(|arc| arc.1.fract() == 0.0);
        let graph = Self {
            network: Shared::new(network),
            stops,
            stops_at,
            names,
            revisit,
            is_whole,
            gap: None,
        };
        Self { gap: graph.find_gap(), ..graph }
    }

    fn has_a_two_way_pair(&self) -> bool {
        let mut leaving = self.network.arcs(false).iter().zip(0..);
        leaving.any(|(arcs, from)| arcs.iter().any(|arc| self.network.arc(arc.0, from).is_finite()))
    }

    /// A stop that the first does not reach, along arcs in any of the given ways.
    fn unreached(&self, inward: &[bool]) -> Option<Site> {
        let reached = self.network.reached(*self.stops.first()?, inward);
        self.stops.iter().position(|&node| !reached[node as usize]).map(|site| site as Site)
    }

    fn find_gap(&self) -> Option<[Site; 2]> {
        let outward = self.unreached(&[false]).map(|to| [0, to]);
        outward.or_else(|| self.unreached(&[true]).map(|from| [from, 0]))
    }

    /// Refuses stops that no route can join. A path needs only one way between any two.
    pub(crate) fn check_reachable(&self, is_path: bool) -> Result<()> {
        let apart = || self.unreached(&[false, true]).map(|to| [0, to]);
        match self.gap.and_then(|gap| if is_path { apart() } else { Some(gap) }) {
            Some([from, to]) => Err(Error::NoTourExists(format!(
                "stop {} cannot be reached from stop {}",
                self.name(to),
                self.name(from)
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn names(&self) -> Shared<[String]> {
        self.names.clone()
    }

    fn name(&self, stop: Site) -> &str {
        &self.names[stop as usize]
    }

    pub fn revisits(&self) -> bool {
        self.revisit
    }

    /// Each arc that counts, by the caller's numbers.
    pub fn arcs(&self) -> impl Iterator<Item = Arc> {
        let given = &self.network.given;
        let leaving = self.network.arcs(false).iter().zip(given);
        leaving.flat_map(move |(arcs, &from)| {
            arcs.iter().map(move |arc| (from, given[arc.0 as usize], arc.1))
        })
    }

    /// The node of each stop, by the caller's numbers.
    pub fn stops(&self) -> impl Iterator<Item = u32> {
        self.stops.iter().map(|&node| self.network.given[node as usize])
    }

    /// Whether every node is a stop, in the graph's own order.
    pub fn stops_everywhere(&self) -> bool {
        self.stops().eq(0..self.network.len() as u32)
    }

    /// Every node along a route through the stops, by the caller's numbers.
    pub fn walk(&self, tour: &[Site], is_path: bool) -> Vec<u32> {
        let back = tour.first().filter(|_| !is_path);
        let ends: Vec<u32> =
            tour.iter().chain(back).map(|&site| self.stops[site as usize]).collect();
        let legs = par::map(ends.len(), |at| match at.checked_sub(1) {
            Some(before) if self.revisit => self.network.path(ends[before], ends[at]),
            _ => vec![ends[at]],
        });
        legs.into_iter().flatten().map(|node| self.network.given[node as usize]).collect()
    }
}

impl Implicit for Graph {
    fn sites(&self) -> usize {
        self.stops.len()
    }

    fn cost(&self, from: Site, to: Site) -> f64 {
        // A sum of floats depends on its order, and must be the same both ways.
        let turn = self.is_symmetric() && from < to;
        let [from, to] =
            if turn { [to, from] } else { [from, to] }.map(|at| self.stops[at as usize]);
        if self.revisit { self.network.distance(from, to) } else { self.network.arc(from, to) }
    }

    fn fill_row(&self, from: Site, row: &mut [f64]) {
        row.fill(f64::INFINITY);
        let (start, mut left) = (self.stops[from as usize], row.len());
        let mut write = |node: u32, cost: f64| {
            for &site in &self.stops_at[node as usize] {
                row.get_mut(site as usize)
                    .into_iter()
                    .for_each(|at| (*at, left) = (cost, left - 1));
            }
            left > 0
        };
        if self.revisit {
            self.network.explore(start, false, write);
        } else {
            self.network.arcs(false)[start as usize].iter().for_each(|arc| _ = write(arc.0, arc.1));
        }
    }

    fn is_whole(&self) -> bool {
        self.is_whole
    }

    fn is_symmetric(&self) -> bool {
        self.network.is_symmetric()
    }

    fn is_uniform(&self) -> bool {
        let arcs = self.network.arcs(false).items();
        !self.revisit && arcs.iter().all(|arc| arc.1 == arcs[0].1)
    }

    fn is_small(&self, hurried: bool) -> bool {
        let stops = self.stops.len();
        let is_quick = if self.revisit {
            stops * self.network.len() <= QUICK[usize::from(hurried)]
        } else {
            !self.is_uniform()
        };
        // Hubs would not tell a missing way from a long one.
        stops <= FEW_STOPS
            || (stops <= SOME_STOPS && is_quick)
            || (self.revisit && self.gap.is_some())
    }

    fn rank(&self, site: Site) -> u64 {
        self.stops[site as usize].into()
    }

    fn bytes_per_site(&self) -> u64 {
        if self.revisit { 3_000 } else { 400 }
    }

    fn index(&self, _care: Care, stop: &Stop) -> Option<Box<dyn Index>> {
        Some(if self.revisit { Box::new(Hubs::new(self, stop)?) } else { Box::new(self.clone()) })
    }
}

/// Without revisits, a stop's neighbours are the ends of its own edges.
impl Index for Graph {
    fn estimate(&self, from: Site, to: Site) -> f64 {
        self.cost(from, to)
    }

    fn nearest(&self, sites: &[Site], others: &[Site], query: Query, _stop: &Stop) -> Lists<u32> {
        let mut places = vec![0_u32; self.network.len()];
        others
            .iter()
            .zip(1..)
            .for_each(|(&site, at)| places[self.stops[site as usize] as usize] = at);
        let nearest = |&site: &Site| {
            let node = self.stops[site as usize];
            let mut arcs = self.network.arcs(query.inward)[node as usize].to_vec();
            // Ties go to the nodes that follow, not all to the first few.
            arcs.sort_by(|a, b| {
                a.1.total_cmp(&b.1).then(a.0.wrapping_sub(node).cmp(&b.0.wrapping_sub(node)))
            });
            arcs.into_iter()
                .filter_map(|arc| places[arc.0 as usize].checked_sub(1))
                .take(query.count)
        };
        sites.iter().map(nearest).collect()
    }
}
