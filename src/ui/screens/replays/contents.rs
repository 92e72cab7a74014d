//! What the list says about one replay.

use std::path::Path;

use bevy::prelude::*;

use crate::replay::{Audit, Replay};
use crate::sim::{State, TICKS_PER_SECOND, Team, Trial};
use crate::trial::Clock;
use crate::ui::page::ASIDE_WIDTH;
use crate::ui::theme::{ACCENT, BAD, DIM, TEXT, capitalised, clock};
use crate::ui::tree::El;
use crate::ui::trial::pauses;
use crate::view::typeface::legible;

#[derive(Clone)]
pub struct Contents {
    /// The score or the time.
    pub outcome: String,
    pub trial: Option<Trial>,
    details: Vec<(String, Color)>,
}

impl Contents {
    pub fn of(path: &Path) -> Self {
        let read = || -> anyhow::Result<_> {
            let replay = Replay::open(path)?;
            Ok(Self::played(&replay, &replay.verify()?))
        };
        read().unwrap_or_else(|error| Self {
            outcome: "Unreadable".into(),
            trial: None,
            details: vec![(capitalised(legible(error, 300)), BAD)],
        })
    }

    fn played(replay: &Replay, end: &State) -> Self {
        let (setup, roster) = (replay.setup(), replay.roster_at(end.tick));
        let people = |team| {
            let people = (setup.seats_of(team)).filter_map(|seat| roster.occupant(seat).person());
            let names = Vec::from_iter(people.map(|person| legible(&person.name, 16)));
            Some(names.join(", ")).filter(|names| !names.is_empty())
        };
        let (outcome, mut details) = match end.run(setup) {
            Some(run) => {
                let time = run.time().map_or("–".into(), |it| Clock(it).to_string());
                let kind = Some(format!("Time trial: {}", run.trial().title()));
                let details = kind.into_iter().chain(people(Team::Home)).collect();
                (format!("{} {time}", capitalised(run.trial())), details)
            }
            None => {
                let (size, mode) = (setup.options.size, setup.options.mode);
                let length = clock(end.tick.0 / TICKS_PER_SECOND);
                let mut details = vec![format!("{size}v{size} {mode}, {length}")];
                details.extend(Team::ALL.map(|team| {
                    let people = people(team).unwrap_or("bots".into());
                    format!("{}: {people}", capitalised(team))
                }));
                (format!("{} - {}", end.score[0], end.score[1]), details)
            }
        };
        details.extend((!end.is_over()).then(|| "It stops before the end".into()));
        let marks = Audit::of(replay).marks().map(capitalised);
        let marks = marks.chain(pauses(replay)).map(|mark| (mark, ACCENT));
        Self {
            outcome,
            trial: setup.trial(),
            details: details
                .into_iter()
                .map(|it| (it, DIM))
                .chain(marks)
                .collect(),
        }
    }

    pub fn describe(&self) -> El {
        let line = |(words, ink): &(String, _)| El::paragraph(words, 17.0, *ink, ASIDE_WIDTH);
        (El::column().gap(8.0))
            .with(|node| node.min_height = px(210))
            .child(El::heading(&self.outcome, 44.0, TEXT))
            .children(self.details.iter().map(line))
    }
}
