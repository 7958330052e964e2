//! The hash map of chunks, and the bookkeeping of which tiles must be computed.

use hashbrown::HashMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::plane::{CHUNK, Changes, PASS, Pass, Plane, TILE, TileSet};
use crate::kernel::Kernel;
use crate::pattern::set_bits;

/// A chunk that stays empty, and stands for every neighbour that does not exist.
const NOWHERE: u32 = 0;
const FIRST_COLUMN: TileSet = 0x0101_0101_0101_0101;
const LAST_COLUMN: TileSet = FIRST_COLUMN << 7;

/// The grid would need more chunks than it is allowed.
pub(super) struct Full;

#[derive(Default)]
struct Chunk {
    x: i64,
    y: i64,
    /// For each phase, the chunks that computing it reads, and that a change in it wakes: beside,
    /// above or below, and diagonal. For phase 1 they lie to the south-east, for 0 the north-west.
    links: [[u32; 3]; 2],
    /// For each phase, the tiles whose window has changed since they were computed.
    stale: [TileSet; 2],
    /// For each phase, every tile with a live cell, and some that have emptied since the last sweep.
    occupied: [TileSet; 2],
    changed_since_sweep: TileSet,
}

/// A tile of the present phase that may hold live cells.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    /// The top left cell.
    pub(super) x: i64,
    pub(super) y: i64,
    plane: &'a Plane,
    index: u32,
}

impl Tile<'_> {
    pub(super) fn rows(self) -> impl Iterator<Item = (i64, u32)> {
        let rows = (0..TILE).map(move |y| (self.y + y, self.plane.row(self.index, y)));
        rows.filter(|&(_, bits)| bits != 0)
    }

    pub(super) fn population(self) -> u32 {
        self.plane.population(self.index)
    }

    pub(super) fn is_empty(self) -> bool {
        self.plane.is_empty(self.index)
    }
}

pub(super) struct Grid {
    by_position: HashMap<(i64, i64), u32, FxBuildHasher>,
    chunks: Vec<Chunk>,
    /// Boxed, so that growing the lists does not copy them.
    planes: [Vec<Box<Plane>>; 2],
    free: Vec<u32>,
    most_chunks: usize,
    /// The phase that holds the present generation.
    phase: usize,
    /// For each phase, the chunks with stale tiles.
    awake: [Vec<u32>; 2],
    /// For each phase, the pass that computed it. `stale` means nothing for any other pass.
    computed_by: [Option<Pass>; 2],
    changes: Vec<Changes>,
}

impl Grid {
    pub(super) fn new(most_chunks: usize) -> Self {
        Self {
            by_position: HashMap::default(),
            chunks: vec![Chunk::default()],
            planes: [vec![Plane::empty()], vec![Plane::empty()]],
            free: Vec::new(),
            most_chunks,
            phase: 0,
            awake: Default::default(),
            computed_by: [None; 2],
            changes: Vec::new(),
        }
    }

    pub(super) fn chunk_count(&self) -> usize {
        self.by_position.len()
    }

    /// Those in use, and those that have been freed for reuse.
    pub(super) fn allocated_chunks(&self) -> usize {
        self.chunks.len()
    }

    pub(super) fn set_most_chunks(&mut self, most_chunks: usize) {
        self.most_chunks = most_chunks;
    }

    pub(super) fn has_room_for(&self, chunks: usize) -> bool {
        self.chunk_count() + chunks <= self.most_chunks
    }

    fn chunk_at(&mut self, x: i64, y: i64) -> Result<u32, Full> {
        if let Some(&index) = self.by_position.get(&(x, y)) {
            return Ok(index);
        }
        if !self.has_room_for(1) {
            return Err(Full);
        }
        let index = self.free.pop().unwrap_or_else(|| {
            self.chunks.push(Chunk::default());
            self.planes.iter_mut().for_each(|planes| planes.push(Plane::empty()));
            self.chunks.len() as u32 - 1
        });
        self.by_position.insert((x, y), index);
        self.chunks[index as usize] = Chunk { x, y, ..Chunk::default() };
        for (phase, link) in
            [0, 1].into_iter().flat_map(|phase| [0, 1, 2].map(|link| (phase, link)))
        {
            if let Some(&other) = self.by_position.get(&linked_position(x, y, phase, link)) {
                self.chunks[index as usize].links[phase][link] = other;
                self.chunks[other as usize].links[1 - phase][link] = index;
            }
        }
        Ok(index)
    }

    fn mark_stale(&mut self, phase: usize, index: u32, tiles: TileSet) {
        let stale = &mut self.chunks[index as usize].stale[phase];
        if *stale == 0 {
            self.awake[phase].push(index);
        }
        *stale |= tiles;
    }

