//! The output that saves a PNG or an SVG at each report.

use sparselife::{Picture, Universe};

use super::PictureFormat;
use super::sink::Sink;
use crate::failure::Result;
use crate::run::outputs::Output;
use crate::run::target::Target;

pub struct Still {
    pub target: Target,
    pub picture: Picture,
    pub format: PictureFormat,
}

impl Output for Still {
    fn visit(&mut self, universe: &Universe, is_report: bool) -> Result<()> {
        if !is_report {
            return Ok(());
        }
        let snapshot = universe.snapshot()?;
        let mut sink = Sink::open(self.target.file(snapshot.generation()))?;
        if self.format == PictureFormat::Png {
            self.picture.write_png(&snapshot, &mut sink)?;
        } else {
            self.picture.write_svg(&snapshot, &mut sink)?;
        }
        sink.commit()
    }
}
