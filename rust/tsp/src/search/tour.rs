//! A window's tour: an array of nodes, each node's place in it, and its two edges with their costs.
//!
//! Every move is expressed the same way: the new tour as a list of [`Span`]s of the old array.
//! A search can therefore try many moves without touching the array, and pay only for the one that
//! it keeps. [`Tour::rewrite`] then moves every span but the longest.

use super::costs::{Costs, FIXED};
use crate::support::node::{Cost, NO_NODE, Node, NodeMap};

/// `len` places from `start` upwards, wrapping round, to be read forwards or backwards.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: u32,
    pub len: u32,
    pub reversed: bool,
}

#[derive(Clone)]
pub struct Tour {
    pub order: Vec<Node>,
    pub places: NodeMap<Node>,
    /// Each node's two neighbours, in no particular order.
    pub links: NodeMap<[Node; 2]>,
    /// What losing each of those edges gains.
    pub link_costs: NodeMap<[Cost; 2]>,
}

/// The old contents of every stretch that was rewritten, newest last.
#[derive(Default)]
pub struct Journal {
    stretches: Vec<(usize, usize)>,
    nodes: Vec<Node>,
    /// The nodes whose edges may have changed.
    pub touched: Vec<Node>,
    buffer: Vec<Node>,
    /// Whether to keep what [`Tour::undo`] needs.
    pub recording: bool,
}

impl Journal {
    pub fn clear(&mut self) {
        self.stretches.clear();
        self.nodes.clear();
        self.touched.clear();
    }
}

