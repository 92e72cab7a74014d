//! What the list says about one replay.

use std::path::Path;

use bevy::prelude::*;

use crate::replay::{Audit, Replay};
use crate::sim::{State, TICKS_PER_SECOND, Team};
use crate::trial::Clock;
use crate::ui::theme::{ACCENT, BAD, DIM, TEXT, capitalised, clock};
use crate::ui::tree::El;
use crate::ui::trial::pauses;
use crate::view::typeface::legible;

#[derive(Clone)]
pub struct Contents {
    /// The score or the time.
    pub outcome: String,
    pub is_run: bool,
    details: Vec<(String, Color)>,
}

impl Contents {
    pub fn of(path: &Path) -> Self {
        match Replay::open(path).map(|replay| (replay.verify(), replay)) {
            Ok((Ok(end), replay)) => Self::played(&replay, &end),
            // This is what a desync report from the machine that went wrong looks like.
            Ok((Err(error), _)) => Self::faulty("Out of sync", error),
            Err(error) => Self::faulty("Unreadable", error),
        }
    }

    fn faulty(outcome: &str, cause: impl ToString) -> Self {
        Self {
            outcome: outcome.into(),
            is_run: false,
            details: vec![(capitalised(legible(cause, 300)), BAD)],
        }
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
                let kind = Some(format!("Time trial: {}", legible(run.trial().title(), 32)));
                let details = kind.into_iter().chain(people(Team::Home));
                let details = details
                    .chain(replay.day().map(|it| it.to_string()))
                    .collect();
                (
                    format!("{} {time}", capitalised(legible(run.trial(), 9))),
                    details,
                )
            }
            None => {
                let (size, mode) = (setup.options.size, setup.options.mode);
                let length = clock(end.tick.since(replay.start()) / TICKS_PER_SECOND);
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
            is_run: setup.trial().is_some(),
            details: details
                .into_iter()
                .map(|it| (it, DIM))
                .chain(marks)
                .collect(),
        }
    }

    pub fn describe(&self, width: f32) -> El {
        let line = |(words, ink): &(String, _)| El::paragraph(words, 17.0, *ink, width);
        (El::column().gap(8.0))
            .with(|node| node.min_height = px(210))
            .child(El::heading(&self.outcome, 44.0, TEXT))
            .children(self.details.iter().map(line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_desync_report_is_told_apart_from_a_file_that_is_not_a_replay() {
        let outcome = |path: &str| Contents::of(path.as_ref()).outcome;
        let report = "tests/released/ea5b089/data/desyncs/2027-01-02_060102.dragback";
        assert_eq!(
            [report, "Cargo.toml"].map(outcome),
            ["Out of sync", "Unreadable"]
        );
    }
}
