//! Chained Lin-Kernighan: kick the tour with a double bridge, search again, keep the result
//! unless it is longer (Martin, Otto and Felten 1991).
//!
//! ```text
//! A B C D  ->  A D C B        four edges change, and no piece turns round
//! ```

use fastrand::Rng;

use super::Descent;
use crate::search::costs::FIXED;
use crate::search::tour::{Span, Tour};
use crate::support::node::Node;

/// The longest piece of a kick along the tour. Longer ones disturb more, and take longer to mend.
const PIECE: usize = 30;
/// Steps of the walk that finds the edges of a kick across the tour.
const WALK: usize = 20;
/// Kicks between two looks at the stop signal.
const POLL: usize = 64;

/// Kicks a locally optimal tour `count` times, the first few of them at its worst edges.
pub fn chain(tour: &mut Tour, descent: &mut Descent, count: usize, rng: &mut Rng) {
    if count == 0 {
        return;
    }
    let mut settled = tour.links.clone();
    let excess = |node: Node| {
        let [left, right] = tour.link_costs[node];
        descent.candidates.of(node).get(1).map_or(0, |second| left.max(right) - second.cost)
    };
    let mut worst: Vec<Node> = descent.costs.nodes().collect();
    worst.sort_by_cached_key(|&node| -excess(node));
    // After about this many, the worst edges have had their chance.
    let aimed = tour.len() / 10;
    descent.journal.recording = true;
    for kick in 0..count {
        if kick % POLL == 0 && descent.stop.is_due() {
            break;
        }
        // The chance of a node falls with its rank, so that every scale of fault gets its share.
        let rank = if kick < aimed {
            (aimed as f32).powf(rng.f32()) as usize - 1
        } else {
            rng.usize(..worst.len())
        };
        let Some(cuts) = choose_cuts(tour, descent, worst[rank], kick % 2 == 0, rng) else {
            continue;
        };
        let [last, first] =
            [0, 1].map(|step| cuts.map(|cut| tour.order[tour.wrap(cut as i32 + step)]));
        let change = |i: usize| {
            tour.cost(last[i], first[i]) - descent.costs.get(last[i], first[(i + 2) % 4])
        };
        let gain: i128 = (0..4).map(change).map(i128::from).sum();
        let spans = [3, 2, 1, 0].map(|i| Span {
            start: tour.wrap(cuts[i] as i32 + 1) as u32,
            len: tour.wrap(cuts[(i + 1) % 4] as i32 - cuts[i] as i32) as u32,
            reversed: false,
        });
        descent.apply(tour, &spans);
        // An edge that the settled tour has was searched from before, to no avail.
        if gain + descent.settle(tour, |a, b| !settled[a].contains(&b)) >= 0 {
            descent.journal.touched.iter().for_each(|&node| settled[node] = tour.links[node]);
        } else {
            tour.undo(descent.costs, &mut descent.journal);
        }
        descent.journal.clear();
    }
    descent.journal.recording = false;
}

/// Four rising places, each before a free edge: near in the tour if `along`, else near in space.
fn choose_cuts(
    tour: &Tour,
    descent: &Descent,
    mut node: Node,
    along: bool,
    rng: &mut Rng,
) -> Option<[usize; 4]> {
    let nodes = tour.len();
    let way = if rng.bool() { 1 } else { nodes - 1 };
    let mut cuts = [0; 4].map(|_| {
        let next = tour.beside(node, 1);
        let cut =
            usize::from(tour.places[if tour.cost(node, next) == FIXED { next } else { node }]);
        if along {
            node =
                tour.order[(usize::from(tour.places[node]) + way * rng.usize(1..=PIECE)) % nodes];
        } else {
            for _ in 0..WALK {
                node = rng.choice(descent.candidates.of(node)).map_or(node, |next| next.to);
            }
        }
        cut
    });
    cuts.sort_unstable();
    cuts.is_sorted_by(|a, b| a < b).then_some(cuts)
}
