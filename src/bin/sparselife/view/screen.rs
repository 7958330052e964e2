//! Takes over the terminal, and gives it back on every way out: a return, a panic or a signal.

use std::io::{self, BufWriter, Stdout};
use std::panic;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};

/// A frame reaches the terminal in one piece, so that it does not flicker.
const FRAME_BYTES: usize = 1 << 16;

pub struct Screen {
    pub terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
}

impl Screen {
    pub fn enter() -> io::Result<Self> {
        // The message of a panic would vanish with the alternate screen.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            give_back();
            report(info);
        }));
        #[cfg(unix)]
        give_back_on_fatal_signals()?;
        let out = BufWriter::with_capacity(FRAME_BYTES, io::stdout());
        let screen = Self { terminal: Terminal::new(CrosstermBackend::new(out))? };
        take_over()?;
        Ok(screen)
    }

    /// Stops the program as Ctrl-Z does elsewhere, until the shell resumes it.
    #[cfg(unix)]
    pub fn suspend(&mut self) -> io::Result<()> {
        give_back();
        signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
        take_over()?;
        self.repaint()
    }

    /// Forgets what is on the screen, so that the next frame is drawn in full.
    pub fn repaint(&mut self) -> io::Result<()> {
        let area = self.terminal.size()?.into();
        self.terminal.resize(area)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

fn take_over() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen)
}

/// Does nothing the second time. If it fails the terminal is gone, and there is nobody to tell.
fn give_back() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = terminal::disable_raw_mode();
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
    }
}

/// These get a thread, since after a hang-up the main one may never return from reading keys.
#[cfg(unix)]
fn give_back_on_fatal_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGQUIT};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGQUIT])?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            let _no_more_frames = io::stdout().lock();
            give_back();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}
