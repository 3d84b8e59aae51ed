//! Variable-structure learning automata with any number of actions, alone or on a lattice
//! (section 2 of the paper).

use fastrand::Rng;

use crate::lattice::Lattice;
use crate::{Result, require};

/// The most probabilities in one bank of automata.
const MAX_PROBABILITIES: usize = 1 << 28;

/// The paper's `a` and `b`. Equal rates give L_RP, no penalty L_RI, and a small one L_RεP.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rates {
    pub reward: f64,
    pub penalty: f64,
}

impl Rates {
    pub(crate) fn check(self) -> Result<()> {
        let named = [("reward", self.reward), ("penalty", self.penalty)];
        named.into_iter().try_for_each(|(name, rate)| {
            require((0.0..=1.0).contains(&rate), || {
                format!("{name} must be from 0 to 1; got {rate}")
            })
        })
    }
}

/// Independent automata with the same actions and rates.
pub struct Automata {
    probabilities: Vec<f64>,
    actions: usize,
    rates: Rates,
    rng: Rng,
}

impl Automata {
    /// Automata that hold all actions equally likely.
    pub fn new(count: usize, actions: usize, rates: Rates, seed: u64) -> Result<Self> {
        rates.check()?;
        require(actions >= 2, || format!("an automaton needs at least 2 actions; got {actions}"))?;
        require(count.saturating_mul(actions) <= MAX_PROBABILITIES, || {
            format!("automata times actions must be at most {MAX_PROBABILITIES}")
        })?;
        Ok(Self {
            probabilities: vec![1.0 / actions as f64; count * actions],
            actions,
            rates,
            rng: Rng::with_seed(seed),
        })
    }

    /// Each automaton's probabilities in turn.
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    /// The seed with which new automata would draw as these will.
    pub fn seed(&self) -> u64 {
        self.rng.get_seed()
    }

    /// Takes back what [`Self::probabilities`] gave.
    pub fn restore(&mut self, probabilities: Vec<f64>) -> Result<()> {
        require(probabilities.len() == self.probabilities.len(), || {
            "the saved probabilities are those of other automata".into()
        })?;
        self.probabilities = probabilities;
        Ok(())
    }

    /// Draws an action for each automaton.
    pub fn choose(&mut self) -> Vec<usize> {
        let draw = |own: &[f64]| {
            let mut left = self.rng.f64();
            let reached = own.iter().position(|probability| {
                left -= probability;
                left < 0.0
            });
            reached.unwrap_or(own.len() - 1)
        };
        self.probabilities.chunks(self.actions).map(draw).collect()
    }

    /// Equations 1 and 2, reading the paper's `b/s - 1` as `b/(s - 1)`.
    pub fn update(&mut self, actions: &[usize], penalised: &[bool]) -> Result<()> {
        let (count, size) = (self.probabilities.len() / self.actions, self.actions);
        require(actions.len() == count && penalised.len() == count, || {
            format!("expected an action and a response for each of {count} automata")
        })?;
        require(actions.iter().all(|&action| action < size), || {
            format!("actions are 0 to {}", size - 1)
        })?;
        for ((own, &taken), &penalised) in
            self.probabilities.chunks_mut(size).zip(actions).zip(penalised)
        {
            let Rates { reward, penalty } = self.rates;
            for (action, probability) in own.iter_mut().enumerate() {
                *probability = match (penalised, action == taken) {
                    (false, true) => *probability + reward * (1.0 - *probability),
                    (false, false) => (1.0 - reward) * *probability,
                    (true, true) => (1.0 - penalty) * *probability,
                    (true, false) => penalty / (size - 1) as f64 + (1.0 - penalty) * *probability,
                };
            }
        }
        Ok(())
    }
}

/// An automaton in every cell of a lattice.
pub struct Cellular {
    pub automata: Automata,
    pub lattice: Lattice,
}

impl Cellular {
    pub fn new(lattice: Lattice, actions: usize, rates: Rates, seed: u64) -> Result<Self> {
        lattice.check()?;
        Ok(Self { automata: Automata::new(lattice.cells(), actions, rates, seed)?, lattice })
    }

    /// One synchronous step. `rule` gets the actions of a cell's neighbourhood, its own first, and
    /// says whether to penalise it. Returns the actions.
    pub fn step<E: From<crate::Error>>(
        &mut self,
        mut rule: impl FnMut(&[usize]) -> std::result::Result<bool, E>,
    ) -> std::result::Result<Vec<usize>, E> {
        let actions = self.automata.choose();
        let judge = |cell: usize| {
            rule(&self.lattice.neighbourhood(cell).map(|near| actions[near]).collect::<Vec<_>>())
        };
        let penalised =
            (0..actions.len()).map(judge).collect::<std::result::Result<Vec<_>, E>>()?;
        self.automata.update(&actions, &penalised)?;
        Ok(actions)
    }
}
