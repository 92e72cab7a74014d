//! Which screen is up. The match decides the one at the bottom, and the player opens others on top.

use std::time::Duration;

use bevy::prelude::*;

use super::UiSystems;
use super::screens::Trouble;
use crate::drive::{self, Backdrop, Machine, Room, Shown, Sideshow, Solo};
use crate::net::{Ending, Match};

/// How long the last moment of a match stays up. Buttons are still being mashed.
const WHISTLE_PAUSE: Duration = Duration::from_secs(2);
/// The same after a run, where the next try is wanted sooner.
const FINISH_PAUSE: Duration = Duration::from_millis(1200);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Screen {
    /// No menu at all.
    #[default]
    Match,
    Title,
    Quick,
    Host,
    Join,
    Rooms,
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
    Replays,
    /// What to do with one of them.
    Replay,
    /// Choosing several of them.
    SelectReplays,
    Delete,
    Viewer,
    ViewerMenu,
    TakeOver,
    Trials,
    /// After a time trial or a take-over.
    Finish,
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
    /// What was up before the sideshow.
    beneath: (Screen, Vec<Screen>),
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

/// A run condition: whether play alone, of the kind that `R` stands for, is paused or over.
pub fn pausing<R: Resource>(
    flow: Res<Flow>,
    kind: Option<Res<R>>,
    solo: Option<Res<Solo>>,
) -> bool {
    kind.is_some() && solo.is_some() && matches!(flow.screen, Screen::Pause | Screen::Finish)
}

/// Call this before a sideshow begins. It closes any menus, and remembers the first to go back to.
pub fn begin_sideshow(world: &mut World) {
    super::trial::count(world);
    forget_solo(world);
    let is_first = !world.contains_resource::<Sideshow>();
    let mut flow = world.resource_mut::<Flow>();
    let before = (flow.base, std::mem::take(&mut flow.opened));
    if is_first {
        flow.beneath = before;
    }
}

/// Goes back to the screen that was up before the sideshow.
pub fn end_sideshow(world: &mut World) {
    Sideshow::end(world);
    let (base, opened) = std::mem::take(&mut world.resource_mut::<Flow>().beneath);
    if base == Screen::Title {
        show_title(world);
    }
    let mut flow = world.resource_mut::<Flow>();
    (flow.base, flow.opened) = (base, opened);
}

fn forget_solo(world: &mut World) {
    world.remove_resource::<super::trial::Attempt>();
    world.remove_resource::<super::viewer::TakenOver>();
    world.insert_resource(crate::view::Ghosts::default());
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

/// Puts up the screen that asks for a quick match, over the title.
pub fn offer_quick_match(world: &mut World) {
    show_title(world);
    world.resource_mut::<Flow>().open(Screen::Quick);
}

/// Leaves the room or the match for the title screen.
pub fn leave(world: &mut World) {
    world.insert_resource(Stays);
    world.resource_mut::<Machine>().leave();
}

/// Whether the program can be left. A page is left by closing it.
pub const CAN_QUIT: bool = !cfg!(target_family = "wasm");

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
        .add_systems(Last, forget_solo.run_if(resource_removed::<Solo>))
        .add_systems(First, return_to_title);
}

fn decide(
    mut flow: ResMut<Flow>,
    (machine, room, backdrop): (Res<Machine>, Option<Res<Room>>, Option<Res<Backdrop>>),
    shown: Option<Res<Shown>>,
    (sideshow, solo): (Option<Res<Sideshow>>, Option<Res<Solo>>),
    (mut game_time, time): (ResMut<Time<Virtual>>, Res<Time<Real>>),
) {
    let ending = machine.current().map(Match::ending);
    // A spectator's picture is still on its way to the whistle when the match ends.
    let is_showing = sideshow.is_none() && shown.is_some_and(|shown| !shown.confirmed.is_over());
    if ending == Some(None) || is_showing && matches!(ending, Some(Some(Ending::Whistle(_)))) {
        (flow.playing_at, flow.is_past_results) = (time.elapsed(), false);
    }
    let is_connected =
        machine.lobby().terms().is_some() && (room.is_none() || machine.is_admitted());
    let base = match ending {
        _ if backdrop.is_some() => Screen::Title,
        _ if machine.is_leaving() => Screen::Match,
        _ if sideshow.is_some() => match solo.map(|solo| solo.over_for()) {
            Some(over_for) if over_for > Some(FINISH_PAUSE) => Screen::Finish,
            Some(_) => Screen::Match,
            None => Screen::Viewer,
        },
        _ if !is_connected => Screen::Connecting,
        Some(_) if time.elapsed() - flow.playing_at < WHISTLE_PAUSE => Screen::Match,
        Some(_) if !flow.is_past_results => Screen::Results,
        _ => Screen::Lobby,
    };
    if std::mem::replace(&mut flow.base, base) != base || machine.is_leaving() {
        flow.opened.clear();
    }
    flow.screen = flow.opened.last().copied().unwrap_or(base);

    let is_alone = room.is_none() || sideshow.is_some();
    if is_alone && base == Screen::Match && flow.screen != Screen::Match {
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
