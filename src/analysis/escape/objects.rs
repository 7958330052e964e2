//! Finds the escaping ships one by one, among the objects of a survey.
//!
//! A survey is of a generation a little after the first. The proofs start from there, and each ship
//! is also followed from the first generation, to see that it was there already and is left alone.

use std::ops::RangeInclusive;

use super::WORK;
use super::front::Front;
use crate::analysis::subject::{LONGEST_LIST, Subject};
use crate::analysis::survey::Survey;
use crate::error::Result;
use crate::int::Int;
use crate::limits::Budget;
use crate::objects::{Cell, corners, is_near, listed, moved, near_box};
use crate::rule::{Lattice, Rule};
use crate::ships::{Object, common_period};
use crate::sort::sort_by_key;

/// The longest period that is sought: the more cells, the shorter. The least covers a
/// pentadecathlon beside a blinker, and the most a Cordership.
const SPANS: RangeInclusive<u64> = 32..=128;
/// Between those, the span times the population. It takes about a tenth of a second.
const SURVEYED_CELLS: u64 = 1 << 19;
/// The memory that a survey needs for each cell.
const BYTES_PER_CELL: usize = 128;

/// The cells of the subject's first generation that belong to escaping ships.
pub(super) fn escaping(subject: &Subject, budget: &Budget) -> Result<Vec<Cell>> {
    let population = subject.at_start().population();
    if population == 0 || population > LONGEST_LIST {
        return Ok(Vec::new());
    }
    budget.check(population as usize * BYTES_PER_CELL, WORK)?;
    let Some(points) = listed(&subject.start) else { return Ok(Vec::new()) };
    let span = (SURVEYED_CELLS / population).clamp(*SPANS.start(), *SPANS.end());
    let survey = Survey::take(subject, &points, 0, span)?;

    let mut ships = ships_with_a_clear_course(&survey);
    follow(&survey, &mut ships, budget)?;
    ships.retain(|ship| ship.alone_since <= survey.generation);
    if !survey.is_settled {
        keep_those_ahead(&survey, &mut ships);
    }
    let from_the_start = ships.iter().filter(|ship| ship.alone_since == 0);
    Ok(from_the_start.flat_map(|ship| ship.object.at(0)).collect())
}

struct Leaving<'a> {
    object: &'a Object,
    /// The generation from which it has been seen with nothing else within reach.
    alone_since: u64,
}

/// The ships that, after the generations of the survey, come no closer to any object than in them.
fn ships_with_a_clear_course<'a>(survey: &'a Survey) -> Vec<Leaving<'a>> {
    let mut on_course = survey.on_course.clone();
    on_course.sort_unstable();
    let is_safe = |object: &&Object| {
        object.at(survey.generation).all(|cell| on_course.binary_search(&cell).is_err())
    };
    survey
        .objects
        .chunk_by(|a, b| a.velocity() == b.velocity())
        .filter(|fleet| !fleet[0].motion.is_stationary())
        .filter(|fleet| survey.is_settled || common_period(*fleet) <= survey.span)
        .flatten()
        .filter(is_safe)
        .map(|object| Leaving { object, alone_since: 0 })
        .collect()
}

/// Runs the pattern through the generations of the survey, and notes since when each ship is alone.
fn follow(survey: &Survey, ships: &mut [Leaving], budget: &Budget) -> Result<()> {
    if ships.is_empty() {
        return Ok(());
    }
    let mut run = survey.subject.run()?;
    for generation in 0..=survey.generation + survey.span {
        let cells = run.cells_at(generation)?;
        budget.check(cells.population().saturating_u64() as usize * size_of::<Cell>(), WORK)?;
        let all = listed(&cells).unwrap_or_default();
        for ship in &mut *ships {
            let own: Vec<_> = ship.object.at(generation).collect();
            if !is_alone(&own, &all, survey.subject.rule()) {
                ship.alone_since = generation + 1;
            }
        }
    }
    Ok(())
}

/// Whether the cells `own` are among `all`, with no other within reach. Both are sorted.
fn is_alone(own: &[Cell], all: &[Cell], rule: &Rule) -> bool {
    let Some(corners) = corners(own) else { return false };
    // On a tube, what is near may be across the seam.
    let ways = Lattice::of(rule.board()).into_iter().flat_map(Lattice::ways_round);
    let mut found = 0;
    for (dx, dy) in ways.flat_map(|(_, (x, y))| [(x, y), (-x, -y)]).chain([(0, 0)]) {
        for cell in near_box(all, corners.map(|corner| moved(corner, (dx, dy))), rule.reach()) {
            if own.binary_search(&cell).is_ok() {
                found += usize::from((dx, dy) == (0, 0));
            } else if is_near(own, moved(cell.at, (-dx, -dy)), rule.reach()) {
                return false;
            }
        }
    }
    found == own.len()
}

/// The ships that keep up with one front, and how far the front has been pushed.
struct PushedFront {
    front: Front,
    depth: Option<i64>,
    /// The clearance and the index of each ship that is still ahead, the nearest last.
    ahead: Vec<(Int, usize)>,
}

/// Keeps the largest set of ships that are each ahead of a front drawn around all other cells.
fn keep_those_ahead(survey: &Survey, ships: &mut Vec<Leaving>) {
    let now = survey.generation;
    let mut fronts_left = vec![0; ships.len()];
    let mut fronts = Vec::new();
    for front in Front::all(survey.subject, now) {
        let mut ahead = Vec::new();
        for (index, Leaving { object, .. }) in ships.iter().enumerate() {
            if front.is_matched_by(object.motion) {
                let depths = |age| object.at(now + age).map(|cell| front.direction.depth(cell.at));
                let tail = |age| depths(age).fold(i64::MAX, i64::min).into();
                ahead.push((front.clearance(object.motion, tail), index));
                fronts_left[index] += 1;
            }
        }
        sort_by_key(&mut ahead, |(clearance, _)| -clearance);
        fronts.push(PushedFront { front, depth: None, ahead });
    }

    let leading = ships.iter().zip(&fronts_left).filter(|&(_, &left)| left > 0);
    let mut leading: Vec<_> = leading.flat_map(|(ship, _)| ship.object.at(now)).collect();
    leading.sort_unstable();
    let objects = survey.objects.iter().flat_map(|object| object.at(now));
    let mut joining: Vec<_> = objects.filter(|cell| leading.binary_search(cell).is_err()).collect();
    joining.extend(&survey.active);

    // Each ship that all its fronts can reach joins the rest, which may push them farther.
    while !joining.is_empty() {
        let joined = std::mem::take(&mut joining);
        for PushedFront { front, depth, ahead } in &mut fronts {
            *depth = joined.iter().map(|cell| front.direction.depth(cell.at)).max().max(*depth);
            let is_reached = |ship: &mut (Int, usize)| depth.is_some_and(|depth| ship.0 < depth);
            while let Some((_, index)) = ahead.pop_if(is_reached) {
                fronts_left[index] -= 1;
                if fronts_left[index] == 0 {
                    joining.extend(ships[index].object.at(now));
                }
            }
        }
    }
    let mut fronts_left = fronts_left.into_iter();
    ships.retain(|_| fronts_left.next() > Some(0));
}
