//! Draws the viewer: a title line, the board, a status line, and the help.

use std::ops::RangeInclusive;

use crossterm::style::{Color, ContentStyle, Stylize};
use sparselife::editor::{About, Frame, Tracking};
use sparselife::{Int, Rect};

use super::app::{App, DOTS, KEYS};
use super::screen::Line;
use crate::output::colours;
use crate::output::console::printable;
use crate::output::numbers::{abridged, grouped};
use crate::output::preview::half_block;

/// The bit of each dot in a braille character, by row and column.
const BRAILLE_BITS: [[u32; 2]; 4] = [[0, 3], [1, 4], [2, 5], [6, 7]];
const BLANK_BRAILLE: u32 = 0x2800;
const OFF_BOARD: char = '░';
const CURSOR: char = '·';

pub fn draw(app: &App, colour: bool) -> Vec<Line> {
    let (frame, (columns, rows)) = (&*app.frame, app.size);
    let mut board =
        draw_board([columns, rows.saturating_sub(2)], frame, app.cursor.as_ref(), colour);
    if app.shows_help {
        draw_help(&mut board, columns.into(), &frame.about.comments);
    }
    let About { name, rule, .. } = &*frame.about;
    let name = name.as_ref().map_or_else(|| rule.to_string(), |name| format!("{name}  {rule}"));
    let prompt =
        app.prompt.as_ref().map(|prompt| format!("{}: {}_", prompt.question, prompt.typed));
    let [x, y] = app.cursor_cell().each_ref().map(signed);
    let status = match prompt.or(app.message.clone()) {
        Some(message) => bar(columns.into(), &message, ""),
        None => bar(columns.into(), &figures(frame), &format!("x {x}  y {y}  {}", frame.engine)),
    };
    [vec![bar(columns.into(), &name, &controls(frame))], board, vec![status]].concat()
}

/// As `1024`, or `2^20` when that is shorter to read. A negative exponent counts as zero.
fn power_of_two(exponent: f64) -> String {
    let exponent = exponent as u32;
    if exponent <= 12 { grouped(&(Int::from(1) << exponent)) } else { format!("2^{exponent}") }
}

/// The speed, and the scale as dots to cells.
fn controls(frame: &Frame) -> String {
    let motion = if frame.playback.is_playing { "playing" } else { "paused" };
    let exponent = frame.playback.speed().0;
    let speed =
        format!("{}{}", if exponent < 0.0 { "1/" } else { "" }, power_of_two(exponent.abs()));
    let [dots, cells] = [frame.zoom, -frame.zoom].map(power_of_two);
    let tracking = match frame.tracking {
        Tracking::Free => "",
        Tracking::Fit => " fit",
        Tracking::Pattern | Tracking::Ship(_) => " follow",
    };
    format!("{motion}  {speed} gen/s  zoom {dots}:{cells}{tracking}  ? help")
}

/// A line across the screen. If it is short of room, `left` is cut.
fn bar(width: usize, left: &str, right: &str) -> Line {
    let (left, right) = (format!(" {}", printable(left)), format!("  {right} "));
    let room = width.saturating_sub(right.chars().count());
    let is_cut = room > 0 && left.chars().count() > room;
    let (room, cut) = if is_cut { (room - 1, "…") } else { (room, "") };
    let [left, right] = [format!("{left:room$.room$}"), format!("{cut}{right:.width$}")];
    vec![(0, left.reverse()), (room as u16, right.reverse())]
}

fn signed(at: &Int) -> String {
    if *at < 0 { format!("-{}", abridged(&-at)) } else { abridged(at) }
}

fn figures(frame: &Frame) -> String {
    let bounds = frame.bounds.as_ref().map_or("empty".to_owned(), |bounds| {
        let [width, height] = [bounds.width(), bounds.height()].map(abridged);
        format!("box {width}x{height} at ({}, {})", signed(bounds.x()), signed(bounds.y()))
    });
    format!("gen {}  pop {}  {bounds}", abridged(&frame.generation), abridged(&frame.population))
}

