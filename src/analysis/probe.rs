//! The period of a very large pattern, guessed from small pieces of it and then checked once.
//!
//! Nothing travels faster than light, at c cells a generation. So for `span` generations, the middle
//! of a square cut from the pattern evolves just as it does in the whole:
//!
//! ```text
//! +-----------------+   cut out, 2 * c * span + PATCH cells each way from the centre
//! |   +---------+   |   still right after `span` generations
//! |   |  +--+   |   |
//! |   |  |  | ->|   |   the patch, which can have moved at most c * span cells
//! |   |  +--+   |   |
//! |   +---------+   |
//! +-----------------+
//! ```
//!
//! If the pattern comes back moved, so does every patch. A probe around the pattern's first cell in
//! reading order gives the only possible displacement at each generation, since that cell must again
//! be the first. Probes elsewhere strike out most of those guesses, and the whole pattern is run only
//! to the ones that are left. Where one of them fails, another probe is put.

use super::subject::{Run, Subject};
use crate::error::Result;
use crate::geometry::Rect;
use crate::objects::{Cell, FarPoint, length, listed, places, seen_from};
use crate::pattern::{Cells, Operation};
use crate::rule::Board;
use crate::ships::Motion;

/// With fewer distinct nodes than this, looking at the whole pattern is cheap enough.
pub(super) const LEAST_NODES: usize = 2048;
/// A patch reaches at least this far each way from its centre.
const PATCH: i64 = 32;
/// The span doubles from the first to the last. Longer periods are left to `recurrence`.
const FIRST_SPAN: u64 = 16;
const LAST_SPAN: u64 = 4096;
/// A probe may list this many cells, over all its generations, for each node of the whole pattern.
/// That takes about as long as a dozen snapshots of the whole.
const CELLS_PER_NODE: u64 = 64;
/// A snapshot costs as much as listing this many cells, however few it has.
const CELLS_PER_SNAPSHOT: u64 = 200;
/// Each wrong guess costs a snapshot of the whole, so the probes give up after this many.
const MOST_WRONG_GUESSES: usize = 4;

#[derive(Debug, PartialEq)]
pub(super) enum Outcome {
    /// The least period.
    Found(Motion),
    /// There is no period up to this.
    Excluded(u64),
}

/// Seeks a period of at most `longest`, for as long as probes are cheaper than the whole pattern.
pub(super) fn search(subject: &Subject, longest: u64) -> Result<Outcome> {
    let start = &subject.start;
    let is_worthwhile =
        subject.board() == Board::INFINITE && start.tree().node_count() >= LEAST_NODES;
    let ends = is_worthwhile.then(|| end_cell(start, false).zip(end_cell(start, true)));
    let Some((first, last)) = ends.flatten() else { return Ok(Outcome::Excluded(0)) };
    let (mut probed, mut whole, mut excluded) = (vec![last], None::<Run>, 0);
    while excluded < longest.min(LAST_SPAN) {
        let span = (2 * excluded).max(FIRST_SPAN).min(longest);
        let Some(probe) = Probe::new(subject, &first, span)? else { break };
        let mut guesses = probe.guesses(excluded + 1..=span)?;
        for place in &probed {
            strike_out(subject, place, &mut guesses)?;
        }
        while !guesses.is_empty() {
            let guess = guesses.remove(0);
            let run = match &mut whole {
                Some(run) => run,
                None => whole.insert(subject.run()?),
            };
            let wrong = subject.at_start().changes(&run.cells_at(guess.period)?, guess.shift);
            // A cell that is missing now is likelier than an extra one to be wrong next time too.
            let missing = start.combined(Operation::Intersection, &wrong);
            let Some(place) = end_cell(&missing, false).or_else(|| end_cell(&wrong, false)) else {
                return Ok(Outcome::Found(guess));
            };
            if probed.len() == MOST_WRONG_GUESSES {
                return Ok(Outcome::Excluded(guess.period));
            }
            strike_out(subject, &place, &mut guesses)?;
            probed.push(place);
        }
        excluded = span;
    }
    Ok(Outcome::Excluded(excluded))
}

/// The first or the `last` live cell in reading order.
fn end_cell(cells: &Cells, last: bool) -> Option<FarPoint> {
    let bounds = cells.bounds()?;
    let y = if last { bounds.bottom() - 1 } else { bounds.y().clone() };
    let row = cells.cropped(&Rect::new(bounds.x(), &y, bounds.width(), 1)).bounds()?;
    Some((if last { row.right() - 1 } else { row.x().clone() }, y))
}

