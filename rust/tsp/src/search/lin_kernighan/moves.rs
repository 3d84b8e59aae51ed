//! One move of Lin and Kernighan's (1973) variable-depth search, built of 2-opt and Or steps.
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
//! The path is a short list of segments of the unchanged array, so nothing moves until a gain is
//! found. Only edges inside a segment are removed, so no added edge is ever taken back.

use crate::search::candidates::Candidates;
use crate::search::costs::{Costs, FIXED};
use crate::search::parameters::Backtracking;
use crate::search::tour::{Span, Tour};
use crate::support::node::{Cost, Node};

/// The most alternatives tried at any step.
const MAX_BREADTH: usize = 5;

/// Sixteenths of the head's distance from the anchor that count against a step. Without that pull,
/// a search from a long edge wanders off on its large gain, and the edge stays.
const PULL: Cost = 6;

impl Backtracking {
    /// The limits of a search from an edge that is `excess` local units dearer than it could be.
    /// A long edge takes many steps to walk off, so its search is deep and narrow.
    fn for_edge(self, excess: f32) -> Self {
        /// A step brings the head about a fifth of a unit nearer the anchor.
        const STEPS_PER_UNIT: f32 = 5.0;
        /// Each step adds a segment to the path, so time grows with the square of the depth.
        const DEEPEST: u16 = 60;
        /// From this excess on, nearly every first step gains, and trying many only wastes time.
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
struct Segment {
    from: i32,
    to: i32,
}

impl Segment {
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

/// Where the path is cut: in which segment, and the rank on the head's side of the cut.
#[derive(Clone, Copy, Default)]
struct Break {
    segment: u16,
    rank: u16,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum StepKind {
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
    kind: StepKind,
    /// The cut beside the candidate, and for an Or step the cut that reopens the cycle.
    cuts: [Break; 2],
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
    segments: &'a mut Vec<Segment>,
    /// The path of the best move so far.
    best: &'a mut Vec<Segment>,
    best_gain: Cost,
    margin: Cost,
    anchor: Node,
    /// The place of rank 0, and which way ranks run along the array.
    origin: i32,
    way: i32,
    backtracking: Backtracking,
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

    /// Tries steps from the path that starts at `segments[path]`, until one chain of them has gained.
    fn extend(&mut self, level: usize, path: usize, head: Node, gain: Cost) {
        let room = self
            .backtracking
            .breadth
            .get(level)
            .map_or(1, |&room| usize::from(room).clamp(1, MAX_BREADTH));
        let mut shortlist = Shortlist { steps: [Step::default(); MAX_BREADTH], len: 0, room };
        self.list_steps(path, head, gain, &mut shortlist);
        let end = self.segments.len();
        for step in &shortlist.steps[..shortlist.len] {
            let closed = step.gain - self.costs.get(step.head, self.anchor);
            let cheapest = self.candidates.of(step.head).first();
            let floor = self.best_gain.max(closed) + self.margin;
            let goes_on = level + 1 < usize::from(self.backtracking.depth)
                && cheapest.is_some_and(|next| step.gain - next.cost > floor);
            if closed > self.best_gain || goes_on {
                self.take(path, step);
            }
            if closed > self.best_gain {
                self.best_gain = closed;
                self.best.clear();
                self.best.extend_from_slice(&self.segments[end..]);
            }
            if goes_on {
                self.extend(level + 1, end, step.head, step.gain);
            }
            self.segments.truncate(end);
            if self.best_gain > 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn list_steps(&self, path: usize, head: Node, gain: Cost, shortlist: &mut Shortlist) {
        let (tour, segments) = (self.tour, &self.segments[path..]);
        let floor = self.best_gain + self.margin;
        let cut = |segment: usize, rank: i32| Break { segment: segment as u16, rank: rank as u16 };
        for first in self.candidates.of(head) {
            let gain = gain - first.cost;
            if gain <= floor {
                break;
            }
            if tour.has_edge(head, first.to) {
                continue;
            }
            let rank = self.rank(first.to);
            let index = segments.iter().position(|segment| segment.holds(rank)).unwrap_or(0);
            let (segment, way) = (segments[index], segments[index].way());
            if rank != segment.from {
                let head = tour.beside(first.to, -way * self.way);
                let gain = gain + tour.cost(first.to, head);
                if gain > FIXED / 2 {
                    let cuts = [cut(index, rank - way); 2];
                    shortlist.offer(Step {
                        gain,
                        merit: self.merit(gain, head),
                        head,
                        kind: StepKind::TwoOpt,
                        cuts,
                    });
                }
            }
            if rank == segment.to {
                continue;
            }
            let loose = tour.beside(first.to, way * self.way);
            let gain = gain + tour.cost(first.to, loose);
            let last = Segment { to: rank, ..segment };
            for second in self.candidates.of(loose) {
                let gain = gain - second.cost;
                if gain <= floor {
                    break;
                }
                let inner_rank = self.rank(second.to);
                let earlier =
                    || segments[..index].iter().position(|segment| segment.holds(inner_rank));
                let found = if last.holds(inner_rank) { Some(index) } else { earlier() };
                let Some(inner) = found.filter(|_| !tour.has_edge(loose, second.to)) else {
                    continue;
                };
                let (segment, way) = (segments[inner], segments[inner].way());
                for (kind, side, end) in
                    [(StepKind::Turn, -1, segment.from), (StepKind::Swap, 1, segment.to)]
                {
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
        let old_len = self.segments.len() - path;
        let added = if step.kind == StepKind::TwoOpt { 1 } else { 2 };
        self.segments.resize(path + 2 * old_len + added, Segment::default());
        let (old, new) = self.segments[path..].split_at_mut(old_len);
        let split = |segment: Segment, cut: Break| {
            let rank = i32::from(cut.rank);
            (Segment { to: rank, ..segment }, Segment { from: rank + segment.way(), ..segment })
        };
        let [outer, inner] = step.cuts.map(|cut| usize::from(cut.segment));
        let (near, far) = split(old[outer], step.cuts[0]);
        let (front, rest) = new.split_at_mut(outer + added);
        rest[0] = far;
        rest[1..].iter_mut().zip(&old[outer + 1..]).for_each(|(new, old)| *new = *old);
        let segment = |index: usize| if index == outer { near } else { old[index] };
        if step.kind == StepKind::TwoOpt {
            (0..=outer).for_each(|index| front[outer - index] = segment(index).reversed());
            return;
        }
        let (x, y) = split(segment(inner), step.cuts[1]);
        for index in 0..=inner {
            let segment = if index == inner { x } else { old[index] };
            match step.kind {
                StepKind::Turn => front[inner - index] = segment.reversed(),
                _ => front[outer - inner + 1 + index] = segment,
            }
        }
        for index in inner..=outer {
            let segment = if index == inner { y } else { segment(index) };
            match step.kind {
                StepKind::Turn => front[inner + 1 + outer - index] = segment.reversed(),
                _ => front[index - inner] = segment,
            }
        }
    }
}

/// The buffers of the search.
pub struct MoveFinder {
    backtracking: Backtracking,
    segments: Vec<Segment>,
    best: Vec<Segment>,
}

impl MoveFinder {
    pub fn new(backtracking: Backtracking) -> Self {
        Self { backtracking, segments: Vec::new(), best: Vec::new() }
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
            .get(usize::from(self.backtracking.breadth[0] < 3))
            .is_none_or(|cheapest| cheapest.cost >= opening)
        {
            return 0;
        }
        self.segments.clear();
        self.segments.push(Segment { from: 0, to: tour.len() as i32 - 1 });
        let origin = i32::from(tour.places[head]);
        let excess = (opening - candidates.of(head)[0].cost) as f32 / candidates.units[head];
        let mut probe = Probe {
            tour,
            costs,
            candidates,
            segments: &mut self.segments,
            best: &mut self.best,
            best_gain: 0,
            margin: (self.backtracking.margin * candidates.units[head]) as Cost,
            anchor,
            origin,
            way,
            backtracking: self.backtracking.for_edge(excess),
        };
        probe.extend(0, 0, head, opening);
        let gain = probe.best_gain;
        if gain > 0 {
            spans.clear();
            spans.extend(self.best.iter().map(|segment| Span {
                start: tour.wrap(origin + (segment.from * way).min(segment.to * way)) as u32,
                len: segment.from.abs_diff(segment.to) + 1,
                reversed: segment.way() != way,
            }));
        }
        gain
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::testing::{candidates, canonical, ladder, length};
    use crate::search::tour::Journal;

    /// The gain of one step that removes the edge behind `head`, and the tour after it.
    fn one_step(order: [Node; 12], head: Node) -> (Cost, Vec<Node>) {
        let task = ladder(6, 3);
        let (costs, mut spans) = (Costs::new(&task), Vec::new());
        let mut tour = Tour::new(order.into(), &costs);
        let mut finder =
            MoveFinder::new(Backtracking { depth: 1, breadth: [5, 1, 1], margin: 0.0 });
        let gain = finder.find(&tour, (&costs, &candidates(&costs)), head, 1, &mut spans);
        if gain > 0 {
            tour.rewrite(&spans, &costs, &mut Journal::default());
        }
        (length(gain, &costs), canonical(&tour))
    }

    const BEST: [Node; 12] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];

    #[test]
    fn a_two_opt_step_undoes_a_crossing() {
        // 2-8 and 3-9 cross between the rows. They cost 4 each, where 2-3 and 8-9 cost 1.
        assert_eq!(one_step([0, 1, 2, 8, 7, 6, 5, 4, 3, 9, 10, 11], 8), (6, BEST.into()));
    }

    #[test]
    fn an_or_step_puts_a_stray_node_back() {
        // The detour 8-2-9 costs 4 + 3 in place of 1, and 1-3 is as long as 1-2-3.
        assert_eq!(one_step([0, 1, 3, 4, 5, 6, 7, 8, 2, 9, 10, 11], 2), (6, BEST.into()));
    }

    #[test]
    fn no_step_improves_the_best_tour() {
        assert_eq!(one_step(BEST, 6), (0, BEST.into()));
    }
}
