//! The integer costs among a window's rows of a matrix.
//!
//! Neighbours and bridges come from scanning every pair, the only steps that take quadratic time.
//! So those read rows in order, and compare the caller's own numbers rather than integers.

use super::matrix::Matrix;
use super::{
    BRIDGES, FREE_END, LocalSource, Prices, RANGE_BITS, Site, Source, USUAL_BITS, quantise,
    spare_bits,
};
use crate::geometry::neighbours::{ABSENT, NEAREST, Neighbours};
use crate::support::node::{Cost, NO_NODE, Node, NodeMap};
use crate::support::stop::Stop;

pub struct MatrixPiece<'a> {
    matrix: Matrix<'a>,
    /// Each node's site, and whether the node is an exit.
    sites: NodeMap<(Site, bool)>,
    scale: f64,
}

/// A node as a scan sees it: a row of the matrix if it is an exit, or else a column.
#[derive(Clone, Copy)]
struct Line {
    node: Node,
    exit: bool,
    site: Site,
    /// Its place among the nodes that were asked about.
    index: u32,
    /// What the node adds to the entries of its row, and to those of its column.
    in_row: f64,
    in_column: f64,
}

impl<'a> MatrixPiece<'a> {
    pub fn new(matrix: Matrix<'a>, sites: &[Site], exits: &[bool]) -> Self {
        let exits = exits.iter().copied().chain(std::iter::repeat(false));
        Self { scale: scale(&matrix), sites: sites.iter().copied().zip(exits).collect(), matrix }
    }

    /// Entries, then exits, each in the matrix's order. A symmetric matrix has only entries.
    fn lines(&self, nodes: impl Iterator<Item = Node>, prices: Prices) -> Vec<Line> {
        let line = |(node, index)| {
            let ((site, exit), penalty) = (self.sites[node], prices.penalties[node] as f64);
            let (penalty, height) = (penalty / self.scale, self.matrix.height(site));
            Line { node, exit, site, index, in_row: penalty + height, in_column: penalty - height }
        };
        let mut lines: Vec<Line> = nodes.zip(0..).map(line).collect();
        lines.retain(|line| line.site != FREE_END);
        lines.sort_unstable_by_key(|line| (line.exit, line.site));
        lines
    }

    /// For each of `nodes`, its best neighbours in `count` different groups, other than its own.
    fn scan(
        &self,
        nodes: &[Node],
        group: impl Fn(Node) -> Node,
        count: usize,
        prices: Prices,
        stop: &Stop,
    ) -> Vec<Nearest> {
        let lines = self.lines(nodes.iter().copied(), prices);
        let entries = lines.partition_point(|line| !line.exit);
        let mut lists = vec![[Offer::NONE; NEAREST]; nodes.len()];
        // Apart from the lines, so that the innermost loop reads little.
        let columns: Vec<(Site, Node, f64)> =
            lines.iter().map(|to| (to.site, group(to.node), to.in_column)).collect();
        let mut limits = vec![f64::MAX; lines.len()];
        let first = if prices.exits.is_empty() { 0 } else { entries };
        for (at, from) in lines.iter().enumerate().skip(first).take_while(|_| !stop.is_due()) {
            let (row, own_group, mut own_limit) =
                (self.matrix.row(from.site), group(from.node), f64::MAX);
            let others = columns[..at.min(entries)].iter().zip(&mut limits).zip(&lines);
            for ((&(site, group, in_column), limit), to) in others {
                let weight = row[site as usize] + (from.in_row + in_column);
                if ((weight <= own_limit) | (weight <= *limit)) & (group != own_group)
                    && to.node != prices.mates[from.node]
                {
                    // A scrambled index breaks ties, or equal costs would send all to the same few.
                    let tie = (from.index ^ to.index).wrapping_mul(0x9E37_79B1);
                    let offer = Offer { weight, tie, index: to.index, group };
                    own_limit = offer.make(&mut lists[from.index as usize][..count]);
                    *limit = Offer { index: from.index, group: own_group, ..offer }
                        .make(&mut lists[to.index as usize][..count]);
                }
            }
            limits[at] = own_limit;
        }
        lists
    }
}

impl LocalSource for MatrixPiece<'_> {
    #[inline]
    fn cost(&self, a: Node, b: Node) -> Cost {
        let ((a, _), (b, backwards)) = (self.sites[a], self.sites[b]);
        let (from, to) = if backwards { (b, a) } else { (a, b) };
        quantise(self.matrix.cost(from, to), self.scale)
    }

    fn scale(&self) -> f64 {
        self.scale
    }

    fn is_free_end(&self, node: Node) -> bool {
        self.sites[node].0 == FREE_END
    }

    fn is_metric(&self) -> bool {
        false
    }

    fn neighbours(&self, nodes: &[Node], prices: Prices, stop: &Stop) -> Vec<Neighbours> {
        let found = |list: &Nearest| Neighbours {
            nearest: list.map(|offer| offer.index),
            ..Neighbours::NONE
        };
        self.scan(nodes, |node| node, NEAREST, prices, stop).iter().map(found).collect()
    }

    fn bridges(&self, groups: &NodeMap<Node>, prices: Prices, stop: &Stop) -> Vec<[Node; 2]> {
        let nodes: Vec<Node> = (0..self.sites.len() as Node).collect();
        let others = nodes
            .iter()
            .filter(|&&node| groups[node] == node && !self.is_free_end(node))
            .count()
            .saturating_sub(1);
        if others == 0 {
            return Vec::new();
        }
        let lists = self.scan(&nodes, |node| groups[node], others.min(BRIDGES), prices, stop);
        let edges = |(&node, list): (&Node, Nearest)| {
            list.into_iter()
                .filter(|offer| offer.index != ABSENT)
                .map(move |offer| [node, offer.index as Node])
        };
        nodes.iter().zip(lists).flat_map(edges).collect()
    }
}

