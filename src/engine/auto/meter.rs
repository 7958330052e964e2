//! Measures how fast an engine is going at present.

use crate::int::Int;

/// A reading spans at least this many seconds, to stand out from the clock's noise.
const SHORTEST_READING: f64 = 100e-6;

#[derive(Default)]
pub(super) struct Meter {
    /// Generations a second, at the last two readings.
    rates: [f64; 2],
    /// The reading in progress.
    generations: f64,
    seconds: f64,
    total_seconds: f64,
}

impl Meter {
    pub(super) fn record(&mut self, generations: &Int, seconds: f64) {
        self.generations += generations.to_f64().min(f64::MAX / 1e9);
        self.seconds += seconds;
        self.total_seconds += seconds;
        if !generations.is_zero()
            && self.seconds >= SHORTEST_READING.max(self.total_seconds / 16.0).min(0.05)
        {
            self.rates = [self.rates[1], self.generations / self.seconds];
            (self.generations, self.seconds) = (0.0, 0.0);
        }
    }

    /// Generations a second: the better of two readings, since noise only ever slows one down.
    pub(super) fn rate(&self) -> f64 {
        let unfinished = self.generations / self.seconds.max(SHORTEST_READING);
        self.rates[0].max(self.rates[1]).max(unfinished)
    }
}
