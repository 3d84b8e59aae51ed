//! The cities of a tour file by their numbers, at four bytes each.

use claec_tsp_core::memory;

use crate::error::{Result, invalid};
use crate::npy::Array;
use crate::text;

#[derive(Default)]
pub struct Numbered {
    pub cities: Vec<u32>,
    /// The first entry that is no whole number from 0, and its value.
    stray: Option<(usize, f64)>,
}

fn narrow(entry: usize, id: f64, stray: &mut Option<(usize, f64)>) -> u32 {
    text::index(id).unwrap_or_else(|| {
        stray.get_or_insert((entry, id));
        u32::MAX
    })
}

impl Numbered {
    pub fn of(ids: &[f64]) -> Result<Self> {
        let mut all = Self::default();
        all.extend(ids).map(|()| all)
    }

    pub fn extend(&mut self, ids: &[f64]) -> Result<()> {
        memory::grow(&mut self.cities, ids.len())?;
        for &id in ids {
            self.cities.push(narrow(self.cities.len(), id, &mut self.stray));
        }
        Ok(())
    }

    pub fn of_array(array: Array) -> Result<Self> {
        let (mut entries, mut stray) = (0.., None);
        let cities = array.values(|id| narrow(entries.next().unwrap_or(0), id, &mut stray))?;
        Ok(Self { cities, stray })
    }

    /// Drops the -1 that ends a tour in TSPLIB, and whatever follows it.
    pub fn cut_at_end_mark(&mut self) {
        if let Some((entry, _)) = self.stray.take_if(|stray| stray.1 == -1.0) {
            self.cities.truncate(entry);
        }
    }

    /// The cities counted from 0, and the number that the first of `count` had. Without a `base`,
    /// that is 0 if there is a city 0, and else 1.
    pub fn counted_from_zero(
        mut self,
        base: Option<usize>,
        count: usize,
    ) -> Result<(Vec<u32>, usize)> {
        let base = base.unwrap_or_else(|| usize::from(!self.cities.contains(&0)));
        if let Some((entry, id)) = self.stray {
            let (entry, last) = (entry + base, (count + base).max(1) - 1);
            return Err(invalid!(
                "the tour: entry {entry} is {id}, but cities are {base} to {last}"
            ));
        }
        self.cities.iter_mut().for_each(|city| *city -= base as u32);
        Ok((self.cities, base))
    }
}
