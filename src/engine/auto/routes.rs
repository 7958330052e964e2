//! Which engine runs a pattern on a bounded board: the one whose estimated cost is least.
//!
//! Nothing moves faster than a cell a generation, so an edge does not matter until the pattern has
//! had time to reach it. Until then a stand-in board gives the same cells: the infinite board for a
//! small pattern on a vast one, or a shortened board for a long strip.

use crate::engine::kind::Engine;
use crate::geometry::Rect;
use crate::int::Int;
use crate::rule::{Board, Rule, Topology};
use crate::sort::sort_by_key;

// The time for one generation, as measured on one x86-64 core.

/// Nanoseconds for each live cell.
const SPARSE_NS_PER_CELL: f64 = 50.0;
/// Nanoseconds for any generation.
const SPARSE_FIXED_NS: f64 = 200.0;
/// How many times as much a cell costs there with more than two states. Asking the rule
/// about each block.
const SPARSE_STATES_FACTOR: f64 = 4.0;
/// Nanoseconds for each cell of the window.
const DENSE_NS_PER_CELL: f64 = 2.0;
/// Cells by which that window is wider and higher than the pattern. Its two margins.
const DENSE_MARGINS: f64 = 32.0;
/// Nanoseconds for each cell of the board.
const PACKED_NS_PER_CELL: f64 = 0.01;
/// Cells by which a row counts as longer. Its padding and its two ends.
const PACKED_ROW_OVERHEAD: f64 = 1024.0;
/// Nanoseconds for each cell on a twisted or shifted edge.
const PACKED_NS_PER_EDGE_CELL: f64 = 10.0;
/// Nanoseconds for each live cell, on the infinite board. For `tiles`, on a soup.
const UNBOUNDED_NS_PER_CELL: f64 = 0.5;
/// Nanoseconds. A board that costs less goes to `packed` whatever is on it.
const NEGLIGIBLE_NS: f64 = 500.0;

// Changing route.

/// Generations. A stand-in board that is exact for fewer is not worth the move.
const MIN_EXACT_GENERATIONS: i64 = 48;
/// Cells of margin at each end of a shortened board. Enough generations to repay a move.
const MIN_SHORTENED_MARGIN: i64 = 256;
/// That margin is at least the pattern's length, halved this many times. A long
/// pattern costs more to move.
const SHORTENED_MARGIN_HALVINGS: u32 = 3;
/// The factor on the cost of a shortened board. The moves take about as long as the steps.
const SHORTENED_COST_FACTOR: f64 = 2.0;
/// The current route stays while it costs at most this many times the best. The costs
/// are rough, and moving is not free.
const MAX_COST_RATIO: f64 = 2.0;

/// A way to run the pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    /// `sparse`, `dense` or `tiles`, on the real board.
    Engine(Engine),
    /// `packed`, on the real board or a shortened one.
    Packed(Board),
    /// `auto`, on the infinite board.
    Unbounded,
}

#[derive(Debug)]
pub(super) struct Choice {
    pub(super) route: Route,
    /// Where the origin of the route's board lies on the real one.
    pub(super) offset: [Int; 2],
    /// The generations for which the route is exact. `None` is for ever.
    pub(super) exact_for: Option<Int>,
    /// The time for a generation.
    nanoseconds: f64,
}

impl Choice {
    fn new(route: Route, nanoseconds: f64) -> Self {
        Self { route, offset: Default::default(), exact_for: None, nanoseconds }
    }
}

/// The pattern and the board along one axis.
struct Axis<'a> {
    first: &'a Int,
    length: &'a Int,
    board_length: Option<u32>,
    /// The generations for which the pattern cannot touch either edge. `None` if there are no edges.
    clear_for: Option<Int>,
}

impl<'a> Axis<'a> {
    fn both(board: Board, bounds: &'a Rect) -> [Self; 2] {
        let across = (bounds.x(), bounds.width(), board.width(), board.columns());
        let down = (bounds.y(), bounds.height(), board.height(), board.rows());
        [across, down].map(|(first, length, board_length, lines)| {
            let clear_for = lines.map(|lines| {
                (first - *lines.start()).min(Int::from(*lines.end()) - first - length + 1) - 1
            });
            Self { first, length, board_length, clear_for }
        })
    }

    /// Whether the edges are far enough away to be left out for a while.
    fn is_clear(&self) -> bool {
        self.clear_for.as_ref().is_none_or(|generations| *generations >= MIN_EXACT_GENERATIONS)
    }

    fn dense_window(&self) -> f64 {
        match self.board_length {
            Some(length) if !self.is_clear() => f64::from(length),
            _ => self.length.to_f64() + DENSE_MARGINS,
        }
    }
}

