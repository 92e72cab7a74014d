//! Asking for a quick match, and the line that shows how the wait is going.

use bevy::prelude::*;

use super::typing::server_item;
use super::{first_choice, play_the_bots};
use crate::drive::{JoinedRoom, Queue};
use crate::net::QuickMatch;
use crate::sim::{Mode, Options};
use crate::ui::Settings;
use crate::ui::flow::{self, Flow};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::theme::capitalised;
use crate::view::typeface::legible;

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    mut settings: ResMut<Settings>,
) {
    if let Some(server) = settings.server() {
        let note = "Play the bots for up to 10 seconds while the server finds other people. Bots \
                    take the seats that are left.";
        menu.open(Page::new("Quick match", note));
        let mut usual = settings.options();
        if menu.button("Find a match") {
            let options = Options {
                size: usual.size,
                mode: usual.mode,
                ..default()
            };
            let (seed, choices) = (None, first_choice(&settings));
            let wanted = QuickMatch { options, seed };
            commands
                .queue(move |world: &mut World| Queue::join(world, server, wanted, choices, None));
        }
        menu.amount(
            "Players a side",
            &mut usual.size,
            &[1, 2, 3, 4, 5],
            capitalised,
        );
        menu.choice("Mode", &mut usual.mode, &Mode::ALL, capitalised);
        settings.remember(usual);
        server_item(&mut commands, &mut menu, &settings);
    } else {
        let note = "Finding other people takes a server, and there is no public one. Enter the \
                    address of one that you know, and it will be remembered.";
        menu.open(Page::new("Quick match", note));
        // This item is where "Find a match" will be, so that one more press finds a match.
        server_item(&mut commands, &mut menu, &settings);
        if menu.button("Play the bots") {
            commands.queue(play_the_bots);
        }
        #[cfg(feature = "server")]
        if menu.button("Host a room on this network") {
            commands.queue(super::host::open_on_own_server);
        }
    }
    if menu.exit("Back") {
        flow.back();
    }
}

/// The item that leaves a quick match's room for the queue.
pub fn again_item(commands: &mut Commands, menu: &mut Menu, room: Option<&JoinedRoom>) {
    if room.is_some_and(|room| room.quick.is_some()) && menu.button("Find another match") {
        commands.queue(|world: &mut World| {
            world.resource_mut::<JoinedRoom>().leads_to_queue = true;
            flow::leave(world);
        });
    }
}

/// What to show over the warm-up.
pub fn progress(queue: &Queue) -> String {
    let Some((waiting, left)) = queue.progress() else {
        return format!("Warming up. Calling {}…", legible(&queue.server, 40));
    };
    format!(
        "Warming up. {} of {} players are here. Kick-off in {} s.\n{}",
        waiting.players,
        2 * queue.wanted.options.size,
        left.as_secs() + 1,
        privacy(waiting.relayed),
    )
}

/// A line that says whether strangers on this server can see the player's address.
pub fn privacy(relayed: bool) -> &'static str {
    match relayed {
        true => "This server hides your address from other players.",
        false => "On this server, other players can see your address.",
    }
}
