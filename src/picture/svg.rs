//! Writes a scene as SVG, and holds what the chart's SVG shares with it.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::palette::Palette;
use super::scene::Scene;
use super::theme::{DEAD, GRID, OUTSIDE, Shade};
use crate::error::printable;
use crate::pattern::Pattern;

/// A user's text as the content of an element, where it can be nothing but text.
pub(super) fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Opens the document.
pub(super) fn begin(out: &mut dyn Write, size: [usize; 2], title: Option<&str>) -> io::Result<()> {
    let [width, height] = size;
    let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size}>"#)?;
    title.map_or(Ok(()), |title| writeln!(out, "<title>{}</title>", escaped(title)))
}

pub(super) fn write(
    scene: &Scene,
    pattern: &Pattern,
    palette: &Palette,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (layout, [xs, ys]) = (&scene.layout, &scene.visible);
    begin(out, layout.size, pattern.name())?;
    if !pattern.comments().is_empty() {
        let lines: Vec<_> = pattern.comments().iter().map(|line| escaped(line)).collect();
        writeln!(out, "<desc>{}</desc>", lines.join("\n"))?;
    }
    writeln!(out, r#"<g shape-rendering="crispEdges">"#)?;
    let path = |shade: Shade, attributes: &str| {
        let attributes = format!(r#"{attributes} fill="{}""#, palette.colour(shade));
        Path { attributes, data: String::new() }
    };
    if [xs, ys] != [&(0..layout.size[0]), &(0..layout.size[1])] {
        let mut outside = path(OUTSIDE, r#"class="outside""#);
        outside.add(out, [0, 0], layout.size)?;
        outside.flush(out)?;
    }
    let mut board = path(DEAD, r#"class="board""#);
    board.add(out, [xs.start, ys.start], [xs.len(), ys.len()])?;
    board.flush(out)?;

    let ([left, top], dot) = (layout.overhang().map(|pixels| -(pixels as i64)), layout.dot);
    let in_dots = format!(r#"class="cells" transform="translate({left} {top}) scale({dot})""#);
    let mut cells: Vec<_> = (DEAD..palette.count()).map(|shade| path(shade, &in_dots)).collect();
    for run in scene.runs() {
        let (corner, size) = ([run.columns.start, run.row], [run.columns.len(), 1]);
        cells[usize::from(run.shade)].add(out, corner, size)?;
    }
    cells.iter_mut().try_for_each(|path| path.flush(out))?;

    let [verticals, horizontals] = scene.grid_lines();
    let mut grid = path(GRID, r#"class="grid""#);
    verticals.into_iter().try_for_each(|x| grid.add(out, [x, ys.start], [1, ys.len()]))?;
    horizontals.into_iter().try_for_each(|y| grid.add(out, [xs.start, y], [xs.len(), 1]))?;
    grid.flush(out)?;
    writeln!(out, "</g>\n</svg>")
}

/// Rectangles of one colour, written as one `<path>` or, if they are many, as several.
struct Path {
    attributes: String,
    data: String,
}

impl Path {
    /// libxml2, and so most SVG readers outside browsers, refuses an attribute of 10 MB. This is
    /// far less, so that it also bounds the memory for the paths of all the shades.
    const MOST_BYTES: usize = 64 << 10;

    fn add(&mut self, out: &mut dyn Write, corner: [usize; 2], size: [usize; 2]) -> io::Result<()> {
        let ([x, y], [width, height]) = (corner, size);
        write!(self.data, "M{x} {y}h{width}v{height}h-{width}z").expect("a string takes any text");
        if self.data.len() >= Self::MOST_BYTES { self.flush(out) } else { Ok(()) }
    }

    fn flush(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if !self.data.is_empty() {
            writeln!(out, r#"<path {} d="{}"/>"#, self.attributes, self.data)?;
            self.data.clear();
        }
        Ok(())
    }
}
