//! Runs many random soups, and counts the objects that they leave.
//!
//! What a soup leaves is what the analysis finds (`slow`). Nearly every soup takes a shortcut to the
//! same answer (`fast`, or `long_range`). Each thread is a `worker`, and `run` adds their batches into
//! one `tally`, which is stored as `json` in a `file`.

mod fast;
mod file;
mod json;
mod kinds;
mod long_range;
mod ranges;
mod run;
mod slow;
mod tally;
mod worker;

use std::cmp::Reverse;
use std::ops::Range;

use self::ranges::Ranges;
pub use self::run::CensusProgress;
use self::tally::Tally;
use crate::error::{Error, Result, printable, quoted};
use crate::rule::Rule;
use crate::sort::sort_by_key;
use crate::soup::SoupSymmetry;
use crate::universe::Options;

/// Indices stay below this, so that they fit the signed integers of other languages.
const MOST_SOUPS: u64 = 1_000_000_000_000_000_000;

/// The objects that Catagolue's soups leave: which soups are wanted, and what those run so far gave.
///
/// A soup's id is the seed followed by its index in decimal. The result depends on the rule, the
/// symmetry, the seed and the indices, and on nothing else. So a census can be stopped, saved and
/// run on, or run in shards that are then merged.
///
/// ```
/// use sparselife::{Census, Options, Rule, SoupSymmetry};
///
/// let shard = |soups| {
///     let mut census = Census::new("k_abc", SoupSymmetry::default(), Rule::life())?;
///     census.request(soups)?;
///     census.run(&Options::new())?;
///     Ok::<_, sparselife::Error>(census)
/// };
/// let mut census = shard(0..300)?;
/// census.merge(&Census::from_json(&shard(300..500)?.to_json())?)?;
/// assert_eq!(census, shard(0..500)?);
/// assert_eq!(census.counts()[0].name(), Some("block"));
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    rule: Rule,
    symmetry: SoupSymmetry,
    seed: String,
    remaining: Ranges,
    tally: Tally,
}

/// One kind of object in a [`Census`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectCount {
    apgcode: String,
    name: Option<String>,
    count: u64,
    samples: Vec<String>,
}

impl Census {
    /// A census of no soups yet. It is an error if the seed holds a control code, or if the rule's
    /// board is too small for the soups. Their cells are in state 1, and a History rule loses its marks.
    pub fn new(seed: &str, symmetry: SoupSymmetry, rule: Rule) -> Result<Self> {
        if printable(seed) != seed {
            let seed = quoted(seed);
            return Err(Error::invalid(format!(
                "the seed {seed} holds a control code: use plain text"
            )));
        }
        let rule = rule.without_marks(false);
        rule.require_board()?;
        let ((width, height), board) = (symmetry.size(), rule.board());
        if board.width().is_some_and(|own| own < width)
            || board.height().is_some_and(|own| own < height)
        {
            return Err(Error::invalid(format!(
                "the board of {rule} is too small: a {symmetry} soup needs {width}x{height}"
            )));
        }
        let (remaining, tally) = Default::default();
        Ok(Self { rule, symmetry, seed: seed.to_owned(), remaining, tally })
    }

    /// Asks for the soups with these indices too. Any that have been run are not run again. It is
    /// an error if an index is 10^18 or more.
    pub fn request(&mut self, soups: Range<u64>) -> Result<()> {
        if soups.end > MOST_SOUPS {
            return Err(Error::too_large(
                "a soup's index must be below 10^18: use another seed for more",
            ));
        }
        self.remaining.insert(soups);
        self.remaining = self.remaining.without(&self.tally.done);
        Ok(())
    }

    /// Runs the remaining soups. If it is cancelled or runs out of time, that is an error, but the
    /// census keeps every soup that was finished, and can be run again for the rest.
    ///
    /// Each thread counts as 128 MiB of the memory limit, and the run stops likewise when the counts
    /// fill a quarter of it. Naming an engine turns the census's own shortcuts off, so that every
    /// soup goes through [`Analysis`](crate::Analysis) on that engine.
    pub fn run(&mut self, options: &Options) -> Result<()> {
        self.run_with(options, |_| Ok(()))
    }

    /// As [`Self::run`], and calls `observe` on this thread between soups, some tens of times a
    /// second. An error from it stops the run.
    pub fn run_with(
        &mut self,
        options: &Options,
        mut observe: impl FnMut(&CensusProgress) -> Result<()>,
    ) -> Result<()> {
        run::run(self, options, &mut observe)
    }