    /// Records changes to the present phase of a chunk, and wakes the tiles whose windows hold them.
    fn wake(&mut self, index: u32, changes: Changes) -> Result<(), Full> {
        if changes.anywhere == 0 {
            return Ok(());
        }
        let Changes { anywhere, in_columns, in_rows, in_corner } = changes;
        let chunk = &mut self.chunks[index as usize];
        chunk.occupied[self.phase] |= anywhere;
        chunk.changed_since_sweep |= anywhere;
        // Each move splits a set of tiles into those that stay in this chunk and those that leave.
        let forward = self.phase == 1;
        let sideways = |tiles: TileSet| match forward {
            true => ((tiles & !LAST_COLUMN) << 1, (tiles & LAST_COLUMN) >> 7),
            false => ((tiles & !FIRST_COLUMN) >> 1, (tiles & FIRST_COLUMN) << 7),
        };
        let vertically = |tiles: TileSet| match forward {
            true => (tiles << 8, tiles >> 56),
            false => (tiles >> 8, tiles << 56),
        };
        let (columns, corner) = (sideways(in_columns), sideways(in_corner));
        let (own, vertical) = vertically(in_rows | corner.0);
        let (beside, diagonal) = vertically(corner.1);
        self.mark_stale(1 - self.phase, index, anywhere | columns.0 | own);
        for (link, tiles) in [columns.1 | beside, vertical, diagonal].into_iter().enumerate() {
            if tiles != 0 {
                let chunk = &self.chunks[index as usize];
                let other = match chunk.links[self.phase][link] {
                    NOWHERE => {
                        let (x, y) = linked_position(chunk.x, chunk.y, self.phase, link);
                        self.chunk_at(x, y).inspect_err(|Full| self.computed_by = [None; 2])?
                    }
                    other => other,
                };
                self.mark_stale(1 - self.phase, other, tiles);
            }
        }
        Ok(())
    }

    /// Readies a pass, and returns the number of tiles that it will compute.
    pub(super) fn prepare(&mut self, generations: u32, odd: bool) -> Result<(Pass, usize), Full> {
        let (pass, next) = (Pass { generations, odd, back: self.phase == 1 }, 1 - self.phase);
        if self.computed_by[next] != Some(pass) {
            for index in 0..self.chunks.len() as u32 {
                let occupied = self.chunks[index as usize].occupied;
                self.wake(index, Changes::throughout(occupied[self.phase]))?;
                if occupied[next] != 0 {
                    self.mark_stale(next, index, occupied[next]);
                }
            }
            self.computed_by[next] = Some(pass);
        }
        let stale = self.awake[next].iter().map(|&index| self.chunks[index as usize].stale[next]);
        Ok((pass, stale.map(|tiles| tiles.count_ones() as usize).sum()))
    }

    /// Runs a prepared pass, alone or giving a thread about `share` tiles at a time. If there is no
    /// room to wake all that it changed, the next `prepare` starts afresh and says so.
    pub(super) fn run(&mut self, kernel: &Kernel, pass: Pass, share: Option<usize>) {
        let next = 1 - self.phase;
        let mut awake = std::mem::take(&mut self.awake[next]);
        let mut changes = std::mem::take(&mut self.changes);
        let [zero, one] = &mut self.planes;
        let (sources, targets) = if pass.back { (&*one, zero) } else { (&*zero, one) };
        let compute = |index: u32, plane: &mut Plane| {
            let chunk = &self.chunks[index as usize];
            let [beside, vertical, diagonal] = chunk.links[next];
            let around = match pass.back {
                true => [diagonal, vertical, beside, index],
                false => [index, beside, vertical, diagonal],
            };
            plane.compute(kernel, pass, chunk.stale[next], around.map(|at| &*sources[at as usize]))
        };
        let stale = |index: &u32| self.chunks[*index as usize].stale[next].count_ones() as usize;
        if let Some(share) = share {
            // In order, each thread meets much the same chunks in every pass, still in its cache.
            awake.sort_unstable();
            changes.resize(awake.len(), Changes::default());
            let (mut rest, mut passed, mut tiles) = (targets.iter_mut(), 0, 0);
            let mut jobs = Vec::with_capacity(awake.len());
            for (&index, changes) in awake.iter().zip(&mut changes) {
                let plane = rest.nth((index - std::mem::replace(&mut passed, index + 1)) as usize);
                jobs.extend(
                    plane.map(|plane| ((tiles + stale(&index) / 2) / share, index, plane, changes)),
                );
                tiles += stale(&index);
            }
            let shares: Vec<_> = jobs.chunk_by_mut(|a, b| a.0 == b.0).collect();
            shares
                .into_par_iter()
                .flatten_iter()
                .for_each(|(_, index, plane, changes)| **changes = compute(*index, plane));
        } else {
            changes.extend(awake.iter().map(|&index| compute(index, &mut targets[index as usize])));
        }
        self.phase = next;
        for (index, changes) in awake.drain(..).zip(changes.drain(..)) {
            self.chunks[index as usize].stale[next] = 0;
            let _ = self.wake(index, changes);
        }
        (self.awake[next], self.changes) = (awake, changes);
    }

    /// Whether the last two passes were like this one, and will repeat themselves for ever.
    pub(super) fn is_asleep(&self, pass: Pass) -> bool {
        self.awake.iter().all(Vec::is_empty)
            && self.computed_by[self.phase] == Some(Pass { back: !pass.back, ..pass })
    }

