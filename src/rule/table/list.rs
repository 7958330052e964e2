//! The `@TABLE` section: a list of transitions, of which the first that matches applies.
//!
//! ```text
//! n_states:3
//! neighborhood:vonNeumann
//! symmetries:rotate4
//! var a={1,2}
//! 0,a,0,a,0,a       the centre, its neighbours clockwise from the north, and the next state
//! ```
//!
//! A variable that appears twice in a transition is *bound*: it has the same value in both places. A
//! line is expanded into a transition for each value of its bound variables and each arrangement that
//! the symmetries give.

use std::collections::HashMap;

use super::file::READING;
use super::line::{RuleLine, Slips};
use super::matcher::{Matcher, Transition};
use super::ring::{RINGS, Rearrangements, Ring};
use crate::error::{Error, Result, quoted};
use crate::geometry::Transform;
use crate::limits::{Budget, MAX_TRANSITIONS, MAX_VARIABLES};
use crate::rule::block::MAX_STATES;
use crate::sort::sort_by_key;

const CAPITALS: &str = "has capitals: write it in small letters";

/// The transitions, and the symmetries that all of them have.
pub(super) fn read<'a>(
    heading: RuleLine,
    lines: impl Iterator<Item = RuleLine<'a>>,
    budget: &Budget,
    slips: &mut Slips,
) -> Result<(Matcher, Vec<Transform>)> {
    let (mut lines, mut header) = (lines.peekable(), Settings::default());
    while let Some(line) = lines.next_if(Settings::has_line) {
        header.read(line, slips)?;
    }
    let (state_count, ring, group) = header.values(heading)?;
    let sets: Vec<Vec<u8>> = (0..=u8::MAX).map(|state| vec![state]).collect();
    let mut reader = TableReader {
        ring,
        group,
        set_indices: sets.iter().cloned().zip(0..).collect(),
        sets,
        variables: HashMap::new(),
        definitions: 0,
        matcher: Matcher::new(ring.places, state_count),
        waiting: Vec::new(),
        budget,
        slips,
    };
    let mut symmetries = Transform::ALL.to_vec();
    // The first value of a bound variable that fits is taken, whichever way the block is turned.
    symmetries.retain(|&symmetry| group.includes(symmetry, ring));
    for line in lines {
        let first_word = line.text.split_whitespace().next().unwrap_or_default();
        if Settings::has_line(&line) {
            header.read(line, reader.slips)?;
            let (new_count, new_ring, group) = header.values(heading)?;
            if (new_count, new_ring) != (state_count, ring) {
                return Err(line.fault(line.text, "must come before the variables and transitions"));
            }
            reader.group = group;
            symmetries.retain(|&symmetry| group.includes(symmetry, ring));
        } else if first_word.eq_ignore_ascii_case("var") {
            reader.add_variable(line)?;
        } else {
            reader.add_transitions(line)?;
        }
    }
    reader.matcher.add_group(&reader.waiting, &reader.sets);
    Ok((reader.matcher, symmetries))
}

/// What the lines such as `n_states:3` have said so far.
#[derive(Default)]
struct Settings<'a> {
    state_count: Option<usize>,
    ring: Option<&'static Ring>,
    symmetries: Option<(RuleLine<'a>, &'a str)>,
}

impl<'a> Settings<'a> {
    fn has_line(line: &RuleLine) -> bool {
        let is_key = |key: &str| key.trim_end().chars().all(|c| c.is_alphabetic() || c == '_');
        line.text.split_once(':').is_some_and(|(key, _)| is_key(key))
    }

    fn read(&mut self, line: RuleLine<'a>, slips: &mut Slips) -> Result<()> {
        let (key, value) = line.text.split_once(':').unwrap_or_default();
        let (key, value) = (key.trim_end(), value.trim_start());
        let is_repeated = match key.to_ascii_lowercase().as_str() {
            "n_states" => {
                let digits = without_remark(line, value, slips);
                let count = line.number(digits, 2..=MAX_STATES, "a number of states")?;
                self.state_count.replace(count).is_some()
            }
            "neighborhood" => {
                let known = RINGS.iter().map(|ring| (ring.name, ring));
                let ring = choose(line, value, "a neighbourhood that can be run", known)?;
                self.ring.replace(ring).is_some()
            }
            "symmetries" => self.symmetries.replace((line, value)).is_some(),
            _ => return Err(line.fault(key, "is not n_states, neighborhood or symmetries")),
        };
        if is_repeated {
            slips.note(line, key, "is given again: the new value holds for the lines below it");
        }
        if key.contains(char::is_uppercase) {
            slips.note(line, key, CAPITALS);
        }
        Ok(())
    }

