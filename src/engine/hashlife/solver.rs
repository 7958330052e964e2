//! The memoised recursion: the centres of squares after a quarter of their side in generations.
//!
//! Nearly all of its time would go in waiting for memory, one look-up after another. So it takes
//! the squares of a level in batches, and has all the look-ups of a stage on their way at once.
//!
//! Threads all run the same descent from the root. One that meets squares that another has started
//! does the rest first, and then joins in. There are no queues and no waiting.

use std::sync::atomic::Ordering;

use bytemuck::Zeroable;

use super::base::BaseCase;
use super::descent::{BATCH, Descent, MOST_LOOKUPS, ninths, quarters};
use super::node::NodeId;
use super::partial::proxy;
use crate::host::prefetch;

/// A batch in progress keeps its squares from the collector, so small tables get small batches.
const RECORDS_PER_BATCHED_SQUARE: usize = 512;

pub(super) struct Solver<'a, B: BaseCase> {
    pub(super) descent: Descent<'a, B>,
    batch: usize,
    /// Whether this thread is only following another's squares.
    is_idle: bool,
    /// The look-ups of one stage.
    lookups: Box<Lookups>,
    #[expect(clippy::vec_box, reason = "they are taken out and put back all the time")]
    spare_frames: Vec<Box<Frame>>,
}

/// Whether squares advance by all that they can, or are proxies for their share of the step.
#[derive(Clone, Copy, PartialEq)]
enum Share {
    Full,
    Partial,
}

#[derive(Zeroable)]
struct Lookups {
    quads: [[NodeId; 4]; MOST_LOOKUPS],
    found: [NodeId; MOST_LOOKUPS],
}

/// What a batch must remember while the level below it is solved.
#[derive(Zeroable)]
struct Frame {
    missing: [NodeId; 9 * BATCH],
    batch: [NodeId; BATCH],
    ninths: [[NodeId; 9]; BATCH],
    quarters: [NodeId; 4 * BATCH],
}

impl<'a, B: BaseCase> Solver<'a, B> {
    pub(super) fn new(descent: Descent<'a, B>) -> Self {
        Self {
            batch: (descent.branches.records.len() / RECORDS_PER_BATCHED_SQUARE).clamp(1, BATCH),
            descent,
            is_idle: false,
            lookups: bytemuck::zeroed_box(),
            spare_frames: Vec::new(),
        }
    }

    /// The centre of a square that is above the step's full level, after that step. `None` if the
    /// descent must unwind.
    pub(super) fn advance(&mut self, square: NodeId, level: u32) -> Option<NodeId> {
        let mut proxies = [square];
        self.descent.may_go_on()?;
        self.replace_by_proxies(&mut proxies);
        self.solve(&proxies, level, Share::Partial).map(|()| self.result(proxies[0]))
    }

    /// The result of a square that has been solved.
    #[inline(always)]
    fn result(&self, square: NodeId) -> NodeId {
        self.descent.branch(square).known_result()
    }

    /// Gives a result to each of `squares`, of which there are at most nine batches. `None` if the
    /// descent must unwind.
    #[inline(always)]
    fn solve(&mut self, squares: &[NodeId], level: u32, share: Share) -> Option<()> {
        let is_solved = |all, &square: &NodeId| all & self.descent.branch(square).reuse();
        if squares.iter().fold(true, is_solved) {
            Some(())
        } else {
            self.solve_missing(squares, level, share)
        }
    }

    #[inline(never)]
    fn solve_missing(&mut self, squares: &[NodeId], level: u32, share: Share) -> Option<()> {
        let mut frame = self.spare_frames.pop().unwrap_or_else(bytemuck::zeroed_box);
        let mut missing = 0;
        for &square in squares {
            frame.missing[missing] = square;
            missing += usize::from(self.descent.branch(square).result().is_none());
        }
        let (was_idle, mut outcome) = (self.is_idle, Some(()));
        while missing > 0 && outcome.is_some() {
            let (taken, is_own) = self.take_batch(&mut frame, &mut missing);
            if taken > 0 {
                self.set_idle(!is_own);
                outcome = self.compute(&mut frame, taken, level, share);
                if outcome.is_none() {
                    frame.batch[..taken]
                        .iter()
                        .for_each(|&square| self.descent.branch(square).abandon());
                }
            }
        }
        self.set_idle(was_idle);
        self.spare_frames.push(frame);
        outcome
    }

    /// Fills the frame's batch from its missing squares, and says how many it took and whether they
    /// are this thread's own. It takes those of other threads only when nothing else is left.
    fn take_batch(&mut self, frame: &mut Frame, missing: &mut usize) -> (usize, bool) {
        let shared = self.descent.shared;
        let most = match shared.idle.load(Ordering::Relaxed) {
            0 => self.batch,
            _ => missing.div_ceil(shared.threads).min(self.batch),
        };
        let (mut taken, mut left) = (0, 0);
        for at in 0..*missing {
            let square = frame.missing[at];
            let branch = self.descent.branch(square);
            if taken < most && branch.start() {
                frame.batch[taken] = square;
                taken += 1;
            } else if branch.result().is_none() {
                frame.missing[left] = square;
                left += 1;
            }
        }
        if taken > 0 {
            *missing = left;
            return (taken, true);
        }
        *missing = left.saturating_sub(self.batch);
        frame.batch[..left - *missing].copy_from_slice(&frame.missing[*missing..left]);
        (left - *missing, false)
    }

