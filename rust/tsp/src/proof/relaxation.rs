//! A subproblem's linear program: a row for each node's degree, a row for each cut, and a column for
//! each of some edges.

use std::sync::Arc;

use claec_cla::mix;

use super::cut::{Cut, Role};
use super::graph::{Edge, Graph};
use crate::simplex::{Program, Status, Variable, keep_marked};
use crate::support::lists::Lists;

/// A cut is dropped once it has been idle for so many solves in a row.
const IDLE_SOLVES: u8 = 3;
/// The most by which a cost is lowered to break ties, as a share of a usual one.
const PERTURBATION: f64 = 1e-6;

/// A cut as a row. Multiples of its members' degree equations are taken off, to leave fewer entries.
#[derive(Clone)]
pub struct Row {
    pub cut: Arc<Cut>,
    pub multiples: Vec<u8>,
    /// For a set that was branched on: whether the tour crosses its border only twice, or else at
    /// least four times.
    pub is_tight: Option<bool>,
}

#[derive(Clone)]
pub struct Relaxation {
    pub program: Program,
    pub edges: Vec<Edge>,
    /// The rows that follow the degree equations.
    pub rows: Vec<Arc<Row>>,
    idle: Vec<u8>,
    nodes: usize,
    /// Ties stall the simplex method, so costs are lowered at random by up to this.
    perturbation: f64,
}

/// For each node, the other end and the number of each of its edges.
pub fn incidence(nodes: usize, edges: &[Edge]) -> Lists<(u32, u32)> {
    let both = |(&Edge { ends: [a, b], .. }, at): (&Edge, u32)| [(a, (b, at)), (b, (a, at))];
    Lists::grouped(nodes, edges.iter().zip(0..).flat_map(both))
}

impl Relaxation {
    pub fn new(graph: &Graph) -> Self {
        let mut program = Program::default();
        (0..graph.len()).for_each(|_| program.add_row([2.0; 2], []));
        // With whole costs, a whole tour's perturbation is far less than one step.
        let harmless = graph.relaxed_step().map(|step| 0.02 * step / graph.len() as f64);
        let perturbation = harmless.unwrap_or(0.0).clamp(PERTURBATION, 1e-3);
        let (edges, rows, idle, nodes) = (Vec::new(), Vec::new(), Vec::new(), graph.len());
        let mut relaxation = Self { program, edges, rows, idle, nodes, perturbation };
        relaxation.add_edges(graph, graph.first_edges.clone());
        relaxation
    }

    fn cost(&self, graph: &Graph, edge @ Edge { ends: [a, b], .. }: Edge) -> f64 {
        let noise = f64::from(mix(a.into(), b.into()) as u16) / 65536.0;
        graph.relaxed(edge) - self.perturbation * noise
    }

    /// Gives the columns their true costs. Returns whether they had others.
    pub fn remove_perturbation(&mut self, graph: &Graph) -> bool {
        let columns = self.program.columns.iter_mut().zip(&self.edges);
        columns.for_each(|(column, edge)| column.cost = graph.relaxed(*edge));
        std::mem::take(&mut self.perturbation) > 0.0
    }

    pub fn add_edges(&mut self, graph: &Graph, edges: Vec<Edge>) {
        let mut entries: Vec<(u32, (u32, f32))> = Vec::new();
        edges
            .iter()
            .zip(0..)
            .for_each(|(edge, at)| entries.extend(edge.ends.map(|end| (at, (end, 1.0)))));
        let mut builder = RowBuilder::new(self.nodes, &edges);
        for (row, number) in self.rows.iter().zip(self.nodes as u32..) {
            builder.start(&row.cut);
            let members = row.cut.members().iter().zip(&row.multiples);
            members.for_each(|(member, &multiple)| builder.take_off(member.0, multiple.into()));
            entries.extend(builder.finish().map(|(at, value)| (at, (number, value))));
        }
        let column = |&edge: &Edge| Variable {
            cost: self.cost(graph, edge),
            lower: graph.is_fixed(edge.ends).into(),
            upper: 1.0,
            status: Status::AtLower,
        };
        let columns = edges.iter().map(column).collect();
        self.program.add_columns(columns, &Lists::grouped(edges.len(), entries.into_iter()));
        self.edges.extend(edges);
    }

    pub fn add_cuts(&mut self, cuts: Vec<Arc<Cut>>) {
        let mut builder = RowBuilder::new(self.nodes, &self.edges);
        for cut in cuts {
            builder.start(&cut);
            let multiples = builder.sparsify(&cut);
            let taken: i32 = multiples.iter().map(|&multiple| 2 * i32::from(multiple)).sum();
            let most: i32 = cut.members().iter().map(|member| 2 * member.1.reach()).sum();
            let bounds = [cut.least(), most + 2].map(|bound| f64::from(bound - taken));
            self.program.add_row(bounds, builder.finish());
            self.rows.push(Arc::new(Row { cut, multiples, is_tight: None }));
            self.idle.push(0);
        }
    }

