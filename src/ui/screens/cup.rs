//! The cup: its five rivals, how far the player has come, and playing the next round.

use bevy::prelude::*;

use super::lobby::ready_item;
use crate::career::Cup;
use crate::net::{Ending, Lobby, Match, RoomSettings};
use crate::roster::Round;
use crate::sim::Team;
use crate::ui::flow::{Flow, Screen};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::progress::Progress;
use crate::ui::theme::{ACCENT, BACKDROP, DIM, GOOD, RAISED, TEXT, capitalised};
use crate::ui::tree::El;
use crate::view::Likeness;

pub fn run(
    mut commands: Commands,
    mut menu: ResMut<Menu>,
    mut flow: ResMut<Flow>,
    progress: Res<Progress>,
) {
    let cup = progress.career.cup;
    let advice = "Friends can join you on the couch in the lobby, or online: host a room, and turn the cup on in its match options.";
    let advice = El::paragraph(advice, 14.0, DIM, menu.list_width() - 24.0);
    menu.open(Page {
        footer: Some(El::column().pad(12.0, 10.0).child(advice)),
        ..Page::new("The cup", standing(cup))
    });
    if menu.button(format!("Play the {}", cup.round)) {
        commands.queue(move |world: &mut World| super::play_the_bots(world, Some(cup.round)));
    }
    if menu.button("Your career and look") {
        flow.open(Screen::Career);
    }
    if menu.exit("Back") {
        flow.back();
    }
    let rungs = Round::ALL.map(|round| rung(round, cup.round, menu.aside_width()));
    menu.aside(El::column().gap(5.0).children(rungs));
}

fn standing(cup: Cup) -> String {
    match (cup.round, cup.defeats, cup.trophies) {
        (Round::First, 0, 0) => {
            "Beat five teams in turn. If you lose, you play that round again.".into()
        }
        (Round::First, 0, trophies) => {
            format!("Cups won: {trophies}. Can you win it with no defeat?")
        }
        (_, 0, _) => "Unbeaten so far.".into(),
        (_, defeats, _) => format!("Defeats so far: {defeats}."),
    }
}

fn rung(round: Round, due: Round, width: f32) -> El {
    const HEIGHT: f32 = 66.0;
    let rivals = round.rivals();
    let captain = Likeness {
        character: rivals.characters[0],
        kit: rivals.kit,
        look: default(),
        place: 0,
    };
    let (mark, colour) = match round.cmp(&due) {
        std::cmp::Ordering::Less => ("✓ Beaten".into(), GOOD),
        std::cmp::Ordering::Equal => ("Next".into(), ACCENT),
        std::cmp::Ordering::Greater => (capitalised(round), DIM),
    };
    let name = El::heading(rivals.name, 22.0, if round == due { ACCENT } else { TEXT });
    let head = El::row().children([name, El::spring(), El::text(mark, 14.0, colour)]);
    let style = format!("{}. {}", capitalised(rivals.level), rivals.style);
    let room = width - HEIGHT - 12.0;
    let words = El::column()
        .width(room)
        .children([head, El::fitted(style, 13.0, DIM, room)]);
    let portrait = El::default()
        .round(9.0)
        .rigid()
        .ground(BACKDROP)
        .child(El::portrait(captain, HEIGHT));
    El::row()
        .gap(12.0)
        .round(9.0)
        .ground(RAISED)
        .children([portrait, words])
}

/// A line about who `round` is against.
pub fn introduction(round: Round) -> String {
    let rivals = round.rivals();
    format!("The {}. {}.", rivals.name, rivals.style)
}

/// The round that the people here have earned by winning `game`.
pub fn round_after(game: &Match) -> Option<Round> {
    let is_won = matches!(game.ending(), Some(Ending::Whistle(_)))
        && game.history().state().winner() == Some(Team::Home)
        && !game.own_seats().is_empty();
    game.fixture().billing.round.filter(|_| is_won)?.next()
}

/// The item that moves the room on to `round`, and says that this machine is ready for it.
pub fn next_round_item(menu: &mut Menu, lobby: &mut Lobby, round: Round) {
    let was_ready = lobby.is_ready();
    ready_item(menu, lobby, &format!("Play the {round}"));
    if lobby.is_ready() && !was_ready {
        move_on(lobby, round);
        lobby.set_ready(true);
    }
}

/// Sets the room up for `round`, unless someone else already has.
pub fn move_on(lobby: &mut Lobby, round: Round) {
    if let Some(settings) = lobby.settings().filter(|it| it.round != Some(round)) {
        lobby.set_settings(RoomSettings {
            round: Some(round),
            ..settings.clone()
        });
    }
}
