//! The progress bar, which appears on a terminal once a run has lasted long enough to wonder about.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use sparselife::{Int, Universe};

use crate::console::{self, abridged};

const FIRST_DRAWN_AFTER: Duration = Duration::from_millis(400);
const REDRAWN_EVERY: Duration = Duration::from_millis(150);
const RATE_TAKEN_OVER: Duration = Duration::from_secs(2);
/// Counting a large pattern is slow, so at most one part in this many goes to the bar.
const WORK_PER_DRAWING: u32 = 50;
const BAR_STEPS: u64 = 1000;

/// The bar that is on the screen. It is global, as the screen is.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> MutexGuard<'static, Option<ProgressBar>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Clears the bar so that a line can be written. The next update brings it back.
pub fn hide() {
    if let Some(bar) = shown().take() {
        bar.finish_and_clear();
    }
}

/// Shows how a run is going, until it is dropped.
pub struct Progress {
    start: Int,
    /// `None` for a run without end.
    length: Option<Int>,
    began: Instant,
    /// `None` if there is no terminal to draw on.
    due: Option<Instant>,
    /// Two earlier moments with their generations. The rate is taken since the older.
    marks: [(Instant, Int); 2],
}

impl Progress {
    pub fn new(start: &Int, end: Option<&Int>) -> Self {
        let began = Instant::now();
        Self {
            start: start.clone(),
            length: end.map(|end| end - start),
            began,
            due: console::is_screen(&io::stderr()).then(|| began + FIRST_DRAWN_AFTER),
            marks: [(began, start.clone()), (began, start.clone())],
        }
    }

    /// Redraws the bar if that is due. It is cheap enough to call at every step.
    pub fn update(&mut self, universe: &Universe) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        let (now, generation) = (Instant::now(), universe.generation());
        let message = format!(
            "gen {}  pop {}  {} gen/s",
            abridged(generation),
            abridged(&universe.population()),
            self.rate(now, generation),
        );
        self.due = Some(now + REDRAWN_EVERY.max(now.elapsed() * WORK_PER_DRAWING));
        let done = (generation - &self.start) * Int::from(BAR_STEPS);
        let steps = self.length.as_ref().and_then(|length| done.div_mod_floor(length));
        let mut shown = shown();
        let bar = shown.get_or_insert_with(|| self.new_bar());
        bar.set_message(message);
        bar.set_position(steps.map_or(0, |(steps, _)| steps.to_f64() as u64));
    }

    /// Keeps the bar away for a while, since lines on the screen are showing the progress.
    pub fn postpone(&mut self) {
        self.due = self.due.map(|due| due.max(Instant::now() + FIRST_DRAWN_AFTER));
    }

    fn rate(&mut self, now: Instant, generation: &Int) -> String {
        if now - self.marks[1].0 >= RATE_TAKEN_OVER {
            self.marks.swap(0, 1);
            self.marks[1] = (now, generation.clone());
        }
        let (then, earlier) = &self.marks[0];
        let (done, time) = (generation - earlier, now - *then);
        match (&done * 1000).div_mod_floor(&time.as_millis().into()) {
            Some((rate, _)) if rate >= 10 => abridged(&rate),
            _ => format!("{:.1}", done.to_f64() / time.as_secs_f64()),
        }
    }

    fn new_bar(&self) -> ProgressBar {
        let template = match self.length {
            Some(_) => "[{bar:12}] {percent:>2}% {elapsed:>3}  {wide_msg}",
            None => "{elapsed:>3}  {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        ProgressBar::new(BAR_STEPS)
            .with_style(style.progress_chars("=> "))
            .with_elapsed(self.began.elapsed())
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        hide();
    }
}
