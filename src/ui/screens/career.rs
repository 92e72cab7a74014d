//! The player's career, and how they and their team appear to others.

use bevy::prelude::*;

use super::typing::Typing;
use crate::career::{Appearance, Career, Outcome};
use crate::roster::{Kit, Look, Name};
use crate::sim::Character;
use crate::ui::Settings;
use crate::ui::flow::Flow;
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::progress::Progress;
use crate::ui::theme::{ACCENT, BACKDROP, BAD, DARK, DIM, GOOD, RAISED, TEXT, capitalised};
use crate::ui::tree::El;
use crate::view::Likeness;
use crate::view::typeface::legible;

const SKINS: [&str; 1 + Look::SKINS as usize] = ["Any", "Pale", "Tan", "Brown", "Dark"];
const HAIRS: [&str; 1 + Look::HAIRS as usize] = [
    "Any", "Red", "Brown", "Black", "Fair", "Blue", "Pink", "White",
];

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow): (ResMut<Menu>, ResMut<Flow>),
    (mut settings, progress): (ResMut<Settings>, Res<Progress>),
) {
    let (career, settings) = (&progress.career, &mut *settings);
    let footer = Some(characters(career, settings.look, menu.list_width()));
    menu.open(Page {
        footer,
        ..Page::new("Your career", "")
    });
    if menu.entry("Name", legible(&settings.name, 18)) {
        commands.queue(Typing::name(0, &settings.name));
    }
    let team_name = settings.team_name.as_ref().map(Name::to_string);
    if menu.entry(
        "Team name",
        legible(team_name.as_deref().unwrap_or("None"), 18),
    ) {
        commands.queue(Typing::begin(
            "Team name",
            team_name.unwrap_or_default(),
            |world, text| {
                let name = (!text.trim().is_empty()).then(|| Name::choose(text));
                world.resource_mut::<Settings>().team_name = name.transpose()?;
                Ok(())
            },
        ));
    }
    let Look { skin, hair } = &mut settings.look;
    for (label, chosen, names) in [("Skin", skin, &SKINS[..]), ("Hair", hair, &HAIRS[..])] {
        let numbers = Vec::from_iter(0..names.len() as u8);
        menu.choice(label, chosen, &numbers, |it| names[usize::from(it)].into());
    }
    if menu.exit("Back") {
        flow.back();
    }
    let width = menu.aside_width();
    let recent = career.recent.iter().take(5).map(result);
    let none = (career.recent.is_empty())
        .then(|| El::text("Each match that you finish is added here.", 15.0, DIM));
    menu.aside(
        El::column()
            .gap(5.0)
            .child(figures(career, width))
            .children(recent)
            .children(none),
    );
}

/// The player as each character, and how they have done as it.
fn characters(career: &Career, look: Look, width: f32) -> El {
    let each = (width - 8.0) / Character::ALL.len() as f32;
    let one = |character| {
        let totals = career
            .characters
            .get(&character)
            .copied()
            .unwrap_or_default();
        let likeness = Likeness {
            character,
            kit: Kit::Gold,
            look,
            place: 0,
        };
        El::centred().width(each).children([
            El::portrait(likeness, 1.2 * each.min(100.0)),
            El::text(capitalised(character), 14.0, TEXT),
            El::text(
                format!("Won {} of {}", totals.won, totals.matches),
                12.0,
                TEXT,
            ),
        ])
    };
    (El::row()
        .pad(4.0, 6.0)
        .round(9.0)
        .width(width)
        .ground(BACKDROP))
    .with(|node| node.margin.top = px(8))
    .children(Character::ALL.map(one))
}

fn figures(career: &Career, width: f32) -> El {
    let totals = career.totals();
    let tiles = [
        ("Won", totals.won.to_string()),
        ("Drawn", totals.drawn.to_string()),
        ("Lost", totals.lost().to_string()),
        ("Goals", totals.goals.to_string()),
        ("Assists", totals.assists.to_string()),
        ("Tackles", totals.tackles.to_string()),
        ("Cups", career.cup.trophies.to_string()),
        ("Wins in a row", career.best_streak.to_string()),
        (
            "Best bots beaten",
            career.best_bots.map_or("None".into(), capitalised),
        ),
    ];
    let tile = |(name, value): (&str, String)| {
        (El::centred()
            .width(((width - 10.0) / 3.0).floor() - 1.0)
            .pad(0.0, 6.0)
            .round(9.0)
            .ground(RAISED))
        .children([El::heading(&value, 26.0, ACCENT), El::text(name, 13.0, DIM)])
    };
    El::row()
        .gap(5.0)
        .width(width)
        .wrapping()
        .children(tiles.map(tile))
}

fn result(played: &Appearance) -> El {
    let (letter, colour) = match played.outcome {
        Outcome::Won => ("W", GOOD),
        Outcome::Drawn => ("D", DIM),
        Outcome::Lost => ("L", BAD),
    };
    let against = match (played.round, played.bots) {
        (Some(round), _) => format!("The {}, in the {round}", round.rivals().name),
        (None, Some(level)) => format!("{} bots", capitalised(level)),
        (None, None) => "Other players".into(),
    };
    let [ours, theirs] = played.score;
    let badge = El::centred().width(24.0).round(6.0).ground(colour);
    El::row().gap(10.0).children([
        badge.child(El::text(letter, 15.0, DARK)),
        El::text(format!("{ours}–{theirs}"), 16.0, TEXT).width(48.0),
        El::text(against, 15.0, DIM),
    ])
}
