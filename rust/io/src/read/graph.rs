//! A graph whose nodes have labels, from whichever format listed its edges.

use std::collections::HashMap;

use claec_tsp_core::{Cities, EdgeList, Graph};

use crate::error::{Result, invalid};
use crate::input::{GraphOptions, Input};
use crate::rows::Rows;
use crate::text::shown;

/// The problem of visiting the stops that the options name.
pub fn labelled(
    nodes: Vec<String>,
    edges: Vec<(u32, u32, f64)>,
    options: &GraphOptions,
    separator: u8,
) -> Result<Input> {
    let find = |labels: &Vec<String>| {
        let numbers: HashMap<&String, u32> = nodes.iter().zip(0..).collect();
        let number = |label: &String| {
            let absent = || invalid!("stop {} is no node of the graph", shown(label.as_bytes()));
            numbers.get(label).copied().ok_or_else(absent)
        };
        labels.iter().map(number).collect::<Result<Vec<u32>>>()
    };
    let stops = options.stops.as_ref().map(find).transpose()?;
    let name = &|node: u32| shown(nodes[node as usize].as_bytes());
    let list = EdgeList { nodes: nodes.len(), edges, directed: options.directed, name };
    let graph = Graph::new(&list, stops, options.revisit.unwrap_or(true))?;
    let rows = Rows::of_names(options.stops.as_ref().unwrap_or(&nodes), separator)?;
    Ok(Input { rows: Some(rows), nodes, ..Cities::Graph(graph).into() })
}
