//! Which screen is up. The match decides the one at the bottom, and the player opens others on top.

use std::time::Duration;

use bevy::prelude::*;

use super::UiSystems;
use super::screens::Trouble;
use crate::drive::{self, Backdrop, Machine, Room, Shown};
use crate::net::{Ending, Match};

/// How long the last moment of a match stays up. Buttons are still being mashed.
const WHISTLE_PAUSE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Screen {
    /// No menu at all.
    #[default]
    Match,
    Title,
    Host,
    Join,
    Connecting,
    Lobby,
    Options,
    Players,
    Pause,
    Results,
    Settings,
    Controls,
    Help,
    Typing,
    Trouble,
}

/// While this is present, leaving a room leads to the title screen and not out of the program.
#[derive(Resource)]
pub struct Stays;

#[derive(Resource, Default)]
pub struct Flow {
    /// What is up on this frame.
    pub screen: Screen,
    /// Whether the player has gone on from the results to the lobby.
    pub is_past_results: bool,
    base: Screen,
    opened: Vec<Screen>,
    playing_at: Duration,
}

impl Flow {
    pub fn open(&mut self, screen: Screen) {
        self.opened.push(screen);
    }

    pub fn back(&mut self) {
        self.opened.pop();
    }
}

/// A run condition.
pub fn showing(screen: Screen) -> impl Fn(Res<Flow>) -> bool {
    move |flow| flow.screen == screen
}

/// Puts up the title screen, with bots playing behind it.
pub fn show_title(world: &mut World) {
    drive::start_backdrop(world, fastrand::u64(..));
    world.insert_resource(Stays);
    #[cfg(feature = "server")]
    world.remove_resource::<super::screens::OwnServer>();
    let mut flow = world.resource_mut::<Flow>();
    (flow.base, flow.opened) = (Screen::Title, Vec::new());
}

/// Leaves the room or the match for the title screen.
pub fn leave(world: &mut World) {
    world.insert_resource(Stays);
    world.resource_mut::<Machine>().leave();
}

/// Leaves the program, once the goodbye has been said.
pub fn quit(world: &mut World) {
    world.remove_resource::<Stays>();
    world.resource_mut::<Machine>().leave();
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Flow>()
        .add_systems(
            Update,
            (decide, name_window)
                .chain()
                .before(super::menu::read)
                .in_set(UiSystems::Read),
        )
        .add_systems(First, return_to_title);
}

fn decide(
    mut flow: ResMut<Flow>,
    (machine, room, backdrop): (Res<Machine>, Option<Res<Room>>, Option<Res<Backdrop>>),
    shown: Option<Res<Shown>>,
    (mut game_time, time): (ResMut<Time<Virtual>>, Res<Time<Real>>),
) {
    let ending = machine.current().map(Match::ending);
    // A spectator's picture is still on its way to the whistle when the match ends.
    let is_showing = shown.is_some_and(|shown| !shown.confirmed.is_over());
    if ending == Some(None) || is_showing && matches!(ending, Some(Some(Ending::Whistle(_)))) {
        (flow.playing_at, flow.is_past_results) = (time.elapsed(), false);
    }
    let is_connected =
        machine.lobby().terms().is_some() && (room.is_none() || machine.is_admitted());
    let base = match ending {
        _ if backdrop.is_some() => Screen::Title,
        _ if machine.is_leaving() => Screen::Match,
        _ if !is_connected => Screen::Connecting,
        Some(_) if time.elapsed() - flow.playing_at < WHISTLE_PAUSE => Screen::Match,
        Some(_) if !flow.is_past_results => Screen::Results,
        _ => Screen::Lobby,
    };
    if std::mem::replace(&mut flow.base, base) != base || machine.is_leaving() {
        flow.opened.clear();
    }
    flow.screen = flow.opened.last().copied().unwrap_or(base);

    if room.is_none() && base == Screen::Match && flow.screen != Screen::Match {
        game_time.pause();
    } else {
        game_time.unpause();
    }
}

/// The task bar and screen readers then say where the game is.
fn name_window(flow: Res<Flow>, window: Single<&mut Window>) {
    let title = match flow.screen {
        Screen::Title => "Dragback".into(),
        screen => format!("Dragback: {screen:?}"),
    };
    window
        .into_inner()
        .map_unchanged(|window| &mut window.title)
        .set_if_neq(title);
}

fn return_to_title(world: &mut World, mut had_left: Local<bool>) {
    let machine = world.resource::<Machine>();
    let failure = machine.failure().cloned();
    // One more frame records a match that was cut short.
    let has_left = std::mem::replace(&mut *had_left, machine.has_left()) && machine.has_left();
    let is_over = machine
        .current()
        .is_some_and(|game| game.ending().is_some());
    if world.contains_resource::<Stays>()
        && (has_left || is_over && world.contains_resource::<Backdrop>())
    {
        let opened = std::mem::take(&mut world.resource_mut::<Flow>().opened);
        show_title(world);
        world.resource_mut::<Flow>().opened = opened;
        if let Some(failure) = failure {
            Trouble::from(failure).show(world);
        }
    }
}
