//! The screen between matches: the last result, who is here, and what to play next.

use std::time::Duration;

use bevy::prelude::*;

use super::menu::{Menu, Press};
use super::theme::{DIM, TEXT};
use crate::drive::Machine;
use crate::net::{Card, Ending, Fixture, InputDelay, Invite, Lobby, Match, Terms};
use crate::replay::{Kit, Name};
use crate::sim::{Character, Level, Mode, Team};

/// How long the last moment of a match stays up. Buttons are still being mashed.
const WHISTLE_PAUSE: Duration = Duration::from_secs(2);

/// The room that this machine is in. A local game has none.
#[derive(Resource)]
pub struct RoomInvite {
    invite: Invite,
    /// Whether copying it worked, if that has been tried.
    copied: Option<bool>,
}

impl From<Invite> for RoomInvite {
    fn from(invite: Invite) -> Self {
        Self {
            invite,
            copied: None,
        }
    }
}

#[derive(Default)]
pub struct Memory {
    playing_at: Duration,
    /// A name as it is being typed, which may not be a valid one yet, and whose card it is for.
    draft: Option<(usize, String)>,
}

pub fn run(
    mut menu: ResMut<Menu>,
    mut machine: ResMut<Machine>,
    mut room: Option<ResMut<RoomInvite>>,
    mut clipboard: ResMut<Clipboard>,
    time: Res<Time<Real>>,
    mut memory: Local<Memory>,
) {
    match machine.current().map(Match::ending) {
        Some(None) => return memory.playing_at = time.elapsed(),
        Some(Some(_)) if time.elapsed() - memory.playing_at < WHISTLE_PAUSE => return,
        _ => {}
    }
    let (Some(mut terms), Some(line_up)) =
        (machine.lobby().terms().cloned(), machine.lobby().line_up())
    else {
        menu.open("Joining…", "Waiting to connect to someone in the room.");
        if menu.button("Cancel") {
            machine.leave();
        }
        return;
    };
    let title = machine.current().map_or("Lobby".into(), result);
    let wanted = terms.machines.filter(|_| line_up.number == 0);
    menu.open(
        title,
        match (wanted, &room) {
            (Some(wanted), Some(room)) => format!(
                "Kick-off when {wanted} machines are in. Invite: {}",
                room.invite
            ),
            (None, Some(room)) => {
                format!("Kick-off when everyone is ready. Invite: {}", room.invite)
            }
            (_, None) => String::new(),
        },
    );

    let lobby = machine.lobby_mut();
    if !lobby.cards().is_empty() {
        let label = match (&room, lobby.is_ready()) {
            (None, _) => "Play again",
            (Some(_), false) => "I'm ready",
            (Some(_), true) => "Ready: waiting for the others",
        };
        if wanted.is_none() && menu.button(label) {
            lobby.set_ready(!lobby.is_ready());
        }
        for (index, card) in lobby.cards_mut().iter_mut().enumerate() {
            name_item(&mut menu, index, &mut card.name, &mut memory.draft);
            card_items(&mut menu, card);
        }
        terms_items(&mut menu, &mut terms, room.is_some());
        if Some(&terms) != lobby.terms() {
            lobby.set_terms(terms);
        }
    }
    list_teams(&mut menu, lobby, &line_up);
    room_items(&mut menu, &mut machine, room.as_deref_mut(), &mut clipboard);
}

fn result(game: &Match) -> String {
    let [home, away] = game.history().state().score;
    match game.ending() {
        Some(Ending::Whistle(_)) => format!("Full time: Home {home} - {away} Away"),
        ending => capitalised(ending.unwrap_or(&Ending::Left)),
    }
}

fn capitalised(words: impl ToString) -> String {
    let mut words = words.to_string();
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}

fn name_item(menu: &mut Menu, card: usize, name: &mut Name, draft: &mut Option<(usize, String)>) {
    let typed = draft.clone().filter(|draft| draft.0 == card);
    let mut typed = typed.map_or(name.to_string(), |draft| draft.1);
    for press in menu.item("Name (type it)", typed.clone()) {
        match press {
            Press::Type(text) if typed.chars().count() < Name::MAX_CHARS => {
                typed.extend(text.chars().filter(|c| !c.is_control()));
            }
            Press::Erase => _ = typed.pop(),
            _ => continue,
        }
        *name = typed.parse().unwrap_or_default();
        *draft = Some((card, typed.clone()));
    }
}

