//! The pattern under study, and runs of it. Generations are counted from the pattern as given.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::engine::{self, Engine, Setup, Stepper};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::host::Instant;
use crate::int::Int;
use crate::kernel::Kernel;
use crate::limits::StopCondition;
use crate::objects::{self, Cell, FarPoint, GroupTracker, Point};
use crate::pattern::{Cells, Operation, Pattern, unlimited};
use crate::rule::{BOUNDARY, Board, Family, Rule, unmarked};
use crate::ships::Object;
use crate::universe::Options;

/// A third of the memory limit goes to each of the two engines that may be loaded at one time,
const ENGINE_SHARE: usize = 3;
/// and a twelfth to snapshots. Lists of cells get the rest, and one engine's share too: they are
/// longest during a survey, when only one is loaded, and under half as long after it.
const TWELFTHS_FOR_LISTS: usize = 7;
/// With less memory than this, none of it is spared for a second thread.
const AMPLE: usize = 2 << 30;
/// A list of this length is sorted or stepped in well under a second.
pub(super) const LONGEST_LIST: u64 = 1 << 20;

/// A pattern, with the means to run it.
#[derive(Clone)]
pub(super) struct Subject {
    /// Moved to the origin along each infinite axis, so that its coordinates are small. It has no marks.
    pub(super) start: Cells,
    /// Where the cell (0, 0) of `start` is in the pattern as given.
    pub(super) origin: FarPoint,
    first_generation: Int,
    engine: Engine,
    /// With one engine's share of the memory.
    setup: Setup,
    /// The whole limit, in bytes, and the part of it for lists of cells.
    memory: usize,
    list_bytes: usize,
}

impl Subject {
    pub(super) fn new(pattern: &Pattern, options: &Options) -> Self {
        let (cells, rule) = without_marks(pattern);
        let origin = objects::origin(&cells, rule.board());
        let mut setup = options.setup(&rule);
        let memory = setup.memory;
        setup.memory /= ENGINE_SHARE;
        Self {
            start: cells.translated(&-&origin.0, &-&origin.1),
            origin,
            first_generation: pattern.generation.clone(),
            engine: options.engine,
            setup,
            memory,
            list_bytes: memory / 12 * TWELFTHS_FOR_LISTS,
        }
    }

    /// Two copies to work on at once, with half of the threads each, until `is_over`. `None` if there is
    /// one thread, or too little memory.
    pub(super) fn divided(&self, is_over: &Arc<AtomicBool>) -> Option<[Self; 2]> {
        let threads = self.setup.threads;
        // The three engines of the second take a third of the memory for lists.
        let spare = self.list_bytes / 3;
        let with = |threads, memory| Self {
            setup: Setup {
                threads,
                memory,
                stop: self.setup.stop.or_once_set(is_over),
                ..self.setup.clone()
            },
            list_bytes: self.list_bytes - spare,
            ..self.clone()
        };
        (threads > 1 && self.memory >= AMPLE)
            .then(|| [with(threads.div_ceil(2), self.setup.memory), with(threads / 2, spare / 3)])
    }

    /// A copy that is run by `hashlife`, unless an engine was asked for, and gives up after this `time`.
    pub(super) fn on_hashlife_for(&self, time: Duration) -> Self {
        let (mut copy, end) = (self.clone(), Instant::now() + time);
        copy.engine = if self.engine == Engine::Auto { Engine::HashLife } else { self.engine };
        copy.setup.stop.deadline = Some(self.setup.stop.deadline.map_or(end, |own| own.min(end)));
        copy
    }

    pub(super) fn kernel(&self) -> Kernel {
        Kernel::new(self.rule(), self.setup.simd)
    }

    pub(super) fn rule(&self) -> &Rule {
        &self.setup.rule
    }

    pub(super) fn board(&self) -> Board {
        self.rule().board()
    }

    /// Which of the rule's two steps applies at `generation`.
    pub(super) fn parity(&self, generation: u64) -> usize {
        usize::from(self.first_generation.is_odd() != (generation % 2 == 1))
    }

