//! An object's canonical apgcode, as Catagolue has it, and its name.

use std::cell::RefCell;
use std::sync::Arc;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::subject::Subject;
use super::torus::unwrapped;
use crate::error::Result;
use crate::format::{apgcode, names};
use crate::geometry::Transform;
use crate::int::Int;
use crate::objects::{Cell, Point, corners, evolution, seen_from};
use crate::rule::{Board, Rule};
use crate::ships::Motion;

/// A phase is oversized if its bounding box, with a margin of one cell, has more cells than this,
pub(super) const LARGEST_AREA: i64 = 40_000;
/// or if its code is longer than this.
const LONGEST_CODE: usize = 1280;
/// A character of a code stands for at most five cells.
pub(super) const MOST_CELLS: usize = 5 * LONGEST_CODE;

/// Objects of up to this many cells are remembered, and at most this many of their phases. That
/// covers nearly all that soups leave, in a few megabytes.
const MOST_REMEMBERED_CELLS: usize = 128;
const MOST_REMEMBERED: usize = 2048;

/// What an object is called.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Identity {
    pub(super) name: Option<&'static str>,
    pub(super) apgcode: String,
}

/// What a thread has worked out under the rule that it analysed last. A script that analyses many
/// small patterns meets the same few objects again and again.
struct Remembered {
    rule: Rule,
    symmetries: Vec<Transform>,
    /// By whether a phase's background is alive, and its cells as seen from the first of them.
    identities: HashMap<(bool, Vec<Cell>), Arc<Identity>, FxBuildHasher>,
}

impl Remembered {
    fn with<T>(rule: &Rule, work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static REMEMBERED: RefCell<Option<Remembered>> = const { RefCell::new(None) });
        REMEMBERED.with_borrow_mut(|remembered| {
            remembered.take_if(|remembered| remembered.rule != *rule);
            work(remembered.get_or_insert_with(|| Self {
                rule: rule.clone(),
                symmetries: rule.symmetries(),
                identities: HashMap::default(),
            }))
        })
    }
}

/// The identity of the object that has this `phase` at `generation`: as remembered, or else as
/// `identify` finds it.
pub(super) fn remembered_or(
    subject: &Subject,
    phase: &[Cell],
    generation: u64,
    identify: impl FnOnce() -> Result<Identity>,
) -> Result<Arc<Identity>> {
    // Near an edge, the same cells can be another object.
    if subject.board() != Board::INFINITE || phase.len() > MOST_REMEMBERED_CELLS {
        return identify().map(Arc::new);
    }
    let key = (subject.is_inverted(generation), Vec::from_iter(seen_from(phase, phase[0].at)));
    if let Some(known) = Remembered::with(subject.rule(), |all| all.identities.get(&key).cloned()) {
        return Ok(known);
    }
    let identity = Arc::new(identify()?);
    Remembered::with(subject.rule(), |all| {
        if all.identities.len() == MOST_REMEMBERED {
            all.identities.clear();
        }
        all.identities.insert(key, Arc::clone(&identity));
    });
    Ok(identity)
}

/// Chooses among the orientations of an object's phases: the shortest code, then the first.
/// Each phase comes with its generation. Those that are certainly oversized may be left out.
pub(super) fn canonical(
    subject: &Subject,
    motion: Motion,
    population: &Int,
    phases: &mut dyn Iterator<Item = Result<(u64, Vec<Cell>)>>,
) -> Result<Identity> {
    let symmetries = Remembered::with(subject.rule(), |all| all.symmetries.clone());
    let area =
        |[least, most]: [Point; 2]| (most.0 - least.0 + 3).saturating_mul(most.1 - least.1 + 3);
    let mut best: Option<(String, Vec<Cell>)> = None;
    for phase in phases {
        let (generation, mut phase) = subject.check_cancelled().and(phase)?;
        // A code is read as generation 0, so it cannot stand for a phase on a live background.
        if subject.is_inverted(generation) || phase.len() > MOST_CELLS {
            continue;
        }
        phase.retain(|cell| !subject.is_boundary(cell));
        let phase = unwrapped(&phase, subject.board());
        let fits = corners(&phase).map_or(0, area) <= LARGEST_AREA;
        for symmetry in symmetries.iter().filter(|_| fits) {
            let cells: Vec<_> =
                phase.iter().map(|cell| cell.put(symmetry.apply(cell.at.0, cell.at.1))).collect();
            let code =
                apgcode::encode(cells.iter().map(|cell| (cell.at, cell.state)), subject.rule());
            let is_better = |(best, _): &(String, _)| (code.len(), &code) < (best.len(), best);
            if code.len() <= LONGEST_CODE && best.as_ref().is_none_or(is_better) {
                best = Some((code, cells));
            }
        }
    }
    let prefix = match motion.period {
        period if !motion.is_stationary() => format!("q{period}"),
        1 => format!("s{population}"),
        period => format!("p{period}"),
    };
    let Some((code, cells)) = best else {
        return Ok(Identity { name: None, apgcode: format!("ov_{prefix}") });
    };
    let apgcode = format!("x{prefix}_{code}");
    let name = names::name(&apgcode).filter(|_| acts_as_in_life(cells, subject.rule(), motion));
    Ok(Identity { name, apgcode })
}

/// Whether the cells go through the same phases as in Life, whose names they may then bear.
fn acts_as_in_life(mut cells: Vec<Cell>, rule: &Rule, motion: Motion) -> bool {
    if rule.runs_as_life() {
        return true;
    }
    cells.sort_unstable();
    let rules = [rule.clone().with_board(Board::INFINITE), Rule::life()];
    let [here, in_life] =
        rules.map(|rule| evolution(&cells, &rule, 0).take(motion.period as usize));
    here.eq(in_life)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Pattern};

    #[test]
    fn an_identity_is_remembered_wherever_the_object_is_but_only_under_its_rule() {
        let mut identified = 0;
        for (rule, x, expected) in [("B3/S23", 0, 1), ("B3/S23", 9, 1), ("B36/S23", 9, 2)] {
            let pattern = Pattern { rule: rule.parse().unwrap(), ..Pattern::from_cells([(0, 0)]) };
            let identify = || {
                identified += 1;
                Ok(Identity { name: None, apgcode: rule.into() })
            };
            let subject = Subject::new(&pattern, &Options::new());
            let identity =
                remembered_or(&subject, &[(x, 0), (x + 70, 3)].map(Cell::alive), 0, identify)
                    .unwrap();
            assert_eq!((identity.apgcode.as_str(), identified), (rule, expected));
        }
    }

    #[test]
    fn a_row_of_three_with_another_second_phase_is_no_blinker() {
        let (row, motion) = (
            Vec::from([(0, 0), (1, 0), (2, 0)].map(Cell::alive)),
            Motion { period: 2, shift: (0, 0) },
        );
        assert!(acts_as_in_life(row.clone(), &"B36/S23".parse().unwrap(), motion));
        assert!(!acts_as_in_life(row, &"B2i/S01e".parse().unwrap(), motion));
    }
}
