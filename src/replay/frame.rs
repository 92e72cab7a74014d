//! The JSON that scripts read: a line for each tick, and a summary of a match.

use std::{fmt, io};

use serde::Serialize;

use crate::sim::{Actor, Event, Fx, Phase, Seat, Setup, State, Team, Tick};

/// A length from the simulation as a float, for display only.
pub fn metres(length: Fx) -> f32 {
    length.to_fixed().to_num()
}

/// How a match stands after its last row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// The number of rows.
    pub ticks: Tick,
    /// Goals for Home, then Away.
    pub score: [u8; 2],
    /// The last state's checksum, in hexadecimal.
    pub hash: String,
    /// Whether the final whistle has gone.
    pub complete: bool,
    /// The side that gave the match up, and so lost it whatever the score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conceded: Option<Team>,
}

impl Summary {
    /// The summary of a match that stopped at `state`.
    pub fn of(state: &State) -> Self {
        Self {
            ticks: state.tick,
            score: state.score,
            hash: format!("{:016x}", state.checksum()),
            complete: state.is_over(),
            conceded: state.conceded(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([home, away], ticks, hash) = (self.score, self.ticks.0, &self.hash);
        let end = match (self.conceded, self.complete) {
            (Some(Team::Home), _) => " (Home conceded)",
            (Some(Team::Away), _) => " (Away conceded)",
            (None, true) => "",
            (None, false) => " (unfinished)",
        };
        write!(
            f,
            "Home {home}-{away} Away{end}, {ticks} ticks, hash {hash}"
        )
    }
}

/// One tick of a match, as `replay export` and `--trace` write it.
#[derive(Debug, Serialize)]
pub struct Frame<'a> {
    tick: Tick,
    /// What the match is doing.
    pub phase: Phase,
    /// Goals for Home, then Away.
    pub score: [u8; 2],
    ball: BallJson,
    players: Vec<PlayerJson>,
    events: &'a [Event],
    /// In a trace, the seats of the machine that wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local: Option<&'a [Seat]>,
}

#[derive(Debug, Serialize)]
struct BallJson {
    x: f32,
    y: f32,
    z: f32,
    carrier: Option<Actor>,
}

#[derive(Debug, Serialize)]
struct PlayerJson {
    seat: Seat,
    team: usize,
    x: f32,
    y: f32,
    health: u8,
}

impl<'a> Frame<'a> {
    /// Describes `state`, and the `events` that led to it.
    pub fn new(state: &State, setup: &Setup, events: &'a [Event]) -> Self {
        let player = |seat| PlayerJson {
            seat,
            team: setup.team(seat).index(),
            x: metres(state.player(seat).position.x),
            y: metres(state.player(seat).position.y),
            health: state.player(seat).health(),
        };
        Self {
            tick: state.tick,
            phase: state.phase(),
            score: state.score,
            ball: BallJson {
                x: metres(state.ball.position.x),
                y: metres(state.ball.position.y),
                z: metres(state.ball.height),
                carrier: state.carrier(),
            },
            players: setup.seats().map(player).collect(),
            events,
            local: None,
        }
    }

    /// Writes the frame as a line of JSON.
    ///
    /// # Errors
    /// If `out` refuses.
    pub fn write(&self, out: &mut impl io::Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }
}
