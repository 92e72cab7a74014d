//! What a match means to the people here: whether they won, who played best, and how a run of
//! rematches stands.

use bevy::prelude::*;

use crate::drive::Presentation;
use crate::net::{Ending, Match};
use crate::replay::Stats;
use crate::roster::Round;
use crate::sim::Team;
use crate::ui::hud::{likeness, player_name, team_name};
use crate::ui::statistics::{credit_name, ranked};
use crate::ui::theme::{ACCENT, BACKDROP, TEXT};
use crate::ui::tree::El;

/// The side that everyone here played for, if there is one.
fn own_side(presentation: &Presentation) -> Option<Team> {
    let Presentation { setup, local, .. } = presentation;
    setup.common_team(local.iter().copied())
}

/// The headline for a match that `winners` won.
pub fn headline(winners: Option<Team>, presentation: Option<&Presentation>) -> String {
    match (winners, presentation.and_then(own_side)) {
        (None, _) => "A draw".into(),
        (Some(winners), None) => format!("{winners} win"),
        (winners, ours) if winners == ours => match presentation.and_then(|it| it.billing.round) {
            Some(Round::Final) => "You win the cup!".into(),
            _ => "You win!".into(),
        },
        _ => "You lose".into(),
    }
}

/// The matches that have been finished in this room.
#[derive(Resource, Default)]
pub struct Series {
    /// The number of the last that was counted.
    counted: u32,
    /// Those won by the side here, or by Home if there is none; those lost; and those drawn.
    results: [u32; 3],
}

impl Series {
    pub fn count(&mut self, game: &Match, presentation: &Presentation) {
        if presentation.number > self.counted && matches!(game.ending(), Some(Ending::Whistle(_))) {
            let ours = own_side(presentation).unwrap_or(Team::Home);
            let winners = game.history().state().winner();
            self.results[winners.map_or(2, |it| usize::from(it != ours))] += 1;
            self.counted = presentation.number;
        }
    }

    /// How it stands, once there has been a rematch.
    pub fn describe(&self, presentation: &Presentation) -> Option<String> {
        let [won, lost, drawn] = self.results;
        let [us, them] = match own_side(presentation) {
            Some(_) => ["You", "Them"].map(String::from),
            None => Team::ALL.map(|team| team_name(presentation, team)),
        };
        let drawn_too = (drawn > 0).then(|| format!(", and {drawn} drawn"));
        (won + lost + drawn > 1).then(|| {
            format!(
                "Matches won: {us} {won}, {them} {lost}{}",
                drawn_too.unwrap_or_default()
            )
        })
    }
}

/// The player of the match, with their portrait and what they did.
pub fn best_player(presentation: &Presentation, stats: &Stats, width: f32) -> Option<El> {
    const HEIGHT: f32 = 112.0;
    let best = *ranked(presentation, stats).first()?;
    let deeds = [
        (best.tally.goals, "goal", "goals"),
        (best.tally.assists, "assist", "assists"),
        (best.tally.tackles, "tackle", "tackles"),
        (best.tally.passes_completed, "pass", "passes"),
    ];
    let deeds = deeds.into_iter().filter(|it| it.0 > 0);
    let deeds =
        deeds.map(|(count, one, more)| format!("{count} {}", if count == 1 { one } else { more }));
    let deeds = Some(Vec::from_iter(deeds).join(", ")).filter(|it| !it.is_empty())?;
    let room = width - HEIGHT - 16.0;
    let words = El::column().gap(2.0).children([
        El::heading("Player of the match", 16.0, ACCENT),
        El::fitted(
            credit_name(presentation, best, player_name),
            24.0,
            TEXT,
            room,
        ),
        El::paragraph(deeds, 14.0, TEXT, room),
    ]);
    let portrait = El::portrait(likeness(presentation, best.seat), HEIGHT);
    let card = El::row().gap(8.0).pad(8.0, 4.0).round(9.0).ground(BACKDROP);
    Some(card.children([portrait, words]))
}
