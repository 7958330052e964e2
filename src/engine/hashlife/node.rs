//! The two kinds of record, branches and leaves, and the base case that steps four leaves.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use bytemuck::Zeroable;
use fearless_simd::{
    Bytes, Simd, SimdBase, SimdCombine, SimdNarrow, SimdSplit, u16x8, u64x2, u64x4,
};

use super::table::{Record, mix};
use crate::kernel::window::{self, Window};
use crate::kernel::{Logic, Vector};
use crate::pattern::Leaf;

/// A branch's number, or a leaf's with [`LEAF`] set. Zero is the empty square of any size.
pub(super) type Id = u32;
pub(super) const LEAF: Id = 1 << 31;
/// Set in a stored result that has been asked for again since the last collection.
const REUSED: u32 = 1 << 30;
/// In place of a result that has not been computed.
const UNKNOWN: u32 = u32::MAX;
/// In place of a result that some thread is computing.
const STARTED: u32 = u32::MAX - 1;
/// Numbers stay below this, clear of the flags and of the two values above.
pub(super) const MOST_RECORDS: usize = (1 << 30) - 16;

#[inline(always)]
pub(super) fn leaf_id(number: u32) -> Id {
    if number == 0 { 0 } else { number | LEAF }
}

#[derive(Zeroable)]
pub(super) struct Branch {
    /// NW, NE, SW, SE.
    children: [AtomicU32; 4],
    /// The centre, half as wide, after a quarter of the side in generations.
    result: AtomicU32,
}

impl Branch {
    #[inline(always)]
    pub(super) fn result(&self) -> Option<Id> {
        let result = self.result.load(Acquire);
        (result < STARTED).then_some(result & !REUSED)
    }

    /// Whether the result is known. If so, it notes for the collector that it was worth keeping.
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
    pub(super) fn known_result(&self) -> Id {
        self.result.load(Acquire) & !REUSED
    }

    pub(super) fn was_reused(&self) -> bool {
        self.result.load(Relaxed) & REUSED != 0
    }

    /// Tells other threads to do something else first. `false` if it is started or done already.
    #[inline(always)]
    pub(super) fn start(&self) -> bool {
        self.result.load(Relaxed) == UNKNOWN
            && self.result.compare_exchange(UNKNOWN, STARTED, Relaxed, Relaxed).is_ok()
    }

    pub(super) fn abandon(&self) {
        let _ = self.result.compare_exchange(STARTED, UNKNOWN, Relaxed, Relaxed);
    }

    #[inline(always)]
    pub(super) fn set_result(&self, result: Option<Id>) {
        self.result.store(result.unwrap_or(UNKNOWN), Release);
    }
}

impl Record for Branch {
    type Key = [Id; 4];

    #[inline(always)]
    fn hash(&[nw, ne, sw, se]: &[Id; 4]) -> u64 {
        mix(u64::from(nw) | u64::from(ne) << 32, u64::from(sw) | u64::from(se) << 32)
    }

    #[inline(always)]
    fn key(&self) -> [Id; 4] {
        let [nw, ne, sw, se] = &self.children;
        [nw.load(Relaxed), ne.load(Relaxed), sw.load(Relaxed), se.load(Relaxed)]
    }

    #[inline(always)]
    fn has_key(&self, key: &[Id; 4]) -> bool {
        let own = self.key();
        (own[0] ^ key[0]) | (own[1] ^ key[1]) | (own[2] ^ key[2]) | (own[3] ^ key[3]) == 0
    }

    #[inline(always)]
    fn reset(&self, children: [Id; 4]) {
        for (slot, child) in self.children.iter().zip(children) {
            slot.store(child, Relaxed);
        }
        self.result.store(UNKNOWN, Relaxed);
    }

    fn copy_from(&self, other: &Self) {
        self.reset(other.key());
        self.result.store(other.result.load(Relaxed), Relaxed);
    }
}

/// 16x16 cells with the rows in the kernel's order: word j holds rows j, j + 4, j + 8 and j + 12.
pub(super) type Bits = [u64; 4];

#[derive(Zeroable)]
pub(super) struct Bitmap([AtomicU64; 4]);

pub(super) fn from_leaf(leaf: &Leaf) -> Bits {
    bytemuck::cast(reordered(leaf))
}

pub(super) fn to_leaf(bits: Bits) -> Leaf {
    reordered(&bytemuck::cast(bits))
}

/// The order of rows is a 4x4 transposition, and so its own inverse.
fn reordered(rows: &[u16; 16]) -> [u16; 16] {
    std::array::from_fn(|at| rows[4 * (at % 4) + at / 4])
}

impl Record for Bitmap {
    type Key = Bits;

    #[inline(always)]
    fn hash(&[a, b, c, d]: &Bits) -> u64 {
        mix(a, b).rotate_left(29) ^ mix(d, c)
    }

    #[inline(always)]
    fn key(&self) -> Bits {
        let [a, b, c, d] = &self.0;
        [a.load(Relaxed), b.load(Relaxed), c.load(Relaxed), d.load(Relaxed)]
    }

    #[inline(always)]
    fn has_key(&self, key: &Bits) -> bool {
        self.0.iter().zip(key).all(|(own, word)| own.load(Relaxed) == *word)
    }

    #[inline(always)]
    fn reset(&self, bits: Bits) {
        for (slot, word) in self.0.iter().zip(bits) {
            slot.store(word, Relaxed);
        }
    }

    fn copy_from(&self, other: &Self) {
        self.reset(other.key());
    }
}

/// The centre of four leaves after at most eight generations.
#[inline(always)]
pub(super) fn step_leaves<S: Simd>(
    simd: S,
    logic: &impl Logic<S>,
    [nw, ne, sw, se]: [Bits; 4],
    generations: u32,
    odd: bool,
) -> Bits {
    let mut window: Window<S> = [Vector::splat(simd, 0); 4];
    for (at, vector) in window.iter_mut().enumerate() {
        *vector = side_by_side(simd, [nw[at], sw[at]], [ne[at], se[at]]);
    }
    let [a, b, c, d] = window::advance(logic, window, generations, odd);
    let (first, second) = (middle_lanes(a, b) >> 8, middle_lanes(c, d) >> 8);
    *first.narrow(second).bitcast::<u64x4<S>>()
}

/// Eight rows of sixteen cells beside eight more.
#[inline(always)]
fn side_by_side<S: Simd>(simd: S, west: [u64; 2], east: [u64; 2]) -> Vector<S> {
    let (low, high) = if cfg!(target_endian = "little") { (west, east) } else { (east, west) };
    let low: u16x8<S> = u64x2::from_slice(simd, &low).bitcast();
    let high: u16x8<S> = u64x2::from_slice(simd, &high).bitcast();
    low.zip_low(high).combine(low.zip_high(high)).bitcast()
}

/// Lanes 2 to 5, the middle sixteen rows, of each of two vectors.
#[inline(always)]
fn middle_lanes<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
    a.slide::<2>(a).split().0.combine(b.slide::<2>(b).split().0)
}
