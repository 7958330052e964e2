//! Finds a pattern within another, in every orientation and phase, and replaces what is found.

use std::collections::BinaryHeap;

use hashbrown::{HashMap, HashSet};
use rustc_hash::FxBuildHasher;

use super::{board, phase};
use crate::error::{Error, Result};
use crate::geometry::{Rect, Transform};
use crate::int::Int;
use crate::pattern::{Cells, LEAF_LEVEL, Operation, Pattern, Quota, board_size};
use crate::rule::{Board, Topology};
use crate::universe::{Options, Universe};

/// Up to this many matches are listed in reading order.
const MAX_SORTED_MATCHES: u64 = 1_000_000;
/// What a match takes while it is sorted, with as much again left for the patterns.
const BYTES_PER_SORTED_MATCH: usize = 256;
/// So many take little memory under any limit, and keep the passes few.
const MIN_SORTED_AT_ONCE: usize = 1 << 15;
/// The most squares of 16x16 cells that a needle may occupy. Each costs a pass over the matches.
const MAX_NEEDLE_SQUARES: u64 = 1 << 24;

/// A search for a pattern, the needle, within others.
///
/// A match has the needle's cells, in their states, and every other cell that touches them dead, or
/// else those of a [mask](Self::dead). It is sought in every orientation in which the searched
/// pattern's rule behaves the same, and in every phase if it is periodic under that rule.
///
/// ```
/// use sparselife::{Pattern, Search};
///
/// let stream = Pattern::builtin("gosper-gun")?.advance(30_000_000_000_u64)?;
/// let gliders = Search::new(Pattern::builtin("glider")?).run(&stream)?;
/// assert_eq!(gliders.count(), 1_000_000_000);
/// assert_eq!(gliders.replace(&Pattern::default())?.population(), 36);
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Search {
    needle: Pattern,
    dead: Option<Cells>,
    exact: bool,
    options: Options,
}

/// All that a [`Search`] found. The matches are held as trees, so there can be any number.
#[derive(Clone, Debug)]
pub struct Matches {
    search: Search,
    pattern: Pattern,
    needle_period: Option<u64>,
    /// Only those that were found.
    variants: Vec<Variant>,
}

/// One place where a needle was found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Match {
    x: Int,
    y: Int,
    transform: Transform,
    phase: u64,
}

/// The needle's cells after each number of generations.
type Phases = Vec<(u64, Cells)>;

/// The needle in one phase and orientation.
#[derive(Clone, Debug)]
struct Variant {
    transform: Transform,
    phase: u64,
    /// The box of the needle once it has been advanced and then turned.
    bounds: Rect,
    /// Those cells, moved so that the box starts at (0, 0).
    shape: Cells,
    /// The mask, turned and moved with them.
    dead: Option<Cells>,
    /// Where the box starts in each match.
    places: Cells,
}

impl Variant {
    /// No cell that matters is further than this from where the box starts.
    fn reach(&self) -> Int {
        let boxes = self.dead.iter().chain([&self.shape]).filter_map(Cells::bounds);
        let all = boxes.fold(Rect::new(0, 0, 1, 1), |all, one| all.union(&one));
        all.width().max(all.height()).clone()
    }
}

impl Pattern {
    /// Every match of `needle`, in any orientation and phase. [`Search`] has the details and choices.
    pub fn find(&self, needle: &Self) -> Result<Matches> {
        Search::new(needle.clone()).run(self)
    }
}

impl Search {
    /// A search for `needle` in every orientation and phase.
    pub fn new(needle: Pattern) -> Self {
        Self { needle, dead: None, exact: false, options: Options::new() }
    }

    /// Whether to seek the needle only in the orientation and phase in which it is given.
    pub fn exact(mut self, exact: bool) -> Self {
        self.exact = exact;
        self
    }

