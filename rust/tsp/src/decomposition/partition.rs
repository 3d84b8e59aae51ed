//! Clusters of sites that have no positions, from their neighbour graph.
//!
//! The sites are put in an order in which each stretch is compact, and that is cut into equal parts.
//! Label propagation (Raghavan, Albert and Kumara 2007) then moves each site to the part that holds
//! most of its neighbours, as far as there is room.

use fastrand::Rng;

use crate::source::Site;
use crate::source::neighbour_graph::NeighbourGraph;
use crate::spanning::agglomeration;

/// The neighbours of each site that the order follows.
const FOLLOWED: usize = 3;
const SWEEPS: usize = 4;
/// How many times the mean load a part may grow to.
const SLACK: f64 = 1.1;

/// The part of each site. A site's `load` is what it adds to its part.
pub fn partition(graph: &NeighbourGraph, loads: &[u8], parts: usize, rng: &mut Rng) -> Vec<u32> {
    let mut sites = Vec::from_iter(0..graph.sites() as Site);
    rng.shuffle(&mut sites);
    let of_rank =
        |rank: usize| sites.iter().filter_map(move |&a| Some([a, *graph.of(a).get(rank)?]));
    let order = agglomeration::order(sites.len(), (0..FOLLOWED).flat_map(of_rank).collect());

    let total: usize = loads.iter().map(|&load| usize::from(load)).sum();
    let (mut labels, mut sizes, mut passed) = (vec![0; sites.len()], vec![0; parts], 0);
    for &site in &order {
        let (part, load) = (passed * parts / (total + 1), usize::from(loads[site as usize]));
        (labels[site as usize], sizes[part], passed) =
            (part as u32, sizes[part] + load, passed + load);
    }
    let most = (SLACK * total as f64 / parts as f64) as usize;
    let mut votes = vec![0_u32; parts];
    for &site in (0..SWEEPS).flat_map(|_| &order) {
        let (own, load) = (labels[site as usize] as usize, usize::from(loads[site as usize]));
        let near = || graph.of(site).iter().map(|&to| labels[to as usize] as usize);
        // Nearer neighbours count for more.
        near().zip(2..).for_each(|(part, rank)| votes[part] += 1_000 / rank);
        let roomy = near().filter(|&part| sizes[part] + load <= most);
        let best = roomy.chain([own]).max_by_key(|&part| votes[part]).unwrap_or(own);
        near().for_each(|part| votes[part] = 0);
        sizes[own] -= load;
        (labels[site as usize], sizes[best]) = (best as u32, sizes[best] + load);
    }
    labels
}
