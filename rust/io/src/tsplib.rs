//! TSPLIB95 files (Reinelt): `KEY : value` lines, then sections of numbers.

use std::collections::HashMap;

use claec_tsp_core::{Cities, MAX_CITIES, Matrix, Metric, Points, Rounding};

use crate::error::{Result, invalid, require};
use crate::input::{Input, Kind, ReadOptions};
use crate::source::Stream;
use crate::text::{self, Lines};
use crate::weights::{self, Layout};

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
                "EDGE_WEIGHT_TYPE" | "NODE_COORD_SECTION" | "EDGE_WEIGHT_SECTION" | "TOUR_SECTION"
            ),
        }
    })
}

/// What a file says, before it is checked as a whole.
#[derive(Default)]
pub struct File {
    header: HashMap<String, String>,
    pub dimension: Option<usize>,
    coordinates: Vec<f64>,
    /// Coordinates a node.
    width: usize,
    /// The node numbers and their lines, from the first that is out of turn.
    strays: Vec<(f64, u64)>,
    weights: Vec<f64>,
    fixed: Vec<f64>,
    pub tour: Vec<f64>,
    last_line: u64,
}

impl File {
    pub fn scan(stream: Stream<'_>) -> Result<Self> {
        let (mut file, mut lines) = (Self::default(), Lines::new(stream));
        let (mut section, mut row) = (String::new(), Vec::new());
        while let Some((number, line)) = lines.next()? {
            file.last_line = number;
            let first_word = || text::words(line).next().and_then(text::number);
            if line[0].is_ascii_alphabetic() && first_word().is_none() {
                let (key, value) = keyword(line);
                match key.as_str() {
                    "EOF" => break,
                    _ if key.ends_with("_SECTION") => section = file.open_section(number, key)?,
                    _ => file.set(number, key, value)?,
                }
                continue;
            }
            match section.as_str() {
                "NODE_COORD_SECTION" => {
                    row.clear();
                    text::push_numbers(number, line, &mut row)?;
                    file.add_node(number, &row)?;
                }
                "EDGE_WEIGHT_SECTION" => text::push_numbers(number, line, &mut file.weights)?,
                "FIXED_EDGES_SECTION" => text::push_numbers(number, line, &mut file.fixed)?,
                "TOUR_SECTION" => text::push_numbers(number, line, &mut file.tour)?,
                "DISPLAY_DATA_SECTION" => {}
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
        self.header.insert(key, value);
        if let Some(kind) = self.word("TYPE") {
            require!(
                matches!(kind.as_str(), "TSP" | "ATSP" | "TOUR"),
                "line {line}: TYPE {kind} is not supported; only TSP and ATSP are"
            );
        }
        self.metric().map(drop).map_err(|error| invalid!("line {line}: {error}"))
    }

    /// The metric, or `None` for explicit weights or none stated.
    fn metric(&self) -> Result<Option<Metric>> {
        let Some(name) = self.word("EDGE_WEIGHT_TYPE").filter(|name| name != "EXPLICIT") else {
            return Ok(None);
        };
        let metric = name.parse::<Metric>().ok().filter(|metric| metric.rounding != Rounding::None);
        require!(metric.is_some(), "EDGE_WEIGHT_TYPE {name} is not supported");
        Ok(metric)
    }

    fn open_section(&mut self, line: u64, key: String) -> Result<String> {
        match key.as_str() {
            "EDGE_WEIGHT_SECTION" => weights::reserve(self.dimension.unwrap_or(0))?,
            "NODE_COORD_SECTION" if self.width == 0 => {
                let stated = self.word("EDGE_WEIGHT_TYPE").filter(|name| name != "EXPLICIT");
                self.width = stated.map_or(0, |name| if name.ends_with("3D") { 3 } else { 2 });
            }
            "NODE_COORD_SECTION"
            | "FIXED_EDGES_SECTION"
            | "TOUR_SECTION"
            | "DISPLAY_DATA_SECTION" => {}
            _ => return Err(invalid!("line {line}: {key} is not supported")),
        }
        Ok(key)
    }

    #[inline]
    fn add_node(&mut self, line: u64, row: &[f64]) -> Result<()> {
        if self.width == 0 {
            self.width = (row.len() - 1).clamp(2, 3);
        }
        let width = self.width;
        require!(
            row.len() == width + 1,
            "line {line}: expected a node's number and {width} coordinates, but found {} numbers",
            row.len()
        );
        require!(
            row.iter().all(|value| value.is_finite()),
            "line {line}: coordinates must be finite"
        );
        let count = self.coordinates.len() / width + 1;
        if let Some(size) = self.dimension {
            require!(count <= size, "line {line}: more nodes than the DIMENSION of {size}");
        }
        if row[0] != count as f64 || !self.strays.is_empty() {
            self.strays.push((row[0], line));
        }
        self.coordinates.extend_from_slice(&row[1..]);
        Ok(())
    }

    fn points(&mut self, metric: Metric) -> Result<Points<'static>> {
        let (width, mut coordinates) = (self.width.max(2), std::mem::take(&mut self.coordinates));
        let (count, end) = (coordinates.len() / width, self.last_line);
        let size = self.dimension.unwrap_or(count);
        require!(
            count == size,
            "line {end}: the file ends after {count} nodes, but DIMENSION is {size}"
        );
        let in_turn = count - self.strays.len();
        let (listed, mut seen) =
            (coordinates[in_turn * width..].to_vec(), vec![false; self.strays.len()]);
        for (&(id, line), point) in self.strays.iter().zip(listed.chunks(width)) {
            let node = text::index(id - 1.0).map(|node| node as usize).filter(|&node| node < count);
            let node =
                node.ok_or_else(|| invalid!("line {line}: node {id}, but nodes are 1 to {count}"))?;
            require!(
                node >= in_turn && !std::mem::replace(&mut seen[node - in_turn], true),
                "line {line}: node {id} stands twice"
            );
            coordinates[node * width..][..width].copy_from_slice(point);
        }
        coordinates.shrink_to_fit();
        Ok(Points::new(coordinates, width, metric)?)
    }

    fn matrix(&mut self) -> Result<Matrix<'static>> {
        let size = self.dimension.ok_or_else(|| invalid!("EXPLICIT weights need a DIMENSION"))?;
        Matrix::check_size(size)?;
        let name = self
            .word("EDGE_WEIGHT_FORMAT")
            .ok_or_else(|| invalid!("EXPLICIT weights need an EDGE_WEIGHT_FORMAT"))?;
        let layout = Layout::named(&name)
            .ok_or_else(|| invalid!("EDGE_WEIGHT_FORMAT {name} is not supported"))?;
        let (weights, wanted, end) =
            (std::mem::take(&mut self.weights), layout.count(size), self.last_line);
        require!(
            weights.len() == wanted,
            "line {end}: {} weights, but {name} with DIMENSION {size} has {wanted}",
            weights.len()
        );
        match layout {
            Layout::Full => Ok(Matrix::new(weights, size)?),
            _ => layout.mirror(weights.into_iter(), size),
        }
    }

