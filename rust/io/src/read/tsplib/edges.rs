//! The EDGE_DATA_SECTION, which lists the only edges that a tour may use.

use claec_tsp_core::{Cities, Problem, memory};

use super::File;
use crate::error::{Result, invalid, require};
use crate::input::{GraphOptions, Input, ReadOptions};
use crate::read::graph;
use crate::text;

/// The listed edges, at the costs that they have among the `complete` cities, or else at 1 each.
pub fn graph(
    file: &File,
    complete: Option<Cities<'static>>,
    options: &ReadOptions,
) -> Result<Input> {
    let complete = complete.map(Problem::from);
    let nodes = complete.as_ref().map(Problem::len).or(file.dimension);
    let nodes = nodes.ok_or_else(|| invalid!("an HCP file needs a DIMENSION"))?;
    let numbers = file.edges.as_deref().ok_or_else(|| invalid!("EDGE_DATA_SECTION is missing"))?;
    require!(options.graph.weight.is_none(), "a TSPLIB file has no column of weights to choose");
    require!(
        file.fixed.is_empty() || options.graph.stops.is_none(),
        "a file with fixed edges takes no stops"
    );
    let pairs: Vec<[f64; 2]> = match file.word("EDGE_DATA_FORMAT").as_deref() {
        Some("EDGE_LIST") => {
            let (pairs, rest) = numbers.as_chunks();
            require!(rest == [-1.0], "EDGE_DATA_SECTION must hold pairs of nodes, then -1");
            pairs.to_vec()
        }
        Some("ADJ_LIST") => {
            require!(numbers.last() == Some(&-1.0), "EDGE_DATA_SECTION must end with -1");
            let lists = numbers.split(|&id| id == -1.0).filter_map(<[f64]>::split_first);
            lists.flat_map(|(&from, others)| others.iter().map(move |&to| [from, to])).collect()
        }
        _ => return Err(invalid!("EDGE_DATA_FORMAT must be EDGE_LIST or ADJ_LIST")),
    };
    let base = file.nodes.base();
    let node = |id: f64| {
        let node = text::index(id - base as f64).filter(|&node| (node as usize) < nodes);
        node.ok_or_else(|| invalid!("EDGE_DATA_SECTION: node {id} is none of the {nodes} nodes"))
    };
    let cost = |ends: [u32; 2]| complete.as_ref().and_then(|all| all.steps(&ends, &[]).next());
    let edge = |&[from, to]: &[f64; 2]| {
        let (from, to) = (node(from)?, node(to)?);
        Ok((from, to, cost([from, to]).unwrap_or(1.0)))
    };
    let edges = pairs.iter().map(edge).collect::<Result<_>>()?;
    let options = GraphOptions {
        directed: options.graph.directed.or(Some(file.word("TYPE").as_deref() == Some("ATSP"))),
        revisit: options.graph.revisit.or(Some(false)),
        ..options.graph.clone()
    };
    memory::require_room(200 * nodes as u64, format_args!("a graph of {nodes} nodes"))?;
    let labels = (base..base + nodes).map(|id| id.to_string()).collect();
    let mut input = graph::labelled(labels, edges, &options, b',')?;
    if let Some(Problem { cities: Cities::Points(points), .. }) =
        complete.filter(|_| options.stops.is_none())
    {
        input.problem.display = Some(points);
    }
    Ok(input)
}
