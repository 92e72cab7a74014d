//! Working the editor: by mouse and touch, by keys, and by gamepad.

use bevy::picking::events::Press as PointerDown;
use bevy::prelude::*;

use super::Draft;
use crate::drive::Announcement;
use crate::replay::metres;
use crate::sim::{self, Fx, fx};
use crate::ui::devices::Devices;
use crate::ui::flow::{Flow, Screen};
use crate::ui::hud::{pill, top_middle};
use crate::ui::menu::{Menu, Press, Target};
use crate::ui::theme::{button, capitalised};
use crate::ui::tree::{El, Layers};
use crate::view::Projection;
use crate::view::typeface::legible;

/// How near the cursor a handle can be taken hold of, and how near a pointer, in pixels.
const REACH_M: Fx = fx!(0.9);
const REACH_PIXELS: f32 = 20.0;
/// How fast a stick moves the cursor, in metres a second.
const STICK_MPS: f32 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditorCommand {
    Add,
    Delete,
    Undo,
    Redo,
    Try,
    Menu,
}

/// Each command's label, letter and gamepad button.
const BAR: [(EditorCommand, &str, char, GamepadButton); 6] = [
    (EditorCommand::Add, "Add", 'a', GamepadButton::RightTrigger2),
    (EditorCommand::Delete, "Delete", 'x', GamepadButton::West),
    (EditorCommand::Undo, "Undo", 'z', GamepadButton::LeftTrigger),
    (
        EditorCommand::Redo,
        "Redo",
        'y',
        GamepadButton::RightTrigger,
    ),
    (EditorCommand::Try, "Try it", 't', GamepadButton::North),
    (EditorCommand::Menu, "Menu", 'm', GamepadButton::Start),
];

fn fixed(point: Vec2) -> sim::Vec2 {
    let [x, y] = point
        .to_array()
        .map(|it| Fx::from_bits((it.clamp(-99.0, 99.0) * 65536.0) as i32));
    sim::Vec2::new(x, y)
}

pub fn read_presses(
    (mut commands, mut draft, mut flow): (Commands, ResMut<Draft>, ResMut<Flow>),
    (menu, gamepads, time): (Res<Menu>, Query<&Gamepad>, Res<Time<Real>>),
    mut leaning_at: Local<Option<Vec2>>,
) {
    let cursor = vec2(metres(draft.cursor.x), metres(draft.cursor.y));
    let stick: Vec2 = gamepads.iter().map(Gamepad::left_stick).sum();
    let moved = stick * stick.length() * STICK_MPS * time.delta_secs();
    let corner = vec2(metres(sim::Course::CORNER.x), metres(sim::Course::CORNER.y));
    *leaning_at = (stick.length() > 0.25)
        .then(|| (leaning_at.unwrap_or(cursor) + moved).clamp(-corner, corner));
    let mut step = |way: Vec2| draft.point_at(fixed(cursor + way / 2.0));
    let mut orders = Vec::new();
    match menu.press() {
        Some(Press::Up) => step(Vec2::Y),
        Some(Press::Down) => step(Vec2::NEG_Y),
        Some(Press::Left) => step(Vec2::NEG_X),
        Some(Press::Right) => step(Vec2::X),
        Some(Press::Choose | Press::Back | Press::Escape) if draft.is_holding() => draft.let_go(),
        Some(Press::Choose) => orders.extend((!draft.grab(REACH_M)).then_some(EditorCommand::Add)),
        Some(Press::Back | Press::Escape) => orders.push(EditorCommand::Menu),
        Some(Press::Erase) => orders.push(EditorCommand::Delete),
        Some(Press::Editor(command)) => orders.push(*command),
        Some(Press::Type(letters)) => {
            let named = |letter: char| BAR.iter().find(|it| it.2 == letter.to_ascii_lowercase());
            orders.extend(letters.chars().filter_map(named).map(|it| it.0));
        }
        _ => leaning_at.iter().for_each(|&at| draft.point_at(fixed(at))),
    }
    // Start comes as a press of the menu's.
    let is_pressed =
        |it| it != GamepadButton::Start && gamepads.iter().any(|pad| pad.just_pressed(it));
    orders.extend(BAR.iter().filter(|it| is_pressed(it.3)).map(|it| it.0));
    for command in orders {
        draft.let_go();
        match command {
            EditorCommand::Add => flow.open(Screen::AddPiece),
            EditorCommand::Menu => flow.open(Screen::EditorMenu),
            EditorCommand::Undo => draft.undo(false),
            EditorCommand::Redo => draft.undo(true),
            EditorCommand::Try => commands.queue(super::try_it),
            EditorCommand::Delete => {
                if let Err(fault) = draft.delete_selected() {
                    commands.write_message(Announcement(capitalised(fault)));
                }
            }
        }
    }
}

/// A pointer that is on no part of the interface is on the window itself, and so on the pitch.
pub fn read_pointers(
    (mut draft, projection): (ResMut<Draft>, If<Res<Projection>>),
    (mut presses, mut drags): (
        MessageReader<Pointer<PointerDown>>,
        MessageReader<Pointer<Drag>>,
    ),
    (window, mut releases): (Single<(Entity, &Window)>, MessageReader<Pointer<Release>>),
) {
    let (pitch, size) = (window.0, window.1.size());
    let on_grass = |pixel: Vec2| fixed(projection.on_grass((pixel - size / 2.0) * vec2(1.0, -1.0)));
    for press in presses.read().filter(|it| it.entity == pitch) {
        let reach = fixed(Vec2::X * REACH_PIXELS / projection.pixels_per_metre()).x;
        draft.let_go();
        draft.point_at(on_grass(press.pointer_location.position));
        draft.grab(reach.max(REACH_M));
    }
    // A hand that only meant to choose a piece still slips a little.
    for drag in drags
        .read()
        .filter(|it| it.entity == pitch && it.distance.length() > 6.0)
    {
        draft.point_at(on_grass(drag.pointer_location.position));
    }
    if releases.read().count() > 0 {
        draft.let_go();
    }
}

pub fn describe(
    (draft, devices, menu): (Res<Draft>, Res<Devices>, Res<Menu>),
    mut layers: ResMut<Layers>,
) {
    let (space, gamepad) = (menu.space(), devices.gamepad_in_use());
    let buttons = BAR.map(|(command, label, letter, pad_button)| {
        let words = match gamepad {
            _ if space.is_for_fingers => label.into(),
            Some(make) => format!("{}  {label}", make.label(pad_button)),
            None => format!("{}  {label}", letter.to_ascii_uppercase()),
        };
        button(words, Target::Editor(command)).pad(space.pick(12.0, 4.0), space.pick(8.0, 0.0))
    });
    let advice = match gamepad {
        _ if space.is_for_fingers => "Drag a dot to move it. Tap a place, then Add.".into(),
        _ if draft.is_holding() => "Move it, and let go".into(),
        Some(make) => format!(
            "{} takes hold of a dot, or adds a piece",
            make.label(GamepadButton::South)
        ),
        None => {
            "Drag a dot to move it. Or use the arrow keys, and Enter to take hold or add.".into()
        }
    };
    let title = legible(&draft.course().title, 32);
    let bar = El::row().gap(space.pick(8.0, 3.0)).children(buttons);
    let heading = pill(format!("{title} · {advice}"), space);
    layers.hud = Some(top_middle(space).children([heading, El::spring(), bar]));
}
