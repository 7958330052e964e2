//! MAP notation: the next state for every arrangement of a neighbourhood, in base64.

use crate::rule::neighbourhood::Neighbourhood;
use crate::rule::{CENTRE, Notation, Rule, Transitions};

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The blocks that a map lists, in its order: those with nothing alive outside the neighbourhood.
fn blocks(neighbourhood: Neighbourhood) -> Vec<usize> {
    (0..512).filter(|block| block & !(neighbourhood.mask() | CENTRE) == 0).collect()
}

/// Reads what follows `MAP`. An error is the reason why it is not a rule.
pub(super) fn parse(text: &str) -> Result<Rule, String> {
    let digit = |byte: u8| BASE64.iter().position(|&known| known == byte);
    let digits: Option<Vec<usize>> = text.trim_end_matches('=').bytes().map(digit).collect();
    let digits = digits.ok_or("only letters, digits, + and / can follow MAP")?;
    let neighbourhood = match digits.len() {
        86 => Neighbourhood::Moore,
        22 => Neighbourhood::Hexagonal,
        6 => Neighbourhood::VonNeumann,
        other => return Err(format!("MAP takes 86 or 6 characters, and this has {other}")),
    };
    let mut next = [false; 512];
    for (at, block) in blocks(neighbourhood).into_iter().enumerate() {
        next[block] = digits[at / 6] >> (5 - at % 6) & 1 == 1;
    }
    let transitions = Transitions::from_fn(|block| next[block & (neighbourhood.mask() | CENTRE)]);
    Ok(Rule::new(transitions, Notation::Map(neighbourhood)))
}

pub(super) fn name(transitions: &Transitions, neighbourhood: Neighbourhood) -> String {
    let mut text = String::from("MAP");
    for six in blocks(neighbourhood).chunks(6) {
        let bits = six.iter().map(|&block| usize::from(transitions.next(block)));
        let digit: usize = bits.enumerate().map(|(at, bit)| bit << (5 - at)).sum();
        text.push(BASE64[digit].into());
    }
    text
}
