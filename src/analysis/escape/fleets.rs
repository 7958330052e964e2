//! Finds escaping ships on the quadtree, so that the cost follows distinct nodes and not cells.
//!
//! A fleet is all the ships of one velocity, taken as one vast spaceship. Its cells are first
//! guessed, as those whose surroundings have moved on after a period. Then the rear of each fleet is
//! handed to the rest of the pattern until what remains is proved to escape: run alone it comes
//! back moved, it is ahead of a front around the rest, and a line parts it from each other fleet.

use super::WORK;
use super::depth::{deepest, no_deeper_than};
use super::front::{Direction, Front};
use crate::analysis::subject::Subject;
use crate::error::Result;
use crate::int::Int;
use crate::limits::Budget;
use crate::pattern::{Cells, Operation};
use crate::ships::Motion;

/// The period of the glider and of the three standard spaceships, which are all that is sought.
const PERIOD: u64 = 4;
/// A fleet whose ships follow too closely for a front to fit between them is kept whole, once its
/// rear has been cut this many times. A glider takes one or two cuts.
const MOST_CUTS: usize = 64;
/// The memory for each node of the pattern: some twenty trees are held, and each is built once.
const BYTES_PER_NODE: usize = 512;

struct Fleet {
    cells: Cells,
    motion: Motion,
    front: Front,
}

/// `cells`, which are of the subject's first generation, without the fleets that escape.
pub(super) fn without_escaping(subject: &Subject, cells: &Cells, budget: &Budget) -> Result<Cells> {
    budget.check(cells.tree().node_count().saturating_mul(BYTES_PER_NODE), WORK)?;
    let (mut fleets, mut rest) = guess(subject, cells, budget)?;
    let mut cuts = 0;
    while let Some((index, depth)) = first_in_doubt(subject, &fleets, &rest)? {
        let fleet = &mut fleets[index];
        let rear = match depth.filter(|_| cuts < MOST_CUTS) {
            Some(depth) => no_deeper_than(&fleet.cells, fleet.front.direction, &depth),
            None => {
                cuts = 0;
                fleet.cells.clone()
            }
        };
        cuts += 1;
        rest = rest.combined(Operation::Union, &rear);
        fleet.cells = fleet.cells.combined(Operation::Mismatch, &rear);
        fleets.retain(|fleet| !fleet.cells.is_empty());
        budget.check(rest.tree().node_count().saturating_mul(BYTES_PER_NODE), WORK)?;
    }
    Ok(rest)
}

/// Divides the cells into likely fleets and the rest. A wrong guess costs only ships that are kept.
fn guess(subject: &Subject, cells: &Cells, budget: &Budget) -> Result<(Vec<Fleet>, Cells)> {
    let later = subject.snapshot(cells.clone(), 0).after(PERIOD)?.cells;
    let (fronts, mut fleets, mut rest) = (Front::all(subject, 0), Vec::new(), cells.clone());
    for direction in Direction::all() {
        // One cell diagonally, or two orthogonally.
        let step = Motion { period: PERIOD, shift: direction.0 };
        let motion = Motion { shift: step.shift_after(2 / direction.stride()), ..step };
        let Some(&front) = fronts.iter().find(|front| front.is_matched_by(motion)) else {
            continue;
        };
        // The differences are smeared over 8x8 cells, to cover all of an object that has some.
        let mut changed = later.combined(Operation::Mismatch, &cells.moved(motion.shift));
        for by in [(1, 0), (2, 0), (4, 0), (0, 1), (0, 2), (0, 4)] {
            budget.check(changed.tree().node_count().saturating_mul(BYTES_PER_NODE / 4), WORK)?;
            changed = changed.combined(Operation::Union, &changed.moved(by));
        }
        let changed = changed.moved((-4 - motion.shift.0, -4 - motion.shift.1));
        let others = rest.combined(Operation::Intersection, &changed);
        let cells = rest.combined(Operation::Mismatch, &others);
        fleets.extend((!cells.is_empty()).then_some(Fleet { cells, motion, front }));
        rest = others;
    }
    Ok((fleets, rest))
}

/// The index of a fleet that is not proved to escape, and the depth at which to cut off its rear,
/// unless no cut would help.
fn first_in_doubt(
    subject: &Subject,
    fleets: &[Fleet],
    rest: &Cells,
) -> Result<Option<(usize, Option<Int>)>> {
    let mut proved: Vec<(&Fleet, Vec<Cells>)> = Vec::new();
    for (index, fleet) in fleets.iter().enumerate() {
        let direction = fleet.front.direction;
        let depth = (!rest.is_empty()).then(|| deepest(rest, direction));
        let phases = phases(subject, fleet)?.filter(|phases| {
            let tail = |age: u64| shallowest(&phases[age as usize], direction);
            depth.as_ref().is_none_or(|depth| *depth <= fleet.front.clearance(fleet.motion, tail))
        });
        let Some(phases) = phases else {
            let tail = shallowest(&fleet.cells, direction);
            let cut = depth.into_iter().fold(tail, Int::max) + fleet.front.reach;
            return Ok(Some((index, Some(cut))));
        };
        let is_parted_from = |(other, others): &(&Fleet, Vec<Cells>)| {
            Direction::all().any(|way| {
                let is_ahead = |(own, other)| {
                    shallowest(own, way) - deepest(other, way)
                        > subject.rule().reach() * way.stride()
                };
                way.depth(fleet.motion.shift) >= way.depth(other.motion.shift)
                    && phases.iter().zip(others).all(is_ahead)
            })
        };
        if !proved.iter().all(is_parted_from) {
            return Ok(Some((index, None)));
        }
        proved.push((fleet, phases));
    }
    Ok(None)
}

/// The phases of a fleet, if it is a spaceship when alone.
fn phases(subject: &Subject, fleet: &Fleet) -> Result<Option<Vec<Cells>>> {
    let mut run = subject.snapshot(fleet.cells.clone(), 0).run()?;
    let phases = (0..PERIOD).map(|age| run.cells_at(age)).collect::<Result<_>>()?;
    Ok((run.cells_at(PERIOD)? == fleet.cells.moved(fleet.motion.shift)).then_some(phases))
}

fn shallowest(cells: &Cells, direction: Direction) -> Int {
    -&deepest(cells, direction.opposite())
}
