//! A store that holds each record once, and finds it again by its contents, on any thread.
//!
//! Records lie in order of creation, so those made together share cache lines. The index is open
//! addressing over buckets of eight entries, which one vector comparison searches. An entry is a
//! record's number with the spare high bits taken from its hash, so that a look-up all but never
//! reads a record other than the right one.
//!
//! ```text
//! an entry:   | 1 | bits of the hash |  the record's number  |      zero is a vacancy
//! ```
//!
//! Threads share a table without locks. That is sound because, while views exist:
//!
//! - A thread writes only records that it has claimed. Claims are disjoint, as `len` is atomic.
//! - It writes a record, and then publishes it by filling a vacancy with a `Release` compare-and-swap.
//!   Entries are loaded with `Acquire`, so whoever finds one sees the whole record, whose own fields
//!   can therefore be `Relaxed`. Filling the other half of the word later is also a read-modify-write,
//!   which carries that release on.
//! - Entries never change or go, and a key goes in the first vacancy along its buckets. So two threads
//!   that add the same key compete for the same vacancy. The loser looks again, and finds the winner's.
//! - Records that are given back may have been written, by a thread that lost. It gives them back with
//!   `Release` and they are claimed with `Acquire`, so its writes come before the next owner's.
//!
//! Everything else takes `&mut self`, and starting and joining the threads orders that.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Bytes, Level, Simd, SimdBase, SimdMask, dispatch, u32x8, u64x4};

use crate::host::{PREFETCH_LOADS, Slab, Workers, prefetch, zeroed_slab};
use crate::limits::StopCondition;

/// Eight entries, two to a word, filled from the first.
type Bucket = [AtomicU64; 4];
/// The records in a bucket, on average, when the index counts as full.
const LOAD: usize = 5;
/// Set in every entry, so that zero means a vacancy.
const TAKEN: u32 = 1 << 31;
/// A thread claims this many records at a time. Those that it does not use stay blank.
pub(super) const BLOCK: usize = 128;
/// The records that are moved or indexed between two polls of the stop condition: about 0.1 ms.
const PART: usize = 1 << 14;

/// Why the store could not be made ready.
#[derive(Debug)]
pub(super) enum StoreError {
    /// The budget, or the system, has too little memory.
    NoRoom,
    Stopped,
}

/// Polls `stop` if `count`, of the records dealt with, is a round number.
pub(super) fn check(stop: &StopCondition, count: usize) -> Result<(), StoreError> {
    if count.is_multiple_of(PART) && stop.is_stopped() { Err(StoreError::Stopped) } else { Ok(()) }
}

/// The other threads that are worth waking for so many records.
pub(super) fn helpers_for(len: usize, workers: &Workers) -> usize {
    (len / (4 * PART)).min(workers.count() - 1)
}

/// Does `work` on each part of `0..len`, roughly in order, on as many threads as pay. One part is done
/// even if it is time to stop, so that a small table is never left without an index.
pub(super) fn in_parts(
    len: usize,
    workers: &Workers,
    stop: &StopCondition,
    work: &(dyn Fn(Range<usize>) -> Result<(), StoreError> + Sync),
) -> Result<(), StoreError> {
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let take_parts = || {
        while let first = next.fetch_add(PART, Relaxed)
            && first < len
            && work(first..len.min(first + PART)).is_ok()
        {
            done.fetch_add(PART, Relaxed);
            if stop.is_stopped() {
                break;
            }
        }
    };
    workers.alongside(helpers_for(len, workers), |_| take_parts(), take_parts);
    if done.into_inner() < len { Err(StoreError::Stopped) } else { Ok(()) }
}

/// Room for `reserve` items, or for `capacity` if the system refuses that much address space.
pub(super) fn allocate<T: Zeroable>(
    capacity: usize,
    reserve: usize,
) -> Result<Slab<T>, StoreError> {
    zeroed_slab(reserve.max(capacity)).or_else(|| zeroed_slab(capacity)).ok_or(StoreError::NoRoom)
}

pub(in crate::engine) trait Record: Zeroable + Send + Sync {
    /// What a record is known by. All zeros is the blank record, which is number 0.
    type Key: Pod + Eq;

    fn hash(key: &Self::Key) -> u64;
    fn key(&self) -> Self::Key;
    fn has_key(&self, key: &Self::Key) -> bool;
    /// Makes this a new record.
    fn reset(&self, key: Self::Key);
    fn copy_from(&self, other: &Self);
}

pub(super) struct Table<T> {
    records: Slab<T>,
    buckets: Slab<Bucket>,
    len: CachePadded<AtomicUsize>,
    simd: Level,
}

/// On a cache line of its own, since the threads write to it.
#[repr(align(128))]
struct CachePadded<T>(T);

/// One thread's access to a table, during which it cannot grow.
pub(super) struct View<'a, T> {
    pub(super) records: &'a [T],
    buckets: &'a [Bucket],
    len: &'a AtomicUsize,
    claimed: Range<usize>,
    /// The bits of an entry that hold the record's number.
    number_mask: u32,
    is_shared: bool,
    simd: Level,
    /// The hash and the index of each key in hand that is not blank.
    sought: Vec<(u64, usize)>,
}

