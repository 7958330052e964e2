//! Shapes on a torus, where an object may lie across the seam and a ship comes round again.

use std::ops::RangeInclusive;

use super::points::{Point, displacement};
use crate::rule::{Board, Topology};

/// The sorted cells in one piece: a torus is cut open at the pattern's widest gap.
pub(super) fn unwrapped(points: &[Point], board: Board) -> Vec<Point> {
    let mut points = points.to_vec();
    if board.topology() == Topology::Torus {
        unwrap_axis(&mut points, |point| &mut point.0, board.columns());
        unwrap_axis(&mut points, |point| &mut point.1, board.rows());
        points.sort_unstable();
    }
    points
}

/// The shortest way across a torus from one list of cells to another of the same shape.
pub(super) fn travel(from: &[Point], to: &[Point], board: Board) -> Option<Point> {
    if board.topology() != Topology::Torus || from.len() != to.len() {
        return None;
    }
    let (dx, dy) = displacement(&unwrapped(from, board), &unwrapped(to, board))?;
    let shortest = |way: i64, size: Option<u32>| {
        size.map(i64::from).map_or(way, |size| (way + size / 2).rem_euclid(size) - size / 2)
    };
    Some((shortest(dx, board.width()), shortest(dy, board.height())))
}

fn unwrap_axis(
    points: &mut [Point],
    axis: fn(&mut Point) -> &mut i64,
    span: Option<RangeInclusive<i64>>,
) {
    let Some(span) = span else { return };
    let size = span.end() - span.start() + 1;
    let mut lines: Vec<i64> = points.iter_mut().map(|point| *axis(point)).collect();
    lines.sort_unstable();
    lines.dedup();
    lines.extend(lines.first().map(|first| first + size));
    // Of equal gaps the last wins, which is the one across the seam.
    let Some(gap) = lines.windows(2).max_by_key(|gap| gap[1] - gap[0]) else { return };
    for at in points.iter_mut().map(axis).filter(|at| **at > gap[0]) {
        *at -= size;
    }
}
