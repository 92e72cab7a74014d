//! The panel that shows what each player is holding on the current tick.

use bevy::prelude::*;

use super::{ViewerCommand, seat_name};
use crate::drive::Presentation;
use crate::replay::metres;
use crate::sim::{Button, Input, Seat, Team, Trial};
use crate::ui::menu::Target;
use crate::ui::space::Space;
use crate::ui::statistics::team_colour;
use crate::ui::theme::{ACCENT, DARK, DIM, PANEL, RAISED, TEXT};
use crate::ui::tree::El;

const STICK: f32 = 20.0;
const KNOB: f32 = 8.0;

/// A line for each of the team's seats, unless it has none. A click singles that player out.
pub fn describe(presentation: &Presentation, team: Team, space: Space) -> Option<El> {
    let row = presentation.played(presentation.state().tick)?.row;
    // A course's defenders press no buttons.
    let has_buttons = |&seat: &Seat| presentation.setup.trial().is_none() || seat == Trial::RUNNER;
    let mut seats = presentation
        .setup
        .seats_of(team)
        .filter(has_buttons)
        .peekable();
    seats.peek()?;
    let lines = seats.map(|seat| {
        let ink = if presentation.local.contains(&seat) {
            ACCENT
        } else {
            TEXT
        };
        let name = El::text(seat_name(presentation, seat, 10), 13.0, ink).width(87.0);
        let buttons = Button::ALL.map(|button| {
            let (ground, ink) = match row[seat].holds(button) {
                true => (ACCENT, DARK),
                false => (RAISED, DIM),
            };
            let word = El::text(format!("{button:?}"), 10.0, ink);
            word.pad(4.0, 3.0).round(4.0).ground(ground)
        });
        let line = El::row()
            .gap(3.0)
            .children([name, stick(row[seat])])
            .children(buttons);
        // The lines are too close for a finger, which chooses a player in the menu.
        match space.is_for_fingers {
            true => line,
            false => line.target(Target::Viewer(ViewerCommand::Player(seat))),
        }
    });
    let stripe = El::default().width(4.0).round(2.0);
    let panel = El::default().gap(7.0).pad(7.0, 6.0).round(9.0);
    Some(panel.ground(PANEL).children([
        stripe.ground(team_colour(presentation, team)),
        El::column().gap(2.0).children(lines),
    ]))
}

fn stick(input: Input) -> El {
    let leaning = input.stick().map(|it| vec2(metres(it.x), -metres(it.y)));
    let at = (leaning.unwrap_or_default() + 1.0) * (STICK - KNOB) / 2.0;
    let disc = |size: f32, colour| {
        let disc = El::default().width(size).height(size);
        disc.round(size / 2.0).ground(colour)
    };
    let knob = disc(KNOB, leaning.map_or(DIM.darker(0.25), |_| ACCENT));
    disc(STICK, RAISED).child(knob.with(|node| (node.left, node.top) = (px(at.x), px(at.y))))
}
