//! Over the match: the scoreboard, the banner, what the network is doing, and news.

mod banner;
mod chat;
pub mod lesson;
mod news;

use bevy::prelude::*;

use super::UiSystems;
use super::flow::{Screen, showing};
use super::menu::Target;
use super::space::{FINGERTIP, Space};
use super::theme::{ACCENT, DARK, DIM, PANEL, TEXT, bot_name, button, clock};
use super::tree::{El, Layers};
use crate::drive::{Machine, Presentation, Queue};
use crate::net::{Activity, Match};
use crate::sim::{Phase, Seat, TICKS_PER_SECOND, Team};
use crate::view::typeface::legible;
use crate::view::{Likeness, Preferences, Stage, palette};
pub use banner::scorer_name;
use banner::{Banner, announce};

/// What a take-over says until it has begun.
pub const READY: &str = "It plays on with your first press";

/// The most letters of a team's name that the scoreboard has room for.
const SHORT_NAME: usize = 9;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            (describe, chat::run).chain().run_if(showing(Screen::Match)),
            news::describe,
        )
            .in_set(UiSystems::Describe),
    );
}

fn describe(
    (machine, presentation, stage): (Option<Res<Machine>>, Option<Res<Presentation>>, Res<Stage>),
    (time, queue, space): (Res<Time>, Option<Res<Queue>>, Res<Space>),
    (solo, preferences): (Option<Res<crate::drive::Solo>>, Res<Preferences>),
    (mut layers, mut coach): (ResMut<Layers>, lesson::Coach),
    mut banner: Local<Option<Banner>>,
) {
    if presentation
        .as_ref()
        .is_some_and(|it| it.setup.trial().is_some())
    {
        return;
    }
    let (space, mut hud) = (*space, top_middle(*space));
    let mut lesson = None;
    let game = machine.as_ref().and_then(|it| it.current());
    let mut status = game.and_then(|game| status(game, presentation.as_deref()));
    status = status.or(solo.filter(|it| !it.has_begun()).map(|_| READY.into()));
    if let Some(presentation) = &presentation {
        banner.take_if(|banner| {
            banner.seconds_left -= time.delta_secs();
            banner.seconds_left < 0.0 || presentation.is_added()
        });
        *banner = presentation
            .events
            .iter()
            .rev()
            .find_map(|event| announce(event, presentation))
            .or(banner.take());
        hud = hud.child(scoreboard(presentation, space));
        lesson = coach.teach(presentation, space);
        hud = hud.children(concession(presentation).map(|it| pill(it, space)));
        status = status.or(stage.is_replay.then(|| "Replay".into()));
    }
    let waiting = queue.as_deref().map(super::screens::queue_progress);
    let banner = banner
        .as_ref()
        .zip(presentation.as_deref())
        .map(|(banner, presentation)| banner.describe(presentation, space, !preferences.is_calm));
    let menu = menu_button(space).with(|node| {
        (node.position_type, node.left, node.top) = (PositionType::Absolute, px(12), px(12))
    });
    layers.hud = Some(
        hud.child(menu)
            .children(waiting.into_iter().chain(status).map(|it| pill(it, space)))
            .children(banner)
            .children(lesson.map(|card| lesson::place(card, space))),
    );
}

/// The whole window, filled from the top down its middle. If it is narrow, that starts under the
/// menu's button.
pub fn top_middle(space: Space) -> El {
    let top = if space.is_narrow() {
        18.0 + FINGERTIP
    } else {
        12.0
    };
    (El::screen().gap(space.pick(8.0, 5.0)))
        .with(|node| node.padding = UiRect::all(px(12)).with_top(px(top)))
}

/// A line of status.
pub fn pill(words: String, space: Space) -> El {
    let words = El::fitted(words, space.pick(18.0, 14.0), ACCENT, pill_width(space));
    El::row()
        .pad(14.0, 5.0)
        .round(8.0)
        .rigid()
        .ground(PANEL)
        .child(words)
}

/// The widest that words in the middle of the window may be.
pub fn pill_width(space: Space) -> f32 {
    // On a phone that is on its side, they keep clear of the thumbs.
    space.size.x
        - if space.is_for_fingers && !space.is_narrow() {
            430.0
        } else {
            52.0
        }
}

pub fn menu_button(space: Space) -> El {
    let small = El::text("Menu", 14.0, DIM)
        .pad(10.0, 6.0)
        .round(8.0)
        .ground(PANEL);
    space.pick(small.target(Target::Escape), button("Menu", Target::Escape))
}

/// The teams' colours and the score, as the results screen shows them too.
pub fn score(presentation: &Presentation, space: Space) -> El {
    let block = |words: &str, ground, ink| {
        let squeeze = (space.pick(6.0, 5.0) / words.chars().count() as f32).clamp(0.6, 1.0);
        let size = (space.pick(26.0, 20.0) * squeeze).round();
        El::row()
            .height(space.pick(40.0, 30.0))
            .pad(space.pick(16.0, 9.0), 0.0)
            .ground(ground)
            // The headings' font has only Latin letters.
            .child(match words.is_ascii() {
                true => El::heading(words, size, ink),
                false => El::text(words, 0.85 * size, ink),
            })
    };
    let side = |team: Team, corners: fn(Val) -> BorderRadius| {
        let strip = palette::strip(presentation.roster.kits[team.index()]);
        // A long name goes by its last word, as "United" does.
        let name = presentation.billing.name_of(team);
        let short = match name.rsplit_once(' ') {
            Some((_, last)) if name.chars().count() > SHORT_NAME => last,
            _ => &name,
        };
        block(&legible(short, SHORT_NAME), strip.shirt, strip.ink)
            .with(|node| node.border_radius = corners(px(9)))
    };
    let [home, away] = presentation.confirmed.score;
    El::row().children([
        side(Team::Home, BorderRadius::left),
        block(&format!("{home} - {away}"), TEXT, DARK),
        side(Team::Away, BorderRadius::right),
    ])
}