    fn set_idle(&mut self, is_idle: bool) {
        match (std::mem::replace(&mut self.is_idle, is_idle), is_idle) {
            (false, true) => self.descent.shared.idle.fetch_add(1, Ordering::Relaxed),
            (true, false) => self.descent.shared.idle.fetch_sub(1, Ordering::Relaxed),
            _ => 0,
        };
    }

    /// Computes the first `count` squares of the frame's batch.
    #[inline(always)]
    fn compute(&mut self, frame: &mut Frame, count: usize, level: u32, share: Share) -> Option<()> {
        let (batch, step) = (&frame.batch[..count], self.descent.shared.step);
        self.descent.may_go_on()?;
        let mut children = [[NodeId::EMPTY; 4]; BATCH];
        let children = &mut children[..count];
        for (own, &square) in children.iter_mut().zip(batch) {
            *own = self.descent.children(square);
        }
        if share == Share::Partial {
            children.iter_mut().for_each(|own| *own = self.descent.children(own[0]));
        }
        if level == B::BASE_LEVEL {
            let (generations, odd) = match share {
                Share::Full => (B::FULL_STEP, false),
                Share::Partial => (step.share_of(B::FULL_STEP), step.odd),
            };
            self.descent.step_leaves(children, generations, odd, &mut self.lookups.found);
        } else {
            let (ninths, quarters) = (&mut frame.ninths[..count], &mut frame.quarters[..4 * count]);
            let has_first_half = share == Share::Full || step.has_first_half(level);
            let rest = if level - 1 <= step.full_level { Share::Full } else { share };
            self.prefetch(children);
            match has_first_half {
                true => self.find_ninths(children, ninths),
                false => self.find_centres(children, ninths, level - 1),
            }
            if self.two_halves(ninths, quarters, level - 1, (has_first_half, rest)).is_none() {
                self.descent.in_progress.extend(ninths.as_flattened());
                return None;
            }
        }
        for (&square, &result) in batch.iter().zip(&self.lookups.found) {
            self.descent.branch(square).set_result(Some(result));
        }
        self.descent.work += count;
        Some(())
    }

    #[inline(always)]
    fn prefetch(&self, quads: &[[NodeId; 4]]) {
        for square in quads.as_flattened() {
            prefetch(self.descent.branches.records, square.number());
        }
    }

    #[inline(always)]
    fn find_ninths(&mut self, batch: &[[NodeId; 4]], all_ninths: &mut [[NodeId; 9]]) {
        for (quads, &children) in self.lookups.quads.as_chunks_mut().0.iter_mut().zip(batch) {
            *quads = self.descent.straddling(children);
        }
        self.join(5 * batch.len());
        for ((nine, &children), straddling) in
            all_ninths.iter_mut().zip(batch).zip(self.lookups.found.as_chunks().0)
        {
            *nine = ninths(children, *straddling);
        }
    }

    /// Finds the centres of the ninths, which are of `level`, as they are now.
    #[inline(never)]
    fn find_centres(&mut self, batch: &[[NodeId; 4]], centres: &mut [[NodeId; 9]], level: u32) {
        let (descent, quads) = (&self.descent, &mut self.lookups.quads[..9 * batch.len()]);
        for (nine, &children) in quads.as_chunks_mut().0.iter_mut().zip(batch) {
            *nine =
                ninths(children.map(|child| descent.children(child)), descent.straddling(children));
        }
        if level == B::BASE_LEVEL {
            return self.descent.step_leaves(quads, 0, false, centres.as_flattened_mut());
        }
        for (at, child) in quads.as_flattened_mut().iter_mut().enumerate() {
            *child = descent.children(*child)[3 - at % 4];
        }
        self.descent.join(quads, centres.as_flattened_mut());
    }

    #[inline(never)]
    fn replace_by_proxies(&mut self, squares: &mut [NodeId]) {
        for (quad, &square) in self.lookups.quads.iter_mut().zip(&*squares) {
            *quad = proxy(square, self.descent.shared.label);
        }
        self.descent.join(&self.lookups.quads[..squares.len()], squares);
    }

    /// Solves the ninths, joins their results into quarters, solves those for the `rest`, and leaves the
    /// joins of their results among the look-ups. Without a first half, the ninths are their own results.
    #[inline(always)]
    fn two_halves(
        &mut self,
        ninths: &[[NodeId; 9]],
        all_quarters: &mut [NodeId],
        level: u32,
        (has_first_half, rest): (bool, Share),
    ) -> Option<()> {
        if has_first_half {
            self.solve(ninths.as_flattened(), level, Share::Full)?;
        }
        self.descent.may_go_on()?;
        for (at, mut halfway) in ninths.iter().copied().enumerate() {
            if has_first_half {
                halfway.iter_mut().for_each(|square| *square = self.result(*square));
            }
            self.lookups.quads[4 * at..][..4].copy_from_slice(&quarters(halfway));
        }
        self.descent.join(&self.lookups.quads[..all_quarters.len()], all_quarters);
        if rest == Share::Partial {
            self.replace_by_proxies(all_quarters);
        }
        if self.solve(all_quarters, level, rest).and_then(|()| self.descent.may_go_on()).is_none() {
            self.descent.in_progress.extend(&*all_quarters);
            return None;
        }
        for (at, &square) in all_quarters.iter().enumerate() {
            self.lookups.quads[at / 4][at % 4] = self.result(square);
        }
        self.join(ninths.len());
        Some(())
    }

    /// Finds or makes the branches whose children are the first `count` quads.
    #[inline(always)]
    fn join(&mut self, count: usize) {
        let Lookups { quads, found } = &mut *self.lookups;
        self.descent.join(&quads[..count], found);
    }
}
