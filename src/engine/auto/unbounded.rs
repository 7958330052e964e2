//! The race between `tiles` and `hashlife` on the infinite board. This holds the engines and the
//! clock, takes the readings, and does as the [`Schedule`] says.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::entrant::Entrant;
use super::schedule::{Change, Readings, Schedule, Turn};
use super::speed::{Speed, counted};
use super::startup;
use crate::engine::kind::Engine;
use crate::engine::stepper::{Parked, Setup, Stepper};
use crate::error::Result;
use crate::host::{Instant, Workers};
use crate::int::Int;
use crate::limits::StopCondition;
use crate::pattern::Cells;

/// A soup's population has fallen below the first share of its peak, which a machine's does not, and
/// below the second of what it was at the last look, which that of ash does not.
const SHRINKING: [f64; 2] = [0.95, 0.99];
/// The seconds of loading from which the rival starts meanwhile: ten times what its thread costs.
const LONG_LOAD: f64 = 1e-3;
/// A soup of fewer cells ends within milliseconds, and has no use for a second thread.
const LARGE_SOUP: f64 = 20_000.0;
/// A rival is far behind if the leader has come this many times as far. The pattern has changed if the
/// leader has become this many times as fast. Either is well beyond the noise.
const FAR: f64 = 4.0;
/// The bytes that `hashlife` may use as the rival, unless the leader uses more: those of any run, and
/// those for each second of it. Left alone, it would fill hundreds of megabytes a second.
const RIVAL_BYTES: [f64; 2] = [40e6, 32e6];

pub(in crate::engine) struct Unbounded {
    setup: Setup,
    /// The part of the memory limit that the engines can use.
    memory: usize,
    leader: Entrant,
    /// `None` if only one engine runs the rule.
    rival: Option<Entrant>,
    schedule: Schedule,
    /// The first cells, for a rival that starts soon. It then runs just as it would have alone.
    first: Option<Parked>,
    start: Int,
    /// Whether a target has been reached, so that the run is likely to go on after the next one too.
    is_resumed: bool,
    /// The generation of the cells that the rival was given, and the leader's first speed since then.
    copied: Int,
    rate_when_copied: Option<f64>,
    trend: Trend,
    /// The thread on which the rival runs.
    helper: Workers,
}

/// The population at the last look.
#[derive(Default)]
struct Trend {
    /// In seconds of the run.
    looked: f64,
    population: f64,
    peak: f64,
    is_shrinking: bool,
}

impl Unbounded {
    pub(in crate::engine) fn load(cells: &Cells, generation: &Int, setup: &Setup) -> Result<Self> {
        let first = Parked { cells: cells.clone(), generation: generation.clone() };
        let seconds = startup::seconds(cells.tree());
        let mut engines = [Engine::HashLife, Engine::Tiles];
        if Engine::Tiles.runs(&setup.rule) && seconds(Engine::Tiles) < seconds(Engine::HashLife) {
            engines.reverse();
        }
        let [mut leader, rival] = engines.map(|engine| Entrant::new(engine, seconds(engine)));
        leader.enter(first.clone());
        let rival = rival.engine.runs(&setup.rule).then_some(rival);
        let mut auto = Self {
            setup: setup.clone(),
            memory: setup.memory,
            leader,
            first: rival.is_some().then_some(first),
            rival,
            schedule: Schedule::new(),
            start: generation.clone(),
            is_resumed: false,
            copied: generation.clone(),
            rate_when_copied: None,
            trend: Trend::default(),
            helper: Workers::new(1),
        };
        let is_slow_to_load =
            auto.leader.engine == Engine::Tiles && auto.leader.startup > LONG_LOAD;
        if is_slow_to_load
            && setup.threads > 1
            && is_repetitive(seconds(Engine::Tiles), seconds(Engine::HashLife))
        {
            auto.schedule.begin_stint();
            auto.copy(f64::INFINITY);
        }
        while auto.leader.stepper.is_none() && !auto.schedule.is_in_stint() {
            auto.turn(generation, &setup.stop)?;
        }
        Ok(auto)
    }

