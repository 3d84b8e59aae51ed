//! The inner loops: the exact distance of two rows, and rough distances between many.

use multiversion::multiversion;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2};

use crate::geometry::greater;
use crate::geometry::metric::Norm;
use crate::support::node::ordered;

/// Partial sums that are kept side by side. They are the same at any vector width.
const LANES: usize = 16;

#[inline(always)]
fn fold<T: Copy + Into<f64>>(
    [a, b]: [&[T]; 2],
    term: impl Fn(f64, f64) -> f64,
    join: impl Fn(f64, f64) -> f64,
) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], term(a[lane].into(), b[lane].into()));
        }
    }
    let rest = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a.into(), b.into()));
    let quarters: [f64; 4] = std::array::from_fn(|at| {
        join(join(lanes[at], lanes[at + 4]), join(lanes[at + 8], lanes[at + 12]))
    });
    quarters.into_iter().chain(rest).fold(0.0, &join)
}

/// The distance between two rows. For the Euclidean and the cosine, each is first multiplied by its
/// factor. Between rows of length 1, one less the cosine is half the squared distance; that form
/// keeps its digits for near rows.
#[multiversion(targets("x86_64+avx2"))]
pub fn distance<T: Copy + Into<f64>>(norm: Norm, rows: [&[T]; 2], [f, g]: [f64; 2]) -> f64 {
    /// Brings gaps whose squares would vanish back into range.
    const LIFT: f64 = 1e200;
    let add = |a: f64, b: f64| a + b;
    match norm {
        Norm::Manhattan => fold(rows, |a, b| (a - b).abs(), add),
        Norm::Chebyshev => fold(rows, |a, b| (a - b).abs(), greater),
        Norm::Hamming => fold(rows, |a, b| f64::from(a != b), add),
        _ => match fold(rows, |a, b| (a * f - b * g).powi(2), add) {
            square if norm == Norm::Cosine => square / 2.0,
            square if square > 1e-280 => square.sqrt(),
            _ => fold(rows, |a, b| ((a * f - b * g) * LIFT).powi(2), add).sqrt() / LIFT,
        },
    }
}

/// For each query, a score for each target that grows with their distance.
pub fn scores(norm: Norm, queries: ArrayView2<f32>, targets: ArrayView2<f32>) -> Array2<f32> {
    if !matches!(norm, Norm::Euclidean | Norm::Cosine) {
        return by_columns(norm, queries, targets);
    }
    let squares =
        |rows: ArrayView2<f32>| Vec::from_iter(rows.outer_iter().map(|row| row.dot(&row)));
    let (mut products, of_targets) =
        (Array2::zeros((queries.nrows(), targets.nrows())), squares(targets));
    general_mat_mul(1.0, &queries, &targets.t(), 0.0, &mut products);
    for (mut row, own) in products.outer_iter_mut().zip(squares(queries)) {
        let row = row.as_slice_mut().expect("rows are contiguous").iter_mut().zip(&of_targets);
        row.for_each(|(product, theirs)| *product = own + theirs - 2.0 * *product);
    }
    products
}

/// Distances that no matrix product gives. Many targets go side by side, one to a lane.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn by_columns(norm: Norm, queries: ArrayView2<f32>, targets: ArrayView2<f32>) -> Array2<f32> {
    const WIDTH: usize = 64;
    #[inline(always)]
    fn fold(
        query: &[f32],
        columns: &[[f32; WIDTH]],
        step: impl Fn(f32, f32) -> f32,
    ) -> [f32; WIDTH] {
        let mut lanes = [0.0; WIDTH];
        for (own, theirs) in query.iter().zip(columns) {
            for lane in 0..WIDTH {
                lanes[lane] = step(lanes[lane], (own - theirs[lane]).abs());
            }
        }
        lanes
    }
    let mut scores = Array2::zeros((queries.nrows(), targets.nrows()));
    let mut columns = vec![[0.0; WIDTH]; targets.ncols()];
    for (block, first) in
        targets.axis_chunks_iter(ndarray::Axis(0), WIDTH).zip((0..).step_by(WIDTH))
    {
        block.indexed_iter().for_each(|((lane, column), &value)| columns[column][lane] = value);
        for (query, mut out) in queries.outer_iter().zip(scores.outer_iter_mut()) {
            let query = query.as_slice().expect("rows are contiguous");
            let lanes = match norm {
                Norm::Manhattan => fold(query, &columns, |sum, gap| sum + gap),
                Norm::Chebyshev => {
                    fold(query, &columns, |most, gap| if gap > most { gap } else { most })
                }
                _ => fold(query, &columns, |count, gap| count + if gap > 0.0 { 1.0 } else { 0.0 }),
            };
            let out =
                &mut out.as_slice_mut().expect("rows are contiguous")[first..][..block.nrows()];
            out.copy_from_slice(&lanes[..block.nrows()]);
        }
    }
    scores
}

/// Enters scores into a sorted list of the least. A key is a score above the number that `name`
/// gives its place, if it gives one.
#[inline]
pub fn keep_least(least: &mut [u64], scores: &[f32], name: impl Fn(usize) -> Option<u32>) {
    let last = least.len() - 1;
    let limit = |least: &[u64]| match least[last] {
        u64::MAX => f32::INFINITY,
        key => crate::support::node::unordered((key >> 32) as u32),
    };
    let mut worst = limit(least);
    for (block, first) in scores.chunks(LANES).zip((0..).step_by(LANES)) {
        if block.iter().fold(false, |any, &score| any | (score < worst)) {
            for (&score, place) in block.iter().zip(first..) {
                if score < worst
                    && let Some(number) = name(place)
                {
                    let key = u64::from(ordered(score)) << 32 | u64::from(number);
                    let at = least.partition_point(|&held| held < key).min(last);
                    least.copy_within(at..last, at + 1);
                    least[at] = key;
                    worst = limit(least);
                }
            }
        }
    }
}
