//! The random instances of the 8th DIMACS Implementation Challenge (Johnson and McGeoch 2002).
//!
//! The challenge's instance `.0` of `n` cities has seed `n`, and is measured in `EUC_2D`.

use crate::source::points::MAX_CITIES;
use crate::support::error::{Result, require};
use crate::support::memory;
use crate::support::named::named;

named! {
    /// How generated cities are spread over a square of side one million.
    Layout as "kind" {
        #[default]
        Uniform = "uniform",
        /// Normally distributed round one centre for every hundred cities.
        Clustered = "clustered",
    }
}

const MODULUS: i64 = 1_000_000_000;
const SIDE: f64 = 1e6;

/// Knuth's subtractive generator.
struct Subtractive {
    words: [i64; 55],
    at: usize,
}

impl Subtractive {
    fn new(seed: u64) -> Self {
        let mut words = [0; 55];
        let (mut last, mut next) = ((seed % MODULUS as u64) as i64, 1);
        words[0] = last;
        for i in 1..55 {
            words[21 * i % 55] = next;
            (next, last) = ((last - next).rem_euclid(MODULUS), next);
        }
        let mut generator = Self { words, at: 0 };
        for _ in 0..165 {
            generator.draw();
        }
        generator
    }

    fn draw(&mut self) -> i64 {
        self.at = (self.at + 54) % 55;
        self.words[self.at] =
            (self.words[self.at] - self.words[(self.at + 24) % 55]).rem_euclid(MODULUS);
        self.words[self.at]
    }

    fn fraction(&mut self) -> f64 {
        self.draw() as f64 / MODULUS as f64
    }

    /// Two normal deviates, by the polar method.
    fn normals(&mut self) -> [f64; 2] {
        loop {
            let [u, v] = [(); 2].map(|()| 2.0 * self.fraction() - 1.0);
            let square = u * u + v * v;
            if square < 1.0 && square > 0.0 {
                let stretch = (-2.0 * square.ln() / square).sqrt();
                return [v * stretch, u * stretch];
            }
        }
    }
}

/// The x and y of `cities` points, all whole numbers, one point at a time. Seeds count modulo 10⁹.
pub fn generated(
    layout: Layout,
    cities: usize,
    seed: u64,
) -> Result<impl Iterator<Item = [f64; 2]>> {
    require!(cities <= MAX_CITIES, "at most {MAX_CITIES} cities can be generated, not {cities}");
    let mut random = Subtractive::new(seed);
    let count = if layout == Layout::Uniform { 0 } else { (cities / 100).max(1) };
    memory::require_room(16 * count as u64, format_args!("generating {cities} cities"))?;
    let centre = |_| [(); 2].map(|()| (random.fraction() * SIDE).trunc());
    let centres: Vec<[f64; 2]> = (0..count).map(centre).collect();
    let scale = 1.0 / (cities as f64).sqrt();
    Ok((0..cities).map(move |_| {
        if layout == Layout::Uniform {
            return [(); 2].map(|()| (random.draw() / 1000) as f64);
        }
        let centre = centres[(random.fraction() * centres.len() as f64) as usize];
        let offsets = random.normals();
        [0, 1].map(|axis| centre[axis] + (offsets[axis] * scale * SIDE).trunc())
    }))
}

/// The same as one array.
pub fn generate(layout: Layout, cities: usize, seed: u64) -> Result<Vec<f64>> {
    let points = generated(layout, cities, seed)?;
    memory::require_room(16 * cities as u64, format_args!("generating {cities} cities"))?;
    Ok(points.collect::<Vec<_>>().into_flattened())
}
