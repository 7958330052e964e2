//! Finds which notation a rule is written in, or says why it cannot be run.

mod birth_survival;
mod generations;
pub(super) mod hensel;
mod map;
mod names;
mod range;
mod shapes;

pub(crate) use range::starts_with_range;

use super::block::CENTRE;
use super::table::{self, RuleFile};
use super::{Board, Family, Neighbourhood, Notation, Rule, Transitions};
use crate::error::{Error, Result, Setting, quoted};

/// The cell states that a file may hold, as the end of its rule's name tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum States {
    Two,
    /// States 0 to 6. The odd ones are alive, and 6 changes the dynamics.
    History,
    /// States 0 to 25, read as those of `History`.
    Super,
    /// States 0 to 20, of which all from 2 up change the dynamics.
    Investigator,
    /// Those of the rule, which has more than two.
    All,
}

const STATE_SUFFIXES: [(&str, States); 3] = [
    ("history", States::History),
    ("super", States::Super),
    ("investigator", States::Investigator),
];

/// The rules that Golly has as code, and not as tables.
const VON_NEUMANN_RULES: [&str; 3] = ["jvn29", "nobili32", "hutton32"];

impl States {
    /// Those of a rule that is run with all its states.
    pub(crate) fn of(rule: &Rule) -> Self {
        if rule.has_states() { Self::All } else { Self::Two }
    }
}

/// The canonical form of a rule, without its board.
pub(super) fn name(rule: &Rule) -> String {
    let text = match &rule.notation {
        Notation::BirthSurvival(cells) => birth_survival::name(&rule.transitions, *cells),
        Notation::Map(cells) => map::name(&rule.transitions, *cells),
        Notation::Range(rule) => return rule.name.clone(),
        Notation::Wolfram(number) => format!("W{number}"),
    };
    match &rule.family {
        Family::TwoState => text,
        Family::Generations(states) => generations::name(&text, *states),
        Family::History | Family::Unmarked if text == "B3/S23" => "LifeHistory".into(),
        Family::History | Family::Unmarked => text + "History",
        Family::Table(table) => table.name.clone(),
    }
}

/// Reads a rule and its board. `read` is given the text before the colon.
pub(super) fn on_board(
    text: &str,
    read: impl FnOnce(&str) -> Result<(Rule, States)>,
) -> Result<(Rule, States)> {
    let (name, board) = text.split_once(':').unwrap_or((text, ""));
    let (rule, states) = read(name.trim())?;
    let rule = rule.with_board(Board::parse(&without_spaces(board))?);
    rule.require_board()?;
    Ok((rule, states))
}

/// Reads a notation or a built-in name. If that ends in History, Super or Investigator, it gives the
/// two-state rule underneath. The error for a name that a table may have suggests a folder.
pub(super) fn without_files(name: &str) -> Result<(Rule, States)> {
    let compact = without_spaces(name);
    let error = match without_suffix(&compact, name) {
        Ok(rule) => return Ok((rule.clone(), States::of(&rule))),
        Err(error) => error,
    };
    let (base, states) = split_suffix(&compact).ok_or(error)?;
    let rule = without_suffix(base, name)?;
    let why = if rule.has_states() {
        "only a two-state rule has such a form"
    } else if matches!(rule.notation, Notation::Range(_)) {
        "a Larger than Life rule has no such form"
    } else if rule.alternates() || matches!(rule.notation, Notation::Wolfram(_)) {
        "Wolfram rules and those that flash with B0 have no such form"
    } else {
        return Ok((rule, states));
    };
    Err(not_a_rule(name, &format!("{why}: drop the suffix")))
}

