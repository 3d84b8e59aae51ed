//! Turns a method and an effort, or a time limit, into rounds.
//!
//! | Part | Rounds |
//! |---|---|
//! | The opening | Build a tour, mend the seams between its windows, straighten its longest edges |
//! | Each pass | A population over the longest edges, then over every edge, then over the seams |
//! | A tournament | Independent *rival* tours, then a larger population over the edges that they dispute |
//!
//! An effort fixes the passes in advance, by the table in [`schedule`]. Under a time limit, one pass or
//! tournament after another is fitted to the time that is left, by the estimates in [`cost_model`].

mod cost_model;
mod outline;
mod schedule;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

pub use self::outline::{Outline, region_count};
use self::schedule::{POPULATIONS, RIVALS, Schedule, rival_population};
use crate::decomposition::round::{Clustering, Merge, Round};
use crate::decomposition::scope::Scope;
use crate::geometry::art::OVERSIZE;
use crate::model::options::{Effort, Method, Options};
use crate::reduction::Instance;
use crate::search::parameters::SearchParameters;
use crate::support::node::MAX_NODES;
use crate::support::stop::Stop;

/// Nodes in a window. Larger ones have less border and reorder more clusters, but fall out of cache.
const WINDOW: usize = 26_000;
/// Nearly as many as a window holds: for a neighbour graph, where any border cuts many edges, and for
/// a [`THOROUGH`] population.
const WIDE_WINDOW: usize = 45_000;
/// Nodes in a window that is only kicked. A kick's cost grows with the array that it rewrites.
const KICK_WINDOW: usize = 6_000;
/// The paper's clusters stay under 1,000 cities.
const PAPER_WINDOW: usize = (999.0 / OVERSIZE) as usize;
/// The middle of the range that the paper used, 0.80 to 0.97.
const PAPER_VIGILANCE: f64 = 0.9;

/// From this many nodes, the longest edges get rounds of their own, and `fast` may do without a pass.
const LARGE: usize = 1_000;
/// Kicks for each node that take about as long as one tour of a population.
const KICKS_PER_TOUR: f32 = 0.06;
/// The first descent is crossed with 2 greedy tours, or with 4 below this many nodes: a tenth less
/// gap for a quarter more time, which is not missed while the whole run takes under a second.
const FOUR_GREEDY_TOURS: usize = 333_334;
/// The least kicks times nodes in a pass. The tours of a tiny instance are all alike, so it needs
/// kicks, and they take under a millisecond.
const LEAST_KICKS: f32 = 2_400.0;
/// Under a time limit, a pass is planned with this many times the work that there seems to be time
/// for. A window makes do with a smaller population if it must, but cannot take a larger one.
const OVERBOOKING: f64 = 1.6;
/// From this population, the borders of windows cause about half of the gap. Under a time limit, it
/// gets wide windows, and the time is shared among up to [`PASSES`] with new borders.
const THOROUGH: usize = 50;
const PASSES: u8 = 3;
/// The population of a quick pass before those. A window must keep the tour's ways out and back in, so
/// a poor tour spoils even a thorough pass.
const SCOUTING: usize = 12;
/// How many times larger the population is that recombines rivals, than each of theirs.
const RECOMBINING: usize = 4;
/// How far from a border, in local edge lengths, a seam reaches.
const SEAMS: Scope = Scope::Seams(6.0);
/// The share of the length that a round over the longest edges must gain to be tried again over more.
const WORTH_WIDENING: f64 = 0.001;

/// What a run under a time limit is spending its time on.
#[derive(Clone, Copy)]
enum Phase {
    Opening,
    /// Plain passes; and their largest population, once the time has been shared among them.
    Passes(Option<usize>),
    /// Tournaments, and the population of the next one's rivals.
    Tournaments(usize),
}

