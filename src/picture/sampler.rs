//! Lays a raster of dots over the quadtree, and finds how much of each dot is alive.
//!
//! The walk has three stages. Exact integers lead down to the few nodes that are about as large as
//! the raster. From there machine integers suffice, counting in units of which a dot has at most
//! 2^17 a side. The walk ends at nodes no larger than a dot, so it meets at most four for each dot.
//! Such a node may straddle dots, and shares its cells among them as its own bounding box does:
//! an even field shows no moire, and a lone glider stays in one dot.

use std::ops::Range;

use crate::geometry::Rect;
use crate::int::Int;
use crate::pattern::{Cells, EMPTY, LEAF_LEVEL, LEAF_SIDE, Leaf, NodeId, Tree, nodes_meeting};

/// The significant bits in a scale. The side of a dot is then a whole number of units.
const SCALE_BITS: u64 = 16;
/// The least share of a dot that live cells count for, so that none is ever rounded away.
pub(super) const FAINTEST: f32 = 1e-30;

/// Square dots in rows and columns.
#[derive(Clone, Debug)]
pub(super) struct Raster {
    /// The top left cell of the first dot.
    pub(super) x: Int,
    pub(super) y: Int,
    /// The side of a dot in cells, from [`scale_to_fit`].
    pub(super) scale: Int,
    pub(super) columns: usize,
    pub(super) rows: usize,
}

/// The smallest side of a dot, in cells, at which `area` fits in this many dots.
pub(super) fn scale_to_fit(area: &Rect, columns: u32, rows: u32) -> Int {
    let across = div_ceil(area.width(), &columns.into());
    let least = across.max(div_ceil(area.height(), &rows.into())).max(1.into());
    let spare = least.bits().saturating_sub(SCALE_BITS) as u32;
    -((-least) >> spare) << spare
}

pub(super) fn div_floor(dividend: &Int, divisor: &Int) -> Int {
    dividend.div_mod_floor(divisor).expect("scales and spans of time are positive").0
}

pub(super) fn div_ceil(dividend: &Int, divisor: &Int) -> Int {
    -div_floor(&-dividend, divisor)
}

impl Raster {
    pub(super) fn covering(area: &Rect, scale: Int) -> Self {
        let dots = |cells| div_ceil(cells, &scale).saturating_u64() as usize;
        let (columns, rows) = (dots(area.width()), dots(area.height()));
        Self { x: area.x().clone(), y: area.y().clone(), scale, columns, rows }
    }

    /// The share of each dot that is alive, in reading order.
    pub(super) fn shares(&self, cells: &Cells) -> Vec<f32> {
        let mut dots = vec![0.0; self.columns * self.rows];
        self.sample(cells, |dot, share| dots[dot] += share);
        dots
    }

    /// Calls `add` with the index of a dot, in reading order, and a share of it that is alive. The
    /// shares of a dot add up to its density.
    pub(super) fn sample(&self, cells: &Cells, add: impl FnMut(usize, f32)) {
        let tree = cells.tree();
        let unit_level = self.scale.bits().saturating_sub(SCALE_BITS + 1) as u32;
        let dot_level = self.scale.bits() as u32 - 1;
        let last_level = (self.scale > LEAF_SIDE as i64).then(|| dot_level.min(tree.level()));
        let size = [self.columns, self.rows].map(|dots| &self.scale * Int::from(dots));
        let (x, y) = cells.origin();
        let (level, nodes) = nodes_meeting(tree, [x - &self.x, y - &self.y], &size);
        if nodes.is_empty() {
            return;
        }
        let mut walk = Walk {
            tree,
            unit_level,
            dot: (&self.scale >> unit_level).saturating_u64() as i64,
            counts: [self.columns as i64, self.rows as i64],
            last_level: last_level.unwrap_or(LEAF_LEVEL),
            summaries: last_level.map(|last| summarise(tree, last, unit_level)),
            blur: [(x, &self.x), (y, &self.y)]
                .map(|(origin, at)| i64::from(!(origin - at).low_bits(unit_level).is_zero())),
            add,
        };
        for (node, corner) in nodes {
            let in_units = |at: Int| (at >> unit_level).to_i64().expect("the node is in view");
            walk.visit(level, node, corner.map(in_units));
        }
    }
}

/// What is known of a node that is no larger than a dot.
#[derive(Clone, Copy)]
struct Summary {
    /// The share of its cells that are alive.
    fill: f32,
    /// Its bounding box along x and y, in units, rounded outward.
    from: [u32; 2],
    to: [u32; 2],
}

impl Summary {
    const NOTHING: Self = Self { fill: 0.0, from: [u32::MAX; 2], to: [0; 2] };

    fn of_leaf(leaf: &Leaf, unit_level: u32) -> Self {
        let (mut columns, mut rows, mut count) = (0_u16, 0_u16, 0);
        for (y, &row) in leaf.iter().enumerate() {
            columns |= row;
            rows |= u16::from(row != 0) << y;
            count += row.count_ones();
        }
        if count == 0 {
            return Self::NOTHING;
        }
        let shift = unit_level.min(LEAF_LEVEL);
        Self {
            fill: count as f32 / (LEAF_SIDE * LEAF_SIDE) as f32,
            from: [columns, rows].map(|lines| lines.trailing_zeros() >> shift),
            to: [columns, rows].map(|lines| (lines.ilog2() >> shift) + 1),
        }
    }

