//! Draws a route as PNG or SVG.

use std::io::Write;
use std::path::Path;

use claec_tsp_core::{Cities, Problem};
use tiny_skia::{Color, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

use crate::error::{Result, invalid};
use crate::output::Output;

const MARGIN: f64 = 0.02;
const INK: [u8; 3] = [0x1f, 0x3a, 0x5f];
/// The colour of pen-up travel between strokes.
const TRAVEL: [u8; 3] = [0xe0, 0x7b, 0x39];
/// Points in one path. Renderers slow down on longer ones.
const PATH_POINTS: usize = 2000;
/// Cities are marked with dots up to this many.
const DOTTED: usize = 2000;

/// A route's corners on a flat map: longitude and latitude on the globe, else the first two
/// coordinates. A stroke gives both its ends, and a pen's home counts as a stroke of no length.
pub fn outline(problem: &Problem, tour: &[u32], flipped: &[bool]) -> Result<Vec<[f64; 2]>> {
    let points = problem.points().ok_or_else(|| invalid!("a matrix has no coordinates to draw"))?;
    let globe = points.metric().norm.radius().is_some();
    let flat = |row: &[f64]| if globe { [row[1], row[0]] } else { [row[0], row[1]] };
    let mut corners = Vec::new();
    if let Cities::Strokes { home, .. } = &problem.cities {
        corners.extend(home.iter().flat_map(|home| [flat(home.row(0)); 2]));
        for stroke in tour.iter().map(|&stroke| stroke as usize) {
            let flip = usize::from(flipped.get(stroke) == Some(&true));
            corners.extend([flip, 1 - flip].map(|end| flat(points.row(2 * stroke + end))));
        }
    } else {
        corners.reserve_exact(tour.len() + 1);
        corners.extend(tour.iter().map(|&city| flat(points.row(city as usize))));
    }
    if !problem.route.is_path() {
        corners.extend(corners.first().copied());
    }
    Ok(corners)
}

/// Lines of one colour, in pixels.
struct Layer {
    colour: [u8; 3],
    lines: Vec<Vec<[f32; 2]>>,
}

/// A route laid out on a page.
pub struct Picture {
    size: [u32; 2],
    pen: f32,
    layers: Vec<Layer>,
    dots: Vec<[f32; 2]>,
}

impl Picture {
    pub fn output(path: &Path) -> Result<Output> {
        Output::new(path, &[".png", ".svg"])
    }

    /// Lays a route out with its longer side `side` pixels, or a size that suits its cities.
    pub fn new(
        problem: &Problem,
        tour: &[u32],
        flipped: &[bool],
        side: Option<u32>,
    ) -> Result<Self> {
        let corners = outline(problem, tour, flipped)?;
        let root = (tour.len() as f64).sqrt();
        let side = side.map_or((5.0 * root).clamp(1000.0, 5000.0), f64::from);
        let range = |axis: usize| {
            corners.iter().fold([f64::MAX, f64::MIN], |[low, high], at| {
                [low.min(at[axis]), high.max(at[axis])]
            })
        };
        let ([left, right], [bottom, top]) = (range(0), range(1));
        let globe = problem.points().is_some_and(|points| points.metric().norm.radius().is_some());
        let squeeze = if globe { ((bottom + top) / 2.0).to_radians().cos().max(0.2) } else { 1.0 };
        let extent = [((right - left) * squeeze).max(0.0), (top - bottom).max(0.0)];
        let longest = extent[0].max(extent[1]).max(f64::MIN_POSITIVE);
        let scaled = |distance: f64| (distance / longest * (1.0 - 2.0 * MARGIN) + MARGIN) * side;
        let pixel =
            |[x, y]: [f64; 2]| [scaled((x - left) * squeeze) as f32, scaled(top - y) as f32];

        let strokes = matches!(problem.cities, Cities::Strokes { .. });
        let mut layers = [TRAVEL, INK].map(|colour| Layer { colour, lines: Vec::new() });
        let mut pen_down = false;
        for (at, pair) in corners.windows(2).enumerate() {
            let lines = &mut layers[usize::from(!strokes || at % 2 == 0)].lines;
            // An edge over the date line would otherwise cross the whole map.
            let wraps = globe && (pair[0][0] - pair[1][0]).abs() > 180.0;
            let to = pixel(pair[1]);
            match lines.last_mut() {
                _ if wraps => {}
                Some(line) if pen_down && line.len() < PATH_POINTS => {
                    let last = line[line.len() - 1];
                    if (last[0] - to[0]).abs().max((last[1] - to[1]).abs()) >= 0.75 {
                        line.push(to);
                    }
                }
                _ => lines.push(vec![pixel(pair[0]), to]),
            }
            pen_down = !wraps && !strokes;
        }
        let dots =
            corners.iter().take(if tour.len() <= DOTTED && !strokes { usize::MAX } else { 0 });
        Ok(Self {
            size: extent.map(|length| (scaled(length) + MARGIN * side).ceil().max(1.0) as u32),
            pen: (0.12 * side / root.max(1.0)).clamp(0.3, side / 600.0 + 0.3) as f32,
            layers: layers.into(),
            dots: dots.map(|&corner| pixel(corner)).collect(),
        })
    }

    /// Writes the picture in the format of the output's ending.
    pub fn save(&self, output: &Output, title: &str) -> Result<()> {
        output.write(|out| {
            if output.ending == ".png" {
                Ok(out.write_all(&self.png()?)?)
            } else {
                self.svg(out, title)
            }
        })
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let mut page = Pixmap::new(self.size[0], self.size[1])
            .ok_or_else(|| invalid!("the picture is too large"))?;
        page.fill(Color::WHITE);
        let paint = |[red, green, blue]: [u8; 3]| {
            let mut paint = Paint::default();
            paint.set_color_rgba8(red, green, blue, 255);
            paint
        };
        let pen = Stroke { width: self.pen, line_join: LineJoin::Round, ..Stroke::default() };
        for layer in &self.layers {
            for line in &layer.lines {
                let mut path = PathBuilder::new();
                path.move_to(line[0][0], line[0][1]);
                line[1..].iter().for_each(|&[x, y]| path.line_to(x, y));
                if let Some(path) = path.finish() {
                    page.stroke_path(
                        &path,
                        &paint(layer.colour),
                        &pen,
                        Transform::identity(),
                        None,
                    );
                }
            }
        }
        for dot in
            self.dots.iter().filter_map(|&[x, y]| PathBuilder::from_circle(x, y, 1.5 * self.pen))
        {
            page.fill_path(
                &dot,
                &paint(INK),
                tiny_skia::FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
        page.encode_png().map_err(|error| invalid!("cannot encode the picture: {error}"))
    }

    fn svg(&self, out: &mut dyn Write, title: &str) -> Result<()> {
        // Whole tenths of a pixel keep the file small.
        let tenths = |point: [f32; 2]| point.map(|value| (10.0 * value).round() as i32);
        let hex = |[red, green, blue]: [u8; 3]| format!("#{red:02x}{green:02x}{blue:02x}");
        let ([width, height], pen) = (self.size, 10.0 * self.pen);
        let forbidden =
            |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
        let title = title
            .replace(forbidden, " ")
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width}0 {height}0">"#
        )?;
        writeln!(out, r#"<title>{title}</title><rect width="100%" height="100%" fill="white"/>"#)?;
        for layer in &self.layers {
            writeln!(
                out,
                r#"<g fill="none" stroke="{}" stroke-width="{pen:.1}" stroke-linejoin="round">"#,
                hex(layer.colour)
            )?;
            for line in &layer.lines {
                let [x, y] = tenths(line[0]);
                write!(out, r#"<path d="M{x} {y}l"#)?;
                for [from, to] in line.windows(2).map(|pair| [tenths(pair[0]), tenths(pair[1])]) {
                    write!(out, " {} {}", to[0] - from[0], to[1] - from[1])?;
                }
                writeln!(out, r#""/>"#)?;
            }
            writeln!(out, "</g>")?;
        }
        for [x, y] in self.dots.iter().map(|&dot| tenths(dot)) {
            writeln!(
                out,
                r#"<circle cx="{x}" cy="{y}" r="{:.0}" fill="{}"/>"#,
                1.5 * pen,
                hex(INK)
            )?;
        }
        Ok(writeln!(out, "</svg>")?)
    }
}
