//! The card that says who was in reach of a contested ball, and why the winner won.

use bevy::prelude::*;

use super::seat_name;
use crate::drive::Presentation;
use crate::replay::metres;
use crate::sim::{Actor, Contest, Fx, Ineligible, Reason, Tick};
use crate::ui::statistics::team_colour;
use crate::ui::theme::{ACCENT, DIM, PANEL, TEXT, capitalised};
use crate::ui::tree::El;

const WIDTH: f32 = 310.0;

pub fn describe(presentation: &Presentation, tick: Tick, contest: &Contest) -> El {
    let name = |actor| match actor {
        Actor::Seat(seat) => seat_name(presentation, seat, 12),
        Actor::Keeper(team) => format!("{} keeper", capitalised(team)),
    };
    let winner = contest.winner.map(name).unwrap_or_default();
    let verdict = match contest.reason {
        Reason::Tie => "Exactly as near as each other, so it pops up".into(),
        Reason::Nearer(by) => format!("{winner} is nearer by {}", length(by)),
        Reason::Slide => format!("{winner}'s slide reaches the ball"),
        Reason::Exposed => format!("{winner} is clearly nearer than the carrier"),
        Reason::Smothered => format!("{winner} reaches the carrier's ball"),
        Reason::Unopposed => format!("{winner} gets it: no opponent can play it"),
    };
    let lines = contest.claimants().map(|claimant| {
        let is_winner = contest.winner == Some(claimant.actor);
        let standing = match claimant.bar {
            None if is_winner => "wins it",
            None if contest.winner.is_none() => "has a claim",
            None => "is further away",
            Some(Ineligible::OutOfReach) => "is out of reach",
            Some(Ineligible::Carrying) => "had the ball",
            Some(Ineligible::TeamMate) => "is a team-mate",
            Some(Ineligible::Recovering) => "is recovering",
            Some(Ineligible::Clearing) => "must let it clear",
            Some(Ineligible::TooFast) => "finds it too fast",
            Some(Ineligible::TooHigh) => "finds it too high",
            Some(Ineligible::Shielded) => "is shielded off",
        };
        let team = presentation.setup.team_of(claimant.actor);
        let swatch = El::default().width(10.0).height(10.0).round(5.0);
        let ink = if is_winner { TEXT } else { DIM };
        El::row().gap(8.0).children([
            swatch.ground(team_colour(presentation, team)),
            El::text(format!("{} {standing}", name(claimant.actor)), 14.0, ink),
            El::spring(),
            El::text(length(claimant.distance), 14.0, ink),
        ])
    });
    let card = El::column().gap(4.0).pad(12.0, 8.0).round(10.0);
    card.ground(PANEL)
        .child(El::text(format!("Contested at tick {tick}"), 12.0, DIM))
        .child(El::paragraph(verdict, 16.0, ACCENT, WIDTH))
        .children(lines)
}

/// A distance as text, precise enough that a small margin does not show as zero.
fn length(length: Fx) -> String {
    match metres(length) {
        metres @ ..0.01 => format!("{:.2} mm", metres * 1000.0),
        metres => format!("{:.1} cm", metres * 100.0),
    }
}
