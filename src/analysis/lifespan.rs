//! The first generation at which a pattern had settled or died out.

use std::cmp::Reverse;

use super::log::RunLog;
use super::survey::Survey;
use crate::error::Result;
use crate::int::Int;
use crate::objects::evolution;
use crate::pattern::Cells;
use crate::ships::{Encounters, Generations, Object, all_at, population_at};
use crate::sort::sort_by_key;

/// This many generations are tried in turn, in one engine, before a bisection that loads an engine
/// for each probe. It is the longest gap between two looks of the search, up to generation 65,536.
const TRIED_IN_TURN: u64 = 64;

/// The first generation with no cells but so many `boundaries`, of a pattern that had none at the latest look.
pub(super) fn of_dead(log: &RunLog, boundaries: u64) -> Result<u64> {
    let mut lifespan = log.after_last_look_where(|_, population| population > boundaries);
    let mut run = log.rerun_before(lifespan)?;
    while run.population_at(lifespan)? > Int::from(boundaries) {
        lifespan += 1;
    }
    Ok(lifespan)
}

/// The first generation from which the pattern is exactly the objects of a settled survey.
pub(super) fn of_settled(log: &RunLog, settled: &Survey) -> Result<u64> {
    // The pattern had not settled while its population differed from that of its final objects.
    let differs =
        |generation, population| population != population_at(&settled.objects, generation);
    let first = a_first_match(log, settled, log.after_last_look_where(differs))?;
    // A ship can come out of a collision just where it would have been without it. Then the cells
    // match before the pattern has settled, and the search starts again after that collision.
    match last_collision(settled, first)? {
        Some(collision) => a_first_match(log, settled, collision + 1),
        None => Ok(first),
    }
}

/// A generation, not before `earliest`, at which the pattern comes to match its final objects run
/// backwards.
fn a_first_match(log: &RunLog, settled: &Survey, earliest: u64) -> Result<u64> {
    let population = |generation| population_at(&settled.objects, generation) as i64;
    let matches = |cells: &Cells, generation| {
        cells.population() == population(generation)
            && settled.subject.list(cells) == Some(all_at(&settled.objects, generation))
    };
    let mut run = log.rerun_before(earliest)?;
    for generation in earliest..=earliest + TRIED_IN_TURN {
        if run.population_at(generation)? == population(generation)
            && matches(&run.cells_at(generation)?, generation)
        {
            return Ok(generation);
        }
    }
    let (mut before, mut after) = (run.snapshot_at(earliest + TRIED_IN_TURN)?, settled.generation);
    drop(run);
    while after > before.generation + 1 {
        let middle = before.after((after - before.generation) / 2)?;
        if matches(&middle.cells, middle.generation) {
            after = middle.generation;
        } else {
            before = middle;
        }
    }
    Ok(before.generation + 1)
}

/// The last generation from `earliest` on at which the final objects would disturb each other.
fn last_collision(settled: &Survey, earliest: u64) -> Result<Option<u64>> {
    let Survey { subject, objects, .. } = settled;
    // Whether some objects, put together, step otherwise than they would apart.
    let collide = |objects: Vec<&Object>, generation| {
        let [before, after] = [generation, generation + 1].map(|at| all_at(objects.clone(), at));
        evolution(&before, subject.rule(), subject.parity(generation)).next() != Some(after)
    };
    let mut waiting = close_calls(settled, earliest)?.into_iter().peekable();
    let (mut current, mut generation) = (Vec::<(usize, Generations)>::new(), settled.generation);
    // Backwards through the generations at which any object is close to another.
    while generation > earliest {
        generation -= 1;
        current.retain(|(_, close)| close.contains(&generation));
        if current.is_empty() {
            let Some((_, close)) = waiting.peek() else { break };
            generation = generation.min(*close.end());
        }
        current.extend(std::iter::from_fn(|| {
            waiting.next_if(|(_, close)| *close.end() >= generation)
        }));
        subject.check_cancelled()?;
        // The close objects alone show every collision, but may also show one that others prevent.
        let close = current.iter().map(|&(number, _)| &objects[number]).collect();
        if collide(close, generation) && collide(objects.iter().collect(), generation) {
            return Ok(Some(generation));
        }
    }
    Ok(None)
}

/// The index of each object that is close to one of another velocity between `earliest` and the
/// survey, with the generations when it is. Those that end last come first.
fn close_calls(settled: &Survey, earliest: u64) -> Result<Vec<(usize, Generations)>> {
    let Survey { subject, objects, generation, .. } = settled;
    let (encounters, mut calls) = (Encounters::new(objects, subject.rule()), Vec::new());
    for number in 0..objects.len() {
        subject.check_cancelled()?;
        encounters
            .each_met(number, earliest..=*generation, &mut |_, met, _| calls.push((number, met)));
        if calls.len() > subject.max_listed_cells() {
            return Err(subject.out_of_memory());
        }
    }
    sort_by_key(&mut calls, |(_, close)| Reverse(*close.end()));
    Ok(calls)
}
