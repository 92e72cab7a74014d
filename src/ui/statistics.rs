//! A match's statistics as tables, for the results and the replay viewer.

use bevy::prelude::*;

use super::theme::{DIM, RAISED, TEXT};
use super::tree::El;
use crate::drive::Presentation;
use crate::replay::{Credit, Stats, Tally};
use crate::sim::{MAX_SEATS, Seat, Team};
use crate::view::palette;
use crate::view::typeface::legible;

/// The most lines that the table of players has room for.
const MOST_LINES: usize = MAX_SEATS + 4;

/// The width of the column between the teams.
const NAME_WIDTH: f32 = 110.0;

/// Names a seat, in at most so many letters.
type SeatName = fn(&Presentation, Seat, usize) -> String;

/// The two teams, side by side.
pub fn teams(presentation: &Presentation, stats: &Stats, width: f32) -> El {
    let side_width = (width - NAME_WIDTH) / 2.0;
    let [home, away] = Team::ALL.map(|team| stats.of_team(&presentation.setup, team));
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
            let length = (side_width - 55.0) * count as f32 / (counts[0] + counts[1]).max(1) as f32;
            let bar = El::default()
                .width(length)
                .height(10.0)
                .round(5.0)
                .ground(team_colour(presentation, team));
            (El::row()
                .gap(8.0)
                .width(side_width)
                .with(|node| node.flex_direction = from))
            .children([bar, El::text(format!("{count}{unit}"), 16.0, TEXT)])
        };
        let name = El::row()
            .width(NAME_WIDTH)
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
        .filter(|line| line.0 != "Knockouts" || presentation.setup.is_brawl());
    El::column().children(lines.map(line))
}

/// What a player is ranked by, the weightiest first.
fn counts(Credit { tally, .. }: &Credit) -> [u64; 4] {
    [
        tally.goals,
        tally.assists,
        tally.tackles,
        tally.passes_completed,
    ]
}

/// Everyone who played, from the best. A bot that stood in for a person counts apart from them.
pub fn ranked<'a>(presentation: &Presentation, stats: &'a Stats) -> Vec<&'a Credit> {
    let mut credits = Vec::from_iter(presentation.setup.seats().flat_map(|it| stats.credits(it)));
    credits.sort_by_key(|credit| std::cmp::Reverse(counts(credit)));
    credits
}

pub fn credit_name(presentation: &Presentation, credit: &Credit, name: SeatName) -> String {
    match &credit.person {
        Some(person) => legible(person, 16),
        None if presentation.roster.occupant(credit.seat).person().is_some() => {
            format!("Bot for {}", name(presentation, credit.seat, 8))
        }
        None => name(presentation, credit.seat, 16),
    }
}

/// The `best` few, and then the people here if they are not among them.
pub fn players(
    presentation: &Presentation,
    stats: &Stats,
    (best, width): (usize, f32),
    name: SeatName,
) -> El {
    let credits = ranked(presentation, stats);
    let is_here =
        |credit: &Credit| credit.person.is_some() && presentation.local.contains(&credit.seat);
    let listed = (credits.into_iter().enumerate())
        .filter(|(rank, credit)| *rank < best || is_here(credit))
        .take(best.saturating_add(2).min(MOST_LINES));
    let (cell_width, cell_size) = if width < 420.0 {
        (50.0, 12.0)
    } else {
        (58.0, 14.0)
    };
    let line = |swatch: Color, name: String, cells: [String; 4], colour| {
        let cell = |words| {
            El::row()
                .width(cell_width)
                .rigid()
                .justify(JustifyContent::End)
                .child(El::text(words, cell_size, colour))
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
            .child(El::clipped(start.rigid()))
            .children(cells.map(cell))
    };
    let lines = listed.map(|(_, credit)| {
        line(
            team_colour(presentation, presentation.setup.team(credit.seat)),
            credit_name(presentation, credit, name),
            counts(credit).map(|count| count.to_string()),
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
        .width(width)
        .pad(10.0, 6.0)
        .round(8.0)
        .ground(RAISED)
        .child(head)
        .children(lines)
}

/// A kit's colour, lightened if it would be lost on the panel.
pub fn team_colour(presentation: &Presentation, team: Team) -> Color {
    let shirt = Oklcha::from(palette::strip(presentation.roster.kits[team.index()]).shirt);
    shirt.with_lightness(shirt.lightness.max(0.58)).into()
}
