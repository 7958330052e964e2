//! A square of 32x32 cells that is stepped without leaving the registers.
//!
//! Row y is lane y / 4 of vector y % 4, and column x is bit x. So the cells beside a cell are a
//! shift away, and those above and below it are in other vectors, at the same lane for three rows
//! in four. Each generation spoils one more ring of cells at the edge.

use fearless_simd::{Simd, SimdBase, SimdFrom};

use super::{LANES, Logic, Vector};

pub(crate) const SIDE: usize = 32;

pub(crate) type Window<S> = [Vector<S>; 4];

/// Steps `window` from a generation of parity `odd`.
#[inline(always)]
pub(crate) fn advance<S: Simd, L: Logic<S>>(
    logic: &L,
    mut window: Window<S>,
    generations: u32,
    mut odd: bool,
) -> Window<S> {
    for _ in 0..generations {
        let [a, b, c, d] = window;
        let a = L::summarise(a << 1, a, a >> 1);
        let b = L::summarise(b << 1, b, b >> 1);
        let c = L::summarise(c << 1, c, c >> 1);
        let d = L::summarise(d << 1, d, d >> 1);
        let above = [d[0].slide::<7>(d[0]), d[1].slide::<7>(d[1]), d[2].slide::<7>(d[2])];
        let below = [a[0].slide::<1>(a[0]), a[1].slide::<1>(a[1]), a[2].slide::<1>(a[2])];
        window = logic.step([above, a, b, c, d, below], odd);
        odd = !odd;
    }
    window
}

/// The window with these rows, from the top.
#[inline(always)]
pub(crate) fn from_rows<S: Simd>(simd: S, rows: &[u32; SIDE]) -> Window<S> {
    let lanes: [[u32; LANES]; 4] =
        std::array::from_fn(|vector| std::array::from_fn(|lane| rows[4 * lane + vector]));
    lanes.map(|lanes| Vector::simd_from(simd, lanes))
}

#[inline(always)]
pub(crate) fn to_rows<S: Simd>(window: Window<S>) -> [u32; SIDE] {
    std::array::from_fn(|y| window[y % 4][y / 4])
}
