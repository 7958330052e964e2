//! Separates one generation into periodic objects and the rest, and proves that it has settled.
//!
//! The cells are followed for a while, and sorted into groups that evolve independently. A group
//! that repeats is an object. If there is nothing else, the pattern has settled provided that the
//! objects stay independent: neighbours have been seen in every combination of their phases, and no
//! ship is on course for anything.

use rustc_hash::FxHashMap;

use super::subject::{Snapshot, Subject};
use crate::error::Result;
use crate::objects::{Cell, Member, is_near};
use crate::rule::Topology;
use crate::ships::{Encounters, Object, all_at, common_period};
use crate::sort::sort_by_key;

/// The longest period that the first look can find. It covers nearly all that a soup leaves.
pub(super) const FIRST_SPAN: u64 = 8;
/// The longest period that is sought in the output of a gun or a puffer. A Cordership's is 96.
pub(super) const OUTPUT_SPAN: u64 = 256;

/// The cells of one generation, each with its group.
type Frame = Vec<Member>;

/// What one generation is made of.
pub(super) struct Survey<'a> {
    pub(super) subject: &'a Subject,
    pub(super) generation: u64,
    /// The longest period that could be found.
    pub(super) span: u64,
    /// Sorted by velocity.
    pub(super) objects: Vec<Object>,
    /// The cells that belong to no object.
    pub(super) active: Vec<Cell>,
    /// The cells of the objects that are on course for another.
    pub(super) on_course: Vec<Cell>,
    /// When the first of those encounters will be over.
    pub(super) next_encounter: Option<u64>,
    /// Whether the objects are all there is, and go on undisturbed for ever.
    pub(super) is_settled: bool,
    /// Whether an object may be [several pieces](crate::objects::splits).
    pub(super) may_split: bool,
}

impl<'a> Survey<'a> {
    /// Follows the cells of `generation` until they are proved to have settled, or else for up to
    /// twice `span` generations. The survey is of a generation in that stretch.
    pub(super) fn take(
        subject: &'a Subject,
        points: &[Cell],
        generation: u64,
        span: u64,
    ) -> Result<Self> {
        let survey = Self::follow(subject, points, generation, span)?;
        if !survey.is_settled || all_at(&survey.objects, generation) == points {
            return Ok(survey);
        }
        // Objects that were born together on the way are still one group, so look at them afresh.
        let settled = all_at(&survey.objects, survey.generation);
        let afresh = Self::follow(subject, &settled, survey.generation, 2 * survey.span)?;
        Ok(if afresh.is_settled { afresh } else { survey })
    }

    /// As [`Self::take`], unless there are too many cells to list.
    pub(super) fn of(now: &Snapshot<'a>, span: u64) -> Result<Option<Self>> {
        let points = Self::fits(now.subject, now.population()).then(|| now.list()).flatten();
        points.map(|points| Self::take(now.subject, &points, now.generation, span)).transpose()
    }

    /// As [`Self::of`], if it shows that the cells have settled.
    pub(super) fn if_settled(now: &Snapshot<'a>, span: u64) -> Result<Option<Self>> {
        Ok(Self::of(now, span)?.filter(|survey| survey.is_settled))
    }

    /// Whether the next longer survey of the same cells would be cut short by the memory limit.
    pub(super) fn is_longest_that_fits(&self, population: u64) -> bool {
        population.saturating_mul(2 * self.span) > self.subject.max_listed_cells() as u64
    }

    /// Whether the shortest survey of this many cells is within the memory limit.
    pub(super) fn fits(subject: &Subject, population: u64) -> bool {
        population.saturating_mul(FIRST_SPAN + 1) <= subject.max_listed_cells() as u64
    }

    fn follow(subject: &'a Subject, points: &[Cell], start: u64, longest: u64) -> Result<Self> {
        // The first stretch lets sparks die, and the pieces of each object find each other.
        let mut tracker = subject.track(points, start, FIRST_SPAN)?;
        let mut span = FIRST_SPAN;
        loop {
            let mut frames = vec![tracker.cells().to_vec()];
            let mut held = 0;
            while frames.len() as u64 <= span && held <= subject.max_listed_cells() {
                subject.check_cancelled()?;
                tracker.step();
                held += tracker.cells().len();
                frames.push(tracker.cells().to_vec());
            }
            tracker.join_suppressors();
            for frame in &mut frames {
                subject.check_cancelled()?;
                frame.iter_mut().for_each(|cell| cell.group = tracker.group(cell.group));
                frame.sort_unstable_by_key(|cell| (cell.group, cell.at));
            }
            let mut survey = Self::of_frames(subject, frames, start + span)?;
            survey.may_split = tracker.has_joined_three;
            span *= 2;
            if survey.is_settled || span > longest || held > subject.max_listed_cells() / 2 {
                return Ok(survey);
            }
        }
    }

