//! `sparselife analyze`: says what a pattern is, and what becomes of it.

use sparselife::{Analysis, AnalysisReport, CensusEntry, Int, PatternKind};

use crate::common::Common;
use crate::failure::{Result, Status};
use crate::json::Object;
use crate::source::Source;
use crate::{console, values};

const EXAMPLES: &str = "\
The search gives up after 5 seconds, unless -g or --time-limit says otherwise. The answer is then
`unknown`, and the exit status is 4.

Examples:
  sparselife analyze pulsar                     Period, heat and apgcode
  sparselife analyze acorn                      Lifespan and census
  sparselife analyze gosper-gun --json
  sparselife analyze soup.rle --time-limit 2m   A longer search";

/// Say what a pattern is, and what becomes of it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, alias = "analyse")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// Give up after this many generations
    #[arg(short, long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    generations: Option<Int>,

    #[command(flatten)]
    common: Common,
}

pub fn main(args: &Args) -> Result<Status> {
    let pattern = args.source.load(&args.common)?;
    let mut analysis = Analysis::new().options(args.common.options());
    if let Some(generations) = &args.generations {
        analysis = analysis.generations(generations);
    }
    let report = analysis.run(&pattern)?;
    if args.common.json { console::print(json(&report)) } else { console::print(&report) }?;
    if report.kind() != PatternKind::Unknown {
        return Ok(Status::Done);
    }
    console::note("to search further, give a larger -g or --time-limit");
    Ok(Status::TimeLimit)
}

fn json(report: &AnalysisReport) -> Object {
    let census = report.census().map(|census| census.iter().map(entry_json).collect::<Vec<_>>());
    // A gun's growth is nearly always a whole number of cells, and is then written as one.
    let whole_growth =
        report.growth().filter(|cells| cells.fract() == 0.0).map(|cells| cells as u64);
    Object::new()
        .with("kind", report.kind().to_string())
        .with_some("period", report.period())
        .with_some("displacement", report.displacement())
        .with_some("speed", report.speed())
        .with_some("heat", report.heat())
        .with_some("apgcode", report.apgcode())
        .with_some("name", report.apgcode().map(|_| report.name()))
        .with_some("lifespan", report.lifespan())
        .with_some("final_population", report.final_population())
        .with_some("census", census)
        .with_some("growth", whole_growth)
        .with_some("growth", report.growth().filter(|_| whole_growth.is_none()))
        .with_some("generations", report.generations())
}

fn entry_json(entry: &CensusEntry) -> Object {
    Object::new()
        .with("apgcode", entry.apgcode())
        .with("name", entry.name())
        .with("count", entry.count())
}
