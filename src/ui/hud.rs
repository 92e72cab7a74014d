//! Over the match: the scoreboard, the banner, what the network is doing, news and hints.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;

use super::UiSystems;
use super::menu::Menu;
use super::theme::{self, ACCENT, DIM, PANEL, TEXT, band, text};
use crate::drive::{Announcement, Machine, Shown};
use crate::net::{Activity, Match};
use crate::sim::{Event, Phase, TICKS_PER_SECOND, Team};
use crate::view::palette;

const BANNER_TIME: Duration = Duration::from_millis(1800);
const NEWS_TIME: Duration = Duration::from_secs(5);
const NEWS_LINES: usize = 4;

#[derive(Component, Clone, Copy)]
enum Field {
    Name(Team),
    Score,
    Clock,
    Banner,
    Status,
    News,
    Hints,
}

/// What is shown for a while, each with the time at which it goes.
#[derive(Default)]
struct Passing {
    banner: (&'static str, Duration),
    news: VecDeque<(String, Duration)>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (write, colour).in_set(UiSystems::Draw));
}

fn spawn(mut commands: Commands) {
    let block = |field, size, colour, ground| {
        let node = Node {
            padding: UiRect::axes(px(16), px(5)),
            ..default()
        };
        (field, node, BackgroundColor(ground), text("", size, colour))
    };
    commands.spawn((
        band(px(10), Val::Auto),
        children![
            block(Field::Name(Team::Home), 24.0, TEXT, PANEL),
            block(Field::Score, 24.0, theme::DARK, TEXT),
            block(Field::Name(Team::Away), 24.0, TEXT, PANEL),
            block(Field::Clock, 24.0, TEXT, Color::NONE),
        ],
    ));
    commands.spawn((
        band(percent(22), Val::Auto),
        children![block(Field::Banner, 64.0, ACCENT, PANEL)],
    ));
    commands.spawn((
        band(px(64), Val::Auto),
        children![block(Field::Status, 20.0, ACCENT, PANEL)],
    ));
    commands.spawn((
        band(Val::Auto, px(6)),
        children![block(Field::Hints, 15.0, DIM, Color::NONE)],
    ));
    commands.spawn((
        band(Val::Auto, px(44)),
        children![block(Field::News, 15.0, TEXT, PANEL)],
    ));
}

fn write(
    mut fields: Query<(&Field, &mut Text, &mut Visibility)>,
    (machine, shown, menu): (Res<Machine>, Option<Res<Shown>>, Res<Menu>),
    (time, gamepads): (Res<Time<Real>>, Query<(), With<Gamepad>>),
    mut announcements: MessageReader<Announcement>,
    mut passing: Local<Passing>,
) {
    let now = time.elapsed();
    let news = announcements
        .read()
        .map(|line| (line.0.clone(), now + NEWS_TIME));
    passing.news.extend(news);
    while passing.news.len() > NEWS_LINES || passing.news.front().is_some_and(|n| n.1 < now) {
        passing.news.pop_front();
    }
    if let Some(words) = shown
        .iter()
        .flat_map(|s| &s.events)
        .filter_map(banner)
        .next_back()
    {
        passing.banner = (words, now + BANNER_TIME);
    }

    for (field, mut text, mut visibility) in &mut fields {
        let words = match (field, &shown) {
            (Field::Name(team), Some(_)) => team.to_string().to_uppercase(),
            (Field::Score, Some(shown)) => format!(
                "{} - {}",
                shown.confirmed.score[0], shown.confirmed.score[1]
            ),
            (Field::Clock, Some(shown)) => clock(shown),
            _ if menu.is_open() => String::new(),
            (Field::Banner, _) if now < passing.banner.1 => passing.banner.0.into(),
            (Field::Status, _) => machine
                .current()
                .map(|game| status(game, shown.as_deref()))
                .unwrap_or_default(),
            (Field::News, _) => {
                Vec::from_iter(passing.news.iter().map(|line| line.0.as_str())).join("\n")
            }
            (Field::Hints, Some(shown)) => hints(shown, !gamepads.is_empty()),
            _ => String::new(),
        };
        let is_empty = words.is_empty();
        visibility.set_if_neq(if is_empty {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        });
        text.set_if_neq(Text(words));
    }
}

