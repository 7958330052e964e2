//! `auto` on the infinite board: a standing contest between `tiles` and `hashlife`.
//!
//! One of them is the champion and does the work. From time to time the other is given a copy of
//! the cells and a short trial, and takes over if it goes faster. Each trial is longer than the
//! last, and waits until the champion has run many times as long, so trials take a bounded share.

use std::time::{Duration, Instant};

use super::meter::Meter;
use crate::engine::hashlife::HashLife;
use crate::engine::kind::Engine;
use crate::engine::stepper::{Setup, Stepper, Watch};
use crate::engine::tiles::Tiles;
use crate::error::Result;
use crate::geometry::Rect;
use crate::int::Int;
use crate::pattern::Cells;

/// The champion runs this many times as long as a lost trial took.
const PATIENCE: f64 = 10.0;
/// The shortest trial, in seconds.
const SHORTEST_TRIAL: f64 = 0.3e-3;
/// `tiles` cannot go faster than this, in generations a second, with anything awake.
const TOP_TILES_RATE: f64 = 4e7;

enum Contestant {
    Tiles(Box<Tiles>),
    HashLife(Box<HashLife>),
}

struct Runner {
    engine: Contestant,
    meter: Meter,
}

pub(in crate::engine) struct Unbounded {
    setup: Setup,
    champion: Runner,
    /// The other engine: on trial, or ahead after a lost one, or `hashlife` keeping its results.
    rival: Option<Runner>,
    turn: Turn,
    /// Seconds for which the champion has run since the last trial, or the rival in this one.
    spent: f64,
    /// Seconds for which the champion has run since it won.
    reign: f64,
}

#[derive(Clone, Copy)]
enum Turn {
    Champion { seconds: f64 },
    Rival { seconds: f64 },
}

impl Contestant {
    fn load(engine: Engine, cells: &Cells, generation: &Int, setup: &Setup) -> Result<Self> {
        Ok(match engine {
            Engine::Tiles => Self::Tiles(Box::new(Tiles::load(cells, generation, setup)?)),
            _ => Self::HashLife(Box::new(HashLife::load(cells, generation, setup)?)),
        })
    }

    fn stepper(&self) -> &dyn Stepper {
        match self {
            Self::Tiles(tiles) => &**tiles,
            Self::HashLife(hashlife) => &**hashlife,
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Tiles(tiles) => tiles.bytes(),
            Self::HashLife(hashlife) => hashlife.bytes(),
        }
    }
}

impl Runner {
    fn new(engine: Contestant) -> Self {
        Self { engine, meter: Meter::default() }
    }

    fn generation(&self) -> &Int {
        self.engine.stepper().generation()
    }

    /// Runs for about `seconds`, or one step of `hashlife`, and returns the seconds taken.
    fn run(&mut self, target: &Int, watch: &Watch, seconds: f64, memory: usize) -> Result<f64> {
        let (started, before) = (Instant::now(), self.generation().clone());
        let watch = watch.pausing_by(started + Duration::from_secs_f64(seconds.clamp(0.0, 1.0)));
        match &mut self.engine {
            Contestant::Tiles(tiles) => {
                tiles.set_memory(memory);
                tiles.advance_to(target, &watch)?;
            }
            Contestant::HashLife(hashlife) => {
                hashlife.set_memory(memory);
                hashlife.advance_to(&(hashlife.next_step(target) + &before), &watch)?;
            }
        }
        let taken = started.elapsed().as_secs_f64();
        self.meter.record(&(self.generation() - before), taken);
        Ok(taken)
    }
}

/// The engine that is not `engine`.
fn other(engine: Engine) -> Engine {
    if engine == Engine::Tiles { Engine::HashLife } else { Engine::Tiles }
}

/// About how many seconds it takes to load `cells` into `tiles`.
fn seconds_to_tile(cells: &Cells) -> f64 {
    let tree = cells.tree();
    tree.occupied_squares(4) as f64 * 0.2e-6 + tree.occupied_squares(8) as f64 * 15e-6
}

impl Unbounded {
    pub(in crate::engine) fn load(cells: &Cells, generation: &Int, setup: &Setup) -> Result<Self> {
        // Tiles start at full speed, unless the pattern is far larger laid out than as a tree.
        let first = match seconds_to_tile(cells) < 1e-3 + cells.tree().node_count() as f64 * 0.5e-6
        {
            true => Engine::Tiles,
            false => Engine::HashLife,
        };
        let load = |engine| Contestant::load(engine, cells, generation, setup);
        let engine = load(first).or_else(|_| load(other(first)));
        let champion = Runner::new(engine.map_err(|_| setup.out_of_memory(Engine::Auto))?);
        let trial = SHORTEST_TRIAL + cells.tree().node_count() as f64 * 0.1e-6;
        Ok(Self {
            setup: setup.clone(),
            champion,
            rival: None,
            turn: Turn::Champion { seconds: PATIENCE * trial },
            spent: 0.0,
            reign: 0.0,
        })
    }

