//! The two kinds of record, branches and leaves, and the base case that steps four leaves.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Bytes, Simd, SimdBase, SimdCombine, SimdSplit, u16x16};

use super::table::{Record, mix};
use crate::kernel::window::{self, Window};
use crate::kernel::{Logic, Vector};
use crate::pattern::Leaf;

/// A branch's number, or a leaf's with [`LEAF`] set. Zero is the empty square of any size.
pub(super) type Id = u32;
pub(super) const LEAF: Id = 1 << 31;
/// Set in a stored result that has been asked for again since the last collection.
pub(super) const REUSED: u32 = 1 << 30;
/// In place of a result that has not been computed.
pub(super) const UNKNOWN: u32 = u32::MAX;
/// Numbers stay below this, clear of the flags.
pub(super) const MOST_RECORDS: usize = (1 << 30) - 1;

#[inline(always)]
pub(super) fn leaf_id(number: u32) -> Id {
    if number == 0 { 0 } else { number | LEAF }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Branch {
    /// NW, NE, SW, SE.
    pub(super) children: [Id; 4],
    /// The centre, half as wide, after a quarter of the side in generations.
    pub(super) result: u32,
}

impl Branch {
    #[inline(always)]
    pub(super) fn new(children: [Id; 4]) -> Self {
        Self { children, result: UNKNOWN }
    }

    #[inline(always)]
    pub(super) fn result(&self) -> Option<Id> {
        (self.result != UNKNOWN).then_some(self.result & !REUSED)
    }
}

impl Record for Branch {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [nw, ne, sw, se] = self.children.map(u64::from);
        mix(nw | ne << 32, sw | se << 32)
    }

    #[inline(always)]
    fn matches(&self, other: &Self) -> bool {
        self.children == other.children
    }
}

/// 16x16 cells with the rows in the kernel's order: row y is at 4 * (y % 4) + y / 4.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Bitmap([u16; 16]);

impl Bitmap {
    pub(super) fn from_leaf(leaf: &Leaf) -> Self {
        Self(reordered(leaf))
    }

    pub(super) fn to_leaf(self) -> Leaf {
        reordered(&self.0)
    }
}

/// The order of rows is a 4x4 transposition, and so its own inverse.
fn reordered(rows: &[u16; 16]) -> [u16; 16] {
    std::array::from_fn(|at| rows[4 * (at % 4) + at / 4])
}

impl Record for Bitmap {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(*self);
        mix(a, b).rotate_left(29) ^ mix(d, c)
    }

    #[inline(always)]
    fn matches(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// The centre of four leaves after at most eight generations.
#[inline(always)]
pub(super) fn step_leaves<S: Simd>(
    simd: S,
    logic: &mut impl Logic<S>,
    [nw, ne, sw, se]: [&Bitmap; 4],
    generations: u32,
    odd: bool,
) -> Bitmap {
    let [north, south] = [side_by_side(simd, nw, ne), side_by_side(simd, sw, se)];
    let mut window: Window<S> = [Vector::splat(simd, 0); 4];
    for half in 0..2 {
        let (north, south) = (north[half].split(), south[half].split());
        window[2 * half] = north.0.combine(south.0);
        window[2 * half + 1] = north.1.combine(south.1);
    }
    let [a, b, c, d] = window::advance(logic, window, generations, odd);
    let (first, second) = (middle_lanes(a, b) >> 8, middle_lanes(c, d) >> 8);
    let [first, second]: [u16x16<S>; 2] = [first.bitcast(), second.bitcast()];
    Bitmap(if cfg!(target_endian = "little") {
        *first.unzip_low(second)
    } else {
        *first.unzip_high(second)
    })
}

/// The sixteen rows of two leaves as 32-bit rows, still in the leaves' order.
#[inline(always)]
fn side_by_side<S: Simd>(simd: S, west: &Bitmap, east: &Bitmap) -> [Vector<S>; 2] {
    let (low, high) = if cfg!(target_endian = "little") { (west, east) } else { (east, west) };
    let (low, high) = (u16x16::from_slice(simd, &low.0), u16x16::from_slice(simd, &high.0));
    [low.zip_low(high).bitcast(), low.zip_high(high).bitcast()]
}

/// Lanes 2 to 5, the middle sixteen rows, of each of two vectors.
#[inline(always)]
fn middle_lanes<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
    a.slide::<2>(a).split().0.combine(b.slide::<2>(b).split().0)
}
