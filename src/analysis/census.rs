//! Names the objects of a survey, and counts or lists them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::identity::{Identity, canonical, remembered_or};
use super::report::{CensusEntry, SettledObject};
use super::subject::Subject;
use super::survey::Survey;
use super::torus;
use crate::error::Result;
use crate::geometry::Rect;
use crate::objects::{Cell, corners, evolution, seen_from, splits};
use crate::ships::{Motion, Object};
use crate::sort::sort_by_key;

/// How many there are of each sort of object.
pub(super) type Counts = BTreeMap<Arc<Identity>, u64>;

pub(super) fn of(survey: &Survey) -> Result<Vec<CensusEntry>> {
    count(survey).map(entries)
}

pub(super) fn count(survey: &Survey) -> Result<Counts> {
    let mut counts = Counts::new();
    each_piece(survey, &mut |object| {
        *counts.entry(identity(survey.subject, object)?).or_insert(0) += 1;
        Ok(())
    })?;
    Ok(counts)
}

/// Visits each object, or its pieces if it has several. A boundary alone is no object.
pub(super) fn each_piece(
    survey: &Survey,
    visit: &mut dyn FnMut(&Object) -> Result<()>,
) -> Result<()> {
    let mut visit = |object: &Object| {
        let is_boundary =
            object.phases.iter().flatten().all(|cell| survey.subject.is_boundary(cell));
        if is_boundary { Ok(()) } else { visit(object) }
    };
    for object in &survey.objects {
        match survey.may_split.then(|| pieces(survey.subject, object)).transpose()?.flatten() {
            Some(pieces) => pieces.iter().try_for_each(&mut visit)?,
            None => visit(object)?,
        }
    }
    Ok(())
}

/// The most pieces that an object can be split into, if that is several. Of equally good ways the one
/// with the least codes is taken, so that the place, phase and orientation play no part.
fn pieces(subject: &Subject, object: &Object) -> Result<Option<Vec<Object>>> {
    let (rule, parity) = (subject.rule(), subject.parity(object.since));
    let go_on = || subject.check_cancelled();
    let Some(splits) = splits(&object.phases[0], (rule, parity), object.motion.period, &go_on)?
    else {
        return Ok(None);
    };
    let mut pieces = Vec::new();
    for cells in splits.pieces {
        let mut later = evolution(&cells, rule, parity);
        let board = (rule.board(), rule.alternates());
        let piece = Object::recognise((cells, object.since), board, |_| later.next());
        let piece = piece.expect("a piece comes back when the whole does");
        pieces.push((identity(subject, &piece)?, Some(piece)));
    }
    let codes = |way: &Vec<usize>| {
        let mut codes: Vec<_> = way.iter().map(|&at| pieces[at].0.clone()).collect();
        sort_by_key(&mut codes, Arc::clone);
        codes
    };
    let way = splits.ways.into_iter().min_by_key(codes);
    Ok(way.map(|way| way.into_iter().filter_map(|at| pieces[at].1.take()).collect()))
}

/// The commonest first, and then in order of name and code.
pub(super) fn entries(counts: Counts) -> Vec<CensusEntry> {
    let mut census: Vec<_> =
        counts.into_iter().map(|(identity, count)| CensusEntry { identity, count }).collect();
    sort_by_key(&mut census, |entry| (Reverse(entry.count), entry.name().is_none()));
    census
}

/// Each object as it is at `generation`, in reading order.
pub(super) fn placed(survey: &Survey, generation: u64) -> Result<Vec<SettledObject>> {
    let (subject, mut placed) = (survey.subject, Vec::new());
    each_piece(survey, &mut |object| {
        let cells = torus::unwrapped(&subject.cells_of(object, generation), subject.board());
        let [(left, top), (right, bottom)] = corners(&cells).unwrap_or_default();
        let (x, y) = (&subject.origin.0 + left, &subject.origin.1 + top);
        placed.push(SettledObject {
            identity: identity(subject, object)?,
            bounds: Rect::new(x, y, right - left + 1, bottom - top + 1),
            motion: own_motion(subject, object),
        });
        Ok(())
    })?;
    sort_by_key(&mut placed, |object| (object.bounds.y().clone(), object.bounds.x().clone()));
    Ok(placed)
}

fn identity(subject: &Subject, object: &Object) -> Result<Arc<Identity>> {
    let phases = (object.since..).zip(&object.phases);
    // It is remembered by its least phase, which is the same in whichever phase it is met.
    let size = |generation, phase: &[Cell]| (subject.is_inverted(generation), phase.len());
    let least = phases.clone().min_by(|&(a_age, a), &(b_age, b)| {
        let by_size = size(a_age, a).cmp(&size(b_age, b));
        by_size.then_with(|| seen_from(a, a[0].at).cmp(seen_from(b, b[0].at)))
    });
    let (generation, phase) = least.expect("an object has a phase");
    remembered_or(subject, phase, generation, || {
        let motion = own_motion(subject, object);
        let population = subject.cells_of(object, object.since).len();
        let phases = phases.map(|(generation, phase)| Ok((generation, phase.clone())));
        canonical(subject, motion, &population.into(), &mut phases.take(motion.period as usize))
    })
}

/// A ship that circles a torus has been followed as an oscillator, all the way round. This gives
/// it back its own period and displacement.
fn own_motion(subject: &Subject, object: &Object) -> Motion {
    let mut later =
        (0..).zip(&object.phases).skip(1).filter(|&(age, _)| subject.allows_period(age));
    let lap = later.find_map(|(period, phase)| {
        let shift = torus::travel(&object.phases[0], phase, subject.board())?;
        Some(Motion { period, shift }).filter(|motion| !motion.is_faster_than_light(subject.rule()))
    });
    lap.unwrap_or(object.motion)
}