    /// The engine that has got furthest.
    fn front(&self) -> &dyn Stepper {
        let ahead =
            self.rival.as_ref().filter(|rival| rival.generation() > self.champion.generation());
        ahead.unwrap_or(&self.champion).engine.stepper()
    }

    fn memory_beside(&self, runner: Option<&Runner>) -> usize {
        self.setup.memory.saturating_sub(runner.map_or(0, |runner| runner.engine.bytes()))
    }

    fn take_turn(&mut self, target: &Int, watch: &Watch) -> Result<()> {
        match self.turn {
            Turn::Champion { seconds } if self.spent >= seconds => self.start_trial(target),
            Turn::Champion { seconds } => {
                let memory = self.memory_beside(self.rival.as_ref());
                let slice = (seconds - self.spent).min(seconds / 4.0);
                match self.champion.run(target, watch, slice, memory) {
                    Ok(taken) => {
                        (self.spent, self.reign) = (self.spent + taken, self.reign + taken)
                    }
                    Err(_) => return self.recover(),
                }
                self.drop_spent_rival();
            }
            Turn::Rival { seconds } => {
                let (memory, slice) = (
                    self.memory_beside(Some(&self.champion)),
                    (seconds - self.spent).min(seconds / 4.0),
                );
                let taken = self
                    .rival
                    .as_mut()
                    .and_then(|rival| rival.run(target, watch, slice, memory).ok());
                self.spent += taken.unwrap_or(seconds);
                self.judge_trial(seconds);
            }
        }
        Ok(())
    }

    fn start_trial(&mut self, target: &Int) {
        let (started, seconds) =
            (Instant::now(), (self.reign / PATIENCE / 2.0).max(SHORTEST_TRIAL));
        let rate = self.champion.meter.rate();
        let ends_soon = (target - self.generation()).to_f64() < rate * seconds;
        let challenger = other(self.champion.engine.stepper().engine());
        let hopeless = challenger == Engine::Tiles && rate > TOP_TILES_RATE;
        let is_behind = self.champion.generation() < self.generation();
        let _ = ends_soon;
        let entered = !hopeless && !is_behind && self.enter(challenger, seconds);
        self.spent = started.elapsed().as_secs_f64();
        self.turn = Turn::Rival { seconds: seconds + self.spent };
        if !entered {
            self.end_trial(seconds);
        }
    }

    /// Gives the cells to the rival, if it can take them in about `seconds`.
    fn enter(&mut self, challenger: Engine, seconds: f64) -> bool {
        let (cells, generation) = (self.front().cells(), self.generation().clone());
        let setup =
            Setup { memory: self.memory_beside(Some(&self.champion)), ..self.setup.clone() };
        let engine = match self.rival.take().map(|rival| rival.engine) {
            Some(Contestant::HashLife(mut hashlife)) => {
                hashlife.set_memory(setup.memory);
                hashlife.replace(&cells, &generation).map(|()| Contestant::HashLife(hashlife)).ok()
            }
            _ if challenger == Engine::Tiles && seconds_to_tile(&cells) > seconds => None,
            _ => Contestant::load(challenger, &cells, &generation, &setup).ok(),
        };
        self.rival = engine.map(Runner::new);
        self.rival.is_some()
    }

    fn judge_trial(&mut self, seconds: f64) {
        match &mut self.rival {
            Some(rival) if rival.meter.rate() > 1.25 * self.champion.meter.rate() => {
                std::mem::swap(rival, &mut self.champion);
                self.reign = 0.0;
                self.end_trial(seconds);
            }
            _ if self.spent >= seconds => self.end_trial(seconds),
            _ => {}
        }
    }

    fn end_trial(&mut self, seconds: f64) {
        self.turn = Turn::Champion { seconds: PATIENCE * self.spent.max(seconds) };
        self.spent = 0.0;
    }

    /// Frees a rival that has fallen behind, unless it has results to keep, in little memory.
    fn drop_spent_rival(&mut self) {
        self.rival.take_if(|rival| {
            let is_useful = matches!(rival.engine, Contestant::HashLife(_))
                && rival.engine.bytes() <= self.setup.memory / 4;
            !is_useful && rival.generation() <= self.champion.generation()
        });
    }

    /// The champion has run out of memory: frees the rival's, or else tries the other engine.
    fn recover(&mut self) -> Result<()> {
        if let Some(rival) = self.rival.take() {
            if rival.generation() > self.champion.generation() {
                self.champion = rival;
            }
            return Ok(());
        }
        Err(self.setup.out_of_memory(Engine::Auto))
    }
}

impl Stepper for Unbounded {
    fn engine(&self) -> Engine {
        self.front().engine()
    }

    fn generation(&self) -> &Int {
        self.front().generation()
    }

    fn advance_to(&mut self, target: &Int, watch: &Watch) -> Result<()> {
        while self.generation() < target {
            self.take_turn(target, watch)?;
            if watch.is_due() {
                break;
            }
        }
        Ok(())
    }

    fn cells(&self) -> Cells {
        self.front().cells()
    }

    fn population(&self) -> Int {
        self.front().population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.front().bounds()
    }
}
