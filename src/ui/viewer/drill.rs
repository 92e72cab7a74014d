//! Drills: playing one moment of a replay again and again, and counting the successes.

use std::time::Duration;

use bevy::prelude::*;

use super::take_over::{self, TakenOver};
use crate::drive::{Presentation, Solo};
use crate::sim::{self, Cue, Phase, Seat, Setup, TICKS_PER_SECOND};
use crate::ui::menu::Target;
use crate::ui::space::Space;
use crate::ui::theme::{BAD, DIM, GOOD, PANEL, TEXT, button};
use crate::ui::tree::{El, Layers};
use crate::ui::trial::RestartInput;

/// A try has failed after this long.
const TRY_TICKS: u32 = 15 * TICKS_PER_SECOND;
/// How long a verdict shows before the next try.
const VERDICT_TIME: Duration = Duration::from_millis(900);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aim {
    Score,
    WinTheBall,
    Checkpoint,
}

pub struct Drill {
    aim: Aim,
    start: sim::State,
    seat: Seat,
    pub(in crate::ui) tries: u32,
    pub(in crate::ui) successes: u32,
    /// Whether this try has succeeded, and when that was settled.
    verdict: Option<(bool, Duration)>,
}

impl Drill {
    /// The aim is whatever `seat` most needs to do at that moment.
    pub fn new(start: sim::State, setup: &Setup, seat: Seat) -> Self {
        let aim = match start.carrier().map(|it| setup.team_of(it)) {
            _ if setup.trial().is_some() => Aim::Checkpoint,
            Some(team) if team != setup.team(seat) => Aim::WinTheBall,
            _ => Aim::Score,
        };
        Self {
            aim,
            start,
            seat,
            tries: 0,
            successes: 0,
            verdict: None,
        }
    }

    fn aim_words(&self) -> &'static str {
        match self.aim {
            Aim::Score => "Score",
            Aim::WinTheBall => "Win the ball",
            Aim::Checkpoint => "Next checkpoint",
        }
    }

    /// Whether the try has succeeded or failed, once it has.
    fn judge(&self, now: &Presentation) -> Option<bool> {
        let (state, ours) = (now.state(), now.setup.team(self.seat));
        let holders = state.carrier().map(|it| now.setup.team_of(it));
        let has_scored =
            |team: sim::Team| state.score[team.index()] > self.start.score[team.index()];
        let is_lost = now.cues.contains(&Cue::Miss);
        let (has_won, has_lost) = match self.aim {
            Aim::Score => (
                has_scored(ours),
                holders == Some(ours.other()) && self.start.phase() == Phase::Play,
            ),
            Aim::WinTheBall => (holders == Some(ours) && state.phase() == Phase::Play, false),
            Aim::Checkpoint => (
                now.cues
                    .iter()
                    .any(|it| !matches!(it, Cue::Miss | Cue::NewBall)),
                is_lost,
            ),
        };
        let is_spent = state.is_over() || state.tick.since(self.start.tick) >= TRY_TICKS;
        (has_won || has_lost || is_spent || has_scored(ours.other())).then_some(has_won)
    }
}

pub fn run(
    (mut commands, mut taken, restart): (Commands, If<ResMut<TakenOver>>, RestartInput),
    (presentation, solo, time): (Res<Presentation>, Res<Solo>, Res<Time>),
) {
    let Some(drill) = &mut taken.drill else {
        return;
    };
    let is_asked = restart.is_pressed();
    if drill.verdict.is_none()
        && solo.has_begun()
        && let Some(has_won) = drill.judge(&presentation).or(is_asked.then_some(false))
    {
        drill.verdict = Some((has_won, time.elapsed()));
        drill.tries += 1;
        drill.successes += u32::from(has_won);
    }
    if drill
        .verdict
        .take_if(|it| is_asked || time.elapsed() >= it.1 + VERDICT_TIME)
        .is_some()
    {
        commands.queue(take_over::try_again);
    }
}

pub fn describe(taken: If<Res<TakenOver>>, space: Res<Space>, mut layers: ResMut<Layers>) {
    let Some(drill) = &taken.drill else {
        return;
    };
    let (words, ink) = match drill.verdict {
        Some((true, _)) => ("Done!", GOOD),
        Some((false, _)) => ("Again", BAD),
        None => (drill.aim_words(), TEXT),
    };
    let count = El::text(format!("{} of {}", drill.successes, drill.tries), 15.0, DIM);
    let retry = button(space.pick("R  Retry", "Retry"), Target::Restart).pad(8.0, 4.0);
    let card = El::column()
        .gap(4.0)
        .pad(10.0, 8.0)
        .round(10.0)
        .ground(PANEL);
    let card = card.children([
        El::heading(words, space.pick(22.0, 16.0), ink),
        count,
        retry,
    ]);
    let top = if space.is_narrow() { 150.0 } else { 56.0 };
    let corner = El::corner(AlignItems::Start).child(card.with(|node| node.top = px(top)));
    layers.hud = Some(El::screen().children(layers.hud.take()).child(corner));
}