pub fn scoreboard(presentation: &Presentation, space: Space) -> El {
    let seconds = presentation
        .state()
        .clock_ticks(&presentation.setup)
        .div_ceil(TICKS_PER_SECOND);
    let (sign, is_tense) = match presentation.confirmed.is_golden_goal() {
        true => ("+", true),
        false => ("", seconds <= 10),
    };
    let time = El::heading(
        &format!("{sign}{}", clock(seconds)),
        space.pick(26.0, 20.0),
        match (
            presentation.state().is_clock_stopped(&presentation.setup),
            is_tense,
        ) {
            (true, _) => DIM,
            (false, true) => ACCENT,
            (false, false) => TEXT,
        },
    );
    let time = El::row()
        .width(space.pick(92.0, 66.0))
        .justify(JustifyContent::Center)
        .child(time);
    // The frame and its light rim separate it from whatever is behind. It is shifted so that the
    // score is centred.
    let frame = El::row().pad(4.0, 4.0).round(12.0).ground(DARK);
    (El::row().pad(2.0, 2.0).round(14.0).rigid().ground(DIM))
        .with(|node| node.left = px(space.pick(46, 0)))
        .child(frame.children([score(presentation, space), time]))
}

/// How the player in `seat` looks.
pub fn likeness(it: &Presentation, seat: Seat) -> Likeness {
    Likeness::of(&it.setup, &it.roster, &it.billing, seat)
}

pub fn team_name(presentation: &Presentation, team: Team) -> String {
    legible(presentation.billing.name_of(team), 18)
}

/// What to call whoever plays `seat`.
pub fn player_name(presentation: &Presentation, seat: Seat, limit: usize) -> String {
    match presentation.roster.occupant(seat).person() {
        Some(person) => legible(&person.name, limit),
        None => format!("{} (bot)", bot_name(&presentation.setup, seat)),
    }
}

/// Says that a side is about to concede, or that some of the local side want to.
fn concession(presentation: &Presentation) -> Option<String> {
    let (state, setup) = (presentation.state(), &presentation.setup);
    let row = presentation
        .played(state.tick)
        .filter(|_| !state.is_over())?
        .row;
    Team::ALL.into_iter().find_map(|team| {
        if let Some(left) = state.time_to_concede(setup, team) {
            let seconds = u32::from(left.0).div_ceil(TICKS_PER_SECOND);
            return Some(format!(
                "{} concede in {seconds}…",
                team_name(presentation, team)
            ));
        }
        let is_ours = presentation
            .local
            .iter()
            .any(|&seat| setup.team(seat) == team);
        let asker = setup
            .seats_of(team)
            .find(|&seat| is_ours && row[seat].is_conceding())?;
        let name = player_name(presentation, asker, 17);
        Some(format!(
            "{name} wants to concede. Most of the side must agree, in the menu"
        ))
    })
}

fn status(game: &Match, presentation: Option<&Presentation>) -> Option<String> {
    let is_here = |check: fn(&Presentation, Seat) -> bool| {
        presentation.is_some_and(|presentation| {
            presentation
                .local
                .iter()
                .any(|&seat| check(presentation, seat))
        })
    };
    let kicks_off = |presentation: &Presentation, seat| {
        presentation.phase() == Phase::KickOff && presentation.state().is_carrier(seat)
    };
    let is_idle = |presentation: &Presentation, seat| {
        let newest = presentation.played(presentation.state().tick);
        presentation.local.len() == 1 && newest.is_some_and(|played| played.row[seat].is_bot())
    };
    let is_late = |presentation: &Presentation, seat| presentation.late.contains(seat);
    let waiting = match game.activity() {
        Activity::Playing if is_here(is_late) => {
            return Some("Your connection is too slow: your presses are arriving late".into());
        }
        Activity::Playing if is_here(is_idle) => {
            return Some("A bot is playing for you: press any control".into());
        }
        Activity::Playing if is_here(kicks_off) => {
            return Some("Your kick-off: move or pass".into());
        }
        Activity::Playing | Activity::Finishing | Activity::Ended => return None,
        Activity::Watching => return Some("Watching".into()),
        Activity::Starting => return Some("Waiting for the other players…".into()),
        Activity::Reconnecting(left) => {
            format!(
                "Reconnecting… Bots stand in after {} s.",
                left.as_secs() + 1
            )
        }
        Activity::Alone => "Cut off, and still trying. This play does not count.".into(),
        Activity::CatchingUp => "Catching up with the match…".into(),
        Activity::TakingSeat => "Taking your seat…".into(),
    };
    Some(format!("{waiting} The menu lets you leave."))
}
