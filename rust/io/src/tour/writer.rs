//! Writes a tour in the format that the file's ending names.

use std::io::Write;
use std::path::Path;

use claec_tsp_core::{Cities, Length, Problem, Solution};

use super::itinerary::Itinerary;
use super::maps::{self, MapWriter};
use crate::error::{Result, require};
use crate::input::Origin;
use crate::rows::Rows;
use crate::text::{as_text, without_controls, write_line, write_number};
use crate::write::Output;
use crate::{npy, parquet};

/// Cities that are looked up before any of them is formatted, so that their cache misses overlap.
const BATCH: usize = 1024;

/// The lines by which a `.tour` file says that its route returns, or that it does not. The first
/// goes without saying, except for strokes.
pub const ROUTE_COMMENTS: [&str; 2] =
    ["COMMENT : A round trip", "COMMENT : A path, which does not return to its first city"];

/// A place to write the tours of one problem.
pub struct TourFile(pub(crate) Output);

impl TourFile {
    pub const ENDINGS: &[&str] =
        &[".tour", ".csv", ".npy", ".cyc", ".edg", ".geojson", ".gpx", ".parquet"];

    const WITH_ROWS: &[&str] = &[".csv", ".geojson", ".gpx", ".parquet"];

    pub fn new(path: &Path) -> Result<Self> {
        Output::new(path, Self::ENDINGS).map(Self)
    }

    /// Whether a file of this name may hold a tour as the input's rows.
    pub fn may_hold_rows(path: &Path) -> bool {
        let name = path.to_string_lossy().to_lowercase();
        let has = |ending: &&str| name.trim_end_matches(".gz").ends_with(ending);
        Self::ENDINGS
            .iter()
            .copied()
            .find(has)
            .is_none_or(|ending| Self::WITH_ROWS.contains(&ending))
    }

    pub fn spare(&self, origin: Origin) -> Result<()> {
        self.0.spare(origin)
    }

    /// Refuses a file that would lose part of the answer, or the problem itself.
    pub fn check(&self, origin: Origin, problem: &Problem) -> Result<()> {
        self.0.spare(origin)?;
        // In any format, a city takes at least its digits and a separator.
        let cities = problem.len() as u64;
        self.0.require_space(cities * u64::from(cities.max(1).ilog10() + 1).min(8))?;
        let ending = self.0.ending.as_str();
        let flips = matches!(problem.cities, Cities::Strokes { reversible: true, .. });
        require!(
            !flips || [".csv", ".parquet"].contains(&ending),
            "only .csv and .parquet can hold which strokes are flipped, not {ending}"
        );
        require!(
            problem.route.salesmen.is_none_or(|count| count == 1)
                || ![".cyc", ".edg"].contains(&ending),
            "{ending} cannot hold the routes of several salesmen"
        );
        match ending {
            ".geojson" | ".gpx" => maps::places(problem).map(drop)?,
            ".parquet" => parquet::required(origin.parquet).map(drop)?,
            _ => return Ok(()),
        }
        origin.rows.map_or(Ok(()), Rows::require_utf8)
    }

    pub fn write(
        &self,
        origin: Origin,
        problem: &Problem,
        tour: &[u32],
        flipped: &[bool],
    ) -> Result<()> {
        self.0.write(|out| self.content(out, origin, problem, tour, flipped))
    }

    fn content(
        &self,
        out: &mut dyn Write,
        origin: Origin,
        problem: &Problem,
        tour: &[u32],
        flipped: &[bool],
    ) -> Result<()> {
        let cities = tour.len();
        match self.0.ending.as_str() {
            ".tour" => {
                let lengths =
                    problem.routes(tour).into_iter().map(|route| problem.length(route, flipped));
                let (name, length) = (without_controls(origin.name), Length::longest(lengths));
                write!(out, "NAME : {name}\nCOMMENT : Length = {length}\n")?;
                if problem.route.is_path() || problem.has_strokes() {
                    writeln!(out, "{}", ROUTE_COMMENTS[usize::from(problem.route.is_path())])?;
                }
                write!(out, "TYPE : TOUR\nDIMENSION : {cities}\nTOUR_SECTION\n")?;
                // As in LKH, the depot's further visits are numbered after the last city.
                let mut copies = problem.len() as u32..;
                let numbered = tour.iter().enumerate().map(|(at, &city)| {
                    if at > 0 && city == tour[0] { copies.next().unwrap_or(city) } else { city }
                });
                write_lines(out, numbered.map(|city| [f64::from(city + 1)]))?;
                Ok(out.write_all(b"-1\nEOF\n")?)
            }
            ".csv" => write_rows(out, origin, problem, tour, flipped),
            ".npy" => npy::write(out, &[cities as u64], tour.iter().map(|&city| i64::from(city))),
            ".cyc" => {
                writeln!(out, "{cities}")?;
                write_lines(out, tour.iter().map(|&city| [f64::from(city)]))
            }
            ".edg" => write_edges(out, problem, tour, flipped),
            ending => {
                let table = match origin.rows {
                    Some(rows) => rows,
                    None => &Rows::made_up(problem, origin.base)?,
                };
                match ending {
                    ".geojson" => MapWriter::new(problem, table, tour)?.geojson(out),
                    ".gpx" => MapWriter::new(problem, table, tour)?.gpx(out, origin.name),
                    _ => {
                        let itinerary = Itinerary::new(problem, tour, flipped);
                        Ok(out.write_all(
                            &parquet::required(origin.parquet)?.write(table, &itinerary)?,
                        )?)
                    }
                }
            }
        }
    }

