//! Rebuilds the tour array from pieces, in time that is serial only in the number of pieces.

use std::ops::Range;

use crate::support::par;

/// A path whose ends plug into numbered ports. Port `p` leads on to port `p ^ 1`.
#[derive(Clone, Copy)]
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

    /// Follows the ports from strand to strand. Each port below twice their `count` is used once.
    /// Strands are made as they are needed, since there may be one for every node.
    pub fn weave<'a>(count: usize, strand: impl Fn(usize) -> Strand<'a> + Sync) -> Self {
        let (layout, ends) = follow(count, &strand);
        let mut order = vec![0; ends.last().copied().unwrap_or(0)];
        par::fill(&mut order, |first, mut part| {
            let from = layout.partition_point(|&(_, start)| start as usize <= first) - 1;
            for &(entry, start) in &layout[from..] {
                let (nodes, skip) =
                    (strand(entry as usize / 2).nodes, first.saturating_sub(start as usize));
                let len = part.len().min(nodes.len() - skip);
                let (now, later) = part.split_at_mut(len);
                let reversed = entry % 2 == 1;
                let from = if reversed { nodes.len() - skip - len } else { skip };
                copy(&nodes[from..from + len], now, reversed);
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
    pub fn exchange(self, exchanges: &[Exchange]) -> Self {
        // Each cut edge: its place, then the ports of its tail and its head.
        let mut cuts: Vec<(usize, u32, u32)> = Vec::new();
        for (exchange, port) in exchanges.iter().zip((0..).step_by(4)) {
            let (tail, head) =
                if exchange.reversing { (port + 1, port + 3) } else { (port + 3, port + 1) };
            cuts.extend([(exchange.places[0], port, port + 2), (exchange.places[1], tail, head)]);
        }
        cuts.sort_unstable();
        let (mut pieces, mut spare) = (Vec::new(), 2 * cuts.len() as u32);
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
                pieces.push(([port, tail], [start, place]));
                (start, port) = (place + 1, head);
            }
        }
        let (layout, ends) = follow(pieces.len(), |piece| {
            let (ports, [low, high]) = pieces[piece];
            Strand { ports, nodes: &self.order[low..=high] }
        });
        let entered = |(entry, _): (u32, u32)| {
            let [low, high] = pieces[entry as usize / 2].1.map(|place| place as u32);
            if entry % 2 == 0 { [low, high] } else { [high, low] }
        };
        Self { order: rearrange(self.order, layout.into_iter().map(entered)), ends }
    }
}

fn copy(from: &[u32], to: &mut [u32], reversed: bool) {
    match reversed {
        true => to.iter_mut().zip(from.iter().rev()).for_each(|(to, from)| *to = *from),
        false => to.copy_from_slice(from),
    }
}

/// Each strand in turn: the end by which it is entered, and where it goes in the array. Also returns
/// where each subtour ends.
fn follow<'a>(count: usize, strand: impl Fn(usize) -> Strand<'a>) -> (Vec<(u32, u32)>, Vec<usize>) {
    let mut plugged = vec![0_u32; 2 * count];
    for (strand, index) in (0..count).map(&strand).zip(0..) {
        plugged[strand.ports[0] as usize] = 2 * index;
        plugged[strand.ports[1] as usize] = 2 * index + 1;
    }
    let mut layout = Vec::with_capacity(count);
    let (mut used, mut ends, mut size) = (vec![false; count], Vec::new(), 0);
    for first in 0..count {
        let (mut entry, before) = (2 * first, size);
        while !std::mem::replace(&mut used[entry / 2], true) {
            let strand = strand(entry / 2);
            layout.push((entry as u32, size as u32));
            size += strand.nodes.len();
            entry = plugged[strand.ports[1 - entry % 2] as usize ^ 1] as usize;
        }
        if size > before {
            ends.push(size);
        }
    }
    (layout, ends)
}

/// The array's stretches one after another. Each goes from one place to another, in either direction,
/// and together they hold every place once.
///
/// The old array is used up from its end and shrinks, while the new one takes memory only where it has
/// been written. So a huge tour is never held twice.
pub fn rearrange(mut order: Vec<u32>, stretches: impl IntoIterator<Item = [u32; 2]>) -> Vec<u32> {
    /// How often the old array gives memory back.
    const SHRINKS: usize = 32;
    // Each stretch's lowest place, where the node from there goes, and whether it is reversed.
    let (mut moves, mut size) = (Vec::new(), 0);
    for [from, to] in stretches {
        moves.push((from.min(to), size + from.saturating_sub(to), from > to));
        size += from.abs_diff(to) + 1;
    }
    par::sort(&mut moves);
    let (mut new, step) = (vec![0; order.len()], order.len().div_ceil(SHRINKS));
    for (low, target, reversed) in moves.into_iter().rev() {
        while order.len() > low as usize {
            let first = order.len().saturating_sub(step).max(low as usize);
            let (skip, target) = (first - low as usize, target as usize);
            let len = order.len() - first;
            let to = if reversed { target + 1 - skip - len } else { target + skip };
            copy(&order[first..], &mut new[to..to + len], reversed);
            order.truncate(first);
            if order.capacity() >= first + step {
                order.shrink_to_fit();
            }
        }
    }
    new
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strands_are_followed_from_port_to_port() {
        let strand = |ports, nodes| Strand { ports, nodes };
        // Port 2 leads to port 3, which is the far end of the second strand. The third is a ring.
        let strands = [strand([1, 2], &[10, 11]), strand([0, 3], &[20, 21]), strand([4, 5], &[30])];
        let woven = Subtours::weave(strands.len(), |at| strands[at]);
        assert_eq!((woven.order, woven.ends), (vec![10, 11, 21, 20, 30], vec![4, 5]));
    }

    #[test]
    fn rearranging_agrees_with_copying_place_by_place() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (size, cuts) in [(1, 0), (2, 1), (100, 0), (1_000, 3), (1_000, 900)] {
            let mut borders: Vec<u32> =
                (0..cuts).map(|_| rng.u32(..size)).chain([0, size]).collect();
            borders.sort_unstable();
            borders.dedup();
            let mut stretches: Vec<_> = borders.windows(2).map(|at| [at[0], at[1] - 1]).collect();
            stretches.iter_mut().for_each(|ends| rng.shuffle(ends));
            rng.shuffle(&mut stretches);
            let places = |&[a, b]: &[u32; 2]| {
                (0..=a.abs_diff(b)).map(move |step| if a < b { a + step } else { a - step })
            };
            let expected: Vec<u32> = stretches.iter().flat_map(places).collect();
            assert_eq!(rearrange((0..size).collect(), stretches), expected);
        }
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
