//! Several salesmen. One tour is split among them. Then annealing moves the borders between their
//! routes, and the one search orders each route, in turns.

use claec_cla::mix;

use super::planner::Outline;
use super::{find_route, tabulation, useful_threads};
use crate::fleet::annealing::{Cooling, TRIALS_PER_SECOND, anneal};
use crate::fleet::routes::Routes;
use crate::fleet::split::{Trips, split, split_from};
use crate::fleet::terrain::Terrain;
use crate::fleet::trials::trials_per_exchange;
use crate::model::length::Length;
use crate::model::options::{Effort, Method, Options};
use crate::model::problem::Problem;
use crate::model::route::Route;
use crate::model::solution::Solution;
use crate::runtime::control::{Control, Run};
use crate::source::matrix::MAX_MATRIX_CITIES;
use crate::support::error::{Error, Result, require};
use crate::support::stop::{Stop, StopReason};
use crate::support::{memory, par};

/// Peak memory for each city, beyond that of one tour: its neighbours, and a few copies of the routes.
const BYTES_PER_CITY: u64 = 330;
/// From this many cities, they are numbered along the first tour, so that near ones are near in memory.
const BEYOND_CACHE: usize = 50_000;
const _: () = assert!(MAX_MATRIX_CITIES < BEYOND_CACHE);
/// Runs of annealing side by side, of which the best goes on. Threads do not change their number.
const CHAINS: usize = 2;
/// Trials of annealing at each effort, as multiples of the default's.
const EFFORTS: [f64; 4] = [0.12, 1.0, 5.0, 25.0];
/// With fewer trials than this for each city, routes that were melted would not set again in time.
const TRIALS_TO_SET: f64 = 300.0;
/// Soft routes trade long stretches, and are evened out again a few cities at a time. That takes about
/// this many exchanges for each usual unit of their length. Where there are fewer, routes stay *firm*.
const EXCHANGES_TO_EVEN: f64 = 0.5;
/// Under a time limit, the share of a stage's time that is for ordering the routes.
const ORDERING_SHARE: f64 = 0.15;
/// The same for firm routes, as a share of all the time.
const FIRM_ORDERING_SHARE: f64 = 0.5;

/// The routes that a run of annealing starts from.
#[derive(Clone, Copy)]
enum Origin {
    /// The first tour, which each chain splits in its own way.
    Split,
    /// Where the last stage ended.
    Latest,
    Best,
}

/// A run of annealing, and then perhaps the one search on each route.
#[derive(Clone, Copy)]
struct Stage {
    origin: Origin,
    /// Of the work of an effort.
    share: f64,
    temperature: [f64; 2],
    /// In lengths of the longest route.
    softness: Option<[f64; 2]>,
    /// The least effort at which the routes are then ordered.
    orders_from: Option<Effort>,
}

#[rustfmt::skip]
const SOFT: [Stage; 4] = [
    Stage { origin: Origin::Split,  share: 0.58, temperature: [0.35, 0.09],  softness: Some([0.15, 0.02]),  orders_from: Some(Effort::Fast) },
    Stage { origin: Origin::Latest, share: 0.27, temperature: [0.10, 0.01],  softness: Some([0.02, 0.003]), orders_from: Some(Effort::Balanced) },
    Stage { origin: Origin::Latest, share: 0.11, temperature: [0.02, 0.002], softness: Some([0.003, 5e-5]), orders_from: None },
    Stage { origin: Origin::Best,   share: 0.04, temperature: [0.02, 0.002], softness: None,                orders_from: None },
];

/// Firm routes change little, so they are ordered only once, beforehand. A last stage without softness
/// would make them uneven again, for a total that is hardly shorter.
const FIRM: [Stage; 3] = [SOFT[0].firm(), SOFT[1].firm(), SOFT[2].firm()];

impl Stage {
    /// The same stage with a hundredth of the softness.
    const fn firm(self) -> Self {
        let softness = match self.softness {
            Some([first, last]) => Some([first / 100.0, last / 100.0]),
            None => None,
        };
        Self { origin: Origin::Latest, softness, orders_from: None, ..self }
    }
}

