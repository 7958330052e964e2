//! The engine: it cuts a run into steps, and makes room in the store between descents.

use std::cell::RefCell;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};

use super::base::{BaseCase, Root};
use super::collect::{self};
use super::descent::{Descent, HEADROOM, Shared};
use super::node::NodeId;
use super::partial::PartialStep;
use super::solver::Solver;
use super::store::{PerTable, Store};
use super::table::StoreError;
use crate::engine::kind::Engine;
use crate::engine::stepper::{Setup, Stepper};
use crate::error::Result;
use crate::geometry::Rect;
use crate::host::{LEVELS_ON_ANY_STACK, Workers, with_stack_for};
use crate::int::Int;
use crate::limits::StopCondition;
use crate::pattern::Cells;
use crate::picture::Viewport;

/// Steps stop doubling once one takes this many squares, about half a second, and an eighth of all
/// the work so far. An interrupt loses the step in progress, and so never much of the run.
const LONG_STEP: usize = 2_000_000;
/// Other threads join a step once it, or the one before, has taken this many squares.
const WORTH_SHARING: usize = 4000;

const EMPTY: NodeId = NodeId::EMPTY;

pub(in crate::engine) struct HashLife<B: BaseCase> {
    pub(super) store: Store<B::Leaf>,
    base: B,
    setup: Setup,
    pub(super) root: Root,
    /// By its number, the population of each small branch that has been counted, or else 0. It is in
    /// the room that is kept for taking the cells out.
    pub(super) populations: RefCell<Vec<u32>>,
    generation: Int,
    /// The generation from which steps are counted, so that they stay aligned with each other.
    start: Int,
    /// The next step ends on a multiple of 2^this.
    exponent: u32,
    partial: PartialStep,
    /// Squares computed in the step in progress, in the last, and in all before the one in progress.
    step_work: usize,
    last_step_work: usize,
    earlier_work: usize,
    #[cfg(test)]
    pub(super) counts: super::tests::Counts,
}

/// What a descent comes back with.
#[derive(Default)]
struct Outcome {
    /// `None` if it unwound.
    result: Option<NodeId>,
    /// The squares computed, on all threads.
    work: usize,
    /// After unwinding, the squares whose results the unfinished ones need.
    in_progress: Vec<NodeId>,
}

impl<B: BaseCase> HashLife<B> {
    pub(in crate::engine) fn load(cells: &Cells, generation: &Int, setup: &Setup) -> Result<Self> {
        let workers = Workers::new(setup.threads);
        let store = Store::new(store_budget(setup.memory), workers, setup.simd.level());
        let mut engine = Self {
            store: store.map_err(|_| setup.out_of_memory(Engine::HashLife))?,
            base: B::new(setup),
            setup: setup.clone(),
            root: Root::default(),
            populations: RefCell::default(),
            generation: Int::ZERO,
            start: Int::ZERO,
            exponent: 0,
            partial: PartialStep::default(),
            step_work: 0,
            last_step_work: 0,
            earlier_work: 0,
            #[cfg(test)]
            counts: Default::default(),
        };
        engine.import(cells, generation)?;
        Ok(engine)
    }

    /// Takes up other cells under the same rule, keeping every result. After an error the engine
    /// holds what it did before.
    fn import(&mut self, cells: &Cells, generation: &Int) -> Result<()> {
        let records = self.base.records_for(cells);
        let room = self.store.grow(records.plus(1), &StopCondition::default());
        room.map_err(|_| self.setup.out_of_memory(Engine::HashLife))?;
        self.root = self.base.import(cells, &mut self.store);
        if self.root.level < B::BASE_LEVEL {
            self.root.square = self.store.join([self.root.square, EMPTY, EMPTY, EMPTY]);
            self.root.level = B::BASE_LEVEL;
        }
        self.generation = generation.clone();
        self.last_step_work = records.branches;
        self.start = generation + i64::from(self.starts_odd());
        // A step shorter than the base case's costs as much. And any step rebuilds the top of the tree,
        // so a larger one starts with longer steps: as the square root of its side, were it full.
        let more = records.branches.max(1).ilog2() / 4;
        (self.exponent, self.step_work) = (B::FULL_STEP.ilog2() + more, 0);
        Ok(())
    }

