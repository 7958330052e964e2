//! Describes a whole pattern whose period is known.

use super::heat::changes;
use super::identity::{Identity, LARGEST_AREA, MOST_CELLS, canonical, remembered_or};
use super::report::Finding;
use super::subject::{Subject, unless_late};
use crate::error::Result;
use crate::geometry::Rect;
use crate::rule::Board;
use crate::ships::Motion;

pub(super) fn describe(subject: &Subject, motion: Motion) -> Result<Finding> {
    let population = subject.population();
    let small = (population <= MOST_CELLS as i64).then(|| subject.list(&subject.start)).flatten();
    let identity = unless_late(match small {
        Some(phase) => remembered_or(subject, &phase, 0, || identify(subject, motion)),
        None => identify(subject, motion).map(Into::into),
    })?;
    let changes = unless_late(changes(subject, motion.period))?;
    let heat = changes.map(|changes| changes.to_f64() / motion.period as f64);
    Ok(Finding::Periodic { motion, population, heat, identity })
}

fn identify(subject: &Subject, motion: Motion) -> Result<Identity> {
    let population = subject.population();
    if is_always_oversized(subject, motion.period)? {
        return canonical(subject, motion, &population, &mut std::iter::empty());
    }
    let mut run = subject.run()?;
    let phase = |generation| {
        let is_small = run.population_at(generation)? <= MOST_CELLS as i64;
        let cells = is_small.then(|| run.cells_at(generation)).transpose()?;
        Ok(cells.and_then(|cells| Some((generation, subject.list(&cells)?))))
    };
    let mut phases = (0..motion.period).map(phase).filter_map(Result::transpose);
    canonical(subject, motion, &population, &mut phases)
}

/// Whether a few phases are enough to show that every phase has too large a box for a code.
fn is_always_oversized(subject: &Subject, period: u64) -> Result<bool> {
    let range = subject.rule().range() as u64;
    let mut known = oversized_phases(subject.start.bounds(), range);
    if known == 0 || subject.board() != Board::INFINITE {
        return Ok(false);
    }
    // The first phase is also the one at `period`, and vouches for those just before that.
    let last = period.saturating_sub(known);
    if last == 0 {
        return Ok(true);
    }
    let (mut run, mut generation) = (subject.run()?, 0);
    while generation < last {
        let step = known.div_ceil(2).min(last - generation);
        generation += step;
        known = oversized_phases(run.bounds_at(generation)?, range);
        if known < step {
            return Ok(false);
        }
    }
    Ok(true)
}

/// How many phases, counting back from the one with these `bounds`, are certainly oversized. A side
/// grows by at most `range` cells a generation at each end.
fn oversized_phases(bounds: Option<Rect>, range: u64) -> u64 {
    let Some(bounds) = bounds else { return 0 };
    let sides = [bounds.width(), bounds.height()].map(|side| side.saturating_u64());
    let is_oversized = |back: u64| {
        let [width, height] = sides.map(|side| {
            side.saturating_sub(back.saturating_mul(2 * range)).max(1).saturating_add(2)
        });
        width.saturating_mul(height) > LARGEST_AREA as u64
    };
    // The greatest count whose earliest phase is oversized, found a bit at a time.
    (0..62).rev().fold(0, |count, bit| {
        if is_oversized(count + (1 << bit) - 1) { count + (1 << bit) } else { count }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_box_vouches_for_the_phases_before_it() {
        let phases =
            |width: i64, height: i64| oversized_phases(Some(Rect::new(0, 0, width, height)), 1);
        assert_eq!([phases(198, 198), phases(199, 198), phases(201, 201)], [0, 1, 2]);
        assert_eq!(phases(1, 20_000), 3335);
    }
}
