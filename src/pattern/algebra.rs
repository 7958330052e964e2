//! New sets of cells from old: combined, cropped, turned and repeated. The cost of each follows the
//! distinct nodes of the trees, and not their cells.

use std::hash::{Hash, Hasher};

use super::builder::{Operation, TreeBuilder};
use super::cells::Cells;
use super::quota::{Quota, unlimited};
use super::tree::{LEAF_LEVEL, NodeId};
use crate::error::Result;
use crate::geometry::{Rect, Transform};
use crate::host::with_stack_for;
use crate::int::Int;

impl Cells {
    /// The cells in the square of side 2^`level` at (`x`, `y`), as a tree with exactly that root.
    pub(crate) fn try_reframed(&self, x: &Int, y: &Int, level: u32, quota: &Quota) -> Result<Self> {
        if self.has_states() {
            return self.map_planes(&|plane| plane.try_reframed(x, y, level, quota));
        }
        if self.origin() == (x, y) && self.tree().level() == level {
            return Ok(self.clone());
        }
        Self::build(x, y, level, quota.holding([self]), &|builder| {
            self.window_in(builder, x, y, level)
        })
    }

    /// The cells, which lie within `rect`, as a tree whose root starts at its corner.
    pub(crate) fn framed_from(&self, rect: &Rect, quota: &Quota) -> Result<Self> {
        self.try_reframed(rect.x(), rect.y(), level_holding(rect), quota)
    }

    pub(crate) fn cropped(&self, rect: &Rect) -> Self {
        unlimited(|quota| self.try_cropped(rect, quota))
    }

    pub(crate) fn try_cropped(&self, rect: &Rect, quota: &Quota) -> Result<Self> {
        if self.has_states() {
            return self.map_planes(&|plane| plane.try_cropped(rect, quota));
        }
        let Some(bounds) = self.bounds().filter(|bounds| !rect.encloses(bounds)) else {
            return Ok(self.clone());
        };
        let Some(kept) = bounds.intersection(rect) else { return Ok(Self::default()) };
        let (x, y, level) = self.frame_around(&kept);
        Self::build(&x, &y, level, quota.holding([self]), &|builder| {
            let whole = self.window_in(builder, &x, &y, level);
            let from = builder.corner(level, &(kept.x() - &x), &(kept.y() - &y), false);
            let until = builder.corner(level, &(kept.right() - &x), &(kept.bottom() - &y), true);
            let mask = builder.combine(Operation::Intersection, level, from, until);
            builder.combine(Operation::Intersection, level, whole, mask)
        })
    }

    /// The cells outside `rect`.
    pub(crate) fn erased(&self, rect: &Rect, quota: &Quota) -> Result<Self> {
        self.map_planes(&|plane| {
            plane.try_combined(Operation::Difference, &plane.try_cropped(rect, quota)?, quota)
        })
    }

    pub(crate) fn combined(&self, how: Operation, other: &Self) -> Self {
        unlimited(|quota| self.try_combined(how, other, quota))
    }

    pub(crate) fn try_combined(&self, how: Operation, other: &Self, quota: &Quota) -> Result<Self> {
        if self.has_states() || other.has_states() {
            return self.combined_with_states(how, other, quota);
        }
        let frame = match (how, self.bounds(), other.bounds()) {
            (Operation::Union | Operation::Mismatch, Some(a), Some(b)) => Some(a.union(&b)),
            (Operation::Union | Operation::Mismatch, None, _) => return Ok(other.clone()),
            (Operation::Intersection, a, b) => a.zip(b).and_then(|(a, b)| a.intersection(&b)),
            (_, _, None) => return Ok(self.clone()),
            (Operation::Difference, a, _) => a,
        };
        let Some(frame) = frame else { return Ok(Self::default()) };
        let (x, y, level) = self.frame_around(&frame);
        Self::build(&x, &y, level, quota.holding([self, other]), &|builder| {
            let [a, b] = [self, other].map(|cells| cells.window_in(builder, &x, &y, level));
            builder.combine(how, level, a, b)
        })
    }

    /// Whether these are the same cells at the same positions, however the two trees are framed.
    pub(crate) fn equals(&self, other: &Self, quota: &Quota) -> Result<bool> {
        let flat = !self.has_states() && !other.has_states();
        Ok(flat && self.origin() == other.origin() && self.tree() == other.tree()
            || self.bounds() == other.bounds()
                && self.try_combined(Operation::Mismatch, other, quota)?.is_empty())
    }

