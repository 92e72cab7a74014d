//! A machine with nobody at it, which must decide for itself when to be ready and when to give up.

use std::time::Duration;

use super::{Failure, Node};
use crate::net::{Match, Member};

/// How long it waits in a room that it joined, once every other player has said goodbye.
const DESERTED_WAIT: Duration = Duration::from_secs(5);
/// How long it waits alone for a lost server, or for players who went without a goodbye.
const OUTAGE_WAIT: Duration = Duration::from_secs(90);

impl Node {
    /// Call this each frame on an unattended machine. It gets ready for one match, and leaves after
    /// it, or when there is nobody to play with.
    pub fn play_unattended(&mut self) {
        match self.current.as_ref().map(Match::ending) {
            Some(Some(_)) => self.leave(),
            None if self.lobby.settings().is_some() => self.wait_for_players(),
            Some(None) | None => {}
        }
    }

    fn wait_for_players(&mut self) {
        let is_other_player = |m: &Member| m.machine != self.me && !m.choices.is_empty();
        let has_others = self.lobby.members().iter().any(is_other_player);
        self.lobby.set_ready(has_others);
        let may_return = (self.active_peers()).any(|it| !self.lobby.choices_at(it.0).is_empty());
        if let Some(seen_at) = &mut self.other_player_seen_at {
            if has_others || *seen_at > self.now {
                *seen_at = self.now;
            }
            let wait = if may_return {
                OUTAGE_WAIT
            } else {
                DESERTED_WAIT
            };
            if self.now - *seen_at > wait {
                self.fail(Failure::Deserted);
            }
        }
        if let Some((error, since)) = &self.meeting_place_lost
            && !has_others
            && self.now - *since > OUTAGE_WAIT
        {
            self.fail(Failure::Transport(error.clone()));
        }
    }
}
