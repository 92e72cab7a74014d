//! Everything that the viewer shows about a replay as a whole. It is gathered by playing the replay
//! once.

use std::fmt::Display;

use crate::replay::{
    Audit, CHAT_CHARS, Link, LinkError, Maps, PlayError, Replay, Stats, Timeline, metres,
};
use crate::sim::{Contest, Cue, Event, State, TICKS_PER_SECOND, Team, Tick};

/// A goal is shown from this long before it until this long after.
const BUILD_UP_TICKS: u32 = 8 * TICKS_PER_SECOND;
const AFTERMATH_TICKS: u32 = 2 * TICKS_PER_SECOND;

/// A moment that is marked on the timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Highlight {
    /// A shot by this team.
    Shot(Team),
    /// A player was knocked out.
    Knockout,
    /// A time trial's checkpoint was passed.
    Checkpoint,
    /// The game was paused.
    Pause,
    /// Someone took over.
    Edit,
    /// A goal for this team.
    Goal(Team),
}

/// A replay, laid open.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// The state at any tick.
    pub timeline: Timeline,
    /// How it was made.
    pub audit: Audit,
    /// What everyone did.
    pub stats: Stats,
    /// Where they did it.
    pub maps: Maps,
    /// In order of tick.
    pub highlights: Vec<(Tick, Highlight)>,
    /// Each time that both teams could reach the ball as it was won or popped up, in order.
    pub contests: Vec<(Tick, Contest)>,
    /// Where the ball is at each tick from 0, in metres.
    pub ball_path: Vec<[f32; 3]>,
}

impl Analysis {
    /// Plays `replay` through once.
    ///
    /// # Errors
    /// As [`Replay::play`].
    pub fn new(replay: Replay) -> Result<Self, PlayError> {
        let (setup, audit) = (replay.setup().clone(), Audit::of(&replay));
        let (mut stats, mut maps) = (Stats::for_replay(&replay), Maps::default());
        let pauses = audit.pauses.iter().map(|it| (it.tick, Highlight::Pause));
        let edits = audit.edits.iter().map(|it| (it.tick, Highlight::Edit));
        let mut highlights = Vec::from_iter(pauses.chain(edits));
        let ball = |State { ball, .. }: &State| {
            [ball.position.x, ball.position.y, ball.height].map(metres)
        };
        let mut ball_path = vec![ball(&replay.first_state()); replay.start().index() + 1];
        let mut claimed = Vec::new();

        let timeline = Timeline::new(replay, |state, events| {
            stats.record(&setup, state, events);
            maps.record(&setup, state, events);
            ball_path.push(ball(state));
            let marked = events.iter().filter_map(|event| match *event {
                Event::Goal { team, .. } => Some(Highlight::Goal(team)),
                Event::Shot { seat, .. } => Some(Highlight::Shot(setup.team(seat))),
                Event::Knockout { .. } => Some(Highlight::Knockout),
                _ => None,
            });
            let is_split = |cue: &Cue| !matches!(cue, Cue::Miss | Cue::NewBall);
            let split = events.cue().filter(is_split).map(|_| Highlight::Checkpoint);
            highlights.extend(marked.chain(split).map(|it| (state.tick, it)));
            let is_claim = |event: &Event| {
                use Event::{Block, Possession, Save, Tie};
                matches!(event, Possession { .. } | Tie | Block { .. } | Save { .. })
            };
            claimed.extend(events.iter().any(is_claim).then_some(state.tick));
        })?;
        highlights.sort_unstable();

        let contest_at = |tick: Tick| {
            let row = &timeline.replay().rows()[tick.0 as usize - 1];
            let contest = Contest::on_step(&timeline.seek(Tick(tick.0 - 1)), &setup, row)?;
            contest.is_disputed(&setup).then_some((tick, contest))
        };
        Ok(Self {
            contests: claimed.into_iter().filter_map(contest_at).collect(),
            timeline,
            audit,
            stats,
            maps,
            highlights,
            ball_path,
        })
    }

    /// What is being studied.
    pub fn replay(&self) -> &Replay {
        self.timeline.replay()
    }

    /// The goal of a match that is being built up to, or celebrated, at `tick`.
    pub fn goal_near(&self, tick: Tick) -> Option<Tick> {
        let is_match = self.replay().setup().trial().is_none();
        let goals = (self.highlights.iter()).filter(|it| matches!(it.1, Highlight::Goal(_)));
        let is_near = |&goal: &Tick| Self::around_goal(goal).contains(&tick) && is_match;
        goals.map(|it| it.0).find(is_near)
    }

    /// The stretch that shows the goal at this tick.
    pub fn around_goal(goal: Tick) -> std::ops::RangeInclusive<Tick> {
        goal.before(BUILD_UP_TICKS)..=goal.after(AFTERMATH_TICKS)
    }

    /// A link to the goal at this tick, with as much of its build-up as fits a chat message.
    ///
    /// # Errors
    /// As [`Link::write`].
    pub fn link_to_goal(
        &self,
        goal: Tick,
        page: Option<impl Display>,
    ) -> Result<String, LinkError> {
        let (mut from, to) = Self::around_goal(goal).into_inner();
        loop {
            let part = self
                .replay()
                .stretch(from, to)
                .or(Err(LinkError::Damaged))?;
            let link = Link::write(&part, from, page.as_ref())?;
            from = from.after(TICKS_PER_SECOND);
            if link.len() <= CHAT_CHARS || from >= goal {
                return Ok(link);
            }
        }
    }

    /// The latest contested ball at `tick` or in the `ticks` before it.
    pub fn contest_before(&self, tick: Tick, ticks: u32) -> Option<&(Tick, Contest)> {
        let count = self.contests.partition_point(|&(at, _)| at <= tick);
        (self.contests[..count].last()).filter(|(at, _)| tick.0 - at.0 <= ticks)
    }
}
