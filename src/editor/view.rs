//! The part of the board that is on the screen, at any place and scale.

use crate::geometry::Rect;
use crate::int::Int;
use crate::picture::Track;

/// Positions have this many binary places, so that the largest cells can move by a pixel.
const PLACES: u32 = 12;
/// At this zoom a pixel is wider than any pattern.
const FARTHEST: f64 = -8192.0;
/// A frame has at most about this many dots. A larger screen gets dots of several pixels.
const MOST_DOTS: f64 = 3.2e6;

/// What a front draws on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    /// The width and height in pixels. Those of a terminal are braille dots.
    pub size: [u16; 2],
    /// The width of a cell that is easy to point at. Fitting goes no closer.
    pub cell: u8,
    /// Whether a cell may be any number of pixels wide, and not only a power of two.
    pub has_any_scale: bool,
}

/// How the view keeps up with the pattern.
#[derive(Clone, Debug, PartialEq)]
pub enum Tracking {
    /// It stays where it is put.
    Free,
    /// It fits the pattern again whenever that leaves the screen.
    Fit,
    /// It keeps the middle of the pattern near its own.
    Pattern,
    /// It travels with a spaceship.
    Ship(Box<Track>),
}

/// The square dots that cover the screen. They keep to a fixed grid on the board, so that panning
/// does not reshape things.
#[derive(Clone, Debug)]
pub struct ScreenRaster {
    /// The cells in all the dots.
    pub area: Rect,
    /// A dot is 2 to this power of cells wide.
    pub level: u32,
    /// The width of a dot in pixels.
    pub dot: f64,
    /// The pixel at which the first dot starts: zero or less, along x and y.
    pub offset: [f64; 2],
}

pub(super) struct View {
    screen: Screen,
    /// The point in the middle of the screen, with [`PLACES`] binary places.
    centre: [Int; 2],
    /// A cell is 2 to this power of pixels wide.
    zoom: f64,
}

/// With [`PLACES`] binary places.
fn middle(rect: &Rect) -> [Int; 2] {
    [rect.x() + rect.right(), rect.y() + rect.bottom()].map(|twice| twice << (PLACES - 1))
}

fn log2(count: &Int) -> f64 {
    let excess = count.bits().saturating_sub(64) as u32;
    (count >> excess).to_f64().log2() + f64::from(excess)
}

impl View {
    pub(super) fn new() -> Self {
        let screen = Screen { size: [1, 1], cell: 1, has_any_scale: false };
        Self { screen, centre: [Int::ZERO, Int::ZERO], zoom: 0.0 }
    }

    pub(super) fn resize(&mut self, screen: Screen) {
        self.screen = Screen { size: screen.size.map(|side| side.max(1)), ..screen };
    }

    /// The zoom at which cells are easy to point at.
    fn easy_zoom(&self) -> f64 {
        f64::from(self.screen.cell.max(1)).log2()
    }

    /// The present zoom, and the closest that there is.
    pub(super) fn zooms(&self) -> (f64, f64) {
        (self.zoom, self.easy_zoom() + 2.0)
    }

    /// The length of so many pixels on the board, with [`PLACES`] binary places.
    fn length_of(&self, pixels: f64) -> Int {
        const PRECISION: u32 = 32;
        let exponent = f64::from(PLACES) - self.zoom;
        let scaled = pixels * (exponent.fract() + f64::from(PRECISION)).exp2();
        Int::from(scaled.round() as i64) << exponent as u32 >> PRECISION
    }

    pub(super) fn raster(&self) -> ScreenRaster {
        let size = self.screen.size.map(f64::from);
        let least_dot = (size[0] * size[1] / MOST_DOTS).sqrt().log2().ceil().max(0.0);
        // A sum of zooms may miss a whole number by a rounding error.
        let level = (least_dot - self.zoom - 1e-9).ceil().max(0.0) as u32;
        let dot = (self.zoom + f64::from(level)).exp2();
        let [(x, width, left), (y, height, top)] = [0, 1].map(|axis| {
            let edge = (&self.centre[axis] - self.length_of((size[axis] / 2.0).floor())) >> level;
            let hidden = (edge.low_bits(PLACES).to_f64() / f64::from(1 << PLACES) * dot).round();
            let dots = ((size[axis] + hidden) / dot).ceil() as i64;
            (edge >> PLACES << level, Int::from(dots) << level, -hidden)
        });
        ScreenRaster { area: Rect::new(x, y, width, height), level, dot, offset: [left, top] }
    }

    /// Whether `rect` is in view, clear of the dots that the screen's edges cut.
    pub(super) fn shows(&self, rect: &Rect) -> bool {
        let ScreenRaster { area, level, .. } = self.raster();
        let dot = Int::pow2(level);
        area.encloses(&rect.grown(&dot, &dot))
    }

    /// Moves right and down by so many pixels.
    pub(super) fn pan(&mut self, pixels: [f64; 2]) {
        self.centre = [0, 1].map(|axis| &self.centre[axis] + self.length_of(pixels[axis]));
    }

    /// Doubles the size of things so many times. The point that is `at` so many pixels from the
    /// middle of the screen stays where it is.
    pub(super) fn zoom(&mut self, doublings: f64, at: [f64; 2]) {
        self.pan(at);
        self.zoom = (self.zoom + doublings).clamp(FARTHEST, self.zooms().1);
        self.pan(at.map(|pixels| -pixels));
    }

    /// Shows all of `rect`, with some room to grow, at a scale that keeps cells sharp.
    pub(super) fn fit(&mut self, rect: &Rect) {
        let zoom_for = |pixels: u16, cells: &Int| {
            (f64::from(pixels) - 4.0).max(1.0).log2() - log2(&(cells + (cells >> 3) + 2))
        };
        let [across, down] = self.screen.size;
        let zoom = zoom_for(across, rect.width()).min(zoom_for(down, rect.height()));
        let is_in_pixels = self.screen.has_any_scale && zoom > 0.0;
        let sharp = if is_in_pixels { zoom.exp2().floor().log2() } else { zoom.floor() };
        (self.centre, self.zoom) = (middle(rect), sharp.min(self.easy_zoom()));
    }

    /// Keeps the middle of `rect` near that of the screen. A spaceship's box shifts back and forth
    /// with its phase, so small shifts are ignored and the view never moves backward.
    pub(super) fn follow(&mut self, rect: &Rect) {
        let shorter_side = self.screen.size[0].min(self.screen.size[1]);
        let slack = self.length_of(f64::from(shorter_side / 8)).max(Int::from(2) << PLACES);
        for (centre, middle) in self.centre.iter_mut().zip(middle(rect)) {
            *centre = centre.clone().clamp(&middle - &slack, &middle + &slack);
        }
    }

    /// Goes to where the ship is at `generation`.
    pub(super) fn follow_ship(&mut self, ship: &Track, generation: &Int) {
        self.centre = middle(&ship.area);
        for (centre, (cells, per)) in self.centre.iter_mut().zip(ship.travel(generation)) {
            *centre += (cells << PLACES).div_mod_floor(&per).unwrap_or_default().0;
        }
    }

    /// The cell in the middle of the screen.
    pub(super) fn central_cell(&self) -> [Int; 2] {
        self.centre.each_ref().map(|at| at >> PLACES)
    }
}
