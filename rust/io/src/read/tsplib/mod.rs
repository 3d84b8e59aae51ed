//! TSPLIB95 files (Reinelt): `KEY : value` lines, then sections of numbers.

mod edges;
mod nodes;

use std::collections::HashMap;

use claec_tsp_core::{Cities, Conventions, MAX_CITIES, Matrix, Metric, Points, Rounding};

use self::nodes::NodeSection;
use super::weights::{self, Layout};
use crate::error::{Result, invalid, require};
use crate::input::{Input, Kind, ReadOptions};
use crate::stream::Stream;
use crate::text::{self, Lines};
use crate::tour::numbered::Numbered;

/// Parts of the names of keywords and sections that only describe a problem: its best known length,
/// where it came from, or how a generator grouped its cities.
const REMARKS: &[&str] = &[
    "NAME",
    "COMMENT",
    "BEST",
    "OPT",
    "BOUND",
    "SEED",
    "YEAR",
    "DATE",
    "VERSION",
    "CLUSTER_MEMBERSHIP",
    "NUMBER_OF_CLUSTERS",
    "DISPLAY",
    "ORIGINAL",
    "LOWER",
    "UPPER",
    "TOUR_LENGTH",
];

fn is_remark(key: &str) -> bool {
    REMARKS.iter().any(|remark| key.contains(remark))
}

/// Splits `KEY : value`, in any letter case and with or without the colon.
fn keyword(line: &[u8]) -> (String, String) {
    let end = line
        .iter()
        .position(|byte| !byte.is_ascii_alphabetic() && *byte != b'_')
        .unwrap_or(line.len());
    let value = line[end..].trim_ascii_start();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (
        text(&line[..end]).to_ascii_uppercase(),
        text(value.strip_prefix(b":").unwrap_or(value).trim_ascii()),
    )
}

/// Whether a text opens as TSPLIB does.
pub fn recognise(head: &[u8]) -> bool {
    let lines = head.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).take(200).map(keyword).any(|(key, value)| {
        match key.as_str() {
            "DIMENSION" => value.parse::<u128>().is_ok(),
            _ => matches!(
                key.as_str(),
                "EDGE_WEIGHT_TYPE"
                    | "NODE_COORD_SECTION"
                    | "EDGE_WEIGHT_SECTION"
                    | "TOUR_SECTION"
                    | "EDGE_DATA_SECTION"
            ),
        }
    })
}

/// What a file says, before it is checked as a whole.
#[derive(Default)]
pub struct File {
    header: HashMap<String, String>,
    pub dimension: Option<usize>,
    nodes: NodeSection,
    display: NodeSection,
    weights: Vec<f64>,
    fixed: Vec<f64>,
    /// The numbers of the EDGE_DATA_SECTION, if there is one.
    edges: Option<Vec<f64>>,
    pub tour: Numbered,
    salesmen: Option<usize>,
    last_line: u64,
}

impl File {
    pub fn scan(stream: Stream<'_>) -> Result<Self> {
        let (mut file, mut lines) = (Self::default(), Lines::new(stream));
        let (mut section, mut ids) = (String::new(), Vec::new());
        while let Some((number, line)) = lines.next()? {
            file.last_line = number;
            let first_word = || text::words(line).next().and_then(text::number);
            if line[0].is_ascii_alphabetic() && first_word().is_none() {
                let (key, value) = keyword(line);
                match key.as_str() {
                    "EOF" => break,
                    _ if key.ends_with("_SECTION") || key == "FIXED_EDGES" => {
                        section = file.open_section(number, key)?
                    }
                    _ => file.set(number, key, value)?,
                }
                continue;
            }
            match section.as_str() {
                "NODE_COORD_SECTION" => file.nodes.add(number, line, file.dimension)?,
                "DISPLAY_DATA_SECTION" => file.display.add(number, line, file.dimension)?,
                "EDGE_WEIGHT_SECTION" => text::push_numbers(number, line, &mut file.weights)?,
                "FIXED_EDGES_SECTION" => text::push_numbers(number, line, &mut file.fixed)?,
                "EDGE_DATA_SECTION" => {
                    text::push_numbers(number, line, file.edges.get_or_insert_default())?
                }
                "TOUR_SECTION" => {
                    ids.clear();
                    text::push_numbers(number, line, &mut ids)?;
                    file.tour.extend(&ids)?;
                }
                remark if is_remark(remark) => {}
                _ => require!(
                    first_word().is_none(),
                    "line {number}: numbers before any section, such as NODE_COORD_SECTION"
                ),
            }
        }
        Ok(file)
    }

