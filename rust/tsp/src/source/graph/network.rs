//! A directed graph with costs on its arcs, and Dijkstra's (1959) search for shortest paths.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};
use std::sync::Mutex;

use crate::spanning::agglomeration;
use crate::support::lists::Lists;

/// The cost of a path is kept if finding it took more nodes than this.
const WORTH_KEEPING: usize = 500;

/// From, to, and the cost.
pub type Arc = (u32, u32, f64);

/// Its nodes are numbered anew, so that near ones are near in memory.
pub struct Network {
    /// The caller's number of each node, and the reverse.
    pub given: Vec<u32>,
    pub own: Vec<u32>,
    /// The arcs that leave each node, by their other ends; then, unless they are the same, those
    /// that enter it.
    arcs: Vec<Lists<(u32, f64)>>,
    idle: Mutex<Vec<Search>>,
    kept: Mutex<HashMap<[u32; 2], f64>>,
}

/// The state of one search, which the next reuses.
pub struct Search {
    distances: Vec<f64>,
    parents: Vec<u32>,
    reached: Vec<u32>,
    /// A distance's bits, which sort as it does, above its node.
    queue: BinaryHeap<Reverse<u128>>,
}

impl Network {
    /// Of parallel arcs, only the cheapest stays.
    pub fn new(nodes: usize, arcs: impl Iterator<Item = Arc> + Clone) -> Self {
        let given = agglomeration::order(nodes, arcs.clone().map(|arc| [arc.0, arc.1]).collect());
        let mut own = vec![0; nodes];
        given.iter().zip(0..).for_each(|(&node, number)| own[node as usize] = number);
        // Adding zero turns a negative zero into the one whose bits sort first.
        let renumbered = arcs.map(|(a, b, cost)| (own[b as usize], (own[a as usize], cost + 0.0)));
        let mut leaving = Lists::default();
        for sorted in Lists::grouped(nodes, renumbered).transposed(nodes).iter() {
            let parallel = sorted.chunk_by(|a, b| a.0 == b.0);
            leaving.push(
                parallel.filter_map(|all| all.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1))),
            );
        }
        let entering =
            Some(leaving.transposed(nodes)).filter(|other| !other.iter().eq(leaving.iter()));
        let arcs = std::iter::once(leaving).chain(entering).collect();
        Self { given, own, arcs, idle: Mutex::default(), kept: Mutex::default() }
    }

    pub fn len(&self) -> usize {
        self.given.len()
    }

    pub fn is_symmetric(&self) -> bool {
        self.arcs.len() == 1
    }

    /// For each node, the arcs that leave it, or if `inward` those that enter it.
    pub fn arcs(&self, inward: bool) -> &Lists<(u32, f64)> {
        &self.arcs[usize::from(inward && !self.is_symmetric())]
    }

    /// The cost of an arc; infinity if there is none.
    pub fn arc(&self, from: u32, to: u32) -> f64 {
        let arcs = &self.arcs[0][from as usize];
        arcs.binary_search_by_key(&to, |arc| arc.0).map_or(f64::INFINITY, |at| arcs[at].1)
    }

    /// Whether each node can be reached from `start`, along arcs in any of the given ways.
    pub fn reached(&self, start: u32, inward: &[bool]) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.len()], vec![start]);
        reached[start as usize] = true;
        while let Some(node) = pending.pop() {
            let next = inward.iter().flat_map(|&inward| &self.arcs(inward)[node as usize]);
            let next = next.map(|arc| arc.0);
            pending.extend(next.filter(|&to| !std::mem::replace(&mut reached[to as usize], true)));
        }
        reached
    }

    /// For each of the `centres`, how many nodes are fewer arcs away from it than from any other.
    pub fn territories(&self, centres: &[u32]) -> Vec<u32> {
        let (mut sizes, mut is_taken) = (vec![0; self.len()], vec![false; self.len()]);
        let mut queue: VecDeque<_> = centres.iter().map(|&centre| (centre, centre)).collect();
        while let Some((node, centre)) = queue.pop_front() {
            if !std::mem::replace(&mut is_taken[node as usize], true) {
                sizes[centre as usize] += 1;
                queue.extend(self.arcs[0][node as usize].iter().map(|arc| (arc.0, centre)));
            }
        }
        sizes
    }

    /// Visits nodes with their distances, nearest first, for as long as `goes_on` says so.
    pub fn explore(&self, start: u32, inward: bool, goes_on: impl FnMut(u32, f64) -> bool) {
        self.with_search(|search| search.run(self.arcs(inward), start, goes_on));
    }

    /// The cost of a shortest path; infinity if there is none.
    pub fn distance(&self, from: u32, to: u32) -> f64 {
        if let Some(known) = self.kept.lock().ok().and_then(|kept| kept.get(&[from, to]).copied()) {
            return known;
        }
        self.with_search(|search| {
            search.run(&self.arcs[0], from, |node, _| node != to);
            let distance = search.distances[to as usize];
            if search.reached.len() > WORTH_KEEPING {
                self.kept.lock().map(|mut kept| kept.insert([from, to], distance)).ok();
            }
            distance
        })
    }

    /// The nodes of a shortest path, without the first. If there is none, only the last.
    pub fn path(&self, from: u32, to: u32) -> Vec<u32> {
        self.with_search(|search| {
            search.run(&self.arcs[0], from, |node, _| node != to);
            let is_reached = search.distances[to as usize].is_finite();
            let back = |&node: &u32| is_reached.then(|| search.parents[node as usize]);
            let path = std::iter::successors(Some(to), back).take_while(|&node| node != from);
            let mut path: Vec<u32> = path.collect();
            path.reverse();
            path
        })
    }

    fn with_search<R>(&self, work: impl FnOnce(&mut Search) -> R) -> R {
        let mut search =
            self.idle.lock().ok().and_then(|mut idle| idle.pop()).unwrap_or_else(|| Search {
                distances: vec![f64::INFINITY; self.len()],
                parents: vec![0; self.len()],
                reached: Vec::new(),
                queue: BinaryHeap::new(),
            });
        let result = work(&mut search);
        self.idle.lock().map(|mut idle| idle.push(search)).ok();
        result
    }
}

