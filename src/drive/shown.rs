//! What this machine may show of its match, given that some of it is only predicted.
//!
//! Movement and kicks are shown at once. Goals, knockouts and the result are shown only once they
//! are confirmed, so they are never taken back.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{Health, Machine, Sideshow};
use crate::net::{Activity, Moment, Stepped};
use crate::replay::Roster;
use crate::sim::{Cue, Event, EventKind, Phase, Seat, Setup, State, TICKS_PER_SECOND, Tick};

/// The ticks that are kept: the deepest rollback, plus the most that one slow frame can play.
const KEPT_TICKS: usize = 64;
/// A rollback may move an event this far and it is still the same event.
pub(super) const SAME_EVENT_TICKS: u32 = 12;
/// A confirmed event older than this is not news, as to someone who has just joined.
const NEWS_TICKS: u32 = 2 * TICKS_PER_SECOND;

/// The match as this machine shows it. It exists from the first tick that there is to show.
#[derive(Resource)]
pub struct Shown {
    /// Which of this machine's matches it is. See [`Node::matches`](crate::net::Node::matches).
    pub number: u32,
    /// The match's setup.
    pub setup: Setup,
    /// Who holds each seat.
    pub roster: Roster,
    /// The seats played from here, in the order of the people's cards.
    pub local: Vec<Seat>,
    /// The newest confirmed state that has been shown. The scoreboard reads this.
    pub confirmed: State,
    /// What is new on this frame. Each event is here once, however often its tick is played.
    pub events: Vec<Event>,
    /// What this frame's ticks meant for a time trial.
    pub cues: Vec<Cue>,
    /// The most ticks that one rollback played again on this frame.
    pub rollback: u32,

    /// Consecutive ticks, the newest last.
    ticks: VecDeque<Stepped>,
    /// The earliest tick played on this frame.
    played_from: Option<Tick>,
    told: Vec<Told>,
}

/// A predicted event that has been passed on.
struct Told {
    tick: Tick,
    event: Event,
    /// A rollback has undone it, and it has not happened again since.
    is_undone: bool,
}

/// Whether a wrong guess at this event could not be smoothed away.
pub(super) fn must_be_confirmed(event: &Event) -> bool {
    use EventKind::{FinalWhistle, Goal, GoldenGoal, Knockout};
    matches!(event.kind(), Goal | Knockout | GoldenGoal | FinalWhistle)
}

impl Shown {
    fn new(number: u32, setup: Setup, start: Moment) -> Self {
        Self {
            number,
            setup,
            roster: Roster::default(),
            local: Vec::new(),
            confirmed: start.state,
            events: Vec::new(),
            cues: Vec::new(),
            rollback: 0,
            ticks: VecDeque::from([Stepped::at(start)]),
            played_from: None,
            told: Vec::new(),
        }
    }

