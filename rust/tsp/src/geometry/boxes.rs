//! Divides space into boxes that hold about as many points each, by the medians of a sample.
//!
//! Unlike ART's clusters, boxes are even in size, and a point that comes in no order finds its own
//! in a few nanoseconds. That suits the top level of a huge instance.

use super::Bounds;
use super::metric::Point;

/// Points below `at` on this axis go to the first child, and all others to the second.
#[derive(Clone, Copy)]
struct Split {
    axis: usize,
    at: f64,
}

pub struct Boxes {
    /// A complete binary tree: the children of `i` are `2i` and `2i + 1`. Its leaves come after it.
    splits: Vec<Split>,
    /// The box of each leaf that can be reached.
    labels: Vec<u16>,
    /// Where a box has no neighbour, it reaches to infinity.
    pub bounds: Vec<Bounds>,
}

impl Boxes {
    /// At most `count` boxes. There are fewer where many points coincide.
    pub fn learn(sample: &mut [Point], count: u16) -> Self {
        let leaves = usize::from(count).next_power_of_two();
        let mut boxes = Self {
            splits: vec![Split { axis: 0, at: f64::INFINITY }; leaves],
            labels: vec![0; leaves],
            bounds: Vec::new(),
        };
        let everywhere = Bounds { low: Bounds::EMPTY.high, high: Bounds::EMPTY.low };
        boxes.divide(1, sample, count.into(), everywhere);
        boxes
    }

    fn divide(&mut self, node: usize, sample: &mut [Point], count: usize, bounds: Bounds) {
        let Some(Split { axis, at }) = (count > 1).then(|| choose(sample, count)).flatten() else {
            let leaf = node << (self.labels.len().ilog2() - node.ilog2());
            self.labels[leaf - self.splits.len()] = self.bounds.len() as u16;
            return self.bounds.push(bounds);
        };
        self.splits[node] = Split { axis, at };
        let (below, above) = sample.split_at_mut(sample.partition_point(|point| point[axis] < at));
        let (mut lower, mut upper) = (bounds, bounds);
        (lower.high[axis], upper.low[axis]) = (at, at);
        self.divide(2 * node, below, count / 2, lower);
        self.divide(2 * node + 1, above, count - count / 2, upper);
    }

    /// The box that holds a point.
    #[inline]
    pub fn locate(&self, point: Point) -> u16 {
        let mut node = 1;
        while let Some(split) = self.splits.get(node) {
            node = 2 * node + usize::from(point[split.axis] >= split.at);
        }
        self.labels[node - self.splits.len()]
    }
}

/// Sorts the sample along the axis on which most of it is spread widest, and splits it for `count`
/// boxes. Equal points stay together.
fn choose(sample: &mut [Point], count: usize) -> Option<Split> {
    let spread = |axis: usize| {
        let mut values: Vec<f64> = sample.iter().map(|point| point[axis]).collect();
        values.sort_unstable_by(f64::total_cmp);
        // Outliers do not count, unless all other points agree.
        [values.len() / 10, 0].map(|skip| values[values.len() - 1 - skip] - values[skip])
    };
    let spreads = [0, 1, 2].map(spread);
    let axis = (1..3).fold(0, |best, axis| if spreads[axis] > spreads[best] { axis } else { best });
    sample.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
    let mut upper = sample[sample.len() * (count / 2) / count..].iter().map(|point| point[axis]);
    upper.find(|&at| at > sample[0][axis]).map(|at| Split { axis, at })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_share_a_lattice_evenly_and_keep_a_heap_whole() {
        let mut lattice: Vec<Point> =
            (0..600).map(|at| [f64::from(at % 30), f64::from(at / 30), 0.0]).collect();
        let (boxes, mut sizes) = (Boxes::learn(&mut lattice, 6), [0; 6]);
        for &point in &lattice {
            let label = usize::from(boxes.locate(point));
            assert_eq!(boxes.bounds[label].gap(point), [0.0; 3]);
            sizes[label] += 1;
        }
        assert!(sizes.iter().all(|size| (90..=115).contains(size)), "{sizes:?}");
        assert_eq!(Boxes::learn(&mut [[1.0; 3]; 50], 4).bounds.len(), 1);
    }
}
