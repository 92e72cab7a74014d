//! Getting from the lobby into a match: kicking one off, joining one that is on, or giving up.

use std::time::Duration;

use super::{Failure, LOBBY_SILENCE, Node};
use crate::net::wire::{MatchStatus, Role};
use crate::net::{ConnectFailure, Fixture, Match};
use crate::roster::MachineId;

/// How long a newcomer waits to hear from anyone in the room.
const JOIN_WAIT: Duration = Duration::from_secs(12);
const PATIENT_WAIT: Duration = Duration::from_secs(5 * 60);
/// How long a quick match waits for missing machines, and for those present to agree on a line-up.
/// A slow browser has taken 7 s to connect through a relay.
const QUICK_ARRIVAL_WAIT: Duration = Duration::from_secs(13);
const QUICK_AGREEMENT_WAIT: Duration = Duration::from_secs(25);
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
            let may_wake = self.is_patient && self.connect_failure == ConnectFailure::NoAnswer;
            if waited > if may_wake { PATIENT_WAIT } else { JOIN_WAIT } {
                self.fail(Failure::NobodyAnswers(self.connect_failure));
            }
            return;
        };
        let statuses: Vec<_> = (self.active_peers())
            .filter(|(_, peer)| peer.silence(self.now) < LOBBY_SILENCE)
            .filter_map(|(machine, peer)| Some((machine, peer.status?)))
            .collect();
        // A peer may kick off a fixture that we agreed to before the last agreement reaches us.
        let begun = statuses
            .iter()
            .find_map(|(_, p)| self.lobby.agreed_fixture(p.fixture));
        if let Some(fixture) = begun.cloned() {
            return self.kick_off(fixture);
        }

        let last = self.current.as_ref().map(|game| game.fixture_id());
        let is_new = |status: &MatchStatus| !status.is_over() && Some(status.fixture) != last;
        let playing = (statuses.iter()).filter(|(_, p)| is_new(p) && p.role == Role::Player);
        let mut their_fixtures = playing.clone().filter_map(|(machine, status)| {
            (self.fixtures.get(machine)).filter(|fixture| fixture.id() == status.fixture)
        });
        // Join a match only if more machines play in it than wait here, because otherwise one liar
        // could empty the lobby.
        let members = self.lobby.members().into_iter();
        let waiting = members.filter(|m| !m.choices.is_empty() && m.machine != self.me);
        let waiting = waiting.filter(|m| {
            statuses
                .iter()
                .all(|(at, p)| *at != m.machine || p.is_over())
        });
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

    fn enter(&mut self, fixture: Fixture, start: fn(MachineId, Fixture, Duration) -> Match) {
        self.lobby.note_kick_off(fixture.number);
        self.current = Some(start(self.me, fixture, self.now));
        self.matches += 1;
        self.seatless_since = None;
    }
}
