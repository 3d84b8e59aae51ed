//! Near rows, by an *inverted file* (Jégou, Douze and Schmid 2011).
//!
//! k-means sorts the rows into cells, and each query is compared only with the rows of the cells
//! whose centres are nearest to it. All the queries that probe one cell do so in one matrix product.
//! That product is taken around a row of the cell, so that 32 bits suffice however far off it lies.

use ndarray::{Array2, Axis};

use super::Vectors;
use super::kernels::{keep_least, scores};
use crate::geometry::metric::Norm;
use crate::source::Site;
use crate::source::sparse::{Care, Implicit, Index, Query};
use crate::support::lists::Lists;
use crate::support::par;
use crate::support::stop::Stop;

/// The cells that a query probes at the least care, and how many times more at each level.
const PROBES: usize = 24;
const PER_LEVEL: usize = 3;
/// Rows on each side of one matrix product: enough for its full speed, and few enough for the cache.
const TILE: usize = 256;
/// The sample for k-means has so many rows a cell. Its first steps even out the cells' sizes.
const SAMPLED: usize = 24;
const LLOYD_STEPS: usize = 3;
/// A query reads at most this many times the mean size of a cell. k-means cannot part equal rows.
const CROWDED: usize = 8;
/// Multiplications that one thread makes in a second, on a slow machine.
const SPEED: f64 = 1e10;

pub struct InvertedFile {
    vectors: Vectors,
    probes: usize,
    /// A usual row, and what brings the usual coordinate near 1 once that is taken off.
    origin: Vec<f64>,
    scale: f64,
}

fn cell_count(rows: usize) -> usize {
    (2 * rows.isqrt()).min(rows / 128).max(1)
}

impl InvertedFile {
    pub fn new(vectors: Vectors, care: Care) -> Self {
        let rows = vectors.sites();
        let probes = match care {
            Care::Level(level) => PROBES * PER_LEVEL.pow(level),
            Care::Seconds(seconds) => {
                let each = (rows / cell_count(rows) * rows) as f64 * vectors.dimensions as f64;
                ((seconds * SPEED * par::threads() as f64 / each) as usize).max(2)
            }
        };
        let sample = (0..rows as Site).step_by(rows / 64 + 1);
        let sample: Vec<Vec<f64>> = sample.map(|site| vectors.row(site)).collect();
        let median = |mut values: Vec<f64>| {
            values.sort_unstable_by(f64::total_cmp);
            values.get(values.len() / 2).copied()
        };
        let of_column = |at: usize| median(sample.iter().map(|row| row[at]).collect());
        let origin: Vec<f64> = (0..vectors.dimensions).filter_map(of_column).collect();
        let widest = |row: &Vec<f64>| {
            row.iter().zip(&origin).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
        };
        let gap = median(sample.iter().map(widest).filter(|gap| gap.is_normal()).collect());
        Self { scale: gap.map_or(1.0, f64::recip), vectors, probes, origin }
    }

    /// For each site, the `count` nearest centres.
    fn nearest_centres(&self, sites: &[Site], centres: &Array2<f32>, count: usize) -> Vec<u32> {
        let of_tile = |tile: &[Site]| {
            let rows = self.vectors.gather(tile.iter().copied(), &self.origin, self.scale);
            let mut least = vec![u64::MAX; count * tile.len()];
            let scores = scores(Norm::Euclidean, rows.view(), centres.view());
            for (least, row) in least.chunks_mut(count).zip(scores.outer_iter()) {
                keep_least(least, row.as_slice().expect("rows are contiguous"), |at| {
                    Some(at as u32)
                });
            }
            least.into_iter().map(|key| (key as u32).min(centres.nrows() as u32 - 1))
        };
        sites.chunks(TILE).flat_map(of_tile).collect()
    }