    /// Whether a background that flashes is alive at `generation`.
    pub(super) fn is_inverted(&self, generation: u64) -> bool {
        self.rule().alternates() && self.parity(generation) == 1
    }

    /// Whether a pattern can have this period. It must be even if the background flashes.
    pub(super) fn allows_period(&self, period: u64) -> bool {
        period.is_multiple_of(2) || !self.rule().alternates()
    }

    /// The boundary cells of a History rule. They are studied as any others, and reported nowhere.
    pub(super) fn boundary_count(&self) -> Int {
        let has_any = self.rule().is_boundary(BOUNDARY);
        self.start.planes().first().filter(|_| has_any).map_or(Int::ZERO, Cells::population)
    }

    /// That of the first generation, without its boundary cells.
    pub(super) fn population(&self) -> Int {
        self.start.population() - self.boundary_count()
    }

    pub(super) fn is_boundary(&self, cell: &Cell) -> bool {
        self.rule().is_boundary(cell.state)
    }

    /// An object's cells at `generation`, without its boundary cells.
    pub(super) fn cells_of(&self, object: &Object, generation: u64) -> Vec<Cell> {
        object.at(generation).filter(|cell| !self.is_boundary(cell)).collect()
    }

    pub(super) fn is_on_finite_board(&self) -> bool {
        self.board().width().and(self.board().height()).is_some()
    }

    /// An error once the search has been cancelled or has run out of time.
    pub(super) fn check_cancelled(&self) -> Result<()> {
        self.setup.stop.reason().map_or(Ok(()), Err)
    }

    /// As [`Self::check_cancelled`], and also an error once it is plain that work which was `started` then,
    /// and is this far, cannot end by the deadline.
    pub(super) fn check_pace(&self, started: Instant, [done, all]: [u64; 2]) -> Result<()> {
        /// Work that remembers its results may gain speed, but hardly by more than this.
        const HOPE: f64 = 8.0;
        const FAIR_TRIAL: f64 = 0.25;
        let (now, stop) = (Instant::now(), &self.setup.stop);
        let spent = (now - started).as_secs_f64();
        let needed = spent * (all - done) as f64 / done.max(1) as f64;
        let is_hopeless =
            |deadline: Instant| deadline > now && needed > HOPE * (deadline - now).as_secs_f64();
        if spent > FAIR_TRIAL && stop.deadline.is_some_and(is_hopeless) {
            return StopCondition { deadline: Some(now), ..stop.clone() }
                .reason()
                .map_or(Ok(()), Err);
        }
        self.check_cancelled()
    }

    /// The bytes for an engine, or for work that takes the place of one.
    pub(super) fn engine_memory(&self) -> usize {
        self.setup.memory
    }

    pub(super) fn out_of_memory(&self) -> Error {
        let limit = self.memory as f64 / f64::from(1 << 20);
        let message =
            format!("the analysis does not fit in {limit:.0} MiB: raise the memory limit");
        Error::new(ErrorKind::OutOfMemory, message)
    }

    /// An engine's error would quote its own share of the memory as the limit.
    fn with_whole_limit(&self, error: Error) -> Error {
        if error.kind() == ErrorKind::OutOfMemory { self.out_of_memory() } else { error }
    }

    /// How many cells may be held in lists at one time.
    pub(super) fn max_listed_cells(&self) -> usize {
        /// A survey holds a cell with its group in 24, and as many again go to the objects.
        const BYTES_PER_CELL: usize = 48;
        self.list_bytes / BYTES_PER_CELL
    }

    /// The cells as a list, unless there are too many or they are too far out.
    pub(super) fn list(&self, cells: &Cells) -> Option<Vec<Cell>> {
        let few = cells.population() <= LONGEST_LIST.min(self.max_listed_cells() as u64) as i64;
        few.then(|| objects::listed(cells)).flatten()
    }

    /// The sorted `cells` of `generation` with their groups, after so many `steps`.
    pub(super) fn track(
        &self,
        cells: &[Cell],
        generation: u64,
        steps: u64,
    ) -> Result<GroupTracker> {
        let mut tracker = GroupTracker::new(cells, self.rule(), self.parity(generation));
        tracker.advance(steps, &|| self.check_cancelled())?;
        Ok(tracker)
    }

