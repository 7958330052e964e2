//! The quadtree's operations against the same operations on plain sets.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

type Set = BTreeSet<(Int, Int)>;

/// Clumps of cells, near the origin and astride the places where machine integers end.
fn cell_sets() -> impl Strategy<Value = Set> {
    let centre = || prop::sample::select(vec![0, 0, 0, 300, 1 << 60, -(1_i128 << 63), 1 << 100]);
    let clump = (centre(), centre(), prop::collection::vec((-40..40_i128, -40..40_i128), 0..60));
    prop::collection::vec(clump, 0..3).prop_map(|clumps| {
        let cells = clumps.into_iter().flat_map(|(x, y, offsets)| {
            offsets.into_iter().map(move |(dx, dy)| ((x + dx).into(), (y + dy).into()))
        });
        cells.collect()
    })
}

fn tree_of(set: &Set) -> Cells {
    set.iter().cloned().collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_tree_holds_exactly_its_cells(set in cell_sets()) {
        let cells = tree_of(&set);
        prop_assert_eq!(&cells.iter().collect::<Set>(), &set);
        prop_assert_eq!(cells.population(), Int::from(set.len()));
        let bounds = set.iter().map(|(x, y)| Rect::new(x, y, 1, 1)).reduce(|a, b| a.union(&b));
        prop_assert_eq!(cells.bounds(), bounds);
        for (x, y) in &set {
            prop_assert!(cells.contains(x, y));
            prop_assert_eq!(cells.contains(&(x + 1), y), set.contains(&(x + 1, y.clone())));
        }
        let corners: Vec<_> = cells
            .bands()
            .flat_map(|band| band.leaves.into_iter().map(move |(x, _)| (band.y.clone(), x)))
            .collect();
        let sorted: BTreeSet<_> = cells.leaves().map(|(x, y, _)| (y, x)).collect();
        prop_assert_eq!(corners, Vec::from_iter(sorted));
    }

    #[test]
    fn trees_on_different_grids_combine_like_sets(
        a in cell_sets(), b in cell_sets(), dx in -40..40_i64, dy in -40..40_i64,
    ) {
        let moved: Set = b.iter().map(|(x, y)| (x + dx, y + dy)).collect();
        let off_grid = tree_of(&b).translated(&dx.into(), &dy.into());
        prop_assert!(off_grid == tree_of(&moved));
        prop_assert_eq!(off_grid == tree_of(&a), moved == a);
        for (how, expected) in [
            (Operation::Union, &a | &moved),
            (Operation::Intersection, &a & &moved),
            (Operation::Mismatch, &a ^ &moved),
        ] {
            prop_assert_eq!(tree_of(&a).combined(how, &off_grid).iter().collect::<Set>(), expected);
        }
    }

    #[test]
    fn a_crop_keeps_the_cells_inside(
        set in cell_sets(), x in -50..50, y in -50..50, width in 0..400, height in 0..90,
    ) {
        let rect = Rect::new(x, y, width, height);
        let inside: Set = set.iter().filter(|(x, y)| rect.contains(x, y)).cloned().collect();
        prop_assert_eq!(tree_of(&set).cropped(&rect).iter().collect::<Set>(), inside);
    }

    #[test]
    fn runs_of_any_length_equal_their_cells(
        runs in prop::collection::vec((-3000..3000_i64, -20..20_i64, 0..5000_i64), 0..5),
    ) {
        let mut canvas = Canvas::default();
        for &(x, y, length) in &runs {
            canvas.paint_run(&x.into(), &y.into(), &length.into());
        }
        let cells = runs.iter().flat_map(|&(x, y, length)| (x..x + length).map(move |x| (x, y)));
        prop_assert!(canvas.finish() == cells.collect());
    }
}

#[test]
fn the_longest_run_is_built_and_cropped_without_unfolding_it() {
    let length = Int::from(10).pow(1199);
    let mut canvas = Canvas::default();
    canvas.paint_run(&Int::from(-5), &Int::from(7), &length);
    let line = canvas.finish();
    assert_eq!(line.bounds(), Some(Rect::new(-5, 7, &length, 1)));
    assert_eq!(line.cropped(&Rect::new(0, 0, &length, 9)).population(), length - 5);
}
