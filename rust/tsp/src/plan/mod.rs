//! Turns a method and an effort, or a time limit, into rounds.
//!
//! Every schedule opens alike: build a tour, mend its seams, and straighten its longest edges. Then
//! come *passes* over every edge, each with a *strength*: the size of its population.
//! An effort fixes the passes in advance; a time limit sizes each from the speed of the last.

mod round;

use std::collections::VecDeque;

pub use self::round::Round;
use crate::options::{Effort, Method, Options};
use crate::rounds::scope::Scope;
use crate::store::Store;
use crate::window::MAX_NODES;

const DEFAULT_VIGILANCE: f64 = 0.9;
/// The strength of a pass stays in this range. Memory for each thread grows with it.
const STRENGTHS: std::ops::RangeInclusive<usize> = 2..=240;
/// Kicks for each node that take about as long as one tour of a population.
const KICKS_PER_STRENGTH: f32 = 0.06;
/// Nodes times rivals in the first round, within 2 to 4 rivals: a tenth less gap for a quarter more
/// time, which is not missed while the whole run takes under a second.
const RIVAL_ALLOWANCE: usize = 1_000_000;
/// The least kicks times nodes in a pass. The tours of a tiny instance are all alike, so it needs
/// kicks, and they take under a millisecond.
const KICK_ALLOWANCE: f32 = 2_400.0;
/// Under a time limit, the most by which one pass's strength multiplies the last's. A bolder leap
/// wastes less on weak passes, and misjudges the speed more.
const GROWTH: usize = 12;
/// Up to this many nodes, callers expect the optimum.
const TINY: usize = 32;
/// How far from a border, in local edge lengths, a seam reaches.
const SEAM_WIDTH: f32 = 6.0;
/// The share of the length that a coarse round must gain to be tried again over more edges.
const WORTH_WIDENING: f64 = 0.001;

pub struct Planner {
    nodes: usize,
    /// A matrix cannot be clustered.
    whole: bool,
    /// Fixed edges tie so many points that the first tour is made before any round.
    tangled: bool,
    kicks_only: bool,
    blend: bool,
    rounds: VecDeque<Round>,
    /// Whether to add passes for as long as there is time.
    open_ended: bool,
    work_done: f64,
    /// The work done and the seconds left when the latest pass was planned, and its strength.
    mark: Option<(f64, f64)>,
    strength: usize,
    /// The latest round, and the tour's length before it.
    latest: Option<(Round, f64)>,
}

impl Planner {
    pub fn new(store: &Store, nodes: usize, options: &Options) -> Self {
        let mut planner = Self {
            nodes,
            whole: store.matrix().is_some(),
            tangled: store.is_tangled(),
            kicks_only: options.method == Method::ChainedLk,
            blend: !options.without_cla_ec,
            rounds: VecDeque::new(),
            open_ended: false,
            work_done: 0.0,
            mark: None,
            strength: 0,
            latest: None,
        };
        if options.method == Method::ArtLk {
            planner.push(Round::paper(options.vigilance.unwrap_or(DEFAULT_VIGILANCE)));
            return planner;
        }
        planner.open_ended = options.effort.is_none() && options.time_limit.is_some();
        planner.open(store.directed);
        if !planner.open_ended {
            let recombining = options.method == Method::Memetic || options.initial.len() > 1;
            for strength in strengths(options.effort.unwrap_or_default(), nodes, recombining) {
                planner.pass(strength.max(options.initial.len() + 2));
            }
        }
        planner
    }

    fn push(&mut self, mut round: Round) {
        round.recipe.blend &= self.blend;
        self.rounds.push_back(if self.whole {
            Round { window: MAX_NODES, vigilance: None, ..round }
        } else {
            round
        });
    }

    fn is_split(&self, round: Round) -> bool {
        !self.whole && !round.is_one_window(self.nodes)
    }

    /// A round of the method's kind.
    fn searching(&self, scope: Scope, strength: usize) -> Round {
        if self.kicks_only {
            Round::kicks(scope, KICKS_PER_STRENGTH * strength as f32)
        } else {
            Round::population(scope, strength)
        }
    }

    fn open(&mut self, directed: bool) {
        let tangled = self.tangled;
        let rivals = match self.nodes {
            // Between fixed edges, greedy rivals start far worse and take long to mend.
            // Under a time limit, the first tour should come as soon as it can.
            _ if self.kicks_only || tangled || self.open_ended => 0,
            nodes => (RIVAL_ALLOWANCE / nodes).clamp(2, 4).next_multiple_of(2) as u32,
        };
        let descent = |scope| {
            let round = Round::descent(scope, rivals);
            if tangled && directed { round.narrowed() } else { round }
        };
        let build = descent(if tangled { Scope::All } else { Scope::Build });
        self.push(build);
        if self.is_split(build) {
            self.push(descent(Scope::Seams(SEAM_WIDTH)));
        }
        if !self.whole && self.nodes >= 1_000 {
            self.coarse(self.nodes / 50, 4);
        }
    }