pub struct Planner {
    nodes: usize,
    /// Whether ART cuts the tour into windows; or else a neighbour graph does, if it is too long for one.
    spatial: bool,
    sparse: bool,
    many_fixed_edges: bool,
    method: Method,
    e_sets: bool,
    outline: Outline,
    rounds: VecDeque<Round>,
    /// Whether to add passes for as long as there is time.
    open_ended: bool,
    phase: Phase,
    work_done: f64,
    /// The work done and the seconds left when the latest pass was planned.
    mark: Option<(f64, f64)>,
    /// The number of plain points that are about as hard. A stroke counts as one, and a city of an
    /// asymmetric matrix as four.
    cities: usize,
    /// The latest round, and the tour's length before it.
    latest: Option<(Round, f64)>,
}

impl Planner {
    pub fn new(instance: &Instance, nodes: usize, options: &Options, outline: Outline) -> Self {
        let mut planner = Self {
            nodes,
            spatial: instance.is_spatial(),
            sparse: instance.is_sparse(),
            many_fixed_edges: instance.has_many_fixed_edges(),
            method: options.method,
            e_sets: options.cla_ec,
            outline,
            rounds: VecDeque::new(),
            open_ended: false,
            phase: Phase::Opening,
            work_done: 0.0,
            mark: None,
            cities: match instance.is_spatial() || instance.is_sparse() {
                true => nodes.min(instance.problem.len()),
                false => nodes << u32::from(instance.directed),
            },
            latest: None,
        };
        if options.method == Method::ArtLk {
            planner.paper(options);
            return planner;
        }
        planner.open_ended = options.is_open_ended();
        let effort = options.effort.unwrap_or_default();
        planner.open(instance.directed, planner.open_ended || effort == Effort::Fast);
        let recombining = options.method == Method::Memetic || options.initial.len() > 1;
        // One descent leaves a small or an asymmetric problem several percent too long.
        let is_rough = nodes < LARGE || (instance.directed && !planner.spatial);
        if !planner.open_ended && (effort > Effort::Fast || recombining || is_rough) {
            let schedule = Schedule::of(effort).for_share(outline.share);
            let population =
                schedule.population(nodes, planner.cities).max(options.initial.len() + 2);
            (0..schedule.passes(nodes, planner.cities)).for_each(|_| planner.pass(population));
            if options.initial.len() > 1 && planner.method != Method::ChainedLk {
                planner.recombine(population);
            }
        }
        planner
    }

    fn round(&self, scope: Scope, window: usize, parameters: SearchParameters) -> Round {
        let parameters =
            SearchParameters { e_sets: parameters.e_sets && self.e_sets, ..parameters };
        let window = match (self.spatial, self.sparse) {
            (true, _) => window,
            (_, true) => WIDE_WINDOW,
            _ => MAX_NODES,
        };
        // Without positions, clusters build no subtours of their own, and have no narrow seams.
        let is_split =
            self.sparse && !Round::new(scope, window, parameters).is_one_window(self.nodes);
        let is_all = is_split && matches!(scope, Scope::Build | Scope::Seams(_));
        Round::new(if is_all { Scope::All } else { scope }, window, parameters)
    }

    /// A round of the method's kind, with about the work of a population of this size.
    fn searching(&self, scope: Scope, population: usize) -> Round {
        match self.method {
            Method::ChainedLk => self.kicking(scope, KICKS_PER_TOUR * population as f32),
            _ if self.open_ended && population >= THOROUGH => {
                self.round(scope, WIDE_WINDOW, SearchParameters::eax(population))
            }
            _ => self.round(scope, WINDOW, SearchParameters::eax(population)),
        }
    }

    fn kicking(&self, scope: Scope, kicks: f32) -> Round {
        self.round(scope, KICK_WINDOW, SearchParameters::chained(kicks))
    }

    /// The single round of Wunsch and Mulder.
    fn paper(&mut self, options: &Options) {
        let kicks = options.effort.map_or(0.0, |effort| Schedule::of(effort).paper_kicks);
        let mut round = self.round(Scope::Build, PAPER_WINDOW, SearchParameters::paper(kicks));
        if self.spatial {
            round.clustering =
                Clustering::ByVigilance(options.vigilance.unwrap_or(PAPER_VIGILANCE));
            round.merge = Merge::Paper(options.merge_order.unwrap_or_default());
        }
        self.rounds.push_back(round);
    }

