//! EAX's intermediate solution: parent A with some AB-cycles applied, and its subtours joined.
//!
//! Only A's links change while a child is on trial. Its array still tells which nodes lie between
//! two cuts, so finding the subtours costs time in the number of cuts alone. They are traced once
//! for a repair. After that, a join only needs to note which two have become one.

use std::ops::Range;

use super::ab_cycles::swaps;
use super::entropy::Swap;
use crate::search::candidates::Candidates;
use crate::search::costs::{Costs, FIXED};
use crate::search::tour::{Journal, Span, Tour};
use crate::support::node::{Cost, NO_NODE, Node, NodeMap};

/// Between long strokes a subtour is scattered over the whole window, and touches others at most of
/// its nodes. If there are more of those than the first number, the second finds as good a join.
/// In a matrix it does not: there, sampling gave tours up to 1% longer.
const WIDE_RIM: usize = 40;
const SAMPLED_RIM: usize = 16;

pub struct Intermediate<'a> {
    costs: &'a Costs<'a>,
    candidates: &'a Candidates,
    pub swaps: Vec<Swap>,
    /// A's links at every node that has changed, oldest first.
    saved: Vec<(Node, [Node; 2], [Cost; 2])>,
    /// The place after each cut of A's array, rising.
    cuts: Vec<u32>,
    /// For a node beside a cut, the stretch between cuts that it ends.
    stretch_of: NodeMap<Node>,
    /// The subtour of each stretch at the last trace.
    subtour_of: Vec<usize>,
    /// The subtours, one after another.
    spans: Vec<Span>,
    subtours: Vec<Subtour>,
    /// The subtour being joined is the nodes with the latest stamp. One more node never has it.
    inside: NodeMap<u16>,
    stamp: u16,
    rim: Vec<Node>,
    journal: Journal,
}

/// A subtour as it was traced.
struct Subtour {
    spans: Range<usize>,
    /// The subtour that stands for all that have been joined with this one: at first, itself.
    leader: usize,
    /// For a leader, the nodes of them all. For any other, the largest number.
    size: u32,
}

const UNTRACED: usize = usize::MAX;

/// Removes `a-b` and `c-d`, adds `a-c` and `b-d`.
struct Reconnection {
    nodes: [Node; 4],
    cost: Cost,
}

/// The slices of the array that a leader's subtours cover.
fn parts<'a>(
    tour: &'a Tour,
    (subtours, spans): (&'a [Subtour], &'a [Span]),
    leader: usize,
) -> impl Iterator<Item = &'a [Node]> {
    subtours
        .iter()
        .filter(move |subtour| subtour.leader == leader)
        .flat_map(|subtour| &spans[subtour.spans.clone()])
        .flat_map(|span| <[_; 2]>::from(tour.stretch(span.start as usize, span.len as usize)))
}

impl<'a> Intermediate<'a> {
    pub fn new(costs: &'a Costs, candidates: &'a Candidates) -> Self {
        Self {
            costs,
            candidates,
            swaps: Vec::new(),
            saved: Vec::new(),
            cuts: Vec::new(),
            stretch_of: NodeMap::filled(0, costs.len()),
            subtour_of: Vec::new(),
            spans: Vec::new(),
            subtours: Vec::new(),
            inside: NodeMap::filled(0, costs.len() + 1),
            rim: vec![0; costs.len()],
            stamp: 0,
            journal: Journal::default(),
        }
    }

    /// Whether the tour still has the edges that a cycle removes, and lacks those that it adds.
    pub fn fits(tour: &Tour, cycle: &[Node]) -> bool {
        swaps(cycle).all(|Swap { removed: [a, b], added: [c, d] }| {
            tour.has_edge(a, b) & !tour.has_edge(c, d)
        })
    }

    /// Swaps the edges of an AB-cycle in the tour's links.
    pub fn apply(&mut self, tour: &mut Tour, cycle: &[Node]) {
        for &[a, b] in cycle.as_chunks().0 {
            let (low, high) =
                (tour.places[a].min(tour.places[b]), tour.places[a].max(tour.places[b]));
            if high - low == 1 {
                self.cuts.push(high.into());
            } else if usize::from(high - low) == tour.len() - 1 {
                self.cuts.push(0);
            }
            for (node, other) in [(a, b), (b, a)] {
                self.saved.push((node, tour.links[node], tour.link_costs[node]));
                let slot = usize::from(tour.links[node][1] == other);
                tour.links[node][slot] = NO_NODE;
            }
        }
        for swap in swaps(cycle) {
            self.swaps.push(swap);
            let [a, b] = swap.added;
            let cost = self.costs.get(a, b);
            for (node, other) in [(a, b), (b, a)] {
                let slot = usize::from(tour.links[node][1] == NO_NODE);
                (tour.links[node][slot], tour.link_costs[node][slot]) = (other, cost);
            }
        }
    }

