//! Steps a list of cells, and keeps track of which of them depend on each other.
//!
//! Each cell belongs to a group, which at first is that cell alone. Groups are joined when their
//! cells touch or share a birth, and when one would give birth but for another's crowding. So every
//! group has evolved exactly as it would have alone on the board. That makes one object of a
//! pulsar's twelve pieces, and leaves the two blocks of a bi-block apart.
//!
//! At a longer range, cells touch if they are within range. So does every place whose count is high
//! enough for a birth, since nowhere else could any group give one by itself.

use rustc_hash::FxHashSet;

use super::blocks::{Seen, each_block, neighbourhood};
use super::clusters::clusters;
use super::long_range::Counter;
use super::points::{Cell, Group, Member, distance_to_edge, moved};
use super::union_find::UnionFind;
use crate::error::Result;
use crate::geometry::around;
use crate::pattern::set_bits;
use crate::rule::{Board, CENTRE, Family, Point, RangeRule, Rule};

/// Cells in order, each with its group.
pub(crate) struct GroupTracker {
    cells: Vec<Member>,
    rule: Rule,
    parity: usize,
    /// At range 1, the bits of a 3x3 block that a cell sees.
    neighbourhood: usize,
    /// Only at a longer range.
    counter: Option<Counter>,
    groups: UnionFind,
    /// Blocks whose centre stayed dead between several groups, with the parity of the step.
    suppressed: FxHashSet<(Seen, usize)>,
    /// Whether three groups have been joined at once for that, of which two might have been enough.
    pub(crate) has_joined_three: bool,
}

impl GroupTracker {
    /// Starts from sorted cells, to which the step numbered `parity` applies next.
    pub(crate) fn new(cells: &[Cell], rule: &Rule, parity: usize) -> Self {
        let counter = rule.long_range().map(Counter::new);
        let member = |(&Cell { at, state }, group)| Member { at, state, group };
        Self {
            cells: cells.iter().zip(0..).map(member).collect(),
            rule: rule.clone(),
            parity,
            neighbourhood: if counter.is_none() { neighbourhood(rule) } else { 0 },
            counter,
            groups: UnionFind::new(cells.len()),
            suppressed: FxHashSet::default(),
            has_joined_three: false,
        }
    }

    /// The cells, with the groups that they had at birth. See [`Self::group`].
    pub(crate) fn cells(&self) -> &[Member] {
        &self.cells
    }

    /// The group that `earlier` has become part of.
    pub(crate) fn group(&mut self, earlier: Group) -> Group {
        self.groups.root(earlier)
    }

    pub(super) fn join(&mut self, a: Group, b: Group) {
        self.groups.join(a, b);
    }

    pub(crate) fn step(&mut self) {
        let mut cells = std::mem::take(&mut self.cells);
        add_images(&mut cells, &self.rule);
        if let Some((counter, rule)) = self.counter.as_ref().zip(self.rule.long_range()) {
            self.cells = step_counts(&cells, counter, rule, self.rule.board(), &mut self.groups);
        } else {
            self.step_blocks(&cells, self.neighbourhood);
        }
        self.parity ^= 1;
    }

    /// Takes so many steps, and calls `go_on` before each.
    pub(crate) fn advance(&mut self, steps: u64, go_on: &dyn Fn() -> Result<()>) -> Result<()> {
        (0..steps).try_for_each(|_| go_on().map(|()| self.step()))
    }

    fn step_blocks(&mut self, cells: &[Member], neighbourhood: usize) {
        let (board, ages) =
            (self.rule.board(), matches!(self.rule.family(), Family::Generations(_)));
        each_block(cells, |at, block| {
            if board != Board::INFINITE && board.seen_at(at.0, at.1) != Some(at) {
                return;
            }
            let mut seen = block.occupied & neighbourhood;
            if ages {
                // A dying cell affects only its own place.
                seen &= block.alive | CENTRE;
            }
            let state = block.next(seen, &self.rule, self.parity);
            if state == 0 && seen.count_ones() < 2 {
                return;
            }
            let first = seen.trailing_zeros() as usize;
            let is_mixed =
                |block: &Seen| block.members(|group| group == block.groups[first]) & seen != seen;
            // Most blocks hold one group under one name, and need no look-up.
            if is_mixed(block) {
                let block = self.with_present_groups(block, seen);
                match is_mixed(&block) {
                    true if state != 0 || seen & CENTRE != 0 => self.join_all(&block),
                    true => _ = self.suppressed.insert((block, self.parity)),
                    false => {}
                }
            }
            if state != 0 {
                self.cells.push(Member { at, state, group: block.groups[first] });
            }
        });
    }

    /// The cells of these `bits` alone, in the groups that they have become part of.
    fn with_present_groups(&mut self, block: &Seen, bits: usize) -> Seen {
        let mut now = Seen { occupied: bits, alive: block.alive & bits, ..Seen::default() };
        for at in set_bits(bits as u64).map(|at| at as usize) {
            (now.states[at], now.groups[at]) = (block.states[at], self.group(block.groups[at]));
        }
        now
    }

