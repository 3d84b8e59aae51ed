//! Lays a drawing out on a page, as shapes in pixels. [`png`] and [`svg`] write those.

pub mod drawing;
mod png;
mod svg;

use std::path::Path;

use self::drawing::{Colour, Corner, Drawing, INK, START, Scene};
use crate::error::Result;
use crate::write::Output;

/// The blank edge and the height of letters, as shares of the longer side.
const MARGIN: f64 = 0.035;
const LETTERS: f32 = 0.016;
/// The side of an inset, as a share of the longer side.
const INSET: f64 = 0.36;
/// A line shorter than this many pixels is merged with the next.
const SHORTEST: f32 = 0.75;

type Pixel = [f32; 2];

enum Shape {
    Lines {
        lines: Vec<Vec<Pixel>>,
        width: f32,
        colour: Colour,
    },
    Dot {
        at: Pixel,
        radius: f32,
        colour: Colour,
    },
    /// `at` is the left end of the baseline. The text is our own, and needs no escaping.
    Text {
        at: Pixel,
        text: String,
        height: f32,
    },
    /// A page of its own, with its top left corner here.
    Inset {
        at: Pixel,
        picture: Picture,
    },
}

/// Routes laid out on a page.
pub struct Picture {
    size: [u32; 2],
    shapes: Vec<Shape>,
}

/// Where a scene's corners fall on the page.
struct Frame<'a> {
    scene: &'a Scene,
    side: f64,
    margin: f64,
    /// How many times wider than usual its lines are.
    boldness: f64,
}

impl Frame<'_> {
    fn pixel(&self, [x, y]: Corner) -> Pixel {
        let (Scene { view: [left, right, bottom, top], squeeze, .. }, margin) =
            (self.scene, self.margin);
        let longest = ((right - left) * squeeze).max(top - bottom).max(f64::MIN_POSITIVE);
        let scaled =
            |distance: f64| (distance / longest * (1.0 - 2.0 * margin) + margin) * self.side;
        // Renderers fail on a line that ends very far outside the page.
        [(x - left) * squeeze, top - y].map(|at| scaled(at).clamp(-1e6, 1e6) as f32)
    }

    /// A line in pixels, without the corners that could not be seen.
    fn thinned(&self, line: &[Corner]) -> Vec<Pixel> {
        let mut kept: Vec<Pixel> = line.iter().map(|&corner| self.pixel(corner)).collect();
        let last = kept[kept.len() - 1];
        kept.dedup_by(|b, a| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) < SHORTEST);
        kept.extend((kept.len() == 1).then_some(last));
        kept
    }

    /// The two barbs of an arrow, half-way along a leg.
    fn arrow(&self, leg: [Corner; 2], size: f32) -> Vec<Pixel> {
        let [a, b] = leg.map(|corner| self.pixel(corner));
        let heading = (b[1] - a[1]).atan2(b[0] - a[0]);
        let from_middle = |turn: f32| {
            let (sin, cos) = (heading + turn).sin_cos();
            [(a[0] + b[0]) / 2.0 + size * cos, (a[1] + b[1]) / 2.0 + size * sin]
        };
        [2.3, 0.0, -2.3].map(from_middle).into()
    }

    fn picture(&self) -> Picture {
        let (scene, mut shapes) = (self.scene, Vec::new());
        let (width, height) = (
            (scene.line_width * self.side * self.boldness).max(0.3) as f32,
            LETTERS * self.side as f32,
        );
        for layer in &scene.layers {
            let lines = layer.paths.iter().flat_map(|path| path.split(|corner| corner[0].is_nan()));
            let lines = lines.filter(|line| !line.is_empty()).map(|line| self.thinned(line));
            let arrows = layer.arrows.iter().map(|&leg| self.arrow(leg, 0.4 * height));
            shapes.push(Shape::Lines {
                lines: lines.chain(arrows).collect(),
                width,
                colour: layer.colour,
            });
        }
        let dot = |at: Corner, radius, colour| Shape::Dot { at: self.pixel(at), radius, colour };
        shapes.extend(scene.dots.iter().map(|&at| dot(at, 1.5 * width, INK)));
        shapes.extend(scene.start.map(|at| dot(at, 0.45 * height, START)));
        for &(corner, number) in &scene.numbers {
            let [x, y] = self.pixel(corner);
            let at = [x + 0.35 * height, y - 0.35 * height];
            shapes.push(Shape::Text { at, text: number.to_string(), height: 0.85 * height });
        }
        let far = self.pixel([scene.view[1].max(scene.view[0]), scene.view[2].min(scene.view[3])]);
        let size = far.map(|at| {
            (f64::from(at) + self.margin * self.side).ceil().clamp(1.0, self.side) as u32
        });
        Picture { size, shapes }
    }
}

