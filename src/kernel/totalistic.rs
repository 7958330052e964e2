//! One circuit for every rule in which only the number of neighbours matters.
//!
//! It adds up the 3x3 block, and then evaluates the rule as a polynomial over GF(2) in the cell and
//! the four bits of that total. The rule is in the coefficients, which are masks of all ones or
//! all zeros, so no branch depends on it.

use fearless_simd::{Simd, SimdBase};

use super::{LANES, Logic, Summary, Vector, add};

/// For each parity, a coefficient for each product of the cell (bit 0 of the index) and the bits
/// of the total (bits 1 to 4). A total is at most nine, so the eights meet no twos or fours.
#[derive(Clone)]
#[repr(align(32))]
pub(crate) struct Totalistic([[[u32; LANES]; 20]; 2]);

impl Totalistic {
    /// From the birth and survival masks for even and for odd generations.
    pub(super) fn new(counts: [(u16, u16); 2]) -> Self {
        Self(counts.map(|(birth, survival)| {
            let lives = |index: usize| {
                let by_total = if index & 1 == 0 { birth } else { survival << 1 };
                by_total >> (index / 2) & 1 == 1
            };
            std::array::from_fn(|product| {
                let subsets = (0..=product).filter(|subset| subset & product == *subset);
                let present = subsets.filter(|&subset| lives(subset)).count() % 2 == 1;
                [if present { u32::MAX } else { 0 }; LANES]
            })
        }))
    }
}

impl<S: Simd> Logic<S> for &Totalistic {
    #[inline(always)]
    fn summarise(west: Vector<S>, centre: Vector<S>, east: Vector<S>) -> Summary<S> {
        let (ones, twos) = add(west, centre, east);
        [ones, twos, centre]
    }

    #[inline(always)]
    fn step(&mut self, rows: [Summary<S>; 6], odd: bool) -> [Vector<S>; 4] {
        let coefficients = &self.0[usize::from(odd)];
        [
            evaluate(coefficients, rows[1], rows[2], rows[0]),
            evaluate(coefficients, rows[2], rows[1], rows[3]),
            evaluate(coefficients, rows[3], rows[4], rows[2]),
            evaluate(coefficients, rows[4], rows[3], rows[5]),
        ]
    }
}

/// The next state of the row `own`. The compiler shares its sum with `partner` between the two.
#[inline(always)]
fn evaluate<S: Simd>(
    coefficients: &[[u32; LANES]; 20],
    own: Summary<S>,
    partner: Summary<S>,
    other: Summary<S>,
) -> Vector<S> {
    let (ones, carry) = add(own[0], partner[0], other[0]);
    let (pairs, quads) = add(own[1], partner[1], other[1]);
    let (twos, quad) = (pairs ^ carry, pairs & carry);
    let (fours, eights) = (quads ^ quad, quads & quad);
    let (cell, terms) = (own[2], coefficients.as_chunks::<4>().0);
    let low = linear(&terms[0], cell, ones) ^ (twos & linear(&terms[1], cell, ones));
    let high = linear(&terms[2], cell, ones) ^ (twos & linear(&terms[3], cell, ones));
    low ^ (fours & high) ^ (eights & linear(&terms[4], cell, ones))
}

/// The polynomial in `a` and `b` with these coefficients for 1, a, b and ab.
#[inline(always)]
fn linear<S: Simd>(terms: &[[u32; LANES]; 4], a: Vector<S>, b: Vector<S>) -> Vector<S> {
    let constant = Vector::from_slice(a.simd, &terms[0]);
    let of_a = Vector::from_slice(a.simd, &terms[1]);
    let of_b = Vector::from_slice(a.simd, &terms[2]);
    let of_both = Vector::from_slice(a.simd, &terms[3]);
    constant ^ (a & of_a) ^ (b & (of_b ^ (a & of_both)))
}