    /// Rounds over the longest edges, ever fewer of them until one window sees the whole instance.
    fn coarse(&mut self, mut edges: usize, strength: usize) {
        loop {
            let round = self.searching(Scope::Longest(edges), strength);
            self.push(round);
            if round.is_one_window(2 * edges) {
                return;
            }
            edges /= 8;
        }
    }

    fn pass(&mut self, strength: usize) {
        let mut all = self.searching(Scope::All, strength);
        all.recipe.kicks = all.recipe.kicks.max(KICK_ALLOWANCE / (self.nodes as f32).powi(2));
        if self.is_split(all) {
            self.coarse(self.nodes / 25, strength);
        }
        self.push(all);
        if self.is_split(all) {
            self.push(self.searching(Scope::Seams(SEAM_WIDTH), strength));
        }
        self.strength = strength;
    }

    fn work_left(&self) -> f64 {
        self.rounds.iter().map(|round| round.work(self.nodes)).sum()
    }

    /// Plans the strongest pass that is safe to finish in the work that there is time for.
    /// A population that is cut short yields nothing, so a pass grows only so far beyond the last,
    /// whose speed is known, and leaves some time to spare.
    fn fill(&mut self, affordable: f64) {
        let most = (GROWTH * self.strength)
            .clamp(GROWTH, *STRENGTHS.end())
            .min(useful_strength(self.nodes));
        for strength in (*STRENGTHS.start()..=most).rev().step_by(2) {
            self.pass(strength);
            if self.work_left() <= 0.8 * affordable {
                return;
            }
            self.rounds.clear();
        }
        // Kicks keep every gain, whenever they are stopped.
        self.push(Round::kicks(
            Scope::All,
            (affordable / self.nodes as f64 / 12.0).clamp(0.01, 1.0) as f32,
        ));
    }

    /// The latest round over twice the edges, if it was a coarse one and gained much. Among fixed
    /// edges such rounds always gain, and are too slow to repeat.
    fn wider(&self, length: f64) -> Option<Round> {
        let (round, before) = self.latest.filter(|_| !self.tangled)?;
        let Scope::Longest(edges) = round.scope else { return None };
        (length < (1.0 - WORTH_WIDENING) * before && edges <= self.nodes / 20)
            .then_some(Round { scope: Scope::Longest(2 * edges), ..round })
    }

    /// The round to follow a tour of this length, with the share of the planned work that is done
    /// before and after it.
    pub fn next(&mut self, length: f64, seconds_left: Option<f64>) -> Option<(Round, [f64; 2])> {
        if let Some(round) = self.wider(length) {
            self.rounds.push_front(round);
        }
        if let Some(left) = seconds_left.filter(|_| self.open_ended) {
            let (work, then) = *self.mark.get_or_insert((0.0, left));
            if self.rounds.is_empty() {
                self.fill(left * (self.work_done - work) / (then - left).max(1e-6));
                self.mark = Some((self.work_done, left));
            }
        }
        let (before, total) = (self.work_done, self.work_done + self.work_left());
        let round = self.rounds.pop_front()?;
        self.latest = Some((round, length));
        self.work_done += round.work(self.nodes);
        Some((
            round,
            if self.open_ended { [0.0; 2] } else { [before / total, self.work_done / total] },
        ))
    }
}

/// The population beyond which a small instance gains nothing.
fn useful_strength(nodes: usize) -> usize {
    (16 + nodes / 3).next_multiple_of(2)
}

/// The strength of each pass of an effort. A small instance gets more than its share of work,
/// since there the aim is the optimum and the time is short anyway.
fn strengths(effort: Effort, nodes: usize, recombining: bool) -> Vec<usize> {
    // Passes, their strength on a large instance, and strength times nodes on a small one.
    let (passes, strength, allowance) = match effort {
        Effort::Fast if !recombining && nodes >= 1_000 => return Vec::new(),
        Effort::Fast => (1, 6, 0),
        Effort::Balanced => (1, 22, 300_000),
        Effort::High => (2, 64, 750_000),
        Effort::Max => (4, 150, 4_000_000),
    };
    let strength =
        (allowance / nodes).clamp(strength, *STRENGTHS.end()).min(useful_strength(nodes));
    // What the allowance has left buys second chances: from the size at which one pass often
    // misses, and just past the exact size, where a miss surprises and a pass takes a millisecond.
    let chances = if nodes <= TINY { 2 } else { (nodes / 150).min(2) };
    let again = (2 * allowance / nodes / strength).saturating_sub(1).min(chances);
    vec![strength; passes * (1 + again)]
}
