//! The answer of an analysis.

use std::fmt;
use std::sync::Arc;

use super::identity::Identity;
use super::rule_range::RuleRange;
use crate::geometry::Rect;
use crate::int::Int;
use crate::ships::Motion;

/// The sorts of answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PatternKind {
    /// It has no live cells.
    Empty,
    /// It never changes.
    StillLife,
    /// It comes back in the same place.
    Oscillator,
    /// It comes back in another place.
    Spaceship,
    /// It comes to have no live cells.
    Dies,
    /// It becomes still lifes, oscillators and ships that never meet again.
    Settles,
    /// A repeating source stays in place and sends out ships. This is observed, not proved.
    Gun,
    /// A repeating source moves and leaves objects or ships behind. This is observed, not proved.
    Puffer,
    /// The generations or the time ran out.
    Unknown,
}

/// The name that the command line uses, such as `still-life`.
impl fmt::Display for PatternKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Empty => "empty",
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Dies => "dies",
            Self::Settles => "settles",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Unknown => "unknown",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Finding {
    Empty,
    /// The heat and the identity are missing if the time ran out after the period was proved.
    Periodic {
        motion: Motion,
        population: Int,
        heat: Option<f64>,
        identity: Option<Arc<Identity>>,
    },
    Dies {
        lifespan: u64,
    },
    Settles {
        lifespan: u64,
        population: u64,
        census: Vec<CensusEntry>,
        objects: Option<Vec<SettledObject>>,
    },
    Gun {
        period: u64,
        growth: Growth,
        emits: Option<Vec<CensusEntry>>,
    },
    Puffer {
        motion: Motion,
        emits: Option<Vec<CensusEntry>>,
    },
    Unknown {
        generations: u64,
    },
}

/// The cells that a gun gains in a period.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Growth {
    pub(super) cells: f64,
    /// Whether the gain depends on the phase of the ships.
    pub(super) is_mean: bool,
}

/// What an [`Analysis`](crate::Analysis) found. It prints as a sentence.
///
/// Each figure is `None` for the [kinds](Self::kind) that do not have it. Generations are counted
/// from the pattern as it was given.
///
/// ```
/// use sparselife::{Analysis, Pattern};
///
/// let row = Pattern::from_cells((0..5).map(|x| (x, 0)));
/// let report = Analysis::new().run(&row)?;
/// assert_eq!(report.to_string(), "Settles after 6 generations into 12 cells: 4 blinkers.");
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct AnalysisReport {
    pub(super) finding: Finding,
    pub(super) rule_range: Option<RuleRange>,
}

impl AnalysisReport {
    /// What the pattern is, or what becomes of it.
    pub fn kind(&self) -> PatternKind {
        match self.finding {
            Finding::Empty => PatternKind::Empty,
            Finding::Periodic { motion, .. } if !motion.is_stationary() => PatternKind::Spaceship,
            Finding::Periodic { motion, .. } if motion.period > 1 => PatternKind::Oscillator,
            Finding::Periodic { .. } => PatternKind::StillLife,
            Finding::Dies { .. } => PatternKind::Dies,
            Finding::Settles { .. } => PatternKind::Settles,
            Finding::Gun { .. } => PatternKind::Gun,
            Finding::Puffer { .. } => PatternKind::Puffer,
            Finding::Unknown { .. } => PatternKind::Unknown,
        }
    }

    /// The least number of generations after which a still life, oscillator or spaceship repeats,
    /// or the source of a gun or puffer.
    pub fn period(&self) -> Option<Int> {
        match self.finding {
            Finding::Gun { period, .. } => Some(period.into()),
            _ => self.motion().map(|motion| motion.period.into()),
        }
    }

    /// How far a still life, oscillator, spaceship or puffer moves in a period, as (dx, dy).
    pub fn displacement(&self) -> Option<(Int, Int)> {
        self.motion().map(|Motion { shift: (dx, dy), .. }| (dx.into(), dy.into()))
    }

    /// The speed of a spaceship or puffer in lowest terms: `c/4`, `2c/5`, or `(2,1)c/6` if oblique.
    pub fn speed(&self) -> Option<String> {
        self.motion().filter(|motion| !motion.is_stationary()).map(Motion::speed)
    }

    /// The mean number of births and deaths a generation in a still life, oscillator or spaceship.
    ///
    /// It takes every generation of the period to measure this, and to find the
    /// [`apgcode`](Self::apgcode). Either is `None` if the deadline comes first.
    pub fn heat(&self) -> Option<f64> {
        let Finding::Periodic { heat, .. } = self.finding else { return None };
        heat
    }

