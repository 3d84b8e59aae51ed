//! Or-LK: Lin and Kernighan's (1973) variable-depth search, with Or steps.
//!
//! Removing an edge leaves a path from a moving *head* to a fixed *anchor*. A step adds an edge
//! from the head to a candidate `c`, and removes edges so that there is a path again:
//!
//! ```text
//! before    head ... x y ... p c n ... anchor
//! 2-opt     p ... y x ... head c n ... anchor            adds head-c, removes p-c
//! Or, turn  x ... head c ... y n ... anchor              adds head-c and y-n, removes c-n and x-y
//! Or, swap  y ... c head ... x n ... anchor              adds head-c and x-n, removes c-n and x-y
//! ```
//!
//! The path is a short list of pieces of the unchanged array, so nothing moves until a gain is
//! found. Only edges inside a piece are removed, so no added edge is ever taken back.

use super::candidates::Candidates;
use super::costs::{Costs, FIXED};
use super::node::{Cost, Node};
use super::tour::{Span, Tour};

/// The most alternatives tried at any step.
const MAX_BREADTH: usize = 5;

/// Sixteenths of the head's distance from the anchor that count against a step. Without that pull,
/// a search from a long edge wanders off on its large gain, and the edge stays.
const PULL: Cost = 6;

/// How far the search for one move goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Reach {
    /// The most steps in a move.
    pub depth: u16,
    /// Alternatives tried at the first steps; after those, one.
    pub breadth: [u8; 3],
    /// The local units by which a chain must be ahead to go on. More saves time, and misses gains.
    pub margin: f32,
}

impl Reach {
    /// The reach from an edge that is `excess` local units dearer than it could be.
    /// A long edge takes many steps to walk off, so its search is deep and narrow.
    fn for_edge(self, excess: f32) -> Self {
        const STEPS_PER_UNIT: f32 = 5.0;
        const DEEPEST: u16 = 60;
        const LONG: f32 = 3.0;
        let depth = (f32::from(self.depth) + STEPS_PER_UNIT * excess) as u16;
        Self {
            depth: depth.min(DEEPEST).max(self.depth),
            breadth: if excess > LONG { [2, 2, 1] } else { self.breadth },
            ..self
        }
    }
}

/// A stretch of the tour, in ranks counted from the first head; `from` is nearer the present head.
#[derive(Clone, Copy, Default)]
struct Piece {
    from: i32,
    to: i32,
}

impl Piece {
    #[inline(always)]
    fn holds(self, rank: i32) -> bool {
        ((rank - self.from) as i64) * ((rank - self.to) as i64) <= 0
    }

    /// Which way ranks run from head to anchor.
    #[inline(always)]
    fn way(self) -> i32 {
        (self.to - self.from) >> 31 | 1
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }
}

/// Where the path is cut: in which piece, and the rank on the head's side of the cut.
#[derive(Clone, Copy, Default)]
struct Cut {
    piece: u16,
    rank: u16,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    TwoOpt,
    Turn,
    Swap,
}

#[derive(Clone, Copy, Default)]
struct Step {
    /// Removed minus added cost so far, the closing edge aside.
    gain: Cost,
    /// What orders the alternatives.
    merit: Cost,
    head: Node,
    kind: Kind,
    /// The cut beside the candidate, and for an Or step the cut that reopens the cycle.
    cuts: [Cut; 2],
}

/// The most promising steps, best first.
struct Shortlist {
    steps: [Step; MAX_BREADTH],
    len: usize,
    room: usize,
}

impl Shortlist {
    #[inline(always)]
    fn offer(&mut self, step: Step) {
        if self.len == self.room {
            if step.merit <= self.steps[self.len - 1].merit {
                return;
            }
            self.len -= 1;
        }
        let mut at = self.len;
        while at > 0 && self.steps[at - 1].merit < step.merit {
            self.steps[at] = self.steps[at - 1];
            at -= 1;
        }
        self.steps[at] = step;
        self.len += 1;
    }
}