fn draw_board(size: [u16; 2], frame: &Frame, cursor: Option<&[Int; 2]>, colour: bool) -> Vec<Line> {
    let (raster, mut lines) = (&frame.raster, vec![Line::new(); size[1].into()]);
    // The first and the last column, and then row, of the raster's dots that cells touch.
    let dots_of = |cells: &Rect| {
        [
            (cells.x() - raster.area.x(), cells.width()),
            (cells.y() - raster.area.y(), cells.height()),
        ]
        .map(|(start, length)| [&start + length - 1, start].map(|at| (at >> raster.level).to_f64()))
        .map(|[last, first]| first..=last)
    };
    let on_board = frame.board_in_view().as_ref().map(dots_of);
    let at_cursor = cursor.map(|[x, y]| dots_of(&Rect::new(x, y, 1, 1)));
    let plain = ContentStyle::new();
    let [live, border] =
        [plain.dark_cyan(), plain.dark_grey()].map(|it| if colour { it } else { plain });
    let (cells, shift) = (frame.cells.as_ref(), frame.zoom as u32);
    let colours = colours::of_states(&frame.about.rule).filter(|_| colour);
    for (column, row) in (0..size[1]).flat_map(|row| (0..size[0]).map(move |column| (column, row)))
    {
        let [x, y] =
            [(column, DOTS[0]), (row, DOTS[1])].map(|(at, dots)| u32::from(at) * u32::from(dots));
        let state = |dx: u32, dy: u32| {
            cells.map_or(0, |cells| cells.state((x + dx) >> shift, (y + dy) >> shift))
        };
        let meets = |dots: &[RangeInclusive<f64>; 2]| {
            [[x, x + 1], [y, y + 3]].iter().zip(dots).all(|([first, last], dots)| {
                f64::from(last >> shift) >= *dots.start()
                    && f64::from(first >> shift) <= *dots.end()
            })
        };
        let alive = |dx: u32, dy: u32| state(dx, dy) != 0;
        let glyph = if shift > 0 { half_block(alive(0, 0), alive(0, 2)) } else { braille(alive) };
        let (glyph, style) = match (glyph, &colours) {
            (' ', _) if !on_board.as_ref().is_some_and(meets) => (OFF_BOARD, border),
            (' ', _) if at_cursor.as_ref().is_some_and(meets) => (CURSOR, border),
            (_, None) => (glyph, live),
            (_, Some(colours)) => {
                let (glyph, states) = match glyph {
                    ' ' => (' ', [0, 0]),
                    _ if shift > 0 => ('▀', [state(0, 0), state(0, 2)]),
                    _ => (glyph, [lowest_state(state), 0]),
                };
                let [front, back] =
                    states.map(|state| Color::AnsiValue(colours[usize::from(state)]));
                (glyph, plain.with(front).on(back))
            }
        };
        match lines[usize::from(row)].last_mut() {
            Some((_, text)) if *text.style() == style => {
                *text = style.apply(format!("{}{glyph}", text.content()))
            }
            _ => lines[usize::from(row)].push((column, style.apply(glyph.into()))),
        }
    }
    lines
}

/// The eight dots of a braille character share one colour. The lowest state is most often the
/// liveliest: a live cell among dying ones, or a signal on its wire.
fn lowest_state(state: impl Fn(u32, u32) -> u8) -> u8 {
    (0..8).map(|dot| state(dot % 2, dot / 2)).filter(|&state| state != 0).min().unwrap_or(0)
}

fn braille(alive: impl Fn(u32, u32) -> bool) -> char {
    let dots = (0..4).flat_map(|y| (0..2).map(move |x| (x, y))).filter(|&(x, y)| alive(x, y));
    let bits: u32 = dots.map(|(x, y)| 1 << BRAILLE_BITS[y as usize][x as usize]).sum();
    char::from_u32(BLANK_BRAILLE + bits).filter(|_| bits != 0).unwrap_or(' ')
}

/// The keys, and as many of the pattern's comments as there is room for.
fn draw_help(board: &mut [Line], columns: usize, comments: &[String]) {
    let keys = KEYS.iter().map(|(keys, action)| format!("{keys:14}{action}"));
    let gap = (!comments.is_empty()).then(String::new);
    let texts = keys.chain(gap).chain(comments.iter().cloned());
    let texts: Vec<_> = texts.take(board.len().saturating_sub(2)).collect();
    let widest = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
    let width = widest.min(columns.saturating_sub(4));
    let inside = texts.iter().map(|text| format!("│ {text:width$.width$} │"));
    let [top, bottom] = [format!("┌{:─<width$}──┐", " Keys "), format!("└{:─<width$}──┘", "")];
    let (left, above) =
        (columns.saturating_sub(width + 4), board.len().saturating_sub(texts.len() + 2));
    for (line, text) in
        board[above / 2..].iter_mut().zip([top].into_iter().chain(inside).chain([bottom]))
    {
        line.push((left as u16 / 2, text.stylize()));
    }
}
