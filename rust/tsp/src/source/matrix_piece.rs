//! The integer costs among a window's rows of a matrix.
//!
//! Neighbours and bridges come from scanning every pair, the only steps that take quadratic time.
//! So those read rows in order, and compare the caller's own numbers rather than integers.

use super::matrix::Matrix;
use super::{FREE_END, LocalSource, MISSING, Prices, RANGE_BITS, Site, Source, spare_bits};
use crate::geometry::neighbours::{ABSENT, NEAREST, Neighbours};
use crate::spanning::prim;
use crate::support::node::{Cost, Node, NodeMap};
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
    penalty: f64,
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
            Line { node, exit, site, index, penalty: penalty / self.scale }
        };
        let mut lines: Vec<Line> = nodes.zip(0..).map(line).collect();
        lines.retain(|line| line.site != FREE_END);
        lines.sort_unstable_by_key(|line| (line.exit, line.site));
        lines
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
        let lines = self.lines(nodes.iter().copied(), prices);
        let entries = lines.partition_point(|line| !line.exit);
        let mut lists = vec![[(f64::MAX, u32::MAX, ABSENT); NEAREST]; nodes.len()];
        let mut limits = vec![f64::MAX; lines.len()];
        let first = if prices.exits.is_empty() { 0 } else { entries };
        for (at, from) in lines.iter().enumerate().skip(first).take_while(|_| !stop.is_due()) {
            let (row, mate, mut own) =
                (self.matrix.row(from.site), prices.mates[from.node], f64::MAX);
            for (to, limit) in lines[..at.min(entries)].iter().zip(&mut limits) {
                let weight = row[to.site as usize] + (from.penalty + to.penalty);
                if ((weight <= own) | (weight <= *limit)) && to.node != mate {
                    own = offer(&mut lists[from.index as usize], weight, from.index, to.index);
                    *limit = offer(&mut lists[to.index as usize], weight, to.index, from.index);
                }
            }
            limits[at] = own;
        }
        let found =
            |list: &Nearest| Neighbours { nearest: list.map(|item| item.2), ..Neighbours::NONE };
        lists.iter().map(found).collect()
    }

    /// A minimum spanning forest that holds every fixed edge, as pairs of a node and its parent.
    fn bridges(&self, prices: Prices, stop: &Stop) -> Vec<[Node; 2]> {
        let weights_from = |from: Line| {
            let (row, mate) = (self.matrix.row(from.site), prices.mates[from.node]);
            let entered = !prices.exits.is_empty() && !from.exit;
            move |to: &Line| {
                let entry = match (entered, to.exit) {
                    _ if to.node == mate => f64::NEG_INFINITY,
                    (false, false) => row[to.site as usize],
                    (true, true) => self.matrix.cost(to.site, from.site),
                    _ => f64::INFINITY,
                };
                entry + (from.penalty + to.penalty)
            }
        };
        let (lines, mut edges) = (self.lines(0..self.sites.len() as Node, prices), Vec::new());
        prim::span(lines, weights_from, stop, |parent, line, _| {
            edges.push([line.node, parent.node])
        });
        edges
    }
}

/// The nearest nodes so far: each one's weight, what breaks its ties, and its index.
type Nearest = [(f64, u32, u32); NEAREST];

/// Offers `other` to the list of `own`, and returns the weight that the next must not exceed.
fn offer(list: &mut Nearest, weight: f64, own: u32, other: u32) -> f64 {
    // Ties are broken by a scrambled index, or equal costs would send every node to the same few.
    let item = (weight, (own ^ other).wrapping_mul(0x9E37_79B1), other);
    if item < list[NEAREST - 1] {
        let place = list.iter().filter(|&&held| held < item).count();
        list.copy_within(place..NEAREST - 1, place + 1);
        list[place] = item;
    }
    list[NEAREST - 1].0
}

/// A scale that fits the large entries if it can, and resolves the small ones in any case.
fn scale(matrix: &Matrix) -> f64 {
    /// Enough rows to find the order of magnitude.
    const SAMPLED_ROWS: usize = 64;
    /// A typical row's least entry keeps at least this many bits.
    const SMALL_ENTRY_BITS: i32 = 14;
    let (size, mut largest, mut smallest) = (matrix.size(), 0.0_f64, Vec::new());
    for row in (0..size).step_by(size.div_ceil(SAMPLED_ROWS)) {
        let entries = (0..size).filter(|&to| to != row).map(|to| matrix.row(row as Site)[to].abs());
        let entries = entries.filter(|&entry| entry > 0.0 && entry.is_finite());
        largest = entries.clone().fold(largest, f64::max);
        smallest.extend(entries.reduce(f64::min));
    }
    smallest.sort_by(f64::total_cmp);
    let typical = smallest.get(smallest.len() / 4).copied().unwrap_or(1.0);
    let bits = spare_bits(RANGE_BITS - 2, largest.max(typical));
    2f64.powi(bits.max(spare_bits(SMALL_ENTRY_BITS, typical)))
}

/// Scales an entry. Huge ones, as written for "no road", keep their order on a logarithmic scale.
#[inline]
fn quantise(entry: f64, scale: f64) -> Cost {
    const LIMIT: f64 = (1_u64 << RANGE_BITS) as f64;
    let scaled = entry * scale;
    if scaled.abs() <= LIMIT {
        scaled as Cost
    } else if entry == f64::INFINITY {
        MISSING
    } else {
        // A float's bits grow as its logarithm. Shifted so, the largest stays far below MISSING.
        let excess = (scaled.abs().to_bits() - LIMIT.to_bits()) >> 17;
        (LIMIT as Cost + excess as Cost) * scaled.signum() as Cost
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::node::NO_NODE;
    use crate::support::union_find::UnionFind;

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
            let mut trees = UnionFind::new(nodes.len());
            pairs.retain(|&(a, b)| trees.unite(a.into(), b.into()));
            let mut found =
                Vec::from_iter(piece.bridges(prices, &stop).iter().map(|e| cost(e[0], e[1])));
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(pairs.iter().map(|&(a, b)| cost(a, b))));
        }
    }
}