    pub fn cuts(&self) -> Vec<Arc<Cut>> {
        self.rows.iter().map(|row| row.cut.clone()).collect()
    }

    /// Ages the cuts that the latest solve did not need, and drops the oldest.
    pub fn retire_cuts(&mut self, at_once: bool) {
        let mut keep = vec![true; self.nodes];
        for ((idle, value), row) in
            self.idle.iter_mut().zip(&self.program.rows[self.nodes..]).zip(&self.rows)
        {
            let is_needed = !value.is_basic() || row.is_tight.is_some();
            *idle = if is_needed {
                0
            } else if at_once {
                IDLE_SOLVES
            } else {
                *idle + 1
            };
            keep.push(*idle < IDLE_SOLVES);
        }
        self.program.keep_rows(&keep);
        keep_marked(&mut self.rows, &keep[self.nodes..]);
        keep_marked(&mut self.idle, &keep[self.nodes..]);
    }

    /// The bounds of an edge or of a subtour row, on the lower or the upper side of a split.
    pub fn side(&self, variable: usize, is_upper: bool) -> [f64; 2] {
        match variable.checked_sub(self.edges.len()).map(|row| self.program.rows[row]) {
            None => [f64::from(is_upper); 2],
            Some(row) if is_upper => [row.lower + 2.0, row.upper],
            Some(row) => [row.lower; 2],
        }
    }

    /// Keeps only the tours on one side of a split.
    pub fn decide(&mut self, variable: usize, is_upper: bool) {
        let bounds = self.side(variable, is_upper);
        let decided = match variable.checked_sub(self.edges.len()) {
            None => &mut self.program.columns[variable],
            Some(row) => {
                Arc::make_mut(&mut self.rows[row - self.nodes]).is_tight = Some(!is_upper);
                &mut self.program.rows[row]
            }
        };
        [decided.lower, decided.upper] = bounds;
        self.retire_cuts(true);
    }

    pub fn keep_edges(&mut self, keep: &[bool]) {
        self.program.keep_columns(keep);
        keep_marked(&mut self.edges, keep);
    }
}

/// Works out one row after another, over some edges.
struct RowBuilder {
    incidence: Lists<(u32, u32)>,
    roles: Vec<Role>,
    coefficients: Vec<i32>,
    /// The edges at the cut's members.
    touched: Vec<u32>,
}

impl RowBuilder {
    fn new(nodes: usize, edges: &[Edge]) -> Self {
        Self {
            incidence: incidence(nodes, edges),
            roles: vec![Role::default(); nodes],
            coefficients: vec![0; edges.len()],
            touched: Vec::new(),
        }
    }

    fn start(&mut self, cut: &Cut) {
        cut.with_roles(&mut self.roles, |roles| {
            for &(node, role) in cut.members() {
                for &(other, edge) in &self.incidence[node as usize] {
                    let theirs = roles[other as usize];
                    if node < other || theirs == Role::default() {
                        self.coefficients[edge as usize] =
                            if role == theirs { 0 } else { role.with(theirs) };
                        self.touched.push(edge);
                    }
                }
            }
        });
    }

    fn take_off(&mut self, node: u32, multiple: i32) {
        let edges = self.incidence[node as usize].iter().take_while(|_| multiple != 0);
        edges.for_each(|&(_, edge)| self.coefficients[edge as usize] -= multiple);
    }

    /// Takes off a node's degree equation wherever that clears more entries than it makes.
    fn sparsify(&mut self, cut: &Cut) -> Vec<u8> {
        let mut multiples = vec![0; cut.members().len()];
        for _ in 0..2 {
            for (&(node, _), multiple) in cut.members().iter().zip(&mut multiples) {
                let mut counts = [0; 4];
                for &(_, edge) in &self.incidence[node as usize] {
                    counts[(self.coefficients[edge as usize] as usize).min(3)] += 1;
                }
                let best = if counts[2] > counts[1] { 2 } else { 1 };
                if counts[best] > counts[0] {
                    self.take_off(node, best as i32);
                    *multiple += best as u8;
                }
            }
        }
        multiples
    }

    fn finish(&mut self) -> impl Iterator<Item = (u32, f32)> {
        let entries =
            self.touched.drain(..).map(|edge| (edge, self.coefficients[edge as usize] as f32));
        entries.filter(|entry| entry.1 != 0.0)
    }
}
