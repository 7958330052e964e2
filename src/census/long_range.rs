//! The shortcut under a rule of longer range, where following an object costs far more than running it.
//!
//! The soup is run in `tiles`, and cut into clusters every so often. It has settled once each is a
//! phase of an object that has been met before, and no two of those ever come within reach.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::kinds::{Kind, Kinds};
use super::slow::{LONGEST_PERIOD, MEMORY, SlowPath};
use crate::engine::{self, Engine, Setup};
use crate::error::{ErrorKind, Result};
use crate::int::Int;
use crate::objects::{Cell, Point, all_moved, clusters, evolution, listed, places, seen_from};
use crate::pattern::Cells;
use crate::rule::Board;
use crate::ships::{Encounters, Object, Phase, population_at};
use crate::sort::sort_by_key;

/// The generations between two looks. A look costs about as much as eight of them.
const STRIDE: u64 = 32;
/// These keep well within the limits of the slow path, which alone decides what is unsettled. By the
/// last generation, an object of any period that is sought has been seen twice in the same phase.
const LAST_GENERATION: u64 = 2 * STRIDE * LONGEST_PERIOD;
const LARGEST_POPULATION: i64 = 2000;
/// The objects are forgotten when their phases have this many cells, which take 6 MB.
const MOST_CELLS_KEPT: usize = 1 << 18;

/// An object that starts at generation 0, and what the analysis counts it as.
struct Known {
    object: Object,
    kinds: Vec<Kind>,
}

pub(super) struct LongRangePath {
    slow: SlowPath,
    setup: Setup,
    /// By the hash of a shape, its object and the number of its phase. `None` if it is no object.
    phases: FxHashMap<u64, Option<(Rc<Known>, usize)>>,
    cells_kept: usize,
}

/// What will become of some objects.
enum Prospect {
    Meeting,
    /// Only the analysis can tell how to count them.
    Unsure,
    Settled,
}

impl LongRangePath {
    pub(super) fn new(slow: SlowPath, setup: Setup) -> Self {
        let setup = Setup { threads: 1, memory: MEMORY as usize / 4, ..setup };
        Self { slow, setup, phases: FxHashMap::default(), cells_kept: 0 }
    }

