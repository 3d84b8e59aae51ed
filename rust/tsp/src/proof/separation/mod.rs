//! Finds cuts that a solution of the linear program violates.

mod dominoes;
mod parity;
mod subtours;
mod support;
mod tightening;

use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;

use self::dominoes::Family;
use self::parity::Parity;
use self::support::EPSILON;
pub use self::support::Support;
use self::tightening::Tightener;
use super::cut::{Cut, Role};
use crate::support::par;
use crate::support::union_find::UnionFind;

/// Each further search for cuts blurs the weights by this much more.
const NOISE: f64 = 0.05;

/// Below this many nodes in the shrunk graph, a further round costs less than a thorough look.
const SMALL: usize = 80;

/// A cut from the pool that is violated by less would hardly raise the bound.
const LEAST_FROM_POOL: f64 = 0.01;

/// Violated subtour inequalities. If there is any, at least one is found.
pub fn subtours(support: &Support) -> Vec<Arc<Cut>> {
    let mut cuts = subtours::find(support);
    if !cuts.is_empty() {
        let known: HashSet<&Cut> = cuts.iter().collect();
        let mut more = subtours::stretches(support);
        more.retain(|cut| !known.contains(cut));
        cuts.extend(more);
    }
    cuts.into_iter().map(Arc::new).collect()
}

/// Other violated cuts, for a connected graph: from the pool, by tightening those that are `present`
/// in the linear program, and new ones.
pub fn others(support: &Support, present: &[&Cut], pool: &[Arc<Cut>], seed: u64) -> Vec<Arc<Cut>> {
    // More at once would mostly repeat each other, and slow the linear program.
    let (most, graph) = (10 + support.len() / 50, shrink_safely(support));
    let ((old, tight), new) = par::join(
        || (from_pool(support, pool, most), tightened(&graph, present, most, seed)),
        || domino_parity(&graph, most, seed),
    );
    old.into_iter().chain(tight.into_iter().chain(new).map(Arc::new)).collect()
}

fn tightened(graph: &Support, cuts: &[&Cut], most: usize, seed: u64) -> Vec<Cut> {
    let (mut tightener, rng) = (Tightener::new(graph), &mut Rng::with_seed(seed));
    let worthwhile = cuts.iter().filter(|cut| cut.least() > 2 && graph.len() >= SMALL);
    let mut found: Vec<_> = worthwhile.filter_map(|cut| tightener.tighten(cut, rng)).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.dedup_by(|a, b| a.1 == b.1);
    found.into_iter().take(most).map(|cut| cut.1).collect()
}

fn from_pool(support: &Support, pool: &[Arc<Cut>], most: usize) -> Vec<Arc<Cut>> {
    let roles = &mut vec![Role::default(); support.len()];
    let judged = pool.iter().map(|cut| (support.violation(cut, roles), cut));
    let mut violated: Vec<_> = judged.filter(|cut| cut.0 > LEAST_FROM_POOL).collect();
    violated.sort_by(|a, b| b.0.total_cmp(&a.0));
    violated.into_iter().take(most).map(|cut| cut.1.clone()).collect()
}

/// Shrinks each edge of weight 1 whose ends together have weight 1 to some third node. If any cut is
/// violated before that, one is after it (Padberg and Rinaldi 1990).
fn shrink_safely(support: &Support) -> Support {
    let mut graph = support.clone();
    loop {
        let (mut sets, mut taken) = (UnionFind::new(graph.len()), vec![false; graph.len()]);
        for &([a, b], _) in graph.edges.iter().filter(|edge| (edge.1 - 1.0).abs() < EPSILON) {
            let links = || graph.links[a as usize].iter().chain(&graph.links[b as usize]);
            let weight =
                |to: u32| links().filter(|link| link.to == to).map(|link| link.weight).sum::<f64>();
            let is_witness = |&to: &u32| to != a && to != b && (weight(to) - 1.0).abs() < EPSILON;
            if !taken[a as usize]
                && !taken[b as usize]
                && links().map(|link| link.to).any(|to| is_witness(&to))
            {
                (taken[a as usize], taken[b as usize]) = (sets.unite(a as usize, b as usize), true);
            }
        }
        if !taken.contains(&true) {
            return graph;
        }
        graph = graph.shrunk(sets);
    }
}

fn domino_parity(graph: &Support, most: usize, seed: u64) -> Vec<Cut> {
    let rng = &mut Rng::with_seed(seed);
    let (sets_per_node, tries) = if graph.len() < SMALL { (3, 2) } else { (8, 4) };
    let family = Family::grow(graph, sets_per_node, rng);
    let parity = Parity::new(graph, &family, rng);

    let tries = par::map(tries, |attempt| {
        parity.circuits(
            NOISE * (attempt as f64 + 0.1),
            &mut Rng::with_seed(claec_cla::mix(seed, attempt as u64)),
        )
    });
    let mut circuits = tries.concat();
    circuits.iter_mut().for_each(|circuit| circuit.1.sort_unstable());
    circuits.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    circuits.dedup_by(|a, b| a.1 == b.1);
    // Cuts that share most of their items do much the same.
    let mut uses = vec![0; parity.item_count()];
    let diverse = circuits.iter().filter(|(_, items)| {
        let is_new = items.iter().map(|&item| uses[item as usize]).sum::<usize>() <= items.len();
        items.iter().for_each(|&item| uses[item as usize] += usize::from(is_new));
        is_new
    });
    diverse.filter_map(|circuit| parity.cut(&circuit.1)).take(most).collect()
}
