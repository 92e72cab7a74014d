//! Where things happened: each shot, and where the players and the ball spent their time.

use serde::Serialize;

use crate::replay::metres;
use crate::sim::{Event, Events, MAX_SEATS, Phase, Seat, Setup, State, Tick, Vec2};

/// How a shot ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is its word")]
pub enum ShotOutcome {
    Goal,
    Saved,
    Blocked,
    Missed,
}

/// One shot. Lengths are metres from the centre spot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[allow(missing_docs, reason = "each is its word")]
pub struct Shot {
    pub tick: Tick,
    pub seat: Seat,
    pub x: f32,
    pub y: f32,
    pub outcome: ShotOutcome,
}

/// The ticks of live play spent in each cell of a grid over the pitch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Heat(pub [[u32; Heat::COLUMNS]; Heat::ROWS]);

impl Heat {
    /// The cells along the pitch, from -x.
    pub const COLUMNS: usize = 32;
    /// The cells across it, from -y.
    pub const ROWS: usize = 20;

    fn count(&mut self, setup: &Setup, at: Vec2) {
        let pitch = setup.pitch();
        let cell = |at, half, cells: usize| {
            let share = (metres(at) / metres(half) + 1.0) / 2.0;
            ((share * cells as f32) as usize).min(cells - 1)
        };
        self.0[cell(at.y, pitch.half_width, Self::ROWS)]
            [cell(at.x, pitch.half_length, Self::COLUMNS)] += 1;
    }
}

impl Default for Heat {
    fn default() -> Self {
        Self([[0; Self::COLUMNS]; Self::ROWS])
    }
}

/// The shot map and the heat maps of a match.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Maps {
    shots: Vec<Shot>,
    /// Whether nobody has taken the ball since the last shot.
    is_shot_loose: bool,
    players: Box<[Heat; MAX_SEATS]>,
    ball: Box<Heat>,
}

impl Maps {
    /// Counts one tick: its events, and the state after it.
    pub fn record(&mut self, setup: &Setup, state: &State, events: &Events) {
        if state.phase() == Phase::Play {
            self.ball.count(setup, state.ball.position);
            for seat in setup.seats() {
                if !state.player(seat).is_knocked_out() {
                    self.players[seat.index()].count(setup, state.player(seat).position);
                }
            }
        }
        for event in events {
            let loose = self.shots.last_mut().filter(|_| self.is_shot_loose);
            match (*event, loose) {
                (Event::Shot { seat, .. }, _) => {
                    self.is_shot_loose = true;
                    self.shots.push(Shot {
                        tick: state.tick,
                        seat,
                        x: metres(state.ball.position.x),
                        y: metres(state.ball.position.y),
                        outcome: ShotOutcome::Missed,
                    });
                }
                (Event::Possession { .. } | Event::KickOff { .. }, _) => self.is_shot_loose = false,
                (Event::Goal { team, .. }, Some(shot)) if team == setup.team(shot.seat) => {
                    shot.outcome = ShotOutcome::Goal;
                }
                (Event::Save { .. }, Some(shot)) => shot.outcome = ShotOutcome::Saved,
                (Event::Block { .. }, Some(shot)) if shot.outcome == ShotOutcome::Missed => {
                    shot.outcome = ShotOutcome::Blocked;
                }
                _ => {}
            }
        }
    }

    /// Every shot, in order.
    pub fn shots(&self) -> &[Shot] {
        &self.shots
    }

    /// Where the player in `seat` was, or with none, the ball.
    pub fn heat(&self, seat: Option<Seat>) -> &Heat {
        seat.map_or(&self.ball, |seat| &self.players[seat.index()])
    }
}