    /// Each frame is sorted by group.
    fn of_frames(subject: &'a Subject, frames: Vec<Frame>, generation: u64) -> Result<Self> {
        let (rule, span) = (subject.rule(), frames.len() as u64 - 1);
        let board = (rule.board(), rule.alternates());
        let (mut objects, mut active) = (Vec::new(), Vec::new());
        for group in frames[0].chunk_by(|a, b| a.group == b.group).map(|cells| cells[0].group) {
            subject.check_cancelled()?;
            let phase = |frame: &Frame| {
                let [start, end] =
                    [group, group + 1].map(|at| frame.partition_point(|cell| cell.group < at));
                frame[start..end].iter().map(Member::cell).collect::<Vec<_>>()
            };
            let next = |phases: &[_]| frames.get(phases.len()).map(phase);
            match Object::recognise((phase(&frames[0]), generation), board, next) {
                Some(object) => objects.push(object),
                None => active.extend(phase(&frames[0])),
            }
        }
        drop(frames);
        sort_by_key(&mut objects, Object::velocity);

        let (encounters, end) = (Encounters::new(&objects, rule), generation + span);
        let (mut on_course, mut next_encounter) = (Vec::new(), None::<u64>);
        for (number, object) in objects.iter().enumerate() {
            subject.check_cancelled()?;
            let mut will_meet = false;
            // After one encounter, only those matter that may be over sooner than any yet.
            encounters.each_met(number, end..=u64::MAX, &mut |_, met, sought| {
                let over = next_encounter.map_or(*met.end(), |over| over.min(*met.end()));
                (will_meet, next_encounter, *sought) = (true, Some(over), end..=over);
            });
            on_course.extend(object.at(generation).filter(|_| will_meet));
        }
        let is_settled = active.is_empty()
            && next_encounter.is_none()
            && neighbours_repeat_within(subject, &objects, &encounters, span)?;
        Ok(Self {
            subject,
            generation,
            span,
            objects,
            active,
            on_course,
            next_encounter,
            is_settled,
            may_split: false,
        })
    }
}

/// Whether `span` generations show each object with its neighbours in all their joint phases.
///
/// Only cells that change add phases. So a still life is no one's neighbour here, and nor are two
/// oscillators whose boxes overlap while their rotors are out of reach.
fn neighbours_repeat_within(
    subject: &Subject,
    objects: &[Object],
    encounters: &Encounters,
    span: u64,
) -> Result<bool> {
    let has_seams = subject.board().topology() != Topology::Plane;
    let joint_period = |near: &[usize]| common_period(near.iter().map(|&at| &objects[at]));
    let (mut rotors, mut numbers) = (FxHashMap::default(), 0..0);
    for fleet in objects.chunk_by(|a, b| a.velocity() == b.velocity()) {
        numbers = numbers.end..numbers.end + fleet.len();
        if common_period(fleet) <= span {
            continue;
        }
        for (object, number) in
            fleet.iter().zip(numbers.clone()).filter(|(object, _)| object.motion.period > 1)
        {
            subject.check_cancelled()?;
            let mut near = encounters.neighbours(number);
            if joint_period(&near) > span && object.motion.is_stationary() && !has_seams {
                let own = object.rotor();
                near.retain(|&other| {
                    let other = &*rotors.entry(other).or_insert_with(|| objects[other].rotor());
                    let (few, many) =
                        if own.len() < other.len() { (&own, other) } else { (other, &own) };
                    few.iter().any(|cell| is_near(many, cell.at, subject.rule().reach()))
                });
            }
            if joint_period(&near) > span {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Pattern};

    #[test]
    fn oscillators_whose_rotors_are_apart_need_no_joint_period() {
        // A figure eight, and a row that becomes a pentadecathlon. Their joint period is 120.
        let figure_eight = (0..18).map(|at| (at % 3 + at / 9 * 3, at / 3));
        let pattern = Pattern::from_cells(figure_eight.chain((11..21).map(|x| (x, -7))));
        let subject = Subject::new(&pattern, &Options::new());
        let survey = Survey::of(&subject.at_start().after(30).unwrap(), 32).unwrap().unwrap();
        assert_eq!(Encounters::new(&survey.objects, subject.rule()).neighbours(0), [0, 1]);
        assert!(survey.objects.len() == 2 && survey.is_settled);
    }
}
