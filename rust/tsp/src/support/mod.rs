//! Small parts that know nothing of the travelling salesman.

pub mod bit_set;
pub mod error;
pub mod lists;
pub mod memory;
pub mod named;
pub mod node;
pub mod numbers;
pub mod pace;
pub mod par;
pub mod radix;
pub mod stop;
pub mod sum;
pub mod union_find;
