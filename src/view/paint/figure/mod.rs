//! Players and keepers, as jointed figures.

mod pose;

use bevy::prelude::*;

use super::brush::{Brush, ground};
use crate::sim::{Action, Actor, Character, Team};
use crate::view::Stage;
use crate::view::palette::{HAIRS, INK, KEEPERS, SKINS};
use crate::view::scene::motion::Motion;
use pose::Pose;

const OUTLINE_M: f32 = 0.09;
const HEAD_M: f32 = 0.34;

/// What a figure looks like, whatever it is doing.
struct Appearance {
    /// A keeper has none.
    character: Option<Character>,
    team: Team,
    shirt: Color,
    trim: Color,
    skin: Color,
    hair: Color,
    /// The body's width, the body's length and a leg's, in metres.
    build: Vec3,
}

impl Appearance {
    fn of(stage: &Stage, actor: Actor) -> Self {
        let team = stage.setup.team_of(actor);
        let (character, strip) = (
            actor.seat().map(|s| stage.setup.character(s)),
            stage.strip(team),
        );
        let number = actor.seat().map_or(2 * team.index(), |seat| seat.index());
        Self {
            character,
            team,
            shirt: character.map_or(KEEPERS[team.index()], |_| strip.shirt),
            trim: strip.trim,
            skin: SKINS[number % SKINS.len()],
            hair: HAIRS[number % HAIRS.len()],
            build: match character {
                Some(Character::Winger) => vec3(0.54, 0.66, 0.84),
                Some(Character::Bruiser) => vec3(1.02, 0.98, 0.68),
                Some(Character::Playmaker) => vec3(0.64, 0.74, 0.8),
                Some(Character::Defender) => vec3(0.76, 0.92, 0.94),
                None => vec3(0.72, 0.86, 0.88),
            },
        }
    }
}

/// A posed figure's joints.
struct Joints {
    facing: Vec3,
    /// To the figure's right.
    side: Vec3,
    up: Vec3,
    hips: Vec3,
    neck: Vec3,
    /// Root, joint and end of each limb, the further one first.
    legs: [[Vec3; 3]; 2],
    arms: [[Vec3; 3]; 2],
}

impl Joints {
    fn new(at: Vec3, facing: Vec3, pose: Pose, build: Vec3) -> Self {
        let (width, trunk, leg) = build.into();
        let side = facing.cross(Vec3::Z);
        // A direction tilted forward by `angle` from the body's own "up".
        let tipped =
            |angle: f32| Vec3::Z * (pose.lean + angle).cos() + facing * (pose.lean + angle).sin();
        let hips = at + Vec3::Z * ((leg * pose.lean.cos()).max(0.25) + pose.hop);
        let neck = hips + tipped(0.0) * trunk;
        let limbs = |root: Vec3, spread: Vec2, length: f32, angles: [f32; 2], bend: f32| {
            let mut limbs = [(1.0, angles[0]), (-1.0, angles[1])].map(|(hand, angle)| {
                let root = root + side * hand * spread.x;
                let joint = root - tipped(-angle) * length / 2.0 + side * hand * spread.y;
                [root, joint, joint - tipped(-angle - bend) * length / 2.0]
            });
            limbs.sort_by(|a, b| b[0].y.total_cmp(&a[0].y));
            limbs
        };
        let shoulders = neck - tipped(0.0) * 0.2;
        Self {
            legs: limbs(hips, vec2(width * 0.24, 0.02), leg, pose.legs, -pose.knees),
            arms: limbs(shoulders, vec2(width * 0.5, 0.1), 0.76, pose.arms, 0.7),
            facing,
            side,
            up: tipped(0.0),
            hips,
            neck,
        }
    }
}

pub fn paint(brush: &mut Brush, stage: &Stage, motion: &Motion, actor: Actor) {
    let (facing, pose) = Pose::of(stage, actor, motion.travelled(actor));
    let look = Appearance::of(stage, actor);
    // Turn the figure a little toward the camera, because exactly side on it would have no width.
    let facing = (ground(facing) - Vec3::Y * 0.35).normalize();
    let body = Joints::new(motion.actor(actor), facing, pose, look.build);
    let player = actor.seat().map(|seat| stage.state.player(seat));
    let is_shielded = player.is_some_and(|p| p.is_protected() && p.action() == Action::Run);
    let outline = if is_shielded { Color::WHITE } else { INK };

    for leg in body.legs {
        paint_leg(brush, &look, leg, facing, outline);
    }
    paint_arm(brush, &look, body.arms[0], outline);
    paint_trunk(brush, &look, &body, outline);
    paint_head(brush, &look, &body, outline);
    paint_arm(brush, &look, body.arms[1], outline);
    if player
        .is_some_and(|p| matches!(p.action(), Action::Stunned | Action::Stagger | Action::Down))
    {
        for star in [0.0, 2.1, 4.2] {
            let round = Vec2::from_angle(star + stage.seconds * 6.0) * 0.55;
            brush.ball(
                body.neck + body.up * 0.3 + round.extend(0.6),
                0.1,
                Color::srgb(1.0, 0.95, 0.4),
            );
        }
    }
}

