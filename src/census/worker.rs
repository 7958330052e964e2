//! One thread's share of a census: runs a range of soups, and counts what they leave.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Census;
use super::fast::FastPath;
use super::kinds::{Kind, Kinds};
use super::long_range::LongRangePath;
use super::slow::SlowPath;
use super::tally::{Count, LONGEST_LIVED, Lifespan, SAMPLES, Tally, keep_least};
use crate::engine::Engine;
use crate::error::Result;
use crate::rule::Board;
use crate::universe::Options;

/// A worker is replaced when the apgcodes that it knows are this long. Its tables are then some MB.
const MOST_TEXT_BYTES: usize = 1 << 19;

/// What a range of soups left.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) tally: Tally,
    /// The soups whose lifespans are not known, each with one that it does not exceed.
    pub(super) upper_bounds: Vec<Lifespan>,
    /// The counts, until they go to the tally by apgcode.
    counts: FxHashMap<Kind, Count>,
}

enum Shortcut {
    None,
    Fast(Box<FastPath>),
    LongRange(Box<LongRangePath>),
}

pub(super) struct Worker<'a> {
    census: &'a Census,
    slow: SlowPath,
    shortcut: Shortcut,
    kinds: Kinds,
    /// The objects of the last soup.
    found: Vec<Kind>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(census: &'a Census, options: &Options) -> Self {
        let (rule, slow) = (&census.rule, SlowPath::new(&census.rule, options));
        let setup = options.setup(rule);
        let shortcut = match (rule.state_count(), rule.range()) {
            _ if options.engine != Engine::Auto || rule.board() != Board::INFINITE => {
                Shortcut::None
            }
            (2, 1) => Shortcut::Fast(Box::new(FastPath::new(slow.clone(), setup.simd))),
            (_, 1) => Shortcut::None,
            _ => Shortcut::LongRange(Box::new(LongRangePath::new(slow.clone(), setup))),
        };
        Self { census, slow, shortcut, kinds: Kinds::default(), found: Vec::new() }
    }

    pub(super) fn is_full(&self) -> bool {
        self.kinds.text_bytes > MOST_TEXT_BYTES
    }

    /// Runs `soups` in order. After an error, the batch holds those that came before it.
    pub(super) fn run(&mut self, mut soups: Range<u64>) -> (Batch, Result<()>) {
        let (mut batch, mut done) = (Batch::default(), soups.start..soups.start);
        let outcome =
            soups.try_for_each(|soup| self.run_one(soup, &mut batch).map(|()| done.end += 1));
        batch.tally.done.insert(done);
        for (kind, count) in batch.counts.drain() {
            let (apgcode, name) = self.kinds.label(kind);
            batch.tally.count(apgcode.into(), Count { name: name.map(String::from), ..count });
        }
        (batch, outcome)
    }

    fn run_one(&mut self, index: u64, batch: &mut Batch) -> Result<()> {
        self.slow.require_uninterrupted()?;
        let (symmetry, id) = (self.census.symmetry, self.census.id(index));
        let (kinds, found) = (&mut self.kinds, &mut self.found);
        let bound = match &mut self.shortcut {
            Shortcut::None => None,
            Shortcut::Fast(path) => path.run(&symmetry.rows(&id), kinds, found)?,
            Shortcut::LongRange(path) => path.run(&symmetry.soup(&id).cells, kinds, found)?,
        };
        if let Some(bound) = bound {
            batch.upper_bounds.push((Reverse(bound.into()), index));
        } else if let Some(settled) = self.slow.run(symmetry.soup(&id), &mut self.kinds)? {
            let lifespan = (Reverse(settled.lifespan), index);
            keep_least(&mut batch.tally.longest_lived, [lifespan], LONGEST_LIVED);
            self.found = settled.objects;
        } else {
            batch.tally.unsettled.insert(index);
            return Ok(());
        }
        for &kind in &self.found {
            let Count { count, samples, .. } = batch.counts.entry(kind).or_default();
            *count += 1;
            if samples.len() < SAMPLES && samples.last() != Some(&index) {
                samples.push(index);
            }
        }
        Ok(())
    }
}
