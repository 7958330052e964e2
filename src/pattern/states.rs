//! Cells with more than two states, as bit-planes.
//!
//! The tree of a [`Cells`] holds every cell whose state is not 0, so whatever reads only that sees the
//! pattern's shape. Plane k holds the cells in which bit k of (state - 1) is set:
//!
//! ```text
//! state     0 1 2 3 4 5
//! tree      . x x x x x
//! plane 0   . . x . x .
//! plane 1   . . . x x .
//! plane 2   . . . . . x
//! ```
//!
//! The last plane is never empty, so cells of state 1 alone have no planes, and cost nothing more.

use super::Pattern;
use super::builder::Operation;
use super::canvas::Canvas;
use super::cells::Cells;
use super::quota::{Quota, unlimited};
use super::tree::{LEAF_SIDE, Leaf};
use crate::error::{Error, Result};
use crate::int::Int;
use crate::rule::Rule;

/// The states of the cells of a leaf, row by row.
pub(crate) type StateLeaf = [[u8; LEAF_SIDE]; LEAF_SIDE];

impl Cells {
    /// The cells that have so many `planes`. Each of the `rows` of one is a cell, and bits from there on.
    pub(crate) fn from_rows<I: Iterator<Item = ([i64; 2], u64)>>(
        planes: usize,
        rows: impl Fn(usize) -> I,
    ) -> Self {
        let mut all = StateCanvas::default();
        for plane in 0..planes {
            let canvas = all.layer(plane);
            rows(plane).for_each(|([x, y], bits)| canvas.paint(x, y, bits));
        }
        all.finish()
    }