/// The search for one improving move.
struct Probe<'a> {
    tour: &'a Tour,
    costs: &'a Costs<'a>,
    candidates: &'a Candidates,
    /// The paths of all levels, one after another.
    pieces: &'a mut Vec<Piece>,
    /// The path of the best move so far.
    best: &'a mut Vec<Piece>,
    best_gain: Cost,
    margin: Cost,
    anchor: Node,
    /// The place of rank 0, and which way ranks run along the array.
    origin: i32,
    way: i32,
    reach: Reach,
}

impl Probe<'_> {
    #[inline(always)]
    fn rank(&self, node: Node) -> i32 {
        let rank = (i32::from(self.tour.places[node]) - self.origin) * self.way;
        rank + (self.tour.len() as i32 & (rank >> 31))
    }

    #[inline(always)]
    fn merit(&self, gain: Cost, head: Node) -> Cost {
        gain - (self.costs.plain(head, self.anchor) >> 4) * PULL
    }

    /// Tries steps from the path that starts at `pieces[path]`, until one chain of them has gained.
    fn extend(&mut self, level: usize, path: usize, head: Node, gain: Cost) {
        let room = self
            .reach
            .breadth
            .get(level)
            .map_or(1, |&room| usize::from(room).clamp(1, MAX_BREADTH));
        let mut shortlist = Shortlist { steps: [Step::default(); MAX_BREADTH], len: 0, room };
        self.list_steps(path, head, gain, &mut shortlist);
        let end = self.pieces.len();
        for step in &shortlist.steps[..shortlist.len] {
            let closed = step.gain - self.costs.get(step.head, self.anchor);
            let cheapest = self.candidates.of(step.head).first();
            let floor = self.best_gain.max(closed) + self.margin;
            let goes_on = level + 1 < usize::from(self.reach.depth)
                && cheapest.is_some_and(|next| step.gain - next.cost > floor);
            if closed > self.best_gain || goes_on {
                self.take(path, step);
            }
            if closed > self.best_gain {
                self.best_gain = closed;
                self.best.clear();
                self.best.extend_from_slice(&self.pieces[end..]);
            }
            if goes_on {
                self.extend(level + 1, end, step.head, step.gain);
            }
            self.pieces.truncate(end);
            if self.best_gain > 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn list_steps(&self, path: usize, head: Node, gain: Cost, shortlist: &mut Shortlist) {
        let (tour, pieces) = (self.tour, &self.pieces[path..]);
        let floor = self.best_gain + self.margin;
        let cut = |piece: usize, rank: i32| Cut { piece: piece as u16, rank: rank as u16 };
        for first in self.candidates.of(head) {
            let gain = gain - first.cost;
            if gain <= floor {
                break;
            }
            if tour.has_edge(head, first.to) {
                continue;
            }
            let rank = self.rank(first.to);
            let index = pieces.iter().position(|piece| piece.holds(rank)).unwrap_or(0);
            let (piece, way) = (pieces[index], pieces[index].way());
            if rank != piece.from {
                let head = tour.beside(first.to, -way * self.way);
                let gain = gain + tour.cost(first.to, head);
                if gain > FIXED / 2 {
                    let cuts = [cut(index, rank - way); 2];
                    shortlist.offer(Step {
                        gain,
                        merit: self.merit(gain, head),
                        head,
                        kind: Kind::TwoOpt,
                        cuts,
                    });
                }
            }
            if rank == piece.to {
                continue;
            }
            let loose = tour.beside(first.to, way * self.way);
            let gain = gain + tour.cost(first.to, loose);
            let last = Piece { to: rank, ..piece };
            for second in self.candidates.of(loose) {
                let gain = gain - second.cost;
                if gain <= floor {
                    break;
                }
                let inner_rank = self.rank(second.to);
                let earlier = || pieces[..index].iter().position(|piece| piece.holds(inner_rank));
                let found = if last.holds(inner_rank) { Some(index) } else { earlier() };
                let Some(inner) = found.filter(|_| !tour.has_edge(loose, second.to)) else {
                    continue;
                };
                let (piece, way) = (pieces[inner], pieces[inner].way());
                for (kind, side, end) in [(Kind::Turn, -1, piece.from), (Kind::Swap, 1, piece.to)] {
                    let head = tour.beside(second.to, side * way * self.way);
                    let gain = gain + tour.cost(second.to, head);
                    if inner_rank != end && gain > FIXED / 2 {
                        let cuts = [cut(index, rank), cut(inner, inner_rank + side.min(0) * way)];
                        shortlist.offer(Step {
                            gain,
                            merit: self.merit(gain, head),
                            head,
                            kind,
                            cuts,
                        });
                    }
                }
            }
        }
    }

    /// Appends the path that `step` makes of the last one.
    #[inline(always)]
    fn take(&mut self, path: usize, step: &Step) {
        let old_len = self.pieces.len() - path;
        let added = if step.kind == Kind::TwoOpt { 1 } else { 2 };
        self.pieces.resize(path + 2 * old_len + added, Piece::default());
        let (old, new) = self.pieces[path..].split_at_mut(old_len);
        let split = |piece: Piece, cut: Cut| {
            let rank = i32::from(cut.rank);
            (Piece { to: rank, ..piece }, Piece { from: rank + piece.way(), ..piece })
        };
        let [outer, inner] = step.cuts.map(|cut| usize::from(cut.piece));
        let (near, far) = split(old[outer], step.cuts[0]);
        let (front, rest) = new.split_at_mut(outer + added);
        rest[0] = far;
        rest[1..].iter_mut().zip(&old[outer + 1..]).for_each(|(new, old)| *new = *old);
        let piece = |index: usize| if index == outer { near } else { old[index] };
        if step.kind == Kind::TwoOpt {
            (0..=outer).for_each(|index| front[outer - index] = piece(index).reversed());
            return;
        }
        let (x, y) = split(piece(inner), step.cuts[1]);
        for index in 0..=inner {
            let piece = if index == inner { x } else { old[index] };
            match step.kind {
                Kind::Turn => front[inner - index] = piece.reversed(),
                _ => front[outer - inner + 1 + index] = piece,
            }
        }
        for index in inner..=outer {
            let piece = if index == inner { y } else { piece(index) };
            match step.kind {
                Kind::Turn => front[inner + 1 + outer - index] = piece.reversed(),
                _ => front[index - inner] = piece,
            }
        }
    }
}

/// The buffers of the search.
pub struct Search {
    reach: Reach,
    pieces: Vec<Piece>,
    best: Vec<Piece>,
}

impl Search {
    pub fn new(reach: Reach) -> Self {
        Self { reach, pieces: Vec::new(), best: Vec::new() }
    }

    /// Looks for a move that removes the edge behind `head`, where `way` is forwards along the
    /// array. Returns its gain, and if that is positive leaves the new tour in `spans`.
    pub fn find(
        &mut self,
        tour: &Tour,
        (costs, candidates): (&Costs, &Candidates),
        head: Node,
        way: i32,
        spans: &mut Vec<Span>,
    ) -> Cost {
        let anchor = tour.beside(head, -way);
        let opening = tour.cost(head, anchor);
        // A narrow search does not bother with one of the two cheapest edges at a node.
        if candidates
            .of(head)
            .get(usize::from(self.reach.breadth[0] < 3))
            .is_none_or(|cheapest| cheapest.cost >= opening)
        {
            return 0;
        }
        self.pieces.clear();
        self.pieces.push(Piece { from: 0, to: tour.len() as i32 - 1 });
        let origin = i32::from(tour.places[head]);
        let excess = (opening - candidates.of(head)[0].cost) as f32 / candidates.units[head];
        let mut probe = Probe {
            tour,
            costs,
            candidates,
            pieces: &mut self.pieces,
            best: &mut self.best,
            best_gain: 0,
            margin: (self.reach.margin * candidates.units[head]) as Cost,
            anchor,
            origin,
            way,
            reach: self.reach.for_edge(excess),
        };
        probe.extend(0, 0, head, opening);
        let gain = probe.best_gain;
        if gain > 0 {
            spans.clear();
            spans.extend(self.best.iter().map(|piece| Span {
                start: tour.wrap(origin + (piece.from * way).min(piece.to * way)) as u32,
                len: piece.from.abs_diff(piece.to) + 1,
                reversed: piece.way() != way,
            }));
        }
        gain
    }
}
