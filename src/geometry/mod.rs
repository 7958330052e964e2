//! Rectangles of cells, and the ways to turn and flip them.

mod rect;
mod transform;

pub use rect::Rect;
pub(crate) use rect::around;
pub use transform::Transform;
