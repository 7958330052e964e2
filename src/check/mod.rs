//! Runs several engines side by side, and compares their cells at their absolute positions.

mod report;
#[cfg(test)]
mod tests;

pub use self::report::{CheckReport, Difference};
use crate::engine::{self, Engine, Setup, Stepper};
use crate::error::{Error, ErrorKind, Result};
use crate::int::Int;
use crate::pattern::{Cells, Pattern};
use crate::rule::{Board, Rule};
use crate::universe::{Options, target_after};

/// A comparison of engines on one pattern.
///
/// Every engine is compared with the first after each generation. Those that have a way to take
/// several generations at once are also compared after jumps of many lengths, and after one jump
/// over the whole run.
///
/// ```
/// use sparselife::{Check, Engine, Pattern};
///
/// let r_pentomino = Pattern::from_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
/// let report = Check::new().engines([Engine::Sparse, Engine::Dense]).run(&r_pentomino, 100)?;
/// assert!(report.agree());
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Check {
    engines: Option<Vec<Engine>>,
    options: Options,
}

/// [`engine::load`], or in tests a stand-in with a fault.
type Loader<'a> = &'a dyn Fn(Engine, &Cells, &Int, &Setup) -> Result<Box<dyn Stepper>>;

impl Check {
    /// A check of every engine that can run the pattern's board, less `auto` on a finite one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compares only these engines, of which at least two must be different.
    pub fn engines(mut self, engines: impl IntoIterator<Item = Engine>) -> Self {
        self.engines = Some(engines.into_iter().collect());
        self
    }

    /// Sets the threads, the memory that the engines share, and when to stop. The choice of an
    /// engine in `options` plays no part.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Compares this many generations, or as far as the first difference.
    ///
    /// A difference is a result and not an error. It is an error if an engine cannot run the board
    /// or outgrows its memory, or if the check is cancelled or reaches its deadline.
    pub fn run(&self, pattern: &Pattern, generations: impl Into<Int>) -> Result<CheckReport> {
        self.run_with(pattern, generations.into(), &engine::load)
    }

    fn run_with(&self, pattern: &Pattern, generations: Int, load: Loader) -> Result<CheckReport> {
        let end = target_after(&pattern.generation, generations)?;
        let engines = self.engines_for(&pattern.rule)?;
        let mut setup = self.options.setup(&pattern.rule);
        let bounded = pattern.rule.board() != Board::INFINITE;
        setup.memory /= engines.len() + jumping(&engines).count() + usize::from(bounded);
        Trial { pattern, setup, load }.compare(engines, &end)
    }

    fn engines_for(&self, rule: &Rule) -> Result<Vec<Engine>> {
        let mut engines = Vec::new();
        let fixed = Engine::ALL.iter().copied().filter(|&engine| engine != Engine::Auto);
        let mut able: Vec<Engine> = fixed.filter(|engine| engine.runs(rule)).collect();
        // On a finite board that `dense` can hold, `auto` would mostly be `packed` a second time.
        if !Engine::Packed.runs(rule) {
            able.push(Engine::Auto);
        }
        for &engine in self.engines.as_ref().unwrap_or(&able) {
            engine.require(rule)?;
            if !engines.contains(&engine) {
                engines.push(engine);
            }
        }
        if engines.len() < 2 {
            return Err(Error::invalid(
                "a check needs at least two different engines: name two, such as sparse and dense",
            ));
        }
        Ok(engines)
    }
}

/// `sparse` and `dense` take one generation at a time, however many are asked for.
fn jumping(engines: &[Engine]) -> impl Iterator<Item = Engine> {
    engines.iter().copied().filter(|engine| !matches!(engine, Engine::Sparse | Engine::Dense))
}

/// Powers of two and odd lengths between them, in rounds that each reach twice as far as the last:
/// 2 3, 2 3 4 7, 2 3 4 7 8 13, ...
fn jump_lengths() -> impl Iterator<Item = i64> {
    let powers = (1..62).chain(std::iter::repeat(61)).flat_map(|round| 1..=round);
    powers.flat_map(|power| [1 << power, (3 << (power - 1)) | 1])
}

