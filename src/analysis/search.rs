//! The schedule of the search: one long run, and when it stops to ask each question.
//!
//! | Question | When |
//! | --- | --- |
//! | Is it back, or gone? | At every look |
//! | Has it settled? | As soon as the population repeats, and in each round |
//! | Does a source make it grow? | In each round, if it has grown |
//!
//! A round is held whenever the generation has doubled, and at the end of the budget. Effort is
//! counted in generations and cells, never in time, so the same budget of generations gives the same
//! answer on every machine. The [`scout`] can only make a period known sooner.

use super::log::RunLog;
use super::probe::{self, Outcome};
use super::recurrence::{FIRST_STRIDE, Recurrence};
use super::report::Finding;
use super::subject::{LONGEST_LIST, Snapshot, Subject, unless_late};
use super::survey::{FIRST_SPAN, Survey};
use super::{census, growth, lifespan, periodic, scout};
use crate::error::Result;
use crate::int::Int;
use crate::ships::{Motion, common_period, population_at};

/// The generation of the first round. Running this far costs about as much as one survey.
const FIRST_ROUND: u64 = 1024;
/// A survey may step this many cells for each generation that the pattern has run,
const SURVEYED_CELLS_PER_GENERATION: u64 = 16;
/// and this many times fewer if the population gives no sign of settling.
const UNPROMISING_DISCOUNT: u64 = 16;
/// The last round has no later one to make up for it. It surveys periods up to this at least,
const LAST_SPAN: u64 = 64;
/// and gets the effort of the next power of two, up to this many generations.
const LAST_EFFORT: u64 = 1 << 20;
/// A round follows the population for half of the pattern's age, but at most this many times the
/// square root of it, so that it does not come to cost more than all the looks.
const WATCHED_PER_ROOT: u64 = 256;
/// Separate objects that are periodic from the start count as one oscillator or ship if they
/// repeat together within this many generations.
const LONGEST_JOINT_PERIOD: u64 = 10_000;
/// Once a jump to the end of the budget has found nothing, periods up to this are still sought.
const LONGEST_PERIOD_AFTER_JUMP: u64 = 1 << 28;

/// How far to search, and what to report.
#[derive(Clone, Copy)]
pub(super) struct Request {
    /// In generations.
    pub(super) budget: u64,
    /// The search also ends when a look finds more cells alive than this.
    pub(super) most_cells: u64,
    pub(super) lists_objects: bool,
}

/// Searches until there is an answer, the request's limits are reached, or the time is up.
pub(super) fn search(subject: &Subject, request: Request) -> Result<Finding> {
    if subject.population().is_zero() {
        return Ok(Finding::Empty);
    }
    let mut progress = Progress::default();
    match unless_late(answer(subject, request, &mut progress))? {
        Some(Answer::Periodic(motion)) => periodic::describe(subject, motion),
        Some(Answer::Other(finding)) => Ok(finding),
        _ if progress.lacked_memory => Err(subject.out_of_memory()),
        _ => Ok(Finding::Unknown { generations: progress.searched }),
    }
}

/// Tries the probes, and then the long run with the scout beside it.
fn answer(subject: &Subject, request: Request, progress: &mut Progress) -> Result<Answer> {
    let excluded = match probe::search(subject, request.budget)? {
        Outcome::Found(motion) => return Ok(Answer::Periodic(motion)),
        Outcome::Excluded(excluded) => excluded,
    };
    let mut run = |subject: &Subject| LongRun::new(subject, request, excluded, progress)?.run();
    match scout::beside(subject, excluded..request.budget, &mut run)? {
        Ok(answer) => Ok(answer),
        // This needs no survey, so no engine is loaded for one.
        Err(motion) if motion.period <= LONGEST_JOINT_PERIOD => Ok(Answer::Periodic(motion)),
        Err(motion) => {
            let run = unless_late(LongRun::new(subject, request, u64::MAX, progress))?;
            run.map_or(Ok(Answer::Periodic(motion)), |mut run| run.periodic(motion))
        }
    }
}

/// What there is to say if no answer is found.
#[derive(Default)]
struct Progress {
    searched: u64,
    /// Whether the pattern looked settled, and the memory limit kept the last survey from showing it.
    lacked_memory: bool,
}

/// How the long run ended.
enum Answer {
    Periodic(Motion),
    Other(Finding),
    Unknown,
}

