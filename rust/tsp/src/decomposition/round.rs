//! One round of cluster, cut, improve and merge, as a value.

use super::scope::Scope;
use crate::geometry::art::OVERSIZE;
use crate::model::options::MergeOrder;
use crate::search::parameters::SearchParameters;

/// How ART decides on its clusters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clustering {
    /// It finds the vigilance that gives the round's window size, from a sample of the nodes.
    BySize,
    /// The paper's: this vigilance, on every node. The window size only splits large clusters.
    ByVigilance(f64),
}

/// How subtours become one tour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Merge {
    /// The cheapest exchanges along all borders first.
    Cheapest,
    /// The paper's: one subtour at a time, near its centroid.
    Paper(MergeOrder),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    pub scope: Scope,
    pub clustering: Clustering,
    /// The size that ART aims for, in nodes.
    pub window: usize,
    pub parameters: SearchParameters,
    pub merge: Merge,
}

impl Round {
    pub fn new(scope: Scope, window: usize, parameters: SearchParameters) -> Self {
        let parameters = SearchParameters { restart: scope == Scope::Build, ..parameters };
        Self { scope, clustering: Clustering::BySize, window, parameters, merge: Merge::Cheapest }
    }

    /// The most nodes that ART leaves in one cluster.
    pub fn largest_window(&self) -> usize {
        (OVERSIZE * self.window as f64) as usize
    }

    /// Whether a tour of this size needs no clustering.
    pub fn is_one_window(&self, nodes: usize) -> bool {
        self.clustering == Clustering::BySize && nodes <= self.largest_window()
    }

    /// What progress reports call this round.
    pub fn phase(&self) -> &'static str {
        match self.scope {
            Scope::Seams(_) => "seams",
            Scope::Longest(_) => "coarse",
            _ if self.parameters.independent => "rival",
            Scope::Disputed => "recombination",
            _ if self.parameters.generations > 0 => "population",
            _ if self.parameters.kicks > 0.0 => "kicks",
            Scope::Build => "build",
            Scope::All => "descent",
        }
    }
}
