//! What a gun or a puffer emits: the objects that the pattern has gained after one period.
//!
//! Seen from the source, the two generations differ only at the far end of the output and in the
//! litter from the start. The cells around those places are surveyed at both generations. Whatever
//! else that cuts through is the same in both, and cancels when one count is taken from the other.

use rustc_hash::FxHashSet;

use super::census::{self, Counts};
use super::report::CensusEntry;
use super::subject::{Snapshot, Subject};
use super::survey::{FIRST_SPAN, OUTPUT_SPAN, Survey};
use crate::error::Result;
use crate::objects::{Cell, Member, around, seen_from};
use crate::pattern::Operation::Intersection;
use crate::rule::Board;
use crate::ships::Motion;

/// A longer survey is tried only while its span times its cells is below this: about a second.
const MOST_SURVEYED_CELLS: u64 = 1 << 22;

/// The objects that one period of `motion` adds, unless the gain is not separate objects. They are
/// counted over a `whole` number of periods if that can be done, since an object may come in one
/// period and go in the next.
pub(super) fn emitted(
    start: &Snapshot,
    motion: Motion,
    whole: Motion,
) -> Result<Option<Vec<CensusEntry>>> {
    let periods = whole.period / motion.period;
    match gained(start, whole)?.and_then(|all| divided(&census::entries(all), periods)) {
        None if periods > 1 => emitted(start, motion, motion),
        emitted => Ok(emitted),
    }
}

/// One of so many equal `parts` of a census, if it has them.
pub(super) fn divided(census: &[CensusEntry], parts: u64) -> Option<Vec<CensusEntry>> {
    let part = |entry: &CensusEntry| {
        let count = entry.count.is_multiple_of(parts).then_some(entry.count / parts)?;
        Some(CensusEntry { count, ..entry.clone() })
    };
    census.iter().map(part).collect()
}

/// Whether all that a gun emits comes from cells that repeat after a `part` of its `period`. Those
/// that need the whole period then send nothing out: they are an oscillator beside the gun, or the
/// place where two streams destroy each other.
pub(super) fn repeats_after(now: &Snapshot, part: u64, period: u64) -> Result<bool> {
    let (subject, parts) = (now.subject, period / part);
    for start in (0..parts).map(|at| now.after(at * part)) {
        let start = start?;
        let lost =
            start.changes(&start.after(part)?.cells, (0, 0)).combined(Intersection, &start.cells);
        let slow = lost.combined(Intersection, &start.after(period)?.cells);
        let Some((all, slow)) = start.list().zip(subject.list(&slow)) else { return Ok(false) };
        let cells = near(subject, &all, &slow, 2 * subject.rule().range() * period as i64);
        if (cells.len() as u64).saturating_mul(period) > MOST_SURVEYED_CELLS / parts {
            return Ok(false);
        }
        let mut tracker = subject.track(&cells, start.generation, period)?;
        tracker.join_suppressors();
        // The groups of the slow cells must end with no cell that was not theirs at the start.
        let first: Vec<_> = (0..cells.len() as u32).map(|at| tracker.group(at)).collect();
        let first_group = |cell: &Cell| cells.binary_search(cell).ok().map(|at| first[at]);
        let slow: FxHashSet<_> = slow.iter().map(first_group).collect();
        let is_sent = |cell: &Member| {
            slow.contains(&Some(first[cell.group as usize]))
                && !slow.contains(&first_group(&cell.cell()))
        };
        if tracker.cells().iter().any(is_sent) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn gained(start: &Snapshot, motion: Motion) -> Result<Option<Counts>> {
    let (subject, later) = (start.subject, start.after(motion.period)?.cells);
    let lists =
        [&start.cells, &later, &start.changes(&later, motion.shift)].map(|all| subject.list(all));
    let [Some(now), Some(later), Some(changed)] = lists else { return Ok(None) };
    let later = Vec::from_iter(seen_from(&later, motion.shift));
    // The objects of a survey, its active cells in order, and its generation.
    let counted = |points: &[Cell], span| -> Result<_> {
        let mut survey = Survey::take(subject, points, start.generation, span)?;
        survey.active.sort_unstable();
        Ok((census::count(&survey)?, survey.active, survey.generation))
    };
    let mut span = FIRST_SPAN;
    while span <= OUTPUT_SPAN {
        // A survey runs for twice its span, and the damage from a cut must not reach what changed.
        let side = 8 * subject.rule().range() * span as i64;
        let [now, later] = [&now, &later].map(|all| near(subject, all, &changed, side));
        let population = later.len() as u64;
        if !Survey::fits(subject, population)
            || span > FIRST_SPAN && span * population > MOST_SURVEYED_CELLS
        {
            break;
        }
        let (before, before_active, surveyed) = counted(&now, span)?;
        let (after, after_active, also_surveyed) = counted(&later, span)?;
        // If the two have settled at different spans, nothing is active in either.
        if before_active == after_active
            && (before_active.is_empty() || surveyed == also_surveyed)
            && let Some(gained) = difference(after, &before)
        {
            return Ok(Some(gained));
        }
        span *= 2;
    }
    Ok(None)
}

/// The cells of `all` in squares of this `side` that hold or adjoin one of the `wanted`. Between
/// edges it is all of them, since what is near may be across a seam.
fn near(subject: &Subject, all: &[Cell], wanted: &[Cell], side: i64) -> Vec<Cell> {
    if subject.board() != Board::INFINITE {
        return all.to_vec();
    }
    let square = |&Cell { at: (x, y), .. }: &Cell| (x.div_euclid(side), y.div_euclid(side));
    let squares: FxHashSet<_> = wanted.iter().map(square).collect();
    let squares: FxHashSet<_> = squares.into_iter().flat_map(|square| around(square, 1)).collect();
    all.iter().copied().filter(|cell| squares.contains(&square(cell))).collect()
}

/// What `after` has more of, if it has all of `before` and something else.
fn difference(mut after: Counts, before: &Counts) -> Option<Counts> {
    for (identity, &count) in before {
        let left = after.get_mut(identity)?;
        *left = left.checked_sub(count)?;
    }
    after.retain(|_, count| *count > 0);
    (!after.is_empty()).then_some(after)
}
