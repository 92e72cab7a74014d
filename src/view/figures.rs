//! Players and keepers, as jointed figures posed by what they are doing.

use bevy::prelude::*;

use super::brush::{Brush, ground};
use super::motion::Motion;
use super::palette::{self, INK, KEEPERS, PEOPLE, POWER, SHADOW, SKILL, SKINS};
use crate::drive::Shown;
use crate::replay::metres;
use crate::sim::{Action, Actor, Character, KeeperPose, Player, Seat, Team};

/// How a figure stands. Angles are in radians, and positive is the way that it faces.
#[derive(Clone, Copy, Default)]
struct Pose {
    lean: f32,
    legs: [f32; 2],
    arms: [f32; 2],
}

struct Figure {
    facing: Vec3,
    pose: Pose,
    shirt: Color,
    /// The width of the body and the overall height, in metres.
    build: Vec2,
    opacity: f32,
}

impl Pose {
    fn running(travelled: f32, speed: f32) -> Self {
        let swing = (travelled * 2.6).sin() * (speed / 7.0).min(1.1);
        Self {
            lean: speed / 40.0,
            legs: [swing, -swing],
            arms: [-swing, swing],
        }
    }

    fn of(player: &Player, run: Self) -> Self {
        let done = metres(player.progress());
        let pose = |lean, legs, arms| Self { lean, legs, arms };
        match player.action() {
            Action::Run | Action::AimPass | Action::Charge | Action::Meet => run,
            Action::Kick => pose(-0.15, [2.2 * done - 1.1, -0.1], [-0.8, 0.8]),
            Action::SlideWindup => pose(-0.6 * done, [0.7, -0.3], [-0.9, -0.9]),
            Action::Slide => pose(-1.2, [0.3, 0.0], [-1.0, 1.5]),
            Action::GetUp => pose(-1.2 * (1.0 - done), [0.3, -0.3], [-1.0, -1.0]),
            Action::StrikeWindup => pose(-0.25, [0.4, -0.4], [-1.7, 0.8]),
            Action::FollowThrough => pose(0.4, [0.5, -0.5], [1.9, -0.8]),
            Action::Dragback => pose(-0.1, [-0.9 * done, 0.1], [1.2, -1.2]),
            Action::AbilityWindup => pose(0.0, [0.3, -0.3], [2.8, -2.8]),
            Action::Dash => pose(0.7, run.legs, [-1.2, -1.2]),
            Action::Pull => pose(-0.3, [0.5, -0.3], [1.5, 1.4]),
            Action::Stunned => pose(-0.45, [0.4, -0.2], [2.2, 1.6]),
            Action::Stagger => pose(0.5 * (done * 14.0).sin(), [0.3, -0.3], [1.8, -1.8]),
            Action::Down => pose(-1.55, [0.2, -0.2], [2.2, -2.2]),
        }
    }
}

fn player(shown: &Shown, travelled: f32, seat: Seat) -> Figure {
    let player = shown.state().player(seat);
    let run = Pose::running(travelled, metres(player.velocity.length()));
    Figure {
        facing: ground(player.facing),
        pose: Pose::of(player, run),
        shirt: palette::kit(shown.roster.kits[shown.setup.team(seat).index()]).0,
        build: match shown.setup.character(seat) {
            Character::Winger => vec2(0.58, 1.9),
            Character::Bruiser => vec2(0.98, 2.05),
            Character::Playmaker => vec2(0.66, 2.05),
            Character::Defender => vec2(0.78, 2.25),
        },
        opacity: if player.is_protected() { 0.6 } else { 1.0 },
    }
}

fn keeper(shown: &Shown, travelled: f32, team: Team) -> Figure {
    let keeper = shown.state().keeper(team);
    let run = Pose::running(travelled, metres(keeper.velocity.length()));
    let (forward, going) = (team.forward(), keeper.velocity.unit_or(team.forward()));
    let (facing, lean, arms) = match keeper.pose() {
        KeeperPose::Ready => (forward, 0.15, [1.0, 0.7]),
        KeeperPose::Hold => (forward, 0.0, [1.3, 1.2]),
        KeeperPose::Dive => (going, 1.15, [3.0, 2.8]),
        KeeperPose::Down => (going, 1.5, [2.8, 2.4]),
    };
    Figure {
        facing: ground(facing),
        pose: Pose { lean, arms, ..run },
        shirt: KEEPERS[team.index()],
        build: vec2(0.74, 2.2),
        opacity: 1.0,
    }
}

