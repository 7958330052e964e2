//! The editor itself: its state, and what it does between commands.

mod commands;
mod editing;

use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::document::Document;
use super::floating::{Blend, Floating};
use super::frame::{About, Frame, Layer};
use super::playback::Playback;
use super::view::{Tracking, View};
use crate::error::Result;
use crate::format::ReadOptions;
use crate::geometry::Rect;
use crate::host::Instant;
use crate::int::Int;
use crate::limits::StopCondition;
use crate::pattern::{Pattern, board_along};
use crate::picture::Theme;
use crate::rule::RuleReader;
use crate::universe::{Options, Universe};

/// A run stops for commands and frames at the first whole generation after this long.
const SLICE: Duration = Duration::from_millis(12);
/// The longest wait that feels like none. A generation that keeps a command waiting longer is
/// abandoned, and a jump that ends sooner shows no frames on the way.
const PATIENCE: Duration = Duration::from_millis(70);
/// A longer jump shows its progress this often. Frames cost time that the jump could use.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);
/// The time that a command may spend running cells, since other commands wait for it.
const LONGEST_COMMAND: Duration = Duration::from_secs(3);

/// A board with its view, playback, selection and undo.
pub struct Editor {
    document: Document,
    rules: RuleReader,
    playback: Playback,
    view: View,
    tracking: Tracking,
    /// Whether to fit the pattern even if it is all in view.
    must_fit: bool,
    theme: Theme,
    floating: Option<Floating>,
    blend: Blend,
    /// The last cell of the stroke that is being drawn, and its state.
    stroke: Option<([Int; 2], u8)>,
    about: Arc<About>,

    handled: u64,
    wants_frame: bool,
    has_changed: bool,
    /// Until when a jump shows no frames.
    quiet_until: Instant,
    problem: Option<String>,
    is_waited_for: Arc<AtomicBool>,
    stops_jobs: Arc<AtomicBool>,
    time_for_jobs: Option<Duration>,
}

fn about(pattern: &Pattern) -> Arc<About> {
    let (name, comments) = (pattern.name().map(String::from), pattern.comments().to_vec());
    Arc::new(About { name, comments, rule: pattern.rule().clone() })
}

impl Editor {
    /// Starts paused. `rules` finds the tables of the patterns that are opened later.
    pub fn new(pattern: Pattern, options: Options, rules: RuleReader) -> Result<Self> {
        Ok(Self {
            about: about(&pattern),
            tracking: if pattern.bounds().is_some() { Tracking::Fit } else { Tracking::Free },
            document: Document::new(pattern, options)?,
            rules,
            playback: Playback::new(),
            view: View::new(),
            must_fit: true,
            theme: Theme::default(),
            floating: None,
            blend: Blend::Add,
            stroke: None,
            handled: 0,
            wants_frame: false,
            has_changed: false,
            quiet_until: Instant::now(),
            problem: None,
            is_waited_for: Arc::default(),
            stops_jobs: Arc::default(),
            time_for_jobs: None,
        })
    }

    /// For a front that has no thread from which to stop a job, or the reading of a file.
    #[must_use]
    pub fn with_time_for_jobs(self, time: Duration) -> Self {
        Self { time_for_jobs: Some(time), ..self }
    }

