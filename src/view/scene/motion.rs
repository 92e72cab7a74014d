//! Where things are drawn: between two ticks, and easing out of any wrong prediction.
//!
//! The simulation is never smoothed. When a rollback moves something, the picture keeps the
//! difference as an error, and lets that fade.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::slow_motion::{self, SlowMotion};
use crate::drive::{Freeze, Presentation};
use crate::replay::metres;
use crate::sim::{Actor, Event, MAX_SEATS, Seat, State, TICKS_PER_SECOND, Team, Tick};
use crate::view::Stage;
use crate::view::paint::brush::ground;

/// The time in which an error falls to about a third. After 100 ms, 5% is left.
const EASE_SECONDS: f32 = 0.033;
/// Nothing moves this far in a tick, except to a kick-off or a respawn. Those are not smoothed.
const TELEPORT_M: f32 = 2.0;
/// An error this large, as after catching up, is corrected at once instead of eased.
const CUT_M: f32 = 10.0;
const TRAIL_SECONDS: f32 = 0.2;
/// Both players in a tackle or a hit are held still for this long, in the picture only, to give it weight.
const HOLD_SECONDS: f32 = 0.07;

/// The seats, the two keepers, and the ball.
const BODIES: usize = MAX_SEATS + 3;
const BALL: usize = BODIES - 1;
type Spots = [Vec3; BODIES];

#[derive(Resource, Default)]
pub struct Motion {
    /// The newest tick on the last frame, and where it had everything.
    last: Option<(Tick, Spots)>,
    /// How far the picture is behind the newest tick, from 0 to 1. We track it because bevy_ggrs
    /// does not expose its own.
    lag: f32,
    error: Spots,
    drawn: Spots,
    /// How much longer each body is held where it is drawn.
    held: [f32; BODIES],
    /// How far each body has gone, which drives its legs.
    travelled: [f32; BODIES],
    spin: Quat,
    trail: VecDeque<(f32, Vec3)>,
}

fn index(actor: Actor) -> usize {
    match actor {
        Actor::Seat(seat) => seat.index(),
        Actor::Keeper(team) => MAX_SEATS + team.index(),
    }
}

fn spots(state: &State) -> Spots {
    let mut spots = Spots::default();
    let seats = (0..).map_while(Seat::new).map(Actor::Seat);
    for actor in seats.chain(Team::ALL.map(Actor::Keeper)) {
        spots[index(actor)] = ground(state.position_of(actor));
    }
    spots[BALL] = ground(state.ball.position).with_z(metres(state.ball.height));
    spots
}

impl Motion {
    pub fn actor(&self, actor: Actor) -> Vec3 {
        self.drawn[index(actor)]
    }

    pub fn ball(&self) -> Vec3 {
        self.drawn[BALL]
    }

    pub fn travelled(&self, actor: Actor) -> f32 {
        self.travelled[index(actor)]
    }

    pub fn is_held(&self, actor: Actor) -> bool {
        self.held[index(actor)] > 0.0
    }

    /// How the ball has turned.
    pub fn spin(&self) -> Quat {
        self.spin
    }

    /// Where the ball has just been, the newest first, each with its share of the trail's life left.
    pub fn trail(&self) -> impl Iterator<Item = (f32, Vec3)> {
        self.trail
            .iter()
            .map(|&(age, spot)| (1.0 - age / TRAIL_SECONDS, spot))
    }

    /// How far the picture is behind the newest tick, from 0 to 1.
    pub fn lag(&self) -> f32 {
        self.lag
    }

    /// Puts everything exactly `lag` of the way back from one tick to the one before. For a
    /// recording, in which nothing is ever corrected.
    pub fn place(&mut self, ticks: [&State; 2], lag: f32, seconds: f32) {
        let ([before, now], ball) = (ticks.map(spots), self.ball());
        for body in 0..BODIES {
            let has_teleported = before[body].distance(now[body]) > TELEPORT_M;
            let drawn = now[body].lerp(before[body], if has_teleported { 0.0 } else { lag });
            self.draw(body, drawn);
        }
        self.roll_ball(ball, seconds);
    }

    fn draw(&mut self, body: usize, at: Vec3) {
        self.travelled[body] += at.distance(self.drawn[body]).min(TELEPORT_M);
        self.drawn[body] = at;
    }

    fn roll_ball(&mut self, from: Vec3, seconds: f32) {
        let moved = self.ball() - from;
        // The ball is drawn spinning more slowly than it really does, because the true rate would
        // flicker.
        let turn = Quat::from_scaled_axis(Vec3::Z.cross(moved).clamp_length_max(0.5) * 1.3);
        self.spin = (turn * self.spin).normalize();
        if seconds > 0.0 {
            self.trail.push_front((0.0, from));
        }
        self.trail.retain_mut(|(age, _)| {
            *age += seconds;
            *age < TRAIL_SECONDS && moved.length() < 2.0 * TELEPORT_M
        });
    }