/// The shadow, and the rings that say who is yours and what they are about to do.
pub fn paint_underfoot(brush: &mut Brush, shown: &Shown, motion: &Motion, actor: Actor) {
    let at = motion.actor(actor);
    brush.patch(at, 0.55, SHADOW);
    let Actor::Seat(seat) = actor else {
        return;
    };
    let (player, tuning) = (shown.state().player(seat), &shown.setup.tuning);
    if let Some(person) = shown.local.iter().position(|&local| local == seat) {
        brush.ring(at, 0.95, 0.12, PEOPLE[person % PEOPLE.len()]);
    }
    let charge = metres(player.charge(tuning));
    if charge > 0.0 {
        brush.arc(at, 1.3, [0.0, charge], 0.3, POWER);
    } else if player.has_power_shot() {
        brush.ring(at, 1.15, 0.08, POWER);
    }
    match player.action() {
        Action::Pull => brush.ring(
            at,
            metres(tuning.pull_m) * (1.0 - metres(player.progress())),
            0.12,
            SKILL,
        ),
        Action::SlideWindup | Action::StrikeWindup | Action::AbilityWindup => {
            brush.patch(
                at + ground(player.facing) * 0.8,
                0.6,
                palette::HEALTH.with_alpha(0.45),
            );
        }
        _ => {}
    }
}

pub fn paint(brush: &mut Brush, shown: &Shown, motion: &Motion, actor: Actor) {
    let (figure, skin) = match actor {
        Actor::Seat(seat) => (player(shown, motion.travelled(actor), seat), seat.index()),
        Actor::Keeper(team) => (keeper(shown, motion.travelled(actor), team), team.index()),
    };
    let Figure {
        facing,
        pose,
        shirt,
        build: Vec2 {
            x: width,
            y: height,
        },
        opacity,
    } = figure;
    let tint = |colour: Color| colour.with_alpha(opacity);
    let skin = tint(SKINS[skin % SKINS.len()]);
    // The direction that is `angle` forward of the body's own "up".
    let tipped =
        |angle: f32| Vec3::Z * (pose.lean + angle).cos() + facing * (pose.lean + angle).sin();
    let side = facing.cross(Vec3::Z);

    let leg = 0.4 * height;
    let hips = motion.actor(actor) + Vec3::Z * (leg * pose.lean.cos()).max(0.2);
    let neck = hips + tipped(0.0) * 0.38 * height;
    let limb = |root: Vec3, angle: f32, length: f32| root - tipped(-angle) * length;
    // The limbs on the far side go behind the body.
    let [far, near] = if side.y > 0.0 {
        [(0, 1.0), (1, -1.0)]
    } else {
        [(1, -1.0), (0, 1.0)]
    };
    let arm = |brush: &mut Brush, (index, sign): (usize, f32)| {
        let shoulder = neck - tipped(0.0) * 0.12 + side * sign * width * 0.5;
        let hand = limb(shoulder, pose.arms[index], 0.3 * height);
        brush.rod(shoulder, hand, 0.2, skin);
        brush.rod(shoulder, shoulder.lerp(hand, 0.45), 0.26, tint(shirt));
    };

    for (index, sign) in [far, near] {
        let hip = hips + side * sign * width * 0.25;
        let foot = limb(hip, pose.legs[index], leg);
        brush.rod(hip, foot, 0.24, skin);
        brush.rod(hip, hip.lerp(foot, 0.4), 0.34, tint(shirt.darker(0.12)));
        brush.rod(foot - facing * 0.1, foot + facing * 0.26, 0.2, tint(INK));
    }
    arm(brush, far);
    let (low, high) = (
        hips + tipped(0.0) * width * 0.35,
        neck - tipped(0.0) * width * 0.3,
    );
    brush.rod(low, high, width + 0.08, tint(INK));
    brush.rod(low, high, width, tint(shirt));
    arm(brush, near);
    let head = neck + tipped(0.0) * 0.36;
    let face = head + facing * 0.07 - Vec3::Z * 0.04;
    brush.ball(head, 0.31, tint(Color::srgb(0.16, 0.11, 0.08)));
    if facing.y < 0.75 {
        brush.ball(face, 0.25, skin);
    }
}
