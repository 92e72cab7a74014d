//! The JSON that scripts read: a line for each tick, and a summary of a match.

use std::{fmt, io};

use serde::Serialize;

use super::text::InputWords;
use crate::sim::{Action, Actor, Event, Fx, Input, Phase, Seat, Setup, State, Team, Tick, Ticks};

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
    keepers: [KeeperJson; 2],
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
    vx: f32,
    vy: f32,
    vz: f32,
}

#[derive(Debug, Serialize)]
struct KeeperJson {
    x: f32,
    y: f32,
}

#[derive(Debug, Serialize)]
struct PlayerJson {
    seat: Seat,
    team: usize,
    x: f32,
    y: f32,
    health: u8,
    vx: f32,
    vy: f32,
    stamina: f32,
    cooldown_ticks: Ticks,
    dragback_cooldown_ticks: Ticks,
    action: Action,
    #[serde(serialize_with = "as_words")]
    input: Input,
}

fn as_words<S: serde::Serializer>(input: &Input, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(InputWords(*input).to_string().trim_start())
}

impl<'a> Frame<'a> {
    /// Describes `state`, and the `events` that led to it.
    pub fn new(state: &State, setup: &Setup, events: &'a [Event]) -> Self {
        let player = |seat| {
            let player = state.player(seat);
            PlayerJson {
                seat,
                team: setup.team(seat).index(),
                x: metres(player.position.x),
                y: metres(player.position.y),
                health: player.health(),
                vx: metres(player.velocity.x),
                vy: metres(player.velocity.y),
                stamina: player.stamina().to_fixed().to_num(),
                cooldown_ticks: player.cooldown(),
                dragback_cooldown_ticks: player.dragback_cooldown(),
                action: player.action(),
                input: player.held(),
            }
        };
        let keeper = |team| KeeperJson {
            x: metres(state.keeper(team).position.x),
            y: metres(state.keeper(team).position.y),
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
                vx: metres(state.ball.velocity.x),
                vy: metres(state.ball.velocity.y),
                vz: metres(state.ball.rise),
            },
            players: setup.seats().map(player).collect(),
            keepers: Team::ALL.map(keeper),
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
