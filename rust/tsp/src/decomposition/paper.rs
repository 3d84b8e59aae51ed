//! The merge of Wunsch and Mulder (2004), for `method = "art-lk"`.
//!
//! Subtours join the growing tour in order of their centroid's distance from the origin. Each goes
//! in at the cheapest exchange between any of its edges and the edge after one of the `k` merged
//! cities nearest its centroid.

use std::collections::HashSet;

use super::join::{EdgeRun, join};
use super::weave::Subtours;
use crate::geometry::kdtree::KdTree;
use crate::geometry::{centroid, is_somewhere, square_distance};
use crate::model::options::MergeOrder;
use crate::reduction::Instance;
use crate::support::par;

/// The paper's `k`, which it leaves open.
const NEAREST: usize = 10;

pub fn merge(instance: &Instance, subtours: Subtours, order: MergeOrder, seed: u64) -> Vec<u32> {
    let count = subtours.count();
    if count == 1 || order == MergeOrder::Cheapest {
        return join(instance, subtours);
    }
    let centroids = par::map(count, |subtour| {
        centroid(instance.points(&subtours.order, subtours.places(subtour)))
    });
    let mut sequence: Vec<usize> = (0..count).collect();
    sequence.sort_by_key(|&subtour| square_distance(centroids[subtour], [0.0; 3]).to_bits());
    if order == MergeOrder::Random {
        fastrand::Rng::with_seed(seed).shuffle(&mut sequence);
    }
    let mut turns = vec![0; count];
    sequence.iter().enumerate().for_each(|(turn, &subtour)| turns[subtour] = turn);

    let places = subtours.order.iter().map(|&node| instance.point(node)).zip(0..);
    let tree = KdTree::new(places.filter(|place| is_somewhere(place.0)).collect());
    let nearest = par::map(count, |subtour| {
        let merged = |place: u32| turns[subtours.holding(place as usize)] < turns[subtour];
        if turns[subtour] == 0 {
            Vec::new()
        } else {
            tree.nearest(centroids[subtour], NEAREST, merged)
        }
    });
    let (mut gone, mut exchanges) = (HashSet::new(), Vec::new());
    for subtour in sequence {
        let own = EdgeRun::new(instance, &subtours, subtours.places(subtour));
        let price = |&place: &u32| {
            let edge = EdgeRun::new(instance, &subtours, place as usize..place as usize + 1);
            edge.without(|place| gone.contains(&place)).cheapest_exchange(&own, instance)
        };
        if let Some((_, exchange)) =
            nearest[subtour].iter().filter_map(price).min_by(|a, b| a.0.total_cmp(&b.0))
        {
            gone.extend(exchange.places);
            exchanges.push(exchange);
        }
    }
    // A subtour whose `k` edges were all fixed or used up is still apart.
    join(instance, subtours.exchange(&exchanges))
}