    /// Joins the groups that keep each other from giving birth. It is left until groups are
    /// asked for, since it depends on all the other joins.
    pub(crate) fn join_suppressors(&mut self) {
        let mut joined = true;
        while std::mem::take(&mut joined) {
            // Sorted, so that the outcome does not hang on the order of a hash table.
            let mut suppressed: Vec<_> = self.suppressed.drain().collect();
            suppressed.sort_unstable();
            for (block, parity) in suppressed {
                let block = self.with_present_groups(&block, block.occupied);
                let own = |at: u32| block.members(|group| group == block.groups[at as usize]);
                let parts = || set_bits(block.occupied as u64).map(own);
                if parts().any(|part| block.next(part, &self.rule, parity) != 0) {
                    let first = own(block.occupied.trailing_zeros());
                    self.has_joined_three |=
                        parts().any(|part| part != first && part | first != block.occupied);
                    self.join_all(&block);
                    joined = true;
                } else {
                    self.suppressed.insert((block, parity));
                }
            }
        }
    }

    /// A test of whether some groups, without the others, would have evolved as they did.
    pub(super) fn test_of_parts(mut self) -> impl Fn(&dyn Fn(Group) -> bool) -> bool {
        let suppressed = std::mem::take(&mut self.suppressed).into_iter();
        let now =
            |(block, parity): (Seen, _)| (self.with_present_groups(&block, block.occupied), parity);
        let suppressed: FxHashSet<_> = suppressed.map(now).collect();
        move |is_kept| {
            suppressed
                .iter()
                .all(|(block, parity)| block.next(block.members(is_kept), &self.rule, *parity) == 0)
        }
    }

    /// Whether the first cells have come to their `images`, which are alive now, by moving there.
    /// Groups may instead have become copies of each other. So each must lead, from image to image,
    /// to one that is its own: a spark's image is a younger spark, and the youngest is on its ship.
    pub(crate) fn have_moved_to(mut self, images: impl Iterator<Item = Point>) -> bool {
        self.join_suppressors();
        let mut pairs = Vec::new();
        for (first, image) in (0..).zip(images) {
            let last = self.cells[self.cells.partition_point(|cell| cell.at < image)].group;
            pairs.push((self.group(first), self.group(last)));
        }
        pairs.iter().for_each(|&(first, last)| self.groups.join(first, last));
        let own_images = pairs.iter().filter(|(first, last)| first == last);
        let moving: FxHashSet<_> = own_images.map(|&(first, _)| self.group(first)).collect();
        pairs.iter().all(|&(first, _)| moving.contains(&self.group(first)))
    }

    /// Makes one group of those in a block.
    fn join_all(&mut self, block: &Seen) {
        let first = block.groups[block.occupied.trailing_zeros() as usize];
        set_bits(block.occupied as u64).for_each(|at| self.join(first, block.groups[at as usize]));
    }
}

/// The next generation under a rule of longer range. All that is in contact is joined.
fn step_counts(
    cells: &[Member],
    counter: &Counter,
    rule: &RangeRule,
    board: Board,
    groups: &mut UnionFind,
) -> Vec<Member> {
    // With one group there is nothing to join.
    if let Some(group) = cells.first().map(|cell| groups.root(cell.group))
        && cells.iter().all(|cell| groups.root(cell.group) == group)
    {
        let mut next = Vec::with_capacity(2 * cells.len());
        counter.each_count(cells, |at, state, count| {
            let state = rule.next_state(state, count);
            if state != 0 && distance_to_edge(at, board) >= 0 {
                next.push(Member { at, state, group });
            }
        });
        return next;
    }
    // Each place that matters, with its next state, and the group of the cell that is there now.
    let (mut places, mut present) = (Vec::new(), cells.iter());
    counter.each_count(cells, |at, state, count| {
        let group = if state == 0 { None } else { present.next().map(|cell| cell.group) };
        let is_on_board = distance_to_edge(at, board) >= 0;
        if is_on_board || group.is_some() {
            places.push((at, if is_on_board { rule.next_state(state, count) } else { 0 }, group));
        }
    });
    let (envelope, mut next): (Vec<_>, _) =
        (places.iter().map(|place| place.0).collect(), Vec::new());
    for cluster in clusters(&places, |place| place.0, &envelope, counter.contact) {
        let mut members = cluster.iter().filter_map(|place| place.2);
        let group = members.next().expect("a count comes from a cell within range");
        members.for_each(|other| groups.join(group, other));
        let alive = cluster.into_iter().filter(|place| place.1 != 0);
        next.extend(alive.map(|(at, state, _)| Member { at, state, group }));
    }
    next.sort();
    next
}

