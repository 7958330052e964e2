//! What the analysis has said of each small cluster, so that it is asked only once.

use std::hash::Hash;
use std::rc::Rc;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::ships::Model;
use crate::census::kinds::{Kind, Kinds};
use crate::census::slow::SlowPath;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::objects::{Bitboard, Point, between, clusters, neighbourhood};

/// A table is emptied at this size, so that memory does not grow with the number of soups.
const MOST_ENTRIES: usize = 14_000;
/// Larger clusters are not kept, since they seldom come again. The tables then stay under 10 MB.
const MOST_CELLS_KEPT: usize = 128;

/// The answer, if there is one, for each shape that has been asked about.
type Table<K, V> = HashMap<K, Option<V>, FxBuildHasher>;

pub(super) struct Catalogue {
    slow: SlowPath,
    /// Whether cells that touch always belong to one object. Not so if the rule ignores a neighbour.
    touching_joins: bool,
    ships: Table<u64, Rc<Model>>,
    pieces: Table<[u64; 2], Kind>,
    clusters: Table<Vec<(i16, i16)>, Rc<[Kind]>>,
}

impl Catalogue {
    pub(super) fn new(slow: SlowPath) -> Self {
        let (ships, pieces, clusters) = Default::default();
        let touching_joins = neighbourhood(slow.rule()).count_ones() == 9;
        Self { slow, touching_joins, ships, pieces, clusters }
    }

    /// The ship that a shape is, if it is one.
    pub(super) fn ship(
        &mut self,
        shape: u64,
        kernel: &Kernel,
        kinds: &mut Kinds,
    ) -> Result<Option<Rc<Model>>> {
        remembered(&mut self.ships, shape, |_| {
            let Some(model) = Model::of(shape, kernel) else { return Ok(None) };
            let kinds = self.slow.objects_in(Bitboard::new(shape).cells().collect(), kinds)?;
            Ok(kinds.map(|kinds| Rc::new(Model { kinds, ..model })))
        })
    }

    /// The object that a piece with these two phases is, if it is sure to be a whole one.
    ///
    /// It must go through the same phases when alone, and be connected in one of them. If that
    /// holds for every piece, none needs another, and none can be split.
    pub(super) fn piece(
        &mut self,
        phases: [u64; 2],
        kernel: &Kernel,
        kinds: &mut Kinds,
    ) -> Result<Option<Kind>> {
        remembered(&mut self.pieces, phases, |phases| {
            let [even, odd] = phases.map(Bitboard::new);
            let becomes = |from: Bitboard, to: Bitboard, odd| {
                from.stepped(kernel, odd).is_some_and(|next| next.cells().eq(to.cells()))
            };
            let is_connected = |phase: Bitboard| {
                let mut cells: Vec<_> = phase.cells().collect();
                cells.sort_unstable();
                clusters(&cells, |&cell| cell, &cells, 1).len() == 1
            };
            let is_whole = self.touching_joins
                && becomes(even, odd, false)
                && becomes(odd, even, true)
                && (is_connected(even) || is_connected(odd));
            let objects =
                if is_whole { self.slow.objects_in(even.cells().collect(), kinds)? } else { None };
            Ok(objects.filter(|objects| objects.len() == 1).map(|objects| objects[0]))
        })
    }

    /// The objects in periodic cells that have nothing else within reach.
    pub(super) fn cluster(
        &mut self,
        cells: &[Point],
        kinds: &mut Kinds,
    ) -> Result<Option<Rc<[Kind]>>> {
        let shape = cells.iter().map(|&cell| between(cells[0], cell));
        let mut objects =
            || Ok(self.slow.objects_in(shape.clone().collect(), kinds)?.map(Rc::from));
        if cells.len() > MOST_CELLS_KEPT {
            objects()
        } else {
            let key = shape.clone().map(|(x, y)| (x as i16, y as i16)).collect();
            remembered(&mut self.clusters, key, |_| objects())
        }
    }
}

fn remembered<K: Eq + Hash, V: Clone>(
    table: &mut HashMap<K, V, FxBuildHasher>,
    key: K,
    work_out: impl FnOnce(&K) -> Result<V>,
) -> Result<V> {
    if let Some(value) = table.get(&key) {
        return Ok(value.clone());
    }
    let value = work_out(&key)?;
    if table.len() == MOST_ENTRIES {
        table.clear();
    }
    table.insert(key, value.clone());
    Ok(value)
}
