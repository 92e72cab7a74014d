//! What is printed when a match ends.

use std::fmt;

use serde::Serialize;

use crate::replay::Summary;
use crate::sim::{Seat, State};

const CUT_OFF: &str = "NOT the room's result, because this machine was cut off";

/// A match's result on this machine.
#[derive(Serialize)]
pub struct MatchResult {
    #[serde(flatten)]
    pub summary: Summary,
    /// The seats that this machine held at the end.
    seats: Vec<usize>,
    /// The first player's name on each machine that finished with the same log.
    confirmed_by: Vec<String>,
    /// False if this machine was cut off, and what it played is not the room's match.
    room_result: bool,
}

impl MatchResult {
    /// For a match with no room, in which this machine held `seats`.
    pub fn alone(end: &State, seats: &[Seat]) -> Self {
        Self {
            summary: Summary::of(end),
            seats: seats.iter().map(|seat| seat.index()).collect(),
            confirmed_by: Vec::new(),
            room_result: true,
        }
    }

    #[cfg(feature = "game")]
    pub fn of(game: &crate::net::Match, me: crate::roster::MachineId) -> Self {
        let machines = match game.ending() {
            Some(crate::net::Ending::Whistle(machines)) => machines.as_slice(),
            _ => &[],
        };
        let roster = game.history().roster();
        let names = machines.iter().filter_map(|&it| roster.name_of(it));
        Self {
            summary: Summary::of(game.history().state()),
            seats: roster.seats_of(me).map(|seat| seat.index()).collect(),
            confirmed_by: names.map(ToString::to_string).collect(),
            room_result: game.history().replay().cut_off_at().is_none(),
        }
    }
}

impl fmt::Display for MatchResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.confirmed_by.as_slice() {
            _ if !self.room_result => write!(f, "{}: {CUT_OFF}", self.summary),
            [] | [_] => write!(f, "{}", self.summary),
            names => write!(f, "{}, confirmed by {}", self.summary, names.join(", ")),
        }
    }
}
