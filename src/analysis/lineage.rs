//! Steps a list of cells, and keeps track of which of them depend on each other.
//!
//! Each cell belongs to a family, which at first is that cell alone. Families are joined when their
//! cells touch or share a birth, and when one would give birth but for another's crowding. So every
//! family has evolved exactly as it would have alone on the board. That makes one object of a
//! pulsar's twelve pieces, and leaves the two blocks of a bi-block apart.

use hashbrown::HashSet;
use rustc_hash::FxBuildHasher;

use super::points::{Point, block_around};
use crate::rule::{Board, CENTRE, Rule, Transitions};

/// A family is known by the index of one of the first cells.
pub(super) type Family = u32;
/// The families in a 3x3 block, indexed like the bits of a block in [`Transitions`].
type Block = [Family; 9];

const DEAD: Family = Family::MAX;

/// Live cells in order, each with its family.
pub(super) struct Lineage {
    cells: Vec<(Point, Family)>,
    steps: [Transitions; 2],
    parity: usize,
    board: Board,
    /// The bits of a block that the rule looks at.
    neighbourhood: usize,
    families: Families,
    /// Blocks whose centre stayed dead between several families, with the parity of the step.
    crowds: HashSet<(Block, usize), FxBuildHasher>,
}

impl Lineage {
    /// Starts from sorted cells, to which the step numbered `parity` applies next.
    pub(super) fn new(points: &[Point], rule: &Rule, parity: usize) -> Self {
        let steps = *rule.steps();
        let matters = |bit: &usize| {
            let decides = |step: &Transitions| (0..512).any(|b| step.next(b) != step.next(b ^ bit));
            steps.iter().any(decides)
        };
        Self {
            cells: points.iter().copied().zip(0..).collect(),
            steps,
            parity,
            board: rule.board(),
            neighbourhood: (0..9).map(|at| 1 << at).filter(matters).sum::<usize>() | CENTRE,
            families: Families((0..points.len() as Family).collect()),
            crowds: HashSet::default(),
        }
    }

    /// The cells, with the families that they had at birth. See [`Self::family`].
    pub(super) fn cells(&self) -> &[(Point, Family)] {
        &self.cells
    }

    pub(super) fn points(&self) -> Vec<Point> {
        self.cells.iter().map(|&(point, _)| point).collect()
    }

    /// The family that `earlier` has become part of.
    pub(super) fn family(&mut self, earlier: Family) -> Family {
        self.families.find(earlier)
    }

    pub(super) fn step(&mut self) {
        let mut cells = std::mem::take(&mut self.cells);
        add_images(&mut cells, self.board);
        each_block(&cells, |point, mut block| {
            if self.board != Board::INFINITE && self.board.seen_at(point.0, point.1) != Some(point)
            {
                return;
            }
            let alive = members(&block, |family| family != DEAD) & self.neighbourhood;
            let lives = self.steps[self.parity].next(alive);
            if !lives && alive.count_ones() < 2 {
                return;
            }
            let first = alive.trailing_zeros() as usize;
            let is_mixed = |block: &Block| members(block, |family| family == block[first]) != alive;
            // Most blocks hold one family under one name, and need no look-up.
            if is_mixed(&block) {
                for (at, family) in block.iter_mut().enumerate() {
                    *family = if alive >> at & 1 == 1 { self.families.find(*family) } else { DEAD };
                }
                match is_mixed(&block) {
                    true if lives || alive & CENTRE != 0 => self.families.join(&block),
                    true => _ = self.crowds.insert((block, self.parity)),
                    false => {}
                }
            }
            if lives {
                self.cells.push((point, block[first]));
            }
        });
        self.parity ^= 1;
    }

    /// Joins the families that keep each other from giving birth. It is left until families are
    /// asked for, since it depends on all the other joins.
    pub(super) fn join_crowds(&mut self) {
        let mut joined = true;
        while std::mem::take(&mut joined) {
            // Sorted, so that the outcome does not hang on the order of a hash table.
            let mut crowds: Vec<_> = self.crowds.drain().collect();
            crowds.sort_unstable();
            for (block, parity) in crowds {
                let block =
                    block.map(|family| if family == DEAD { DEAD } else { self.family(family) });
                let fertile = |&own: &Family| {
                    own != DEAD && self.steps[parity].next(members(&block, |family| family == own))
                };
                if block.iter().any(fertile) {
                    self.families.join(&block);
                    joined = true;
                } else {
                    self.crowds.insert((block, parity));
                }
            }
        }
    }
}

/// The bits of the cells of a block whose family is `wanted`.
fn members(block: &Block, wanted: impl Fn(Family) -> bool) -> usize {
    block.iter().enumerate().map(|(at, &family)| usize::from(wanted(family)) << at).sum()
}

