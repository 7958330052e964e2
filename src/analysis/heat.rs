//! Counts the births and deaths in a stretch of generations.
//!
//! Engines skip generations, and a snapshot of each would cost many times the run. So on the
//! infinite board the kernel steps the pattern's leaves here, and counts as it goes. Four leaves make
//! one of its windows, which fixes the leaf in their middle for eight generations:
//!
//! ```text
//! +-------+-------+
//! |   +---|---+   |     The middles of all the windows tile the board, so each change is counted
//! +---|---+---|---+     once. They are the leaves of the next pass.
//! |   +---|---+   |
//! +-------+-------+
//! ```
//!
//! Each distinct window is stepped once, and its middle and its count are remembered. `tiles` would
//! not serve: blinkers and ships change while it lets them sleep.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::subject::Subject;
use crate::error::Result;
use crate::host::Instant;
use crate::int::Int;
use crate::kernel::Kernel;
use crate::kernel::window::{self, SIDE};
use crate::pattern::{EMPTY, Interner, LEAF_LEVEL, LEAF_SIDE, Leaf, NodeId, Operation, rows_of};
use crate::rule::Board;

/// The generations in a pass, and the cells between the edge of a window and its middle.
const PASS: usize = LEAF_SIDE / 2;
/// If the pattern has more leaves than this for each distinct node, snapshots are cheaper.
const MOST_LEAVES_PER_NODE: u64 = 128;
/// The windows remembered are forgotten between passes once there are this many. Those that matter
/// soon come back, and a small table stays in the processor's cache.
const MOST_WINDOWS: usize = 1 << 18;
/// Of the time and the memory: at most a tenth of a millisecond, and some tens of kilobytes.
const WINDOWS_BETWEEN_CHECKS: usize = 256;

/// A leaf that is not empty, with its row and its column. Lists of them are in reading order.
type Placed = ((i64, i64), NodeId);

/// The births and deaths in the subject's first `generations`.
pub(super) fn changes(subject: &Subject, generations: u64) -> Result<Int> {
    match by_leaves(subject, generations)? {
        Some(changes) => Ok(changes),
        None => by_snapshots(subject, generations),
    }
}

fn by_snapshots(subject: &Subject, generations: u64) -> Result<Int> {
    let (mut run, mut cells, mut changes) = (subject.run()?, subject.start.clone(), Int::ZERO);
    let started = Instant::now();
    for generation in 1..=generations {
        subject.check_pace(started, [generation - 1, generations])?;
        let next = run.cells_at(generation)?;
        changes += cells.combined(Operation::Mismatch, &next).population();
        cells = next;
    }
    Ok(changes)
}

/// `None` if the board has edges, the rule has more than two states, or the pattern is too
/// repetitive, too wide, or too large for the memory.
fn by_leaves(subject: &Subject, generations: u64) -> Result<Option<Int>> {
    let tree = subject.start.tree();
    let leaves = tree.occupied_squares(LEAF_LEVEL);
    // The lists before and after a pass, with room for a vector's growth.
    let list_bytes = (leaves as usize).saturating_mul(4 * size_of::<Placed>());
    // No engine is loaded meanwhile, so the shares of both are free.
    let memory = 2 * subject.engine_memory();
    if subject.board() != Board::INFINITE
        || subject.rule().state_count() > 2
        || subject.rule().range() > 1
        || tree.level() > 60
        || leaves > MOST_LEAVES_PER_NODE * tree.node_count() as u64
        || list_bytes > memory
    {
        return Ok(None);
    }
    let (mut stepper, mut changes) = (WindowStepper::new(subject), Int::ZERO);
    let place = |([x, y], leaf): ([i64; 2], &Leaf)| {
        ((y >> LEAF_LEVEL, x >> LEAF_LEVEL), stepper.leaves.intern(*leaf))
    };
    let mut leaves: Vec<Placed> = tree.placed_leaves([0, 0]).map(place).collect();
    leaves.sort_unstable();
    let started = Instant::now();
    for done in (0..generations).step_by(PASS) {
        subject.check_pace(started, [done, generations])?;
        let length = (generations - done).min(PASS as u64) as usize;
        if length != stepper.generations || stepper.windows.len() > MOST_WINDOWS {
            stepper.start_afresh(&mut leaves, length);
        }
        let (mut middles, mut in_pass) = (Vec::with_capacity(leaves.len()), 0);
        for (at, (place, window)) in windows_over(&leaves).enumerate() {
            if at % WINDOWS_BETWEEN_CHECKS == 0 {
                subject.check_cancelled()?;
                // A table that grows needs its old and its new memory at once.
                if list_bytes + 3 * stepper.bytes() > memory {
                    return Ok(None);
                }
            }
            let (middle, count) = stepper.step(window);
            middles.extend((middle != EMPTY).then_some((place, middle)));
            in_pass += u64::from(count);
        }
        leaves = middles;
        changes += Int::from(in_pass);
    }
    Ok(Some(changes))
}

