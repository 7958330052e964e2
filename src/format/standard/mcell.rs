//! MCell, the format of Mirek's Cellebration. Each line has a key, and the cells are runs as in RLE:
//!
//! ```text
//! #MCell 4.00
//! #GAME Generations
//! #RULE 345/2/4
//! #BOARD 200x200
//! #WRAP 1
//! #D A comment
//! #L .AB$3AC        States 1 to 24 are `A` to `X`, the next 24 are `aA` to `aX`, and so on.
//! ```

use super::signature;
use crate::error::{Error, Result, quoted};
use crate::format::draft::{Draft, Pen};
use crate::format::text::{Location, Text};
use crate::int::Int;
use crate::limits::MAX_OCCUPIED_COLUMNS;
use crate::pattern::Cells;
use crate::rule::Rule;

/// The rules of the game `Rules table` that can be run, as MCell spells them and by their names here.
const TABLES: [(&str, &str); 3] = [
    (
        "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3",
        "WireWorld",
    ),
    ("1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1", "B3/S23"),
    (HISTORICAL_LIFE, "LifeHistory"),
];
/// A table that goes on from this one has marks too, though in other states than LifeHistory.
const HISTORICAL_LIFE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
/// Of a rule that goes on for several lines, no more is needed to know it or to quote it.
const LONGEST_RULE: usize = 1024;

#[derive(Default)]
struct McellHeader {
    game: Option<String>,
    rule: Option<(String, Location)>,
    /// Golly's name for the rule, which overrules the game.
    golly_rule: Option<(String, Location)>,
    board: Option<([u32; 2], Location)>,
    wraps: bool,
}

/// The runs of the `#L` lines. A line may end anywhere within a run.
struct Runs {
    pen: Pen,
    count: Option<u64>,
    /// What a small letter adds to the state that follows it.
    prefix: u32,
}

pub(crate) fn read(text: &mut Text, draft: &mut Draft) -> Result<Cells> {
    let (start, mut header) = (text.location(), McellHeader::default());
    let mut runs = Runs { pen: Pen::new(text.budget()), count: None, prefix: 0 };
    let mut has_runs = false;
    while text.next_line_in_fence()? && text.line().starts_with('#') {
        let line = text.whole_line()?;
        let (key, value) = line.split_once(' ').unwrap_or((line, ""));
        if has_runs && signature(line).is_some() {
            break;
        } else if key.eq_ignore_ascii_case("#L") {
            runs.read(value, header.renumbering(), text)?;
            has_runs = true;
        } else if key.eq_ignore_ascii_case("#D") {
            draft.add_comment(value);
        } else if key.eq_ignore_ascii_case("#DIV") && value.contains("act=1") {
            draft.warn(format!("{} is no part of the rule, and was ignored", quoted(line)));
        } else {
            header.read(key, value.trim_ascii(), text)?;
        }
        text.skip_line()?;
    }
    if !has_runs || runs.count.is_some() || runs.prefix > 0 {
        return Err(text.fault("the MCell file ends before its cells do: it may be cut short"));
    }
    if text.ahead(LONGEST_RULE)?.lines().take(2).any(|line| line.starts_with("#L ")) {
        return Err(text.fault_in(text.line(), "is among the cells: start each line with `#L`"));
    }
    header.finish(runs.pen.finish()?, start, draft)
}

impl McellHeader {
    fn read(&mut self, key: &str, value: &str, text: &Text) -> Result<()> {
        match key.to_ascii_uppercase().as_str() {
            "#GAME" => self.game = Some(value.to_owned()),
            "#GOLLY" => self.golly_rule = Some((value.to_owned(), text.location_of(value))),
            "#RULE" => {
                let (rule, _) =
                    self.rule.get_or_insert_with(|| (String::new(), text.location_of(value)));
                if rule.len() < LONGEST_RULE {
                    rule.push_str(value);
                }
            }
            "#BOARD" => {
                let side = |side: &str| side.trim_ascii().parse::<u32>().ok();
                let sides = value.split_once(['x', 'X']).and_then(|(x, y)| side(x).zip(side(y)));
                let fault = || text.fault_in(value, "is not a board's size: write it like 200x100");
                self.board = Some((sides.ok_or_else(fault)?.into(), text.location_of(value)));
            }
            "#WRAP" if matches!(value, "0" | "1") => self.wraps = value == "1",
            "#WRAP" => return Err(text.fault_in(value, "is neither 0 nor 1, as #WRAP needs")),
            _ => {}
        }
        Ok(())
    }

    fn is_game(&self, name: &str) -> bool {
        self.game.as_deref().unwrap_or("Life").eq_ignore_ascii_case(name)
    }

    fn has_marked_history(&self) -> bool {
        let rest = self.rule.as_ref().and_then(|(rule, _)| rule.strip_prefix(HISTORICAL_LIFE));
        self.golly_rule.is_none() && rest.is_some_and(|rest| rest.starts_with(','))
    }

