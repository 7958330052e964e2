//! Reads the name of a rule, and finds its table and its colours if files give them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, iter};

use super::Rule;
use super::notation::{self, States};
use super::table::{self, Colours, RuleFile, RuleTable};
use crate::error::{Error, Result, Setting, printable};
use crate::limits::Budget;

/// Lists folders of `.rule` files, in the way that `PATH` does.
const FOLDERS_VARIABLE: &str = "SPARSELIFE_RULES";

/// Where the rules are that come with Golly.
const GOLLYS_FOLDERS: &[&str] = match () {
    _ if cfg!(target_os = "macos") => &["/Applications/Golly/Rules"],
    _ if cfg!(unix) => &["/usr/local/share/golly/Rules", "/usr/share/golly/Rules"],
    _ => &[],
};

/// Where Golly keeps a user's own rules: a variable, and the folders below its value.
const USERS_FOLDERS: (&str, &[&str]) = match () {
    _ if cfg!(windows) => ("APPDATA", &["Golly\\Rules"]),
    _ if cfg!(target_os = "macos") => ("HOME", &["Library/Application Support/Golly/Rules"]),
    _ => ("HOME", &[".golly/Rules", ".local/share/golly/Rules"]),
};

/// Reads rules as [`str::parse`] does, and also rule tables and History rules with their marks.
///
/// A name stands for the file `NAME.rule`, `NAME.table` or `NAME.tree`. That is sought in each
/// [folder](Self::folder) in turn, then in those that the environment variable `SPARSELIFE_RULES`
/// lists, and then where Golly keeps its rules.
///
/// ```
/// use sparselife::{Rule, RuleReader};
///
/// assert_eq!("LifeHistory".parse::<Rule>()?, Rule::life());
/// let reader = RuleReader::new().folder("my-rules").marks(true);
/// assert_eq!(reader.parse("LifeHistory")?.state_count(), 7);
/// assert!(reader.parse("Missing").unwrap_err().to_string().contains("my-rules"));
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RuleReader {
    folders: Vec<PathBuf>,
    marks: bool,
    /// The rules in the pattern's own file or archive, from the nearest to the pattern.
    pub(crate) attached: Vec<Arc<RuleFile>>,
    /// The folder of the pattern's file.
    pub(crate) pattern_folder: Option<PathBuf>,
    /// A table is slow to read, and the patterns of a collection often share one.
    last_table: Arc<Mutex<Option<Rule>>>,
}

impl RuleReader {
    /// With no folders of its own, and without marks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks for `.rule` files in this folder, after those given before it.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Whether a History rule has all its seven states. If not, it is the two-state rule underneath.
    pub fn marks(mut self, marks: bool) -> Self {
        self.marks = marks;
        self
    }

    /// The rule that `text` names, with its board.
    pub fn parse(&self, text: &str) -> Result<Rule> {
        let budget = Budget::unlimited();
        self.parse_in_file(text, &budget).map(|(rule, _)| self.coloured(rule, &budget))
    }

    /// Whether a table could give `text` a meaning, or another meaning.
    pub(crate) fn may_name_table(text: &str) -> bool {
        let name = text.split_once(':').map_or(text, |(name, _)| name).trim();
        RuleFile::is_name(name) && !notation::is_fixed(name)
    }

    /// The rule, and the states to expect in a file that names it.
    pub(crate) fn parse_in_file(&self, text: &str, budget: &Budget) -> Result<(Rule, States)> {
        notation::on_board(text, |name| {
            let known = match notation::without_files(name) {
                Ok((rule, States::History)) if self.marks => Ok((rule.with_marks(), States::All)),
                known => known,
            };
            if known.is_ok() && !Self::may_name_table(name) {
                return known;
            }
            // Golly has Life as a table too, which must not replace ours.
            let is_two_state = known.as_ref().is_ok_and(|(rule, _)| !rule.has_states());
            let name = name.replace('/', "_");
            for file in self.files(&name, known.is_err(), budget) {
                let file = file?;
                if file.is_meant_to_have_transitions() && !(is_two_state && is_gollys(&file)) {
                    let rule = self.rule_of(&file, budget)?;
                    return Ok((rule.clone(), States::of(&rule)));
                }
            }
            match known {
                Ok((rule, states)) => Ok((self.coloured_as(&name, rule, budget), states)),
                Err(error) if error.setting() == Some(Setting::RuleFolder) => {
                    Err(self.not_found(&name))
                }
                error => error,
            }
        })
    }

    fn rule_of(&self, file: &RuleFile, budget: &Budget) -> Result<Rule> {
        let mut last = self.last_table.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same =
            |table: &RuleTable| table.text == file.text && table.is_standard == is_gollys(file);
        let mut rule = match last.take().filter(|rule| rule.as_table().is_some_and(is_same)) {
            Some(rule) => rule,
            None => Rule::of_table(file, is_gollys(file), budget)?,
        };
        *last = Some(rule.clone());
        // `Worm-1` and `Worm-2` take their colours from `Worm-shared`, if they have none.
        if let Some((family, _)) = file.name.rsplit_once('-').filter(|_| rule.colours.is_empty()) {
            let shared = format!("{family}-shared");
            let shared = self.files(&shared, true, budget).flatten().next();
            shared.iter().for_each(|file| rule.colours = Colours::read(file, rule.state_count()));
        }
        Ok(rule)
    }

