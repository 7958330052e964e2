//! A store that holds each record once, and finds it again by its contents.
//!
//! Records lie in order of creation, so those made together share cache lines. The index is open
//! addressing over buckets of eight entries, which one vector comparison searches. An entry is a
//! record's number with the spare high bits taken from its hash, so that a look-up all but never
//! reads a record other than the right one.

use std::io;
use std::marker::PhantomData;

use bytemuck::Pod;
use fearless_simd::{Simd, SimdBase, SimdMask, u32x8};
use memmap2::MmapMut;

type Bucket = [u32; 8];
/// The records in a bucket, on average, when the index counts as full.
const LOAD: usize = 5;
/// Set in every entry, so that zero means a vacancy.
const TAKEN: u32 = 1 << 31;

pub(super) trait Record: Pod {
    fn hash(&self) -> u64;
    /// Whether the two have the same contents, whatever has been learnt about them.
    fn matches(&self, other: &Self) -> bool;
}

/// Zeroed memory straight from the system, which costs nothing until it is touched.
struct Slab<T> {
    map: MmapMut,
    items: PhantomData<T>,
}

impl<T: Pod> Slab<T> {
    fn new(len: usize) -> io::Result<Self> {
        let map = MmapMut::map_anon(len.max(1).saturating_mul(size_of::<T>()))?;
        // Look-ups land at random, and with small pages most of them would miss the TLB.
        #[cfg(target_os = "linux")]
        if map.len() >= 2 << 20 {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Self { map, items: PhantomData })
    }

    fn items(&self) -> &[T] {
        bytemuck::cast_slice(&self.map)
    }

    fn items_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map)
    }
}

pub(super) struct Table<T> {
    records: Slab<T>,
    len: usize,
    buckets: Slab<Bucket>,
}

/// A table borrowed for look-ups and additions, during which it cannot grow.
pub(super) struct View<'a, T> {
    pub(super) records: &'a mut [T],
    len: &'a mut usize,
    buckets: &'a mut [Bucket],
    /// The bits of an entry that hold the record's number.
    number_mask: u32,
}

impl<T: Record> Table<T> {
    /// The bytes that each record of capacity costs.
    pub(super) const BYTES: usize = size_of::<T>() + size_of::<Bucket>().div_ceil(LOAD);

    /// A table whose record 0 is all zeros.
    pub(super) fn new(capacity: usize) -> io::Result<Self> {
        let mut table = Self { records: Slab::new(1)?, len: 1, buckets: Slab::new(1)? };
        table.reindex(capacity, capacity)?;
        Ok(table)
    }

    pub(super) fn records(&self) -> &[T] {
        &self.records.items()[..self.len]
    }

    pub(super) fn capacity(&self) -> usize {
        (self.buckets.items().len() * LOAD).min(self.records.items().len())
    }

    /// Frees the index, and lends out the records to be rewritten. [`Self::truncate`] and
    /// [`Self::reindex`] must follow.
    pub(super) fn unindexed(&mut self) -> io::Result<&mut [T]> {
        self.buckets = Slab::new(1)?;
        Ok(&mut self.records.items_mut()[..self.len])
    }

    /// Keeps the first `len` records, and gives the memory of the rest back.
    pub(super) fn truncate(&mut self, len: usize, reserve: usize) -> io::Result<()> {
        self.len = len;
        let mut records = Slab::new(reserve.max(len))?;
        records.items_mut()[..len].copy_from_slice(self.records());
        self.records = records;
        Ok(())
    }

    /// Builds an index for `capacity` records. If they must move, it is to room for `reserve`.
    pub(super) fn reindex(&mut self, capacity: usize, reserve: usize) -> io::Result<()> {
        self.unindexed()?;
        if capacity > self.records.items().len() {
            self.truncate(self.len, reserve.max(capacity))?;
        }
        self.buckets = Slab::new(capacity.div_ceil(LOAD))?;
        let mut view = self.view();
        const AHEAD: usize = 16;
        for number in 0..*view.len {
            if let Some(ahead) = view.records[..*view.len].get(number + AHEAD) {
                view.prefetch(ahead.hash());
            }
            view.enter(view.records[number].hash(), number as u32);
        }
        Ok(())
    }

    pub(super) fn view(&mut self) -> View<'_, T> {
        let capacity = self.capacity();
        View {
            records: &mut self.records.items_mut()[..capacity],
            len: &mut self.len,
            buckets: self.buckets.items_mut(),
            number_mask: (capacity.next_power_of_two() - 1) as u32,
        }
    }
}

impl<T: Record> View<'_, T> {
    /// How many more records fit.
    pub(super) fn room(&self) -> usize {
        self.records.len() - *self.len
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        (hash as u32 | TAKEN) & !self.number_mask
    }

    #[inline(always)]
    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    fn enter(&mut self, hash: u64, number: u32) {
        let mut bucket = self.home(hash);
        while self.buckets[bucket][7] != 0 {
            bucket = self.after(bucket);
        }
        let taken: u32 = self.buckets[bucket].iter().map(|entry| entry >> 31).sum();
        self.buckets[bucket][taken as usize] = self.tag(hash) | number;
    }

    /// Starts to fetch the bucket that [`Self::intern`] will search for this hash.
    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.buckets.as_ptr().wrapping_add(self.home(hash)));
    }

    /// The number of the record that matches `record`, which is added if there is none. There must
    /// be room for it.
    #[inline(always)]
    pub(super) fn intern<S: Simd>(&mut self, simd: S, record: T, hash: u64) -> u32 {
        let (tag, mut bucket) = (self.tag(hash), self.home(hash));
        loop {
            let entries = u32x8::from_slice(simd, &self.buckets[bucket]);
            let mut candidates = (entries & !self.number_mask).simd_eq(tag).to_bitmask();
            while candidates != 0 {
                let number = self.buckets[bucket][candidates.trailing_zeros() as usize % 8] ^ tag;
                if self.records[number as usize].matches(&record) {
                    return number;
                }
                candidates &= candidates - 1;
            }
            let vacant = entries.simd_eq(0).to_bitmask();
            if vacant != 0 {
                let number = *self.len;
                self.records[number] = record;
                *self.len += 1;
                self.buckets[bucket][vacant.trailing_zeros() as usize % 8] = tag | number as u32;
                return number as u32;
            }
            bucket = self.after(bucket);
        }
    }
}

#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code)]
    // SAFETY: every x86-64 has SSE, and a prefetch is a hint that reads nothing and cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Mixes two words into a hash: the two halves of their full product, folded together.
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x2545_f491_4f6c_dd1d)
}
