//! The grounds. Each is painted once, when it or the teams change, and plays by the same rules.

mod beach;
mod cage;
mod fans;
mod site;
mod stadium;

use std::fmt;
use std::str::FromStr;

use bevy::prelude::*;

use super::brush::Brush;
use super::labels::Lettering;
use crate::roster::{Kit, Round};
use crate::sim::Setup;
use crate::view::Stage;
use crate::view::palette::{SHADOW, hex};
use crate::view::render::{Easel, Layer};
use crate::view::scene::camera::Projection;
use site::{Sign, Site};

/// Where a match is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Venue {
    /// Grass, under floodlights.
    Stadium,
    /// A painted court in a back street, at dusk.
    Cage,
    /// Damp sand, at noon.
    Beach,
}

/// A name that is not a [`Venue`]'s.
#[derive(Debug, thiserror::Error)]
#[error("expected stadium, cage or beach")]
pub struct UnknownVenue;

impl fmt::Display for Venue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Venue {
    type Err = UnknownVenue;

    fn from_str(name: &str) -> Result<Self, UnknownVenue> {
        let is_named = |it: &Self| it.to_string().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(is_named).ok_or(UnknownVenue)
    }
}

impl Venue {
    /// Every one.
    pub const ALL: [Self; 3] = [Self::Stadium, Self::Cage, Self::Beach];

    /// The `chosen` one, or else the cup's, or else the one that every machine picks from the seed.
    /// A course's signs are made for grass.
    pub(in crate::view) fn of(setup: &Setup, round: Option<Round>, chosen: Option<Self>) -> Self {
        match (chosen, round) {
            _ if setup.trial().is_some() => Self::Stadium,
            (Some(chosen), _) => chosen,
            (None, Some(Round::First | Round::QuarterFinal)) => Self::Beach,
            (None, Some(Round::Second | Round::SemiFinal)) => Self::Cage,
            (None, Some(Round::Final)) => Self::Stadium,
            (None, None) => Self::ALL[(setup.seed % 3) as usize],
        }
    }

    /// The colour of what a slide kicks up.
    pub(in crate::view) fn dust(self) -> Color {
        match self {
            Self::Stadium => hex(0xb8d68c),
            Self::Cage => hex(0xcfd0d6),
            Self::Beach => hex(0xf7e6bd),
        }
    }

    /// The shadows of someone who stands `at` a spot.
    pub(super) fn paint_shadow(self, brush: &mut Brush, at: Vec3) {
        let (reaches, depth): (&[Vec2], _) = match self {
            Self::Stadium => (&[vec2(1.25, 0.75), vec2(-1.25, 0.75)], 0.24),
            Self::Cage => (&[vec2(2.6, 0.5)], 0.42),
            Self::Beach => (&[vec2(0.7, 0.35)], 0.42),
        };
        for reach in reaches {
            brush.smudge(at, at + reach.extend(0.0), 0.75, SHADOW.with_alpha(depth));
        }
        brush.smudge(at, at, 1.15, SHADOW);
    }

    /// The near boards can be seen through, so that nobody is hidden behind them.
    pub(super) fn paint_near_boards(self, brush: &mut Brush) {
        let (height, rail) = match self {
            Self::Stadium => (0.8, hex(0xb9c7d6)),
            Self::Cage => (1.1, hex(0x23242c)),
            Self::Beach => (0.6, hex(0xfff6e2)),
        };
        let (corner, top) = (brush.projection.corner, Vec3::Z * height);
        let [from, to] = [-corner.x, corner.x].map(|x| vec3(x, -corner.y, 0.0));
        brush.wall(from, to, height, rail.with_alpha(0.1));
        brush.rod(from + top, to + top, 0.09, rail);
        for foot in (0..=12_u8).map(|post| from.lerp(to, f32::from(post) / 12.0)) {
            brush.rod(foot, foot + top, 0.08, rail);
        }
    }
}

/// The ground that is in the meshes.
#[derive(Resource, Default)]
pub struct Built {
    plan: Option<(Venue, Vec2, [Kit; 2])>,
    signs: Vec<Sign>,
}

impl Built {
    pub(super) fn paint_signs(&self, brush: &mut Brush) {
        for it in &self.signs {
            brush.words(it.words, it.at, it.height, it.colour, Lettering::Hoarding);
        }
    }
}

pub fn build(
    (stage, projection): (Res<Stage>, Res<Projection>),
    (mut built, mut easel, mut distance): (ResMut<Built>, Easel, ResMut<ClearColor>),
) {
    let plan = Some((stage.venue, projection.corner, stage.roster.kits));
    if built.plan == plan {
        return;
    }
    let mut site = Site::new(*projection, stage.roster.kits);
    distance.0 = match stage.venue {
        Venue::Stadium => stadium::build(&mut site),
        Venue::Cage => cage::build(&mut site),
        Venue::Beach => beach::build(&mut site),
    };
    easel.put(Layer::Ground, site.ground);
    easel.put(Layer::Scenery, site.brush.canvas);
    let signs = site.signs;
    *built = Built { plan, signs };
}
