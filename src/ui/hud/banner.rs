//! The banner that sweeps in for a goal or a whistle.

use bevy::prelude::*;

use super::{likeness, player_name, team_name};
use crate::drive::Presentation;
use crate::sim::{Actor, Event, Foul, Seat, Team};
use crate::ui::space::Space;
use crate::ui::theme::{ACCENT, DARK, PANEL, TEXT};
use crate::ui::tree::El;
use crate::view::palette;

const BANNER_SECONDS: f32 = 1.5;

pub(super) struct Banner {
    words: &'static str,
    detail: String,
    team: Option<Team>,
    /// Whose portrait it shows.
    star: Option<Seat>,
    pub seconds_left: f32,
}

/// Who gets the credit for `team`'s goal, which `scorer` touched last.
pub fn scorer_name(presentation: &Presentation, scorer: Option<Actor>, team: Team) -> String {
    match scorer {
        Some(actor) if presentation.setup.team_of(actor) != team => "Own goal".into(),
        Some(Actor::Seat(seat)) => player_name(presentation, seat, 20),
        _ => "The keeper".into(),
    }
}

pub(super) fn announce(event: &Event, presentation: &Presentation) -> Option<Banner> {
    let (words, detail, team) = match *event {
        Event::Goal { seat, team, .. } => {
            ("Goal!", scorer_name(presentation, seat, team), Some(team))
        }
        Event::Foul {
            foul: Foul::TimeWasting,
            ..
        } => ("Time-wasting", "The other side kicks off".into(), None),
        Event::Foul {
            seat,
            foul: Foul::OwnGoal,
        } => {
            let name = player_name(presentation, seat, 17);
            ("No goal", format!("{name} is booked for own goals"), None)
        }
        Event::GoldenGoal => ("Golden goal", "The next goal wins".into(), None),
        Event::FinalWhistle => {
            let winners = presentation.confirmed.winner();
            (
                presentation
                    .confirmed
                    .conceded()
                    .map_or("Full time", |_| "Conceded"),
                winners.map_or("A draw".into(), |t| {
                    format!("{} win", team_name(presentation, t))
                }),
                winners,
            )
        }
        _ => return None,
    };
    let is_star = |&seat: &Seat| Some(presentation.setup.team(seat)) == team;
    Some(Banner {
        star: event.actor().and_then(Actor::seat).filter(is_star),
        words,
        detail,
        team,
        seconds_left: BANNER_SECONDS,
    })
}

impl Banner {
    /// A slanted ribbon in a side's colours. If it `sweeps`, it comes from the left and leaves to the right.
    pub fn describe(&self, presentation: &Presentation, space: Space, sweeps: bool) -> El {
        let kit = self.team.map(|team| presentation.roster.kits[team.index()]);
        let strip = kit.map(palette::strip);
        let (ground, ink, trim) =
            strip.map_or((PANEL, ACCENT, ACCENT), |it| (it.shirt, it.ink, it.trim));
        let [arriving, leaving] = [BANNER_SECONDS - self.seconds_left, self.seconds_left]
            .map(|t| (1.0 - t * 6.0).max(0.0).powi(2) * f32::from(sweeps));
        let size = space.pick(84.0, 40.0) * if self.words.len() > 9 { 0.8 } else { 1.0 };

        let stripes = || {
            let stripe = |width: f32| El::default().width(width * size).height(size).tilt(14.0);
            let stripes = [0.07, 0.16].map(|width| stripe(width).ground(trim));
            (!space.is_narrow()).then(|| El::row().gap(0.1 * size).children(stripes))
        };
        let portrait = self.star.map(|seat| {
            // It stands on the ribbon, and rises above it.
            El::portrait(likeness(presentation, seat), 2.1 * size)
                .with(|node| node.margin = UiRect::top(px(-0.85 * size)))
        });
        let ribbon = (El::row().gap(0.25 * size).pad(0.4 * size, 0.0))
            .round(0.12 * size)
            .ground(ground)
            .children(stripes())
            .children(portrait)
            .child(El::heading(self.words, size, ink))
            .children(stripes());
        let edge = El::row()
            .pad(4.0, 4.0)
            .round(0.12 * size + 4.0)
            .ground(DARK);
        let detail = El::text(&self.detail, space.pick(22.0, 15.0), TEXT).pad(18.0, 5.0);
        let detail =
            (detail.ground(DARK)).with(|node| node.border_radius = BorderRadius::bottom(px(10)));
        (El::centred()
            .tilt(-3.0)
            .children([edge.child(ribbon), detail]))
        .with(|node| (node.top, node.left) = (px(0.55 * size), px(900.0 * (leaving - arriving))))
    }
}
