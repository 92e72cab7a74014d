//! Players and keepers, as jointed figures.

mod appearance;
mod head;
mod pose;

use bevy::prelude::*;

use super::brush::{Brush, ground};
use crate::sim::{Action, Actor};
use crate::view::Stage;
use crate::view::palette::{SHADOW, hex};
use crate::view::scene::motion::Motion;
pub use appearance::Likeness;
use appearance::{Appearance, Physique};
use pose::{Mood, Pose};

const OUTLINE_M: f32 = 0.1;
const ARM_M: f32 = 0.78;
const BOOTS: Color = hex(0x252836);

/// A posed figure's joints.
struct Joints {
    facing: Vec3,
    up: Vec3,
    hips: Vec3,
    neck: Vec3,
    /// Root, joint and end of each limb, the further one first.
    legs: [[Vec3; 3]; 2],
    arms: [[Vec3; 3]; 2],
    /// How far a stride throws loose hair upward.
    swing: f32,
}

impl Joints {
    fn new(at: Vec3, facing: Vec3, pose: Pose, physique: Physique) -> Self {
        let side = facing.cross(Vec3::Z);
        // A direction tilted forward by `angle` from the body's own "up".
        let tipped =
            |angle: f32| Vec3::Z * (pose.lean + angle).cos() + facing * (pose.lean + angle).sin();
        let up = tipped(0.0);
        let hips = at + Vec3::Z * ((physique.leg * pose.lean.cos()).max(0.25) + pose.hop);
        let neck = hips + up * physique.trunk;
        // A bone that hangs down, is swung forward by one angle, and is raised to the side by another.
        let bone = |hand: f32, swing: f32, raise: f32| {
            side * hand * raise.sin() - tipped(-swing) * raise.cos()
        };
        let far_first = |mut limbs: [[Vec3; 3]; 2]| {
            limbs.sort_by(|a, b| b[0].y.total_cmp(&a[0].y));
            limbs
        };
        let hands = [(0, 1.0), (1, -1.0)];
        let legs = hands.map(|(index, hand)| {
            let (hip, swing) = (hips + side * hand * physique.waist * 0.28, pose.legs[index]);
            let knee = hip + bone(hand, swing, 0.12) * physique.leg / 2.0;
            [
                hip,
                knee,
                knee + bone(hand, swing - pose.knees, 0.05) * physique.leg / 2.0,
            ]
        });
        let arms = hands.map(|(index, hand)| {
            let shoulder = neck - up * physique.chest * 0.3 + side * hand * physique.chest * 0.46;
            let (swing, [upper, lower]) = (pose.arms[index], pose.wings[index]);
            let elbow = shoulder + bone(hand, swing, upper) * ARM_M / 2.0;
            [
                shoulder,
                elbow,
                elbow + bone(hand, swing + pose.elbows, lower) * ARM_M / 2.0,
            ]
        });
        Self {
            legs: far_first(legs),
            arms: far_first(arms),
            swing: 0.25 * (pose.legs[0] - pose.legs[1]).abs(),
            facing,
            up,
            hips,
            neck,
        }
    }
}

pub fn paint(brush: &mut Brush, stage: &Stage, motion: &Motion, actor: Actor) {
    let (facing, pose) = Pose::of(stage, actor, motion.travelled(actor));
    let mut look = Appearance::of(stage, actor);
    let player = actor.seat().map(|seat| stage.state.player(seat));
    if player.is_some_and(|it| it.is_protected() && it.action() == Action::Run) {
        look.outline = Color::WHITE;
    }
    // Turn the figure a little toward the camera, because exactly side on it would have no width.
    let facing = (ground(facing) - Vec3::Y * 0.7).normalize();
    let body = Joints::new(motion.actor(actor), facing, pose, look.physique);
    brush.flash = 0.55 * f32::from(motion.is_held(actor) && pose.mood == Mood::Dazed);
    paint_body(brush, &look, &body, pose.mood);
    brush.flash = 0.0;
    if pose.mood == Mood::Dazed {
        let turn = if stage.is_calm {
            0.0
        } else {
            stage.seconds * 6.0
        };
        for star in [0.0, 2.1, 4.2] {
            let round = Vec2::from_angle(star + turn) * 0.55;
            brush.orb(
                body.neck + body.up * 0.3 + round.extend(0.6),
                0.11,
                hex(0xfff266),
            );
        }
    }
}

