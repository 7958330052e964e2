//! Any rule at all, as a decision diagram that is evaluated on whole vectors.
//!
//! A function f of the nine cells splits on one of them, x, as `f = a ^ (x & b)`, where `a` is f
//! with x dead and `b` is the change that x makes. Splitting again and again, and computing equal
//! parts once, leaves about a hundred gates for an arbitrary rule.

use std::collections::BTreeMap;

use fearless_simd::{Simd, SimdBase};

use super::{Logic, Summary, Vector};
use crate::rule::Transitions;

/// The bits of a block's index in the order of evaluation: round the ring of neighbours, then the
/// centre. Keeping adjacent cells together keeps the diagrams of isotropic rules small.
const ORDER: [usize; 9] = [8, 7, 6, 3, 0, 1, 2, 5, 4];

/// Gates are numbered from 2 in order of evaluation, after the constants 0 and 1.
#[derive(Clone)]
pub(crate) struct Diagram {
    /// For each cell of [`ORDER`], the inputs `[a, b]` of the gates that split on it.
    layers: [Vec<[u16; 2]>; 9],
    output: u16,
}

impl Diagram {
    pub(super) fn new(rule: &Transitions) -> Self {
        let block = |index: usize| (0..9).map(|at| (index >> at & 1) << ORDER[at]).sum();
        let mut terms: Vec<u16> = (0..512).map(|index| rule.next(block(index)).into()).collect();
        // From the truth table to the polynomial's coefficients, whose halves are `a` and `b`.
        for bit in (0..9).map(|at| 1 << at) {
            for index in (0..512).filter(|index| index & bit != 0) {
                terms[index] ^= terms[index ^ bit];
            }
        }
        let mut count = 2;
        let layers = std::array::from_fn(|_| {
            let (mut gates, mut known) = (Vec::new(), BTreeMap::new());
            let gate = |&[a, b]: &[u16; 2]| match b {
                0 => a,
                _ => *known.entry([a, b]).or_insert_with(|| {
                    gates.push([a, b]);
                    count += 1;
                    count - 1
                }),
            };
            terms = terms.as_chunks().0.iter().map(gate).collect();
            gates
        });
        Self { layers, output: terms[0] }
    }

    pub(super) fn len(&self) -> usize {
        self.layers.iter().map(Vec::len).sum()
    }
}

/// The diagrams for even and odd generations, with room for the value of each gate on four rows.
pub(crate) struct DiagramLogic<'a, S: Simd> {
    diagrams: &'a [Diagram; 2],
    values: Vec<[Vector<S>; 4]>,
}

impl<'a, S: Simd> DiagramLogic<'a, S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, diagrams: &'a [Diagram; 2]) -> Self {
        let gates = diagrams[0].len().max(diagrams[1].len());
        let mut values = vec![[Vector::splat(simd, 0); 4]; 2 + gates];
        values[1] = [Vector::splat(simd, u32::MAX); 4];
        Self { diagrams, values }
    }
}

impl<S: Simd> Logic<S> for DiagramLogic<'_, S> {
    #[inline(always)]
    fn summarise(west: Vector<S>, centre: Vector<S>, east: Vector<S>) -> Summary<S> {
        [west, centre, east]
    }

    #[inline(always)]
    fn step(&mut self, rows: [Summary<S>; 6], odd: bool) -> [Vector<S>; 4] {
        let (diagram, values) = (&self.diagrams[usize::from(odd)], self.values.as_mut_slice());
        let mut next = 2;
        for (gates, bit) in diagram.layers.iter().zip(ORDER) {
            let (y, x) = (2 - bit / 3, 2 - bit % 3);
            let cell = [rows[y][x], rows[y + 1][x], rows[y + 2][x], rows[y + 3][x]];
            for &[a, b] in gates {
                let (a, b) = (&values[usize::from(a)], &values[usize::from(b)]);
                values[next] = [
                    a[0] ^ (cell[0] & b[0]),
                    a[1] ^ (cell[1] & b[1]),
                    a[2] ^ (cell[2] & b[2]),
                    a[3] ^ (cell[3] & b[3]),
                ];
                next += 1;
            }
        }
        values[usize::from(diagram.output)]
    }
}
