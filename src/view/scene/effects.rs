//! Dust, sparks, rings, words and shake. Each starts from an event that [`Presentation`] passes on
//! once, and then only fades, so a rollback can neither repeat one nor cut one short.

use bevy::prelude::*;

use super::burst::Burst;
use super::motion::Motion;
use crate::drive::{Noticed, Presentation};
use crate::replay::metres;
use crate::sim::{Action, Cue, Event, Seat, Team};
use crate::view::paint::brush::{Brush, ground};
use crate::view::paint::gauges::OVERHEAD;
use crate::view::paint::labels::Lettering;
use crate::view::palette::{INK, SKILL};
use crate::view::{Preferences, Stage};

const RING_SECONDS: f32 = 0.35;
const WORD_SECONDS: f32 = 0.9;
const SPEECH_SECONDS: f32 = 2.0;
const RIPPLE_SECONDS: f32 = 2.0;

#[derive(Resource)]
pub struct Effects {
    /// From 0 to 1.
    pub shake: f32,
    /// For each net, from -x: how long ago the ball hit it, and how far across.
    pub ripples: [Option<(f32, f32)>; 2],
    pub bursts: Vec<(f32, Burst)>,
    specks: Vec<Particle>,
    speech: Vec<(f32, Seat, String)>,
    was_in_net: bool,
    random: fastrand::Rng,
}

struct Particle {
    at: Vec3,
    velocity: Vec3,
    colour: Color,
    radius: f32,
    seconds_left: f32,
}

impl Default for Effects {
    fn default() -> Self {
        Self {
            shake: 0.0,
            ripples: [None; 2],
            bursts: Vec::new(),
            specks: Vec::new(),
            speech: Vec::new(),
            was_in_net: false,
            random: fastrand::Rng::with_seed(0),
        }
    }
}

impl Effects {
    /// What `seat` has just said.
    pub fn said(&self, seat: Seat) -> Option<String> {
        let said = self.speech.iter().rfind(|said| said.1 == seat);
        said.map(|said| said.2.clone())
    }

    pub fn paint_on_grass(&self, brush: &mut Brush) {
        for (age, burst) in self.bursts.iter().filter(|(age, _)| *age < RING_SECONDS) {
            let left = 1.0 - age / RING_SECONDS;
            let radius = burst.size * (1.0 - 0.8 * left * left);
            brush.ring(
                burst.at,
                radius,
                0.2 * left + 0.04,
                burst.colour.with_alpha(0.8 * left),
            );
        }
    }

    pub fn paint_in_air(&self, brush: &mut Brush) {
        for speck in &self.specks {
            let radius = speck.radius * (speck.seconds_left * 4.0).min(1.0);
            brush.ball(speck.at, radius, speck.colour);
        }
        for (age, burst) in &self.bursts {
            if let Some(word) = burst.word {
                let done = age / WORD_SECONDS;
                let at = burst.at.with_z(0.0) + OVERHEAD + Vec3::Z * (1.0 + done);
                let opacity = 1.0 - done.powi(4);
                brush.plate(
                    at,
                    vec2(0.6 + 0.5 * word.len() as f32, 0.95),
                    INK.with_alpha(opacity),
                );
                brush.words(
                    word,
                    at - Vec3::Z * 0.08,
                    0.72,
                    Color::WHITE.with_alpha(opacity),
                    Lettering::Display,
                );
            }
        }
    }

    fn scatter(&mut self, at: Vec3, count: usize, speed: f32, colour: Color) {
        for _ in 0..count {
            let mut share = || self.random.f32();
            let outward = Vec2::from_angle(share() * std::f32::consts::TAU) * share();
            let speck = Particle {
                at: at + Vec3::Z * 0.15,
                velocity: outward.extend(0.3 + 0.7 * share()) * speed,
                colour,
                radius: 0.06 + 0.08 * share(),
                seconds_left: (0.2 + speed / 9.0) * (0.6 + 0.4 * share()),
            };
            self.specks.push(speck);
        }
    }

