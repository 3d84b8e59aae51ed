//! CLA-EC for variables that act together.
//!
//! Each automaton of the plain lattice learns alone. That is the quickest way where variables act
//! apart, and a trap elsewhere. So the lattice takes turns with partners, generation by generation.
//! For real variables that is a lattice in a moving [`frame`]. Otherwise they are a [`pyramid`], whose
//! cells pass on whole groups of bits; a slow [`crowd`]; and two local searches from the best string,
//! a [`climber`] and a [`tabu`] search. Whichever found that string gets the most turns.

mod climber;
mod crowd;
mod frame;
mod linkage;
mod memo;
mod pyramid;
mod tabu;

use std::slice::{Chunks, ChunksMut};

use serde::{Deserialize, Serialize};

use self::climber::Climber;
use self::crowd::Crowd;
use self::frame::Frame;
pub use self::memo::Memo;
use self::pyramid::Pyramid;
use self::tabu::Tabu;
use crate::claec::beats;
use crate::{ClaEc, Result, State, Variable, mix, require};

/// The lattice and each partner have one generation in a cycle. Whichever found the best string has
/// at least so many, and more if the cycle would be shorter than [`CYCLE`].
const LEADERS_TURNS: usize = 2;
const CYCLE: usize = 4;
/// The lattice has slowed down once so many strings, and two for each bit, have not gained.
const SLOWED: usize = 300;
/// Each cell's first chance of a 1. Good strings are often mostly one bit, as when a few features are
/// to be chosen among many.
const FIRST_CHANCES: [f64; 3] = [0.5, 0.04, 0.96];
/// The most bits whose linkage is learned, and the most real variables in a frame. The time of both
/// grows with the square.
const MOST_LINKED: usize = 2_048;
const MOST_FRAMED: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
enum Partner {
    Pyramid(Pyramid),
    Crowd(Box<Crowd>),
    Frame(Box<Frame>),
    Climber(Climber),
    Tabu(Tabu),
}

impl Partner {
    fn propose(&mut self, genomes: ChunksMut<u64>, search: &State) {
        match self {
            Self::Pyramid(pyramid) => pyramid.propose(genomes),
            Self::Crowd(crowd) => crowd.propose(genomes),
            Self::Frame(frame) => frame.propose(genomes, &search.best),
            Self::Climber(climber) => climber.propose(genomes, search),
            Self::Tabu(tabu) => tabu.propose(genomes, search),
        }
    }

    /// Returns the string that it had come to, if it now starts afresh.
    fn judge(&mut self, genomes: Chunks<u64>, values: &[f64]) -> Option<Vec<u64>> {
        let told = genomes.zip(values.iter().copied());
        match self {
            Self::Pyramid(pyramid) => pyramid.judge(told),
            Self::Crowd(crowd) => return crowd.judge(values),
            Self::Frame(frame) => frame.judge(values),
            Self::Climber(climber) => climber.judge(told),
            Self::Tabu(tabu) => tabu.judge(told),
        }
        None
    }
}

/// All that an adaptive search holds beside its plain lattice.
#[derive(Clone, Serialize, Deserialize)]
pub struct Adaptation {
    partners: Vec<Partner>,
    turn: usize,
    /// The partner that found the best string; nothing stands for the lattice.
    leader: Option<usize>,
    /// A partner's strings that await their values, one after another.
    asked: Vec<u64>,
    /// Among bits, the partners begin only once the lattice has slowed down. So a small budget is not split.
    has_begun: bool,
}

impl Adaptation {
    /// The partner whose turn it is. The lattice always opens, since it holds any string to start from.
    fn at_turn(&self) -> Option<usize> {
        let all = [None].into_iter().chain((0..self.partners.len()).map(Some));
        match self.turn % CYCLE.max(self.partners.len() + LEADERS_TURNS) {
            _ if self.turn == 0 || !self.has_begun => None,
            place => all.filter(|&one| one != self.leader).nth(place).unwrap_or(self.leader),
        }
    }
}