/// The outline of a box, from two opposite corners.
fn outline([left, top]: Pixel, [right, bottom]: Pixel, width: f32) -> Shape {
    let line = vec![[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
    Shape::Lines { lines: vec![line], width, colour: [0; 3] }
}

impl Picture {
    pub fn output(path: &Path) -> Result<Output> {
        Output::new(path, &[".png", ".svg"])
    }

    /// Lays routes out with the longer side `side` pixels, or a size that suits their cities.
    pub fn new(drawing: &Drawing, side: Option<u32>) -> Self {
        let scene = &drawing.scene(None);
        let corners: usize = scene.layers.iter().flat_map(|layer| &layer.paths).map(Vec::len).sum();
        let largest = if scene.inset.is_some() { 2000.0 } else { 5000.0 };
        let side =
            side.map_or((5.0 * (corners as f64).sqrt()).clamp(1000.0, largest).round(), f64::from);
        let frame = Frame { scene, side, margin: MARGIN, boldness: 1.0 };
        let mut picture = frame.picture();
        if let Some(inset) = &scene.inset {
            picture.add_inset(&frame, inset);
        }
        picture.add_legend(&frame, drawing.caption());
        picture
    }

    /// Puts an enlarged part in the top right corner, and marks where it lies.
    fn add_inset(&mut self, frame: &Frame, scene: &Scene) {
        let picture =
            Frame { scene, side: (INSET * frame.side).ceil(), margin: 0.0, boldness: 1.5 }
                .picture();
        let ([width, height], pen) =
            (picture.size.map(|side| side as f32), 0.001 * frame.side as f32);
        self.size =
            [0, 1].map(|axis| self.size[axis].max(picture.size[axis] + 2 * pen.ceil() as u32));
        let at = [self.size[0] as f32 - width - pen.ceil(), pen.ceil()];
        let [left, right, bottom, top] = scene.view;
        let [near, far] = [[left, top], [right, bottom]].map(|corner| frame.pixel(corner));
        let pointer = Shape::Lines {
            lines: vec![vec![near, [at[0], at[1] + height]]],
            width: pen,
            colour: [0; 3],
        };
        let border = outline(at, [at[0] + width, at[1] + height], pen);
        self.shapes.extend([
            outline(near, far, 2.0 * pen),
            pointer,
            Shape::Inset { at, picture },
            border,
        ]);
    }

    /// Writes the caption along the lower margin, and after it what each colour means.
    fn add_legend(&mut self, frame: &Frame, caption: String) {
        /// The width of a letter, over its height.
        const ADVANCE: f32 = 0.62;
        let height = LETTERS * frame.side as f32;
        let (mut x, y) = (height, self.size[1] as f32 - 0.5 * height);
        let labelled =
            frame.scene.layers.iter().rev().filter_map(|layer| Some((layer.colour, layer.label?)));
        let keys = labelled.chain(frame.scene.start.map(|_| (START, "start")));
        for (colour, text) in
            [(None, caption)].into_iter().chain(keys.map(|key| (Some(key.0), key.1.into())))
        {
            let (at, letters) = ([x - 0.6 * height, y - 0.33 * height], text.len() as f32);
            self.shapes.extend(colour.map(|colour| Shape::Dot {
                at,
                radius: 0.35 * height,
                colour,
            }));
            self.shapes.push(Shape::Text { at: [x, y], text, height });
            x += height * (ADVANCE * letters + 2.0);
        }
        self.size[0] = self.size[0].max(x.min(frame.side as f32) as u32);
    }

    /// Writes the picture in the format of the output's ending.
    pub fn save(&self, output: &Output, title: &str) -> Result<()> {
        output.write(|out| match output.ending.as_str() {
            ".png" => Ok(out.write_all(&self.png()?)?),
            _ => Ok(self.svg(out, title)?),
        })
    }
}
