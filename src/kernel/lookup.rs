//! Any rule at all, by looking its table up for 32 cells at a time with byte shuffles.
//!
//! A shuffle looks a nibble up in sixteen bytes, and the 512 bits of a rule are four such tables.
//! The row above and the cell itself make the nibble, the cells to the west and east choose among
//! the four tables, and the row below chooses a bit of the byte.

use fearless_simd::{Bytes, Select, Simd, SimdBase, SimdMask, i8x32, u8x32};

use super::{Logic, Summary, Vector};
use crate::rule::Transitions;

/// Sixteen bytes, repeated for both halves of a vector.
type Shuffle = [u8; 32];

/// For each parity, a table for each of 2 * west + east.
#[repr(align(32))]
pub(crate) struct Lookup([[Shuffle; 4]; 2]);

impl Lookup {
    pub(super) fn new(steps: &[Transitions; 2]) -> Self {
        Self(steps.map(|rule| {
            std::array::from_fn(|sides| {
                std::array::from_fn(|nibble| {
                    let middle = (sides / 2) << 2 | (nibble >> 3 & 1) << 1 | (sides % 2);
                    let lives = |below: usize| rule.next((nibble % 8) << 6 | middle << 3 | below);
                    (0..8).map(|below| u8::from(lives(below)) << below).sum()
                })
            })
        }))
    }
}

impl<S: Simd> Logic<S> for Lookup {
    #[inline(always)]
    fn summarise(west: Vector<S>, centre: Vector<S>, east: Vector<S>) -> Summary<S> {
        [west, centre, east]
    }

    #[inline(always)]
    fn step(&self, rows: [Summary<S>; 6], odd: bool) -> [Vector<S>; 4] {
        const BIT: Shuffle = bytemuck::must_cast([[1_u8, 2, 4, 8, 16, 32, 64, 128]; 4]);
        let simd = rows[0][0].simd;
        let [neither, east_only, west_only, both] = &self.0[usize::from(odd)];
        let mut nibbles = [[u8x32::splat(simd, 0); 8]; 6];
        for (y, nibbles) in nibbles.iter_mut().enumerate() {
            let [west, centre, east] = rows[y];
            *nibbles = spread([east, centre, west, rows[(y + 1).min(5)][1]]);
        }
        let mut next = [rows[0][0]; 4];
        for (y, next) in next.iter_mut().enumerate() {
            let [mut west, _, mut east]: [i8x32<S>; 3] =
                [rows[y + 1][0].bitcast(), rows[y + 1][1].bitcast(), rows[y + 1][2].bitcast()];
            let mut cells = i8x32::splat(simd, 0);
            // From the top bit of each byte down: doubling brings the next bit to the sign.
            for bit in (0..8).rev() {
                let (above, has_west, has_east) =
                    (nibbles[y][bit], west.simd_lt(0), east.simd_lt(0));
                let fates = has_west.select(
                    has_east.select(look_up(both, above), look_up(west_only, above)),
                    has_east.select(look_up(east_only, above), look_up(neither, above)),
                );
                let below = look_up(&BIT, nibbles[y + 2][bit]);
                cells = cells + cells - (fates & below).simd_eq(below).to_vector();
                (west, east) = (west + west, east + east);
            }
            *next = cells.bitcast();
        }
        next
    }
}

#[inline(always)]
fn look_up<S: Simd>(table: &Shuffle, nibbles: u8x32<S>) -> u8x32<S> {
    u8x32::from_slice(nibbles.simd, table).swizzle_dyn_within_blocks(nibbles)
}

/// For each of the eight bits of a byte, the nibbles that the four vectors make at that bit.
#[inline(always)]
fn spread<S: Simd>([a, b, c, d]: [Vector<S>; 4]) -> [u8x32<S>; 8] {
    let ((a, b), (c, d)) = (exchange(a, b, 1, 0x5555_5555), exchange(c, d, 1, 0x5555_5555));
    let ((a, c), (b, d)) = (exchange(a, c, 2, 0x3333_3333), exchange(b, d, 2, 0x3333_3333));
    let mut nibbles = [a.bitcast(); 8];
    for (bit, pair) in [a, b, c, d].into_iter().enumerate() {
        nibbles[bit] = (pair & 0x0f0f_0f0f).bitcast();
        nibbles[bit + 4] = (pair >> 4 & 0x0f0f_0f0f).bitcast();
    }
    nibbles
}

/// One stage of a transposition: swaps the bits of `b` under `mask` with those of `a` above them.
#[inline(always)]
fn exchange<S: Simd>(a: Vector<S>, b: Vector<S>, shift: u32, mask: u32) -> (Vector<S>, Vector<S>) {
    let differing = (a >> shift ^ b) & mask;
    (a ^ differing << shift, b ^ differing)
}
