//! The board, with its past: what undo, redo and stepping back return to.

use std::mem;
use std::ops::ControlFlow;
use std::time::Duration;

use super::checkpoints::{Checkpoints, bytes_of};
use crate::edit::Edit;
use crate::error::{ErrorKind, Result};
use crate::geometry::Rect;
use crate::host::Instant;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::universe::{Options, Universe};

/// Beyond this much memory in undo points, the oldest are dropped.
const MOST_UNDO_BYTES: usize = 512 << 20;
/// A step back takes about this long at most, where checkpoints are quick to make.
const WORK_PER_CHECKPOINT: Duration = Duration::from_millis(60);
/// A pattern whose checkpoint takes longer gets no more: each would be seen as a stutter.
const SLOWEST_CHECKPOINT: Duration = Duration::from_millis(40);
/// At most one part in this many of a run goes to its checkpoints.
const CHECKPOINT_SHARE: u32 = 20;

/// What an undo point keeps of the board. All but `Whole` are for the same generation.
enum Kept {
    Whole(Pattern),
    Area(Rect, Pattern),
    /// The states that were painted over, in that order.
    States(Vec<([Int; 2], u8)>),
}

struct UndoPoint {
    kept: Kept,
    last_edit: Option<Pattern>,
    selection: Option<Rect>,
    is_unsaved: bool,
    /// Whether another pattern altogether took its place.
    is_opening: bool,
}

impl UndoPoint {
    fn bytes(&self) -> usize {
        match &self.kept {
            Kept::Whole(pattern) | Kept::Area(_, pattern) => bytes_of(pattern),
            Kept::States(states) => size_of_val(&states[..]),
        }
    }
}

pub(super) struct Document {
    pub(super) universe: Universe,
    pub(super) options: Options,
    pub(super) selection: Option<Rect>,
    /// Whether there are edits that no file has.
    pub(super) is_unsaved: bool,
    /// Rises with every change but those of a run.
    pub(super) revision: u64,
    /// From the last edit on. `None` until the board has run since.
    checkpoints: Option<Checkpoints>,
    /// How much more to run before the next.
    work_to_checkpoint: Duration,
    undo: Vec<UndoPoint>,
    redo: Vec<UndoPoint>,
    /// Whether the latest undo point also takes back the generations that come next.
    pub(super) is_in_run: bool,
}

impl Document {
    pub(super) fn new(pattern: Pattern, options: Options) -> Result<Self> {
        Ok(Self {
            universe: Universe::with_options(pattern, options.clone())?,
            options,
            selection: None,
            is_unsaved: false,
            revision: 0,
            checkpoints: None,
            work_to_checkpoint: WORK_PER_CHECKPOINT,
            undo: Vec::new(),
            redo: Vec::new(),
            is_in_run: false,
        })
    }

    /// The board as it was opened or last edited, if it has run since.
    pub(super) fn last_edit(&self) -> Option<&Pattern> {
        self.checkpoints.as_ref().map(Checkpoints::first)
    }

    /// The generation at which the board was opened or last edited.
    pub(super) fn first_generation(&self) -> &Int {
        self.last_edit().map_or(self.universe.generation(), Pattern::generation)
    }

    pub(super) fn can_undo_and_redo(&self) -> (bool, bool) {
        (!self.undo.is_empty(), !self.redo.is_empty())
    }

    fn undo_point(&self, kept: Kept) -> UndoPoint {
        let (last_edit, selection) = (self.last_edit().cloned(), self.selection.clone());
        UndoPoint { kept, last_edit, selection, is_unsaved: self.is_unsaved, is_opening: false }
    }

    fn remember(&mut self, kept: Kept) -> &mut UndoPoint {
        self.is_in_run &= matches!(kept, Kept::Whole(_));
        self.undo.push(self.undo_point(kept));
        self.redo.clear();
        let mut bytes: usize = self.undo.iter().map(UndoPoint::bytes).sum();
        while bytes > MOST_UNDO_BYTES && self.undo.len() > 1 {
            bytes -= self.undo.remove(0).bytes();
        }
        self.undo.last_mut().expect("the latest is never dropped")
    }

    fn start_from(&mut self, last_edit: Option<Pattern>, is_unsaved: bool) {
        self.checkpoints = last_edit.map(Checkpoints::new);
        (self.work_to_checkpoint, self.is_unsaved) = (WORK_PER_CHECKPOINT, is_unsaved);
        self.revision += 1;
    }

    /// Puts a pattern on the board: one that is being opened, or else an edit of this one.
    pub(super) fn replace(&mut self, pattern: Pattern, is_opening: bool) -> Result<()> {
        let before = self.universe.snapshot()?;
        self.universe = Universe::with_options(pattern, self.options.clone())?;
        self.remember(Kept::Whole(before)).is_opening = is_opening;
        self.start_from(None, !is_opening);
        Ok(())
    }

    /// The latest unsaved edit that another pattern was opened over.
    pub(super) fn set_aside(&self) -> Option<&Pattern> {
        match self.undo.iter().rfind(|point| point.is_opening && point.is_unsaved)? {
            UndoPoint { last_edit: Some(pattern), .. }
            | UndoPoint { kept: Kept::Whole(pattern), .. } => Some(pattern),
            _ => None,
        }
    }

