//! A section with a line for each node: its number, its coordinates, and perhaps a label.

use claec_tsp_core::memory;

use crate::error::{Result, invalid, require};
use crate::text;

#[derive(Default)]
pub struct NodeSection {
    /// Coordinates a node; 0 until it is known.
    pub width: usize,
    coordinates: Vec<f64>,
    /// Whether there is a node 0, and whether it came first. The format counts from 1, but many
    /// programs do not.
    from_zero: bool,
    starts_at_zero: bool,
    /// The node numbers and their lines, from the first that is out of turn.
    strays: Vec<(f64, u64)>,
    row: Vec<f64>,
}

impl NodeSection {
    pub fn base(&self) -> usize {
        usize::from(!self.from_zero)
    }

    #[inline]
    pub fn add(&mut self, line: u64, text: &[u8], dimension: Option<usize>) -> Result<()> {
        self.row.clear();
        let parsed = text::push_numbers(line, text, &mut self.row);
        if self.width == 0 {
            self.width = self.row.len().clamp(3, 4) - 1;
        }
        let (row, width) = (&self.row, self.width);
        // Text after the coordinates is a label. One more number might be a coordinate.
        if row.len() != width + 1 {
            parsed?;
            let found = row.len();
            return Err(invalid!(
                "line {line}: expected a node's number and {width} coordinates, but found {found} \
                 numbers"
            ));
        }
        require!(row.iter().all(|at| at.is_finite()), "line {line}: coordinates must be finite");
        let before = self.coordinates.len() / width;
        if let Some(size) = dimension {
            require!(before < size, "line {line}: more nodes than the DIMENSION of {size}");
        }
        self.from_zero |= row[0] == 0.0;
        self.starts_at_zero |= self.from_zero && before == 0;
        if row[0] != (before + self.base()) as f64 || !self.strays.is_empty() {
            memory::grow(&mut self.strays, 1)?;
            self.strays.push((row[0], line));
        }
        memory::grow(&mut self.coordinates, width)?;
        self.coordinates.extend_from_slice(&row[1..]);
        Ok(())
    }

    /// The coordinates in the order of the nodes' numbers, and how many each node has.
    pub fn finish(&mut self, dimension: Option<usize>, end: u64) -> Result<(Vec<f64>, usize)> {
        let (width, mut coordinates) = (self.width.max(2), std::mem::take(&mut self.coordinates));
        let (count, base) = (coordinates.len() / width, self.base());
        let size = dimension.unwrap_or(count);
        require!(
            count == size,
            "line {end}: the file ends after {count} nodes, but DIMENSION is {size}"
        );
        let in_turn = count - self.strays.len();
        memory::require_room((9 * width * self.strays.len()) as u64, "sorting the nodes")?;
        let listed = coordinates[in_turn * width..].to_vec();
        // Nodes in turn that were counted from 1 move up, if a node 0 came after them.
        let shift = usize::from(self.from_zero && !self.starts_at_zero);
        coordinates.copy_within(..in_turn * width, shift * width);
        let mut seen = vec![false; count];
        seen[shift..][..in_turn].fill(true);
        for (&(id, line), point) in self.strays.iter().zip(listed.chunks(width)) {
            let node = text::index(id - base as f64).map(|node| node as usize);
            let node = node.filter(|&node| node < count).ok_or_else(|| {
                invalid!("line {line}: node {id}, but nodes are {base} to {}", count + base - 1)
            })?;
            require!(
                !std::mem::replace(&mut seen[node], true),
                "line {line}: node {id} stands twice"
            );
            coordinates[node * width..][..width].copy_from_slice(point);
        }
        coordinates.shrink_to_fit();
        Ok((coordinates, width))
    }
}
