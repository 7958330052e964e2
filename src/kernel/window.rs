//! A square of 32x32 cells that is stepped without leaving the registers.
//!
//! ```text
//!             lane 0   lane 1   ...   lane 7        column x is bit x of a lane
//! vector 0    row 0    row 4          row 28
//! vector 1    row 1    row 5          row 29
//! vector 2    row 2    row 6          row 30
//! vector 3    row 3    row 7          row 31
//! ```
//!
//! So the cells beside a cell are a shift away, and those above and below it are in other vectors, at
//! the same lane for three rows in four. Each generation spoils one more ring of cells at the edge.
//! A wide vector holds a second window in its lanes 8 to 15. What leaks between the two falls in the
//! spoilt rings.

use fearless_simd::Simd;

use super::{Kernel, Life, Logic, PART_LANES, Part, Summary, Vector, with_kernel};

pub(crate) const SIDE: usize = 32;

/// A window for each part of the vectors.
pub(crate) type Window<V> = [V; 4];

/// A window's vectors in memory, wide or narrow.
#[repr(align(64))]
struct Stored([[u32; 2 * PART_LANES]; 4]);

impl Stored {
    #[inline(always)]
    fn of<S: Simd, V: Vector<S>>(window: Window<V>) -> Self {
        let mut stored = Self([[0; _]; 4]);
        stored.put(window);
        stored
    }

    #[inline(always)]
    fn put<S: Simd, V: Vector<S>>(&mut self, window: Window<V>) {
        for (lanes, vector) in self.0.iter_mut().zip(window) {
            vector.store(lanes);
        }
    }

    #[inline(always)]
    fn get<S: Simd, V: Vector<S>>(&self, like: V) -> Window<V> {
        let [a, b, c, d] = &self.0;
        [like.load(a), like.load(b), like.load(c), like.load(d)]
    }

    #[inline(never)]
    fn advance(&mut self, kernel: &Kernel, generations: u32, odd: bool) {
        with_kernel!(kernel, zero, logic => {
            self.put(advance_by(logic, self.get(zero), generations, odd));
        })
    }
}

/// Steps `window` from a generation of parity `odd`. The vectors are those of the kernel's
/// instruction set, or one part of them.
#[inline(always)]
pub(crate) fn advance<S: Simd, V: Vector<S>>(
    kernel: &Kernel,
    window: Window<V>,
    generations: u32,
    odd: bool,
) -> Window<V> {
    if kernel.is_life() {
        return advance_by(&Life, window, generations, odd);
    }
    let mut stored = Stored::of(window);
    stored.advance(kernel, generations, odd);
    stored.get(window[0])
}

/// The same, with the circuit inlined.
#[inline(always)]
pub(crate) fn advance_by<S: Simd, V: Vector<S>>(
    logic: &impl Logic,
    mut window: Window<V>,
    generations: u32,
    mut odd: bool,
) -> Window<V> {
    for _ in 0..generations {
        let [a, b, c, d] = window;
        let (a, b) = (summary(logic, a), summary(logic, b));
        let (c, d) = (summary(logic, c), summary(logic, d));
        // Written out, since a loop is not unrolled for WebAssembly, and would go through memory.
        let above = [up(d[0]), up(d[1]), up(d[2]), up(d[3])];
        let below = [down(a[0]), down(a[1]), down(a[2]), down(a[3])];
        window = logic.step(&[above, a, b, c, d, below], odd);
        odd = !odd;
    }
    window
}

#[inline(always)]
fn up<S: Simd, V: Vector<S>>(vector: V) -> V {
    vector.lanes_up(vector)
}

#[inline(always)]
fn down<S: Simd, V: Vector<S>>(vector: V) -> V {
    vector.lanes_down(vector)
}

#[inline(always)]
pub(super) fn summary<S: Simd, V: Vector<S>>(logic: &impl Logic, row: V) -> Summary<V> {
    logic.summarise(row << 1, row, row >> 1)
}

/// Two windows in one set of vectors, of the type of `like`. Narrow vectors ignore the second.
#[inline(always)]
pub(crate) fn join<S: Simd, V: Vector<S>>(
    like: V,
    [a, b, c, d]: Window<Part<S>>,
    [e, f, g, h]: Window<Part<S>>,
) -> Window<V> {
    [like.join(a, e), like.join(b, f), like.join(c, g), like.join(d, h)]
}

/// The first (0) or the second (1) window.
#[inline(always)]
pub(crate) fn part<S: Simd, V: Vector<S>>([a, b, c, d]: Window<V>, at: usize) -> Window<Part<S>> {
    [a.parts()[at], b.parts()[at], c.parts()[at], d.parts()[at]]
}

/// One window, given by its rows from the top, after some generations. For callers that step only
/// a few.
pub(crate) fn advance_rows(
    kernel: &Kernel,
    rows: &[u32; SIDE],
    generations: u32,
    odd: bool,
) -> [u32; SIDE] {
    let mut stored = Stored([[0; _]; 4]);
    for (y, &row) in rows.iter().enumerate() {
        stored.0[y % 4][y / 4] = row;
    }
    stored.advance(kernel, generations, odd);
    std::array::from_fn(|y| stored.0[y % 4][y / 4])
}

#[inline(always)]
pub(crate) fn to_rows<S: Simd>(window: Window<Part<S>>) -> [u32; SIDE] {
    std::array::from_fn(|y| window[y % 4][y / 4])
}
