//! The outputs of a run that are for looking at, and the options that shape them.

mod film;
mod plot;
mod sink;
mod still;

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sparselife::{Pattern, Picture, Rect, Theme};

use super::outputs::Output;
use super::plan::Plan;
use super::target::Target;
use crate::failure::{Failure, Result, Status};
use crate::{console, values};
use film::Film;
use plot::Plot;
use still::Still;

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures (.png, .svg, .gif) and charts")]
pub struct PictureArgs {
    /// Pixels a cell; 1 gives the exact bitmap [default: to suit the pattern]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    cell_size: Option<u32>,

    /// The size of the picture in pixels [default: at most 2048 a side, and 1024 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = image_size)]
    image_size: Option<(u32, u32)>,

    /// Draw lines between the cells [default: when a cell is 6 pixels or more]
    #[arg(long, overrides_with = "no_grid")]
    grid: bool,

    /// Draw no lines between the cells
    #[arg(long)]
    no_grid: bool,

    /// The colours [default: dark]
    #[arg(long, value_name = "T", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["dark", "light"]).try_map(|name| name.parse::<Theme>()))]
    theme: Option<Theme>,

    /// The frames a second of a GIF, up to 50 [default: 20]
    #[arg(long, value_name = "N", value_parser = frame_rate)]
    fps: Option<f64>,

    /// Move a GIF's camera with the pattern, in place of holding the whole run
    #[arg(long)]
    follow: bool,

    /// Save an SVG chart of population against generation
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::FilePath)]
    pub plot: Option<PathBuf>,

    /// Give the chart logarithmic axes
    #[arg(long, requires = "plot")]
    plot_log: bool,
}

/// For a command that saves a single generation.
pub fn hidden_if_about_time(option: clap::Arg) -> clap::Arg {
    let is_about_time = ["fps", "follow", "plot", "plot_log"].contains(&option.get_id().as_str());
    if is_about_time { option.hide(true) } else { option }
}

fn image_size(text: &str) -> Result<(u32, u32), String> {
    let size = Some(values::size(text)?).filter(|&(width, height)| width > 0 && height > 0);
    size.ok_or("give a size of at least 1x1".into())
}

fn frame_rate(text: &str) -> Result<f64, String> {
    let rate = text.parse().map_err(|_| "write a frame rate like 10 or 0.5")?;
    // The library knows the limits.
    let trial = Picture::new().frame_rate(rate).write_svg(&Pattern::default(), io::sink());
    trial.map(|()| rate).map_err(|error| error.to_string())
}

#[derive(Clone, Copy, PartialEq)]
pub enum PictureFormat {
    Png,
    Svg,
    Gif,
}

impl PictureFormat {
    pub const ALL: [Self; 3] = [Self::Png, Self::Svg, Self::Gif];

    pub fn name(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Gif => "gif",
        }
    }

    /// SVG is text, so `.gz` may follow it.
    pub fn from_path(path: &Path) -> Option<Self> {
        let is_compressed = sink::is_compressed(path);
        let name = if is_compressed { Path::new(path.file_stem()?) } else { path };
        let extension = name.extension().and_then(OsStr::to_str)?;
        let named =
            Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(extension));
        named.filter(|&format| format == Self::Svg || !is_compressed)
    }
}

impl PictureArgs {
    /// Whether any of the options was given that [`hidden_if_about_time`] hides.
    pub fn is_about_time(&self) -> bool {
        self.fps.is_some() || self.follow || self.plot.is_some()
    }

    /// The output for one `-o`.
    pub fn open(
        &self,
        format: PictureFormat,
        target: Target,
        crop: Option<&Rect>,
        plan: &Plan,
    ) -> Result<Box<dyn Output>> {
        let is_printed = target.file(&plan.start).is_none() && console::is_screen(&io::stdout());
        if is_printed && format != PictureFormat::Svg {
            let name = format.name();
            let advice =
                format!("a terminal cannot show a {name} file: pipe it, or use `-o FILE.{name}`");
            return Err(Failure::new(Status::Usage, advice));
        }
        let picture = self.picture(crop);
        if format == PictureFormat::Gif {
            return Ok(Box::new(Film::new(&target, picture, self.follow, crop.is_some(), plan)?));
        }
        // A size that no pattern could have is refused now, and not after the run.
        picture.write_svg(&Pattern::default(), io::sink())?;
        Ok(Box::new(Still { target, picture, format }))
    }

    /// The output for `--plot`.
    pub fn open_plot(&self, plan: &Plan) -> Result<Option<Box<dyn Output>>> {
        let Some(path) = &self.plot else { return Ok(None) };
        let is_misnamed =
            PictureFormat::from_path(path).is_some_and(|named| named != PictureFormat::Svg);
        if is_misnamed || sparselife::Format::from_path(path).is_some() {
            let advice = format!("{}: a chart is SVG: end its name in .svg", path.display());
            return Err(Failure::new(Status::Usage, advice));
        }
        let theme = self.theme.unwrap_or_default();
        Ok(Some(Box::new(Plot::new(Target::open(path, plan)?, theme, self.plot_log, plan))))
    }

    /// Warns of options that none of these outputs takes.
    pub fn warn_if_unused(&self, formats: &[PictureFormat]) {
        let shapes =
            self.cell_size.is_some() || self.image_size.is_some() || self.grid || self.no_grid;
        if formats.is_empty() && (shapes || self.theme.is_some() && self.plot.is_none()) {
            console::warning("the picture options need a picture: add `-o FILE.png`, .svg or .gif");
        }
        if !formats.contains(&PictureFormat::Gif) && (self.fps.is_some() || self.follow) {
            console::warning("--fps and --follow are for an animation: add `-o FILE.gif`");
        }
    }

    fn picture(&self, crop: Option<&Rect>) -> Picture {
        let mut picture = Picture::new().theme(self.theme.unwrap_or_default());
        if let Some(pixels) = self.cell_size {
            picture = picture.cell_size(pixels);
        }
        if let Some((width, height)) = self.image_size {
            picture = picture.size(width, height);
        }
        if self.grid || self.no_grid {
            picture = picture.grid(self.grid);
        }
        if let Some(rate) = self.fps {
            picture = picture.frame_rate(rate);
        }
        match crop {
            Some(rect) => picture.crop(rect.clone()),
            None => picture,
        }
    }
}
