//! After a match: the score, the statistics, and a rematch.

use bevy::prelude::*;

use super::lobby::{ready_item, waiting_for};
use super::outcome::{Series, best_player, headline};
use crate::drive::{JoinedRoom, Machine, Presentation};
use crate::net::{Ending, Lobby, Match};
use crate::replay::Stats;
use crate::roster::{Name, Occupant};
use crate::sim::Level;
use crate::snapshot::LogPosition;
use crate::ui::Settings;
use crate::ui::flow::{self, Flow, Screen};
use crate::ui::hud::{player_name, score};
use crate::ui::menu::Menu;
use crate::ui::page::Page;
use crate::ui::statistics::{players, teams};
use crate::ui::theme::{ACCENT, DIM, TEXT, capitalised};
use crate::ui::tree::El;
use crate::ui::viewer::watch_replay;
use crate::view::typeface::legible;

/// How many of the best players are listed.
const BEST: usize = 3;

pub fn run(
    mut commands: Commands,
    (mut menu, mut flow, mut machine): (ResMut<Menu>, ResMut<Flow>, ResMut<Machine>),
    (presentation, room): (Option<Res<Presentation>>, Option<Res<JoinedRoom>>),
    (mut settings, series): (ResMut<Settings>, Option<ResMut<Series>>),
    mut counted: Local<(LogPosition, Stats)>,
) {
    let (Some(game), Some(mut series)) = (machine.current(), series) else {
        return commands.init_resource::<Series>();
    };
    if counted.0 != game.history().end() {
        let history = game.history();
        let mut stats = Stats::for_replay(history.replay());
        // A void match's log may fail to verify partway. The statistics up to that point are still
        // shown.
        _ = history
            .replay()
            .play(|state, events| stats.record(history.setup(), state, events));
        *counted = (history.end(), stats);
    }
    let (title, mut note) = verdict(game, presentation.as_deref());
    if room.is_some() && machine.lobby().is_ready() {
        note = waiting_for(machine.lobby());
    }
    let step_up = next_level(game, machine.lobby());
    if let Some(level) = step_up.filter(|_| note.is_empty()) {
        note = format!(
            "You beat the {} bots. Try {level} next.",
            game.history().setup().options.bots
        );
    }
    let (mut footer, width) = (El::column().gap(4.0).pad(0.0, 8.0), menu.list_width());
    if let Some(presentation) = &presentation {
        series.count(game, presentation);
        let standing = series.describe(presentation);
        footer = footer
            .children(standing.map(|it| {
                El::paragraph(it, 17.0, TEXT, width - 24.0).with(|node| node.left = px(12))
            }))
            .children(best_player(presentation, &counted.1, width));
    }
    let footer = footer.children(
        room.is_some()
            .then(|| intentions(game, machine.lobby(), width)),
    );
    let cup_next = super::cup::round_after(game);
    let has_goals = game.history().goals().next().is_some();
    menu.open(Page {
        footer: Some(footer),
        ..Page::new(title, note)
    });

    super::quick::again_item(&mut commands, &mut menu, room.as_deref());
    let lobby = machine.lobby_mut();
    match cup_next {
        Some(round) => super::cup::next_round_item(&mut menu, lobby, round),
        None if lobby.choices().is_empty() => {}
        None => ready_item(&mut menu, lobby, "Rematch"),
    }
    if let (Some(level), Some(mut harder)) = (step_up, lobby.settings().cloned())
        && menu.button(format!("Play {level} bots"))
    {
        harder.options.bots = level;
        settings.remember(harder.options);
        lobby.set_settings(harder);
        lobby.set_ready(true);
    }
    if menu.button("Watch the replay") {
        commands.queue(watch);
    }
    if has_goals && menu.button("Watch the goals") {
        flow.open(Screen::Goals);
    }
    if menu.exit("Change teams or options") {
        flow.is_past_results = true;
        if let Some(round) = cup_next {
            super::cup::move_on(lobby, round);
        }
    }
    if menu.button(if room.is_some() {
        "Leave the room"
    } else {
        "Back to the title"
    }) {
        commands.queue(flow::leave);
    }
    if let Some(presentation) = presentation {
        let score = score(&presentation, menu.space()).justify(JustifyContent::Center);
        let width = menu.aside_width();
        menu.aside(El::column().gap(12.0).children([
            score,
            teams(&presentation, &counted.1, width),
            players(&presentation, &counted.1, (BEST, width), player_name),
        ]));
    }
}

/// The level to suggest, if the people here have just beaten a side of nothing but bots.
fn next_level(game: &Match, lobby: &Lobby) -> Option<Level> {
    let history = game.history();
    let (setup, winners) = (history.setup(), history.state().winner()?);
    let is_earned = matches!(game.ending(), Some(Ending::Whistle(_)))
        && !game.own_seats().is_empty()
        && game.fixture().billing.round.is_none()
        && (history.roster()).are_all_bots(setup.seats_of(winners.other()))
        && lobby.settings()?.options.bots == setup.options.bots;
    setup.options.bots.next().filter(|_| is_earned)
}

/// Who wants a rematch, who has yet to say, and who has left.
fn intentions(game: &Match, lobby: &Lobby, width: f32) -> El {
    let (members, roster) = (lobby.members(), game.history().roster());
    let names = |is_ready: bool| {
        let members = members
            .iter()
            .filter(move |member| member.ready == is_ready);
        members
            .flat_map(|member| &member.choices)
            .map(|choice| &choice.name)
            .collect()
    };
    let people = roster.seats.iter().filter_map(Occupant::person);
    let gone = people.filter(|person| members.iter().all(|it| it.machine != person.machine));
    let groups: [(_, Vec<&Name>, _); 3] = [
        ("Want a rematch", names(true), ACCENT),
        ("Deciding", names(false), TEXT),
        ("Left", gone.map(|person| &person.name).collect(), DIM),
    ];
    let groups = groups.into_iter().filter(|group| !group.1.is_empty());
    El::column()
        .gap(6.0)
        .pad(12.0, 10.0)
        .children(groups.map(|(label, names, colour)| {
            let names = Vec::from_iter(names.into_iter().map(|name| legible(name, 17)));
            El::paragraph(
                format!("{label}: {}", names.join(", ")),
                15.0,
                colour,
                width - 30.0,
            )
        }))
}

fn watch(world: &mut World) {
    if let Some(game) = world.resource::<Machine>().current() {
        let replay = game.history().replay().clone();
        watch_replay(world, "The last match", replay);
    }
}

fn verdict(game: &Match, presentation: Option<&Presentation>) -> (String, String) {
    let history = game.history();
    let (title, advice) = match game.ending() {
        Some(Ending::Whistle(machines)) => {
            let title = headline(history.state().winner(), presentation);
            let notes = [
                (history.state().conceded()).map(|team| format!("{} conceded.", capitalised(team))),
                (machines.len() > 1).then(|| format!("Confirmed by {} machines.", machines.len())),
            ];
            return (title, Vec::from_iter(notes.into_iter().flatten()).join(" "));
        }
        Some(Ending::CutOff) => {
            let advice = "This machine was cut off, and finished against bots.";
            return ("Not the room's result".into(), advice.into());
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
