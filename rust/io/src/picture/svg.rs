//! A picture as SVG. Its numbers are whole tenths of a pixel, which keeps the file small.

use std::io::{Result, Write};

use super::drawing::hex;
use super::{Picture, Pixel, Shape};
use crate::text::as_xml;

fn tenths(point: Pixel) -> [i32; 2] {
    point.map(|value| (10.0 * value).round() as i32)
}

impl Picture {
    pub(super) fn svg(&self, out: &mut dyn Write, title: &str) -> Result<()> {
        let [width, height] = self.size;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width}0 {height}0" font-family="monospace">"#
        )?;
        writeln!(out, "<title>{}</title>", as_xml(title))?;
        self.content(out)
    }

    /// The shapes, and the end of the element that holds them.
    fn content(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
        for shape in &self.shapes {
            match shape {
                Shape::Lines { lines, width, colour } => {
                    let (colour, width) = (hex(*colour), 10.0 * width);
                    writeln!(
                        out,
                        r#"<g fill="none" stroke="{colour}" stroke-width="{width:.1}" stroke-linejoin="round">"#
                    )?;
                    lines.iter().try_for_each(|line| path(out, line))?;
                    writeln!(out, "</g>")?;
                }
                Shape::Dot { at, radius, colour } => {
                    let ([x, y], radius, colour) = (tenths(*at), 10.0 * radius, hex(*colour));
                    writeln!(
                        out,
                        r#"<circle cx="{x}" cy="{y}" r="{radius:.0}" fill="{colour}"/>"#
                    )?;
                }
                Shape::Text { at, text, height } => {
                    let ([x, y], height) = (tenths(*at), 10.0 * height);
                    writeln!(
                        out,
                        r#"<text x="{x}" y="{y}" font-size="{height:.0}">{text}</text>"#
                    )?;
                }
                Shape::Inset { at, picture } => {
                    let ([x, y], [width, height]) = (tenths(*at), picture.size);
                    writeln!(out, r#"<svg x="{x}" y="{y}" width="{width}0" height="{height}0">"#)?;
                    picture.content(out)?;
                }
            }
        }
        writeln!(out, "</svg>")
    }
}

fn path(out: &mut dyn Write, line: &[Pixel]) -> Result<()> {
    let [x, y] = tenths(line[0]);
    write!(out, r#"<path d="M{x} {y}l"#)?;
    for [from, to] in line.windows(2).map(|pair| [tenths(pair[0]), tenths(pair[1])]) {
        write!(out, " {} {}", to[0] - from[0], to[1] - from[1])?;
    }
    writeln!(out, r#""/>"#)
}
