//! The engines, behind one small trait.

mod kind;
mod stepper;

pub use kind::Engine;
pub(crate) use stepper::{Setup, Stepper, Watch};

use crate::error::{Error, Result};
use crate::int::Int;
use crate::pattern::Cells;

/// Puts the cells of `generation` into the chosen engine.
pub(crate) fn load(
    engine: Engine,
    cells: &Cells,
    generation: &Int,
    setup: &Setup,
) -> Result<Box<dyn Stepper>> {
    engine.require(setup.rule.board())?;
    let _ = (cells, generation);
    Err(Error::unsupported(format!("`{engine}` is not built yet")))
}