#[derive(Clone)]
pub struct Adaptive {
    pub lattice: ClaEc,
    /// Without any, this is the plain lattice.
    pub adaptation: Option<Adaptation>,
}

impl Adaptive {
    /// `variables` say what the bits stand for, unless each stands for itself.
    pub fn new(mut lattice: ClaEc, variables: &[Variable], seed: u64) -> Self {
        let (bits, cells, seed) = (lattice.bits(), lattice.cells(), mix(seed, u64::MAX));
        let partners = match variables.iter().filter(|variable| variable.is_continuous()).count() {
            0 if bits <= MOST_LINKED => vec![
                Partner::Pyramid(Pyramid::new(bits, cells, seed)),
                Partner::Crowd(Crowd::new(bits, cells, mix(seed, 1)).into()),
                Partner::Climber(Climber::new(bits, mix(seed, 2))),
                Partner::Tabu(Tabu::new(bits)),
            ],
            1..=MOST_FRAMED => vec![Partner::Frame(Frame::new(variables, cells, seed).into())],
            _ => Vec::new(),
        };
        if variables.iter().all(|variable| variable.bits() == 1) && cells > 2 {
            (0..cells).for_each(|cell| lattice.lean_cell(cell, FIRST_CHANCES[cell % 3]));
        }
        let leader = matches!(partners[..], [Partner::Frame(_)]).then_some(0);
        let adaptation = Adaptation {
            partners,
            turn: 0,
            leader,
            asked: Vec::new(),
            has_begun: leader.is_some(),
        };
        Self { lattice, adaptation: Some(adaptation) }
    }

    /// Makes a string the first to be asked for, and the place where the search begins.
    pub fn start_from(&mut self, genome: &[u64]) {
        self.lattice.start_from(genome);
        if let Some([Partner::Frame(frame)]) =
            self.adaptation.as_mut().map(|own| &mut own.partners[..])
        {
            frame.start_from(genome);
        }
    }

    /// A string for each cell. Asking again before telling gives the same ones.
    pub fn ask(&mut self) -> Vec<&[u64]> {
        let (words, cells) = (self.lattice.words(), self.lattice.cells());
        let Some((partner, own)) =
            self.adaptation.as_mut().and_then(|own| Some((own.at_turn()?, own)))
        else {
            return self.lattice.ask().collect();
        };
        if own.asked.is_empty() {
            own.asked = vec![0; cells * words];
            own.partners[partner].propose(own.asked.chunks_mut(words), self.lattice.state());
        }
        own.asked.chunks(words).collect()
    }

    /// Takes the values of the strings that were asked for. Cells beyond the last value sit out.
    pub fn tell(&mut self, values: &[f64]) -> Result<()> {
        let Some(own) = &mut self.adaptation else { return self.lattice.tell(values) };
        let (lattice, partner) = (&mut self.lattice, own.at_turn());
        let (before, words) = (lattice.state().best_value, lattice.words());
        // The string that a lattice had come to when it started afresh.
        let finished = if let Some(partner) = partner {
            require(!own.asked.is_empty(), || {
                "ask for strings before telling their values".into()
            })?;
            require(values.len() <= lattice.cells(), || {
                format!("{} values for {} strings", values.len(), lattice.cells())
            })?;
            let asked = std::mem::take(&mut own.asked);
            asked
                .chunks(words)
                .zip(values)
                .for_each(|(genome, &value)| lattice.note(genome, value));
            own.partners[partner].judge(asked.chunks(words), values)
        } else {
            lattice.tell(values)?;
            let state = lattice.state();
            own.has_begun |= state.stale as usize * lattice.cells() > SLOWED + 2 * lattice.bits()
                || state.age == 0;
            (state.age == 0).then(|| state.kept[..words].to_vec())
        };
        if let (Some(Partner::Pyramid(pyramid)), Some(genome)) =
            (own.partners.first_mut(), finished)
        {
            pyramid.invite(&genome);
        }
        if beats(lattice.state().best_value, before) && own.turn > 0 {
            own.leader = partner;
        }
        own.turn += 1;
        Ok(())
    }
}
