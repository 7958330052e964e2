//! The patterns that are compiled in: the classics in `patterns/`, and all that have [`names`].

use super::names;
use crate::error::{Error, Result, quoted};
use crate::pattern::Pattern;

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../patterns/", $name, ".rle")))),*]
    };
}

/// Each name with its RLE, from the simplest kind to the liveliest.
const BUILTINS: &[(&str, &str)] = files![
    "block" "beehive" "eater"
    "blinker" "toad" "beacon" "pulsar" "pentadecathlon" "queen-bee-shuttle"
    "glider" "lwss" "mwss" "hwss" "loafer" "copperhead"
    "diehard" "r-pentomino" "acorn" "rabbits" "lidka"
    "gosper-gun" "simkin-gun" "puffer-train" "space-rake" "max" "replicator" "bosco"
];

impl Pattern {
    /// The built-in pattern of this name, in any letter case, and with or without its spaces, hyphens
    /// and other signs. For an unknown name the error offers the nearest one.
    ///
    /// ```
    /// use sparselife::Pattern;
    ///
    /// assert_eq!(Pattern::builtin("gosper-gun")?.population(), 36);
    /// assert_eq!(Pattern::builtin("koks-galaxy")?.name(), Some("Kok's galaxy"));
    /// assert!(Pattern::builtin("glidre").unwrap_err().to_string().contains("`glider`"));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn builtin(name: &str) -> Result<Self> {
        let typed: String = significant(name).collect();
        let is_meant = |known: &str| is_spelling(&typed, known);
        let classic = BUILTINS.iter().find(|(name, rle)| is_meant(name) || is_meant(title(rle)));
        if let Some((_, rle)) = classic {
            return rle.parse();
        }
        if let Some((name, rle, about)) = names::ACTIVE.iter().find(|(name, ..)| is_meant(name)) {
            return described(rle, name, &format!("An active pattern. {about}."));
        }
        if let Some((apgcode, name)) = names::entries().find(|(_, name)| is_meant(name)) {
            return described(apgcode, name, &description(apgcode));
        }
        let hint = nearest(name).map_or(String::new(), |near| format!(": did you mean `{near}`?"));
        Err(Error::invalid(format!("{} is not a built-in pattern{hint}", quoted(name))))
    }

    /// The names of a few dozen classic patterns, for [`builtin`](Self::builtin).
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        BUILTINS.iter().map(|&(name, _)| name)
    }

    /// Every name that [`builtin`](Self::builtin) knows: the classics, the common active patterns,
    /// and then the objects that an [`Analysis`](crate::Analysis) can name.
    pub fn all_builtin_names() -> impl Iterator<Item = &'static str> {
        let is_new = |name: &&str| {
            !Self::builtin_names().any(|classic| significant(classic).eq(significant(name)))
        };
        let active = names::ACTIVE.iter().map(|&(name, ..)| name);
        Self::builtin_names()
            .chain(active)
            .chain(names::entries().map(|(_, name)| name).filter(is_new))
    }
}

/// The characters that tell names apart.
fn significant(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| !" -_'’".contains(c)).map(|c| c.to_ascii_lowercase())
}

/// Whether these [`significant`] characters spell the `known` name. They may leave out the signs of
/// `eater/block frob`, but add none: `./glider` is a path.
fn is_spelling(typed: &str, known: &str) -> bool {
    typed.chars().eq(significant(known))
        || typed.chars().eq(significant(known).filter(char::is_ascii_alphanumeric))
}

/// Every file in `patterns/` starts with its title.
fn title(rle: &str) -> &str {
    rle.lines().next().unwrap_or_default().trim_start_matches("#N ")
}

fn described(cells: &str, name: &str, description: &str) -> Result<Pattern> {
    let title = name[..1].to_uppercase() + &name[1..];
    Ok(cells.parse::<Pattern>()?.with_name(&title).with_comment(description))
}

/// What the prefix of an apgcode says.
fn description(apgcode: &str) -> String {
    let (prefix, _) = apgcode.split_once('_').unwrap_or_default();
    match prefix.split_at(2) {
        ("xs", cells) => format!("A still life of {cells} cells."),
        ("xp", period) => format!("An oscillator of period {period}."),
        (_, period) => format!("A spaceship of period {period}."),
    }
}

/// The name most like `typed`, going by the patterns' titles too, unless none is much like it.
fn nearest(typed: &str) -> Option<&'static str> {
    const LEAST_LIKENESS: f64 = 0.5;
    const LONGEST_COMPARED: usize = 64;
    let letters = |text: &str| -> String {
        significant(text).filter(char::is_ascii_alphanumeric).take(LONGEST_COMPARED).collect()
    };
    let typed = letters(typed);
    let likeness = |known: &str| {
        let known = letters(known);
        let by_edits = strsim::normalized_damerau_levenshtein(&typed, &known);
        let is_part = typed.len() >= 3 && known.contains(&typed);
        if is_part { by_edits.max(0.7) } else { by_edits }
    };
    let titles = BUILTINS.iter().map(|&(name, rle)| (name, likeness(title(rle))));
    let scores = titles.chain(Pattern::all_builtin_names().map(|name| (name, likeness(name))));
    let (name, score) = scores.min_by(|a, b| b.1.total_cmp(&a.1))?;
    (score >= LEAST_LIKENESS).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_loads_a_pattern_that_the_analysis_gives_that_name() {
        for (apgcode, name) in names::entries() {
            let pattern = Pattern::builtin(name).unwrap();
            let options = crate::Options::new().threads(1);
            let report = crate::Analysis::new().generations(1000).options(options).run(&pattern);
            assert_eq!(report.unwrap().name(), Some(name), "{apgcode}");
            let is_listed = |listed: &&str| significant(listed).eq(significant(name));
            assert_eq!(Pattern::all_builtin_names().filter(is_listed).count(), 1, "{name}");
        }
    }

    #[test]
    fn the_hint_is_the_name_that_was_meant() {
        for (typed, meant) in [
            ("glidr", Some("glider")),
            ("rpentomino", Some("r-pentomino")),
            ("gosper", Some("gosper-gun")),
            ("gosperglidergun", Some("gosper-gun")),
            ("glider-gun", Some("gosper-gun")),
            ("Lightweight spaceship", Some("lwss")),
            ("hershel", Some("Herschel")),
            ("galaxy", Some("Kok's galaxy")),
            ("zzzzzz", None),
            ("", None),
        ] {
            assert_eq!(nearest(typed), meant, "{typed}");
        }
    }
}
