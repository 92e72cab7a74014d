//! What the overlay can be told to do, and the keys that say it.

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;

use super::{Overlay, can_be_shown, dials};
use crate::drive::{AppMode, Freeze, Lag, RoomKind};
use crate::ui::flow::{Flow, Screen};
use crate::ui::{Settings, viewer};
use crate::view::Outlines;

/// The key that opens and closes the overlay.
pub const KEY: KeyCode = KeyCode::F2;

/// The overlay's keys. They avoid the function keys that browsers use, and the arrows that players
/// use.
const KEYS: [(KeyCode, OverlayCommand); 8] = [
    (KEY, OverlayCommand::Toggle),
    (KeyCode::F4, OverlayCommand::Lag),
    (KeyCode::F8, OverlayCommand::Pause),
    (KeyCode::F9, OverlayCommand::Step),
    (KeyCode::PageUp, OverlayCommand::Move(-1)),
    (KeyCode::PageDown, OverlayCommand::Move(1)),
    (KeyCode::Home, OverlayCommand::Change(-1)),
    (KeyCode::End, OverlayCommand::Change(1)),
];
/// The lines that one notch of the wheel scrolls.
const NOTCH: i8 = 3;

/// A sign says which way: 1 for down, more or open, and -1 for up, less or shut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverlayCommand {
    Toggle,
    Pause,
    Step,
    Lag,
    /// Moves the cursor.
    Move(i8),
    /// Turns the dial, or opens or shuts the branch, that the cursor is on.
    Change(i8),
    /// Turns the dial with this index.
    Turn(usize, i8),
    /// Opens or shuts the line of the tree with this index.
    Fold(usize),
    /// Scrolls the tree by a notch of the wheel.
    Scroll(i8),
}

impl OverlayCommand {
    /// What is written on its key.
    pub(super) fn cap(self) -> Option<String> {
        let key = KEYS.iter().find(|it| it.1 == self);
        key.map(|it| format!("{:?}", it.0))
    }

    fn run_command(self, overlay: &mut Overlay, world: &mut World) {
        let (dials, is_watching) = (dials(world), AppMode::of(world) == AppMode::Replay);
        match self {
            Self::Toggle if overlay.is_open => {
                overlay.is_open = false;
                world.remove_resource::<Outlines>();
                world.remove_resource::<Freeze>();
            }
            Self::Toggle => {
                (overlay.is_open, overlay.graph) = (true, default());
                world.insert_resource(Outlines);
            }
            _ if !overlay.is_open => {}
            Self::Pause if is_watching => viewer::run_command(world, viewer::ViewerCommand::Play),
            Self::Step if is_watching => viewer::run_command(world, viewer::ViewerCommand::Step(1)),
            Self::Pause | Self::Step if !Freeze::is_possible(world) => {}
            Self::Pause => {
                if world.remove_resource::<Freeze>().is_none() {
                    world.init_resource::<Freeze>();
                }
            }
            Self::Step => world.get_resource_or_init::<Freeze>().step(),
            Self::Lag => {
                let is_on = RoomKind::of(world) == RoomKind::Lagged;
                let conditions = *overlay.dials.conditions(world);
                Lag::restart(world, (!is_on).then_some(conditions));
            }
            Self::Move(way) => {
                let last = (dials.len() + overlay.tree.len()).saturating_sub(1);
                overlay.cursor = overlay.cursor.saturating_add_signed(way.into()).min(last);
                (overlay.tree).reveal(overlay.cursor.saturating_sub(dials.len()));
            }
            Self::Change(way) => match overlay.cursor.checked_sub(dials.len()) {
                None => Self::Turn(overlay.cursor, way).run_command(overlay, world),
                Some(line) if way > 0 => overlay.tree.open(line),
                Some(line) => overlay.cursor = dials.len() + overlay.tree.shut_around(line),
            },
            Self::Turn(index, way) => {
                if let Some(&dial) = dials.get(index) {
                    overlay.cursor = index;
                    overlay.dials.turn(dial, way, world);
                }
            }
            Self::Fold(line) => {
                overlay.cursor = dials.len() + line;
                overlay.tree.fold(line);
            }
            Self::Scroll(way) => overlay.tree.scroll((way * NOTCH).into()),
        }
    }
}

impl Command for OverlayCommand {
    type Out = ();

    fn apply(self, world: &mut World) {
        world.resource_scope(|world, mut overlay: Mut<Overlay>| {
            self.run_command(&mut overlay, world)
        });
    }
}

pub(super) fn read_keys(
    mut commands: Commands,
    mut keys: MessageReader<KeyboardInput>,
    (flow, held): (Res<Flow>, Res<ButtonInput<KeyCode>>),
    (freeze, settings): (Option<Res<Freeze>>, Res<Settings>),
) {
    // Alt+F4 is for the window.
    let is_ours = can_be_shown(&flow) && !held.any_pressed([KeyCode::AltLeft, KeyCode::AltRight]);
    for key in keys.read().filter(|key| is_ours && key.state.is_pressed()) {
        let Some(&(_, command)) = KEYS.iter().find(|it| it.0 == key.key_code) else {
            continue;
        };
        if flow.screen == Screen::Match && settings.controls.has_key(key.key_code) {
            continue;
        }
        let may_repeat = match command {
            // Ignore key repeat while a step is under way, or steps would queue up and play after
            // the key is let go.
            OverlayCommand::Step => !freeze.as_ref().is_some_and(|it| it.is_stepping()),
            command => matches!(command, OverlayCommand::Move(_) | OverlayCommand::Change(_)),
        };
        if may_repeat || !key.repeat {
            commands.queue(command);
        }
    }
}
