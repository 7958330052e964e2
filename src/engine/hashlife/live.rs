//! Counting, drawing and painting the pattern where it lies in the store.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::base::{BaseCase, LeafKey, Root};
use super::node::NodeId;
use super::run::HashLife;
use super::store::Store;
use super::table::Record;
use crate::geometry::Rect;
use crate::host::{prefetch, with_stack_for};
use crate::int::Int;
use crate::limits::StopCondition;
use crate::pattern::{Leaf, Quad, Quadtree, bounds_of};
use crate::picture::{Viewport, shrunk};

/// The highest level whose population always fits in a `u32`.
const SMALL_LEVEL: u32 = 15;
/// The squares that are counted together. Their children's records still fit in the first cache.
const BATCH: usize = 64;

/// The pattern as a [`Quadtree`].
struct Squares<'a, B: BaseCase>(&'a Store<B::Leaf>, &'a Root);

/// The populations of squares, each of which is counted once.
struct Populations<'a, B: BaseCase> {
    store: &'a Store<B::Leaf>,
    /// As [`HashLife::populations`].
    small: &'a mut [u32],
    large: HashMap<NodeId, Int, FxBuildHasher>,
}

impl<B: BaseCase> Populations<'_, B> {
    fn small_population(&mut self, level: u32, square: NodeId) -> u32 {
        if level == B::LEAF_LEVEL {
            return B::population(&leaf_of::<B>(self.store, square));
        }
        if self.small[square.number()] == 0 && square != NodeId::EMPTY {
            self.count_small(level, &[square]);
        }
        self.small[square.number()]
    }

    /// Counts branches of one level, in batches whose fetches all wait for memory at once.
    fn count_small(&mut self, level: u32, squares: &[NodeId]) {
        let (branches, leaves) = (self.store.branches.records(), self.store.leaves.records());
        let (mut new, mut children) = ([NodeId::EMPTY; BATCH], [[NodeId::EMPTY; 4]; BATCH]);
        for batch in squares.chunks(BATCH) {
            batch.iter().for_each(|square| prefetch(self.small, square.number()));
            let mut len = 0;
            for &square in batch {
                // For now a new square counts as 1, so that it is taken only once.
                let known = &mut self.small[square.number()];
                let is_new = (*known == 0) & (square != NodeId::EMPTY);
                *known |= u32::from(is_new);
                new[len] = square;
                len += usize::from(is_new);
            }
            for (children, square) in children.iter_mut().zip(&new[..len]) {
                *children = branches[square.number()].key();
            }
            let below = children[..len].as_flattened();
            if level - 1 == B::LEAF_LEVEL {
                below.iter().for_each(|leaf| prefetch(leaves, leaf.number()));
            } else {
                self.count_small(level - 1, below);
            }
            for (square, children) in new[..len].iter().zip(&children) {
                let parts = children.iter().map(|&child| self.small_population(level - 1, child));
                self.small[square.number()] = parts.sum();
            }
        }
    }

    fn population(&mut self, level: u32, square: NodeId) -> Int {
        if level <= SMALL_LEVEL || square == NodeId::EMPTY {
            return self.small_population(level, square).into();
        }
        if !self.large.contains_key(&square) {
            let children = self.store.children(square).into_iter();
            let population = children.map(|child| self.population(level - 1, child)).sum();
            self.large.insert(square, population);
        }
        self.large[&square].clone()
    }

    fn share(&mut self, level: u32, square: NodeId) -> f32 {
        if level <= SMALL_LEVEL {
            return shrunk(self.small_population(level, square) as f32, level);
        }
        // Both numbers are cut down to fit in an `f32`.
        let population = self.population(level, square);
        let spare = (population.bits() as u32 / 2).saturating_sub(SMALL_LEVEL);
        shrunk((population >> (2 * spare)).to_f64() as f32, level - spare)
    }
}

fn leaf_of<B: BaseCase>(store: &Store<B::Leaf>, leaf: NodeId) -> LeafKey<B> {
    store.leaves.records()[leaf.number()].key()
}

