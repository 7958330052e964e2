//! One generation: each tile that sees a change is computed, and then all take their new cells.

use super::RangeTiles;
use super::area::{Area, Position};
use super::rows::{Outcome, Step};
use super::tile::Tile;
use crate::engine::Engine;
use crate::error::Result;
use crate::host::Workers;
use crate::limits::StopCondition;

/// The vectors of a generation times the cost of each, from which threads pay: some 50 microseconds.
const WORK_FOR_THREADS: usize = 1 << 15;

/// The work on one tile, which need not exist yet.
pub(super) struct Job {
    position: Position,
    /// The cells that see a change.
    stale: Area,
    /// The room for its next cells, if it has any.
    spare: Vec<u64>,
    /// Its next generation. `None` if nothing can be alive there.
    outcome: Result<Option<(Tile, Outcome)>>,
}

impl RangeTiles {
    pub(super) fn is_worth_threads(&self) -> bool {
        self.workers.count() > 1
            && self.vectors.saturating_mul(self.kernel.cost()) >= WORK_FOR_THREADS
    }

    /// After an error the cells have not changed. With `threads`, it must be within [`Workers::enter`].
    pub(super) fn step(&mut self, stop: &StopCondition, threads: bool) -> Result<()> {
        let (mut stale, mut jobs) =
            (std::mem::take(&mut self.stale), std::mem::take(&mut self.jobs));
        for changed in &self.changes {
            self.layout.each_tile(changed.grown(self.kernel.taps.range), |position, part, _| {
                let all = stale.entry(position).or_insert(part);
                *all = all.hull(part);
            });
        }
        let new_tiles = stale.keys().filter(|&at| !self.tiles.contains_key(at)).count();
        let bytes = |threads| self.bytes_for(self.tiles.len() + new_tiles, threads);
        self.setup.afford(Engine::Tiles, bytes(1))?;
        let threads =
            threads && stale.len() > 1 && bytes(self.workers.count()) <= self.setup.memory as u64;

        let job = |(position, stale)| {
            let spare = self.tiles.get_mut(&position).map(|tile| std::mem::take(&mut tile.spare));
            Job { position, stale, spare: spare.unwrap_or_default(), outcome: Ok(None) }
        };
        jobs.extend(stale.drain().map(job));
        let run = |job: &mut Job| job.outcome = self.compute(job, stop);
        if threads {
            // In order, each thread meets much the same tiles in every generation, still in its cache.
            jobs.sort_unstable_by_key(|job| (job.position[1], job.position[0]));
            Workers::share(jobs.iter_mut().collect(), run);
            #[cfg(test)]
            (self.shared_steps += 1);
        } else {
            jobs.iter_mut().for_each(run);
        }
        if let Some(failed) = jobs.iter().position(|job| job.outcome.is_err()) {
            return jobs.swap_remove(failed).outcome.map(drop);
        }

        self.changes.clear();
        self.vectors = 0;
        for Job { position, outcome, .. } in jobs.drain(..) {
            if let Some((tile, outcome)) = outcome? {
                self.finish(position, tile, outcome);
            }
        }
        (self.stale, self.jobs) = (stale, jobs);
        self.generation += 1;
        Ok(())
    }

    fn compute(&self, job: &mut Job, stop: &StopCondition) -> Result<Option<(Tile, Outcome)>> {
        let (range, own) = (self.kernel.taps.range, self.tiles.get(&job.position));
        let mut sources = Vec::with_capacity(9);
        self.layout.each_tile(job.stale.grown(range), |position, part, shift| {
            let tile = self.tiles.get(&position).map(|tile| (tile, tile.occupied.within(part)));
            let tile = tile.filter(|(_, part)| !part.is_empty());
            sources.extend(tile.map(|(tile, part)| (tile, part.moved(shift), shift)));
        });
        let seen = sources.iter().fold(Area::EMPTY, |all, source| all.hull(source.1));
        let area = job.stale.within(seen.grown(self.spread));
        if area.is_empty() {
            return Ok(None);
        }
        stop.reason().map_or(Ok(()), Err)?;

        let seen = seen.within(area.grown(range));
        let mut next = match own {
            Some(tile) => {
                job.spare.clone_from(&tile.words);
                Tile { words: std::mem::take(&mut job.spare), spare: Vec::new(), ..*tile }
            }
            None => Tile::new(self.layout.frame(job.position), self.planes()),
        };
        let step = Step { area, tile: &mut next, seen, sources: &sources };
        let scratch = self.scratch[self.workers.index()].0.lock();
        let scratch = &mut scratch.expect("only its own thread locks it");
        let outcome @ Outcome { changed, occupied, .. } =
            self.kernel.step(step, scratch, &mut stop.poller())?;
        next.occupied = match next.occupied {
            before if before.within(area) == before => occupied,
            // As the tile falls asleep it is measured, since it may have emptied bit by bit.
            _ if changed.is_empty() && next.has_changed => next.bounds(),
            before => before.hull(occupied),
        };
        next.has_changed = !changed.is_empty();
        Ok(Some((next, outcome)))
    }

    fn finish(&mut self, position: Position, next: Tile, outcome: Outcome) {
        self.changes.extend(next.has_changed.then_some(outcome.changed));
        self.vectors += outcome.vectors;
        if next.occupied.is_empty() {
            self.tiles.remove(&position);
        } else if let Some(tile) = self.tiles.get_mut(&position) {
            tile.spare = std::mem::replace(tile, next).words;
        } else {
            self.tiles.insert(position, next);
        }
    }
}