/// Keeps the guesses, which are in order of period, that a probe at `place` does not refute.
fn strike_out(subject: &Subject, place: &FarPoint, guesses: &mut Vec<Motion>) -> Result<()> {
    let Some(last) = guesses.last() else { return Ok(()) };
    let Some(mut probe) = Probe::new(subject, place, last.period)? else { return Ok(()) };
    for guess in std::mem::take(guesses) {
        let cells = probe.cells_at(guess.period)?;
        if probe.agrees(&cells, guess) {
            guesses.push(guess);
        }
    }
    Ok(())
}

/// A square of the pattern, run alone. Its coordinates are counted from its centre.
struct Probe<'a> {
    subject: &'a Subject,
    /// How far it reaches each way from its centre.
    radius: i64,
    start: Vec<Cell>,
    run: Run<'a>,
}

impl<'a> Probe<'a> {
    /// For periods up to `span`, unless that would cost too much.
    fn new(subject: &'a Subject, (x, y): &FarPoint, span: u64) -> Result<Option<Self>> {
        let radius = 2 * subject.rule().range() * span as i64 + PATCH;
        let square = Rect::new(x - radius, y - radius, 2 * radius + 1, 2 * radius + 1);
        let cells = subject.start.cropped(&square).translated(&-x, &-y);
        let cost = (cells.population().saturating_u64() + CELLS_PER_SNAPSHOT) * span;
        let is_cheap = cost <= CELLS_PER_NODE * subject.start.tree().node_count() as u64;
        let Some(start) = is_cheap.then(|| subject.list(&cells)).flatten() else { return Ok(None) };
        Ok(Some(Self { subject, radius, start, run: subject.snapshot(cells, 0).run()? }))
    }

    fn cells_at(&mut self, generation: u64) -> Result<Vec<Cell>> {
        let cells = self.run.cells_at(generation)?;
        if cells.population() > self.subject.max_listed_cells() as i64 {
            return Err(self.subject.out_of_memory());
        }
        Ok(listed(&cells).unwrap_or_default())
    }

    /// The motions that are possible, given that the centre is the pattern's first cell.
    fn guesses(mut self, periods: impl Iterator<Item = u64>) -> Result<Vec<Motion>> {
        let (mut guesses, subject, light) = (Vec::new(), self.subject, self.subject.rule().range());
        for period in periods.filter(|&period| subject.allows_period(period)) {
            let cells = self.cells_at(period)?;
            let reachable = places(&cells).filter(|&cell| length(cell) <= light * period as i64);
            let guess =
                reachable.min_by_key(|&(x, y)| (y, x)).map(|shift| Motion { period, shift });
            guesses.extend(guess.filter(|&guess| self.agrees(&cells, guess)));
        }
        Ok(guesses)
    }

    /// Whether the `cells` of the guess's period are the first ones moved, as far out as they are
    /// still right.
    fn agrees(&self, cells: &[Cell], guess: Motion) -> bool {
        let spoilt = self.subject.rule().range() * guess.period as i64;
        let patch = self.radius - spoilt - length(guess.shift);
        let is_in_patch = |cell: &Cell| length(cell.at) <= patch;
        let moved_back = seen_from(cells, guess.shift);
        moved_back.filter(is_in_patch).eq(self.start.iter().copied().filter(is_in_patch))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Pattern};

    /// A long column of copies, set unevenly so that few nodes are shared, with one `other` pattern
    /// beside the middle of it.
    fn probed(copied: &str, other: &str, longest: u64) -> Outcome {
        let placed = |name, dx: i64, dy: i64| {
            let cells = Pattern::builtin(name).unwrap().cells;
            cells.iter().map(|(x, y)| (x + dx, y + dy)).collect::<Vec<_>>()
        };
        let copies =
            (0..3000).flat_map(|at| placed(copied, at * at % 1009, 50 * at + at * at % 17));
        let pattern = Pattern::from_cells(copies.chain(placed(other, -100, 75_000)));
        search(&Subject::new(&pattern, &Options::new()), longest).unwrap()
    }

    #[test]
    fn probes_find_the_least_period_of_the_whole() {
        let found = |period, shift| Outcome::Found(Motion { period, shift });
        assert_eq!(probed("glider", "glider", 100), found(4, (1, 1)));
        assert_eq!(probed("lwss", "lwss", 100), found(4, (-2, 0)));
        // Both ends come back sooner than the middle does.
        assert_eq!(probed("toad", "pentadecathlon", 100), found(30, (0, 0)));
    }

    #[test]
    fn probes_exclude_periods_up_to_the_limit() {
        assert_eq!(probed("toad", "pentadecathlon", 29), Outcome::Excluded(29));
        assert_eq!(probed("lwss", "glider", 64), Outcome::Excluded(64));
    }
}
