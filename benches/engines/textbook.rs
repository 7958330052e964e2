//! Life as a first attempt would write it, for the engines to be measured against.

use std::collections::{HashMap, HashSet};

pub fn step_set(live: &HashSet<(i64, i64)>) -> HashSet<(i64, i64)> {
    let mut neighbours: HashMap<(i64, i64), u8> = HashMap::new();
    for &(x, y) in live {
        for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            *neighbours.entry((x + dx, y + dy)).or_default() += 1;
        }
    }
    let next = neighbours.into_iter().filter(|(cell, n)| *n == 3 || *n == 2 && live.contains(cell));
    next.map(|(cell, _)| cell).collect()
}

/// Counts the nine cells around each cell of `board`, and writes its next state to `next`.
pub fn step_board(board: &[Vec<u8>], next: &mut [Vec<u8>]) {
    let (height, width) = (board.len(), board[0].len());
    for (y, row) in next.iter_mut().enumerate() {
        for (x, cell) in row.iter_mut().enumerate() {
            let rows = &board[y.saturating_sub(1)..(y + 2).min(height)];
            let block: u8 =
                rows.iter().flat_map(|row| &row[x.saturating_sub(1)..(x + 2).min(width)]).sum();
            *cell = u8::from(block == 3 || block == 4 && board[y][x] == 1);
        }
    }
}