/// Shares the cities among the route's salesmen, who all leave from its start, so that the longest
/// route is as short as it can be; and then the total.
///
/// The solution's tour is one route after another, each from the depot, and its length is the longest
/// route's. Also returns the length of each.
pub fn solve_routes(
    problem: &Problem,
    options: &Options,
    control: Control,
) -> Result<(Solution, Vec<Length>)> {
    let salesmen = check(problem, options)?;
    let route = Route { salesmen: None, ..problem.route.clone() };
    let problem = &Problem { route, ..problem.borrowed() };
    problem.check_route()?;
    let threads = useful_threads(problem, options).max(1);
    let outline = Outline::of(problem, options, threads)?;
    let purpose = format_args!("sharing {} cities among {salesmen} salesmen", problem.len());
    tabulation::check(problem, "a plan for several salesmen")?;
    // Each route is ordered on a copy of its own costs, and the first holds all cities.
    let matrices = u64::from(problem.points().is_none()) + u64::from(problem.implicit().is_some());
    let cities = problem.len() as u64;
    memory::require_room(
        BYTES_PER_CITY * (cities + salesmen as u64) + 8 * matrices * cities * cities,
        purpose,
    )?;

    let run = &mut Run::start(control, options, threads)?;
    run.reserve_time(Some(0.0));
    let table = tabulation::tabulate(problem, true, options, run)?;
    let planning =
        Planning { problem: table.as_ref().unwrap_or(problem), options, outline, salesmen };
    let depot = problem.route.start.unwrap_or(0) as u32;
    let routes: Vec<Vec<u32>> =
        planning.search(run).iter().map(|own| [&[depot], &own[..]].concat()).collect();
    let lengths = run.work(|_| par::map(salesmen, |at| problem.length(&routes[at], &[])));
    let is_open_ended = options.is_open_ended() && problem.len() > 2;
    let stop_reason = run.stop.reason().unwrap_or(if is_open_ended {
        StopReason::TimeLimit
    } else {
        StopReason::Completed
    });
    if stop_reason != StopReason::Interrupted
        && lengths.iter().any(|length| !length.value().is_finite())
    {
        return Err(Error::NoFiniteTour("some salesman's route needs a missing edge".into()));
    }
    let solution = Solution {
        tour: routes.concat(),
        flipped: Vec::new(),
        length: Length::longest(lengths.iter().copied()),
        lower_bound: None,
        optimal: false,
        seconds: run.seconds(),
        stop_reason,
        executor_failure: None,
        history: std::mem::take(&mut run.history),
    };
    Ok((solution, lengths))
}

/// Refuses what has no meaning for several salesmen, and returns their number.
fn check(problem: &Problem, options: &Options) -> Result<usize> {
    options.check()?;
    let Route { end, fixed_edges, home, salesmen, .. } = &problem.route;
    require!(!problem.has_strokes(), "several salesmen take cities, not strokes");
    require!(
        end.is_none() && fixed_edges.is_empty() && home.is_none(),
        "several salesmen take no end, fixed_edges or home; they leave from the depot (--start)"
    );
    require!(
        !options.exact
            && !options.lower_bound
            && options.initial.is_empty()
            && options.method != Method::ArtLk,
        "several salesmen take no exact, lower_bound, initial or art-lk"
    );
    require!(!problem.is_empty(), "there are no cities, so there is no depot");
    Ok(salesmen.unwrap_or(1))
}

struct Planning<'a> {
    problem: &'a Problem<'a>,
    options: &'a Options,
    outline: Outline,
    salesmen: usize,
}

