//! Draws a time trial's course. The next checkpoint is lit, and has an arrow over it.

use bevy::prelude::*;

use super::brush::{Brush, ground};
use super::labels::Lettering;
use crate::replay::metres;
use crate::sim::{Actor, Prop, PropKind, PropStatus};
use crate::view::Stage;
use crate::view::palette::{CHALK, HEALTH, INK, POWER, SHADOW};

const LIT: Color = Color::srgb(1.0, 0.93, 0.3);
const DONE: Color = Color::srgb(0.5, 0.72, 0.55);
const STRAY: Color = Color::srgb(0.55, 0.6, 0.72);
const DUMMY: Color = Color::srgb(0.2, 0.45, 0.85);
/// From one dummy in a wall to the next.
const DUMMY_GAP_M: f32 = 0.75;
/// How far a target leans back. If it stood upright, the camera would see only its edge.
const LEAN: f32 = 0.6;
/// The same for one in a goal, which leans as the posts do.
const LEAN_IN_GOAL: f32 = 0.22;
/// The arrow floats over a defender's head and a target's top.
const POINTER_M: f32 = 3.2;

/// Something upright, to be drawn in its turn among the players.
#[derive(Clone, Copy)]
pub enum Piece {
    Cone(Vec3, Color),
    Dummy(Vec3),
    Target(Prop),
}

fn props(stage: &Stage) -> Vec<Prop> {
    let run = stage.state.run(&stage.setup);
    run.map_or(Vec::new(), |run| run.props().collect())
}

fn ends(prop: &Prop) -> [Vec3; 2] {
    [prop.span.0, prop.span.1].map(ground)
}

/// A value that swings between 0 and 1 over time, for flashing.
fn pulse(stage: &Stage) -> f32 {
    let depth = if stage.is_calm { 0.0 } else { 0.5 };
    0.5 + depth * (stage.seconds * 5.0).sin()
}

/// The course's defenders, who are drawn as players.
pub fn defenders(stage: &Stage) -> impl Iterator<Item = Actor> {
    props(stage).into_iter().filter_map(|prop| match prop.kind {
        PropKind::Defender(seat) => Some(seat.into()),
        _ => None,
    })
}

pub fn pieces(stage: &Stage) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for prop in props(stage) {
        let [from, to] = ends(&prop);
        match prop.kind {
            PropKind::Gate => {
                let colour = match prop.status {
                    PropStatus::Done => DONE,
                    PropStatus::Next => LIT,
                    PropStatus::ToCome => POWER.mix(&HEALTH, 0.35),
                };
                pieces.extend([from, to].map(|at| Piece::Cone(at, colour)));
            }
            PropKind::Cone => pieces.push(Piece::Cone(from, STRAY)),
            PropKind::Wall => {
                let gaps = (from.distance(to) / DUMMY_GAP_M).round().max(1.0);
                let dummy = |number| Piece::Dummy(from.lerp(to, f32::from(number) / gaps));
                pieces.extend((0..=gaps as u8).map(dummy));
            }
            PropKind::Target => pieces.push(Piece::Target(prop)),
            _ => {}
        }
    }
    pieces
}

impl Piece {
    /// Where it stands.
    pub fn spot(&self) -> Vec3 {
        match *self {
            Self::Cone(at, _) | Self::Dummy(at) => at,
            Self::Target(prop) => ground(prop.span.centre()),
        }
    }

    pub fn paint(&self, brush: &mut Brush) {
        match *self {
            Self::Cone(at, colour) => paint_cone(brush, at, colour),
            Self::Dummy(at) => paint_dummy(brush, at),
            Self::Target(prop) if is_in_goal(brush, &prop) => {}
            Self::Target(prop) => paint_target(brush, &prop),
        }
    }
}

fn paint_cone(brush: &mut Brush, at: Vec3, colour: Color) {
    brush.patch(at, 0.46, INK);
    brush.patch(at, 0.4, colour.darker(0.15));
    // Stacked discs, each narrower than the last, give it smooth edges.
    let layer = |step: u8| {
        (
            at + Vec3::Z * 0.075 * f32::from(step),
            0.3 - 0.02 * f32::from(step),
        )
    };
    for (at, radius) in (1..=12).map(layer) {
        brush.patch(at, radius + 0.05, INK);
    }
    for step in 0..=12 {
        let ((at, radius), is_band) = (layer(step), (5..8).contains(&step));
        brush.patch(at, radius, if is_band { Color::WHITE } else { colour });
    }
}

