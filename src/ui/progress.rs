//! Adding each finished match to the player's career, at the whistle.

use std::time::Duration;

use bevy::prelude::*;

use super::UiSystems;
use crate::career::{Appearance, Career, CareerError, Outcome};
use crate::drive::{Announcement, DataDir, Machine, Pilot, RETRY_INTERVAL};
use crate::net::{Ending, Match};
use crate::replay::Stats;
use crate::snapshot::LogPosition;

#[derive(Resource, Default)]
pub struct Progress {
    /// What is saved, with what is still to be.
    pub career: Career,
    unsaved: Vec<Appearance>,
    /// While saving fails, when to try again.
    retry_at: Option<Duration>,
    /// The end of the last match that was counted.
    counted: Option<LogPosition>,
}

impl Progress {
    /// Takes in what other windows have saved.
    pub fn reload(world: &mut World) {
        match Career::read(world.resource::<DataDir>()) {
            Ok(career) => {
                let progress = &mut *world.resource_mut::<Self>();
                progress.career = career;
                progress
                    .unsaved
                    .iter()
                    .for_each(|it| progress.career.add(it));
            }
            Err(error) => _ = world.write_message(Announcement(error.to_string())),
        }
    }
}

pub fn plugin(app: &mut App) {
    // An autopilot's matches are not the player's.
    let count = count.run_if(not(resource_exists::<Pilot>));
    app.init_resource::<Progress>()
        .add_systems(Startup, Progress::reload)
        .add_systems(Update, (count, save).chain().in_set(UiSystems::Read));
}

/// What the first player here did in `game`, if it is one that counts.
fn appearance(game: &Match, machine: &Machine) -> Option<Appearance> {
    let history = game.history();
    let (setup, roster, state) = (history.setup(), history.roster(), history.state());
    let members = machine.lobby().members();
    let own = members.iter().find(|it| it.machine == machine.machine())?;
    let name = &own.choices.first()?.name;
    let is_first = |&seat: &_| {
        roster
            .occupant(seat)
            .person()
            .is_some_and(|it| it.name == *name)
    };
    let seats = game.own_seats();
    let seat = seats.iter().find(is_first).or(seats.iter().next())?;
    if !setup.has_standard_tuning() {
        return None;
    }

    let mut stats = Stats::for_replay(history.replay());
    let record = |state: &_, events: &_| stats.record(setup, state, events);
    history.replay().play(record).ok()?;
    let tally = stats
        .credits(seat)
        .into_iter()
        .rfind(|it| it.person.is_some());
    let tally = tally.map(|it| it.tally).unwrap_or_default();
    let team = setup.team(seat);
    let has_only_bots = roster.are_all_bots(setup.seats_of(team.other()));
    Some(Appearance {
        outcome: match state.winner() {
            Some(winners) if winners == team => Outcome::Won,
            Some(_) => Outcome::Lost,
            None => Outcome::Drawn,
        },
        score: [team, team.other()].map(|it| state.score[it.index()]),
        character: setup.character(seat),
        bots: has_only_bots.then_some(setup.options.bots),
        round: game.fixture().billing.round.filter(|_| has_only_bots),
        goals: tally.goals as u32,
        assists: tally.assists as u32,
        tackles: tally.tackles as u32,
    })
}

fn count(machine: If<Res<Machine>>, mut progress: ResMut<Progress>) {
    let is_finished = |game: &&Match| matches!(game.ending(), Some(Ending::Whistle(_)));
    let Some(game) = machine.current().filter(is_finished) else {
        return progress.counted = None;
    };
    if progress.counted != Some(game.history().end()) {
        progress.counted = Some(game.history().end());
        if let Some(played) = appearance(game, &machine) {
            progress.career.add(&played);
            progress.unsaved.push(played);
        }
    }
}

fn save(
    (mut progress, folder, time): (ResMut<Progress>, Res<DataDir>, Res<Time<Real>>),
    mut news: MessageWriter<Announcement>,
) {
    if progress.unsaved.is_empty() || progress.retry_at > Some(time.elapsed()) {
        return;
    }
    match Career::extend(&folder, &progress.unsaved) {
        Ok((career, kept)) => {
            (progress.career, progress.unsaved, progress.retry_at) = (career, Vec::new(), None);
            let explain = |path: std::path::PathBuf| {
                format!(
                    "The career was damaged, and starts again. It is kept as {}",
                    path.display()
                )
            };
            news.write_batch(kept.map(explain).map(Announcement));
        }
        Err(CareerError::Busy) => {}
        Err(error) => {
            if progress.retry_at.is_none() {
                news.write(Announcement(format!(
                    "The match is not in your career yet: {error}. Trying again"
                )));
            }
            progress.retry_at = Some(time.elapsed() + RETRY_INTERVAL);
        }
    }
}