impl<B: BaseCase> Quadtree for Squares<'_, B> {
    fn top(&self) -> (u32, u32) {
        (self.1.level, self.1.square.0)
    }

    fn leaf_level(&self) -> u32 {
        B::LEAF_LEVEL
    }

    fn children(&self, _: u32, node: u32) -> Quad {
        self.0.children(NodeId(node)).map(|child| child.0)
    }

    fn leaf(&self, node: u32) -> Leaf {
        B::occupied(&leaf_of::<B>(self.0, NodeId(node)))
    }

    fn state(&self, leaf: u32, x: usize, y: usize) -> u8 {
        B::state(&leaf_of::<B>(self.0, NodeId(leaf)), x, y)
    }
}

impl<B: BaseCase> HashLife<B> {
    fn with_populations<T: Send>(&self, work: impl FnOnce(Populations<B>) -> T + Send) -> T {
        let (store, mut small) = (&self.store, self.populations.borrow_mut());
        if small.len() < store.lens().branches {
            // Zeroed pages cost nothing until they are touched.
            *small = vec![0; store.capacities().branches.max(store.lens().branches)];
        }
        let populations = Populations { store, small: &mut small, large: HashMap::default() };
        with_stack_for(self.root.level, || work(populations))
    }

    pub(super) fn count(&self) -> Int {
        let Root { level, square, .. } = self.root;
        self.with_populations(|mut populations| populations.population(level, square))
    }

    pub(super) fn measure(&self) -> Option<Rect> {
        let (x, y) = &self.root.origin;
        bounds_of(&Squares::<B>(&self.store, &self.root)).map(|bounds| bounds.translated(x, y))
    }

    pub(super) fn draw_into(&self, view: &mut Viewport) {
        let (squares, (x, y)) = (Squares::<B>(&self.store, &self.root), &self.root.origin);
        self.with_populations(|mut populations| {
            // A dot is too small a batch, so a first walk lists them all.
            if let own @ ..=SMALL_LEVEL = view.level
                && own > B::LEAF_LEVEL
            {
                let mut dots = Vec::new();
                let mut list = |level, square| {
                    dots.extend((level == own).then_some(NodeId(square)));
                    0.0
                };
                view.draw_tree(&squares, &mut list, (x, y));
                populations.count_small(own, &dots);
            }
            let mut share = |level, square| populations.share(level, NodeId(square));
            view.draw_tree(&squares, &mut share, (x, y));
        });
    }

    /// The way from the root to the cell (`x`, `y`): the child to take at each level, and the column
    /// and row in the leaf. `None` if the cell is outside the root.
    fn path_to(&self, x: &Int, y: &Int) -> Option<(Vec<usize>, [usize; 2])> {
        let Root { level, origin, .. } = &self.root;
        let (x, y) = (x - &origin.0, y - &origin.1);
        ((&x >> *level).is_zero() && (&y >> *level).is_zero()).then(|| {
            let child = |bit| 2 * usize::from(y.bit(bit)) + usize::from(x.bit(bit));
            let in_leaf = [&x, &y].map(|at| at.low_bits(B::LEAF_LEVEL).saturating_u64() as usize);
            ((B::LEAF_LEVEL..*level).rev().map(child).collect(), in_leaf)
        })
    }

    pub(super) fn state_at(&self, x: &Int, y: &Int) -> u8 {
        self.path_to(x, y).map_or(0, |(path, [x, y])| {
            let leaf = path.iter().fold(self.root.square, |at, &to| self.store.children(at)[to]);
            B::state(&leaf_of::<B>(&self.store, leaf), x, y)
        })
    }

    /// Makes new squares from the root down to one cell. `None` if there is no room for them.
    pub(super) fn set_state_at(&mut self, x: &Int, y: &Int, state: u8) -> Option<()> {
        let (left, top) = &self.root.origin;
        let levels = (x - left).bits().max((y - top).bits()).max(self.root.level.into()) + 3;
        // Each level takes five squares to grow the root, and one on the way down.
        self.make_room(6 * levels as usize, &[], &StopCondition::default()).ok()?;
        let (path, [x, y]) = loop {
            match self.path_to(x, y) {
                Some(path) => break path,
                None => self.expand(),
            }
        };
        let (mut square, mut above) = (self.root.square, Vec::new());
        for child in path {
            above.push((self.store.children(square), child));
            square = self.store.children(square)[child];
        }
        let leaf = B::with_state(leaf_of::<B>(&self.store, square), x, y, state);
        square = NodeId::leaf(self.store.leaves.view(false).intern_one(leaf));
        for (mut children, child) in above.into_iter().rev() {
            children[child] = square;
            square = self.store.join(children);
        }
        self.root.square = square;
        Some(())
    }
}
