//! A report in words.

use std::fmt::{self, Display};

use super::motion::Motion;
use super::report::{AnalysisReport, CensusEntry, Finding};

impl Display for AnalysisReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match &self.finding {
            Finding::Empty => "an empty pattern".into(),
            Finding::Periodic { motion, population, heat, identity } => {
                let (cells, heat) = (counted(population, "cell"), rounded(*heat));
                let what = match motion.period {
                    _ if !motion.is_stationary() => {
                        format!(
                            "{}, with {cells} and heat {heat}",
                            travelling("spaceship", *motion)
                        )
                    }
                    1 => format!("a still life with {cells}"),
                    period => format!("a period {period} oscillator with {cells} and heat {heat}"),
                };
                let name = identity.name.map(|name| format!("the {name} is ")).unwrap_or_default();
                format!("{name}{what}. Its apgcode is {}", identity.apgcode)
            }
            Finding::Dies { lifespan } => {
                format!("dies out after {}", counted(lifespan, "generation"))
            }
            Finding::Settles { lifespan, population, census } => {
                let (cells, objects) = (counted(population, "cell"), listed(census));
                match lifespan {
                    0 => format!("already settled, with {cells}: {objects}"),
                    _ => format!(
                        "settles after {} into {cells}: {objects}",
                        counted(lifespan, "generation")
                    ),
                }
            }
            Finding::Gun { period, growth } => {
                format!(
                    "a period {period} gun that grows by {} each period",
                    counted(rounded(*growth), "cell")
                )
            }
            Finding::Puffer { motion } => travelling("puffer", *motion),
            Finding::Unknown { generations } => {
                format!("unknown: no answer was found in {}", counted(generations, "generation"))
            }
        };
        write!(f, "{}{}.", sentence[..1].to_uppercase(), &sentence[1..])
    }
}

fn travelling(noun: &str, motion: Motion) -> String {
    let (speed, slope, heading) = (motion.speed(), motion.slope(), motion.heading());
    format!("a period {} {slope} {noun} that travels {heading} at {speed}", motion.period)
}

/// To two places, without trailing zeros.
fn rounded(value: f64) -> String {
    format!("{value:.2}").trim_end_matches('0').trim_end_matches('.').into()
}

fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { noun.into() } else { plural(noun) })
}

/// `loaves`, `tubs with tail`, `eater 1s`.
fn plural(name: &str) -> String {
    let cut = [" with ", " on "].iter().find_map(|word| name.find(word));
    let (head, rest) = name.split_at(cut.unwrap_or(name.len()));
    match head.split_at(head.len() - 1) {
        (stem, "f") if head.ends_with("loaf") => format!("{stem}ves{rest}"),
        (stem, "y") => format!("{stem}ies{rest}"),
        (_, "x") => format!("{head}es{rest}"),
        (_, "s") => name.into(),
        _ => format!("{head}s{rest}"),
    }
}

/// `8 blocks, a boat and an xs10_0drz32`.
fn listed(census: &[CensusEntry]) -> String {
    let item = |entry: &CensusEntry| match (entry.count(), entry.name()) {
        (1, Some(name)) if !name.starts_with(['a', 'e', 'i', 'o']) => format!("a {name}"),
        (1, name) => format!("an {}", name.unwrap_or(entry.apgcode())),
        (count, Some(name)) => counted(count, name),
        (count, None) => format!("{count} of {}", entry.apgcode()),
    };
    match census.iter().map(item).collect::<Vec<_>>().as_slice() {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        only => only.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::plural;

    #[test]
    fn names_have_english_plurals() {
        let names =
            ["loaf", "half-bakery", "unix", "tub with tail", "moose antlers", "great on-off"];
        let plurals = [
            "loaves",
            "half-bakeries",
            "unixes",
            "tubs with tail",
            "moose antlers",
            "great on-offs",
        ];
        assert_eq!(names.map(plural), plurals);
    }
}
