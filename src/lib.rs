//! Conway's Life on the infinite board: fast, and exact at any size.

#![warn(clippy::print_stdout, clippy::print_stderr)]

// Each group of modules imports only from the groups above it.
mod error;
mod geometry;
mod int;
mod limits;

mod rule;

mod output_file;
mod pattern;

mod format;
mod picture;
mod soup;

mod builtin;

mod kernel;

mod engine;

mod options;
mod universe;

mod analysis;
mod check;

#[cfg(test)]
mod testing;

pub use analysis::{Analysis, AnalysisReport, CensusEntry, PatternKind};
pub use check::{Check, CheckReport, Difference};
pub use engine::{Engine, step_in_place};
pub use error::{Error, ErrorKind, Result};
pub use format::{Format, ReadOptions};
pub use geometry::Rect;
pub use int::Int;
pub use options::Options;
pub use output_file::OutputFile;
pub use pattern::Pattern;
pub use picture::{Animation, Camera, Chart, Density, Picture, Theme};
pub use rule::{Board, Rule};
pub use soup::Soup;
pub use universe::Universe;