    fn fixed_edges(&self, cities: usize) -> Result<Vec<[usize; 2]>> {
        let ids = self.fixed.strip_suffix(&[-1.0]).unwrap_or(&self.fixed);
        require!(
            ids.len().is_multiple_of(2),
            "FIXED_EDGES_SECTION must hold pairs of nodes, then -1"
        );
        let city = |id: f64| {
            let city =
                text::index(id - 1.0).map(|city| city as usize).filter(|&city| city < cities);
            city.ok_or_else(|| {
                invalid!("FIXED_EDGES_SECTION: node {id}, but nodes are 1 to {cities}")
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
    let cities = match (file.word("EDGE_WEIGHT_TYPE"), options.metric.or(file.metric()?)) {
        (Some(kind), metric) if kind == "EXPLICIT" => {
            require!(metric.is_none(), "the weights are EXPLICIT, so no metric applies");
            Cities::Matrix(file.matrix()?)
        }
        (_, Some(metric)) => {
            file.metric()?.map_or(Ok(()), |own| own.check_replacement(metric))?;
            Cities::Points(file.points(metric)?)
        }
        (_, None) => return Err(invalid!("EDGE_WEIGHT_TYPE is missing; add it, or give a metric")),
    };
    let mut input =
        Input { name: file.header.remove("NAME").unwrap_or_default(), base: 1, ..cities.into() };
    input.problem.route.fixed_edges = file.fixed_edges(input.problem.len())?;
    Ok(input)
}
