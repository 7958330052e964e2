//! The files that `-o` and `--plot` ask for: patterns, pictures and charts.
//!
//! A command flattens [`SaveArgs`] into its arguments, and opens its [`Outputs`] before the work, so
//! that a bad path is refused early. `commands/soup.rs` is a short example. A run also takes
//! [`TimeArgs`], opens its outputs with a [`Plan`], and visits them as it goes.

// Each group of modules imports only from the groups above it.
mod format;
mod plan;
mod rescue;
mod sink;
mod web_page;

mod args;
mod target;
mod writer;

// A `Writer` for each kind of output.
mod gif;
mod plot;
mod snapshots;

mod outputs;

pub use args::{SaveArgs, TimeArgs};
pub use format::OutputFormat;
pub use outputs::Outputs;
pub use plan::Plan;
pub use rescue::{WORTH_RESCUING, rescue, rescue_after, write_new};
pub use sink::encoded_for;
pub use web_page::WEB_PAGE_SCRIPT;