    /// Moves on by `seconds`. `at` says where things now are at a recent tick, `newest` included.
    fn advance(&mut self, newest: Tick, at: impl Fn(Tick) -> Option<Spots>, seconds: f32) {
        let Some(now) = at(newest) else {
            return;
        };
        let before = at(Tick(newest.0.saturating_sub(1))).unwrap_or(now);
        let (last_tick, believed) = self.last.replace((newest, now)).unwrap_or((newest, now));
        let corrected = at(last_tick).unwrap_or(now);
        let played = newest.0.saturating_sub(last_tick.0) as f32;
        self.lag = (self.lag + played - seconds * TICKS_PER_SECOND as f32).clamp(0.0, 1.0);

        for body in 0..BODIES {
            let error = self.error[body] + believed[body] - corrected[body];
            let has_teleported = before[body].distance(now[body]) > TELEPORT_M;
            let drawn = if has_teleported || error.length() > CUT_M {
                self.error[body] = Vec3::ZERO;
                now[body]
            } else if self.held[body] > 0.0 {
                self.error[body] = self.drawn[body] - now[body].lerp(before[body], self.lag);
                self.drawn[body]
            } else {
                self.error[body] = error * (-seconds / EASE_SECONDS).exp();
                now[body].lerp(before[body], self.lag) + self.error[body]
            };
            self.held[body] -= seconds;
            self.draw(body, drawn);
        }
    }

    fn hold_for(&mut self, event: &Event) {
        if let Event::Hit { seat, target, .. } | Event::Tackle { seat, target } = *event {
            for body in [seat, target] {
                self.held[body.index()] = HOLD_SECONDS;
            }
        }
    }
}

pub fn follow(
    (stage, presentation, slow_motion): (Res<Stage>, Option<Res<Presentation>>, Res<SlowMotion>),
    freeze: Option<Res<Freeze>>,
    mut motion: ResMut<Motion>,
) {
    if stage.is_cut {
        *motion = default();
    }
    if let Some(presentation) = &presentation
        && let Some(frame) = presentation.playback
    {
        let before = presentation.played(Tick(stage.state.tick.0.saturating_sub(1)));
        let before = before.map_or(&stage.state, |played| &played.after.state);
        return motion.place([before, &stage.state], frame.lag, stage.elapsed);
    }
    let at = |tick| match &presentation {
        _ if stage.is_replay => slow_motion.at(tick).map(spots),
        Some(presentation) => Some(spots(&presentation.played(tick)?.after.state)),
        None => Some(spots(&stage.state)),
    };
    let speed = if stage.is_replay {
        slow_motion::SPEED
    } else {
        1.0
    };
    let (ball, seconds) = (motion.ball(), stage.elapsed * speed);
    // While frozen, ease by a whole second, so that the picture shows its tick exactly.
    motion.advance(stage.state.tick, at, freeze.map_or(seconds, |_| 1.0));
    motion.roll_ball(ball, seconds);
    if let Some(presentation) = presentation.filter(|_| !stage.is_calm && !stage.is_replay) {
        (presentation.events.iter()).for_each(|event| motion.hold_for(event));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Everything runs along the pitch at 0.1 m a tick, `across` from the middle.
    fn running(across: f32) -> impl Fn(Tick) -> Option<Spots> {
        move |tick| Some([vec3(tick.0 as f32 / 10.0, across, 0.0); BODIES])
    }

    #[test]
    fn a_steady_run_is_drawn_steadily_at_144_frames_a_second() {
        let mut motion = Motion::default();
        for frame in 0..200 {
            let before = motion.ball().x;
            motion.advance(Tick(frame * 60 / 144), running(0.0), 1.0 / 144.0);
            let step = motion.ball().x - before;
            assert!(
                frame < 20 || (step - 6.0 / 144.0).abs() < 1e-3,
                "{frame}: {step}"
            );
        }
    }

    #[test]
    fn a_correction_is_eased_out_in_about_a_tenth_of_a_second() {
        let mut motion = Motion::default();
        motion.advance(Tick(10), running(0.0), 1.0 / 60.0);
        let across = (11..=16).map(|tick| {
            motion.advance(Tick(tick), running(1.0), 1.0 / 60.0);
            motion.ball().y
        });
        let across: Vec<_> = across.collect();
        assert!(
            across[0] < 0.5 && across[5] > 0.94 && across.is_sorted(),
            "{across:?}"
        );
    }

    #[test]
    fn a_held_body_stands_still_for_a_few_frames_and_then_catches_up() {
        let mut motion = Motion::default();
        motion.advance(Tick(10), running(0.0), 1.0 / 60.0);
        motion.held[0] = HOLD_SECONDS;
        let behind = (11..25).map(|tick| {
            motion.advance(Tick(tick), running(0.0), 1.0 / 60.0);
            motion.ball().x - motion.drawn[0].x
        });
        let behind = Vec::from_iter(behind);
        assert!(behind[3] > 0.39 && behind[13] < 0.02, "{behind:?}");
    }

    #[test]
    fn a_kick_off_is_a_cut() {
        let mut motion = Motion::default();
        let at = |tick: Tick| Some([Vec3::X * if tick.0 < 5 { 8.0 } else { 0.0 }; BODIES]);
        motion.advance(Tick(4), at, 1.0 / 144.0);
        motion.advance(Tick(5), at, 1.0 / 144.0);
        assert_eq!(motion.ball(), Vec3::ZERO);
    }
}