    fn of_children(children: [&Self; 4], half: u32) -> Self {
        let mut whole = Self::NOTHING;
        for (at, child) in (0..).zip(children).filter(|(_, child)| child.fill > 0.0) {
            whole.fill = (whole.fill + child.fill / 4.0).max(FAINTEST);
            for (axis, offset) in [at % 2 * half, at / 2 * half].into_iter().enumerate() {
                whole.from[axis] = whole.from[axis].min(child.from[axis] + offset);
                whole.to[axis] = whole.to[axis].max(child.to[axis] + offset);
            }
        }
        whole
    }
}

/// The summary of every node of level `last`.
fn summarise(tree: &Tree, last: u32, unit_level: u32) -> Vec<Summary> {
    let leaves = tree.leaves().iter().map(|leaf| Summary::of_leaf(leaf, unit_level));
    (LEAF_LEVEL + 1..=last).fold(leaves.collect(), |below: Vec<Summary>, level| {
        let half = (level - 1).checked_sub(unit_level).map_or(0, |bits| 1 << bits);
        let quads = tree.branches(level).iter();
        quads.map(|quad| Summary::of_children(quad.map(|at| &below[at as usize]), half)).collect()
    })
}

/// The part of the walk that is in machine integers.
struct Walk<'a, F> {
    tree: &'a Tree,
    /// A unit is 2 to this power of cells.
    unit_level: u32,
    /// The side of a dot, in units.
    dot: i64,
    /// The dots along x and y.
    counts: [i64; 2],
    last_level: u32,
    /// Of the nodes of the last level. Without them, leaves are counted exactly.
    summaries: Option<Vec<Summary>>,
    /// One where corners have been rounded down to a unit, along x and y.
    blur: [i64; 2],
    add: F,
}

impl<F: FnMut(usize, f32)> Walk<'_, F> {
    fn visit(&mut self, level: u32, node: NodeId, corner: [i64; 2]) {
        if level == self.last_level {
            return match &self.summaries {
                Some(summaries) => self.spread(summaries[node as usize], corner),
                None => self.count(&self.tree.leaves()[node as usize], corner),
            };
        }
        let half = 1 << (level - 1 - self.unit_level);
        for (at, child) in (0..).zip(self.tree.children(level, node)) {
            let corner = [corner[0] + at % 2 * half, corner[1] + at / 2 * half];
            let in_view =
                |axis: usize| (-half..self.counts[axis] * self.dot).contains(&corner[axis]);
            if child != EMPTY && in_view(0) && in_view(1) {
                self.visit(level - 1, child, corner);
            }
        }
    }

    /// The dots along `axis` that `span` meets, each with the part of the span that is in it.
    fn pieces(
        &self,
        axis: usize,
        span: Range<i64>,
    ) -> impl Iterator<Item = (usize, Range<i64>)> + Clone + use<F> {
        let dot = self.dot;
        (span.start.max(0) / dot..self.counts[axis])
            .map(move |at| (at as usize, span.start.max(at * dot)..span.end.min((at + 1) * dot)))
            .take_while(|(_, piece)| !piece.is_empty())
    }

    fn spread(&mut self, node: Summary, corner: [i64; 2]) {
        let [xs, ys] = [0, 1].map(|axis| {
            let end = corner[axis] + i64::from(node.to[axis]) + self.blur[axis];
            corner[axis] + i64::from(node.from[axis])..end
        });
        let length = |span: &Range<i64>| (span.end - span.start) as f32;
        let side = self.last_level.checked_sub(self.unit_level).map_or(0, |bits| 1_u32 << bits);
        let share = node.fill * (side as f32 / self.dot as f32).powi(2);
        let each = share / (length(&xs) * length(&ys));
        let columns = self.pieces(0, xs);
        for (row, ys) in self.pieces(1, ys) {
            for (column, xs) in columns.clone() {
                let share = (each * length(&xs) * length(&ys)).max(FAINTEST);
                (self.add)(row * self.counts[0] as usize + column, share);
            }
        }
    }

    fn count(&mut self, leaf: &Leaf, [x, y]: [i64; 2]) {
        let each = 1.0 / (self.dot * self.dot) as f32;
        let columns = self.pieces(0, x..x + LEAF_SIDE as i64);
        for (row, ys) in self.pieces(1, y..y + LEAF_SIDE as i64) {
            let lines = &leaf[(ys.start - y) as usize..(ys.end - y) as usize];
            if lines.iter().all(|&line| line == 0) {
                continue;
            }
            for (column, xs) in columns.clone() {
                let mask = ((1_u32 << (xs.end - x)) - (1 << (xs.start - x))) as u16;
                let alive: u32 = lines.iter().map(|line| (line & mask).count_ones()).sum();
                if alive > 0 {
                    (self.add)(row * self.counts[0] as usize + column, alive as f32 * each);
                }
            }
        }
    }
}
