//! A burst on the pitch for each event, and a word for the ones worth naming.

use bevy::prelude::*;

use super::brush::Brush;
use super::motion::Motion;
use super::palette::{HEALTH, POWER, SKILL, STAMINA};
use super::props::pickup_colour;
use crate::drive::Shown;
use crate::replay::metres;
use crate::sim::{Character, Contact, Event, PickupKind, Surface};

const BURST_SECONDS: f32 = 0.35;
pub const WORD_SECONDS: f32 = 0.9;

#[derive(Resource, Default)]
pub struct Effects(pub Vec<Effect>);

pub struct Effect {
    pub at: Vec3,
    pub colour: Color,
    pub word: Option<&'static str>,
    /// In seconds.
    pub age: f32,
    radius: f32,
}

impl Effects {
    pub fn paint(&self, brush: &mut Brush) {
        for effect in self.0.iter().filter(|effect| effect.age < BURST_SECONDS) {
            let left = 1.0 - effect.age / BURST_SECONDS;
            let radius = effect.radius * (1.0 - 0.8 * left * left);
            brush.ring(
                effect.at,
                radius,
                0.2 * left + 0.04,
                effect.colour.with_alpha(left),
            );
        }
    }
}

pub fn update(
    shown: If<Res<Shown>>,
    motion: Res<Motion>,
    time: Res<Time>,
    mut effects: ResMut<Effects>,
) {
    effects
        .0
        .iter_mut()
        .for_each(|effect| effect.age += time.delta_secs());
    effects.0.retain(|effect| effect.age < WORD_SECONDS);
    effects.0.extend(
        shown
            .events
            .iter()
            .filter_map(|event| effect(event, &shown, &motion)),
    );
}

fn effect(event: &Event, shown: &Shown, motion: &Motion) -> Option<Effect> {
    let (ball, white) = (motion.ball(), Color::WHITE);
    let actor = event.actor().map_or(ball, |actor| motion.actor(actor));
    let (at, radius, colour, word) = match *event {
        Event::Possession { .. } | Event::Slide { .. } | Event::Strike { .. } => {
            (actor, 0.9, white, None)
        }
        Event::Pass { .. } => (ball, 0.9, white, None),
        Event::Shot { contact, .. } => (
            ball,
            1.8,
            POWER,
            match contact {
                Contact::Volley => Some("Volley"),
                Contact::Header => Some("Header"),
                Contact::Carried | Contact::FirstTime => None,
            },
        ),
        Event::Tie => (ball, 1.5, white, Some("50-50")),
        Event::Tackle { .. } => (actor, 1.8, STAMINA, Some("Tackle")),
        Event::Dragback { .. } => (actor, 1.2, SKILL, None),
        Event::Dodge { .. } => (actor, 1.8, SKILL, Some("Dragback!")),
        Event::Hit { target, .. } => (motion.actor(target.into()), 1.6, HEALTH, None),
        Event::Knockout { .. } => (actor, 3.0, HEALTH, Some("Knockout")),
        Event::Respawn { .. } => (actor, 2.0, white, None),
        Event::Ability {
            character: Character::Bruiser,
            ..
        } => (actor, metres(shown.setup.tuning.shockwave_m), SKILL, None),
        Event::Ability { .. } => (actor, 1.6, SKILL, None),
        Event::Pickup { item, .. } => (
            actor,
            1.8,
            pickup_colour(item),
            Some(match item {
                PickupKind::Health => "Health",
                PickupKind::Stamina => "Fresh legs",
                PickupKind::PowerShot => "Power shot",
            }),
        ),
        Event::Block { .. } => (ball, 1.2, white, Some("Block")),
        Event::Save { .. } => (actor, 2.0, white, Some("Save")),
        Event::Bounce { surface } => match surface {
            Surface::Post => (ball, 1.8, white, Some("Post")),
            Surface::Bar => (ball, 1.8, white, Some("Bar")),
            Surface::Wall | Surface::Barrier => (ball, 0.7, white, None),
            Surface::Grass | Surface::Net => return None,
        },
        Event::Goal { .. } => (ball, 7.0, white, None),
        // The scoreboard and the pickup's own ring show these.
        Event::KickOff { .. }
        | Event::Announce { .. }
        | Event::GoldenGoal
        | Event::FinalWhistle => {
            return None;
        }
    };
    Some(Effect {
        at,
        colour,
        word,
        age: 0.0,
        radius,
    })
}
