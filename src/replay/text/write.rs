//! Writing the text form.

use std::fmt::{self, Write};

use super::words::InputWords;
use crate::replay::{Audit, Replay, Summary, TextError};
use crate::roster::Roster;
use crate::sim::{Cue, Event, MAX_SEATS, Seat, Tick, Track, Trial};

/// What each seat did, in order, for the comments.
type Commentary = [Vec<(Tick, &'static str)>; MAX_SEATS];

impl Replay {
    /// The match as a script.
    ///
    /// # Errors
    /// As [`Replay::play`], or if it is an excerpt.
    pub fn to_text(&self) -> Result<String, TextError> {
        if self.is_excerpt() {
            return Err(TextError::Excerpt);
        }
        let mut deeds = Commentary::default();
        let end = self.play(|state, events| {
            for event in events {
                let seat = event.actor().and_then(|actor| actor.seat());
                if let Some((seat, word)) = seat.zip(deed(event)) {
                    deeds[seat.index()].push((state.tick, word));
                }
            }
            let cue = events.cue().map(|cue| match cue {
                Cue::Checkpoint | Cue::NextCourse => "checkpoint",
                Cue::Finish => "finish",
                Cue::Miss => "miss",
                Cue::NewBall => "new ball",
            });
            deeds[Trial::RUNNER.index()].extend(cue.map(|word| (state.tick, word)));
        })?;

        let mut text = format!("# Dragback replay: {}\n", Summary::of(&end));
        let (out, roster) = (&mut text, self.roster_at(self.end()));
        let written = self.write_setup(out, &roster).and_then(|()| {
            (self.setup.seats())
                .try_for_each(|seat| self.write_seat(out, seat, &roster, &deeds[seat.index()]))
        });
        written.expect("a string always has room");
        Ok(text)
    }

    fn write_setup(&self, out: &mut String, roster: &Roster) -> fmt::Result {
        for finding in Audit::of(self).to_string().lines() {
            writeln!(out, "# {}", finding.trim())?;
        }
        let (setup, options) = (&self.setup, self.setup.options);
        let limit = |limit: Option<u16>| limit.map_or("none".into(), |limit| limit.to_string());
        writeln!(out, "\nrules {}", setup.rules())?;
        if let Some(course) = setup.trial().and_then(Track::custom) {
            (course.to_string().lines()).try_for_each(|line| writeln!(out, "course {line}"))?;
        } else if let Some(trial) = setup.trial() {
            writeln!(out, "trial {trial}")?;
        } else {
            writeln!(out, "size {}\nseconds {}", options.size, options.seconds)?;
            writeln!(out, "overtime {}", limit(options.overtime_seconds))?;
            writeln!(
                out,
                "goal-limit {}",
                limit(options.goal_limit.map(u16::from))
            )?;
            writeln!(out, "mode {}\nbots {}", options.mode, options.bots)?;
            writeln!(out, "kick-off {}", setup.first_kick_off())?;
        }
        let [home, away] = roster.kits;
        writeln!(out, "seed {}\nkits {home} {away}", setup.seed)?;
        let mut changes = setup.tuning.changes_under(setup.rules());
        changes.try_for_each(|(name, value)| writeln!(out, "tune {name} {value}"))
    }

    fn write_seat(
        &self,
        out: &mut String,
        seat: Seat,
        roster: &Roster,
        mut deeds: &[(Tick, &str)],
    ) -> fmt::Result {
        let setup = &self.setup;
        write!(out, "\nseat {seat}")?;
        if setup.trial().is_none() {
            let (team, place) = (setup.team(seat), setup.place(seat));
            write!(out, " {team} place {place} {}", setup.character(seat))?;
        }
        if let Some(person) = roster.occupant(seat).person() {
            write!(out, " {}", serde_json::json!(person.name))?;
        }
        let mut tick = 0;
        for run in self.rows.chunk_by(|a, b| a[seat] == b[seat]) {
            let words = InputWords(run[0][seat]).to_string();
            write!(out, "\n{:5}{words:28} # {tick}", run.len())?;
            tick += run.len() as u32;
            let (done, rest) = deeds.split_at(deeds.partition_point(|(at, _)| at.0 <= tick));
            for (at, word) in done {
                write!(out, ", {word} at {at}")?;
            }
            deeds = rest;
        }
        writeln!(out)
    }
}

fn deed(event: &Event) -> Option<&'static str> {
    Some(match event {
        Event::Possession { .. } => "ball",
        Event::Pass { .. } => "pass",
        Event::Shot { .. } => "shot",
        Event::Goal { .. } => "goal",
        Event::Tackle { .. } => "tackle",
        Event::Dodge { .. } => "dodge",
        Event::Hit { .. } => "hit",
        Event::Knockout { .. } => "knocked out",
        Event::Foul { .. } => "foul",
        _ => return None,
    })
}
