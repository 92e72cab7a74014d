//! Getting from the lobby into a match: kicking one off, joining one that is on, or giving up.

use std::time::Duration;

use super::{Failure, LOBBY_SILENCE, Node};
use crate::net::wire::{MatchStatus, Role};
use crate::net::{Fixture, Match};
use crate::roster::{MachineId, Name};

/// How long a newcomer waits to hear from anyone in the room.
const JOIN_WAIT: Duration = Duration::from_secs(12);
/// How long a quick match waits for missing machines, and for those present to agree on a line-up.
const QUICK_ARRIVAL_WAIT: Duration = Duration::from_secs(8);
const QUICK_AGREEMENT_WAIT: Duration = Duration::from_secs(20);
/// How long a machine must be without a seat before it believes that the room is full.
const FULL_WAIT: Duration = Duration::from_millis(1500);

impl Node {
    /// Kicks off `fixture` without the lobby's agreement, so it should hold only this machine.
    pub fn kick_off(&mut self, fixture: Fixture) {
        self.enter(fixture, Match::kick_off);
    }

    pub(super) fn update_between_matches(&mut self) {
        let waited = self.now - self.admitted_at.unwrap_or(self.now);
        let is_late = self.has_start_deadline && self.matches == 0 && waited > QUICK_ARRIVAL_WAIT;
        let Some(line_up) = self.lobby.line_up() else {
            if waited > JOIN_WAIT {
                self.fail(Failure::NobodyAnswers(self.connect_failure));
            }
            return;
        };
        let statuses: Vec<_> = (self.active_peers())
            .filter(|(_, peer)| self.now - peer.heard_at < LOBBY_SILENCE)
            .filter_map(|(machine, peer)| Some((machine, peer.status?)))
            .collect();
        // A peer may kick off a fixture that we agreed to before the last agreement reaches us.
        let begun = statuses
            .iter()
            .find_map(|(_, p)| self.lobby.agreed_fixture(p.fixture));
        if let Some(fixture) = begun.cloned() {
            return self.kick_off(fixture);
        }

        let last = self.current.as_ref().map(|game| game.status().fixture);
        let is_new = |status: &MatchStatus| !status.over && Some(status.fixture) != last;
        let playing = (statuses.iter()).filter(|(_, p)| is_new(p) && p.role == Role::Member);
        let mut their_fixtures = playing.clone().filter_map(|(machine, status)| {
            (self.fixtures.get(machine)).filter(|fixture| fixture.id() == status.fixture)
        });
        // Join a match only if more machines play in it than wait here, because otherwise one liar
        // could empty the lobby.
        let members = self.lobby.members().into_iter();
        let waiting = members.filter(|m| !m.choices.is_empty() && m.machine != self.me);
        let waiting = waiting.filter(|m| statuses.iter().all(|(at, p)| *at != m.machine || p.over));
        // If anyone says that a match is on, even a spectator, do not start a second beside it.
        let is_on = statuses.iter().any(|(_, status)| is_new(status));
        if playing.count() > waiting.count() {
            if let Some(fixture) = their_fixtures.next().cloned() {
                self.enter(fixture, Match::join);
            }
        } else if !is_on && self.lobby.agree(&line_up, is_late) {
            self.kick_off(line_up);
        } else if is_late && line_up.number == 0 && waited > QUICK_AGREEMENT_WAIT {
            self.fail(Failure::PartlyConnected);
        } else if line_up.roster.has(self.me) || self.lobby.choices().is_empty() {
            self.seatless_since = None;
        } else if self.now - *self.seatless_since.get_or_insert(self.now) > FULL_WAIT {
            self.fail(Failure::Full);
        }
    }

    fn enter(
        &mut self,
        fixture: Fixture,
        start: fn(MachineId, Vec<Name>, Fixture, Duration) -> Match,
    ) {
        self.lobby.note_kick_off(fixture.number);
        let names = self
            .lobby
            .choices()
            .iter()
            .map(|choice| choice.name.clone());
        let mut game = start(self.me, names.collect(), fixture, self.now);
        self.banned.iter().for_each(|&machine| game.expel(machine));
        self.current = Some(game);
        self.matches += 1;
        self.seatless_since = None;
    }
}
