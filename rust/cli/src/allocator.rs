//! Makes the allocator give large arrays back to the system as soon as they are freed.
//!
//! glibc comes to keep freed blocks of up to 32 MB for the thread that had them, while other threads ask
//! for more. Only the command changes that: a library must not, since the setting is the whole process's.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the allocator has no safe interface")]
pub fn return_large_blocks() {
    /// Above a window's arrays, which are freed and taken again all the time.
    const LARGE: i32 = 4 << 20;
    // SAFETY: these calls take no pointers, and come before the command starts a thread.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * LARGE);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn return_large_blocks() {}
