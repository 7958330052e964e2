//! Writes a scene as a PNG with a palette.

use std::io::{self, Write};

use png::{ColorType, Compression, Encoder, EncodingError, Filter};

use super::palette::Palette;
use super::scene::Scene;

pub(super) fn write(scene: &Scene, palette: &Palette, out: &mut dyn Write) -> io::Result<()> {
    let [width, height] = scene.layout.size.map(|side| side as u32);
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(palette.bytes());
    encoder.set_compression(Compression::Balanced);
    // PNG's filters subtract neighbouring pixels, which makes palette indices compress worse.
    encoder.set_filter(Filter::NoFilter);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&scene.pixels())?;
        writer.finish()
    });
    written.map_err(|error| match error {
        EncodingError::IoError(error) => error,
        error => io::Error::other(error),
    })
}