    /// Lists the objects that a soup leaves in `found`, and gives a generation that its lifespan
    /// does not exceed. `None` leaves the soup to the slow path.
    pub(super) fn run(
        &mut self,
        soup: &Cells,
        kinds: &mut Kinds,
        found: &mut Vec<Kind>,
    ) -> Result<Option<u32>> {
        match self.settle(soup, kinds, found) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(None),
            outcome => outcome,
        }
    }

    fn settle(
        &mut self,
        soup: &Cells,
        kinds: &mut Kinds,
        found: &mut Vec<Kind>,
    ) -> Result<Option<u32>> {
        let (mut stepper, mut seen) =
            (engine::load(Engine::Tiles, soup, &Int::ZERO, &self.setup)?, FxHashSet::default());
        for generation in (1..=LAST_GENERATION / STRIDE).map(|look| look * STRIDE) {
            stepper.advance_to(&generation.into(), &self.setup.stop)?;
            self.slow.require_uninterrupted()?;
            let is_small = stepper.population() <= LARGEST_POPULATION;
            let Some(cells) = is_small.then(|| listed(&stepper.cells())).flatten() else { break };
            let mut placed = Vec::new();
            let envelope = Vec::from_iter(places(&cells));
            for cluster in clusters(&cells, |cell| cell.at, &envelope, self.setup.rule.reach()) {
                let shape = hash(&cluster);
                if !self.phases.contains_key(&shape) && !seen.insert(shape) {
                    self.learn(&cluster, kinds)?;
                }
                let place = |(known, phase): &(Rc<Known>, usize)| {
                    Some((
                        Rc::clone(known),
                        *phase,
                        known.object.phases[*phase].shift_to(&cluster)?,
                    ))
                };
                placed.push(self.phases.get(&shape).and_then(|entry| place(entry.as_ref()?)));
            }
            let Some(placed) = placed.into_iter().collect::<Option<Vec<_>>>() else { continue };
            match self.prospect(&placed, generation, soup) {
                Prospect::Meeting => {}
                Prospect::Unsure => break,
                Prospect::Settled => {
                    found.clear();
                    found.extend(placed.iter().flat_map(|(known, ..)| &known.kinds));
                    return Ok(Some(generation as u32));
                }
            }
        }
        Ok(None)
    }

    /// Notes the phases of a cluster that has been seen twice, or else that it has none.
    fn learn(&mut self, cells: &[Cell], kinds: &mut Kinds) -> Result<()> {
        if self.cells_kept > MOST_CELLS_KEPT {
            (self.phases, self.cells_kept) = Default::default();
        }
        let mut later = evolution(cells, &self.setup.rule, 0).take(LONGEST_PERIOD as usize);
        let fits = |next: &Vec<Cell>| {
            next.len() as i64 <= LARGEST_POPULATION && !self.setup.stop.is_stopped()
        };
        let object = Object::recognise((cells.to_vec(), 0), (Board::INFINITE, false), |_| {
            later.next().filter(fits)
        });
        self.slow.require_uninterrupted()?;
        self.phases.insert(hash(cells), None);
        self.cells_kept += 2;
        if let Some(object) = object
            && let Some(kinds) = self.slow.objects_in(cells.iter().copied().collect(), kinds)?
        {
            let known = Rc::new(Known { object, kinds });
            for (phase, cells) in known.object.phases.iter().enumerate() {
                self.phases.insert(hash(cells), Some((Rc::clone(&known), phase)));
                self.cells_kept += cells.len() + 4;
            }
        }
        Ok(())
    }

    /// For objects that are at this `generation` in these phases, and moved by these shifts.
    fn prospect(
        &self,
        placed: &[(Rc<Known>, usize, Point)],
        generation: u64,
        soup: &Cells,
    ) -> Prospect {
        // Generations are counted from so far before the soup that no object starts before 0.
        let (start, now) = (LONGEST_PERIOD, LONGEST_PERIOD + generation);
        let object = |&(ref known, phase, shift): &(Rc<Known>, usize, Point)| Object {
            since: now - phase as u64,
            phases: known.object.phases.iter().map(|cells| all_moved(cells, shift)).collect(),
            motion: known.object.motion,
        };
        let mut objects: Vec<_> = placed.iter().map(object).collect();
        sort_by_key(&mut objects, Object::velocity);
        let (encounters, mut will_meet) = (Encounters::new(&objects, &self.setup.rule), false);
        for number in 0..objects.len() {
            encounters.each_met(number, now..=u64::MAX, &mut |_, _, _| will_meet = true);
        }
        // The analysis does not split a soup that is periodic from the start.
        let may_be_periodic = soup.population() == population_at(&objects, start) as i64;
        let are_near = (0..objects.len()).any(|number| encounters.neighbours(number).len() > 1);
        match (will_meet, are_near || may_be_periodic) {
            (true, _) => Prospect::Meeting,
            (_, true) => Prospect::Unsure,
            _ => Prospect::Settled,
        }
    }
}

/// Of sorted cells, wherever they are.
fn hash(cells: &[Cell]) -> u64 {
    FxBuildHasher.hash_one(Vec::from_iter(seen_from(cells, cells[0].at)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Rule, SoupSymmetry};

    #[test]
    fn most_soups_take_the_shortcut_and_leave_what_the_analysis_finds() {
        for (rule, soups) in [
            ("Bosco", 60),
            ("R2,C0,M1,S5..9,B7..8,NM", 150),
            ("R2,C3,S5-9,B7-8", 60),
            ("R2,C2,S3-6,B5-6,NN", 60),
        ] {
            let rule: Rule = rule.parse().unwrap();
            let (slow, mut kinds) = (SlowPath::new(&rule, &Options::new()), Kinds::default());
            let mut path = LongRangePath::new(slow.clone(), Options::new().setup(&rule));
            let (mut shortcuts, mut objects) = (0, 0);
            for (index, symmetry) in (0..soups).zip(SoupSymmetry::ALL.iter().cycle()) {
                let (soup, mut found) = (symmetry.soup(&format!("k{index}")), Vec::new());
                let Some(bound) = path.run(&soup.cells, &mut kinds, &mut found).unwrap() else {
                    continue;
                };
                let mut settled = slow.run(soup, &mut kinds).unwrap().expect("it settles");
                found.sort_unstable();
                settled.objects.sort_unstable();
                assert!(
                    found == settled.objects && settled.lifespan <= bound.into(),
                    "{rule} {index}"
                );
                (shortcuts, objects) = (shortcuts + 1, objects + found.len());
            }
            assert!(shortcuts > soups / 2 && objects > 0, "{rule}: {shortcuts}, {objects}");
        }
    }
}