    /// The places of the sites in each centre's cell. After a stop, some are left out.
    fn cells(&self, sites: &[Site], centres: &Array2<f32>, stop: &Stop) -> Lists<u32> {
        let tiles: Vec<&[Site]> = sites.chunks(TILE).collect();
        let homes = par::map(tiles.len(), |tile| {
            self.nearest_centres(if stop.is_due() { &[] } else { tiles[tile] }, centres, 1)
        });
        Lists::grouped(centres.nrows(), homes.iter().flatten().copied().zip(0..))
    }

    /// Lloyd's k-means, on a sample.
    fn centres(&self, sites: &[Site], stop: &Stop) -> Array2<f32> {
        let (count, mut rng) = (cell_count(sites.len()), fastrand::Rng::with_seed(0));
        let mut sample = rng.choose_multiple(sites.iter().copied(), SAMPLED * count);
        rng.shuffle(&mut sample);
        let gather =
            |sites: Vec<Site>| self.vectors.gather(sites.into_iter(), &self.origin, self.scale);
        let mut centres = gather(sample[..count].to_vec());
        for _ in (0..LLOYD_STEPS).take_while(|_| count > self.probes) {
            let cells = self.cells(&sample, &centres, stop);
            for (mut centre, cell) in centres.outer_iter_mut().zip(cells.iter()) {
                let rows = gather(cell.iter().map(|&at| sample[at as usize]).collect());
                rows.mean_axis(Axis(0)).into_iter().for_each(|mean| centre.assign(&mean));
            }
        }
        centres
    }

    /// Compares some `queries`, as places among the `sites`, with some `members` of the `others`.
    fn compare(
        &self,
        [queries, members]: [&[u32]; 2],
        [sites, others]: [&[Site]; 2],
        least: &mut [u64],
    ) {
        let (count, origin) =
            (least.len() / sites.len(), self.vectors.row(others[members[0] as usize]));
        let gather = |places: &[u32], all: &[Site]| {
            self.vectors.gather(places.iter().map(|&at| all[at as usize]), &origin, self.scale)
        };
        let targets = gather(members, others);
        for tile in queries.chunks(TILE) {
            let scores = scores(self.vectors.norm, gather(tile, sites).view(), targets.view());
            for (&query, row) in tile.iter().zip(scores.outer_iter()) {
                let name = |at: usize| {
                    Some(members[at]).filter(|&to| others[to as usize] != sites[query as usize])
                };
                let least = &mut least[query as usize * count..][..count];
                keep_least(least, row.as_slice().expect("rows are contiguous"), name);
            }
        }
    }
}

impl Index for InvertedFile {
    fn estimate(&self, from: Site, to: Site) -> f64 {
        self.vectors.cost(from, to)
    }

    fn nearest(&self, sites: &[Site], others: &[Site], query: Query, stop: &Stop) -> Lists<u32> {
        let centres = self.centres(others, stop);
        let cells = self.cells(others, &centres, stop);
        let (probes, most) = (self.probes.min(cells.len()), CROWDED * others.len() / cells.len());
        // In a block of this size, each cell gets about a tile of queries.
        let blocks: Vec<&[Site]> =
            sites.chunks((TILE * cells.len() / probes).min(1 << 14)).collect();
        Lists::joined(par::map_queued(blocks.len(), |block| {
            let (sites, mut least) =
                (blocks[block], vec![u64::MAX; query.count * blocks[block].len()]);
            let probed =
                self.nearest_centres(if stop.is_due() { &[] } else { sites }, &centres, probes);
            let probing = probed.iter().zip(0..).map(|(&cell, at)| (cell, at / probes as u32));
            for (queries, members) in Lists::grouped(cells.len(), probing).iter().zip(cells.iter())
            {
                let parts = members.len().div_ceil(most);
                for (part, members) in
                    members.chunks(most).enumerate().take_while(|_| !stop.is_due())
                {
                    let queries = Vec::from_iter(queries.iter().copied().skip(part).step_by(parts));
                    if !queries.is_empty() {
                        self.compare([&queries, members], [sites, others], &mut least);
                    }
                }
            }
            let lists = least.chunks(query.count);
            lists
                .map(|keys| keys.iter().filter(|&&key| key != u64::MAX).map(|&key| key as u32))
                .collect()
        }))
    }
}