    /// Results are for even generations, so a B0 rule takes a single step from an odd one.
    fn starts_odd(&self) -> bool {
        self.base.alternates() && self.generation.is_odd()
    }

    fn next_step(&self, target: &Int) -> Int {
        if self.starts_odd() {
            return 1.into();
        }
        let boundary =
            Int::pow2(self.exponent) - (&self.generation - &self.start).low_bits(self.exponent);
        boundary.min(target - &self.generation)
    }

    fn adjust_exponent(&mut self) {
        let work = std::mem::take(&mut self.step_work);
        if work <= LONG_STEP.max(self.earlier_work / 8) {
            let doubling = (&self.generation - &self.start).bits().saturating_sub(1) as u32;
            self.exponent = (self.exponent + 1).min(doubling.max(self.exponent));
        } else if work > (4 * LONG_STEP).max(self.earlier_work) {
            self.exponent = self.exponent.saturating_sub(1);
        }
        self.earlier_work += work;
        self.last_step_work = work;
    }

    fn run(&mut self, target: &Int, stop: &StopCondition) -> Result<()> {
        while self.generation < *target {
            if self.root.square == EMPTY {
                self.generation = target.clone();
                break;
            }
            match self.step(&self.next_step(target), stop) {
                Ok(()) => self.adjust_exponent(),
                Err(StoreError::Stopped) => break,
                // A shorter step has fewer squares in progress.
                Err(StoreError::NoRoom) if self.exponent > 0 => self.exponent /= 2,
                Err(StoreError::NoRoom) => return Err(self.setup.out_of_memory(Engine::HashLife)),
            }
            if stop.is_due() {
                break;
            }
        }
        Ok(())
    }

    /// Replaces the root by its future. After an error it holds the same cells as before.
    fn step(&mut self, generations: &Int, stop: &StopCondition) -> Result<(), StoreError> {
        self.partial.set_length(generations, self.starts_odd());
        // The cells must lie in the middle quarter, with a margin that light cannot cross in time.
        let lowest = (generations - 1).bits() as u32 + 3;
        let deepest = self.root.level.max(lowest) + 4;
        let is_long = self.step_work.max(self.last_step_work) >= WORTH_SHARING;
        let threads =
            if is_long && deepest <= LEVELS_ON_ANY_STACK { self.store.workers.count() } else { 1 };
        // Each thread needs some room of its own, which must stay a small part of the budget.
        let room = Store::<B::Leaf>::bytes_for(PerTable::both(2 * HEADROOM));
        let threads = threads.min(self.store.budget / 4 / room).max(1);
        // Up to six new squares a level to frame the root, and then enough to get somewhere.
        let wanted = 6 * deepest as usize + 2 * threads * HEADROOM;
        self.make_room(wanted, &[], stop)?;
        while self.root.level > lowest.max(B::BASE_LEVEL + 2) - 2 && self.shrink() {}
        for _ in 0..lowest.saturating_sub(self.root.level).max(2) {
            self.expand();
        }
        loop {
            let Outcome { result, work, in_progress } = self.descend(stop, threads);
            self.step_work += work;
            if let Some(result) = result {
                self.zoom_in(result);
                self.generation += generations;
                return Ok(());
            }
            self.make_room(wanted, &in_progress, stop)?;
            if work > 0 && stop.is_due() {
                return Err(StoreError::Stopped);
            }
        }
    }

