//! A census in words and tables for people, and as CSV.

use sparselife::{Census, ObjectCount, Rule, SoupSymmetry};

use crate::output::csv;
use crate::output::numbers::{counted, grouped};
use crate::output::paths::{shell_option, shell_text};

const COMMONEST: usize = 20;
/// The length of each list of soups.
const LISTED: usize = 5;

pub fn csv(census: &Census) -> String {
    let total = census.objects() as f64;
    let row = |object: &ObjectCount| {
        let (apgcode, name) = (csv::text(object.apgcode()), csv::text(object.name().unwrap_or("")));
        let (count, sample) = (object.count(), csv::text(&object.samples()[0]));
        format!("\n{apgcode},{name},{count},{},{sample}", count as f64 / total)
    };
    "apgcode,name,count,share,sample".to_owned()
        + &census.counts().iter().map(row).collect::<String>()
}

pub fn words(census: &Census) -> String {
    let counts = census.counts();
    let summary = format!(
        "{} in {}, with symmetry {} and seed {}, left {} of {}.",
        counted(&census.soups().into(), "soup"),
        census.rule(),
        census.symmetry(),
        shell_text(census.seed()),
        counted(&census.objects().into(), "object"),
        counted(&counts.len().into(), "kind"),
    );
    let sections = [
        Some(summary),
        commonest(census, &counts),
        rarest(census, &counts),
        longest_lived(census),
        unsettled(census),
    ];
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn commonest(census: &Census, counts: &[ObjectCount]) -> Option<String> {
    let total = census.objects() as f64;
    let mut rows = vec![["Count", "Share", "Name", "apgcode"].map(String::from).to_vec()];
    rows.extend(counts.iter().take(COMMONEST).map(|object| {
        let share = format!("{:.3}%", 100.0 * object.count() as f64 / total);
        let name = object.name().unwrap_or_default().to_owned();
        vec![grouped(&object.count().into()), share, name, object.apgcode().to_owned()]
    }));
    (!counts.is_empty()).then(|| table(&rows, 2) + &more(counts.len(), COMMONEST, "--csv"))
}

fn rarest(census: &Census, counts: &[ObjectCount]) -> Option<String> {
    let mut rarest: Vec<_> = counts.iter().collect();
    // Of equally rare finds, oscillators and ships are the more remarkable, and then large ones.
    rarest.sort_by_key(|object| {
        let code = object.apgcode();
        (object.count(), code.starts_with("xs"), std::cmp::Reverse(code.len()))
    });
    let row = |object: &&ObjectCount| {
        let label = object.name().unwrap_or(object.apgcode()).to_owned();
        vec![grouped(&object.count().into()), label, command(census, &object.samples()[0])]
    };
    section("The rarest finds:", rarest.iter().take(LISTED).map(row).collect(), 1)
}

fn longest_lived(census: &Census) -> Option<String> {
    let row = |(id, lifespan): (String, u64)| {
        vec![counted(&lifespan.into(), "generation"), command(census, &id)]
    };
    section("The longest-lived soups:", census.longest_lived().map(row).collect(), 1)
}

fn unsettled(census: &Census) -> Option<String> {
    let count = census.unsettled().len();
    let heading = format!(
        "{} did not settle, and added nothing to the counts:",
        counted(&count.into(), "soup")
    );
    let rows = census.unsettled().take(LISTED).map(|id| vec![command(census, &id)]).collect();
    Some(section(&heading, rows, 0)? + &more(count, LISTED, "--json"))
}

/// The command that shows a soup.
fn command(census: &Census, id: &str) -> String {
    let mut command = format!("sparselife soup {}", shell_option("id", id));
    if census.symmetry() != SoupSymmetry::default() {
        command += &format!(" --symmetry {}", census.symmetry());
    }
    if *census.rule() != Rule::life() {
        command += &format!(" --rule {}", shell_text(&census.rule().to_string()));
    }
    command + " | sparselife view -"
}

fn more(count: usize, shown: usize, flag: &str) -> String {
    match count.saturating_sub(shown) {
        0 => String::new(),
        rest => format!("\n  and {} more, which {flag} lists", grouped(&rest.into())),
    }
}

fn section(heading: &str, rows: Vec<Vec<String>>, numbers: usize) -> Option<String> {
    (!rows.is_empty()).then(|| format!("{heading}\n{}", table(&rows, numbers)))
}

/// Lines up the columns. The first few are `numbers`, and go to the right.
fn table(rows: &[Vec<String>], numbers: usize) -> String {
    /// One very long apgcode must not push every row off the screen.
    const WIDEST: usize = 40;
    let width = |column: usize| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.filter(|&width| width <= WIDEST).max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cell = |(column, text): (usize, &String)| match width(column) {
            width if column < numbers => format!("  {text:>width$}"),
            width => format!("  {text:width$}"),
        };
        row.iter().enumerate().map(cell).collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
