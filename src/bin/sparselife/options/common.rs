//! The options that the commands share: the rule, the board, the engine and its limits.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use sparselife::{Board, Engine, InputFormat, Options, ReadOptions, RuleReader};

use super::values;
use crate::signals;

const BOARD: &str = "Rule and board";
const READING: &str = "Reading";
const ENGINE: &str = "Engine and limits";

#[derive(Clone, clap::Args)]
pub struct Common {
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,

    /// Read files as this format, whatever they look like, such as grid or coordinates
    #[arg(long, value_name = "F", help_heading = READING)]
    input_format: Option<InputFormat>,

    /// In a grid, these symbols are alive and all others dead
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, help_heading = READING)]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    alive: Option<String>,

    /// Use this rule, such as B36/S23. Without a `:` suffix it keeps the file's board
    #[arg(long, value_name = "R", value_parser = values::rule, help_heading = BOARD)]
    rule: Option<String>,

    /// Look for a rule's table, NAME.rule, in this folder first. Repeatable
    #[arg(long, value_name = "DIR", value_parser = values::folder, help_heading = BOARD)]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    rules: Vec<PathBuf>,

    /// Run a History rule, such as LifeHistory, with all its seven states
    #[arg(long, help_heading = BOARD)]
    marks: bool,

    /// Use a bounded board with dead cells all round
    #[arg(long, value_name = "WxH", value_parser = values::window, group = "board", help_heading = BOARD)]
    pub window: Option<Board>,

    /// Use a board that wraps
    #[arg(long, value_name = "WxH", value_parser = values::torus, group = "board", help_heading = BOARD)]
    torus: Option<Board>,

    /// Drop the file's bounds
    #[arg(long, group = "board", help_heading = BOARD)]
    infinite: bool,

    /// Use this engine. All give the same cells
    #[arg(long, value_name = "E", value_parser = values::engine(), ignore_case = true)]
    #[arg(default_value = "auto", help_heading = ENGINE)]
    pub engine: Engine,

    /// Use at most this many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::threads, help_heading = ENGINE)]
    #[arg(allow_negative_numbers = true)]
    threads: Option<usize>,

    /// Stay within this much memory, such as 512M or 4G [default: half of what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = values::memory, help_heading = ENGINE)]
    memory: Option<u64>,

    /// Stop after this long, such as 30s or 5m
    #[arg(long, value_name = "T", value_parser = values::duration, help_heading = ENGINE)]
    pub time_limit: Option<Duration>,
}

impl Common {
    /// The memory limit alone. A signal or the time limit ends a run, and must not end its save.
    pub fn file_limits(&self) -> Options {
        self.memory.map_or_else(Options::new, |bytes| Options::new().memory(bytes))
    }

    pub fn rule_reader(&self) -> RuleReader {
        self.rules.iter().fold(RuleReader::new().marks(self.marks), RuleReader::folder)
    }

    /// How to read, and the rule and board that were asked for.
    pub fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::new().limits(&self.file_limits()).rules(self.rule_reader());
        options = self.input_format.into_iter().fold(options, ReadOptions::format);
        options = self.alive.as_deref().into_iter().fold(options, ReadOptions::alive);
        options = self.rule.as_deref().into_iter().fold(options, ReadOptions::rule_name);
        let board = self.window.or(self.torus).or(self.infinite.then_some(Board::INFINITE));
        board.into_iter().fold(options, ReadOptions::board)
    }

    /// The same options, but for the board.
    pub fn on_infinite_board(&self) -> Self {
        Self { window: None, torus: None, infinite: true, ..self.clone() }
    }

    /// How many threads may work at once.
    pub fn threads(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.filter(|&threads| threads > 0).map_or(cores, |threads| threads.min(cores))
    }

    /// The engine and its limits. The time limit runs from this call, and from now on SIGINT,
    /// SIGTERM and SIGHUP cancel the work instead of ending the program.
    pub fn options(&self) -> Options {
        let options = self.file_limits().engine(self.engine).threads(self.threads.unwrap_or(0));
        let options = self.deadline().into_iter().fold(options, Options::deadline);
        options.cancel_flag(signals::stop_flag())
    }

    /// The end of the time limit, if that starts now.
    pub fn deadline(&self) -> Option<Instant> {
        self.time_limit.and_then(|limit| Instant::now().checked_add(limit))
    }
}
