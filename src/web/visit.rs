//! The address bar, and coming back to a room after a reload or a closed tab.
//!
//! | After the `#` | The room is |
//! |---|---|
//! | `CODE` | On the server that the page came from |
//! | `via=…` | Met through Nostr relays |
//! | `join=INVITE` | On another server |
//! | `replay=…` | No room, but a replay to watch |

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::browser;
use crate::drive::{self, AppMode, HeldKey, JoinedRoom, Machine, RoomEntry, RoomKind};
use crate::net::{Invite, PlayerChoice, ServerUrl, version};
use crate::store::SeatKey;
use crate::ui::{self, ThisPage};

/// The server that the page came from, unless it came from a plain file server.
#[derive(Resource)]
pub struct HomeServer(pub Option<ServerUrl>);

/// How this tab would go back into its room. It is kept with the key to its seat.
#[derive(Serialize, Deserialize)]
struct Visit {
    version: String,
    choices: Vec<PlayerChoice>,
    entry: RoomEntry,
}

/// Enters the room that the page was opened for, or shows the replay.
pub fn follow_fragment(world: &mut World, fragment: &str) {
    if crate::replay::Link::is_in(fragment) {
        return ui::open_link(world, fragment);
    }
    let (page, home) = (
        &world.resource::<ThisPage>().0,
        &world.resource::<HomeServer>().0,
    );
    let link = match (fragment.strip_prefix("join="), home) {
        (Some(link), _) => link.into(),
        (None, Some(server)) if !fragment.contains('=') => format!("{server}/join/{fragment}"),
        (None, _) => format!("{page}#{fragment}"),
    };
    let own_host = home.as_ref().map(ServerUrl::host);
    ui::follow_link(world, link, enter, own_host);
}

fn enter(world: &mut World, invite: Invite, choices: Vec<PlayerChoice>) {
    let visit = postcard::from_bytes::<Visit>(&SeatKey::last_note(&invite.room_name()));
    match visit.ok().filter(|visit| visit.version == version()) {
        Some(visit) => drive::start_in_room(world, invite, visit.choices, visit.entry),
        None => drive::start_in_room(world, invite, choices, RoomEntry::Join),
    }
}

pub fn keep_visit(
    room: If<Res<JoinedRoom>>,
    key: If<Res<HeldKey>>,
    machine: If<Res<Machine>>,
    mut note: Local<Vec<u8>>,
) {
    if room.is_added() || !machine.is_leaving() {
        let visit = Visit {
            version: version().into(),
            choices: machine.lobby().choices().into(),
            entry: RoomEntry::for_return(&room, &machine),
        };
        *note = postcard::to_stdvec(&visit).unwrap_or_default();
    }
    key.renew(&note);
}

/// The address bar has the room's invite, and keeps it until the player plays something else.
pub fn keep_address_bar(
    (room, home): (Option<Res<JoinedRoom>>, Res<HomeServer>),
    (kind, mode): (Res<State<RoomKind>>, Res<State<AppMode>>),
    mut shown: Local<Option<String>>,
) {
    let address = match room.as_ref().map(|room| &room.invite) {
        None if **kind == RoomKind::None && **mode == AppMode::Title => return,
        None => "./".into(),
        Some(Invite::Nostr(invite)) => format!("#{}", invite.fragment()),
        Some(Invite::Server { server, room }) if Some(server) == home.0.as_ref() => {
            format!("join/{room}")
        }
        Some(invite) => format!("#join={invite}"),
    };
    if shown.as_ref() != Some(&address) {
        browser::show_address(&address);
        *shown = Some(address);
    }
}