    fn values(&self, heading: RuleLine) -> Result<(usize, &'static Ring, Rearrangements)> {
        let Self { state_count: Some(count), ring: Some(ring), symmetries: Some((line, name)) } =
            *self
        else {
            let why = "must start with n_states, neighborhood and symmetries: give all three";
            return Err(heading.fault(heading.text, why));
        };
        let what = format!("a symmetry of the {} neighbourhood", ring.name);
        Ok((count, ring, choose(line, name, &what, ring.symmetries.iter().copied())?))
    }
}

struct TableReader<'a, 'r> {
    ring: &'static Ring,
    group: Rearrangements,
    /// The distinct sets of states, each sorted. The first are the single states, in order.
    sets: Vec<Vec<u8>>,
    set_indices: HashMap<Vec<u8>, u32>,
    variables: HashMap<&'a str, Variable>,
    /// How many `var` lines there have been.
    definitions: usize,
    matcher: Matcher,
    /// The transitions that do not yet fill one of the matcher's groups.
    waiting: Vec<Transition>,
    budget: &'r Budget,
    slips: &'r mut Slips,
}

struct Variable {
    /// In the order given, which decides between the matches of one line.
    values: Vec<u8>,
    set: u32,
}

impl<'a> TableReader<'a, '_> {
    /// Reads `var a={0,1,b}`.
    fn add_variable(&mut self, line: RuleLine<'a>) -> Result<()> {
        let words = words(line.text, &[',', '=', '{', '}']);
        let [keyword, name, _, ..] = words[..] else {
            return Err(line.fault(line.text, "is not a variable: write it like var a={0,1}"));
        };
        if keyword != "var" {
            self.slips.note(line, keyword, CAPITALS);
        }
        self.definitions += 1;
        if self.definitions > MAX_VARIABLES {
            let message = format!("a table has at most {MAX_VARIABLES} variables");
            return Err(line.blame(line.text, Error::too_large(message)));
        }
        self.check_memory()?;
        let (mut values, mut seen) = (Vec::new(), [false; MAX_STATES]);
        for word in &words[2..] {
            let set = self.set_of(line, word)?;
            let states = &self.sets[set as usize];
            let states = self.variables.get(word).map_or(states, |variable| &variable.values);
            let is_new = |state: &&u8| !std::mem::replace(&mut seen[usize::from(**state)], true);
            values.extend(states.iter().filter(is_new));
        }
        let mut sorted = values.clone();
        sorted.sort_unstable();
        let set = *self.set_indices.entry(sorted).or_insert_with_key(|sorted| {
            self.sets.push(sorted.clone());
            self.sets.len() as u32 - 1
        });
        self.variables.insert(name, Variable { values, set });
        Ok(())
    }

    /// The table gets half of the memory, which lets it grow and leaves room to run it.
    fn check_memory(&self) -> Result<()> {
        /// Beside three lists of states: their allocations, and an entry in each of two maps.
        const BYTES_PER_VARIABLE: usize = 200;
        let variables = self.definitions * (BYTES_PER_VARIABLE + 3 * self.matcher.state_count);
        self.budget.check(2 * self.matcher.bytes() + variables, READING)
    }

    /// The index of the set that a state or a variable stands for.
    fn set_of(&mut self, line: RuleLine, word: &str) -> Result<u32> {
        if let Some(variable) = self.variables.get(word) {
            return Ok(variable.set);
        } else if !word.starts_with(|c: char| c.is_ascii_digit() || c == '+') {
            return Err(line.fault(word, "is not a state or a variable: define it above, with var"));
        }
        let digits = without_remark(line, word, self.slips);
        Ok(line.number(digits, 0..=self.matcher.state_count - 1, "a state")? as u32)
    }

    /// The inputs and the output of a transition. Single digits need no commas between them.
    fn entries(&mut self, line: RuleLine<'a>) -> Result<Vec<&'a str>> {
        let (mut entries, needed) = (words(line.text, &[',']), self.ring.places.len() + 1);
        let digits = line.text.bytes().take_while(u8::is_ascii_digit).count();
        if self.matcher.state_count <= 10 && (digits >= needed || digits == line.text.len()) {
            let rest = Some(line.text[digits..].trim_start()).filter(|rest| !rest.is_empty());
            entries = (0..digits).map(|at| &line.text[at..=at]).chain(rest).collect();
        }
        if entries.len() < needed {
            let (found, name) = (entries.len(), self.ring.name);
            let why = format!("has {found} entries, and a {name} transition has {needed}");
            return Err(line.fault(line.text, &why));
        }
        if let Some(extra) = entries.get(needed) {
            let what = "follows a whole transition, and was ignored: start a comment with #";
            self.slips.note(line, extra, what);
        }
        entries.truncate(needed);
        Ok(entries)
    }

    fn add_transitions(&mut self, line: RuleLine<'a>) -> Result<()> {
        let entries = self.entries(line)?;
        let sets = entries.iter().map(|word| self.set_of(line, word));
        let mut sets = sets.collect::<Result<Vec<u32>>>()?;
        let repeats = |word: &&str| entries.iter().filter(|other| *other == word).count() > 1;
        let variables = entries.iter().copied().filter(|word| self.variables.contains_key(word));
        // As in Golly, the variable that is first in the alphabet changes fastest.
        let mut bound: Vec<&str> = variables.filter(repeats).collect();
        sort_by_key(&mut bound, |&name| name);
        bound.dedup();
        let last = entries.len() - 1;
        if !bound.contains(&entries[last]) && self.sets[sets[last] as usize].len() > 1 {
            let why = "is the next state but none of the inputs, so it has no value: use a state";
            return Err(line.fault(entries[last], why));
        }
        let values: Vec<Vec<u8>> =
            bound.iter().map(|name| self.variables[name].values.clone()).collect();
        for mut choice in 0..values.iter().map(|values| values.len() as u64).product() {
            for (name, values) in bound.iter().zip(&values) {
                let value = values[(choice % values.len() as u64) as usize];
                choice /= values.len() as u64;
                let uses = sets.iter_mut().zip(&entries).filter(|(_, word)| *word == name);
                uses.for_each(|(set, _)| *set = value.into());
            }
            let mut transition = Transition { inputs: [sets[0]; 9], output: sets[last] as u8 };
            self.group.arrange(&sets[1..last], |ring| {
                transition.inputs[1..last].copy_from_slice(ring);
                self.push(transition).map_err(|error| line.blame(line.text, error))
            })?;
        }
        Ok(())
    }

    fn push(&mut self, transition: Transition) -> Result<()> {
        if self.matcher.transition_count() + self.waiting.len() == MAX_TRANSITIONS {
            return Err(Error::too_large(format!(
                "the table expands to more than {MAX_TRANSITIONS} transitions: repeat fewer \
                 variables within a line, or give the rule as a @TREE"
            )));
        }
        if self.waiting.len() == 64 {
            self.matcher.add_group(&self.waiting, &self.sets);
            self.waiting.clear();
            self.check_memory()?;
        }
        self.waiting.push(transition);
        Ok(())
    }
}

