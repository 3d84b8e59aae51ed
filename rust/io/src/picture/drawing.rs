//! The rules for drawing routes, in the caller's coordinates. Our own pictures and matplotlib's
//! both follow them. No copy of a whole route is made, so one of any size can be drawn.

use claec_tsp_core::{Length, Points, Problem, memory};
use indicatif::{HumanCount, HumanFloatCount};

use crate::error::{Result, invalid};

/// Points in one path. Renderers slow down on longer ones, and then fail.
const PATH_POINTS: usize = 2000;
/// Cities are marked with dots when at most this many are in view.
const DOTTED: usize = 2000;
/// Up to so many stops get numbers, and an arrow on each leg.
const NUMBERED: usize = 100;
/// With more cities than this, no line can be told from the next. Only about so many are then drawn,
/// in a colour that tells how far along the tour they lie.
const CROWD: usize = 300_000;
const SHADES: usize = 256;
/// The side of a crowd's inset, in legs of the tour.
const INSET_LEGS: f64 = 60.0;
/// In a path: the pen goes up, and comes down again at the next point.
const LIFT: Corner = [f64::NAN; 2];

pub type Corner = [f64; 2];
/// Left, right, bottom and top.
pub type View = [f64; 4];
pub type Colour = [u8; 3];

/// A colour, and what a legend calls it.
type Pen = (Colour, Option<&'static str>);

pub const INK: Colour = [0x1f, 0x3a, 0x5f];
pub const START: Colour = [0x1a, 0x9e, 0x4b];
const TRAVEL: Colour = [0xe0, 0x7b, 0x39];

pub fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// All that is drawn in one colour.
pub struct Layer {
    pub colour: Colour,
    /// What a legend calls it, if it needs one.
    pub label: Option<&'static str>,
    /// Paths of a size that renderers handle. NaN in a path lifts the pen.
    pub paths: Vec<Vec<Corner>>,
    /// The legs that get an arrow.
    pub arrows: Vec<[Corner; 2]>,
}

/// What there is to see in one view.
pub struct Scene {
    pub view: View,
    /// How long a unit of x is drawn, over a unit of y.
    pub squeeze: f64,
    /// As a share of the picture's longer side. It thins as cities crowd.
    pub line_width: f64,
    pub layers: Vec<Layer>,
    /// The cities to mark, each with a dot three lines wide.
    pub dots: Vec<Corner>,
    pub start: Option<Corner>,
    /// Each stop's place along its route, from 1.
    pub numbers: Vec<(Corner, usize)>,
    /// A part of the view, enlarged.
    pub inset: Option<Box<Scene>>,
}

/// Routes on a flat map: longitude and latitude on the globe, else the first two coordinates.
pub struct Drawing<'a> {
    problem: &'a Problem<'a>,
    points: &'a Points,
    routes: Vec<&'a [u32]>,
    flipped: &'a [bool],
    pub globe: bool,
}

fn touches([left, right, bottom, top]: View, a: Corner, b: Corner) -> bool {
    (a[0].max(b[0]) >= left && a[0].min(b[0]) <= right)
        && (a[1].max(b[1]) >= bottom && a[1].min(b[1]) <= top)
}

