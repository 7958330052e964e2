//! `sparselife view`: the editor, in the terminal or in a browser. Both are thin fronts on the
//! library's `editor`, which runs on a thread of its own.

// Each group of modules imports only from the groups above it.
mod runner;
mod save;

mod browser;
mod terminal;

use std::io;
use std::path::PathBuf;
use std::time::Instant;

use sparselife::Pattern;
use sparselife::editor::Editor;

use crate::failure::{Failure, Result, Status};
use crate::options::{Common, unused};
use crate::output::console;
use crate::source::Source;
use runner::Runner;
use save::Saver;

const EXAMPLES: &str = "\
Examples:
  sparselife view --browser                        Draw on an empty board, in your browser
  sparselife view gun.rle --browser                Edit a file there
  sparselife view --browser --port 8023 --no-open  On a server, for `ssh -L 8023:127.0.0.1:8023`
  sparselife view gosper-gun                       Watch in the terminal; press ? for the keys
  sparselife view acorn --torus 80x40 --paused     On a board that wraps, before it starts";

/// Watch and edit a pattern, in the terminal or in a browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("json", |json| json.hide(true)))]
pub struct Args {
    /// A file, `-` for standard input, a built-in pattern such as `glider`, an apgcode, or RLE
    /// such as 'bo$2bo$3o!' [default: an empty board]
    #[arg(value_name = "PATTERN", value_hint = clap::ValueHint::FilePath)]
    pattern: Option<PathBuf>,

    /// Serve the editor on 127.0.0.1, and open it in a browser
    #[arg(long)]
    browser: bool,

    /// Serve it on this port [default: any free one]
    #[arg(long, value_name = "N", requires = "browser")]
    port: Option<u16>,

    /// Only print the editor's address
    #[arg(long, requires = "browser")]
    no_open: bool,

    /// Wait for a key before playing, as the browser always does
    #[arg(long)]
    paused: bool,

    #[command(flatten)]
    common: Common,
}

pub fn main(args: &Args) -> Result<Status> {
    let common = &args.common;
    if common.json {
        return Err(Failure::usage("`view` prints no JSON: use `sparselife run`"));
    }
    if !args.browser && !console::is_screen(&io::stdout()) {
        let advice = "`view` needs a terminal or --browser: use `sparselife run` to save pictures";
        return Err(Failure::new(Status::Failed, advice));
    }
    let source = args.pattern.as_ref().map(Source::from);
    let pattern = match &source {
        Some(source) => source.load(common)?,
        None => common.read_options().apply(Pattern::default())?,
    };
    if !args.browser {
        unused::warn_under(&[pattern.rule()]);
    }
    let plays = !args.paused && source.is_some();
    let mut saver = Saver::new(PathBuf::new(), source.as_ref().map_or("pattern", Source::stem));
    let runner = Runner::start(Editor::new(pattern, common.options(), common.rule_reader())?)?;

    let began = Instant::now();
    let ending = || {
        let is_late = common.time_limit.is_some_and(|limit| began.elapsed() >= limit);
        Status::of_signal().or(is_late.then_some(Status::Done))
    };
    let status = if args.browser {
        browser::serve(&runner, args.port.unwrap_or(0), !args.no_open, &ending)
    } else {
        terminal::watch(&runner, &mut saver, plays, &ending)
    };
    saver.finish(&runner).and(status)
}
