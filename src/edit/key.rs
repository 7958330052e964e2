//! A short value that stands for a pattern's cells, to keep in a set in place of the pattern.

use sha2::{Digest, Sha256};

use super::UpTo;
use crate::error::Result;
use crate::pattern::{Cells, EMPTY, LEAF_LEVEL, NodeId, Pattern, Quota, Tree};
use crate::universe::Options;

type Key = [u8; 32];

impl Pattern {
    /// A SHA-256 digest that is equal for the same cells and states, whatever the rule and the
    /// generation. Unlike in [`Self::compare`], no shift carries cells across the edges of a torus.
    ///
    /// It is the same on every machine, but may change with the release.
    ///
    /// ```
    /// use sparselife::{Options, Pattern, UpTo};
    ///
    /// let (glider, options) = (Pattern::builtin("glider")?, Options::new());
    /// let later = glider.advance(4)?;
    /// assert_eq!(later.key(UpTo::Shift, &options)?, glider.key(UpTo::Shift, &options)?);
    /// assert_ne!(later.key(UpTo::Nothing, &options)?, glider.key(UpTo::Nothing, &options)?);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn key(&self, up_to: UpTo, options: &Options) -> Result<[u8; 32]> {
        let quota = &Quota::new(options.budget(), "making the key");
        quota.check(0)?;
        let Some(bounds) = self.bounds() else { return Ok(Key::default()) };
        if up_to == UpTo::Nothing {
            let place = format!("{},{}", bounds.x(), bounds.y());
            let shape = Sha256::new_with_prefix(shape_key(&self.cells, quota)?);
            return Ok(shape.chain_update(place).finalize().into());
        }
        up_to.transforms().iter().try_fold([u8::MAX; 32], |least, &transform| {
            Ok(least.min(shape_key(&self.cells.transformed(transform, quota)?, quota)?))
        })
    }
}

/// Equal shapes have equal trees once those start at the corner of the box.
fn shape_key(cells: &Cells, quota: &Quota) -> Result<Key> {
    let Some(bounds) = cells.bounds() else { return Ok(Key::default()) };
    let cells = cells.framed_from(&bounds, quota)?;
    let mut digest = Sha256::new_with_prefix(cells.tree().level().to_le_bytes());
    for plane in [&cells].into_iter().chain(cells.planes()) {
        quota.holding([&cells]).check(plane.tree().node_count() * size_of::<Key>())?;
        digest.update(tree_key(plane.tree()));
    }
    Ok(digest.finalize().into())
}

/// Each node's key is the digest of its children's, so it does not matter how they are numbered.
fn tree_key(tree: &Tree) -> Key {
    let digest = |bytes: &[u8]| Key::from(Sha256::digest(bytes));
    let of = |keys: &[Key], node: NodeId| {
        if node == EMPTY { Key::default() } else { keys[node as usize] }
    };
    let leaves = tree.leaves().iter().map(|leaf| digest(leaf.map(u16::to_le_bytes).as_flattened()));
    let mut keys: Vec<_> = leaves.collect();
    for level in LEAF_LEVEL + 1..=tree.level() {
        let quads = tree.branches(level).iter().map(|quad| quad.map(|child| of(&keys, child)));
        keys = quads.map(|quad| digest(quad.as_flattened())).collect();
    }
    of(&keys, tree.root())
}