    /// Joins the subtours, smallest first, each by its cheapest exchange. Returns what that cost,
    /// or `None` once it would cost `budget` or more, or need a scan of over `largest` nodes.
    pub fn repair(&mut self, tour: &mut Tour, budget: Cost, largest: u32) -> Option<Cost> {
        let mut spent = 0;
        self.trace(tour);
        for _ in 1..self.subtours.len() {
            let smallest = self.smallest();
            if self.subtours[smallest].size > largest {
                return None;
            }
            let exchange = self.cheapest_exchange(tour, smallest, budget - spent)?;
            let [a, b, c, d] = exchange.nodes;
            self.unite(smallest, self.leader_at(tour.places[c]));
            self.apply(tour, &[a, b, d, c]);
            spent += exchange.cost;
        }
        Some(spent)
    }

    /// The leader with the fewest nodes.
    fn smallest(&self) -> usize {
        (0..self.subtours.len()).min_by_key(|&index| self.subtours[index].size).unwrap_or(0)
    }

    /// The leader of the subtour that holds a place of the array.
    fn leader_at(&self, place: Node) -> usize {
        let cuts = &self.cuts[..self.subtour_of.len()];
        let after = cuts.partition_point(|&cut| cut <= place.into());
        // The last stretch wraps round to the first cut.
        self.subtours[self.subtour_of[after.checked_sub(1).unwrap_or(cuts.len() - 1)]].leader
    }

    fn unite(&mut self, joining: usize, leader: usize) {
        self.subtours[leader].size += std::mem::replace(&mut self.subtours[joining].size, u32::MAX);
        for subtour in self.subtours.iter_mut().filter(|subtour| subtour.leader == joining) {
            subtour.leader = leader;
        }
    }

    /// Makes the repaired child the tour. Debug builds check that it gains what was predicted.
    pub fn adopt(&mut self, tour: &mut Tour, gain: Cost) {
        let swapped = |swap: &Swap| {
            let [removed, added] = [swap.removed, swap.added].map(|[a, b]| self.costs.get(a, b));
            i128::from(removed - added)
        };
        // Gains are capped far above any real one, where many missing edges go at once.
        debug_assert!(
            gain >= 1 << 57 || self.swaps.iter().map(swapped).sum::<i128>() == gain.into()
        );
        if self.subtours.len() > 1 {
            self.trace(tour);
        }
        tour.reorder(&self.spans, &mut self.journal);
        debug_assert!(tour.len() >= 200 || tour.is_sound(self.costs));
        self.clear();
    }

    /// Gives A its links back.
    pub fn discard(&mut self, tour: &mut Tour) {
        for &(node, links, costs) in self.saved.iter().rev() {
            (tour.links[node], tour.link_costs[node]) = (links, costs);
        }
        self.clear();
    }

    fn clear(&mut self) {
        self.saved.clear();
        self.cuts.clear();
        self.swaps.clear();
    }

    /// Follows the links from stretch to stretch, and lists the subtours.
    fn trace(&mut self, tour: &Tour) {
        self.cuts.sort_unstable();
        self.cuts.dedup();
        let cuts = &self.cuts;
        let stretch = |index: usize| {
            let end = cuts.get(index + 1).copied().unwrap_or(cuts[0] + tour.len() as u32);
            let ends = [tour.order[cuts[index] as usize], tour.order[tour.wrap(end as i32 - 1)]];
            (end - cuts[index], ends)
        };
        for index in 0..cuts.len() {
            stretch(index).1.into_iter().for_each(|end| self.stretch_of[end] = index as Node);
        }
        self.subtour_of.clear();
        self.subtour_of.resize(cuts.len(), UNTRACED);
        self.spans.clear();
        self.subtours.clear();
        for start in 0..cuts.len() {
            let (first, mut size, mut index) = (self.spans.len(), 0, start);
            let mut entry = stretch(start).1[0];
            let mut before = tour.links[entry][0];
            let leader = self.subtours.len();
            while self.subtour_of[index] == UNTRACED {
                self.subtour_of[index] = leader;
                let (len, [low, high]) = stretch(index);
                let (reversed, exit) = (entry != low, low ^ high ^ entry);
                self.spans.push(Span { start: cuts[index], len, reversed });
                size += len;
                if len > 1 {
                    before = tour.beside(exit, if reversed { 1 } else { -1 });
                }
                (entry, before) = (tour.links[exit][0] ^ tour.links[exit][1] ^ before, exit);
                index = self.stretch_of[entry].into();
            }
            if size > 0 {
                self.subtours.push(Subtour { spans: first..self.spans.len(), leader, size });
            }
        }
    }

