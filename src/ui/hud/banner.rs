//! The banner that sweeps in for a goal or a whistle.

use bevy::prelude::*;

use super::player_name;
use crate::drive::Presentation;
use crate::sim::{Actor, Event, Foul, Team};
use crate::ui::space::Space;
use crate::ui::theme::{ACCENT, PANEL, capitalised};
use crate::ui::tree::El;
use crate::view::palette;

const BANNER_SECONDS: f32 = 1.5;

pub(super) struct Banner {
    words: &'static str,
    detail: String,
    team: Option<Team>,
    pub seconds_left: f32,
}

pub(super) fn announce(event: &Event, presentation: &Presentation) -> Option<Banner> {
    let (words, detail, team) = match *event {
        Event::Goal { seat, team, .. } => {
            let scorer = match seat {
                Some(actor) if presentation.setup.team_of(actor) != team => "Own goal".into(),
                Some(Actor::Seat(seat)) => player_name(presentation, seat, 32),
                _ => "The keeper".into(),
            };
            ("Goal!", scorer, Some(team))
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
                winners.map_or("A draw".into(), |t| format!("{} win", capitalised(t))),
                winners,
            )
        }
        _ => return None,
    };
    Some(Banner {
        words,
        detail,
        team,
        seconds_left: BANNER_SECONDS,
    })
}

impl Banner {
    pub fn describe(&self, presentation: &Presentation, space: Space) -> El {
        let strip = self
            .team
            .map(|team| palette::strip(presentation.roster.kits[team.index()]));
        let (ground, ink) = strip.map_or((PANEL, ACCENT), |strip| (strip.shirt, strip.ink));
        // It sweeps in from the left and out to the right.
        let [arriving, leaving] = [BANNER_SECONDS - self.seconds_left, self.seconds_left]
            .map(|t| (1.0 - t * 6.0).max(0.0).powi(2));
        (El::column()
            .pad(space.pick(70.0, 22.0), 8.0)
            .round(16.0)
            .ground(ground))
        .with(|node| {
            (node.align_items, node.top, node.left) =
                (AlignItems::Center, px(16), px(900.0 * (leaving - arriving)))
        })
        .child(El::heading(self.words, space.pick(80.0, 38.0), ink))
        .child(El::text(&self.detail, space.pick(22.0, 15.0), ink).pad(0.0, 4.0))
    }
}
