//! Ping, rollback depth, stalls and who causes them. Tab shows and hides it.

use std::collections::VecDeque;
use std::fmt::Write;
use std::time::Duration;

use bevy::prelude::*;

use super::UiSystems;
use super::theme::{PANEL, TEXT, text};
use crate::drive::{Health, Machine, Shown};

/// The deepest rollback is taken over this long.
const RECENT: Duration = Duration::from_secs(2);

#[derive(Component)]
struct Panel;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (toggle, write).chain().in_set(UiSystems::Draw));
}

fn spawn(mut commands: Commands) {
    let node = Node {
        position_type: PositionType::Absolute,
        top: px(10),
        right: px(10),
        padding: UiRect::all(px(10)),
        ..default()
    };
    commands.spawn((
        Panel,
        node,
        BackgroundColor(PANEL),
        Visibility::Hidden,
        text("", 14.0, TEXT),
    ));
}

fn toggle(
    keys: Res<ButtonInput<KeyCode>>,
    gamepads: Query<&Gamepad>,
    mut panel: Single<&mut Visibility, With<Panel>>,
) {
    if keys.just_pressed(KeyCode::Tab)
        || gamepads
            .iter()
            .any(|pad| pad.just_pressed(GamepadButton::Select))
    {
        panel.toggle_visible_hidden();
    }
}

fn write(
    mut panel: Single<(&mut Text, &Visibility), With<Panel>>,
    (machine, shown, health): (Res<Machine>, If<Res<Shown>>, Res<Health>),
    time: Res<Time<Real>>,
    mut rollbacks: Local<VecDeque<(Duration, u32)>>,
) -> Result {
    rollbacks.retain(|&(at, _)| time.elapsed() - at < RECENT);
    rollbacks.extend((shown.rollback > 0).then_some((time.elapsed(), shown.rollback)));
    let Some(game) = machine.current().filter(|_| panel.1 == Visibility::Visible) else {
        return Ok(());
    };

    let deepest = rollbacks.iter().map(|&(_, ticks)| ticks).max().unwrap_or(0);
    let share = 100.0 * f64::from(health.stalled) / f64::from(health.due.max(1));
    let delay = game.history().standing().delay.ticks();
    let mut lines =
        format!("Input delay: {delay} ticks\nDeepest recent rollback: {deepest} ticks\n");
    write!(lines, "Stalled: {} ticks ({share:.1}%)", health.stalled)?;
    for member in machine.lobby().members() {
        if let (Some(name), Some(ping)) = (shown.roster.name_of(member.machine), member.ping) {
            write!(lines, "\n{name}: {} ms", ping.as_millis())?;
            if let Some(ticks) = health.blame.get(&member.machine) {
                write!(lines, ", held up {ticks} ticks")?;
            }
        }
    }
    panel.0.set_if_neq(Text(lines));
    Ok(())
}
