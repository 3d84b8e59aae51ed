//! An array of floats of either width, which its owner may go on holding.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

/// Whatever holds a slice for as long as it lives.
pub type Held<T> = Arc<dyn AsRef<[T]> + Send + Sync>;

/// Copies share the numbers.
#[derive(Clone, Deserialize)]
#[serde(from = "Owned")]
pub enum Numbers {
    Single(Held<f32>),
    Double(Held<f64>),
}

/// Evaluates an expression with a name bound to the slice of some [`Numbers`], of either type.
macro_rules! with_numbers {
    ($numbers:expr, $slice:ident => $body:expr) => {
        match $numbers {
            $crate::Numbers::Single(held) => {
                let $slice: &[f32] = (**held).as_ref();
                $body
            }
            $crate::Numbers::Double(held) => {
                let $slice: &[f64] = (**held).as_ref();
                $body
            }
        }
    };
}
pub(crate) use with_numbers;

/// [`Numbers`] as a plain slice, which is quicker to index.
#[derive(Clone, Copy, Serialize)]
pub enum View<'a> {
    Single(&'a [f32]),
    Double(&'a [f64]),
}

impl View<'_> {
    #[inline(always)]
    pub fn get(self, index: usize) -> f64 {
        match self {
            Self::Single(all) => all[index].into(),
            Self::Double(all) => all[index],
        }
    }
}

#[derive(Deserialize)]
enum Owned {
    Single(Vec<f32>),
    Double(Vec<f64>),
}

impl From<Owned> for Numbers {
    fn from(owned: Owned) -> Self {
        match owned {
            Owned::Single(values) => values.into(),
            Owned::Double(values) => values.into(),
        }
    }
}

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.view().serialize(out)
    }
}

impl Numbers {
    pub fn view(&self) -> View<'_> {
        match self {
            Self::Single(held) => View::Single((**held).as_ref()),
            Self::Double(held) => View::Double((**held).as_ref()),
        }
    }
    pub fn count(&self) -> usize {
        with_numbers!(self, all => all.len())
    }

    pub fn widened(&self) -> Vec<f64> {
        with_numbers!(self, all => all.iter().map(|&value| widen(value)).collect())
    }
}

#[inline(always)]
pub fn widen(value: impl Into<f64>) -> f64 {
    value.into()
}

impl From<Vec<f64>> for Numbers {
    fn from(values: Vec<f64>) -> Self {
        Self::Double(Arc::new(values))
    }
}

impl From<Vec<f32>> for Numbers {
    fn from(values: Vec<f32>) -> Self {
        Self::Single(Arc::new(values))
    }
}

impl std::fmt::Debug for Numbers {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} numbers", self.count())
    }
}
