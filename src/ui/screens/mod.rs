//! A file for each screen. Each is one system, which runs while that screen is up.

mod career;
mod chat;
mod connecting;
mod consent;
mod controls;
mod cup;
mod doctor;
mod goals;
mod help;
mod host;
mod internet;
mod join;
mod line_up;
mod lobby;
mod options;
mod outcome;
mod pause;
mod players;
mod qr;
mod quick;
pub(super) mod replays;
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
pub use typing::{Typing, server_item};

use super::flow::{Screen, showing};
use super::{Settings, UiSystems};
use crate::drive::{AppMode, RemoveOnExit, RoomKind};
use crate::net::{Node, PlayerChoice, RoomSettings};
use crate::roster::Round;

pub fn plugin(app: &mut App) {
    app.remove_on_exit::<RoomKind, outcome::Series>()
        .remove_on_exit::<RoomKind, chat::Transcript>();
    #[cfg(feature = "server")]
    app.remove_on_exit::<RoomKind, host::OwnServer>();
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
        replays::sort.run_if(showing(Screen::SortReplays)),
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
        goals::run.run_if(showing(Screen::Goals)),
        goals::stop
            .run_if(resource_exists::<crate::view::Reel>.and_then(not(showing(Screen::Goals)))),
        settings::run.run_if(showing(Screen::Settings)),
        controls::run.run_if(showing(Screen::Controls)),
        help::run.run_if(showing(Screen::Help)),
        typing::run.run_if(showing(Screen::Typing).and_then(not(typing::uses_page))),
        trouble::run.run_if(showing(Screen::Trouble)),
    );
    let together = (
        cup::run.run_if(showing(Screen::Cup)),
        career::run.run_if(showing(Screen::Career)),
        chat::run.run_if(showing(Screen::Chat)),
        chat::listen,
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
        .add_systems(Update, (together, finding).in_set(UiSystems::Screens))
        .add_systems(Update, screens.in_set(UiSystems::Screens));
}

/// The person who is working the menus.
fn first_choice(settings: &Settings) -> Vec<PlayerChoice> {
    vec![PlayerChoice {
        name: settings.name.clone(),
        ..default()
    }]
}

/// Opens the lobby of a local match, which may be a `round` of the cup.
fn play_the_bots(world: &mut World, round: Option<Round>) {
    let settings = world.resource::<Settings>();
    let room_settings = RoomSettings {
        round,
        ..usual_room_settings(settings)
    };
    let node = Node::local(first_choice(settings), room_settings);
    crate::drive::start_alone(world, node);
}

/// A new room with the options last played.
fn usual_room_settings(settings: &Settings) -> RoomSettings {
    RoomSettings::new(settings.options(), fastrand::u32(..).into())
}
