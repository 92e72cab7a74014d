//! Copying a link to a replay, and opening one.

use bevy::prelude::*;

use super::screens::{ThisPage, Trouble};
use super::theme::capitalised;
use super::{Settings, clipboard, viewer};
use crate::drive::Announcement;
use crate::net::PageUrl;
use crate::replay::{CHAT_CHARS, Link, LinkError, Replay};
use crate::sim::Tick;

/// The page that this player's links open in: this one, the one in the settings, or their server's.
pub fn page(world: &World) -> Option<PageUrl> {
    let settings = world.resource::<Settings>();
    let servers = || settings.server()?.to_string().parse().ok();
    ThisPage::or_chosen(world).or_else(servers)
}

/// Copies a link to all of `replay`, which opens at a tick. `what` is what the player is told it is to.
pub fn copy_link(world: &mut World, what: &str, replay: &Replay, opens_at: Tick) {
    copy(world, what, Link::write(replay, opens_at, page(world)));
}

pub fn copy(world: &mut World, what: &str, link: Result<String, LinkError>) {
    let news = match link {
        Err(error) => capitalised(error),
        Ok(link) if !clipboard::copy(world, &link) => "There is no clipboard to copy to".into(),
        Ok(link) if link.len() <= CHAT_CHARS => format!("Copied a link to {what}"),
        Ok(_) => format!("Copied a link to {what}. It is too long for most chats"),
    };
    world.write_message(Announcement(news));
}

/// Opens the viewer on the link in `text`, at the moment that it names.
pub fn open_link(world: &mut World, text: &str) {
    match Link::read(text).and_then(|link| Ok((link.opens_at(), link.play()?))) {
        Ok((tick, replay)) => {
            let name = match replay.setup().trial() {
                Some(track) => track.title(),
                None if replay.is_excerpt() => "A shared moment",
                None => "A shared match",
            };
            viewer::watch(world, name, &replay.to_bytes());
            viewer::seek(world, tick);
        }
        Err(error) => Trouble::new(
            error,
            "A link holds its whole replay, so every character counts.",
        )
        .show(world),
    }
}
