//! The output that charts the population, and its choice of generations to sample.

use std::mem;

use sparselife::{Chart, Int, Theme, Universe};

use super::sink::Sink;
use crate::failure::Result;
use crate::run::outputs::Output;
use crate::run::plan::Plan;
use crate::run::target::Target;

/// A run is sampled about 2 to this power of times at even steps, and as often again while the
/// steps grow to that size.
const SAMPLES_BITS: u64 = 10;
/// In a run without end, there are 2 to this power of samples each time that it doubles in length.
const ENDLESS_DETAIL: u64 = 7;

pub struct Plot {
    target: Target,
    chart: Chart,
    /// `None` if the reports are the samples.
    sampling: Option<Sampling>,
    /// The generation of the latest sample.
    last: Option<Int>,
}

/// Steps are powers of two, which suit HashLife. They start at 1 and grow with the run, so that the
/// chart is detailed on a logarithmic axis too, and however early the run is stopped.
struct Sampling {
    start: Int,
    /// There are 2 to this power of samples for each size of step.
    detail: u64,
    longest_step_bits: u64,
}

impl Sampling {
    fn new(plan: &Plan) -> Self {
        let start = plan.start.clone();
        let Some(end) = &plan.end else {
            return Self { start, detail: ENDLESS_DETAIL, longest_step_bits: u64::MAX };
        };
        let longest_step_bits = (end - &start).bits().saturating_sub(SAMPLES_BITS + 1);
        let detail = SAMPLES_BITS.saturating_sub(Int::from(longest_step_bits).bits());
        Self { start, detail, longest_step_bits }
    }

    fn after(&self, now: &Int) -> Int {
        let elapsed = now - &self.start;
        let bits =
            elapsed.bits().saturating_sub(self.detail + 1).min(self.longest_step_bits) as u32;
        &self.start + (((elapsed >> bits) + 1) << bits)
    }
}

impl Plot {
    pub fn new(target: Target, theme: Theme, logarithmic: bool, plan: &Plan) -> Self {
        let chart = Chart::new().theme(theme).logarithmic(logarithmic);
        Self {
            target,
            chart,
            sampling: plan.every.is_none().then(|| Sampling::new(plan)),
            last: None,
        }
    }
}

impl Output for Plot {
    fn next_visit(&self, now: &Int) -> Option<Int> {
        self.sampling.as_ref().map(|sampling| sampling.after(now))
    }

    fn visit(&mut self, universe: &Universe, is_report: bool) -> Result<()> {
        if self.last.is_none()
            && let Some(name) = universe.snapshot()?.name()
        {
            self.chart = mem::take(&mut self.chart).title(name);
        }
        if is_report || self.sampling.is_some() {
            self.chart.add(universe.generation(), universe.population());
            self.last = Some(universe.generation().clone());
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let Some(last) = &self.last else { return Ok(()) };
        let mut sink = Sink::open(self.target.file(last))?;
        self.chart.write_svg(&mut sink)?;
        sink.commit()
    }
}
