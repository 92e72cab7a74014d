//! A server's public rooms.

use std::time::Duration;

use bevy::prelude::*;

use super::first_choice;
use super::quick::privacy;
use super::typing::server_item;
use crate::drive::{self, RoomEntry, SignallingClient};
use crate::net::signalling::{Reply, RoomList, Want};
use crate::net::{Invite, ServerUrl, Shard, TransportError};
use crate::ui::Settings;
use crate::ui::flow::Flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::capitalised;
use crate::view::typeface::legible;

/// The list is fetched again if the player comes back to it after this long. It never changes while
/// they look at it.
const STALE: Duration = Duration::from_secs(2);

/// A request for the list, and its answer.
pub struct Lookup {
    server: ServerUrl,
    line: Option<SignallingClient>,
    answer: Option<Result<RoomList, TransportError>>,
    shown_at: Duration,
}

impl Lookup {
    fn begin(server: ServerUrl) -> Self {
        Self {
            line: Some(SignallingClient::ask(&server, Shard::PUBLIC, 0, Want::List)),
            server,
            answer: None,
            shown_at: Duration::ZERO,
        }
    }

    fn poll(&mut self) {
        self.answer = match self.line.as_mut().and_then(SignallingClient::poll) {
            Some(Ok(Reply::Rooms(list))) => Some(Ok(list)),
            Some(Err(error)) => Some(Err(error)),
            _ => return,
        };
        self.line = None;
    }

    fn note(&self) -> String {
        match &self.answer {
            None => "Asking the server…".into(),
            Some(Err(error)) => format!("{}.", capitalised(legible(error, 200))),
            Some(Ok(list)) if list.rooms.is_empty() => {
                "Nobody has a public room open for this version. You can host one.".into()
            }
            Some(Ok(list)) => privacy(list.relayed).into(),
        }
    }
}

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (settings, time): (Res<Settings>, Res<Time<Real>>),
    (mut lookup, mut watches): (Local<Option<Lookup>>, Local<bool>),
) {
    let server = settings.server();
    let last_frame = time.elapsed().saturating_sub(time.delta());
    lookup.take_if(|l| Some(&l.server) != server.as_ref() || l.shown_at + STALE < last_frame);
    let mut refreshes = false;
    if let Some(server) = server {
        let lookup = lookup.get_or_insert_with(|| Lookup::begin(server.clone()));
        lookup.shown_at = time.elapsed();
        lookup.poll();
        menu.open(Page::new("Public rooms", lookup.note()));
        for listing in lookup.answer.iter().flatten().flat_map(|list| &list.rooms) {
            let state = match listing.full {
                true => "Full. Watch".into(),
                false => format!("{} playing", listing.players),
            };
            if menu.entry(legible(&listing.title, 32), state) {
                let (server, room) = (server.clone(), listing.room.clone());
                let mut choices = first_choice(&settings);
                if listing.full || *watches {
                    choices.clear();
                }
                commands.queue(|world: &mut World| {
                    let invite = Invite::Server { server, room };
                    drive::start_in_room(world, invite, choices, RoomEntry::Join);
                });
            }
        }
        refreshes = menu.button("Refresh");
        menu.switch("Only watch", &mut watches);
    } else {
        menu.open(Page::new(
            "Public rooms",
            "Each server has a list of its own.",
        ));
    }
    server_item(&mut commands, &mut menu, &settings);
    if menu.exit("Back") {
        flow.back();
    }
    lookup.take_if(|_| refreshes);
}