    /// Makes all the `edits` or none, and gives their warnings. They change only cells in `area`.
    pub(super) fn edit(&mut self, edits: &[Edit], area: &Rect) -> Result<Vec<String>> {
        let before = self.universe.snapshot()?;
        let after =
            edits.iter().try_fold(before.clone(), |to, edit| to.edit(edit, &self.options))?;
        let kept = match self.is_in_run {
            true => Kept::Whole(before),
            false => {
                Kept::Area(area.clone(), before.edit(&Edit::Keep(area.clone()), &self.options)?)
            }
        };
        let warnings = after.warnings().to_vec();
        self.universe.replace(after)?;
        self.remember(kept);
        self.start_from(None, true);
        Ok(warnings)
    }

    /// Gives a cell a state. The cells of a stroke are undone together.
    pub(super) fn paint(&mut self, cell: [Int; 2], state: u8, starts_stroke: bool) -> Result<()> {
        let [x, y] = &cell;
        let old = self.universe.state(x, y);
        let whole =
            (starts_stroke && self.is_in_run).then(|| self.universe.snapshot()).transpose()?;
        self.universe.set_state(x, y, state)?;
        if starts_stroke {
            self.remember(whole.map_or(Kept::States(Vec::new()), Kept::Whole));
        }
        if let Some(UndoPoint { kept: Kept::States(states), .. }) = self.undo.last_mut() {
            states.push((cell, old));
        }
        self.start_from(None, true);
        Ok(())
    }

    /// Takes back the latest edit or run, or with `redoes` the latest undo. If all of the board
    /// was replaced, gives it, and whether it is another pattern altogether.
    pub(super) fn undo(&mut self, redoes: bool) -> Result<Option<(Pattern, bool)>> {
        let Some(point) = if redoes { &self.redo } else { &self.undo }.last() else {
            return Ok(None);
        };
        let kept = restore(&mut self.universe, &point.kept, &self.options)?;
        let opposite = UndoPoint { is_opening: point.is_opening, ..self.undo_point(kept) };
        let (from, to) = if redoes {
            (&mut self.redo, &mut self.undo)
        } else {
            (&mut self.undo, &mut self.redo)
        };
        to.push(opposite);
        let point = from.pop().expect("it was there a moment ago");
        (self.selection, self.is_in_run) = (point.selection, false);
        self.start_from(point.last_edit, point.is_unsaved);
        let Kept::Whole(pattern) = point.kept else { return Ok(None) };
        Ok(Some((pattern, point.is_opening)))
    }

    /// Keeps what is needed to come back to this generation.
    fn prepare_to_run(&mut self) -> Result<&mut Checkpoints> {
        if !self.is_in_run {
            self.remember(Kept::Whole(self.universe.snapshot()?));
            self.is_in_run = true;
        }
        match &mut self.checkpoints {
            Some(checkpoints) => Ok(checkpoints),
            none => Ok(none.insert(Checkpoints::new(self.universe.snapshot()?))),
        }
    }

    /// Runs towards `target`, which is not before the first generation, until `options` pause or
    /// stop the run. Life cannot run backwards, so an earlier target is reached from a checkpoint.
    pub(super) fn run_towards(&mut self, target: &Int, options: Options) -> Result<()> {
        if target == self.universe.generation() {
            return Ok(());
        }
        let is_past = target < self.universe.generation();
        let checkpoints = self.prepare_to_run()?;
        if is_past {
            let earlier = checkpoints.rewind_to(target).clone();
            self.universe.replace(earlier)?;
        }
        let began = Instant::now();
        self.universe.set_options(options)?;
        let remaining = target - self.universe.generation();
        match self.universe.advance_with(remaining, |_| ControlFlow::Break(())) {
            Err(error) if error.kind() != ErrorKind::Cancelled => return Err(error),
            _ => self.work_to_checkpoint = self.work_to_checkpoint.saturating_sub(began.elapsed()),
        }
        if self.work_to_checkpoint.is_zero() {
            let (began, snapshot) = (Instant::now(), self.universe.snapshot()?);
            self.prepare_to_run()?.add(&snapshot);
            self.work_to_checkpoint = match began.elapsed() {
                cost if cost > SLOWEST_CHECKPOINT => Duration::MAX,
                cost => WORK_PER_CHECKPOINT.max(cost * CHECKPOINT_SHARE),
            };
        }
        Ok(())
    }
}

/// Puts what was kept back on the board, and gives what it took the place of.
fn restore(universe: &mut Universe, kept: &Kept, options: &Options) -> Result<Kept> {
    match kept {
        Kept::Whole(pattern) => {
            let now = universe.snapshot()?;
            universe.replace(pattern.clone()).map(|()| Kept::Whole(now))
        }
        Kept::Area(area, cells) => {
            let now = universe.snapshot()?;
            let inside = now.edit(&Edit::Keep(area.clone()), options)?;
            let outside = now.edit(&Edit::Erase(area.clone()), options)?;
            universe.replace(outside.edit(&Edit::Add(cells.clone()), options)?)?;
            Ok(Kept::Area(area.clone(), inside))
        }
        Kept::States(states) => {
            let mut states: Vec<_> = states.iter().rev().cloned().collect();
            for ([x, y], state) in &mut states {
                let old = universe.state(&*x, &*y);
                universe.set_state(&*x, &*y, mem::replace(state, old))?;
            }
            Ok(Kept::States(states))
        }
    }
}