impl<T: Record> Table<T> {
    /// The bytes that each record of capacity costs.
    pub(super) const BYTES: usize = size_of::<T>() + size_of::<Bucket>().div_ceil(LOAD);

    /// A table with only the blank record, and no room for more.
    pub(super) fn new(simd: Level) -> Result<Self, StoreError> {
        Ok(Self {
            records: allocate(1, 1)?,
            buckets: allocate(0, 0)?,
            len: CachePadded(1.into()),
            simd,
        })
    }

    pub(super) fn records(&self) -> &[T] {
        &self.records[..self.len.0.load(Relaxed)]
    }

    pub(super) fn capacity(&self) -> usize {
        (self.buckets.len() * LOAD).min(self.records.len())
    }

    /// Frees the index, which leaves no capacity until [`Self::reindex`].
    pub(super) fn drop_index(&mut self) -> Result<(), StoreError> {
        self.buckets = allocate(0, 0)?;
        Ok(())
    }

    /// Takes the first `len` of `records` in place of its own. It must have no index.
    pub(super) fn replace_records(&mut self, records: Slab<T>, len: usize) {
        (self.records, self.len) = (records, CachePadded(len.into()));
    }

    /// Builds an index for `capacity` records. If they must move, it is to room for `reserve`. After an
    /// error the records are whole, but have no index.
    pub(super) fn reindex(
        &mut self,
        capacity: usize,
        reserve: usize,
        workers: &Workers,
        stop: &StopCondition,
    ) -> Result<(), StoreError> {
        self.drop_index()?;
        let len = self.records().len();
        if capacity > self.records.len() {
            let records = allocate::<T>(capacity, reserve)?;
            records.iter().zip(self.records()).for_each(|(new, old)| new.copy_from(old));
            self.replace_records(records, len);
        }
        let buckets = capacity.div_ceil(LOAD);
        self.buckets = allocate(buckets, buckets)?;
        let is_shared = helpers_for(len, workers) > 0;
        let entered = in_parts(len, workers, stop, &|part| {
            self.view(is_shared).enter_all(part);
            Ok(())
        });
        entered.or_else(|error| self.drop_index().and(Err(error)))
    }

    /// `is_shared` says whether other threads have views at the same time.
    pub(super) fn view(&self, is_shared: bool) -> View<'_, T> {
        View {
            records: &self.records[..self.capacity()],
            buckets: &self.buckets,
            len: &self.len.0,
            claimed: 0..0,
            number_mask: (self.capacity().next_power_of_two() - 1) as u32,
            is_shared,
            sought: Vec::new(),
            simd: self.simd,
        }
    }
}

