//! Which screen is up. The mode and the match decide the base screen, and the player opens others
//! on top of it.

use std::time::Duration;

use bevy::prelude::*;

use super::UiSystems;
use super::screens::{Trouble, keep_invite};
use crate::drive::{self, AfterLeaving, AppMode, Machine, Presentation, RoomKind, Solo, has_room};
use crate::net::{Ending, Match};

/// How long the end of a match stays up before the results, so that a late press chooses nothing.
const WHISTLE_PAUSE: Duration = Duration::from_secs(2);
/// The same after a time trial. It is shorter, because a runner wants to try again at once.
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
    /// Whether to contact some hosts.
    Consent,
    Connecting,
    Lobby,
    Options,
    Players,
    Pause,
    Results,
    /// The goals of the last match.
    Goals,
    Cup,
    Career,
    Chat,
    Settings,
    Controls,
    Internet,
    Doctor,
    Help,
    Typing,
    Trouble,
    Replays,
    /// What to do with one of them.
    Replay,
    /// Choosing several of them.
    SelectReplays,
    /// Which of them are listed, and in what order.
    SortReplays,
    Delete,
    Viewer,
    ViewerMenu,
    TakeOver,
    Trials,
    /// The player's own courses, and what to do with one.
    Courses,
    Course,
    Board,
    Editor,
    AddPiece,
    EditorMenu,
    /// After a time trial or a take-over.
    Finish,
}

impl Screen {
    /// Whether it has no list, and gives presses a meaning of its own.
    pub fn has_shortcuts(self) -> bool {
        matches!(self, Self::Viewer | Self::Editor)
    }
}

/// The screen that is up, and those that are under it.
#[derive(Resource, Default)]
pub struct Flow {
    /// What is up on this frame.
    pub(super) screen: Screen,
    /// Whether the player has gone on from the results to the lobby.
    pub(super) is_past_results: bool,
    base: Screen,
    opened: Vec<Screen>,
    /// When the match was last seen to be under way.
    playing_at: Duration,
    /// The `base` and `opened` to go back to after a replay or a practice.
    beneath: (Screen, Vec<Screen>),
}

impl Flow {
    /// Whether the title is up, with nothing over it.
    pub fn is_at_title(&self) -> bool {
        self.screen == Screen::Title
    }

    pub(super) fn open(&mut self, screen: Screen) {
        self.opened.push(screen);
    }

    pub(super) fn back(&mut self) {
        self.opened.pop();
    }
}

/// A run condition.
pub fn showing(screen: Screen) -> impl Fn(Res<Flow>) -> bool {
    move |flow| flow.screen == screen
}

/// A run condition: whether `mode` is showing its menu, either paused or after its end.
pub fn pausing(mode: AppMode) -> impl Fn(Res<Flow>, Res<State<AppMode>>) -> bool {
    move |flow, now| **now == mode && matches!(flow.screen, Screen::Pause | Screen::Finish)
}

/// Ends a replay or a practice, and shows the screen that was up before it.
pub fn go_back(world: &mut World) {
    match RoomKind::of(world) {
        RoomKind::None => drive::start_title(world),
        _ => drive::show_room(world),
    }
    let mut flow = world.resource_mut::<Flow>();
    (flow.base, flow.opened) = std::mem::take(&mut flow.beneath);
}

/// Puts up the title screen, with bots playing behind it.
pub fn show_title(world: &mut World) {
    drive::start_title(world);
    world.insert_resource(AfterLeaving::Title);
    let mut flow = world.resource_mut::<Flow>();
    (flow.base, flow.opened) = (Screen::Title, Vec::new());
}

/// Puts up the screen that asks for a quick match, over the title.
pub fn offer_quick_match(world: &mut World) {
    show_title(world);
    world.resource_mut::<Flow>().open(Screen::Quick);
}

/// Opens the menu, if that stops play.
pub fn pause(world: &mut World) {
    let is_alone = AppMode::of(world) != AppMode::Match || RoomKind::of(world) != RoomKind::Online;
    let mut flow = world.resource_mut::<Flow>();
    if is_alone && flow.screen == Screen::Match && flow.opened.is_empty() {
        flow.open(Screen::Pause);
    }
}

