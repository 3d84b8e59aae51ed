//! Tables with a row for each edge of a graph, and lists of its stops.

use std::collections::HashMap;
use std::path::Path;

use claec_tsp_core::memory;
use csv::ByteRecord;

use super::table::dialect::{Dialect, Sample, filled_width, is_comment};
use super::table::numbers::{Numbers, rough_number};
use super::{graph, one_way};
use crate::error::{Result, invalid, require};
use crate::input::{GraphOptions, Input, ReadOptions};
use crate::stream::{self, Content, Text};
use crate::text::{shown, utf8};

/// What the two ends of an edge are called.
const ENDS: [[&str; 2]; 7] = [
    ["from", "to"],
    ["source", "target"],
    ["origin", "destination"],
    ["src", "dst"],
    ["tail", "head"],
    ["node1", "node2"],
    ["u", "v"],
];
/// The usual names of a column of costs.
const COSTS: [&str; 2] = ["weight", "cost"];

/// The columns of an edge's ends, of its cost unless every edge costs 1, and of whether it is one-way.
#[derive(Clone, Copy)]
pub struct EdgeColumns {
    pub ends: [usize; 2],
    pub cost: Option<usize>,
    pub one_way: Option<usize>,
}

/// A name without its case, and without an ending such as `_id`.
fn plain(name: &str) -> String {
    let name: String =
        name.chars().filter(|at| at.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    name.trim_end_matches("id").trim_end_matches("node").into()
}

fn named_ends(names: &[String]) -> Option<[usize; 2]> {
    let find = |wanted: &str| names.iter().position(|name| plain(name) == wanted);
    ENDS.iter().find_map(|&[from, to]| Some([find(from)?, find(to)?]))
}

/// Finds the columns of a table or a data frame, given the name of each and whether it holds numbers.
/// Unless their names tell, the ends are the first two.
pub fn choose(names: &[String], numeric: &[bool], weight: Option<&str>) -> Result<EdgeColumns> {
    require!(names.len() >= 2, "a table of edges needs two columns for their ends, from and to");
    let ends = named_ends(names).unwrap_or([0, 1]);
    let one_way = names.iter().position(|name| matches!(&*plain(name), "oneway" | "isoneway"));
    let others = || (0..names.len()).filter(|&at| !ends.contains(&at) && Some(at) != one_way);
    let listed = |columns: &[usize]| {
        Vec::from_iter(columns.iter().map(|&at| format!("{:?}", names[at]))).join(", ")
    };
    let called = |wanted: &str| others().find(|&at| names[at].eq_ignore_ascii_case(wanted));
    let cost = match weight {
        Some(weight) => called(weight).map(Some).ok_or_else(|| {
            invalid!(
                "weight: there is no column {weight:?}; there are {}",
                listed(&Vec::from_iter(0..names.len()))
            )
        })?,
        None => {
            let is_cost = |&at: &usize| {
                numeric[at] && !matches!(&*plain(&names[at]), "" | "key" | "index" | "edge")
            };
            let usual: Vec<usize> = COSTS.into_iter().filter_map(called).collect();
            let choices = if usual.is_empty() { others().filter(is_cost).collect() } else { usual };
            require!(
                choices.len() <= 1,
                "columns {} could each be the cost; say which with --weight (weight= in Python)",
                listed(&choices)
            );
            require!(
                !choices.is_empty() || others().all(|at| numeric[at]),
                "no column beside from and to holds numbers; name the costs with --weight (weight= \
                 in Python), or give only the two ends if every edge costs 1"
            );
            choices.first().copied()
        }
    };
    Ok(EdgeColumns { ends, cost, one_way })
}

fn texts(row: &ByteRecord) -> Vec<String> {
    let cells = row.iter().take(filled_width(row));
    cells.map(|cell| String::from_utf8_lossy(cell).trim().into()).collect()
}

/// The dialect under which some row names the two ends, its sample, and that row's place in it.
fn find_header(head: &[u8]) -> Option<(Dialect, Sample, usize)> {
    Dialect::ALL.into_iter().find_map(|dialect| {
        let sample = dialect.sample(head);
        // A title may say "from" and "to" as well, but is not as wide as the rows below it.
        let is_header = |rows: &[(u64, ByteRecord)]| {
            let names = texts(&rows[0].1);
            let width = names.len() - usize::from(names.first().is_some_and(|name| name == "#"));
            named_ends(&names).is_some()
                && (rows[1].1.len() == rows[0].1.len() || rows[1].1.len() == width)
        };
        let at = sample.windows(2).take(20).position(is_header)?;
        Some((dialect, sample, at))
    })
}

/// Whether a header says that the rows are edges. `u` and `v` may as well be coordinates.
pub fn recognise(head: &[u8]) -> bool {
    find_header(head).is_some_and(|(_, sample, at)| {
        let names = texts(&sample[at].1);
        let has_places = super::table::columns::recognises(&names, &ReadOptions::default());
        !has_places && named_ends(&names).is_some_and(|ends| plain(&names[ends[0]]) != "u")
    })
}

/// The dialect, the line on which the edges begin, their width, and their columns.
fn survey(head: &[u8], weight: Option<&str>) -> Result<(Dialect, u64, usize, EdgeColumns)> {
    let (dialect, mut sample, header) = match find_header(head) {
        Some((dialect, sample, at)) => (dialect, sample, Some(at)),
        None => {
            let split = |dialect: Dialect| {
                dialect.sample(head).iter().filter(|row| filled_width(&row.1) > 1).count()
            };
            // Labels may hold spaces, so those separate only if nothing else does.
            let enough = |&dialect: &Dialect| 2 * split(dialect) > dialect.sample(head).len();
            let dialect = Dialect::ALL.into_iter().find(enough).unwrap_or(Dialect::Whitespace);
            (dialect, dialect.sample(head), None)
        }
    };
    let mut names = header.and_then(|at| sample.drain(..=at).next_back()).map(|row| texts(&row.1));
    names
        .iter_mut()
        .filter(|_| dialect == Dialect::Whitespace)
        .for_each(|names| names.retain(|name| name != "#"));
    sample.retain(|row| !is_comment(&row.1));
    let width = sample
        .get(sample.len() / 2)
        .map(|row| filled_width(&row.1))
        .ok_or_else(|| invalid!("found no edges"))?;
    let is_number =
        |row: &(u64, ByteRecord), at: usize| row.1.get(at).and_then(rough_number).is_some();
    let numeric = |sample: &Sample, at: usize| {
        2 * sample.iter().filter(|row| is_number(row, at)).count() > sample.len()
    };
    if names.is_none() {
        sample.drain(..sample.iter().take_while(|row| filled_width(&row.1) < 2).count());
        // Text above a column of numbers is its name.
        let is_header = sample.len() > 1
            && (0..width).any(|at| numeric(&sample, at))
            && !(0..width).any(|at| is_number(&sample[0], at));
        names = is_header.then(|| texts(&sample.remove(0).1));
    }
    let names = names.unwrap_or_else(|| (0..width).map(|at| at.to_string()).collect());
    let numeric: Vec<bool> = (0..names.len()).map(|at| numeric(&sample, at)).collect();
    Ok((
        dialect,
        sample.first().map_or(0, |row| row.0),
        names.len(),
        choose(&names, &numeric, weight)?,
    ))
}

pub fn read(text: Text<'_>, options: &ReadOptions) -> Result<Input> {
    require!(
        options.metric.is_none() && options.columns.is_empty(),
        "a graph takes no metric and no columns"
    );
    let (dialect, first_line, width, columns) =
        survey(text.head(), options.graph.weight.as_deref())?;
    let (mut records, mut row) = (dialect.records(text.into_stream()), ByteRecord::new());
    let (mut numbers, mut edges) = (Numbers::new(dialect, options.decimal)?, Vec::new());
    let mut nodes: HashMap<Vec<u8>, u32> = HashMap::new();
    let (ways, mut one_way) =
        (columns.one_way.filter(|_| options.graph.directed.is_none()), Vec::new());
    while let Some(line) = records.next(&mut row)? {
        let cell = |column: usize| row.get(column).unwrap_or_default().trim_ascii();
        let has_cost = || columns.cost.is_none_or(|at| rough_number(cell(at)).is_some());
        let fits = dialect.fits(&row, width, row.len());
        if line < first_line
            || (is_comment(&row) && (cell(0) == b"#" || !fits || !has_cost() || cell(1).is_empty()))
        {
            continue;
        }
        require!(fits, "line {line} has {} cells, but the table has {width} columns", row.len());
        let ends = columns.ends.map(cell);
        require!(
            ends.iter().all(|end| !end.is_empty()),
            "line {line}: an end of the edge is blank"
        );
        let cost = columns.cost.map_or(Ok(1.0), |at| {
            let cost = numbers.parse(line, cell(at))?.filter(|cost| !cost.is_nan());
            cost.ok_or_else(|| {
                invalid!("line {line}: the cost is {}, not a number", shown(cell(at)))
            })
        })?;
        let [from, to] = ends.map(|label| {
            let next = nodes.len() as u32;
            nodes.get(label).copied().unwrap_or_else(|| *nodes.entry(label.into()).or_insert(next))
        });
        memory::grow(&mut edges, 1)?;
        edges.push((from, to, cost));
        if let Some(column) = ways {
            one_way.push(
                one_way::is_one_way(cell(column))
                    .map_err(|error| invalid!("line {line}: {error}"))?,
            );
        }
    }
    numbers.finish()?;
    one_way::add_ways_back(&mut edges, &one_way);
    let directed = options.graph.directed.or(ways.map(|_| true));

    // Nodes are in the order of their labels: as numbers, where they are numbers.
    let text = |(label, number): (Vec<u8>, u32)| Ok((utf8(&label)?.to_owned(), number));
    let mut labels: Vec<(String, u32)> = nodes.into_iter().map(text).collect::<Result<_>>()?;
    labels.sort_by_cached_key(|label| (label.0.parse::<i128>().ok(), label.0.clone()));
    let mut places = vec![0; labels.len()];
    labels.iter().zip(0..).for_each(|(label, place)| places[label.1 as usize] = place);
    edges
        .iter_mut()
        .for_each(|edge| (edge.0, edge.1) = (places[edge.0 as usize], places[edge.1 as usize]));
    graph::labelled(
        labels.into_iter().map(|label| label.0).collect(),
        edges,
        &GraphOptions { directed, ..options.graph.clone() },
        dialect.separator(),
    )
}

/// Reads the labels of stops: one on each line, or in a table's column `id`, `node`, `stop` or `name`.
pub fn read_stops(path: &Path) -> Result<Vec<String>> {
    const NAMES: [&str; 6] = ["id", "node", "nodes", "stop", "stops", "name"];
    let read = |content: Content| {
        let Content::Text(text) = content else { return Err(invalid!("the stops must be text")) };
        let named = Dialect::ALL[..4].iter().find_map(|&dialect| {
            dialect.sample(text.head()).iter().take(20).find_map(|(line, row)| {
                let find =
                    |name: &&str| texts(row).iter().position(|own| own.eq_ignore_ascii_case(name));
                Some((dialect, *line, NAMES.iter().find_map(find)?))
            })
        });
        let (dialect, header, column) = named.unwrap_or((Dialect::Separated(b'\t'), 0, 0));
        let (mut records, mut row, mut stops) =
            (dialect.records(text.into_stream()), ByteRecord::new(), Vec::new());
        while let Some(line) = records.next(&mut row)? {
            if line > header && !row[0].starts_with(b"# ") {
                let label = texts(&row).into_iter().nth(column);
                stops.push(label.ok_or_else(|| invalid!("line {line} names no stop"))?);
            }
        }
        require!(!stops.is_empty(), "the file names no stop");
        Ok(stops)
    };
    let stops = stream::open(path, &|| false).and_then(|stream| stream::identify(stream, read));
    stops.map_err(|error| error.in_file(path))
}
