//! That a check can fail, and says where.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::*;
use crate::host::Instant;
use crate::limits::StopCondition;
use crate::pattern::Operation;
use crate::rule::Rule;

const WITNESSES: [Engine; 2] = [Engine::Sparse, Engine::Dense];

fn r_pentomino() -> Pattern {
    Pattern::from_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])
}

/// `sparse`, which shows the cell (-40, 7) wrongly after a move from one generation to another for
/// which `fails` is true.
struct Faulty {
    sound: Box<dyn Stepper>,
    fails: fn(&Int, &Int) -> bool,
    has_failed: bool,
}

impl Stepper for Faulty {
    fn engine(&self) -> Engine {
        Engine::Tiles
    }

    fn generation(&self) -> &Int {
        self.sound.generation()
    }

    fn advance_to(&mut self, target: &Int, stop: &StopCondition) -> Result<()> {
        self.has_failed |= (self.fails)(self.generation(), target);
        self.sound.advance_to(target, stop)
    }

    fn cells(&self) -> Cells {
        let wrong = self.has_failed.then_some((-40, 7)).into_iter().collect();
        self.sound.cells().combined(Operation::Mismatch, &wrong)
    }
}

fn check_faulty(fails: fn(&Int, &Int) -> bool) -> CheckReport {
    let load = |engine, cells: &Cells, generation: &Int, setup: &Setup| {
        let sound = engine::load(Engine::Sparse, cells, generation, setup)?;
        let faulty = engine == Engine::Tiles;
        Ok(if faulty { Box::new(Faulty { sound, fails, has_failed: false }) } else { sound })
    };
    let check = Check::new().engines([Engine::Sparse, Engine::Dense, Engine::Tiles]);
    check.run_with(&r_pentomino(), 60.into(), &load).unwrap()
}

#[test]
fn a_faulty_engine_is_caught_at_its_generation_and_cell() {
    let report = check_faulty(|_, to| *to >= 37);
    let difference = report.difference().unwrap();
    assert!(!report.agree() && *report.generations() == 37 && *difference.generation() == 37);
    assert_eq!(difference.engines(), [Engine::Sparse, Engine::Tiles]);
    assert_eq!(difference.cells(), [(Int::from(-40), Int::from(7))]);
    assert_eq!(
        difference.to_string(),
        "`sparse` and `tiles` differ at generation 37, in 1 cell: (-40, 7)"
    );
}

#[test]
fn a_fault_that_shows_only_in_jumps_is_caught() {
    let message = |fails| check_faulty(fails).difference().unwrap().to_string();
    assert!(message(|from, to| to - from == 7).contains("21, after `tiles` jumped 7 generations"));
    assert!(message(|from, to| to - from > 50).contains("60, after `tiles` jumped 60 generations"));
    assert!(check_faulty(|_, _| false).agree());
}

#[test]
fn the_border_generation_is_when_the_edge_first_matters() {
    let border = |rule: &str, generations: i64| {
        let glider = Pattern::from_cells([(0, -2), (1, -1), (-1, 0), (0, 0), (1, 0)]);
        let pattern = Pattern { rule: rule.parse().unwrap(), ..glider };
        let report = Check::new().engines(WITNESSES).run(&pattern, generations).unwrap();
        assert!(report.agree() && *report.generations() == generations);
        report.border_generation().cloned()
    };
    assert_eq!(border("Life:P3,4", 8), Some(3.into()));
    assert_eq!(border("Life:P3,4", 2), None);
    assert_eq!(border("Life", 8), None);
}

#[test]
fn the_default_is_every_engine_that_can_run_the_board() {
    use Engine::{Auto, Dense, HashLife, Packed, Sparse, Tiles};
    let engines = |rule: &str| Check::new().engines_for(&rule.parse::<Rule>().unwrap());
    assert_eq!(engines("Life").unwrap(), [Sparse, Dense, Tiles, HashLife, Auto]);
    assert_eq!(engines("Life:T8").unwrap(), [Sparse, Dense, Packed]);
    assert_eq!(engines("Life:T0,8").unwrap(), [Sparse, Dense, Auto]);
}

#[test]
fn a_check_that_cannot_be_made_is_an_error_and_not_an_agreement() {
    let failure =
        |check: Check, generations: i64| check.run(&r_pentomino(), generations).unwrap_err().kind();
    let of = |engines: &[Engine]| Check::new().engines(engines.iter().copied());
    assert_eq!(failure(of(&[]), 5), ErrorKind::Invalid);
    assert_eq!(failure(of(&[Engine::Dense; 2]), 5), ErrorKind::Invalid);
    assert_eq!(failure(of(&[Engine::Dense, Engine::Packed]), 5), ErrorKind::Unsupported);
    assert_eq!(failure(of(&WITNESSES), -1), ErrorKind::Invalid);
    for (options, kind) in [
        (Options::new().deadline(Instant::now()), ErrorKind::TimedOut),
        (Options::new().cancel_flag(Arc::new(AtomicBool::new(true))), ErrorKind::Cancelled),
        (Options::new().memory(50_000), ErrorKind::OutOfMemory),
    ] {
        assert_eq!(failure(of(&WITNESSES).options(options), 1000), kind);
    }
}

#[test]
fn all_engines_agree_on_the_r_pentomino() {
    let report = Check::new().run(&r_pentomino(), 1200).unwrap();
    assert_eq!(report.difference(), None);
    assert!(report.engines().len() == 5 && *report.generations() == 1200);
}
