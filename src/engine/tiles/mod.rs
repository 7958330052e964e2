//! `tiles`: the hash set of `sparse` with a bitmap in place of a cell, stepping only what changes.
//!
//! Two staggered grids that take turns, with tiles that sleep, are the idea of Alan Hensel's Life
//! applet and of Tomas Rokicki's QuickLife. Stepping a tile for several generations in vector registers
//! is that of Adam P. Goucher's lifelib.
//!
//! A *tile* is 24x24 cells: what is left of the kernel's 32x32 window after a *pass* of four
//! generations. Passes alternate between two grids of tiles, the *phases*, the second of which lies
//! four cells to the right and below the first. Along one axis:
//!
//! ```text
//!            0                       24                      48
//! phase 0    |        tile A         |        tile B         |
//!            [============ window ===========]                      A, and 8 cells of B,
//! phase 1        |        tile A'        |        tile B'        |     give A'
//!                            [============ window ===========]      8 cells of A', and B',
//! phase 0    |        tile A         |        tile B         |         give B
//! ```
//!
//! So a window is cut from four tiles of the other phase, not nine, and a pass never overwrites what it
//! reads. Tiles come in *chunks* of 8x8, whose sets of tiles are single words: the hash map, the waking
//! and the threads all deal in chunks.
//!
//! The [`grid`] knows nothing of the rule. It holds as many bit-planes as a [`TileRule`] asks for,
//! laid out as in [`Cells`], and hands it the tiles that are awake. There are two of those:
//! [`two_states`], and [`generations`], which also keeps to the [`edges`] of a bounded board.
//!
//! What always holds:
//!
//! - A tile that is not *stale* is what its window gives. So it need not be computed, and whatever is
//!   the same as two passes ago sleeps.
//! - The live cells are those of the present phase, and those of the [`ships`] that are off the grid.
//! - Positions and the time are machine integers, far from overflowing, from an exact origin.

mod bitmap;
mod edges;
mod generations;
mod grid;
mod load;
mod pass_length;
mod run;
mod ships;
#[cfg(test)]
mod tests;
mod two_states;

use self::bitmap::{CHUNK, ChunkBitmap, TILE};
use self::edges::{Edges, Ghosts};
use self::grid::{Full, Grid, TileRule};
use self::run::{Schedule, Threads};
use self::ships::{SHIP_BYTES, Ships};
use super::dots::Dots;
use super::kind::Engine;
use super::stepper::{Setup, Stepper};
use crate::error::Result;
use crate::geometry::Rect;
use crate::host::Workers;
use crate::int::Int;
use crate::limits::StopCondition;
use crate::pattern::Cells;
use crate::picture::Viewport;

/// Both phases of one plane of a chunk, and the room to turn it into a quadtree.
const CHUNK_BYTES: usize = 2 * size_of::<ChunkBitmap>() + (20 << 10);
/// This many chunks are allowed under any limit, since two gliders that meet may need eighteen.
const FEWEST_CHUNKS: usize = 24;
/// A pattern starts within 2^this cells of the origin. The sums on ships' paths need more room.
const WIDEST_BITS: u64 = 61;
const WIDEST_BITS_WITH_SHIPS: u64 = 56;
/// When the time reaches this, the pattern is loaded again at a new origin.
const LAST_TIME: i64 = 1 << 52;

pub(super) struct Tiles {
    grid: Grid,
    rule: Box<dyn TileRule>,
    ships: Ships,
    lifts_ships: bool,
    edges: Option<Edges>,
    /// Those that are on the grid. There are none except just before a pass.
    ghosts: Vec<Ghosts>,
    workers: Workers,
    setup: Setup,
    /// The absolute position of the grid's cell (0, 0). It is zero along a finite axis.
    origin: [Int; 2],
    generation: Int,
    /// The ships' clock, in generations. It stands still while there are none and the grid sleeps.
    time: i64,
    schedule: Schedule,
}

impl Tiles {
    fn chunk_bytes(&self) -> usize {
        self.grid.planes() * CHUNK_BYTES
    }

    /// Gives the grid the memory that the ships do not have.
    fn share_memory(&mut self) {
        let for_chunks = self.setup.memory.saturating_sub(self.ships.allocated() * SHIP_BYTES);
        let chunks = for_chunks / self.chunk_bytes();
        self.grid.set_most_chunks(chunks.clamp(FEWEST_CHUNKS, u32::MAX as usize / 64));
    }

    /// Lifts up to `most` ships, if there is memory for them, from chunks with at most `most_tiles`.
    fn search_for_ships(&mut self, most: usize, most_tiles: u32) {
        if !self.lifts_ships {
            return;
        }
        let for_ships =
            self.setup.memory.saturating_sub(self.grid.allocated_chunks() * self.chunk_bytes());
        let room = (for_ships / SHIP_BYTES).min(u32::MAX as usize).saturating_sub(self.ships.len());
        self.ships.search(&mut self.grid, self.time, most.min(room), most_tiles);
        self.share_memory();
    }

    /// A cell's position on the grid, if it is within 2^`bits` of the origin.
    fn relative(&self, x: &Int, y: &Int, bits: u64) -> Option<[i64; 2]> {
        let near = |at: Int| at.to_i64().filter(|at| at.unsigned_abs() < 1 << bits);
        Some([near(x - &self.origin[0])?, near(y - &self.origin[1])?])
    }

