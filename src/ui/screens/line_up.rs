//! The lobby's picture: two teams lining up, and the character that a player has.

use bevy::prelude::*;

use crate::net::{Fixture, Member};
use crate::replay::metres;
use crate::sim::{Build, Character, Fx, Seat, Team};
use crate::ui::theme::{ACCENT, BACKDROP, DARK, DIM, GOOD, RAISED, TEXT, bot_name};
use crate::ui::tree::El;
use crate::view::typeface::legible;
use crate::view::{Likeness, palette};

const FIGURE: f32 = 60.0;
/// A quality has from one of these to all of them.
const PIPS: u8 = 5;

fn likeness(it: &Fixture, seat: Seat) -> Likeness {
    Likeness::of(&it.setup, &it.roster, &it.billing, seat)
}

/// A team, standing side by side.
pub fn team_line(line_up: &Fixture, members: &[Member], team: Team, width: f32) -> El {
    let kit = line_up.roster.kits[team.index()];
    let (strip, each) = (palette::strip(kit), width / 5.0);
    let player = |seat: Seat| {
        let person = line_up.roster.occupant(seat).person();
        let member = person.and_then(|p| members.iter().find(|member| member.machine == p.machine));
        let (name, colour) = match person {
            Some(person) => (legible(&person.name, 17), ACCENT),
            None => (bot_name(&line_up.setup, seat).into(), TEXT),
        };
        let (state, state_colour) = match member.map(|it| (it.ready, it.ping)) {
            None => ("Bot".into(), DIM),
            Some((false, None)) => (String::new(), DIM),
            Some((true, None)) => ("✓".into(), GOOD),
            Some((false, Some(ping))) => (format!("{} ms", ping.as_millis()), DIM),
            Some((true, Some(ping))) => (format!("✓ {} ms", ping.as_millis()), GOOD),
        };
        El::centred().width(each).children([
            El::portrait(likeness(line_up, seat), FIGURE),
            El::fitted(name, 14.0, colour, each - 4.0),
            El::text(state, 12.0, state_colour),
        ])
    };
    let name = legible(line_up.billing.name_of(team), 24);
    let band = (El::row().height(21.0).justify(JustifyContent::Center))
        .with(|node| node.border_radius = BorderRadius::top(px(9)))
        .ground(strip.shirt)
        .child(El::text(name, 15.0, strip.ink));
    let players = (El::default().pad(0.0, 2.0).justify(JustifyContent::Center))
        .children(line_up.setup.seats_of(team).map(player));
    El::column()
        .round(9.0)
        .ground(BACKDROP)
        .children([band, players])
}

/// The character in `seat`: the figure, its build and its ability.
pub fn character_card(line_up: &Fixture, seat: Seat, width: f32) -> El {
    const HEIGHT: f32 = 96.0;
    let setup = &line_up.setup;
    let character = setup.character(seat);
    let quality = |name: &str, of: fn(Build) -> Fx| {
        let value = |it: Character| metres(of(it.build(&setup.tuning)));
        let all = Character::ALL.map(value).into_iter();
        let (least, most) = (
            all.clone().fold(f32::MAX, f32::min),
            all.fold(0.0, f32::max),
        );
        // The pips compare the characters with each other, because their differences are small.
        let share = (value(character) - least + 1e-4) / (most - least + 2e-4);
        let filled = 2 + (share * f32::from(PIPS - 2)).round() as u8;
        let pip = |number| {
            let colour = if number < filled { ACCENT } else { RAISED };
            El::default()
                .width(10.0)
                .height(8.0)
                .round(3.0)
                .ground(colour)
        };
        let pips = El::row().gap(2.0).children((0..PIPS).map(pip));
        El::column()
            .gap(2.0)
            .children([El::text(name, 12.0, DIM), pips])
    };
    let qualities = El::row().gap(14.0).children([
        quality("Pace", |it| it.pace),
        quality("Strength", |it| it.strength),
        quality("Shot", |it| it.shot),
    ]);
    let summary = match setup.is_brawl() {
        true => character.summary(),
        false => "In Classic every character plays alike.",
    };
    let words = El::column()
        .gap(3.0)
        .child(El::heading(&character.to_string(), 22.0, TEXT))
        .child(El::paragraph(summary, 14.0, TEXT, width - HEIGHT - 10.0))
        .children(setup.is_brawl().then_some(qualities));
    let figure = El::default().round(9.0).ground(BACKDROP).rigid();
    let figure = figure.child(El::portrait(likeness(line_up, seat), HEIGHT));
    (El::row().gap(12.0).round(9.0).ground(DARK)).children([figure, words])
}
