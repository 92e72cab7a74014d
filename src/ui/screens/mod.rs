//! A file for each screen. Each is one system, which runs while that screen is up.

mod connecting;
mod consent;
mod controls;
mod doctor;
mod help;
mod host;
mod internet;
mod join;
mod lobby;
mod options;
mod pause;
mod players;
mod qr;
mod quick;
mod replays;
mod results;
mod rooms;
mod settings;
mod title;
mod trouble;
mod typing;

use bevy::prelude::*;

pub use host::ThisPage;
pub use join::{follow_link, keep_invite};
pub use quick::progress as queue_progress;
pub use trouble::Trouble;

use super::flow::{Screen, showing};
use super::{Settings, UiSystems};
use crate::drive::AppMode;
use crate::net::{Node, PlayerChoice, RoomSettings};

pub fn plugin(app: &mut App) {
    #[cfg(feature = "server")]
    crate::drive::RemoveOnExit::remove_on_exit::<crate::drive::RoomKind, host::OwnServer>(app);
    #[cfg(target_family = "wasm")]
    {
        let has_field = || showing(Screen::Typing).and_then(typing::uses_page);
        let in_page = (
            typing::run_in_page.run_if(has_field()),
            (|| crate::browser::hide_field()).run_if(not(has_field())),
            trouble::refuse_online_screens.run_if(|| !crate::browser::has_webrtc()),
        );
        app.add_systems(Update, in_page.in_set(UiSystems::Screens));
    }
    let browser = (
        replays::forget,
        replays::list.run_if(showing(Screen::Replays)),
        replays::choose.run_if(showing(Screen::Replay)),
        replays::select.run_if(showing(Screen::SelectReplays)),
        replays::confirm_delete.run_if(showing(Screen::Delete)),
    );
    app.init_resource::<replays::Library>()
        .add_systems(Update, browser.in_set(UiSystems::Screens));
    let screens = (
        pause::offer.run_if(showing(Screen::Match)),
        title::run.run_if(showing(Screen::Title)),
        host::run.run_if(showing(Screen::Host)),
        join::run.run_if(showing(Screen::Join)),
        connecting::run.run_if(showing(Screen::Connecting)),
        lobby::run.run_if(showing(Screen::Lobby)),
        options::run.run_if(showing(Screen::Options)),
        players::run.run_if(showing(Screen::Players)),
        pause::run.run_if(showing(Screen::Pause).and_then(in_state(AppMode::Match))),
        results::run.run_if(showing(Screen::Results)),
        settings::run.run_if(showing(Screen::Settings)),
        controls::run.run_if(showing(Screen::Controls)),
        help::run.run_if(showing(Screen::Help)),
        typing::run.run_if(showing(Screen::Typing).and_then(not(typing::uses_page))),
        trouble::run.run_if(showing(Screen::Trouble)),
    );
    let finding = (
        quick::run.run_if(showing(Screen::Quick)),
        rooms::run.run_if(showing(Screen::Rooms)),
        consent::run.run_if(showing(Screen::Consent)),
        internet::run.run_if(showing(Screen::Internet)),
        doctor::run.run_if(showing(Screen::Doctor)),
        doctor::stop.run_if(not(showing(Screen::Doctor))),
        qr::draw.run_if(showing(Screen::Lobby)).before(lobby::run),
    );
    app.init_resource::<join::Entered>()
        .init_resource::<host::RoomTitle>()
        .init_resource::<qr::InviteCode>()
        .add_systems(Update, finding.in_set(UiSystems::Screens))
        .add_systems(Update, screens.in_set(UiSystems::Screens));
}

/// The person who is working the menus.
fn first_choice(settings: &Settings) -> Vec<PlayerChoice> {
    vec![PlayerChoice {
        name: settings.name.clone(),
        ..default()
    }]
}

/// Opens the lobby of a local match.
fn play_the_bots(world: &mut World) {
    let settings = world.resource::<Settings>();
    let node = Node::local(first_choice(settings), usual_room_settings(settings));
    crate::drive::start_alone(world, node);
}

/// A new room with the options last played.
fn usual_room_settings(settings: &Settings) -> RoomSettings {
    RoomSettings::new(settings.options(), fastrand::u32(..).into())
}