    /// Adds another shard, with what it has run and what remains of it. It is an error, which changes
    /// nothing, if the two differ in rule, symmetry or seed, or if both have run the same soup.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.require_same_soups(other)?;
        if let Some(both) = other.ranges().iter().find_map(|range| self.tally.done.overlap(range)) {
            let (first, last) = (both.start, both.end - 1);
            return Err(Error::invalid(format!(
                "the shards overlap, so the soups {first} to {last} would count twice: leave one out"
            )));
        }
        if self.objects().checked_add(other.objects()).is_none() {
            return Err(Error::too_large(
                "the shards hold over 2^64 objects, so one is damaged: leave it out",
            ));
        }
        self.remaining.add(other.remaining());
        self.add(other.tally.clone());
        Ok(())
    }

    /// Whether `other` is of the same rule, symmetry and seed, and has run no soup that this has not.
    pub fn includes(&self, other: &Self) -> bool {
        self.require_same_soups(other).is_ok() && other.tally.done.is_within(&self.tally.done)
    }

    /// Goes on from `other`, an earlier try at this census, whose soups then need not be run again.
    /// It is an error, which changes nothing, unless `other` [includes](Self::includes) this one and
    /// has run only soups that were asked for here.
    pub fn resume_from(&mut self, other: &Self) -> Result<()> {
        self.require_same_soups(other)?;
        let gained = other.tally.done.without(&self.tally.done);
        if !other.includes(self) || !gained.is_within(&self.remaining) {
            return Err(Error::invalid(
                "the census to resume is of other soups: ask for the same ones, or merge the two",
            ));
        }
        (self.remaining, self.tally) = (self.remaining.without(&gained), other.tally.clone());
        Ok(())
    }

    /// An error unless an index stands for the same soup, under the same rule, in both.
    fn require_same_soups(&self, other: &Self) -> Result<()> {
        let differ = |how: String| {
            Err(Error::invalid(format!(
                "the shards differ in {how}: use only shards of one census"
            )))
        };
        for (what, own, other) in [
            ("rule", &self.rule.to_string(), &other.rule.to_string()),
            ("symmetry", &self.symmetry.to_string(), &other.symmetry.to_string()),
            ("seed", &self.seed, &other.seed),
        ] {
            if own != other {
                return differ(format!("{what}, {} and {}", quoted(own), quoted(other)));
            }
        }
        // With two states, tables that are written differently are seen to act the same.
        let has_states = self.rule.has_states() || other.rule.has_states();
        if self.rule != other.rule && (has_states || self.rule.steps() != other.rule.steps()) {
            return differ(format!("rule, as two different tables are named {}", self.rule));
        }
        Ok(())
    }

    fn add(&mut self, tally: Tally) {
        self.tally.add(tally);
        self.remaining = self.remaining.without(&self.tally.done);
    }

    /// The rule, with its board.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The symmetry of the soups.
    pub fn symmetry(&self) -> SoupSymmetry {
        self.symmetry
    }

    /// What each soup's id starts with.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// The indices of the soups that have been run, in order.
    pub fn ranges(&self) -> &[Range<u64>] {
        self.tally.done.as_slice()
    }

    /// The indices of the soups that were asked for and have not been run, in order.
    pub fn remaining(&self) -> &[Range<u64>] {
        self.remaining.as_slice()
    }

    /// The number of soups that have been run, the unsettled ones too.
    pub fn soups(&self) -> u64 {
        self.tally.done.count()
    }

    /// The number of objects that they left.
    pub fn objects(&self) -> u64 {
        self.tally.total.try_into().unwrap_or(u64::MAX)
    }

    /// Each kind of object: the commonest first, and then in order of apgcode.
    pub fn counts(&self) -> Vec<ObjectCount> {
        self.sorted_counts().collect()
    }

    fn sorted_counts(&self) -> impl Iterator<Item = ObjectCount> {
        let mut objects: Vec<_> = self.tally.objects.iter().collect();
        sort_by_key(&mut objects, |(_, object)| Reverse(object.count));
        objects.into_iter().map(|(apgcode, object)| ObjectCount {
            apgcode: apgcode.clone(),
            name: object.name.clone(),
            count: object.count,
            samples: object.samples.iter().map(|&index| self.id(index)).collect(),
        })
    }

    /// The ids of the soups that add nothing to the counts, in order: those that grow for ever,
    /// outlast 100,000 generations, or are seen with over 50,000 live cells.
    pub fn unsettled(&self) -> impl ExactSizeIterator<Item = String> {
        self.tally.unsettled.iter().map(|&index| self.id(index))
    }

    /// The ids and lifespans of the five soups that took longest to settle, the longest first.
    pub fn longest_lived(&self) -> impl ExactSizeIterator<Item = (String, u64)> {
        self.tally
            .longest_lived
            .iter()
            .map(|&(Reverse(lifespan), index)| (self.id(index), lifespan))
    }

    fn id(&self, index: u64) -> String {
        format!("{}{index}", self.seed)
    }
}

impl ObjectCount {
    /// Catagolue's code for the object.
    pub fn apgcode(&self) -> &str {
        &self.apgcode
    }

    /// Its name, if it is well known.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// How many the soups left.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The ids of the first ten soups that left one.
    pub fn samples(&self) -> &[String] {
        &self.samples
    }
}
