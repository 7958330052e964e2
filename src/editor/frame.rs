//! All that a front needs to draw the editor once.

use std::sync::Arc;

use super::floating::Blend;
use super::playback::Playback;
use super::view::{ScreenRaster, Tracking};
use crate::engine::Engine;
use crate::error::Result;
use crate::geometry::Rect;
use crate::int::Int;
use crate::pattern::board_along;
use crate::picture::{Density, Theme};
use crate::rule::Rule;
use crate::universe::Universe;

/// The editor at one moment.
#[derive(Debug)]
pub struct Frame {
    /// The number of the last command that it takes account of.
    pub handled: u64,
    /// Rises with every change to the board but those of a run.
    pub revision: u64,
    /// Why the run has just stopped by itself.
    pub problem: Option<String>,

    /// What a run does not change.
    pub about: Arc<About>,
    /// The present generation.
    pub generation: Int,
    /// The generation at which the board was opened or last edited.
    pub first_generation: Int,
    /// The number of live cells.
    pub population: Int,
    /// The bounding box.
    pub bounds: Option<Rect>,
    /// The engine that ran last.
    pub engine: Engine,
    /// Whether it is running, and how fast.
    pub playback: Playback,

    /// Where the dots are, on the board and on the screen.
    pub raster: ScreenRaster,
    /// The cell in the middle of the screen.
    pub centre: [Int; 2],
    /// A cell is 2 to this power of pixels wide.
    pub zoom: f64,
    /// The most that the zoom can be.
    pub closest_zoom: f64,
    /// How the view keeps up with the pattern.
    pub tracking: Tracking,
    /// The colours to draw in.
    pub theme: Theme,
    /// The live cells that are in view.
    pub cells: Option<Layer>,

    /// The selection, or the rectangle of the floating cells.
    pub selection: Option<Rect>,
    /// Whether cells are floating.
    pub is_floating: bool,
    /// Those of them that are in view.
    pub preview: Option<Layer>,
    /// How they will land.
    pub blend: Blend,
    /// The rectangles that their landing will clear.
    pub cleared: Vec<Rect>,
    /// Whether there is anything to undo.
    pub can_undo: bool,
    /// Whether there is anything to redo.
    pub can_redo: bool,
}

/// What is known of a pattern apart from its cells.
#[derive(Debug)]
pub struct About {
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Its comments.
    pub comments: Vec<String>,
    /// Its rule, with the board.
    pub rule: Rule,
}

/// The dots of a raster that a pattern's bounding box touches.
#[derive(Debug)]
pub struct Layer {
    /// The column and row of the first.
    pub corner: [u32; 2],
    /// How full each is.
    pub density: Density,
}

impl Frame {
    /// The cells in view that are on the board, if any are.
    pub fn board_in_view(&self) -> Option<Rect> {
        let area = &self.raster.area;
        board_along(self.about.rule.board(), area).intersection(area)
    }
}

impl Layer {
    /// `None` if nothing within `bounds` is in view.
    pub(super) fn of(
        universe: &Universe,
        bounds: Option<&Rect>,
        raster: &ScreenRaster,
    ) -> Result<Option<Self>> {
        let ScreenRaster { area, level, .. } = raster;
        // A cell may be drawn in a dot next to its own.
        let margin = Int::pow2(*level) - 1;
        let reach = bounds.map(|bounds| bounds.grown(&margin, &margin));
        let Some(seen) = reach.and_then(|reach| reach.intersection(area)) else { return Ok(None) };
        let dot = |cells: Int| (cells >> *level).saturating_u64() as u32;
        let corner = [dot(seen.x() - area.x()), dot(seen.y() - area.y())];
        let columns = dot(seen.right() - 1 - area.x()) + 1 - corner[0];
        let rows = dot(seen.bottom() - 1 - area.y()) + 1 - corner[1];
        let [dx, dy, width, height] =
            [corner[0], corner[1], columns, rows].map(|dots| Int::from(dots) << *level);
        let covered = Rect::new(area.x() + dx, area.y() + dy, width, height);
        Ok(Some(Self { corner, density: universe.view(&covered, columns, rows)? }))
    }

    /// The state in which to draw a dot of the raster.
    pub fn state(&self, column: u32, row: u32) -> u8 {
        self.density.state(column.wrapping_sub(self.corner[0]), row.wrapping_sub(self.corner[1]))
    }
}
