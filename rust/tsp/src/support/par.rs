//! Parallel loops. No other file uses Rayon's iterators.
//!
//! Work runs in parallel inside a pool of ours and in order outside one. So Rayon's global pool,
//! which hangs a forked child, is never started. Results never depend on the thread count.

use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

/// Items in one piece of a scan: enough to hide the scheduling, few enough to stay in cache.
const CHUNK: usize = 1 << 14;

fn in_pool() -> bool {
    rayon::current_thread_index().is_some()
}

/// The threads that share the work.
pub fn threads() -> usize {
    if in_pool() { rayon::current_num_threads() } else { 1 }
}

/// Maps `0..count`, keeping the order.
pub fn map<R: Send>(count: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    if count > 1 && in_pool() {
        (0..count).into_par_iter().map(&work).collect()
    } else {
        (0..count).map(work).collect()
    }
}

/// Like [`map`], but starts items strictly in order, so that a list sorted by falling size ends
/// with every thread busy.
pub fn map_queued<R: Send>(count: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    let queue = Mutex::new(0..count);
    let next = || queue.lock().ok()?.next();
    let workers = threads().min(count);
    let done = map(workers, |_| std::iter::from_fn(next).map(|i| (i, work(i))).collect::<Vec<_>>());
    let mut done: Vec<_> = done.into_iter().flatten().collect();
    done.sort_unstable_by_key(|item| item.0);
    done.into_iter().map(|item| item.1).collect()
}

/// Consecutive ranges that cover `0..count`.
pub fn ranges(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(CHUNK).map(move |start| start..count.min(start + CHUNK))
}

/// Maps those ranges.
pub fn map_ranges<R: Send>(count: usize, work: impl Fn(Range<usize>) -> R + Sync) -> Vec<R> {
    map(count.div_ceil(CHUNK), |piece| work(piece * CHUNK..count.min((piece + 1) * CHUNK)))
}

/// Maps each item with its index, and may change it.
pub fn map_mut<T: Send, R: Send>(
    items: &mut [T],
    work: impl Fn(usize, &mut T) -> R + Sync,
) -> Vec<R> {
    if items.len() > 1 && in_pool() {
        items.par_iter_mut().enumerate().map(|(index, item)| work(index, item)).collect()
    } else {
        items.iter_mut().enumerate().map(|(index, item)| work(index, item)).collect()
    }
}

/// Hands out consecutive slices of `items`, each with the index of its first item.
pub fn fill<T: Send>(items: &mut [T], work: impl Fn(usize, &mut [T]) + Sync) {
    let mut chunks: Vec<_> = items.chunks_mut(CHUNK).collect();
    map_mut(&mut chunks, |piece, chunk| work(piece * CHUNK, chunk));
}

/// Sorts in place.
pub fn sort<T: Ord + Send>(items: &mut [T]) {
    if in_pool() { items.par_sort_unstable() } else { items.sort_unstable() }
}

/// Runs both, side by side if a thread is free.
pub fn join<A: Send, B: Send>(
    left: impl FnOnce() -> A + Send,
    right: impl FnOnce() -> B + Send,
) -> (A, B) {
    if in_pool() { rayon::join(left, right) } else { (left(), right()) }
}
