//! `tiles` for rules of longer range: bitmaps in tiles that grow with the range.
//!
//! The grid of [`super::tiles`] has margins of four cells, and a range may be 500, so this has a grid
//! of its own. Only tiles with a cell in them exist. A generation computes only the cells that are
//! within range of the last one's changes, and near enough to a live cell to be born.
//!
//! | File | Its job |
//! | --- | --- |
//! | `area`, `tile` | Where the tiles lie on the board, and what each holds |
//! | `step` | Which cells to compute, on one thread or several |
//! | `window` | The cells that a tile sees, and which of its vectors are near one |
//! | `taps`, `rows`, `counts` | How to add up a neighbourhood cheaply, and the vector code that does so |

mod area;
mod counts;
mod rows;
mod step;
mod taps;
#[cfg(test)]
mod tests;
mod tile;
mod window;

use std::sync::Mutex;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use self::area::{Area, Layout, Position};
use self::rows::{RangeKernel, Scratch};
use self::step::Job;
use self::tile::Tile;
use super::dots::Dots;
use super::kind::Engine;
use super::stepper::{Setup, Stepper};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::host::Workers;
use crate::int::Int;
use crate::limits::StopCondition;
use crate::pattern::Cells;
use crate::picture::Viewport;
use crate::rule::RangeRule;

/// A pattern starts within 2^this cells of the origin. It cannot be stepped much further from there.
const WIDEST_BITS: u64 = 60;

type Map<T> = HashMap<Position, T, FxBuildHasher>;

/// On a cache line of its own, since its thread locks it for every tile.
#[derive(Default)]
#[repr(align(128))]
struct ThreadScratch(Mutex<Scratch>);

pub(super) struct RangeTiles {
    tiles: Map<Tile>,
    /// Every cell that differs from the generation before is in one of these.
    changes: Vec<Area>,
    /// Those that the last generation summed, or at first an estimate.
    vectors: usize,
    layout: Layout,
    kernel: RangeKernel,
    /// No cell is born further than this from the box of the live ones.
    spread: i64,
    scratch: Vec<ThreadScratch>,
    /// These two are empty between steps, and kept for their allocations.
    stale: Map<Area>,
    jobs: Vec<Job>,
    workers: Workers,
    setup: Setup,
    /// The absolute position of the cell (0, 0).
    origin: [Int; 2],
    generation: Int,
    #[cfg(test)]
    shared_steps: usize,
}