    /// For a [`Sideshow`], which is none of this machine's matches.
    pub(super) fn apart(setup: Setup, roster: Roster, start: Moment) -> Self {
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
    pub(super) fn push_confirmed(&mut self, stepped: Stepped) {
        self.events.extend(&stepped.events);
        self.cues.extend(stepped.events.cue());
        self.confirmed = stepped.after.state;
        self.push(stepped);
    }

    /// The newest state, which may be a prediction.
    pub fn state(&self) -> &State {
        &self.newest().state
    }

    /// How `tick` was last played, if it is recent.
    pub fn stepped(&self, tick: Tick) -> Option<&Stepped> {
        let first = self.ticks[0].after.state.tick;
        self.ticks.get(tick.0.checked_sub(first.0)? as usize)
    }

    /// The phase to show. Play goes on until a goal or the whistle is confirmed.
    pub fn phase(&self) -> Phase {
        match self.state().phase() {
            Phase::Goal | Phase::Over => self.confirmed.phase(),
            phase => phase,
        }
    }

    pub(super) fn newest(&self) -> &Moment {
        &self.ticks[self.ticks.len() - 1].after
    }

    /// Adds a tick that has been played, in place of any earlier playing of it and those after.
    pub(super) fn push(&mut self, stepped: Stepped) {
        let tick = stepped.after.state.tick;
        let undone = (self.state().tick.0 + 1).saturating_sub(tick.0);
        self.rollback = self.rollback.max(undone);
        self.ticks
            .truncate(self.ticks.len().saturating_sub(undone as usize));
        if self.ticks.len() == KEPT_TICKS {
            self.ticks.pop_front();
        }
        self.ticks.push_back(stepped);
        self.played_from = Some(self.played_from.map_or(tick, |from| from.min(tick)));
    }

    /// Goes on from `moment`, which need not follow what was shown.
    pub(super) fn jump_to(&mut self, moment: Moment) {
        self.ticks = VecDeque::from([Stepped::at(moment)]);
        self.played_from = Some(Tick(moment.state.tick.0 + 1));
    }

    /// Passes on the events of this frame's ticks that were not passed on before.
    fn tell_predicted(&mut self) {
        let Some(from) = self.played_from.take() else {
            return;
        };
        for told in &mut self.told {
            told.is_undone |= told.tick >= from;
        }
        let played = self.ticks.iter().filter(|s| s.after.state.tick >= from);
        for (tick, events) in played.map(|s| (s.after.state.tick, &s.events)) {
            for &event in events.iter().filter(|event| !must_be_confirmed(event)) {
                let earlier = self.told.iter().position(|told| {
                    told.is_undone
                        && (told.event.kind(), told.event.actor()) == (event.kind(), event.actor())
                        && told.tick.0.abs_diff(tick.0) <= SAME_EVENT_TICKS
                });
                match earlier {
                    Some(index) => _ = self.told.remove(index),
                    None => self.events.push(event),
                }
                self.told.push(Told {
                    tick,
                    event,
                    is_undone: false,
                });
            }
        }
        let oldest = self.state().tick.0.saturating_sub(KEPT_TICKS as u32);
        self.told.retain(|told| told.tick.0 >= oldest);
    }
}

/// Makes a [`Shown`] for each new match, and starts its frame.
pub(super) fn open(world: &mut World) {
    let machine = world.resource::<Machine>();
    let Some(game) = machine.current() else {
        return;
    };
    if world.contains_resource::<Sideshow>() {
        return;
    }
    let number = machine.matches();
    let plan = game
        .session()
        .map_or(game.history().standing(), |s| s.plan());
    let mut local: Vec<_> = plan.roster.seats_of(machine.machine()).collect();
    local.retain(|_| !game.is_following());
    local.sort_by_key(|&seat| {
        let name = plan
            .roster
            .occupant(seat)
            .person()
            .map(|person| &person.name);
        (machine.lobby().cards().iter()).position(|card| Some(&card.name) == name)
    });

    let last = world.get_resource::<Shown>();
    let roster = last.is_none_or(|shown| shown.roster != plan.roster || shown.number != number);
    let roster = roster.then(|| plan.roster.clone());
    if last.is_none_or(|shown| shown.number != number) {
        if game.activity() == Activity::CatchingUp {
            world.remove_resource::<Shown>();
            return;
        }
        let history = game.history();
        world.insert_resource(Shown::new(number, history.setup().clone(), *history.head()));
        world.insert_resource(Health::default());
    }
    let mut shown = world.resource_mut::<Shown>();
    if let Some(roster) = roster {
        shown.roster = roster;
    }
    shown.local = local;
    shown.start_frame();
}

pub(super) fn refresh(machine: Res<Machine>, mut shown: If<ResMut<Shown>>) {
    shown.tell_predicted();
    let Some(history) = machine.current().map(|game| game.history()) else {
        return;
    };
    // A spectator's picture runs a little behind its log.
    let is_behind = shown.state().tick < history.end().tick;
    let confirmed = *if is_behind {
        shown.state()
    } else {
        history.state()
    };
    let since = (shown.confirmed.tick).max(Tick(confirmed.tick.0.saturating_sub(NEWS_TICKS)));
    let news = history.events_after(since).iter();
    let news = news.take_while(|(tick, _)| *tick <= confirmed.tick);
    shown
        .events
        .extend(news.map(|&(_, event)| event).filter(must_be_confirmed));
    shown.confirmed = confirmed;
}
