//! What each command does.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Editor, PATIENCE, about};
use crate::edit::Edit;
use crate::editor::command::Command;
use crate::editor::files::{self, Output};
use crate::editor::playback::Speed;
use crate::editor::questions;
use crate::editor::reply::{Outcome, Reply};
use crate::editor::view::Tracking;
use crate::editor::web_page::lossless_format;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::geometry::Rect;
use crate::host::Instant;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::picture::{Camera, Picture};
use crate::recording::{object_near, track_of};
use crate::rule::RuleFile;
use crate::universe::Options;

/// A click counts for an object that is within so many pixels.
const CLICK_RADIUS: f64 = 16.0;

impl Editor {
    /// Carries out a command, to which the front has given this rising `number`, or 0 for none. After an error
    /// the board is as it was.
    pub fn handle(&mut self, number: u64, command: Command) -> Result<Outcome> {
        let mut reply = Reply::default();
        if let Command::NextFrame = command {
            self.wants_frame = true;
            return Ok(Outcome::Done(reply));
        }
        (self.has_changed, self.quiet_until) = (true, Instant::now());
        if number > 0 {
            self.handled = number;
        }
        let command = match command {
            Command::LandOrPlay if self.floating.is_some() => Command::Land,
            Command::LandOrPlay | Command::PlayOrPause => Command::Play(self.idle_time().is_none()),
            command => command,
        };
        if command.lands_floating_cells() {
            reply.warnings = self.land()?;
        }
        match command {
            // These have been dealt with above.
            Command::NextFrame | Command::Land | Command::LandOrPlay | Command::PlayOrPause => {}
            Command::Resize(screen) => {
                self.view.resize(screen);
                self.must_fit |= self.tracking == Tracking::Fit;
            }
            Command::Theme(theme) => self.theme = theme,
            Command::Pan(pixels) => self.steer(true).pan(pixels),
            Command::Zoom(doublings, at) => self.steer(false).zoom(doublings, at),
            Command::Show(rect) => {
                self.steer(true).fit(&rect);
                reply.places.push(rect);
            }
            Command::Track(tracking) => {
                self.must_fit |= tracking == Tracking::Fit;
                self.tracking = tracking;
            }
            Command::FollowShip => {
                let ship = track_of(&self.selected()?.pattern, &self.brief_options())?.map_err(
                    |report| {
                        Error::invalid(format!("select one whole spaceship to follow. {report}"))
                    },
                )?;
                (self.tracking, self.document.selection) = (Tracking::Ship(Box::new(ship)), None);
            }

            Command::Play(true) => self.playback.set_playing(true),
            Command::Play(false) => self.pause(),
            Command::Speed(speed) => self.playback.set_speed(speed),
            Command::Faster(doublings) => {
                self.playback.set_speed(Speed((self.playback.speed().0 + doublings).round()));
            }
            Command::Accelerate(accelerates) => {
                self.playback.accelerates = accelerates;
                self.playback.forget_doublings();
            }
            Command::Step(generations) => self.step(generations, &mut reply),
            Command::Strides(count) => {
                self.step(self.playback.speed().stride() * count, &mut reply)
            }
            Command::GoTo(generation) => self.go_to(generation, &mut reply),
            Command::Restart => {
                self.floating = None;
                self.playback.forget_doublings();
                self.go_to(self.document.first_generation().clone(), &mut reply);
            }

            Command::Draw(cell, state) => {
                self.stroke = None;
                let is_erasing = self.document.universe.state(&cell[0], &cell[1]) == state;
                let state = if is_erasing { 0 } else { state };
                self.document.paint(cell.clone(), state, true)?;
                self.steer(false);
                self.stroke = Some((cell, state));
            }
            Command::DrawTo(cell) => self.draw_to(cell)?,
            Command::Select(rect) => self.select(rect),
            Command::SelectAll => self.select(self.document.universe.bounds()),
            Command::SelectObject([x, y]) => {
                let raster = self.view.raster();
                let radius = Int::from((CLICK_RADIUS / raster.dot).ceil() as i64) << raster.level;
                self.select(object_near(&self.snapshot()?, &Rect::new(x, y, 1, 1), &radius));
            }
            Command::Clear => {
                let area = match self.floating.take() {
                    Some(floating) => floating.source,
                    None => Some(self.selection()?),
                };
                area.map(|area| self.edit(&[Edit::Erase(area.clone())], &area)).transpose()?;
            }
            Command::ClearOutside => {
                let (kept, all) = (self.selection()?, self.document.universe.bounds());
                all.map(|all| self.edit(&[Edit::Keep(kept)], &all)).transpose()?;
            }
            Command::Paste(bytes, at) => reply.warnings.extend(self.paste(&bytes, at)?),
            Command::Change(change) => {
                let changed = self.selected()?.changed(&change, &self.brief_options())?;
                if changed.source.is_some() {
                    self.pause();
                }
                self.floating = Some(changed);
            }
            Command::Blend(blend) => self.blend = blend,
            Command::Cancel => self.floating = None,
            Command::Rule(text) => {
                let rule = self.rule_named(&text)?;
                reply.warnings.extend(self.set_rule(rule)?);
            }
            Command::Undo if self.floating.is_some() => self.floating = None,
            Command::Undo | Command::Redo => {
                self.pause();
                (self.floating, self.stroke) = (None, None);
                if let Some((pattern, is_other)) =
                    self.document.undo(matches!(command, Command::Redo))?
                {
                    self.must_fit |= is_other || self.tracking == Tracking::Fit;
                    self.about = about(&pattern);
                }
            }

            Command::Analyze => {
                let pattern = self.selected_or_whole()?;
                return self.job(move |options| questions::analyze(&pattern, options));
            }
            Command::Find => {
                let (needle, board) = (self.selected()?.pattern, self.snapshot()?);
                self.pause();
                return self.job(move |options| questions::find(&needle, &board, options));
            }
            Command::Comments => reply.text = self.about.comments.join("\n"),
            Command::GiveUp => mem::take(&mut self.stops_jobs).store(true, Ordering::Relaxed),

            Command::New => {
                self.open(Pattern::default().with_rule(self.about.rule.clone())?)?;
            }
            Command::Open { file, keeps_marks, rule } => {
                let options =
                    rule.iter().fold(self.read_options(keeps_marks), |to, rule| to.rule_name(rule));
                let pattern = files::read(&file, &options)?;
                reply.warnings = pattern.warnings().to_vec();
                self.open(pattern)?;
            }
            Command::AddRule(name, file) => {
                let file =
                    RuleFile::read(name.as_ref(), &mut &file[..], &self.document.options.budget())?;
                self.rules.attached.insert(0, Arc::new(file));
            }
            Command::Save(output, is_selection) => {
                let part = is_selection.then(|| self.selection()).transpose()?;
                return self.save(self.snapshot()?, part, output);
            }
            Command::Saved(revision) => {
                self.document.is_unsaved &= revision != self.document.revision
            }
            Command::Copy => {
                let pattern = self.selected_or_whole()?;
                return self.job(move |options| files::bare_rle(&pattern, options));
            }
            Command::Backup => {
                let pattern =
                    self.document.last_edit().cloned().map_or_else(|| self.snapshot(), Ok)?;
                let format = lossless_format(&pattern);
                return self.save(pattern, None, Output::Pattern(format));
            }
            Command::Rle => return self.save(self.snapshot()?, None, Output::Pattern(Format::Rle)),
            Command::Gallery => {
                let picture = Picture::new().theme(self.theme).size(320, 200);
                return self.job(move |_| files::gallery(&picture));
            }
        }
        Ok(Outcome::Done(reply))
    }