    /// Writes a solution that would otherwise be lost; see [`Output::write_somewhere`].
    pub fn write_somewhere(
        &self,
        origin: Origin,
        problem: &Problem,
        tour: &[u32],
        flipped: &[bool],
    ) -> Result<()> {
        self.0.write_somewhere(|out| self.content(out, origin, problem, tour, flipped))
    }
}

/// A place to write the tours of a batch.
pub struct BatchFile(Output);

impl BatchFile {
    pub const ENDINGS: &[&str] = &[".npy", ".txt"];

    pub fn new(path: &Path, origin: Origin, problems: &[Problem]) -> Result<Self> {
        let output = Output::new(path, Self::ENDINGS)?;
        output.spare(origin)?;
        require!(
            output.ending == ".txt" || problems.iter().all(|one| one.len() == problems[0].len()),
            "the instances differ in size, so their tours make no array; write .txt"
        );
        Ok(Self(output))
    }

    /// Writes an array with a row for each tour, or each instance on a line with its tour after it.
    pub fn write(&self, problems: &[Problem], solutions: &[Solution]) -> Result<()> {
        self.0.write_somewhere(|out| {
            if self.0.ending == ".npy" {
                let shape = [problems.len() as u64, problems[0].len() as u64];
                let cities = solutions.iter().flat_map(|solution| &solution.tour);
                return npy::write(out, &shape, cities.map(|&city| i64::from(city)));
            }
            problems.iter().zip(solutions).try_for_each(|(problem, Solution { tour, .. })| {
                let mut line = Vec::new();
                let places = (0..tour.len()).flat_map(|city| problem.coordinates(city));
                write_line(&mut line, places, b' ');
                line.splice(line.len() - 1.., *b" output ");
                let back = tour.first().filter(|_| !problem.route.is_path());
                write_line(
                    &mut line,
                    tour.iter().chain(back).map(|&city| f64::from(city + 1)),
                    b' ',
                );
                Ok(out.write_all(&line)?)
            })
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

fn write_edges(
    out: &mut dyn Write,
    problem: &Problem,
    tour: &[u32],
    flipped: &[bool],
) -> Result<()> {
    let steps = problem.steps(tour, flipped);
    writeln!(out, "{} {}", tour.len(), problem.step_count(tour))?;
    let ends = tour.iter().zip(tour.iter().cycle().skip(1));
    // linkern reads whole numbers only.
    write_lines(out, ends.zip(steps).map(|((&a, &b), step)| [a.into(), b.into(), step.round()]))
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
    let (strokes, mut salesman) = (problem.has_strokes(), problem.route.salesmen.map(|_| 0));
    let mut writer = csv::WriterBuilder::new()
        .delimiter(rows.map_or(b',', |rows| rows.separator))
        .from_writer(out);
    let made_up =
        rows.is_none_or(|rows| problem.points().is_none() && rows.by_cell(b"id").is_none());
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
        writer.write_record(
            header
                .into_iter()
                .chain(strokes.then(|| "flipped".into()))
                .chain(salesman.map(|_| "salesman".into())),
        )?;
    }
    let mut number = Vec::new();
    for batch in tour.chunks(BATCH) {
        let cities = || batch.iter().map(|&city| city as usize);
        let places = cities().filter(|_| made_up).flat_map(|city| problem.coordinates(city));
        let places: Vec<f64> = places.collect();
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
            if let Some(salesman) = &mut salesman {
                *salesman += u32::from(city == tour[0] as usize);
                writer.write_field(itoa::Buffer::new().format(*salesman))?;
            }
            writer.write_record(
                strokes.then(|| if flipped.get(city) == Some(&true) { "true" } else { "false" }),
            )?;
        }
    }
    Ok(writer.flush()?)
}