/// The generations that follow sorted cells, to which the step numbered `parity` applies next.
pub(crate) fn evolution(
    cells: &[Cell],
    rule: &Rule,
    parity: usize,
) -> impl Iterator<Item = Vec<Cell>> + use<> {
    let mut tracker = GroupTracker::new(cells, rule, parity);
    // With one group there is nothing to track.
    tracker.cells.iter_mut().for_each(|cell| cell.group = 0);
    std::iter::repeat_with(move || {
        tracker.step();
        tracker.cells.iter().map(Member::cell).collect()
    })
}

/// Adds the copies of the cells that are seen beyond the joined edges of a board.
fn add_images(cells: &mut Vec<Member>, rule: &Rule) {
    let (board, range) = (rule.board(), rule.range());
    if board == Board::INFINITE {
        return;
    }
    let beyond = |centre: Point| {
        let seen = move |at: Point| board.seen_at(at.0, at.1).filter(|&seen| seen != at);
        around(centre, 1).filter_map(move |at| Some((at, seen(at)?)))
    };
    let mut images = Vec::new();
    for &cell in cells.iter().filter(|cell| distance_to_edge(cell.at, board) < range) {
        let image = |at| Member { at, ..cell };
        if range > 1 {
            let copies = board.copies().map(|shift| moved(cell.at, shift));
            images.extend(copies.filter(|&at| distance_to_edge(at, board) >= -range).map(image));
        } else {
            // Seeing is mutual, so a cell's images lie beside the cells that it sees across an edge.
            let across = beyond(cell.at).flat_map(|(_, seen)| beyond(seen));
            images.extend(across.filter(|&(_, seen)| seen == cell.at).map(|(at, _)| image(at)));
        }
    }
    cells.extend(images);
    cells.sort();
    cells.dedup();
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::points::listed;
    use super::*;
    use crate::{Engine, Options, Pattern, Universe, testing};

    const RULES: &[&str] = &[
        "B3/S23",
        "B36/S125",
        "B2a3-j/S12-k",
        "B2/S34H",
        "B13/S012V",
        "B03/S23",
        "W30",
        "B3/S23:P8,8",
        "B3/S23:T8,8",
        "B3/S23:T0,8",
        "B3/S23:T8+3,8",
        "B2a3-j/S12-k:K8*,8",
        "B2a3-j/S12-k:C8,8",
        "B2a3-j/S12-k:S8",
        "345/2/4",
        "23/3/8:T8,8",
        "WireWorld",
        "R2,C2,S3-5,B4-5",
        "R2,C3,S2-4,B3,NN:T8,8",
        "R3,C2,S2,4,B3,N#:P8,8",
        "R2,C2,S1-3,B2-3,NW1000901110110a10111090001:T0,8",
    ];

    fn by_sparse(cells: &[Cell], rule: &Rule, generations: usize) -> Vec<Cell> {
        let cells = cells.iter().copied().collect();
        let pattern = Pattern { cells, rule: rule.clone(), ..Pattern::default() };
        let options = Options::new().engine(Engine::Sparse);
        let mut universe = Universe::with_options(pattern, options).unwrap();
        universe.advance(generations).unwrap();
        listed(&universe.snapshot().unwrap().cells).unwrap()
    }

    proptest! {
        #![proptest_config(testing::seeded(500))]

        #[test]
        fn the_whole_and_each_group_alone_evolve_as_in_sparse(
            rule in proptest::sample::select(RULES),
            cells in prop_oneof![Just(4_i64), Just(9)].prop_flat_map(|half| {
                let age = prop_oneof![3 => Just(0), 1 => 0..8_usize];
                proptest::collection::btree_map((-half..half, -half..half), age, 0..if half == 4 { 30 } else { 60_usize })
            }),
            generations in 1..5_usize,
        ) {
            let rule: Rule = rule.parse().unwrap();
            let cells = cells.into_iter().filter(|&(at, _)| distance_to_edge(at, rule.board()) >= 0);
            let cell = |(at, age)| Cell { at, state: (age % (rule.state_count() - 1) + 1) as u8 };
            let start: Vec<_> = cells.map(cell).collect();
            let mut tracker = GroupTracker::new(&start, &rule, 0);
            let first = tracker.cells().to_vec();
            (0..generations).for_each(|_| tracker.step());
            tracker.join_suppressors();
            prop_assert_eq!(evolution(&start, &rule, 0).nth(generations - 1), Some(by_sparse(&start, &rule, generations)));

            let last = tracker.cells().to_vec();
            for group in 0..start.len() as Group {
                let [before, after] = [&first, &last].map(|cells| {
                    let own = cells.iter().filter(|cell| tracker.group(cell.group) == group);
                    own.map(Member::cell).collect::<Vec<_>>()
                });
                prop_assert_eq!(after, by_sparse(&before, &rule, generations));
            }
        }
    }
}