    /// Asks only for the cells of `mask` to be dead, in place of all that touch the needle.
    ///
    /// The mask is in the needle's coordinates, and turns with it. It stays in place while the needle
    /// goes through its phases, and the needle's own cells are left out of it.
    ///
    /// ```
    /// use sparselife::{Pattern, Search};
    ///
    /// let (domino, row): (Pattern, Pattern) = ("2o!".parse()?, "5o!".parse()?);
    /// let search = Search::new(domino).exact(true);
    /// assert_eq!(search.clone().dead(&Pattern::default()).run(&row)?.count(), 4);
    /// assert_eq!(search.dead(&"2bo!".parse()?).run(&row)?.count(), 1);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn dead(mut self, mask: &Pattern) -> Self {
        self.dead = Some(mask.cells.occupied());
        self
    }

    /// Searches, and later replaces, within these limits.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Finds the matches in `pattern`. It is an error if the needle has no live cells.
    ///
    /// On a torus a match may lie across the edges. Across a twisted or shifted edge cells touch,
    /// but no match lies.
    pub fn run(&self, pattern: &Pattern) -> Result<Matches> {
        if self.needle.cells.is_empty() {
            return Err(Error::invalid("the needle has no live cells: give a pattern to look for"));
        }
        for (what, cells) in [("needle", Some(&self.needle.cells)), ("mask", self.dead.as_ref())] {
            if cells.is_some_and(|it| it.tree().occupied_squares(LEAF_LEVEL) > MAX_NEEDLE_SQUARES) {
                return Err(Error::too_large(format!(
                    "the {what} covers more than {MAX_NEEDLE_SQUARES} squares of 16x16 cells, which \
                     is the limit: look for a part of it, or compare the two patterns"
                )));
            }
        }
        self.needle.cells.require_states_of(&pattern.rule)?;
        let mut quota = Quota::new(self.options.budget(), "the search");
        let board = pattern.rule.board();
        let (needle_period, phases) = self.phases(pattern, &mut quota)?;
        let mut variants = self.variants(pattern, &phases, &mut quota)?;
        let margin = variants.iter().map(Variant::reach).max().unwrap_or_default();
        let seen = pattern.cells.with_margin(board, &margin, &quota)?;
        // One shape can have its mask on several sides, and the first that fits takes the match.
        let mut taken = HashMap::<_, Cells, _>::with_hasher(FxBuildHasher);
        for Variant { shape, dead, places, .. } in &mut variants {
            *places = board::places_of(shape, dead.as_ref(), &seen, board, &quota)?;
            if dead.is_some() {
                let taken = taken.entry(shape.clone()).or_default();
                *places = places.try_combined(Operation::Difference, taken, &quota)?;
                *taken = taken.try_combined(Operation::Union, places, &quota)?;
            }
            quota.hold(places);
        }
        variants.retain(|variant| !variant.places.is_empty());
        drop_repeats(&mut variants, board, &mut quota)?;
        Ok(Matches { search: self.clone(), pattern: pattern.clone(), needle_period, variants })
    }

    /// Each different shape of the needle and its mask, under the first transform that gives it, and the first
    /// phase for that transform.
    fn variants(
        &self,
        pattern: &Pattern,
        phases: &Phases,
        quota: &mut Quota,
    ) -> Result<Vec<Variant>> {
        let transforms =
            if self.exact { vec![Transform::Identity] } else { pattern.rule.symmetries() };
        let mut shapes = HashSet::with_hasher(FxBuildHasher);
        let mut variants = Vec::new();
        for transform in transforms {
            let mask = self.dead.as_ref().map(|it| it.transformed(transform, quota)).transpose()?;
            for (phase, cells) in phases {
                let cells = cells.transformed(transform, quota)?;
                let Some(bounds) = cells.bounds() else { continue };
                let to_corner = |cells: &Cells| cells.translated(&-bounds.x(), &-bounds.y());
                let placed = |mask| board::wrapped(&to_corner(mask), pattern.rule.board(), quota);
                let (shape, dead) = (to_corner(&cells), mask.as_ref().map(placed).transpose()?);
                if shapes.insert((shape.clone(), dead.clone())) {
                    quota.hold(&shape);
                    let (phase, places) = (*phase, Cells::default());
                    variants.push(Variant { transform, phase, bounds, shape, dead, places });
                }
            }
        }
        Ok(variants)
    }

    /// The needle's period and its cells at each generation of that, or only as given if it has none.
    fn phases(&self, pattern: &Pattern, quota: &mut Quota) -> Result<(Option<u64>, Phases)> {
        let (needle, options) = phase::unbounded(&self.needle, &pattern.rule, &self.options);
        let motion = if self.exact { None } else { phase::motion_of(&needle, &options)? };
        let Some(period) = motion.map(|motion| motion.period) else {
            return Ok((None, vec![(0, needle.cells)]));
        };
        let mut universe = Universe::with_options(needle, options)?;
        let mut phases = Vec::new();
        for phase in 0..period {
            universe.advance(u64::from(phase > 0))?;
            let now = universe.snapshot()?;
            // Where the background flashes, only every other phase lies on the pattern's.
            if pattern.background_warning(&now).is_none() {
                quota.hold(&now.cells);
                quota.check(0)?;
                phases.push((phase, now.cells));
            }
        }
        Ok((Some(period), phases))
    }
}

/// Leaves one match for each set of cells. Two can share a set only on a torus, where a shape that
/// spans more than half of the board may be cut open at more than one gap.
fn drop_repeats(variants: &mut [Variant], board: Board, quota: &mut Quota) -> Result<()> {
    let is_small = |variant: &Variant| board::fits(board, &variant.bounds, 2);
    if board.topology() != Topology::Torus || variants.iter().all(is_small) {
        return Ok(());
    }
    let mut sets = HashSet::with_hasher(FxBuildHasher);
    for variant in variants {
        let mut kept = Vec::new();
        for (x, y) in variant.places.iter() {
            let cells = board::wrapped(&variant.shape.translated(&x, &y), board, quota)?;
            quota.hold(&cells);
            quota.check(0)?;
            kept.extend(sets.insert(cells).then_some((x, y)));
        }
        variant.places = kept.into_iter().collect();
    }
    Ok(())
}

