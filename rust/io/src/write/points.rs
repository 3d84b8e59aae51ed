//! Writes generated points as they come, in the format that the file's ending names.

use std::path::Path;

use super::Output;
use crate::error::{Result, require};
use crate::npy;
use crate::text::{without_controls, write_line};

/// Points between two looks at `interrupted`.
const POLL: usize = 1 << 16;

/// Writes `count` points in the plane as `.tsp`, `.csv` or `.npy`; the last in 32 bits if `single`.
pub fn write_points(
    path: &Path,
    name: &str,
    (count, single): (usize, bool),
    points: impl Iterator<Item = [f64; 2]>,
    interrupted: &dyn Fn() -> bool,
) -> Result<()> {
    let output = Output::new(path, &[".tsp", ".csv", ".npy"])?;
    require!(!single || output.ending == ".npy", "only .npy has a number type");
    output.require_space(8 * count as u64)?;
    let points = (0..).zip(points).take_while(|(city, _)| city % POLL > 0 || !interrupted());
    output.write(|out| {
        let written = if output.ending == ".npy" {
            let (shape, values) = ([count as u64, 2], points.flat_map(|point| point.1));
            match single {
                true => npy::write(out, &shape, values.map(|value| value as f32)),
                false => npy::write(out, &shape, values),
            }
        } else {
            write_text(out, (output.ending == ".tsp").then_some((name, count)), points)
        };
        require!(!interrupted(), "interrupted; nothing was written");
        written
    })
}

/// TSPLIB, if there is a name and a count for its header, and else CSV.
fn write_text(
    out: &mut dyn std::io::Write,
    tsplib: Option<(&str, usize)>,
    points: impl Iterator<Item = (usize, [f64; 2])>,
) -> Result<()> {
    match tsplib {
        Some((name, count)) => {
            write!(out, "NAME : {}\nTYPE : TSP\nDIMENSION : {count}\n", without_controls(name))?;
            write!(out, "EDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n")?;
        }
        None => writeln!(out, "x,y")?,
    }
    let mut line = Vec::new();
    for (city, point) in points {
        line.clear();
        let id = tsplib.map(|_| city as f64 + 1.0);
        write_line(&mut line, id.into_iter().chain(point), if id.is_some() { b' ' } else { b',' });
        out.write_all(&line)?;
    }
    Ok(out.write_all(if tsplib.is_some() { b"EOF\n" } else { b"" })?)
}
