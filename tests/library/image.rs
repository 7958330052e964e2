//! Decodes pictures, for the tests of both the library and the binary.

use std::collections::BTreeSet;
use std::io::Cursor;

use sparselife::Pattern;

pub type Points = BTreeSet<(i64, i64)>;

pub struct Image {
    pub width: usize,
    pub height: usize,
    /// Red, green and blue, in reading order.
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    pub fn png(bytes: &[u8]) -> Self {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut data).unwrap();
        let pixels = data.as_chunks().0.to_vec();
        Self { width: info.width as usize, height: info.height as usize, pixels }
    }

    /// Each frame as it is seen, with its delay.
    pub fn gif(bytes: &[u8]) -> Vec<(Self, u16)> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(bytes).unwrap();
        let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
        let (mut pixels, mut frames) = (vec![[0; 3]; width * height], Vec::new());
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
            for (at, &[red, green, blue, alpha]) in frame.buffer.as_chunks().0.iter().enumerate() {
                if alpha > 0 {
                    pixels[(top + at / across) * width + left + at % across] = [red, green, blue];
                }
            }
            frames.push((Self { width, height, pixels: pixels.clone() }, frame.delay));
        }
        frames
    }

    pub fn points(&self, wanted: impl Fn([u8; 3]) -> bool) -> Points {
        let all = (0..).zip(&self.pixels).filter(|(_, pixel)| wanted(**pixel));
        all.map(|(at, _)| (at % self.width as i64, at / self.width as i64)).collect()
    }

    /// The live pixels of the dark theme, however faint their shade.
    pub fn lit(&self) -> Points {
        self.points(|[.., blue]| blue > 128)
    }
}

pub fn points_of(pattern: &Pattern) -> Points {
    pattern.cells().map(|(x, y)| (x.try_into().unwrap(), y.try_into().unwrap())).collect()
}