    /// Whatever holds the latest generation.
    fn furthest(&self) -> &dyn Stepper {
        let all = self.rival.iter().chain([&self.leader]).filter_map(Entrant::holder);
        all.max_by_key(|holder| holder.generation()).expect("the leader has cells")
    }

    /// Changes the lead, and gives the rival cells or frees it, as is due.
    fn review(&mut self, target: &Int) {
        let (now, elapsed) = (self.generation().clone(), self.schedule.elapsed);
        let as_far_again = self.is_resumed.then(|| &now + &now - &self.start);
        let horizon = as_far_again.as_ref().map_or(target, |again| again.max(target));
        let (leader, Some(rival)) = (&mut self.leader, &mut self.rival) else { return };
        let needs =
            |entrant: &Entrant| entrant.stepper.as_ref().map(|_| entrant.speed.seconds_to(horizon));
        // The first step of `hashlife` may be most of the run, so until it ends as long again is allowed.
        let leader_needs = |leader: &Entrant| match leader.speed.seconds_to(horizon) {
            f64::INFINITY if leader.engine == Engine::HashLife => leader.speed.seconds(),
            seconds => seconds,
        };
        if needs(rival).is_some_and(|seconds| seconds < leader_needs(leader)) {
            std::mem::swap(leader, rival);
        }
        let Some(stepper) = leader.stepper.as_ref().filter(|_| leader.speed.has_run()) else {
            return;
        };

        // A soup gains speed as it thins out, and may end at any time.
        let Trend { looked, population, peak, is_shrinking } = &mut self.trend;
        if leader.engine == Engine::Tiles && elapsed > 2.0 * *looked {
            let first = self.first.as_ref().filter(|_| *looked == 0.0);
            let before = first.map_or(*population, |first| first.population().to_f64());
            *population = stepper.population().to_f64();
            *peak = peak.max(before);
            let most = (SHRINKING[0] * *peak).min(SHRINKING[1] * before);
            (*looked, *is_shrinking) = (elapsed, (LARGE_SOUP..most).contains(population));
        }
        let (since, rate_then, rate) =
            (&self.copied, &mut self.rate_when_copied, leader.speed.rate());
        *rate_then = rate_then.or(leader.speed.is_warm().then_some(rate));
        let is_far_behind = |own: &Int| FAR * counted(own - since) < counted(&now - since);
        // Once the run is far longer than the rival's start, the first cells are no bargain.
        self.first.take_if(|_| leader.speed.seconds() > FAR * FAR * rival.startup);
        // While the cells are taken out the leader stands still, which is twice as bad as sharing.
        let export =
            if self.first.is_some() { 0.0 } else { 2.0 * startup::export_seconds(leader.bytes()) };
        let readings = Readings {
            leader_needs: leader_needs(leader),
            rival_needs: needs(rival),
            is_steady: leader.engine == Engine::Tiles && !*is_shrinking,
            has_spare_threads: !self.is_resumed
                && stepper.useful_threads().max(1) <= self.setup.threads / 2,
            is_repetitive: is_repetitive(leader.startup, rival.startup),
            rival_learns: rival.engine == Engine::HashLife,
            rival_is_measured: rival.speed.seconds() > rival.startup,
            is_far_behind: rival.stepper.as_ref().is_none_or(|own| is_far_behind(own.generation())),
            copy_takes: rival.startup + export,
            has_changed: rate_then.is_some_and(|then| rate > FAR * then),
        };
        match self.schedule.review(readings) {
            Change::None => {}
            Change::Copy(most_seconds) => self.copy(most_seconds),
            Change::Free => self.free_rival(),
        }
    }