    /// The canonical apgcode of a still life, oscillator or spaceship, such as `xq4_153`. That of
    /// a very large one starts with `ov_` and holds no cells.
    pub fn apgcode(&self) -> Option<&str> {
        Some(&self.identity()?.apgcode)
    }

    /// The name of a still life, oscillator or spaceship, if it is a well-known one.
    pub fn name(&self) -> Option<&str> {
        self.identity()?.name
    }

    /// The rules in which a still life, oscillator or spaceship goes through the same phases, if
    /// [`Analysis::rule_range`](crate::Analysis::rule_range) asks and the deadline allows.
    pub fn rule_range(&self) -> Option<&RuleRange> {
        self.rule_range.as_ref()
    }

    /// The first generation at which the pattern has died or settled.
    pub fn lifespan(&self) -> Option<Int> {
        match self.finding {
            Finding::Dies { lifespan } | Finding::Settles { lifespan, .. } => Some(lifespan.into()),
            _ => None,
        }
    }

    /// The population of a pattern that settles, at the first generation at which it has.
    pub fn final_population(&self) -> Option<Int> {
        let Finding::Settles { population, .. } = self.finding else { return None };
        Some(population.into())
    }

    /// The objects that the pattern settles into, the commonest first.
    pub fn census(&self) -> Option<&[CensusEntry]> {
        let Finding::Settles { census, .. } = &self.finding else { return None };
        Some(census)
    }

    /// Each object that the pattern settles into, in reading order of their boxes' top left
    /// corners. They are listed only if [`Analysis::objects`](crate::Analysis::objects) asks.
    pub fn objects(&self) -> Option<&[SettledObject]> {
        let Finding::Settles { objects, .. } = &self.finding else { return None };
        objects.as_deref()
    }

    /// The cells that a gun gains in a period. It is a mean if its ships vary in population.
    pub fn growth(&self) -> Option<f64> {
        let Finding::Gun { growth, .. } = self.finding else { return None };
        Some(growth.cells)
    }

    /// The objects that a gun or a puffer adds in each period, the commonest first. It is also
    /// `None` if the output is not separate objects, as when it is one wick that grows longer.
    ///
    /// ```
    /// use sparselife::{Analysis, Pattern};
    ///
    /// let report = Analysis::new().generations(2000).run(&Pattern::builtin("gosper-gun")?)?;
    /// let emits = report.emits().unwrap();
    /// assert_eq!((emits[0].count(), emits[0].name()), (1, Some("glider")));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn emits(&self) -> Option<&[CensusEntry]> {
        match &self.finding {
            Finding::Gun { emits, .. } | Finding::Puffer { emits, .. } => emits.as_deref(),
            _ => None,
        }
    }

    /// How many generations were searched, if there is no answer.
    pub fn generations(&self) -> Option<Int> {
        let Finding::Unknown { generations, .. } = self.finding else { return None };
        Some(generations.into())
    }

    /// That of a still life, oscillator, spaceship or puffer.
    pub(crate) fn motion(&self) -> Option<Motion> {
        match self.finding {
            Finding::Periodic { motion, .. } | Finding::Puffer { motion, .. } => Some(motion),
            _ => None,
        }
    }

    fn identity(&self) -> Option<&Identity> {
        let Finding::Periodic { identity, .. } = &self.finding else { return None };
        identity.as_deref()
    }
}

/// One sort of object in a census, and how many there are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CensusEntry {
    pub(super) identity: Arc<Identity>,
    pub(super) count: u64,
}

impl CensusEntry {
    /// The object's canonical apgcode.
    pub fn apgcode(&self) -> &str {
        &self.identity.apgcode
    }

    /// The object's name, if it is a well-known one.
    pub fn name(&self) -> Option<&str> {
        self.identity.name
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }
}

/// One of the objects that a pattern settles into, where it is at the
/// [`lifespan`](AnalysisReport::lifespan).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettledObject {
    pub(super) identity: Arc<Identity>,
    pub(super) bounds: Rect,
    pub(super) motion: Motion,
}

impl SettledObject {
    /// The object's canonical apgcode.
    pub fn apgcode(&self) -> &str {
        &self.identity.apgcode
    }

    /// The object's name, if it is a well-known one.
    pub fn name(&self) -> Option<&str> {
        self.identity.name
    }

    /// The bounding box, in the pattern's own coordinates. That of an object across the seam of a
    /// torus starts before the board's first column or row.
    pub fn bounds(&self) -> Rect {
        self.bounds.clone()
    }

    /// The least number of generations after which the object repeats.
    pub fn period(&self) -> Int {
        self.motion.period.into()
    }

    /// How far it moves in a period, as (dx, dy).
    pub fn displacement(&self) -> (Int, Int) {
        (self.motion.shift.0.into(), self.motion.shift.1.into())
    }
}
