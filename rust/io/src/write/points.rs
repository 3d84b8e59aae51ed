//! Writes generated points, in the format that the file's ending names.

use std::path::Path;

use claec_tsp_core::Points;

use super::Output;
use crate::error::Result;
use crate::npy;
use crate::text::{one_line, write_line};

/// Writes points as `.tsp`, `.csv` or `.npy`. They are made only once the path has been checked.
pub fn write_points(
    path: &Path,
    name: &str,
    points: impl FnOnce() -> Result<Points<'static>>,
) -> Result<()> {
    let output = Output::new(path, &[".tsp", ".csv", ".npy"])?;
    let points = points()?;
    let (count, width) = (points.len(), points.dimensions());
    output.write(|out| {
        let tsplib = output.ending == ".tsp";
        match output.ending.as_str() {
            ".npy" => {
                return npy::write(
                    out,
                    &[count as u64, width as u64],
                    points.coordinates().iter().copied(),
                );
            }
            ".csv" => writeln!(out, "{}", ["x", "y", "z"][..width].join(","))?,
            _ => {
                let (name, metric) = (one_line(name), points.metric().name(width));
                write!(out, "NAME : {name}\nTYPE : TSP\nDIMENSION : {count}\n")?;
                write!(out, "EDGE_WEIGHT_TYPE : {metric}\nNODE_COORD_SECTION\n")?;
            }
        }
        let mut line = Vec::new();
        for city in 0..count {
            line.clear();
            let id = tsplib.then_some(city as f64 + 1.0);
            let values = id.iter().chain(points.row(city)).copied();
            write_line(&mut line, values, if tsplib { b' ' } else { b',' });
            out.write_all(&line)?;
        }
        Ok(out.write_all(if tsplib { b"EOF\n" } else { b"" })?)
    })
}
