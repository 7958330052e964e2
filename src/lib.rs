//! Conway's Life on the infinite board: fast, and exact at any size.
//!
//! A [`Pattern`] holds cells, with their [`Rule`] and generation, and reads and writes files. A
//! [`Universe`] runs one, on whichever [`Engine`] it finds fastest. Generations, populations and
//! coordinates are [`Int`]s, which never overflow; wherever one is taken, a primitive integer will
//! do. x grows to the right and y downward.
//!
//! The default feature `cli` builds the `sparselife` command. A library user can leave out its
//! crates with `default-features = false`.
//!
//! # Load a file and run it
//!
//! The format is found by content: RLE, macrocell, `.cells`, Life 1.05 or 1.06, PBM, a grid, a
//! matrix, coordinates or an apgcode, with or without gzip.
//! Text in any of them can be [parsed](str::parse) too.
//!
//! ```
//! use sparselife::{Pattern, Universe};
//!
//! let acorn = Pattern::load("patterns/acorn.rle")?;
//! for warning in acorn.warnings() {
//!     eprintln!("warning: {warning}");
//! }
//! let mut universe = Universe::new(acorn);
//! universe.advance(5206)?;
//! assert_eq!(universe.population(), 633);
//! # Ok::<(), sparselife::Error>(())
//! ```
//!
//! # Fly a glider indefinitely
//!
//! There is no edge to reach. [`Options`] sets a deadline, a memory limit or a flag that cancels,
//! and [`Universe::advance_with`] shows the progress of a long run.
//!
//! ```
//! use sparselife::{Int, Pattern, Rect, Universe};
//!
//! let glider: Pattern = "bo$2bo$3o!".parse()?;
//! let mut universe = Universe::new(glider);
//! universe.advance("4e30".parse::<Int>()?)?;
//!
//! let far: Int = "1e30".parse()?;
//! assert_eq!(universe.bounds(), Some(Rect::new(&far, &far, 3, 3)));
//! # Ok::<(), sparselife::Error>(())
//! ```
//!
//! # Save snapshots
//!
//! A snapshot is cropped to its bounding box. As RLE or macrocell it keeps its position,
//! generation and rule, so a run resumes from it exactly.
//!
//! ```
//! use sparselife::{Pattern, Universe};
//!
//! # let temporary = tempfile::tempdir()?;
//! # let folder = temporary.path();
//! let mut universe = Universe::new(Pattern::builtin("gosper-gun")?);
//! for _ in 0..3 {
//!     universe.advance(30)?;
//!     let name = format!("gun-{}.rle", universe.generation());
//!     universe.snapshot()?.save(folder.join(name))?;
//! }
//! assert_eq!(Pattern::load(folder.join("gun-90.rle"))?, universe.snapshot()?);
//! # Ok::<(), sparselife::Error>(())
//! ```
//!
//! # Step a board of your own
//!
//! [`step_in_place`] takes rows of 0s and 1s, and needs no second board.
//!
//! ```
//! use sparselife::{Rule, step_in_place};
//!
//! let mut board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]];
//! step_in_place(&mut board, &Rule::life())?;
//! assert_eq!(board, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
//! # Ok::<(), sparselife::Error>(())
//! ```
//!
//! # And the rest
//!
//! | To | Start at |
//! | --- | --- |
//! | Use another rule, or a bounded board | [`Rule`], [`Board`], [`ReadOptions`] |
//! | Read a file of many patterns, or a zip archive | [`Pattern::load_all`], [`Member`] |
//! | Look at a running pattern, or draw on it | [`Universe::view`], [`Universe::set`], [`Universe::replace`] |
//! | Move, turn, join, compare or search patterns | [`Edit`], [`Pattern::compare`], [`Search`] |
//! | Learn what a pattern is and what becomes of it | [`Analysis`] |
//! | Draw a PNG, SVG or GIF, or chart the population | [`Picture`], [`Recording`], [`Chart`] |
//! | Make a random pattern | [`Soup`], [`SoupSymmetry`] |
//! | Count what many random soups leave | [`Census`] |
//! | Compare the engines with each other | [`Check`] |
//!
//! The library never prints, exits, or panics on input. An [`Error`] names the cause and the way
//! out, and its [`ErrorKind`] is for programs to match on.
//!
//! Every type can be sent to another thread, and all but [`Universe`] can be shared between
//! threads: share a [snapshot](Universe::snapshot) of that.

#![warn(clippy::print_stdout, clippy::print_stderr)]

// Each group of modules imports only from the groups above it.
mod error;
mod host;

mod limits;

mod geometry;
mod int;
mod sort;

mod rule;

mod pattern;

mod format;
mod picture;

mod kernel;

mod objects;

mod ships;

mod engine;

mod universe;

mod analysis;
mod check;
mod edit;
mod soup;

mod census;
mod recording;

#[doc(hidden)]
pub mod editor;

#[cfg(test)]
mod testing;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub use analysis::{Analysis, AnalysisReport, CensusEntry, PatternKind, RuleRange, SettledObject};
pub use census::{Census, CensusProgress, ObjectCount};
pub use check::{Check, CheckReport, Difference};
pub use edit::{Comparison, Edit, Match, Matches, Search, UpTo};
pub use engine::{Engine, step_in_place};
pub use error::{Error, ErrorKind, Result, Setting};
pub use format::{Format, InputFormat, Member, ReadOptions};
pub use geometry::{Rect, Transform};
pub use host::OutputFile;
pub use int::Int;
pub use pattern::Pattern;
pub use picture::{Animation, Camera, Chart, Density, Picture, Theme};
pub use recording::Recording;
pub use rule::{Board, Rule, RuleReader};
pub use soup::{Soup, SoupSymmetry};
pub use universe::{Options, Universe};