    /// The first word of a header value, in capitals.
    fn word(&self, key: &str) -> Option<String> {
        self.header.get(key)?.split_whitespace().next().map(str::to_ascii_uppercase)
    }

    fn set(&mut self, line: u64, key: String, value: String) -> Result<()> {
        if key == "DIMENSION" {
            self.dimension = value.parse().ok().filter(|&size| size <= MAX_CITIES);
            let shown = text::shown(value.as_bytes());
            require!(
                self.dimension.is_some(),
                "line {line}: DIMENSION is {shown}, not a whole number up to {MAX_CITIES}"
            );
        }
        // Keywords of other kinds of problem all have a number as their value.
        match (key.as_str(), text::words(value.as_bytes()).next().and_then(text::number)) {
            ("DIMENSION", _) => {}
            ("SCALE", scale) => require!(
                scale.is_some_and(|scale| scale > 0.0 && scale.is_finite()),
                "line {line}: SCALE must be a number above 0"
            ),
            ("SALESMEN" | "VEHICLES", count) => {
                let count = count.and_then(text::index).filter(|&count| count > 0);
                let count = count
                    .ok_or_else(|| invalid!("line {line}: {key} must be a whole number from 1"))?;
                self.salesmen = Some(count as usize).filter(|&count| count > 1);
            }
            (_, number) => require!(
                number.is_none() || is_remark(&key),
                "line {line}: {key} is not supported, and may change the problem; remove the line \
                 if it is only a remark"
            ),
        }
        self.header.insert(key, value);
        if let Some(kind) = self.word("TYPE") {
            require!(
                matches!(kind.as_str(), "TSP" | "ATSP" | "HCP" | "TOUR"),
                "line {line}: TYPE {kind} is not supported; only TSP, ATSP and HCP are"
            );
        }
        self.metric().map(drop).map_err(|error| invalid!("line {line}: {error}"))
    }

    /// The metric, or `None` for explicit weights or none stated.
    fn metric(&self) -> Result<Option<Metric>> {
        let Some(name) = self.word("EDGE_WEIGHT_TYPE").filter(|name| name != "EXPLICIT") else {
            return Ok(None);
        };
        if matches!(name.as_str(), "EXACT_2D" | "EXACT_3D") {
            return Ok(Some(Metric::EUCLIDEAN));
        }
        let metric = name.parse::<Metric>().ok().filter(|metric| metric.rounding != Rounding::None);
        require!(metric.is_some(), "EDGE_WEIGHT_TYPE {name} is not supported");
        Ok(metric)
    }

    fn open_section(&mut self, line: u64, key: String) -> Result<String> {
        match key.as_str() {
            "EDGE_WEIGHT_SECTION" => weights::reserve(self.dimension.unwrap_or(0))?,
            "NODE_COORD_SECTION" if self.nodes.width == 0 => {
                let stated = self.word("EDGE_WEIGHT_TYPE").filter(|name| name != "EXPLICIT");
                self.nodes.width =
                    stated.map_or(0, |name| if name.ends_with("3D") { 3 } else { 2 });
            }
            "NODE_COORD_SECTION" | "FIXED_EDGES_SECTION" | "TOUR_SECTION" | "EDGE_DATA_SECTION" => {
            }

            "FIXED_EDGES" => return Ok("FIXED_EDGES_SECTION".into()),
            remark if is_remark(remark) => {}
            _ => return Err(invalid!("line {line}: {key} is not supported")),
        }
        Ok(key)
    }

    /// LKH's factor on every distance, before it is rounded.
    fn scale(&self) -> f64 {
        self.word("SCALE").and_then(|scale| text::number(scale.as_bytes())).unwrap_or(1.0)
    }

    fn points(&mut self, metric: Metric) -> Result<Points> {
        let (mut coordinates, width) = self.nodes.finish(self.dimension, self.last_line)?;
        // An exact length stays in the file's units, however finely LKH rounds it on the way.
        let scale = if metric.rounding == Rounding::None { 1.0 } else { self.scale() };
        require!(
            scale == 1.0 || metric.norm.radius().is_none(),
            "SCALE is not supported on the globe"
        );
        coordinates.iter_mut().for_each(|coordinate| *coordinate *= scale);
        Ok(Points::new(coordinates, width, metric)?)
    }

