//! Whether a whole pattern comes back to its first generation, without looking at every generation.
//!
//! This is Shanks's baby-step giant-step. The first s generations are noted, and the run is then
//! looked at only every s generations. If the period is p, the first look at or after p shows one of
//! the noted generations again, and no earlier look does:
//!
//! ```text
//! generation   0 1 2 3 . . . . 8 . . . 12 . . . 16       s = 4, p = 14
//! noted        a b c d
//! looked at            ?       ?       ?        c        p = 16 - 2
//! ```
//!
//! The stride s grows as the square root of the generation, so a period of p costs p generations,
//! nearly all in long steps, and a few times the square root of p in looks.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::fingerprint::fingerprint;
use super::log::RunLog;
use super::subject::{Run, Subject};
use super::torus;
use crate::error::Result;
use crate::objects::Point;
use crate::pattern::Cells;
use crate::rule::Topology;
use crate::ships::{Motion, is_unbounded_along, translation};

/// The stride at first. It is a whole number of every engine's steps.
pub(super) const FIRST_STRIDE: u64 = 16;

/// The stride for the look after `generation`: a power of two, about a third of its square root.
fn stride(generation: u64) -> u64 {
    (1 << ((generation / 4).max(1).ilog2() / 2)).max(FIRST_STRIDE)
}

/// The noted generations, in three forms, of which each costs more than the last and errs less.
pub(super) struct Recurrence<'a> {
    subject: &'a Subject,
    /// There is no period up to this.
    excluded: u64,
    populations: FxHashSet<u64>,
    outlines: FxHashSet<u64>,
    /// How many generations have their population and outline noted.
    noted: u64,
    /// Each with its generation. They are taken only once an outline has matched.
    fingerprints: BTreeSet<(u64, u64)>,
}

impl<'a> Recurrence<'a> {
    /// Periods up to `excluded` are already known not to be.
    pub(super) fn new(subject: &'a Subject, excluded: u64) -> Self {
        let (populations, outlines, fingerprints) = Default::default();
        Self { subject, excluded, populations, outlines, noted: 0, fingerprints }
    }

    /// Takes the log's next look, at `limit` at the latest, and gives the least period if that
    /// shows it.
    pub(super) fn look(&mut self, log: &mut RunLog, limit: u64) -> Result<Option<Motion>> {
        let Some(first) = self.look_for_return(log, limit)? else { return Ok(None) };
        if torus::is_real(self.subject, first)? {
            return Ok(Some(first));
        }
        // The true period is a multiple. At the latest it is the one that ends in place.
        let (mut run, mut period) = (self.subject.run()?, first.period);
        loop {
            period += first.period;
            if let Some(motion) = motion_to(self.subject, &run.cells_at(period)?, period)
                && torus::is_real(self.subject, motion)?
            {
                return Ok(Some(motion));
            }
        }
    }

    /// Looks until it has the period, or the log is at generation `longest`.
    pub(super) fn seek(&mut self, log: &mut RunLog, longest: u64) -> Result<Option<Motion>> {
        while log.generation < longest {
            if let Some(motion) = self.look(log, longest)? {
                return Ok(Some(motion));
            }
        }
        Ok(None)
    }

    /// As [`Self::look`], but the shift may be no more than a symmetry of a pattern on a torus.
    fn look_for_return(&mut self, log: &mut RunLog, limit: u64) -> Result<Option<Motion>> {
        let previous = log.generation;
        let is_noting = previous < FIRST_STRIDE && self.excluded < FIRST_STRIDE;
        if is_noting && self.noted == previous {
            let population = log.population();
            self.note(&mut log.run, population)?;
        }
        let stride = if is_noting { 1 } else { stride(previous) };
        let generation = ((previous / stride + 1) * stride).min(limit);
        log.look_at(generation)?;
        if generation <= self.excluded {
            return Ok(None);
        }
        let excluded = std::mem::replace(&mut self.excluded, generation);
        if is_noting {
            return compare_with_start(self.subject, log);
        }
        self.note_up_to(stride)?;
        let population = log.population();
        if !self.populations.contains(&population)
            || !self.outlines.contains(&self.outline(&mut log.run, generation, population)?)
        {
            return Ok(None);
        }
        self.compare_with_noted(&log.run.cells_at(generation)?, generation, excluded)
    }

