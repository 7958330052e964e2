//! `sparselife analyze`: says what each pattern is, and what becomes of it.

mod answer;
mod files;
mod parallel;

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{PoisonError, RwLock};

use sparselife::{Analysis, AnalysisReport, Board, ErrorKind, Int, Pattern, PatternKind};

use self::answer::{Form, Style, is_periodic};
use self::files::Entry;
use crate::failure::{Failure, Result, Status};
use crate::options::{Common, unused, values};
use crate::output::console;
use crate::signals;
use crate::source::Source;

const EXAMPLES: &str = "\
The search gives up after 5 seconds, unless -g or --time-limit says otherwise. The answer is then
`unknown`, and the exit status is 4.

Several patterns, or a folder, get a line each and a budget each. The exit status is then 1 if any
line is an error, and otherwise 0.

Examples:
  sparselife analyze pulsar                     Period, heat and apgcode
  sparselife analyze acorn --objects            Lifespan, census, and where each object is
  sparselife analyze glider --rule-range        The other rules in which it works
  sparselife analyze gosper-gun --json
  sparselife analyze soup.rle --time-limit 2m   A longer search
  sparselife analyze patterns/ --csv            A table of a folder
  sparselife analyze ships.zip --all            Every pattern of a collection";

/// Say what a pattern is, and what becomes of it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, alias = "analyse")]
pub struct Args {
    /// Files, folders, `-` for standard input, built-in patterns such as `glider`, or apgcodes
    #[arg(value_name = "PATTERN", required = true, value_hint = clap::ValueHint::AnyPath)]
    patterns: Vec<PathBuf>,

    /// Give up after this many generations
    #[arg(short, long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    generations: Option<Int>,

    /// List each object that a pattern settles into, with its place
    #[arg(long)]
    objects: bool,

    /// Give the least and the greatest isotropic rule in which a periodic pattern runs the same
    #[arg(long)]
    rule_range: bool,

    /// Take every pattern of a file that holds several, and not only the first
    #[arg(long)]
    all: bool,

    /// Print a table, with a row for each pattern
    #[arg(long, conflicts_with_all = ["json", "objects"])]
    csv: bool,

    #[command(flatten)]
    common: Common,
}

pub fn main(args: &Args) -> Result<Status> {
    let form = match (args.csv, args.common.json) {
        (true, _) => Form::Csv,
        (_, true) => Form::Json,
        _ => Form::Words,
    };
    let style = Style { form, has_rule_range: args.rule_range };
    match args.patterns.as_slice() {
        [only] if !args.all && !files::is_folder(only) => one(args, style, only),
        _ => several(args, style),
    }
}

fn one(args: &Args, style: Style, path: &PathBuf) -> Result<Status> {
    let pattern = Source::from(path).load(&args.common)?;
    unused::warn_under(&[pattern.rule()]);
    let (report, window) = (analyse(args, &pattern, 1)?, window(&pattern));
    if args.csv {
        console::print(style.csv_header())?;
    }
    let file = path.to_string_lossy();
    console::print(style.report(args.csv.then_some(&file), &report, window.as_deref()))?;
    window_note(args, window).iter().for_each(console::note);
    if report.kind() == PatternKind::Unknown {
        console::note("to search further, give a larger -g or --time-limit");
        return Ok(Status::TimeLimit);
    }
    if is_periodic(&report) && report.heat().is_none() {
        console::note("the period is proved, but its heat needs a larger --time-limit");
    }
    if args.rule_range && report.rule_range().is_none() {
        console::note(match is_periodic(&report) {
            true => {
                "no rule range was found: it needs a rule with two states, range 1 and no B0, \
                     phases that an isotropic rule can give, and time for every phase"
            }
            false => "only a still life, an oscillator or a spaceship has a rule range",
        });
    }
    Ok(Status::Done)
}

fn several(args: &Args, style: Style) -> Result<Status> {
    if args.patterns.iter().filter(|path| path.as_os_str() == "-").count() > 1 {
        return Err(Failure::usage("standard input can be read only once: give one `-`"));
    }
    let (entries, reading) = (files::expand(&args.patterns), args.common.read_options());
    let entries = if args.all { files::members(entries, &reading) } else { entries };
    if entries.is_empty() {
        console::warning("there are no files to analyze");
    }
    if args.csv {
        console::print(style.csv_header())?;
    }
    let answer = |entry: &Entry, at_once| -> Result<_> {
        let pattern = entry.read(&reading)?;
        Ok((analyse(args, &pattern, at_once)?, pattern.warnings().to_vec(), window(&pattern)))
    };
    // The lock is held to read by each analysis that has a share of the memory, and to write by one
    // that has all.
    let (threads, memory) = (args.common.threads().min(entries.len()), RwLock::new(()));
    let work = |entry: &Entry| {
        let shared = memory.read().unwrap_or_else(PoisonError::into_inner);
        let mut outcome = answer(entry, threads);
        drop(shared);
        let is_short = |failure: &Failure| failure.kind == Some(ErrorKind::OutOfMemory);
        if threads > 1 && outcome.as_ref().is_err_and(is_short) && entry.can_be_read_again() {
            let _alone = memory.write().unwrap_or_else(PoisonError::into_inner);
            outcome = answer(entry, 1);
        }
        (entry.path.to_string_lossy().into_owned(), outcome)
    };
    let mut status = Status::Done;
    parallel::in_order(&entries, threads, work, |(file, outcome)| {
        let line = match outcome {
            Ok((report, warnings, window)) => {
                warnings.iter().for_each(|text| console::warning(format_args!("{file}: {text}")));
                let line = style.report(Some(&file), &report, window.as_deref());
                window_note(args, window).inspect(|text| console::note(format!("{file}: {text}")));
                line
            }
            // A signal ends all.
            Err(failure) if failure.kind == Some(ErrorKind::Cancelled) => return Err(failure),
            Err(Failure { message, notes, .. }) => {
                status = Status::Failed;
                let message = message.strip_prefix(&format!("{file}: ")).unwrap_or(&message);
                style.error(&file, &[vec![message.to_owned()], notes].concat().join("; "))
            }
        };
        // Once nothing more can be printed, the analyses in progress are cancelled.
        console::print(line).inspect_err(|_| signals::stop_flag().store(true, Ordering::Relaxed))
    })?;
    Ok(status)
}

/// Analyses one of this many patterns that are analysed `at_once`.
fn analyse(args: &Args, pattern: &Pattern, at_once: usize) -> Result<AnalysisReport> {
    let options = args.common.options().shared_by(at_once);
    let analysis =
        Analysis::new().options(options).objects(args.objects).rule_range(args.rule_range);
    Ok(args.generations.iter().fold(analysis, Analysis::generations).run(pattern)?)
}

/// What to call a board that has dead cells all round, which changes what becomes of a pattern.
fn window(pattern: &Pattern) -> Option<String> {
    let board = pattern.rule().board();
    let (width, height) = (board.width()?, board.height()?);
    let is_window = Board::plane(width, height).is_ok_and(|window| window == board);
    is_window.then(|| format!("a {width}x{height} window, with dead cells all round"))
}

/// A window that came with the file, as a matrix's does, is easily overlooked.
fn window_note(args: &Args, window: Option<String>) -> Option<String> {
    let window = window.filter(|_| args.common.window.is_none())?;
    Some(format!("the board is {window}: --infinite removes it"))
}
