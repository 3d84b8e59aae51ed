//! The *support graph*: the edges that have weight in a solution of the linear program.

use crate::proof::cut::{Cut, Role};
use crate::proof::graph::Edge;
use crate::support::lists::Lists;
use crate::support::union_find::UnionFind;

/// Weights closer than this count as equal.
pub const EPSILON: f64 = 1e-6;

/// One direction of an edge.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub to: u32,
    /// Twice the edge's number, plus 1 from its second end.
    pub arc: u32,
    pub weight: f64,
}

/// A support graph, perhaps with some sets of nodes shrunk to one.
#[derive(Clone)]
pub struct Support {
    pub edges: Vec<([u32; 2], f64)>,
    pub links: Lists<Link>,
    /// The node that each of the instance's nodes has become.
    pub node_of: Vec<u32>,
}

impl Support {
    pub fn new(nodes: usize, edges: &[Edge], weights: &[f64]) -> Self {
        let weighted = edges.iter().zip(weights).filter(|edge| *edge.1 > EPSILON);
        Self::of_edges(nodes, weighted.map(|(edge, &weight)| (edge.ends, weight)).collect())
    }

    pub fn of_edges(nodes: usize, edges: Vec<([u32; 2], f64)>) -> Self {
        let both = edges.iter().zip(0..).flat_map(|(&([a, b], weight), at)| {
            [(a, Link { to: b, arc: 2 * at, weight }), (b, Link { to: a, arc: 2 * at + 1, weight })]
        });
        Self { links: Lists::grouped(nodes, both), edges, node_of: (0..nodes as u32).collect() }
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn degree(&self, node: usize) -> f64 {
        self.links[node].iter().map(|link| link.weight).sum()
    }

    pub fn is_fractional(&self) -> bool {
        self.edges.iter().any(|edge| edge.1 < 1.0 - EPSILON)
    }

    pub fn components(&self) -> UnionFind {
        let mut sets = UnionFind::new(self.len());
        self.edges.iter().for_each(|&([a, b], _)| _ = sets.unite(a as usize, b as usize));
        sets
    }

    pub fn is_connected(&self) -> bool {
        self.components().labels().iter().all(|&label| label as usize == self.len() - 1)
    }

    /// The tour that the edges make, if they make one.
    pub fn tour(&self) -> Option<Vec<u32>> {
        (self.links.iter().all(|links| links.len() == 2) && self.is_connected()).then(|| {
            let step = |&(before, node): &(u32, u32)| {
                let links = &self.links[node as usize];
                Some((node, links[0].to ^ links[1].to ^ before))
            };
            let first = (self.links[0][0].to.max(self.links[0][1].to), 0);
            std::iter::successors(Some(first), step).take(self.len()).map(|at| at.1).collect()
        })
    }

    /// The graph with each set as one node.
    pub fn shrunk(&self, mut sets: UnionFind) -> Self {
        let (labels, mut numbers, mut count) = (sets.labels(), vec![u32::MAX; self.len()], 0);
        for &label in labels {
            if numbers[label as usize] == u32::MAX {
                (numbers[label as usize], count) = (count, count + 1);
            }
        }
        let new = |node: u32| numbers[labels[node as usize] as usize];
        let moved = self.edges.iter().map(|&([a, b], weight)| (new(a), new(b), weight));
        let moved =
            moved.filter(|edge| edge.0 != edge.1).map(|(a, b, x)| (a.min(b), (a.max(b), x)));
        let (mut edges, mut latest) =
            (Vec::<([u32; 2], f64)>::new(), vec![usize::MAX; count as usize]);
        for (others, a) in Lists::grouped(count as usize, moved).iter().zip(0..) {
            for &(b, weight) in others {
                match edges.get_mut(latest[b as usize]).filter(|edge| edge.0 == [a, b]) {
                    Some(edge) => edge.1 += weight,
                    None => {
                        latest[b as usize] = edges.len();
                        edges.push(([a, b], weight));
                    }
                }
            }
        }
        let node_of = self.node_of.iter().map(|&node| new(node)).collect();
        Self { node_of, ..Self::of_edges(count as usize, edges) }
    }

    /// The cut in which each of this graph's nodes has the given role.
    pub fn cut(&self, role: impl Fn(u32) -> Role) -> Option<Cut> {
        Cut::new(&self.node_of.iter().map(|&node| role(node)).collect::<Vec<_>>())
    }

    /// Each edge at some `members` whose ends have different roles, once, and what it adds to the
    /// left side of their cut. No other node has a role.
    pub fn terms(
        &self,
        members: impl Iterator<Item = u32>,
        roles: &[Role],
    ) -> impl Iterator<Item = ([u32; 2], f64)> {
        members.flat_map(move |node| {
            self.links[node as usize].iter().filter_map(move |link| {
                let [own, theirs] = [node, link.to].map(|end| roles[end as usize]);
                (theirs != own && (node < link.to || theirs == Role::default()))
                    .then(|| ([node, link.to], link.weight * f64::from(own.with(theirs))))
            })
        })
    }

    /// By how much the weights fall short of a cut. The graph must not be shrunk.
    pub fn violation(&self, cut: &Cut, roles: &mut [Role]) -> f64 {
        cut.with_roles(roles, |roles| {
            let terms = self.terms(cut.members().iter().map(|member| member.0), roles);
            f64::from(cut.least()) - terms.map(|term| term.1).sum::<f64>()
        })
    }
}
