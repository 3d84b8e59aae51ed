//! Rebuilds the tour array from pieces, in time that is serial only in the number of pieces.

use std::ops::Range;

use crate::support::par;

/// A path whose ends plug into numbered ports. Port `p` leads on to port `p ^ 1`.
pub struct Strand<'a> {
    pub ports: [u32; 2],
    pub nodes: &'a [u32],
}

/// Replaces the edges at two places with two others.
#[derive(Clone, Copy)]
pub struct Exchange {
    pub places: [usize; 2],
    /// Joins tail to tail and head to head, instead of each tail to the other's head.
    pub reversing: bool,
}

/// Closed tours that together hold every node, one after another in one array.
pub struct Subtours {
    pub order: Vec<u32>,
    /// Where each subtour ends.
    pub ends: Vec<usize>,
}

impl Subtours {
    pub fn single(order: Vec<u32>) -> Self {
        Self { ends: vec![order.len()], order }
    }

    /// Follows the ports from strand to strand. Each port below twice their number is used once.
    pub fn weave(strands: &[Strand]) -> Self {
        let mut plugged = vec![0_u32; 2 * strands.len()];
        for (strand, index) in strands.iter().zip(0..) {
            plugged[strand.ports[0] as usize] = 2 * index;
            plugged[strand.ports[1] as usize] = 2 * index + 1;
        }
        // Each strand in turn: the end by which it is entered, and where it goes in the array.
        let mut layout: Vec<(u32, u32)> = Vec::with_capacity(strands.len());
        let (mut used, mut ends, mut size) = (vec![false; strands.len()], Vec::new(), 0);
        for first in 0..strands.len() {
            let (mut entry, before) = (2 * first, size);
            while !std::mem::replace(&mut used[entry / 2], true) {
                let strand = &strands[entry / 2];
                layout.push((entry as u32, size as u32));
                size += strand.nodes.len();
                entry = plugged[strand.ports[1 - entry % 2] as usize ^ 1] as usize;
            }
            if size > before {
                ends.push(size);
            }
        }
        let mut order = vec![0; size];
        par::fill(&mut order, |first, mut part| {
            let from = layout.partition_point(|&(_, start)| start as usize <= first) - 1;
            for &(entry, start) in &layout[from..] {
                let (nodes, skip) =
                    (strands[entry as usize / 2].nodes, first.saturating_sub(start as usize));
                let len = part.len().min(nodes.len() - skip);
                let (now, later) = part.split_at_mut(len);
                if entry % 2 == 0 {
                    now.copy_from_slice(&nodes[skip..skip + len]);
                } else {
                    now.iter_mut()
                        .zip(nodes[..nodes.len() - skip].iter().rev())
                        .for_each(|(to, from)| *to = *from);
                }
                part = later;
                if part.is_empty() {
                    break;
                }
            }
        });
        Self { order, ends }
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The places of one subtour.
    pub fn places(&self, subtour: usize) -> Range<usize> {
        subtour.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[subtour]
    }

    /// The subtour that holds a place.
    pub fn holding(&self, place: usize) -> usize {
        self.ends.partition_point(|&end| end <= place)
    }

    /// Makes exchanges that share no edge, all at once.
    pub fn exchange(&self, exchanges: &[Exchange]) -> Self {
        // Each cut edge: its place, then the ports of its tail and its head.
        let mut cuts: Vec<(usize, u32, u32)> = Vec::new();
        for (exchange, port) in exchanges.iter().zip((0..).step_by(4)) {
            let (tail, head) =
                if exchange.reversing { (port + 1, port + 3) } else { (port + 3, port + 1) };
            cuts.extend([(exchange.places[0], port, port + 2), (exchange.places[1], tail, head)]);
        }
        cuts.sort_unstable();
        let (mut strands, mut spare) = (Vec::new(), 2 * cuts.len() as u32);
        for places in (0..self.count()).map(|subtour| self.places(subtour)) {
            let own = &cuts[cuts.partition_point(|cut| cut.0 < places.start)..];
            let mut own = own[..own.partition_point(|cut| cut.0 < places.end)].to_vec();
            // An array has an end where a subtour has none: cut there too, and plug it back in.
            if own.last().is_none_or(|cut| cut.0 != places.end - 1) {
                own.push((places.end - 1, spare, spare + 1));
                spare += 2;
            }
            let (mut start, mut port) = (places.start, own[own.len() - 1].2);
            for (place, tail, head) in own {
                strands.push(Strand { ports: [port, tail], nodes: &self.order[start..=place] });
                (start, port) = (place + 1, head);
            }
        }
        Self::weave(&strands)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strands_are_followed_from_port_to_port() {
        let strand = |ports, nodes| Strand { ports, nodes };
        // Port 2 leads to port 3, which is the far end of the second strand. The third is a ring.
        let strands = [strand([1, 2], &[10, 11]), strand([0, 3], &[20, 21]), strand([4, 5], &[30])];
        let woven = Subtours::weave(&strands);
        assert_eq!((woven.order, woven.ends), (vec![10, 11, 21, 20, 30], vec![4, 5]));
    }

    #[test]
    fn an_exchange_reverses_a_stretch_or_cuts_it_off() {
        let exchange = |reversing| {
            Subtours::single((0..6).collect()).exchange(&[Exchange { places: [1, 4], reversing }])
        };
        assert_eq!(exchange(true).order, [0, 1, 4, 3, 2, 5]);
        assert_eq!(
            (exchange(false).order, exchange(false).ends),
            (vec![0, 1, 5, 2, 3, 4], vec![3, 6])
        );
    }
}