impl Planning<'_> {
    /// Each salesman's cities, without the depot.
    fn search(&self, run: &mut Run) -> Vec<Vec<u32>> {
        let (cities, depot) = (self.problem.len(), self.problem.route.start.unwrap_or(0) as u32);
        let others: Vec<u32> = (0..cities as u32).filter(|&city| city != depot).collect();
        // Only a stop leaves implicit costs without their matrix.
        if self.problem.implicit().is_some() {
            let share = |at: usize| {
                others[at * others.len() / self.salesmen..(at + 1) * others.len() / self.salesmen]
                    .to_vec()
            };
            return (0..self.salesmen).map(share).collect();
        }
        let first = match self.salesmen {
            1 => Options {
                time_limit: run.stop.seconds_left().map(|left| 0.98 * left),
                ..self.options.of_search()
            },
            _ => Options { effort: Some(Effort::Fast), ..self.options.of_search() },
        };
        let tour = run.work(|stop| self.ordered(&others, false, first, stop));
        if self.salesmen == 1 {
            return vec![tour];
        }
        if cities < BEYOND_CACHE {
            return self.shared(&tour, run);
        }
        let all = [&[depot], &tour[..]].concat();
        let problem = self.part(&all).expect("only a matrix can lack room, and none is so large");
        let in_order = Vec::from_iter(1..cities as u32);
        let mut routes = Planning { problem: &problem, ..*self }.shared(&in_order, run);
        routes.iter_mut().flatten().for_each(|city| *city = all[*city as usize]);
        routes
    }

    /// The problem of some cities, of which the first is the depot.
    fn part(&self, cities: &[u32]) -> Result<Problem<'_>> {
        let route = Route { start: Some(0), open: self.problem.route.open, ..Route::default() };
        Ok(Problem { route, ..self.problem.select(cities)?.into() })
    }

    /// Shares out the first tour, which has all cities but the depot.
    fn shared(&self, tour: &[u32], run: &mut Run) -> Vec<Vec<u32>> {
        let began = run.seconds();
        let terrain = &run.work(|stop| Terrain::new(self.problem, tour, stop));
        run.reserve_time(Some(0.3 * (run.seconds() - began)));
        let best = run.work(|_| split(terrain, tour, self.salesmen, self.options.seed));
        run.finish_round(best.longest() * terrain.usual_unit);
        if run.stop.is_due() {
            return best.cities();
        }
        if self.exchanges(self.seconds_left(run)) >= EXCHANGES_TO_EVEN * best.longest() {
            return self.annealed(&SOFT, terrain, tour, [best.clone(), best], run).cities();
        }
        // Firm routes are cut for the lengths that ordering will give them.
        let cut = run.work(|_| split_from(terrain, tour, 0, self.salesmen, Trips::AtNearest));
        let seconds = self.seconds_left(run).map(|all| FIRM_ORDERING_SHARE * all);
        let ordered = self.reordered(terrain, cut, seconds, self.options.seed, run);
        self.annealed(&FIRM, terrain, tour, [ordered, best], run).cities()
    }

    /// The best routes after these stages. `tour` is the first tour, of all cities but the depot.
    fn annealed(
        &self,
        stages: &[Stage],
        terrain: &Terrain,
        tour: &[u32],
        [mut latest, mut best]: [Routes; 2],
        run: &mut Run,
    ) -> Routes {
        let all_shares: f64 = stages.iter().map(|stage| stage.share).sum();
        let mut left = all_shares;
        for (stage, number) in stages.iter().zip(0..) {
            let seed = mix(self.options.seed, number);
            let seconds = self.seconds_left(run).map(|all| all * stage.share / left);
            let effort = self.options.effort.unwrap_or_default();
            let orders = stage.orders_from.is_some_and(|least| effort >= least);
            let ordering =
                seconds.map(|seconds| if orders { ORDERING_SHARE * seconds } else { 0.0 });
            let cooling = self.cooling(
                stage,
                best.longest().abs().max(1.0),
                seconds.zip(ordering).map(|(all, part)| all - part),
            );
            let chain = |chain: usize, stop: &Stop| {
                let seed = mix(seed, chain as u64);
                let start = match stage.origin {
                    Origin::Split if chain > 0 => split(terrain, tour, self.salesmen, seed),
                    Origin::Split | Origin::Latest => latest.clone(),
                    Origin::Best => best.clone(),
                };
                anneal(terrain, start, cooling, seed, stop)
            };
            run.progress.phase = "sharing";
            // Under a time limit, chains that had to take turns would each get only part of it.
            let chains = |stop: &Stop| {
                par::map(seconds.map_or(CHAINS, |_| par::threads()), |at| chain(at, stop))
            };
            let (ends, bests): (Vec<_>, Vec<_>) =
                run.work(chains).into_iter().map(|[end, best]| (end, best)).unzip();
            latest = ends.into_iter().reduce(Routes::better).unwrap_or(latest);
            if orders {
                latest = self.reordered(terrain, latest, ordering, seed, run);
            }
            best = bests.into_iter().chain([latest.clone()]).fold(best, Routes::better);
            left -= stage.share;
            run.advance(1.0 - left / all_shares);
            run.finish_round(best.longest() * terrain.usual_unit);
            if run.stop.is_due() {
                break;
            }
        }
        best
    }

    /// The time that is left, if it is all to be used.
    fn seconds_left(&self, run: &Run) -> Option<f64> {
        run.stop.seconds_left().filter(|_| self.options.effort.is_none())
    }

    /// The trials of all stages together, which may have this many seconds.
    fn trials(&self, seconds: Option<f64>) -> f64 {
        let (cities, effort) = (self.problem.len() as f64, self.options.effort.unwrap_or_default());
        // Annealing takes three or four times as long as one tour would, and less on large instances.
        let usual = (4.0 * cities * cities).clamp(2e4, 2.5e6).max(15.0 * cities);
        seconds.map_or(EFFORTS[effort as usize] * usual, |seconds| TRIALS_PER_SECOND * seconds)
    }

    /// About the exchanges that those trials make for each route.
    fn exchanges(&self, seconds: Option<f64>) -> f64 {
        let salesmen = self.salesmen as f64;
        self.trials(seconds) / salesmen / trials_per_exchange(self.problem.len() as f64 / salesmen)
    }

    /// The stage's softness is in shares of this `length`.
    fn cooling(&self, stage: &Stage, length: f64, seconds: Option<f64>) -> Cooling {
        let all = self.trials(seconds.map(|seconds| seconds / stage.share));
        let warmth = (all / self.problem.len() as f64 / TRIALS_TO_SET).sqrt().clamp(0.01, 1.0);
        Cooling {
            temperature: stage.temperature.map(|temperature| warmth * temperature),
            softness: stage.softness.map(|ends| ends.map(|share| share * length)),
            trials: all * stage.share,
            seconds,
        }
    }

    /// Orders every route, in this many seconds together if there is a limit.
    fn reordered(
        &self,
        terrain: &Terrain,
        routes: Routes,
        seconds: Option<f64>,
        seed: u64,
        run: &mut Run,
    ) -> Routes {
        run.progress.phase = "routes";
        let cities = routes.cities();
        let ordered = run.work(|stop| {
            let turns = cities.len().div_ceil(par::threads()) as f64;
            let time_limit = seconds.map(|seconds| seconds / turns);
            let options = Options { time_limit, seed, ..self.options.of_search() };
            par::map_queued(cities.len(), |at| match &cities[at] {
                own if stop.is_due() => own.clone(),
                own => self.ordered(own, true, options.clone(), stop),
            })
        });
        Routes { offsets: routes.offsets, ..Routes::new(terrain, &ordered) }
    }

    /// One salesman's cities in a short order. It is no longer than theirs, if that `is_good`.
    fn ordered(&self, cities: &[u32], is_good: bool, options: Options, stop: &Stop) -> Vec<u32> {
        let all = [&[self.problem.route.start.unwrap_or(0) as u32], cities].concat();
        let solved = || {
            let problem = self.part(&all)?;
            let initial = Vec::from_iter(is_good.then(|| (0..all.len() as u32).collect()));
            let options = Options { initial, ..options };
            let run = &mut Run::within(stop, &options)?;
            run.shared_threads = is_good.then_some(1);
            let outline = self.outline.for_share(all.len() as f64 / self.problem.len() as f64);
            find_route(&problem, &options, outline, run)
        };
        // Where a route has no finite order, annealing may yet find it other cities.
        solved().map_or(cities.to_vec(), |found| {
            found.tour[1..].iter().map(|&at| all[at as usize]).collect()
        })
    }
}
