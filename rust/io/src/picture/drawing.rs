//! The rules for drawing a route, in the caller's coordinates. Our own pictures and matplotlib's
//! both follow them.

use claec_tsp_core::{Cities, Points, Problem, memory};

use crate::error::{Result, invalid};

/// Points in one path. Renderers slow down on longer ones, and then fail.
const PATH_POINTS: usize = 2000;
/// Cities are marked with dots when at most this many are in view.
const DOTTED: usize = 2000;
/// In a path: the pen goes up, and comes down again at the next point.
const LIFT: [f64; 2] = [f64::NAN; 2];

#[derive(Clone, Copy, PartialEq)]
pub enum Pen {
    /// Pen-up travel between strokes.
    Travel,
    Ink,
}

impl Pen {
    /// In the order of drawing.
    pub const ALL: [Self; 2] = [Self::Travel, Self::Ink];

    pub fn colour(self) -> [u8; 3] {
        match self {
            Self::Travel => [0xe0, 0x7b, 0x39],
            Self::Ink => [0x1f, 0x3a, 0x5f],
        }
    }

    pub fn hex(self) -> String {
        let [red, green, blue] = self.colour();
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

/// A route on a flat map: longitude and latitude on the globe, else the first two coordinates.
pub struct Drawing {
    /// A stroke gives both its ends, and a pen's home counts as a stroke of no length.
    pub corners: Vec<[f64; 2]>,
    pub globe: bool,
    strokes: bool,
    /// The part that is drawn: left, right, bottom and top. By default, all of it.
    pub view: [f64; 4],
}

impl Drawing {
    /// The points that a problem is drawn by.
    pub fn points<'a>(problem: &'a Problem) -> Result<&'a Points<'a>> {
        let points = problem.points().or(problem.display.as_ref());
        points.ok_or_else(|| invalid!("a matrix, a graph or vectors have no coordinates to draw"))
    }

    pub fn new(problem: &Problem, tour: &[u32], flipped: &[bool]) -> Result<Self> {
        let points = Self::points(problem)?;
        let globe = points.metric().norm.radius().is_some();
        let flat = |row: &[f64]| if globe { [row[1], row[0]] } else { [row[0], row[1]] };
        // The corners, and the paths that are made of them.
        memory::require_room(40 * points.len() as u64, "drawing the route")?;
        let mut corners = Vec::with_capacity(points.len() + 3);
        if let Cities::Strokes { home, .. } = &problem.cities {
            corners.extend(home.iter().flat_map(|home| [flat(home.row(0)); 2]));
            for stroke in tour.iter().map(|&stroke| stroke as usize) {
                let flip = usize::from(flipped.get(stroke) == Some(&true));
                corners.extend([flip, 1 - flip].map(|end| flat(points.row(2 * stroke + end))));
            }
        } else {
            corners.extend(tour.iter().map(|&city| flat(points.row(city as usize))));
        }
        if !problem.route.is_path() {
            corners.extend(corners.first().copied());
        }
        let widen = |[left, right, bottom, top]: [f64; 4], &[x, y]: &[f64; 2]| {
            [left.min(x), right.max(x), bottom.min(y), top.max(y)]
        };
        let view = corners.iter().fold([f64::MAX, f64::MIN, f64::MAX, f64::MIN], widen);
        Ok(Self { corners, globe, strokes: problem.has_strokes(), view })
    }

    /// How long a unit of x is drawn, over a unit of y. Near a pole the map stays readable.
    pub fn squeeze(&self) -> f64 {
        let latitude = (self.view[2] + self.view[3]) / 2.0;
        if self.globe { latitude.to_radians().cos().max(0.2) } else { 1.0 }
    }

    fn is_in_view(&self, a: [f64; 2], b: [f64; 2]) -> bool {
        let [left, right, bottom, top] = self.view;
        (a[0].max(b[0]) >= left && a[0].min(b[0]) <= right)
            && (a[1].max(b[1]) >= bottom && a[1].min(b[1]) <= top)
    }

    fn corners_in_view(&self) -> impl Iterator<Item = [f64; 2]> {
        self.corners.iter().copied().filter(|&corner| self.is_in_view(corner, corner))
    }

    /// The width of a line, as a share of the picture's longer side. It thins as cities crowd.
    pub fn line_width(&self) -> f64 {
        let cities = self.corners_in_view().count() >> usize::from(self.strokes);
        (0.12 / (cities.max(1) as f64).sqrt()).min(0.002)
    }

    /// The cities to mark, each with a dot three lines wide.
    pub fn dots(&self) -> Vec<[f64; 2]> {
        let dots: Vec<_> = self.corners_in_view().take(DOTTED + 2).collect();
        if self.strokes || dots.len() > DOTTED + 1 { Vec::new() } else { dots }
    }

    /// What one pen draws, as paths of a size that renderers handle. NaN in a path lifts the pen.
    pub fn paths(&self, pen: Pen) -> impl Iterator<Item = Vec<[f64; 2]>> {
        let is_drawn = move |&(at, pair): &(usize, &[[f64; 2]])| {
            // An edge over the date line would otherwise cross the whole map.
            let wraps = self.globe && (pair[0][0] - pair[1][0]).abs() > 180.0;
            let inked = !self.strokes || at % 2 == 0;
            inked == (pen == Pen::Ink) && !wraps && self.is_in_view(pair[0], pair[1])
        };
        let mut edges = self.corners.windows(2).enumerate().filter(is_drawn);
        std::iter::from_fn(move || {
            let (mut path, mut reached) = (Vec::new(), None);
            for (at, pair) in edges.by_ref().take(PATH_POINTS) {
                if reached.replace(at + 1) != Some(at) {
                    path.extend([LIFT, pair[0]]);
                }
                path.push(pair[1]);
            }
            reached.map(|_| path)
        })
    }
}
