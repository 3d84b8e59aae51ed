//! The parameters of CLA-EC.

use crate::automata::Rates;
use crate::lattice::Lattice;
use crate::{Result, require};

/// The most automata in one search: 4 GB of probabilities.
pub(crate) const MAX_AUTOMATA: usize = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Settings {
    pub lattice: Lattice,
    /// The paper's `Se`: how many of a neighbourhood's best cells vote.
    pub select: usize,
    pub rates: Rates,
    /// Probabilities stay this far from 0 and 1, so that no bit is ever lost for good.
    pub margin: f64,
    /// Whether a string as good as the kept one replaces it, which lets a cell cross plateaus.
    pub accept_ties: bool,
    /// Start afresh after this many generations in which no cell improved.
    pub patience: Option<u64>,
}

impl Settings {
    /// Defaults that do well on a wide range of problems of this size.
    pub fn for_bits(bits: usize) -> Self {
        Self {
            lattice: Lattice::ring(12, 1),
            select: 1,
            rates: Rates { reward: 0.2, penalty: 0.2 },
            margin: (1.5 / bits.max(1) as f64).min(0.25),
            accept_ties: true,
            patience: Some(20 + 2 * bits as u64),
        }
    }

    /// The paper's CLA-EC(L_RP(0.01, 0.01), 1, 2, `cells`).
    pub fn paper(cells: usize) -> Self {
        Self {
            lattice: Lattice::ring(cells, 1),
            select: 2,
            rates: Rates { reward: 0.01, penalty: 0.01 },
            margin: 0.0,
            accept_ties: false,
            patience: None,
        }
    }

    pub(crate) fn check(&self, bits: usize) -> Result<()> {
        self.lattice.check()?;
        self.rates.check()?;
        require(bits > 0, || "a genome needs at least one bit".into())?;
        let automata = bits.max(crate::kernel::BLOCK_BITS).saturating_mul(self.lattice.cells());
        require(automata <= MAX_AUTOMATA, || {
            format!("cells times bits must be at most {MAX_AUTOMATA}")
        })?;
        let most = self.lattice.neighbourhood_size();
        require((1..=most).contains(&self.select), || {
            format!(
                "select must be from 1 to the neighbourhood's {most} cells; got {}",
                self.select
            )
        })?;
        require((0.0..=0.5).contains(&self.margin), || {
            format!("margin must be from 0 to 0.5; got {}", self.margin)
        })?;
        require(self.patience != Some(0), || "patience must be at least 1".into())
    }
}
