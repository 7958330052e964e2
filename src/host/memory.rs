//! How much memory this process may use.
//!
//! There are two kinds of limit. The machine's memory and the cgroups bound the pages that are in
//! use, and set only the default. `ulimit -v` and `ulimit -d` bound the address space, used or not,
//! and an allocation beyond them aborts the process, so they also cap a limit that was asked for.

use std::sync::LazyLock;

/// The limit in bytes, given the one that was `asked` for.
pub(crate) fn limit(asked: Option<u64>) -> u64 {
    // The other half is for the patterns that are being read or saved, and for other processes.
    static DEFAULT: LazyLock<u64> = LazyLock::new(|| machine_memory() / 2);
    let limit = asked.unwrap_or_else(|| *DEFAULT);
    ADDRESS_SPACE.map_or(limit, |bytes| limit.min(bytes / ADDRESS_SPACE_PER_BYTE))
}

/// A table that grows has its old and its new addresses at once, and the allocator keeps some that
/// have been freed. The pattern must also be saved when the limit is met.
const ADDRESS_SPACE_PER_BYTE: u64 = 3;

/// Whether addresses that may never be used cost nothing. Windows charges them as memory, WebAssembly
/// clears them, and under `ulimit -v` they would starve other allocations.
pub(crate) fn reserves_freely() -> bool {
    cfg!(unix) && ADDRESS_SPACE.is_none()
}

/// The address space that is left for data, if there is a limit to it.
static ADDRESS_SPACE: LazyLock<Option<u64>> = LazyLock::new(read_address_space);

#[cfg(unix)]
fn read_address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};

    /// The stack of a thread, with its guard page and some room.
    const BYTES_PER_THREAD: u64 = 3 << 20;
    // Each limit, and the field of /proc/self/statm that counts the pages already charged to it.
    let limits = [(Resource::As, 0), (Resource::Data, 5)].map(|(resource, field)| {
        let limit = getrlimit(resource).current?;
        let statm = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
        let pages = statm.split(' ').nth(field).and_then(|pages| pages.parse::<u64>().ok());
        Some(limit.saturating_sub(pages.unwrap_or(0) * rustix::param::page_size() as u64))
    });
    let left = limits.into_iter().flatten().min()?;
    // A small pattern starts no threads, and must still run on a machine with many cores.
    Some(left.saturating_sub(super::cores() as u64 * BYTES_PER_THREAD).max(left / 4))
}

#[cfg(not(unix))]
fn read_address_space() -> Option<u64> {
    // WebAssembly has 4 GiB, of which a browser may grant less.
    (usize::BITS == 32).then_some(3 << 30)
}

/// The bytes of memory that the machine and the cgroups allow.
fn machine_memory() -> u64 {
    const IF_UNKNOWN: u64 = 4 << 30;
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let total = Some(system.total_memory()).filter(|&bytes| bytes > 0).unwrap_or(IF_UNKNOWN);
    #[cfg(target_os = "linux")]
    let total = super::cgroup::limit().map_or(total, |limit| limit.min(total));
    total
}
