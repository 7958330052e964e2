//! Writes a scene as SVG, and holds what the chart's SVG shares with it.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::scene::Scene;
use super::theme::{ALIVE, DEAD, GRID, Ink, OUTSIDE, Theme};
use crate::error::printable;
use crate::pattern::Pattern;

/// A user's text as the content of an element, where it can be nothing but text.
pub(super) fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Opens the document.
pub(super) fn begin(
    out: &mut impl Write,
    [width, height]: [usize; 2],
    title: Option<&str>,
) -> io::Result<()> {
    let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size}>"#)?;
    title.map_or(Ok(()), |title| writeln!(out, "<title>{}</title>", escaped(title)))
}

pub(super) fn write(
    scene: &Scene,
    pattern: &Pattern,
    theme: Theme,
    mut out: impl Write,
) -> io::Result<()> {
    let (layout, [xs, ys]) = (&scene.layout, &scene.field);
    begin(&mut out, layout.size, pattern.name())?;
    if !pattern.comments().is_empty() {
        let lines: Vec<_> = pattern.comments().iter().map(|line| escaped(line)).collect();
        writeln!(out, "<desc>{}</desc>", lines.join("\n"))?;
    }
    writeln!(out, r#"<g shape-rendering="crispEdges">"#)?;
    let mut fill = |ink: Ink, attributes: &str, path: &str| match path {
        "" => Ok(()),
        _ => writeln!(out, r#"<path {attributes} fill="{}" d="{path}"/>"#, theme.colour(ink)),
    };
    let mut whole = String::new();
    trace(&mut whole, [0, 0], layout.size);
    let mut field = String::new();
    trace(&mut field, [xs.start, ys.start], [xs.len(), ys.len()]);
    if field != whole {
        fill(OUTSIDE, r#"class="outside""#, &whole)?;
    }
    fill(DEAD, r#"class="board""#, &field)?;

    let mut shades = vec![String::new(); usize::from(ALIVE) + 1];
    for run in scene.runs() {
        trace(
            &mut shades[usize::from(run.ink)],
            [run.columns.start, run.row],
            [run.columns.len(), 1],
        );
    }
    let ([left, top], dot) = (layout.overhang().map(|pixels| -(pixels as i64)), layout.dot);
    let in_dots = format!(r#"class="cells" transform="translate({left} {top}) scale({dot})""#);
    for (ink, path) in (DEAD..).zip(&shades) {
        fill(ink, &in_dots, path)?;
    }

    let [verticals, horizontals] = scene.grid_lines();
    let mut grid = String::new();
    verticals.into_iter().for_each(|x| trace(&mut grid, [x, ys.start], [1, ys.len()]));
    horizontals.into_iter().for_each(|y| trace(&mut grid, [xs.start, y], [xs.len(), 1]));
    fill(GRID, r#"class="grid""#, &grid)?;
    writeln!(out, "</g>\n</svg>")
}

/// Adds a rectangle to a path.
fn trace(path: &mut String, [x, y]: [usize; 2], [width, height]: [usize; 2]) {
    write!(path, "M{x} {y}h{width}v{height}h-{width}z").expect("a string takes any text");
}
