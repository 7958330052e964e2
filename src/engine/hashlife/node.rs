//! The two kinds of record, branches and leaves, and the ids by which they are known.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use bytemuck::{Pod, Zeroable};

use super::table::{Record, mix};

/// A square: the number of its record, and which of the two tables that is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::engine) struct NodeId(pub(super) u32);

/// Set in the id of a leaf.
const LEAF: u32 = 1 << 31;
/// Set in a stored result that has been asked for again since the last collection.
const REUSED: u32 = 1 << 30;
/// In place of a result that has not been computed.
const UNKNOWN: u32 = u32::MAX;
/// In place of a result that some thread is computing.
const STARTED: u32 = u32::MAX - 1;
/// Numbers stay below this, clear of the flags and of the two values above.
pub(super) const MOST_RECORDS: usize = (1 << 30) - 16;

impl NodeId {
    /// The empty square of any size. It is record 0 of both tables.
    pub(super) const EMPTY: Self = Self(0);

    #[inline(always)]
    pub(super) fn branch(number: u32) -> Self {
        Self(number)
    }

    #[inline(always)]
    pub(super) fn leaf(number: u32) -> Self {
        Self(if number == 0 { 0 } else { number | LEAF })
    }

    pub(super) fn is_leaf(self) -> bool {
        self.0 & LEAF != 0
    }

    #[inline(always)]
    pub(super) fn number(self) -> usize {
        (self.0 & !LEAF) as usize
    }
}

/// A square above the leaves, in 20 bytes.
///
/// A result is stored with `Release` and loaded with `Acquire`, so that a thread which learns of a
/// square through it also sees that square's record. The children need no ordering of their own,
/// since they are written before the record is published: see `table`.
#[derive(Zeroable)]
pub(super) struct Branch {
    /// NW, NE, SW, SE.
    children: [AtomicU32; 4],
    /// The centre, half as wide, after a quarter of the side in generations.
    result: AtomicU32,
}

impl Branch {
    #[inline(always)]
    pub(super) fn result(&self) -> Option<NodeId> {
        let result = self.result.load(Acquire);
        (result < STARTED).then_some(NodeId(result & !REUSED))
    }

    /// Whether the result is known. If so, it notes for the collector that it was worth keeping.
    /// That needs no compare-and-swap: any other store at the same time is of the same result.
    /// `UNKNOWN` and `STARTED` have the bit set already, so they are never overwritten.
    #[inline(always)]
    pub(super) fn reuse(&self) -> bool {
        let result = self.result.load(Acquire);
        if result & REUSED == 0 {
            self.result.store(result | REUSED, Release);
        }
        result < STARTED
    }

    /// The result of a square that is known to have one.
    #[inline(always)]
    pub(super) fn known_result(&self) -> NodeId {
        NodeId(self.result.load(Acquire) & !REUSED)
    }

    pub(super) fn was_reused(&self) -> bool {
        self.result.load(Relaxed) & REUSED != 0
    }

    /// Tells other threads to do something else first. `false` if it is started or done already.
    /// It is only advice, which guards no data, and so is `Relaxed`.
    #[inline(always)]
    pub(super) fn start(&self) -> bool {
        self.result.load(Relaxed) == UNKNOWN
            && self.result.compare_exchange(UNKNOWN, STARTED, Relaxed, Relaxed).is_ok()
    }

    pub(super) fn abandon(&self) {
        let _ = self.result.compare_exchange(STARTED, UNKNOWN, Relaxed, Relaxed);
    }

    #[inline(always)]
    pub(super) fn set_result(&self, result: Option<NodeId>) {
        self.result.store(result.map_or(UNKNOWN, |id| id.0), Release);
    }
}

impl Record for Branch {
    type Key = [NodeId; 4];

    #[inline(always)]
    fn hash(children: &Self::Key) -> u64 {
        let pair = |at: usize| u64::from(children[at].0) | u64::from(children[at + 1].0) << 32;
        mix(pair(0), pair(2))
    }

    #[inline(always)]
    fn key(&self) -> Self::Key {
        std::array::from_fn(|at| NodeId(self.children[at].load(Relaxed)))
    }

    #[inline(always)]
    fn has_key(&self, key: &Self::Key) -> bool {
        self.key().iter().zip(key).fold(0, |bits, (own, other)| bits | (own.0 ^ other.0)) == 0
    }

    #[inline(always)]
    fn reset(&self, children: Self::Key) {
        for (slot, child) in self.children.iter().zip(children) {
            slot.store(child.0, Relaxed);
        }
        self.result.store(UNKNOWN, Relaxed);
    }

    fn copy_from(&self, other: &Self) {
        self.reset(other.key());
        self.result.store(other.result.load(Relaxed), Relaxed);
    }
}

/// A leaf of `N` words, an even number. Only the base case knows what they mean.
#[derive(Zeroable)]
pub(in crate::engine) struct Words<const N: usize>([AtomicU64; N]);

impl<const N: usize> Record for Words<N> {
    type Key = [u64; N];

    #[inline(always)]
    fn hash(words: &Self::Key) -> u64 {
        const { assert!(N.is_multiple_of(2)) };
        let pairs = words.as_chunks().0.iter();
        pairs.fold(0, |hash: u64, &[a, b]| hash.rotate_left(29).wrapping_add(mix(a, b)))
    }

    #[inline(always)]
    fn key(&self) -> Self::Key {
        std::array::from_fn(|at| self.0[at].load(Relaxed))
    }

    #[inline(always)]
    fn has_key(&self, key: &Self::Key) -> bool {
        self.0.iter().zip(key).all(|(own, word)| own.load(Relaxed) == *word)
    }

    #[inline(always)]
    fn reset(&self, words: Self::Key) {
        for (slot, word) in self.0.iter().zip(words) {
            slot.store(word, Relaxed);
        }
    }

    fn copy_from(&self, other: &Self) {
        self.reset(other.key());
    }
}
