//! Zeroed memory straight from the system, which costs nothing until it is touched.
//!
//! Look-ups land at random in tables far larger than the caches, so huge pages and prefetching both
//! pay, and neither can be had from a `Vec`.

#![allow(unsafe_code)]

pub(crate) use system::{Slab, zeroed_slab};

/// Whether [`prefetch`] is an ordinary load. Those overlap only in a loop that does nothing else.
pub(crate) const PREFETCH_LOADS: bool = cfg!(target_family = "wasm");

#[cfg(not(target_family = "wasm"))]
mod system {
    use std::marker::PhantomData;

    use bytemuck::Zeroable;
    use memmap2::{MmapMut, MmapRaw};

    /// A fixed number of items that start as zeros, and change through their own atomics.
    pub(crate) struct Slab<T> {
        map: MmapRaw,
        len: usize,
        items: PhantomData<T>,
    }

    /// `None` if the system refuses the memory.
    pub(crate) fn zeroed_slab<T: Zeroable>(len: usize) -> Option<Slab<T>> {
        const { assert!(align_of::<T>() <= 4096) };
        let bytes = len.max(1).checked_mul(size_of::<T>())?;
        let map = MmapMut::map_anon(bytes).ok()?;
        #[cfg(target_os = "linux")]
        if bytes >= 2 << 20 {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Some(Slab { map: map.into(), len, items: PhantomData })
    }

    impl<T: Zeroable> std::ops::Deref for Slab<T> {
        type Target = [T];

        fn deref(&self) -> &[T] {
            // SAFETY: the mapping is private to `self`, aligned to a page, and holds `len` items. They
            // began as zeros, which is a valid `T`, and have only been reached through this slice.
            unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), self.len) }
        }
    }
}

#[cfg(target_family = "wasm")]
mod system {
    pub(crate) type Slab<T> = Box<[T]>;

    pub(crate) fn zeroed_slab<T: bytemuck::Zeroable>(len: usize) -> Option<Slab<T>> {
        bytemuck::try_zeroed_slice_box(len).ok()
    }
}

/// Starts to bring `items[index]` into the cache. An index out of range does no harm.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let _address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch is a hint that reads nothing and cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
    // WebAssembly has no such hint, but the processor goes on past a load whose value is not used.
    #[cfg(target_family = "wasm")]
    if let Some(item) = items.get(index).filter(|_| size_of::<T>() > 0) {
        // SAFETY: the byte is part of an item, may hold anything, and no other thread can write to it.
        unsafe { std::ptr::from_ref(item).cast::<std::mem::MaybeUninit<u8>>().read_volatile() };
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above, on every AArch64.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}
