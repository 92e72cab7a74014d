//! The statistics of a run of a time trial: a line for each checkpoint.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::sim::{Cue, Event, Events, Run, Ticks, Track};
use crate::trial::{Bests, Clock};

/// What the runner tried on the way to one checkpoint.
#[derive(Clone, Copy, Default, Serialize)]
struct Tries {
    shots: u32,
    passes: u32,
    dragbacks: u32,
    lost_balls: u32,
}

/// Counts a run's tries, by the number of the checkpoint that was next.
#[derive(Default)]
pub struct TriesByCheckpoint {
    tries: BTreeMap<usize, Tries>,
    next: usize,
}

impl TriesByCheckpoint {
    /// Counts one tick: its events, and the run after it.
    pub fn record(&mut self, run: &Run, events: &Events) {
        let tries = self.tries.entry(self.next).or_default();
        for event in events {
            match event {
                Event::Shot { .. } => tries.shots += 1,
                Event::Pass { seat, .. } if seat.seat().is_some() => tries.passes += 1,
                Event::Dragback { .. } => tries.dragbacks += 1,
                _ => {}
            }
        }
        tries.lost_balls += u32::from(events.cue() == Some(Cue::Miss));
        self.next = run.splits().len();
    }
}

/// A run's time, and where it went.
#[derive(Serialize)]
pub struct RunTable {
    trial: Track,
    time_ticks: Option<Ticks>,
    checkpoints: Vec<CheckpointLine>,
}

#[derive(Serialize)]
struct CheckpointLine {
    course: String,
    name: String,
    split_ticks: Option<Ticks>,
    segment_ticks: Option<Ticks>,
    #[serde(flatten)]
    tries: Tries,
}

impl RunTable {
    pub fn new(run: &Run, counted: &TriesByCheckpoint) -> Self {
        let (mut checkpoints, mut before) = (Vec::new(), Ticks::ZERO);
        for (index, split) in Bests::new(run.trial().clone())
            .table(run.splits())
            .into_iter()
            .enumerate()
        {
            checkpoints.push(CheckpointLine {
                course: split.course,
                name: split.name,
                split_ticks: split.time,
                segment_ticks: split.time.map(|time| Ticks(time.0 - before.0)),
                tries: counted.tries.get(&index).copied().unwrap_or_default(),
            });
            before = split.time.unwrap_or(before);
        }
        Self {
            trial: run.trial().clone(),
            time_ticks: run.time(),
            checkpoints,
        }
    }
}

impl fmt::Display for RunTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.time_ticks {
            Some(time) => write!(f, "{} in {} ({} ticks)", self.trial, Clock(time), time.0)?,
            None => write!(f, "{} (unfinished)", self.trial)?,
        }
        let clock = |time: Option<Ticks>| time.map_or("-".into(), |time| Clock(time).to_string());
        for course in self.checkpoints.chunk_by(|a, b| a.course == b.course) {
            let headings = "   Split  Segment  Shots  Passes  Dragbacks  Lost balls";
            write!(f, "\n\n{:16}{headings}", course[0].course)?;
            for line in course {
                let (split, segment) = (clock(line.split_ticks), clock(line.segment_ticks));
                let Tries {
                    shots,
                    passes,
                    dragbacks,
                    lost_balls,
                } = line.tries;
                write!(f, "\n  {:14}{split:>8}{segment:>9}", line.name)?;
                write!(f, "{shots:7}{passes:8}{dragbacks:11}{lost_balls:12}")?;
            }
        }
        Ok(())
    }
}