/// Adds the copies of the cells that are seen just beyond the joined edges of a board.
fn add_images(cells: &mut Vec<(Point, Family)>, board: Board) {
    if board == Board::INFINITE {
        return;
    }
    let beyond = |centre: Point| {
        let block = block_around(centre);
        block
            .filter_map(move |at| Some((at, board.seen_at(at.0, at.1).filter(|&seen| seen != at)?)))
    };
    let mut images = Vec::new();
    for &(cell, family) in cells.iter() {
        // Seeing is mutual, so a cell's images lie beside the cells that it sees across an edge.
        let across = beyond(cell).flat_map(|(_, seen)| beyond(seen));
        images.extend(across.filter(|&(_, seen)| seen == cell).map(|(image, _)| (image, family)));
    }
    cells.extend(images);
    cells.sort();
    cells.dedup();
}

/// Visits, in order, every 3x3 block that holds one of the sorted `cells`.
fn each_block(cells: &[(Point, Family)], mut visit: impl FnMut(Point, Block)) {
    let mut columns = cells.chunk_by(|a, b| a.0.0 == b.0.0).peekable();
    let (mut x, mut three): (i64, [&[(Point, Family)]; 3]) = (0, [&[]; 3]);
    loop {
        x = match columns.peek() {
            _ if !three[1].is_empty() || !three[2].is_empty() => x + 1,
            Some(column) => column[0].0.0 - 1,
            None => return,
        };
        let east = columns.next_if(|column| column[0].0.0 == x + 1).unwrap_or_default();
        three = [three[1], three[2], east];
        each_block_down(three, |y, block| visit((x, y), block));
    }
}

/// Slides a block down three adjacent columns, skipping the empty stretches.
fn each_block_down(mut columns: [&[(Point, Family)]; 3], mut visit: impl FnMut(i64, Block)) {
    let (mut y, mut block) = (0, [DEAD; 9]);
    loop {
        if block[..6] != [DEAD; 6] {
            y += 1;
        } else if let Some(next) = columns.iter().filter_map(|rest| Some(rest.first()?.0.1)).min() {
            y = next - 1;
        } else {
            return;
        }
        block.copy_within(..6, 3);
        for (rest, south) in columns.iter_mut().zip(block[..3].iter_mut().rev()) {
            *south = DEAD;
            if let Some((&(_, family), later)) =
                rest.split_first().filter(|(cell, _)| cell.0.1 == y + 1)
            {
                (*south, *rest) = (family, later);
            }
        }
        visit(y, block);
    }
}

/// A union-find forest: the parent of each family.
struct Families(Vec<Family>);

impl Families {
    fn find(&mut self, mut family: Family) -> Family {
        while self.0[family as usize] != family {
            let grandparent = self.0[self.0[family as usize] as usize];
            self.0[family as usize] = grandparent;
            family = grandparent;
        }
        family
    }

    /// Makes one family of those in a block, which must be roots.
    fn join(&mut self, block: &Block) {
        let eldest = block.iter().copied().fold(DEAD, Family::min);
        for &family in block.iter().filter(|&&family| family != DEAD) {
            self.0[family as usize] = eldest;
        }
    }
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
    ];

    fn by_sparse(points: &[Point], rule: &Rule, generations: usize) -> Vec<Point> {
        let pattern = Pattern { rule: rule.clone(), ..Pattern::from_cells(points.iter().copied()) };
        let options = Options::new().engine(Engine::Sparse);
        let mut universe = Universe::with_options(pattern, options).unwrap();
        universe.advance(generations).unwrap();
        listed(&universe.snapshot().unwrap().cells).unwrap()
    }

    proptest! {
        #![proptest_config(testing::seeded(300))]

        #[test]
        fn the_whole_and_each_family_alone_evolve_as_in_sparse(
            rule in proptest::sample::select(RULES),
            cells in proptest::collection::btree_set((-4..4_i64, -4..4_i64), 0..24),
            generations in 1..5_usize,
        ) {
            let (rule, start): (Rule, Vec<Point>) = (rule.parse().unwrap(), cells.into_iter().collect());
            let mut lineage = Lineage::new(&start, &rule, 0);
            let first = lineage.cells().to_vec();
            (0..generations).for_each(|_| lineage.step());
            lineage.join_crowds();
            prop_assert_eq!(lineage.points(), by_sparse(&start, &rule, generations));

            let last = lineage.cells().to_vec();
            for family in 0..start.len() as Family {
                let [before, after] = [&first, &last].map(|cells| {
                    let own = cells.iter().filter(|cell| lineage.family(cell.1) == family);
                    own.map(|cell| cell.0).collect::<Vec<_>>()
                });
                prop_assert_eq!(after, by_sparse(&before, &rule, generations));
            }
        }
    }
}
