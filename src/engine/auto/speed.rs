//! An engine's recent speed, in generations for each second of its own time.

use crate::int::Int;

/// A shorter sample is lost in the noise of the clock.
const SHORTEST_SAMPLE: f64 = 100e-6;
/// So that a change of speed shows soon, even late in a long run.
const LONGEST_SAMPLE: f64 = 2.0;

/// Marks are made as the time grows by half, and the speed is that since the last but one. A mark waits for
/// progress, so an engine in the middle of a long step slows down gradually.
#[derive(Clone, Default)]
pub(super) struct Speed {
    now: Mark,
    marks: [Mark; 2],
}

#[derive(Clone, Default)]
struct Mark {
    seconds: f64,
    generation: Int,
}

/// Generations as a float. Counting no further keeps every speed finite.
pub(super) fn counted(generations: Int) -> f64 {
    generations.to_f64().clamp(0.0, 1e100)
}

impl Speed {
    pub(super) fn starting_at(generation: &Int) -> Self {
        let now = Mark { seconds: 0.0, generation: generation.clone() };
        Self { marks: [now.clone(), now.clone()], now }
    }

    /// Takes note of a turn of so many `seconds`, which ended at `generation`.
    pub(super) fn record(&mut self, seconds: f64, generation: &Int) {
        let has_advanced = self.now.generation != *generation;
        self.now = Mark { seconds: self.now.seconds + seconds, generation: generation.clone() };
        let last = self.marks[1].seconds;
        if has_advanced
            && self.now.seconds - last >= (last / 2.0).clamp(SHORTEST_SAMPLE, LONGEST_SAMPLE)
        {
            self.marks.rotate_left(1);
            self.marks[1] = self.now.clone();
        }
    }

    pub(super) fn seconds(&self) -> f64 {
        self.now.seconds
    }

    pub(super) fn rate(&self) -> f64 {
        let generations = counted(&self.now.generation - &self.marks[0].generation);
        generations / (self.now.seconds - self.marks[0].seconds).max(1e-9)
    }

    pub(super) fn has_run(&self) -> bool {
        self.now.seconds > SHORTEST_SAMPLE
    }

    /// Whether the speed leaves out the first turn, which is slow.
    pub(super) fn is_warm(&self) -> bool {
        self.marks[0].seconds > 0.0
    }

    /// The time that it would take to reach `target` at this speed.
    pub(super) fn seconds_to(&self, target: &Int) -> f64 {
        counted(target - &self.now.generation).max(1.0) / self.rate()
    }
}
