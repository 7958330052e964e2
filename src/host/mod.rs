//! The one door to the machine: its clock, memory, threads, stacks and files. Whatever differs between
//! Unix, Windows and WebAssembly is in here.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(target_os = "unknown")]
mod clock;
pub(crate) mod memory;
mod output_file;
mod slab;
mod stack;
mod threads;

#[cfg(not(target_os = "unknown"))]
pub(crate) use std::time::Instant;

#[cfg(target_os = "unknown")]
pub(crate) use clock::Instant;
pub use output_file::OutputFile;
pub(crate) use slab::{PREFETCH_LOADS, Slab, prefetch, zeroed_slab};
pub(crate) use stack::{LEVELS_ON_ANY_STACK, with_stack_for};
pub(crate) use threads::{Workers, cores};
