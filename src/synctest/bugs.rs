//! The classic ways to break determinism, each written as someone might write it by mistake.
//!
//! They are outside the rules, and only `synctest --inject` plants one.

use std::collections::HashSet;
use std::time::Instant;

use crate::replay::metres;
use crate::sim::{Fx, Row, Seat, Setup, State, Tick, TickPhase, Vec2, fx, named_enum};

/// A planted bug does nothing before this tick, which shows that the test passes until then.
const FROM: Tick = Tick(120);

named_enum! {
    /// A bug to plant.
    Bug {
        /// A gust builds up in a variable that no rollback restores.
        UnsavedState = "unsaved-state",
        /// A tail wind follows the wall clock.
        Clock = "clock",
        /// Kicks get some spread from a generator with no seed.
        Random = "random",
        /// Each player in turn draws the ball in, in the order of a hash set.
        HashOrder = "hash-order",
        /// A drift is worked out in floats, which the snapshot rounds.
        Float = "float",
        /// A boost reads what is held now, and not what was held on the tick being played.
        LiveInput = "live-input",
        /// A bonus comes from a queue, which is empty when its tick is played again.
        OneShot = "one-shot",
        /// A system in `Update` moves the ball.
        OutsideSchedule = "outside-schedule",
    }
}

/// A bug, with what it keeps outside the snapshot.
pub(super) struct PlantedBug {
    kind: Bug,
    gust: Fx,
    started: Instant,
    /// What was lost in storing the float, and on which tick.
    remainder: (Tick, f32),
    bonuses: Vec<Fx>,
}

impl PlantedBug {
    pub fn new(kind: Bug) -> Self {
        Self {
            kind,
            gust: Fx::ZERO,
            started: Instant::now(),
            remainder: (Tick(0), 0.0),
            bonuses: vec![fx!(5)],
        }
    }

    pub fn kind(&self) -> Bug {
        self.kind
    }

    /// Applies the bug if `phase` is the one that it affects. `newest` is the latest row of inputs.
    pub fn trigger(&mut self, phase: TickPhase, state: &mut State, setup: &Setup, newest: &Row) {
        if state.tick < FROM {
            return;
        }
        let victim = setup.seats().take(4).last().expect("a match has a seat");
        match (self.kind, phase) {
            (Bug::UnsavedState, TickPhase::Ball) => {
                self.gust += fx!(0.001);
                state.ball.velocity.y += self.gust;
            }
            (Bug::Clock, TickPhase::Movement) => {
                let wind = self.started.elapsed().subsec_nanos() % 10_000;
                state.player_mut(victim).velocity.x += Fx::ratio(wind as i32, 50_000);
            }
            (Bug::Random, TickPhase::Kicks) if is_just_kicked(state) => {
                state.ball.velocity.y += Fx::ratio(fastrand::i32(-10_000..10_000), 10_000);
            }
            (Bug::HashOrder, TickPhase::Collisions) => {
                for seat in HashSet::<Seat>::from_iter(setup.seats()) {
                    let way = state.player(seat).position - state.ball.position;
                    state.ball.position += way * fx!(0.02);
                }
            }
            (Bug::Float, TickPhase::Movement) => {
                // After a rollback the float is made again from the snapshot, without its last bits.
                let (stored_at, lost) = self.remainder;
                let lost = if stored_at.0 + 1 == state.tick.0 {
                    lost
                } else {
                    0.0
                };
                let x = &mut state.player_mut(victim).position.x;
                let drifted = metres(*x) + lost + 0.0001;
                *x = Fx::from_bits((drifted * 65536.0).round() as i32);
                self.remainder.1 = drifted - metres(*x);
                self.remainder.0 = state.tick;
            }
            (Bug::LiveInput, TickPhase::Movement) => {
                let boost = newest[victim].stick().unwrap_or_default() * fx!(0.05);
                state.player_mut(victim).velocity += boost;
            }
            (Bug::OneShot, TickPhase::Timers) => {
                if let Some(bonus) = self.bonuses.pop() {
                    state.ball.rise += bonus;
                }
            }
            _ => {}
        }
    }

    /// The same, for the bug that runs once a frame.
    pub fn meddle(&self, state: &mut State) {
        if self.kind == Bug::OutsideSchedule && state.tick >= FROM {
            state.ball.position += Vec2::new(fx!(0.01), Fx::ZERO);
        }
    }
}

fn is_just_kicked(state: &State) -> bool {
    state.carrier().is_none() && !state.ball.age().is_running()
}
