//! The outputs of a run: the options that ask for them, the kind of each, and what they have in common.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sparselife::{Format, Int, Rect, Universe};

use super::pictures::{PictureArgs, PictureFormat};
use super::plan::Plan;
use super::snapshots::Snapshots;
use super::target::{Target, is_device, is_stdout};
use crate::failure::{Failure, Result, Status};
use crate::{console, values};

#[derive(clap::Args)]
#[command(next_help_heading = "Saving")]
pub struct OutputArgs {
    /// Save in the format of the extension; `-` is standard output, and `{gen}` the generation.
    /// Repeatable
    #[arg(short, long = "output", value_name = "PATH", value_hint = clap::ValueHint::FilePath)]
    pub outputs: Vec<PathBuf>,

    /// The format for `-o -` [default: rle] or for an unusual extension
    #[arg(long, value_name = "F", value_parser = Kind::parser(), ignore_case = true)]
    format: Option<Kind>,

    /// Save this rectangle in place of the bounding box. The run is not affected
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::rectangle, allow_hyphen_values = true)]
    pub crop: Option<Rect>,

    #[command(flatten)]
    pub pictures: PictureArgs,
}

impl OutputArgs {
    pub fn uses_stdout(&self) -> bool {
        self.outputs.iter().chain(&self.pictures.plot).any(|path| is_stdout(path))
    }

    /// The kind of each output. `--format` is for those whose name does not tell, or for the only one.
    fn kinds(&self) -> Result<Vec<Kind>> {
        let is_alone = self.outputs.len() == 1;
        let kind_of = |path: &PathBuf| match (Kind::from_path(path), self.format) {
            (Some(named), Some(given)) if is_alone || given.shares_extension_with(named) => {
                Ok(given)
            }
            (Some(kind), _) | (None, Some(kind)) => Ok(kind),
            (None, None) if is_stdout(path) || is_device(path) => Ok(Kind::Pattern(Format::Rle)),
            (None, None) => Err(unknown_extension(path)),
        };
        self.outputs.iter().map(kind_of).collect()
    }
}

fn unknown_extension(path: &Path) -> Failure {
    let path_text = path.display();
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        let example = path.join("result.rle");
        let message = format!("{path_text} is a folder: name a file, like {}", example.display());
        return Failure::new(Status::Failed, message);
    }
    let names: Vec<_> = Kind::all().map(Kind::name).collect();
    Failure::new(Status::Usage, format_args!("{path_text}: the extension names no format"))
        .with_note("use one such as .rle, .mc, .cells, .lif, .json, .png, .svg or .gif")
        .with_note(format_args!("or give --format with one of {}", names.join(", ")))
}

/// What an output holds.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Pattern(Format),
    Picture(PictureFormat),
}

impl Kind {
    fn all() -> impl Iterator<Item = Self> {
        Format::ALL.iter().copied().map(Self::Pattern).chain(PictureFormat::ALL.map(Self::Picture))
    }

    fn name(self) -> String {
        match self {
            Self::Pattern(format) => format.to_string(),
            Self::Picture(format) => format.name().to_owned(),
        }
    }

    fn from_path(path: &Path) -> Option<Self> {
        let picture = PictureFormat::from_path(path).map(Self::Picture);
        Format::from_path(path).map(Self::Pattern).or(picture)
    }

    fn open(self, target: Target, args: &OutputArgs, plan: &Plan) -> Result<Box<dyn Output>> {
        Ok(match self {
            Self::Pattern(format) => Box::new(Snapshots::new(target, format, args.crop.clone())),
            Self::Picture(format) => {
                args.pictures.open(format, target, args.crop.as_ref(), plan)?
            }
        })
    }

    fn shares_extension_with(self, other: Self) -> bool {
        self == Self::Pattern(Format::Life105) && other == Self::Pattern(Format::Life106)
    }

    /// Takes a kind's name, or an extension that stands for it.
    fn parser() -> impl TypedValueParser<Value = Self> {
        static NAMES: LazyLock<Vec<String>> =
            LazyLock::new(|| Kind::all().map(Kind::name).collect());
        let extensions = ["mc", "lif", "json"].map(|alias| PossibleValue::new(alias).hide(true));
        let names = NAMES.iter().map(|name| PossibleValue::new(name.as_str())).chain(extensions);
        PossibleValuesParser::new(names).try_map(|name| {
            let named = Self::all().find(|kind| kind.name().eq_ignore_ascii_case(&name));
            named
                .or_else(|| Self::from_path(&Path::new("file").with_extension(name)))
                .ok_or("no such format")
        })
    }
}

/// Something that a run writes. Whatever can be found wrong with it is found when it is made.
pub trait Output {
    /// A generation after `now` that this output must see, although no report may be due there.
    fn next_visit(&self, _now: &Int) -> Option<Int> {
        None
    }

    /// Called at the start and wherever the run stops, be it for this output or for another. The
    /// last generation is always a report; a run that is cut short may visit it twice.
    fn visit(&mut self, universe: &Universe, is_report: bool) -> Result<()>;

    /// Called once at the end, however early that comes.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

/// All the outputs of a run. A failure of one does not keep the others from being written.
pub struct Outputs {
    all: Vec<Box<dyn Output>>,
    snapshot_files: Vec<(Target, Format)>,
    is_cropped: bool,
}

impl Outputs {
    /// Finds any output that cannot be written, and touches none.
    pub fn open(args: &OutputArgs, plan: &Plan) -> Result<Self> {
        if args.outputs.is_empty() && (args.format.is_some() || args.crop.is_some()) {
            console::warning(
                "--format and --crop are for saving: add `-o FILE`, or `-o -` to print",
            );
        }
        let (mut all, mut snapshot_files, mut pictures) = (Vec::new(), Vec::new(), Vec::new());
        for (path, kind) in args.outputs.iter().zip(args.kinds()?) {
            let target = Target::open(path, plan)?;
            all.push(kind.open(target.clone(), args, plan)?);
            if let (Kind::Pattern(format), false) = (kind, is_stdout(path) || is_device(path)) {
                snapshot_files.push((target, format));
            } else if let Kind::Picture(format) = kind {
                pictures.push(format);
            }
        }
        all.extend(args.pictures.open_plot(plan)?);
        args.pictures.warn_if_unused(&pictures);
        Ok(Self { all, snapshot_files, is_cropped: args.crop.is_some() })
    }

    pub fn next_visit(&self, now: &Int) -> Option<Int> {
        self.all.iter().filter_map(|output| output.next_visit(now)).min()
    }

    pub fn visit(&mut self, universe: &Universe, is_report: bool) -> Result<()> {
        Failure::gravest(self.all.iter_mut().map(|output| output.visit(universe, is_report)))
    }

    pub fn finish(&mut self) -> Result<()> {
        Failure::gravest(self.all.iter_mut().map(|output| output.finish()))
    }

    /// The `-o` paths that save patterns to disk, as they were typed.
    pub fn snapshot_files(&self) -> impl Iterator<Item = (&Path, Format)> {
        self.snapshot_files.iter().map(|(target, format)| (target.typed(), *format))
    }

    /// A file that keeps everything about the report at `generation`.
    pub fn resumable(&self, generation: &Int) -> Option<PathBuf> {
        let keeps_all =
            |format| !self.is_cropped && matches!(format, Format::Rle | Format::Macrocell);
        self.snapshot_files.iter().find(|(_, format)| keeps_all(*format))?.0.file(generation)
    }
}