/// The number at the start of `text`, if other text follows it, as in `1]` or `3 states`.
fn without_remark<'a>(line: RuleLine, text: &'a str, slips: &mut Slips) -> &'a str {
    let remark = text.trim_start_matches('+').trim_start_matches(|c: char| c.is_ascii_digit());
    if remark.is_empty() || remark == text {
        return text;
    }
    slips.note(line, remark.trim_start(), "follows a number, and was ignored: remove it");
    &text[..text.len() - remark.len()]
}

fn words<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    let words = text.split(|c: char| c.is_whitespace() || separators.contains(&c));
    words.filter(|word| !word.is_empty()).collect()
}

/// The one of the `known` things that `name` names. `what` they are is for the error.
fn choose<T>(
    line: RuleLine,
    name: &str,
    what: &str,
    known: impl Iterator<Item = (&'static str, T)> + Clone,
) -> Result<T> {
    let chosen = known.clone().find(|(known, _)| known.eq_ignore_ascii_case(name));
    chosen.map(|(_, thing)| thing).ok_or_else(|| {
        let names = known.map(|(name, _)| name).collect::<Vec<_>>().join(", ");
        let message = format!("{} is not {what}: use one of {names}", quoted(name));
        line.blame(name, Error::unsupported(message))
    })
}
