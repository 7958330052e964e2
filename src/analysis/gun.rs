//! A gun with nothing around it, recognised from its output alone.
//!
//! After a period of such a gun every live cell is back, since each ship has taken the place of the
//! one before it. All that is new is the ships that lead the streams:
//!
//! ```text
//! now            [gun]  g  g  g
//! a period on    [gun]  g  g  g  G
//! ```
//!
//! It then goes on for as long as the leaders meet nothing. So the pattern is run just until they
//! are clear of all its other cells, and only they are ever listed, however large the gun is.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::census;
use super::fingerprint::fingerprint;
use super::report::{Finding, Growth};
use super::subject::Snapshot;
use super::survey::{OUTPUT_SPAN, Survey};
use crate::error::Result;
use crate::int::Int;
use crate::objects::{FARTHEST, Point};
use crate::pattern::{Cells, Operation};
use crate::rule::Board;
use crate::ships::{Motion, Object, all_at, common_period, population_at};

/// The leaders must fly at least this many periods, so that each is seen with others behind it.
const LEAST_PERIODS: u64 = 8;
/// How far they must get beyond the other cells: well out of reach of any spark.
const CLEARANCE: i128 = 64;

/// A gun, with the period after which all of its cells are back.
pub(super) struct Gun {
    pub(super) finding: Finding,
    /// Whether the output repeats sooner than that. Then so may the source, beside an oscillator
    /// that plays no part.
    pub(super) may_be_faster: bool,
}

/// The period with which the first generation's bounding box repeats from `now` on, or a multiple of
/// it, if that is at most `longest`. It is usually that of a gun, whereas the population repeats
/// only when the ships are in the same phase too.
///
/// The search is by baby steps and giant steps, as in `recurrence`.
pub(super) fn period_in_first_box(now: &Snapshot, longest: u64) -> Result<Option<u64>> {
    let Snapshot { subject, generation, .. } = now;
    let Some(first_box) = subject.start.bounds() else { return Ok(None) };
    let (mut run, stride) = (now.run()?, longest.isqrt().next_power_of_two());
    let mut noted = FxHashMap::default();
    for age in (0..stride).chain((1..=longest / stride).map(|strides| strides * stride)) {
        let inside = fingerprint(subject, &run.cells_at(generation + age)?.cropped(&first_box));
        if let Some(earlier) = noted.insert(inside, age) {
            return Ok(Some(age - earlier));
        }
    }
    Ok(None)
}

/// Looks for such a gun, with a period that divides `multiple`.
pub(super) fn search(now: &Snapshot, multiple: u64) -> Result<Option<Gun>> {
    let Some((period, gained)) = least_period(now, multiple)? else { return Ok(None) };
    let gained = now.subject.snapshot(gained, now.generation + period);
    let Some(survey) = Survey::if_settled(&gained, OUTPUT_SPAN)? else { return Ok(None) };
    let leaders = &survey.objects;
    let Some(periods) = periods_to_clear(now, leaders, period) else { return Ok(None) };

    let (mut run, end) = (now.run()?, now.generation + periods * period);
    let last = run.snapshot_at(end)?;
    let gained = gain(&last.cells, &run.cells_at(end + period)?);
    drop(run);
    if gained.and_then(|gained| now.subject.list(&gained)) != Some(all_at(leaders, end + period)) {
        return Ok(None);
    }

    // Streams that repeat after a part of the period differ no more for being longer.
    let changes = |from: &Snapshot, part| -> Result<Int> {
        Ok(from.changes(&from.after(part)?.cells, (0, 0)).population())
    };
    let mut may_be_faster = false;
    for parts in divisors(period.gcd(&(leaders.len() as u64))).skip(1) {
        may_be_faster |= changes(now, period / parts)? == changes(&last, period / parts)?;
    }
    let emits = Some(census::of(&survey)?);
    let finding = Finding::Gun { period, growth: growth(leaders), emits };
    Ok(Some(Gun { finding, may_be_faster }))
}

/// From the least up.
pub(super) fn divisors(whole: u64) -> impl Iterator<Item = u64> {
    Motion { period: whole, shift: (0, 0) }.parts().map(|part| part.period)
}