struct LongRun<'a> {
    subject: &'a Subject,
    request: Request,
    log: RunLog<'a>,
    recurrence: Recurrence<'a>,
    /// A generation from which to jump far ahead of the log, and a generation by which two of its
    /// objects will have met.
    jump: Option<(Snapshot<'a>, u64)>,
    /// The greatest width plus height at any round so far.
    extent: u64,
    progress: &'a mut Progress,
}

/// What a round may spend.
#[derive(Clone, Copy)]
struct Effort {
    /// The longest period that a survey seeks.
    span: u64,
    /// The generations for which a growing population is followed.
    watched: u64,
}

impl<'a> LongRun<'a> {
    /// Periods up to `excluded` are not sought.
    fn new(
        subject: &'a Subject,
        request: Request,
        excluded: u64,
        progress: &'a mut Progress,
    ) -> Result<Self> {
        let (log, recurrence) = (RunLog::new(subject)?, Recurrence::new(subject, excluded));
        Ok(Self { subject, request, log, recurrence, jump: None, extent: 0, progress })
    }

    fn run(mut self) -> Result<Answer> {
        let (budget, mut next_round, mut next_survey) =
            (self.request.budget, FIRST_ROUND, 3 * FIRST_STRIDE);
        while self.log.generation < budget {
            if let Some(motion) = self.recurrence.look(&mut self.log, budget)? {
                return self.periodic(motion);
            }
            let generation = self.log.generation;
            self.progress.searched = self.progress.searched.max(generation);
            let answer = if self.log.population() > self.request.most_cells {
                Some(Answer::Unknown)
            } else if self.subject.boundary_count() == Int::from(self.log.population()) {
                let lifespan = lifespan::of_dead(&self.log, self.log.population())?;
                Some(Answer::Other(Finding::Dies { lifespan }))
            } else if generation == budget {
                None
            } else if generation >= next_round {
                next_round *= 2;
                self.round()?
            } else if generation >= next_survey && self.log.is_steady() {
                next_survey = generation + generation / 2;
                let now = self.log.snapshot()?;
                self.survey(&now, self.effort(&now).span)?
            } else {
                None
            };
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
        let now = self.log.snapshot()?;
        Ok(self.ask(&now)?.unwrap_or(Answer::Unknown))
    }

    fn effort(&self, now: &Snapshot) -> Effort {
        self.effort_at(now, self.log.generation)
    }

    fn effort_at(&self, now: &Snapshot, age: u64) -> Effort {
        let affordable =
            |age: u64| age.saturating_mul(SURVEYED_CELLS_PER_GENERATION) / now.population().max(1);
        if now.generation == self.request.budget {
            let age = age.next_power_of_two().clamp(2 * LAST_SPAN, LAST_EFFORT);
            return Effort { span: affordable(age).max(LAST_SPAN), watched: age };
        }
        let watched = (age / 2).min(WATCHED_PER_ROOT * age.isqrt());
        // At a longer range a generation of the run costs a good part of what one of a survey does.
        let span = match self.subject.rule().range() {
            1 => affordable(age).min(2 * age.isqrt()),
            range => affordable(age.saturating_mul(range as u64)).min(age / 4),
        };
        Effort { span, watched }
    }

    fn round(&mut self) -> Result<Option<Answer>> {
        let now = self.log.snapshot()?;
        let Effort { span, watched } = self.effort(&now);
        let is_promising = self.log.is_level() || self.log.is_steady();
        let survey_span = if is_promising { span } else { span / UNPROMISING_DISCOUNT };
        if (is_promising || survey_span >= FIRST_SPAN)
            && let Some(answer) = self.survey(&now, survey_span)?
        {
            return Ok(Some(answer));
        }
        // A large gun's growth can be lost in the swings of its population, but its box grows.
        let extent =
            now.cells.bounds().map_or(0, |all| (all.width() + all.height()).saturating_u64());
        let has_grown = extent > self.extent || self.log.is_rising();
        self.extent = self.extent.max(extent);
        if has_grown && let Some(finding) = growth::search(&now, watched, span)? {
            return Ok(Some(Answer::Other(finding)));
        }
        self.jump_ahead()
    }

    /// Asks both costly questions.
    fn ask(&mut self, now: &Snapshot<'a>) -> Result<Option<Answer>> {
        let Effort { span, watched } = self.effort(now);
        match self.survey(now, span)? {
            None => Ok(growth::search(now, watched, span)?.map(Answer::Other)),
            answer => Ok(answer),
        }
    }

    /// Makes the jump, if it leads well beyond the log, and asks there.
    fn jump_ahead(&mut self) -> Result<Option<Answer>> {
        let (age, budget) = (self.log.generation, self.request.budget);
        let Some((from, to)) = self.jump.take().filter(|&(_, to)| to.min(budget) > 2 * age) else {
            return Ok(None);
        };
        let now = from.after(to.min(budget) - from.generation)?;
        // The next jump is this, unless the survey finds another long wait.
        self.jump = Some((now.clone(), now.generation + 2 * age));
        let answer = self.ask(&now)?;
        self.progress.searched = now.generation;
        if answer.is_none() && now.generation == budget {
            let motion =
                self.recurrence.seek(&mut self.log, budget.min(LONGEST_PERIOD_AFTER_JUMP))?;
            return Ok(Some(motion.map_or(Answer::Unknown, Answer::Periodic)));
        }
        Ok(answer)
    }

    /// Answers if the pattern has settled by `now`.
    fn survey(&mut self, now: &Snapshot<'a>, span: u64) -> Result<Option<Answer>> {
        let (population, survey) = (now.population(), Survey::of(now, span)?);
        let is_cut_short = |survey: &Survey| {
            survey.span < span.min(LAST_SPAN)
                && survey.is_longest_that_fits(population)
                && survey.next_encounter.is_none()
                && 2 * survey.active.len() as u64 <= population
        };
        self.progress.lacked_memory = population <= LONGEST_LIST
            && (self.log.is_steady() || self.log.is_nearly_constant())
            && survey.as_ref().map_or(!Survey::fits(self.subject, population), is_cut_short);
        let Some(survey) = survey else { return Ok(None) };
        if survey.is_settled {
            self.progress.lacked_memory = false;
            return self.settled(&survey).map(Some);
        }
        // Nothing happens until two objects meet, however long that takes.
        if let Some(encounter) = survey.next_encounter.filter(|_| survey.active.is_empty())
            && self.jump.as_ref().is_none_or(|(from, _)| from.generation <= now.generation)
        {
            self.jump = Some((now.clone(), encounter.max(2 * now.generation)));
        }
        Ok(None)
    }

    /// What to say of a pattern that has settled.
    fn settled(&mut self, survey: &Survey) -> Result<Answer> {
        let (objects, lifespan) = (&survey.objects, lifespan::of_settled(&self.log, survey)?);
        if lifespan > self.request.budget {
            self.progress.searched = self.request.budget;
            return Ok(Answer::Unknown);
        }
        let boundaries = self.subject.boundary_count().saturating_u64();
        let population = population_at(objects, lifespan) - boundaries;
        let Some(first) = objects.first().filter(|_| population > 0) else {
            return Ok(Answer::Other(Finding::Dies { lifespan }));
        };
        if lifespan == 0
            && objects.iter().all(|object| object.velocity() == first.velocity())
            && is_one_object(survey)
            && let Some(motion) = self.recurrence.seek(&mut self.log, common_period(objects))?
        {
            return Ok(Answer::Periodic(motion));
        }
        let census = census::of(survey)?;
        let objects =
            self.request.lists_objects.then(|| census::placed(survey, lifespan)).transpose()?;
        Ok(Answer::Other(Finding::Settles { lifespan, population, census, objects }))
    }

    /// What to say of a pattern that is back. After a long period it may be a mere collection.
    fn periodic(&mut self, motion: Motion) -> Result<Answer> {
        let start = self.subject.at_start();
        if motion.period > LONGEST_JOINT_PERIOD
            && let span = self.effort_at(&start, motion.period).span
            && let Some(survey) = unless_late(Survey::if_settled(&start, span))?.flatten()
            && !is_one_object(&survey)
        {
            return self.settled(&survey);
        }
        Ok(Answer::Periodic(motion))
    }
}

/// Whether objects that repeat together count as one oscillator or ship.
fn is_one_object(survey: &Survey) -> bool {
    let period = common_period(&survey.objects);
    period <= LONGEST_JOINT_PERIOD
        || survey.objects.iter().any(|object| object.motion.period == period)
}