    /// Unless the opening `may_be_last`, it is a bare descent: a population gains nothing from more.
    fn open(&mut self, directed: bool, may_be_last: bool) {
        let parameters = match self.nodes {
            _ if self.many_fixed_edges && directed => SearchParameters::narrow_descent(),
            // Between fixed edges, greedy tours start far worse and take long to mend.
            _ if self.method == Method::ChainedLk || self.many_fixed_edges || !may_be_last => {
                SearchParameters::descent(0)
            }
            nodes => SearchParameters::descent(if nodes < FOUR_GREEDY_TOURS { 4 } else { 2 }),
        };
        // Among many fixed edges, the first tour has been built before any round.
        let scope = if self.many_fixed_edges { Scope::All } else { Scope::Build };
        self.with_seams(
            self.round(scope, WINDOW, parameters),
            self.round(SEAMS, WINDOW, parameters),
        );
        if self.spatial && self.nodes >= LARGE {
            self.longest_edges(self.nodes / 50, 4);
        }
    }

    fn pass(&mut self, population: usize) {
        let mut all = self.searching(Scope::All, population);
        all.parameters.kicks = all.parameters.kicks.max(LEAST_KICKS / (self.nodes as f32).powi(2));
        if !all.is_one_window(self.nodes) {
            self.longest_edges(self.nodes / 25, population);
        }
        self.with_seams(all, self.searching(SEAMS, population));
    }

    /// Breeds rivals independently, and recombines them with a larger population.
    fn tournament(&mut self, rivals: usize, population: usize) {
        let mut rival = self.searching(Scope::All, population);
        (rival.parameters.independent, rival.parameters.kicks) = (true, 0.0);
        self.rounds.extend(std::iter::repeat_n(rival, rivals));
        let larger = (RECOMBINING * population).min(self.outline.largest_population);
        self.recombine(larger);
    }

    /// A round over the edges that the rivals dispute, with them as parents. If those edges may fill
    /// several windows, another mends their seams.
    fn recombine(&mut self, population: usize) {
        let mut round = self.searching(Scope::Disputed, population);
        if self.open_ended && self.e_sets {
            round.parameters = round.parameters.with_second_stage();
        }
        self.rounds.extend((!round.is_one_window(self.nodes / 3)).then_some(round));
        self.rounds.push_back(round);
    }

    /// Whether a round that is still planned needs the present rivals.
    pub fn needs_rivals(&self) -> bool {
        self.rounds.iter().any(|round| round.scope == Scope::Disputed)
    }

    /// A round over every edge, and one over its seams if it has any.
    fn with_seams(&mut self, all: Round, seams: Round) {
        self.rounds.push_back(all);
        self.rounds.extend((!all.is_one_window(self.nodes)).then_some(seams));
    }

    /// Rounds over the longest edges, ever fewer of them until one window sees the whole instance.
    /// Windows lock in the order of far-apart clusters, and these rounds open it again.
    fn longest_edges(&mut self, mut edges: usize, population: usize) {
        loop {
            let round = self.searching(Scope::Longest(edges), population);
            self.rounds.push_back(round);
            if round.is_one_window(2 * edges) {
                return;
            }
            edges /= 8;
        }
    }

    fn work_left(&self) -> f64 {
        self.rounds.iter().map(|round| cost_model::work(round, self.nodes)).sum()
    }

    /// The work of the rounds that `plan` would add to an empty plan.
    fn work_of(&mut self, plan: impl FnOnce(&mut Self)) -> f64 {
        plan(self);
        let work = self.work_left();
        self.rounds.clear();
        work
    }

    /// The most rivals of this population whose tournament fits the work, if at least two do.
    fn fitting_rivals(&mut self, population: usize, affordable: f64) -> Option<usize> {
        (2..=RIVALS)
            .rfind(|&rivals| self.work_of(|plan| plan.tournament(rivals, population)) <= affordable)
    }

    /// The largest population up to `most` whose pass fits the work.
    fn fitting_population(&mut self, most: usize, affordable: f64) -> Option<usize> {
        let mut populations = (*POPULATIONS.start()..=most).rev().step_by(2);
        populations.find(|&population| self.work_of(|plan| plan.pass(population)) <= affordable)
    }