    /// Stamps the nodes of a leader's subtours.
    fn mark(&mut self, tour: &Tour, leader: usize) {
        if self.stamp == u16::MAX {
            self.inside.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        parts(tour, (&self.subtours, &self.spans), leader)
            .for_each(|part| part.iter().for_each(|&node| self.inside[node] = self.stamp));
    }

    /// A test for whether some nodes lie both in and out of the smallest subtour.
    pub fn straddles_smallest_subtour<'t>(
        &'t mut self,
        tour: &'t Tour,
    ) -> impl Fn(&[Node]) -> bool {
        self.trace(tour);
        let spans = &self.spans[self.subtours[self.smallest()].spans.clone()];
        let is_inside = move |node: Node| {
            let past = |span: &Span| tour.wrap(i32::from(tour.places[node]) - span.start as i32);
            spans.iter().any(|span| past(span) < span.len as usize)
        };
        // Both ends of an edge of A lie on one side, unless that edge has just been removed.
        move |nodes| {
            nodes.iter().step_by(2).skip(1).any(|&node| is_inside(node) != is_inside(nodes[0]))
        }
    }

    /// The cheapest way to join a subtour to any other, if it costs less than `budget`.
    fn cheapest_exchange(
        &mut self,
        tour: &Tour,
        leader: usize,
        budget: Cost,
    ) -> Option<Reconnection> {
        self.mark(tour, leader);
        let mut best = Reconnection { nodes: [NO_NODE; 4], cost: budget };
        // Most nodes have all their candidates inside. Sifting them out takes no branch.
        let (mut count, mut size) = (0, 0);
        for part in parts(tour, (&self.subtours, &self.spans), leader) {
            size += part.len();
            for &node in part {
                let outside = self.candidates.surroundings[node]
                    .iter()
                    .fold(0, |any, &near| any | (self.inside[near] ^ self.stamp));
                self.rim[count] = node;
                count += usize::from(outside != 0);
            }
        }
        let is_scattered = count > WIDE_RIM
            && 2 * count > size
            && tour.link_costs[self.rim[0]].contains(&FIXED)
            && self.costs.source.is_metric();
        for &a in &self.rim[..if is_scattered { SAMPLED_RIM } else { count }] {
            let [left, right] = tour.link_costs[a];
            for near in self.candidates.of(a) {
                // One of an exchange's two new edges gains at least half of its total.
                if near.cost - left.max(right) >= best.cost / 2 {
                    break;
                }
                let [one, other] = tour.link_costs[near.to];
                // An exchange whose other new edge is the cheaper one is found from that edge.
                let is_dear = 2 * near.cost - left.max(right) - one.max(other) >= best.cost;
                if (self.inside[near.to] == self.stamp) | is_dear {
                    continue;
                }
                for (b, lost_a) in tour.links[a].into_iter().zip([left, right]) {
                    for (d, lost_c) in tour.links[near.to].into_iter().zip([one, other]) {
                        let cost = near.cost + self.costs.get(b, d) - lost_a - lost_c;
                        if cost < best.cost && lost_a.min(lost_c) != FIXED {
                            best = Reconnection { nodes: [a, b, near.to, d], cost };
                        }
                    }
                }
            }
        }
        (best.cost < budget).then_some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::testing::{candidates, canonical, ladder, length};

    #[test]
    fn subtours_are_joined_at_the_least_cost_or_not_at_all() {
        let task = ladder(4, 3);
        let costs = Costs::new(&task);
        let (candidates, unit) = (candidates(&costs), costs.source.scale() as Cost);
        let mut tour = Tour::new(vec![0, 1, 6, 5, 2, 3, 4, 7], &costs);
        let mut child = Intermediate::new(&costs, &candidates);
        // Trading 6-5 and 4-7 for 5-4 and 7-6 leaves two rectangles, 0 1 6 7 and 2 3 4 5. They are
        // best joined by trading their facing sides, 3 each, for two edges of 1.
        let cycle = [6, 5, 4, 7];
        assert!(Intermediate::fits(&tour, &cycle));

        child.apply(&mut tour, &cycle);
        assert_eq!(child.repair(&mut tour, -4 * unit, u32::MAX), None);
        child.discard(&mut tour);
        assert!(tour.is_sound(&costs));

        child.apply(&mut tour, &cycle);
        let cost = child.repair(&mut tour, unit, u32::MAX).unwrap();
        child.adopt(&mut tour, 2 * unit - cost);
        assert_eq!((length(cost, &costs), canonical(&tour)), (-4, (0..8).collect()));
    }
}
