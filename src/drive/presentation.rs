//! What this machine may show of its match, given that some of it is only predicted.
//!
//! Movement and kicks are shown at once. Goals, fouls, knockouts and the result are shown only once they
//! are confirmed, so they are never taken back.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::modes::viewer::FrameChange;
use super::{Machine, Pads, SessionHealth};
use crate::net::{Activity, SeatSet};
use crate::roster::{Billing, Roster};
use crate::sim::{Cue, Event, EventKind, Phase, Seat, Setup, State, TICKS_PER_SECOND, Tick};
use crate::snapshot::{PlayedTick, Snapshot};

/// The ticks that are kept: the deepest rollback, plus the most that one slow frame can play.
const KEPT_TICKS: usize = 256;
/// An event that a rollback moves by up to this many ticks still counts as the same event.
pub(super) const SAME_EVENT_TICKS: u32 = 12;
/// A confirmed event older than this is not shown, so that someone who joins late does not hear
/// every earlier goal at once.
const NEWS_TICKS: u32 = 2 * TICKS_PER_SECOND;

/// The match as this machine shows it. It exists from the first tick that there is to show.
#[derive(Resource)]
pub struct Presentation {
    /// Which of this machine's matches it is. See [`Node::matches`](crate::net::Node::matches).
    pub number: u32,
    /// The match's setup.
    pub setup: Setup,
    /// Who holds each seat.
    pub roster: Roster,
    /// The teams' names and the players' looks. A replay has none.
    pub billing: Billing,
    /// The seats played from here, in the lobby's order of the people.
    pub local: Vec<Seat>,
    /// The seats whose inputs have lately been too late to count.
    pub late: SeatSet,
    /// The newest confirmed state that has been shown. The scoreboard reads this.
    pub confirmed: State,
    /// What is new on this frame. Each event is here once, however often its tick is played.
    pub events: Vec<Event>,
    /// What this frame's ticks meant for a time trial.
    pub cues: Vec<Cue>,
    /// The depth of this frame's deepest rollback, in ticks.
    pub rollback: u32,
    /// How this frame follows from the last, if time is not simply running forward at true speed.
    pub playback: Option<FrameChange>,

    /// Consecutive ticks, the newest last.
    ticks: VecDeque<PlayedTick>,
    /// The earliest tick played on this frame.
    played_from: Option<Tick>,
    /// The recent predicted events, so that a rollback does not repeat their sounds.
    shown: Vec<ShownEvent>,
}

/// A predicted event that has already been put in [`Presentation::events`].
struct ShownEvent {
    tick: Tick,
    event: Event,
    /// A rollback has undone it, and it has not happened again since.
    is_undone: bool,
}

/// Whether this event is too big to take back, should the prediction turn out wrong.
pub(super) fn must_be_confirmed(event: &Event) -> bool {
    use EventKind::{Concession, FinalWhistle, Foul, Goal, GoldenGoal, Knockout};
    matches!(
        event.kind(),
        Goal | Foul | Knockout | GoldenGoal | Concession | FinalWhistle
    )
}

impl Presentation {
    fn new(number: u32, setup: Setup, start: Snapshot) -> Self {
        Self {
            number,
            setup,
            roster: Roster::default(),
            local: Vec::new(),
            late: SeatSet::default(),
            confirmed: start.state,
            events: Vec::new(),
            billing: Billing::default(),
            cues: Vec::new(),
            rollback: 0,
            playback: None,
            ticks: VecDeque::from([PlayedTick::at(start)]),
            played_from: None,
            shown: Vec::new(),
        }
    }

    /// For play that is not one of the room's matches, such as a replay or a time trial.
    pub(super) fn detached(setup: Setup, roster: Roster, start: Snapshot) -> Self {
        Self {
            roster,
            ..Self::new(0, setup, start)
        }
    }

    /// Forgets what was new on the last frame.
    pub(super) fn start_frame(&mut self) {
        self.events.clear();
        self.cues.clear();
        self.rollback = 0;
    }

    /// Adds a tick that no rollback can change, and passes on all that happened on it.
    pub(super) fn push_confirmed(&mut self, played: PlayedTick) {
        self.events.extend(&played.events);
        self.cues.extend(played.events.cue());
        self.confirmed = played.after.state;
        self.push(played);
    }

    /// The newest state, which may be a prediction.
    pub fn state(&self) -> &State {
        &self.newest().state
    }

    /// How `tick` was last played, if it is recent.
    pub fn played(&self, tick: Tick) -> Option<&PlayedTick> {
        let first = self.ticks[0].after.state.tick;
        self.ticks.get(tick.0.checked_sub(first.0)? as usize)
    }

