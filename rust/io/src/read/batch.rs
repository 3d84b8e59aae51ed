//! An instance on each line, as in learning-based work since Vinyals, Fortunato and Jaitly (2015):
//! `x1 y1 x2 y2 ... output 1 3 2 1`. The tour after `output` is a label, and is not read.

use claec_tsp_core::{Metric, memory};

use crate::error::{Result, invalid, require};
use crate::input::{Input, Kind, ReadOptions};
use crate::stream::Stream;
use crate::text::{self, Lines};

const MARK: &[u8] = b"output";

/// Whether the first line has numbers on both sides of the mark.
pub fn recognise(head: &[u8]) -> bool {
    let line = head.trim_ascii_start().split(|byte| b"\r\n".contains(byte)).next().unwrap_or(head);
    let mut words = text::words(line).enumerate();
    let first_text = words.find(|(_, word)| text::number(word).is_none());
    first_text.is_some_and(|(numbers, word)| numbers >= 2 && word.eq_ignore_ascii_case(MARK))
        && words.next().is_some_and(|(_, word)| text::number(word).is_some())
}

pub fn read(stream: Stream<'_>, options: &ReadOptions) -> Result<Input> {
    require!(
        options.columns.is_empty() && options.kind != Some(Kind::Strokes),
        "a file with an instance on each line has no columns or strokes to choose"
    );
    let mut lines = Lines::new(stream);
    let instance = |(number, line): (u64, &[u8])| {
        let (line, mut values) = (line.to_ascii_lowercase(), Vec::new());
        let end = memchr::memmem::find(&line, MARK).unwrap_or(line.len());
        text::push_numbers(number, line[..end].trim_ascii(), &mut values)?;
        require!(values.len() % 2 == 0, "line {number} has an x without its y");
        values.shrink_to_fit();
        Ok(values)
    };
    let instances = std::iter::from_fn(|| lines.next().transpose().map(|line| instance(line?)));
    of(instances, 2, options.metric.unwrap_or(Metric::EUCLIDEAN))
}

/// A batch, from the coordinates of each instance.
pub fn of(
    instances: impl Iterator<Item = Result<Vec<f64>>>,
    width: usize,
    metric: Metric,
) -> Result<Input> {
    let mut inputs = instances.map(|values| Input::of_rows(values?, width, metric));
    let mut first = inputs.next().ok_or_else(|| invalid!("the file is empty"))??;
    let bytes = 8 * width * first.problem.len();
    for input in inputs {
        if first.more.len().is_power_of_two() {
            memory::require_room((first.more.len() * (bytes + 400)) as u64, "reading on")?;
        }
        first.more.push(input?.problem);
    }
    Ok(first)
}
