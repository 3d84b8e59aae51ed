//! A sequential exchange of two or three edges, within one route or between several. It moves a city
//! or a stretch of any length, swaps two tails, or turns a stretch round.
//!
//! ```text
//! depot - a x b - - c x d - depot        depot - a - d - depot                x is removed
//! depot - - e x f - - - - - depot        depot - - e - b - - c - f - - - - - depot
//! ```

use arrayvec::ArrayVec;

use super::routes::{Place, Routes, Stretch};

/// One removed edge. The chain of new edges enters it at one end and leaves at the other.
#[derive(Clone, Copy)]
pub struct Cut {
    pub edge: Place,
    /// 0 if the chain enters at the earlier stop, and 1 if at the later.
    pub entry: u32,
    /// The cost of the new edge that enters.
    pub link: f64,
}

impl Cut {
    pub fn end(&self, side: u32) -> Place {
        Place { stop: self.edge.stop + side, ..self.edge }
    }
}

/// A route after an exchange.
pub struct Rebuilt {
    /// The route that it replaces.
    pub number: u32,
    pub length: f64,
    pub stretches: ArrayVec<Stretch, 4>,
}

/// The routes that an exchange makes, unless it leaves a subtour. If they are `oriented`, none may
/// run from one start to another.
pub fn outcome(routes: &Routes, cuts: &[Cut], oriented: bool) -> Option<ArrayVec<Rebuilt, 3>> {
    // What is left between one end of a cut and the next cut on that side, or else the route's end.
    let beyond = |cut: usize, side: u32| {
        let Place { route, stop } = cuts[cut].edge;
        let distance = |other: &usize| match side {
            0 => stop.wrapping_sub(cuts[*other].edge.stop),
            _ => cuts[*other].edge.stop.wrapping_sub(stop),
        };
        let others =
            (0..cuts.len()).filter(|&other| other != cut && cuts[other].edge.route == route);
        let next = others.filter(|other| (distance(other) as i32) > 0).min_by_key(distance);
        let last = routes.all[route as usize].stops.len() as u32 - 1;
        let to = next.map_or(side * last, |next| cuts[next].edge.stop + 1 - side);
        (Stretch { route, from: stop + side, to, link: 0.0 }, next)
    };
    // The other end of the new edge at one end of a cut, and its cost.
    let across = |cut: usize, side: u32| {
        if side == cuts[cut].entry {
            let before = (cut + cuts.len() - 1) % cuts.len();
            (before, 1 - cuts[before].entry, cuts[cut].link)
        } else {
            let after = (cut + 1) % cuts.len();
            (after, cuts[after].entry, cuts[after].link)
        }
    };
    let (mut rebuilt, mut traced) = (ArrayVec::<Rebuilt, 3>::new(), [[false; 2]; 3]);
    for (first_side, first) in (0..2).flat_map(|side| (0..cuts.len()).map(move |cut| (side, cut))) {
        if traced[first][first_side as usize] {
            continue;
        }
        let (outer, None) = beyond(first, first_side) else { continue };
        let mut stretches =
            ArrayVec::from_iter([Stretch { from: outer.to, to: outer.from, ..outer }]);
        let (mut cut, mut side) = (first, first_side);
        loop {
            traced[cut][side as usize] = true;
            let link;
            (cut, side, link) = across(cut, side);
            traced[cut][side as usize] = true;
            let (stretch, next) = beyond(cut, side);
            stretches.push(Stretch { link, ..stretch });
            let Some(next) = next else { break };
            (cut, side) = (next, 1 - side);
        }
        (!oriented || side == 1).then_some(())?;
        let is_free = |number: &u32| rebuilt.iter().all(|other| other.number != *number);
        let number =
            [outer.route].into_iter().chain(cuts.iter().map(|cut| cut.edge.route)).find(is_free)?;
        let length = stretches.iter().map(|&stretch| routes.length_of(stretch)).sum();
        rebuilt.push(Rebuilt { number, length, stretches });
    }
    traced[..cuts.len()].as_flattened().iter().all(|&done| done).then_some(rebuilt)
}