impl<T: Record> View<'_, T> {
    /// How many records nobody has claimed.
    pub(super) fn room(&self) -> usize {
        self.records.len() - self.len.load(Relaxed)
    }

    #[inline(always)]
    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    /// Enters records that are not in the index yet, other than those that were left blank.
    fn enter_all(&self, numbers: Range<usize>) {
        // Enough buckets on their way at once to keep the memory busy.
        const TOGETHER: usize = 64;
        let mut hashes = [0; TOGETHER];
        for first in numbers.clone().step_by(TOGETHER) {
            let records = &self.records[first..numbers.end.min(first + TOGETHER)];
            for (hash, record) in hashes.iter_mut().zip(records) {
                *hash = T::hash(&record.key());
            }
            for hash in hashes {
                prefetch(self.buckets, home(self.buckets, hash));
            }
            for ((record, &hash), number) in records.iter().zip(&hashes).zip(first..) {
                if number == 0 || !record.has_key(&T::Key::zeroed()) {
                    self.enter(hash, number as u32);
                }
            }
        }
    }

    #[inline(always)]
    fn enter(&self, hash: u64, number: u32) {
        let mut bucket = home(self.buckets, hash);
        loop {
            let words = self.buckets[bucket].iter().map(|word| word.load(Relaxed));
            let taken = words.map(|word| (word >> 63) + (word >> 31 & 1)).sum::<u64>() as usize;
            if taken == 8 {
                bucket = self.after(bucket);
            } else if self.fill(bucket, taken, tag(hash, self.number_mask) | number) {
                return;
            }
        }
    }

    /// Fills a vacancy, unless another thread has just done so.
    #[inline(always)]
    fn fill(&self, bucket: usize, slot: usize, entry: u32) -> bool {
        let word = &self.buckets[bucket][slot / 2 % 4];
        let shift = shift_of(slot);
        let old = word.load(Relaxed);
        let new = old | u64::from(entry) << shift;
        if self.is_shared {
            return (old >> shift) as u32 == 0
                && word.compare_exchange(old, new, Release, Relaxed).is_ok();
        }
        word.store(new, Relaxed);
        true
    }

    /// Finds the number of the record with each of `keys`, adding those that are new. There must be
    /// room for them and a [`BLOCK`].
    pub(super) fn intern_all(&mut self, keys: &[T::Key], numbers: &mut [u32]) {
        dispatch!(self.simd, simd => self.intern_batch(simd, keys, numbers));
    }

    /// As [`Self::intern_all`], for a single key.
    pub(super) fn intern_one(&mut self, key: T::Key) -> u32 {
        dispatch!(self.simd, simd => self.intern(simd, key, T::hash(&key)))
    }

    /// It fetches all the buckets, then all the records that they point to, and only then takes a
    /// branch that depends on one. A third of all keys are blank, and drop out at once.
    #[inline(always)]
    fn intern_batch<S: Simd>(&mut self, simd: S, keys: &[T::Key], numbers: &mut [u32]) {
        let Self { records, buckets, number_mask, .. } = *self;
        let (numbers, mut sought, mut len) =
            (&mut numbers[..keys.len()], std::mem::take(&mut self.sought), 0);
        sought.resize(sought.len().max(keys.len()), (0, 0));
        for (at, key) in keys.iter().enumerate() {
            let hash = T::hash(key);
            if !PREFETCH_LOADS {
                prefetch(buckets, home(buckets, hash));
            }
            (numbers[at], sought[len]) = (0, (hash, at));
            let words: &[u32] = bytemuck::cast_slice(std::slice::from_ref(key));
            len += usize::from(words.iter().fold(0, |any, word| any | word) != 0);
        }
        if PREFETCH_LOADS {
            sought[..len].iter().for_each(|&(hash, _)| prefetch(buckets, home(buckets, hash)));
        }
        for &(hash, at) in &sought[..len] {
            let bucket = &buckets[home(buckets, hash)];
            let tags = entries(simd, bucket) & !number_mask;
            let candidates = tags.simd_eq(tag(hash, number_mask)).to_bitmask();
            let first = entry(bucket, candidates.trailing_zeros()) & number_mask;
            numbers[at] = std::hint::select_unpredictable(candidates != 0, first, 0);
            if !PREFETCH_LOADS {
                prefetch(records, numbers[at] as usize);
            }
        }
        if PREFETCH_LOADS {
            numbers.iter().for_each(|&number| prefetch(records, number as usize));
        }
        for &(hash, at) in &sought[..len] {
            if !records[numbers[at] as usize].has_key(&keys[at]) {
                numbers[at] = self.intern(simd, keys[at], hash);
            }
        }
        self.sought = sought;
    }

    #[inline(always)]
    fn intern<S: Simd>(&mut self, simd: S, key: T::Key, hash: u64) -> u32 {
        let (tag, mut bucket) = (tag(hash, self.number_mask), home(self.buckets, hash));
        loop {
            let entries = entries(simd, &self.buckets[bucket]);
            let mut candidates = (entries & !self.number_mask).simd_eq(tag).to_bitmask();
            while candidates != 0 {
                let number =
                    entry(&self.buckets[bucket], candidates.trailing_zeros()) & self.number_mask;
                if self.records[number as usize].has_key(&key) {
                    return number;
                }
                candidates &= candidates - 1;
            }
            let vacant = entries.simd_eq(0).to_bitmask();
            if vacant == 0 {
                bucket = self.after(bucket);
                continue;
            }
            if self.claimed.is_empty() {
                let first = self.len.fetch_add(BLOCK, Acquire);
                self.claimed = first..first + BLOCK;
            }
            let number = self.claimed.start;
            self.records[number].reset(key);
            if self.fill(bucket, vacant.trailing_zeros() as usize, tag | number as u32) {
                self.claimed.start += 1;
                return number as u32;
            }
            self.records[number].reset(T::Key::zeroed());
        }
    }
}

impl<T> Drop for View<'_, T> {
    /// Gives back what is left of the last block, if no other has been claimed since.
    fn drop(&mut self) {
        let _ = self.len.compare_exchange(self.claimed.end, self.claimed.start, Release, Relaxed);
    }
}

#[inline(always)]
fn home(buckets: &[Bucket], hash: u64) -> usize {
    (((hash >> 32) * buckets.len() as u64) >> 32) as usize
}

#[inline(always)]
fn tag(hash: u64, number_mask: u32) -> u32 {
    (hash as u32 | TAKEN) & !number_mask
}

#[inline(always)]
fn entries<S: Simd>(simd: S, [a, b, c, d]: &Bucket) -> u32x8<S> {
    let words = [a.load(Acquire), b.load(Acquire), c.load(Acquire), d.load(Acquire)];
    u64x4::from_slice(simd, &words).bitcast()
}

/// It is loaded afresh, since picking it from the vector stalls.
#[inline(always)]
fn entry(bucket: &Bucket, slot: u32) -> u32 {
    (bucket[slot as usize / 2 % 4].load(Acquire) >> shift_of(slot as usize)) as u32
}

/// Where the entry of a slot lies within its word.
#[inline(always)]
fn shift_of(slot: usize) -> usize {
    32 * ((slot + usize::from(cfg!(target_endian = "big"))) % 2)
}

/// Mixes two words into a hash: the two halves of their full product, folded together.
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    if cfg!(target_pointer_width = "32") {
        // There is no instruction for the full product, and a call would cost more than the look-up.
        let step = |word: u64| (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        return step(step(step(a) ^ b));
    }
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x2545_f491_4f6c_dd1d)
}