    /// The leaves that are not empty, each with its corner as seen from a point within 2^62 of it.
    pub(crate) fn leaves_from<'a>(
        &'a self,
        [from_x, from_y]: &[Int; 2],
    ) -> impl Iterator<Item = ([i64; 2], &'a Leaf)> + use<'a> {
        let (x, y) = self.origin();
        let corner = [x - from_x, y - from_y].map(|at| at.low_bits(64).saturating_u64() as i64);
        self.tree().placed_leaves(corner)
    }

    /// Whether any cell has a state above 1.
    pub(crate) fn has_states(&self) -> bool {
        !self.planes().is_empty()
    }

    /// The same cells after `change`, which is made to the tree and to each plane alike.
    pub(crate) fn map_planes(&self, change: &dyn Fn(&Self) -> Result<Self>) -> Result<Self> {
        let planes = self.planes().iter().map(change).collect::<Result<_>>()?;
        Ok(change(&self.occupied())?.with_planes(planes))
    }

    /// The cells that are not 0 in `mask`, each in the state that it has here.
    pub(crate) fn masked(&self, mask: &Self, quota: &Quota) -> Result<Self> {
        let (mask, quota) = (mask.occupied(), quota.holding([self]));
        self.map_planes(&|plane| plane.try_combined(Operation::Intersection, &mask, &quota))
    }

    /// [`Self::try_combined`], where a cell is in both only if it has the same state in both. Where
    /// two states compete for a place, that of `other` is kept.
    pub(super) fn combined_with_states(
        &self,
        how: Operation,
        other: &Self,
        quota: &Quota,
    ) -> Result<Self> {
        use Operation::{Difference, Intersection, Mismatch, Union};
        let quota = &quota.holding([self, other]);
        let (first, second) = (self.occupied(), other.occupied());
        let bits = 0..self.planes().len().max(other.planes().len());
        let pairs = || bits.clone().map(|bit| (self.plane(bit), other.plane(bit)));
        let union = || -> Result<Self> {
            let planes = pairs().map(|(under, over)| {
                under.try_combined(Difference, &second, quota)?.try_combined(Union, &over, quota)
            });
            Ok(first
                .try_combined(Union, &second, quota)?
                .with_planes(planes.collect::<Result<_>>()?))
        };
        let differing = || {
            let all = pairs().chain([(first.clone(), second.clone())]);
            Self::union_of(&mut all.map(|(a, b)| a.try_combined(Mismatch, &b, quota)), quota)
        };
        match how {
            Union => union(),
            Intersection => {
                self.masked(&first.try_combined(Difference, &differing()?, quota)?, quota)
            }
            Difference => self.masked(&differing()?, quota),
            Mismatch => union()?.masked(&differing()?, quota),
        }
    }

    /// The same cells, but with these states in these places. No place is given twice.
    pub(crate) fn overwritten<'a>(
        &self,
        cells: impl Iterator<Item = (&'a Int, &'a Int, u8)> + Clone,
    ) -> Self {
        let places: Self = cells.clone().map(|(x, y, _)| (x, y)).collect();
        let erase = |plane: &Self| Ok(plane.combined(Operation::Difference, &places));
        let rest = unlimited(|_| self.map_planes(&erase));
        rest.combined(Operation::Union, &cells.collect())
    }

    pub(crate) fn state(&self, x: &Int, y: &Int) -> u8 {
        let above_one =
            self.planes().iter().rfold(0, |bits, plane| bits << 1 | u8::from(plane.contains(x, y)));
        if self.contains(x, y) { above_one + 1 } else { 0 }
    }

    /// The highest state of any cell.
    pub(crate) fn highest_state(&self) -> u8 {
        let (mut highest, mut candidates) = (0, self.occupied());
        for plane in self.planes().iter().rev() {
            let with_bit = candidates.combined(Operation::Intersection, plane);
            highest = highest << 1 | u8::from(!with_bit.is_empty());
            if !with_bit.is_empty() {
                candidates = with_bit;
            }
        }
        highest + u8::from(!self.is_empty())
    }

    /// Each state that some cell has, and those cells as two-state ones.
    pub(crate) fn by_state(&self, quota: &Quota) -> Result<Vec<(u8, Self)>> {
        let mut parts = vec![(1, self.occupied())];
        for (bit, plane) in self.planes().iter().enumerate() {
            let quota = quota.holding(parts.iter().map(|(_, part)| part).chain([self]));
            for (state, part) in std::mem::take(&mut parts) {
                let with_bit = part.try_combined(Operation::Intersection, plane, &quota)?;
                parts.push((state, part.try_combined(Operation::Difference, &with_bit, &quota)?));
                parts.extend((!with_bit.is_empty()).then(|| (state + (1 << bit), with_bit)));
            }
            parts.retain(|(_, part)| !part.is_empty());
        }
        Ok(parts)
    }

    /// The same cells, all in `state`, which is not 0.
    pub(crate) fn in_state(&self, state: u8) -> Self {
        let plane =
            |bit| if (state - 1) >> bit & 1 == 1 { self.occupied() } else { Self::default() };
        self.occupied().with_planes((0..u8::BITS).map(plane).collect())
    }

    /// The cells whose states `rule` has.
    pub(super) fn within_states_of(&self, rule: &Rule) -> Self {
        unlimited(|quota| {
            let parts = self.by_state(quota)?.into_iter();
            let kept = parts.filter(|&(state, _)| usize::from(state) < rule.state_count());
            self.masked(&Self::union_of(&mut kept.map(|(_, part)| Ok(part)), quota)?, quota)
        })
    }

    /// An error if a cell has a state that `rule` lacks.
    pub(crate) fn require_states_of(&self, rule: &Rule) -> Result<()> {
        let surely_fit = 1 << self.planes().len() < rule.state_count();
        if surely_fit { Ok(()) } else { require_state(self.highest_state(), rule) }
    }

    /// The same cells, with every plane's root exactly where that of the tree is.
    pub(crate) fn aligned(&self) -> Self {
        let (x, y) = self.origin();
        unlimited(|quota| self.try_reframed(x, y, self.tree().level(), quota))
    }

    /// As [`Self::leaves`], with the state of each cell.
    pub(crate) fn state_leaves(&self) -> impl Iterator<Item = (Int, Int, StateLeaf)> {
        let aligned = self.aligned();
        self.leaves().map(move |(x, y, leaf)| {
            let states = aligned.states_in(&x, &y, leaf);
            (x, y, states)
        })
    }

    /// The states in the `leaf` at (`x`, `y`) of cells that are [aligned](Self::aligned).
    pub(crate) fn states_in(&self, x: &Int, y: &Int, leaf: &Leaf) -> StateLeaf {
        states_of(leaf, self.planes().iter().map(|plane| plane.leaf_at(x, y)))
    }

    /// Every cell that is not 0, with its state, in no promised order.
    pub(crate) fn states(&self) -> impl Iterator<Item = (Int, Int, u8)> {
        self.state_leaves().flat_map(|(x, y, leaf)| {
            leaf_states(leaf).map(move |(dx, dy, state)| (&x + dx, &y + dy, state))
        })
    }
}

/// The cells of a leaf that are not 0, relative to its top left corner.
pub(crate) fn leaf_states(leaf: StateLeaf) -> impl Iterator<Item = (i64, i64, u8)> {
    let row =
        |(row, y): ([u8; LEAF_SIDE], i64)| (0..).zip(row).map(move |(x, state)| (x, y, state));
    leaf.into_iter().zip(0..).flat_map(row).filter(|&(_, _, state)| state != 0)
}

/// The states that a leaf of the tree and the same leaf of each plane stand for.
pub(super) fn states_of<'a>(occupied: &Leaf, planes: impl Iterator<Item = &'a Leaf>) -> StateLeaf {
    let mut states = occupied.map(|row| std::array::from_fn(|x| (row >> x & 1) as u8));
    for (bit, plane) in planes.enumerate() {
        for (states, row) in states.iter_mut().zip(plane) {
            for (x, state) in states.iter_mut().enumerate() {
                *state += ((row >> x & 1) as u8) << bit;
            }
        }
    }
    states
}