    /// The rule with the colours of a file that gives nothing else, such as `345_2_4.rule`.
    pub(crate) fn coloured(&self, rule: Rule, budget: &Budget) -> Rule {
        let name = notation::name(&rule).replace('/', "_");
        self.coloured_as(&name, rule, budget)
    }

    fn coloured_as(&self, name: &str, rule: Rule, budget: &Budget) -> Rule {
        let files = self.files(name, false, budget).flatten();
        let colours = files
            .take_while(|file| rule.table().is_none() || rule.table() != Some(&file.text))
            .filter(|file| !file.is_meant_to_have_transitions())
            .map(|file| Colours::read(&file, rule.state_count()))
            .find(|colours| !colours.is_empty());
        Rule { colours: colours.unwrap_or_else(|| rule.colours.clone()), ..rule }
    }

    /// The folders to search in turn, with `None` for the pattern's own file.
    fn search_path(&self, with_gollys: bool) -> Vec<Option<PathBuf>> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let mut later: Vec<PathBuf> = self.pattern_folder.iter().cloned().collect();
        // Where there is no environment, as on WebAssembly, `split_paths` panics.
        if let Some(listed) = variable(FOLDERS_VARIABLE) {
            later.extend(env::split_paths(&listed).filter(|folder| folder != Path::new("")));
        }
        if let Some(home) = variable(USERS_FOLDERS.0) {
            later.extend(USERS_FOLDERS.1.iter().map(|folder| Path::new(&home).join(folder)));
        }
        later.extend(GOLLYS_FOLDERS.iter().filter(|_| with_gollys).map(PathBuf::from));
        let given = self.folders.iter().cloned().map(Some);
        given.chain(iter::once(None)).chain(later.into_iter().map(Some)).collect()
    }

    /// The files of this name, in the order in which they count. A name that `is_unknown` is also
    /// sought among Golly's own files, and in any letter case.
    fn files(
        &self,
        name: &str,
        is_unknown: bool,
        budget: &Budget,
    ) -> impl Iterator<Item = Result<Arc<RuleFile>>> {
        let load = |path: PathBuf| {
            let file = File::open(&path).map_err(Error::from);
            let file = file.and_then(|mut file| RuleFile::read(&path, &mut file, budget));
            file.map(Arc::new).map_err(|error| error.in_file(&path))
        };
        let folders = self.search_path(is_unknown).into_iter().filter(|_| RuleFile::is_name(name));
        folders.flat_map(move |folder| -> Vec<_> {
            let is_named = |file: &&Arc<RuleFile>| file.name.eq_ignore_ascii_case(name);
            match folder {
                Some(folder) => paths_in(&folder, name, is_unknown).into_iter().map(load).collect(),
                None => self.attached.iter().filter(is_named).cloned().map(Ok).collect(),
            }
        })
    }

    fn not_found(&self, name: &str) -> Error {
        let shown = self.search_path(true).into_iter().filter_map(|folder| match folder {
            Some(folder) if folder == Path::new("") => Some(".".into()),
            Some(folder) => Some(printable(&folder.to_string_lossy())),
            None => self.attached.first().map(|_| "the pattern's own file".into()),
        });
        let message = format!(
            "{}, and no table {name}.rule is in {}: name the folder that has it, or list that in \
             {FOLDERS_VARIABLE}",
            notation::unknown(name),
            shown.reduce(|all, next| all + ", " + &next).unwrap_or("reach".into())
        );
        Error::unsupported(message).avoided_by(Setting::RuleFolder)
    }
}

/// The files in `folder` for the rule `name`.
fn paths_in(folder: &Path, name: &str, in_any_case: bool) -> Vec<PathBuf> {
    let names = RuleFile::EXTENSIONS.map(|extension| format!("{name}.{extension}"));
    let mut paths: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
    if in_any_case && !paths.iter().any(|path| path.is_file()) {
        let listed = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
        let alike = listed
            .map(|entry| entry.file_name())
            .filter(|file| names.iter().any(|name| file.eq_ignore_ascii_case(name)));
        paths = alike.min().into_iter().map(|file| folder.join(file)).collect();
    }
    paths.retain(|path| path.is_file());
    paths
}

fn is_gollys(file: &RuleFile) -> bool {
    let folder = file.path.as_deref().and_then(Path::parent);
    GOLLYS_FOLDERS.iter().any(|gollys| folder == Some(Path::new(gollys)))
}

impl Rule {
    /// The rule that the text of one of Golly's `.rule` files defines, on the infinite board.
    /// [`RuleReader`] finds such a file by the rule's name.
    ///
    /// ```
    /// use sparselife::Rule;
    ///
    /// let rule = Rule::from_table(
    ///     "@RULE Fuse
    ///      @TABLE
    ///      n_states:3
    ///      neighborhood:vonNeumann
    ///      symmetries:rotate4
    ///      1,2,0,1,0,2",
    /// )?;
    /// assert_eq!((rule.to_string(), rule.state_count()), ("Fuse".into(), 3));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn from_table(text: &str) -> Result<Self> {
        let is_standard = text == table::WIREWORLD;
        Self::of_table(&RuleFile::from_text(text, 1)?, is_standard, &Budget::unlimited())
    }
}
