//! A match's statistics as tables, for the results and the replay viewer.

use bevy::prelude::*;

use super::page::ASIDE_WIDTH;
use super::theme::{DIM, RAISED, TEXT};
use super::tree::El;
use crate::drive::Shown;
use crate::replay::{Stats, Tally};
use crate::sim::{Seat, Team};
use crate::view::palette;

/// The two teams, side by side.
pub fn teams(shown: &Shown, stats: &Stats) -> El {
    let [home, away] = Team::ALL.map(|team| stats.of_team(&shown.setup, team));
    let share = |part: u64, whole: u64| (100 * part + whole / 2) / whole.max(1);
    let live = home.possession_ticks + away.possession_ticks;
    let both = |count: &dyn Fn(&Tally) -> u64| [count(&home), count(&away)];
    let lines = [
        (
            "Possession",
            "%",
            both(&|t| share(t.possession_ticks, live)),
        ),
        ("Shots", "", both(&|t| t.shots)),
        ("On target", "", both(&|t| t.shots_on_target)),
        ("Passes", "", both(&|t| t.passes)),
        (
            "Completed",
            "%",
            both(&|t| share(t.passes_completed, t.passes)),
        ),
        ("Tackles", "", both(&|t| t.tackles)),
        ("Saves", "", both(&|t| t.saves)),
        ("Knockouts", "", both(&|t| t.knockouts)),
    ];
    let line = |(name, unit, counts): (&str, &str, [u64; 2])| {
        let side = |team: Team, from| {
            let count = counts[team.index()];
            let length = 130.0 * count as f32 / (counts[0] + counts[1]).max(1) as f32;
            let bar = El::default()
                .width(length)
                .height(10.0)
                .round(5.0)
                .ground(team_colour(shown, team));
            (El::row()
                .gap(8.0)
                .width(185.0)
                .with(|node| node.flex_direction = from))
            .children([bar, El::text(format!("{count}{unit}"), 16.0, TEXT)])
        };
        let name = El::row()
            .width(ASIDE_WIDTH - 370.0)
            .justify(JustifyContent::Center)
            .child(El::text(name, 15.0, DIM));
        El::row().height(24.0).children([
            side(Team::Home, FlexDirection::RowReverse),
            name,
            side(Team::Away, FlexDirection::Row),
        ])
    };
    let lines = lines
        .into_iter()
        .filter(|line| line.0 != "Knockouts" || shown.setup.is_brawl());
    El::column().children(lines.map(line))
}

/// The `best` few, and then the people here if they are not among them.
pub fn players(
    shown: &Shown,
    stats: &Stats,
    best: usize,
    name: fn(&Shown, Seat, usize) -> String,
) -> El {
    let mut seats = Vec::from_iter(shown.setup.seats());
    let counts = |seat: Seat| {
        let tally = stats.of(seat.into());
        [
            tally.goals,
            tally.assists,
            tally.tackles,
            tally.passes_completed,
        ]
    };
    seats.sort_by_key(|&seat| std::cmp::Reverse(counts(seat)));
    let listed = seats
        .iter()
        .enumerate()
        .filter(|(rank, seat)| *rank < best || shown.local.contains(seat));
    let line = |swatch: Color, name: String, cells: [String; 4], colour| {
        let cell = |words| {
            El::row()
                .width(58.0)
                .justify(JustifyContent::End)
                .child(El::text(words, 14.0, colour))
        };
        let swatch = El::default()
            .width(10.0)
            .height(10.0)
            .round(5.0)
            .ground(swatch);
        let start = El::row()
            .gap(8.0)
            .children([swatch, El::text(name, 15.0, colour)]);
        El::row()
            .height(22.0)
            .children([start, El::spring()])
            .children(cells.map(cell))
    };
    let lines = listed.take(best.saturating_add(2)).map(|(_, &seat)| {
        line(
            team_colour(shown, shown.setup.team(seat)),
            name(shown, seat, 16),
            counts(seat).map(|count| count.to_string()),
            TEXT,
        )
    });
    let head = line(
        Color::NONE,
        String::new(),
        ["Goals", "Assists", "Tackles", "Passes"].map(String::from),
        DIM,
    );
    El::column()
        .pad(10.0, 6.0)
        .round(8.0)
        .ground(RAISED)
        .child(head)
        .children(lines)
}

/// A kit's colour, lightened if it would be lost on the panel.
pub fn team_colour(shown: &Shown, team: Team) -> Color {
    let shirt = Oklcha::from(palette::strip(shown.roster.kits[team.index()]).shirt);
    shirt.with_lightness(shirt.lightness.max(0.58)).into()
}
