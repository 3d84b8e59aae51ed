//! Sparse Gaussian elimination, with pivots chosen as by Markowitz (1957) to keep the factors sparse.

use crate::support::lists::Lists;

/// A pivot is at least this share of the largest entry in its column.
const THRESHOLD: f64 = 0.1;
/// A column with no larger entry left depends on the others.
const SINGULAR: f64 = 1e-9;
/// What is left of an entry that cancels.
const CANCELLED: f64 = 1e-13;

/// The steps of an elimination. If there are fewer than rows, the matrix is singular.
#[derive(Default)]
pub struct Elimination {
    /// The row, the column and the value of each pivot.
    pub pivots: Vec<(u32, u32, f64)>,
    /// For each step, the multiples of the pivot's row that were taken from other rows.
    pub lower: Lists<(u32, f64)>,
    /// For each step, the rest of the pivot's row, by column.
    pub upper: Lists<(u32, f64)>,
}

impl Elimination {
    /// Eliminates the square matrix with these columns.
    pub fn of(columns: &Lists<(u32, f64)>) -> Self {
        let (rows, mut steps) = (columns.transposed(columns.len()), Self::default());
        let mut open = [vec![true; rows.len()], vec![true; rows.len()]];
        steps.take_singletons([columns, &rows], &mut open, 0);
        steps.take_singletons([columns, &rows], &mut open, 1);
        let rest = rows.iter().zip(&open[1]).map(|(row, &is_open)| {
            let entries = if is_open { row } else { &[] }.iter().copied();
            entries.filter(|entry| open[0][entry.0 as usize]).collect()
        });
        steps.take_nucleus(rest.collect());
        steps
    }

    /// Pivots on columns (`side = 0`) or rows (`1`) with one entry. That changes no other entry.
    fn take_singletons(
        &mut self,
        lines: [&Lists<(u32, f64)>; 2],
        open: &mut [Vec<bool>; 2],
        side: usize,
    ) {
        let live =
            |line: &[(u32, f64)]| line.iter().filter(|e| open[1 - side][e.0 as usize]).count();
        let mut counts: Vec<usize> = lines[side].iter().map(live).collect();
        let mut single: Vec<usize> =
            (0..counts.len()).filter(|&line| open[side][line] && counts[line] == 1).collect();
        while let Some(line) = single.pop() {
            let entry = lines[side][line].iter().find(|entry| open[1 - side][entry.0 as usize]);
            let Some(&(across, pivot)) = entry else { continue };
            (open[side][line], open[1 - side][across as usize]) = (false, false);
            let others = lines[1 - side][across as usize].iter().copied();
            let others = others.filter(|entry| open[side][entry.0 as usize]).inspect(|entry| {
                counts[entry.0 as usize] -= 1;
                single.extend((counts[entry.0 as usize] == 1).then_some(entry.0 as usize));
            });
            if side == 0 {
                self.pivots.push((across, line as u32, pivot));
                self.upper.push(others);
                self.lower.push([]);
            } else {
                self.pivots.push((line as u32, across, pivot));
                self.lower.push(others.map(|(row, value)| (row, value / pivot)));
                self.upper.push([]);
            }
        }
    }

    /// Pivots in the shortest column that is left, on its shortest row that is safe.
    fn take_nucleus(&mut self, mut rows: Vec<Vec<(u32, f64)>>) {
        let entries = rows.iter().zip(0..).flat_map(|(row, at)| row.iter().map(move |e| (e.0, at)));
        // A column's list may name rows that have lost their entry since. Its count is exact.
        let mut columns: Vec<Vec<u32>> =
            Lists::grouped(rows.len(), entries).iter().map(<[u32]>::to_vec).collect();
        let mut queue = Shortest::new(columns.iter().map(Vec::len).collect());
        let (mut spread, mut found) = (vec![0.0; rows.len()], Vec::new());
        let mut met = vec![u32::MAX; rows.len()];
        while let Some(column) = queue.pop() {
            found.clear();
            found.extend(std::mem::take(&mut columns[column as usize]).into_iter().filter_map(
                |at| {
                    let row = &mut rows[at as usize];
                    Some((at, row.swap_remove(row.iter().position(|entry| entry.0 == column)?).1))
                },
            ));
            let largest = found.iter().fold(0.0_f64, |most, entry| most.max(entry.1.abs()));
            let safe = found.iter().filter(|e| e.1.abs() >= (THRESHOLD * largest).max(SINGULAR));
            let Some(&(at, pivot)) = safe.min_by_key(|entry| rows[entry.0 as usize].len()) else {
                continue;
            };
            let pivot_row = std::mem::take(&mut rows[at as usize]);
            pivot_row.iter().for_each(|&(column, value)| spread[column as usize] = value);
            found.retain(|entry| entry.0 != at);
            for (other, multiple) in &mut found {
                *multiple /= pivot;
                let row = &mut rows[*other as usize];
                row.retain_mut(|(column, value)| {
                    *value -= *multiple * spread[*column as usize];
                    met[*column as usize] = *other;
                    let stays = value.abs() > CANCELLED;
                    queue.counts[*column as usize] -= usize::from(!stays);
                    stays
                });
                for &(column, value) in &pivot_row {
                    if std::mem::replace(&mut met[column as usize], u32::MAX) != *other {
                        row.push((column, -*multiple * value));
                        columns[column as usize].push(*other);
                        queue.counts[column as usize] += 1;
                    }
                }
            }
            for &(column, _) in &pivot_row {
                spread[column as usize] = 0.0;
                queue.counts[column as usize] -= 1;
                queue.file(column);
            }
            self.pivots.push((at, column, pivot));
            self.lower.push(found.iter().copied());
            self.upper.push(pivot_row);
        }
    }
}

/// A bucket queue of columns by their counts. An entry whose count has changed is passed over.
struct Shortest {
    counts: Vec<usize>,
    buckets: Vec<Vec<u32>>,
    least: usize,
}

impl Shortest {
    /// Longer columns share the last bucket.
    const LONGEST: usize = 63;

    fn new(counts: Vec<usize>) -> Self {
        let mut queue = Self { counts, buckets: vec![Vec::new(); Self::LONGEST + 1], least: 0 };
        (0..queue.counts.len() as u32).for_each(|column| queue.file(column));
        queue
    }

    fn file(&mut self, column: u32) {
        let count = self.counts[column as usize].min(Self::LONGEST);
        if count > 0 {
            self.buckets[count].push(column);
            self.least = self.least.min(count);
        }
    }

    fn pop(&mut self) -> Option<u32> {
        loop {
            match self.buckets.get_mut(self.least)?.pop() {
                Some(column) if self.counts[column as usize].min(Self::LONGEST) == self.least => {
                    self.counts[column as usize] = 0;
                    return Some(column);
                }
                Some(_) => {}
                None => self.least += 1,
            }
        }
    }
}