    /// Gives the rival the latest cells, or the first, unless it would take too long over them.
    fn copy(&mut self, most_seconds: f64) {
        let (started, first) = (Instant::now(), self.first.take());
        let (is_first, cells) =
            (first.is_some(), first.unwrap_or_else(|| Parked::from(self.furthest())));
        self.free_rival();
        let Some(rival) = &mut self.rival else { return };
        if !is_first {
            rival.startup = startup::seconds(cells.cells.tree())(rival.engine);
        }
        self.schedule.record(Turn::Rival, started.elapsed().as_secs_f64());
        if rival.startup > most_seconds {
            return self.schedule.end_stint();
        }
        (self.copied, self.rate_when_copied) = (cells.generation.clone(), None);
        rival.enter(cells);
    }

    /// Frees the rival's engine, though not cells that are later than the leader's.
    fn free_rival(&mut self) {
        let lead = self.leader.holder().map(|holder| holder.generation());
        let Some(rival) = &mut self.rival else { return };
        rival.waiting =
            rival.holder().filter(|own| Some(own.generation()) > lead).map(Parked::from);
        rival.stepper = None;
    }

    /// The memory that the rival holds, and what it may use in a turn.
    fn rival_memory(&self) -> (usize, usize) {
        let Some(rival) = &self.rival else { return (0, 0) };
        let (held, others) = (rival.bytes().min(self.memory), self.leader.bytes());
        let allowed = match rival.engine {
            Engine::HashLife => {
                others.max((RIVAL_BYTES[0] + RIVAL_BYTES[1] * self.schedule.expected) as usize)
            }
            _ => usize::MAX,
        };
        (held, (held + self.memory.saturating_sub(held + others) / 2).min(allowed.max(held)))
    }

    fn turn(&mut self, target: &Int, stop: &StopCondition) -> Result<()> {
        let (started, threads, memory) = (Instant::now(), self.setup.threads, self.memory);
        let with = |memory, stop: &StopCondition| Setup {
            memory,
            stop: stop.clone(),
            ..self.setup.clone()
        };
        let ((held, for_rival), leader) = (self.rival_memory(), &mut self.leader);
        // A rival could not even be loaded while the leader takes one of many short steps.
        let is_short =
            self.is_resumed && leader.speed.seconds_to(target) < self.schedule.next_turn(true).1;
        let (turn, seconds) = self.schedule.next_turn(threads > 1 && !is_short);
        // A leader that has only been loaded must first show how long the run will be.
        let turn = if turn == Turn::Rival && threads > 1 && !leader.speed.is_warm() {
            Turn::Both
        } else {
            turn
        };
        let [fits, rival_fits] = match (turn, &mut self.rival) {
            (Turn::Both, Some(rival)) => {
                let is_won = Arc::new(AtomicBool::new(false));
                let racing = stop.or_once_set(&is_won);
                let means = [with(memory - for_rival, &racing), with(for_rival, &racing)];
                side_by_side([leader, rival], &means, (target, seconds), &is_won, &self.helper)
            }
            (Turn::Rival, Some(rival)) => {
                [Ok(true), rival.run(target, seconds, &with(for_rival, stop), threads)]
            }
            _ => [leader.run(target, seconds, &with(memory - held, stop), threads), Ok(true)],
        };
        self.schedule.record(turn, started.elapsed().as_secs_f64());
        match (fits?, rival_fits?) {
            (true, true) => return Ok(()),
            (false, _) if held == 0 && turn == Turn::Leader => self.hand_over()?,
            _ => self.free_rival(),
        }
        self.schedule.end_stint();
        Ok(())
    }

    /// Gives the cells to the rival, since the leader has no room for them even alone.
    fn hand_over(&mut self) -> Result<()> {
        let cells = Parked::from(self.furthest());
        self.leader.failed_at = Some(cells.generation.clone());
        let Some(rival) =
            self.rival.as_mut().filter(|rival| rival.failed_at != self.leader.failed_at)
        else {
            return Err(self.setup.out_of_memory(Engine::Auto));
        };
        // Most of the small blocks of `tiles` stay with the allocator, where `hashlife` cannot use them.
        let kept = if self.leader.engine == Engine::Tiles { self.leader.bytes() } else { 0 };
        self.memory = self.setup.memory - kept.min(self.setup.memory) / 4 * 3;
        (self.leader.stepper, self.leader.waiting, self.first) = (None, None, None);
        rival.enter(cells);
        std::mem::swap(&mut self.leader, rival);
        Ok(())
    }

