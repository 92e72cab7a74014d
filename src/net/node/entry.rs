//! Getting from the lobby into a match: kicking one off, joining one that is on, or giving up.

use std::time::Duration;

use super::{Failure, LOBBY_SILENCE, Node};
use crate::net::fixture::Fixture;
use crate::net::matchplay::Match;
use crate::net::wire::Role;
use crate::replay::{MachineId, Name};

/// How long a newcomer waits to hear from anyone in the room.
const JOIN_WAIT: Duration = Duration::from_secs(12);
/// How long a quick match waits for everyone who was sent to it, and for those who came to agree.
const QUICK_WAIT: Duration = Duration::from_secs(8);
const QUICK_LIMIT: Duration = Duration::from_secs(20);
/// How long a machine must be without a seat before it believes that the room is full.
const FULL_WAIT: Duration = Duration::from_millis(1500);

impl Node {
    /// Kicks off `fixture` without asking the lobby. For a fixture of this machine alone.
    pub fn kick_off(&mut self, fixture: Fixture) {
        self.enter(fixture, Match::kick_off);
    }

    pub(super) fn update_between_matches(&mut self) {
        let waited = self.now - self.admitted_at.unwrap_or(self.now);
        let is_late = self.is_hurried && self.matches == 0 && waited > QUICK_WAIT;
        let Some(line_up) = self.lobby.line_up() else {
            if waited > JOIN_WAIT {
                self.fail(Failure::NobodyAnswers(self.hindrance));
            }
            return;
        };
        let places: Vec<_> = (self.listeners())
            .filter(|(_, peer)| self.now - peer.heard < LOBBY_SILENCE)
            .filter_map(|(machine, peer)| Some((machine, peer.place?)))
            .collect();
        // Someone kicked off a fixture that we agreed to, before we saw the last agreement.
        let begun = places.iter().find_map(|(_, p)| self.lobby.offer(p.fixture));
        if let Some(fixture) = begun.cloned() {
            return self.kick_off(fixture);
        }

        let last = self.current.as_ref().map(|game| game.place().fixture);
        let playing = places.iter().filter(|(_, place)| {
            !place.over && place.role == Role::Member && Some(place.fixture) != last
        });
        let mut described = playing.clone().filter_map(|(machine, place)| {
            (self.fixtures.get(machine)).filter(|fixture| fixture.id() == place.fixture)
        });
        // One machine that says it is in a match does not empty a lobby of others.
        let members = self.lobby.members().into_iter();
        let waiting = members.filter(|m| !m.cards.is_empty() && m.machine != self.me);
        let waiting = waiting.filter(|m| places.iter().all(|(at, p)| *at != m.machine || p.over));
        // Even a spectator's word that a match is on is reason not to start a second beside it.
        let is_on = places
            .iter()
            .any(|(_, p)| !p.over && Some(p.fixture) != last);
        if playing.count() > waiting.count() {
            if let Some(fixture) = described.next().cloned() {
                self.enter(fixture, Match::join);
            }
        } else if !is_on && self.lobby.agree(&line_up, is_late) {
            self.kick_off(line_up);
        } else if is_late && line_up.number == 0 && waited > QUICK_LIMIT {
            self.fail(Failure::Disjointed);
        } else if line_up.roster.has(self.me) || self.lobby.cards().is_empty() {
            self.seatless_since = None;
        } else if self.now - *self.seatless_since.get_or_insert(self.now) > FULL_WAIT {
            self.fail(Failure::Full);
        }
    }

    fn enter(
        &mut self,
        fixture: Fixture,
        how: fn(MachineId, Vec<Name>, Fixture, Duration) -> Match,
    ) {
        self.lobby.note_kick_off(fixture.number);
        let names = self.lobby.cards().iter().map(|card| card.name.clone());
        let mut game = how(self.me, names.collect(), fixture, self.now);
        self.shunned.iter().for_each(|&machine| game.expel(machine));
        self.current = Some(game);
        self.matches += 1;
        self.seatless_since = None;
    }
}