    /// Runs the recursion from the root, on each of `threads`.
    fn descend(&mut self, stop: &StopCondition, threads: usize) -> Outcome {
        let shared = Shared::new(&self.store, &self.base, &self.partial, stop, threads);
        let outcome = Mutex::new(Outcome::default());
        let run = |thread: usize| {
            let mut solver = Solver::new(Descent::new(&shared, thread));
            let result = solver.advance(self.root.square, self.root.level);
            shared.is_over.fetch_or(thread == 0, Ordering::Relaxed);
            let mut outcome = outcome.lock().unwrap_or_else(PoisonError::into_inner);
            outcome.result = outcome.result.or(result);
            outcome.work += solver.descent.work;
            outcome.in_progress.append(&mut solver.descent.in_progress);
        };
        self.store.workers.alongside(threads - 1, |helper| run(helper + 1), || run(0));
        #[cfg(test)]
        {
            self.counts.shared_descents += usize::from(threads > 1);
        }
        outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Grows the store, or else collects it.
    pub(super) fn make_room(
        &mut self,
        wanted: usize,
        in_progress: &[NodeId],
        stop: &StopCondition,
    ) -> Result<(), StoreError> {
        let is_wasteful = !self.store.has_room(wanted) && collect::is_mostly_garbage(&self.store);
        if !is_wasteful {
            match self.store.grow(PerTable::both(wanted), stop) {
                Err(StoreError::NoRoom) => {}
                outcome => return outcome,
            }
        }
        #[cfg(test)]
        {
            self.counts.collections += 1;
            let branches = self.store.lens().branches;
            self.counts.shared_collections +=
                usize::from(super::table::helpers_for(branches, &self.store.workers) > 0);
            self.counts.collections_within_steps += usize::from(!in_progress.is_empty());
        }
        self.populations.take();
        collect::collect(&mut self.store, &mut self.root.square, in_progress, wanted, stop)
    }

    /// Makes the root the centre of a new one, twice as wide.
    pub(super) fn expand(&mut self) {
        let [nw, ne, sw, se] = self.store.children(self.root.square);
        let children = [
            [EMPTY, EMPTY, EMPTY, nw],
            [EMPTY, EMPTY, ne, EMPTY],
            [EMPTY, sw, EMPTY, EMPTY],
            [se, EMPTY, EMPTY, EMPTY],
        ];
        let children = children.map(|child| self.store.join(child));
        self.root.square = self.store.join(children);
        let margin = Int::pow2(self.root.level - 1);
        self.root.origin.0 -= &margin;
        self.root.origin.1 -= margin;
        self.root.level += 1;
    }

    /// Makes the root's centre the root, unless there are cells outside it.
    fn shrink(&mut self) -> bool {
        let children = self.store.children(self.root.square);
        let [
            [EMPTY, EMPTY, EMPTY, nw],
            [EMPTY, EMPTY, ne, EMPTY],
            [EMPTY, sw, EMPTY, EMPTY],
            [se, EMPTY, EMPTY, EMPTY],
        ] = children.map(|child| self.store.children(child))
        else {
            return false;
        };
        let centre = self.store.join([nw, ne, sw, se]);
        self.zoom_in(centre);
        true
    }

    fn zoom_in(&mut self, centre: NodeId) {
        let margin = Int::pow2(self.root.level - 2);
        self.root.origin.0 += &margin;
        self.root.origin.1 += margin;
        (self.root.square, self.root.level) = (centre, self.root.level - 1);
    }
}

/// The rest of the memory is for taking the cells out.
fn store_budget(memory: usize) -> usize {
    memory / 4 * 3
}

impl<B: BaseCase> Stepper for HashLife<B> {
    fn engine(&self) -> Engine {
        Engine::HashLife
    }

    fn generation(&self) -> &Int {
        &self.generation
    }

    fn advance_to(&mut self, target: &Int, stop: &StopCondition) -> Result<()> {
        let deepest = self.root.level.max((target - &self.start).bits() as u32) + 8;
        with_stack_for(deepest, || self.run(target, stop))
    }

    fn cells(&self) -> Cells {
        self.populations.take();
        self.base.export(&self.root, &self.store)
    }

    fn population(&self) -> Int {
        self.count()
    }

    fn bounds(&self) -> Option<Rect> {
        self.measure()
    }

    fn state(&self, x: &Int, y: &Int) -> Option<u8> {
        Some(self.state_at(x, y))
    }

    fn draw(&self, view: &mut Viewport) -> bool {
        self.draw_into(view);
        true
    }

    fn paint(&mut self, x: &Int, y: &Int, state: u8) -> bool {
        self.set_state_at(x, y, state).is_some()
    }

    fn replace(&mut self, cells: &Cells, generation: &Int) -> bool {
        self.import(cells, generation).is_ok()
    }

    fn bytes(&self) -> usize {
        // The store has three quarters of the memory.
        Store::<B::Leaf>::bytes_for(self.store.capacities()) / 3 * 4
    }

    fn set_limits(&mut self, bytes: usize, threads: usize) {
        self.store.workers.use_only(threads);
        self.store.budget = store_budget(bytes);
    }
}
