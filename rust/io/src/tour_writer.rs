//! Writes a tour in the format that the file's ending names.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use claec_tsp_core::{Cities, Problem};

use crate::error::{Result, require};
use crate::input::Origin;
use crate::npy;
use crate::output::Output;
use crate::text::{self, one_line, write_number};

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
            _ => {
                writeln!(out, "{cities} {}", problem.steps(tour, flipped).count())?;
                for (at, length) in problem.steps(tour, flipped).enumerate() {
                    // linkern reads whole numbers only.
                    writeln!(out, "{} {} {}", tour[at], tour[(at + 1) % cities], length.round())?;
                }
                Ok(())
            }
        })
    }
}

fn write_indices(out: &mut dyn Write, tour: &[u32], base: u32) -> Result<()> {
    let (mut digits, mut lines) = (itoa::Buffer::new(), Vec::new());
    for part in tour.chunks(1 << 13) {
        lines.clear();
        for city in part {
            lines.extend_from_slice(digits.format(city + base).as_bytes());
            lines.push(b'\n');
        }
        out.write_all(&lines)?;
    }
    Ok(())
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
    for city in tour.iter().map(|&city| city as usize) {
        if made_up {
            writer.write_field(itoa::Buffer::new().format(city + origin.base))?;
            for &value in problem.coordinates(city) {
                number.clear();
                write_number(&mut number, value)?;
                writer.write_field(&number)?;
            }
        }
        for cell in rows.into_iter().flat_map(|rows| rows.row(city)) {
            writer.write_field(as_text(cell))?;
        }
        writer.write_record(
            strokes.then(|| if flipped.get(city) == Some(&true) { "true" } else { "false" }),
        )?;
    }
    Ok(writer.flush()?)
}