    /// Forgets the tiles that have emptied, and frees the chunks that have.
    pub(super) fn sweep(&mut self) {
        let Self { by_position, chunks, planes, free, .. } = self;
        by_position.retain(|_, &mut index| {
            let chunk = &mut chunks[index as usize];
            let changed = std::mem::take(&mut chunk.changed_since_sweep);
            for (occupied, planes) in chunk.occupied.iter_mut().zip(&*planes) {
                for tile in set_bits(*occupied & changed) {
                    *occupied ^= u64::from(planes[index as usize].is_empty(tile)) << tile;
                }
            }
            if chunk.occupied != [0; 2] || chunk.stale != [0; 2] {
                return true;
            }
            for (phase, links) in std::mem::take(&mut chunk.links).into_iter().enumerate() {
                for (link, other) in links.into_iter().enumerate() {
                    chunks[other as usize].links[1 - phase][link] = NOWHERE;
                }
            }
            free.push(index);
            false
        });
    }

    /// How far the present phase's tiles lie to the right of, and below, those of phase 0.
    fn offset(&self) -> i64 {
        self.phase as i64 * i64::from(PASS)
    }

    /// Flips the cell (`x` + i, `y` + j) for each bit i that is set in `rows[j]`. It needs room for
    /// the nine chunks around.
    pub(super) fn flip(&mut self, x: i64, y: i64, rows: &[u16]) -> Result<(), Full> {
        let (x, y) = (x - self.offset(), y - self.offset());
        let (first_column, shift) = (x.div_euclid(TILE), x.rem_euclid(TILE));
        for row in y.div_euclid(TILE)..=(y + rows.len() as i64 - 1).div_euclid(TILE) {
            let within = (y - row * TILE..).zip(rows).filter(|(y, _)| (0..TILE).contains(y));
            for side in 0..2 {
                let part =
                    |bits: u16| ((u64::from(bits) << shift >> (side * TILE)) % (1 << TILE)) as u32;
                if within.clone().all(|(_, &bits)| part(bits) == 0) {
                    continue;
                }
                let column = first_column + side;
                let index = self.chunk_at(column >> 3, row >> 3)?;
                let tile = ((row & 7) * 8 + (column & 7)) as u32;
                let plane = &mut self.planes[self.phase][index as usize];
                within.clone().for_each(|(y, &bits)| plane.flip(tile, y, part(bits)));
                // The tile is no longer what its window gives, so it is stale itself.
                self.mark_stale(self.phase, index, 1 << tile);
                self.wake(index, Changes::throughout(1 << tile))?;
            }
        }
        Ok(())
    }

    fn tiles_of(&self, index: u32, wanted: TileSet) -> impl Iterator<Item = Tile<'_>> {
        let (chunk, plane) =
            (&self.chunks[index as usize], &*self.planes[self.phase][index as usize]);
        let (x, y) = (chunk.x * CHUNK + self.offset(), chunk.y * CHUNK + self.offset());
        set_bits(chunk.occupied[self.phase] & wanted).map(move |index| Tile {
            x: x + i64::from(index % 8) * TILE,
            y: y + i64::from(index / 8) * TILE,
            plane,
            index,
        })
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile<'_>> {
        (0..self.chunks.len() as u32).flat_map(|index| self.tiles_of(index, TileSet::MAX))
    }

    /// The tiles that are awake, in chunks with at most `crowd` occupied tiles.
    pub(super) fn lonely_tiles(&self, crowd: u32) -> impl Iterator<Item = Tile<'_>> {
        let next = 1 - self.phase;
        self.awake[next].iter().flat_map(move |&index| {
            let chunk = &self.chunks[index as usize];
            let lonely = chunk.occupied[self.phase].count_ones() <= crowd;
            self.tiles_of(index, if lonely { chunk.stale[next] } else { 0 })
        })
    }

    /// The tiles that overlap the cells from `first` to `last`, each given as [x, y].
    pub(super) fn tiles_within(
        &self,
        first: [i64; 2],
        last: [i64; 2],
    ) -> impl Iterator<Item = Tile<'_>> {
        let [[left, top], [right, bottom]] =
            [first, last].map(|cell| cell.map(|at| (at - self.offset()).div_euclid(TILE)));
        let positions = (top >> 3..=bottom >> 3)
            .flat_map(move |y| (left >> 3..=right >> 3).map(move |x| (x, y)));
        let chunks = positions.filter_map(|position| self.by_position.get_key_value(&position));
        chunks.flat_map(move |(&(x, y), &index)| {
            let columns =
                (0xff << (left - 8 * x).max(0) & 0xff >> (8 * x + 7 - right).max(0)) * FIRST_COLUMN;
            let rows = u64::MAX << (8 * (top - 8 * y).max(0))
                & u64::MAX >> (8 * (8 * y + 7 - bottom).max(0));
            self.tiles_of(index, columns & rows)
        })
    }
}

fn linked_position(x: i64, y: i64, phase: usize, link: usize) -> (i64, i64) {
    let step = if phase == 1 { 1 } else { -1 };
    [(x + step, y), (x, y + step), (x + step, y + step)][link]
}
