//! Entering someone's room by their invite.

use bevy::prelude::*;

use super::typing::{Field, Typing, paste};
use super::{Trouble, first_card};
use crate::drive;
use crate::net::Invite;
use crate::ui::Settings;
use crate::ui::flow::Flow;
use crate::ui::menu::{Menu, Press};
use crate::ui::page::Page;
use crate::ui::theme::capitalised;
use crate::view::typeface::legible;

/// The invite as it was pasted or typed. It is kept, so that getting back in is one press.
#[derive(Resource, Default)]
pub struct Entered(pub Option<String>);

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (mut entered, mut clipboard, settings): (ResMut<Entered>, ResMut<Clipboard>, Res<Settings>),
) {
    let invite = entered.0.as_deref().map(str::parse::<Invite>);
    menu.open(Page::new(
        "Join a room",
        match &invite {
            None => "Copy the invite that your friend sent, and paste it here.".into(),
            Some(Ok(invite)) => legible(invite, 120),
            Some(Err(error)) => format!(
                "That is not an invite. {}. Copy the whole link and paste it again.",
                capitalised(error)
            ),
        },
    ));
    if let Some(Ok(invite)) = invite {
        let choices = [
            (menu.button("Join"), first_card(&settings)),
            (menu.button("Watch"), Vec::new()),
        ];
        if let Some((_, cards)) = choices.into_iter().find(|choice| choice.0) {
            commands.queue(move |world: &mut World| {
                if let Err(error) = drive::start_in_room(world, invite, cards, None) {
                    Trouble::from(error).show(world);
                }
            });
        }
    }
    if menu.button("Paste an invite") || menu.press() == Some(&Press::Paste) {
        entered.0 = Some(paste(&mut clipboard));
        menu.select(0);
    }
    if menu.button("Type an invite") {
        commands.queue(Typing::begin(Field::Invite, "http://".into()));
    }
    if menu.exit("Back") {
        flow.back();
    }
}