impl Tour {
    pub fn new(order: Vec<Node>, costs: &Costs) -> Self {
        let nodes = order.len();
        let mut tour = Self {
            places: NodeMap::filled(0, nodes),
            links: NodeMap::filled([0; 2], nodes),
            link_costs: NodeMap::filled([0; 2], nodes),
            order,
        };
        let mut before = tour.order[nodes - 1];
        for (place, &node) in tour.order.iter().enumerate() {
            let cost = costs.in_tour(before, node);
            tour.places[node] = place as Node;
            (tour.links[before][1], tour.link_costs[before][1]) = (node, cost);
            (tour.links[node][0], tour.link_costs[node][0]) = (before, cost);
            before = node;
        }
        tour
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// The penalised cost, without the fixed edges that every tour has.
    pub fn total(&self) -> i128 {
        let free = |cost: Cost| if cost == FIXED { 0 } else { cost };
        self.link_costs.iter().map(|&[a, b]| i128::from(free(a) + free(b))).sum::<i128>() / 2
    }

    /// Brings a place that is less than one lap out of range back into it.
    #[inline(always)]
    pub fn wrap(&self, place: i32) -> usize {
        let nodes = self.len() as i32;
        let place = place + (nodes & (place >> 31)) - nodes;
        (place + (nodes & (place >> 31))) as usize
    }

    /// The node one place up (`step = 1`) or down (`-1`) the array.
    #[inline(always)]
    pub fn beside(&self, node: Node, step: i32) -> Node {
        self.order[self.wrap(i32::from(self.places[node]) + step)]
    }

    #[inline(always)]
    pub fn has_edge(&self, a: Node, b: Node) -> bool {
        (self.links[a][0] == b) | (self.links[a][1] == b)
    }

    /// What losing an edge of this tour gains.
    #[inline(always)]
    pub fn cost(&self, a: Node, b: Node) -> Cost {
        debug_assert!(self.has_edge(a, b));
        self.link_costs[a][usize::from(self.links[a][1] == b)]
    }

    /// Becomes the tour that reads the spans one after another. They cover every place once.
    pub fn rewrite(&mut self, spans: &[Span], costs: &Costs, journal: &mut Journal) {
        let first_touched = journal.touched.len();
        for span in spans {
            journal.touched.push(self.order[span.start as usize]);
            journal.touched.push(self.order[self.wrap((span.start + span.len) as i32 - 1)]);
        }
        self.reorder(spans, journal);
        journal.touched[first_touched..].iter().for_each(|&node| self.relink(node, costs));
    }

    /// The array's half of [`Self::rewrite`], for a caller that has set the links already.
    pub fn reorder(&mut self, spans: &[Span], journal: &mut Journal) {
        debug_assert_eq!(spans.iter().map(|span| span.len as usize).sum::<usize>(), self.len());
        let longest = (0..spans.len()).max_by_key(|&index| spans[index].len).unwrap_or(0);
        let kept = spans[longest];
        journal.buffer.clear();
        for step in 1..spans.len() {
            let index = if kept.reversed { longest + spans.len() - step } else { longest + step };
            let span = spans[if index < spans.len() { index } else { index - spans.len() }];
            let (head, tail) = self.stretch(span.start as usize, span.len as usize);
            if span.reversed == kept.reversed {
                journal.buffer.extend_from_slice(head);
                journal.buffer.extend_from_slice(tail);
            } else {
                journal.buffer.extend(tail.iter().rev());
                journal.buffer.extend(head.iter().rev());
            }
        }
        let start = self.wrap((kept.start + kept.len) as i32);
        if journal.recording {
            let (head, tail) = self.stretch(start, journal.buffer.len());
            journal.stretches.push((start, journal.nodes.len()));
            journal.nodes.extend_from_slice(head);
            journal.nodes.extend_from_slice(tail);
        }
        self.write(start, &journal.buffer);
    }

    /// Takes back every rewrite in the journal.
    pub fn undo(&mut self, costs: &Costs, journal: &mut Journal) {
        while let Some((start, from)) = journal.stretches.pop() {
            self.write(start, &journal.nodes[from..]);
            journal.nodes.truncate(from);
        }
        journal.touched.iter().for_each(|&node| self.relink(node, costs));
    }

    /// `len` places from `start`, as the parts before and after the array's end.
    #[inline]
    pub fn stretch(&self, start: usize, len: usize) -> (&[Node], &[Node]) {
        let before_end = len.min(self.len() - start);
        (&self.order[start..start + before_end], &self.order[..len - before_end])
    }

    fn write(&mut self, start: usize, nodes: &[Node]) {
        let (head, tail) = nodes.split_at(nodes.len().min(self.len() - start));
        for (start, nodes) in [(start, head), (0, tail)] {
            self.order[start..][..nodes.len()].copy_from_slice(nodes);
            for (offset, &node) in nodes.iter().enumerate() {
                self.places[node] = (start + offset) as Node;
            }
        }
    }

    fn relink(&mut self, node: Node, costs: &Costs) {
        let links = [self.beside(node, -1), self.beside(node, 1)];
        self.links[node] = links;
        self.link_costs[node] = links.map(|other| costs.in_tour(node, other));
    }

    /// Whether the links, costs and places all follow from the array, with every fixed edge in it.
    pub fn is_sound(&self, costs: &Costs) -> bool {
        let fresh = Self::new(self.order.clone(), costs);
        *fresh.places == *self.places
            && costs.nodes().all(|a| {
                let mate = costs.mates[a];
                let agrees = |b| self.has_edge(a, b) && self.cost(a, b) == fresh.cost(a, b);
                fresh.links[a].into_iter().all(|b| agrees(b) && costs.may_join(a, b))
                    && (mate == NO_NODE || self.has_edge(a, mate))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::testing::{canonical, ladder, length};

    #[test]
    fn a_rewrite_moves_the_short_spans_and_can_be_undone() {
        let task = ladder(4, 1);
        let costs = Costs::new(&task);
        let mut tour = Tour::new((0..8).collect(), &costs);
        let mut journal = Journal { recording: true, ..Journal::default() };
        assert_eq!(length(tour.total(), &costs), 8);

        // 3 4 5 6 7 0 stays where it is, and 1 2 turns round: 0-2 and 1-3 cost 1 more each.
        let spans =
            [Span { start: 3, len: 6, reversed: false }, Span { start: 1, len: 2, reversed: true }];
        tour.rewrite(&spans, &costs, &mut journal);
        assert_eq!(tour.order, [0, 2, 1, 3, 4, 5, 6, 7]);
        assert_eq!(length(tour.total(), &costs), 10);
        assert!(tour.is_sound(&costs));

        tour.undo(&costs, &mut journal);
        assert_eq!(canonical(&tour), [0, 1, 2, 3, 4, 5, 6, 7]);
        assert!(tour.is_sound(&costs));
    }
}
