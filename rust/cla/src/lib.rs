//! Learning automata, cellular learning automata, and CLA-EC (Rastegar and Meybodi 2004).
//!
//! CLA-EC minimises a function of bits. Each cell of a lattice keeps its best string, and a
//! two-action automaton for each bit that learns from the strings of the cell's best neighbours.
//!
//! ```
//! use claec_cla::{ClaEc, Objective, Settings};
//!
//! struct Ones;
//! impl Objective for Ones {
//!     fn value(&self, genome: &[u64], _noise: u64) -> f64 {
//!         f64::from(genome[0].count_ones())
//!     }
//! }
//! let mut search = ClaEc::new(40, Settings::for_bits(40), 0)?;
//! (0..300).for_each(|_| search.step(&Ones));
//! assert_eq!(search.best().map(|best| best.1), Some(0.0));
//! # Ok::<(), claec_cla::Error>(())
//! ```

mod adaptive;
mod automata;
mod claec;
pub mod functions;
pub mod genetic;
mod kernel;
mod lattice;
mod settings;
mod variables;

pub use adaptive::{Adaptation, Adaptive, Memo};
pub use automata::{Automata, Cellular, Rates};
pub use claec::{ClaEc, Objective, State};
pub use kernel::Kernel;
pub use lattice::Lattice;
pub use settings::Settings;
pub use variables::Variable;

/// A setting or an argument is wrong.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

pub type Result<T> = std::result::Result<T, Error>;

/// Fails with the message unless the condition holds.
fn require(condition: bool, message: impl FnOnce() -> String) -> Result<()> {
    if condition { Ok(()) } else { Err(Error(message())) }
}

/// A seed for one of many independent streams (the finaliser of SplitMix64).
#[inline]
pub fn mix(seed: u64, stream: u64) -> u64 {
    let mut bits = seed.wrapping_add(stream.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

/// Bit `index` of a packed genome.
#[inline]
pub fn bit(genome: &[u64], index: usize) -> bool {
    genome[index / 64] >> (index % 64) & 1 == 1
}

/// Flips bit `index` of a packed genome.
fn flip(genome: &mut [u64], index: usize) {
    genome[index / 64] ^= 1 << (index % 64);
}
