//! Asking before the game contacts a host that the player has not chosen.

use bevy::prelude::*;
use url::Host;

use crate::ui::Settings;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::view::typeface::legible;

#[derive(Resource)]
pub struct Question {
    hosts: Vec<Host>,
    then: Box<dyn FnOnce(&mut World) + Send + Sync>,
}

/// Calls `then` once the player has agreed to all of `hosts`, which may be at once.
pub fn with_consent(
    world: &mut World,
    mut hosts: Vec<Host>,
    then: impl FnOnce(&mut World) + Send + Sync + 'static,
) {
    let settings = world.resource::<Settings>();
    let server = settings.server().map(|server| server.host());
    hosts.retain(|host| !settings.internet.allows(host) && Some(host) != server.as_ref());
    if hosts.is_empty() {
        return then(world);
    }
    let then = Box::new(then);
    world.insert_resource(Question { hosts, then });
    world.resource_mut::<Flow>().open(Screen::Consent);
}

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (question, mut settings): (If<Res<Question>>, ResMut<Settings>),
) {
    let names = Vec::from_iter(question.hosts.iter().map(|host| legible(host, 253)));
    menu.open(Page::new(
        "May the game contact these?",
        format!(
            "{}\n\nThey help players to find each other, and other people run them. They learn \
             your address and when you play. Friends in the room learn your address too.",
            names.join(", ")
        ),
    ));
    if menu.button("Yes, and do not ask about them again") {
        settings.internet.agree_to(&question.hosts);
        flow.back();
        commands.queue(|world: &mut World| {
            if let Some(question) = world.remove_resource::<Question>() {
                (question.then)(world);
            }
        });
    }
    if menu.exit("No") {
        flow.back();
    }
}
