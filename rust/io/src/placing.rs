//! Gives the cities of a matrix or a graph their coordinates, to be drawn and exported.

use claec_tsp_core::Cities;

use crate::error::{Result, invalid, require};
use crate::input::Input;
use crate::naming::is_label;
use crate::rows::Rows;

impl Input {
    /// Takes the coordinates from the points of another input. Cities that have names find those in
    /// one of its columns. Otherwise the orders must agree, which a graph's stops seldom do.
    pub fn place(&mut self, places: &Self) -> Result<()> {
        let Cities::Points(points) = &places.problem.cities else {
            return Err(invalid!("coordinates must be points, with 2 or 3 numbers each"));
        };
        require!(
            self.problem.points().is_none(),
            "coordinates are for a matrix, a graph or vectors; these cities have their own"
        );
        let (cities, count) = (self.problem.len(), points.len());
        let names = self.rows.as_ref().and_then(|own| own.column(0).filter(|_| own.width() == 1));
        let named = names
            .zip(places.rows.as_ref())
            .and_then(|(names, rows)| rows_by_name(&names, rows))
            .transpose()?;
        require!(
            named.is_some() || (count == cities && self.nodes.is_empty()),
            "coordinates: its {count} rows have no column with the names of the {cities} cities"
        );
        // The table of the coordinates says more of each city than its name does.
        let keeps_rows = named.is_none() && self.rows.is_some();
        let chosen = named.unwrap_or_else(|| (0..cities as u32).collect());
        self.problem.display = Some(points.select(&chosen));
        if let Some(rows) = places.rows.as_ref().filter(|_| !keeps_rows) {
            self.rows = Some(rows.select(&chosen));
        }
        Ok(())
    }
}

/// The row of each name, in the column that has most of them, and else in one of ids or names.
/// Gives nothing if no column has more than half.
pub fn rows_by_name(names: &[&[u8]], rows: &Rows) -> Option<Result<Vec<u32>>> {
    let look_up = |column: usize| {
        let known = rows.by_column(column)?;
        Some(names.iter().map(|name| known.get(name.trim_ascii()).copied()).collect::<Vec<_>>())
    };
    let (header, mut columns) = (rows.names(), Vec::new());
    for (column, found) in (0..rows.width()).filter_map(|column| Some((column, look_up(column)?))) {
        columns.push(((found.iter().flatten().count(), is_label(&header[column])), column, found));
    }
    columns.sort_by_key(|column| std::cmp::Reverse(column.0));
    let (merit, column, found) = columns.first().filter(|best| 2 * best.0.0 > names.len())?;
    if let Some(rival) = columns.iter().find(|other| other.0 == *merit && other.2 != *found) {
        let [one, other] = [*column, rival.1].map(|column| &header[column]);
        return Some(Err(invalid!(
            "coordinates: both {one:?} and {other:?} may name the cities; drop or rename one"
        )));
    }
    let lacking =
        |name: &[u8]| invalid!("coordinates: there is no row for {}", crate::text::shown(name));
    Some(found.iter().zip(names).map(|(row, name)| row.ok_or_else(|| lacking(name))).collect())
}
