//! What a figure looks like, whatever it is doing.

use bevy::prelude::*;

use crate::roster::{Billing, Kit, Look, Roster};
use crate::sim::{Actor, Character, Seat, Setup, Team};
use crate::view::Stage;
use crate::view::palette::{self, HAIRS, INK, KEEPERS, SKINS};

/// The number on the shirt, by place in the formation.
const NUMBERS: [u8; 5] = [9, 4, 7, 5, 8];

/// A body's sizes, in metres.
#[derive(Clone, Copy)]
pub struct Physique {
    pub waist: f32,
    pub chest: f32,
    pub trunk: f32,
    pub leg: f32,
    /// How thick the limbs are.
    pub limb: f32,
    /// The head's radius.
    pub head: f32,
}

pub struct Appearance {
    /// A keeper has none.
    pub character: Option<Character>,
    pub number: u8,
    pub shirt: Color,
    pub trim: Color,
    pub shorts: Color,
    /// The number's colour.
    pub ink: Color,
    pub skin: Color,
    pub hair: Color,
    pub outline: Color,
    pub physique: Physique,
}

impl Physique {
    fn of(character: Option<Character>) -> Self {
        let [waist, chest, trunk, leg, limb, head] = match character {
            Some(Character::Winger) => [0.5, 0.6, 0.68, 0.88, 0.19, 0.37],
            Some(Character::Bruiser) => [0.76, 1.14, 1.08, 0.64, 0.33, 0.34],
            Some(Character::Playmaker) => [0.62, 0.68, 0.72, 0.68, 0.21, 0.38],
            Some(Character::Defender) => [0.56, 0.82, 0.94, 0.94, 0.25, 0.35],
            None => [0.62, 0.76, 0.86, 0.86, 0.24, 0.36],
        };
        Self {
            waist,
            chest,
            trunk,
            leg,
            limb,
            head,
        }
    }
}

/// All that decides how a player looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Likeness {
    /// Their shape.
    pub character: Character,
    /// What they wear.
    pub kit: Kit,
    /// Their skin and hair.
    pub look: Look,
    /// Their place in the formation, which gives them their number.
    pub place: u8,
}

impl Likeness {
    /// The player in `seat`.
    pub fn of(setup: &Setup, roster: &Roster, billing: &Billing, seat: Seat) -> Self {
        Self {
            character: setup.character(seat),
            kit: roster.kits[setup.team(seat).index()],
            look: billing.looks[seat.index()],
            place: setup.place(seat),
        }
    }
}

impl Appearance {
    pub fn of_player(
        Likeness {
            character,
            kit,
            look,
            place,
        }: Likeness,
    ) -> Self {
        let (strip, place) = (palette::strip(kit), usize::from(place));
        let chosen = |number: u8| usize::from(number).checked_sub(1);
        let skin = chosen(look.skin).unwrap_or(3 * place + kit as usize) % SKINS.len();
        // A natural colour that stands out from the skin.
        let hair = chosen(look.hair).unwrap_or([0, 1, 2, 2][skin]) % HAIRS.len();
        Self {
            character: Some(character),
            number: NUMBERS[place % NUMBERS.len()],
            shirt: strip.shirt,
            trim: strip.trim,
            // The shorts are as light or as dark as the shirt, so a whole figure shows its side.
            shorts: strip.shirt.mix(&opposite(strip.ink), 0.6),
            ink: strip.ink,
            skin: SKINS[skin],
            hair: HAIRS[hair],
            outline: INK,
            physique: Physique::of(Some(character)),
        }
    }

    fn of_keeper(team: Team) -> Self {
        Self {
            character: None,
            number: 1,
            shirt: KEEPERS[team.index()],
            trim: INK,
            shorts: Color::srgb(0.16, 0.17, 0.22),
            ink: Color::WHITE,
            skin: SKINS[2 * team.index()],
            hair: HAIRS[0],
            outline: INK,
            physique: Physique::of(None),
        }
    }

    pub fn of(stage: &Stage, actor: Actor) -> Self {
        match actor {
            Actor::Seat(seat) => Self::of_player(Likeness::of(
                &stage.setup,
                &stage.roster,
                &stage.billing,
                seat,
            )),
            Actor::Keeper(team) => Self::of_keeper(team),
        }
    }
}

fn opposite(ink: Color) -> Color {
    if ink == INK { Color::WHITE } else { INK }
}

/// The strokes of a shirt's number, in a box from -1 to 1.
pub fn numeral(number: u8) -> &'static [[f32; 2]] {
    match number {
        1 => &[[-0.7, 0.5], [0.2, 1.0], [0.2, -1.0]],
        4 => &[[0.5, -1.0], [0.5, 1.0], [-1.0, -0.4], [1.0, -0.4]],
        5 => &[
            [0.9, 1.0],
            [-0.8, 1.0],
            [-0.8, 0.15],
            [0.9, 0.0],
            [0.9, -0.85],
            [-0.9, -1.0],
        ],
        7 => &[[-1.0, 1.0], [1.0, 1.0], [-0.3, -1.0]],
        8 => &[
            [-0.8, 0.9],
            [0.8, 0.9],
            [0.8, 0.4],
            [-0.9, -0.4],
            [-0.9, -1.0],
            [0.9, -1.0],
            [0.9, -0.4],
            [-0.8, 0.4],
            [-0.8, 0.9],
        ],
        _ => &[
            [0.9, -0.05],
            [-0.9, 0.1],
            [-0.9, 1.0],
            [0.9, 1.0],
            [0.9, -0.8],
            [-0.6, -1.0],
        ],
    }
}
