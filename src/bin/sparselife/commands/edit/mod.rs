//! `sparselife edit`: moves, turns, cuts and joins patterns.

mod steps;

use sparselife::{Board, Edit, Options, Pattern, Rule};

use crate::failure::{Result, Status};
use crate::options::{Common, typed, unused};
use crate::output::console;
use crate::save::{Outputs, SaveArgs};
use crate::source::Source;
use steps::Join;

const EXAMPLES: &str = "\
Steps act in the order given, on the pattern named last. Joins go from left to right.
To act on the whole, pipe it to another `edit`.

Examples:
  sparselife edit lwss --rotate 90 --move-to 0,0 -o up.rle     Turn it and save it
  sparselife edit glider --add glider --flip x --move 12,-1    Aim two gliders at each other
  sparselife edit glider --advance -40                         Where it was
  sparselife edit block --repeat 1e9,4,0 -o row.mc             A billion blocks
  sparselife edit acorn --advance 5206 --drop-ships -o a.png   The ash without its gliders";

/// Move, turn, cut, repeat and join patterns
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args = steps::options())]
#[command(
    override_usage = "sparselife edit <PATTERN> [STEP]... [JOIN PATTERN [STEP]...]... [OPTIONS]"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    save: SaveArgs,
}

pub fn main(mut args: Args, matches: &clap::ArgMatches) -> Result<Status> {
    let (first_steps, joins) = steps::read(matches);
    if !args.common.json {
        args.save.default_to_stdout();
    }
    let first = args.source.load(&args.common)?;
    let load = |join: &Join| Source::from(&join.pattern).load_beside(first.rule(), &args.common);
    let others = joins.iter().map(load).collect::<Result<Vec<_>>>()?;
    unused::warn_under(&[&first].into_iter().chain(&others).map(Pattern::rule).collect::<Vec<_>>());
    let idle = if typed::has("drop-ships") { &["engine"] } else { unused::ENGINE };
    unused::warn_if(!typed::has("advance"), idle, "there is no --advance");
    let (options, rule) = (args.common.options(), first.rule());
    let mut outputs = Outputs::for_one(&args.save, first.generation(), options.clone())?;

    let mut result = first.clone();
    for step in &first_steps {
        result = apply(&result, step, &options)?;
    }
    for (join, mut other) in joins.iter().zip(others) {
        warn_of_other_rule(&other, rule);
        for step in &join.steps {
            other = apply(&under(rule, other)?, step, &options)?;
        }
        result = apply(&result, &(join.edit)(other), &options)?;
    }
    if result.generation() != first.generation() {
        console::note(format_args!(
            "the background of {rule} flashes, so after an odd advance the generation is {}",
            result.generation()
        ));
    }

    outputs.save_or_rescue(&result)?;
    args.save.report_if(args.common.json, result)
}

fn apply(pattern: &Pattern, edit: &Edit, options: &Options) -> Result<Pattern> {
    let edited = pattern.edit(edit, options)?;
    edited.warnings().iter().for_each(console::warning);
    Ok(edited)
}

/// The same cells under `rule`. While any is off its board they lie on the infinite one, since a
/// later step may bring them on.
fn under(rule: &Rule, pattern: Pattern) -> Result<Pattern> {
    // A pattern that has been moved has a position, and is not centred on a board where it fits.
    let free = pattern.with_rule(unbounded(rule))?.translate(0, 0)?;
    let on_board = free.clone().with_rule(rule.clone()).ok();
    Ok(on_board.filter(|placed| placed.bounds() == free.bounds()).unwrap_or(free))
}

fn warn_of_other_rule(pattern: &Pattern, rule: &Rule) {
    let (own, taken) = (unbounded(pattern.rule()), unbounded(rule));
    // Life is also the rule of a pattern that names none.
    if own != taken && own != Rule::life() {
        console::warning(format_args!(
            "a pattern of {own} takes the first pattern's rule, {taken}"
        ));
    }
}

fn unbounded(rule: &Rule) -> Rule {
    rule.clone().with_board(Board::INFINITE)
}