    fn open(&mut self, pattern: Pattern) -> Result<()> {
        let tracking = if pattern.bounds().is_some() { Tracking::Fit } else { Tracking::Free };
        self.replace(pattern, true)?;
        self.pause();
        self.playback.forget_doublings();
        (self.tracking, self.must_fit) = (tracking, true);
        (self.floating, self.document.selection) = (None, None);
        Ok(())
    }

    /// Steps that come faster than they are run add up.
    fn step(&mut self, generations: Int, reply: &mut Reply) {
        let jump = self.playback.target.as_ref().filter(|_| !self.playback.is_playing);
        self.go_to(jump.unwrap_or(self.document.universe.generation()) + generations, reply);
    }

    fn go_to(&mut self, generation: Int, reply: &mut Reply) {
        let first = self.document.first_generation().clone();
        reply.text = generation.to_string();
        reply.warnings.extend((generation < first).then(|| {
            format!("the pattern starts at generation {first}, where it was opened or last edited")
        }));
        let was_idle = self.playback.target.is_none();
        self.pause();
        self.must_fit |= generation <= first && self.tracking == Tracking::Fit;
        self.playback.target = Some(generation.max(first));
        self.quiet_until = Instant::now() + PATIENCE;
        // A quick jump is over before the next command is carried out.
        if was_idle {
            self.work();
        }
    }

    fn job(
        &self,
        work: impl FnOnce(&Options) -> Result<Reply> + Send + 'static,
    ) -> Result<Outcome> {
        let options = self.job_options().cancel_flag(Arc::clone(&self.stops_jobs));
        Ok(Outcome::Pending(Box::new(move || work(&options))))
    }

    fn save(&self, pattern: Pattern, part: Option<Rect>, output: Output) -> Result<Outcome> {
        let (picture, text) = (Picture::new().theme(self.theme), self.revision().to_string());
        let following = match &self.tracking {
            Tracking::Ship(ship) => Camera::on_track((**ship).clone()),
            _ => Camera::following(),
        };
        self.job(move |options| {
            Ok(Reply { text, ..files::save(&pattern, part, &output, picture, following, options)? })
        })
    }
}
