//! What the buttons would do now. Each hint fades as the player makes that move, and then is gone.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::UiSystems;
use super::devices::{Device, Devices};
use super::flow::{Screen, showing};
use super::settings::{Bindings, Control, Settings};
use super::theme::{DARK, prompt};
use super::tree::{El, Layers};
use crate::drive::{Pilot, Presentation};
use crate::sim::{Action, Event, Phase, Seat, Task};
use crate::view::palette;

/// A move is learned once it has been made this often.
const LEARNED: u8 = 8;
/// The most people whose hints are shown. More would cover the pitch.
const BARS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Move {
    Run,
    Pass,
    Shoot,
    Dragback,
    Sprint,
    Slide,
    #[serde(rename = "strike")]
    Punch,
    Ability,
    Call,
}

pub fn plugin(app: &mut App) {
    // An autopilot neither needs hints nor learns for the player.
    let is_played = showing(Screen::Match).and_then(not(resource_exists::<Pilot>));
    // The buttons on a touch screen say for themselves what they do.
    let has_keys = |devices: Res<Devices>| !devices.is_touch_in_use;
    let systems = (practise, describe)
        .chain()
        .run_if(is_played.and_then(has_keys));
    app.add_systems(Update, systems.in_set(UiSystems::Describe));
}

/// The key or button to show for `control`. `None` stands for moving.
pub fn key_for(
    devices: &Devices,
    bindings: &Bindings,
    device: Device,
    control: Option<Control>,
) -> String {
    let label =
        |control| devices.label(bindings, devices.taught(bindings, device, control), control);
    match (device, control) {
        (_, Some(control)) if devices.is_touch_in_use => format!("{control:?}"),
        (_, None) if devices.is_touch_in_use => "Stick".into(),
        (Device::Gamepad(_), None) => "Stick".into(),
        (_, None) => [Control::Up, Control::Left, Control::Down, Control::Right]
            .map(label)
            .join(" "),
        (_, Some(control)) => label(control),
    }
}

fn practise(
    presentation: If<Res<Presentation>>,
    mut settings: ResMut<Settings>,
    mut was_doing: Local<Vec<Move>>,
) {
    let Some(&seat) = presentation.local.first() else {
        return;
    };
    let input = presentation
        .played(presentation.state().tick)
        .map(|played| played.row[seat]);
    let Some(input) = input.filter(|input| !input.is_bot()) else {
        return;
    };
    let held = [
        (Move::Run, input.direction().is_some()),
        (
            Move::Sprint,
            presentation.state().player(seat).is_sprinting(),
        ),
        (Move::Call, input.is_calling()),
    ];
    let own = presentation
        .events
        .iter()
        .filter(|event| event.actor() == Some(seat.into()));
    let done = own.filter_map(|event| match event {
        Event::Pass { .. } => Some(Move::Pass),
        Event::Shot { .. } => Some(Move::Shoot),
        Event::Dragback { .. } => Some(Move::Dragback),
        Event::Slide { .. } => Some(Move::Slide),
        Event::Punch { .. } => Some(Move::Punch),
        Event::Ability { .. } => Some(Move::Ability),
        _ => None,
    });
    let doing = Vec::from_iter(
        held.into_iter()
            .filter(|held| held.1)
            .map(|held| held.0)
            .chain(done),
    );
    for &made in doing.iter().filter(|made| !was_doing.contains(made)) {
        let count = settings.practice.entry(made).or_default();
        *count = count.saturating_add(1).min(LEARNED);
    }
    *was_doing = doing;
}

/// The moves open to `seat`, each with its control and its words.
fn moves(presentation: &Presentation, seat: Seat) -> Vec<(Move, Option<Control>, &'static str)> {
    use Control::{Call, Pass, Shoot, Skill, Sprint};
    let (state, setup) = (presentation.state(), &presentation.setup);
    if state.player(seat).action() == Action::Down {
        return Vec::new();
    }
    let dragback = (Move::Dragback, Some(Skill), "Dragback");
    let shoot = (Move::Shoot, Some(Shoot), "Hold, aim at a corner, let go");
    let mut moves = vec![(Move::Run, None, "Move")];
    match (state.run(setup), state.is_carrier(seat)) {
        // In a time trial, hint only at the move that the next checkpoint needs.
        (Some(run), true) => {
            let next = run.course().checkpoints.get(run.passed_on_course());
            moves.extend(next.and_then(|next| match next.task {
                Task::Dribble => None,
                Task::Bank { .. } => Some((Move::Pass, Some(Pass), "Pass")),
                Task::Shoot { .. } | Task::Curl { .. } => Some((Move::Shoot, Some(Shoot), "Shoot")),
                Task::Score => Some(shoot),
                Task::Dodge { .. } => Some(dragback),
            }));
        }
        (Some(_), false) => {}
        (None, true) => {
            moves.extend([(Move::Pass, Some(Pass), "Pass; hold to lob"), shoot]);
            moves.extend(setup.is_brawl().then_some(dragback));
        }
        (None, false) => {
            moves.push((Move::Slide, Some(Pass), "Slide"));
            if setup.is_brawl() {
                moves.push((Move::Punch, Some(Shoot), "Punch"));
                moves.push((Move::Ability, Some(Skill), "Ability"));
            }
        }
    }
    moves.push((Move::Sprint, Some(Sprint), "Sprint"));
    if can_call(presentation, seat) {
        moves.push((Move::Call, Some(Call), "Call for it"));
    }
    moves
}

/// Whether a team-mate of `seat` has the ball.
pub fn can_call(presentation: &Presentation, seat: Seat) -> bool {
    let (carrier, setup) = (presentation.state().carrier(), &presentation.setup);
    let carrier = carrier.and_then(|actor| actor.seat());
    carrier.is_some_and(|carrier| carrier != seat && setup.team(carrier) == setup.team(seat))
}

fn describe(
    presentation: If<Res<Presentation>>,
    settings: Res<Settings>,
    devices: Res<Devices>,
    mut layers: ResMut<Layers>,
) {
    let bar = |(person, &seat): (usize, &Seat)| {
        let device = devices.of(person)?;
        let hints = moves(&presentation, seat)
            .into_iter()
            .filter_map(|(made, control, words)| {
                let made = *settings.practice.get(&made).unwrap_or(&0);
                let left = LEARNED.checked_sub(made).filter(|&left| left > 0)?;
                let opacity = (0.3 + f32::from(left) / 6.0).min(1.0);
                let hint = prompt(
                    key_for(&devices, &settings.controls, device, control),
                    words,
                    opacity,
                );
                Some(
                    hint.pad(9.0, 6.0)
                        .round(8.0)
                        .ground(DARK.with_alpha(opacity)),
                )
            });
        let hints = Vec::from_iter(hints);
        let whose = El::default()
            .width(14.0)
            .height(14.0)
            .round(7.0)
            .ground(palette::person(person));
        let whose = (presentation.local.len() > 1 && !hints.is_empty()).then_some(whose);
        Some(
            El::row()
                .gap(6.0)
                .wrapping()
                .justify(JustifyContent::Center)
                .children(whose)
                .children(hints),
        )
    };
    if matches!(presentation.phase(), Phase::KickOff | Phase::Play) {
        let bars = presentation
            .local
            .iter()
            .enumerate()
            .take(BARS)
            .filter_map(bar);
        layers.hints = Some(
            El::screen()
                .gap(4.0)
                .pad(0.0, 30.0)
                .justify(JustifyContent::End)
                .children(bars),
        );
    }
}