/// Whether no table can replace the rule of this name, as none can in Golly: it is the notation of a
/// two-state rule, or Life, with or without a suffix such as History.
pub(super) fn is_fixed(name: &str) -> bool {
    let base = split_suffix(name).map_or(name, |(base, _)| base);
    let is_named =
        names::look_up(base).is_some() && (base == name || !base.eq_ignore_ascii_case("life"));
    !is_named && without_files(name).is_ok_and(|(_, states)| states != States::All)
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// What precedes History, Super or Investigator, and the states that this suffix stands for.
fn split_suffix(text: &str) -> Option<(&str, States)> {
    let lowercase = text.to_ascii_lowercase();
    STATE_SUFFIXES.iter().find_map(|&(suffix, states)| {
        let base = match lowercase.strip_suffix(suffix)? {
            "" => return None,
            "lifeh" => "B3/S23H",
            "lifev" => "B3/S23V",
            base => &text[..base.len()],
        };
        Some((base, states))
    })
}

/// Reads `text`, which has no spaces and no board. `name` is the text to blame.
fn without_suffix(text: &str, name: &str) -> Result<Rule> {
    let lowercase = text.to_ascii_lowercase();
    let reason = match birth_survival::parse(&lowercase) {
        Ok(rule) => return Ok(rule),
        Err(reason) => reason,
    };
    let is_numbered = |prefix: &[char]| {
        let rest = lowercase.strip_prefix(prefix);
        rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if let Some(spelling) = names::look_up(text) {
        match spelling {
            names::WIREWORLD => Rule::from_table(table::WIREWORLD),
            _ => without_suffix(spelling, name),
        }
    } else if let Some(kind) = other_neighbourhood(&lowercase) {
        Err(out_of_scope(name, &format!("is {kind}, which is")))
    } else if let Some(rule) = generations::parse(text) {
        rule.map_err(|reason| not_a_rule(name, &reason))
    } else if lowercase.starts_with("map") {
        from_map(&text["map".len()..], name)
    } else if is_numbered(&['w']) {
        from_wolfram(&text[1..], name)
    } else if VON_NEUMANN_RULES.contains(&lowercase.as_str()) {
        Err(out_of_scope(name, "is one of Golly's built-in von Neumann rules, which are"))
    } else if let Some(rule) = range::parse(&lowercase, name) {
        rule
    } else if text.is_empty() {
        Err(Error::invalid("the rule is empty: write it like B3/S23"))
    } else if text.contains('/') || is_numbered(&['b', 's']) || text.parse::<u64>().is_ok() {
        Err(not_a_rule(name, &reason))
    } else if RuleFile::is_name(name) {
        let message = format!("{}: if it is a table, give its file {name}.rule", unknown(name));
        Err(Error::unsupported(message).avoided_by(Setting::RuleFolder))
    } else {
        let message = format!("{}, nor the name of a table: write it like B3/S23", unknown(name));
        Err(Error::unsupported(message))
    }
}

/// What a rule is that looks like B/S notation, but is for cells that no engine here can run.
fn other_neighbourhood(lowercase: &str) -> Option<&'static str> {
    let (halves, last) = lowercase.rsplit_once('/').filter(|_| !lowercase.starts_with("map"))?;
    let suffix = last.trim_start_matches(|c: char| "bsc".contains(c) || c.is_ascii_digit());
    let has_hexagonal_letters = lowercase.contains(['o', 'm', 'p'])
        && lowercase.chars().all(|c| "bsomph-/".contains(c) || c.is_ascii_digit());
    if halves.contains('/') && last.starts_with('n') {
        Some("an isotropic rule of range 2")
    } else if matches!(suffix, "l" | "le" | "lv" | "li" | "lo" | "lb" | "lr" | "ht") {
        Some("a rule for a triangular grid or neighbourhood")
    } else {
        (last.ends_with('h') && has_hexagonal_letters).then_some("an isotropic hexagonal rule")
    }
}

/// The start of the message for a name that is not built in.
pub(super) fn unknown(name: &str) -> String {
    let hint = names::nearest(name).map(|near| format!(" (did you mean `{near}`?)"));
    format!("{} is not a known rule{}", quoted(name), hint.unwrap_or_default())
}

fn from_map(base64: &str, name: &str) -> Result<Rule> {
    let rule = map::parse(base64).map_err(|reason| not_a_rule(name, &reason))?;
    if rule.notation != Notation::Map(Neighbourhood::Hexagonal) {
        return Ok(rule);
    }
    Err(Error::unsupported(format!(
        "{} is a hexagonal MAP rule, which is out of scope because programs disagree on the order \
         of its bits: write it as a MAP of 86 characters",
        quoted(name)
    )))
}

/// A one-dimensional rule that draws its history downward: live cells stay, and a dead one is born
/// according to the three cells above it.
fn from_wolfram(digits: &str, name: &str) -> Result<Rule> {
    let number = digits.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.ok_or_else(|| not_a_rule(name, "W takes an even number from 0 to 254"))?;
    let next = |block: usize| block & CENTRE != 0 || number >> (block >> 6) & 1 == 1;
    Ok(Rule::new(Transitions::from_fn(next), Notation::Wolfram(number)))
}

fn not_a_rule(name: &str, reason: &str) -> Error {
    Error::invalid(format!("{} is not a rule: {reason}", quoted(name)))
}

fn out_of_scope(name: &str, what: &str) -> Error {
    Error::unsupported(format!(
        "{} {what} out of scope: use a rule such as B3/S23 or R5,C0,M1,S34..58,B34..45,NM",
        quoted(name)
    ))
}
