//! What is on show: the match, the last goal again, or the teams lined up behind the lobby.

use bevy::prelude::*;

use super::Preferences;
use super::palette::{self, Strip};
use super::slow_motion::SlowMotion;
use crate::drive::{Backdrop, Machine, Shown, Viewer};
use crate::replay::{Roster, metres};
use crate::sim::{Options, Phase, Row, Seat, Setup, State, Team};

/// What the rest of the view draws.
#[derive(Resource)]
pub struct Stage {
    /// Whether this is a goal being shown again.
    pub is_replay: bool,
    pub(super) setup: Setup,
    pub(super) roster: Roster,
    pub(super) state: State,
    pub(super) row: Row,
    /// The seats played from here.
    pub(super) local: Vec<Seat>,
    /// The seats whose chat and calls are not shown.
    pub(super) muted: Vec<Seat>,
    /// Whether the match is only scenery behind the title.
    pub(super) is_backdrop: bool,
    /// Whether names, gauges and markers are drawn.
    pub(super) marks_people: bool,
    /// The team whose goal has been confirmed, until the kick-off.
    pub(super) scorers: Option<Team>,
    /// How roused the crowd is, from 0 to 1.
    pub(super) excitement: f32,
    /// Whether this frame does not follow on from the last.
    pub(super) is_cut: bool,
    /// A clock for what moves by itself.
    pub(super) seconds: f32,
    /// The seconds of play since the last frame, which in the viewer may be many or none.
    pub(super) elapsed: f32,
}

impl Default for Stage {
    fn default() -> Self {
        let setup = Setup::new(Options::default(), 0).expect("the default options are valid");
        Self {
            is_replay: false,
            state: State::new(&setup),
            setup,
            roster: Roster::default(),
            row: Row::default(),
            local: Vec::new(),
            muted: Vec::new(),
            is_backdrop: false,
            marks_people: false,
            scorers: None,
            excitement: 0.0,
            is_cut: true,
            seconds: 0.0,
            elapsed: 0.0,
        }
    }
}

impl Stage {
    pub(super) fn strip(&self, team: Team) -> Strip {
        palette::strip(self.roster.kits[team.index()])
    }

    /// Which of the people here holds `seat`.
    pub(super) fn person(&self, seat: Seat) -> Option<usize> {
        let person = self.local.iter().position(|&local| local == seat);
        person.filter(|_| self.marks_people)
    }

    /// How near the ball is to a goal, from 0 to 1.
    fn danger(&self) -> f32 {
        let distance = |team| {
            metres(
                self.state
                    .ball
                    .position
                    .distance(self.setup.pitch().goal_of(team)),
            )
        };
        (1.3 - distance(Team::Home).min(distance(Team::Away)) / 14.0).clamp(0.0, 1.0)
    }
}

pub(super) fn set(
    mut stage: ResMut<Stage>,
    (machine, shown, backdrop): (Res<Machine>, Option<Res<Shown>>, Option<Res<Backdrop>>),
    (slow_motion, preferences, time): (Res<SlowMotion>, Res<Preferences>, Res<Time>),
    viewer: Option<Res<Viewer>>,
) {
    let stage = &mut *stage;
    let again = slow_motion.showing();
    let was_replay = std::mem::replace(&mut stage.is_replay, again.is_some());
    stage.is_cut = was_replay != stage.is_replay || shown.as_ref().is_some_and(Res::is_added);
    stage.seconds = time.elapsed_secs_wrapped();
    let frame = viewer.map(|viewer| viewer.frame());
    stage.is_cut |= frame.is_some_and(|frame| frame.is_cut);
    stage.elapsed = frame.map_or(time.delta_secs(), |frame| frame.seconds);
    stage.is_backdrop = backdrop.is_some();
    stage.marks_people = backdrop.is_none() && shown.is_some() && again.is_none();
    stage.scorers = None;

    if let Some(shown) = &shown {
        if shown.is_added() || stage.setup != shown.setup || stage.roster != shown.roster {
            (stage.setup, stage.roster) = (shown.setup.clone(), shown.roster.clone());
        }
        stage.local.clone_from(&shown.local);
        stage.state = *again.unwrap_or(shown.state());
        stage.row = shown
            .stepped(shown.state().tick)
            .map_or(default(), |stepped| stepped.row);
        stage.scorers = match shown.phase() {
            _ if stage.is_replay => None,
            Phase::Goal if shown.confirmed.ball.position.x > default() => Some(Team::Home),
            Phase::Goal => Some(Team::Away),
            Phase::Over => match shown.confirmed.run(&shown.setup) {
                Some(run) => run.time().map(|_| Team::Home),
                None => shown.confirmed.leader(),
            },
            Phase::KickOff | Phase::Play => None,
        };
    } else if let Some(line_up) = machine.lobby().line_up() {
        stage.state = State::new(&line_up.setup);
        (stage.setup, stage.roster) = (line_up.setup, line_up.roster);
    }

    let others = stage
        .roster
        .present()
        .filter(|(seat, _)| !stage.local.contains(seat));
    let muted =
        others.filter(|(_, p)| preferences.mutes_all || preferences.muted.contains(&p.machine));
    stage.muted = muted.map(|(seat, _)| seat).collect();

    let roused = if stage.scorers.is_some() {
        1.0
    } else {
        0.65 * stage.danger()
    };
    stage
        .excitement
        .smooth_nudge(&roused, 2.5, time.delta_secs());
}