impl Search {
    fn run(
        &mut self,
        arcs: &Lists<(u32, f64)>,
        start: u32,
        mut goes_on: impl FnMut(u32, f64) -> bool,
    ) {
        self.reached.drain(..).for_each(|node| self.distances[node as usize] = f64::INFINITY);
        self.queue.clear();
        self.offer(start, 0.0, start);
        while let Some(Reverse(key)) = self.queue.pop() {
            let (node, distance) = (key as u32, f64::from_bits((key >> 64) as u64));
            if distance == self.distances[node as usize] {
                if !goes_on(node, distance) {
                    return;
                }
                arcs[node as usize]
                    .iter()
                    .for_each(|&(to, cost)| self.offer(to, distance + cost, node));
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, node: u32, distance: f64, parent: u32) {
        let held = &mut self.distances[node as usize];
        if distance < *held {
            self.reached.push(node);
            (*held, self.parents[node as usize]) = (distance, parent);
            self.queue.push(Reverse(u128::from(distance.to_bits()) << 64 | u128::from(node)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_path_takes_the_cheaper_of_parallel_arcs() {
        let arcs = [(0, 1, 5.0), (0, 1, 2.0), (1, 2, 1.0), (0, 2, 4.0), (3, 0, 1.0)];
        let network = Network::new(4, arcs.into_iter());
        let [a, b, c, d] = [0, 1, 2, 3].map(|node| network.own[node]);
        assert_eq!((network.distance(a, c), network.path(a, c)), (3.0, vec![b, c]));
        assert_eq!((network.distance(a, d), network.arc(a, c)), (f64::INFINITY, 4.0));
    }
}