fn colour(
    shown: If<Res<Shown>>,
    mut fields: Query<(&Field, &mut BackgroundColor, &mut TextColor)>,
) {
    for (field, mut ground, mut ink) in &mut fields {
        if let Field::Name(team) = field {
            let (shirt, on_shirt) = palette::kit(shown.roster.kits[team.index()]);
            ground.set_if_neq(BackgroundColor(shirt));
            ink.set_if_neq(TextColor(on_shirt));
        }
    }
}

fn banner(event: &Event) -> Option<&'static str> {
    match event {
        Event::Goal { .. } => Some("GOAL!"),
        Event::GoldenGoal => Some("GOLDEN GOAL"),
        Event::FinalWhistle => Some("FULL TIME"),
        _ => None,
    }
}

fn clock(shown: &Shown) -> String {
    let seconds = shown
        .state()
        .clock_ticks(&shown.setup)
        .div_ceil(TICKS_PER_SECOND);
    let sign = if shown.confirmed.is_golden_goal() {
        "+"
    } else {
        ""
    };
    format!("{sign}{}:{:02}", seconds / 60, seconds % 60)
}

fn status(game: &Match, shown: Option<&Shown>) -> String {
    let is_here = |check: &dyn Fn(&Shown, crate::sim::Seat) -> bool| {
        shown.is_some_and(|shown| shown.local.iter().any(|&seat| check(shown, seat)))
    };
    let kicks_off =
        |shown: &Shown, seat| shown.phase() == Phase::KickOff && shown.state().is_carrier(seat);
    let is_idle = |shown: &Shown, seat| {
        let newest = shown.stepped(shown.state().tick);
        newest.is_some_and(|stepped| stepped.row[seat].is_bot())
    };
    match game.activity() {
        Activity::Playing if is_here(&is_idle) => {
            "A bot is playing for you: press any control".into()
        }
        Activity::Playing if is_here(&kicks_off) => "Your kick-off: move or pass".into(),
        Activity::Playing | Activity::Finishing | Activity::Ended => String::new(),
        Activity::Agreeing => "Waiting for the other machines…".into(),
        Activity::Reconnecting(left) => {
            format!(
                "Reconnecting… Bots take over from the others in {} s",
                left.as_secs() + 1
            )
        }
        Activity::CatchingUp => "Catching up with the match…".into(),
        Activity::Watching => "Watching".into(),
        Activity::SittingOut => "Waiting to connect to every player and take your seat…".into(),
    }
}

/// The controls, named for what they would do now.
fn hints(shown: &Shown, has_gamepad: bool) -> String {
    let (moves, keys, menu) = match shown.local.len() {
        0 => return "[Tab] Network     [Esc] Menu".into(),
        _ if has_gamepad => ("Stick", ["A", "X", "RB", "B"], "Start"),
        1 => ("WASD or arrows", ["J", "K", "Shift", "L"], "Esc"),
        _ => ("WASD | arrows", ["F | J", "G | K", "Shift", "H | L"], "Esc"),
    };
    let has_ball = shown
        .local
        .iter()
        .any(|&seat| shown.state().is_carrier(seat));
    let actions = match (has_ball, shown.setup.is_brawl()) {
        (true, true) => [
            "Pass (hold to lob)",
            "Shoot (hold to charge)",
            "Sprint",
            "Dragback",
        ],
        (true, false) => ["Pass (hold to lob)", "Shoot (hold to charge)", "Sprint", ""],
        (false, true) => ["Slide", "Strike", "Sprint", "Ability"],
        (false, false) => ["Slide", "", "Sprint", ""],
    };
    let buttons = keys
        .into_iter()
        .zip(actions)
        .filter(|(_, action)| !action.is_empty());
    let all = [(moves, "Move")]
        .into_iter()
        .chain(buttons)
        .chain([(menu, "Menu")]);
    Vec::from_iter(all.map(|(key, action)| format!("[{key}] {action}"))).join("     ")
}