impl Matches {
    /// How many there are.
    pub fn count(&self) -> Int {
        self.variants.iter().map(|variant| variant.places.population()).sum()
    }

    /// The period through which the needle was sought. `None` if it was sought only in the phase in
    /// which it was given: because the search was exact, or no period was found.
    pub fn needle_period(&self) -> Option<u64> {
        self.needle_period
    }

    /// Each match. Up to a million come in reading order, by y and then x. More come as they are
    /// asked for, in no promised order.
    pub fn iter(&self) -> impl Iterator<Item = Match> {
        let all = || {
            let variants = self.variants.iter().enumerate();
            variants.flat_map(|(at, variant)| variant.places.iter().map(move |(x, y)| (y, x, at)))
        };
        // Each pass finds as many of the next ones as the memory limit can hold.
        let at_once = self.search.options.budget().memory / BYTES_PER_SORTED_MATCH;
        let mut last = None;
        let passes = std::iter::from_fn(move || {
            let mut next = BinaryHeap::new();
            for key in all().filter(|key| Some(key) > last.as_ref()) {
                next.push(key);
                if next.len() > at_once.max(MIN_SORTED_AT_ONCE) {
                    next.pop();
                }
            }
            last = Some(next.peek()?.clone());
            Some(next.into_sorted_vec())
        });
        let count = self.count().saturating_u64();
        let sorted = (count <= MAX_SORTED_MATCHES).then(|| passes.flatten().take(count as usize));
        let unsorted = sorted.is_none().then(all);
        sorted.into_iter().flatten().chain(unsorted.into_iter().flatten()).map(|(y, x, at)| Match {
            x,
            y,
            transform: self.variants[at].transform,
            phase: self.variants[at].phase,
        })
    }

    /// The searched pattern with `other` in the place of each match.
    ///
    /// `other` is advanced, turned and moved just as the needle was to make the match, so the two
    /// keep their relative position. It wraps round a torus; a cell off any other board is an error.
    pub fn replace(&self, other: &Pattern) -> Result<Pattern> {
        let Search { needle, options, .. } = &self.search;
        let quota = &Quota::new(options.budget(), "replacing the matches");
        let quota = &quota.holding(self.variants.iter().map(|variant| &variant.places));
        quota.check(0)?;
        let board = self.pattern.rule.board();
        other.cells.require_states_of(&self.pattern.rule)?;
        let (other, options) = phase::unbounded(other, &self.pattern.rule, options);
        let mut phases = HashMap::with_hasher(FxBuildHasher);
        let mut added = self.variants.iter().map(|variant @ Variant { phase, bounds, .. }| {
            if !phases.contains_key(phase) {
                phases.insert(*phase, phase::cells_after(&other, &(*phase).into(), &options)?);
            }
            let turned = phases[phase].transformed(variant.transform, quota)?;
            self.copies(&turned.translated(&-bounds.x(), &-bounds.y()), variant, quota)
        });
        let added = board::wrapped(&Cells::union_of(&mut added, quota)?, board, quota)?;
        let quota = &quota.holding([&added]);
        let mut removed =
            self.variants.iter().map(|variant| self.copies(&variant.shape, variant, quota));
        let removed = board::wrapped(&Cells::union_of(&mut removed, quota)?, board, quota)?;
        let rest = self.pattern.cells.try_combined(Operation::Difference, &removed, quota)?;
        let cells = rest.try_combined(Operation::Union, &added, quota)?;
        let mut result = self.pattern.with_checked_cells(cells)?;
        let needle = Pattern { rule: other.rule.clone(), ..needle.clone() };
        result.warnings.extend(needle.background_warning(&other));
        Ok(result)
    }

    /// A copy of `cells` at each place of `variant`.
    fn copies(&self, cells: &Cells, variant: &Variant, quota: &Quota) -> Result<Cells> {
        let board = self.pattern.rule.board();
        if let Some(bounds) = cells.bounds().filter(|bounds| !board::fits(board, bounds, 1)) {
            return Err(Error::invalid(format!(
                "the replacement, {}x{}, does not fit on the {} board: use a larger board, or the \
                 infinite one",
                bounds.width(),
                bounds.height(),
                board_size(board)
            )));
        }
        variant.places.dilated(&board::brought_near(cells, board), quota)
    }
}

impl Match {
    /// The leftmost column of the matching cells.
    pub fn x(&self) -> &Int {
        &self.x
    }

    /// The top row of the matching cells.
    pub fn y(&self) -> &Int {
        &self.y
    }

    /// How the needle is turned. Where several would do, it is the earliest in [`Transform::ALL`].
    pub fn transform(&self) -> Transform {
        self.transform
    }

    /// How many generations the needle is advanced: the fewest, for that transform.
    pub fn phase(&self) -> u64 {
        self.phase
    }
}
