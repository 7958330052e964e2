//! The engines, behind one small trait.

mod dense;
mod kind;
mod sparse;
mod stepper;
#[cfg(test)]
mod witness_tests;

pub use dense::step_in_place;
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
    Ok(match engine {
        Engine::Auto | Engine::Sparse => Box::new(sparse::Sparse::load(cells, generation, setup)?),
        Engine::Dense => Box::new(dense::Dense::load(cells, generation, setup)?),
        _ => return Err(Error::unsupported(format!("`{engine}` is not built yet"))),
    })
}