impl RangeTiles {
    pub(super) fn load(
        cells: &Cells,
        generation: &Int,
        setup: &Setup,
        rule: &RangeRule,
    ) -> Result<Self> {
        let (board, bounds) = (setup.rule.board(), cells.bounds().unwrap_or(Rect::new(0, 0, 0, 0)));
        if bounds.width().max(bounds.height()).bits() > WIDEST_BITS {
            return Err(Error::too_large(format!(
                "under a rule of longer range a pattern may span 2^{WIDEST_BITS} cells: run its parts apart"
            )));
        }
        let layout = Layout::new(board, rule.range());
        // A small pattern starts in the middle of a tile, and of a word.
        let [width, height] = layout.tile_size();
        let origin = [
            board.columns().map_or(bounds.x() + (bounds.width() >> 1) - width / 2 - 32, |all| {
                (*all.start()).into()
            }),
            board.rows().map_or(bounds.y() + (bounds.height() >> 1) - height / 2, |all| {
                (*all.start()).into()
            }),
        ];
        let gains = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|way| rule.greatest_gain(way));
        let mut tiles = Self {
            tiles: Map::default(),
            changes: Vec::new(),
            vectors: 0,
            layout,
            kernel: RangeKernel::new(rule, setup.simd.level(), width),
            spread: gains.into_iter().fold(0, i64::max),
            scratch: (0..setup.threads).map(|_| ThreadScratch::default()).collect(),
            stale: Map::default(),
            jobs: Vec::new(),
            workers: Workers::new(setup.threads),
            setup: setup.clone(),
            origin,
            generation: generation.clone(),
            #[cfg(test)]
            shared_steps: 0,
        };
        let mut poller = setup.stop.poller();
        for (plane, cells) in [cells].into_iter().chain(cells.planes()).enumerate() {
            for ([x, y], leaf) in cells.leaves_from(&tiles.origin) {
                poller.after(leaf.len())?;
                for (y, &row) in (y..).zip(leaf).filter(|&(_, &row)| row != 0) {
                    let bits = u128::from(row) << (x & 63);
                    tiles.set(plane, [x & -64, y], bits as u64)?;
                    tiles.set(plane, [(x & -64) + 64, y], (bits >> 64) as u64)?;
                }
            }
        }
        tiles.changes.extend(tiles.tiles.values().map(|tile| tile.occupied));
        let vectors = |area: &Area| area.words().count() * area.height();
        tiles.vectors = tiles.changes.iter().map(vectors).sum();
        Ok(tiles)
    }

    fn planes(&self) -> usize {
        (2 * self.setup.rule.state_count() - 3).ilog2() as usize + 1
    }

    /// The memory for so many tiles, with the room to take their cells out, and for the threads.
    fn bytes_for(&self, tiles: usize, threads: usize) -> u64 {
        let ([width, height], range) = (self.layout.tile_size(), self.kernel.taps.range);
        // Each plane is held twice, and its quadtree is built in under half a byte for each cell.
        let tile = width * height * self.planes() as i64 * 3 / 4;
        let window = self.kernel.taps.stride as u64 * (height + 2 * range) as u64;
        let taps = size_of_val(&self.kernel.taps.all[..]) as u64;
        tiles as u64 * tile as u64 + threads as u64 * window + taps
    }

    fn relative(&self, x: &Int, y: &Int) -> Option<[i64; 2]> {
        let near = |at: Int| at.to_i64().filter(|at| at.unsigned_abs() < 2 << WIDEST_BITS);
        Some([near(x - &self.origin[0])?, near(y - &self.origin[1])?])
    }

    /// As [`Tile::set`], in a tile that is made if there is none.
    fn set(&mut self, plane: usize, first: [i64; 2], bits: u64) -> Result<()> {
        if bits == 0 {
            return Ok(());
        }
        let (position, planes) = (self.layout.position_of(first), self.planes());
        if !self.tiles.contains_key(&position) {
            self.setup.afford(Engine::Tiles, self.bytes_for(self.tiles.len() + 1, 1))?;
        }
        let new = || Tile::new(self.layout.frame(position), planes);
        self.tiles.entry(position).or_insert_with(new).set(plane, first, bits);
        Ok(())
    }

    /// Steps until `target`, or until `stop` is due. `threads` is whether they run, once they have been
    /// asked for. `true` if it has stopped short to ask for them.
    fn run(&mut self, target: &Int, stop: &StopCondition, threads: Option<bool>) -> Result<bool> {
        while self.generation < *target {
            if self.changes.is_empty() {
                self.generation = target.clone();
                break;
            }
            let shares = self.is_worth_threads();
            if shares && threads.is_none() {
                return Ok(true);
            }
            stop.with_poller(|_| self.step(stop, shares && threads == Some(true)))?;
            if stop.is_due() {
                break;
            }
        }
        Ok(false)
    }
}

impl Stepper for RangeTiles {
    fn engine(&self) -> Engine {
        Engine::Tiles
    }

    fn generation(&self) -> &Int {
        &self.generation
    }

    fn advance_to(&mut self, target: &Int, stop: &StopCondition) -> Result<()> {
        if self.run(target, stop, None)? {
            self.workers.clone().enter(|started| self.run(target, stop, Some(started)))?;
        }
        Ok(())
    }

    fn cells(&self) -> Cells {
        let rows = |plane| self.tiles.values().flat_map(move |tile| tile.rows(plane));
        Cells::from_rows(self.planes(), rows).translated(&self.origin[0], &self.origin[1])
    }

    fn population(&self) -> Int {
        let rows = self.tiles.values().flat_map(|tile| tile.rows(0));
        rows.map(|(_, bits)| u64::from(bits.count_ones())).sum::<u64>().into()
    }

    fn bounds(&self) -> Option<Rect> {
        let widened = |all: Area, tile: &Tile| match all.hull(tile.occupied) == all {
            true => all,
            false => all.hull(tile.bounds()),
        };
        let (all, [x, y]) = (self.tiles.values().fold(Area::EMPTY, widened), &self.origin);
        let Area { left, top, right, bottom } = all;
        (!all.is_empty()).then(|| Rect::new(x + left, y + top, right - left, bottom - top))
    }

    fn state(&self, x: &Int, y: &Int) -> Option<u8> {
        let of_cell =
            |cell| self.tiles.get(&self.layout.position_of(cell)).map(|tile| tile.state(cell));
        Some(self.relative(x, y).and_then(of_cell).unwrap_or(0))
    }

    fn draw(&self, view: &mut Viewport) -> bool {
        let Some(mut dots) = Dots::new(view, self.origin.each_ref()) else { return true };
        for tile in self.tiles.values() {
            if !dots.shows([tile.frame.left, tile.frame.top], self.layout.tile_size()) {
                continue;
            }
            for ([x, y], bits) in tile.rows(0) {
                for half in [0, 32] {
                    dots.add_row([x + half, y], (bits >> half) as u32, |x| tile.state([x, y]));
                }
            }
        }
        true
    }
}