/// A node's best neighbours so far, best first.
type Nearest = [Offer; NEAREST];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Offer {
    weight: f64,
    tie: u32,
    index: u32,
    group: Node,
}

impl Offer {
    const NONE: Self = Self { weight: f64::MAX, tie: u32::MAX, index: ABSENT, group: NO_NODE };

    /// Enters a list, in place of the last or of a worse one of its group. Returns the weight that
    /// the next must not exceed.
    fn make(self, list: &mut [Self]) -> f64 {
        let last = list.len() - 1;
        if self < list[last] {
            let ousted = list.iter().position(|held| held.group == self.group).unwrap_or(last);
            if self < list[ousted] {
                let place = list.iter().filter(|&&held| held < self).count();
                list.copy_within(place..ousted, place + 1);
                list[place] = self;
            }
        }
        list[last].weight
    }
}

/// A scale that fits the large entries if it can, and resolves the small ones in any case.
fn scale(matrix: &Matrix) -> f64 {
    /// Enough rows to find the order of magnitude.
    const SAMPLED_ROWS: usize = 64;
    let (size, mut largest, mut smallest) = (matrix.size(), 0.0_f64, Vec::new());
    for row in (0..size).step_by(size.div_ceil(SAMPLED_ROWS)) {
        let entries =
            (0..size).filter(|&to| to != row).map(|to| matrix.cost(row as Site, to as Site).abs());
        let entries = entries.filter(|&entry| entry > 0.0 && entry.is_finite());
        largest = entries.clone().fold(largest, f64::max);
        smallest.extend(entries.reduce(f64::min));
    }
    smallest.sort_by(f64::total_cmp);
    let typical = smallest.get(smallest.len() / 4).copied().unwrap_or(1.0);
    let bits = spare_bits(RANGE_BITS - 2, largest.max(typical));
    2f64.powi(bits.max(spare_bits(USUAL_BITS, typical)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scans_agree_with_sorting_every_pair() {
        const SIZE: usize = 40;
        let mut rng = fastrand::Rng::with_seed(0);
        let drawn: Vec<f64> = (0..SIZE * SIZE).map(|_| rng.u8(..30).into()).collect();
        let mirrored = (0..SIZE * SIZE).map(|at| drawn[at] + drawn[at % SIZE * SIZE + at / SIZE]);
        for (entries, directed) in [(mirrored.collect(), false), (drawn.clone(), true)] {
            let nodes: Vec<Node> = (0..(SIZE as Node) << Node::from(directed)).collect();
            let sites = Vec::from_iter(nodes.iter().map(|&n| Site::from(n) >> u32::from(directed)));
            let exits = Vec::from_iter(nodes.iter().filter(|_| directed).map(|n| n % 2 == 1));
            let piece = MatrixPiece::new(Matrix::new(entries, SIZE).unwrap(), &sites, &exits);
            let penalty = |_| i64::from(rng.i8(-5..5)) * piece.scale as i64;
            let penalties = &nodes.iter().map(penalty).collect();
            let mates = &nodes.iter().map(|n| if directed { n ^ 1 } else { NO_NODE }).collect();
            let (prices, stop) = (Prices { penalties, mates, exits: &exits }, Stop::default());
            let cost = |a: Node, b: Node| match mates[a] == b {
                true => Cost::MIN,
                false => piece.cost(a, b) + penalties[a] + penalties[b],
            };
            let pairs = nodes.iter().flat_map(|&a| nodes.iter().map(move |&b| (a, b)));
            let mut pairs: Vec<_> =
                pairs.filter(|&(a, b)| a != b && (!directed || a % 2 != b % 2)).collect();
            pairs.sort_by_key(|&(a, b)| cost(a, b));

            for (&a, found) in nodes.iter().zip(piece.neighbours(&nodes, prices, &stop)) {
                let free = pairs.iter().filter(|pair| pair.0 == a && pair.1 != mates[a]);
                let least: Vec<_> = free.map(|&(a, b)| cost(a, b)).take(NEAREST).collect();
                assert_eq!(found.nearest.map(|b| cost(a, b as Node)), least[..]);
            }
            // With three groups, each node gets its cheapest edge into each of the other two.
            let groups: NodeMap<Node> = nodes.iter().map(|node| (node / 2 % 3) * 2).collect();
            let bridges = piece.bridges(&groups, prices, &stop);
            assert_eq!(bridges.len(), 2 * nodes.len());
            for [a, b] in bridges {
                let least = pairs.iter().find(|pair| pair.0 == a && groups[pair.1] == groups[b]);
                assert_eq!(least.map(|&(a, b)| cost(a, b)), Some(cost(a, b)));
            }
        }
    }
}
