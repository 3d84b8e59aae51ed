//! A large `.npy` file's numbers, read in place through a memory map.

#![expect(unsafe_code, reason = "a memory map has no safe constructor")]

use std::fs::File;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bytemuck::Pod;
use claec_tsp_core::Held;
use memmap2::Mmap;

/// A smaller array is copied, so that its file is free to change.
pub const LEAST_MAPPED_BYTES: usize = 1 << 26;

/// Invariant: `bytes` lie in the map, and are whole, aligned numbers.
struct Mapped<T> {
    map: Mmap,
    bytes: Range<usize>,
    kind: PhantomData<T>,
}

impl<T: Pod> AsRef<[T]> for Mapped<T> {
    fn as_ref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[self.bytes.clone()])
    }
}

/// The first `count` numbers of a file, unless they are few, or it is packed, cut short or a pipe.
pub fn numbers<T: Pod + Send + Sync>(path: &Path, count: usize) -> Option<Held<T>> {
    let size = count.checked_mul(size_of::<T>()).filter(|&size| size >= LEAST_MAPPED_BYTES)?;
    let file = path.is_file().then(|| File::open(path).ok())??;
    // SAFETY: the manual says that a mapped file must not change while its problem is in use. Our
    // own writers never change a file, but put a new one in its place.
    let map = unsafe { Mmap::map(&file) }.ok()?;
    let mut data = &map[..];
    npyz::NpyHeader::from_reader(&mut data).ok()?;
    bytemuck::try_cast_slice::<u8, T>(data.get(..size)?).ok()?;
    let start = map.len() - data.len();
    Some(Arc::new(Mapped { map, bytes: start..start + size, kind: PhantomData }))
}