/// The routes that are open to a pattern, cheapest first.
pub(super) fn choices(rule: &Rule, population: f64, bounds: Option<Rect>) -> Vec<Choice> {
    let (board, bounds) = (rule.board(), bounds.unwrap_or_else(|| Rect::new(0, 0, 1, 1)));
    let population = population * if rule.state_count() > 2 { SPARSE_STATES_FACTOR } else { 1.0 };
    let axes = Axis::both(board, &bounds);
    let window = axes[0].dense_window() * axes[1].dense_window();
    let mut choices = vec![
        Choice::new(
            Route::Engine(Engine::Sparse),
            SPARSE_FIXED_NS + population * SPARSE_NS_PER_CELL,
        ),
        Choice::new(Route::Engine(Engine::Dense), window * DENSE_NS_PER_CELL),
    ];
    let mut unbounded = population * UNBOUNDED_NS_PER_CELL;
    if Engine::Tiles.runs(rule) {
        // It costs at most a few tiles for each cell, which is about what `sparse` takes. The infinite
        // board still comes before it, since `hashlife` can run there. So these two costs are only ranks.
        choices.push(Choice::new(Route::Engine(Engine::Tiles), f64::MIN_POSITIVE));
        unbounded = 0.0;
    }
    if Engine::Packed.runs(rule) {
        let cost = packed_nanoseconds(board);
        let cost = if cost < NEGLIGIBLE_NS { 0.0 } else { cost };
        choices.push(Choice::new(Route::Packed(board), cost));
    }
    if axes.iter().all(Axis::is_clear) {
        choices.push(Choice {
            exact_for: axes.into_iter().filter_map(|axis| axis.clear_for).min(),
            ..Choice::new(Route::Unbounded, unbounded)
        });
    } else if let Some(index) = axes.iter().position(Axis::is_clear) {
        choices.extend(shortened(rule, index, &axes[index]));
    }
    sort_by_key(&mut choices, |choice| choice.nanoseconds as u128);
    choices
}

/// The one of `choices` that needs no move from the current route, if it is nearly the cheapest.
pub(super) fn worth_keeping<'a>(
    choices: &'a [Choice],
    route: Route,
    offset: &[Int; 2],
) -> Option<&'a Choice> {
    let same = choices.iter().find(|choice| choice.route == route && choice.offset == *offset)?;
    (same.nanoseconds <= MAX_COST_RATIO * choices[0].nanoseconds).then_some(same)
}

/// `packed` on a plane or torus that is only as long as the pattern and a margin, along one axis.
fn shortened(rule: &Rule, index: usize, axis: &Axis) -> Option<Choice> {
    let board = rule.board();
    let wanted = (axis.length >> SHORTENED_MARGIN_HALVINGS).max(MIN_SHORTENED_MARGIN.into());
    let margin = axis.clear_for.as_ref().map_or(&wanted, |clear| clear.min(&wanted)).clone();
    let mut sizes = [board.width(), board.height()];
    // Two more cells at each end: one that stays dead, and one for the rounding of the middle.
    sizes[index] = u32::try_from(axis.length + (&margin + 2) * 2).ok();
    let board = match board.topology() {
        Topology::Plane => Board::plane(sizes[0]?, sizes[1]?).ok()?,
        Topology::Torus => Board::torus(sizes[0]?, sizes[1]?).ok()?,
        _ => return None,
    };
    let mut offset: [Int; 2] = Default::default();
    offset[index] = axis.first + (axis.length >> 1);
    let nanoseconds = SHORTENED_COST_FACTOR * packed_nanoseconds(board);
    let choice =
        Choice { route: Route::Packed(board), offset, exact_for: Some(margin), nanoseconds };
    Engine::Packed.runs(&rule.clone().with_board(board)).then_some(choice)
}

fn packed_nanoseconds(board: Board) -> f64 {
    let [width, height] = [board.width(), board.height()].map(|size| f64::from(size.unwrap_or(0)));
    let edge_cells = match board.topology() {
        Topology::Plane | Topology::Torus => 0.0,
        _ => 2.0 * (width + height),
    };
    (width + PACKED_ROW_OVERHEAD) * height * PACKED_NS_PER_CELL
        + edge_cells * PACKED_NS_PER_EDGE_CELL
}

#[cfg(test)]
mod tests {
    use super::*;

    fn life_on(suffix: &str) -> Rule {
        format!("Life:{suffix}").parse().unwrap()
    }

    #[test]
    fn the_cheapest_route_follows_the_board_and_the_pattern() {
        let packed = |suffix| Route::Packed(life_on(suffix).board());
        for (suffix, population, [x, y, width, height], route, exact_for) in [
            ("T20,20", 0.0, [0, 0, 1, 1], packed("T20,20"), None),
            ("T1000,1000", 3e5, [-500, -500, 1000, 1000], packed("T1000,1000"), None),
            ("T100000,100000", 5.0, [0, 0, 3, 3], Route::Unbounded, Some(49_996)),
            ("T100000,100000", 5.0, [-50_000, -50_000, 3, 3], Route::Engine(Engine::Sparse), None),
            ("T200,0", 5000.0, [-100, 7000, 200, 100], packed("T200,616"), Some(256)),
        ] {
            let best =
                &choices(&life_on(suffix), population, Some(Rect::new(x, y, width, height)))[0];
            assert_eq!((best.route, best.exact_for.clone()), (route, exact_for.map(Int::from)));
        }
    }

    #[test]
    fn a_route_stays_until_another_is_far_cheaper() {
        let (torus, bounds) = (life_on("T1000,1000"), Rect::new(-500, -500, 1000, 1000));
        let packed_stays = |population| {
            let choices = choices(&torus, population, Some(bounds.clone()));
            assert_eq!(choices[0].route, Route::Engine(Engine::Sparse));
            worth_keeping(&choices, Route::Packed(torus.board()), &Default::default()).is_some()
        };
        let as_costly = (packed_nanoseconds(torus.board()) - SPARSE_FIXED_NS) / SPARSE_NS_PER_CELL;
        assert!(packed_stays(as_costly * 0.9) && !packed_stays(as_costly * 0.1));
    }
}