fn paint_dummy(brush: &mut Brush, at: Vec3) {
    let up = |height: f32| at + Vec3::Z * height;
    brush.patch(at, 0.42, SHADOW);
    for side in [-0.13, 0.13].map(|x| Vec3::X * x) {
        brush.rod(at + side, up(0.8) + side, 0.09, INK);
    }
    for (outline, colour) in [(0.1, INK), (0.0, DUMMY)] {
        brush.rod(up(0.9), up(1.35), 0.62 + outline, colour);
        brush.ball(up(1.92), 0.24 + outline / 2.0, colour);
    }
    brush.rod(
        up(1.2) - Vec3::X * 0.22,
        up(1.2) + Vec3::X * 0.22,
        0.12,
        CHALK,
    );
}

fn is_in_goal(brush: &Brush, prop: &Prop) -> bool {
    ends(prop)[0].x.abs() >= brush.projection.corner.x
}

fn paint_target(brush: &mut Brush, prop: &Prop) {
    let [from, to] = ends(prop);
    let lean = if is_in_goal(brush, prop) {
        LEAN_IN_GOAL
    } else {
        LEAN
    };
    let rise = |height: f32| vec3(lean.copysign(from.x), 0.0, 1.0) * height;
    let [low, high] = [prop.bottom, prop.top].map(|height| rise(metres(height)));
    let corners = [from + low, to + low, to + high, from + high];
    for foot in [from, to] {
        brush.patch(foot, 0.25, SHADOW);
        brush.rod(foot, foot + low, 0.12, INK);
    }
    brush.face(corners, Color::WHITE.with_alpha(0.55));
    for (width, colour) in [(0.24, INK), (0.14, LIT)] {
        brush.path(corners.into_iter().chain([corners[0]]), width, colour);
    }
    let middle = corners[0].midpoint(corners[2]);
    for (radius, colour) in [(0.52, INK), (0.47, HEALTH), (0.32, CHALK), (0.16, HEALTH)] {
        brush.ball(middle, radius, colour);
    }
}

pub fn paint_on_grass(brush: &mut Brush, stage: &Stage) {
    let glow = LIT.with_alpha(0.3 + 0.25 * pulse(stage));
    for prop in props(stage) {
        let ([from, to], radius) = (ends(&prop), metres(prop.radius));
        let is_next = prop.status == PropStatus::Next;
        let faint = CHALK.with_alpha(0.4);
        match prop.kind {
            PropKind::Gate | PropKind::Goal | PropKind::Target if is_next => {
                brush.rod(from, to, 0.55, glow);
                brush.rod(from, to, 0.12, LIT);
            }
            PropKind::Gate if prop.status == PropStatus::ToCome => {
                brush.rod(from, to, 0.08, faint);
                // Beside the line, where neither a cone nor a defender stands before it.
                let aside = (from - to).normalize().cross(Vec3::Z) * 1.05;
                paint_number(brush, &prop, from.midpoint(to) + aside);
            }
            PropKind::Board => {
                let colour = if is_next { LIT } else { DONE };
                let inward = Vec3::NEG_Y * from.y.signum() * 0.7;
                brush.floor(from, (to + inward).xy(), colour.with_alpha(glow.alpha()));
                brush.wall(from, to, metres(prop.top), colour.with_alpha(0.6));
                let top = Vec3::Z * metres(prop.top);
                brush.path([from, from + top, to + top, to, from], 0.16, colour);
            }
            PropKind::Pen | PropKind::Spot if is_next => {
                brush.patch(from, radius, LIT.with_alpha(0.18));
                brush.ring(from, radius, 0.12, LIT);
            }
            PropKind::Pen | PropKind::Spot => {
                brush.ring(from, radius.max(0.65), 0.08, faint);
                paint_number(brush, &prop, from);
            }
            PropKind::Defender(_) if is_next => brush.ring(from, 1.0, 0.12, HEALTH),
            _ => {}
        }
    }
}

fn paint_number(brush: &mut Brush, prop: &Prop, at: Vec3) {
    let number = (prop.checkpoint + 1).to_string();
    brush.ball(at, 0.42, INK.with_alpha(0.6));
    brush.words(number, at, 0.55, CHALK, Lettering::Plain);
}

/// The arrow, and a target that the net would hide.
pub fn paint_on_top(brush: &mut Brush, stage: &Stage) {
    use PropKind::{Board, Gate, Goal, Target};
    // A board is listed after its gate but must be hit first, so the last lit prop gets the arrow.
    let wanted = props(stage).into_iter().rfind(|prop| {
        prop.status == PropStatus::Next && matches!(prop.kind, Gate | Target | Goal | Board)
    });
    if let Some(prop) = wanted {
        if prop.kind == Target && is_in_goal(brush, &prop) {
            paint_target(brush, &prop);
        }
        let height = POINTER_M + 0.4 * pulse(stage);
        let at = ground(prop.span.centre()).with_z(height);
        let (tip, size) = (
            brush.projection.project(at),
            0.7 * brush.projection.scale(at),
        );
        brush.arrow(tip - Vec2::Y * size * 0.17, -Vec2::Y, size * 1.27, INK);
        brush.arrow(tip, -Vec2::Y, size, LIT);
    }
}