    /// The cells of all the `parts`.
    pub(crate) fn union_of(
        parts: &mut dyn Iterator<Item = Result<Self>>,
        quota: &Quota,
    ) -> Result<Self> {
        // A union copies both sides. Joining only groups of equal size, as a merge sort does,
        // copies each of n parts log n times.
        let mut groups: Vec<Self> = Vec::new();
        for (part, count) in parts.zip(1_u64..) {
            let mut group = part?;
            for earlier in groups.split_off(groups.len() - count.trailing_zeros() as usize) {
                group = earlier.try_combined(Operation::Union, &group, &quota.holding(&groups))?;
            }
            groups.push(group);
        }
        let join = |all: Self, group: Self| group.try_combined(Operation::Union, &all, quota);
        groups.into_iter().rev().try_fold(Self::default(), join)
    }

    /// The cells turned or reflected about (0, 0).
    pub(crate) fn transformed(&self, transform: Transform, quota: &Quota) -> Result<Self> {
        if transform == Transform::Identity {
            return Ok(self.clone());
        }
        if self.has_states() {
            return self.map_planes(&|plane| plane.transformed(transform, quota));
        }
        // The new tree is made in one order, and then copied in another.
        quota.holding([self]).check(2 * self.tree().bytes())?;
        let ((x, y), side) = (self.origin(), Int::pow2(self.tree().level()));
        let root = transform.of_rect(&Rect::new(x, y, &side, &side));
        Ok(Self::new(self.tree().transformed(transform), root.x().clone(), root.y().clone()))
    }

    /// `count` copies, each moved by (`dx`, `dy`) from the last.
    pub(crate) fn repeated(&self, count: &Int, dx: &Int, dy: &Int, quota: &Quota) -> Result<Self> {
        // Each binary digit of the count doubles the copies so far, and adds one more if it is 1.
        let (mut row, mut copies) = (Self::default(), Int::ZERO);
        for digit in (0..count.bits() as u32).rev() {
            let again = row.translated(&(&copies * dx), &(&copies * dy));
            row = row.try_combined(Operation::Union, &again, quota)?;
            copies = copies << 1;
            if count.bit(digit) {
                let last = self.translated(&(&copies * dx), &(&copies * dy));
                row = row.try_combined(Operation::Union, &last, quota)?;
                copies += 1;
            }
        }
        Ok(row)
    }

    /// A square that holds `rect` with a cell to spare on the right and below. It lies on this
    /// tree's grid, so that the nodes carry over unshifted.
    pub(super) fn frame_around(&self, rect: &Rect) -> (Int, Int, u32) {
        let grid = level_holding(rect);
        let snap = |at: &Int, origin: &Int| origin + (((at - origin) >> grid) << grid);
        let (x, y) = self.origin();
        (snap(rect.x(), x), snap(rect.y(), y), grid + 1)
    }

    fn window_in(&self, builder: &mut TreeBuilder, x: &Int, y: &Int, level: u32) -> NodeId {
        let (left, top) = self.origin();
        builder.window(self.tree(), &(x - left), &(y - top), level)
    }

    /// The cells of the node of `level` that `root` makes, placed at (`x`, `y`).
    pub(super) fn build(
        x: &Int,
        y: &Int,
        level: u32,
        quota: Quota,
        root: &(dyn Fn(&mut TreeBuilder) -> NodeId + Sync),
    ) -> Result<Self> {
        let mut builder = TreeBuilder::within(quota);
        let root = with_stack_for(level, || root(&mut builder));
        builder.outcome()?;
        Ok(Self::new(builder.finish(level, root), x.clone(), y.clone()))
    }
}

/// The level of the least square that is wider and higher than `rect`.
fn level_holding(rect: &Rect) -> u32 {
    (rect.width().max(rect.height()).bits() as u32).max(LEAF_LEVEL)
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        unlimited(|quota| self.equals(other, quota))
    }
}

impl Eq for Cells {}

/// Equal cells may be framed in different ways, so the tree itself cannot be hashed.
impl Hash for Cells {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let bounds = self.bounds();
        (self.population(), &bounds).hash(state);
        // The cells in the top left corner of the box tell most small shapes apart.
        if let Some(bounds) = bounds {
            let corner =
                |quota: &Quota| self.try_reframed(bounds.x(), bounds.y(), LEAF_LEVEL, quota);
            unlimited(corner).tree().hash(state);
        }
    }
}
