//! The notations of rules of longer range: `R5,C0,M1,S34..58,B34..45,NM` (Larger than Life),
//! `5,34,45,34,58` (Evans) and `R3,C2,S0,7-12,B8,12,N2` (HROT).

use std::sync::Arc;

use super::shapes::{self, TRIANGULAR};
use super::{not_a_rule, out_of_scope};
use crate::error::{Result, quoted};
use crate::rule::block::MAX_STATES;
use crate::rule::range::{Counts, MAX_RANGE, RangeRule};
use crate::rule::{Family, Notation, Rule};

const EXAMPLES: &str = "write it like R5,C0,M1,S34..58,B34..45,NM or R3,C2,S0,7-12,B8,12,N2";

/// Whether text starts as Larger than Life and HROT do: with `R`, a number and a comma.
pub(crate) fn starts_with_range(text: &str) -> bool {
    let first = text.strip_prefix(['R', 'r']).and_then(|rest| rest.split_once(','));
    first.is_some_and(|(range, _)| number(range.trim_ascii()).is_some())
}

/// Reads small letters without spaces. `None` if they are in none of these notations. `name` is the
/// text to blame.
pub(super) fn parse(text: &str, name: &str) -> Option<Result<Rule>> {
    if let [range, b1, b2, s1, s2] = text.splitn(6, ',').collect::<Vec<_>>()[..]
        && number(range).is_some()
    {
        return Some(read(&format!("r{range},m1,s{s1}..{s2},b{b1}..{b2}"), name));
    }
    let after_range = text.strip_prefix('r')?.strip_prefix(|c: char| c.is_ascii_digit())?;
    if after_range.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with("i,") {
        return Some(Err(out_of_scope(name, "is an isotropic rule of range 2, which is")));
    }
    Some(read(text, name))
}

fn read(text: &str, name: &str) -> Result<Rule> {
    let invalid = |reason: &str| not_a_rule(name, reason);
    let (text, shape) = text.trim_end_matches(',').split_once(",n").unwrap_or((text, "m"));
    if shape == "g" {
        return Err(out_of_scope(name, "has a Gaussian neighbourhood, which is"));
    } else if shape.ends_with(TRIANGULAR) {
        return Err(out_of_scope(name, "is a rule for a triangular grid, which is"));
    } else if shape.starts_with('w') && shape.contains(',') {
        return Err(out_of_scope(name, "has weights for states, which are"));
    }
    let Some([Some(range), states, middle, Some(survival), Some(birth)]) = fields(text) else {
        return Err(invalid(EXAMPLES));
    };
    let range = number(range).map(i64::from).filter(|range| (1..=MAX_RANGE).contains(range));
    let range = range.ok_or_else(|| invalid(&format!("the range is from 1 to {MAX_RANGE}")))?;
    let states = number(states.unwrap_or("2")).map(|states| states.max(2) as usize);
    let states = states.filter(|&states| states <= MAX_STATES);
    let states = states.ok_or_else(|| invalid(&format!("C takes 0 to {MAX_STATES} states")))?;
    let counts_itself = match middle {
        Some("1") => true,
        Some("0") => false,
        None if !text.contains("..") => false,
        _ => return Err(invalid("say M1 if a live cell counts itself, and M0 if it does not")),
    };
    let weights = shapes::weights(shape, range, counts_itself).map_err(|why| invalid(&why))?;
    let most = *weights.limits().end();
    let survival = counts(survival, most).map_err(|why| invalid(&why))?;
    let birth = counts(birth, most).map_err(|why| invalid(&why))?;
    if birth.contains(0) {
        return Err(out_of_scope(name, "has B0, which in this notation is"));
    }

    let shape = shapes::name(shape);
    let name = match (middle, survival.intervals(), birth.intervals()) {
        (None, ..) => {
            let shape = if shape == "M" { String::new() } else { format!(",N{shape}") };
            format!("R{range},C{states},S{},B{}{shape}", list(&survival), list(&birth))
        }
        (Some(middle), [s], [b]) => {
            let states = if states == 2 { 0 } else { states };
            let [s, b] = [s, b].map(|limits| format!("{}..{}", limits.start(), limits.end()));
            format!("R{range},C{states},M{middle},S{s},B{b},N{shape}")
        }
        _ => return Err(invalid("with M, S and B take one interval each: drop M to give lists")),
    };
    let rule = Arc::new(RangeRule { name, weights, states, birth, survival });
    let family = if states == 2 { Family::TwoState } else { Family::Generations(states) };
    Ok(Rule { family, ..Rule::new(rule.transitions(), Notation::Range(rule)) })
}

/// What follows each of R, C, M, S and B. `None` if there is another letter, or one comes twice.
fn fields(text: &str) -> Option<[Option<&str>; 5]> {
    let (mut fields, mut rest) = ([None; 5], text);
    while let Some(letter) = rest.chars().next() {
        let (field, value) = (&mut fields["rcmsb".find(letter)?], &rest[1..]);
        let (value, after) = value.split_at(value.find(char::is_alphabetic).unwrap_or(value.len()));
        if field.replace(value.trim_end_matches(',')).is_some() {
            return None;
        }
        rest = after;
    }
    Some(fields)
}

/// A number too large for any rule saturates, and is refused later.
fn number(digits: &str) -> Option<i32> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(i32::MAX))
}

/// Reads a list such as `0,7-12` or `34..58`. An error is the reason why it is not one.
fn counts(list: &str, most: i32) -> Result<Counts, String> {
    let interval = |item: &str| {
        let (first, last) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        match number(first).zip(number(last)) {
            None => Err(format!("{} is no count or interval: {EXAMPLES}", quoted(item))),
            Some((first, last)) if first.max(last) > most => Err(format!(
                "{} goes beyond the neighbourhood, whose greatest count is {most}",
                quoted(item)
            )),
            Some((first, last)) if first > last => {
                Err(format!("{} runs backwards: put the lesser count first", quoted(item)))
            }
            Some((first, last)) => Ok(first..=last),
        }
    };
    list.split_terminator(',').map(interval).collect::<Result<Vec<_>, _>>().map(Counts::new)
}

fn list(counts: &Counts) -> String {
    let items = counts.intervals().iter().map(|interval| match interval.clone().into_inner() {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    });
    items.collect::<Vec<_>>().join(",")
}