    /// The population of up to [`PASSES`] thorough passes that share the work.
    fn shared_population(&mut self, affordable: f64) -> Option<usize> {
        let most = self.outline.largest_population;
        (2..=PASSES)
            .rev()
            .filter_map(|passes| self.fitting_population(most, affordable / f64::from(passes)))
            .find(|&population| population >= THOROUGH)
    }

    /// Plans what may finish in the work that there is time for. With little, that is one pass. With
    /// more, it is a quick pass and a few thorough ones. With much, tournaments of ever larger
    /// populations follow the first of those.
    fn fill(&mut self, affordable: f64) {
        let mut most = self.outline.largest_population;
        let first = rival_population(self.nodes).min(most);
        let has_borders = !self.searching(Scope::All, most).is_one_window(self.nodes);
        if let Phase::Opening = self.phase {
            self.phase = Phase::Passes(None);
            if has_borders
                && self.fitting_population(most, OVERBOOKING * affordable) >= Some(THOROUGH)
            {
                return self.pass(SCOUTING);
            }
        }
        let phase = self.phase;
        match phase {
            _ if self.method == Method::ChainedLk => {}
            Phase::Tournaments(size) => {
                self.phase = Phase::Tournaments((size * 3 / 2).min(most));
                for size in [size, first, first / 2] {
                    if let Some(rivals) = self.fitting_rivals(size, affordable) {
                        return self.tournament(rivals, size);
                    }
                }
            }
            _ if self.fitting_rivals(first, affordable / 1.5).is_some() => {
                (self.phase, most) = (Phase::Tournaments(first), first);
            }
            Phase::Passes(Some(shared)) => most = shared,
            _ if has_borders => {
                most = self.shared_population(affordable).unwrap_or(most);
                self.phase = Phase::Passes(Some(most));
            }
            _ => {}
        }
        if let Some(population) = self.fitting_population(most, OVERBOOKING * affordable) {
            return self.pass(population);
        }
        // Kicks keep every gain, whenever they are stopped.
        let kicks = (affordable / self.nodes as f64 / cost_model::KICK).clamp(0.01, 1.0);
        self.rounds.push_back(self.kicking(Scope::All, kicks as f32));
    }

    /// The latest round over twice the edges, if it was over the longest and gained much. Among
    /// fixed edges such rounds always gain, and are too slow to repeat.
    fn wider(&self, length: f64) -> Option<Round> {
        let (round, before) = self.latest.filter(|_| !self.many_fixed_edges)?;
        let Scope::Longest(edges) = round.scope else { return None };
        (length < (1.0 - WORTH_WIDENING) * before && edges <= self.nodes / 20)
            .then_some(Round { scope: Scope::Longest(2 * edges), ..round })
    }

    /// The round to follow a tour of this length, unless the plan or the run has ended.
    pub fn next(&mut self, length: f64, stop: &Stop) -> Option<Round> {
        if stop.is_due() {
            return None;
        }
        if let Some(round) = self.wider(length) {
            self.rounds.push_front(round);
        }
        if let Some(left) = stop.seconds_left().filter(|_| self.open_ended) {
            let (work, then) = *self.mark.get_or_insert((0.0, left));
            if self.rounds.is_empty() {
                self.fill(left * (self.work_done - work) / (then - left).max(1e-6));
                self.mark = Some((self.work_done, left));
            }
        }
        let round = self.rounds.pop_front()?;
        self.latest = Some((round, length));
        self.work_done += cost_model::work(&round, self.nodes);
        Some(round)
    }

    /// Under a time limit, the share of the time left that is for the latest round.
    pub fn share_of_time(&self) -> Option<f64> {
        let work = cost_model::work(&self.latest.filter(|_| self.open_ended)?.0, self.nodes);
        Some(work / (work + self.work_left()))
    }

    /// The share of the planned work that is done before and after the latest round. Under a time
    /// limit there is no such plan, and the clock tells the progress.
    pub fn share_done(&self) -> [f64; 2] {
        let Some((round, _)) = self.latest.filter(|_| !self.open_ended) else { return [0.0; 2] };
        let before = self.work_done - cost_model::work(&round, self.nodes);
        [before, self.work_done].map(|work| work / (self.work_done + self.work_left()))
    }
}
