//! Refuses work that cannot fit in memory, before any of it is done.
//!
//! A failed allocation aborts a Rust program, and a full cgroup kills it. So whatever grows with
//! the input asks here first.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::error::{Error, Result};

/// Up to this many bytes, asking the system takes longer than the job itself.
const ALWAYS_FITS: u64 = 8 << 20;
/// The addresses that a thread reserves and hardly uses: its stack, and glibc's arena for it.
const ADDRESSES_PER_THREAD: u64 = 68 << 20;

/// The limit that `ulimit -v` or `ulimit -d` sets, if there is one.
fn address_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
    }
    #[cfg(not(target_os = "linux"))]
    None
}

/// The bytes that this process can still get, once it has started `threads` more threads.
/// Swap does not count: a search that swaps never ends.
pub fn available(threads: usize) -> u64 {
    let (Ok(mut system), Ok(own)) = (System::new(), sysinfo::get_current_pid()) else {
        return u64::MAX;
    };
    system.refresh_memory();
    let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
    let Some(process) = system.process(own) else { return system.available_memory() };
    // A cgroup's own figure for free memory counts the page cache as used.
    let in_cgroup = process.cgroup_limits().map(|all| all.total_memory.saturating_sub(all.rss));
    let reserved = process.virtual_memory() + ADDRESSES_PER_THREAD * threads as u64;
    let addresses = address_limit().map(|limit| limit.saturating_sub(reserved));
    in_cgroup.into_iter().chain(addresses).fold(system.available_memory(), u64::min)
}

/// Fails unless `bytes` more can be had. `purpose` is the subject of "needs about".
pub fn require_room(bytes: u64, purpose: impl std::fmt::Display) -> Result<()> {
    require_room_with_threads(bytes, 0, purpose)
}

/// The same for work that is about to start threads.
pub fn require_room_with_threads(
    bytes: u64,
    threads: usize,
    purpose: impl std::fmt::Display,
) -> Result<()> {
    if bytes <= ALWAYS_FITS && (threads == 0 || address_limit().is_none()) {
        return Ok(());
    }
    let free = available(threads);
    if bytes.saturating_add(ALWAYS_FITS) <= free {
        return Ok(());
    }
    let [needed, free] = [bytes.saturating_add(ALWAYS_FITS), free].map(|bytes| bytes as f64 / 1e9);
    Err(Error::OutOfMemory(format!(
        "{purpose} needs about {needed:.2} GB of memory, but {free:.2} GB is available"
    )))
}

/// Makes room for `more` items in a list whose final size is not known, such as a file's rows.
#[inline]
pub fn grow<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    #[cold]
    fn enlarge<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
        // A quarter more, not the usual double, so that little of the last step goes unused.
        let more = more.max(list.len() / 4).max(1024);
        let (added, held) = (size_of::<T>() * more, size_of_val(&list[..]));
        require_room(added as u64, format_args!("reading on after {:.2} GB", held as f64 / 1e9))?;
        list.try_reserve_exact(more).map_err(|error| Error::OutOfMemory(error.to_string()))
    }
    if list.capacity() - list.len() >= more { Ok(()) } else { enlarge(list, more) }
}