/// Leaves the room for the title screen, once this machine has said goodbye.
pub fn leave(world: &mut World) {
    world.insert_resource(AfterLeaving::Title);
    match RoomKind::of(world) {
        RoomKind::None => show_title(world),
        _ => world.resource_mut::<Machine>().leave(),
    }
}

/// Whether menus offer to quit. A page is left by closing it.
pub const CAN_QUIT: bool = !cfg!(target_family = "wasm");

pub fn plugin(app: &mut App) {
    let decide = (decide, pause_behind_menus, name_window).chain();
    app.init_resource::<Flow>()
        .add_systems(
            Update,
            decide.before(super::menu::read).in_set(UiSystems::Read),
        )
        .add_systems(First, return_to_title.run_if(has_room));
    for mode in [AppMode::Title, AppMode::Match] {
        let remember = |mut flow: ResMut<Flow>| flow.beneath = (flow.base, flow.opened.clone());
        app.add_systems(OnExit(mode), remember);
    }
    for mode in [
        AppMode::Trial,
        AppMode::TakeOver,
        AppMode::Replay,
        AppMode::Editor,
    ] {
        app.add_systems(OnEnter(mode), |mut flow: ResMut<Flow>| flow.opened.clear());
    }
}

fn decide(world: &mut World) {
    world.resource_scope(|world, mut flow: Mut<Flow>| {
        let base = match AppMode::of(world) {
            AppMode::Off => Screen::Match,
            AppMode::Title => Screen::Title,
            AppMode::Match => room_screen(world, &mut flow),
            AppMode::Replay => Screen::Viewer,
            AppMode::Editor => Screen::Editor,
            _ if world.resource::<Solo>().over_for() > Some(FINISH_PAUSE) => Screen::Finish,
            AppMode::Trial | AppMode::TakeOver => Screen::Match,
        };
        if flow.base != base {
            flow.base = base;
            flow.opened.clear();
        }
        flow.screen = flow.opened.last().copied().unwrap_or(base);
    });
}

/// The base screen for whatever stage the room has reached.
fn room_screen(world: &World, flow: &mut Flow) -> Screen {
    let (machine, now) = (
        world.resource::<Machine>(),
        world.resource::<Time<Real>>().elapsed(),
    );
    let ending = machine.current().map(Match::ending);
    // A spectator's picture runs behind, so it has not reached the whistle when the match ends.
    let is_behind =
        (world.get_resource::<Presentation>()).is_some_and(|it| !it.confirmed.is_over());
    if ending == Some(None) || is_behind && matches!(ending, Some(Some(Ending::Whistle(_)))) {
        (flow.playing_at, flow.is_past_results) = (now, false);
    }
    let is_admitted = RoomKind::of(world) != RoomKind::Online || machine.is_admitted();
    match ending {
        _ if machine.is_leaving() => {
            flow.opened.clear();
            Screen::Match
        }
        _ if !is_admitted || machine.lobby().settings().is_none() => Screen::Connecting,
        Some(_) if now - flow.playing_at < WHISTLE_PAUSE => Screen::Match,
        Some(_) if !flow.is_past_results => Screen::Results,
        _ => Screen::Lobby,
    }
}

/// A menu stops play, unless other machines are playing too.
fn pause_behind_menus(
    flow: Res<Flow>,
    (mode, room): (Res<State<AppMode>>, Res<State<RoomKind>>),
    mut game_time: ResMut<Time<Virtual>>,
) {
    let is_alone = **mode != AppMode::Match || **room != RoomKind::Online;
    if is_alone && flow.base == Screen::Match && flow.screen != Screen::Match {
        game_time.pause();
    } else {
        game_time.unpause();
    }
}

/// Puts the screen's name in the window's title, for the task bar and for screen readers.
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

/// It waits for one frame after leaving, in which a match that was cut short is recorded.
fn return_to_title(world: &mut World, mut had_left: Local<bool>) {
    let machine = world.resource::<Machine>();
    let is_due = *had_left && machine.has_left();
    *had_left = machine.has_left() && !is_due;
    if is_due && *world.resource::<AfterLeaving>() == AfterLeaving::Title {
        let failure = machine.failure().cloned();
        let has_invite = keep_invite(world);
        show_title(world);
        if let Some(failure) = failure {
            Trouble::from(failure).with_invite(has_invite).show(world);
        }
    }
}
