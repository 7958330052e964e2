//! `sparselife soup`: makes a random pattern.

use std::hash::{BuildHasher, RandomState};

use sparselife::{Int, Soup, Universe};

use crate::common::Common;
use crate::failure::{Failure, Result, Status};
use crate::run::outputs::{OutputArgs, Outputs};
use crate::run::plan::Plan;
use crate::run::reports::{Reports, Style};
use crate::{console, values};

const EXAMPLES: &str = "\
Examples:
  sparselife soup 16x16 --seed 1                       Print it as RLE
  sparselife soup 1000x1000 --density 0.37 -o s.rle    Save it
  sparselife soup 64x64 | sparselife run - -g 1e6      Run it
  sparselife soup 256x256 --torus 256x256 -o t.rle     Fill a torus";

/// Make a random pattern, the same for a seed in every release
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args(crate::run::pictures::hidden_if_about_time))]
pub struct Args {
    /// The size. The soup covers the cells of a bounded board of that size
    #[arg(value_name = "WxH", value_parser = values::size)]
    size: (u32, u32),

    /// The chance that each cell is alive, such as 0.37 or 37%
    #[arg(long, value_name = "D", value_parser = values::density, default_value = "0.5")]
    #[arg(allow_negative_numbers = true)]
    density: f64,

    /// Chooses the soup [default: a new one, which is noted in the file]
    #[arg(long, value_name = "S", value_parser = values::seed, allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    outputs: OutputArgs,
}

pub fn main(mut args: Args) -> Result<Status> {
    if args.outputs.pictures.is_about_time() {
        let message = "a soup is one generation, so it takes no --plot, --fps or --follow";
        return Err(Failure::new(Status::Usage, message)
            .with_note("pipe it to `sparselife run -`, and give them there"));
    }
    if args.outputs.outputs.is_empty() {
        args.outputs.outputs.push("-".into());
    }
    let plan = Plan { end: Some(Int::ZERO), ..Plan::default() };
    let mut outputs = Outputs::open(&args.outputs, &plan)?;

    let seed = args.seed.unwrap_or_else(new_seed);
    let soup = Soup::new(args.size.0, args.size.1).density(args.density).seed(seed).generate()?;
    let soup = args.common.read_options().apply(soup)?;
    soup.warnings().iter().for_each(console::warning);

    let universe = Universe::new(soup);
    outputs.visit(&universe, true)?;
    outputs.finish()?;
    if args.common.json {
        Reports::new(Style::Json, args.outputs.uses_stdout()).add(&universe)?;
    }
    Ok(Status::Done)
}

/// Short enough to type again. The standard hasher is keyed by the system's randomness.
fn new_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}
