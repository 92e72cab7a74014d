//! What is on screen: the match, the last goal again, or the teams lined up behind the lobby.

use bevy::prelude::*;

use super::slow_motion::SlowMotion;
use crate::drive::{AppMode, Machine, Presentation};
use crate::replay::metres;
use crate::roster::{Billing, Occupant, Roster};
use crate::sim::{Options, Phase, Row, Seat, Setup, State, Team};
use crate::view::palette::Strip;
use crate::view::{Preferences, Venue, palette};

/// What the rest of the view draws.
#[derive(Resource)]
pub struct Stage {
    /// Whether this is a goal being shown again.
    pub is_replay: bool,
    pub(in crate::view) setup: Setup,
    pub(in crate::view) roster: Roster,
    pub(in crate::view) billing: Billing,
    pub(in crate::view) state: State,
    pub(in crate::view) row: Row,
    pub(in crate::view) venue: Venue,
    /// Whether the player has asked for less motion.
    pub(in crate::view) is_calm: bool,
    /// The seats played from here.
    pub(in crate::view) local: Vec<Seat>,
    /// The seats whose connections are too slow for their inputs to count.
    pub(in crate::view) late: Vec<Seat>,
    /// The seats whose chat and calls are not shown.
    pub(in crate::view) muted: Vec<Seat>,
    /// Whether the match is only scenery behind the title.
    pub(in crate::view) is_behind_title: bool,
    /// Whether names, gauges and markers are drawn.
    pub(in crate::view) marks_people: bool,
    /// The team whose goal has been confirmed, until the kick-off.
    pub(in crate::view) scorers: Option<Team>,
    /// How roused the crowd is, from 0 to 1.
    pub(in crate::view) excitement: f32,
    /// Whether the picture has jumped, so that nothing should be eased from the last frame.
    pub(in crate::view) is_cut: bool,
    /// The time that drives idle animation, such as the crowd's.
    pub(in crate::view) seconds: f32,
    /// The seconds of play since the last frame, which in the viewer may be many or none.
    pub(in crate::view) elapsed: f32,
}

impl Default for Stage {
    fn default() -> Self {
        let setup = Setup::new(Options::default(), 0).expect("the default options are valid");
        Self {
            is_replay: false,
            state: State::new(&setup),
            setup,
            roster: Roster::default(),
            billing: Billing::default(),
            row: Row::default(),
            venue: Venue::Stadium,
            is_calm: false,
            local: Vec::new(),
            late: Vec::new(),
            muted: Vec::new(),
            is_behind_title: false,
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
    pub(in crate::view) fn strip(&self, team: Team) -> Strip {
        palette::strip(self.roster.kits[team.index()])
    }

    /// Which of the people here holds `seat`.
    pub(in crate::view) fn person(&self, seat: Seat) -> Option<usize> {
        let person = self.local.iter().position(|&local| local == seat);
        person.filter(|_| self.marks_people)
    }

    /// How high `team`'s fans are jumping, from 0 to 1.
    pub(in crate::view) fn joy_of(&self, team: Team) -> f32 {
        match self.scorers {
            _ if self.is_calm => 0.0,
            Some(scorers) => f32::from(scorers == team),
            None => 0.08 + 0.5 * self.excitement,
        }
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

pub(in crate::view) fn set(
    mut stage: ResMut<Stage>,
    (machine, presentation): (Option<Res<Machine>>, Option<Res<Presentation>>),
    (slow_motion, preferences, time): (Res<SlowMotion>, Res<Preferences>, Res<Time>),
    mode: Res<bevy::prelude::State<AppMode>>,
) {
    let stage = &mut *stage;
    let again = slow_motion.showing();
    let was_replay = std::mem::replace(&mut stage.is_replay, again.is_some());
    stage.is_cut =
        was_replay != stage.is_replay || presentation.as_ref().is_some_and(Res::is_added);
    stage.is_cut |= slow_motion.is_cut();
    stage.is_calm = preferences.is_calm;
    stage.seconds = time.elapsed_secs_wrapped();
    let frame = presentation.as_ref().and_then(|it| it.playback);
    stage.is_cut |= frame.is_some_and(|frame| frame.is_cut);
    stage.elapsed = frame.map_or(time.delta_secs(), |frame| frame.seconds);
    stage.is_behind_title = **mode == AppMode::Title;
    stage.marks_people = !stage.is_behind_title && presentation.is_some() && again.is_none();
    stage.scorers = None;

    if let Some(presentation) = &presentation {
        if presentation.is_added()
            || stage.setup != presentation.setup
            || stage.roster != presentation.roster
        {
            (stage.setup, stage.roster) = (presentation.setup.clone(), presentation.roster.clone());
            stage.billing.clone_from(&presentation.billing);
        }
        stage.local.clone_from(&presentation.local);
        let is_here = |seat: &Seat| {
            let is_present = matches!(presentation.roster.occupant(*seat), Occupant::Present(_));
            is_present || presentation.local.contains(seat)
        };
        stage.late = presentation.late.iter().filter(is_here).collect();
        stage.state = *again.unwrap_or(presentation.state());
        stage.row = presentation
            .played(presentation.state().tick)
            .map_or(default(), |played| played.row);
        stage.scorers = match presentation.phase() {
            _ if stage.is_replay => None,
            Phase::Goal if presentation.confirmed.ball.position.x > default() => Some(Team::Home),
            Phase::Goal => Some(Team::Away),
            Phase::Over => match presentation.confirmed.run(&presentation.setup) {
                Some(run) => run.time().map(|_| Team::Home),
                None => presentation.confirmed.winner(),
            },
            Phase::KickOff | Phase::Play | Phase::Foul => None,
        };
    } else if let Some(line_up) = machine.and_then(|it| it.lobby().line_up()) {
        stage.state = State::new(&line_up.setup);
        (stage.setup, stage.roster, stage.billing) =
            (line_up.setup, line_up.roster, line_up.billing);
    }

    stage.venue = Venue::of(&stage.setup, stage.billing.round, preferences.venue);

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
