//! The live cells that are seen from an area, a byte each, and which of its vectors see any cell.

use fearless_simd::{Select, Simd, SimdBase, SimdMask, mask8x64, u8x64};

use super::area::Area;
use super::taps::Taps;
use super::tile::{LANES, Tile, bits_from};

/// The rows in a band: one for each bit of a word.
pub(super) const BAND: usize = 64;

/// Some cells of a tile: where they are seen, and the shift that took them there.
pub(super) type Source<'a> = (&'a Tile, Area, (i64, i64));

#[derive(Default)]
pub(super) struct Window {
    /// A margin of [`LANES`], and then the rows that are seen, from as far left as any tap reaches.
    /// A live cell has all its bits set. It ends in a vector of zeros.
    pub(super) cells: Vec<u8>,
    /// Where columns of vectors have been written to those, and their heights. The rest is 0.
    written: Vec<(usize, usize)>,
    /// For each band of 64 rows that are summed, and each vector along it, a bit for each row in which
    /// it has a tap on a cell that is not 0.
    pub(super) busy: Vec<u64>,
}

impl Window {
    /// Takes those cells of the `sources` that are in `seen`, for the counts of the area `summed`.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        simd: S,
        &Taps { range, lag, stride, .. }: &Taps,
        sources: &[Source],
        [summed, seen]: [Area; 2],
    ) {
        let (Self { cells, written, busy }, bytes) = (self, stride * seen.height() + 3 * LANES);
        cells.reserve_exact(bytes.saturating_sub(cells.len()));
        cells.resize(bytes.max(cells.len()), 0);
        let cells = &mut cells[..];
        for (first, rows) in written.drain(..) {
            (0..rows).for_each(|row| cells[first + row * stride..][..LANES].fill(0));
        }
        let vectors = summed.width().div_ceil(LANES);
        busy.clear();
        busy.resize(summed.height().div_ceil(BAND) * vectors, 0);

        for &(tile, part, (dx, dy)) in sources {
            let part = part.within(seen);
            for x in part.moved((-dx, -dy)).words() {
                let inside = bits_from(part.left - dx - x) & !bits_from(part.right - dx - x);
                let (mut words, mut top) =
                    (tile.column(0, [x, part.top - dy], part.height()), part.top);
                // Each turn takes a run of rows that are not empty.
                while let Some(gap) = words.iter().position(|word| word & inside != 0) {
                    (words, top) = (&words[gap..], top + gap as i64);
                    let left = x + dx - summed.left + range + 1 + LANES as i64;
                    let first = (top - seen.top) as usize * stride + left as usize;
                    let (mut rows, mut columns) = (0, 0);
                    while let Some(occupied @ 1..) = words.get(rows).map(|word| word & inside) {
                        let mut alive = occupied;
                        for plane in 1..tile.planes {
                            alive &= !tile.column(plane, [x, top - dy], rows + 1)[rows];
                        }
                        let place = &mut cells[first + rows * stride..][..LANES];
                        mask8x64::from_bitmask(simd, alive)
                            .select(u8x64::splat(simd, !0), u8x64::from_slice(simd, place))
                            .store_slice(place);
                        (rows, columns) = (rows + 1, columns | occupied);
                    }
                    written.push((first, rows));
                    let run =
                        Area { bottom: top + rows as i64, ..Area::of_bits([x + dx, top], columns) };
                    let Area { right, bottom, .. } = run.grown(range);
                    let in_sight =
                        Area { right: right + 1, bottom: bottom + lag, ..run.grown(range) };
                    mark(busy, vectors, in_sight.within(summed).moved((-summed.left, -summed.top)));
                    (words, top) = (&words[rows..], run.bottom);
                }
            }
        }
    }
}

/// Sets the bits for an area in bands of so many `vectors`.
#[inline(always)]
fn mark(busy: &mut [u64], vectors: usize, Area { left, top, right, bottom }: Area) {
    for band in top >> 6..(bottom + 63) >> 6 {
        let rows = bits_from(top - 64 * band) & !bits_from(bottom - 64 * band);
        for vector in left >> 6..(right + 63) >> 6 {
            busy[band as usize * vectors + vector as usize] |= rows;
        }
    }
}
