//! The minimum spanning forest over all pairs, by Prim's algorithm (1957), in quadratic time.

use crate::support::stop::Stop;

/// Spans `items`, and reports each edge as its parent, its child and its weight.
///
/// `weights_from(a)` weighs the edges at `a`; infinity is no edge. It meets the other items in
/// their given order, so that it can read a row of a matrix from left to right.
pub fn span<T: Copy, W: Fn(&T) -> f64>(
    mut items: Vec<T>,
    weights_from: impl Fn(T) -> W,
    stop: &Stop,
    mut edge: impl FnMut(T, T, f64),
) {
    // For each item outside the forest: its lightest edge into it, and where that edge ends.
    let mut lightest = vec![(f64::INFINITY, usize::MAX); items.len()];
    let (mut inside, mut next) = (Vec::with_capacity(items.len()), 0);
    while !items.is_empty() && !stop.is_due() {
        let (joined, (weight, parent)) = (items.remove(next), lightest.remove(next));
        if let Some(&parent) = inside.get(parent) {
            edge(parent, joined, weight);
        }
        let (weigh, mut least) = (weights_from(joined), f64::INFINITY);
        next = 0;
        for (at, (other, held)) in items.iter().zip(&mut lightest).enumerate() {
            let weight = weigh(other);
            if weight < held.0 {
                *held = (weight, inside.len());
            }
            if held.0 < least {
                (least, next) = (held.0, at);
            }
        }
        inside.push(joined);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_on_a_line_are_joined_to_their_neighbours_within_reach() {
        let weights_from = |a: i32| {
            move |b: &i32| if (a - b).abs() < 10 { f64::from((a - b).abs()) } else { f64::INFINITY }
        };
        let mut edges = Vec::new();
        span(vec![0, 7, 52, 3, 50], weights_from, &Stop::default(), |a, b, _| edges.push([a, b]));
        assert_eq!(edges, [[0, 3], [3, 7], [52, 50]]);
    }
}