    /// The states that have another number here, each with that number.
    fn renumbering(&self) -> &'static [(u32, u32)] {
        match () {
            _ if self.has_marked_history() => &[(3, 5), (5, 3), (8, 4)],
            // Some programs write `H` for a head and `T` for a tail.
            _ if self.is_game("WireWorld") => &[(8, 1), (20, 2)],
            _ => &[],
        }
    }

    fn finish(self, mut cells: Cells, start: Location, draft: &mut Draft) -> Result<Cells> {
        let game = self.game.as_deref().unwrap_or("Life");
        let table = self.rule.as_ref().and_then(|(rule, _)| {
            let rule = if self.has_marked_history() { HISTORICAL_LIFE } else { rule };
            TABLES.iter().find(|(table, _)| *table == rule).map(|(_, name)| *name)
        });
        let named = table.or(self.is_game("WireWorld").then_some("WireWorld"));
        let is = |name: &str| self.is_game(name);
        match (&self.golly_rule, named, &self.rule) {
            (Some((rule, location)), ..) => draft.imply_rule(rule, *location),
            (_, Some(name), _) => draft.imply_rule(name, start),
            (.., rule) if is("Life") || is("Larger than Life") && rule.is_some() => {
                let (rule, location) = rule.clone().unwrap_or_else(|| ("B3/S23".into(), start));
                draft.imply_rule(&rule, location);
                // Under a two-state rule, MCell's states are the ages of the live cells.
                if !rule.parse::<Rule>().is_ok_and(|rule| rule.has_states()) {
                    if cells.highest_state() > 1 && draft.options.rule.is_some() {
                        let warning = "the states are ages under this game, and were read as 1";
                        draft.warn(warning.into());
                    }
                    cells = cells.occupied();
                }
            }
            (.., Some((rule, location))) if is("Generations") => draft.imply_rule(rule, *location),
            _ if draft.options.rule.is_some() => {}
            (.., rule) => {
                let rule = rule.as_ref().map_or("no rule".into(), |(rule, _)| quoted(rule));
                return Err(Error::unsupported(format!(
                    "this MCell file is of the game {}, with {rule}, which is out of scope: only \
                     Life, Generations, Larger than Life, WireWorld and HistoricalLife are read, \
                     unless another rule is given",
                    quoted(game)
                )));
            }
        }
        let Some(([width, height], location)) = self.board else { return Ok(cells) };
        let board = format!("B3/S23:{}{width},{height}", if self.wraps { 'T' } else { 'P' });
        let board = board.parse::<Rule>().map_err(|error| location.blame(error))?.board();
        draft.board = Some(board);
        // Where MCell and Golly put it: in the middle, and to the right and below if that is uneven.
        let first = |side: u32, size: &Int| match i64::from(side) {
            0 => Int::ZERO,
            side => ((Int::from(side + 1) - size) >> 1) - side / 2,
        };
        draft.position =
            cells.bounds().map(|all| (first(width, all.width()), first(height, all.height())));
        Ok(cells)
    }
}

impl Runs {
    /// Draws `runs`, which is a slice of `text`.
    fn read(&mut self, runs: &str, renumbering: &[(u32, u32)], text: &Text) -> Result<()> {
        const LETTERS: u32 = 24;
        for (at, c) in runs.char_indices() {
            let fault = |complaint| Err(text.fault_in(&runs[at..at + c.len_utf8()], complaint));
            let past = |first: char| c as u32 - first as u32;
            let state = match (c, self.prefix) {
                (' ', _) => continue,
                ('0'..='9', 0) => {
                    let count = 10 * self.count.unwrap_or(0) + u64::from(past('0'));
                    if !(1..=MAX_OCCUPIED_COLUMNS).contains(&count) {
                        return fault("makes a count of 0, or one too large for an MCell board");
                    }
                    self.count = Some(count);
                    continue;
                }
                ('a'..='j', 0) => {
                    self.prefix = LETTERS * (past('a') + 1);
                    continue;
                }
                ('$', 0) => {
                    self.pen.down(self.count.take().unwrap_or(1));
                    continue;
                }
                ('.', 0) => 0,
                ('A'..='X', _) => std::mem::take(&mut self.prefix) + past('A') + 1,
                _ => return fault("is not a run: MCell has counts, `.`, `A` to `X` and `$`"),
            };
            let state =
                renumbering.iter().find(|pair| pair.0 == state).map_or(state, |pair| pair.1);
            let Ok(state) = u8::try_from(state) else { return fault("ends a state above 255") };
            let count = self.count.take().unwrap_or(1);
            self.pen.state_run(state, |pen, alive| pen.run(alive, count))?;
        }
        Ok(())
    }
}