    /// Changes the leader's cells, if it can. The rival's are then out of date, and are freed.
    fn edit(&mut self, change: impl FnOnce(&mut dyn Stepper) -> bool) -> bool {
        let Some(stepper) = self.leader.stepper.as_deref_mut() else { return false };
        let is_changed = change(stepper);
        if is_changed {
            (self.start, self.first) = (stepper.generation().clone(), None);
            (self.leader.speed, self.leader.failed_at) = (Speed::starting_at(&self.start), None);
            self.rival = self.rival.take().map(|rival| Entrant::new(rival.engine, rival.startup));
            if self.schedule.is_in_stint() {
                self.schedule.end_stint();
            }
        }
        is_changed
    }
}

/// By the seconds to load it. `hashlife` loads each distinct square once, but more slowly.
fn is_repetitive(in_tiles: f64, in_hashlife: f64) -> bool {
    2.0 * in_tiles > in_hashlife
}

/// Runs each of two entrants on half of the threads, for so many seconds or until one has won. It
/// says for each whether the pattern fitted.
fn side_by_side(
    [leader, rival]: [&mut Entrant; 2],
    means: &[Setup; 2],
    (target, seconds): (&Int, f64),
    is_won: &AtomicBool,
    helper: &Workers,
) -> [Result<bool>; 2] {
    let threads = means[0].threads;
    let run = |entrant: &mut Entrant, seconds, means: &Setup, threads| {
        let outcome = entrant.run(target, seconds, means, threads);
        let has_won = entrant.holder().is_some_and(|own| own.generation() == target);
        // An error after the other has won is only the cancellation.
        if is_won.fetch_or(has_won, Ordering::Relaxed) { Ok(true) } else { outcome }
    };
    // A load cannot pause, so each goes on for as long as the other does.
    let (started, running) = (Instant::now(), AtomicUsize::new(0));
    let run_on = |entrant: &mut Entrant, means: &Setup, threads| {
        running.fetch_add(1, Ordering::Relaxed);
        let mut outcome = run(entrant, seconds, means, threads);
        running.fetch_sub(1, Ordering::Relaxed);
        let means =
            Setup { stop: StopCondition { pause: None, ..means.stop.clone() }, ..means.clone() };
        while matches!(outcome, Ok(true))
            && running.load(Ordering::Relaxed) > 0
            && !means.stop.is_due()
        {
            outcome = run(entrant, started.elapsed().as_secs_f64() / 16.0, &means, threads);
        }
        outcome
    };
    let (rival, mut own) = (Mutex::new((rival, Ok(true))), Ok(true));
    let help = |_| {
        let (rival, outcome) = &mut *rival.lock().expect("it is locked once");
        *outcome = run_on(rival, &means[1], threads / 2);
    };
    helper.alongside(1, help, || own = run_on(leader, &means[0], threads.div_ceil(2)));
    [own, rival.into_inner().expect("it is locked once").1]
}

impl Stepper for Unbounded {
    fn engine(&self) -> Engine {
        self.furthest().engine()
    }

    fn generation(&self) -> &Int {
        self.furthest().generation()
    }

    fn advance_to(&mut self, target: &Int, stop: &StopCondition) -> Result<()> {
        while self.generation() < target {
            self.review(target);
            self.turn(target, stop)?;
            // Returning would hide a failure, so the engine that has taken over gets its turn first.
            if stop.is_due() && (self.leader.stepper.is_some() || stop.is_stopped()) {
                break;
            }
        }
        self.is_resumed |= self.generation() == target;
        Ok(())
    }

    fn cells(&self) -> Cells {
        self.furthest().cells()
    }

    fn inner(&self) -> Option<&dyn Stepper> {
        Some(self.furthest())
    }

