//! After a match: the score, the statistics, and a rematch.

use bevy::prelude::*;

use super::lobby::{ready_item, waiting_for};
use crate::drive::{Machine, Room, Shown};
use crate::net::{Ending, Mark, Match};
use crate::replay::{Stats, Tally};
use crate::sim::Team;
use crate::ui::flow::{self, Flow};
use crate::ui::hud::{player_name, score};
use crate::ui::menu::Menu;
use crate::ui::page::{ASIDE_WIDTH, Page};
use crate::ui::theme::{DIM, RAISED, TEXT, capitalised};
use crate::ui::tree::El;
use crate::view::palette;

/// How many of the best players are listed.
const BEST: usize = 3;

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow, mut machine): (ResMut<Menu>, ResMut<Flow>, ResMut<Machine>),
    (shown, room): (Option<Res<Shown>>, Option<Res<Room>>),
    mut counted: Local<(Mark, Stats)>,
) {
    let Some(game) = machine.current() else {
        return;
    };
    if counted.0 != game.history().end() {
        let (history, mut stats) = (game.history(), Stats::default());
        // The log of a void match may stop playing partway, and that much is counted.
        _ = history
            .replay()
            .play(|state, events| stats.record(history.setup(), state, events));
        *counted = (history.end(), stats);
    }
    let (title, mut note) = verdict(game);
    if room.is_some() && machine.lobby().is_ready() {
        note = waiting_for(machine.lobby());
    }
    menu.open(Page::new(title, note));

    let lobby = machine.lobby_mut();
    if !lobby.cards().is_empty() {
        ready_item(&mut menu, lobby, "Rematch");
    }
    flow.is_past_results |= menu.exit("Change teams or options");
    if menu.button(if room.is_some() {
        "Leave the room"
    } else {
        "Back to the title"
    }) {
        commands.queue(flow::leave);
    }
    if let Some(shown) = shown {
        let score = score(&shown).justify(JustifyContent::Center);
        menu.aside(El::column().gap(12.0).children([
            score,
            teams(&shown, &counted.1),
            players(&shown, &counted.1),
        ]));
    }
}

fn verdict(game: &Match) -> (String, String) {
    let history = game.history();
    let (title, advice) = match game.ending() {
        Some(Ending::Whistle(machines)) => {
            let title = history
                .state()
                .leader()
                .map_or("A draw".into(), |team| format!("{team} win"));
            let note =
                (machines.len() > 1).then(|| format!("Confirmed by {} machines.", machines.len()));
            return (title, note.unwrap_or_default());
        }
        Some(Ending::Void | Ending::Outvoted) => (
            "No result",
            "Please send us the desync report from the data folder.",
        ),
        _ => (
            "Match abandoned",
            "Wait here for the next one, or leave the room.",
        ),
    };
    (
        title.into(),
        format!(
            "{}. {advice}",
            game.ending().map(capitalised).unwrap_or_default()
        ),
    )
}

fn teams(shown: &Shown, stats: &Stats) -> El {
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
            let (count, shirt) = (
                counts[team.index()],
                palette::strip(shown.roster.kits[team.index()]).shirt,
            );
            let length = 130.0 * count as f32 / (counts[0] + counts[1]).max(1) as f32;
            let bar = El::default()
                .width(length)
                .height(10.0)
                .round(5.0)
                .ground(on_panel(shirt));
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

/// The best few, and then the people here if they are not among them.
fn players(shown: &Shown, stats: &Stats) -> El {
    let mut seats = Vec::from_iter(shown.setup.seats());
    let counts = |seat: crate::sim::Seat| {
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
        .filter(|(rank, seat)| *rank < BEST || shown.local.contains(seat));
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
    let lines = listed.take(BEST + 2).map(|(_, &seat)| {
        let shirt = palette::strip(shown.roster.kits[shown.setup.team(seat).index()]).shirt;
        line(
            on_panel(shirt),
            player_name(shown, seat, 16),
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
fn on_panel(shirt: Color) -> Color {
    let shirt = Oklcha::from(shirt);
    shirt.with_lightness(shirt.lightness.max(0.58)).into()
}
