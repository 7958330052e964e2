//! The output that streams a GIF.
//!
//! The picture's area is fixed by its first frame, so the run is computed twice. The first pass looks
//! only at bounding boxes. If it runs out of time, the camera later zooms out as it needs to.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use sparselife::{Animation, Camera, Int, Pattern, Picture, Recording, Universe};

use super::args::{SaveArgs, TimeArgs};
use super::plan::Plan;
use super::sink::Sink;
use super::target::Target;
use super::writer::{Visit, Writer};
use crate::failure::{Failure, Result, Status};
use crate::output::console;
use crate::output::numbers::abridged;
use crate::output::progress::Progress;

/// The length that is suggested in place of an absurd one.
const SUGGESTED_FRAMES: i64 = 1000;
/// The first pass of a run without end covers this many frames, or lasts this long.
const OPENING_FRAMES: i64 = 256;
const OPENING_TIME: Duration = Duration::from_millis(250);

pub struct Gif {
    target: Target,
    picture: Picture,
    /// The generations between frames.
    stride: Int,
    frames: i64,
    /// The open file, and the generation of its latest frame. A failure leaves `None`, so that a
    /// broken file is never put in place.
    recording: Option<(Animation<Box<dyn Sink>>, Int)>,
}

impl Gif {
    pub fn new(target: Target, args: &SaveArgs, time: &TimeArgs, plan: &Plan) -> Result<Self> {
        let stride = plan.every.clone().unwrap_or(1.into());
        if let Some(end) = &plan.end {
            refuse_absurd_length(&(end - &plan.start), &stride)?;
        }
        let picture = time.fps.into_iter().fold(args.picture(), Picture::frame_rate);
        Ok(Self { target, picture, stride, frames: 0, recording: None })
    }

    /// A camera that has seen the run from `first`, or as much of it as there is time for.
    fn first_pass(&self, first: Pattern, plan: &Plan) -> Result<Camera> {
        let end = plan.end.clone().unwrap_or(first.generation() + &self.stride * OPENING_FRAMES);
        let share = plan.time_limit.map(|limit| limit / 3);
        let allowed = share.into_iter().chain(plan.end.is_none().then_some(OPENING_TIME)).min();
        let began = Instant::now();
        let mut progress = Progress::new(first.generation(), Some(&end));
        let mut observe = |universe: &Universe| {
            progress.update(universe);
            let is_late = allowed.is_some_and(|allowed| began.elapsed() >= allowed);
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let recording = Recording::new(&end - first.generation())
            .every(&self.stride)
            .picture(self.picture.clone())
            .camera(plan.camera.clone())
            .drop_ships(plan.drops_ships)
            .options(plan.options.clone());
        Ok(recording.first_pass(&first, &mut observe)?)
    }
}

fn refuse_absurd_length(generations: &Int, stride: &Int) -> Result<()> {
    let steps = |of: &Int| (generations + of - 1).div_mod_floor(of).unwrap_or_default().0;
    if steps(stride) <= Recording::MOST_FRAMES {
        return Ok(());
    }
    let [frames, most] = [steps(stride) + 1, Recording::MOST_FRAMES.into()].map(|n| abridged(&n));
    let least = steps(&SUGGESTED_FRAMES.into());
    let zeros = (least - 1).to_string().len();
    let every = if zeros <= 4 { format!("1{}", "0".repeat(zeros)) } else { format!("1e{zeros}") };
    let message = format!(
        "the GIF would have {frames} frames, and the limit is {most}: take fewer, as with --every {every}"
    );
    Err(Failure::new(Status::Failed, message))
}

impl Writer for Gif {
    fn next_visit(&self, _now: &Int) -> Option<Int> {
        self.recording.as_ref().map(|(_, last)| last + &self.stride)
    }

    fn visit(&mut self, visit: &Visit) -> Result<()> {
        let now = visit.universe.generation().clone();
        let is_due = |last: &Int| now >= last + &self.stride || visit.is_report && now > *last;
        if self.frames == 0 {
            self.frames = 1;
            let camera = self.first_pass(visit.universe.snapshot()?, visit.plan)?;
            let sink = self.target.sink(visit.plan.end.as_ref().unwrap_or(&now))?;
            self.recording = Some((self.picture.animate(visit.snapshot()?, camera, sink)?, now));
        } else if let Some((mut animation, last)) = self.recording.take_if(|(_, last)| is_due(last))
        {
            if self.frames > Recording::MOST_FRAMES {
                console::warning(format_args!(
                    "the GIF is full, and ends at generation {}: --every makes it reach further",
                    abridged(&last)
                ));
                return animation.finish()?.close(true);
            }
            animation.add_frame(visit.snapshot()?)?;
            (self.recording, self.frames) = (Some((animation, now)), self.frames + 1);
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.recording.take().map_or(Ok(()), |(animation, _)| animation.finish()?.close(true))
    }
}
