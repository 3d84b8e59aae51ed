//! Writes a tour in the format that the file's ending names.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use claec_tsp_core::{Cities, Problem};

use crate::error::{Result, require};
use crate::input::Origin;
use crate::npy;
use crate::output::Output;
use crate::text::{self, one_line, write_line, write_number};

/// Cities that are looked up before any of them is formatted, so that their cache misses overlap.
const BATCH: usize = 1024;

/// A place to write the tours of one problem.
pub struct TourFile(pub(crate) Output);

impl TourFile {
    pub const ENDINGS: &[&str] = &[".tour", ".csv", ".npy", ".cyc", ".edg"];

    pub fn new(path: &Path) -> Result<Self> {
        Output::new(path, Self::ENDINGS).map(Self)
    }

    /// Whether the format holds the input's rows.
    pub fn needs_rows(&self) -> bool {
        self.0.ending == ".csv"
    }

    /// Refuses a file that would lose part of the answer, or the problem itself.
    pub fn check(&self, origin: Origin, problem: &Problem) -> Result<()> {
        self.0.spare(origin)?;
        let flips = matches!(problem.cities, Cities::Strokes { reversible: true, .. });
        require!(
            !flips || self.needs_rows(),
            "only .csv can hold which strokes are flipped, not {}",
            self.0.ending
        );
        Ok(())
    }

    pub fn write(
        &self,
        origin: Origin,
        problem: &Problem,
        tour: &[u32],
        flipped: &[bool],
    ) -> Result<()> {
        let cities = tour.len();
        self.0.write(|out| match self.0.ending {
            ".tour" => {
                let (name, length) = (one_line(origin.name), problem.length(tour, flipped));
                write!(out, "NAME : {name}\nCOMMENT : Length = {length}\n")?;
                write!(out, "TYPE : TOUR\nDIMENSION : {cities}\nTOUR_SECTION\n")?;
                write_indices(out, tour, 1)?;
                Ok(out.write_all(b"-1\nEOF\n")?)
            }
            ".csv" => write_rows(out, origin, problem, tour, flipped),
            ".npy" => npy::write(out, &[cities as u64], tour.iter().map(|&city| i64::from(city))),
            ".cyc" => {
                writeln!(out, "{cities}")?;
                write_indices(out, tour, 0)
            }
            _ => write_edges(out, problem, tour, flipped),
        })
    }
}

/// Writes a line of numbers for each row.
fn write_lines<const N: usize>(
    out: &mut dyn Write,
    rows: impl Iterator<Item = [f64; N]>,
) -> Result<()> {
    let (mut rows, mut lines) = (rows.peekable(), Vec::new());
    while rows.peek().is_some() {
        lines.clear();
        let batch: Vec<_> = rows.by_ref().take(BATCH).collect();
        batch.into_iter().for_each(|row| write_line(&mut lines, row, b' '));
        out.write_all(&lines)?;
    }
    Ok(())
}

fn write_indices(out: &mut dyn Write, tour: &[u32], base: u32) -> Result<()> {
    write_lines(out, tour.iter().map(|&city| [f64::from(city + base)]))
}

fn write_edges(
    out: &mut dyn Write,
    problem: &Problem,
    tour: &[u32],
    flipped: &[bool],
) -> Result<()> {
    let steps = problem.steps(tour, flipped);
    writeln!(out, "{} {}", tour.len(), steps.len())?;
    let ends = tour.iter().zip(tour.iter().cycle().skip(1));
    // linkern reads whole numbers only.
    write_lines(out, ends.zip(steps).map(|((&a, &b), step)| [a.into(), b.into(), step.round()]))
}

/// Keeps a spreadsheet from running a cell as a formula.
fn as_text(cell: &[u8]) -> Cow<'_, [u8]> {
    let numeric = || {
        cell.iter().all(|byte| b"0123456789+-.,eE ".contains(byte)) || text::number(cell).is_some()
    };
    match cell.trim_ascii_start() {
        [b'=' | b'@', _, ..] => [b"'", cell].concat().into(),
        [b'+' | b'-', _, ..] if !numeric() => [b"'", cell].concat().into(),
        _ => cell.into(),
    }
}

/// The input's rows in tour order. An input without rows gives each city's id and coordinates.
fn write_rows(
    out: &mut dyn Write,
    origin: Origin,
    problem: &Problem,
    tour: &[u32],
    flipped: &[bool],
) -> Result<()> {
    let rows = origin.rows;
    let strokes = matches!(problem.cities, Cities::Strokes { .. });
    let mut writer = csv::WriterBuilder::new()
        .delimiter(rows.map_or(b',', |rows| rows.separator))
        .from_writer(out);
    let made_up = rows.is_none() || problem.points().is_none();
    let mut header: Vec<Vec<u8>> = Vec::new();
    if made_up {
        header.extend(
            ["id"].into_iter().map(String::from).chain(problem.coordinate_names()).map(Vec::from),
        );
    }
    header.extend(
        rows.and_then(|rows| rows.header.as_ref())
            .into_iter()
            .flatten()
            .map(|name| as_text(name).into()),
    );
    if !header.is_empty() {
        writer.write_record(header.into_iter().chain(strokes.then(|| "flipped".into())))?;
    }
    let mut number = Vec::new();
    for batch in tour.chunks(BATCH) {
        let cities = || batch.iter().map(|&city| city as usize);
        let places = cities().filter(|_| made_up).flat_map(|city| problem.coordinates(city));
        let places: Vec<f64> = places.copied().collect();
        let (width, rows) = (places.len() / batch.len(), rows.map(|rows| rows.select(batch)));
        for (at, city) in cities().enumerate() {
            let id = made_up.then_some((city + origin.base) as f64);
            for &value in id.iter().chain(&places[at * width..][..width]) {
                number.clear();
                write_number(&mut number, value);
                writer.write_field(&number)?;
            }
            for cell in rows.iter().flat_map(|rows| rows.row(at)) {
                writer.write_field(as_text(cell))?;
            }
            writer.write_record(
                strokes.then(|| if flipped.get(city) == Some(&true) { "true" } else { "false" }),
            )?;
        }
    }
    Ok(writer.flush()?)
}