/// A character who stands `at` a spot with hands on hips, looking out at us.
pub fn paint_portrait(brush: &mut Brush, likeness: Likeness, at: Vec3) {
    let (look, pose) = (Appearance::of_player(likeness), Pose::PORTRAIT);
    let body = Joints::new(at, vec3(0.35, -0.94, 0.0), pose, look.physique);
    brush.smudge(at, at, 0.5, SHADOW);
    paint_body(brush, &look, &body, pose.mood);
}

fn paint_body(brush: &mut Brush, look: &Appearance, body: &Joints, mood: Mood) {
    for leg in body.legs {
        paint_leg(brush, look, leg, body.facing);
    }
    paint_arm(brush, look, body.arms[0]);
    paint_trunk(brush, look, body);
    paint_arm(brush, look, body.arms[1]);
    head::paint(brush, look, body, mood);
}

fn paint_leg(brush: &mut Brush, look: &Appearance, [hip, knee, foot]: [Vec3; 3], facing: Vec3) {
    let width = look.physique.limb + 0.03;
    let (toe, hem) = (foot + facing * vec3(0.24, 0.12, 0.0), hip.lerp(knee, 0.5));
    brush.path([hip, knee, foot, toe], width + OUTLINE_M, look.outline);
    if look.character.is_some() {
        let garter = knee.lerp(foot, 0.35);
        brush.limb(hip, knee, [width; 2], look.skin);
        brush.limb(garter, foot, [width; 2], look.shirt);
        brush.rod(hip, hem, width + 0.09 + OUTLINE_M, look.outline);
        brush.limb(hip, hem, [width + 0.09; 2], look.shorts);
    } else {
        brush.path([hip, knee, foot], width, look.shorts);
    }
    brush.limb(foot, toe, [width; 2], BOOTS);
}

fn paint_arm(brush: &mut Brush, look: &Appearance, [shoulder, elbow, hand]: [Vec3; 3]) {
    let width = look.physique.limb;
    brush.path([shoulder, elbow, hand], width + OUTLINE_M, look.outline);
    if look.character.is_some() {
        let cuff = shoulder.lerp(elbow, 0.5);
        brush.rod(shoulder, cuff, width + 0.07 + OUTLINE_M, look.outline);
        brush.limb(shoulder, elbow, [width; 2], look.skin);
        brush.limb(elbow, hand, [width; 2], look.skin);
        brush.ball(cuff, width / 2.0 + 0.035, look.trim);
        brush.limb(
            shoulder,
            shoulder.lerp(elbow, 0.28),
            [width + 0.07; 2],
            look.shirt,
        );
    } else {
        brush.limb(shoulder, elbow, [width; 2], look.shirt);
        brush.limb(elbow, hand, [width; 2], look.shirt);
        brush.ball(hand, 0.2 + OUTLINE_M / 2.0, look.outline);
        brush.orb(hand, 0.2, Color::WHITE);
    }
}

fn paint_trunk(brush: &mut Brush, look: &Appearance, body: &Joints) {
    let Physique { waist, chest, .. } = look.physique;
    let (low, high) = (
        body.hips + body.up * waist * 0.45,
        body.neck - body.up * chest * 0.45,
    );
    brush.limb(
        low,
        high,
        [waist, chest].map(|it| it + OUTLINE_M),
        look.outline,
    );
    brush.limb(low, high, [waist, chest], look.shirt);
    // It is on both the chest and the back, and so on whichever we can see.
    let outward = -body.facing.x * body.facing.y.signum() * 0.16 * chest;
    let middle = low.lerp(high, 0.3) + Vec3::X * outward;
    let (level, size) = (vec3(body.up.z, 0.0, -body.up.x), 0.1 + 0.1 * chest);
    let point = |&[x, y]: &[f32; 2]| middle + (level * x * 0.6 + body.up * y) * size;
    brush.path(
        appearance::numeral(look.number).iter().map(point),
        0.07,
        look.ink,
    );
}
