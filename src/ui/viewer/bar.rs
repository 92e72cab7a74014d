//! The viewer's rows of buttons.

use bevy::prelude::*;

use super::commands::{ViewerCommand, ViewerControls};
use super::controls::cap;
use crate::drive::Repeat;
use crate::ui::devices::Make;
use crate::ui::menu::Target;
use crate::ui::theme::{ACCENT, DARK, RAISED, TEXT, lit_button};
use crate::ui::tree::El;

fn repeat_words(repeat: Repeat) -> &'static str {
    match repeat {
        Repeat::Off => "Loop from",
        Repeat::From(_) => "Loop to",
        Repeat::Between(..) => "Looping",
    }
}

/// Time, and then the picture, on one line if they fit. The rest is in the menu.
pub fn for_fingers(controls: &ViewerControls) -> El {
    use ViewerCommand::{Camera, Highlight, Loop, Menu, Play, Reverse, Speed, Statistics, Step};
    let (viewer, speed) = (&controls.viewer, format!("{}× +", controls.viewer.speed()));
    // Each has a steady width, so that it stays under the finger as its words change.
    let group = |buttons: &[(ViewerCommand, &str, f32)]| {
        El::row()
            .gap(3.0)
            .children(buttons.iter().map(|&(command, words, width)| {
                let button = lit_button(words, Target::Viewer(command), controls.is_on(command));
                button.pad(0.0, 0.0).width(width)
            }))
    };
    let time = group(&[
        (Highlight(-1), "⇤", 44.0),
        (Step(-1), "◀", 44.0),
        (
            Play,
            if viewer.is_playing() { "Pause" } else { "Play" },
            50.0,
        ),
        (Step(1), "▶", 44.0),
        (Highlight(1), "⇥", 44.0),
        (Speed(-1), "−", 44.0),
        (Speed(1), &speed, 58.0),
    ]);
    let picture = group(&[
        (Reverse, "Reverse", 64.0),
        (Loop, repeat_words(viewer.repeat()), 76.0),
        (Camera, "Camera", 62.0),
        (Statistics, "Stats", 48.0),
        (Menu, "Menu", 48.0),
    ]);
    El::row()
        .gap(3.0)
        .wrapping()
        .justify(JustifyContent::Center)
        .children([time, picture])
}

/// Two rows: time, and then the picture. On a gamepad, the rest is in the menu.
pub fn at_a_desk(controls: &ViewerControls, gamepad: Option<Make>) -> [El; 2] {
    let (viewer, is_gamepad) = (&controls.viewer, gamepad.is_some());
    let chip = |orders: &[ViewerCommand], words: &str, width: f32| {
        let command = *orders.last().filter(|&&command| controls.offers(command))?;
        let (ground, ink) = match controls.is_on(command) {
            true => (ACCENT, DARK),
            false => (RAISED, TEXT),
        };
        let key = |&command: &ViewerCommand| {
            let key = El::text(cap(command, gamepad)?, 13.0, DARK).pad(6.0, 1.0);
            Some(key.round(4.0).ground(TEXT).target(Target::Viewer(command)))
        };
        let keys: Vec<_> = orders.iter().map(key).collect::<Option<_>>()?;
        // A steady width keeps the rest of the row under the mouse as the words change.
        let words = El::text(words, 14.0, ink).with(|node| node.min_width = px(width));
        let chip = El::row().gap(4.0).pad(6.0, 4.0).round(7.0).ground(ground);
        Some(
            chip.target(Target::Viewer(command))
                .children(keys)
                .child(words),
        )
    };
    let both = |command: fn(i8) -> ViewerCommand| [command(-1), command(1)];
    let repeat = repeat_words(viewer.repeat());
    let play = if viewer.is_playing() { "Pause" } else { "Play" };
    let time = [
        chip(&[ViewerCommand::Play], play, 42.0),
        chip(
            &both(ViewerCommand::Speed),
            &format!("{}×", viewer.speed()),
            40.0,
        ),
        chip(&[ViewerCommand::Reverse], "Reverse", 0.0),
        chip(&both(ViewerCommand::Step), "Tick", 0.0),
        chip(
            &both(ViewerCommand::Skip),
            if is_gamepad { "Wind" } else { "5 s" },
            0.0,
        ),
        chip(&both(ViewerCommand::Highlight), "Highlight", 0.0),
        chip(&both(ViewerCommand::Contest), "Contest", 0.0),
        chip(&[ViewerCommand::Loop], repeat, 70.0),
        chip(&[ViewerCommand::Link], "Link", 0.0),
        chip(&[ViewerCommand::Clip], "Clip", 0.0),
    ];
    let camera = format!("Camera: {:?}", controls.framing.angle);
    let statistics = controls
        .presentation
        .setup
        .trial()
        .map_or("Statistics", |_| "Maps");
    let picture = [
        chip(&[ViewerCommand::Camera], &camera, 106.0),
        chip(&[ViewerCommand::NextPlayer], &controls.focus_name(), 84.0),
        chip(&[ViewerCommand::Reach], "Reach", 0.0),
        chip(&[ViewerCommand::Path], "Path", 0.0),
        chip(&[ViewerCommand::Inputs], "Buttons", 0.0),
        chip(&[ViewerCommand::Statistics], statistics, 0.0),
        chip(&[ViewerCommand::Hide], "Hide", 0.0),
        chip(&[ViewerCommand::Compare], "Ghosts", 0.0),
        chip(&[ViewerCommand::TakeOver], "Take over", 0.0),
        chip(
            &[ViewerCommand::Menu],
            if is_gamepad {
                "Take over, and more"
            } else {
                "Menu"
            },
            0.0,
        ),
    ];
    [Vec::from(time), Vec::from(picture)].map(|chips| {
        let row = El::row()
            .gap(6.0)
            .wrapping()
            .justify(JustifyContent::Center);
        row.children(chips.into_iter().flatten())
    })
}
