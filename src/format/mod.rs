//! Pattern files: a file a format, and detection by content.
//!
//! In: `source` unpacks the bytes, `text` cleans them, `detect` picks a parser, and that draws the
//! cells with a `pen` and notes all else in a `draft`. Out: `size` refuses the absurd, and the
//! formats that go row by row take their cells from `runs`.

pub(crate) mod apgcode;
mod comments;
mod detect;
mod draft;
mod kind;
mod life;
mod macrocell;
mod matrix;
mod pen;
mod plaintext;
mod read;
mod rle;
mod runs;
mod size;
mod source;
mod text;
mod write;

pub use kind::Format;
pub use read::ReadOptions;