fn growth(leaders: &[Object]) -> Growth {
    let phases = common_period(leaders);
    let gains = || (0..phases).map(|phase| population_at(leaders, phase));
    Growth {
        cells: gains().sum::<u64>() as f64 / phases as f64,
        is_mean: gains().min() != gains().max(),
    }
}

/// The least period after which every live cell is back, and the cells that are then new.
fn least_period(now: &Snapshot, multiple: u64) -> Result<Option<(u64, Cells)>> {
    if now.subject.board() != Board::INFINITE {
        return Ok(None);
    }
    let mut run = now.run()?;
    for period in divisors(multiple).filter(|&period| now.subject.allows_period(period)) {
        if let Some(gained) = gain(&now.cells, &run.cells_at(now.generation + period)?) {
            return Ok(Some((period, gained)));
        }
    }
    Ok(None)
}

/// The cells that `later` has and `now` has not, if there are some and none is lost.
fn gain(now: &Cells, later: &Cells) -> Option<Cells> {
    let gain = Some(later.population() - now.population()).filter(|gain| *gain > 0)?;
    let changed = now.combined(Operation::Mismatch, later);
    (changed.population() == gain).then_some(changed)
}

/// How many periods from `now` each leader is clear of the box around its cells. `None`
/// unless they are all ships, in directions that are the same or at least a right angle apart: then
/// no stream can get in the way of another.
fn periods_to_clear(now: &Snapshot, leaders: &[Object], period: u64) -> Option<u64> {
    let bounds = now.cells.bounds()?;
    let small = |x: &Int, y: &Int| x.to_i64().zip(y.to_i64());
    let corners = [small(bounds.x(), bounds.y())?, small(&bounds.right(), &bounds.bottom())?];
    let mut velocities: Vec<_> = leaders.iter().map(Object::velocity).collect();
    velocities.dedup();
    let mut periods = LEAST_PERIODS;
    for leader in leaders {
        let velocity @ Motion { shift: way, .. } = leader.velocity();
        let mut others = velocities.iter().filter(|&&other| other != velocity);
        if leader.motion.is_stationary() || others.any(|other| along(way, other.shift) > 0) {
            return None;
        }
        let outer = |way: i64| corners[usize::from(way > 0)];
        let edge = along(way, (outer(way.0).0, outer(way.1).1));
        let tail = leader.at(now.generation).map(|cell| along(way, cell.at)).min()?;
        // In the period of its velocity, the leader gains `along(way, way)` on that edge.
        let ahead = (edge - tail).max(0) / along(way, way) + CLEARANCE;
        let generations = u64::try_from(ahead * i128::from(velocity.period)).ok()?;
        periods = periods.max(generations.div_ceil(period));
    }
    (periods <= FARTHEST / period).then_some(periods)
}

/// The scalar product.
fn along(way: Point, cell: Point) -> i128 {
    i128::from(way.0) * i128::from(cell.0) + i128::from(way.1) * i128::from(cell.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::subject::Subject;
    use crate::{Options, Pattern};

    /// The period of a Gosper gun at generation 300, with a block at this place.
    fn period_with_block(x: i64, y: i64) -> Option<u64> {
        let block = (0..4).map(|at| ((x + at % 2).into(), (y + at / 2).into()));
        let pattern =
            Pattern::from_cells(Pattern::builtin("gosper-gun").unwrap().cells().chain(block));
        let subject = Subject::new(&pattern, &Options::new());
        let now = subject.at_start().after(300).unwrap();
        match search(&now, 60).unwrap()?.finding {
            Finding::Gun { period, .. } => Some(period),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn the_first_box_shows_a_guns_period() {
        for (name, period) in [("gosper-gun", 30), ("simkin-gun", 120)] {
            let subject = Subject::new(&Pattern::builtin(name).unwrap(), &Options::new());
            let now = subject.at_start().after(300).unwrap();
            assert_eq!(period_in_first_box(&now, 200).unwrap(), Some(period));
        }
    }

    #[test]
    fn a_gun_is_recognised_unless_something_lies_in_its_stream() {
        assert_eq!(period_with_block(5000, 4000), Some(30));
        assert_eq!(period_with_block(5014, 5000), None);
    }
}
