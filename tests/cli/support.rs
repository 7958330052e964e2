//! Runs the binary in a folder of its own, and looks at what it did.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::{fs, thread};

use serde_json::Value;
use sparselife::{Int, Pattern, Universe};
use tempfile::TempDir;

/// An empty folder, which is both the working and the temporary one of the commands run in it.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn load(&self, name: &str) -> Pattern {
        Pattern::load(self.path(name)).unwrap()
    }

    /// Sorted, with hidden files too.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The binary with these arguments, which are split at spaces, and with its streams piped.
    pub fn command(&self, arguments: &str) -> Command {
        self.set_up(Command::new(env!("CARGO_BIN_EXE_sparselife")), arguments)
    }

    /// As [`Self::command`], in a shell that has first run `script`.
    #[cfg(unix)]
    pub fn command_after(&self, script: &str, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        let script = format!(r#"{script} && exec "$0" "$@""#);
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_sparselife")]);
        self.set_up(shell, arguments)
    }

    #[cfg(unix)]
    pub fn run_after(&self, script: &str, arguments: &str) -> Finished {
        self.command_after(script, arguments).output().unwrap().into()
    }

    fn set_up(&self, mut command: Command, arguments: &str) -> Command {
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.envs(["TMPDIR", "TMP"].map(|name| (name, self.0.path())));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Finished {
        let mut child = spawn(self.command(arguments));
        let mut stdin = child.stdin.take().unwrap();
        thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap().into()
        })
    }

    pub fn start(&self, arguments: &str) -> Running {
        Running::start(self.command(arguments))
    }
}

/// Now and then Wine fails to make a process, before any of the program has run. It is asked again.
fn spawn(mut command: Command) -> Child {
    const INTERNAL_ERROR: i32 = 1359;
    let again = |error: std::io::Error| {
        assert_eq!(error.raw_os_error(), Some(INTERNAL_ERROR), "{error}");
    };
    (0..3).find_map(|_| command.spawn().map_err(again).ok()).expect("a process can be started")
}

/// Runs a command that needs no files.
pub fn sparselife(arguments: &str) -> Finished {
    Folder::new().run(arguments)
}

/// A built-in pattern after this many generations, by the library.
pub fn advanced(name: &str, generations: impl Into<Int>) -> Pattern {
    let mut universe = Universe::new(Pattern::builtin(name).unwrap());
    universe.advance(generations).unwrap();
    universe.snapshot().unwrap()
}

#[derive(Debug)]
pub struct Finished {
    /// `None` if a signal killed it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Finished {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in {:?}", self.stderr);
        self
    }

    /// The last line of standard output.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.stdout.lines().last().expect(&self.stderr)).unwrap()
    }
}

/// A command that is still running. It is killed if the test ends first.
pub struct Running {
    pub child: Child,
    stdout: Option<BufReader<ChildStdout>>,
}

impl Running {
    pub fn start(command: Command) -> Self {
        let mut child = spawn(command);
        Self { stdout: child.stdout.take().map(BufReader::new), child }
    }

    /// Waits for the next line of standard output.
    pub fn line(&mut self) -> String {
        self.stdout.as_mut().unwrap().lines().next().expect("the output has ended").unwrap()
    }

    pub fn close_stdout(&mut self) {
        self.stdout = None;
    }

    pub fn finish(mut self) -> Finished {
        let (mut stdout, mut stderr) = (String::new(), String::new());
        if let Some(mut rest) = self.stdout.take() {
            rest.read_to_string(&mut stdout).unwrap();
        }
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        Finished { status: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
