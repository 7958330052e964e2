//! What every engine offers, and what it is given.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use rustc_hash::FxBuildHasher;

use super::kind::Engine;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::int::Int;
use crate::pattern::Cells;
use crate::rule::Rule;

/// An engine with a pattern in it. Each is made by `load(&Cells, &Int, &Setup) -> Result<Self>`,
/// where the integer is the generation.
pub(crate) trait Stepper: Send {
    /// The engine that holds the pattern now.
    fn engine(&self) -> Engine;

    fn generation(&self) -> &Int;

    /// Steps until generation `target`, or until `watch` is due. However it ends, errors included,
    /// the cells are whole at [`Self::generation`]. Calls that are not stopped add up to progress,
    /// even if the watch is due from the start.
    fn advance_to(&mut self, target: &Int, watch: &Watch) -> Result<()>;

    /// The live cells. An engine keeps room for these within its memory limit.
    fn cells(&self) -> Cells;

    fn population(&self) -> Int {
        self.cells().population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.cells().bounds()
    }

    /// A number that is the same whenever the cells are, and seldom otherwise.
    fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((self.population(), self.bounds()))
    }
}

/// The rule to run, and the means to run it with.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub(crate) rule: Rule,
    pub(crate) threads: usize,
    /// In bytes.
    pub(crate) memory: usize,
    pub(crate) simd: fearless_simd::Level,
    /// Ends a long load, with its reason as the error.
    pub(crate) stop: Watch,
}

impl Setup {
    /// An error unless `bytes` are within the memory limit.
    pub(crate) fn afford(&self, engine: Engine, bytes: u64) -> Result<()> {
        if bytes <= self.memory as u64 { Ok(()) } else { Err(self.out_of_memory(engine)) }
    }

    /// Why no engine could be loaded for `auto`.
    pub(super) fn failure_to_load(&self) -> Error {
        self.stop.stop_reason().unwrap_or_else(|| self.out_of_memory(Engine::Auto))
    }

    pub(crate) fn out_of_memory(&self, engine: Engine) -> Error {
        let way_out = match engine {
            Engine::Auto => "raise the memory limit",
            _ => "raise the memory limit, or use the `auto` engine",
        };
        let limit = self.memory as f64 / f64::from(1 << 20);
        let message =
            format!("the pattern does not fit in {limit:.0} MiB with `{engine}`: {way_out}");
        Error::new(ErrorKind::OutOfMemory, message)
    }
}

/// The error of an engine whose machine integers cannot span the pattern.
pub(crate) fn too_wide(engine: Engine) -> Error {
    Error::too_large(format!("the pattern is too spread out for `{engine}`: use the `auto` engine"))
}

/// Tells an engine when to hand control back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watch {
    pub(crate) cancel: Option<Arc<AtomicBool>>,
    pub(crate) deadline: Option<Instant>,
    /// When the caller would like to look in. The run goes on afterwards.
    pub(crate) pause: Option<Instant>,
}

impl Watch {
    /// The error that ends the run, if it has been cancelled or has reached its deadline.
    pub(crate) fn stop_reason(&self) -> Option<Error> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Some(Error::new(ErrorKind::Cancelled, "the run was stopped"));
        }
        has_come(self.deadline)
            .then(|| Error::new(ErrorKind::TimedOut, "the time limit was reached"))
    }

    /// Whether the run is over, so that even a generation in progress is best abandoned.
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop_reason().is_some()
    }

    /// Whether to return at the next whole generation. It reads the clock, which takes some 30 ns.
    pub(crate) fn is_due(&self) -> bool {
        has_come(self.pause) || self.is_stopped()
    }

    /// The same watch, pausing at `moment` if that is sooner.
    pub(crate) fn pausing_by(&self, moment: Instant) -> Self {
        Self { pause: Some(self.pause.map_or(moment, |pause| pause.min(moment))), ..self.clone() }
    }

    pub(super) fn lookout(&self) -> Lookout<'_> {
        Lookout { watch: self, unwatched: 0 }
    }

    /// Runs `work`, which is abandoned without an error if its lookout sees that the run is over.
    pub(super) fn with_lookout(&self, work: impl FnOnce(&mut Lookout) -> Result<()>) -> Result<()> {
        match work(&mut self.lookout()) {
            Err(error) if matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::TimedOut) => {
                Ok(())
            }
            result => result,
        }
    }
}

/// Consults a watch from inside a generation, seldom enough to cost nothing.
pub(super) struct Lookout<'a> {
    watch: &'a Watch,
    unwatched: usize,
}

impl Lookout<'_> {
    /// Counts the work on this many cells. An error means that the run is over.
    #[inline]
    pub(super) fn after(&mut self, cells: usize) -> Result<()> {
        const CELLS_BETWEEN_LOOKS: usize = 1 << 16;
        self.unwatched += cells;
        if self.unwatched < CELLS_BETWEEN_LOOKS {
            return Ok(());
        }
        self.unwatched = 0;
        self.watch.stop_reason().map_or(Ok(()), Err)
    }
}

fn has_come(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| Instant::now() >= moment)
}