fn card_items(menu: &mut Menu, card: &mut Card) {
    let teams = [None, Some(Team::Home), Some(Team::Away)];
    menu.choice("Team", &mut card.team, &teams, |team| {
        team.map_or("Either".into(), capitalised)
    });
    let characters = Vec::from_iter([None].into_iter().chain(Character::ALL.map(Some)));
    menu.choice("Character", &mut card.character, &characters, |c| {
        c.map_or("Any".into(), capitalised)
    });
}

fn terms_items(menu: &mut Menu, terms: &mut Terms, is_online: bool) {
    let options = &mut terms.options;
    menu.choice(
        "Players a side",
        &mut options.size,
        &[1, 2, 3, 4, 5],
        capitalised,
    );
    let length = |seconds: u16| format!("{}:{:02}", seconds / 60, seconds % 60);
    menu.choice(
        "Length",
        &mut options.seconds,
        &[60, 120, 180, 300, 600],
        length,
    );
    let limits = [None, Some(1), Some(3), Some(5), Some(10)];
    menu.choice("Goal limit", &mut options.goal_limit, &limits, |goals| {
        goals.map_or("None".into(), capitalised)
    });
    menu.choice("Mode", &mut options.mode, &Mode::ALL, capitalised);
    menu.choice("Bots", &mut options.bots, &Level::ALL, capitalised);
    for team in Team::ALL {
        let (label, kit) = (
            format!("{} kit", capitalised(team)),
            &mut terms.kits[team.index()],
        );
        menu.choice(&label, kit, &Kit::choices(team), |kit| format!("{kit:?}"));
    }
    if is_online {
        let fixed = (1..).map_while(|ticks| InputDelay::try_from(ticks).ok());
        let delays = Vec::from_iter([None].into_iter().chain(fixed.map(Some)));
        let describe = |delay: Option<InputDelay>| {
            delay.map_or("By ping".into(), |d| format!("{} ticks", d.ticks()))
        };
        menu.choice("Input delay", &mut terms.delay, &delays, describe);
    }
}

fn list_teams(menu: &mut Menu, lobby: &Lobby, line_up: &Fixture) {
    let members = lobby.members();
    for team in Team::ALL {
        menu.aside(team.to_string().to_uppercase(), TEXT);
        for seat in line_up.setup.seats_of(team) {
            let character = line_up.setup.character(seat);
            let person = line_up.roster.occupant(seat).person();
            let member = person.and_then(|p| members.iter().find(|m| m.machine == p.machine));
            let Some((person, member)) = person.zip(member) else {
                menu.aside(format!("      Bot, {character}"), DIM);
                continue;
            };
            let mark = if member.ready { "✓" } else { "–" };
            // In steps of 5 ms, or the page would be rebuilt with every beacon.
            let ping = member
                .ping
                .map(|ping| format!(", {} ms", ping.as_millis().div_ceil(5) * 5));
            menu.aside(
                format!(
                    " {mark}  {}, {character}{}",
                    person.name,
                    ping.unwrap_or_default()
                ),
                TEXT,
            );
        }
        menu.aside(" ", DIM);
    }
    let watching = members
        .iter()
        .filter(|m| !line_up.roster.has(m.machine))
        .count();
    if watching > 0 {
        menu.aside(format!("{watching} watching"), DIM);
    }
}

/// The items that the lobby shares with the menu in a match: the invite, votes, and leaving.
pub fn room_items(
    menu: &mut Menu,
    machine: &mut Machine,
    room: Option<&mut RoomInvite>,
    clipboard: &mut Clipboard,
) {
    if let Some(room) = room {
        let outcome = room
            .copied
            .map_or("", |copied| if copied { "Copied" } else { "No clipboard" });
        if menu
            .item("Copy the invite", outcome)
            .contains(&Press::Choose)
        {
            room.copied = Some(clipboard.set_text(room.invite.to_string()).is_ok());
        }
    }
    let (me, lobby) = (machine.machine(), machine.lobby_mut());
    let members = lobby.members();
    let players = members
        .iter()
        .filter(|member| !member.cards.is_empty())
        .count();
    let may_vote = !lobby.cards().is_empty();
    for member in members
        .iter()
        .filter(|member| may_vote && member.machine != me)
    {
        let name = member
            .cards
            .first()
            .map_or("a spectator".into(), |card| card.name.to_string());
        let (has_voted, needed) = (lobby.has_voted(member.machine), players / 2 + 1);
        let label = format!(
            "{} {name:.16}",
            if has_voted { "Keep" } else { "Vote to remove" }
        );
        if menu
            .item(label, format!("{} of {needed}", member.votes))
            .contains(&Press::Choose)
        {
            lobby.vote(member.machine, !has_voted);
        }
    }
    if menu.button("Quit") {
        machine.leave();
    }
}