    pub(super) fn snapshot(&self, cells: Cells, generation: u64) -> Snapshot<'_> {
        Snapshot { subject: self, cells, generation }
    }

    pub(super) fn at_start(&self) -> Snapshot<'_> {
        self.snapshot(self.start.clone(), 0)
    }

    pub(super) fn run(&self) -> Result<Run<'_>> {
        self.at_start().run()
    }
}

/// Under a History rule, the live cells and the boundaries, with the rule that they follow.
fn without_marks(Pattern { cells, rule, .. }: &Pattern) -> (Cells, Rule) {
    if *rule.family() != Family::History {
        return (cells.clone(), rule.clone());
    }
    let parts = unlimited(|quota| cells.by_state(quota)).into_iter();
    let parts = parts.filter(|&(state, _)| unmarked(state) != 0);
    let cells = parts.fold(Cells::default(), |all, (state, part)| {
        all.combined(Operation::Union, &part.in_state(unmarked(state)))
    });
    let rule = rule.without_marks(cells.has_states());
    (cells, rule)
}

/// `None` if the time ran out. What has been found by then is still worth reporting.
pub(super) fn unless_late<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::TimedOut => Ok(None),
        result => result.map(Some),
    }
}

/// One generation of the subject, or of a part of it.
#[derive(Clone)]
pub(super) struct Snapshot<'a> {
    pub(super) subject: &'a Subject,
    pub(super) cells: Cells,
    pub(super) generation: u64,
}

impl<'a> Snapshot<'a> {
    pub(super) fn run(&self) -> Result<Run<'a>> {
        let subject = self.subject;
        subject.check_cancelled()?;
        let generation = &subject.first_generation + Int::from(self.generation);
        let stepper = engine::load(subject.engine, &self.cells, &generation, &subject.setup)
            .map_err(|error| subject.with_whole_limit(error))?;
        Ok(Run { subject, stepper })
    }

    pub(super) fn after(&self, generations: u64) -> Result<Self> {
        self.run()?.snapshot_at(self.generation + generations)
    }

    /// It saturates.
    pub(super) fn population(&self) -> u64 {
        self.cells.population().saturating_u64()
    }

    pub(super) fn list(&self) -> Option<Vec<Cell>> {
        self.subject.list(&self.cells)
    }

    /// The cells that differ from those of a `later` generation, once `shift` is taken back.
    pub(super) fn changes(&self, later: &Cells, (dx, dy): Point) -> Cells {
        self.cells.combined(Operation::Mismatch, &later.moved((-dx, -dy)))
    }
}

/// The subject in an engine. It only goes forward.
pub(super) struct Run<'a> {
    subject: &'a Subject,
    stepper: Box<dyn Stepper>,
}

impl<'a> Run<'a> {
    pub(super) fn snapshot_at(&mut self, generation: u64) -> Result<Snapshot<'a>> {
        Ok(self.subject.snapshot(self.cells_at(generation)?, generation))
    }

    pub(super) fn cells_at(&mut self, generation: u64) -> Result<Cells> {
        Ok(self.at(generation)?.cells())
    }

    pub(super) fn population_at(&mut self, generation: u64) -> Result<Int> {
        Ok(self.at(generation)?.population())
    }

    pub(super) fn bounds_at(&mut self, generation: u64) -> Result<Option<Rect>> {
        Ok(self.at(generation)?.bounds())
    }

    fn at(&mut self, generation: u64) -> Result<&dyn Stepper> {
        let target = &self.subject.first_generation + Int::from(generation);
        debug_assert!(*self.stepper.generation() <= target, "a run cannot go back");
        while *self.stepper.generation() < target {
            self.subject.check_cancelled()?;
            let outcome = self.stepper.advance_to(&target, &self.subject.setup.stop);
            outcome.map_err(|error| self.subject.with_whole_limit(error))?;
        }
        Ok(&*self.stepper)
    }
}