    fn paint(&mut self, x: &Int, y: &Int, state: u8) -> bool {
        // A leader that is behind has to be given all the cells.
        let generation = self.generation().clone();
        self.edit(|engine| *engine.generation() == generation && engine.paint(x, y, state))
    }

    fn replace(&mut self, cells: &Cells, generation: &Int) -> bool {
        self.edit(|engine| engine.replace(cells, generation))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::fast_tests::{agree_with_sparse, setups};
    use crate::error::ErrorKind;
    use crate::rule::{Board, Rule};
    use crate::testing::{rules, seeded, soup};
    use crate::universe::Options;

    /// Starts a stint with the latest cells, as if the run had been long.
    fn start_stint(auto: &mut Unbounded) {
        let readings = Readings {
            leader_needs: 1e9,
            is_steady: true,
            rival_learns: true,
            is_far_behind: true,
            ..Readings::default()
        };
        auto.schedule = Schedule::new();
        assert!(matches!(auto.schedule.review(readings), Change::Copy(_)));
        auto.first = None;
        auto.copy(f64::INFINITY);
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn stints_and_changes_of_the_lead_change_no_cell(
            setup in setups(prop_oneof![Just(Rule::life()), rules()]),
            seed: u64,
            swaps: [bool; 4],
        ) {
            let load = |cells: &_, generation: &_, setup: &_| {
                let mut auto = Unbounded::load(cells, generation, setup)?;
                for (swaps, target) in swaps.into_iter().zip([9, 20, 33, 50].map(Int::from)) {
                    start_stint(&mut auto);
                    let rival = auto.rival.as_mut().unwrap();
                    rival.run(&(&target - 3), 1.0, setup, 1)?;
                    assert!(rival.stepper.is_some() && auto.leader.stepper.is_some());
                    if swaps {
                        std::mem::swap(&mut auto.leader, rival);
                    }
                    auto.turn(&target, &setup.stop)?;
                }
                Ok(auto)
            };
            agree_with_sparse(load, &soup(Board::INFINITE, 30, seed), 0, &[60], &setup);
        }
    }

    #[test]
    fn the_two_run_at_the_same_time_and_the_first_to_arrive_ends_the_turn() {
        let gun = crate::Pattern::builtin("gosper-gun").unwrap();
        let setup = Setup { threads: 2, ..Options::new().setup(&gun.rule) };
        let (mut auto, target) =
            (Unbounded::load(&gun.cells, &Int::ZERO, &setup).unwrap(), Int::pow2(40));
        start_stint(&mut auto);
        let is_won = Arc::new(AtomicBool::new(false));
        let means =
            [(); 2].map(|()| Setup { stop: setup.stop.or_once_set(&is_won), ..setup.clone() });
        let both = [&mut auto.leader, auto.rival.as_mut().unwrap()];
        let outcomes = side_by_side(both, &means, (&target, 1e6), &is_won, &auto.helper);
        assert_eq!(outcomes.map(Result::unwrap), [true; 2]);
        assert_eq!(
            (auto.leader.engine, auto.engine(), auto.generation()),
            (Engine::Tiles, Engine::HashLife, &target)
        );
    }

    #[test]
    fn a_load_on_the_way_obeys_the_present_stop_condition_and_loses_nothing() {
        let (cells, flag) = (soup(Board::INFINITE, 1100, 1), Arc::new(AtomicBool::new(false)));
        let setup = Options::new().cancel_flag(flag.clone()).setup(&Rule::life());
        let mut auto = Unbounded::load(&cells, &Int::ZERO, &setup).unwrap();
        auto.leader.enter(auto.first.clone().unwrap());
        flag.store(true, Ordering::Relaxed);
        let error = auto.advance_to(&1.into(), &setup.stop).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled);
        assert!(auto.cells() == cells);

        auto.advance_to(&1.into(), &StopCondition::default()).unwrap();
        assert_eq!((auto.engine(), auto.generation()), (Engine::Tiles, &1.into()));
    }
}
