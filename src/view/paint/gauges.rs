//! The rings, bars and names that are drawn on a player.

use bevy::prelude::*;

use super::brush::{Brush, ground};
use super::labels::Lettering;
use crate::replay::metres;
use crate::roster::Occupant;
use crate::sim::{Action, Actor, Player, Seat, Setup, State};
use crate::view::palette::{HEALTH, INK, POWER, SKILL, STAMINA};
use crate::view::scene::effects::Effects;
use crate::view::typeface::legible;
use crate::view::{Stage, palette};

/// Just over the tallest head.
pub const OVERHEAD: Vec3 = Vec3::new(0.0, 0.0, 2.85);
const RING_M: f32 = 1.05;
const NAME_CHARS: usize = 16;

/// Rings: your own, the carrier's, a charge, and the warning of a wind-up.
pub fn paint_underfoot(brush: &mut Brush, stage: &Stage, at: Vec3, actor: Actor) {
    let Actor::Seat(seat) = actor else {
        return;
    };
    let (player, tuning) = (stage.state.player(seat), &stage.setup.tuning);
    if stage.state.is_carrier(seat) {
        brush.patch(at, RING_M, Color::WHITE.with_alpha(0.22));
    }
    if let Some(person) = stage.person(seat) {
        paint_own_ring(brush, stage, at, seat, palette::person(person));
    }
    let charge = metres(player.charge(tuning));
    if charge > 0.0 {
        brush.ring(at, 1.85, 0.36, INK.with_alpha(0.45));
        brush.arc(
            at,
            1.85,
            [0.0, charge],
            0.36,
            POWER.mix(&HEALTH, charge * charge),
        );
    } else if player.has_power_shot() {
        brush.ring(at, 1.65, 0.1, POWER);
    }
    match player.action() {
        Action::Pull => brush.ring(
            at,
            metres(tuning.pull_m) * (1.0 - metres(player.progress())),
            0.14,
            SKILL,
        ),
        Action::SlideWindup | Action::PunchWindup | Action::AbilityWindup => {
            brush.patch(at + ground(player.facing), 0.7, HEALTH.with_alpha(0.55));
        }
        _ => {}
    }
}

/// Stamina fills the left of the ring, and the Skill button's cooldown the right.
fn paint_own_ring(brush: &mut Brush, stage: &Stage, at: Vec3, seat: Seat, colour: Color) {
    let player = stage.state.player(seat);
    brush.ring(at, RING_M + 0.05, 0.23, INK.with_alpha(0.55));
    brush.ring(at, RING_M, 0.13, colour);
    let mut gauge = |side: f32, share: f32, colour: Color| {
        let span = |share: f32| {
            let ends = [0.03, 0.03 + 0.3 * share].map(|turns| 0.5 + side * turns);
            [ends[0].min(ends[1]), ends[0].max(ends[1])]
        };
        brush.arc(at, RING_M + 0.36, span(1.0), 0.28, INK.with_alpha(0.6));
        brush.arc(at, RING_M + 0.36, span(share), 0.28, colour);
    };
    gauge(1.0, metres(player.stamina()), STAMINA);
    if stage.setup.is_brawl() {
        let readiness = skill_readiness(&stage.state, &stage.setup, seat);
        gauge(
            -1.0,
            readiness,
            if readiness < 1.0 {
                SKILL.darker(0.3)
            } else {
                SKILL
            },
        );
    }
}

/// How near the Skill button is to being ready again, from 0 to 1.
pub fn skill_readiness(state: &State, setup: &Setup, seat: Seat) -> f32 {
    let (player, tuning) = (state.player(seat), &setup.tuning);
    1.0 - metres(match state.is_carrier(seat) {
        true => player
            .dragback_cooldown()
            .share_of(tuning.dragback_cooldown_ticks),
        false => player
            .cooldown()
            .share_of(setup.character(seat).cooldown(tuning)),
    })
}

/// Health, a name or marker, a bad connection, and anything said. For a player out of view, an arrow
/// at the edge.
pub fn paint_overhead(brush: &mut Brush, stage: &Stage, effects: &Effects, feet: Vec3, seat: Seat) {
    let (player, person) = (stage.state.player(seat), stage.person(seat));
    if !brush.projection.sees(feet + Vec3::Z, 0.6) {
        let shirt = stage.strip(stage.setup.team(seat)).shirt;
        return paint_edge_marker(brush, feet + Vec3::Z, shirt, person.map(palette::person));
    }
    let mut at = feet + OVERHEAD;
    let health = f32::from(player.health()) / f32::from(Player::FULL_HEALTH);
    if health > 0.0 && health < 1.0 {
        brush.plate(at, vec2(1.4, 0.26), INK);
        brush.plate(
            at - Vec3::X * 0.65 * (1.0 - health),
            vec2(1.3 * health, 0.16),
            HEALTH,
        );
        at.z += 0.25;
    }
    if let Some(person) = person {
        let (tip, size) = (
            brush.projection.project(at),
            0.5 * brush.projection.scale(at),
        );
        brush.arrow(tip - Vec2::Y * size * 0.2, -Vec2::Y, size * 1.33, INK);
        brush.arrow(tip, -Vec2::Y, size, palette::person(person));
        at.z += 0.6;
    }
    let is_named = person.is_none() || stage.local.len() > 1;
    if let (Occupant::Present(holder), true) = (stage.roster.occupant(seat), is_named) {
        let colour = person.map_or(Color::WHITE, palette::person);
        brush.words(
            legible(&holder.name, NAME_CHARS),
            at + Vec3::Z * 0.3,
            0.5,
            colour,
            Lettering::Name,
        );
        at.z += 0.7;
    }
    if stage.late.contains(&seat) {
        paint_weak_signal(brush, at + Vec3::Z * 0.4);
        at.z += 0.9;
    }

    let call = stage.row[seat].is_calling().then(|| "Pass!".into());
    if let Some(words) = call
        .or(effects.said(seat))
        .filter(|_| !stage.muted.contains(&seat))
    {
        let bubble = at + Vec3::Z * 0.65;
        let height = brush.readable(bubble, 0.5);
        brush.plate(
            bubble,
            vec2(1.2 + 0.56 * words.len() as f32, 1.6) * height,
            Color::WHITE,
        );
        brush.words(words, bubble, height, INK, Lettering::Plain);
    }
}

/// Three rising bars, of which only the first is lit.
fn paint_weak_signal(brush: &mut Brush, at: Vec3) {
    brush.plate(at, vec2(1.05, 0.85), INK);
    for (index, height) in [0.25, 0.43, 0.61].into_iter().enumerate() {
        let colour = if index == 0 {
            HEALTH
        } else {
            Color::WHITE.with_alpha(0.35)
        };
        let offset = vec3(0.3 * (index as f32 - 1.0), 0.0, (height - 0.61) / 2.0);
        brush.plate(at + offset, vec2(0.22, height), colour);
    }
}

fn paint_edge_marker(brush: &mut Brush, at: Vec3, shirt: Color, own: Option<Color>) {
    let (spot, size) = (
        brush.projection.project(at),
        brush.projection.half_window.min_element() / 28.0,
    );
    let edge = (brush.projection.half_window - size * 0.6).max(Vec2::ZERO);
    let (tip, size) = (
        spot.clamp(-edge, edge),
        if own.is_some() { 1.7 * size } else { size },
    );
    let pointing = (spot - tip).normalize_or(Vec2::Y);
    brush.arrow(
        tip + pointing * size * 0.25,
        pointing,
        size * 1.4,
        own.unwrap_or(Color::WHITE),
    );
    brush.arrow(tip, pointing, size, shirt);
}
