//! Asking for a quick match, and the line that shows how the wait is going.

use bevy::prelude::*;

use super::typing::{Typing, server_item};
use super::{first_choice, play_the_bots};
use crate::drive::{JoinedRoom, Queue};
use crate::net::{QuickMatch, ServerUrl};
use crate::roster::Name;
use crate::sim::{Mode, Options};
use crate::ui::Settings;
use crate::ui::flow::{self, Flow, Screen};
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
            let wanted = QuickMatch {
                options,
                seed: None,
            };
            commands.queue(move |world: &mut World| find_match(world, server, wanted));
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
            commands.queue(|world: &mut World| play_the_bots(world, None));
        }
        if menu.button("Host a room for friends") {
            flow.open(Screen::Host);
        }
    }
    if menu.exit("Back") {
        flow.back();
    }
}

/// Joins the queue. A new player is first asked their name, because a quick match has no lobby.
fn find_match(world: &mut World, server: ServerUrl, wanted: QuickMatch) {
    let join = move |world: &mut World| {
        let choices = first_choice(world.resource());
        Queue::join(world, server.clone(), wanted, choices, None);
    };
    if world.resource::<Settings>().name != Name::default() {
        return join(world);
    }
    let ask = Typing::begin("What is your name?", String::new(), move |world, text| {
        if !text.is_empty() {
            world.resource_mut::<Settings>().name = Name::choose(text)?;
        }
        join(world);
        Ok(())
    });
    ask.apply(world);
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
