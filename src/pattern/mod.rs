//! The value that all parts exchange: cells, rule, board, generation and comments.

mod algebra;
mod builder;
mod canvas;
mod cells;
mod edges;
mod operators;
mod placement;
mod quadtree;
mod quota;
mod scan;
#[cfg(test)]
mod state_tests;
mod state_tree;
mod states;
#[cfg(test)]
mod tests;
mod tree;

use std::fmt;
use std::hash::{Hash, Hasher};

pub(crate) use builder::{Operation, TreeBuilder};
pub(crate) use canvas::{Canvas, assemble};
pub(crate) use cells::{Band, Cells, leaf_cells, set_bits};
pub(crate) use edges::ways_round;
pub(crate) use placement::{board_along, first_cell_on, size_of as board_size};
pub(crate) use quadtree::{Quadtree, bounds_of, nodes_meeting};
pub(crate) use quota::{Quota, unlimited};
pub(crate) use state_tree::StateTree;
pub(crate) use states::{StateCanvas, StateLeaf, leaf_states, require_state};
pub(crate) use tree::{
    EMPTY, Interner, LEAF_LEVEL, LEAF_SIDE, Leaf, NodeId, Quad, Tree, list_nodes, rows_of,
    transposed,
};

use crate::error::printable;
use crate::geometry::Rect;
use crate::int::Int;
use crate::rule::Rule;

/// Live cells at one generation, with their rule, board, name and comments.
///
/// The cells are a shared quadtree, so a pattern is cheap to clone, and small even when it has
/// 10^11 cells or spans 10^30. Two patterns are equal when they have the same cells at the same
/// positions, the same rule and the same generation.
///
/// Under a rule with more than two states, each cell has a [state](Self::state), and counts as live
/// if that is not 0.
///
/// ```
/// use sparselife::{Pattern, Rect};
///
/// let blinker = Pattern::from_cells([(0, 0), (1, 0), (2, 0)]).with_name("Blinker");
/// assert_eq!(blinker.population(), 3);
/// assert_eq!(blinker.bounds(), Some(Rect::new(0, 0, 3, 1)));
/// assert_eq!(blinker.crop(&Rect::new(1, 0, 5, 5)).population(), 2);
/// ```
///
/// The operators `|`, `&`, `^` and `-` combine the cells of two patterns, and take all else from the
/// first. They cannot fail: they keep to no memory limit, and drop the cells that are off the first
/// pattern's board or in a state that its rule lacks, with a note in
/// [`Self::warnings`]. [`Self::edit`] makes errors of both.
///
/// ```
/// use sparselife::{Pattern, Transform};
///
/// let row = Pattern::from_cells([(-1, 0), (0, 0), (1, 0)]);
/// let column = row.transform(Transform::Rotate90)?;
/// assert_eq!((&row | &column).population(), 5);
/// assert_eq!(row & column, Pattern::from_cells([(0, 0)]));
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Pattern {
    /// All within the rule's board.
    pub(crate) cells: Cells,
    pub(crate) rule: Rule,
    pub(crate) generation: Int,
    /// These three hold only text that has been through `printable`.
    pub(crate) name: Option<String>,
    pub(crate) comments: Vec<String>,
    pub(crate) warnings: Vec<String>,
    /// The source stated no position, so a new board centres the cells.
    pub(crate) floating: bool,
    /// The rectangle of a file that spells out every cell. It counts only while `floating` does.
    pub(crate) grid: Option<Rect>,
    /// The rectangle of a crop, which is saved in place of the bounding box.
    pub(crate) frame: Option<Rect>,
}

impl Pattern {
    /// These live cells, as (x, y), at generation 0 of Life on the infinite board.
    pub fn from_cells<X: Into<Int>, Y: Into<Int>>(cells: impl IntoIterator<Item = (X, Y)>) -> Self {
        Self { cells: cells.into_iter().collect(), ..Self::default() }
    }

    /// Every live cell as (x, y), in no promised order.
    pub fn cells(&self) -> impl Iterator<Item = (Int, Int)> {
        self.cells.iter()
    }

    /// Whether the cell (`x`, `y`) is alive.
    pub fn get(&self, x: impl Into<Int>, y: impl Into<Int>) -> bool {
        self.cells.contains(&x.into(), &y.into())
    }

    /// The number of live cells.
    pub fn population(&self) -> Int {
        self.cells.population()
    }

    /// The smallest rectangle that holds every live cell. `None` if there are none.
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    /// The rule, with its board.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The generation that these cells belong to.
    pub fn generation(&self) -> &Int {
        &self.generation
    }

    /// The name: one line without control codes.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The comments, each one line without control codes.
    pub fn comments(&self) -> &[String] {
        &self.comments
    }

    /// What a user should be told about how the pattern was read or placed on its board.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The cells inside `rect`, where they are, with everything else unchanged. RLE, `.cells` and
    /// matrix files of the result cover `rect` in place of the bounding box.
    #[must_use]
    pub fn crop(&self, rect: &Rect) -> Self {
        Self { cells: self.cells.cropped(rect), frame: Some(rect.clone()), ..self.clone() }
    }

    /// Names the pattern. Line breaks and control codes are replaced.
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Self {
        self.name = Some(printable(name));
        self
    }

    /// Adds a comment for each line of `text`. Control codes are replaced.
    #[must_use]
    pub fn with_comment(mut self, text: &str) -> Self {
        self.comments.extend(text.lines().map(printable));
        self
    }

    /// The result of an edit: other cells, which have a stated position and a tight box.
    pub(crate) fn with_cells(&self, cells: Cells) -> Self {
        Self { cells, warnings: Vec::new(), floating: false, frame: None, ..self.clone() }
    }

    /// What to say if the cells of `other` are joined to these, but lay on the opposite background.
    pub(crate) fn background_warning(&self, other: &Self) -> Option<String> {
        let opposite = self.generation.is_odd() != other.generation.is_odd();
        (opposite && self.rule.alternates()).then(|| {
            format!(
                "the background of {} flashes, so cells of generation {} will not behave the same \
                 at generation {}: advance one of the patterns by an odd count",
                self.rule, other.generation, self.generation
            )
        })
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.generation == other.generation && self.rule == other.rule && self.cells == other.cells
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.generation, &self.rule, &self.cells).hash(state);
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("name", &self.name)
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .field("population", &self.population())
            .field("bounds", &self.bounds())
            .finish_non_exhaustive()
    }
}
