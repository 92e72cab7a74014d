//! How each kind of event looks on the pitch.

use bevy::prelude::*;

use super::motion::Motion;
use crate::replay::metres;
use crate::sim::{Character, Contact, Cue, Event, PickupKind, Surface};
use crate::view::Stage;
use crate::view::paint::props::pickup_colour;
use crate::view::palette::{CAUTION, HEALTH, POWER, SKILL, STAMINA};

/// How an event looks.
#[derive(Clone, Copy)]
pub struct Burst {
    pub at: Vec3,
    pub colour: Color,
    /// The radius of its ring, in metres. Its specks and shake grow with this.
    pub size: f32,
    pub word: Option<&'static str>,
}

impl Burst {
    pub fn of_cue(cue: Cue, motion: &Motion) -> Self {
        let (size, colour, word) = match cue {
            Cue::Checkpoint | Cue::NextCourse => (1.6, POWER, None),
            Cue::Finish => (5.0, Color::WHITE, None),
            Cue::Miss => (1.0, HEALTH, Some("MISS")),
            Cue::NewBall => (1.0, STAMINA, None),
        };
        Self {
            at: motion.ball(),
            colour,
            size,
            word,
        }
    }

    pub fn of(event: &Event, stage: &Stage, motion: &Motion) -> Option<Self> {
        let (ball, white) = (motion.ball(), Color::WHITE);
        let actor = event.actor().map_or(ball, |actor| motion.actor(actor));
        let (at, size, colour, word) = match *event {
            Event::Possession { .. } | Event::Slide { .. } | Event::Punch { .. } => {
                (actor, 0.9, white, None)
            }
            Event::Pass { .. } => (ball, 1.0, white, None),
            Event::Shot {
                contact: Contact::Volley,
                ..
            } => (ball, 2.0, POWER, Some("VOLLEY")),
            Event::Shot {
                contact: Contact::Header,
                ..
            } => (ball, 1.6, POWER, Some("HEADER")),
            Event::Shot { .. } => (ball, 2.0, POWER, None),
            Event::Tie => (ball, 1.5, white, Some("50-50")),
            Event::Tackle { .. } => (actor, 2.0, white, Some("TACKLE")),
            Event::Dragback { .. } => (actor, 1.0, SKILL, None),
            Event::Dodge { .. } => (actor, 1.6, SKILL, Some("DRAGBACK!")),
            Event::Hit { target, .. } => (motion.actor(target.into()), 2.0, HEALTH, None),
            Event::Knockout { .. } => (actor, 3.0, HEALTH, Some("KNOCKOUT")),
            Event::Respawn { .. } => (actor, 1.0, STAMINA, None),
            Event::Ability {
                character: Character::Bruiser,
                ..
            } => (actor, metres(stage.setup.tuning.shockwave_m), SKILL, None),
            Event::Ability { .. } => (actor, 1.2, SKILL, None),
            Event::Pickup { item, .. } => (
                actor,
                1.2,
                pickup_colour(item),
                Some(match item {
                    PickupKind::Health => "HEALTH",
                    PickupKind::Stamina => "FRESH LEGS",
                    PickupKind::PowerShot => "POWER SHOT",
                }),
            ),
            Event::Block { .. } => (ball, 1.3, white, Some("BLOCK")),
            Event::Save { .. } => (actor, 1.8, white, Some("SAVE")),
            Event::Bounce {
                surface: Surface::Post,
            } => (ball, 2.2, white, Some("POST")),
            Event::Bounce {
                surface: Surface::Bar,
            } => (ball, 2.2, white, Some("BAR")),
            Event::Bounce {
                surface: Surface::Wall | Surface::Barrier,
            } => (ball, 0.7, white, None),
            Event::BackPass { .. } => (ball, 1.3, white, Some("2ND BACK-PASS")),
            Event::Foul { .. } => (actor, 1.6, CAUTION, None),
            Event::Goal { .. } => (ball, 6.0, white, None),
            // The net, the scoreboard and the pickup's own ring show these.
            Event::Bounce { .. }
            | Event::KickOff { .. }
            | Event::Announce { .. }
            | Event::Concession { .. }
            | Event::GoldenGoal
            | Event::FinalWhistle => {
                return None;
            }
        };
        Some(Self {
            at,
            colour,
            size,
            word,
        })
    }
}