    /// The phase to show. Play goes on until a goal or a whistle is confirmed.
    pub fn phase(&self) -> Phase {
        match self.state().phase() {
            Phase::Goal | Phase::Foul | Phase::Over => self.confirmed.phase(),
            phase => phase,
        }
    }

    pub(super) fn newest(&self) -> &Snapshot {
        &self.ticks[self.ticks.len() - 1].after
    }

    /// Adds a tick that has been played, in place of any earlier playing of it and those after.
    pub(super) fn push(&mut self, played: PlayedTick) {
        let tick = played.after.state.tick;
        let undone = (self.state().tick.0 + 1).saturating_sub(tick.0);
        self.rollback = self.rollback.max(undone);
        self.ticks
            .truncate(self.ticks.len().saturating_sub(undone as usize));
        if self.ticks.len() == KEPT_TICKS {
            self.ticks.pop_front();
        }
        self.ticks.push_back(played);
        self.played_from = Some(self.played_from.map_or(tick, |from| from.min(tick)));
    }

    /// Goes on from `snapshot`, which need not follow what was shown.
    pub(super) fn jump_to(&mut self, snapshot: Snapshot) {
        self.ticks = VecDeque::from([PlayedTick::at(snapshot)]);
        self.played_from = Some(Tick(snapshot.state.tick.0 + 1));
    }

    /// Adds the events of this frame's ticks to `events`, except those shown before a rollback.
    fn show_predicted_events(&mut self) {
        let Some(from) = self.played_from.take() else {
            return;
        };
        for shown in &mut self.shown {
            shown.is_undone |= shown.tick >= from;
        }
        let played = self.ticks.iter().filter(|s| s.after.state.tick >= from);
        for (tick, events) in played.map(|s| (s.after.state.tick, &s.events)) {
            for &event in events.iter().filter(|event| !must_be_confirmed(event)) {
                let earlier = self.shown.iter().position(|shown| {
                    shown.is_undone
                        && (shown.event.kind(), shown.event.actor())
                            == (event.kind(), event.actor())
                        && shown.tick.0.abs_diff(tick.0) <= SAME_EVENT_TICKS
                });
                match earlier {
                    Some(index) => _ = self.shown.remove(index),
                    None => self.events.push(event),
                }
                self.shown.push(ShownEvent {
                    tick,
                    event,
                    is_undone: false,
                });
            }
        }
        let oldest = self.state().tick.0.saturating_sub(KEPT_TICKS as u32);
        self.shown.retain(|shown| shown.tick.0 >= oldest);
    }
}

/// Makes a [`Presentation`] for each new match, and starts its frame.
pub(super) fn open(world: &mut World) {
    let machine = world.resource::<Machine>();
    let Some(game) = machine.current() else {
        return;
    };
    let number = machine.matches();
    let (roster, late) = (game.history().roster(), game.late_seats());
    let mut local = Vec::from_iter(game.own_seats().iter());
    local.sort_by_key(|&seat| {
        let name = roster.occupant(seat).person().map(|person| &person.name);
        (machine.lobby().choices().iter()).position(|choice| Some(&choice.name) == name)
    });

    let last = world.get_resource::<Presentation>();
    let is_stale = last.is_none_or(|it| it.roster != *roster || it.number != number);
    let roster = is_stale.then(|| roster.clone());
    if last.is_none_or(|presentation| presentation.number != number) {
        if game.activity() == Activity::CatchingUp {
            world.remove_resource::<Presentation>();
            return;
        }
        let history = game.history();
        world.insert_resource(Presentation {
            billing: game.fixture().billing.clone(),
            ..Presentation::new(number, history.setup().clone(), *history.head())
        });
        world.insert_resource(SessionHealth::default());
        world.resource_mut::<Pads>().begin_match();
    }
    let mut presentation = world.resource_mut::<Presentation>();
    if let Some(roster) = roster {
        presentation.roster = roster;
    }
    (presentation.local, presentation.late) = (local, late);
    presentation.start_frame();
}

pub(super) fn refresh(machine: Res<Machine>, mut presentation: If<ResMut<Presentation>>) {
    presentation.show_predicted_events();
    let Some(history) = machine.current().map(|game| game.history()) else {
        return;
    };
    // A spectator's picture runs a little behind its log.
    let is_behind = presentation.state().tick < history.end().tick;
    let confirmed = *if is_behind {
        presentation.state()
    } else {
        history.state()
    };
    let since =
        (presentation.confirmed.tick).max(Tick(confirmed.tick.0.saturating_sub(NEWS_TICKS)));
    let news = history.events_after(since).iter();
    let news = news.take_while(|(tick, _)| *tick <= confirmed.tick);
    presentation
        .events
        .extend(news.map(|&(_, event)| event).filter(must_be_confirmed));
    presentation.confirmed = confirmed;
}
