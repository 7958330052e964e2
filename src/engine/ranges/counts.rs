//! Arithmetic on the counts of 64 cells. They are kept in the narrowest integers that tell them all
//! apart, and are free to wrap on the way.

use fearless_simd::{Bytes, Simd, SimdBase, SimdInt, SimdMask, SimdWiden};
use fearless_simd::{i8x64, u8x64, u16x32, u32x16};

use super::tile::LANES;

/// A vector of counts, `N` of which make 64.
pub(super) trait Count<S: Simd, const N: usize>:
    SimdInt<S, Element: Into<u32>, ByteVector = u8x64<S>>
{
    fn wrapped(simd: S, count: u32) -> Self;

    fn widened(sums: i8x64<S>) -> [Self; N];

    #[inline(always)]
    fn load(simd: S, bytes: &[[u8; LANES]; N]) -> [Self; N] {
        let mut counts = [Self::wrapped(simd, 0); N];
        for part in 0..N {
            counts[part] = u8x64::from_slice(simd, &bytes[part]).bitcast();
        }
        counts
    }

    #[inline(always)]
    fn store(counts: [Self; N], bytes: &mut [[u8; LANES]; N]) {
        for part in 0..N {
            counts[part].to_bytes().store_slice(&mut bytes[part]);
        }
    }
}

impl<S: Simd> Count<S, 1> for u8x64<S> {
    #[inline(always)]
    fn wrapped(simd: S, count: u32) -> Self {
        Self::splat(simd, count as u8)
    }

    #[inline(always)]
    fn widened(sums: i8x64<S>) -> [Self; 1] {
        [sums.bitcast()]
    }
}

impl<S: Simd> Count<S, 2> for u16x32<S> {
    #[inline(always)]
    fn wrapped(simd: S, count: u32) -> Self {
        Self::splat(simd, count as u16)
    }

    #[inline(always)]
    fn widened(sums: i8x64<S>) -> [Self; 2] {
        let (left, right) = sums.widen();
        [left.bitcast(), right.bitcast()]
    }
}

impl<S: Simd> Count<S, 4> for u32x16<S> {
    #[inline(always)]
    fn wrapped(simd: S, count: u32) -> Self {
        Self::splat(simd, count)
    }

    #[inline(always)]
    fn widened(sums: i8x64<S>) -> [Self; 4] {
        let (left, right) = sums.widen();
        let ((a, b), (c, d)) = (left.widen(), right.widen());
        [a.bitcast(), b.bitcast(), c.bitcast(), d.bitcast()]
    }
}

/// Adds to each total the weights of the taps that find a live cell. `own` is where the first total's
/// row starts in the `window`.
#[inline(always)]
pub(super) fn add_taps<S: Simd, V: Count<S, N>, const N: usize>(
    simd: S,
    totals: &mut [V; N],
    window: &[u8],
    own: isize,
    taps: &[(i32, i8)],
) {
    let Some(last) = window.len().checked_sub(LANES) else { return };
    let mut sum = u8x64::splat(simd, 0);
    for &(offset, weight) in taps {
        // A tap above or below the window finds the zeros at its end.
        let at = ((own + offset as isize) as usize).min(last);
        let cells = u8x64::from_slice(simd, &window[at..][..LANES]);
        sum += cells & weight as u8;
    }
    let sums = V::widened(sum.bitcast());
    for part in 0..N {
        totals[part] += sums[part];
    }
}

/// The sum of `carry` and the values up to each. The last becomes the carry.
#[inline(always)]
pub(super) fn running_sum<S: Simd, V: Count<S, N>, const N: usize>(
    simd: S,
    mut values: [V; N],
    carry: &mut u32,
) -> [V; N] {
    // Moving bytes within a block of 16 is quick, so the blocks are summed first, and then their totals.
    let (zero, last_in_block) = (u8x64::splat(simd, 0), |at| (16 - N + at % N) as u8);
    for sum in &mut values {
        macro_rules! double {
            ($($bytes:literal)*) => {$(
                if $bytes >= N {
                    *sum += V::from_bytes(zero.slide_within_blocks::<{ 16 - $bytes }>(sum.to_bytes()));
                }
            )*};
        }
        double!(1 2 4 8);
        let totals = sum.to_bytes().swizzle_dyn_within_blocks(u8x64::from_fn(simd, last_in_block));
        let before = V::from_bytes(totals.shift_elements_right::<16>(0));
        let pairs = before + V::from_bytes(totals);
        *sum += before + V::from_bytes(pairs.to_bytes().shift_elements_right::<32>(0));
        let own: u32 = sum.as_slice()[V::LEN - 1].into();
        *sum += V::wrapped(simd, *carry);
        *carry = carry.wrapping_add(own);
    }
    values
}

/// Sets a bit for each of the `counts` that is in one of the intervals. Each of those is its first
/// count, and how far above that its last is.
#[inline(always)]
pub(super) fn among<S: Simd, V: Count<S, N>, const N: usize>(
    simd: S,
    counts: &[[[u8; LANES]; N]],
    intervals: &[[u32; 2]],
    rows: &mut [u64],
) {
    for &[first, span] in intervals {
        let (first, span) = (V::wrapped(simd, first), V::wrapped(simd, span));
        for (bits, counts) in rows.iter_mut().zip(counts) {
            for (part, &counts) in V::load(simd, counts).iter().enumerate() {
                *bits |= (counts - first).simd_le(span).to_bitmask() << (part * V::LEN);
            }
        }
    }
}
