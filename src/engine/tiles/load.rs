//! Lays a pattern out on the grid, lifting its ships as it goes.

use super::edges::Edges;
use super::generations::Generations;
use super::grid::{Full, Grid, TileRule};
use super::run::Schedule;
use super::ships::{SHIP_BYTES, Ships};
use super::{CHUNK_BYTES, Tiles, WIDEST_BITS, WIDEST_BITS_WITH_SHIPS};
use crate::engine::kind::Engine;
use crate::engine::stepper::{Setup, too_wide};
use crate::error::Result;
use crate::geometry::Rect;
use crate::host::Workers;
use crate::int::Int;
use crate::kernel::Kernel;
use crate::pattern::Cells;
use crate::rule::Family;

/// Ships are lifted after every so many chunks. The chunks of a long stream are then freed and
/// reused while they are in the cache, and never exist all at once.
pub(super) const CHUNKS_PER_BATCH: usize = 64;
/// A fuller chunk is left alone, since lifting its ships costs more than keeping it.
const MOST_TILES: u32 = 20;
/// A pattern of so few nodes and live cells, a dozen gliders, keeps its ships on the grid at first.
/// Learning their species and lanes costs more than a short run does, and a script makes thousands of those.
const TINY: usize = 64;
/// The generations in which stepping those ships costs about as much as lifting them.
const TINY_FIRST_SEARCH: i64 = 512;

impl Tiles {
    pub(in crate::engine) fn load(cells: &Cells, generation: &Int, setup: &Setup) -> Result<Self> {
        let is_tiny = cells.tree().node_count() <= TINY && cells.population() <= TINY as i64;
        Self::searching_from(if is_tiny { TINY_FIRST_SEARCH } else { 0 }, cells, generation, setup)
    }

    /// Loads it, and looks for no ship before the time `first_search`.
    pub(super) fn searching_from(
        first_search: i64,
        cells: &Cells,
        generation: &Int,
        setup: &Setup,
    ) -> Result<Self> {
        let (board, kernel) = (setup.rule.board(), Kernel::new(&setup.rule, setup.simd));
        let (ships, edges) =
            (Ships::new(&setup.rule, kernel.clone(), generation.is_odd()), Edges::of(board));
        let (rule, lifts_ships): (Box<dyn TileRule>, _) = match *setup.rule.family() {
            Family::Generations(states) => {
                (Box::new(Generations { kernel, oldest: states as u32 - 2, edges }), false)
            }
            _ => (Box::new(kernel), true),
        };
        // Each square of 128 cells needs a ninth of a chunk at least, or else a quarter of a ship.
        let (widest_bits, square_bytes) = match lifts_ships {
            true => (WIDEST_BITS_WITH_SHIPS, SHIP_BYTES / 4),
            false => (WIDEST_BITS, rule.planes() * CHUNK_BYTES / 9),
        };
        let bounds = cells.bounds().unwrap_or_else(|| Rect::new(0, 0, 0, 0));
        if bounds.width().max(bounds.height()).bits() > widest_bits {
            return Err(too_wide(Engine::Tiles));
        }
        let squares = cells.tree().occupied_squares(7);
        setup.afford(Engine::Tiles, squares.saturating_mul(square_bytes as u64))?;
        // On the tree's own grid, so that `hashlife` finds its squares again in `cells()`.
        // A small pattern is put in the middle of a chunk, since making one costs as much as a short run.
        let inset = if cells.tree().level() <= 6 { 64 } else { 0 };
        let near = |size: Option<u32>, at: &Int, on: &Int| match size {
            None => at - (at - on).low_bits(32) - inset,
            Some(_) => Int::ZERO,
        };
        let (x, y) = cells.origin();
        let mut tiles = Self {
            grid: Grid::new(rule.planes()),
            rule,
            ships,
            lifts_ships,
            edges,
            ghosts: Vec::new(),
            workers: Workers::new(setup.threads),
            setup: setup.clone(),
            origin: [near(board.width(), bounds.x(), x), near(board.height(), bounds.y(), y)],
            generation: generation.clone(),
            time: 0,
            schedule: Schedule::searching_from(first_search),
        };
        tiles.share_memory();
        for (plane, cells) in [cells].into_iter().chain(cells.planes()).enumerate() {
            tiles.load_plane(plane, cells)?;
        }
        if first_search == 0 {
            tiles.search_for_ships(usize::MAX, MOST_TILES);
        }
        tiles.ships.cost = 0;
        // So that the first passes are no slower than the rest, which would mislead `auto`.
        tiles.begin_epoch(&setup.stop).map_err(|Full| setup.out_of_memory(Engine::Tiles))?;
        tiles.ships.cost = 0;
        Ok(tiles)
    }

    fn load_plane(&mut self, plane: usize, cells: &Cells) -> Result<()> {
        let setup = self.setup.clone();
        let mut poller = setup.stop.poller();
        for (corner, leaf) in cells.leaves_from(&self.origin) {
            poller.after(leaf.len())?;
            if self.grid.recent_chunks() >= CHUNKS_PER_BATCH || self.grid.require_room(4).is_err() {
                self.search_for_ships(usize::MAX, MOST_TILES);
                self.grid.sweep(|_, _| {});
            }
            let flipped = self.grid.flip_plane(plane, corner, leaf);
            flipped.map_err(|Full| setup.out_of_memory(Engine::Tiles))?;
        }
        Ok(())
    }
}