    /// Puts any lifted ship that covers `cell` back on the grid, by making the cell an obstacle for
    /// a moment. That is quicker than looking at every ship.
    fn land_ships_at(&mut self, cell: [i64; 2]) -> Result<(), Full> {
        if self.ships.lifted() == 0 || self.grid.state(cell) != 0 {
            return Ok(());
        }
        self.grid.flip(cell, &[1])?;
        let landed = self.ships.begin_epoch(&mut self.grid, self.time, false, &Default::default());
        self.grid.flip(cell, &[1]).and(landed).map(drop)
    }
}

impl Stepper for Tiles {
    fn engine(&self) -> Engine {
        Engine::Tiles
    }

    fn generation(&self) -> &Int {
        &self.generation
    }

    fn advance_to(&mut self, target: &Int, stop: &StopCondition) -> Result<()> {
        if self.time == LAST_TIME {
            let setup = Setup { stop: stop.clone(), ..self.setup.clone() };
            *self = Self::load(&self.cells(), &self.generation, &setup)?;
        }
        let threads = if self.workers.count() > 1 { Threads::NotStarted } else { Threads::None };
        let mut wants_threads = self.run(target, stop, threads);
        if let Ok(true) = wants_threads {
            wants_threads = self.workers.clone().enter(|started| {
                self.run(target, stop, if started { Threads::Running } else { Threads::None })
            });
        }
        wants_threads.map(drop).map_err(|Full| self.setup.out_of_memory(Engine::Tiles))
    }

    fn cells(&self) -> Cells {
        let rows = |plane| {
            let tiles = self.grid.chunks().flat_map(|chunk| chunk.tiles());
            let rows =
                tiles.flat_map(move |tile| tile.rows(plane)).chain(self.ships.rows(self.time));
            rows.map(|(first, bits)| (first, bits.into()))
        };
        Cells::from_rows(self.grid.planes(), rows).translated(&self.origin[0], &self.origin[1])
    }

    fn population(&self) -> Int {
        let on_grid =
            self.grid.chunks().map(|chunk| chunk.populations(self.setup.simd).iter().sum());
        let lifted = self.ships.rows(self.time).map(|(_, bits)| bits.count_ones());
        on_grid.chain(lifted).map(u64::from).sum::<u64>().into()
    }

    fn bounds(&self) -> Option<Rect> {
        let widened = |[left, top, right, bottom]: [i64; 4], ([x, y], bits): ([i64; 2], u32)| {
            let [first, last] = [bits.trailing_zeros(), bits.ilog2()].map(|at| x + i64::from(at));
            [left.min(first), top.min(y), right.max(last + 1), bottom.max(y + 1)]
        };
        let nothing = [i64::MAX, i64::MAX, i64::MIN, i64::MIN];
        let mut edges = self.ships.rows(self.time).fold(nothing, widened);
        for tile in self.grid.chunks().flat_map(|chunk| chunk.tiles()) {
            let ([left, top, right, bottom], [x, y]) = (edges, tile.corner);
            if x < left || y < top || x + TILE > right || y + TILE > bottom {
                edges = tile.rows(0).fold(edges, widened);
            }
        }
        let ([left, top, right, bottom], [x, y]) = (edges, &self.origin);
        (left < right).then(|| Rect::new(x + left, y + top, right - left, bottom - top))
    }

    fn state(&self, x: &Int, y: &Int) -> Option<u8> {
        /// With more ships, looking at them all for each of many cells would be slower than an export.
        const FEW_SHIPS: usize = 64;
        let Some([x, y]) = self.relative(x, y, WIDEST_BITS + 1) else { return Some(0) };
        let holds = |([left, top], bits): ([i64; 2], u32)| {
            top == y && (0..32).contains(&(x - left)) && bits >> (x - left) & 1 == 1
        };
        (self.ships.allocated() <= FEW_SHIPS)
            .then(|| self.grid.state([x, y]) | u8::from(self.ships.rows(self.time).any(holds)))
    }

    fn draw(&self, view: &mut Viewport) -> bool {
        let Some(mut dots) = Dots::new(view, self.origin.each_ref()) else { return true };
        for chunk in self.grid.chunks() {
            if !dots.shows(chunk.corner, [CHUNK; 2]) {
                continue;
            }
            let counts = chunk.populations(self.setup.simd);
            for (tile, count) in chunk.tiles().zip(counts).filter(|&(_, count)| count > 0) {
                if dots.is_in_one(tile.corner, TILE) {
                    dots.add(tile.corner, count, || tile.any_state());
                    continue;
                }
                for (first @ [_, y], bits) in tile.rows(0) {
                    dots.add_row(first, bits, |x| tile.state([x, y]));
                }
            }
        }
        self.ships.rows(self.time).for_each(|(first, bits)| dots.add_row(first, bits, |_| 1));
        true
    }

    fn paint(&mut self, x: &Int, y: &Int, state: u8) -> bool {
        let Some(cell) = self.relative(x, y, WIDEST_BITS_WITH_SHIPS - 1) else { return false };
        // The ships must take note of the change before the next pass.
        self.schedule.end_epoch(self.time);
        self.land_ships_at(cell).and_then(|()| self.grid.set_state(cell, state)).is_ok()
    }

    fn bytes(&self) -> usize {
        self.grid.allocated_chunks() * self.chunk_bytes() + self.ships.allocated() * SHIP_BYTES
    }

    fn useful_threads(&self) -> usize {
        self.schedule.useful_threads()
    }

    fn set_limits(&mut self, bytes: usize, threads: usize) {
        self.setup.memory = bytes;
        self.workers.use_only(threads);
        self.share_memory();
    }
}