fn paint_leg(
    brush: &mut Brush,
    look: &Appearance,
    [hip, knee, foot]: [Vec3; 3],
    facing: Vec3,
    outline: Color,
) {
    let width = 0.13 + 0.14 * look.build.x;
    brush.path([hip, knee, foot], width + OUTLINE_M, outline);
    brush.rod(hip, knee, width, look.skin);
    brush.rod(knee.lerp(foot, 0.35), foot, width, look.shirt);
    brush.rod(
        hip,
        hip.lerp(knee, 0.5),
        width + 0.07,
        look.shirt.mix(&look.trim, 0.15).darker(0.04),
    );
    brush.rod(foot, foot + facing * 0.2, 0.24, INK);
}

fn paint_arm(
    brush: &mut Brush,
    look: &Appearance,
    [shoulder, elbow, hand]: [Vec3; 3],
    outline: Color,
) {
    let width = 0.08 + 0.16 * look.build.x;
    brush.path([shoulder, elbow, hand], width + OUTLINE_M, outline);
    if look.character.is_some() {
        brush.path([shoulder, elbow, hand], width, look.skin);
        brush.rod(
            shoulder,
            shoulder.lerp(elbow, 0.5),
            width + 0.05,
            look.shirt,
        );
    } else {
        brush.path([shoulder, elbow, hand], width, look.shirt);
        brush.rod(hand, hand, 0.36 + OUTLINE_M, outline);
        brush.rod(hand, hand, 0.36, Color::WHITE);
    }
}

/// Home wears a stripe down the shirt and Away a band across it.
fn paint_trunk(brush: &mut Brush, look: &Appearance, body: &Joints, outline: Color) {
    let width = look.build.x;
    let (low, high) = (
        body.hips + body.up * width * 0.38,
        body.neck - body.up * width * 0.4,
    );
    brush.rod(low, high, width + OUTLINE_M, outline);
    brush.rod(low, high, width, look.shirt);
    let chest = low.midpoint(high);
    let across = vec3(body.up.z, 0.0, -body.up.x) * (width / 2.0 - 0.1);
    match (look.character, look.team) {
        (None, _) => {}
        (Some(_), Team::Home) => brush.rod(
            body.hips,
            body.neck - body.up * 0.1,
            0.24 * width,
            look.trim,
        ),
        (Some(_), Team::Away) => brush.rod(chest - across, chest + across, 0.17, look.trim),
    }
}

/// Each character has hair of their own: a ponytail, a crest, a cloud and a flat top.
fn paint_head(brush: &mut Brush, look: &Appearance, body: &Joints, outline: Color) {
    let Joints {
        facing, up, side, ..
    } = *body;
    let head = body.neck + up * 0.27;
    let mut blob = |from: Vec3, to: Vec3, width: f32, colour| {
        brush.rod(head + from, head + to, width + OUTLINE_M, outline);
        brush.rod(head + from, head + to, width, colour);
    };
    let (crown, level) = (up * 0.06 - facing * 0.04, vec3(up.z, 0.0, -up.x));
    match look.character {
        Some(Character::Winger) => {
            blob(
                up * 0.25 - facing * 0.3,
                -facing * 0.68 - up * 0.05,
                0.24,
                look.hair,
            );
            blob(crown, crown, 2.0 * HEAD_M, look.hair);
        }
        Some(Character::Bruiser) => {
            blob(
                up * 0.34 + facing * 0.12,
                up * 0.26 - facing * 0.24,
                0.26,
                look.hair,
            );
            blob(Vec3::ZERO, Vec3::ZERO, 1.85 * HEAD_M, look.skin);
        }
        Some(Character::Playmaker) => blob(crown * 2.5, crown * 2.5, 2.9 * HEAD_M, look.hair),
        Some(Character::Defender) => {
            blob(
                up * 0.36 - level * 0.16,
                up * 0.36 + level * 0.16,
                0.34,
                look.hair,
            );
            blob(crown, crown, 1.9 * HEAD_M, look.hair);
        }
        None => {
            blob(up * 0.14, up * 0.14 + facing * 0.42, 0.14, look.shirt);
            blob(crown, crown, 2.0 * HEAD_M, look.shirt);
        }
    }
    if facing.y < 0.6 {
        let face = head + facing.with_y(0.0) * 0.08 - up * 0.07;
        brush.rod(face, face, 1.62 * HEAD_M, look.skin);
        for eye in [-0.11, 0.11] {
            let eye =
                face + facing.with_y(0.0) * 0.1 + Vec3::X * eye * side.x.abs().max(0.7) + up * 0.02;
            brush.rod(eye, eye + up * 0.05, 0.07, INK);
        }
    }
}