    fn age(&mut self, seconds: f32) {
        let live = |age: &mut f32, life: f32| {
            *age += seconds;
            *age < life
        };
        self.shake = (self.shake - 2.5 * seconds).max(0.0);
        self.bursts.retain_mut(|(age, _)| live(age, WORD_SECONDS));
        self.speech
            .retain_mut(|(age, ..)| live(age, SPEECH_SECONDS));
        for ripple in &mut self.ripples {
            ripple.take_if(|(age, _)| !live(age, RIPPLE_SECONDS));
        }
        self.specks.retain_mut(|speck| {
            speck.velocity = (speck.velocity - Vec3::Z * 9.0 * seconds) * (-1.5 * seconds).exp();
            speck.at = (speck.at + speck.velocity * seconds).max(Vec3::NEG_INFINITY.with_z(0.0));
            speck.seconds_left -= seconds;
            speck.seconds_left > 0.0
        });
    }

    /// Dust from whoever is sliding, dashing or sprinting.
    fn raise_dust(&mut self, stage: &Stage, motion: &Motion, seconds: f32) {
        for seat in stage.setup.seats() {
            let player = stage.state.player(seat);
            let (rate, colour) = match player.action() {
                Action::Slide => (90.0, stage.venue.dust()),
                Action::Dash => (90.0, SKILL),
                Action::Run if player.is_sprinting() => (12.0, stage.venue.dust()),
                _ => continue,
            };
            let count = (rate * seconds + self.random.f32()) as usize;
            self.scatter(
                motion.actor(seat.into()) - ground(player.facing) * 0.4,
                count,
                2.0,
                colour,
            );
        }
    }
}

pub fn update(
    mut effects: ResMut<Effects>,
    (stage, presentation, motion): (Res<Stage>, Option<Res<Presentation>>, Res<Motion>),
    preferences: Res<Preferences>,
    mut noticed: MessageReader<Noticed>,
) {
    if stage.is_cut {
        *effects = default();
    }
    effects.age(stage.elapsed);
    // A picture that has been stopped must hold still.
    effects.shake *= f32::from(stage.elapsed > 0.0);
    effects.raise_dust(&stage, &motion, stage.elapsed);
    for (seat, words) in noticed.read().filter_map(Noticed::speech) {
        effects.speech.push((0.0, seat, words));
    }
    // The net ripples when the drawn ball reaches it. It does not wait for the goal to be
    // confirmed.
    let (ball, pitch) = (motion.ball(), stage.setup.pitch());
    let is_in_net = ball.x.abs() > metres(pitch.half_length + pitch.goal_depth / 3);
    if !std::mem::replace(&mut effects.was_in_net, is_in_net) && is_in_net {
        effects.ripples[usize::from(ball.x > 0.0)] = Some((0.0, ball.y));
    }

    let Some(presentation) = presentation.filter(|_| !stage.is_replay) else {
        return;
    };
    let events = presentation.events.iter().filter_map(|event| {
        let scorers = match *event {
            Event::Goal { team, .. } => Some(team),
            _ => None,
        };
        Some((Burst::of(event, &stage, &motion)?, scorers))
    });
    let cues = presentation.cues.iter().map(|&cue| {
        let finisher = (cue == Cue::Finish).then_some(Team::Home);
        (Burst::of_cue(cue, &motion), finisher)
    });
    for (burst, celebrants) in events.chain(cues) {
        effects.bursts.push((0.0, burst));
        effects.shake = effects.shake.max((burst.size - 1.0) / 2.0).min(1.0);
        let specks = if preferences.is_calm {
            0.0
        } else {
            5.0 * burst.size
        };
        let colour = if burst.colour == Color::WHITE {
            stage.venue.dust()
        } else {
            burst.colour
        };
        effects.scatter(burst.at, specks as usize, 2.5 * burst.size.min(3.0), colour);
        if let (Some(team), false) = (celebrants, preferences.is_calm) {
            for colour in [
                stage.strip(team).shirt,
                stage.strip(team).trim,
                Color::WHITE,
            ] {
                effects.scatter(burst.at, 35, 17.0, colour);
            }
        }
    }
}