    /// A flag for another thread to set while a command waits. It ends a slow [`Self::turn`].
    pub fn waiting_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.is_waited_for)
    }

    /// The board as it is now, without any floating cells.
    pub fn snapshot(&self) -> Result<Pattern> {
        self.document.universe.snapshot()
    }

    /// Rises with every change to the board but those of a run.
    pub fn revision(&self) -> u64 {
        self.document.revision
    }

    /// The edits that no file has, each with words for it.
    pub fn unsaved(&mut self) -> Result<Vec<(Pattern, &'static str)>> {
        // The signal or the deadline that has ended the editing must not stop this.
        self.document.options.stop = StopCondition::default();
        // Cells that cannot land are still where they were lifted or copied from.
        let _ = self.land();
        let (document, mut unsaved) = (&self.document, Vec::new());
        if document.is_unsaved {
            unsaved.push((self.snapshot()?, "the edited board"));
            let has_run = document.first_generation() != document.universe.generation();
            let last_edit = document.last_edit().filter(|_| has_run).cloned();
            unsaved.extend(last_edit.zip(Some("its last edit")));
        }
        let set_aside = document.set_aside().cloned();
        unsaved.extend(set_aside.zip(Some("the board before the last opening")));
        Ok(unsaved)
    }

    /// How long [`Self::turn`] has nothing to do. `None` if that is until the next command.
    pub fn idle_time(&self) -> Option<Duration> {
        self.playback.idle_time()
    }

    /// Runs the pattern for a few milliseconds if it is time to, and shows a frame if one is due.
    pub fn turn(&mut self, show: &mut dyn FnMut(Frame)) {
        // Commands are shown before the next step, which may be slow.
        self.frame().into_iter().for_each(&mut *show);
        self.work();
        self.frame().into_iter().for_each(show);
    }

    pub(super) fn work(&mut self) {
        let Some(target) = self.playback.due_target(self.document.universe.generation()) else {
            return;
        };
        // An edit may have come since a step back was asked for.
        let target = target.max(self.document.first_generation().clone());
        let (now, is_waited_for) = (Instant::now(), self.waiting_flag());
        let mut options =
            self.document.options.clone().cancel_when(move || {
                is_waited_for.load(Ordering::Relaxed) && now.elapsed() > PATIENCE
            });
        options.stop = options.stop.pausing_by(now + SLICE);
        if let Err(error) = self.document.run_towards(&target, options) {
            self.problem = Some(error.to_string());
            self.pause();
        }
        self.playback.target.take_if(|_| target == *self.document.universe.generation());
        self.document.is_in_run &= self.playback.idle_time().is_some();
        self.has_changed = true;
    }

    /// The next frame, if one has been asked for and anything has changed.
    pub(super) fn frame(&mut self) -> Option<Frame> {
        let is_quiet = self.playback.target.is_some() && Instant::now() < self.quiet_until;
        if !self.wants_frame || !self.has_changed || is_quiet {
            return None;
        }
        (self.wants_frame, self.has_changed) = (false, false);
        if self.playback.target.is_some() && !self.playback.is_playing {
            self.quiet_until = Instant::now() + PROGRESS_INTERVAL;
        }
        let bounds = self.document.universe.bounds();
        self.track(bounds.as_ref());
        let (universe, raster) = (&self.document.universe, self.view.raster());
        let mut layer = |universe: &Universe, bounds: Option<&Rect>| {
            let layer = Layer::of(universe, bounds, &raster);
            layer.inspect_err(|error| self.problem = Some(error.to_string())).unwrap_or(None)
        };
        let cells = layer(universe, bounds.as_ref());
        let floating = self.floating.as_ref();
        let preview =
            floating.and_then(|it| layer(&Universe::new(it.pattern.clone()), Some(&it.area)));
        let ((zoom, closest_zoom), (can_undo, can_redo)) =
            (self.view.zooms(), self.document.can_undo_and_redo());
        Some(Frame {
            handled: self.handled,
            revision: self.document.revision,
            problem: self.problem.take(),
            about: Arc::clone(&self.about),
            generation: universe.generation().clone(),
            first_generation: self.document.first_generation().clone(),
            population: universe.population(),
            bounds,
            engine: universe.engine(),
            playback: self.playback.clone(),
            raster,
            centre: self.view.central_cell(),
            zoom,
            closest_zoom,
            tracking: self.tracking.clone(),
            theme: self.theme,
            cells,
            selection: floating.map(|it| it.area.clone()).or(self.document.selection.clone()),
            is_floating: floating.is_some(),
            preview,
            blend: self.blend,
            cleared: floating.map(|it| it.cleared(self.blend)).unwrap_or_default(),
            can_undo: can_undo || floating.is_some(),
            can_redo,
        })
    }

    fn track(&mut self, bounds: Option<&Rect>) {
        let universe = &self.document.universe;
        let board = universe.rule().board();
        if mem::take(&mut self.must_fit) {
            let whole_board = board_along(board, &Rect::new(0, 0, 0, 0));
            self.view.fit(bounds.unwrap_or(&whole_board));
        }
        match (&self.tracking, bounds) {
            (Tracking::Fit, Some(bounds)) if !self.view.shows(bounds) => self.view.fit(bounds),
            (Tracking::Pattern, Some(bounds)) => self.view.follow(bounds),
            (Tracking::Ship(ship), _) => {
                self.view.follow_ship(ship, universe.generation());
            }
            _ => {}
        }
    }

    /// The view, for the person to move. That ends fitting, and with `ends_following` that too.
    fn steer(&mut self, ends_following: bool) -> &mut View {
        if self.must_fit {
            self.track(self.document.universe.bounds().as_ref());
        }
        if ends_following || self.tracking == Tracking::Fit {
            self.tracking = Tracking::Free;
        }
        &mut self.view
    }

    fn pause(&mut self) {
        self.playback.set_playing(false);
        self.document.is_in_run = false;
    }

    fn read_options(&self, keeps_marks: bool) -> ReadOptions {
        let rules = if keeps_marks { self.rules.clone().marks(true) } else { self.rules.clone() };
        ReadOptions::new().limits(&self.job_options()).rules(rules)
    }

    fn job_options(&self) -> Options {
        let deadline = self.time_for_jobs.map(|time| Instant::now() + time);
        deadline.into_iter().fold(self.document.options.clone(), Options::deadline)
    }

    fn brief_options(&self) -> Options {
        self.document.options.clone().deadline(Instant::now() + LONGEST_COMMAND)
    }
}
