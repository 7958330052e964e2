//! The notations of Generations rules: `345/2/4`, `B2/S345/C4`, `g4b2s345` and `MAP.../4`.

use super::{birth_survival, map};
use crate::rule::block::MAX_STATES;
use crate::rule::{Family, Rule};

/// Reads text without spaces. `None` if it is in none of these notations. An error is the reason why
/// it is not a rule.
pub(super) fn parse(text: &str) -> Option<Result<Rule, String>> {
    let lowercase = text.to_ascii_lowercase();
    if lowercase.starts_with("map") {
        // A slash is also a digit of base64, so all of the text may be a two-state map.
        let (base64, count) = text["map".len()..].rsplit_once('/')?;
        if map::parse(&text["map".len()..]).is_ok() {
            return None;
        }
        return Some(with_states(map::parse(base64).ok()?, count));
    }
    let (two_state, count) = split(&lowercase)?;
    Some(birth_survival::parse(&two_state).and_then(|rule| with_states(rule, count)))
}

/// The two-state rule, with its `v` or `h`, and the number of states.
fn split(text: &str) -> Option<(String, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    if let Some(rest) = text.strip_prefix('g').filter(|rest| rest.starts_with(is_digit)) {
        let two_state = rest.trim_start_matches(is_digit);
        let count = &rest[..rest.len() - two_state.len()];
        return Some((two_state.trim_start_matches(['/', '_']).into(), count));
    }
    // An underscore stands for a slash, but it is also common in the names of tables.
    let parts: Vec<&str> = text.split(['/', '_']).collect();
    let [first, second, last] = parts[..] else { return None };
    let last = last.strip_prefix(['c', 'g']).unwrap_or(last);
    let count = last.strip_suffix(['v', 'h']).unwrap_or(last);
    (text.contains('/')
        || count.starts_with(is_digit)
            && birth_survival::parse(&format!("{first}/{second}")).is_ok())
    .then(|| (format!("{first}/{second}{}", &last[count.len()..]), count))
}

fn with_states(rule: Rule, count: &str) -> Result<Rule, String> {
    let states = count.parse().ok().filter(|_| !count.starts_with('+'));
    match states {
        Some(2) => Ok(rule),
        Some(3..=MAX_STATES) if rule.transitions.next(0) => {
            Err("a Generations rule cannot have B0: drop the 0".into())
        }
        Some(states @ 3..=MAX_STATES) => Ok(Rule { family: Family::Generations(states), ..rule }),
        _ => Err(format!("a Generations rule has 2 to {MAX_STATES} states: write it like 345/2/4")),
    }
}

/// Golly's form, which is the one that it reads, from the canonical form of the two-state rule.
pub(super) fn name(two_state: &str, states: usize) -> String {
    match two_state.strip_prefix('B').and_then(|rest| rest.split_once("/S")) {
        Some((birth, rest)) => {
            let survival = rest.trim_end_matches(['V', 'H']);
            format!("{survival}/{birth}/{states}{}", &rest[survival.len()..])
        }
        None => format!("{two_state}/{states}"),
    }
}
