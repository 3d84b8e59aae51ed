//! Draws a route as PNG or SVG.

pub mod drawing;

use std::io::Write;
use std::path::Path;

use claec_tsp_core::memory;
use tiny_skia::{Color, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

use self::drawing::{Drawing, Pen};
use crate::error::{Result, invalid};
use crate::write::Output;

/// The blank edge, as a share of the longer side.
const MARGIN: f64 = 0.02;
/// A line shorter than this many pixels is merged with the next.
const SHORTEST: f32 = 0.75;

/// Corners in pixels.
type Polyline = Vec<[f32; 2]>;

/// A route laid out on a page.
pub struct Picture {
    size: [u32; 2],
    width: f32,
    layers: [(Pen, Vec<Polyline>); 2],
    dots: Vec<[f32; 2]>,
}

impl Picture {
    pub fn output(path: &Path) -> Result<Output> {
        Output::new(path, &[".png", ".svg"])
    }

    /// Lays a route out with its longer side `side` pixels, or a size that suits its cities.
    pub fn new(drawing: &Drawing, side: Option<u32>) -> Self {
        let suited = (5.0 * (drawing.corners.len() as f64).sqrt()).clamp(1000.0, 5000.0);
        let (side, squeeze) = (side.map_or(suited, f64::from), drawing.squeeze());
        let [left, right, bottom, top] = drawing.view;
        let extent = [((right - left) * squeeze).max(0.0), (top - bottom).max(0.0)];
        let longest = extent[0].max(extent[1]).max(f64::MIN_POSITIVE);
        let scaled = |distance: f64| (distance / longest * (1.0 - 2.0 * MARGIN) + MARGIN) * side;
        let pixel =
            |[x, y]: [f64; 2]| [scaled((x - left) * squeeze) as f32, scaled(top - y) as f32];
        let thinned = |line: &[[f64; 2]]| {
            let mut kept: Vec<[f32; 2]> = line.iter().map(|&corner| pixel(corner)).collect();
            let last = kept[kept.len() - 1];
            kept.dedup_by(|b, a| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) < SHORTEST);
            kept.extend((kept.len() == 1).then_some(last));
            kept
        };
        let lines = |path: Vec<[f64; 2]>| {
            path.split(|corner| corner[0].is_nan())
                .filter(|line| !line.is_empty())
                .map(thinned)
                .collect::<Vec<_>>()
        };
        Self {
            size: extent.map(|length| (scaled(length) + MARGIN * side).ceil().max(1.0) as u32),
            width: (drawing.line_width() * side).max(0.3) as f32,
            layers: Pen::ALL.map(|pen| (pen, drawing.paths(pen).flat_map(lines).collect())),
            dots: drawing.dots().into_iter().map(pixel).collect(),
        }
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
        // The page, and the encoder's two copies of it.
        memory::require_room(
            12 * u64::from(self.size[0]) * u64::from(self.size[1]),
            "the picture",
        )?;
        let mut page = Pixmap::new(self.size[0], self.size[1])
            .ok_or_else(|| invalid!("the picture is too large"))?;
        page.fill(Color::WHITE);
        let paint = |[red, green, blue]: [u8; 3]| {
            let mut paint = Paint::default();
            paint.set_color_rgba8(red, green, blue, 255);
            paint
        };
        let stroke = Stroke { width: self.width, line_join: LineJoin::Round, ..Stroke::default() };
        let (place, ink) = (Transform::identity(), paint(Pen::Ink.colour()));
        for (pen, lines) in &self.layers {
            for line in lines {
                let mut path = PathBuilder::new();
                path.move_to(line[0][0], line[0][1]);
                line[1..].iter().for_each(|&[x, y]| path.line_to(x, y));
                if let Some(path) = path.finish() {
                    page.stroke_path(&path, &paint(pen.colour()), &stroke, place, None);
                }
            }
        }
        let circle = |&[x, y]: &[f32; 2]| PathBuilder::from_circle(x, y, 1.5 * self.width);
        for dot in self.dots.iter().filter_map(circle) {
            page.fill_path(&dot, &ink, tiny_skia::FillRule::Winding, place, None);
        }
        page.encode_png().map_err(|error| invalid!("cannot encode the picture: {error}"))
    }

    fn svg(&self, out: &mut dyn Write, title: &str) -> Result<()> {
        // Whole tenths of a pixel keep the file small.
        let tenths = |point: [f32; 2]| point.map(|value| (10.0 * value).round() as i32);
        let ([width, height], pen) = (self.size, 10.0 * self.width);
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
        for (kind, lines) in &self.layers {
            writeln!(
                out,
                r#"<g fill="none" stroke="{}" stroke-width="{pen:.1}" stroke-linejoin="round">"#,
                kind.hex()
            )?;
            for line in lines {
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
                Pen::Ink.hex()
            )?;
        }
        Ok(writeln!(out, "</svg>")?)
    }
}
