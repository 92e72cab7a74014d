//! Ping, rollback depth, stalls and who causes them. Tab or Select shows and hides it.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;

use super::flow::{Screen, showing};
use super::theme::{ACCENT, DIM, PANEL, TEXT};
use super::tree::{El, Layers};
use super::{Settings, UiSystems};
use crate::drive::{AppMode, Machine, Presentation, SessionHealth};
use crate::view::typeface::legible;

/// The deepest rollback is taken over this long.
const RECENT: Duration = Duration::from_secs(2);

pub fn plugin(app: &mut App) {
    let is_wanted = in_state(AppMode::Match).and_then(is_switched_on);
    let describe = describe.run_if(is_wanted.and_then(showing(Screen::Match)));
    app.add_systems(Update, describe.in_set(UiSystems::Describe));
}

fn is_switched_on(
    keys: Res<ButtonInput<KeyCode>>,
    gamepads: Query<&Gamepad>,
    settings: Res<Settings>,
    mut is_on: Local<bool>,
) -> bool {
    let (key, button) = (KeyCode::Tab, GamepadButton::Select);
    let is_alt_tab = keys.any_pressed([KeyCode::AltLeft, KeyCode::AltRight]);
    *is_on ^= keys.just_pressed(key) && !is_alt_tab && !settings.controls.has_key(key)
        || gamepads.iter().any(|pad| pad.just_pressed(button))
            && !settings.controls.has_button(button);
    *is_on
}

fn describe(
    (machine, presentation, health): (Res<Machine>, If<Res<Presentation>>, Res<SessionHealth>),
    time: Res<Time<Real>>,
    mut layers: ResMut<Layers>,
    mut rollbacks: Local<VecDeque<(Duration, u32)>>,
) {
    rollbacks.retain(|&(at, _)| time.elapsed() - at < RECENT);
    rollbacks
        .extend((presentation.rollback > 0).then_some((time.elapsed(), presentation.rollback)));
    let line = |name: String, value: String, colour| {
        El::row().gap(14.0).children([
            El::text(name, 14.0, DIM),
            El::spring(),
            El::text(value, 14.0, colour),
        ])
    };
    let deepest = rollbacks.iter().map(|&(_, ticks)| ticks).max().unwrap_or(0);
    let stalled = 100.0 * f64::from(health.stalled) / f64::from(health.due.max(1));
    let game = machine.current();
    let delay = (game.and_then(|game| game.input_delay())).map_or(0, |delay| delay.ticks());
    let ticks = |count: u32| format!("{count} tick{}", if count == 1 { "" } else { "s" });
    let own = [
        ("Input delay", ticks(delay)),
        ("Recent rollback", ticks(deepest)),
        ("Stalled", format!("{stalled:.1}%")),
    ];
    let others = machine.lobby().members().into_iter().filter_map(|member| {
        let (name, ping) = (
            legible(presentation.roster.name_of(member.machine)?, 16),
            member.ping?.as_millis(),
        );
        let mut seats = presentation.roster.seats_of(member.machine);
        let is_late = seats.any(|seat| presentation.late.contains(seat));
        Some(match game?.stalls().blame.get(&member.machine) {
            _ if is_late => line(name, format!("{ping} ms, late"), ACCENT),
            Some(held) => line(
                name,
                format!("{ping} ms, held up {:.1} s", held.as_secs_f32()),
                ACCENT,
            ),
            None => line(name, format!("{ping} ms"), TEXT),
        })
    });
    let panel = (El::column()
        .gap(2.0)
        .pad(12.0, 9.0)
        .round(9.0)
        .ground(PANEL))
    .with(|node| {
        (node.position_type, node.right, node.top) = (PositionType::Absolute, px(12), px(62))
    })
    .children(own.map(|(name, value)| line(name.into(), value, TEXT)))
    .children(others);
    layers.network = Some(panel);
}