/// One check in progress.
struct Trial<'a> {
    pattern: &'a Pattern,
    /// With one engine's share of the memory.
    setup: Setup,
    load: Loader<'a>,
}

/// An engine under the name that it was asked for by, which for `auto` is not the one that it gives.
type Runner = (Engine, Box<dyn Stepper>);

impl Trial<'_> {
    fn compare(&self, engines: Vec<Engine>, end: &Int) -> Result<CheckReport> {
        let (start, mut border_generation) = (&self.pattern.generation, None);
        let mut first = self.start(engines[0], &self.setup)?;
        let mut walkers = self.start_all(engines[1..].iter().copied())?;
        let mut jumpers = self.start_all(jumping(&engines))?;
        let mut unbounded = self.start_unbounded()?;
        let mut landings = jump_lengths().scan(start.clone(), |landing, length| {
            *landing += length;
            Some(landing.clone())
        });
        let mut landing = landings.next();
        let mut generation = start.clone();
        loop {
            let expected = self.cells_at(&mut first, &generation)?;
            let differs = |runners: &mut [Runner]| {
                self.first_difference(runners, &generation, engines[0], &expected)
            };
            let mut difference = differs(&mut walkers)?;
            if difference.is_none() && (landing.as_ref() == Some(&generation) || generation == *end)
            {
                difference = differs(&mut jumpers)?;
                landing = landings.next();
            }
            if let Some(runner) = &mut unbounded
                && self.cells_at(runner, &generation)? != expected
            {
                border_generation = Some(generation.clone());
                unbounded = None;
            }
            if difference.is_none() && generation == *end {
                jumpers.clear();
                difference = differs(&mut self.start_all(jumping(&engines))?)?;
            }
            if difference.is_some() || generation == *end {
                let generations = generation - start;
                return Ok(CheckReport { engines, generations, border_generation, difference });
            }
            generation += 1;
        }
    }

    fn first_difference(
        &self,
        runners: &mut [Runner],
        generation: &Int,
        first: Engine,
        expected: &Cells,
    ) -> Result<Option<Difference>> {
        for runner in runners {
            let jump = generation - runner.1.generation();
            let cells = self.cells_at(runner, generation)?;
            if cells != *expected {
                let engines = [first, runner.0];
                return Ok(Some(Difference::new(generation, jump, engines, [expected, &cells])));
            }
        }
        Ok(None)
    }

    fn start(&self, engine: Engine, setup: &Setup) -> Result<Runner> {
        let Pattern { cells, generation, .. } = self.pattern;
        let stepper = (self.load)(engine, cells, generation, setup);
        Ok((engine, stepper.map_err(|error| gave_out(engine, generation, error))?))
    }

    fn start_all(&self, engines: impl Iterator<Item = Engine>) -> Result<Vec<Runner>> {
        engines.map(|engine| self.start(engine, &self.setup)).collect()
    }

    /// The same pattern on the infinite board, unless that is where it is.
    fn start_unbounded(&self) -> Result<Option<Runner>> {
        let rule = self.setup.rule.clone().with_board(Board::INFINITE);
        let setup = Setup { rule, ..self.setup.clone() };
        (setup.rule != self.setup.rule).then(|| self.start(Engine::Auto, &setup)).transpose()
    }

    fn cells_at(&self, (engine, stepper): &mut Runner, generation: &Int) -> Result<Cells> {
        while stepper.generation() < generation {
            self.setup.stop.reason().map_or(Ok(()), Err)?;
            let outcome = stepper.advance_to(generation, &self.setup.stop);
            outcome.map_err(|error| gave_out(*engine, stepper.generation(), error))?;
        }
        Ok(stepper.cells())
    }
}

/// An engine's own errors suggest `auto`, which is no way out of a check.
fn gave_out(engine: Engine, generation: &Int, error: Error) -> Error {
    let (cause, way_out) = match error.kind() {
        ErrorKind::OutOfMemory => {
            ("outgrew its share of the memory", "raise the memory limit, or ")
        }
        ErrorKind::TooLarge => ("cannot span the pattern", ""),
        _ => return error,
    };
    let message =
        format!("`{engine}` {cause} at generation {generation}: {way_out}check other engines");
    Error::new(error.kind(), message)
}
