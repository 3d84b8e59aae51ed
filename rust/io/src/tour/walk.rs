//! Writes every node that a route on a graph passes.

use std::path::Path;

use claec_tsp_core::{Cities, Graph};

use crate::error::{Result, invalid};
use crate::input::Input;
use crate::rows::Rows;
use crate::write::Output;

pub struct WalkFile<'a> {
    output: Output,
    graph: &'a Graph,
    labels: &'a [String],
}

impl<'a> WalkFile<'a> {
    pub fn new(path: &Path, input: &'a Input) -> Result<Self> {
        let Cities::Graph(graph) = &input.problem.cities else {
            return Err(invalid!("only a route on a graph has a walk"));
        };
        let output = Output::new(path, &[".csv"])?;
        output.spare(input.origin())?;
        Ok(Self { output, graph, labels: &input.nodes })
    }

    /// A table of one column, with a row for each node.
    pub fn write(&self, tour: &[u32], is_path: bool) -> Result<()> {
        let walk = self.graph.walk(tour, is_path).into_iter();
        let labels: Vec<&String> = walk.map(|node| &self.labels[node as usize]).collect();
        Rows::of_names(&labels, b',')?.save(&self.output)
    }
}
