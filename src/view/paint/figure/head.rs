//! Heads. Each character's has its own outline: a ponytail, a crest, a cloud or a flat top.

use bevy::prelude::*;

use super::appearance::Appearance;
use super::pose::Mood;
use super::{Joints, OUTLINE_M};
use crate::sim::Character;
use crate::view::paint::brush::Brush;
use crate::view::palette::{INK, hex};

const MOUTH: Color = hex(0x5e1420);

pub fn paint(brush: &mut Brush, look: &Appearance, body: &Joints, mood: Mood) {
    let (radius, up) = (look.physique.head, body.up);
    let middle = body.neck + up * radius * 0.72;
    // Depth is flattened, or the face would slide down the screen as it turned toward us.
    let ahead = body.facing * vec3(1.0, 0.15, 1.0);
    let level = vec3(up.z, 0.0, -up.x).normalize_or(Vec3::X);
    // A point in radii: forward, to the screen's right, and up.
    let at = |forward: f32, right: f32, rise: f32| {
        middle + (ahead * forward + level * right + up * rise) * radius
    };
    // A ponytail streams out behind, and to one side even when seen from the front.
    let tail = |back: f32, rise: f32| at(-0.6 * back, -0.55 * back * body.facing.x.signum(), rise);
    let swing = body.swing;
    // Each part of the outline: its ends, their widths in radii, and its colour.
    let (skull, hair) = (at(-0.05, 0.0, 0.1), look.hair);
    let parts: &[_] = match look.character {
        Some(Character::Winger) => &[
            ([tail(0.6, 1.0), tail(1.7, 0.8 + swing)], [0.5, 0.95], hair),
            (
                [tail(1.7, 0.8 + swing), tail(2.5, 1.8 * swing - 0.5)],
                [0.95, 0.2],
                hair,
            ),
            ([skull; 2], [2.1; 2], hair),
        ],
        Some(Character::Bruiser) => &[
            ([at(0.3, 0.0, 0.8), at(0.5, 0.0, 1.6)], [0.7, 0.2], hair),
            ([at(-0.2, 0.0, 0.9), at(-0.3, 0.0, 1.8)], [0.8, 0.2], hair),
            ([at(-0.6, 0.0, 0.6), at(-1.1, 0.0, 1.35)], [0.7, 0.2], hair),
            ([at(0.0, 0.0, -0.15), skull], [2.0, 1.85], look.skin),
        ],
        Some(Character::Playmaker) => &[
            ([at(-0.2, -0.65, 0.45); 2], [1.9; 2], hair),
            ([at(-0.2, 0.65, 0.45); 2], [1.9; 2], hair),
            ([at(-0.2, 0.0, 0.75); 2], [2.5; 2], hair),
        ],
        Some(Character::Defender) => &[
            ([at(0.0, -0.7, 0.3), at(0.0, -0.8, 1.35)], [0.6, 0.4], hair),
            ([at(0.0, 0.7, 0.3), at(0.0, 0.8, 1.35)], [0.6, 0.4], hair),
            ([at(0.0, -0.7, 1.25), at(0.0, 0.7, 1.25)], [0.65; 2], hair),
            ([skull; 2], [2.0; 2], hair),
        ],
        None => &[
            (
                [at(0.5, 0.0, 0.55), at(1.6, 0.0, 0.45)],
                [0.5, 0.3],
                look.shirt,
            ),
            ([skull; 2], [2.1; 2], look.shirt),
        ],
    };
    for &([from, to], widths, _) in parts {
        brush.limb(
            from,
            to,
            widths.map(|it| it * radius + OUTLINE_M),
            look.outline,
        );
    }
    for &([from, to], widths, colour) in parts {
        brush.limb(from, to, widths.map(|it| it * radius), colour);
    }
    if body.facing.y > 0.55 {
        return;
    }

    brush.orb(at(0.2, 0.0, -0.2), 0.84 * radius, look.skin);
    match look.character {
        Some(Character::Bruiser) => {
            brush.limb(
                at(0.3, -0.35, -0.72),
                at(0.3, 0.35, -0.72),
                [0.85 * radius; 2],
                hair,
            );
        }
        Some(Character::Winger | Character::Playmaker) => {
            brush.rod(
                at(0.1, -0.8, 0.5),
                at(0.1, 0.8, 0.5),
                0.3 * radius,
                look.trim,
            );
        }
        Some(Character::Defender) | None => {}
    }
    paint_face(brush, |right, rise| at(0.42, right, rise), radius, mood);
}

fn paint_face(brush: &mut Brush, at: impl Fn(f32, f32) -> Vec3, radius: f32, mood: Mood) {
    let mut stroke = |[right, rise, to_right, to_rise]: [f32; 4], width: f32, colour| {
        brush.rod(
            at(right, rise),
            at(to_right, to_rise),
            width * radius,
            colour,
        );
    };
    for side in [-1.0, 1.0] {
        let eye = 0.33 * side;
        if mood == Mood::Dazed {
            stroke([eye - 0.15, 0.08, eye + 0.15, -0.22], 0.13, INK);
            stroke([eye + 0.15, 0.08, eye - 0.15, -0.22], 0.13, INK);
            continue;
        }
        stroke([eye, -0.02, eye, -0.12], 0.42, Color::WHITE);
        stroke([eye, -0.03, eye, -0.12], 0.24, INK);
        // How high a brow's inner end and its outer end are.
        let [inner, outer] = match mood {
            Mood::Fierce => [0.1, 0.34],
            Mood::Glum => [0.36, 0.16],
            _ => continue,
        };
        stroke([0.12 * side, inner, 0.55 * side, outer], 0.15, INK);
    }
    match mood {
        Mood::Joyful => {
            stroke([-0.16, -0.58, 0.16, -0.58], 0.46, MOUTH);
            stroke([-0.2, -0.45, 0.2, -0.45], 0.15, Color::WHITE);
        }
        Mood::Fierce => stroke([-0.18, -0.58, 0.18, -0.58], 0.2, Color::WHITE),
        Mood::Dazed => stroke([0.0, -0.6, 0.0, -0.6], 0.32, MOUTH),
        Mood::Calm | Mood::Glum => stroke([-0.14, -0.58, 0.14, -0.58], 0.1, MOUTH),
    }
}