/// The layers in which a cell of this state is: bit 0 for the tree, and bit k + 1 for plane k.
pub(super) fn layers_of(state: u8) -> u16 {
    if state == 0 { 0 } else { u16::from(state - 1) << 1 | 1 }
}

/// An error unless `rule` has this state.
pub(crate) fn require_state(state: u8, rule: &Rule) -> Result<()> {
    let count = rule.state_count();
    if usize::from(state) < count {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "a cell has state {state}, and {rule} has only the states 0 to {}: use a rule with more",
        count - 1
    )))
}

/// A [`Canvas`] for cells with states. No cell may be painted twice in different states.
#[derive(Default)]
pub(crate) struct StateCanvas {
    /// The tree's, and then that of each plane.
    layers: Vec<Canvas>,
    focus: (Int, Int),
}

impl StateCanvas {
    /// As [`Canvas::focus`].
    pub(crate) fn focus(&mut self, x: &Int, y: &Int) -> (i64, i64) {
        self.focus = (x.clone(), y.clone());
        self.layer(0);
        self.layers.iter_mut().fold((0, 0), |_, layer| layer.focus(x, y))
    }

    fn layer(&mut self, index: usize) -> &mut Canvas {
        while self.layers.len() <= index {
            let mut layer = Canvas::default();
            layer.focus(&self.focus.0, &self.focus.1);
            self.layers.push(layer);
        }
        &mut self.layers[index]
    }

    /// As [`Canvas::paint`], giving those cells this state.
    pub(crate) fn paint(&mut self, x: i64, y: i64, bits: u64, state: u8) {
        for index in super::set_bits(layers_of(state).into()) {
            self.layer(index as usize).paint(x, y, bits);
        }
    }

    /// Paints a row of states from (`x`, `y`) rightward.
    pub(crate) fn paint_row(&mut self, x: i64, y: i64, states: &[u8]) {
        for (states, x) in states.chunks(64).zip((x..).step_by(64)) {
            let used = states.iter().fold(0, |used, &state| used | layers_of(state));
            for index in super::set_bits(used.into()) {
                let is_in = |state: &u8| u64::from(layers_of(*state) >> index & 1);
                let bits = states.iter().rfold(0, |bits, state| bits << 1 | is_in(state));
                self.layer(index as usize).paint(x, y, bits);
            }
        }
    }

    pub(crate) fn finish(self) -> Cells {
        let mut layers = self.layers.into_iter().map(Canvas::finish);
        layers.next().unwrap_or_default().with_planes(layers.collect())
    }
}

/// Of several states for one cell, the last counts.
impl<X: Into<Int>, Y: Into<Int>> FromIterator<(X, Y, u8)> for Cells {
    fn from_iter<I: IntoIterator<Item = (X, Y, u8)>>(cells: I) -> Self {
        let cells = cells.into_iter().map(|(x, y, state)| ((x.into(), y.into()), layers_of(state)));
        let cells: hashbrown::HashMap<(Int, Int), u16, rustc_hash::FxBuildHasher> = cells.collect();
        let layer = |index: u32| -> Self {
            let inside = cells.iter().filter(|&(_, layers)| layers >> index & 1 == 1);
            inside.map(|((x, y), _)| (x, y)).collect()
        };
        let used = cells.values().fold(1, |used, layers| used | layers);
        layer(0).with_planes((1..=used.ilog2()).map(layer).collect())
    }
}

impl Pattern {
    /// These cells, as (x, y, state), at generation 0 of `rule`. Of several states for one cell, the
    /// last counts. They go on the rule's board as [`Self::with_rule`] describes.
    ///
    /// ```
    /// use sparselife::Pattern;
    ///
    /// let wire = Pattern::from_states([(0, 0, 2), (1, 0, 1), (2, 0, 3)], "WireWorld".parse()?)?;
    /// assert_eq!([wire.state(0, 0), wire.state(2, 0), wire.state(3, 0)], [2, 3, 0]);
    /// assert_eq!(wire.population(), 3);
    /// assert!(wire.with_rule("Life".parse()?).is_err());
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn from_states<X: Into<Int>, Y: Into<Int>>(
        cells: impl IntoIterator<Item = (X, Y, u8)>,
        rule: Rule,
    ) -> Result<Self> {
        Self { cells: cells.into_iter().collect(), ..Self::default() }.with_rule(rule)
    }

    /// The state of the cell (`x`, `y`).
    pub fn state(&self, x: impl Into<Int>, y: impl Into<Int>) -> u8 {
        self.cells.state(&x.into(), &y.into())
    }

    /// Every cell whose state is not 0, as (x, y, state), in no promised order.
    pub fn states(&self) -> impl Iterator<Item = (Int, Int, u8)> {
        self.cells.states()
    }
}
