//! The steps and joins of `edit`. Their order matters, which clap's derived parsers do not keep.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, ValueHint};
use sparselife::{Edit, Pattern};

use crate::options::values;

/// A further pattern, the steps that act on it, and how it then joins all that came before.
#[derive(Clone)]
pub struct Join {
    pub pattern: PathBuf,
    pub steps: Vec<Edit>,
    pub edit: fn(Pattern) -> Edit,
}

pub fn options() -> impl Iterator<Item = Arg> {
    steps().into_iter().chain(joins())
}

/// The steps that act on the first pattern, and the joins.
pub fn read(matches: &ArgMatches) -> (Vec<Edit>, Vec<Join>) {
    let mut first = Vec::new();
    let mut joins = given::<Join>(matches, &joins());
    for (position, step) in given::<Edit>(matches, &steps()) {
        let named_last = joins.iter_mut().rfind(|(named_at, _)| *named_at < position);
        named_last.map_or(&mut first, |(_, join)| &mut join.steps).push(step);
    }
    (first, joins.into_iter().map(|(_, join)| join).collect())
}

/// The values of all these `options`, each with its position on the command line, in that order.
fn given<T: Clone + Send + Sync + 'static>(
    matches: &ArgMatches,
    options: &[Arg],
) -> Vec<(usize, T)> {
    let mut given = Vec::new();
    for id in options.iter().map(|option| option.get_id().as_str()) {
        let values = matches.get_many::<T>(id).into_iter().flatten().cloned();
        given.extend(matches.indices_of(id).into_iter().flatten().zip(values));
    }
    given.sort_by_key(|(position, _)| *position);
    given
}

fn repeatable(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::Append)
}

fn steps() -> Vec<Arg> {
    let step = |name, value: &'static str, help, parse: fn(&str) -> Result<Edit, String>| {
        repeatable(name, help).value_name(value).value_parser(parse).allow_hyphen_values(true)
    };
    let turn = |name: &'static str, value: &'static str, help, choices: &'static [&'static str]| {
        let transform =
            move |choice: String| format!("{name}-{choice}").parse().map(Edit::Transform);
        let parser = PossibleValuesParser::new(choices.iter().copied()).try_map(transform);
        repeatable(name, help).value_name(value).value_parser(parser).ignore_case(true)
    };
    let steps = [
        step("move", "DX,DY", "Move right by DX and down by DY", |text| {
            values::numbers(text, "DX,DY, like 12,-1").map(|[dx, dy]| Edit::Move(dx, dy))
        }),
        step("move-to", "X,Y", "Put the bounding box's top left corner there", |text| {
            values::numbers(text, "X,Y, like 0,0").map(|[x, y]| Edit::MoveTo(x, y))
        }),
        turn("rotate", "DEGREES", "Turn clockwise about the cell (0, 0)", &["90", "180", "270"])
            .allow_negative_numbers(true),
        turn(
            "flip",
            "AXIS",
            "Take (x, y) to (-x, y), to (x, -y), to (y, x) or to (-y, -x)",
            &["x", "y", "diagonal", "antidiagonal"],
        ),
        step(
            "advance",
            "N",
            "Take the cells N generations later. N may be negative for an oscillator or a spaceship",
            |text| values::integer(text).map(Edit::Rephase),
        ),
        step("keep", "X,Y,W,H", "Keep only the cells inside", |text| {
            values::rectangle(text).map(Edit::Keep)
        }),
        step("erase", "X,Y,W,H", "Keep only the cells outside", |text| {
            values::rectangle(text).map(Edit::Erase)
        }),
        step("repeat", "N,DX,DY", "Make N copies, each moved by (DX, DY) from the last", repeat),
        repeatable(
            "drop-ships",
            "Remove each spaceship that is leaving and will never meet anything",
        )
        .num_args(0)
        .default_missing_value("")
        .value_parser(|_: &str| Ok::<_, String>(Edit::DropShips)),
    ];
    steps.map(|step| step.help_heading("Steps")).into()
}

fn joins() -> [Arg; 4] {
    let join = |name, help, edit: fn(Pattern) -> Edit| {
        let join = move |pattern| Join { pattern, steps: Vec::new(), edit };
        let option = repeatable(name, help).value_parser(PathBufValueParser::new().map(join));
        option.value_name("PATTERN").value_hint(ValueHint::FilePath).help_heading("Joins")
    };
    [
        join("add", "Add its cells", Edit::Add),
        join("subtract", "Remove its cells", Edit::Subtract),
        join("xor", "Keep the cells that are in just one of the two", Edit::Xor),
        join("intersect", "Keep the cells that are in both", Edit::Intersect),
    ]
}

fn repeat(text: &str) -> Result<Edit, String> {
    let [count, dx, dy] = values::numbers(text, "N,DX,DY, like 10,20,0")?;
    if count < 0 {
        return Err("the first number counts the copies, and cannot be negative".into());
    }
    Ok(Edit::Repeat { count, step: (dx, dy) })
}
