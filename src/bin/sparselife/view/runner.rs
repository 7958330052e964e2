//! Runs the editor on a thread of its own, and its long jobs on others.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{mem, thread};

use sparselife::editor::{Command, Editor, Frame, Outcome, Reply};

use crate::failure::{Failure, Result, Status};

/// What the editor sends to its listener.
pub enum Event {
    Frame(Box<Frame>),
    /// To the command of this number.
    Reply(u64, sparselife::Result<Reply>),
    /// There is another listener now.
    Replaced,
}

/// Something to do on the editor's thread, which has the editor and its listener.
type Task = Box<dyn FnOnce(&mut Editor, &mut Sender<Event>) + Send>;

/// A handle on the thread, which ends when the last is dropped.
#[derive(Clone)]
pub struct Runner {
    tasks: Sender<Task>,
    is_waiting: Arc<AtomicBool>,
}

impl Runner {
    pub fn start(editor: Editor) -> Result<Self> {
        let ((tasks, inbox), is_waiting) = (mpsc::channel(), editor.waiting_flag());
        thread::Builder::new().spawn(move || run(editor, &inbox))?;
        Ok(Self { tasks, is_waiting })
    }

    /// Sends the events from now on to `listener`.
    pub fn attach(&self, listener: Sender<Event>) -> Result<()> {
        let task: Task = Box::new(|_, old| _ = mem::replace(old, listener).send(Event::Replaced));
        self.post(task, true)
    }

    pub fn send(&self, number: u64, command: Command) -> Result<()> {
        let is_urgent = !matches!(command, Command::NextFrame);
        let task = move |editor: &mut Editor, listener: &mut Sender<Event>| {
            let listener = listener.clone();
            // A listener that has gone needs no answer.
            let answer = move |reply| _ = listener.send(Event::Reply(number, reply));
            match editor.handle(number, command) {
                Ok(Outcome::Done(reply)) => answer(Ok(reply)),
                Ok(Outcome::Pending(job)) => drop(thread::spawn(move || answer(job()))),
                Err(error) => answer(Err(error)),
            }
        };
        self.post(Box::new(task), is_urgent)
    }

    /// Waits for the editor to answer `question`.
    pub fn ask<T: Send + 'static>(&self, question: fn(&mut Editor) -> T) -> Result<T> {
        let (answer, answered) = mpsc::channel();
        self.post(Box::new(move |editor, _| _ = answer.send(question(editor))), true)?;
        answered.recv().map_err(|_| stopped())
    }

    /// An error if the thread has died.
    pub fn check(&self) -> Result<()> {
        self.post(Box::new(|_, _| {}), false)
    }

    fn post(&self, task: Task, is_urgent: bool) -> Result<()> {
        self.tasks.send(task).map_err(|_| stopped())?;
        self.is_waiting.fetch_or(is_urgent, Ordering::SeqCst);
        Ok(())
    }
}

fn stopped() -> Failure {
    Failure::new(Status::Failed, "the engine stopped unexpectedly")
}

fn run(mut editor: Editor, inbox: &Receiver<Task>) {
    let (mut listener, is_waiting) = (mpsc::channel().0, editor.waiting_flag());
    loop {
        let first = match inbox.recv_timeout(editor.idle_time().unwrap_or(Duration::MAX)) {
            Err(RecvTimeoutError::Disconnected) => return,
            task => task.ok(),
        };
        // Cleared before the rest are read, so that none waits unseen behind a slow step.
        is_waiting.store(false, Ordering::SeqCst);
        first.into_iter().chain(inbox.try_iter()).for_each(|task| task(&mut editor, &mut listener));
        editor.turn(&mut |frame| _ = listener.send(Event::Frame(frame.into())));
    }
}
