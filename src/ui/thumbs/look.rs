//! The stick, and buttons that say what they would do now.

use bevy::prelude::*;

use super::{BUTTONS, Layout, STICK_REACH, Thumbs};
use crate::drive::Presentation;
use crate::replay::metres;
use crate::sim::Seat;
use crate::ui::Settings;
use crate::ui::hints::can_call;
use crate::ui::settings::Control;
use crate::ui::space::Space;
use crate::ui::theme::{ACCENT, DARK, RAISED, TEXT};
use crate::ui::tree::{El, Layers};
use crate::view::palette::{POWER, SKILL, STAMINA};
use crate::view::{Framing, skill_readiness};

/// Where the stick waits for a thumb, measured in from the other bottom corner.
const STICK_REST: Vec2 = vec2(78.0, 92.0);
/// On a screen that is on its side, the camera keeps the play this far from the buttons' edge.
const COVERED: f32 = 160.0;
const KNOB: f32 = 26.0;

/// What `control` does now, or `None` if it has no use in this match or at this moment.
fn words(control: Control, presentation: &Presentation, seat: Seat) -> Option<&'static str> {
    let (state, setup) = (presentation.state(), &presentation.setup);
    // Pass and Shoot kick a ball that is on its way, so they keep their names until someone has it.
    let is_defending =
        state.carrier().is_some() && !state.is_carrier(seat) && setup.trial().is_none();
    let is_loose = state.carrier().is_none() && setup.trial().is_none();
    Some(match control {
        Control::Pass if is_defending => "Slide",
        Control::Pass if is_loose => "Pass\nSlide",
        Control::Pass => "Pass",
        Control::Shoot if is_defending && setup.is_brawl() => "Punch",
        Control::Shoot if is_loose && setup.is_brawl() => "Shoot\nPunch",
        Control::Shoot => "Shoot",
        Control::Skill if !setup.is_brawl() => return None,
        Control::Skill if is_defending || is_loose => "Ability",
        Control::Skill => "Drag\nback",
        Control::Call => can_call(presentation, seat).then_some("Call")?,
        _ => "Sprint",
    })
}

/// How full the gauge in `control`'s button is, and its colour on the pitch.
fn gauge(control: Control, presentation: &Presentation, seat: Seat) -> Option<(f32, Color)> {
    let (state, setup) = (presentation.state(), &presentation.setup);
    match control {
        Control::Shoot => Some((metres(state.player(seat).charge(&setup.tuning)), POWER)),
        Control::Sprint => Some((metres(state.player(seat).stamina()), STAMINA)),
        Control::Skill => Some((skill_readiness(state, setup, seat), SKILL)),
        _ => None,
    }
}

fn disc(centre: Vec2, radius: f32, colour: Color) -> El {
    let disc = El::row()
        .width(2.0 * radius)
        .height(2.0 * radius)
        .round(radius);
    disc.justify(JustifyContent::Center)
        .ground(colour)
        .with(|node| {
            node.position_type = PositionType::Absolute;
            (node.left, node.top) = (px(centre.x - radius), px(centre.y - radius));
        })
}

pub fn describe(
    (thumbs, presentation): (Res<Thumbs>, Res<Presentation>),
    (space, settings, mut layers): (Res<Space>, Res<Settings>, ResMut<Layers>),
    (mut framing, scale): (ResMut<Framing>, Res<UiScale>),
) {
    if space.size.x > space.size.y {
        framing.avoid(
            COVERED
                * scale.0
                * if settings.touch.left_handed {
                    1.0
                } else {
                    -1.0
                },
        );
    }
    let (layout, seat) = (Layout::new(*space, &settings), presentation.local[0]);
    let rest = layout.mirrored(vec2(space.size.x - STICK_REST.x, STICK_REST.y));
    let [base, tip] = thumbs.stick().unwrap_or([rest; 2]);
    let is_resting = thumbs.stick().is_none();
    let knob = disc(
        tip,
        KNOB,
        TEXT.with_alpha(if is_resting { 0.35 } else { 0.7 }),
    );
    let stick = [
        disc(base, STICK_REACH + KNOB / 2.0, RAISED.with_alpha(0.6)),
        knob.children(is_resting.then(|| El::text("Move", 13.0, DARK))),
    ];
    let buttons = BUTTONS.into_iter().filter_map(|(control, centre, radius)| {
        let (words, centre) = (
            words(control, &presentation, seat)?,
            layout.mirrored(centre),
        );
        let rim = if thumbs.holds(control) {
            ACCENT
        } else {
            TEXT.with_alpha(0.12)
        };
        let (share, colour) = gauge(control, &presentation, seat).unwrap_or((0.0, TEXT));
        Some([
            disc(centre, radius, rim),
            disc(centre, radius - 3.0, DARK.with_alpha(0.8)),
            disc(
                centre,
                (share * (radius - 3.0)).round(),
                colour.darker(0.25).with_alpha(0.55),
            ),
            disc(centre, radius, Color::NONE).child(El::text(words, 15.0, TEXT)),
        ])
    });
    layers.hints = Some(El::screen().children(stick).children(buttons.flatten()));
}
