//! Looks for any tour at all, where most edges are missing.
//!
//! First come the edges that every tour must have: those at a node with no others to spare. Then a
//! *2-factor*, a set of cycles through all nodes, is built along alternating paths, as a matching
//! would be. Last, one edge at a time is led out of a small cycle and the 2-factor mended, until a
//! single cycle is left. A step that adds cycles is mostly taken back.
//!
//! That fails where a few tours hide among very many 2-factors. Such graphs tend to be narrow, so
//! that each choice forces many more, and then plain backtracking succeeds.

mod forcing;
mod two_factors;

use fastrand::Rng;

use self::forcing::Choices;
use self::two_factors::Walk;
use crate::reduction::{Instance, NONE};
use crate::source::FREE_END;
use crate::support::par;
use crate::support::stop::Stop;

/// The cheapest edges kept at each node. With more, a tour is easy to find anyway.
const DEGREE: usize = 12;
/// Each node's two neighbours so far, or [`NONE`].
type Links = Vec<[u32; 2]>;

fn relink(links: &mut Links, node: u32, old: u32, new: u32) -> Option<()> {
    *links[node as usize].iter_mut().find(|link| **link == old)? = new;
    Some(())
}

fn join(links: &mut Links, a: u32, b: u32) -> Option<()> {
    let has_room = |node: u32| links[node as usize].contains(&NONE);
    (a != b && has_room(a) && has_room(b) && !links[a as usize].contains(&b)).then_some(())?;
    relink(links, a, NONE, b).and(relink(links, b, NONE, a))
}

fn part(links: &mut Links, a: u32, b: u32) -> Option<()> {
    relink(links, a, b, NONE).and(relink(links, b, a, NONE))
}

/// A tour without a missing edge, if one is found within about `work` visits to a node. It keeps
/// what it can of `order`.
pub fn tour(
    instance: &Instance,
    order: &[u32],
    work: usize,
    seed: u64,
    stop: &Stop,
) -> Option<Vec<u32>> {
    let all = || 0..instance.node_count() as u32;
    let mut choices = Choices {
        optional: edges(instance, order, stop),
        forced: all().map(|node| [instance.mate(node), NONE]).collect(),
        far_ends: all()
            .map(|node| Some(instance.mate(node)).filter(|&mate| mate != NONE).unwrap_or(node))
            .collect(),
        paths: order.iter().filter(|&&node| node < instance.mate(node)).count(),
    };
    choices.propagate(order.to_vec())?;
    // A small graph has few 2-factors, so that more steps would only repeat themselves.
    let steps = || {
        (0..(work / order.len()).min(work / 50_000 * order.len())).take_while(|_| !stop.is_due())
    };
    let Choices { optional, forced, .. } = &choices;
    let before = vec![[NONE; 2]; forced.len()];
    let walked =
        Walk { nodes: order, optional, forced, rng: Rng::with_seed(seed), before }.run(steps());
    let mut tour = cycles(order, &walked.or_else(|| choices.backtrack(order, steps()))?).pop()?;
    // Like every tour, it must start between two chains.
    let start = usize::from(instance.is_fixed(&tour, tour.len() - 1));
    tour.rotate_right(start);
    Some(tour)
}

/// Each node's free edges: the cheapest few, and those of `order`.
fn edges(instance: &Instance, order: &[u32], stop: &Stop) -> Vec<Vec<u32>> {
    let mut entries: Vec<u32> =
        order.iter().copied().filter(|&node| !instance.is_exit(node)).collect();
    entries.sort_unstable();
    let sites = instance.sites(&entries, 0..entries.len());
    let ends = Vec::from_iter(order.iter().map(|&node| instance.end(node)));
    let near = instance.source.neighbour_graph().map(|graph| graph.among(&ends, DEGREE + 2, stop));
    let free_ends =
        Vec::from_iter(order.iter().copied().filter(|&node| instance.site(node) == FREE_END));
    let lists = par::map(order.len(), |place| {
        let (node, mut list) = (order[place], Vec::new());
        if let Some(near) = &near {
            list.extend(near[place].iter().map(|&at| order[at as usize]));
            list.extend(free_ends.iter().filter(|&&end| instance.may_join(node, end)));
        } else if instance.directed == instance.is_exit(node) && !stop.is_due() {
            let costs = instance
                .source
                .cost_table(&[instance.site(node)], &sites)
                .into_iter()
                .zip(&entries);
            let mut present: Vec<(f64, &u32)> = costs.filter(|edge| edge.0.is_finite()).collect();
            // Ties go to the nodes that follow, not all to the first few.
            present.sort_by(|a, b| {
                a.0.total_cmp(&b.0).then(a.1.wrapping_sub(node).cmp(&b.1.wrapping_sub(node)))
            });
            list.extend(present.iter().take(DEGREE + 2).map(|edge| *edge.1));
        }
        let next = order[(place + 1) % order.len()];
        list.extend(instance.distance(node, next).is_finite().then_some(next));
        list.retain(|&other| other != node && other != instance.mate(node));
        list
    });
    let mut edges = vec![Vec::new(); instance.node_count()];
    for (&node, list) in order.iter().zip(lists) {
        list.iter().for_each(|&other| edges[other as usize].push(node));
        edges[node as usize].extend(list);
    }
    for list in &mut edges {
        list.sort_unstable();
        list.dedup();
    }
    edges
}

fn cycles(nodes: &[u32], links: &Links) -> Vec<Vec<u32>> {
    let mut unseen = vec![true; links.len()];
    let cycle = |&first: &u32| {
        let step = |&[before, node]: &[u32; 2]| {
            Some([node, links[node as usize][0] ^ links[node as usize][1] ^ before])
        };
        let along = std::iter::successors(Some([links[first as usize][0], first]), step)
            .map(|pair| pair[1]);
        Vec::from_iter(along.take_while(|&node| std::mem::take(&mut unseen[node as usize])))
    };
    nodes.iter().map(cycle).filter(|cycle| !cycle.is_empty()).collect()
}
