//! Muting other machines, and voting to remove them.

use bevy::prelude::*;

use crate::drive::Machine;
use crate::net::RemovalVote;
use crate::ui::flow::Flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::view::Preferences;
use crate::view::typeface::legible;

pub fn run(
    mut menu: ResMut<Menu>,
    mut flow: ResMut<Flow>,
    mut machine: ResMut<Machine>,
    mut preferences: ResMut<Preferences>,
) {
    let (me, lobby) = (machine.machine(), machine.lobby_mut());
    let members = lobby.members();
    menu.open(Page::new(
        "Players",
        "Most of the room can remove a player. In a match, so can most of their own side.",
    ));
    // "Back" comes first, so that a stray press changes nothing.
    if menu.exit("Back") {
        flow.back();
    }
    for member in members.iter().filter(|member| member.machine != me) {
        let name = member
            .choices
            .first()
            .map(|choice| legible(&choice.name, 17));
        let is_muted = preferences.muted.contains(&member.machine);
        if let Some(name) = &name
            && menu.button(format!(
                "{} {name}",
                if is_muted { "Unmute" } else { "Mute" }
            ))
        {
            preferences.muted.retain(|&muted| muted != member.machine);
            preferences
                .muted
                .extend((!is_muted).then_some(member.machine));
        }
        let has_voted = lobby.has_voted(member.machine);
        let verb = if has_voted {
            "Withdraw vote on"
        } else {
            "Vote to remove"
        };
        let label = format!("{verb} {}", name.as_deref().unwrap_or("a spectator"));
        let RemovalVote { votes, needed } = member.removal;
        if !lobby.choices().is_empty() && menu.entry(label, format!("{votes} of {needed}")) {
            lobby.vote(member.machine, !has_voted);
        }
    }
}
