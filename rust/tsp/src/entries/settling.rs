//! The best entries for a fixed order, as a shortest path through layers of vertices.
//!
//! This is the *cluster optimisation* of Fischetti, Salazar González and Toth (1997). It moves many
//! entries together, as annealing seldom does. Its time grows with the square of a layer's width. So a
//! layer first holds vertices from all round a contour, and then ever closer to its entry.

use super::ring::{Ring, Stopover};
use crate::source::Source;
use crate::support::stop::Stop;

/// A ring of up to so many closed contours, with no home and no ends, is tried from each vertex of its
/// last one. In a longer ring, that one entry counts for little.
const FEW: usize = 16;

/// Shortens the ring by its entries alone, with up to `width` vertices in a layer.
pub fn settle(ring: &mut Ring, width: u8, stop: &Stop) {
    let (order, width) = (ring.order(), usize::from(width));
    let longest = ring.contours.closed().map(|at| ring.contours.ways_in(at).len()).max();
    let mut spread = width;
    loop {
        let layers = Layers { ring, order: &order, width, spread };
        let anchors = if order.len() <= FEW { layers.size(order.len() - 1) } else { 1 };
        let paths = (0..anchors).filter_map(|anchor| layers.shortest_path(anchor, stop));
        let Some((_, choices)) = paths.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        let chosen = Vec::from_iter((0..order.len()).map(|at| layers.choice(at, choices[at])));
        order.iter().zip(chosen).for_each(|(&at, own)| ring.all[at] = own);
        if Some(spread) >= longest {
            return;
        }
        spread *= width / 2;
    }
}

/// A layer for each stopover along the ring. Its choice 0 is the present entry.
struct Layers<'a> {
    ring: &'a Ring<'a>,
    order: &'a [usize],
    width: usize,
    /// A layer's vertices are so close that this many would go round the contour.
    spread: usize,
}

impl Layers<'_> {
    /// The vertices at which a layer's contour may be entered: the first, and how many.
    fn vertices(&self, layer: usize) -> Option<(u32, usize)> {
        let at = Some(self.order[layer]).filter(|&at| self.ring.all[at].is_closed)?;
        let ways_in = self.ring.contours.ways_in(self.ring.tour[at] as usize);
        Some((ways_in.start, ways_in.len()))
    }

    fn size(&self, layer: usize) -> usize {
        self.vertices(layer).map_or(1, |(_, count)| count.min(self.width))
    }

    /// Choices lie after and before the present entry in turns.
    fn choice(&self, layer: usize, choice: usize) -> Stopover {
        let own = self.ring.all[self.order[layer]];
        let Some((first, count)) = self.vertices(layer) else { return own };
        let away = choice.div_ceil(2) * count.div_ceil(self.spread) % count;
        let entry =
            (own.entry as usize + if choice % 2 == 1 { away } else { count - away }) % count;
        let at = self.ring.source.position(first + entry as u32);
        Stopover { entry: entry as u32, ends: [at; 2], ..own }
    }

    /// The length and the choices of the shortest way round from a choice in the last layer. Gives
    /// nothing if it was stopped.
    fn shortest_path(&self, anchor: usize, stop: &Stop) -> Option<(f64, Vec<usize>)> {
        let last = self.order.len() - 1;
        // For each choice in the latest layer: where the pen goes up, and the shortest way there.
        let mut reached = vec![(self.choice(last, anchor).ends[1], 0.0)];
        let mut parents = vec![0_u8; self.order.len() * self.width];
        for (layer, parents) in parents.chunks_mut(self.width).enumerate() {
            (!stop.is_due()).then_some(())?;
            let reach = |choice: usize| {
                let [down, up] = self.choice(layer, choice).ends;
                let ways =
                    reached.iter().map(|&(from, length)| length + self.ring.travel(from, down));
                let (length, parent) =
                    ways.zip(0..).reduce(|a, b| if b.0 < a.0 { b } else { a })?;
                parents[choice] = parent;
                Some((up, length))
            };
            reached = (0..self.size(layer)).filter_map(reach).collect();
        }
        let mut choices = vec![anchor; self.order.len()];
        for layer in (1..=last).rev() {
            choices[layer - 1] = parents[layer * self.width + choices[layer]].into();
        }
        Some((reached[anchor].1, choices))
    }
}
