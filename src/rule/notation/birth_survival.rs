//! B/S notation in all its spellings, with Hensel letters and the suffixes `V` and `H`.

use super::hensel;
use crate::error::quoted;
use crate::rule::neighbourhood::Neighbourhood;
use crate::rule::{CENTRE, Notation, Rule, Transitions};

/// For each number of neighbours, a bit for each of its Hensel letters.
type Conditions = [u16; 9];
const EVERY_LETTER: u16 = u16::MAX;

/// Reads lowercase text without spaces. An error is the reason why it is not a rule.
pub(super) fn parse(text: &str) -> Result<Rule, String> {
    let (text, neighbourhood) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(text), _) => (text, Neighbourhood::Hexagonal),
        (_, Some(text)) => (text, Neighbourhood::VonNeumann),
        _ => (text, Neighbourhood::Moore),
    };
    let (birth, survival) = halves(text).ok_or("write it like B3/S23")?;
    let birth = conditions(birth, neighbourhood)?;
    let survival = conditions(survival, neighbourhood)?;
    let transitions = Transitions::from_fn(|block| {
        let conditions = if block & CENTRE == 0 { &birth } else { &survival };
        match conditions[(block & neighbourhood.mask()).count_ones() as usize] {
            0 => false,
            EVERY_LETTER => true,
            letters => letters >> hensel::letter_index(block) & 1 == 1,
        }
    });
    Ok(Rule::new(transitions, Notation::BirthSurvival(neighbourhood)))
}

/// The text of the birth and of the survival conditions. Without a B or an S, survival is first.
fn halves(text: &str) -> Option<(&str, &str)> {
    // File names cannot hold a slash, so rules that are named after files have an underscore.
    let has_letters = text.contains(|c: char| c.is_ascii_alphabetic());
    let (first, second) = text
        .split_once('/')
        .or_else(|| text.split_once('_').filter(|_| has_letters))
        .or_else(|| text.rfind(['b', 's']).map(|at| text.split_at(at)))?;
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let birth = birth.strip_prefix('b').unwrap_or(birth);
    let survival = survival.strip_prefix('s').unwrap_or(survival);
    [birth, survival].iter().all(|half| !half.contains(['b', 's'])).then_some((birth, survival))
}

fn conditions(text: &str, neighbourhood: Neighbourhood) -> Result<Conditions, String> {
    let mut conditions = [0; 9];
    let (mut given, mut negated) = ([false; 9], [false; 9]);
    let mut rest = text.chars().peekable();
    while let Some(digit) = rest.next() {
        let Some(count) = digit.to_digit(10).map(|count| count as usize) else {
            return Err(format!(
                "{} is out of place: write it like B3/S23",
                quoted(&digit.to_string())
            ));
        };
        if count > neighbourhood.size() {
            let most = neighbourhood.size();
            return Err(format!("a cell has {most} neighbours, so use the digits 0 to {most}"));
        }
        let minus = rest.next_if_eq(&'-').is_some();
        let mut letters = 0;
        while let Some(letter) = rest.next_if(char::is_ascii_alphabetic) {
            letters |= letter_bit(count, letter, neighbourhood)?;
        }
        negated[count] |= minus && letters != 0;
        if std::mem::replace(&mut given[count], true) && negated[count] {
            return Err(format!("{count} is given twice, once with a minus: give it only once"));
        }
        conditions[count] |= if minus || letters == 0 { !letters } else { letters };
    }
    Ok(conditions)
}

fn letter_bit(count: usize, letter: char, neighbourhood: Neighbourhood) -> Result<u16, String> {
    if neighbourhood != Neighbourhood::Moore {
        return Err(format!("a rule that ends in {} takes only digits", neighbourhood.suffix()));
    }
    let mut letters = hensel::letters(count).map(|(letter, _)| letter);
    let known: String = letters.clone().collect();
    letters.position(|known| known == letter).map(|index| 1 << index).ok_or_else(|| {
        let allowed = if known.is_empty() { "no letters" } else { &format!("the letters {known}") };
        format!("{} cannot follow {count}, which takes {allowed}", quoted(&letter.to_string()))
    })
}

/// The canonical form: digits ascending, and letters in the shorter of their two forms.
pub(super) fn name(transitions: &Transitions, neighbourhood: Neighbourhood) -> String {
    let mut text = String::new();
    for (label, centre) in [("B", 0), ("/S", CENTRE)] {
        text += label;
        for count in 0..=neighbourhood.size() {
            let lives = |neighbours: usize| transitions.next(neighbours | centre);
            let letters = hensel::letters(count).filter(|_| neighbourhood == Neighbourhood::Moore);
            let spell = |alive: bool| -> String {
                let chosen = letters.clone().filter(|&(_, neighbours)| lives(neighbours) == alive);
                chosen.map(|(letter, _)| letter).collect()
            };
            let (with, without) = (spell(true), spell(false));
            if with.is_empty() || without.is_empty() {
                let bits = (0..9).map(|bit| 1 << bit).filter(|bit| bit & neighbourhood.mask() != 0);
                if lives(bits.take(count).sum()) {
                    text += &count.to_string();
                }
            } else if with.len() <= without.len() + 1 {
                text += &format!("{count}{with}");
            } else {
                text += &format!("{count}-{without}");
            }
        }
    }
    text + neighbourhood.suffix()
}