    /// Seeks a period longer than `excluded`, given the `cells` of `generation`.
    fn compare_with_noted(
        &mut self,
        cells: &Cells,
        generation: u64,
        excluded: u64,
    ) -> Result<Option<Motion>> {
        let subject = self.subject;
        self.take_fingerprints()?;
        let own = fingerprint(subject, cells);
        for &(_, earlier) in self.fingerprints.range((own, 0)..(own, generation - excluded)).rev() {
            let period = generation - earlier;
            if !subject.allows_period(period)
                || shift_between(subject, &subject.run()?.cells_at(earlier)?, cells).is_none()
            {
                continue;
            }
            let returned = match earlier {
                0 => cells.clone(),
                _ => subject.run()?.cells_at(period)?,
            };
            let motion = motion_to(subject, &returned, period);
            if motion.is_none() {
                // The pattern is in a cycle that its first generation is no part of.
                self.excluded = u64::MAX;
            }
            return Ok(motion);
        }
        Ok(None)
    }

    /// A hash of the population and of the size of the bounding box.
    fn outline(&self, run: &mut Run, generation: u64, population: u64) -> Result<u64> {
        // On a torus the size changes as the cells cross the seam.
        let is_torus = self.subject.board().topology() == Topology::Torus;
        let bounds = if is_torus { None } else { run.bounds_at(generation)? };
        let size = bounds.as_ref().map(|bounds| (bounds.width(), bounds.height()));
        Ok(FxBuildHasher.hash_one((population, size)))
    }

    /// Notes the next generation, which has this `population`.
    fn note(&mut self, run: &mut Run, population: u64) -> Result<()> {
        self.outlines.insert(self.outline(run, self.noted, population)?);
        self.populations.insert(population);
        self.noted += 1;
        Ok(())
    }

    fn note_up_to(&mut self, count: u64) -> Result<()> {
        if self.noted < count {
            let mut run = self.subject.run()?;
            while self.noted < count {
                let population = run.population_at(self.noted)?.saturating_u64();
                self.note(&mut run, population)?;
            }
        }
        Ok(())
    }

    fn take_fingerprints(&mut self) -> Result<()> {
        let missing = self.fingerprints.len() as u64..self.noted;
        if !missing.is_empty() {
            let mut run = self.subject.run()?;
            for generation in missing {
                let cells = run.cells_at(generation)?;
                self.fingerprints.insert((fingerprint(self.subject, &cells), generation));
            }
        }
        Ok(())
    }
}

/// How the subject has moved, if the log's latest look shows its first cells.
pub(super) fn compare_with_start(subject: &Subject, log: &mut RunLog) -> Result<Option<Motion>> {
    let period = log.generation;
    if log.population() != subject.start.population().saturating_u64()
        || !subject.allows_period(period)
    {
        return Ok(None);
    }
    Ok(motion_to(subject, &log.run.cells_at(period)?, period))
}

/// How the subject has moved, if the `cells` that it has after `period` are its first ones.
fn motion_to(subject: &Subject, cells: &Cells, period: u64) -> Option<Motion> {
    shift_between(subject, &subject.start, cells).map(|shift| Motion { period, shift })
}

/// How far the cells `from` must move to become `to`, if the board allows that.
fn shift_between(subject: &Subject, from: &Cells, to: &Cells) -> Option<Point> {
    if subject.board().topology() == Topology::Torus
        && let Some(points) = subject.list(from)
    {
        return torus::travel(&points, &subject.list(to)?, subject.board());
    }
    let (dx, dy) = translation(from, to)?;
    dx.to_i64().zip(dy.to_i64()).filter(|&shift| is_unbounded_along(subject.board(), shift))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Pattern};

    #[test]
    fn a_period_is_found_within_a_stride_of_it_and_in_few_looks() {
        // A glider goes twice round a Klein bottle before it is back.
        for side in [5, 13, 100, 1001, 5003] {
            let rule = format!("B3/S23:K{side}*,{side}").parse().unwrap();
            let pattern = Pattern::builtin("glider").unwrap().with_rule(rule).unwrap();
            let subject = Subject::new(&pattern, &Options::new());
            let (mut log, mut recurrence) =
                (RunLog::new(&subject).unwrap(), Recurrence::new(&subject, 0));
            let look = |looks| Some((recurrence.look(&mut log, u64::MAX).unwrap()?, looks));
            let (motion, looks) = (1..10_000_u64).find_map(look).unwrap();
            assert_eq!(motion, Motion { period: 8 * side, shift: (0, 0) });
            assert!(log.generation < motion.period + stride(motion.period));
            assert!(looks < FIRST_STRIDE + 8 * motion.period.isqrt(), "{looks}");
        }
    }
}
