//! Tours as plain numbers: a bare list, linkern's cycle file (a count, then the list) or its edges.

use claec_tsp_core::Problem;

use crate::error::{Result, invalid};
use crate::stream::Stream;
use crate::text::{self, Lines};

/// A line with spaces for the marks that a list may be written with.
fn spaced(line: &[u8]) -> Vec<u8> {
    line.iter().map(|&byte| if b",[]".contains(&byte) { b' ' } else { byte }).collect()
}

/// Whether a text holds city numbers alone, rather than rows with coordinates.
pub fn recognise(head: &[u8], cities: usize) -> bool {
    let lines = head.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let mut lines = lines.filter(|line| !line.is_empty()).peekable();
    let alone = cities > 1 && lines.clone().nth(1).is_none();
    let bracketed = lines.peek().is_some_and(|line| line.starts_with(b"["));
    lines.all(|line| {
        // Commas between the numbers of several lines make a table.
        let line = if alone || bracketed { spaced(line) } else { line.to_vec() };
        text::words(&line).all(|word| text::number(word).is_some())
    })
}

/// Drops the first city where it stands again at the end.
pub fn drop_return(ids: &mut Vec<f64>, cities: usize) {
    if ids.len() == cities + 1 && ids.first() == ids.last() {
        ids.pop();
    }
}

/// The numbers of the cities in tour order, and for a list of edges whether it is a path.
pub fn read(stream: Stream<'_>, problem: &Problem) -> Result<(Vec<f64>, Option<bool>)> {
    let (mut lines, mut numbers, cities) = (Lines::new(stream), Vec::new(), problem.len());
    while let Some((number, line)) = lines.next()? {
        text::push_numbers(number, spaced(line).trim_ascii(), &mut numbers)?;
    }
    let counted = numbers.first() == Some(&(cities as f64));
    let counts_edges =
        |&edges: &f64| numbers.len() as f64 == 2.0 + 3.0 * edges && edges + 1.0 >= cities as f64;
    if counted && numbers.get(1).is_some_and(counts_edges) {
        return Ok((follow_edges(&numbers[2..], cities)?, Some(numbers[1] < cities as f64)));
    }
    if !(counted && problem.route.is_path()) {
        drop_return(&mut numbers, cities);
    }
    if counted && numbers.len() == cities + 1 {
        numbers.remove(0);
    }
    Ok((numbers, None))
}

/// The order of the cities along edges `a b length`, in the direction of the first edge.
fn follow_edges(edges: &[f64], cities: usize) -> Result<Vec<f64>> {
    const NONE: u32 = u32::MAX;
    let mut links = vec![[NONE; 2]; cities];
    for (row, edge) in edges.as_chunks::<3>().0.iter().enumerate() {
        let city = |id: f64| {
            text::index(id)
                .filter(|&city| (city as usize) < cities)
                .ok_or_else(|| invalid!("edge {row}: city {id} does not exist"))
        };
        let (a, b) = (city(edge[0])?, city(edge[1])?);
        for (city, other) in [(a, b), (b, a)] {
            let free = links[city as usize].iter_mut().find(|link| **link == NONE);
            *free.ok_or_else(|| invalid!("edge {row}: city {city} has a third edge"))? = other;
        }
    }
    let listed_first = edges.first().map_or(0, |&city| city as usize);
    let is_end = |&city: &usize| links[city][1] == NONE;
    let start = std::iter::once(listed_first)
        .chain(0..cities)
        .take(cities + usize::from(cities > 0))
        .find(is_end)
        .unwrap_or(listed_first);
    let (mut order, mut city) = (Vec::with_capacity(cities), start as u32);
    let mut before = links.get(start).map_or(NONE, |links| links[1]);
    while city != NONE && order.len() < cities {
        order.push(f64::from(city));
        (before, city) = (city, links[city as usize][0] ^ links[city as usize][1] ^ before);
    }
    Ok(order)
}