impl<'a> Drawing<'a> {
    /// The points that a problem is drawn by.
    pub fn points(problem: &'a Problem) -> Result<&'a Points> {
        problem.points().or(problem.display.as_ref()).ok_or_else(|| {
            invalid!("a matrix, a graph or vectors have no coordinates to draw; give them coordinates (--coordinates)")
        })
    }

    pub fn new(problem: &'a Problem, tour: &'a [u32], flipped: &'a [bool]) -> Result<Self> {
        let points = Self::points(problem)?;
        if problem.has_strokes() {
            memory::require_room(60 * points.len() as u64, "drawing the route")?;
        }
        Ok(Self {
            problem,
            points,
            routes: problem.routes(tour),
            flipped,
            globe: points.metric().norm.radius().is_some(),
        })
    }

    fn flat(&self, points: &Points, index: usize) -> Corner {
        let row = points.row(index);
        if self.globe { [row[1], row[0]] } else { [row[0], row[1]] }
    }

    fn home(&self) -> Option<Corner> {
        self.problem.route.home.as_ref().map(|home| self.flat(home, 0))
    }

    /// The corners at every `stride`-th city of a route. A stroke gives both its ends, and a pen's
    /// home counts as a stroke of no length.
    fn corners(&self, route: &'a [u32], stride: usize) -> impl Iterator<Item = Corner> {
        let ends = 1 + u32::from(self.problem.has_strokes());
        let sites = move |&city: &u32| {
            let flip = u32::from(self.flipped.get(city as usize) == Some(&true));
            (0..ends).map(move |end| ends * city + (end ^ flip))
        };
        // Gathering a batch first lets its cache misses overlap.
        let batch = move |cities: &[u32]| {
            let sites = Vec::from_iter(cities.iter().step_by(stride).flat_map(sites));
            let chosen = self.points.select(&sites);
            (0..chosen.len()).map(move |at| self.flat(&chosen, at))
        };
        let home = self.home().into_iter().flat_map(move |home| (0..ends).map(move |_| home));
        let mut all = home.chain(route.chunks(stride << 10).flat_map(batch)).peekable();
        let back = all.peek().copied().filter(|_| !self.problem.route.is_path());
        all.chain(back)
    }

    /// Every corner of every route.
    pub fn outline(&self) -> Result<Vec<Corner>> {
        memory::require_room(16 * self.points.len() as u64, "the route's outline")?;
        Ok(self.routes.iter().flat_map(|route| self.corners(route, 1)).collect())
    }

    fn cities(&self) -> usize {
        self.routes.iter().map(|route| route.len()).sum()
    }

    /// A view, or by default all that there is.
    pub fn scene(&self, view: Option<View>) -> Scene {
        let all = || (0..self.points.len()).map(|at| self.flat(self.points, at)).chain(self.home());
        let widen = |[left, right, bottom, top]: View, [x, y]: Corner| {
            [left.min(x), right.max(x), bottom.min(y), top.max(y)]
        };
        let (is_whole, strokes) = (view.is_none(), self.problem.has_strokes());
        let view =
            view.unwrap_or_else(|| all().fold([f64::MAX, f64::MIN, f64::MAX, f64::MIN], widen));
        let in_view = || all().filter(|&corner| touches(view, corner, corner));
        let count =
            if is_whole { self.cities() } else { in_view().count() >> usize::from(strokes) };
        let stride = if strokes { 1 } else { count.div_ceil(CROWD).max(1) };
        let is_crowded = !strokes && count > CROWD;
        let is_small = self.cities() < NUMBERED + self.routes.len() && !strokes;
        let numbered = self.routes.iter().filter(|_| is_small).flat_map(|route| {
            self.corners(route, 1)
                .skip(self.home().iter().len())
                .zip(1..=route.len())
                .filter(|stop| touches(view, stop.0, stop.0))
        });
        let start = self.routes.first().and_then(|route| self.corners(route, 1).next());
        // Near a pole the map stays readable.
        let squeeze =
            if self.globe { ((view[2] + view[3]) / 2.0).to_radians().cos().max(0.2) } else { 1.0 };
        let boldness = if is_crowded { 0.9 } else { 0.12 };
        Scene {
            view,
            squeeze,
            line_width: (boldness / ((count / stride).max(1) as f64).sqrt()).min(0.002),
            layers: self.layers(view, stride, is_small),
            dots: if strokes || count > DOTTED { Vec::new() } else { in_view().collect() },
            start: start.filter(|&at| self.cities() <= DOTTED && touches(view, at, at)),
            numbers: numbered.collect(),
            inset: (is_whole && is_crowded)
                .then(|| self.scene(Some(self.close_up(squeeze))).into()),
        }
    }

    /// A square round the middle of the longest route.
    fn close_up(&self, squeeze: f64) -> View {
        let route = self.routes.iter().copied().max_by_key(|route| route.len()).unwrap_or_default();
        let near: Vec<Corner> =
            self.corners(&route[route.len() / 2..], 1).take(PATH_POINTS).collect();
        let leg =
            |ends: &[Corner]| ((ends[0][0] - ends[1][0]) * squeeze).hypot(ends[0][1] - ends[1][1]);
        let mut legs: Vec<f64> = near.windows(2).map(leg).filter(|&leg| leg > 0.0).collect();
        legs.sort_by(f64::total_cmp);
        let ([x, y], half) = (near[0], INSET_LEGS / 2.0 * legs.get(legs.len() / 2).unwrap_or(&0.0));
        [x - half / squeeze, x + half / squeeze, y - half, y + half]
    }

    /// The colours, and which of them each leg of each route takes.
    fn palette(&self, stride: usize) -> (Vec<Pen>, impl Fn(usize, usize) -> usize) {
        let shade = |at: usize| colorous::TURBO.eval_rational(at, SHADES).into_array();
        let (strokes, several) = (self.problem.has_strokes(), self.routes.len() > 1);
        let colours = match stride > 1 {
            _ if strokes => vec![(TRAVEL, Some("pen up")), (INK, Some("pen down"))],
            _ if several => {
                colorous::TABLEAU10.iter().map(|colour| (colour.into_array(), None)).collect()
            }
            true => (0..SHADES).map(|at| (shade(at), None)).collect(),
            false => vec![(INK, None)],
        };
        let (count, legs) = (colours.len(), self.cities() / stride + 1);
        let choose = move |route: usize, leg: usize| match () {
            () if strokes => 1 - leg % 2,
            () if several => route % count,
            () => (leg * count / legs).min(count - 1),
        };
        (colours, choose)
    }

    fn layers(&self, view: View, stride: usize, all_arrows: bool) -> Vec<Layer> {
        let (colours, choose) = self.palette(stride);
        let blank =
            |(colour, label)| Layer { colour, label, paths: Vec::new(), arrows: Vec::new() };
        let mut layers: Vec<Layer> = colours.into_iter().map(blank).collect();
        for (number, route) in self.routes.iter().enumerate() {
            let mut corners = self.corners(route, stride);
            let mut last = corners.next().unwrap_or(LIFT);
            for (leg, to) in corners.enumerate() {
                let from = std::mem::replace(&mut last, to);
                // An edge over the date line would otherwise cross the whole map.
                if !touches(view, from, to) || (self.globe && (from[0] - to[0]).abs() > 180.0) {
                    continue;
                }
                let Layer { paths, arrows, .. } = &mut layers[choose(number, leg)];
                match paths.last_mut().filter(|path| path.len() < PATH_POINTS) {
                    Some(path) if path.last() == Some(&from) => path.push(to),
                    Some(path) => path.extend([LIFT, from, to]),
                    None => paths.push(vec![LIFT, from, to]),
                }
                if from != to && (all_arrows || (leg == 0 && self.cities() <= DOTTED)) {
                    arrows.push([from, to]);
                }
            }
        }
        layers.retain(|layer| !layer.paths.is_empty());
        layers
    }

    /// The number of cities, and the length with its unit.
    pub fn caption(&self) -> String {
        let lengths = self.routes.iter().map(|route| self.problem.length(route, self.flipped));
        let longest = Length::longest(lengths).value();
        let (things, measure) = match self.routes.len() {
            _ if self.problem.has_strokes() => ("strokes".into(), "pen-up travel"),
            0 | 1 => ("cities".into(), "length"),
            routes => (format!("cities on {routes} routes"), "the longest"),
        };
        let decimals = (5.0 - longest.abs().log10().floor()).clamp(0.0, 12.0) as usize;

        let unit = self.problem.metric_and_unit().1;
        let (cities, longest) = (HumanCount(self.problem.len() as u64), HumanFloatCount(longest));
        format!("{cities} {things}, {measure} {longest:.decimals$} {unit}")
    }
}