/// Each window that is not empty, in reading order: the place of its last leaf, and its leaves NW, SW,
/// NE and SE.
fn windows_over(leaves: &[Placed]) -> impl Iterator<Item = ((i64, i64), [NodeId; 4])> {
    let mut upper = leaves.iter().map(|&((y, x), leaf)| ((y + 1, x), leaf)).peekable();
    let mut lower = leaves.iter().copied().peekable();
    let (mut place, mut west) = ((0, 0), [EMPTY; 2]);
    std::iter::from_fn(move || {
        place = match west {
            [EMPTY, EMPTY] => upper.peek().into_iter().chain(lower.peek()).min()?.0,
            _ => (place.0, place.1 + 1),
        };
        let is_here = |&(at, _): &Placed| at == place;
        let east = [upper.next_if(is_here), lower.next_if(is_here)];
        let east = east.map(|placed| placed.map_or(EMPTY, |(_, leaf)| leaf));
        let [nw, sw] = std::mem::replace(&mut west, east);
        Some((place, [nw, sw, east[0], east[1]]))
    })
}

struct WindowStepper {
    kernel: Kernel,
    /// The parity of the generation at which every pass starts.
    odd: bool,
    /// The length of the present pass.
    generations: usize,
    leaves: Interner<Leaf>,
    /// For each window, its middle after a pass and the changes in that.
    windows: HashMap<[NodeId; 4], (NodeId, u32), FxBuildHasher>,
}

impl WindowStepper {
    fn new(subject: &Subject) -> Self {
        Self {
            kernel: subject.kernel(),
            odd: subject.parity(0) == 1,
            generations: PASS,
            leaves: Interner::default(),
            windows: HashMap::default(),
        }
    }

    fn bytes(&self) -> usize {
        self.leaves.bytes() + self.windows.allocation_size()
    }

    /// Forgets every window, and every leaf but those that are `kept`, before a pass of `generations`.
    fn start_afresh(&mut self, kept: &mut [Placed], generations: usize) {
        let old = std::mem::take(&mut self.leaves).values;
        self.windows.clear();
        self.generations = generations;
        kept.iter_mut().for_each(|(_, leaf)| *leaf = self.leaves.intern(old[*leaf as usize]));
    }

    fn step(&mut self, window: [NodeId; 4]) -> (NodeId, u32) {
        *self.windows.entry(window).or_insert_with(|| {
            let [nw, sw, ne, se] = window.map(|leaf| &self.leaves.values[leaf as usize]);
            let rows = rows_of([nw, ne, sw, se]);
            let (middle, changes) = step_window(&self.kernel, &rows, self.generations, self.odd);
            (self.leaves.intern(middle), changes)
        })
    }
}

/// The middle of a window after at most a pass of generations, and the changes in it meanwhile.
fn step_window(kernel: &Kernel, rows: &[u32; SIDE], generations: usize, odd: bool) -> (Leaf, u32) {
    let middle = |rows: &[u32; SIDE]| std::array::from_fn(|y| (rows[PASS + y] >> PASS) as u16);
    let (mut now, mut changes) = (*rows, 0);
    for generation in 0..generations {
        let next = window::advance_rows(kernel, &now, 1, odd != (generation % 2 == 1));
        let [before, after]: [Leaf; 2] = [middle(&now), middle(&next)];
        changes += before.iter().zip(after).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>();
        now = next;
    }
    (middle(&now), changes)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{rules, seeded, soup};
    use crate::{Engine, Options, Pattern, Rule};

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn leaves_count_the_changes_that_sparse_shows(
            rule in prop_oneof![Just(Rule::life()), rules()],
            seed: u64,
            (dx, dy) in (0..90_i64, -90..90_i64),
            first in 0..2_i64,
            generations in 1..28_u64,
        ) {
            let near = soup(Board::INFINITE, 20, seed);
            let cells = near.combined(Operation::Union, &near.translated(&dx.into(), &dy.into()));
            let pattern = Pattern { cells, rule, generation: first.into(), ..Pattern::from_cells([(0, 0)]) };
            let subject = Subject::new(&pattern, &Options::new().engine(Engine::Sparse));
            let expected = by_snapshots(&subject, generations).unwrap();
            prop_assert_eq!(by_leaves(&subject, generations).unwrap(), Some(expected));
        }
    }
}
