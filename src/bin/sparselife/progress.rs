//! The progress bar, which appears on a terminal once a run has lasted long enough to wonder about.
//!
//! It is one line, kept short of the margin, so that the terminal's echo of Ctrl-C cannot push the
//! cursor to the next line and strand it there.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use sparselife::{Int, Universe};

use crate::console::{self, abridged};

const FIRST_DRAWN_AFTER: Duration = Duration::from_millis(400);
const REDRAWN_EVERY: Duration = Duration::from_millis(150);
const RATE_TAKEN_OVER: Duration = Duration::from_secs(2);
/// Counting a large pattern is slow, so at most one part in this many goes to the bar.
const WORK_PER_DRAWING: u32 = 50;
const BAR_WIDTH: usize = 10;
const MARGIN: usize = 3;

/// Whether the bar is on the screen. It is global, as the screen is.
static IS_SHOWN: AtomicBool = AtomicBool::new(false);

fn replace_line(text: &str) {
    IS_SHOWN.store(!text.is_empty(), Ordering::Relaxed);
    let _ = io::stderr().write_all(format!("\r{text}\x1b[K").as_bytes());
}

/// Clears the bar so that a line can be written. The next update brings it back.
pub fn hide() {
    if IS_SHOWN.load(Ordering::Relaxed) {
        replace_line("");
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
        let now = Instant::now();
        let mut line = self.line(now, universe.generation(), &universe.population());
        line.truncate(usize::from(console::screen_size().0).saturating_sub(MARGIN));
        replace_line(&line);
        self.due = Some(now + REDRAWN_EVERY.max(now.elapsed() * WORK_PER_DRAWING));
    }

    /// Keeps the bar away for a while, since lines on the screen are showing the progress.
    pub fn postpone(&mut self) {
        self.due = self.due.map(|due| due.max(Instant::now() + FIRST_DRAWN_AFTER));
    }

    /// Clears the line even if there is no bar on it, since there may be a `^C`.
    pub fn interrupt(&self) {
        if self.due.is_some() {
            replace_line("");
        }
    }

    /// All in ASCII, so that it can be cut anywhere.
    fn line(&mut self, now: Instant, generation: &Int, population: &Int) -> String {
        let done = (generation - &self.start) * 100;
        let percent = self.length.as_ref().and_then(|length| done.div_mod_floor(length));
        let bar = percent.map(|(percent, _)| {
            let filled = "=".repeat(percent.to_f64() as usize * BAR_WIDTH / 100);
            format!("[{filled:BAR_WIDTH$}] {percent:>2}%  ")
        });
        let seconds = (now - self.began).as_secs();
        format!(
            "{}{}:{:02}  gen {}  pop {}  {} gen/s",
            bar.unwrap_or_default(),
            seconds / 60,
            seconds % 60,
            abridged(generation),
            abridged(population),
            self.rate(now, generation),
        )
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
}

impl Drop for Progress {
    fn drop(&mut self) {
        hide();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_has_the_share_done_and_the_recent_rate() {
        let line = |progress: &mut Progress, seconds, generation: i64| {
            let now = progress.began + Duration::from_secs(seconds);
            progress.line(now, &generation.into(), &633.into())
        };
        let mut progress = Progress::new(&1000.into(), Some(&101_000.into()));
        let first = line(&mut progress, 4, 43_000);
        assert_eq!(first, "[====      ] 42%  0:04  gen 43,000  pop 633  10,500 gen/s");
        assert!(line(&mut progress, 64, 43_030).ends_with("1:04  gen 43,030  pop 633  0.5 gen/s"));

        let endless = line(&mut Progress::new(&Int::ZERO, None), 1, 1 << 62);
        assert_eq!(endless, "0:01  gen 4.611e18  pop 633  4.611e18 gen/s");
    }
}