    /// Where to draw the cities of a matrix, if the file says so for all of them.
    fn display(&mut self) -> Option<Points> {
        let sections = [&mut self.display, &mut self.nodes];
        let (coordinates, width) =
            sections.into_iter().find_map(|nodes| nodes.finish(self.dimension, 0).ok())?;
        Points::new(coordinates, width, Metric::EUCLIDEAN).ok()
    }

    fn matrix(&mut self, mut conventions: Conventions) -> Result<Matrix<'static>> {
        let size = self.dimension.ok_or_else(|| invalid!("EXPLICIT weights need a DIMENSION"))?;
        Matrix::check_size(size)?;
        let name = self
            .word("EDGE_WEIGHT_FORMAT")
            .ok_or_else(|| invalid!("EXPLICIT weights need an EDGE_WEIGHT_FORMAT"))?;
        let layout = Layout::named(&name)
            .ok_or_else(|| invalid!("EDGE_WEIGHT_FORMAT {name} is not supported"))?;
        let (mut weights, wanted, end) =
            (std::mem::take(&mut self.weights), layout.count(size), self.last_line);
        require!(
            weights.len() == wanted,
            "line {end}: {} weights, but {name} with DIMENSION {size} has {wanted}",
            weights.len()
        );
        let scale = self.scale();
        if scale != 1.0 {
            let costs = weights.iter_mut().filter(|weight| Some(**weight) != conventions.missing);
            costs.for_each(|weight| *weight = (*weight * scale).round());
        }
        // The type settles whether a triangle of zeros is to be mirrored.
        if let Some(kind) = self.word("TYPE").filter(|_| conventions.symmetric.is_none()) {
            let full = matches!(layout, Layout::Full);
            conventions.symmetric =
                Some(kind == "TSP" && full && Matrix::is_triangle(&weights, size));
        }
        match layout {
            Layout::Full => Ok(Matrix::interpret(weights, size, conventions)?),
            _ => layout.mirror(weights.into_iter(), size, conventions),
        }
    }

    fn fixed_edges(&self, cities: usize) -> Result<Vec<[usize; 2]>> {
        let ids = self.fixed.strip_suffix(&[-1.0]).unwrap_or(&self.fixed);
        require!(
            ids.len().is_multiple_of(2),
            "FIXED_EDGES_SECTION must hold pairs of nodes, then -1"
        );
        let city = |id: f64| {
            let city = text::index(id - self.nodes.base() as f64)
                .map(|city| city as usize)
                .filter(|&city| city < cities);
            city.ok_or_else(|| {
                invalid!("FIXED_EDGES_SECTION: node {id} is none of the {cities} nodes")
            })
        };
        ids.chunks(2).map(|pair| Ok([city(pair[0])?, city(pair[1])?])).collect()
    }
}

pub fn read(stream: Stream<'_>, options: &ReadOptions) -> Result<Input> {
    let mut file = File::scan(stream)?;
    require!(file.word("TYPE").as_deref() != Some("TOUR"), "this is a tour, not a problem");
    require!(
        options.columns.is_empty() && options.kind != Some(Kind::Strokes),
        "a TSPLIB file has no columns or strokes to choose"
    );
    let is_hamiltonian = file.word("TYPE").as_deref() == Some("HCP");
    let cities = match (file.word("EDGE_WEIGHT_TYPE"), options.metric.or(file.metric()?)) {
        _ if is_hamiltonian => None,
        (Some(kind), metric) if kind == "EXPLICIT" => {
            require!(metric.is_none(), "the weights are EXPLICIT, so no metric applies");
            Some(Cities::Matrix(file.matrix(options.conventions)?))
        }
        (_, Some(metric)) => {
            file.metric()?.map_or(Ok(()), |own| own.check_replacement(metric))?;
            Some(Cities::Points(file.points(metric)?))
        }
        (_, None) => return Err(invalid!("EDGE_WEIGHT_TYPE is missing; add it, or give a metric")),
    };
    let mut input = match cities {
        Some(cities) if file.edges.is_none() => Input::from(cities),
        complete => edges::graph(&file, complete, options)?,
    };
    (input.name, input.base) = (file.header.remove("NAME").unwrap_or_default(), file.nodes.base());
    if input.problem.points().is_none() && options.graph.stops.is_none() {
        input.problem.display = input.problem.display.or_else(|| file.display());
    }
    input.problem.route.salesmen = file.salesmen;
    input.problem.route.fixed_edges = file.fixed_edges(input.problem.len())?;
    Ok(input)
}
