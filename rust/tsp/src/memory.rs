//! Refuses work that cannot fit in memory, before any of it is done.

use crate::error::{Result, require};

/// Asking the system costs more than the small jobs themselves.
const ALWAYS_FITS: u64 = 64 << 20;

/// Fails unless `bytes` more can be had. `purpose` completes "... needs about".
pub fn require_room(bytes: u64, purpose: &str) -> Result<()> {
    if bytes <= ALWAYS_FITS {
        return Ok(());
    }
    let Ok(mut system) = sysinfo::System::new() else { return Ok(()) };
    system.refresh_memory();
    // A container's own figure for free memory counts the page cache as used.
    let allowed = system
        .cgroup_limits()
        .map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
    let available = system.available_memory().min(allowed) + system.free_swap();
    let gigabytes = |bytes: u64| bytes as f64 / 1e9;
    require!(
        bytes <= available,
        "{purpose} needs about {:.1} GB of memory, but {:.1} GB is available",
        gigabytes(bytes),
        gigabytes(available)
    );
    Ok(())
}
